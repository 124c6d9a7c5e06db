//! An instance that is not simulated while its clock runs on, and how it catches up.
//!
//! Births and their seeds are closed forms of the clock, and nothing outlives the horizon. So a
//! sleeper only notes how the host steers it. To wake, it skips to one horizon before the present,
//! and plays those notes back.

use std::collections::VecDeque;

use super::{
    Transform, bursts::Fired, clock::step_of, instance::Instance, placement::Placement,
    timetable::Timetable,
};
use crate::layout::STEPS_PER_SECOND;

/// The longest horizon of an instance that may sleep, and so the most steps that waking takes.
pub const MOST_STEPS: i64 = 20 * STEPS_PER_SECOND as i64;

/// What an update was told.
#[derive(Clone, Copy, Default, PartialEq)]
struct Cue {
    now: f64,
    transform: Transform,
    rate: f64,
    breaks: u32,
    is_stopped: bool,
    /// Whether it came to that transform by a jump.
    jumps: bool,
}

pub struct Sleep {
    pub is_asleep: bool,
    /// The last cue that its rings and throttles have taken up, and its placement then.
    taken: (Cue, Placement),
    /// Those since, but for the latest. It leaves out most of a run in which only time passes.
    journal: VecDeque<Cue>,
    latest: Cue,
    /// When the host's last change has worked through, and the last update that took a step.
    calm_at: f64,
    stepped_at: f64,
    /// Its rings lack the births up to this step.
    lacks_until: i64,
    /// While it catches up.
    present: Option<Present>,
    /// The births that it has skipped, and has yet to report.
    pub skipped: i64,
}

/// What the host has said since the last update, which catching up must neither see nor lose.
struct Present {
    cue: Cue,
    is_stopped: bool,
    feed: Option<u32>,
    bursts: Vec<Fired>,
    /// The last step whose births cannot show.
    skips_to: i64,
    /// After so many more rounds it sleeps again, however far it has got.
    rounds: u32,
}

impl Cue {
    fn step(&self) -> i64 {
        step_of(self.now)
    }
}

impl Sleep {
    /// A clock that all but stands has more cues than this within its horizon.
    const MOST_CUES: usize = 4096;

    pub fn new() -> Self {
        Self {
            is_asleep: false,
            taken: (Cue::default(), Placement::at_rest(Transform::default(), 0.0)),
            journal: VecDeque::with_capacity(4),
            latest: Cue::default(),
            calm_at: 0.0,
            stepped_at: 0.0,
            lacks_until: i64::MIN,
            present: None,
            skipped: 0,
        }
    }

    fn note(&mut self, cue: Cue) {
        let journal = &mut self.journal;
        if *journal.back().unwrap_or(&self.taken.0) == cue {
            return;
        }
        // While a clock stands, only the first and the last of its cues matter.
        let stands = journal.iter().nth_back(1).is_some_and(|it| it.now == cue.now);
        let dropped = journal.pop_back_if(|_| stands);
        journal.push_back(Cue { jumps: cue.jumps || dropped.is_some_and(|it| it.jumps), ..cue });
    }

    fn note_latest(&mut self) {
        if self.stepped_at > self.calm_at {
            // The host's motion is measured from the last update that took a step.
            self.note(Cue { now: self.stepped_at, ..self.latest });
        }
        self.note(self.latest);
    }

    /// Gives up its sleep, for an instance that starts again.
    pub fn reset(&mut self) {
        (self.is_asleep, self.present, self.lacks_until) = (false, None, i64::MIN);
        self.journal.clear();
    }
}

impl Instance {
    fn cue(&self) -> Cue {
        Cue {
            now: self.now,
            transform: self.placement.transform,
            rate: self.rate_scale,
            breaks: self.breaks,
            is_stopped: self.is_stopped || self.feed.is_some(),
            jumps: false,
        }
    }

    /// Leaves this update's steps, and all later ones, until it is woken.
    pub fn fall_asleep(&mut self) {
        let (cue, sleep) = (self.cue(), &mut self.sleep);
        if !std::mem::replace(&mut sleep.is_asleep, true) {
            (sleep.taken, sleep.latest) = ((cue, self.placement), cue);
            (sleep.calm_at, sleep.stepped_at) = (cue.now + 2.0, cue.now);
            sleep.lacks_until = i64::MIN;
            self.notice.may_coast = false;
        }
    }

    /// Notes an update, or else a jump, that it sleeps through.
    pub(super) fn dream(&mut self, jumps: bool) {
        let (cue, sleep) = (Cue { jumps, ..self.cue() }, &mut self.sleep);
        let last = sleep.latest;
        let is_steered = jumps || cue != Cue { now: cue.now, jumps, ..last };
        if is_steered || last.now <= sleep.calm_at {
            sleep.note_latest();
        }
        if cue.now == last.now || cue.now >= last.now + 1.0 || cue.step() > last.step() {
            sleep.stepped_at = cue.now;
        }
        sleep.latest = cue;
        if is_steered {
            sleep.calm_at = cue.now + 2.0;
            let oldest = cue.now - (self.script.lineage.horizon.min(MOST_STEPS) + 8) as f64;
            while let is_full = self.sleep.journal.len() > Sleep::MOST_CUES
                && let Some(old) = self.sleep.journal.pop_front_if(|it| is_full || it.now < oldest)
            {
                self.pass_over(old);
            }
        }
    }

    /// Takes up a cue that is too old to leave anything to be seen, but for its count of births.
    fn pass_over(&mut self, cue: Cue) {
        let (taken, _) = self.sleep.taken;
        if (cue.rate, cue.is_stopped) != (taken.rate, taken.is_stopped) {
            self.skip_to(taken.step().max(self.step), taken.is_stopped);
        }
        if cue.rate != taken.rate {
            self.retime(&self.script.clone(), cue.rate);
        }
        self.sleep.taken = (cue, Placement::at_rest(cue.transform, cue.now));
    }

    /// The rate that its throttles are set for.
    pub(super) fn throttled_rate(&self) -> f64 {
        if self.sleep.is_asleep { self.sleep.taken.0.rate } else { self.rate_scale }
    }

    /// Puts the simulation at an earlier or a later `step`, with no particles.
    fn skip_to(&mut self, step: i64, is_stopped: bool) {
        for (source, family) in self.sources.iter_mut().zip(&self.script.lineage.families) {
            let timetable = Timetable(&self.script.emitters()[family.ancestor]);
            let [from, to] = [self.step, step].map(|it| timetable.born_under(source.throttle, it));
            let births = if family.is_ordinary() && !is_stopped { (to - from) as i64 } else { 0 };
            source.ring.restart(source.ring.head.saturating_add_signed(births));
            self.sleep.skipped = self.sleep.skipped.saturating_add(births);
        }
        (self.step, self.sleep.lacks_until) = (step, step);
    }

    /// Has a sleeper forget its particles. Waking gives birth to them again.
    pub(super) fn forget_particles(&mut self) {
        self.skip_to(self.step, true);
    }

    /// Starts to catch up with the last update. [`replay`](Self::replay) goes on from here.
    pub(super) fn wake(&mut self) {
        self.stir(u32::MAX);
    }

    /// The same, for so many `rounds` at the most.
    pub(super) fn stir(&mut self, rounds: u32) {
        let (latest, script) = (self.sleep.latest, &self.script);
        self.sleep.note_latest();
        self.sleep.calm_at = self.sleep.calm_at.max(latest.now);
        let skips_to = (latest.step() - script.lineage.horizon - 4).max(self.first_step());
        // The host must hear of nothing twice, nor late.
        self.quiet_until = self.quiet_until.max(latest.step() as f64);
        self.sleep.present = Some(Present {
            cue: self.cue(),
            is_stopped: self.is_stopped,
            feed: self.feed.take(),
            bursts: std::mem::take(&mut self.bursts),
            skips_to,
            rounds,
        });
        self.sleep.is_asleep = false;
        self.spawn.unseen_until = self.spawn.unseen_until.max(latest.now / STEPS_PER_SECOND);

        let (taken, placement) = self.sleep.taken;
        (self.placement, self.rate_scale) = (placement, taken.rate);
        self.take_cue(taken);
        if self.sleep.lacks_until > skips_to {
            self.skip_to(skips_to, taken.is_stopped);
        }
    }

    fn take_cue(&mut self, cue: Cue) {
        (self.now, self.placement.transform) = (cue.now, cue.transform);
        (self.is_stopped, self.breaks) = (cue.is_stopped, cue.breaks);
        if std::mem::replace(&mut self.rate_scale, cue.rate) != cue.rate && !self.sleep.is_asleep {
            self.retime(&self.script.clone(), cue.rate);
        }
    }

    /// Goes on to the next of the updates that it slept through that has steps left to take.
    /// Returns whether it is to take a round of those; if not, it is back in the present.
    pub(super) fn replay(&mut self) -> bool {
        let Some(mut present) = self.sleep.present.take() else { return false };
        loop {
            let skips_to = present.skips_to.min(self.step + self.steps_owed());
            if skips_to > self.step {
                self.skip_to(skips_to, self.is_stopped);
            }
            if self.steps_owed() > 0 && present.rounds > 0 {
                present.rounds -= 1;
                self.sleep.present = Some(present);
                return true;
            }
            if self.steps_owed() > 0 {
                (self.sleep.taken, self.sleep.is_asleep) = ((self.cue(), self.placement), true);
                break;
            }
            self.end_update();
            let Some(cue) = self.sleep.journal.pop_front() else { break };
            self.take_cue(cue);
            if cue.jumps {
                self.placement = Placement::at_rest(cue.transform, cue.now);
            }
        }
        self.take_cue(present.cue);
        (self.is_stopped, self.feed) = (present.is_stopped, present.feed);
        self.bursts = present.bursts;
        false
    }

    /// Whether a sleeper would be finished, had it been awake.
    pub(super) fn has_slept_to_its_end(&self) -> bool {
        let (script, sleep) = (&self.script, &self.sleep);
        let (step, lacks_any) = (sleep.latest.step(), sleep.lacks_until == self.step);
        let stop = || sleep.journal.iter().find(|cue| cue.is_stopped).unwrap_or(&sleep.latest);
        self.sources.iter().zip(&script.lineage.families).all(|(source, family)| {
            // Whatever was born up to here has died, or else is in the ring.
            let known = (step - family.horizon).max(if lacks_any { i64::MIN } else { self.step });
            let is_over = Timetable(&script.emitters()[family.ancestor]).is_over(known);
            let has_stopped = sleep.taken.0.is_stopped || self.is_stopped && stop().step() <= known;
            (is_over || has_stopped) && source.ring.is_spent_by(family, step)
        })
    }
}
