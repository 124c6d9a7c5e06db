//! The renderer's own opaque geometry. Nothing here knows of Motes.

use std::io::Cursor;

use ash::vk::{self, ShaderStageFlags as Stage};
use glam::Mat4;

use super::{
    COLOR, DEPTH, SIZE,
    vulkan::{Result, Vulkan},
};

/// `shaders/example/example_scene.vert` and `.frag`.
const VERTEX: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/spirv/example_scene.vert.spv"));
const FRAGMENT: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/spirv/example_scene.frag.spv"));

pub struct Scene {
    layout: vk::PipelineLayout,
    pipeline: vk::Pipeline,
}

impl Scene {
    pub fn new(gpu: &Vulkan) -> Result<Self> {
        let device = &gpu.device;
        let stage = |stage, spirv| -> Result<_> {
            let code = ash::util::read_spv(&mut Cursor::new(spirv))?;
            let info = vk::ShaderModuleCreateInfo::default().code(&code);
            // SAFETY: the code is valid SPIR-V.
            let module = unsafe { device.create_shader_module(&info, None)? };
            gpu.own(module, ash::Device::destroy_shader_module);
            let info = vk::PipelineShaderStageCreateInfo::default();
            Ok(info.stage(stage).module(module).name(c"main"))
        };
        let stages = [stage(Stage::VERTEX, VERTEX)?, stage(Stage::FRAGMENT, FRAGMENT)?];
        let push = [vk::PushConstantRange::default().stage_flags(Stage::VERTEX).size(64)];
        let info = vk::PipelineLayoutCreateInfo::default().push_constant_ranges(&push);
        // SAFETY: the device is alive.
        let layout = unsafe { device.create_pipeline_layout(&info, None)? };
        gpu.own(layout, ash::Device::destroy_pipeline_layout);

        let input = vk::PipelineVertexInputStateCreateInfo::default();
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewports =
            [vk::Viewport::default().width(SIZE.x as f32).height(SIZE.y as f32).max_depth(1.0)];
        let scissors = [vk::Extent2D { width: SIZE.x, height: SIZE.y }.into()];
        let viewport = vk::PipelineViewportStateCreateInfo::default()
            .viewports(&viewports)
            .scissors(&scissors);
        let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let samples = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(true)
            .depth_write_enable(true)
            .depth_compare_op(vk::CompareOp::LESS);
        let opaque = [vk::PipelineColorBlendAttachmentState::default()
            .color_write_mask(vk::ColorComponentFlags::RGBA)];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&opaque);
        let mut formats = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(&[COLOR])
            .depth_attachment_format(DEPTH);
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
        let pipeline = built.map_err(|(_, error)| error)?[0];
        gpu.own(pipeline, ash::Device::destroy_pipeline);
        Ok(Self { layout, pipeline })
    }

    /// # Safety
    ///
    /// `commands` is rendering into attachments of the scene's formats.
    pub unsafe fn draw(&self, device: &ash::Device, commands: vk::CommandBuffer, camera: Mat4) {
        let constants = bytemuck::bytes_of(&camera);
        // SAFETY: the caller vouches for the command buffer.
        unsafe {
            device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, self.pipeline);
            device.cmd_push_constants(commands, self.layout, Stage::VERTEX, 0, constants);
            device.cmd_draw(commands, 36, 2, 0, 0);
        }
    }
}
