//! What all the cases of one command share, and how each is made ready to be timed.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use motes::{
    Effect, Tuning, ViewOptions,
    glam::UVec2,
    headless::{Gpu, Precision, Renderer, Settings},
};

use super::clock::Clock;
use crate::trial::{Counts, Purpose, STEP, Trial};

pub struct Plan {
    pub resolution: UVec2,
    pub seed: u64,
    pub tuning: Option<Tuning>,
    pub warmup: u32,
    pub frames: u32,
    pub clock: Clock,
}

/// The stretch of an effect's time that is measured.
#[derive(Clone, Copy)]
pub struct Stretch {
    pub start: f64,
    pub scenery: Counts,
}

impl Plan {
    fn settings(&self) -> Settings {
        Settings {
            size: self.resolution,
            precision: Precision::Half,
            seed: self.seed,
            tuning: self.tuning,
            ..Settings::default()
        }
    }

    /// Chooses when to time `effect`, and gives it `count` live particles then.
    pub fn stage(&self, gpu: &Gpu, effect: &mut Effect, count: Option<u64>) -> Result<Stretch> {
        /// The count is taken in at most this many of the timed frames.
        const COUNTED: u32 = 15;
        let trial = Trial { gpu, settings: self.settings() };
        // On a step, so that each frame takes exactly one.
        let start = (trial.moment(effect, Purpose::Timing)? / STEP).round() * STEP;
        let counted = self.frames.min(COUNTED);
        let frame = |index| self.warmup + 1 + (2 * index + 1) * self.frames / (2 * counted);
        let times: Vec<_> =
            (0..counted).map(|index| start + f64::from(frame(index)) * STEP).collect();
        if let Some(count) = count {
            let remedy =
                "cannot meet --count over the timed frames, of which --frames sets the span";
            trial.scale(effect, count, &times).context(remedy)?;
        }
        Ok(Stretch { start, scenery: trial.scenery(effect, times[times.len() / 2])? })
    }

    /// A renderer at the start of `stretch`.
    pub fn renderer(
        &self,
        gpu: &Gpu,
        effect: &Effect,
        stretch: Stretch,
        options: ViewOptions,
    ) -> Result<Renderer> {
        let settings = Settings { time: stretch.start, options, learns: true, ..self.settings() };
        let mut renderer = Renderer::new(gpu, effect, &settings)?;
        raise_clocks(gpu, || renderer.frame(0.0))?;
        renderer.settle()?;
        Ok(renderer)
    }
}

/// Keeps a GPU busy with `work`. It idles at a low clock, which a few short frames do not raise.
pub fn raise_clocks<T>(gpu: &Gpu, mut work: impl FnMut() -> motes::Result<T>) -> Result<()> {
    let start = Instant::now();
    while !gpu.info().is_cpu() && start.elapsed() < Duration::from_millis(250) {
        work()?;
    }
    Ok(())
}
