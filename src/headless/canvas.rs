//! The attachments of a headless renderer, and the barriers that a host owns.

use std::sync::Arc;

use ash::vk::{self, AccessFlags as Access, ImageLayout as Layout, PipelineStageFlags as Stage};
use glam::{UVec2, Vec4};
use gpu_allocator::MemoryLocation;
use half::{f16, slice::HalfFloatSliceExt};

use super::{Gpu, Picture};
use crate::{
    Error, Result, SceneDepth, Target,
    gpu::{Buffer, Device, Image},
};

const DEPTH_TESTS: Stage =
    Stage::from_raw(Stage::EARLY_FRAGMENT_TESTS.as_raw() | Stage::LATE_FRAGMENT_TESTS.as_raw());

/// Its methods take a command buffer that is recording, and is outside a render pass.
pub struct Canvas {
    pub target: Target,
    color: Image,
    depth: Option<Image>,
    /// Counts vertices. Null where that is unwanted, or the device cannot.
    statistics: vk::QueryPool,
    rendering: ash::khr::dynamic_rendering::Device,
    device: Arc<Device>,
}

/// Vulkan does not promise blending into 32-bit floats, nor a depth attachment of them.
fn check_formats(gpu: &Gpu, target: &Target) -> Result<()> {
    use vk::FormatFeatureFlags as Feature;
    let host = gpu.host(1);
    let needs = [
        (target.color, Feature::COLOR_ATTACHMENT_BLEND),
        (target.depth, Feature::DEPTH_STENCIL_ATTACHMENT),
    ];
    for (format, need) in needs.into_iter().filter(|&(format, _)| format != vk::Format::UNDEFINED) {
        // SAFETY: the physical device is this instance's.
        let offered = unsafe {
            host.instance.get_physical_device_format_properties(host.physical_device, format)
        };
        if !offered.optimal_tiling_features.contains(need) {
            let name = &gpu.info().name;
            let complaint = format!("{name} cannot draw into {format:?}: choose another device");
            return Err(Error::Unsupported(complaint));
        }
    }
    Ok(())
}

impl Canvas {
    pub fn new(
        gpu: &Gpu,
        device: &Arc<Device>,
        size: UVec2,
        target: Target,
        count_vertices: bool,
    ) -> Result<Self> {
        use vk::ImageUsageFlags as Usage;
        check_formats(gpu, &target)?;
        let depth = || {
            Image::new(
                device,
                "depth",
                size,
                target.depth,
                Usage::DEPTH_STENCIL_ATTACHMENT | Usage::SAMPLED,
            )
        };
        let mut canvas = Self {
            target,
            color: Image::new(
                device,
                "colour",
                size,
                target.color,
                Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC,
            )?,
            depth: target.has_depth().then(depth).transpose()?,
            statistics: vk::QueryPool::null(),
            rendering: ash::khr::dynamic_rendering::Device::new(gpu.host(1).instance, gpu.device()),
            device: device.clone(),
        };
        if count_vertices && gpu.counts_vertices() {
            let info = vk::QueryPoolCreateInfo::default()
                .query_type(vk::QueryType::PIPELINE_STATISTICS)
                .pipeline_statistics(vk::QueryPipelineStatisticFlags::VERTEX_SHADER_INVOCATIONS)
                .query_count(1);
            // SAFETY: the feature is enabled.
            canvas.statistics = unsafe { device.raw.create_query_pool(&info, None)? };
        }
        Ok(canvas)
    }

    pub fn size(&self) -> UVec2 {
        self.color.size
    }

    pub fn contains(&self, viewport: &vk::Viewport) -> bool {
        let size = self.color.size.as_vec2();
        viewport.x + viewport.width <= size.x && viewport.y + viewport.height.max(0.0) <= size.y
    }

    /// The depth that the last opaque pass left.
    pub fn scene_depth(&self) -> Option<SceneDepth> {
        self.depth.as_ref().map(|depth| SceneDepth {
            view: depth.view,
            layout: Layout::DEPTH_STENCIL_READ_ONLY_OPTIMAL,
        })
    }

    fn barrier(
        &self,
        commands: vk::CommandBuffer,
        image: &Image,
        from: (Stage, Access, Layout),
        to: (Stage, Access, Layout),
    ) {
        let barrier = image.transition(from.2, to.2).src_access_mask(from.1).dst_access_mask(to.1);
        let none = vk::DependencyFlags::empty();
        // SAFETY: see the type's comment.
        unsafe {
            self.device.raw.cmd_pipeline_barrier(commands, from.0, to.0, none, &[], &[], &[barrier])
        };
    }

    fn drawing() -> (Stage, Access, Layout) {
        let access = Access::COLOR_ATTACHMENT_READ | Access::COLOR_ATTACHMENT_WRITE;
        (Stage::COLOR_ATTACHMENT_OUTPUT, access, Layout::COLOR_ATTACHMENT_OPTIMAL)
    }

    /// Clears the attachments, runs `draw` into them, and leaves the depth ready for sampling.
    pub fn opaque_pass(
        &self,
        commands: vk::CommandBuffer,
        clear: Vec4,
        draw: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        // The last frame's contents are dropped, once all that used them is done.
        let spent = (Stage::ALL_COMMANDS, Access::MEMORY_WRITE, Layout::UNDEFINED);
        let depth_access =
            Access::DEPTH_STENCIL_ATTACHMENT_READ | Access::DEPTH_STENCIL_ATTACHMENT_WRITE;
        let writing_depth = (DEPTH_TESTS, depth_access, Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL);
        self.barrier(commands, &self.color, spent, Self::drawing());
        self.depth.iter().for_each(|depth| self.barrier(commands, depth, spent, writing_depth));
        let drawn = self.render(commands, Some(clear), writing_depth.2, draw);

        // Particles are about to sample this depth and be tested against it.
        let stages = Stage::COMPUTE_SHADER | Stage::FRAGMENT_SHADER | DEPTH_TESTS;
        let reading =
            (stages, Access::SHADER_READ | depth_access, Layout::DEPTH_STENCIL_READ_ONLY_OPTIMAL);
        self.depth.iter().for_each(|depth| self.barrier(commands, depth, writing_depth, reading));
        drawn
    }

    /// Runs `draw` over what the attachments hold.
    pub fn blended_pass(
        &self,
        commands: vk::CommandBuffer,
        draw: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        // Blending reads what the pass before it wrote.
        self.barrier(commands, &self.color, Self::drawing(), Self::drawing());
        self.render(commands, None, Layout::DEPTH_STENCIL_READ_ONLY_OPTIMAL, draw)
    }

    fn render(
        &self,
        commands: vk::CommandBuffer,
        clear: Option<Vec4>,
        depth_layout: Layout,
        draw: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        let load =
            if clear.is_some() { vk::AttachmentLoadOp::CLEAR } else { vk::AttachmentLoadOp::LOAD };
        let attachment = |view, layout, value| {
            vk::RenderingAttachmentInfo::default()
                .image_view(view)
                .image_layout(layout)
                .load_op(load)
                .clear_value(value)
        };
        let color = vk::ClearValue {
            color: vk::ClearColorValue { float32: clear.unwrap_or_default().into() },
        };
        let color = [attachment(self.color.view, Layout::COLOR_ATTACHMENT_OPTIMAL, color)];
        let far = vk::ClearDepthStencilValue {
            depth: if self.target.reversed_depth { 0.0 } else { 1.0 },
            stencil: 0,
        };
        let depth_view = self.depth.as_ref().map_or(vk::ImageView::null(), |depth| depth.view);
        let mut depth = attachment(depth_view, depth_layout, vk::ClearValue { depth_stencil: far });
        if clear.is_none() {
            depth.store_op = vk::AttachmentStoreOp::NONE;
        }
        let extent = vk::Extent2D { width: self.color.size.x, height: self.color.size.y };
        let mut info = vk::RenderingInfo::default()
            .render_area(extent.into())
            .layer_count(1)
            .color_attachments(&color);
        if self.depth.is_some() {
            info = info.depth_attachment(&depth);
        }
        // SAFETY: see the type's comment; the barriers before this put the images in these layouts.
        unsafe { self.rendering.cmd_begin_rendering(commands, &info) };
        let drawn = draw();
        // SAFETY: the render pass was just begun.
        unsafe { self.rendering.cmd_end_rendering(commands) };
        drawn
    }

    /// Counts the vertices of the render passes that `passes` records.
    pub fn count_vertices(
        &self,
        commands: vk::CommandBuffer,
        passes: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        if self.statistics == vk::QueryPool::null() {
            return passes();
        }
        // SAFETY: see the type's comment; the last frame to use the query has finished.
        unsafe {
            self.device.raw.cmd_reset_query_pool(commands, self.statistics, 0, 1);
            self.device.raw.cmd_begin_query(
                commands,
                self.statistics,
                0,
                vk::QueryControlFlags::empty(),
            );
        }
        let recorded = passes();
        // SAFETY: the query was just begun.
        unsafe { self.device.raw.cmd_end_query(commands, self.statistics, 0) };
        recorded
    }

    /// What the last frame to count its vertices, which has finished, counted.
    pub fn vertices(&self) -> Result<Option<u64>> {
        if self.statistics == vk::QueryPool::null() {
            return Ok(None);
        }
        let mut count = [0];
        let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
        // SAFETY: the query has ended in a frame that was submitted.
        unsafe { self.device.raw.get_query_pool_results(self.statistics, 0, &mut count, flags)? };
        Ok(Some(count[0]))
    }

    fn is_half_float(&self) -> bool {
        self.target.color == vk::Format::R16G16B16A16_SFLOAT
    }

    /// A buffer that [`copy_out`](Self::copy_out) can fill.
    pub fn readback_buffer(&self) -> Result<Buffer> {
        let bytes = u64::from(self.color.size.element_product())
            * if self.is_half_float() { 8 } else { 16 };
        Buffer::mapped(&self.device, "picture", bytes, MemoryLocation::GpuToCpu)
    }

    pub fn copy_out(&self, commands: vk::CommandBuffer, buffer: &Buffer) {
        let copying = (Stage::TRANSFER, Access::TRANSFER_READ, Layout::TRANSFER_SRC_OPTIMAL);
        let layers = vk::ImageSubresourceLayers::default()
            .aspect_mask(vk::ImageAspectFlags::COLOR)
            .layer_count(1);
        let extent = vk::Extent3D { width: self.color.size.x, height: self.color.size.y, depth: 1 };
        let region = vk::BufferImageCopy::default().image_subresource(layers).image_extent(extent);
        // The CPU will read the copy, and a fence alone does not make it visible.
        let visible = vk::MemoryBarrier::default()
            .src_access_mask(Access::TRANSFER_WRITE)
            .dst_access_mask(Access::HOST_READ);
        let none = vk::DependencyFlags::empty();
        self.barrier(commands, &self.color, Self::drawing(), copying);
        // SAFETY: see the type's comment; the buffer has room for the image.
        unsafe {
            self.device.raw.cmd_copy_image_to_buffer(
                commands,
                self.color.raw,
                copying.2,
                buffer.raw,
                &[region],
            );
            self.device.raw.cmd_pipeline_barrier(
                commands,
                Stage::TRANSFER,
                Stage::HOST,
                none,
                &[visible],
                &[],
                &[],
            );
        }
        self.barrier(commands, &self.color, copying, Self::drawing());
    }

    /// The picture in a buffer that has been copied to.
    pub fn decode(&self, buffer: &Buffer) -> Picture {
        let mut pixels = vec![Vec4::ZERO; self.color.size.element_product() as usize];
        let channels: &mut [f32] = bytemuck::cast_slice_mut(&mut pixels);
        if self.is_half_float() {
            bytemuck::cast_slice::<_, f16>(&buffer.bytes()[..2 * channels.len()])
                .convert_to_f32_slice(channels);
        } else {
            channels.copy_from_slice(bytemuck::cast_slice(&buffer.bytes()[..4 * channels.len()]));
        }
        Picture { size: self.color.size, pixels }
    }
}

impl Drop for Canvas {
    fn drop(&mut self) {
        // SAFETY: the last frame was waited for.
        unsafe { self.device.raw.destroy_query_pool(self.statistics, None) };
    }
}
