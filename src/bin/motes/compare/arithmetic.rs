//! Measures each mode's arithmetic in the vertex shader, apart from the rest of the vertex stage.

use anyhow::Result;
use motes::{
    Billboard,
    headless::{Arithmetic, Gpu, VertexProbe},
};

use super::slope::Stretch;
use crate::bench::{
    plan::{Plan, raise_clocks},
    progress_bar,
    report::Control,
    samples::Samples,
    statistics::{Pairing, Ratio},
};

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
    let mut draws = Draws::new(gpu, &subjects)?;
    let slopes = draws.slopes(&subjects, plan.frames)?;

    let net = |subject: usize| -> Vec<_> {
        let rounds = slopes[subject].iter().zip(&slopes[0]);
        rounds.map(|(whole, looping)| (whole - looping).max(LEAST_NS)).collect()
    };
    for ((samples, &mode), subject) in samples.iter_mut().zip(modes).zip(REFERENCES.len()..) {
        samples.shader_ns_per_vertex = net(subject);
        samples.add_statistics(draws.probe.statistics(mode)?);
    }
    Ok(Ratio::of(&net(1).into(), &net(2).into(), Pairing::Interleaved).into())
}

/// Draws of just enough vertices to time.
struct Draws {
    probe: VertexProbe,
    vertices: u32,
}

impl Draws {
    /// A draw this long fills any device, and spans many ticks of its clock.
    const LEAST_MS: f64 = 0.25;
    const MOST_VERTICES: u32 = 3 << 23;
    /// Whatever disturbs a draw lengthens it, so the best of a few is kept.
    const TRIES: u32 = 3;

    fn new(gpu: &Gpu, subjects: &[Arithmetic]) -> Result<Self> {
        let mut draws = Self { probe: VertexProbe::new(gpu)?, vertices: 3 };
        // The device idles while pipelines are built, so that comes first.
        subjects.iter().try_for_each(|&subject| draws.ms(subject, 1).map(drop))?;
        let overhead_ms = draws.ms(Arithmetic::Nothing, 1)?;
        // Higher clocks shorten the draw, so it is sized again once they are up.
        draws.grow(overhead_ms + Self::LEAST_MS)?;
        raise_clocks(gpu, || draws.probe.time(subjects[1], draws.vertices, 64))?;
        draws.grow(overhead_ms + Self::LEAST_MS)?;
        Ok(draws)
    }

    fn grow(&mut self, wanted_ms: f64) -> Result<()> {
        while self.vertices < Self::MOST_VERTICES && self.ms(Arithmetic::Nothing, 1)? < wanted_ms {
            self.vertices *= 2;
        }
        Ok(())
    }

    fn ms(&mut self, subject: Arithmetic, repeats: u32) -> Result<f64> {
        (0..Self::TRIES).try_fold(f64::INFINITY, |best, _| {
            Ok(best.min(self.probe.time(subject, self.vertices, repeats)?))
        })
    }

    /// For each subject, the nanoseconds that one repeat added to a vertex in each round.
    fn slopes(&mut self, subjects: &[Arithmetic], rounds: u32) -> Result<Vec<Vec<f64>>> {
        let bar = progress_bar(rounds.into())?.with_message("timing the shaders");
        let mut turns = Vec::new();
        for (index, &subject) in subjects.iter().enumerate() {
            let stretch = Stretch::find(VertexProbe::MAX_REPEATS, |count| self.ms(subject, count))?;
            turns.push((index, subject, stretch));
        }
        let mut slopes = vec![Vec::new(); subjects.len()];
        for _ in bar.wrap_iter(0..rounds) {
            for &(index, subject, stretch) in &turns {
                let ms = stretch.slope(|count| self.ms(subject, count))?;
                slopes[index].push(ms * 1e6 / f64::from(self.vertices));
            }
            // No subject always comes first, or always follows the same other.
            turns.reverse();
        }
        Ok(slopes)
    }
}
