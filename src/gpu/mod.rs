//! The thin Vulkan layer: objects that free themselves, on a borrowed device.

mod buffer;
mod build;
mod descriptors;
mod frame;
mod host;
mod image;
mod launch;
mod memory;
mod pipelines;
mod pool;
mod prune;
mod recorder;
mod reflect;
mod rotate;
mod sampler;
mod shader;
mod shading;
mod stopwatch;
mod target;
mod timer;
mod transfer;
mod tuning;

use std::{
    ffi::CString,
    sync::{Arc, Mutex, PoisonError},
};

use ash::vk;

pub use self::image::Image;
pub use buffer::Buffer;
pub use build::{Blending, Constants, DepthUse, Faces, Specialisation};
pub use descriptors::{Binding, Bindings, Slot};
pub use frame::Frame;
pub use memory::{BoundMemory, DeviceAllocator, MemoryRequest, Resource};
use memory::{Heap, Memory};
pub use pipelines::{DrawState, Pipelines, Recipe, Stock};
pub use pool::Pool;
pub use recorder::{Hazard, Recorder};
pub use sampler::Sampler;
pub use shader::Shader;
use shader::Variant;
pub(crate) use shader::shader;
pub use shading::{Hooking, HostSet};
pub use stopwatch::Stopwatch;
pub use timer::Timer;

pub use host::{Features, Host, SceneDepth};
pub use target::{ColorAttachment, Output, Target};
pub use tuning::Tuning;

use crate::{
    error::{Error, Result},
    layout::glsl,
};

/// The host's device, and what Motes needs to know about it.
pub struct Device {
    pub raw: ash::Device,
    pub debug: Option<ash::ext::debug_utils::Device>,
    pub mesh: Option<ash::ext::mesh_shader::Device>,
    pub features: Features,
    pub limits: vk::PhysicalDeviceLimits,
    pub tuning: Tuning,
    /// The size of the largest heap of device memory.
    pub heap_bytes: u64,
    /// The most that one storage buffer binding may span.
    pub binding_bytes: u64,
    /// The most texels that one buffer and its view may hold.
    pub max_texels: u64,
    pub timestamp_bits: u32,
    pub subgroup_size: u32,
    /// Its vendor, its model and its driver's version.
    pub identity: [u32; 3],
    heap: Heap,
}

impl Device {
    /// # Safety
    ///
    /// The host's handles are valid and outlive everything made from the result.
    pub unsafe fn new(
        host: &Host<impl DeviceAllocator + Clone>,
        tuning: Option<Tuning>,
    ) -> Result<Arc<Self>> {
        let (instance, physical) = (host.instance, host.physical_device);
        let mut maintenance = vk::PhysicalDeviceMaintenance3Properties::default();
        let mut subgroups = vk::PhysicalDeviceSubgroupProperties::default();
        let mut properties = vk::PhysicalDeviceProperties2::default()
            .push_next(&mut maintenance)
            .push_next(&mut subgroups);
        // SAFETY: the caller vouches for the handles.
        let (memory, families) = unsafe {
            instance.get_physical_device_properties2(physical, &mut properties);
            (
                instance.get_physical_device_memory_properties(physical),
                instance.get_physical_device_queue_family_properties(physical),
            )
        };
        let vk::PhysicalDeviceProperties {
            limits,
            device_type,
            api_version,
            vendor_id,
            device_id,
            driver_version,
            ..
        } = properties.properties;
        let family = families
            .get(host.queue_family as usize)
            .filter(|family| {
                family.queue_flags.contains(vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE)
            })
            .ok_or(Error::Unsupported(
                "Motes needs a queue family that does graphics and compute".into(),
            ))?;
        // Texel views count as sampled images.
        let buffers = 2 * glsl::MAX_CHUNKS + 7;
        let images = buffers + glsl::IMAGE_SLOTS + 3;
        if api_version < vk::API_VERSION_1_2
            || limits.max_per_stage_descriptor_storage_buffers < buffers
            || limits.max_per_stage_descriptor_sampled_images < images
        {
            return Err(Error::Unsupported(format!(
                "Motes needs Vulkan 1.2, {buffers} storage buffers and {images} images in a shader: update the driver"
            )));
        }

        use vk::SubgroupFeatureFlags as Subgroup;
        let needed = Subgroup::VOTE | Subgroup::BALLOT | Subgroup::ARITHMETIC | Subgroup::SHUFFLE;
        if !subgroups.supported_operations.contains(needed) {
            return Err(Error::Unsupported(
                "Motes needs subgroup votes, ballots, arithmetic and shuffles: update the driver"
                    .into(),
            ));
        }

        let is_cpu = device_type == vk::PhysicalDeviceType::CPU;
        let mut tuning = tuning.unwrap_or(if is_cpu { Tuning::cpu() } else { Tuning::gpu() });
        tuning.group_size =
            tuning.group_size.max(subgroups.subgroup_size.min(glsl::MAX_GROUP_SIZE));
        if subgroups.subgroup_size < 4 {
            // There are not the lanes to share a point.
            tuning.splat_edge = 0;
        }
        let features = host.features;
        let texels =
            u64::from(limits.max_texel_buffer_elements.min(tuning.max_texels.max(1 << 16)));
        Ok(Arc::new(Self {
            raw: host.device.clone(),
            debug: features
                .debug_utils
                .then(|| ash::ext::debug_utils::Device::new(instance, host.device)),
            mesh: features
                .mesh_shader
                .then(|| ash::ext::mesh_shader::Device::new(instance, host.device)),
            features,
            limits,
            tuning,
            heap_bytes: largest_heap(&memory),
            binding_bytes: u64::from(limits.max_storage_buffer_range)
                .min(texels * 16)
                .min(maintenance.max_memory_allocation_size)
                .min(tuning.max_binding_bytes.max(1 << 12)),
            max_texels: (texels & !1).min(maintenance.max_memory_allocation_size / 8).min(1 << 30),
            timestamp_bits: family.timestamp_valid_bits,
            subgroup_size: subgroups.subgroup_size,
            identity: [vendor_id, device_id, driver_version],
            heap: Heap::new(host.allocator.clone()),
        }))
    }

    /// The bytes of all live buffers and images.
    pub fn held_bytes(&self) -> u64 {
        self.heap.held_bytes()
    }

    /// The bytes that particles and their drawing may take. The rest is left to the host.
    pub fn usable_bytes(&self) -> u64 {
        self.heap_bytes - self.heap_bytes / 8
    }

    /// At least `groups` workgroups, in rows as long as the device allows.
    pub fn rows_of(&self, groups: u32) -> [u32; 2] {
        let limit = self.limits.max_compute_work_group_count[0].min(self.tuning.max_workgroups);
        let rows = groups.div_ceil(limit.max(1)).max(1);
        [groups.div_ceil(rows), rows]
    }

    /// A pool of `count` timestamp queries, which the caller destroys.
    fn timestamps(&self, count: u32) -> Result<vk::QueryPool> {
        let info = vk::QueryPoolCreateInfo::default()
            .query_type(vk::QueryType::TIMESTAMP)
            .query_count(count);
        // SAFETY: the device is alive.
        Ok(unsafe { self.raw.create_query_pool(&info, None)? })
    }

    /// The milliseconds between two timestamps.
    fn elapsed_ms(&self, start: u64, end: u64) -> f64 {
        let ticks = end.wrapping_sub(start) & u64::MAX >> (64 - self.timestamp_bits);
        ticks as f64 * f64::from(self.limits.timestamp_period) / 1e6
    }

    /// Names an object for debuggers.
    pub fn name(&self, object: impl vk::Handle, name: &str) {
        if let (Some(debug), Ok(name)) = (&self.debug, CString::new(name)) {
            let info =
                vk::DebugUtilsObjectNameInfoEXT::default().object_handle(object).object_name(&name);
            // SAFETY: callers name objects that they have just made on this device.
            // A name that could not be set harms nothing.
            let _ = unsafe { debug.set_debug_utils_object_name(&info) };
        }
    }
}

/// The size of the largest heap of device memory.
pub fn largest_heap(memory: &vk::PhysicalDeviceMemoryProperties) -> u64 {
    let is_local = |heap: &&vk::MemoryHeap| heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL);
    memory.memory_heaps_as_slice().iter().filter(is_local).map(|heap| heap.size).max().unwrap_or(0)
}

/// A panic elsewhere in the host is no reason for Motes to add one.
pub fn lock<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
