//! Plays one effect into a picture.

use ash::vk;
use glam::{UVec2, Vec4, uvec2};

use super::{FrameTime, Gpu, Picture, canvas::Canvas, submitter::Submitter};
use crate::{
    Camera, Effect, EffectId, Emitter, Error, Expansion, InstanceId, Motes, Result, Spawn, Target,
    Tuning, ViewId, ViewOptions, ViewStats,
    effect::{Blend, Collider},
    error::require,
    gpu::Device,
    layout::glsl::TICKS_PER_STEP,
    schedule::STEPS_PER_SECOND,
};

const TICKS_PER_SECOND: f64 = STEPS_PER_SECOND * TICKS_PER_STEP as f64;

/// A frame shows the nearest tick. A clock that is set to whole ticks rounds to the same one
/// however its time was added up.
fn ticks(seconds: f64) -> f64 {
    (seconds * TICKS_PER_SECOND).round()
}

/// The format of a renderer's colour attachment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Precision {
    /// RGBA16F, as in a game. Blending many layers into it loses some light.
    Half,
    /// RGBA32F.
    #[default]
    Single,
}

/// How a [`Renderer`] is set up.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// In pixels.
    pub size: UVec2,
    /// Of the colour attachment.
    pub precision: Precision,
    /// The seed of the effect's first instance. Each further one gets another.
    pub seed: u64,
    /// What the clock reads at first, in seconds. Getting there skips what can no longer be seen.
    pub time: f64,
    /// Gets to `time` in frames at this rate, and not in the longest strides. The result is the same.
    pub frame_rate: Option<f64>,
    /// The first view's options. Without `layers`, it takes the effect's.
    pub options: ViewOptions,
    /// Whether a greater depth is nearer, as it is for [`Camera::from_lens`].
    pub reversed_depth: bool,
    /// Whether to count [`FrameTime::vertices`]. Leave it off under RenderDoc: a replay that stops at
    /// a draw leaves the query open, which corrupts lavapipe's memory.
    pub count_vertices: bool,
    /// Whether getting to `time` must count every birth. Sub-emitters are then run from the start.
    pub count_births: bool,
    /// Whether [`Raster::Auto`](crate::Raster::Auto) goes by timings, as it does in a host. Without
    /// that it takes the compute rasteriser, and pictures repeat bit for bit.
    pub learns: bool,
    /// In place of the tuning for the device's type.
    pub tuning: Option<Tuning>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            size: uvec2(1920, 1080),
            precision: Precision::default(),
            seed: 0,
            time: 0.0,
            frame_rate: None,
            options: ViewOptions::default(),
            reversed_depth: true,
            count_vertices: true,
            count_births: true,
            learns: false,
            tuning: None,
        }
    }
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
    /// What the clock reads, in seconds.
    time: f64,
    feels_depth: bool,
    /// The cut-outs do not change before the clock reads this.
    still_until: f64,
    has_depth: bool,
    has_picture: bool,
    canvas: Canvas,
    /// Last, since it keeps the device alive.
    submitter: Submitter,
}

#[derive(Clone, Copy, PartialEq)]
enum Drawing {
    Nothing,
    /// The opaque pass, if particles collide with its depth.
    Scene,
    All,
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
        let host = gpu.host(1);
        // SAFETY: the submitter keeps the device alive, and waits for every frame.
        let (mut motes, device) =
            unsafe { (Motes::with_tuning(&host, settings.tuning)?, Device::new(&host, None)?) };
        motes.set_learning(settings.learns);
        let id = motes.add_effect_with_scenery(effect)?;

        let cutouts = effect.emitters.iter().filter(|emitter| emitter.blend == Blend::Cutout);
        let has_scene = cutouts.clone().next().is_some();
        let mut colliders = effect.emitters.iter().flat_map(|emitter| &emitter.colliders);
        let feels_depth =
            has_scene && colliders.any(|collider| matches!(collider, Collider::Depth { .. }));
        let has_children = effect.emitters.iter().any(|emitter| emitter.spawn_on.is_some());
        let skips = !(settings.count_births && has_children);
        let history = motes.history(id)?.filter(|_| skips).unwrap_or(f64::INFINITY);
        let time = ticks(settings.time) / TICKS_PER_SECOND;
        let start = (time - history).floor().max(0.0);
        Self::check_span(time - start)?;
        let spawn = |index: u32| {
            let seed = settings.seed.wrapping_add(u64::from(index) << 32);
            let unseen_until = if skips { time } else { 0.0 };
            let instance =
                motes.spawn(id, Spawn { seed, time: start, unseen_until, ..Spawn::default() })?;
            // A seek, so that the first frame is of the very moment asked for.
            motes.advance(instance, 0.0).map(|()| instance)
        };
        let instances = (0..effect.instances).map(spawn).collect::<Result<_>>().map_err(
            |error| match error {
                Error::TooManyParticles { wanted, usable } => {
                    Error::TooManyParticles { wanted: wanted.max(effect.live_count()), usable }
                }
                other => other,
            },
        )?;

        let color = match settings.precision {
            Precision::Half => vk::Format::R16G16B16A16_SFLOAT,
            Precision::Single => vk::Format::R32G32B32A32_SFLOAT,
        };
        let depth = if has_scene { vk::Format::D32_SFLOAT } else { vk::Format::UNDEFINED };
        let target =
            Target { depth, reversed_depth: settings.reversed_depth, ..Target::new(color) };
        let mut renderer = Self {
            motes,
            effect: id,
            instances,
            views: Vec::new(),
            background: effect.background.color,
            time: start,
            feels_depth,
            still_until: cutouts.map(Emitter::still_until).fold(f64::INFINITY, f64::min),
            has_depth: false,
            has_picture: false,
            canvas: Canvas::new(gpu, &device, size, target, settings.count_vertices)?,
            submitter: Submitter::new(gpu, &device)?,
        };
        let options =
            ViewOptions { layers: settings.options.layers.or(Some(id)), ..settings.options };
        renderer.add_view(options, Camera::from_lens(&effect.camera, size))?;
        renderer.seek(time - start, settings.frame_rate.unwrap_or(1.0), progress)?;
        Ok(renderer)
    }

    /// Adds a view to [`views`](Self::views).
    pub fn add_view(&mut self, options: ViewOptions, camera: Camera) -> Result<ViewId> {
        // SAFETY: the target is the canvas's, and the device has dynamic rendering.
        let view = unsafe { self.motes.add_view(self.canvas.target, options)? };
        self.views.push((view, camera));
        Ok(view)
    }

    /// The size of its pictures, in pixels.
    pub fn size(&self) -> UVec2 {
        self.canvas.size()
    }

    /// What the first view saw in the last frame.
    pub fn seen(&self) -> ViewStats {
        self.views.first().and_then(|&(view, _)| self.motes.stats().view(view)).unwrap_or_default()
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
        if self.feels_depth && !self.has_depth {
            self.submit(0.0, Drawing::Scene)?;
        }
        // The caller may have moved the scene or the camera, so the first update draws it anyway.
        let mut is_drawn = false;
        while let Some(stride) = self.stop_within(seconds) {
            let is_current = is_drawn && self.time + stride < self.still_until;
            self.submit(stride, if is_current { Drawing::Nothing } else { Drawing::Scene })?;
            is_drawn = true;
            seconds -= stride;
        }
        Ok(seconds)
    }

    /// How soon an update must end, if that is before `seconds` are over.
    fn stop_within(&self, seconds: f64) -> Option<f64> {
        if !self.feels_depth {
            return (seconds > Motes::MAX_FRAME_SECONDS).then_some(Motes::MAX_FRAME_SECONDS);
        }
        // Each step feels the scene as it is at the very end of the last, wherever frames fall.
        let step = f64::from(TICKS_PER_STEP);
        let stop = ((ticks(self.time) / step).floor() + 1.0) * step;
        (stop < ticks(self.time + seconds)).then(|| stop / TICKS_PER_SECOND - self.time)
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
        Ok(FrameTime { vertices: self.canvas.vertices()?, ..time })
    }

    /// Draws the frame at `time` on the clock, which cannot go back. It is the same frame, bit for
    /// bit, whichever were drawn before it and wherever [`Settings::time`] began.
    pub fn frame_at(&mut self, time: f64) -> Result<FrameTime> {
        require(ticks(time) >= ticks(self.time), "a renderer's clock cannot go back")?;
        self.frame((ticks(time) / TICKS_PER_SECOND - self.time).max(0.0))
    }

    /// Draws the present moment until `auto` has settled on a rasteriser for it.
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
        if !self.has_picture {
            self.frame(0.0)?;
        }
        let buffer = self.canvas.readback_buffer()?;
        self.submitter.run(|commands| {
            self.canvas.copy_out(commands, &buffer);
            Ok(())
        })?;
        Ok(self.canvas.decode(&buffer))
    }

    /// One frame of a host.
    fn submit(&mut self, seconds: f64, drawing: Drawing) -> Result<FrameTime> {
        let in_full = drawing == Drawing::All;
        let Self { motes, views, canvas, .. } = self;
        let depth = canvas.scene_depth();
        let scene = views
            .first()
            .map(|&(view, _)| view)
            .zip(depth)
            .filter(|_| self.feels_depth && self.has_depth);
        let clear = (self.background.truncate() * self.background.w).extend(self.background.w);
        let draws = in_full || (drawing == Drawing::Scene && self.feels_depth);
        let fits = |(_, camera): &(ViewId, Camera)| canvas.contains(&camera.viewport);
        require(views.iter().all(fits), "a view's viewport must lie within the picture")?;

        // SAFETY: the submitter's command buffer is recording, the last frame has finished, and the
        // canvas keeps its attachments like the views' target and its depth ready for sampling.
        let time = self.submitter.run(|commands| unsafe {
            motes.update_in_scene(commands, seconds, scene)?;
            if !draws {
                return Ok(());
            }
            views
                .iter()
                .try_for_each(|(view, camera)| motes.begin_view(commands, *view, camera))?;
            motes.begin_pass(commands, "opaque", None)?;
            let opaque =
                || views.iter().try_for_each(|&(view, _)| motes.draw_opaque(commands, view));
            canvas.opaque_pass(commands, clear, opaque).and(motes.end_pass(commands))?;
            self.has_depth = true;
            if !in_full {
                return Ok(());
            }
            views.iter().try_for_each(|&(view, _)| motes.prepare(commands, view, depth))?;
            // A mesh shader may not run while vertices are being counted.
            let is_mesh =
                |view| motes.view_options(view).is_ok_and(|it| it.expansion == Expansion::Mesh);
            let has_meshes = views.iter().any(|&(view, _)| is_mesh(view));
            let mut draw = || {
                views.iter().try_for_each(|&(view, _)| {
                    motes.begin_pass(commands, "draw", Some(view))?;
                    canvas
                        .blended_pass(commands, || motes.draw(commands, view))
                        .and(motes.end_pass(commands))
                })
            };
            if has_meshes {
                canvas.count_vertices(commands, || Ok(())).and_then(|()| draw())
            } else {
                canvas.count_vertices(commands, draw)
            }
        });
        self.time += seconds;
        self.has_picture = in_full && time.is_ok();
        // SAFETY: the submitter has waited for the frame.
        unsafe { motes.frames_finished()? };
        time
    }
}
