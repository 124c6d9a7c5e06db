//! Pipelines, each specialised to what is in use and built when first needed.

use std::{
    collections::{HashMap, hash_map::Entry},
    io::Cursor,
    sync::Arc,
};

use ash::vk::{self, PipelineBindPoint as Point};

use super::{
    Bindings, Device, Pool, Shader, Variant,
    descriptors::{PassLayout, SetLayout},
};
use crate::{Result, Target};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Blending {
    Replace,
    /// Premultiplied, so that an alpha of 0 adds.
    Over,
    Multiply,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DepthUse {
    Ignore,
    Test,
    Write,
}

/// All that a graphics pipeline depends on, apart from its target and its variant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DrawState {
    pub shaders: [Shader; 2],
    pub blending: Blending,
    pub depth: DepthUse,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Compute(Shader),
    Graphics(DrawState, Target),
}

impl Kind {
    pub fn point(self) -> Point {
        if matches!(self, Self::Compute(_)) { Point::COMPUTE } else { Point::GRAPHICS }
    }

    fn first_shader(self) -> Shader {
        match self {
            Self::Compute(shader) => shader,
            Self::Graphics(state, _) => state.shaders[0],
        }
    }
}

pub struct Pipelines {
    pub scene: SetLayout,
    /// By each pass's first shader.
    layouts: HashMap<Shader, PassLayout>,
    built: HashMap<(Kind, Variant), vk::Pipeline>,
    modules: HashMap<Shader, vk::ShaderModule>,
    cache: vk::PipelineCache,
    device: Arc<Device>,
}

impl Pipelines {
    pub fn new(device: &Arc<Device>, cache: vk::PipelineCache) -> Result<Self> {
        Ok(Self {
            scene: SetLayout::scene(device)?,
            layouts: HashMap::new(),
            built: HashMap::new(),
            modules: HashMap::new(),
            cache,
            device: device.clone(),
        })
    }

    /// A pipeline and its layout. A shader is always given the same kinds of `bindings`.
    pub fn get(
        &mut self,
        kind: Kind,
        variant: Variant,
        bindings: &Bindings,
    ) -> Result<(vk::Pipeline, &PassLayout)> {
        let layout = match self.layouts.entry(kind.first_shader()) {
            Entry::Occupied(known) => known.get().raw,
            Entry::Vacant(new) => {
                new.insert(PassLayout::new(&self.scene, kind.point(), bindings)?).raw
            }
        };
        let pipeline = match self.built.get(&(kind, variant)) {
            Some(&pipeline) => pipeline,
            None => self.build(kind, variant, layout)?,
        };
        Ok((pipeline, &self.layouts[&kind.first_shader()]))
    }

    fn build(
        &mut self,
        kind: Kind,
        variant: Variant,
        layout: vk::PipelineLayout,
    ) -> Result<vk::Pipeline> {
        let tuning = &self.device.tuning;
        let constants = [
            variant.features,
            variant.modes,
            variant.stage,
            variant.chunks.max(1),
            Pool::chunk_bits(&self.device),
            variant.group_size.unwrap_or(tuning.group_size),
            tuning.patch,
            variant.route,
            variant.stamp_features,
            tuning.splat_edge,
            tuning.quadrants.into(),
        ];
        let entry = |id| vk::SpecializationMapEntry { constant_id: id, offset: 4 * id, size: 4 };
        let entries: Vec<_> = (0..constants.len() as u32).map(entry).collect();
        let constants = vk::SpecializationInfo::default()
            .map_entries(&entries)
            .data(bytemuck::bytes_of(&constants));

        let pipelines = match kind {
            Kind::Compute(shader) => {
                let stage = self.stage(shader, &constants)?;
                let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout);
                // SAFETY: the module and the layout are this device's, and the host keeps its cache alive.
                unsafe { self.device.raw.create_compute_pipelines(self.cache, &[info], None) }
            }
            Kind::Graphics(state, target) => {
                let [first, second] = state.shaders;
                let stages = [self.stage(first, &constants)?, self.stage(second, &constants)?];
                self.graphics(&state, &target, &stages, layout)
            }
        };
        let pipeline = pipelines.map_err(|(_, error)| error)?[0];
        let file = kind.first_shader().file();
        self.device.name(pipeline, &format!("motes {file} (stage {})", variant.stage));
        self.built.insert((kind, variant), pipeline);
        Ok(pipeline)
    }

    fn stage<'a>(
        &mut self,
        shader: Shader,
        constants: &'a vk::SpecializationInfo,
    ) -> Result<vk::PipelineShaderStageCreateInfo<'a>> {
        if !self.modules.contains_key(&shader) {
            let code = ash::util::read_spv(&mut Cursor::new(shader.spirv()))
                .expect("build.rs wrote SPIR-V");
            let info = vk::ShaderModuleCreateInfo::default().code(&code);
            // SAFETY: the code is shaderc's, and only modules whose capabilities are enabled are asked for.
            let module = unsafe { self.device.raw.create_shader_module(&info, None)? };
            self.device.name(module, shader.file());
            self.modules.insert(shader, module);
        }
        Ok(vk::PipelineShaderStageCreateInfo::default()
            .stage(shader.stage())
            .module(self.modules[&shader])
            .name(c"main")
            .specialization_info(constants))
    }

    fn graphics(
        &self,
        state: &DrawState,
        target: &Target,
        stages: &[vk::PipelineShaderStageCreateInfo],
        layout: vk::PipelineLayout,
    ) -> Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)> {
        use vk::BlendFactor as Factor;
        let [source, destination, source_alpha, destination_alpha] = match state.blending {
            Blending::Multiply => [Factor::ZERO, Factor::SRC_COLOR, Factor::ZERO, Factor::ONE],
            _ => {
                [Factor::ONE, Factor::ONE_MINUS_SRC_ALPHA, Factor::ONE, Factor::ONE_MINUS_SRC_ALPHA]
            }
        };
        let attachments = [vk::PipelineColorBlendAttachmentState::default()
            .blend_enable(state.blending != Blending::Replace)
            .src_color_blend_factor(source)
            .dst_color_blend_factor(destination)
            .src_alpha_blend_factor(source_alpha)
            .dst_alpha_blend_factor(destination_alpha)
            .color_write_mask(vk::ColorComponentFlags::RGBA)];
        let nearer = if target.reversed_depth {
            vk::CompareOp::GREATER_OR_EQUAL
        } else {
            vk::CompareOp::LESS_OR_EQUAL
        };
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(target.has_depth() && state.depth != DepthUse::Ignore)
            .depth_write_enable(target.has_depth() && state.depth == DepthUse::Write)
            .depth_compare_op(nearer);
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&attachments);
        let input = vk::PipelineVertexInputStateCreateInfo::default();
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewport =
            vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let samples =
            vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(target.samples);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default()
            .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
        let mut formats = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(std::slice::from_ref(&target.color))
            .depth_attachment_format(target.depth)
            .stencil_attachment_format(target.stencil);

        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .layout(layout);
        let info = match target.render_pass {
            Some((pass, subpass)) => info.render_pass(pass).subpass(subpass),
            None => info.push_next(&mut formats),
        };
        // SAFETY: as for compute pipelines; the host vouched for its target when it added the view.
        unsafe { self.device.raw.create_graphics_pipelines(self.cache, &[info], None) }
    }

    /// Gives up the pipelines for `target`, whose render pass the host may now destroy.
    pub fn retire(&mut self, target: &Target) -> Retired {
        let is_for_target = |key: &(Kind, Variant), _: &mut _| matches!(key.0, Kind::Graphics(_, t) if t == *target);
        let pipelines =
            self.built.extract_if(is_for_target).map(|(_, pipeline)| pipeline).collect();
        Retired(pipelines, self.device.clone())
    }
}

impl Drop for Pipelines {
    fn drop(&mut self) {
        drop(Retired(self.built.values().copied().collect(), self.device.clone()));
        for &module in self.modules.values() {
            // SAFETY: no pipeline is being built from it.
            unsafe { self.device.raw.destroy_shader_module(module, None) };
        }
    }
}

/// Pipelines that are destroyed when this is dropped.
pub struct Retired(Vec<vk::Pipeline>, Arc<Device>);

impl Drop for Retired {
    fn drop(&mut self) {
        for &pipeline in &self.0 {
            // SAFETY: dropped only after the last frame that used them has finished.
            unsafe { self.1.raw.destroy_pipeline(pipeline, None) };
        }
    }
}
