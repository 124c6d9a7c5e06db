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
    /// The second is what has wrapped around the ring, which may be none.
    spans: [Span; 2],
    pub to_extras: u32,
    pub to_history: [u32; 2],
    /// The first of all its emitter's slots, and how many they are. A ribbon's span wraps around them.
    pub ring: [u32; 2],
    pub frame: Frame,
    pub fed: bool,
    /// Whether they have yet to take the last step.
    pub coasts: bool,
}

impl Window {
    /// From the oldest. None is empty.
    pub fn spans(&self) -> impl Iterator<Item = Span> + use<> {
        self.spans.into_iter().filter(|span| span.count > 0)
    }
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
    pub fn windows(&self, mut each: impl FnMut(&Window)) {
        let (emitters, lineage) = (self.script.emitters(), &self.script.lineage);
        let transform = self.placement.transform;
        for (emitter, &(index, member)) in lineage.places.iter().enumerate() {
            let (family, source) = (&lineage.families[index], &self.sources[index]);
            let (ring, member) = (&source.ring, &family.members[member]);
            let held = ring.held(self.step, member.horizon);
            if held.is_empty() {
                continue;
            }
            let mut spans = [Span::default(); 2];
            for (span, piece) in spans.iter_mut().zip(ring.pieces(held)) {
                *span = ring.span(member, piece, self.first_emitter);
            }
            if emitters[emitter].ribbon {
                spans[0].count += std::mem::take(&mut spans[1].count);
            }
            each(&Window {
                emitter,
                spans,
                to_extras: ring.to_extras(member),
                to_history: ring.to_history(member),
                ring: ring.extent(member),
                frame: self.frame_of(emitter, false, transform, self.moment()),
                fed: false,
                coasts: source.coasts,
            });
        }
        if self.fed > 0 && emitters.first().is_some_and(|first| first.enabled) {
            let slot = self.feed_slots.start as u32;
            let span = Span { first_group: 0, slot, count: self.fed, emitter: self.first_emitter };
            each(&Window {
                emitter: 0,
                spans: [span, Span::default()],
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
