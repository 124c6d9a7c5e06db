//! What a host lends Motes.

use std::{
    ffi::CStr,
    sync::{Arc, Mutex},
};

use ash::vk;
use gpu_allocator::vulkan::Allocator;

/// The host's device. Motes needs Vulkan 1.2, and no extension or feature.
#[derive(Clone)]
pub struct Host<'a, A = Arc<Mutex<Allocator>>> {
    /// Made with an API version of 1.2 or later.
    pub instance: &'a ash::Instance,
    /// The device's physical device.
    pub physical_device: vk::PhysicalDevice,
    /// The device.
    pub device: &'a ash::Device,
    /// Where all of Motes' memory comes from: any [`DeviceAllocator`](crate::DeviceAllocator).
    pub allocator: A,
    /// The family of the queue that runs Motes' commands. It does graphics and compute.
    pub queue_family: u32,
    /// When the host starts to record a frame, the one this many before it has finished.
    pub frames_in_flight: u32,
    /// A cache for Motes' pipelines, or a null handle.
    pub pipeline_cache: vk::PipelineCache,
    /// The optional features that the host has enabled.
    pub features: Features,
}

/// What Motes can use, but works without.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Features {
    /// `shaderInt64` and `shaderBufferInt64Atomics`, which halve the atomics for additive points.
    pub int64_atomics: bool,
    /// `meshShader` of `VK_EXT_mesh_shader`, for [`Expansion::Mesh`](crate::Expansion::Mesh).
    pub mesh_shader: bool,
    /// `textureCompressionBC`, with which block-compressed files stay compressed on the GPU.
    pub texture_compression_bc: bool,
    /// `independentBlend`, for a [`Target`](super::Target) with several colour attachments.
    pub independent_blend: bool,
    /// The instance extension `VK_EXT_debug_utils`, to name objects and label passes.
    pub debug_utils: bool,
}

impl Features {
    /// The device features that `physical_device` offers. `debug_utils` is left off, since it
    /// depends on how the instance was made.
    ///
    /// # Safety
    ///
    /// `physical_device` belongs to `instance`, and both are of Vulkan 1.2 or later.
    pub unsafe fn supported(instance: &ash::Instance, physical_device: vk::PhysicalDevice) -> Self {
        let mut core = vk::PhysicalDeviceVulkan12Features::default();
        let mut mesh = vk::PhysicalDeviceMeshShaderFeaturesEXT::default();
        let mut all = vk::PhysicalDeviceFeatures2::default().push_next(&mut core);
        // SAFETY: the caller vouches for the handles, and the chain holds only what the device knows.
        unsafe {
            let extensions = instance.enumerate_device_extension_properties(physical_device);
            let is_mesh = |e: &vk::ExtensionProperties| {
                e.extension_name_as_c_str() == Ok(ash::ext::mesh_shader::NAME)
            };
            if extensions.is_ok_and(|extensions| extensions.iter().any(is_mesh)) {
                all = all.push_next(&mut mesh);
            }
            instance.get_physical_device_features2(physical_device, &mut all);
        }
        let core_features = all.features;
        Self {
            int64_atomics: core_features.shader_int64 & core.shader_buffer_int64_atomics
                == vk::TRUE,
            mesh_shader: mesh.mesh_shader == vk::TRUE,
            texture_compression_bc: core_features.texture_compression_bc == vk::TRUE,
            independent_blend: core_features.independent_blend == vk::TRUE,
            debug_utils: false,
        }
    }

    /// The device extensions to enable for these features.
    pub fn device_extensions(self) -> &'static [&'static CStr] {
        if self.mesh_shader { &[ash::ext::mesh_shader::NAME] } else { &[] }
    }
}

/// The host's depth buffer, lent for sampling in compute and fragment shaders.
#[derive(Clone, Copy, Debug)]
pub struct SceneDepth {
    /// A single-sampled view of its depth aspect, with the same pixels as the target.
    pub view: vk::ImageView,
    /// The layout in which it is while Motes' commands run.
    pub layout: vk::ImageLayout,
}
