//! `motes bench`: times frames with no window. `compare` shares its measuring and its reports.

mod baseline;
pub mod clock;
pub mod export;
mod page;
pub mod plan;
pub mod profiling;
pub mod report;
pub mod samples;
pub mod statistics;
pub mod sweep;
pub mod table;

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::value_parser;
use indicatif::ProgressBar;
use motes::{
    Effect, Raster, ViewOptions,
    glam::UVec2,
    headless::{Gpu, Picture},
};

use self::{
    baseline::Baseline,
    clock::Clock,
    export::{ExportArgs, ImageFile},
    plan::{Plan, Stretch},
    profiling::profiled,
    report::{Case, Report},
    samples::{Samples, VertexStage},
    sweep::{Subject, Sweep},
    table::Style,
};
use crate::{
    output::{self, Claims},
    scene::{self, DeviceArgs},
    trial::{Counts, STEP, light, progress_bar},
};

/// The flags that `bench` and `compare` share.
#[derive(clap::Args, Debug)]
pub struct TimingArgs {
    /// Measured frames for each case [default: 15 on a CPU, 60 on a GPU]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=100_000))]
    frames: Option<u32>,
    /// Frames discarded before those
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u32).range(..=100_000))]
    warmup: u32,
    /// The size of the target, in pixels
    #[arg(long, value_name = "WxH", default_value = "1920x1080", value_parser = scene::parse_resolution)]
    resolution: UVec2,
    /// The seed of the effect's random numbers
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    device: DeviceArgs,
    #[command(flatten)]
    pub exports: ExportArgs,
}

impl TimingArgs {
    /// Opens the device, and starts a report on it.
    pub fn open(&self) -> Result<(Gpu, Plan, Report)> {
        let gpu = self.device.open()?;
        let frames = self.frames.unwrap_or(if gpu.info().is_cpu() { 15 } else { 60 });
        let Self { resolution, seed, warmup, .. } = *self;
        let (tuning, clock) = (self.device.tuning(), Clock::of(&gpu)?);
        let plan = Plan { resolution, seed, tuning, warmup, frames, clock };
        let report = Report::new(&gpu, &plan, &self.device);
        Ok((gpu, plan, report))
    }
}

#[derive(clap::Args, Debug)]
pub struct Args {
    #[command(flatten)]
    sweep: Sweep,
    #[command(flatten)]
    timing: TimingArgs,
    /// Save the last timed frame of the last case, as .png or .exr
    #[arg(long, value_name = "FILE")]
    image: Option<PathBuf>,
    /// Also measure the device's copy bandwidth, and show the simulation's share of it
    #[arg(long)]
    bandwidth: bool,
    /// Fail if a case is slower than in this file from --json
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// The percentage by which a case may be slower than its baseline, beyond the noise
    #[arg(long, value_name = "PERCENT", default_value_t = 10, requires = "baseline")]
    tolerance: u32,
}

/// Cases are interleaved in batches of this many frames: drift then touches all alike, yet caches are mostly warm.
const BATCH: u32 = 5;
/// Each interleaved case holds its own particles and target, which bounds how many there are.
const PARTICLES_AT_ONCE: u64 = 6_000_000;
const CASES_AT_ONCE: u64 = 6;

impl Args {
    pub fn run(self) -> Result<()> {
        let mut claims = Claims::default();
        let mut subjects = self.sweep.subjects(&mut claims)?;
        let baseline = self.baseline.as_deref().map(Baseline::load).transpose()?;
        let mut exports = self.timing.exports.claim(&mut claims, self.baseline.as_deref())?;
        let renewal = self.baseline.as_deref().and_then(|path| exports.withhold(path));
        let image =
            self.image.as_deref().map(|path| ImageFile::claim(&mut claims, path)).transpose()?;
        let (gpu, plan, mut report) = self.timing.open()?;

        let views = self.sweep.views(gpu.info().features);
        let cases = subjects.iter().flat_map(|subject| {
            let (name, effect, overrides) = (&subject.name, &subject.effect, &subject.overrides);
            views.iter().map(|view| Case::new(name, effect, overrides, view, &plan))
        });
        let cases: Vec<_> = cases.collect();
        baseline.iter().try_for_each(|baseline| baseline.admit(&report, &cases))?;

        let mut stretches = Vec::new();
        for Subject { name, overrides, effect } in &mut subjects {
            let name = Style::Terminal.text(name);
            let stretch = plan.stage(&gpu, effect, overrides.count);
            let stretch = stretch.with_context(|| format!("cannot run {name}"))?;
            if stretch.start + STEP < effect.settle_time()
                && effect.presumed_moment() < effect.settle_time()
            {
                let start = stretch.start;
                output::remark(format!(
                    "warning: {name} is timed at {start:.1} s, before it is full"
                ));
            }
            stretches.push(stretch);
        }

        let each = plan.warmup + plan.frames + profiled_frames(&plan);
        let bar = progress_bar("", "frames", cases.len() as u64 * u64::from(each))?;
        let (mut results, mut last) = (Vec::new(), None);
        for (subject, stretch) in subjects.iter().zip(stretches) {
            let name = Style::Terminal.text(&subject.name);
            bar.set_message(name.clone());
            let at_once = PARTICLES_AT_ONCE / subject.effect.live_count().max(1);
            for views in views.chunks(at_once.clamp(1, CASES_AT_ONCE) as usize) {
                let (samples, picture) =
                    measure(&gpu, &subject.effect, stretch, views, &plan, &bar)
                        .with_context(|| format!("cannot run {name}"))?;
                results.extend(samples);
                last = picture;
            }
        }
        drop(bar);
        report.runs =
            results.into_iter().zip(cases).map(|(samples, case)| samples.into_run(case)).collect();
        report.device.copy_bytes_per_second =
            self.bandwidth.then(|| gpu.copy_bandwidth()).transpose()?;

        image.zip(last).map(|(image, picture)| image.save(&picture)).transpose()?;
        exports.publish(&report, |style| report.page(style))?;
        let tolerance = f64::from(self.tolerance) / 100.0;
        baseline.iter().try_for_each(|baseline| baseline.judge(&report, tolerance))?;
        renewal.map_or(Ok(()), |output| output.finish(|file| export::json(&report, file)))
    }
}

fn profiled_frames(plan: &Plan) -> u32 {
    if plan.clock == Clock::Device { plan.frames.div_ceil(2) } else { 0 }
}

/// Times `effect` through each of `views`. Also returns the last one's last timed frame.
fn measure(
    gpu: &Gpu,
    effect: &Effect,
    stretch: Stretch,
    views: &[ViewOptions],
    plan: &Plan,
    bar: &ProgressBar,
) -> Result<(Vec<Samples>, Option<Picture>)> {
    let counted = |frames: u32| (0..frames).inspect(|_| bar.inc(1));
    let mut cases = Vec::new();
    for &view in views {
        let mut renderer = plan.renderer(gpu, effect, stretch, view)?;
        counted(plan.warmup).try_for_each(|_| renderer.frame(STEP).map(drop))?;
        cases.push((renderer, Samples::default()));
    }
    for done in (0..plan.frames).step_by(BATCH as usize) {
        for (renderer, samples) in &mut cases {
            for _ in counted(BATCH.min(plan.frames - done)) {
                let time = renderer.frame(STEP)?;
                samples.add_frame(time, plan.clock, Counts::of(renderer, stretch.scenery));
            }
        }
    }

    let mut picture = None;
    for (renderer, samples) in &mut cases {
        picture = Some(samples.add_picture(renderer)?);
        // Timing its passes could tip `auto` the other way.
        let (view, raster) = (renderer.views[0].0, renderer.seen().raster);
        let options = ViewOptions { raster, ..renderer.motes.view_options(view)? };
        renderer.motes.set_view_options(view, options)?;
        let draws_quads = raster == Raster::Quads;
        let stage = draws_quads.then(|| VertexStage::new(renderer)).transpose()?;
        for _ in counted(profiled_frames(plan)) {
            let (_, passes) = profiled(renderer, |renderer| renderer.frame(STEP))?;
            samples.add_passes(renderer, &passes);
            stage.as_ref().map(|stage| stage.sample(renderer, samples)).transpose()?;
        }
        if draws_quads {
            samples.light_lost = light::lost_by_quads(renderer)?;
        }
    }
    Ok((cases.into_iter().map(|(_, samples)| samples).collect(), picture))
}
