//! What an emitter tells the host about its particles.

use super::{Effect, Emitter, names::named};

/// What can happen to a particle that a host may [hear of](crate::Motes::poll_event).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EventKind {
    /// The start of a contact with a collider. Resting and sliding are none.
    Collision,
    /// The end of a life: by age, by a collision, or by the effect's own code.
    Death,
}

named!(EventKind, "event", { Collision => "collision", Death => "death" });

impl Effect {
    /// Gives every emitter those of the `kinds` that it can have, as its [`events`](Emitter::events).
    #[must_use]
    pub fn with_events(mut self, kinds: &[EventKind]) -> Self {
        for emitter in &mut self.emitters {
            emitter.events = kinds.iter().copied().filter(|&it| emitter.can_have(it)).collect();
        }
        self
    }
}

impl Emitter {
    fn can_have(&self, kind: EventKind) -> bool {
        kind != EventKind::Collision || !self.colliders.is_empty()
    }

    pub(crate) fn reports(&self, kind: EventKind) -> bool {
        self.events.contains(&kind) && self.can_have(kind)
    }

    pub(crate) fn has_events(&self) -> bool {
        self.reports(EventKind::Collision) || self.reports(EventKind::Death)
    }
}
