//! Which instances the views see, and so which are simulated.

use super::{
    InstanceId, Schedule,
    instance::Instance,
    sight::{Frustum, Sight},
};
use crate::compile::bounds::Aabb;

/// An instance falls asleep when no view has seen it in so many frames.
const DROWSY_FRAMES: i64 = 15;

/// What the views go by, and what they have made of an instance.
pub struct Notice {
    /// Whether the host lets it be culled.
    pub culls: bool,
    /// As of the last update.
    pub bounds: Option<Aabb>,
    cover: f64,
    /// Whether it has anything opaque.
    casts: bool,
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
        frame - self.notice.seen_in < DROWSY_FRAMES || !self.can_sleep()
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

    /// Starts to wake those that have been disturbed, unless they have no slots.
    pub fn wake_disturbed(&mut self) {
        // The last update may have failed part of the way.
        self.is_updating = false;
        for id in self.disturbed.drain(..) {
            let instance = self.instances.get_mut(id);
            if let Some(instance) = instance.filter(|it| it.sleep.is_asleep && !it.is_evicted) {
                instance.wake();
                self.waking.push(id);
            }
        }
    }

    pub fn has_waking(&self) -> bool {
        !self.waking.is_empty()
    }
}
