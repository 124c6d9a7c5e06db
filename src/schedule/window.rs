//! The slots that a view is to draw.

use super::{
    Transform,
    instance::Instance,
    placement::{Frame, frame},
};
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
    /// How an emitter's slots lie, or those that are `fed`, with the instance at `transform`.
    pub fn frame_of(&self, emitter: usize, fed: bool, transform: Transform, moment: f64) -> Frame {
        if fed {
            let Transform { position, rotation } = transform;
            return Frame { origin: position, world_rotation: rotation, facing: rotation };
        }
        let (family, _) = self.script.lineage.places[emitter];
        let ancestor = &self.script.emitters()[self.script.lineage.families[family].ancestor];
        frame(transform, ancestor, self.sources[family].anchor, moment)
    }

    /// Calls `each` with every window, in the order in which particles at equal depth are drawn.
    pub fn windows(&self, mut each: impl FnMut(Window)) {
        let (emitters, lineage) = (self.script.emitters(), &self.script.lineage);
        let transform = self.placement.transform;
        for (emitter, &(index, member)) in lineage.places.iter().enumerate() {
            let (family, source) = (&lineage.families[index], &self.sources[index]);
            let (ring, member) = (&source.ring, &family.members[member]);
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
                    frame: self.frame_of(emitter, false, transform, self.moment()),
                    fed: false,
                    coasts: source.coasts,
                });
            }
        }
        if self.fed > 0 && emitters.first().is_some_and(|first| first.enabled) {
            let slot = self.feed_slots.start as u32;
            each(Window {
                emitter: 0,
                span: Span { first_group: 0, slot, count: self.fed, emitter: self.first_emitter },
                to_extras: 0,
                to_history: [0; 2],
                ring: [slot, self.fed],
                frame: self.frame_of(0, true, transform, self.moment()),
                fed: true,
                coasts: false,
            });
        }
    }
}
