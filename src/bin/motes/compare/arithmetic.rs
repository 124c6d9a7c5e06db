//! Measures each mode's arithmetic in the vertex shader, apart from the rest of the vertex stage.

use anyhow::Result;
use motes::{
    Billboard,
    headless::{Arithmetic, Gpu, VertexProbe},
};

use super::slope::Stretch;
use crate::bench::{
    plan::{Plan, raise_clocks},
    report::Control,
    samples::Samples,
    statistics::{Pairing, Ratio},
};
use crate::trial::progress_bar;

/// The loop alone, which is taken off the others; then the control, without its load and with it.
const REFERENCES: [Arithmetic; 3] = [
    Arithmetic::Nothing,
    Arithmetic::Corner(Billboard::ViewSpace),
    Arithmetic::LoadedCorner(Billboard::ViewSpace),
];

/// Noise can leave a difference of times at nothing or less, which would have no ratio.
const LEAST_NS: f64 = 1e-6;

/// Adds each mode's figures to its `samples`, and returns how the control fared beside them.
pub fn measure(
    gpu: &Gpu,
    modes: &[Billboard],
    plan: &Plan,
    samples: &mut [Samples],
) -> Result<Control> {
    let corners = modes.iter().copied().map(Arithmetic::Corner);
    let subjects: Vec<_> = REFERENCES.into_iter().chain(corners).collect();
    let bar = progress_bar("timing the shaders", "frames", plan.frames.into())?;
    let mut draws = Draws::new(gpu, &subjects)?;
    let mut trials: Vec<_> =
        subjects.iter().map(|&subject| draws.trial(subject)).collect::<Result<_>>()?;
    bar.wrap_iter(0..plan.frames).try_for_each(|_| draws.round(&mut trials))?;

    let net = |subject: usize| -> Vec<_> {
        let rounds = trials[subject].slopes.iter().zip(&trials[0].slopes);
        rounds.map(|(whole, looping)| (whole - looping).max(LEAST_NS)).collect()
    };
    for ((samples, &mode), subject) in samples.iter_mut().zip(modes).zip(REFERENCES.len()..) {
        samples.shader_ns_per_vertex = net(subject);
        samples.add_statistics(draws.probe.statistics(mode)?);
    }
    Ok(Ratio::of(&net(1).into(), &net(2).into(), Pairing::Interleaved).into())
}

/// How one subject is timed.
struct Trial {
    subject: Arithmetic,
    stretch: Stretch,
    vertices: u32,
    /// The nanoseconds that one repeat added to a vertex, in each round so far.
    slopes: Vec<f64>,
}

/// Draws that are just long enough to time. A longer one is seldom left undisturbed.
struct Draws {
    probe: VertexProbe,
}

impl Draws {
    /// A draw this much longer than one triangle's fills any device, and spans many ticks of its clock.
    const LEAST_MS: f64 = 0.25;
    const MOST_VERTICES: u32 = 3 << 23;
    /// Whatever disturbs a draw lengthens it, so the best of a few is kept.
    const TRIES: u32 = 6;

    fn new(gpu: &Gpu, subjects: &[Arithmetic]) -> Result<Self> {
        let mut draws = Self { probe: VertexProbe::new(gpu)? };
        // The device idles while pipelines are built, so that comes first.
        subjects.iter().try_for_each(|&subject| draws.ms(subject, 3, 1).map(drop))?;
        let vertices = draws.enough_vertices(Arithmetic::Nothing, 1)?;
        raise_clocks(gpu, || draws.probe.time(Arithmetic::Nothing, vertices, 64))?;
        Ok(draws)
    }

    fn ms(&mut self, subject: Arithmetic, vertices: u32, repeats: u32) -> Result<f64> {
        (0..Self::TRIES).try_fold(f64::INFINITY, |best, _| {
            Ok(best.min(self.probe.time(subject, vertices, repeats)?))
        })
    }

    fn enough_vertices(&mut self, subject: Arithmetic, repeats: u32) -> Result<u32> {
        let mut vertices = 3;
        let wanted_ms = self.ms(subject, vertices, repeats)? + Self::LEAST_MS;
        while vertices < Self::MOST_VERTICES && self.ms(subject, vertices, repeats)? < wanted_ms {
            vertices *= 2;
        }
        Ok(vertices)
    }

    fn trial(&mut self, subject: Arithmetic) -> Result<Trial> {
        let at_floor = self.enough_vertices(subject, 1)?;
        let stretch =
            Stretch::find(VertexProbe::MAX_REPEATS, |repeats| self.ms(subject, at_floor, repeats))?;
        let vertices = self.enough_vertices(subject, stretch.start)?;
        Ok(Trial { subject, stretch, vertices, slopes: Vec::new() })
    }

    /// Adds a slope to each trial. They take turns within the round, so that each one's best draws
    /// come from the same quiet moment.
    fn round(&mut self, trials: &mut [Trial]) -> Result<()> {
        let mut best = vec![[f64::INFINITY; 2]; trials.len()];
        let mut order: Vec<_> = (0..trials.len()).collect();
        for _ in 0..Self::TRIES {
            for &index in &order {
                let Trial { subject, stretch, vertices, .. } = trials[index];
                for (ms, repeats) in best[index].iter_mut().zip(stretch.ends()) {
                    *ms = ms.min(self.probe.time(subject, vertices, repeats)?);
                }
            }
            // No subject always comes first, or always follows the same other.
            order.reverse();
        }
        for (trial, ms) in trials.iter_mut().zip(best) {
            trial.slopes.push(trial.stretch.slope(ms) * 1e6 / f64::from(trial.vertices));
        }
        Ok(())
    }
}
