//! From SPIR-V to pipelines, which the caller destroys.

use ash::vk;

use super::{Device, Output, Shader, Target};
use crate::error::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Blending {
    Replace,
    /// Premultiplied, so that an alpha of 0 adds.
    Over,
    Multiply,
    /// Adds the colours, and keeps the greater alpha.
    SumAndMax,
    /// Keeps the lesser of each channel.
    Min,
}

impl Blending {
    /// For an attachment that takes `output`.
    fn state(self, output: Output) -> vk::PipelineColorBlendAttachmentState {
        use vk::{BlendFactor as Factor, BlendOp as Op, ColorComponentFlags as Channels};
        let channels = match output {
            Output::Untouched => return Default::default(),
            Output::Reactive => Channels::R,
            _ => Channels::RGBA,
        };
        let [source, destination, source_alpha, destination_alpha] = match self {
            Self::Multiply => [Factor::ZERO, Factor::SRC_COLOR, Factor::ZERO, Factor::ONE],
            Self::SumAndMax => [Factor::ONE; 4],
            _ => {
                [Factor::ONE, Factor::ONE_MINUS_SRC_ALPHA, Factor::ONE, Factor::ONE_MINUS_SRC_ALPHA]
            }
        };
        vk::PipelineColorBlendAttachmentState::default()
            .blend_enable(self != Self::Replace)
            .src_color_blend_factor(source)
            .dst_color_blend_factor(destination)
            .color_blend_op(if self == Self::Min { Op::MIN } else { Op::ADD })
            .src_alpha_blend_factor(source_alpha)
            .dst_alpha_blend_factor(destination_alpha)
            .alpha_blend_op(if self == Self::SumAndMax { Op::MAX } else { Op::ADD })
            .color_write_mask(channels)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DepthUse {
    Ignore,
    Test,
    Write,
}

/// Which triangles face the eye, and whether only those are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Faces {
    pub culls_back: bool,
    /// Whether their fronts are clockwise in the picture.
    pub is_mirrored: bool,
}

/// Specialisation constants, each as its id and its value.
pub type Constants<'a> = &'a [[u32; 2]];

/// Constants, and where each value lies among their bytes.
pub struct Specialisation<'a> {
    constants: Constants<'a>,
    entries: Vec<vk::SpecializationMapEntry>,
}

impl<'a> Specialisation<'a> {
    pub fn new(constants: Constants<'a>) -> Self {
        let entry = |(index, &[constant_id, _]): (u32, &[u32; 2])| vk::SpecializationMapEntry {
            constant_id,
            offset: 8 * index + 4,
            size: 4,
        };
        Self { constants, entries: (0..).zip(constants).map(entry).collect() }
    }

    pub fn info(&self) -> vk::SpecializationInfo<'_> {
        let data = bytemuck::cast_slice(self.constants);
        vk::SpecializationInfo::default().map_entries(&self.entries).data(data)
    }
}

/// A pipeline does not need it once it has been built.
pub struct ShaderModule<'a> {
    raw: vk::ShaderModule,
    stage: vk::ShaderStageFlags,
    device: &'a Device,
}

impl ShaderModule<'_> {
    pub fn stage(&self) -> vk::PipelineShaderStageCreateInfo<'_> {
        vk::PipelineShaderStageCreateInfo::default()
            .stage(self.stage)
            .module(self.raw)
            .name(c"main")
    }
}

impl Drop for ShaderModule<'_> {
    fn drop(&mut self) {
        // SAFETY: no pipeline is being built from it.
        unsafe { self.device.raw.destroy_shader_module(self.raw, None) };
    }
}

impl Device {
    /// `words` are the shader's own, perhaps with other code linked to them.
    pub fn shader_module(&self, shader: Shader, words: &[u32]) -> Result<ShaderModule<'_>> {
        let info = vk::ShaderModuleCreateInfo::default().code(words);
        // SAFETY: the code is shaderc's, and only modules whose capabilities are enabled are asked for.
        let raw = unsafe { self.raw.create_shader_module(&info, None)? };
        self.name(raw, shader.file);
        Ok(ShaderModule { raw, stage: shader.stage(), device: self })
    }

    pub fn compute_pipeline(
        &self,
        cache: vk::PipelineCache,
        stage: vk::PipelineShaderStageCreateInfo,
        layout: vk::PipelineLayout,
    ) -> Result<vk::Pipeline> {
        let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout);
        // SAFETY: the module and the layout are this device's, and the host keeps its cache alive.
        let built = unsafe { self.raw.create_compute_pipelines(cache, &[info], None) };
        Ok(built.map_err(|(_, error)| error)?[0])
    }

    /// Draws triangles with no vertex buffer, in a viewport and a scissor that are set later.
    /// So is the depth bias, where only depth is drawn.
    /// `info` has the stages, the layout and any flags.
    pub fn graphics_pipeline(
        &self,
        cache: vk::PipelineCache,
        info: vk::GraphicsPipelineCreateInfo,
        blending: Blending,
        depth: DepthUse,
        faces: Faces,
        target: &Target,
    ) -> Result<vk::Pipeline> {
        let (colors, attachments): (Vec<_>, Vec<_>) =
            target.colors().map(|it| (it.format, blending.state(it.output))).unzip();
        let is_biased = depth == DepthUse::Write && target.is_depth_only();
        let nearer = if target.reversed_depth {
            vk::CompareOp::GREATER_OR_EQUAL
        } else {
            vk::CompareOp::LESS_OR_EQUAL
        };
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(target.has_depth() && depth != DepthUse::Ignore)
            .depth_write_enable(target.has_depth() && depth == DepthUse::Write)
            .depth_compare_op(nearer);
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&attachments);
        let input = vk::PipelineVertexInputStateCreateInfo::default();
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewport =
            vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let raster = vk::PipelineRasterizationStateCreateInfo::default()
            .line_width(1.0)
            .depth_bias_enable(is_biased)
            .cull_mode(if faces.culls_back {
                vk::CullModeFlags::BACK
            } else {
                vk::CullModeFlags::NONE
            })
            .front_face(if faces.is_mirrored {
                vk::FrontFace::CLOCKWISE
            } else {
                vk::FrontFace::COUNTER_CLOCKWISE
            });
        let samples =
            vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(target.samples);
        use vk::DynamicState as State;
        let dynamic = [State::VIEWPORT, State::SCISSOR, State::DEPTH_BIAS];
        let dynamic = vk::PipelineDynamicStateCreateInfo::default()
            .dynamic_states(&dynamic[..2 + usize::from(is_biased)]);
        let mut formats = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(&colors)
            .depth_attachment_format(target.depth)
            .stencil_attachment_format(target.stencil);

        let info = info
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic);
        let info = match target.render_pass {
            Some((pass, subpass)) => info.render_pass(pass).subpass(subpass),
            None => info.push_next(&mut formats),
        };
        // SAFETY: as for compute pipelines; the host vouched for its target when it added the view.
        let built = unsafe { self.raw.create_graphics_pipelines(cache, &[info], None) };
        Ok(built.map_err(|(_, error)| error)?[0])
    }
}
