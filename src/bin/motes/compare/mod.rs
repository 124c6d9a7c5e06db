//! `motes compare`: what billboard modes cost, on the same particles and in turn.

mod arithmetic;
mod lettering;
mod shaders;
mod sheet;
mod slope;
mod verdict;

use std::{path::PathBuf, time::Instant};

use anyhow::{Result, ensure};
use clap::error::ErrorKind;
use motes::{Basis, Billboard, Expansion, Raster, ViewOptions, headless::Renderer};

use crate::{
    bench::{
        TimingArgs,
        clock::Clock,
        export::ImageFile,
        plan::Plan,
        profiling::profiled,
        report::{Case, Comparison, Metric},
        samples::{Samples, VertexStage},
        statistics::{Pairing, Ratio},
        sweep::{Choice, short_name},
    },
    output::Claims,
    scene::{self, Overrides},
    trial::{Counts, STEP, progress_bar},
};

#[derive(clap::Args, Debug)]
#[command(mut_arg("billboard", |flag| flag.help("One more mode to compare")))]
pub struct Args {
    /// Two or more billboard modes, or all; each is held against the first
    #[arg(value_name = "MODE", required = true, value_delimiter = ',')]
    modes: Vec<Choice<Billboard>>,
    /// A built-in name or an effect file
    #[arg(long, default_value = "dust")]
    effect: String,
    #[command(flatten)]
    overrides: Overrides,
    /// The rasteriser: quads, compute or auto. Only quads have a cost for each vertex
    #[arg(long, default_value = "quads")]
    raster: Raster,
    /// Where the quad path works out orientation: vertex, compute or all
    #[arg(long, value_delimiter = ',', default_value = "all")]
    basis: Vec<Choice<Basis>>,
    #[command(flatten)]
    timing: TimingArgs,
    /// Draw the modes side by side under a wide lens and a rolled camera, as .png or .exr
    #[arg(long, value_name = "FILE")]
    image: Option<PathBuf>,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let mut modes = Choice::expand(&self.modes, &Billboard::ALL);
        modes.extend(self.overrides.billboard);
        if modes.len() < 2 {
            let advice = "give two or more modes, such as `view-space spherical`, or `all`\n";
            clap::Error::raw(ErrorKind::TooFewValues, advice).exit();
        }
        let mut effect = scene::load(&self.effect)?;
        self.overrides.apply(&mut effect)?;
        let mut claims = Claims::default();
        claims.read_effect(&self.effect, &effect);
        let exports = self.timing.exports.claim(&mut claims, None)?;
        let image =
            self.image.as_deref().map(|path| ImageFile::claim(&mut claims, path)).transpose()?;
        let (gpu, plan, mut report) = self.timing.open()?;
        let remedy = "time whole frames with `motes bench --billboard`";
        ensure!(plan.clock == Clock::Device, "{}: {remedy}", Clock::CAVEAT);

        let stretch = plan.stage(&gpu, &mut effect, self.overrides.count)?;
        let views = self.views(&modes);
        let renderer = plan.renderer(&gpu, &effect, stretch, views[0])?;
        let mut samples = interleave(renderer, &views, &plan, stretch.scenery)?;
        for (samples, views) in samples.chunks_mut(modes.len()).zip(views.chunks(modes.len())) {
            if views[0].basis == Basis::Vertex {
                report.control = Some(arithmetic::measure(&gpu, &modes, &plan, samples)?);
            }
            report.ratios.extend(ratios(&modes, views[0].basis, samples));
        }
        let name = short_name(&self.effect);
        let cases =
            views.iter().map(|view| Case::new(&name, &effect, &self.overrides, view, &plan));
        report.runs =
            samples.into_iter().zip(cases).map(|(samples, case)| samples.into_run(case)).collect();

        if let Some(image) = image {
            image.save(&sheet::draw(&gpu, &modes, plan.tuning)?)?;
        }
        exports.publish(&report, |style| verdict::page(&report, style))
    }

    /// Every mode with the first basis, and then with the next.
    fn views(&self, modes: &[Billboard]) -> Vec<ViewOptions> {
        let (raster, exact_corners) = (self.raster, self.raster == Raster::Quads);
        let bases = match raster {
            Raster::Compute => vec![Basis::Compute],
            _ => Choice::expand(&self.basis, &[Basis::Vertex, Basis::Compute]),
        };
        let shared = ViewOptions {
            raster,
            exact_corners,
            expansion: Expansion::Indexed,
            ..Default::default()
        };
        let view = |basis, mode| ViewOptions { basis, billboard: Some(mode), ..shared };
        bases.iter().flat_map(|&basis| modes.iter().map(move |&mode| view(basis, mode))).collect()
    }
}

/// Each round simulates one step and draws it through every view, so that all see the very same
/// particles. The step's time, which no mode changes, counts toward each view's frame.
fn interleave(
    mut renderer: Renderer,
    views: &[ViewOptions],
    plan: &Plan,
    scenery: Counts,
) -> Result<Vec<Samples>> {
    let renderer = &mut renderer;
    let rounds = plan.warmup + plan.frames;
    let bar = progress_bar("comparing", "frames", u64::from(rounds) * views.len() as u64)?;
    let (id, layers) = (renderer.views[0].0, Some(renderer.effect));
    let choose = |renderer: &mut Renderer, view: &ViewOptions| {
        renderer.motes.set_view_options(id, ViewOptions { layers, ..*view })
    };
    // Even an empty draw costs a software driver more with one mode's pipeline than with another's.
    let mut stages = Vec::new();
    for view in views {
        choose(renderer, view)?;
        stages.push(VertexStage::new(renderer)?);
    }
    let mut kept: Vec<_> = views.iter().map(|_| Samples::default()).collect();
    let mut discarded = Samples::default();
    let mut order: Vec<_> = (0..views.len()).collect();
    for round in 0..rounds {
        let start = Instant::now();
        let ((), step) = profiled(renderer, |renderer| renderer.advance(STEP))?;
        let step_wall_ms = start.elapsed().as_secs_f64() * 1e3;
        let step: Vec<_> =
            step.into_iter().filter(|pass| pass.view.is_none() && pass.name != "opaque").collect();
        for &index in &order {
            let samples = if round < plan.warmup { &mut discarded } else { &mut kept[index] };
            choose(renderer, &views[index])?;
            let mut time = renderer.frame(0.0)?;
            time.gpu_ms += step.iter().map(|pass| pass.ms).sum::<f64>();
            time.wall_ms += step_wall_ms;
            samples.add_frame(time, plan.clock, Counts::of(renderer, scenery));
            if round + 1 == rounds {
                samples.add_picture(renderer)?;
            }
            let passes = match renderer.seen().raster {
                Raster::Quads => stages[index].sample(renderer, samples)?,
                _ => profiled(renderer, |renderer| renderer.frame(0.0))?.1,
            };
            samples.add_passes(renderer, &[&step[..], &passes].concat());
            bar.inc(1);
        }
        // No view always comes first, or always follows the same other.
        order.reverse();
    }
    Ok(kept)
}

/// Each mode over the first, in whatever both have measurements of.
fn ratios(modes: &[Billboard], basis: Basis, samples: &[Samples]) -> Vec<Comparison> {
    let mut ratios = Vec::new();
    for (mode, other) in modes.iter().zip(samples).skip(1) {
        for metric in Metric::ALL {
            let [a, b] = [&samples[0], other].map(|samples| match metric {
                Metric::Shader => samples.shader_ns_per_vertex.clone(),
                Metric::Vertex => samples.ns_per_vertex.clone(),
                Metric::Particle => samples.ns_per_particle.clone(),
                Metric::Frame => samples.frame_ms.clone(),
            });
            if !a.is_empty() && !b.is_empty() {
                let ratio = Ratio::of(&a.into(), &b.into(), Pairing::Interleaved);
                let (a, b, basis) = (modes[0].name(), mode.name(), basis.name());
                ratios.push(Comparison { a, b, basis, metric, ratio });
            }
        }
    }
    ratios
}
