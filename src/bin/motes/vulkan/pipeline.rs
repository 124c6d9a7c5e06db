//! Graphics pipelines with no vertex buffers, and the one layout that they share.

use std::io::Cursor;

use anyhow::Result;
use ash::{Device, vk};
use bytemuck::Pod;
use motes::headless::{Attachment, Commands, ImageUse};

use super::{Owned, Vulkan};

const STAGES: vk::ShaderStageFlags = vk::ShaderStageFlags::ALL_GRAPHICS;
const SAMPLER: vk::DescriptorType = vk::DescriptorType::COMBINED_IMAGE_SAMPLER;

#[derive(Clone, Copy, PartialEq)]
pub enum Blending {
    Replace,
    Add,
    /// By premultiplied alpha.
    #[cfg_attr(not(feature = "viewer"), expect(dead_code, reason = "only the props use it"))]
    Over,
}

/// What sets one pipeline apart. Back faces are culled, and depth is reversed.
pub struct Program {
    /// The SPIR-V of the vertex and the fragment shader.
    pub shaders: [&'static [u8]; 2],
    /// Specialisation constant 0.
    pub variant: u32,
    pub blending: Blending,
    pub color: vk::Format,
    pub depth: vk::Format,
}

/// Push constants, and two sets that each hold one filtered image.
pub struct Layout {
    layout: Owned<vk::PipelineLayout>,
    set_layout: Owned<vk::DescriptorSetLayout>,
    pool: Owned<vk::DescriptorPool>,
    sampler: Owned<vk::Sampler>,
    vulkan: Vulkan,
}

impl Layout {
    /// Enough for a bloom pyramid of any height.
    const MAX_SETS: u32 = u32::BITS;

    pub fn new(vulkan: &Vulkan) -> Result<Self> {
        let device = vulkan.device();
        let binding = [vk::DescriptorSetLayoutBinding::default()
            .descriptor_type(SAMPLER)
            .descriptor_count(1)
            .stage_flags(vk::ShaderStageFlags::FRAGMENT)];
        let sizes = [vk::DescriptorPoolSize { ty: SAMPLER, descriptor_count: Self::MAX_SETS }];
        let constants = [vk::PushConstantRange::default().stage_flags(STAGES).size(128)];
        let sampler = vk::SamplerCreateInfo::default()
            .mag_filter(vk::Filter::LINEAR)
            .min_filter(vk::Filter::LINEAR)
            .address_mode_u(vk::SamplerAddressMode::CLAMP_TO_EDGE)
            .address_mode_v(vk::SamplerAddressMode::CLAMP_TO_EDGE);
        let pool =
            vk::DescriptorPoolCreateInfo::default().max_sets(Self::MAX_SETS).pool_sizes(&sizes);
        // SAFETY: all that the descriptions point at is alive, and within every device's limits.
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&binding);
            let set_layout = device.create_descriptor_set_layout(&info, None)?;
            let set_layout = vulkan.own(set_layout, Device::destroy_descriptor_set_layout);
            let sets = [set_layout.raw; 2];
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets);
            let info = info.push_constant_ranges(&constants);
            Ok(Self {
                layout: vulkan.own(
                    device.create_pipeline_layout(&info, None)?,
                    Device::destroy_pipeline_layout,
                ),
                set_layout,
                pool: vulkan.own(
                    device.create_descriptor_pool(&pool, None)?,
                    Device::destroy_descriptor_pool,
                ),
                sampler: vulkan
                    .own(device.create_sampler(&sampler, None)?, Device::destroy_sampler),
                vulkan: vulkan.clone(),
            })
        }
    }

    /// A set for each image, in place of all earlier sets, which no frame in flight may be using.
    pub fn replace_sets(&self, images: &[Attachment]) -> Result<Vec<vk::DescriptorSet>> {
        let (device, layouts) = (self.vulkan.device(), vec![self.set_layout.raw; images.len()]);
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(self.pool.raw);
        // SAFETY: the earlier sets are idle, and the pool has room for the new ones.
        let sets = unsafe {
            device.reset_descriptor_pool(self.pool.raw, Default::default())?;
            device.allocate_descriptor_sets(&info.set_layouts(&layouts))?
        };
        for (&set, image) in sets.iter().zip(images) {
            let image = [vk::DescriptorImageInfo::default()
                .sampler(self.sampler.raw)
                .image_view(image.view)
                .image_layout(ImageUse::SAMPLED.layout())];
            let write = vk::WriteDescriptorSet::default().dst_set(set).descriptor_type(SAMPLER);
            // SAFETY: the set is new, and the image can be sampled.
            unsafe { device.update_descriptor_sets(&[write.image_info(&image)], &[]) };
        }
        Ok(sets)
    }

    pub fn pipeline(&self, program: &Program) -> Result<Owned<vk::Pipeline>> {
        let device = self.vulkan.device();
        let [vertex, fragment] = program.shaders.map(|spirv| -> Result<_> {
            let words = ash::util::read_spv(&mut Cursor::new(spirv))?;
            let info = vk::ShaderModuleCreateInfo::default().code(&words);
            // SAFETY: the build compiled this SPIR-V.
            let module = unsafe { device.create_shader_module(&info, None)? };
            Ok(self.vulkan.own(module, Device::destroy_shader_module))
        });
        let (vertex, fragment) = (vertex?, fragment?);
        let entry = [vk::SpecializationMapEntry::default().size(4)];
        let variant = vk::SpecializationInfo::default()
            .map_entries(&entry)
            .data(bytemuck::bytes_of(&program.variant));
        let stage = vk::PipelineShaderStageCreateInfo::default().name(c"main");
        let stages = [
            stage.stage(vk::ShaderStageFlags::VERTEX).module(vertex.raw),
            (stage.stage(vk::ShaderStageFlags::FRAGMENT).module(fragment.raw))
                .specialization_info(&variant),
        ];

        let no_buffers = vk::PipelineVertexInputStateCreateInfo::default();
        let triangles = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewport =
            vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let has_depth = program.depth != vk::Format::UNDEFINED;
        let raster = vk::PipelineRasterizationStateCreateInfo::default()
            .cull_mode(if has_depth { vk::CullModeFlags::BACK } else { vk::CullModeFlags::NONE })
            .line_width(1.0);
        let samples = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(has_depth)
            .depth_write_enable(has_depth)
            .depth_compare_op(vk::CompareOp::GREATER);
        let kept = match program.blending {
            Blending::Over => vk::BlendFactor::ONE_MINUS_SRC_ALPHA,
            Blending::Add | Blending::Replace => vk::BlendFactor::ONE,
        };
        let blending = [vk::PipelineColorBlendAttachmentState::default()
            .blend_enable(program.blending != Blending::Replace)
            .src_color_blend_factor(vk::BlendFactor::ONE)
            .dst_color_blend_factor(kept)
            .src_alpha_blend_factor(vk::BlendFactor::ONE)
            .dst_alpha_blend_factor(kept)
            .color_write_mask(vk::ColorComponentFlags::RGBA)];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blending);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default()
            .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
        let mut formats = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(std::slice::from_ref(&program.color))
            .depth_attachment_format(program.depth);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .push_next(&mut formats)
            .stages(&stages)
            .vertex_input_state(&no_buffers)
            .input_assembly_state(&triangles)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .layout(self.layout.raw);
        // SAFETY: all that `info` points at is alive.
        let made =
            unsafe { device.create_graphics_pipelines(self.vulkan.cache.raw, &[info], None) };
        Ok(self.vulkan.own(made.map_err(|(_, error)| error)?[0], Device::destroy_pipeline))
    }

    /// Draws, in a render pass like the pipeline's that has been [aimed](Commands::aim).
    pub fn draw(
        &self,
        commands: &Commands,
        pipeline: &Owned<vk::Pipeline>,
        sets: &[vk::DescriptorSet],
        constants: &impl Pod,
        vertices: u32,
    ) {
        let (device, raw, layout) = (self.vulkan.device(), commands.raw(), self.layout.raw);
        let graphics = vk::PipelineBindPoint::GRAPHICS;
        // SAFETY: the pipeline and the sets are of this layout, and the shaders index no buffer.
        unsafe {
            device.cmd_bind_pipeline(raw, graphics, pipeline.raw);
            if !sets.is_empty() {
                device.cmd_bind_descriptor_sets(raw, graphics, layout, 0, sets, &[]);
            }
            device.cmd_push_constants(raw, layout, STAGES, 0, bytemuck::bytes_of(constants));
            device.cmd_draw(raw, vertices, 1, 0, 0);
        }
    }
}
