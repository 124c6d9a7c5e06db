//! One effect on stage: a particle system, its props, and the frame that draws them.

mod look;
mod props;

use anyhow::Result;
use ash::vk;
use motes::{
    Camera, Effect, Motes, Raster, ReadyEffect, Shading, Target, Tuning, ViewId, ViewOptions,
    effect::{Lens, Reach, Value},
    glam::{UVec2, Vec4, uvec2},
    headless::{Attachment, Commands, DepthBuffer, Drawing, Frame, Image, ImageUse, Player},
};

pub use self::{look::Look, props::suits_props};
use self::{look::Needs, props::Props};
use super::{
    clock::Clock,
    frames::{FRAMES_IN_FLIGHT, Frames},
};
use crate::{post::PostProcess, trial::STEP, vulkan::Vulkan};

/// The format in which light is summed, unless that is done straight in the window.
const LIGHT: vk::Format = vk::Format::R16G16B16A16_SFLOAT;

/// The moment up to which an effect is played off screen: its busiest, if that comes soon.
pub fn warm_up_moment(effect: &Effect) -> f64 {
    const LATEST: f64 = 3.0;
    effect.settle_time().clamp(STEP, LATEST)
}

/// Its owner drops it only when the frames that it recorded have finished.
pub struct Show {
    /// The particles of its emitters that are marked as scenery.
    pub scenery_count: u64,
    pub look: Look,
    pub motes: Motes,
    pub player: Player,
    /// From left to right.
    pub views: Vec<ViewId>,
    target: Target,
    window_format: vk::Format,
    /// Of the images below; zero until they are made.
    size: UVec2,
    /// Without these two, the particles are drawn straight into the window.
    post: Option<PostProcess>,
    light: Option<Image>,
    depth: Option<DepthBuffer>,
    props: Option<Props>,
    /// Those that it has recorded for the window in this look.
    frames: usize,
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
        let id = motes.add_effect_with_scenery(&effect)?;
        let mut show = Self {
            scenery_count: effect.scenery().live_count(),
            player: Player::new(id, effect, seed),
            look,
            motes,
            views: Vec::new(),
            target: Target::new(vk::Format::UNDEFINED),
            window_format,
            size: UVec2::ZERO,
            post: None,
            light: None,
            depth: None,
            props: None,
            frames: 0,
            vulkan: vulkan.clone(),
        };
        show.dress(look)?;
        Ok(show)
    }

    /// Takes on a look, once the frames that it recorded have finished.
    pub fn dress(&mut self, look: Look) -> Result<()> {
        let effect = self.player.effect();
        let Needs { is_direct, has_props, has_depth } = look.needs(effect, self.vulkan.gpu());
        let target = Target {
            depth: if has_depth { Image::DEPTH } else { vk::Format::UNDEFINED },
            reversed_depth: true,
            ..Target::new(if is_direct { self.window_format } else { LIGHT })
        };
        let passes =
            || PostProcess::new(&self.vulkan, look.post(effect), LIGHT, self.window_format);
        self.post = (!is_direct).then(passes).transpose()?;
        self.props = has_props.then(|| Props::new(&self.vulkan, &target, effect)).transpose()?;

        self.views.drain(..).try_for_each(|view| self.motes.remove_view(view))?;
        let layers = (look.options.shading == Shading::Normal).then_some(self.player.id());
        for billboard in [look.options.billboard].into_iter().chain(look.split.map(Some)) {
            let options = ViewOptions { billboard, layers, ..look.options };
            // SAFETY: every device blends into these formats, and this one has dynamic rendering.
            self.views.push(unsafe { self.motes.add_view(target, options)? });
        }
        (self.look, self.target, self.size, self.frames) = (look, target, UVec2::ZERO, 0);
        Ok(())
    }

    /// Plays another effect with the same [`Needs`], from the start. After a failure, its own plays on.
    pub fn replace(&mut self, effect: Effect, ready: ReadyEffect) -> Result<()> {
        self.player.replace(&mut self.motes, effect, ready)?;
        for &view in &self.views {
            let mut options = self.motes.view_options(view)?;
            options.layers = options.layers.and(Some(self.player.id()));
            self.motes.set_view_options(view, options)?;
        }
        // The bloom may need other images, and the depth is of the old effect.
        (self.size, self.frames) = (UVec2::ZERO, 0);
        self.follow_effect();
        Ok(())
    }

    /// Goes over to an edit of its effect, with the same [`Needs`]. Returns whether the particles live
    /// on. If they cannot, or with `is_paused`, the present moment is played again.
    pub fn revise(&mut self, effect: Effect, ready: ReadyEffect, is_paused: bool) -> Result<bool> {
        // Only a trial shows whether there is room for several instances.
        if effect.instances > 1 && effect.live_count() > self.player.effect().live_count() {
            self.replace(effect, ready)?;
            self.player.stop(&mut self.motes)?;
            return Ok(false);
        }
        let blooms = |effect: &Effect| effect.post.bloom > 0.0;
        if blooms(&effect) != blooms(self.player.effect()) {
            self.size = UVec2::ZERO;
        }
        let lives_on = self.player.revise(&mut self.motes, effect, ready)? && !is_paused;
        if !lives_on {
            self.player.stop(&mut self.motes)?;
        }
        self.follow_effect();
        Ok(lives_on)
    }

    /// Has the next frame play the present moment again. If it is playing, and that would mean going
    /// far back, it goes to an earlier one.
    pub fn replay(&self, clock: &mut Clock) -> Result<()> {
        let seconds = clock.goal() - self.player.latest_start(&self.motes, clock.goal())?;
        if seconds > Clock::LONGEST_REPLAY && !clock.is_paused && clock.cycle.is_none() {
            clock.restart();
            clock.seek(warm_up_moment(self.player.effect()));
        }
        clock.hurry();
        Ok(())
    }

    /// Changes parameters that an instance can. With `is_paused`, no births are to come, so the
    /// present moment is played again to show them.
    pub fn set_parameters(&mut self, values: &[(&str, Value)], is_paused: bool) -> Result<()> {
        self.player.set_parameters(&mut self.motes, values)?;
        let effect = self.player.effect();
        if is_paused && values.iter().any(|(name, _)| effect.reach_of(name) == Reach::Births) {
            self.player.stop(&mut self.motes)?;
        }
        self.follow_effect();
        Ok(())
    }

    fn follow_effect(&mut self) {
        let effect = self.player.effect();
        self.scenery_count = effect.scenery().live_count();
        self.props.iter_mut().for_each(|props| props.arrange(effect));
        let post = self.look.post(effect).unwrap_or_default();
        self.post.iter_mut().for_each(|passes| passes.change(post));
    }

    /// Whether the latest finished frame is one that the window has shown in this look.
    pub fn has_own_stats(&self) -> bool {
        self.frames > FRAMES_IN_FLIGHT
    }

    /// Whether `auto` has chosen quads for a target that cannot do them justice.
    pub fn has_outgrown_eight_bits(&self) -> bool {
        let mut seen = self.views.iter().filter_map(|&view| self.motes.stats().view(view));
        self.post.is_none() && seen.any(|seen| seen.raster == Raster::Quads && seen.visible > 0)
    }

    /// Draws the effect at its busiest where nobody sees it, so that the driver has built
    /// every pipeline by the time it is needed. Some build one only when it first runs.
    pub fn warm_up(&mut self, size: UVec2) -> Result<()> {
        self.player.start(&mut self.motes, 0.0, 0.0)?;
        let image = self.vulkan.graphics.image("off screen", self.window_format, size)?;
        let mut frames = Frames::new(&self.vulkan)?;
        let (lens, time) = (self.player.effect().camera, warm_up_moment(self.player.effect()));
        while self.player.time() < time {
            frames.submit(None, |commands| {
                // A frame before may have drawn into it too.
                commands.barrier(image.attachment(), ImageUse::SPENT, ImageUse::DRAWN);
                self.record(commands, image.attachment(), &lens, time, time)
            })?;
        }
        frames.finish()?;
        self.frames = 0;
        // SAFETY: every frame has finished.
        Ok(unsafe { self.motes.frames_finished() }?)
    }

    fn resize(&mut self, size: UVec2) -> Result<()> {
        self.vulkan.wait_idle();
        let graphics = &self.vulkan.graphics;
        (self.light, self.depth) = (None, None);
        if self.target.depth == Image::DEPTH {
            self.depth = Some(DepthBuffer::new(graphics, size, self.target.reversed_depth)?);
        }
        if let Some(post) = &mut self.post {
            let light = self.light.insert(graphics.image("light", LIGHT, size)?);
            post.attach(&self.vulkan, light.attachment())?;
        }
        self.size = size;
        Ok(())
    }

    /// Each view that has any pixels, with its camera.
    fn cameras(&self, lens: &Lens) -> Vec<(ViewId, Camera)> {
        let size = uvec2(self.size.x / self.views.len() as u32, self.size.y);
        let aim = |(&view, index)| {
            let mut camera = Camera::from_lens(lens, size);
            camera.viewport.x = ((self.size.x - size.x) * index) as f32;
            (view, camera)
        };
        self.views.iter().zip(0_u32..).filter(|_| size.x > 0).map(aim).collect()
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
        let waits = self.depth.as_ref().is_some_and(|depth| !depth.is_drawn());
        self.player.approach(&mut self.motes, goal, if waits { 0.0 } else { stride })?;

        let color = self.player.effect().background.color;
        let (background, brightness) = match self.look.options.shading {
            Shading::Normal => ((color * color.w).with_w(1.0), 1.0),
            Shading::Overdraw => (Vec4::W, 0.0),
            _ => (Vec4::W, 1.0),
        };
        let frame = Frame {
            // The player has moved the instances' clocks already.
            seconds: 0.0,
            drawing: Drawing::All,
            views: &self.cameras(lens),
            color: self.light.as_ref().map_or(window, Image::attachment),
            depth: self.depth.as_mut(),
            background,
        };
        let props = |camera: &Camera| {
            self.props.iter().for_each(|props| props.draw(commands, camera, brightness));
        };
        self.frames += 1;
        // SAFETY: `Frames` has waited for the frame before last, and submits in order. The
        // attachments were made for the views' target, and at the size of their viewports.
        unsafe {
            self.player.record(&mut self.motes, commands, frame, props)?;
            if let Some(post) = &self.post {
                self.motes.begin_pass(commands.raw(), "post", None)?;
                post.record(commands, window);
                self.motes.end_pass(commands.raw())?;
            }
        }
        Ok(())
    }
}
