//! Plays one effect into a picture.

use ash::vk;
use glam::{UVec2, Vec4};

use super::{
    Attachment, Commands, DepthBuffer, Drawing, Frame, FrameTime, Gpu, Graphics, Image, ImageUse,
    Picture, Player, Settings, submitter::Submitter, vertices::VertexCounter,
};
use crate::{
    api::{Motes, ViewId, ViewStats},
    effect::{Effect, Emitter},
    error::{Result, require},
    gpu::Target,
    layout::{STEPS_PER_SECOND, glsl::TICKS_PER_STEP},
    render::{Camera, ViewOptions},
    schedule::{EffectId, InstanceId},
};

const TICKS_PER_SECOND: f64 = STEPS_PER_SECOND * TICKS_PER_STEP as f64;

/// A frame shows the nearest tick. A clock that is set to whole ticks rounds to the same one
/// however its time was added up.
fn ticks(seconds: f64) -> f64 {
    (seconds * TICKS_PER_SECOND).round()
}

/// A [`Motes`] with one effect playing, and a target of its own. Each call waits for the GPU.
///
/// It has a depth buffer if the effect has cut-outs, which are then its scene.
pub struct Renderer {
    /// The system, for whatever else a host can do with one.
    pub motes: Motes,
    /// The effect.
    pub effect: EffectId,
    /// Its instances.
    pub instances: Vec<InstanceId>,
    /// The views that each frame draws, with their cameras. At first there is one, of the effect's camera.
    pub views: Vec<(ViewId, Camera)>,
    /// The colour to which each frame is cleared, with straight alpha. At first, the effect's background.
    pub background: Vec4,
    player: Player,
    /// The cut-outs do not change before the clock reads this.
    still_until: f64,
    has_picture: bool,
    target: Target,
    color: Image,
    depth: Option<DepthBuffer>,
    vertices: Option<VertexCounter>,
    submitter: Submitter,
    /// Last, since it keeps the device alive.
    graphics: Graphics,
}

impl Renderer {
    /// The most pixels along either edge of a picture.
    pub const MAX_EDGE: u32 = 8192;
    /// The most seconds that one call may have to simulate.
    pub const MAX_SECONDS: f64 = 3600.0;
    const MAX_FED_FRAMES: f64 = 1e6;

    /// Loads `effect` with its scenery, starts its instances, and brings them to the settings' `time`.
    pub fn new(gpu: &Gpu, effect: &Effect, settings: &Settings) -> Result<Self> {
        Self::with_progress(gpu, effect, settings, |_, _| ())
    }

    /// The same, telling `progress` how many seconds have been simulated, and of how many.
    pub fn with_progress(
        gpu: &Gpu,
        effect: &Effect,
        settings: &Settings,
        progress: impl FnMut(f64, f64),
    ) -> Result<Self> {
        let size = settings.size;
        let fits = size.min_element() > 0 && size.max_element() <= Self::MAX_EDGE;
        require(fits, "a resolution must be from 1×1 to 8192×8192")?;
        let graphics = Graphics::new(gpu)?;
        // SAFETY: the renderer keeps the device alive, and waits for every frame.
        let mut motes = unsafe { Motes::with_tuning(&gpu.host(1), settings.tuning)? };
        motes.share_pipelines(gpu.stock());
        motes.set_learning(settings.learns);
        let id = motes.add_effect_with_scenery(effect)?;

        let mut player = Player::new(id, effect.clone(), settings.seed);
        let has_children = effect.emitters.iter().any(|emitter| emitter.spawn_on.is_some());
        let time = ticks(settings.time) / TICKS_PER_SECOND;
        let unseen_until = if settings.count_births && has_children { 0.0 } else { time };
        let start = player.latest_start(&motes, unseen_until)?;
        Self::check_span(time - start)?;
        player.start(&mut motes, start, unseen_until)?;

        let Settings { precision, reversed_depth, count_vertices, .. } = *settings;
        let cutouts = effect.emitters.iter().filter(|emitter| emitter.is_opaque());
        let depth = effect.has_cutouts().then(|| DepthBuffer::new(&graphics, size, reversed_depth));
        let mut renderer = Self {
            motes,
            effect: id,
            instances: player.instances().to_vec(),
            views: Vec::new(),
            background: effect.background.color,
            player,
            still_until: cutouts.map(Emitter::still_until).fold(f64::INFINITY, f64::min),
            has_picture: false,
            target: Target {
                depth: if depth.is_some() { Image::DEPTH } else { vk::Format::UNDEFINED },
                reversed_depth,
                ..Target::new(precision.format())
            },
            color: graphics.image("colour", precision.format(), size)?,
            depth: depth.transpose()?,
            vertices: if count_vertices { VertexCounter::new(gpu)? } else { None },
            submitter: Submitter::new(gpu, &graphics.device)?,
            graphics,
        };
        let options =
            ViewOptions { layers: settings.options.layers.or(Some(id)), ..settings.options };
        renderer.add_view(options, Camera::from_lens(&effect.camera, size))?;
        renderer.seek(time - start, settings.frame_rate.unwrap_or(1.0), progress)?;
        Ok(renderer)
    }

    /// Adds a view to [`views`](Self::views).
    pub fn add_view(&mut self, options: ViewOptions, camera: Camera) -> Result<ViewId> {
        // SAFETY: the target is that of the renderer's attachments, and the device has dynamic rendering.
        let view = unsafe { self.motes.add_view(self.target, options)? };
        self.views.push((view, camera));
        Ok(view)
    }

    /// The size of its pictures, in pixels.
    pub fn size(&self) -> UVec2 {
        self.attachment().size
    }

    /// The image into which it draws.
    pub fn attachment(&self) -> Attachment {
        self.color.attachment()
    }

    /// What the first view saw in the last frame.
    pub fn seen(&self) -> ViewStats {
        self.views.first().map(|&(view, _)| self.player.seen(&self.motes, view)).unwrap_or_default()
    }

    /// Whether particles collide with the cut-outs.
    fn feels_depth(&self) -> bool {
        self.depth.is_some() && self.player.effect().collides_with_depth()
    }

    fn check_span(seconds: f64) -> Result<()> {
        require(
            (0.0..=Self::MAX_SECONDS).contains(&seconds),
            "the time to simulate must be from 0 to 3600 s: choose an earlier moment",
        )
    }

    /// Feeds in `seconds` as frames at `rate` would.
    fn seek(&mut self, seconds: f64, rate: f64, mut progress: impl FnMut(f64, f64)) -> Result<()> {
        let frames = (seconds * rate).floor();
        require(
            rate > 0.0 && frames <= Self::MAX_FED_FRAMES,
            "time can be fed in as at most a million frames: use a lower frame rate, above 0",
        )?;
        for frame in 0..frames as u32 {
            progress(f64::from(frame) / rate, seconds);
            self.advance(rate.recip())?;
        }
        self.advance((seconds - frames / rate).max(0.0))
    }

    /// Takes all but the last of the updates that `seconds` need, and returns what is left for it.
    fn approach(&mut self, mut seconds: f64) -> Result<f64> {
        Self::check_span(seconds)?;
        if self.feels_depth() && !self.depth.as_ref().is_some_and(DepthBuffer::is_drawn) {
            self.submit(0.0, Drawing::Scene)?;
        }
        // The caller may have moved the scene or the camera, so the first update draws it anyway.
        let mut is_drawn = false;
        while let Some(stride) = self.stop_within(seconds) {
            let is_current = is_drawn && self.player.time() + stride < self.still_until;
            self.submit(stride, if is_current { Drawing::Nothing } else { Drawing::Scene })?;
            is_drawn = true;
            seconds -= stride;
        }
        Ok(seconds)
    }

    /// How soon an update must end, if that is before `seconds` are over.
    fn stop_within(&self, seconds: f64) -> Option<f64> {
        if !self.feels_depth() {
            return (seconds > Motes::MAX_FRAME_SECONDS).then_some(Motes::MAX_FRAME_SECONDS);
        }
        // Each step feels the scene as it is at the very end of the last, wherever frames fall.
        let step = f64::from(TICKS_PER_STEP);
        let stop = ((ticks(self.player.time()) / step).floor() + 1.0) * step;
        (stop < ticks(self.player.time() + seconds))
            .then(|| stop / TICKS_PER_SECOND - self.player.time())
    }

    /// Moves time on without drawing a picture.
    pub fn advance(&mut self, seconds: f64) -> Result<()> {
        let rest = self.approach(seconds)?;
        if rest > 0.0 { self.submit(rest, Drawing::Scene).map(drop) } else { Ok(()) }
    }

    /// Moves time on, and draws a frame. Unlike a real-time host it drops no time, however much.
    pub fn frame(&mut self, seconds: f64) -> Result<FrameTime> {
        let rest = self.approach(seconds)?;
        let time = self.submit(rest, Drawing::All)?;
        Ok(FrameTime {
            vertices: self.vertices.as_ref().map(VertexCounter::read).transpose()?,
            ..time
        })
    }

    /// Draws the frame at `time` on the clock, which cannot go back. It is the same frame, bit for
    /// bit, whichever were drawn before it and wherever [`Settings::time`] began.
    pub fn frame_at(&mut self, time: f64) -> Result<FrameTime> {
        require(ticks(time) >= ticks(self.player.time()), "a renderer's clock cannot go back")?;
        self.frame((ticks(time) / TICKS_PER_SECOND - self.player.time()).max(0.0))
    }

    /// Draws the present moment until `auto` has settled on a rasteriser for it. It has a choice
    /// only with [`Settings::learns`].
    pub fn settle(&mut self) -> Result<()> {
        const MOST_FRAMES: u32 = 30;
        for _ in 0..MOST_FRAMES {
            self.frame(0.0)?;
            if self.seen().settled {
                break;
            }
        }
        Ok(())
    }

    /// The picture at the present time. If no frame has been drawn since time moved, it draws one.
    pub fn picture(&mut self) -> Result<Picture> {
        // SAFETY: the renderer's own attachment is left as the frame drew it.
        let picture = unsafe { self.picture_through(self.attachment(), |_| ())? };
        self.has_picture = true;
        Ok(picture)
    }

    /// The picture that `passes` make in `result`, from the [`attachment`](Self::attachment) with
    /// the present picture.
    ///
    /// # Safety
    ///
    /// `passes` keep the promises of [`Graphics::commands`]. They find the attachment
    /// [`DRAWN`](ImageUse::DRAWN), and leave `result`, which can be copied from, the same.
    pub unsafe fn picture_through(
        &mut self,
        result: Attachment,
        passes: impl FnOnce(&Commands),
    ) -> Result<Picture> {
        require(result.format == self.target.color, "the result must be of the picture's format")?;
        if !self.has_picture {
            self.frame(0.0)?;
        }
        self.has_picture = false;
        let copy = self.graphics.readback(result)?;
        self.submitter.run(|raw| {
            // SAFETY: the submitter's buffer is recording, and the caller vouches for the passes.
            let commands = unsafe { self.graphics.commands(raw) };
            passes(&commands);
            copy.record(&commands);
            // The next picture is copied from it in the same way.
            commands.barrier(result, ImageUse::COPIED, ImageUse::DRAWN);
            Ok(())
        })?;
        Ok(Picture::decode(result, copy.bytes()))
    }

    /// One frame of a host.
    fn submit(&mut self, seconds: f64, mut drawing: Drawing) -> Result<FrameTime> {
        if drawing == Drawing::Scene && !self.feels_depth() {
            drawing = Drawing::Nothing;
        }
        let size = self.size().as_vec2();
        let fits = |(_, Camera { viewport: it, .. }): &(ViewId, Camera)| {
            it.x + it.width <= size.x && it.y + it.height.max(0.0) <= size.y
        };
        require(self.views.iter().all(fits), "a view's viewport must lie within the picture")?;
        let frame = Frame {
            seconds,
            drawing,
            views: &self.views,
            color: self.color.attachment(),
            depth: self.depth.as_mut(),
            background: (self.background * self.background.w).with_w(self.background.w),
        };
        let (motes, counter) = (&mut self.motes, self.vertices.as_ref());
        // SAFETY: the submitter's command buffer is recording, the last frame has finished, and the
        // attachments are like the views' target.
        let time = self.submitter.run(|raw| unsafe {
            self.player.record_counting(motes, &self.graphics.commands(raw), frame, |_| (), counter)
        });
        self.has_picture = drawing == Drawing::All && time.is_ok();
        // SAFETY: the submitter has waited for the frame.
        unsafe { motes.frames_finished()? };
        time
    }
}
