//! One effect on stage: a particle system, its props, and the frame that draws them.

/// The SPIR-V of a file in `shaders/`.
macro_rules! spirv {
    ($name:literal) => {
        include_bytes!(concat!(env!("OUT_DIR"), "/spirv/", $name, ".spv"))
    };
}

mod playback;
mod post;
mod props;

use anyhow::Result;
use ash::vk;
use motes::{
    Basis, Billboard, Camera, Effect, Motes, Raster, SceneDepth, Shading, Target, Tuning, ViewId,
    ViewOptions,
    effect::{Lens, Post},
    glam::{UVec2, Vec4, uvec2},
};

use self::{playback::Playback, post::Film, props::Props};
pub use self::{post::HEAT, props::suits_props};
use super::{
    clock::STEP,
    vulkan::{Attachment, Commands, Frames, Image, Layout, Use, Vulkan},
};

/// The moment up to which an effect is played off screen: its busiest, if that comes soon.
pub fn rehearsed_moment(effect: &Effect) -> f64 {
    const LATEST: f64 = 3.0;
    effect.settle_time().clamp(STEP, LATEST)
}

/// How an effect is drawn. It can change while the simulation runs on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    pub options: ViewOptions,
    /// The mode of a second view, to the right of the first.
    pub split: Option<Billboard>,
    /// `None` shows the props if the effect has a use for them.
    pub props: Option<bool>,
    /// Whether `auto` has been seen to choose quads.
    pub chose_quads: bool,
}

impl Look {
    /// Whether it shows the particles as quads, whatever `auto` would choose.
    pub fn forces_quads(&self) -> bool {
        let ViewOptions { raster, basis, shading, .. } = self.options;
        let is_forced = raster == Raster::Quads || (raster, basis) == (Raster::Auto, Basis::Vertex);
        is_forced && shading == Shading::Normal
    }

    /// Whether eight bits hold the picture as well as floats would. The compute rasteriser sums the
    /// light by itself, whereas quads are blended one by one and would each be rounded.
    fn fits_eight_bits(&self, effect: &Effect) -> bool {
        /// For fewer particles, `auto` is so likely to choose quads that it is not worth a try.
        const CROWD: u64 = 100_000;
        let computes = match self.options.raster {
            Raster::Auto if self.chose_quads || effect.live_count() < CROWD => false,
            Raster::Auto => self.options.basis == Basis::Compute,
            raster => raster == Raster::Compute,
        };
        computes
            && self.options.shading == Shading::Normal
            && effect.post == Post::default()
            && effect.foreground.is_none()
    }
}

/// Its owner drops it only when the frames that it recorded have finished.
pub struct Show {
    pub effect: Effect,
    /// The particles of its emitters that are marked as scenery.
    pub scenery_count: u64,
    pub look: Look,
    pub motes: Motes,
    pub playback: Playback,
    /// From left to right.
    pub views: Vec<ViewId>,
    target: Target,
    window_format: vk::Format,
    /// Of the images below; zero until they are made.
    size: UVec2,
    /// Without it, the particles are drawn straight into the window.
    film: Option<Film>,
    depth: Option<Image>,
    /// Whether a frame has filled the depth.
    has_depth: bool,
    props: Option<Props>,
    layout: Layout,
    vulkan: Vulkan,
}

impl Show {
    pub fn new(
        vulkan: &Vulkan,
        window_format: vk::Format,
        effect: Effect,
        look: Look,
        seed: u64,
        tuning: Option<Tuning>,
    ) -> Result<Self> {
        // SAFETY: the show keeps the device alive, and is dropped after its frames have finished.
        let mut motes = unsafe { Motes::with_tuning(&vulkan.host(), tuning)? };
        let mut show = Self {
            playback: Playback::new(&mut motes, &effect, seed)?,
            scenery_count: effect.scenery().live_count(),
            effect,
            look,
            motes,
            views: Vec::new(),
            target: Target::new(vk::Format::UNDEFINED),
            window_format,
            size: UVec2::ZERO,
            film: None,
            depth: None,
            has_depth: false,
            props: None,
            layout: Layout::new(vulkan)?,
            vulkan: vulkan.clone(),
        };
        show.dress(look)?;
        Ok(show)
    }

    /// Takes on a look, once the frames that it recorded have finished.
    pub fn dress(&mut self, look: Look) -> Result<()> {
        let effect = &self.effect;
        // Only on a software driver is one more pass over the window worth avoiding.
        let is_direct = self.vulkan.gpu.info().is_cpu() && look.fits_eight_bits(effect);
        let has_props = look.props.unwrap_or_else(|| suits_props(effect));
        let has_depth = has_props || props::has_cutouts(effect);
        let target = Target {
            depth: if has_depth { Image::DEPTH } else { vk::Format::UNDEFINED },
            reversed_depth: true,
            ..Target::new(if is_direct { self.window_format } else { Image::LIGHT })
        };
        let post = match look.options.shading {
            Shading::Normal => Some(effect.post),
            Shading::Overdraw => None,
            _ => Some(Post::default()),
        };
        let film = || Film::new(&self.layout, post, self.window_format);
        self.film = (!is_direct).then(film).transpose()?;
        self.props = has_props.then(|| Props::new(&self.layout, &target, effect)).transpose()?;

        self.views.drain(..).try_for_each(|view| self.motes.remove_view(view))?;
        let layers = (look.options.shading == Shading::Normal).then_some(self.playback.effect);
        for billboard in [look.options.billboard].into_iter().chain(look.split.map(Some)) {
            let options = ViewOptions { billboard, layers, ..look.options };
            // SAFETY: every device blends into these formats, and this one has dynamic rendering.
            self.views.push(unsafe { self.motes.add_view(target, options)? });
        }
        (self.look, self.target, self.size) = (look, target, UVec2::ZERO);
        Ok(())
    }

    /// Whether `auto` has chosen quads for a target that cannot do them justice.
    pub fn has_outgrown_eight_bits(&self) -> bool {
        let mut seen = self.views.iter().filter_map(|&view| self.motes.stats().view(view));
        self.film.is_none() && seen.any(|seen| seen.raster == Raster::Quads && seen.visible > 0)
    }

    /// Draws the effect at its busiest where nobody sees it, so that the driver has built
    /// every pipeline by the time it is needed. Some build one only when it first runs.
    pub fn warm_up(&mut self, size: UVec2) -> Result<()> {
        self.playback.approach(&mut self.motes, 0.0, 0.0)?;
        let image = Image::new(&self.vulkan, self.window_format, size)?;
        let mut frames = Frames::new(&self.vulkan)?;
        let (lens, time) = (self.effect.camera, rehearsed_moment(&self.effect));
        while self.playback.time < time {
            frames.submit(None, |commands| {
                // A frame before may have drawn into it too.
                commands.barrier(image.attachment(), Use::SPENT, Use::DRAWN);
                self.record(commands, image.attachment(), &lens, time, time)
            })?;
        }
        frames.finish()?;
        // SAFETY: every frame has finished.
        Ok(unsafe { self.motes.frames_finished() }?)
    }

    fn resize(&mut self, size: UVec2) -> Result<()> {
        self.vulkan.wait_idle();
        let depth = || Image::new(&self.vulkan, Image::DEPTH, size);
        self.depth = (self.target.depth == Image::DEPTH).then(depth).transpose()?;
        if let Some(film) = &mut self.film {
            film.resize(&self.vulkan, &self.layout, size)?;
        }
        (self.size, self.has_depth) = (size, false);
        Ok(())
    }

    /// Each view that has any pixels, with the first of them and its camera.
    fn cameras(&self, lens: &Lens) -> Vec<(ViewId, UVec2, Camera)> {
        let count = self.views.len() as u32;
        let size = uvec2(self.size.x / count, self.size.y);
        let aim = |(&view, index)| {
            let start = uvec2((self.size.x - size.x) * index, 0);
            let mut camera = Camera::from_lens(lens, size);
            camera.viewport.x = start.x as f32;
            (view, start, camera)
        };
        self.views.iter().zip(0..).filter(|_| size.x > 0).map(aim).collect()
    }

    /// Records one frame into `window`, which is ready to be drawn and has some area. It shows the
    /// moment `goal`, or as near as `stride` seconds of simulation come.
    pub fn record(
        &mut self,
        commands: &Commands,
        window: Attachment,
        lens: &Lens,
        goal: f64,
        stride: f64,
    ) -> Result<()> {
        if self.size != window.size {
            self.resize(window.size)?;
        }
        // Until there is a depth, particles would fall through the props.
        let waits = self.depth.is_some() && !self.has_depth;
        self.playback.approach(&mut self.motes, goal, if waits { 0.0 } else { stride })?;

        let cameras = self.cameras(lens);
        let color = self.film.as_ref().map_or(window, Film::picture);
        let depth = self.depth.as_ref().map(Image::attachment);
        let scene = depth.map(|it| SceneDepth { view: it.view, layout: Use::DEPTH_READ.layout });
        let last_scene = scene.filter(|_| self.has_depth).map(|scene| (self.views[0], scene));
        let (clear, brightness) = match (self.look.options.shading, self.effect.background.color) {
            (Shading::Normal, color) => ((color * color.w).with_w(1.0), 1.0),
            (Shading::Overdraw, _) => (Vec4::W, 0.0),
            _ => (Vec4::W, 1.0),
        };
        let (motes, raw) = (&mut self.motes, commands.raw);

        // SAFETY: `Frames` has waited for the frame before last, and submits in order. Each render
        // pass is like the views' target, and the barriers keep the depth ready for sampling.
        unsafe {
            // The playback has moved the instances' clocks already.
            motes.update_in_scene(raw, 0.0, last_scene)?;
            for (view, _, camera) in &cameras {
                motes.begin_view(raw, *view, camera)?;
            }

            motes.begin_pass(raw, "opaque", None)?;
            // The last frame may still be reading what this one clears.
            self.film.iter().for_each(|_| commands.barrier(color, Use::SPENT, Use::DRAWN));
            depth.iter().for_each(|&it| commands.barrier(it, Use::SPENT, Use::DEPTH_WRITTEN));
            commands.render(color, depth, Some(clear), || {
                for (view, start, camera) in &cameras {
                    motes.draw_opaque(raw, *view)?;
                    if let Some(props) = &self.props {
                        commands.aim(*start, uvec2(camera.viewport.width as u32, color.size.y));
                        props.draw(commands, &self.layout, camera, brightness);
                    }
                }
                Ok(())
            })?;
            // Particles are about to sample this depth and be tested against it.
            depth.iter().for_each(|&it| commands.barrier(it, Use::DEPTH_WRITTEN, Use::DEPTH_READ));
            motes.end_pass(raw)?;
            self.has_depth = true;

            for &(view, ..) in &cameras {
                motes.prepare(raw, view, scene)?;
                motes.begin_pass(raw, "draw", Some(view))?;
                // Blending reads what the pass before it wrote.
                commands.barrier(color, Use::DRAWN, Use::DRAWN);
                commands.render(color, depth, None, || Ok(motes.draw(raw, view)?))?;
                motes.end_pass(raw)?;
            }

            if let Some(film) = &self.film {
                motes.begin_pass(raw, "post", None)?;
                film.develop(commands, &self.layout, window)?;
                motes.end_pass(raw)?;
            }
        }
        Ok(())
    }
}
