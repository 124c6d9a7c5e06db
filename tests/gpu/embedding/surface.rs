//! A host's attachments and passes, in each of the arrangements that Motes supports.

use motes::{
    Camera, Motes, Result, SceneDepth, Target, ViewId,
    ash::{
        Device,
        vk::{self, SampleCountFlags as Samples},
    },
};

use super::{
    cards::{Depth, EDGE, SIZE, SKY, WALL, WALL_DEPTH},
    examples::host::vulkan::{Attachment, Buffer, Use, Vulkan},
};

const DEPTH: vk::Format = vk::Format::D32_SFLOAT;
const EXTENT: vk::Extent2D = vk::Extent2D { width: EDGE, height: EDGE };

#[derive(Clone, Copy, Debug)]
pub struct Setup {
    /// Gives the colour's format and encoding, the samples and the direction of depth.
    pub target: Target,
    pub depth: Depth,
    /// A render pass object in place of dynamic rendering.
    pub classic: bool,
    /// Opaque and blended drawing share one pass.
    pub single_pass: bool,
}

impl Default for Setup {
    /// Linear light in 8 bits, with no depth.
    fn default() -> Self {
        let target = Target { encode_srgb: false, ..Target::new(vk::Format::R8G8B8A8_UNORM) };
        Self { target, depth: Depth::None, classic: false, single_pass: false }
    }
}

impl Setup {
    /// An attached depth can be lent only if it has one sample, and its store operation is `NONE`.
    /// Otherwise the host lends a second drawing of the scene, which has no cut-outs.
    pub fn lends_a_copy(&self) -> bool {
        self.depth == Depth::Lent && (self.classic || self.target.samples != Samples::TYPE_1)
    }
}

pub struct Surface {
    pub target: Target,
    setup: Setup,
    color: Attachment,
    depth: Option<Attachment>,
    /// With writable depth, and with read-only depth.
    classic: Option<[(vk::RenderPass, vk::Framebuffer); 2]>,
    /// Takes a multisampled surface's resolved colour, and holds a copy of the depth to lend.
    single_sampled: Option<Box<Surface>>,
}

impl Surface {
    pub fn new(vulkan: &Vulkan, setup: Setup) -> Self {
        let Target { color, samples, .. } = setup.target;
        let attach = |format| vulkan.attachment(SIZE, format, samples).unwrap();
        let depth = if setup.lends_a_copy() { Depth::Attached } else { Depth::None };
        let single =
            Setup { target: Target { samples: Samples::TYPE_1, ..setup.target }, depth, ..setup };
        let mut surface = Self {
            target: setup.target,
            setup,
            color: attach(color),
            depth: (setup.depth != Depth::None).then(|| attach(DEPTH)),
            classic: None,
            single_sampled: (samples != Samples::TYPE_1 || setup.lends_a_copy())
                .then(|| Self::new(vulkan, single).into()),
        };
        surface.target.depth = surface.depth.as_ref().map_or(vk::Format::UNDEFINED, |_| DEPTH);
        if setup.classic {
            let passes = [Use::DEPTH, Use::LENT_DEPTH].map(|how| surface.render_pass(vulkan, how));
            surface.classic = Some(passes);
            surface.target.render_pass = Some((passes[0].0, 0));
        }
        surface
    }

    fn render_pass(&self, vulkan: &Vulkan, depth: Use) -> (vk::RenderPass, vk::Framebuffer) {
        let views: Vec<_> = [&self.color].into_iter().chain(&self.depth).map(|a| a.view).collect();
        let uses = [(self.target.color, Use::COLOR.layout), (DEPTH, depth.layout)];
        let attachments = uses.map(|(format, layout)| {
            vk::AttachmentDescription::default()
                .format(format)
                .samples(self.target.samples)
                .initial_layout(layout)
                .final_layout(layout)
        });
        let [color, depth] = [0, 1].map(|i| vk::AttachmentReference {
            attachment: if i < views.len() { i as u32 } else { vk::ATTACHMENT_UNUSED },
            layout: uses[i].1,
        });
        let subpass = [vk::SubpassDescription::default()
            .color_attachments(std::slice::from_ref(&color))
            .depth_stencil_attachment(&depth)];
        let info = vk::RenderPassCreateInfo::default()
            .attachments(&attachments[..views.len()])
            .subpasses(&subpass);
        // SAFETY: the views are of the formats and samples described.
        unsafe {
            let pass = vulkan.device.create_render_pass(&info, None).unwrap();
            vulkan.own(pass, Device::destroy_render_pass);
            let info = vk::FramebufferCreateInfo::default().render_pass(pass).attachments(&views);
            let info = info.width(EDGE).height(EDGE).layers(1);
            let framebuffer = vulkan.device.create_framebuffer(&info, None).unwrap();
            vulkan.own(framebuffer, Device::destroy_framebuffer);
            (pass, framebuffer)
        }
    }

    /// Records all of a frame that comes after `update`.
    pub unsafe fn draw(
        &self,
        vulkan: &Vulkan,
        commands: vk::CommandBuffer,
        motes: &mut Motes,
        views: &[(ViewId, Camera)],
    ) -> Result<()> {
        let ids = || views.iter().map(|&(view, _)| view);
        // SAFETY: the calls come in the contract's order, and only the draws are inside a pass.
        unsafe {
            views
                .iter()
                .try_for_each(|(view, camera)| motes.begin_view(commands, *view, camera))?;
            if self.setup.single_pass {
                ids().try_for_each(|view| motes.prepare(commands, view, None))?;
            }
            self.begin_scene(vulkan, commands);
            ids().try_for_each(|view| motes.draw_opaque(commands, view))?;
            if !self.setup.single_pass {
                self.end_scene(vulkan, commands);
                let lent = self.lend(vulkan, commands);
                ids().try_for_each(|view| motes.prepare(commands, view, lent))?;
                self.begin(vulkan, commands, true);
            }
            ids().try_for_each(|view| motes.draw(commands, view))?;
            self.end(vulkan, commands);
        }
        Ok(())
    }

    /// Begins the opaque pass, and draws the sky and the wall.
    unsafe fn begin_scene(&self, vulkan: &Vulkan, commands: vk::CommandBuffer) {
        let far = if self.target.reversed_depth { 0.0 } else { 1.0 };
        // SAFETY: the command buffer is recording. The barriers wait for the frame before.
        unsafe {
            vulkan.barrier(commands, &self.color, Use::DISCARDED, Use::COLOR);
            if let Some(depth) = &self.depth {
                vulkan.barrier(commands, depth, Use::DISCARDED, Use::DEPTH);
            }
            self.begin(vulkan, commands, false);
            for (columns, color, depth) in
                [(0..EDGE / 2, WALL, WALL_DEPTH), (EDGE / 2..EDGE, SKY, far)]
            {
                for image in [&self.color].into_iter().chain(&self.depth) {
                    vulkan.clear(commands, (0, image), columns.clone(), color.into(), depth);
                }
            }
        }
    }

    unsafe fn end_scene(&self, vulkan: &Vulkan, commands: vk::CommandBuffer) {
        // SAFETY: the opaque pass has begun. What follows the barriers reads what it wrote.
        unsafe {
            self.end(vulkan, commands);
            vulkan.barrier(commands, &self.color, Use::COLOR, Use::COLOR);
            if let Some(depth) = &self.depth {
                vulkan.barrier(commands, depth, Use::DEPTH, Use::LENT_DEPTH);
            }
        }
    }

    unsafe fn lend(&self, vulkan: &Vulkan, commands: vk::CommandBuffer) -> Option<SceneDepth> {
        let lender = self.single_sampled.as_deref().unwrap_or(self);
        let depth = lender.depth.as_ref().filter(|_| self.setup.depth == Depth::Lent)?;
        if self.setup.lends_a_copy() {
            // SAFETY: the command buffer is between passes.
            unsafe {
                lender.begin_scene(vulkan, commands);
                lender.end_scene(vulkan, commands);
            }
        }
        Some(SceneDepth { view: depth.view, layout: Use::LENT_DEPTH.layout })
    }

    unsafe fn begin(&self, vulkan: &Vulkan, commands: vk::CommandBuffer, read_only: bool) {
        let how = if read_only { Use::LENT_DEPTH } else { Use::DEPTH };
        let Some(passes) = self.classic else {
            let depth = self.depth.as_ref().map(|depth| (depth, how));
            // SAFETY: the attachments are in these layouts.
            return unsafe { vulkan.begin_rendering(commands, &[&self.color], depth) };
        };
        let (pass, framebuffer) = passes[usize::from(read_only)];
        let info = vk::RenderPassBeginInfo::default().render_pass(pass).framebuffer(framebuffer);
        let info = info.render_area(EXTENT.into());
        // SAFETY: the attachments are in the pass's layouts.
        unsafe { vulkan.device.cmd_begin_render_pass(commands, &info, Default::default()) };
    }

    unsafe fn end(&self, vulkan: &Vulkan, commands: vk::CommandBuffer) {
        // SAFETY: `begin` began a pass of the same kind.
        unsafe {
            match self.classic {
                Some(_) => vulkan.device.cmd_end_render_pass(commands),
                None => vulkan.end_rendering(commands),
            }
        }
    }

    pub unsafe fn read_back(&self, vulkan: &Vulkan, commands: vk::CommandBuffer, to: &Buffer) {
        let layers = vk::ImageSubresourceLayers::default().aspect_mask(vk::ImageAspectFlags::COLOR);
        let layers = layers.layer_count(1);
        let whole = vk::ImageResolve::default().src_subresource(layers).dst_subresource(layers);
        let (whole, layout) = ([whole.extent(EXTENT.into())], Use::TRANSFER.layout);
        // SAFETY: the command buffer is between passes. The barriers have the resolve wait for them.
        unsafe {
            let resolves = self.target.samples != Samples::TYPE_1;
            let single = self.single_sampled.as_ref().filter(|_| resolves);
            let Some(Self { color: single, .. }) = single.map(Box::as_ref) else {
                return vulkan.read_back(commands, &self.color, Use::COLOR, to);
            };
            vulkan.barrier(commands, &self.color, Use::COLOR, Use::TRANSFER);
            vulkan.barrier(commands, single, Use::DISCARDED, Use::TRANSFER);
            let (from, into) = (self.color.image, single.image);
            vulkan.device.cmd_resolve_image(commands, from, layout, into, layout, &whole);
            vulkan.read_back(commands, single, Use::TRANSFER, to);
        }
    }
}
