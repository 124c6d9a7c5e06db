//! Pipelines for measuring a device, which share nothing with those that draw particles.

use std::{io::Cursor, sync::Arc};

use ash::vk;

use crate::{
    Result,
    gpu::{Buffer, Device},
};

/// The SPIR-V of a file in `shaders/measure`.
macro_rules! spirv {
    ($name:literal) => {
        include_bytes!(concat!(env!("OUT_DIR"), "/spirv/", $name, ".spv"))
    };
}

pub(super) use spirv;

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
    modules: Vec<vk::ShaderModule>,
    pipelines: Vec<vk::Pipeline>,
    device: Arc<Device>,
}

/// Specialisation constants, each as its id and its value.
type Constants<'a> = &'a [[u32; 2]];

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

        let (layout, set, set_layout, pool, modules, pipelines) = Default::default();
        let mut rig =
            Self { layout, set, set_layout, pool, modules, pipelines, device: device.clone() };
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

    pub fn compute(&mut self, spirv: &[u8], constants: Constants) -> Result<vk::Pipeline> {
        let entries = map_entries(constants);
        let constants = specialisation(&entries, constants);
        let stage = self.stage(vk::ShaderStageFlags::COMPUTE, spirv)?;
        let info = vk::ComputePipelineCreateInfo::default()
            .stage(stage.specialization_info(&constants))
            .layout(self.layout);
        // SAFETY: the module and the layout are this device's.
        self.keep(unsafe {
            self.device.raw.create_compute_pipelines(vk::PipelineCache::null(), &[info], None)
        })
    }

    /// Draws triangles, with no vertex buffer, into the first pixel of an attachment of `format`.
    /// The constants are the vertex shader's.
    pub fn graphics(
        &mut self,
        [vertex, fragment]: [&[u8]; 2],
        constants: Constants,
        format: vk::Format,
        flags: vk::PipelineCreateFlags,
    ) -> Result<vk::Pipeline> {
        let entries = map_entries(constants);
        let constants = specialisation(&entries, constants);
        let stages = [
            self.stage(vk::ShaderStageFlags::VERTEX, vertex)?.specialization_info(&constants),
            self.stage(vk::ShaderStageFlags::FRAGMENT, fragment)?,
        ];
        let input = vk::PipelineVertexInputStateCreateInfo::default();
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewports = [vk::Viewport::default().width(1.0).height(1.0).max_depth(1.0)];
        let scissors = [vk::Extent2D { width: 1, height: 1 }.into()];
        let viewport = vk::PipelineViewportStateCreateInfo::default()
            .viewports(&viewports)
            .scissors(&scissors);
        let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let samples = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let attachments = [vk::PipelineColorBlendAttachmentState::default()
            .color_write_mask(vk::ColorComponentFlags::RGBA)];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&attachments);
        let mut formats = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(std::slice::from_ref(&format));
        let info = vk::GraphicsPipelineCreateInfo::default()
            .flags(flags)
            .stages(&stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .color_blend_state(&blend)
            .layout(self.layout)
            .push_next(&mut formats);
        // SAFETY: the modules and the layout are this device's, which has dynamic rendering.
        self.keep(unsafe {
            self.device.raw.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None)
        })
    }

    fn stage<'a>(
        &mut self,
        stage: vk::ShaderStageFlags,
        spirv: &[u8],
    ) -> Result<vk::PipelineShaderStageCreateInfo<'a>> {
        let code = ash::util::read_spv(&mut Cursor::new(spirv)).expect("build.rs wrote SPIR-V");
        let info = vk::ShaderModuleCreateInfo::default().code(&code);
        // SAFETY: the code is shaderc's, and needs no optional capability.
        let module = unsafe { self.device.raw.create_shader_module(&info, None)? };
        self.modules.push(module);
        Ok(vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main"))
    }

    fn keep(
        &mut self,
        built: Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>,
    ) -> Result<vk::Pipeline> {
        let pipeline = built.map_err(|(_, error)| error)?[0];
        self.pipelines.push(pipeline);
        Ok(pipeline)
    }
}

/// Where each value lies among the bytes of `constants`.
fn map_entries(constants: Constants) -> Vec<vk::SpecializationMapEntry> {
    let entry = |(index, &[constant_id, _]): (u32, &[u32; 2])| vk::SpecializationMapEntry {
        constant_id,
        offset: 8 * index + 4,
        size: 4,
    };
    (0..).zip(constants).map(entry).collect()
}

fn specialisation<'a>(
    entries: &'a [vk::SpecializationMapEntry],
    constants: Constants<'a>,
) -> vk::SpecializationInfo<'a> {
    vk::SpecializationInfo::default().map_entries(entries).data(bytemuck::cast_slice(constants))
}

impl Drop for Rig {
    fn drop(&mut self) {
        let raw = &self.device.raw;
        // SAFETY: its owner has waited for every submission that used it.
        unsafe {
            self.pipelines.iter().for_each(|&pipeline| raw.destroy_pipeline(pipeline, None));
            self.modules.iter().for_each(|&module| raw.destroy_shader_module(module, None));
            raw.destroy_descriptor_pool(self.pool, None);
            raw.destroy_pipeline_layout(self.layout, None);
            raw.destroy_descriptor_set_layout(self.set_layout, None);
        }
    }
}
