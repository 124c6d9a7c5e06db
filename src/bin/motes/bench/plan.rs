//! What all the cases of one command share, and how each is made ready to be timed.

use std::time::{Duration, Instant};

use anyhow::Result;
use motes::{
    Effect, Tuning, ViewOptions,
    glam::UVec2,
    headless::{Gpu, Precision, Renderer, Settings},
};

use crate::scene;

/// The simulated seconds from one frame to the next.
pub const STEP: f64 = 1.0 / 60.0;

pub struct Plan {
    pub resolution: UVec2,
    pub seed: u64,
    pub tuning: Option<Tuning>,
    pub warmup: u32,
    pub frames: u32,
}

impl Plan {
    /// A renderer at the start of the stretch of time that is measured.
    pub fn renderer(&self, gpu: &Gpu, effect: &Effect, options: ViewOptions) -> Result<Renderer> {
        let settings = Settings {
            size: self.resolution,
            precision: Precision::Half,
            seed: self.seed,
            // On a step, so that each frame takes exactly one.
            time: (scene::fullest_time(effect) / STEP).round() * STEP,
            options,
            tuning: self.tuning,
            learns: true,
            ..Settings::default()
        };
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
