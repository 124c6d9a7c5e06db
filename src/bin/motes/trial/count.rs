//! Counts an effect's own particles, and scales it by what is counted.

use anyhow::Result;
use motes::{
    Effect, Raster, ViewOptions,
    glam::{DMat4, DVec3, UVec2},
    headless::{Renderer, Settings},
};

use super::Trial;

/// With this many particles in an instance, a forecast that is out by one is as good as a count.
const MANY: u64 = 10_000;

#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub alive: u64,
    pub visible: u64,
    pub spawned: u64,
    pub dropped: u64,
}

impl Counts {
    /// Those of the renderer's last frame, less the `scenery`'s.
    pub fn of(renderer: &Renderer, scenery: Self) -> Self {
        let (seen, stats) = (renderer.seen(), renderer.motes.stats());
        Self {
            alive: seen.alive.saturating_sub(scenery.alive),
            visible: seen.visible.saturating_sub(scenery.visible),
            spawned: stats.spawned.saturating_sub(scenery.spawned),
            dropped: stats.dropped.saturating_sub(scenery.dropped),
        }
    }
}

impl Trial<'_> {
    /// The scenery's part in the counts at `time`.
    pub fn scenery(&self, effect: &Effect, time: f64) -> Result<Counts> {
        if !effect.has_scenery() {
            return Ok(Counts::default());
        }
        let mut renderer = self.renderer(&effect.scenery(), time)?;
        renderer.frame_at(time)?;
        Ok(Counts::of(&renderer, Counts::default()))
    }

    /// Gives the effect `count` live particles, as their median over `times`, which are in order.
    pub fn scale(&self, effect: &mut Effect, count: u64, times: &[f64]) -> Result<()> {
        effect.scale_to_measured(count, |effect| {
            let are_many = count >= MANY * u64::from(effect.instances);
            let forecast =
                times.iter().map(|&time| effect.live_count_at(time).filter(|_| are_many));
            let forecast: Option<Vec<_>> = forecast.collect();
            let mut counts = forecast.map_or_else(|| self.census(effect, times), Ok)?;
            counts.sort_unstable();
            Ok(counts[counts.len() / 2])
        })
    }

    fn census(&self, effect: &Effect, times: &[f64]) -> Result<Vec<u64>> {
        let needs_picture = effect.collides_with_depth();
        let settings = Settings {
            size: if needs_picture { self.settings.size } else { UVec2::ONE },
            options: ViewOptions { raster: Raster::Quads, ..ViewOptions::default() },
            frame_rate: None,
            count_births: false,
            ..self.settings
        };
        let effect = if needs_picture { effect } else { &effect.without_scenery() };
        let trial = Trial { settings, ..*self };
        let scenery = trial.scenery(effect, times[times.len() / 2])?;
        let mut renderer = trial.renderer(effect, times[0])?;
        if !needs_picture {
            look_away(&mut renderer);
        }
        let alive = |&time: &f64| {
            renderer.frame_at(time)?;
            Ok(Counts::of(&renderer, scenery).alive)
        };
        times.iter().map(alive).collect()
    }
}

/// Puts every particle behind the camera.
pub fn look_away(renderer: &mut Renderer) {
    let camera = &mut renderer.views[0].1;
    camera.view = DMat4::from_translation(DVec3::Z * 1e10) * camera.view;
}
