//! Pipelines, each specialised to what is in use and built when first needed.

use std::{
    collections::{HashMap, hash_map::Entry},
    sync::Arc,
};

use ash::vk::{self, PipelineBindPoint as Point};

use super::{
    Bindings, Blending, DepthUse, Device, Pool, Shader, Specialisation, Variant,
    descriptors::{PassLayout, SetLayout},
};
use crate::{Result, Target};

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
        let constants: Vec<_> = (0..).zip(constants).map(<[u32; 2]>::from).collect();
        let constants = Specialisation::new(&constants);
        let constants = constants.info();

        let pipeline = match kind {
            Kind::Compute(shader) => {
                let stage = self.stage(shader, &constants)?;
                self.device.compute_pipeline(self.cache, stage, layout)?
            }
            Kind::Graphics(DrawState { shaders: [first, second], blending, depth }, target) => {
                let stages = [self.stage(first, &constants)?, self.stage(second, &constants)?];
                let info = vk::GraphicsPipelineCreateInfo::default().stages(&stages).layout(layout);
                self.device.graphics_pipeline(self.cache, info, blending, depth, &target)?
            }
        };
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
            let module = self.device.shader_module(shader.spirv())?;
            self.device.name(module, shader.file());
            self.modules.insert(shader, module);
        }
        Ok(vk::PipelineShaderStageCreateInfo::default()
            .stage(shader.stage())
            .module(self.modules[&shader])
            .name(c"main")
            .specialization_info(constants))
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
