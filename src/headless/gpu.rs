//! A device and an allocator of our own.

use std::{
    ffi::CStr,
    mem::ManuallyDrop,
    sync::{Arc, Mutex, MutexGuard},
};

use ash::vk;
use gpu_allocator::{
    AllocationSizes,
    vulkan::{Allocator, AllocatorCreateDesc},
};

use super::{
    devices::{DeviceInfo, offers},
    executables,
    instance::{Instance, pointers},
};
use crate::{
    error::{Error, Result},
    gpu::{Features, Host, Stock, lock},
};

/// Which device to open, and how.
#[derive(Clone, Debug, Default)]
pub struct GpuOptions {
    /// An index, or part of a name. Without it, the best device.
    pub device: Option<String>,
    /// Turns on the validation layer with its synchronisation checks. Any message then fails the
    /// call that submitted the frame.
    pub validate: bool,
    /// The optional features to leave off, even where they are offered.
    pub without: Features,
    /// Further instance extensions, such as those for a surface.
    pub instance_extensions: Vec<&'static CStr>,
    /// Further device extensions, such as the one for swapchains.
    pub device_extensions: Vec<&'static CStr>,
}

/// A Vulkan device with dynamic rendering and one queue. Clones share it, and its renderers share
/// their pipelines.
#[derive(Clone)]
pub struct Gpu(Arc<Opened>);

struct Opened {
    stock: ManuallyDrop<Arc<Stock>>,
    allocator: ManuallyDrop<Arc<Mutex<Allocator>>>,
    device: ash::Device,
    queue: Mutex<vk::Queue>,
    info: DeviceInfo,
    features: Features,
    counts_vertices: bool,
    describes_executables: bool,
    instance: Instance,
}

impl Gpu {
    /// Every Vulkan device, usable or not.
    pub fn devices() -> Result<Vec<DeviceInfo>> {
        DeviceInfo::list(&Instance::new(&GpuOptions::default())?.raw)
    }

    /// Opens a device.
    pub fn new(options: &GpuOptions) -> Result<Self> {
        let instance = Instance::new(options)?;
        let info = DeviceInfo::choose(DeviceInfo::list(&instance.raw)?, options.device.as_deref())?;
        let features = Features {
            int64_atomics: info.features.int64_atomics && !options.without.int64_atomics,
            mesh_shader: info.features.mesh_shader && !options.without.mesh_shader,
            texture_compression_bc: info.features.texture_compression_bc
                && !options.without.texture_compression_bc,
            independent_blend: info.features.independent_blend
                && !options.without.independent_blend,
            debug_utils: instance.has_debug_utils && !options.without.debug_utils,
        };
        let mut extensions = vec![ash::khr::dynamic_rendering::NAME];
        extensions.extend(options.device_extensions.iter().chain(features.device_extensions()));
        let portability = ash::khr::portability_subset::NAME;
        extensions.extend(offers(&info.extensions, portability).then_some(portability));
        // SAFETY: the physical device is this instance's, and those are its extensions.
        let describes_executables =
            unsafe { executables::are_offered(&instance.raw, info.handle, &info.extensions) };
        extensions.extend(
            describes_executables.then_some(ash::khr::pipeline_executable_properties::NAME),
        );
        let extensions = pointers(&extensions);

        // SAFETY: the physical device is this instance's.
        let offered = unsafe { instance.raw.get_physical_device_features(info.handle) };
        let counts_vertices = offered.pipeline_statistics_query == vk::TRUE;
        let core = vk::PhysicalDeviceFeatures::default()
            .shader_int64(features.int64_atomics)
            .texture_compression_bc(features.texture_compression_bc)
            .independent_blend(features.independent_blend)
            .pipeline_statistics_query(counts_vertices);
        let mut newer = vk::PhysicalDeviceVulkan12Features::default()
            .shader_buffer_int64_atomics(features.int64_atomics);
        let mut rendering =
            vk::PhysicalDeviceDynamicRenderingFeatures::default().dynamic_rendering(true);
        let mut mesh = vk::PhysicalDeviceMeshShaderFeaturesEXT::default().mesh_shader(true);
        let mut statistics = vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default()
            .pipeline_executable_info(true);
        let queues = [vk::DeviceQueueCreateInfo::default()
            .queue_family_index(info.queue_family)
            .queue_priorities(&[1.0])];
        let mut create = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .enabled_features(&core)
            .push_next(&mut newer)
            .push_next(&mut rendering);
        if features.mesh_shader {
            create = create.push_next(&mut mesh);
        }
        if describes_executables {
            create = create.push_next(&mut statistics);
        }
        // SAFETY: all that `create` points at is alive, and it asks for that one queue.
        let (device, queue) = unsafe {
            let device = instance.raw.create_device(info.handle, &create, None)?;
            let queue = device.get_device_queue(info.queue_family, 0);
            (device, queue)
        };

        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.raw.clone(),
            device: device.clone(),
            physical_device: info.handle,
            debug_settings: Default::default(),
            buffer_device_address: false,
            // Small blocks keep a RenderDoc capture, which holds each one whole, small.
            allocation_sizes: AllocationSizes::new(16 << 20, 4 << 20),
        });
        // SAFETY: nothing has been made on the device.
        let allocator = allocator.inspect_err(|_| unsafe { device.destroy_device(None) })?;
        let allocator = ManuallyDrop::new(Arc::new(Mutex::new(allocator)));
        Ok(Self(Arc::new(Opened {
            stock: ManuallyDrop::default(),
            allocator,
            device,
            queue: Mutex::new(queue),
            info,
            features,
            counts_vertices,
            describes_executables,
            instance,
        })))
    }

    /// What the device is.
    pub fn info(&self) -> &DeviceInfo {
        &self.0.info
    }

    /// The loader.
    pub fn entry(&self) -> &ash::Entry {
        &self.0.instance.entry
    }

    /// The device.
    pub fn device(&self) -> &ash::Device {
        &self.0.device
    }

    /// The queue, locked for a submission.
    pub fn queue(&self) -> MutexGuard<'_, vk::Queue> {
        lock(&self.0.queue)
    }

    /// What a [`Motes`](crate::Motes) borrows. All that is made from it must go before the device does.
    pub fn host(&self, frames_in_flight: u32) -> Host<'_> {
        Host {
            instance: &self.0.instance.raw,
            physical_device: self.0.info.handle,
            device: &self.0.device,
            allocator: Arc::clone(&self.0.allocator),
            queue_family: self.0.info.queue_family,
            frames_in_flight,
            pipeline_cache: vk::PipelineCache::null(),
            features: self.0.features,
        }
    }

    /// Fails if the validation layer has said anything since the last call.
    pub fn check_validation(&self) -> Result<()> {
        let messages = self.0.instance.take_messages();
        if messages.is_empty() { Ok(()) } else { Err(Error::Validation(messages.join("\n"))) }
    }

    pub(super) fn stock(&self) -> &Arc<Stock> {
        &self.0.stock
    }

    pub(super) fn counts_vertices(&self) -> bool {
        self.0.counts_vertices
    }

    pub(super) fn describes_executables(&self) -> bool {
        self.0.describes_executables
    }
}

impl Drop for Opened {
    fn drop(&mut self) {
        // SAFETY: all else that was made on the device has gone, and these are not used again.
        unsafe {
            ManuallyDrop::drop(&mut self.stock);
            ManuallyDrop::drop(&mut self.allocator);
            self.device.destroy_device(None);
        }
    }
}
