//! What a host lends Motes, and what it says about its render targets.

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
            debug_utils: false,
        }
    }

    /// The device extensions to enable for these features.
    pub fn device_extensions(self) -> &'static [&'static CStr] {
        if self.mesh_shader { &[ash::ext::mesh_shader::NAME] } else { &[] }
    }
}

/// The attachments into which a view is drawn: one of colour, and perhaps one of depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    /// The colour attachment's format. Motes writes linear light, so an sRGB or float one suits.
    pub color: vk::Format,
    /// The depth attachment's format, or `UNDEFINED` for none.
    pub depth: vk::Format,
    /// The stencil attachment's format under dynamic rendering, or `UNDEFINED` for none.
    pub stencil: vk::Format,
    /// Whether a greater depth is nearer.
    pub reversed_depth: bool,
    /// Samples in each pixel.
    pub samples: vk::SampleCountFlags,
    /// A classic render pass and its subpass, or `None` for dynamic rendering.
    pub render_pass: Option<(vk::RenderPass, u32)>,
    /// Encodes the light as sRGB in the shader, for a UNORM attachment that is shown as it is.
    /// Blending then works on encoded values, as it does for all else in such a target.
    pub encode_srgb: bool,
}

impl Target {
    /// Dynamic rendering into one single-sampled attachment of this format, with no depth.
    /// An 8-bit UNORM format is taken to hold sRGB.
    pub fn new(color: vk::Format) -> Self {
        use vk::Format as F;
        Self {
            color,
            depth: F::UNDEFINED,
            stencil: F::UNDEFINED,
            reversed_depth: false,
            samples: vk::SampleCountFlags::TYPE_1,
            render_pass: None,
            encode_srgb: matches!(
                color,
                F::R8G8B8A8_UNORM | F::B8G8R8A8_UNORM | F::A8B8G8R8_UNORM_PACK32
            ),
        }
    }

    /// The layers that can be blended into it one by one before the rounding shows: a sixteenth of
    /// the steps in which it holds a colour.
    pub(crate) fn safe_layers(&self) -> f32 {
        use vk::Format as F;
        let bits = match self.color {
            F::R32G32B32A32_SFLOAT => 24,
            F::R16G16B16A16_UNORM => 16,
            F::R16G16B16A16_SFLOAT => 11,
            F::A2B10G10R10_UNORM_PACK32 | F::A2R10G10B10_UNORM_PACK32 => 10,
            F::B10G11R11_UFLOAT_PACK32 => 6,
            _ => 8,
        };
        (1 << bits) as f32 / 16.0
    }

    pub(crate) fn has_depth(&self) -> bool {
        self.depth != vk::Format::UNDEFINED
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
