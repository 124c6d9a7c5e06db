//! The times of recent frames.

use std::collections::VecDeque;

use motes::{PassTime, ViewId};

#[derive(Default)]
pub struct Sample {
    pub passes: Vec<PassTime>,
    /// The host's milliseconds from the start of the frame before to the start of this one.
    pub interval: f64,
    /// With `--frames`: from laying out the panel to the fence, less the wait for an image.
    pub drawing: f64,
}

impl Sample {
    /// The GPU's milliseconds in the passes that `counts` picks.
    pub fn sum(&self, counts: impl Fn(&PassTime) -> bool) -> f64 {
        self.passes.iter().filter(|pass| counts(pass)).fold(0.0, |sum, pass| sum + pass.ms)
    }
}

pub struct Profile {
    /// Oldest first.
    pub samples: VecDeque<Sample>,
    pub capacity: usize,
}

impl Profile {
    /// The frames that the graph shows.
    pub const GRAPHED: usize = 60;

    pub fn new(capacity: usize) -> Self {
        Self { samples: VecDeque::new(), capacity }
    }

    pub fn is_full(&self) -> bool {
        self.samples.len() == self.capacity
    }

    pub fn push(&mut self, sample: Sample) {
        if self.is_full() {
            self.samples.pop_front();
        }
        self.samples.push_back(sample);
    }

    /// Every pass that any sample has, in the order of a frame.
    pub fn names(&self) -> Vec<&'static str> {
        let mut names = Vec::new();
        for sample in &self.samples {
            let mut place = 0;
            for pass in &sample.passes {
                let known = names.iter().position(|&name| name == pass.name);
                if known.is_none() {
                    names.insert(place, pass.name);
                }
                place = known.unwrap_or(place) + 1;
            }
        }
        names
    }

    pub fn median(&self, measure: impl Fn(&Sample) -> f64) -> f64 {
        let mut values: Vec<_> = self.samples.iter().map(measure).collect();
        values.sort_by(f64::total_cmp);
        values.get(values.len() / 2).copied().unwrap_or(0.0)
    }

    /// The median milliseconds of one view's own passes.
    pub fn cost(&self, view: ViewId) -> f64 {
        self.median(|sample| sample.sum(|pass| pass.view == Some(view)))
    }
}
