//! How many particles an effect has and when, worked out without running it.

mod forecast;
mod moments;
mod scaling;
mod showing;
#[cfg(test)]
mod tests;

use std::{collections::HashMap, iter};

pub use self::showing::Showing;
use super::{Effect, Emitter, Trigger, limits, timing::NUDGE};

impl Effect {
    /// For each emitter, the most particles for which one instance needs room.
    pub(super) fn room_needed(&self) -> Vec<f64> {
        self.lineages().iter().map(|lineage| room(lineage)).collect()
    }

    /// For each emitter, its line of descent: an ordinary emitter first, and itself last.
    pub(super) fn lineages(&self) -> Vec<Vec<&Emitter>> {
        let named: HashMap<_, _> =
            self.emitters.iter().filter_map(|e| Some((e.name.as_deref()?, e))).collect();
        let parent = |child: &&Emitter| named.get(child.spawn_on.as_ref()?.parent()).copied();
        let lineage = |emitter| {
            let ancestry = iter::successors(Some(emitter), parent);
            let mut lineage: Vec<_> = ancestry.take(limits::SUB_EMITTER_DEPTH + 1).collect();
            lineage.reverse();
            lineage
        };
        self.emitters.iter().map(lineage).collect()
    }
}

fn is_enabled(lineage: &[&Emitter]) -> bool {
    lineage.iter().all(|emitter| emitter.enabled)
}

/// The longest that the last of `lineage` can outlast a birth at its root.
fn horizon(lineage: &[&Emitter]) -> f64 {
    lineage.iter().map(|emitter| f64::from(emitter.lifetime.max)).sum()
}

/// The most particles that the last of `lineage` can have at once.
fn room(lineage: &[&Emitter]) -> f64 {
    if !is_enabled(lineage) {
        return 0.0;
    }
    let (root, horizon) = (lineage[0], horizon(lineage));
    let ancestors = match root.capacity.map(f64::from) {
        Some(capacity) if lineage.len() == 1 => capacity,
        Some(capacity) => root
            .most_births_within(horizon)
            .min(capacity * (horizon / f64::from(root.lifetime.min)).ceil()),
        None => root.most_births_within(horizon),
    };
    let children = lineage.array_windows().enumerate().map(|(index, [parent, child])| {
        // Only the last generation can reuse the room of those that have died.
        let last = index + 2 == lineage.len();
        let trail = parent.lifetime.max.min(if last { child.lifetime.max } else { f32::INFINITY });
        child.room_for_each(parent, trail.into()) as f64
    });
    ancestors * children.product::<f64>()
}

impl Emitter {
    /// The particles for which this sub-emitter needs room, for each of `parent`'s. Along a path,
    /// the births of `trail` seconds hold theirs at once.
    pub(crate) fn room_for_each(&self, parent: &Self, trail: f64) -> u64 {
        match self.spawn_on {
            Some(Trigger::Path(_)) => (self.rate * trail - NUDGE).ceil() as u64,
            Some(Trigger::Collision(_)) if !parent.die_on_collision => {
                u64::from(self.burst) * u64::from(limits::COLLISIONS_EACH)
            }
            _ => self.burst.into(),
        }
    }
}
