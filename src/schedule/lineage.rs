//! How an effect's emitters descend from each other, and the slots that this calls for.

use super::bank::{Bank, Capacity, Hits};
use crate::{
    compile::{Physics, Programs, is_at_hits, strip::History},
    effect::{Effect, Emitter},
    layout::{STEPS_PER_SECOND, lifetime_in_steps},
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
    pub particles_per_root: u64,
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
    /// Whether its slots are followed by as many for its particles' extras.
    pub keeps_extras: bool,
    /// Whether a child replays its step. All those slots are then followed by as many for departures.
    pub departs: bool,
    /// Its slots come last.
    pub history: History,
}

impl Member {
    /// The slots that each of its particles takes before its history.
    pub fn state_slots(&self) -> u32 {
        1 << (u8::from(self.keeps_extras) + u8::from(self.departs))
    }
}

pub struct Lineage {
    /// Every parent's before its children's.
    pub families: Vec<Family>,
    /// Each emitter's family, and its index among the members.
    pub places: Vec<(usize, usize)>,
    /// Whether its emitters must all finish one step before any takes the next.
    pub lockstep: bool,
    /// The step before the first. It leaves out any pre-warming that could not be seen.
    pub start: i64,
    /// The greatest of the families' horizons.
    pub horizon: i64,
    /// The seconds of the past on which a frame depends, where those are bounded.
    pub history: Option<f64>,
}

/// One step more than the longest life, since a frame may show the moment a step ago.
fn steps_in_use(emitter: &Emitter) -> i64 {
    lifetime_in_steps(emitter.lifetime.max).ceil() as i64 + 1
}

impl Lineage {
    pub fn of(effect: &Effect, programs: &[Programs]) -> Self {
        let emitters = &effect.emitters;
        let mut children = vec![Vec::new(); emitters.len()];
        let mut roots = Vec::new();
        for index in 0..emitters.len() {
            effect.parent_of(index).map_or(&mut roots, |parent| &mut children[parent]).push(index);
        }
        let mut tree = Tree { effect, programs, children, families: Vec::new() };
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
        let feels_depth = effect.collides_with_depth();
        let prewarm = emitters.iter().map(|e| e.prewarm - e.delay).fold(0.0, f64::max);
        // Its particles then feel each other, and through each other the whole past.
        let feels_itself = feels_depth && effect.has_cutouts();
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
            // Only the GPU can count a sub-emitter's births, so none of those is left out.
            start: -1 - if forgets && !has_children { prewarm.min(horizon) } else { prewarm },
            horizon,
            history: forgets.then_some((horizon + 1) as f64 / STEPS_PER_SECOND),
        }
    }

    /// The emitter whose particles give birth to those of a member of `family`.
    pub fn parent_of(&self, family: &Family, member: &Member) -> Option<usize> {
        let (family, parent) = match (member.parent, family.bank) {
            (Some(parent), _) => (family, parent),
            (None, Some(Bank::Hits(hits))) => (&self.families[hits.parent.0], hits.parent.1),
            (None, _) => return None,
        };
        Some(family.members[parent].emitter)
    }

    /// Whether it lays out an instance's slots as `other` does.
    pub fn has_slots_of(&self, other: &Self) -> bool {
        let layout = |it: &Member| {
            (it.emitter, it.parent, it.children_each, it.keeps_extras, it.departs, it.history)
        };
        let bank = |family: &Family| family.bank.as_ref().map(std::mem::discriminant);
        self.places == other.places
            && self.families.iter().zip(&other.families).all(|(own, other)| {
                bank(own) == bank(other)
                    && own.ancestor == other.ancestor
                    && own.members.iter().map(layout).eq(other.members.iter().map(layout))
            })
    }
}

impl Family {
    /// Whether its root has births of its own, and not at a parent's hits.
    pub fn is_ordinary(&self) -> bool {
        self.root().emitter == self.ancestor
    }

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
    programs: &'a [Programs],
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
                if is_at_hits(&emitters[child]) && self.programs[parent.emitter].step.rebounds() {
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
            let each = member.state_slots() + member.history.slots();
            slots_per_root =
                slots_per_root.saturating_add(member.slots_per_root.saturating_mul(each.into()));
        }
        let horizon = members.iter().map(|member| member.horizon).max().unwrap_or(0);
        let family = self.families.len();
        let particles_per_root =
            members.iter().map(|member| member.slots_per_root).fold(0, u64::saturating_add);
        self.families.push(Family {
            members,
            ancestor,
            bank,
            slots_per_root,
            particles_per_root,
            horizon,
        });

        let gain = if let Some(Bank::Hits(hits)) = bank { hits.gain } else { 1 };
        for (child, member, parent) in at_hits {
            let births = self.children_each(parent.emitter, child);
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
        let physics = self.programs[emitter].step.physics;
        Member {
            emitter,
            parent: None,
            generation: parent.map_or(0, |parent| parent.generation + 1),
            children_each: 1,
            slots_per_root: 1,
            slots_before: 0,
            horizon: parent.map_or(0, |it| it.horizon)
                + steps_in_use(&self.effect.emitters[emitter]),
            keeps_extras: physics.contains(Physics::KEEPS_EXTRAS),
            departs: physics.contains(Physics::DEPARTING),
            history: History::of(&self.effect.emitters[emitter]),
        }
    }

    /// The steps for which a particle of `emitter` and all that descends from it need their slots.
    fn steps_with_descendants(&self, emitter: usize) -> i64 {
        let below = self.children[emitter].iter().map(|&child| self.steps_with_descendants(child));
        steps_in_use(&self.effect.emitters[emitter]) + below.max().unwrap_or(0)
    }

    fn children_each(&self, parent: usize, child: usize) -> u64 {
        let emitters = &self.effect.emitters;
        let steps = steps_in_use(&emitters[parent]).min(self.steps_with_descendants(child));
        emitters[child].room_for_each(&emitters[parent], steps as f64 / STEPS_PER_SECOND)
    }
}

fn capacity(emitter: &Emitter) -> Option<Capacity> {
    let [shortest, longest] = [emitter.lifetime.min, emitter.lifetime.max].map(lifetime_in_steps);
    // Within the step of its birth, only the longest lifetime is known to end a particle.
    let least = if emitter.die_on_collision || emitter.code.is_some() { 0.0 } else { shortest };
    let shortest_life = least.max(longest.min(1.0)).into();
    emitter.capacity.map(|most| Capacity { most_alive: most.into(), shortest_life })
}
