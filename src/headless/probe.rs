//! Draws that do nothing but a billboard mode's arithmetic, as many times over as is asked.

use std::collections::HashMap;

use ash::{
    khr::{dynamic_rendering, pipeline_executable_properties},
    vk,
};
use bytemuck::{Pod, Zeroable};
use glam::{DVec3, UVec2};

use super::{
    Gpu, ShaderStatistic, executables,
    rig::{Inputs, Rig},
    submitter::Submitter,
};
use crate::{
    effect::{Lens, billboard::Billboard},
    error::{Result, require},
    gpu::{Buffer, Device, Image, Target, shader},
    layout::glsl::{CROSS_CAP, CROSS_SIDE, ID_FEATURES, ID_MODES, ROLL},
    render::{Camera, Optics},
};

/// What a [`VertexProbe`] repeats for each vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arithmetic {
    /// Only the loop's own work, which the others include.
    Nothing,
    /// A corner of a quad in this mode, from its particle's centre to clip space.
    Corner(Billboard),
    /// The same, and one more transform by a 4×4 matrix: a known load of 16 multiply-adds.
    LoadedCorner(Billboard),
}

impl Arithmetic {
    fn mode(self) -> Option<Billboard> {
        match self {
            Self::Nothing => None,
            Self::Corner(mode) | Self::LoadedCorner(mode) => Some(mode),
        }
    }

    /// The specialisation constants of `measure_corner.vert`, with the features and modes that an
    /// effect in this mode cannot do without.
    fn constants(self, repeated: bool) -> [[u32; 2]; 4] {
        let (features, further_modes) = match self.mode() {
            Some(Billboard::Fixed) => (ROLL, 0),
            Some(Billboard::Cross) => (0, 1 << CROSS_SIDE | 1 << CROSS_CAP),
            _ => (0, 0),
        };
        let modes = self.mode().map_or(0, |mode| 1 << mode as u32) | further_modes;
        let loaded = matches!(self, Self::LoadedCorner(_));
        [[ID_FEATURES, features], [ID_MODES, modes], [100, repeated.into()], [101, loaded.into()]]
    }
}

/// The push constants of `measure_corner.vert`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Given {
    zero: f32,
    one: f32,
    mode: u32,
    repeats: u32,
}

/// Times the arithmetic of a vertex shader, which on most GPUs hides behind the fixed-function
/// stages. Repeated often enough it outlasts them, and each further repeat then adds its own cost.
pub struct VertexProbe {
    pipelines: HashMap<Arithmetic, vk::Pipeline>,
    rig: Rig,
    _camera: Buffer,
    target: Image,
    rendering: dynamic_rendering::Device,
    submitter: Submitter,
    /// Last, since it keeps the device alive.
    gpu: Gpu,
}

impl VertexProbe {
    /// lavapipe ends a shader's loops after 65,535 iterations.
    pub const MAX_REPEATS: u32 = 1 << 15;
    const FORMAT: vk::Format = vk::Format::R8G8B8A8_UNORM;

    /// A probe of this device. Pipelines are built when first needed.
    pub fn new(gpu: &Gpu) -> Result<Self> {
        // SAFETY: the probe keeps the device alive, and waits for every draw.
        let device = unsafe { Device::new(&gpu.host(1), None)? };
        // Askew of every axis, so that no mode takes a branch for a special case.
        let lens = Lens {
            eye: DVec3::new(3.0, 4.0, 12.0),
            up: DVec3::new(0.3, 1.0, 0.0),
            ..Lens::default()
        };
        let optics =
            Optics::new(&Camera::from_lens(&lens, UVec2::ONE), &[Target::new(Self::FORMAT)])?;
        let block = bytemuck::bytes_of(&optics.block);
        let range = block.len() as u64;
        let camera = Buffer::holding(&device, "probe camera", block, vk::Format::UNDEFINED)?;

        let (stage, kind) = (vk::ShaderStageFlags::VERTEX, vk::DescriptorType::UNIFORM_BUFFER);
        let usage = vk::ImageUsageFlags::COLOR_ATTACHMENT;
        Ok(Self {
            pipelines: HashMap::new(),
            rig: Rig::new(&device, &Inputs { stage, kind, buffers: &[&camera], range })?,
            _camera: camera,
            target: Image::new(&device, "probe target", UVec2::ONE, Self::FORMAT, usage)?,
            rendering: dynamic_rendering::Device::new(gpu.host(1).instance, gpu.device()),
            submitter: Submitter::new(gpu, &device)?,
            gpu: gpu.clone(),
        })
    }

    /// The milliseconds in which the device draws `vertices` vertices, of triangles with no area,
    /// doing `arithmetic` `repeats` times for each.
    pub fn time(&mut self, arithmetic: Arithmetic, vertices: u32, repeats: u32) -> Result<f64> {
        require(repeats <= Self::MAX_REPEATS, "a probe repeats at most 32,768 times")?;
        if !self.pipelines.contains_key(&arithmetic) {
            let pipeline = self.build(arithmetic.constants(true), Default::default())?;
            self.pipelines.insert(arithmetic, pipeline);
        }
        let Self { pipelines, rig, target, rendering, submitter, gpu, .. } = self;
        let mode = arithmetic.mode().unwrap_or_default() as u32;
        let given = Given { zero: 0.0, one: 1.0, mode, repeats };

        let layout = vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL;
        // Each draw overwrites the last one's target.
        let hazard = (target.transition(vk::ImageLayout::UNDEFINED, layout))
            .src_access_mask(vk::AccessFlags::COLOR_ATTACHMENT_WRITE)
            .dst_access_mask(vk::AccessFlags::COLOR_ATTACHMENT_WRITE);
        let attachments = [vk::RenderingAttachmentInfo::default()
            .image_view(target.view)
            .image_layout(layout)
            .load_op(vk::AttachmentLoadOp::DONT_CARE)];
        let pixel = vk::Extent2D { width: 1, height: 1 }.into();
        let viewport = vk::Viewport::default().width(1.0).height(1.0).max_depth(1.0);
        let pass = vk::RenderingInfo::default()
            .render_area(pixel)
            .layer_count(1)
            .color_attachments(&attachments);
        // SAFETY: the submitter's command buffer is recording, and the pipeline is for this target.
        let time = submitter.run(|commands| unsafe {
            let (raw, point) = (gpu.device(), vk::PipelineBindPoint::GRAPHICS);
            let (output, none) =
                (vk::PipelineStageFlags::COLOR_ATTACHMENT_OUTPUT, vk::DependencyFlags::empty());
            raw.cmd_pipeline_barrier(commands, output, output, none, &[], &[], &[hazard]);
            rendering.cmd_begin_rendering(commands, &pass);
            raw.cmd_bind_pipeline(commands, point, pipelines[&arithmetic]);
            raw.cmd_set_viewport(commands, 0, &[viewport]);
            raw.cmd_set_scissor(commands, 0, &[pixel]);
            raw.cmd_bind_descriptor_sets(commands, point, rig.layout, 0, &[rig.set], &[]);
            let given = bytemuck::bytes_of(&given);
            raw.cmd_push_constants(commands, rig.layout, vk::ShaderStageFlags::VERTEX, 0, given);
            raw.cmd_draw(commands, vertices, 1, 0, 0);
            rendering.cmd_end_rendering(commands);
            Ok(())
        })?;
        Ok(time.gpu_ms)
    }

    /// What the driver says of a shader that works out one corner in `mode`, once. It is empty
    /// without `VK_KHR_pipeline_executable_properties`.
    pub fn statistics(&mut self, mode: Billboard) -> Result<Vec<ShaderStatistic>> {
        if !self.gpu.describes_executables() {
            return Ok(Vec::new());
        }
        let constants = Arithmetic::Corner(mode).constants(false);
        let pipeline = self.build(constants, vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR)?;
        let host = self.gpu.host(1);
        let device = pipeline_executable_properties::Device::new(host.instance, host.device);
        // SAFETY: the feature is on, and the pipeline was just made with the flag.
        let statistics = unsafe { executables::vertex_statistics(&device, pipeline)? };
        self.gpu.check_validation().map(|()| statistics)
    }

    fn build(
        &mut self,
        constants: [[u32; 2]; 4],
        flags: vk::PipelineCreateFlags,
    ) -> Result<vk::Pipeline> {
        let shaders = [shader!("measure_corner.vert"), shader!("measure_corner.frag")];
        self.rig.graphics(shaders, &constants, &Target::new(Self::FORMAT), flags)
    }
}
