//! What only running an effect can tell: when it shows much, how many particles it has, and what
//! its light comes to.

mod count;
pub mod light;
mod moment;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use motes::{
    Effect,
    headless::{Gpu, Renderer, Settings},
};

pub use self::{
    count::{Counts, look_away},
    moment::Purpose,
};

/// One step of the simulation, in seconds. A benchmark's frames are one apart.
pub const STEP: f64 = 1.0 / 60.0;

/// Runs effects as a command is going to.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub gpu: &'a Gpu,
    pub settings: Settings,
}

impl Trial<'_> {
    /// A renderer whose clock reads `time`. A bar on the terminal shows the way there.
    pub fn renderer(&self, effect: &Effect, time: f64) -> Result<Renderer> {
        let bar = progress_bar("simulating", "s", 0)?;
        let show = |done: f64, all: f64| {
            bar.update(|bar| {
                bar.set_len(all.ceil() as u64);
                bar.set_pos(done as u64);
            });
        };
        Ok(Renderer::with_progress(self.gpu, effect, &Settings { time, ..self.settings }, show)?)
    }
}

/// A bar on the terminal that counts to `length`, and goes when it is dropped.
pub fn progress_bar(task: &'static str, unit: &str, length: u64) -> Result<ProgressBar> {
    let template = format!("{{msg}} {{wide_bar}} {{pos}}/{{len}} {unit}, {{elapsed}}");
    let bar = ProgressBar::new(length).with_style(ProgressStyle::with_template(&template)?);
    Ok(bar.with_message(task).with_finish(ProgressFinish::AndClear))
}
