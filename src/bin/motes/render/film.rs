//! Draws a range of frames, and has other threads encode them meanwhile.

use std::{collections::VecDeque, num::NonZero, ops::Range, panic, thread};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish};
use motes::headless::{Picture, Renderer};

use crate::post::Offline;

/// The pictures that are being encoded take about this much memory at most.
const BYTES_IN_HAND: usize = 256 << 20;

pub struct Film {
    pub fps: f64,
    pub frames: Range<u32>,
    /// Whether no frame so far has had a particle in view.
    pub is_empty: bool,
    source: Offline,
    /// The moment of frame 0.
    start: f64,
}

impl Film {
    pub fn new(source: Offline, start: f64, fps: f64, frames: Range<u32>) -> Self {
        Self { fps, frames, is_empty: true, source, start }
    }

    pub fn renderer(&self) -> &Renderer {
        &self.source.renderer
    }

    /// Runs `encode` on each frame's number and picture, several at once, and hands the results to
    /// `take` in order.
    pub fn develop<T: Send>(
        &mut self,
        encode: impl Fn(u32, Picture) -> Result<T> + Sync,
        mut take: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let progress = match self.frames.len() {
            1 => ProgressBar::hidden(),
            count => ProgressBar::new(count as u64).with_finish(ProgressFinish::AndClear),
        };
        let mut collect = |job: thread::ScopedJoinHandle<Result<T>>| {
            progress.inc(1);
            take(job.join().unwrap_or_else(|panic| panic::resume_unwind(panic))?)
        };
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let encode = &encode;
        thread::scope(|scope| {
            let mut jobs = VecDeque::new();
            for frame in self.frames.clone() {
                self.source.renderer.frame_at(self.start + f64::from(frame) / self.fps)?;
                self.is_empty &= self.renderer().seen().visible == 0;
                let picture = self.source.picture()?;
                if jobs.len() >= cores.min(BYTES_IN_HAND / size_of_val(&*picture.pixels)) {
                    jobs.pop_front().map(&mut collect).transpose()?;
                }
                jobs.push_back(scope.spawn(move || encode(frame, picture)));
            }
            jobs.into_iter().try_for_each(collect)
        })
    }
}
