//! Finding and choosing a Vulkan device.

use std::ffi::{CStr, FromBytesUntilNulError};

use ash::vk;

use super::loader::no_driver;
use crate::{
    error::{Error, Result},
    gpu::Features,
};

/// What a device is, and whether Motes' tools can use it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DeviceInfo {
    /// Its place in the loader's list.
    pub index: usize,
    /// Its name.
    pub name: String,
    /// Its driver's name and version.
    pub driver: String,
    /// `discrete`, `integrated`, `virtual`, `cpu` or `other`.
    pub kind: &'static str,
    /// The version of Vulkan that it offers, as major and minor.
    pub vulkan: (u32, u32),
    /// Its largest heap of device memory, in bytes.
    pub memory_bytes: u64,
    /// The optional features that it offers.
    pub features: Features,
    /// What it lacks, if it cannot be used.
    pub lacks: Option<&'static str>,
    pub(super) handle: vk::PhysicalDevice,
    pub(super) queue_family: u32,
    pub(super) extensions: Vec<vk::ExtensionProperties>,
}

/// The kinds of device, best first.
const KINDS: [(vk::PhysicalDeviceType, &str); 5] = [
    (vk::PhysicalDeviceType::DISCRETE_GPU, "discrete"),
    (vk::PhysicalDeviceType::INTEGRATED_GPU, "integrated"),
    (vk::PhysicalDeviceType::VIRTUAL_GPU, "virtual"),
    (vk::PhysicalDeviceType::OTHER, "other"),
    (vk::PhysicalDeviceType::CPU, "cpu"),
];

pub(super) fn offers(extensions: &[vk::ExtensionProperties], name: &CStr) -> bool {
    extensions.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name))
}

/// A name from a driver, whatever bytes it holds.
pub(super) fn text(name: Result<&CStr, FromBytesUntilNulError>) -> String {
    name.unwrap_or_default().to_string_lossy().into_owned()
}

impl DeviceInfo {
    /// Whether it is a software driver, whose times say little about a GPU's.
    pub fn is_cpu(&self) -> bool {
        self.kind == "cpu"
    }

    pub(super) fn list(instance: &ash::Instance) -> Result<Vec<Self>> {
        // SAFETY: the instance is alive.
        let handles = unsafe { instance.enumerate_physical_devices() }.map_err(no_driver)?;
        if handles.is_empty() {
            return Err(no_driver("there are no devices"));
        }
        handles
            .into_iter()
            .enumerate()
            .map(|(index, handle)| Self::of(instance, index, handle))
            .collect()
    }

    fn of(instance: &ash::Instance, index: usize, handle: vk::PhysicalDevice) -> Result<Self> {
        let mut driver = vk::PhysicalDeviceDriverProperties::default();
        let mut features = Features::default();
        // SAFETY: the handle is this instance's, and is asked about 1.2 only if it has that.
        let (properties, memory, families, extensions) = unsafe {
            let properties = instance.get_physical_device_properties(handle);
            if properties.api_version >= vk::API_VERSION_1_2 {
                let mut chain = vk::PhysicalDeviceProperties2::default().push_next(&mut driver);
                instance.get_physical_device_properties2(handle, &mut chain);
                features = Features::supported(instance, handle);
            }
            (
                properties,
                instance.get_physical_device_memory_properties(handle),
                instance.get_physical_device_queue_family_properties(handle),
                instance.enumerate_device_extension_properties(handle)?,
            )
        };
        let both = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
        let queue_family = families.iter().position(|family| family.queue_flags.contains(both));
        let needs = [
            (properties.api_version >= vk::API_VERSION_1_2, "Vulkan 1.2"),
            (queue_family.is_some(), "a queue for graphics and compute"),
            (offers(&extensions, ash::khr::dynamic_rendering::NAME), "VK_KHR_dynamic_rendering"),
        ];
        Ok(Self {
            index,
            name: text(properties.device_name_as_c_str()),
            driver: format!(
                "{} {}",
                text(driver.driver_name_as_c_str()),
                text(driver.driver_info_as_c_str())
            ),
            kind: KINDS
                .iter()
                .find(|(kind, _)| *kind == properties.device_type)
                .map_or("other", |(_, name)| name),
            vulkan: (
                vk::api_version_major(properties.api_version),
                vk::api_version_minor(properties.api_version),
            ),
            memory_bytes: crate::gpu::largest_heap(&memory),
            features,
            lacks: needs.iter().find(|(has, _)| !has).map(|&(_, need)| need),
            handle,
            queue_family: queue_family.unwrap_or(0) as u32,
            extensions,
        })
    }

    /// The device with this index or part of a name, or else the best.
    pub(super) fn choose(devices: Vec<Self>, wanted: Option<&str>) -> Result<Self> {
        let matches = |device: &&Self| match wanted.map(|wanted| (wanted, wanted.parse::<usize>()))
        {
            Some((_, Ok(index))) if index < devices.len() => device.index == index,
            // A longer number is part of a name, such as 4090.
            Some((wanted, number)) => {
                (number.is_err() || wanted.len() > 2)
                    && device.name.to_lowercase().contains(&wanted.to_lowercase())
            }
            None => true,
        };
        let rank = |device: &&Self| {
            (device.lacks.is_some(), KINDS.iter().position(|(_, name)| *name == device.kind))
        };
        let Some(device) = devices.iter().filter(matches).min_by_key(rank) else {
            let names: Vec<_> =
                devices.iter().map(|device| format!("{}: {}", device.index, device.name)).collect();
            let wanted = wanted.unwrap_or_default();
            return Err(Error::Unsupported(format!(
                "no device matches `{wanted}`; there are {}",
                names.join(", ")
            )));
        };
        match device.lacks {
            Some(need) => Err(Error::Unsupported(format!(
                "{} lacks {need}: update its driver, or choose another",
                device.name
            ))),
            None => Ok(device.clone()),
        }
    }
}
