//! Pipelines for measuring a device, which share no descriptors with those that draw particles.

use std::sync::Arc;

use ash::vk;

use crate::{
    error::Result,
    gpu::{Blending, Buffer, Constants, DepthUse, Device, Shader, Specialisation, Target},
};

/// All that a rig's shaders can see.
pub struct Inputs<'a> {
    pub stage: vk::ShaderStageFlags,
    /// The type of every binding.
    pub kind: vk::DescriptorType,
    /// In the order of their bindings.
    pub buffers: &'a [&'a Buffer],
    /// The bytes of each that are bound.
    pub range: u64,
}

/// One descriptor set, and the pipelines that use it. Dropping it frees them at once.
pub struct Rig {
    pub layout: vk::PipelineLayout,
    pub set: vk::DescriptorSet,
    set_layout: vk::DescriptorSetLayout,
    pool: vk::DescriptorPool,
    pipelines: Vec<vk::Pipeline>,
    device: Arc<Device>,
}

impl Rig {
    /// What every device offers.
    const PUSH_BYTES: u32 = 128;

    pub fn new(device: &Arc<Device>, inputs: &Inputs) -> Result<Self> {
        let &Inputs { stage, kind, buffers, range } = inputs;
        let count = buffers.len() as u32;
        let binding = |index| {
            let binding = vk::DescriptorSetLayoutBinding::default().binding(index);
            binding.descriptor_type(kind).descriptor_count(1).stage_flags(stage)
        };
        let bindings: Vec<_> = (0..count).map(binding).collect();
        let sizes = [vk::DescriptorPoolSize { ty: kind, descriptor_count: count }];
        let push = [vk::PushConstantRange::default().stage_flags(stage).size(Self::PUSH_BYTES)];

        let (layout, set, set_layout, pool, pipelines) = Default::default();
        let mut rig = Self { layout, set, set_layout, pool, pipelines, device: device.clone() };
        let raw = &device.raw;
        // SAFETY: the device and the buffers are alive. Each handle joins `rig` as soon as it exists.
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            rig.set_layout = raw.create_descriptor_set_layout(&info, None)?;
            let set_layouts = [rig.set_layout];
            let info = vk::PipelineLayoutCreateInfo::default()
                .set_layouts(&set_layouts)
                .push_constant_ranges(&push);
            rig.layout = raw.create_pipeline_layout(&info, None)?;
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            rig.pool = raw.create_descriptor_pool(&info, None)?;
            let info = vk::DescriptorSetAllocateInfo::default()
                .descriptor_pool(rig.pool)
                .set_layouts(&set_layouts);
            rig.set = raw.allocate_descriptor_sets(&info)?[0];
            for (binding, buffer) in (0..).zip(buffers) {
                let span = [vk::DescriptorBufferInfo::default().buffer(buffer.raw).range(range)];
                let write = vk::WriteDescriptorSet::default().dst_set(rig.set).dst_binding(binding);
                raw.update_descriptor_sets(&[write.descriptor_type(kind).buffer_info(&span)], &[]);
            }
        }
        Ok(rig)
    }

    pub fn compute(&mut self, shader: Shader, constants: Constants) -> Result<vk::Pipeline> {
        let constants = Specialisation::new(constants);
        let constants = constants.info();
        let module = self.device.shader_module(shader, &shader.words())?;
        let stage = module.stage().specialization_info(&constants);
        let pipeline =
            self.device.compute_pipeline(vk::PipelineCache::null(), stage, self.layout)?;
        Ok(*self.pipelines.push_mut(pipeline))
    }

    /// The constants are the vertex shader's.
    pub fn graphics(
        &mut self,
        shaders: [Shader; 2],
        constants: Constants,
        target: &Target,
        flags: vk::PipelineCreateFlags,
    ) -> Result<vk::Pipeline> {
        let constants = Specialisation::new(constants);
        let constants = constants.info();
        let [vertex, fragment] = shaders.map(|it| self.device.shader_module(it, &it.words()));
        let (vertex, fragment) = (vertex?, fragment?);
        let stages = [vertex.stage().specialization_info(&constants), fragment.stage()];
        let info = vk::GraphicsPipelineCreateInfo::default()
            .flags(flags)
            .stages(&stages)
            .layout(self.layout);
        let (cache, blending, depth) =
            (vk::PipelineCache::null(), Blending::Replace, DepthUse::Ignore);
        let pipeline = self.device.graphics_pipeline(
            cache,
            info,
            blending,
            depth,
            Default::default(),
            target,
        )?;
        Ok(*self.pipelines.push_mut(pipeline))
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        let raw = &self.device.raw;
        // SAFETY: its owner has waited for every submission that used it.
        unsafe {
            self.pipelines.iter().for_each(|&pipeline| raw.destroy_pipeline(pipeline, None));
            raw.destroy_descriptor_pool(self.pool, None);
            raw.destroy_pipeline_layout(self.layout, None);
            raw.destroy_descriptor_set_layout(self.set_layout, None);
        }
    }
}
