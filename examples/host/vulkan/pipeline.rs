//! Graphics pipelines that have no vertex buffers and do not blend.

use std::io::Cursor;

use ash::vk::{self, ShaderStageFlags as Stage};
use glam::UVec2;

use super::{Attachment, Result, Use, Vulkan};

/// What a [`Pipeline`] is made from.
pub struct Description<'a> {
    /// The SPIR-V of the vertex shader, and of the fragment shader unless only depth is drawn.
    pub shaders: &'a [&'a [u8]],
    /// Of the colour attachments.
    pub formats: &'a [vk::Format],
    /// Of the depth attachment, which is tested and written; or `UNDEFINED`.
    pub depth: vk::Format,
    /// Of all those.
    pub size: UVec2,
    /// The array that the fragment shader reads at binding 0, while they are [`Use::SAMPLED`].
    pub images: &'a [&'a Attachment],
}

/// It lives as long as the device.
pub struct Pipeline {
    raw: vk::Pipeline,
    layout: vk::PipelineLayout,
    set: Option<vk::DescriptorSet>,
}

/// Those that read the push constants.
const STAGES: Stage = Stage::from_raw(Stage::VERTEX.as_raw() | Stage::FRAGMENT.as_raw());

impl Pipeline {
    /// For dynamic rendering.
    pub fn new(gpu: &Vulkan, about: &Description) -> Result<Self> {
        let (device, size) = (&gpu.device, about.size);
        let stage = |(spirv, stage)| -> Result<_> {
            let code = ash::util::read_spv(&mut Cursor::new(spirv))?;
            let info = vk::ShaderModuleCreateInfo::default().code(&code);
            // SAFETY: the code is valid SPIR-V.
            let module = unsafe { device.create_shader_module(&info, None)? };
            gpu.own(module, ash::Device::destroy_shader_module);
            let info = vk::PipelineShaderStageCreateInfo::default();
            Ok(info.stage(stage).module(module).name(c"main"))
        };
        let stages = about.shaders.iter().zip([Stage::VERTEX, Stage::FRAGMENT]);
        let stages = stages.map(stage).collect::<Result<Vec<_>>>()?;
        let set = (!about.images.is_empty()).then(|| image_set(gpu, about.images));
        let (set_layout, set) = set.transpose()?.unzip();
        let push = [vk::PushConstantRange::default().stage_flags(STAGES).size(128)];
        let info = vk::PipelineLayoutCreateInfo::default()
            .set_layouts(set_layout.as_slice())
            .push_constant_ranges(&push);
        // SAFETY: the device is alive.
        let layout = unsafe { device.create_pipeline_layout(&info, None)? };
        gpu.own(layout, ash::Device::destroy_pipeline_layout);

        let input = vk::PipelineVertexInputStateCreateInfo::default();
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewports =
            [vk::Viewport::default().width(size.x as f32).height(size.y as f32).max_depth(1.0)];
        let scissors = [vk::Extent2D { width: size.x, height: size.y }.into()];
        let viewport = vk::PipelineViewportStateCreateInfo::default()
            .viewports(&viewports)
            .scissors(&scissors);
        // A shadow map's depths are moved back, so that no surface shades itself.
        let raster = vk::PipelineRasterizationStateCreateInfo::default()
            .line_width(1.0)
            .depth_bias_enable(about.formats.is_empty())
            .depth_bias_constant_factor(4.0)
            .depth_bias_slope_factor(2.0);
        let samples = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(true)
            .depth_write_enable(true)
            .depth_compare_op(vk::CompareOp::LESS);
        let opaque = vk::PipelineColorBlendAttachmentState::default()
            .color_write_mask(vk::ColorComponentFlags::RGBA);
        let opaque = vec![opaque; about.formats.len()];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&opaque);
        let mut formats = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(about.formats)
            .depth_attachment_format(about.depth);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .layout(layout)
            .push_next(&mut formats);
        // SAFETY: all that `info` points at is alive.
        let built = unsafe { device.create_graphics_pipelines(Default::default(), &[info], None) };
        let raw = built.map_err(|(_, error)| error)?[0];
        gpu.own(raw, ash::Device::destroy_pipeline);
        Ok(Self { raw, layout, set })
    }

    /// Draws so many vertices of so many instances, with these push constants.
    ///
    /// # Safety
    ///
    /// `commands` is rendering into attachments like those described.
    pub unsafe fn draw(
        &self,
        device: &ash::Device,
        commands: vk::CommandBuffer,
        [vertices, instances]: [u32; 2],
        constants: &[u8],
    ) {
        let point = vk::PipelineBindPoint::GRAPHICS;
        // SAFETY: the caller vouches for the command buffer.
        unsafe {
            device.cmd_bind_pipeline(commands, point, self.raw);
            if let Some(set) = self.set {
                device.cmd_bind_descriptor_sets(commands, point, self.layout, 0, &[set], &[]);
            }
            device.cmd_push_constants(commands, self.layout, STAGES, 0, constants);
            device.cmd_draw(commands, vertices, instances, 0, 0);
        }
    }
}

fn image_set(
    gpu: &Vulkan,
    images: &[&Attachment],
) -> Result<(vk::DescriptorSetLayout, vk::DescriptorSet)> {
    let (device, ty, count) = (&gpu.device, vk::DescriptorType::SAMPLED_IMAGE, images.len() as u32);
    let binding = [vk::DescriptorSetLayoutBinding::default()
        .descriptor_type(ty)
        .descriptor_count(count)
        .stage_flags(Stage::FRAGMENT)];
    let sizes = [vk::DescriptorPoolSize { ty, descriptor_count: count }];
    let sampled = vk::DescriptorImageInfo::default().image_layout(Use::SAMPLED.layout);
    let images = Vec::from_iter(images.iter().map(|image| sampled.image_view(image.view)));
    // SAFETY: the pool has room for the one set, which nothing uses yet.
    unsafe {
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&binding);
        let layout = [device.create_descriptor_set_layout(&info, None)?];
        gpu.own(layout[0], ash::Device::destroy_descriptor_set_layout);
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
        let pool = device.create_descriptor_pool(&info, None)?;
        gpu.own(pool, ash::Device::destroy_descriptor_pool);
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool);
        let set = device.allocate_descriptor_sets(&info.set_layouts(&layout))?[0];
        let write = vk::WriteDescriptorSet::default().dst_set(set).descriptor_type(ty);
        device.update_descriptor_sets(&[write.image_info(&images)], &[]);
        Ok((layout[0], set))
    }
}
