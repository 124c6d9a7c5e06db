//! The slots that a view is to draw.

use super::{instance::Instance, placement::Frame};
use crate::layout::Span;

/// Slots of one emitter that may hold live particles.
pub struct Window {
    /// Its index in the effect.
    pub emitter: usize,
    pub span: Span,
    pub to_extras: u32,
    pub to_history: [u32; 2],
    /// The first of all its emitter's slots, and how many they are. A ribbon's span wraps around them.
    pub ring: [u32; 2],
    pub frame: Frame,
    pub fed: bool,
    /// Whether they have yet to take the last step.
    pub coasts: bool,
}

impl Instance {
    /// Calls `each` with every window, in the order in which particles at equal depth are drawn.
    pub fn windows(&self, mut each: impl FnMut(Window)) {
        let (emitters, lineage) = (self.script.emitters(), &self.script.lineage);
        for (emitter, &(index, member)) in lineage.places.iter().enumerate() {
            let (family, source) = (&lineage.families[index], &self.sources[index]);
            let (ring, member) = (&source.ring, &family.members[member]);
            let ancestor = &emitters[family.ancestor];
            let held = ring.held(self.step, member.horizon);
            let whole = emitters[emitter].ribbon.then_some(held.end - held.start);
            for mut piece in ring.pieces(held).take(if whole.is_some() { 1 } else { 2 }) {
                piece.births = whole.unwrap_or(piece.births);
                each(Window {
                    emitter,
                    span: ring.span(member, piece, self.first_emitter),
                    to_extras: ring.to_extras(member),
                    to_history: ring.to_history(member),
                    ring: ring.extent(member),
                    frame: self.placement.shown_frame(ancestor, source.anchor, self.moment()),
                    fed: false,
                    coasts: source.coasts,
                });
            }
        }
        if self.fed > 0 && emitters.first().is_some_and(|first| first.enabled) {
            let (slot, transform) = (self.feed_slots.start as u32, self.placement.transform);
            each(Window {
                emitter: 0,
                span: Span { first_group: 0, slot, count: self.fed, emitter: self.first_emitter },
                to_extras: 0,
                to_history: [0; 2],
                ring: [slot, self.fed],
                frame: Frame {
                    origin: transform.position,
                    world_rotation: transform.rotation,
                    facing: transform.rotation,
                },
                fed: true,
                coasts: false,
            });
        }
    }
}
