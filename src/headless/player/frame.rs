//! A host's frame: its calls into Motes, with the render passes and barriers between them.

use glam::{UVec2, Vec4};

use super::Player;
use crate::{
    api::{Motes, ViewId},
    error::Result,
    gpu::SceneDepth,
    headless::{Attachment, Clear, Commands, Graphics, Image, ImageUse, vertices::VertexCounter},
    render::{Camera, Expansion},
};

/// How far a frame goes, once it has simulated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Drawing {
    /// No further.
    Nothing,
    /// Through the opaque pass, whose depth particles collide with in the next frame.
    Scene,
    /// To the end.
    All,
}

/// The depth of a scene, which lasts from one frame to the next.
pub struct DepthBuffer {
    image: Image,
    /// The depth of what is farthest.
    far: f32,
    is_drawn: bool,
}

impl DepthBuffer {
    /// With `is_reversed`, a greater depth is nearer.
    pub fn new(graphics: &Graphics, size: UVec2, is_reversed: bool) -> Result<Self> {
        let image = graphics.image("depth", Image::DEPTH, size)?;
        Ok(Self { image, far: if is_reversed { 0.0 } else { 1.0 }, is_drawn: false })
    }

    /// Whether a frame has filled it. Until then, particles pass through the scene.
    pub fn is_drawn(&self) -> bool {
        self.is_drawn
    }

    fn scene(&self) -> SceneDepth {
        SceneDepth { view: self.image.attachment().view, layout: ImageUse::DEPTH_READ.layout() }
    }
}

/// What [`Player::record`] records.
pub struct Frame<'a> {
    /// The time that passes, up to [`Motes::MAX_FRAME_SECONDS`].
    pub seconds: f64,
    /// How far it goes.
    pub drawing: Drawing,
    /// Particles collide with the scene as the first of these saw it.
    pub views: &'a [(ViewId, Camera)],
    /// Its contents are dropped, and it is left [`DRAWN`](ImageUse::DRAWN).
    pub color: Attachment,
    /// For views whose target has one.
    pub depth: Option<&'a mut DepthBuffer>,
    /// What `color` is cleared to, with premultiplied alpha.
    pub background: Vec4,
}

impl Player {
    /// Records a frame. `scenery` may draw into the opaque pass, once for each view's camera.
    ///
    /// # Safety
    ///
    /// As for [`Motes::update`]. The attachments are like the views' target, hold their viewports,
    /// and outlive the frame.
    pub unsafe fn record(
        &mut self,
        motes: &mut Motes,
        commands: &Commands,
        frame: Frame,
        scenery: impl FnMut(&Camera),
    ) -> Result<()> {
        // SAFETY: the caller's promise is the same.
        unsafe { self.record_counting(motes, commands, frame, scenery, None) }
    }

    /// The same, and counts the vertices of the blended draws.
    ///
    /// # Safety
    ///
    /// As for [`record`](Self::record).
    pub(in crate::headless) unsafe fn record_counting(
        &mut self,
        motes: &mut Motes,
        commands: &Commands,
        mut frame: Frame,
        scenery: impl FnMut(&Camera),
        counter: Option<&VertexCounter>,
    ) -> Result<()> {
        let (raw, views) = (commands.raw, frame.views);
        let depth = frame.depth.as_deref();
        let (scene, is_drawn) =
            (depth.map(DepthBuffer::scene), depth.is_some_and(|it| it.is_drawn));
        let felt = scene.filter(|_| is_drawn && self.effect.collides_with_depth());
        self.time += frame.seconds;
        // SAFETY: the caller vouches for the command buffer and the attachments, and the opaque
        // pass leaves the depth ready for sampling.
        unsafe {
            motes.update_in_scene(raw, frame.seconds, views.first().map(|it| it.0).zip(felt))?;
            if frame.drawing == Drawing::Nothing {
                return Ok(());
            }
            views.iter().try_for_each(|(view, camera)| motes.begin_view(raw, *view, camera))?;
            let backdrop = self.distorter.begin(motes, commands, views, frame.color)?;
            motes.begin_pass(raw, "opaque", None)?;
            frame.draw_opaque(motes, commands, backdrop, scenery).and(motes.end_pass(raw))?;
            if frame.drawing == Drawing::Scene {
                return Ok(());
            }
            views.iter().try_for_each(|&(view, _)| motes.prepare(raw, view, scene))?;
            let color = (frame.color, Clear { color: frame.background, depth: 0.0 });
            self.distorter.apply(motes, commands, color, frame.depth().zip(scene))?;
            match counter {
                // A mesh shader may not run while vertices are being counted.
                Some(counter) if frame.has_meshes(motes) => counter.count(commands, || ()),
                Some(counter) => {
                    return counter.count(commands, || frame.draw_blended(motes, commands));
                }
                None => {}
            }
            frame.draw_blended(motes, commands)
        }
    }
}

impl Frame<'_> {
    fn depth(&self) -> Option<Attachment> {
        self.depth.as_ref().map(|depth| depth.image.attachment())
    }

    fn has_meshes(&self, motes: &Motes) -> bool {
        let mut options = self.views.iter().filter_map(|&(view, _)| motes.view_options(view).ok());
        options.any(|options| options.expansion == Expansion::Mesh)
    }

    /// # Safety
    ///
    /// As for [`Player::record`].
    unsafe fn draw_opaque(
        &mut self,
        motes: &mut Motes,
        commands: &Commands,
        color: Attachment,
        mut scenery: impl FnMut(&Camera),
    ) -> Result<()> {
        let depth = self.depth();
        // The last frame may still be reading what this one clears.
        commands.barrier(color, ImageUse::SPENT, ImageUse::DRAWN);
        depth.inspect(|&it| commands.barrier(it, ImageUse::SPENT, ImageUse::DEPTH_WRITTEN));
        let far = self.depth.as_ref().map_or(0.0, |depth| depth.far);
        let clear = Clear { color: self.background, depth: far };
        let drawn = commands.render(color, depth, Some(clear), || {
            self.views.iter().try_for_each(|(view, camera)| {
                // SAFETY: this render pass is like the view's target, and may write the depth.
                unsafe { motes.draw_opaque(commands.raw, *view) }.map(|()| scenery(camera))
            })
        });
        // Particles are about to sample this depth and be tested against it.
        depth.inspect(|&it| commands.barrier(it, ImageUse::DEPTH_WRITTEN, ImageUse::DEPTH_READ));
        self.depth.iter_mut().for_each(|depth| depth.is_drawn = true);
        drawn
    }

    /// # Safety
    ///
    /// As for [`Player::record`].
    unsafe fn draw_blended(&self, motes: &mut Motes, commands: &Commands) -> Result<()> {
        let raw = commands.raw;
        // SAFETY: each render pass is like the view's target, and is ended within its timed pass.
        self.views.iter().try_for_each(|&(view, _)| unsafe {
            motes.begin_pass(raw, "draw", Some(view))?;
            // Blending reads what the pass before it wrote.
            commands.barrier(self.color, ImageUse::DRAWN, ImageUse::DRAWN);
            let drawn = commands.render(self.color, self.depth(), None, || motes.draw(raw, view));
            drawn.and(motes.end_pass(raw))
        })
    }
}
