//! How an effect's emitters descend from each other, and the slots that this calls for.

use super::{
    STEPS_PER_SECOND,
    bank::{Bank, Capacity, Hits},
    lifetime_in_steps,
};
use crate::{
    Effect, Emitter,
    effect::{Blend, Collider, Trigger, limits::COLLISIONS_EACH},
    layout::glsl::{BANKED, DEPARTING, REBOUNDING},
};

/// An emitter, and those of its descendants whose births to each parent are bounded. Each birth at
/// the root claims the slots for all of them, so a child finds its parent by a division.
///
/// The root is an ordinary emitter, or a sub-emitter at the hits of a parent that bounces.
pub struct Family {
    /// The root first, and every parent before its children.
    pub members: Vec<Member>,
    /// The ordinary emitter from which it descends, or which is its root.
    pub ancestor: usize,
    /// Without one, the CPU places the root's births.
    pub bank: Option<Bank>,
    /// Slots for each birth at the root.
    pub slots_per_root: u64,
    /// The greatest of the members' horizons.
    pub horizon: i64,
}

#[derive(Clone, Copy)]
pub struct Member {
    /// Its index in the effect.
    pub emitter: usize,
    /// Its parent's index among the members.
    pub parent: Option<usize>,
    pub generation: usize,
    /// Slots for each of the parent's.
    pub children_each: u64,
    /// Slots for each birth at the root, and those of the members before it.
    pub slots_per_root: u64,
    pub slots_before: u64,
    /// This many steps after a birth at the ancestor, this member's part in it is over.
    pub horizon: i64,
    /// Whether it replays its parent's step to find where it is born.
    pub replays: bool,
    /// Whether a child replays its own. Its slots are then followed by as many for its departures.
    pub departs: bool,
}

pub struct Lineage {
    /// Every parent's before its children's.
    pub families: Vec<Family>,
    /// Each emitter's family, and its index among the members.
    pub places: Vec<(usize, usize)>,
    /// Whether its emitters must all finish one step before any takes the next.
    pub lockstep: bool,
    /// The bits of `STAGE` that its steps need.
    pub stage: u32,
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
        let mut tree = Tree { effect, children, families: Vec::new() };
        for &root in &roots {
            let bank = capacity(&emitters[root]).map(Bank::Capacity);
            tree.add_family(root, None, root, bank);
        }
        let families = tree.families;
        let mut places = vec![(0, 0); emitters.len()];
        for (f, family) in families.iter().enumerate() {
            for (m, member) in family.members.iter().enumerate() {
                places[member.emitter] = (f, m);
            }
        }

        let has_children = roots.len() < emitters.len();
        let has_banks = families.iter().any(|family| family.bank.is_some());
        let departs = families.iter().flat_map(|family| &family.members).any(|it| it.departs);
        let needs =
            [(emitters.iter().any(bounces), REBOUNDING), (departs, DEPARTING), (has_banks, BANKED)];
        let feels_depth =
            emitters.iter().flat_map(|e| &e.colliders).any(|c| matches!(c, Collider::Depth { .. }));
        let prewarm = emitters.iter().map(|e| e.prewarm - e.delay).fold(0.0, f64::max);
        // Its particles then feel each other, and through each other the whole past.
        let feels_itself = feels_depth && emitters.iter().any(|e| e.blend == Blend::Cutout);
        let forgets = !feels_itself && !has_banks;
        let horizon = families.iter().map(|family| family.horizon).max().unwrap_or(0);
        let prewarm = (prewarm * STEPS_PER_SECOND).ceil() as i64;
        Self {
            families,
            places,
            lockstep: has_children
                || has_banks
                || feels_depth
                || emitters.iter().any(|e| e.motion.is_some()),
            stage: needs.iter().filter(|(needed, _)| *needed).map(|(_, bit)| bit).sum(),
            // Only the GPU can count a sub-emitter's births, so none of those is left out.
            start: -1 - if forgets && !has_children { prewarm.min(horizon) } else { prewarm },
            history: forgets.then_some((horizon + 1) as f64 / STEPS_PER_SECOND),
        }
    }
}

impl Family {
    pub fn root(&self) -> &Member {
        &self.members[0]
    }

    /// The steps after the death of a particle at the root for which its descendants may live.
    pub fn hold(&self) -> i64 {
        self.horizon - self.root().horizon
    }
}

/// An effect's emitters, as they are sorted into families.
struct Tree<'a> {
    effect: &'a Effect,
    children: Vec<Vec<usize>>,
    families: Vec<Family>,
}

impl Tree<'_> {
    /// The room that an effect's instances share for more than the least number of hits, in each bank.
    const SPARE_SLOTS: u64 = 1 << 16;

    /// Adds the family of `root`, and then those that descend from it.
    fn add_family(
        &mut self,
        root: usize,
        parent: Option<Member>,
        ancestor: usize,
        bank: Option<Bank>,
    ) {
        let emitters = &self.effect.emitters;
        let mut members = vec![self.member(root, parent.as_ref())];
        let mut at_hits = Vec::new();
        let mut next = 0;
        while let Some(&parent) = members.get(next) {
            for &child in &self.children[parent.emitter] {
                let is_at_hits = matches!(emitters[child].spawn_on, Some(Trigger::Collision(_)));
                if is_at_hits && bounces(&emitters[parent.emitter]) {
                    at_hits.push((child, next, parent));
                } else {
                    let children_each = self.children_each(parent.emitter, child);
                    let slots_per_root = parent.slots_per_root.saturating_mul(children_each);
                    members.push(Member {
                        parent: Some(next),
                        children_each,
                        slots_per_root,
                        ..self.member(child, Some(&parent))
                    });
                }
            }
            next += 1;
        }
        let mut slots_per_root: u64 = 0;
        for member in &mut members {
            member.slots_before = slots_per_root;
            slots_per_root = slots_per_root.saturating_add(
                member.slots_per_root.saturating_mul(1 + u64::from(member.departs)),
            );
        }
        let horizon = members.iter().map(|member| member.horizon).max().unwrap_or(0);
        let family = self.families.len();
        self.families.push(Family { members, ancestor, bank, slots_per_root, horizon });

        let gain = if let Some(Bank::Hits(hits)) = bank { hits.gain } else { 1 };
        for (child, member, parent) in at_hits {
            let births = u64::from(emitters[child].burst) * u64::from(COLLISIONS_EACH);
            // A hit in every step of the parent's life, or of those whose children are still there.
            let most_hits =
                steps_in_use(&emitters[parent.emitter]).min(self.steps_with_descendants(child) + 1);
            let hits = Hits {
                parent: (family, member),
                gain: gain.saturating_mul(parent.slots_per_root).saturating_mul(births),
                capacity: capacity(&emitters[ancestor]),
                most_hits: most_hits as u64,
                spare_slots: Self::SPARE_SLOTS / u64::from(self.effect.instances),
            };
            self.add_family(child, Some(parent), ancestor, Some(Bank::Hits(hits)));
        }
    }

    /// An emitter as the root of a family.
    fn member(&self, emitter: usize, parent: Option<&Member>) -> Member {
        Member {
            emitter,
            parent: None,
            generation: parent.map_or(0, |parent| parent.generation + 1),
            children_each: 1,
            slots_per_root: 1,
            slots_before: 0,
            horizon: parent.map_or(0, |it| it.horizon)
                + steps_in_use(&self.effect.emitters[emitter]),
            replays: parent.is_some_and(|parent| self.replays(parent.emitter, emitter)),
            departs: self.children[emitter].iter().any(|&child| self.replays(emitter, child)),
        }
    }

    /// Free flight can be run backwards, and so can that of a particle that a hit has killed.
    fn replays(&self, parent: usize, child: usize) -> bool {
        let [parent, child] = [parent, child].map(|index| &self.effect.emitters[index]);
        let is_at_hits = matches!(child.spawn_on, Some(Trigger::Collision(_)));
        bounces(parent) || !(parent.forces.is_empty() || is_at_hits)
    }

    /// The steps for which a particle of `emitter` and all that descends from it need their slots.
    fn steps_with_descendants(&self, emitter: usize) -> i64 {
        let below = self.children[emitter].iter().map(|&child| self.steps_with_descendants(child));
        steps_in_use(&self.effect.emitters[emitter]) + below.max().unwrap_or(0)
    }

    fn children_each(&self, parent: usize, child: usize) -> u64 {
        let emitters = &self.effect.emitters;
        match emitters[child].spawn_on {
            Some(Trigger::Path(_)) => {
                let steps = steps_in_use(&emitters[parent]).min(self.steps_with_descendants(child));
                (emitters[child].rate * steps as f64 / STEPS_PER_SECOND).ceil() as u64
            }
            _ => emitters[child].burst.into(),
        }
    }
}

fn bounces(emitter: &Emitter) -> bool {
    !emitter.colliders.is_empty() && !emitter.die_on_collision
}

fn capacity(emitter: &Emitter) -> Option<Capacity> {
    let [shortest, longest] = [emitter.lifetime.min, emitter.lifetime.max].map(lifetime_in_steps);
    // Within the step of its birth, only the longest lifetime is known to end a particle.
    let least = if emitter.die_on_collision { 0.0 } else { shortest };
    let shortest_life = least.max(longest.min(1.0)).into();
    emitter.capacity.map(|most| Capacity { most_alive: most.into(), shortest_life })
}
