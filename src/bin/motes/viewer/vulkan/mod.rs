//! The little Vulkan that a host needs of its own.

mod commands;
mod image;
mod pipeline;
mod swapchain;

use std::sync::Arc;

use anyhow::Result;
use ash::{Device, vk};
use motes::{
    Host,
    headless::{Gpu, GpuOptions},
};

pub use self::{
    commands::{Attachment, Commands, Frames, Use},
    image::{Image, Readback},
    pipeline::{Layout, Program},
    swapchain::{Acquired, Swapchain},
};

pub const FRAMES_IN_FLIGHT: usize = 2;

type Destroy<T> = unsafe fn(&Device, T, Option<&vk::AllocationCallbacks>);

/// A handle that destroys itself. Its owner drops it only when no frame in flight uses it.
pub struct Owned<T: Copy> {
    pub raw: T,
    destroy: Destroy<T>,
    gpu: Gpu,
}

impl<T: Copy> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: see the type's comment.
        unsafe { (self.destroy)(self.gpu.device(), self.raw, None) };
    }
}

/// A device, and a pipeline cache for all that runs on it. Clones share them.
#[derive(Clone)]
pub struct Vulkan {
    pub gpu: Gpu,
    rendering: ash::khr::dynamic_rendering::Device,
    cache: Arc<Owned<vk::PipelineCache>>,
}

impl Vulkan {
    pub fn new(options: &GpuOptions) -> Result<Self> {
        let gpu = Gpu::new(options)?;
        // SAFETY: the device is alive.
        let raw = unsafe { gpu.device().create_pipeline_cache(&Default::default(), None)? };
        Ok(Self {
            rendering: ash::khr::dynamic_rendering::Device::new(gpu.host(1).instance, gpu.device()),
            cache: Arc::new(Owned {
                raw,
                destroy: Device::destroy_pipeline_cache,
                gpu: gpu.clone(),
            }),
            gpu,
        })
    }

    pub fn device(&self) -> &Device {
        self.gpu.device()
    }

    pub fn host(&self) -> Host<'_> {
        Host { pipeline_cache: self.cache.raw, ..self.gpu.host(FRAMES_IN_FLIGHT as u32) }
    }

    pub fn own<T: Copy>(&self, raw: T, destroy: Destroy<T>) -> Owned<T> {
        Owned { raw, destroy, gpu: self.gpu.clone() }
    }

    pub fn command_pool(&self) -> Result<Owned<vk::CommandPool>> {
        let family = self.host().queue_family;
        let info = vk::CommandPoolCreateInfo::default().queue_family_index(family);
        // SAFETY: the device has a queue of that family.
        let pool = unsafe { self.device().create_command_pool(&info, None)? };
        Ok(self.own(pool, Device::destroy_command_pool))
    }

    fn semaphore(&self) -> Result<Owned<vk::Semaphore>> {
        // SAFETY: the device is alive.
        let semaphore = unsafe { self.device().create_semaphore(&Default::default(), None)? };
        Ok(self.own(semaphore, Device::destroy_semaphore))
    }

    /// Waits for all that has been submitted. A lost device uses nothing any more, and the next
    /// submission reports it.
    pub fn wait_idle(&self) {
        // SAFETY: the queue is locked.
        _ = unsafe { self.device().queue_wait_idle(*self.gpu.queue()) };
    }
}
