//! Draws a range of frames, and has other threads encode them meanwhile.

use std::{collections::VecDeque, num::NonZero, ops::Range, panic, thread};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish};
use motes::{
    Effect,
    headless::{Picture, Renderer},
};

use super::motion::MotionPass;
use crate::{post::Offline, trial::Trial};

/// The pictures that are being encoded take about this much memory at most.
const BYTES_IN_HAND: usize = 256 << 20;

/// Some frames, and their moments.
#[derive(Clone)]
pub struct Reel {
    /// The moment of frame 0.
    pub start: f64,
    pub fps: f64,
    pub frames: Range<u32>,
}

impl Reel {
    pub fn time(&self, frame: u32) -> f64 {
        self.start + f64::from(frame) / self.fps
    }

    pub fn first_time(&self) -> f64 {
        self.time(self.frames.start)
    }
}

pub struct Shot {
    pub frame: u32,
    pub picture: Picture,
    /// See [`MotionPass::picture`].
    pub motion: Option<Picture>,
}

impl Shot {
    /// In metres along the line of sight.
    pub fn depths(&self) -> Vec<f32> {
        /// That of an empty pixel.
        const FAR: f32 = 1e10;
        self.means(2, FAR)
    }

    /// In pixels a frame: to the right, and up.
    pub fn velocities(&self) -> [Vec<f32>; 2] {
        [0, 1].map(|channel| self.means(channel, 0.0))
    }

    fn means(&self, channel: usize, empty: f32) -> Vec<f32> {
        let pixels = self.motion.iter().flat_map(|motion| &motion.pixels);
        pixels.map(|sums| if sums.w > 0.0 { sums[channel] / sums.w } else { empty }).collect()
    }
}

pub struct Film {
    pub reel: Reel,
    /// Whether no frame so far has had a particle in view.
    pub is_empty: bool,
    source: Offline,
    motion: Option<MotionPass>,
}

impl Film {
    pub fn new(trial: &Trial, effect: &Effect, reel: Reel, has_motion: bool) -> Result<Self> {
        let source =
            Offline::new(trial.gpu, trial.renderer(effect, reel.first_time())?, effect.post)?;
        let motion = has_motion.then(|| MotionPass::new(trial, effect, &reel)).transpose()?;
        Ok(Self { reel, is_empty: true, source, motion })
    }

    pub fn renderer(&self) -> &Renderer {
        &self.source.renderer
    }

    /// Runs `encode` on each frame, several at once, and hands the results to
    /// `take` in order.
    pub fn develop<T: Send>(
        &mut self,
        encode: impl Fn(Shot) -> Result<T> + Sync,
        mut take: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let progress = match self.reel.frames.len() {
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
            for frame in self.reel.frames.clone() {
                let time = self.reel.time(frame);
                self.source.renderer.frame_at(time)?;
                self.is_empty &= self.renderer().seen().visible == 0;
                let picture = self.source.picture()?;
                let motion = self.motion.as_mut().map(|pass| pass.picture(time)).transpose()?;
                let bytes = size_of_val(&*picture.pixels) * if motion.is_some() { 3 } else { 1 };
                if jobs.len() >= cores.min(BYTES_IN_HAND / bytes) {
                    jobs.pop_front().map(&mut collect).transpose()?;
                }
                jobs.push_back(scope.spawn(move || encode(Shot { frame, picture, motion })));
            }
            jobs.into_iter().try_for_each(collect)
        })
    }
}
