//! An instance's time, in steps: the moment that frames show, and the steps that it owes.

use super::{Instance, timetable::Timetable};
use crate::{
    effect::Emitter,
    layout::{STEPS_PER_SECOND, glsl::TICKS_PER_STEP, lifetime_in_steps},
};

/// The nearest to a moment that is not negative. A cast is one instruction, where `round` may be a call.
fn ticks(steps: f64) -> i64 {
    (steps * f64::from(TICKS_PER_STEP) + 0.5) as i64
}

pub fn to_nearest_tick(steps: f64) -> f64 {
    ticks(steps) as f64 / f64::from(TICKS_PER_STEP)
}

/// The step that ends at a moment's nearest tick, or next after it.
pub fn step_of(moment: f64) -> i64 {
    (ticks(moment) + i64::from(TICKS_PER_STEP) - 1) / i64::from(TICKS_PER_STEP)
}

/// The moment at which to show a birth that might be dead by `now`: half-way through its life.
pub fn glimpse(emitter: &Emitter, birth: f64, now: f64) -> Option<f64> {
    let life = f64::from(lifetime_in_steps(emitter.lifetime.min));
    (birth + life <= to_nearest_tick(now)).then_some(birth + 0.5 * life)
}

impl Instance {
    /// The step before its first.
    pub(super) fn first_step(&self) -> i64 {
        let start = self.spawn.time * STEPS_PER_SECOND;
        if start > 0.0 { start as i64 } else { self.script.lineage.start }
    }

    /// The first step that the host may show.
    pub fn first_seen(&self) -> i64 {
        let skips = self.spawn.unseen_until > 0.0 && self.script.lineage.history.is_some();
        if skips { (self.spawn.unseen_until * STEPS_PER_SECOND) as i64 } else { i64::MIN }
    }

    /// `now` to the nearest tick, so that the rate at which time is fed in cannot show.
    pub fn moment(&self) -> f64 {
        to_nearest_tick(self.now)
    }

    /// The steps by which the simulation is ahead of the frame.
    pub fn lag(&self) -> f32 {
        (self.step as f64 - self.moment()).max(0.0) as f32
    }

    /// The frame's moment in ticks, which wrap around.
    pub fn clock(&self) -> u32 {
        ticks(self.now) as u32
    }

    /// The steps to take before the host's next burst, or else before the frame.
    pub fn steps_owed(&self) -> i64 {
        step_of(self.bursts.first().map_or(self.now, |burst| burst.moment)) - self.step
    }

    /// How many more steps will have no events. It is negative if the last one had them.
    pub fn quiet_steps(&self) -> i64 {
        let is_heard = self.is_reporting && self.script.compiled.has_events;
        if is_heard { (self.quiet_until as i64).saturating_sub(self.step) } else { i64::MAX }
    }

    /// Moves the clock on by `steps` of the host's.
    pub fn begin_update(&mut self, steps: f64) {
        if self.is_seeking {
            self.quiet_until = self.quiet_until.max(self.moment());
        }
        if !self.is_paused {
            self.now += std::mem::take(&mut self.held_back) + steps * self.speed;
        }
        if self.track.is_jump(self.placement.transform, self.now) {
            self.jump();
        }
        self.fed = self.feed.unwrap_or(0);
        self.is_new = !std::mem::replace(&mut self.has_started, true);
        if !std::mem::take(&mut self.is_seeking) && (self.is_new || !self.bursts.is_empty()) {
            self.keep_start_in_sight();
            self.keep_bursts_in_sight();
        }
        self.measure();
        if self.sleep.is_asleep {
            self.dream(false);
        }
    }

    /// Holds a new instance back for one frame, if what it starts with might be dead by then.
    fn keep_start_in_sight(&mut self) {
        let now = self.now;
        if self.is_new && self.spawn.time == 0.0 && self.spawn.unseen_until <= 0.0 {
            let ordinary = self.script.emitters().iter().filter(|it| it.spawn_on.is_none());
            let glimpses =
                ordinary.filter_map(|it| glimpse(it, Timetable(it).first_flash(now)?, now));
            self.now = glimpses.fold(now, f64::min);
            self.held_back = now - self.now;
        }
    }

    pub fn take_steps(&mut self, steps: i64) {
        if steps > 0 {
            self.step += steps;
            self.placement.step_to(self.step, self.now);
        }
    }

    /// Ends an update. Between steps the host's motion builds up, so that at any frame rate it is
    /// measured over about a step.
    pub fn end_update(&mut self) {
        let (now, step) = std::mem::replace(&mut self.updated, (self.now, self.step));
        if step != self.step || now == self.now {
            self.placement.mark(self.now);
        }
    }
}
