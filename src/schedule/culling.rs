//! Which instances the views see, and so which are simulated.

use super::{
    InstanceId, Schedule,
    instance::Instance,
    sight::{Frustum, Sight},
};
use crate::compile::bounds::Aabb;

/// An instance falls asleep when no view has seen it in so many frames.
const DROWSY_FRAMES: i64 = 15;

/// The rounds of catching up that one update gives the sleepers which are nearly in view.
const STIRRING_ROUNDS: u32 = 16;

/// What the views go by, and what they have made of an instance.
pub struct Notice {
    /// Whether the host lets it be culled.
    pub culls: bool,
    /// As of the last update.
    pub bounds: Option<Aabb>,
    cover: f64,
    /// Whether it has anything opaque.
    casts: bool,
    /// Whether catching up takes a round for each step. It then starts before it is seen, so that a
    /// turning camera does not bring hundreds of rounds in every frame.
    wakes_slowly: bool,
    /// The last frame in which such a one was nearly in view.
    near_in: i64,
    /// The most by which the host has multiplied its rates.
    pub(super) top_rate: f64,
    /// The last frames in which a view saw it, and in which one did not draw all its particles.
    pub(super) seen_in: i64,
    slighted_in: i64,
    /// Whether a view may take its last step, which it can only if it draws all its particles.
    pub(super) may_coast: bool,
}

/// The instances that one view draws, in the order in which equal depths are drawn.
pub type Seen = Vec<(InstanceId, Sight)>;

impl Notice {
    const NEVER: i64 = i64::MIN / 2;

    pub fn new() -> Self {
        let (seen_in, slighted_in) = (Self::NEVER, Self::NEVER);
        Self {
            culls: true,
            bounds: None,
            cover: 0.0,
            casts: false,
            wakes_slowly: false,
            near_in: Self::NEVER,
            top_rate: 1.0,
            seen_in,
            slighted_in,
            may_coast: false,
        }
    }

    fn sight(&self, frustum: &Frustum) -> Option<Sight> {
        match &self.bounds {
            Some(bounds) if self.culls => frustum.sight(bounds, self.cover),
            _ => Some(Sight::WHOLE),
        }
    }

    fn is_near(&self, frustum: &Frustum) -> bool {
        self.wakes_slowly && self.bounds.is_some_and(|bounds| frustum.is_near(&bounds, self.cover))
    }
}

impl Instance {
    pub(super) fn can_sleep(&self) -> bool {
        self.script.can_sleep
            && !(self.is_reporting && self.script.reports)
            && self.feed.is_none()
            && self.bursts.is_empty()
    }

    /// Whether it should be simulated, if the budget allows. `frame` is the last that had views.
    pub(super) fn is_wanted(&self, frame: i64) -> bool {
        let Notice { seen_in, near_in, .. } = self.notice;
        let last = if self.sleep.is_asleep { seen_in } else { seen_in.max(near_in) };
        frame - last < DROWSY_FRAMES || !self.can_sleep()
    }

    /// Brings its bounds up to this update.
    pub(super) fn measure(&mut self) {
        let envelope = &self.script.envelope;
        self.track.follow(self.placement.transform, self.now, self.script.lineage.horizon);
        if std::mem::take(&mut self.track.has_changed) {
            let is_fed = self.feed.is_some();
            let is_known =
                !is_fed || self.script.emitters().first().is_some_and(|it| it.bounds.is_some());
            self.notice.bounds = self.track.bounds(envelope).filter(|_| is_known);
            self.notice.casts = self.script.effect.has_cutouts();
            self.notice.wakes_slowly = self.script.lineage.lockstep || self.track.has_moved();
            let tint = self.tint.truncate().max_element().max(1.0) * self.tint.w.max(1.0);
            self.notice.cover = if is_fed || self.track.has_fired() {
                f64::INFINITY
            } else {
                envelope.cover * self.notice.top_rate * f64::from(tint)
            };
        }
    }

    /// Returns whether it is wanted in this update, going by the last frame's `views`, and has it
    /// sleep if not.
    pub(super) fn heed(&mut self, frame: i64, views: &[Frustum]) -> bool {
        let notice = &mut self.notice;
        let sees = |it: &Frustum| (it.takes_blended || notice.casts) && notice.sight(it).is_some();
        let is_seen = || views.is_empty() || views.iter().any(sees);
        if !notice.culls || self.is_new && is_seen() {
            notice.seen_in = frame;
        }
        let is_wanted = self.is_wanted(frame);
        if !self.sleep.is_asleep {
            self.notice.may_coast =
                self.notice.seen_in == frame && self.notice.slighted_in != frame;
            if !is_wanted {
                self.fall_asleep();
            }
        }
        is_wanted
    }

    fn is_thinned(&self, sight: &Sight) -> bool {
        (0..self.script.emitters().len()).any(|emitter| self.stride(emitter, sight) > 1)
    }

    /// Draw one in so many of an emitter's particles.
    pub fn stride(&self, emitter: usize, sight: &Sight) -> u32 {
        let (script, e) = (&self.script, &self.script.emitters()[emitter]);
        let most = sight.most_merged(script.envelope.radii[emitter]);
        if most < 3.0 || e.mesh.is_some() || e.draws_strips() || e.is_opaque() || self.fed > 0 {
            return 1;
        }
        let (family, member) = script.lineage.places[emitter];
        let member = &script.lineage.families[family].members[member];
        let held = self.sources[family].ring.held(self.step, member.horizon);
        sight.stride((held.end - held.start) * member.slots_per_root, most)
    }
}

impl Schedule {
    /// Lists what a view sees, and starts to wake the sleepers among that. Returns whether any
    /// instance that the view is not to draw whole has left its last step to a view.
    pub fn survey(&mut self, frustum: Frustum, seen: &mut Seen) -> bool {
        if !std::mem::replace(&mut self.has_new_views, true) {
            self.views.clear();
            self.frame += 1;
        }
        self.views.push(frustum);
        seen.clear();
        let (mut must_step, mut sees_sleepers) = (false, false);
        let is_drawn = |it: &Instance| it.has_started && (frustum.takes_blended || it.notice.casts);
        for (id, instance) in self.instances.iter_mut().filter(|(_, it)| is_drawn(it)) {
            let (sight, is_asleep) = (instance.notice.sight(&frustum), instance.sleep.is_asleep);
            if let Some(sight) = sight {
                seen.push((id, sight));
                let last = std::mem::replace(&mut instance.notice.seen_in, self.frame);
                sees_sleepers |= is_asleep;
                self.usage.left_out += u32::from(is_asleep && last != self.frame);
            } else if instance.notice.is_near(&frustum) {
                let last = std::mem::replace(&mut instance.notice.near_in, self.frame);
                self.near.extend((is_asleep && last != self.frame).then_some(id));
            }
            if !is_asleep
                && frustum.takes_blended
                && sight.is_none_or(|sight| instance.is_thinned(&sight))
            {
                instance.notice.slighted_in = self.frame;
                must_step |= instance.sources.iter().any(|source| source.coasts);
            }
        }
        if sees_sleepers {
            self.admit(seen.iter().map(|it| it.0));
            seen.retain(|&(id, _)| !self.instances[id].sleep.is_asleep);
        }
        must_step
    }

    /// Notes a change that a sleeper cannot take until it has caught up.
    pub fn disturb(&mut self, id: InstanceId) {
        let instance = &mut self.instances[id];
        // More may follow, so it stays up for a while.
        instance.notice.seen_in = self.frame;
        if instance.sleep.is_asleep && self.disturbed.last() != Some(&id) {
            self.disturbed.push(id);
        }
    }

    /// Starts to wake those that have been disturbed, and stirs those that are nearly in view as far
    /// as the budget allows. It passes over any that has no slots.
    pub fn wake_early(&mut self) {
        // The last update may have failed part of the way.
        self.is_updating = false;
        let mut particles = self.usage.particles;
        let disturbed = self.disturbed.drain(..).map(|id| (id, true));
        for (id, must) in disturbed.chain(self.near.drain(..).map(|id| (id, false))) {
            let instance = self.instances.get_mut(id);
            let Some(instance) = instance.filter(|it| it.sleep.is_asleep && !it.is_evicted) else {
                continue;
            };
            particles = particles.saturating_add(instance.cost().particles);
            if must || particles <= self.budget.particles {
                instance.stir(if must { u32::MAX } else { STIRRING_ROUNDS });
                self.waking.push(id);
            }
        }
    }

    pub fn has_waking(&self) -> bool {
        !self.waking.is_empty()
    }
}
