//! Runs effects off screen: to scale them, to judge them, and to have their pipelines built.

use anyhow::Result;
use ash::vk;
use motes::{
    Effect, Tuning,
    glam::UVec2,
    headless::{Gpu, GpuOptions, Precision, Settings},
};

use crate::{
    scene::Overrides,
    trial::{Purpose, Trial, light},
    viewer::show::{Look, Show, warm_up_moment},
    vulkan::Vulkan,
};

/// What stays the same from one order to the next.
pub struct Staging {
    pub vulkan: Vulkan,
    /// A software driver compiles shaders on its only queue, which would hold up the window. A second
    /// device, opened with these options, leaves them in the driver's cache on disk instead.
    pub second_device: Option<GpuOptions>,
    pub window_format: vk::Format,
    /// Those that the window cannot change.
    pub overrides: Overrides,
    pub seed: u64,
    pub tuning: Option<Tuning>,
}

impl Staging {
    /// Applies the overrides and the count.
    pub fn adapt(
        &self,
        effect: &mut Effect,
        count: Option<u64>,
        look: Look,
        size: UVec2,
    ) -> Result<()> {
        Overrides { count, ..self.overrides.clone() }.apply(effect)?;
        let Some(count) = count else { return Ok(()) };
        let trial = self.trial(look, size);
        let moment = trial.moment(effect, Purpose::Picture)?;
        trial.scale(effect, count, &[moment])
    }

    /// Says how much light `effect` loses in `look`, if there is room to find out.
    pub fn caveat(&self, effect: &Effect, look: Look, size: UVec2) -> Option<String> {
        if !look.forces_quads() {
            return None;
        }
        let mut renderer = self.trial(look, size).renderer(effect, warm_up_moment(effect)).ok()?;
        light::caveat(light::lost_by_quads(&mut renderer).ok()??)
    }

    /// Makes a show only for the pipelines that it leaves in a cache. Returns the look it settled on.
    pub fn fill_cache(&self, effect: &Effect, look: Look, size: UVec2) -> Result<Look> {
        let second =
            self.second_device.as_ref().map(|it| Vulkan::new(Gpu::new(it)?)).transpose()?;
        let vulkan = second.as_ref().unwrap_or(&self.vulkan);
        Ok(self.show_on(vulkan, effect.clone(), look, size)?.look)
    }

    /// A show that has been warmed up for the window.
    pub fn show(&self, effect: Effect, look: Look, size: UVec2) -> Result<Show> {
        let show = self.show_on(&self.vulkan, effect, look, size)?;
        // A software driver compiles a pipeline when it first runs, so building more gains nothing.
        if !self.vulkan.gpu().info().is_cpu() {
            show.motes.loader().warm_up()?;
        }
        Ok(show)
    }

    fn show_on(&self, vulkan: &Vulkan, effect: Effect, look: Look, size: UVec2) -> Result<Show> {
        let mut show = Show::new(vulkan, self.window_format, effect, look, self.seed, self.tuning)?;
        show.warm_up(size)?;
        if show.has_outgrown_eight_bits() {
            show.dress(Look { chose_quads: true, ..look })?;
            show.warm_up(size)?;
        }
        Ok(show)
    }

    fn trial(&self, look: Look, size: UVec2) -> Trial<'_> {
        let settings = Settings {
            size,
            precision: Precision::Half,
            seed: self.seed,
            options: look.options,
            tuning: self.tuning,
            count_vertices: false,
            ..Settings::default()
        };
        Trial { gpu: self.vulkan.gpu(), settings }
    }
}
