//! What a host does for particles that bend the scene: it draws the scene aside, has their offsets
//! summed, and draws the one through the other.

use ash::vk;

use crate::{
    api::{Motes, ViewId},
    error::Result,
    gpu::{SceneDepth, Target},
    headless::{Attachment, Clear, Commands, Image, ImageUse},
    render::{Camera, Distorted, Shading, ViewOptions},
};

const OFFSETS: vk::Format = vk::Format::R16G16B16A16_SFLOAT;

/// It holds nothing until a frame has distortion.
#[derive(Default)]
pub struct Distorter {
    /// One for each view of a frame: that view, and the one that sums its offsets.
    views: Vec<(ViewId, ViewId)>,
    /// The scene and the offsets, if this frame has distortion.
    images: Option<[Image; 2]>,
}

impl Distorter {
    /// The view that sums the offsets for `view`.
    pub fn partner_of(&self, view: ViewId) -> Option<ViewId> {
        self.views.iter().find(|pair| pair.0 == view).map(|pair| pair.1)
    }

    /// Aims a partner for each of `views`, and returns where to draw the scene in place of `color`.
    ///
    /// # Safety
    ///
    /// As for [`Motes::begin_view`].
    pub unsafe fn begin(
        &mut self,
        motes: &mut Motes,
        commands: &Commands,
        views: &[(ViewId, Camera)],
        color: Attachment,
    ) -> Result<Attachment> {
        let is_normal = |&(view, _): &(ViewId, Camera)| {
            motes.view_options(view).is_ok_and(|options| options.shading == Shading::Normal)
        };
        let wanted =
            if motes.has_distortion() && views.iter().all(is_normal) { views } else { &[] };
        let spare = self.views.drain(wanted.len().min(self.views.len())..);
        spare.into_iter().try_for_each(|(_, partner)| motes.remove_view(partner))?;
        let is_unfit = |[scene, _]: &mut [Image; 2]| {
            let Attachment { size, format, .. } = scene.attachment();
            wanted.is_empty() || (size, format) != (color.size, color.format)
        };
        self.images.take_if(is_unfit).into_iter().for_each(|images| motes.retire(images));
        if wanted.is_empty() {
            return Ok(color);
        }

        let image = |name, format| commands.graphics.image(name, format, color.size);
        let [scene, _] = match &self.images {
            Some(images) => images,
            None => self.images.insert([image("scene", color.format)?, image("offsets", OFFSETS)?]),
        };
        for (index, (view, camera)) in wanted.iter().enumerate() {
            let (shading, billboard) = (Shading::Distortion, motes.view_options(*view)?.billboard);
            let options = ViewOptions { shading, billboard, ..ViewOptions::default() };
            if index == self.views.len() {
                let reversed_depth = motes.view_target(*view)?.reversed_depth;
                let target = Target { reversed_depth, ..Target::new(OFFSETS) };
                // SAFETY: every device blends into that format, and ours has dynamic rendering.
                self.views.push((*view, unsafe { motes.add_view(target, options)? }));
            }
            self.views[index].0 = *view;
            motes.set_view_options(self.views[index].1, options)?;
            // SAFETY: the caller's promise is the same.
            unsafe { motes.begin_view(commands.raw, self.views[index].1, camera)? };
        }
        Ok(scene.attachment())
    }

    /// Fills `color` with the scene, bent. The views have been prepared, and the scene drawn.
    ///
    /// # Safety
    ///
    /// As for [`Player::record`](super::Player::record).
    pub unsafe fn apply(
        &self,
        motes: &mut Motes,
        commands: &Commands,
        (color, clear): (Attachment, Clear),
        depth: Option<(Attachment, SceneDepth)>,
    ) -> Result<()> {
        let Some([scene, offsets]) =
            self.images.as_ref().map(|it| it.each_ref().map(Image::attachment))
        else {
            return Ok(());
        };
        let (raw, (depth, lent), pairs) = (commands.raw, depth.unzip(), || self.views.iter());
        let layout = ImageUse::SAMPLED.layout();
        let from = Distorted { scene: scene.view, offsets: offsets.view, layout };
        // SAFETY: each render pass is like its views' target, and is ended within the timed pass.
        unsafe {
            pairs().try_for_each(|&(_, partner)| motes.prepare(raw, partner, lent))?;
            motes.begin_pass(raw, "distort", None)?;
            // The last frame may still be reading the two that this one clears.
            commands.barrier(offsets, ImageUse::SPENT, ImageUse::DRAWN);
            commands.barrier(color, ImageUse::SPENT, ImageUse::DRAWN);
            let summed = commands.render(offsets, None, Some(Clear::default()), || {
                pairs().try_for_each(|&(_, partner)| motes.draw(raw, partner))
            });
            // For the pixels that lie in no viewport.
            commands.render(color, None, Some(clear), || ());
            // The next pass samples the first two, and draws over the third.
            commands.barrier(scene, ImageUse::DRAWN, ImageUse::SAMPLED);
            commands.barrier(offsets, ImageUse::DRAWN, ImageUse::SAMPLED);
            commands.barrier(color, ImageUse::DRAWN, ImageUse::DRAWN);
            let drawn = commands.render(color, depth, None, || {
                pairs().try_for_each(|&(view, _)| motes.draw_distorted(raw, view, from))
            });
            summed.and(drawn).and(motes.end_pass(raw))
        }
    }
}
