//! Which moment of the effect the window should show.

use crate::trial::STEP;

pub struct Clock {
    pub is_paused: bool,
    /// Simulated seconds in each real one.
    pub speed: f64,
    /// The start and the end of a stretch that plays over and over.
    pub cycle: Option<[f64; 2]>,
    /// The moment wanted. The simulation is there too, unless it is seeking.
    goal: f64,
    /// The seconds that the timeline covers.
    span: f64,
    /// The most seconds that a frame of a seek simulates.
    stride: f64,
}

impl Default for Clock {
    fn default() -> Self {
        Self {
            is_paused: false,
            speed: 1.0,
            cycle: None,
            goal: 0.0,
            span: 10.0,
            stride: Self::LEAST_STRIDE,
        }
    }
}

impl Clock {
    /// A slower frame slows the effect down. More steps would only make the next slower still.
    const LONGEST_FRAME: f64 = 0.1;
    const LEAST_STRIDE: f64 = 0.25;
    const MOST_STRIDE: f64 = 4.0;
    /// The most seconds that are played again within one frame, to show an edit or to loop.
    pub const LONGEST_REPLAY: f64 = 10.0;

    pub fn goal(&self) -> f64 {
        self.goal
    }

    pub fn span(&self) -> f64 {
        self.span
    }

    pub fn stride(&self) -> f64 {
        self.stride
    }

    pub fn seek(&mut self, time: f64) {
        self.goal = time.clamp(0.0, motes::effect::limits::TIME);
        while self.span < self.goal {
            self.span *= 2.0;
        }
    }

    pub fn restart(&mut self) {
        match self.cycle {
            Some([start, _]) => {
                self.seek(start);
                self.hurry();
            }
            None => {
                *self = Self { is_paused: self.is_paused, speed: self.speed, ..Self::default() }
            }
        }
    }

    /// Has the next frame go the whole way, if that is not far.
    pub fn hurry(&mut self) {
        self.stride = Self::LONGEST_REPLAY;
    }

    /// A new loop is the two seconds from the present.
    pub fn toggle_loop(&mut self) {
        let start = self.goal.floor().min(self.span - 2.0);
        self.cycle = self.cycle.xor(Some([start, start + 2.0]));
    }

    /// Pauses, and moves by whole steps.
    pub fn step(&mut self, steps: f64) {
        self.is_paused = true;
        self.seek(((self.goal / STEP).round() + steps) * STEP);
    }

    /// Accounts for a frame that took `seconds`, and left the simulation at `time`.
    pub fn tick(&mut self, seconds: f64, time: f64) {
        if time < self.goal {
            // A seek goes as fast as leaves the window responsive.
            let change = if seconds < 2.0 * Self::LONGEST_FRAME { 1.5 } else { 0.5 };
            self.stride = (self.stride * change).clamp(Self::LEAST_STRIDE, Self::MOST_STRIDE);
            return;
        }
        self.stride = self.stride.min(Self::MOST_STRIDE);
        if !self.is_paused {
            let next = self.goal + self.speed * seconds.min(Self::LONGEST_FRAME);
            match self.cycle {
                Some([start, end]) if !(start..=end).contains(&next) => self.restart(),
                _ => self.seek(next),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loop_keeps_within_its_range_and_reaches_its_start_in_one_frame() {
        let mut clock = Clock { cycle: Some([3.0, 3.25]), ..Clock::default() };
        let moments = [0; 8].map(|_| {
            clock.tick(0.0625, clock.goal());
            assert!(clock.goal() > 3.0 || clock.stride() >= 3.0);
            (clock.goal() - 3.0) * 16.0
        });
        assert_eq!(moments, [0.0, 1.0, 2.0, 3.0, 4.0, 0.0, 1.0, 2.0]);
    }
}
