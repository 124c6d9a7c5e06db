//! Safe commands into the host's command buffer.

use std::sync::Arc;

use ash::vk::{self, AccessFlags as Access, PipelineStageFlags as Stage};
use bytemuck::Pod;

use super::{Bindings, Buffer, Device, Frame, HostSet, Image, Pipelines, Recipe, Stopwatch};
use crate::error::Result;

/// Why later commands must wait for earlier ones.
#[derive(Clone, Copy)]
pub enum Hazard {
    /// Copies and compute passes are about to overwrite what earlier draws may still be reading.
    DrawsStillReading,
    /// A copy or a compute pass is about to use what another one wrote, or overwrite what it read.
    BetweenPasses,
    /// Draws are about to read what copies and compute passes wrote.
    BeforeDraws,
    /// The CPU will read what a copy wrote. A fence alone does not make that visible.
    BeforeReadback,
}

/// One command buffer, and the frame to which its commands belong.
pub struct Recorder<'a> {
    pub device: &'a Arc<Device>,
    pub frame: &'a mut Frame,
    pipelines: &'a Pipelines,
    pub(super) commands: vk::CommandBuffer,
    timed: bool,
    /// Comes back with the time of each pass, to tell whose it was.
    pub owner: Option<u64>,
    /// The set that pipelines are given as their scene, if any.
    pub scene: vk::DescriptorSet,
    /// The one for those that have a shading hook.
    pub host_set: HostSet,
    /// The last pipeline's layout, and the stages that its push constants reach.
    bound: (vk::PipelineLayout, vk::ShaderStageFlags),
}

impl<'a> Recorder<'a> {
    /// # Safety
    ///
    /// `commands` is recording, and is inside a render pass exactly while draws are recorded.
    /// This is what makes each of the other methods sound.
    pub unsafe fn new(
        device: &'a Arc<Device>,
        pipelines: &'a Pipelines,
        frame: &'a mut Frame,
        commands: vk::CommandBuffer,
        timed: bool,
    ) -> Self {
        Self {
            device,
            frame,
            pipelines,
            commands,
            timed,
            owner: None,
            scene: Default::default(),
            host_set: Default::default(),
            bound: Default::default(),
        }
    }

    pub fn is_timed(&self) -> bool {
        self.timed
    }

    /// Starts `stopwatch` for this frame, outside any render pass.
    pub fn start(&self, stopwatch: &mut Stopwatch, mark: u32) {
        stopwatch.reset(self.commands);
        self.mark(stopwatch, mark);
    }

    pub fn mark(&self, stopwatch: &mut Stopwatch, mark: u32) {
        stopwatch.mark(self.commands, mark);
    }

    /// Records `body` as a labelled pass, which is timed while profiling is on.
    pub fn pass<T>(
        &mut self,
        name: &'static str,
        body: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.begin_pass(name);
        let result = body(self);
        self.end_pass();
        result
    }

    pub fn begin_pass(&mut self, name: &'static str) {
        if self.timed {
            self.frame.timer.start(self.commands, name, self.owner);
        }
        self.begin_label(name);
    }

    pub fn end_pass(&mut self) {
        self.end_label();
        self.frame.timer.stop(self.commands);
    }

    /// Records `body` under a label alone, which unlike a pass may be inside a render pass.
    pub fn labelled(
        &mut self,
        name: &str,
        body: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.begin_label(name);
        let result = body(self);
        self.end_label();
        result
    }

    fn begin_label(&self, name: &str) {
        let Some(debug) = &self.device.debug else { return };
        let mut terminated = [0; 64];
        terminated[..63].iter_mut().zip(name.bytes()).for_each(|(to, from)| *to = from);
        let name = std::ffi::CStr::from_bytes_until_nul(&terminated).unwrap_or_default();
        // SAFETY: see `new`.
        unsafe {
            debug.cmd_begin_debug_utils_label(
                self.commands,
                &vk::DebugUtilsLabelEXT::default().label_name(name),
            )
        };
    }

    fn end_label(&self) {
        if let Some(debug) = &self.device.debug {
            // SAFETY: see `new`; every call follows a `begin_label`.
            unsafe { debug.cmd_end_debug_utils_label(self.commands) };
        }
    }

    pub fn barrier(&self, hazard: Hazard) {
        self.barrier_with(hazard, &[]);
    }

    fn barrier_with(&self, hazard: Hazard, images: &[vk::ImageMemoryBarrier]) {
        let passes = Stage::TRANSFER | Stage::COMPUTE_SHADER | Stage::DRAW_INDIRECT;
        let mesh = if self.device.mesh.is_some() { Stage::MESH_SHADER_EXT } else { Stage::empty() };
        let draws = Stage::DRAW_INDIRECT
            | Stage::VERTEX_INPUT
            | Stage::VERTEX_SHADER
            | Stage::FRAGMENT_SHADER
            | mesh;
        let writes = Access::TRANSFER_WRITE | Access::SHADER_WRITE;
        let reads = Access::SHADER_READ | Access::INDIRECT_COMMAND_READ;
        let (before, after, access) = match hazard {
            Hazard::DrawsStillReading => {
                (passes | draws, passes, writes | reads | Access::TRANSFER_READ)
            }
            Hazard::BetweenPasses => (passes, passes, writes | reads | Access::TRANSFER_READ),
            Hazard::BeforeDraws => (passes, draws, reads | Access::INDEX_READ),
            Hazard::BeforeReadback => (passes, Stage::HOST, Access::HOST_READ),
        };
        self.frame.barriers.update(|count| count + 1);
        let memory = [vk::MemoryBarrier::default().src_access_mask(writes).dst_access_mask(access)];
        let none = vk::DependencyFlags::empty();
        // SAFETY: see `new`.
        unsafe {
            self.device.raw.cmd_pipeline_barrier(
                self.commands,
                before,
                after,
                none,
                &memory,
                &[],
                images,
            )
        };
    }

    /// Puts a new image into the general layout, where it stays.
    pub fn initialise(&self, image: &Image) {
        let transition = image.transition(vk::ImageLayout::UNDEFINED, vk::ImageLayout::GENERAL);
        self.barrier_with(
            Hazard::BetweenPasses,
            &[transition.dst_access_mask(Access::SHADER_READ | Access::SHADER_WRITE)],
        );
    }

    /// Makes a [scene](Self::scene) that lasts for this frame.
    pub fn set_scene(&mut self, bindings: &[&Bindings]) -> Result<()> {
        self.scene = self.frame.sets.make(&self.pipelines.scene, bindings)?;
        Ok(())
    }

    /// Binds a pipeline, the scene, and the pass's own inputs and outputs.
    pub fn bind(&mut self, recipe: &Recipe, bindings: &Bindings) -> Result<&Self> {
        self.bind_all(recipe, &[bindings])
    }

    pub(super) fn bind_all(&mut self, recipe: &Recipe, bindings: &[&Bindings]) -> Result<&Self> {
        let pipeline = self.pipelines.find(recipe).map(Ok).unwrap_or_else(|| {
            self.frame.pipelines_built += 1;
            self.pipelines.find_or_build(recipe)
        })?;
        let (layout, point) = (&pipeline.layout, pipeline.point);
        let sets = [self.scene, self.frame.sets.make(&layout.own, bindings)?, self.host_set.raw];
        let (end, offsets) =
            if layout.has_host_set { (3, self.host_set.offsets()) } else { (2, &[][..]) };
        let first = usize::from(self.scene == vk::DescriptorSet::null());
        self.bound = (layout.raw, layout.stages);
        let device = &self.device.raw;
        // SAFETY: see `new`; the sets are this frame's or the host's, and of the pipeline's layout.
        unsafe {
            device.cmd_bind_pipeline(self.commands, point, pipeline.raw);
            let sets = &sets[first..end];
            device.cmd_bind_descriptor_sets(
                self.commands,
                point,
                layout.raw,
                first as u32,
                sets,
                offsets,
            );
        }
        Ok(self)
    }

    pub fn push(&self, constants: &impl Pod) -> &Self {
        let ((layout, stages), bytes) = (self.bound, bytemuck::bytes_of(constants));
        // SAFETY: see `new`; every struct of push constants is within the layout's 128 bytes.
        unsafe { self.device.raw.cmd_push_constants(self.commands, layout, stages, 0, bytes) };
        self
    }

    pub fn dispatch(&self, [columns, rows]: [u32; 2]) {
        self.frame.dispatches.update(|count| count + 1);
        // SAFETY: see `new`; callers bind a pipeline and its sets first.
        unsafe { self.device.raw.cmd_dispatch(self.commands, columns, rows, 1) };
    }

    pub fn dispatch_indirect(&self, arguments: &Buffer, offset: usize) {
        self.frame.dispatches.update(|count| count + 1);
        // SAFETY: as for `dispatch`; the shaders that plan keep the arguments within the device's limits.
        unsafe {
            self.device.raw.cmd_dispatch_indirect(self.commands, arguments.raw, offset as u64)
        };
    }

    pub fn set_viewport(&self, viewport: vk::Viewport, scissor: vk::Rect2D) {
        // SAFETY: see `new`.
        unsafe {
            self.device.raw.cmd_set_viewport(self.commands, 0, &[viewport]);
            self.device.raw.cmd_set_scissor(self.commands, 0, &[scissor]);
        }
    }

    pub fn set_depth_bias(&self, [constant, slope]: [f32; 2]) {
        // SAFETY: see `new`; only a clamp would need a feature.
        unsafe { self.device.raw.cmd_set_depth_bias(self.commands, constant, 0.0, slope) };
    }

    pub fn draw(&self, vertices: u32) {
        // SAFETY: see `new`; callers bind a pipeline and its set, and set the viewport, first.
        unsafe { self.device.raw.cmd_draw(self.commands, vertices, 1, 0, 0) };
    }

    pub fn draw_indirect(&self, arguments: &Buffer, offset: u64) {
        // SAFETY: as for `draw`.
        unsafe { self.device.raw.cmd_draw_indirect(self.commands, arguments.raw, offset, 1, 0) };
    }

    pub fn draw_indexed_indirect(&self, indices: &Buffer, arguments: &Buffer, offset: u64) {
        self.draw_indices_indirect((indices.raw, vk::IndexType::UINT16), arguments, offset);
    }

    /// The same with any buffer of indices, and their type.
    pub fn draw_indices_indirect(
        &self,
        (indices, kind): (vk::Buffer, vk::IndexType),
        arguments: &Buffer,
        offset: u64,
    ) {
        // SAFETY: as for `draw`; a host vouched for its own indices when it lent them.
        unsafe {
            self.device.raw.cmd_bind_index_buffer(self.commands, indices, 0, kind);
            self.device.raw.cmd_draw_indexed_indirect(self.commands, arguments.raw, offset, 1, 0);
        }
    }

    pub fn draw_meshes_indirect(&self, arguments: &Buffer, offset: u64) {
        if let Some(mesh) = &self.device.mesh {
            // SAFETY: as for `draw`.
            unsafe {
                mesh.cmd_draw_mesh_tasks_indirect(self.commands, arguments.raw, offset, 1, 0)
            };
        }
    }
}
