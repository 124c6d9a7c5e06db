//! How an effect's emitters descend from each other, and the slots that this calls for.

use super::{STEPS_PER_SECOND, lifetime_in_steps};
use crate::{
    Effect, Emitter,
    effect::{Blend, Collider, Trigger},
    layout::glsl::REMEMBERED_HITS,
};

/// An ordinary emitter and all its sub-emitters. Each birth at the root claims the slots for all
/// that can descend from it, so a child finds its parent by a division.
pub struct Family {
    /// The root first, and every parent before its children.
    pub members: Vec<Member>,
    /// Slots for each birth at the root.
    pub fan: u64,
    /// The greatest of the members' reaches.
    pub reach: i64,
}

#[derive(Clone, Copy)]
pub struct Member {
    /// Its index in the effect.
    pub emitter: usize,
    /// Its parent's index among the members.
    pub parent: Option<usize>,
    pub generation: usize,
    /// Slots for each of the parent's.
    pub brood: u64,
    /// Slots for each birth at the root, and those of the members before it.
    pub fan: u64,
    pub fan_before: u64,
    /// This many steps after a birth at the root, this member's part in it is over.
    pub reach: i64,
}

pub struct Lineage {
    pub families: Vec<Family>,
    /// Each emitter's family, and its index among the members.
    pub places: Vec<(usize, usize)>,
    /// Whether its emitters must all finish one step before any takes the next.
    pub lockstep: bool,
    /// The step before the first. It leaves out any pre-warming that could not be seen.
    pub start: i64,
    /// The seconds of the past on which a frame depends, where those are bounded.
    pub history: Option<f64>,
}

/// One step more than the longest life, since a frame may show the moment a step ago.
fn steps_in_use(emitter: &Emitter) -> i64 {
    lifetime_in_steps(emitter.lifetime.max).ceil() as i64 + 1
}

impl Lineage {
    pub fn of(effect: &Effect) -> Self {
        let emitters = &effect.emitters;
        let mut children = vec![Vec::new(); emitters.len()];
        let mut roots = Vec::new();
        for index in 0..emitters.len() {
            effect.parent_of(index).map_or(&mut roots, |parent| &mut children[parent]).push(index);
        }
        let families: Vec<_> =
            roots.iter().map(|&root| Family::of(emitters, &children, root)).collect();
        let mut places = vec![(0, 0); emitters.len()];
        for (f, family) in families.iter().enumerate() {
            for (m, member) in family.members.iter().enumerate() {
                places[member.emitter] = (f, m);
            }
        }

        let has_children = families.len() < emitters.len();
        let feels_depth =
            emitters.iter().flat_map(|e| &e.colliders).any(|c| matches!(c, Collider::Depth { .. }));
        let prewarm = emitters.iter().map(|e| e.prewarm - e.delay).fold(0.0, f64::max);
        // Its particles then feel each other, and through each other the whole past.
        let feels_itself = feels_depth && emitters.iter().any(|e| e.blend == Blend::Cutout);
        let forgets = !feels_itself && emitters.iter().all(|e| e.capacity.is_none());
        let reach = families.iter().map(|family| family.reach).max().unwrap_or(0);
        let prewarm = (prewarm * STEPS_PER_SECOND).ceil() as i64;
        Self {
            families,
            places,
            lockstep: has_children || feels_depth || emitters.iter().any(|e| e.motion.is_some()),
            // Only the GPU can count a sub-emitter's births, so none of those is left out.
            start: -1 - if forgets && !has_children { prewarm.min(reach) } else { prewarm },
            history: forgets.then_some((reach + 1) as f64 / STEPS_PER_SECOND),
        }
    }
}

impl Family {
    fn of(emitters: &[Emitter], children: &[Vec<usize>], root: usize) -> Self {
        let reach = steps_in_use(&emitters[root]);
        let mut members = vec![Member {
            emitter: root,
            parent: None,
            generation: 0,
            brood: 1,
            fan: 1,
            fan_before: 0,
            reach,
        }];
        let mut fan: u64 = 1;
        let mut next = 0;
        while let Some(&parent) = members.get(next) {
            for &emitter in &children[parent.emitter] {
                let brood = brood(emitters, children, parent.emitter, emitter);
                let own_fan = parent.fan.saturating_mul(brood);
                members.push(Member {
                    emitter,
                    parent: Some(next),
                    generation: parent.generation + 1,
                    brood,
                    fan: own_fan,
                    fan_before: fan,
                    reach: parent.reach + steps_in_use(&emitters[emitter]),
                });
                fan = fan.saturating_add(own_fan);
            }
            next += 1;
        }
        Self {
            reach: members.iter().map(|member| member.reach).max().unwrap_or(reach),
            members,
            fan,
        }
    }

    pub fn root(&self) -> &Member {
        &self.members[0]
    }
}

/// The steps for which a particle of `emitter` and all that descends from it need their slots.
fn steps_with_descendants(emitters: &[Emitter], children: &[Vec<usize>], emitter: usize) -> i64 {
    let below =
        children[emitter].iter().map(|&child| steps_with_descendants(emitters, children, child));
    steps_in_use(&emitters[emitter]) + below.max().unwrap_or(0)
}

fn brood(emitters: &[Emitter], children: &[Vec<usize>], parent: usize, child: usize) -> u64 {
    let burst = u64::from(emitters[child].burst);
    match emitters[child].spawn_on {
        Some(Trigger::Path(_)) => {
            let steps = steps_in_use(&emitters[parent])
                .min(steps_with_descendants(emitters, children, child));
            (emitters[child].rate * steps as f64 / STEPS_PER_SECOND).ceil() as u64
        }
        Some(Trigger::Collision(_)) if !emitters[parent].die_on_collision => {
            burst * u64::from(REMEMBERED_HITS)
        }
        _ => burst,
    }
}
