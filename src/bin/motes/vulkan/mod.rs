//! The pipelines that the tools draw with themselves: post-processing, and the viewer's props.

mod pipeline;

use std::sync::Arc;

use anyhow::Result;
use ash::{Device, vk};
use motes::headless::{Gpu, Graphics};

pub use self::pipeline::{Blending, Layout, Program};

/// The SPIR-V of a file in `shaders/`.
macro_rules! spirv {
    ($name:literal) => {
        include_bytes!(concat!(env!("OUT_DIR"), "/spirv/", $name, ".spv"))
    };
}

pub(crate) use spirv;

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
    pub graphics: Graphics,
    pub cache: Arc<Owned<vk::PipelineCache>>,
}

impl Vulkan {
    pub fn new(gpu: Gpu) -> Result<Self> {
        let graphics = Graphics::new(&gpu)?;
        // SAFETY: the device is alive.
        let raw = unsafe { gpu.device().create_pipeline_cache(&Default::default(), None)? };
        let cache = Arc::new(Owned { raw, destroy: Device::destroy_pipeline_cache, gpu });
        Ok(Self { graphics, cache })
    }

    pub fn gpu(&self) -> &Gpu {
        self.graphics.gpu()
    }

    pub fn device(&self) -> &Device {
        self.gpu().device()
    }

    pub fn own<T: Copy>(&self, raw: T, destroy: Destroy<T>) -> Owned<T> {
        Owned { raw, destroy, gpu: self.gpu().clone() }
    }
}
