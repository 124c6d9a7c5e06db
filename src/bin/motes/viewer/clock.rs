//! Which moment of the effect the window should show.

/// One step of the simulation, in seconds.
pub const STEP: f64 = 1.0 / 60.0;

pub struct Clock {
    pub is_paused: bool,
    /// Simulated seconds in each real one.
    pub speed: f64,
    /// The moment wanted. The simulation is there too, unless it is seeking.
    goal: f64,
    /// The seconds that the timeline covers.
    span: f64,
    /// The most seconds that a frame of a seek simulates.
    stride: f64,
}

impl Default for Clock {
    fn default() -> Self {
        Self { is_paused: false, speed: 1.0, goal: 0.0, span: 10.0, stride: Self::LEAST_STRIDE }
    }
}

impl Clock {
    /// A slower frame slows the effect down. More steps would only make the next slower still.
    const LONGEST_FRAME: f64 = 0.1;
    const LEAST_STRIDE: f64 = 0.25;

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
        *self = Self { is_paused: self.is_paused, speed: self.speed, ..Self::default() };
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
            self.stride = (self.stride * change).clamp(Self::LEAST_STRIDE, 4.0);
        } else if !self.is_paused {
            self.seek(self.goal + self.speed * seconds.min(Self::LONGEST_FRAME));
        }
    }
}
