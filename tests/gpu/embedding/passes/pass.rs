//! A host's pass with any attachments, under dynamic rendering or in a render pass.

use motes::{
    Camera, ColorAttachment, Motes, Output, Raster, Target, ViewId, ViewOptions,
    ash::{Device, vk},
    glam::{UVec2, Vec4},
};

use crate::embedding::examples::host::vulkan::{Attachment, Buffer, Use, Vulkan};

pub const EDGE: u32 = 64;
pub const SIZE: UVec2 = UVec2::splat(EDGE);
pub const FLOATS: vk::Format = vk::Format::R32G32B32A32_SFLOAT;
const DEPTH: vk::Format = vk::Format::D32_SFLOAT;

/// What the host has left in every colour attachment.
pub const BEFORE: Vec4 = Vec4::new(0.125, 0.25, 0.375, 0.5);

pub struct Pass {
    pub target: Target,
    /// The colours, and then any depth, each with its copy.
    images: Vec<(Attachment, Buffer)>,
    framebuffer: vk::Framebuffer,
}

pub fn floats<const N: usize>(outputs: [Output; N]) -> [ColorAttachment; N] {
    outputs.map(|output| ColorAttachment::new(FLOATS, output))
}

impl Pass {
    /// A `classic` one has a render pass, and its depth is reversed.
    pub fn new(vulkan: &Vulkan, colors: &[ColorAttachment], classic: bool) -> Self {
        let target =
            Target { depth: DEPTH, reversed_depth: classic, ..Target::with_attachments(colors) };
        Self::of(vulkan, target, classic)
    }

    pub fn without_depth(vulkan: &Vulkan, colors: &[ColorAttachment], classic: bool) -> Self {
        Self::of(vulkan, Target::with_attachments(colors), classic)
    }

    fn of(vulkan: &Vulkan, target: Target, classic: bool) -> Self {
        let colors = &target.attachments[..target.attachment_count as usize];
        let depth = (target.depth == DEPTH).then_some(DEPTH);
        let formats = Vec::from_iter(colors.iter().map(|it| it.format).chain(depth));
        let image = |&format| {
            let image = vulkan.attachment(SIZE, format, vk::SampleCountFlags::TYPE_1).unwrap();
            (image, vulkan.buffer(16 * SIZE.element_product() as usize).unwrap())
        };
        let mut pass = Self {
            target,
            images: formats.iter().map(image).collect(),
            framebuffer: vk::Framebuffer::null(),
        };
        if classic {
            pass.make_render_pass(vulkan, &formats);
        }
        pass
    }

    fn use_of(&self, index: usize) -> Use {
        if index < self.target.attachment_count as usize { Use::COLOR } else { Use::DEPTH }
    }

    fn make_render_pass(&mut self, vulkan: &Vulkan, formats: &[vk::Format]) {
        let describe = |(index, &format)| {
            let layout = self.use_of(index).layout;
            let description = vk::AttachmentDescription::default()
                .format(format)
                .samples(vk::SampleCountFlags::TYPE_1)
                .initial_layout(layout)
                .final_layout(layout);
            (description, vk::AttachmentReference { attachment: index as u32, layout })
        };
        let (attachments, references): (Vec<_>, Vec<_>) =
            formats.iter().enumerate().map(describe).unzip();
        let (colors, depth) = references.split_at(self.target.attachment_count as usize);
        let subpass = vk::SubpassDescription::default().color_attachments(colors);
        let subpass = [depth.first().map_or(subpass, |it| subpass.depth_stencil_attachment(it))];
        let info =
            vk::RenderPassCreateInfo::default().attachments(&attachments).subpasses(&subpass);
        let views = Vec::from_iter(self.images.iter().map(|(image, _)| image.view));
        // SAFETY: the views are of the formats described.
        unsafe {
            let pass = vulkan.device.create_render_pass(&info, None).unwrap();
            vulkan.own(pass, Device::destroy_render_pass);
            let info = vk::FramebufferCreateInfo::default().render_pass(pass).attachments(&views);
            let info = info.width(EDGE).height(EDGE).layers(1);
            self.framebuffer = vulkan.device.create_framebuffer(&info, None).unwrap();
            vulkan.own(self.framebuffer, Device::destroy_framebuffer);
            self.target.render_pass = Some((pass, 0));
        }
    }

    pub fn add_view(&self, motes: &mut Motes) -> ViewId {
        let options = ViewOptions { raster: Raster::Quads, ..ViewOptions::default() };
        // SAFETY: the target describes the pass, which lives as long as the device.
        unsafe { motes.add_view(self.target, options).unwrap() }
    }

    /// Clears it, records `draws` in it, and copies all its images.
    pub unsafe fn render(
        &self,
        vulkan: &Vulkan,
        commands: vk::CommandBuffer,
        draws: impl FnOnce(),
    ) {
        let far = if self.target.reversed_depth { 0.0 } else { 1.0 };
        let (device, images) = (&vulkan.device, || self.images.iter().enumerate());
        // SAFETY: the command buffer is between passes. The barriers wait for the frame before.
        unsafe {
            for (index, (image, _)) in images() {
                vulkan.barrier(commands, image, Use::DISCARDED, self.use_of(index));
            }
            if let Some((pass, _)) = self.target.render_pass {
                let info = vk::RenderPassBeginInfo::default()
                    .render_pass(pass)
                    .framebuffer(self.framebuffer)
                    .render_area(vk::Extent2D { width: EDGE, height: EDGE }.into());
                device.cmd_begin_render_pass(commands, &info, Default::default());
            } else {
                let count = self.target.attachment_count as usize;
                let colors: [_; 8] =
                    std::array::from_fn(|index| &self.images[index % self.images.len()].0);
                let depth = self.images.get(count).map(|(image, _)| (image, Use::DEPTH));
                vulkan.begin_rendering(commands, &colors[..count], depth);
            }
            for (index, (image, _)) in images() {
                vulkan.clear(commands, (index as u32, image), 0..EDGE, BEFORE.into(), far);
            }
            draws();
            match self.target.render_pass {
                Some(_) => device.cmd_end_render_pass(commands),
                None => vulkan.end_rendering(commands),
            }
            for (index, (image, copy)) in images() {
                vulkan.read_back(commands, image, self.use_of(index), copy);
            }
        }
    }

    /// Records a view's whole frame in this one pass.
    pub unsafe fn draw(
        &self,
        (vulkan, commands): (&Vulkan, vk::CommandBuffer),
        motes: &mut Motes,
        view: ViewId,
        camera: &Camera,
    ) {
        // SAFETY: the calls come in the contract's order, and only the draws are inside the pass.
        unsafe {
            motes.begin_view(commands, view, camera).unwrap();
            motes.prepare(commands, view, None).unwrap();
            self.render(vulkan, commands, || {
                motes.draw_opaque(commands, view).unwrap();
                motes.draw(commands, view).unwrap();
            });
        }
    }

    /// The pixels of an attachment, once the frames have finished. The depth is the last.
    pub fn read<T: bytemuck::Pod>(&self, index: usize) -> Vec<T> {
        // SAFETY: the device is idle.
        let bytes = unsafe { self.images[index].1.bytes.as_ref() };
        bytemuck::pod_collect_to_vec(&bytes[..size_of::<T>() * SIZE.element_product() as usize])
    }
}
