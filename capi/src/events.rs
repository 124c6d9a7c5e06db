//! Collisions and deaths, a few frames late.

use std::mem::MaybeUninit;

use motes::{Event, EventKind};

use crate::{
    arguments::{given, invalid},
    handles::{MotesDescription, MotesEffect, MotesInstance, MotesSystem},
    result::MotesResult,
};

/// What can happen to a particle. Each is a bit.
/// cbindgen:rename-all=None
#[allow(non_camel_case_types)]
#[derive(Clone, Copy)]
#[repr(C)]
pub enum MotesEventKind {
    /// The start of a contact with a collider. Resting and sliding are none.
    MOTES_EVENT_COLLISION = 1,
    /// The end of a life: by age, by a collision, or by the effect's own code.
    MOTES_EVENT_DEATH = 2,
}

const KINDS: [EventKind; 2] = [EventKind::Collision, EventKind::Death];

impl From<EventKind> for MotesEventKind {
    fn from(kind: EventKind) -> Self {
        match kind {
            EventKind::Collision => Self::MOTES_EVENT_COLLISION,
            EventKind::Death => Self::MOTES_EVENT_DEATH,
        }
    }
}

/// Sets the `events` of an emitter, or of `MOTES_ALL_EMITTERS`, to some bits of `MotesEventKind`.
/// One with no colliders has no collisions.
#[unsafe(no_mangle)]
pub extern "C" fn motes_set_events(
    description: MotesDescription,
    emitter: u32,
    kinds: u32,
) -> MotesResult {
    description.edit(|description| {
        let bit = |kind| MotesEventKind::from(kind) as u32;
        if kinds >> KINDS.len() != 0 {
            return Err(invalid(format!("{kinds} has a bit that is no `MotesEventKind`")));
        }
        for emitter in description.emitters(emitter)? {
            let can_have =
                |&kind: &_| kind != EventKind::Collision || !emitter.colliders.is_empty();
            let wanted = KINDS.into_iter().filter(|&kind| kinds & bit(kind) != 0);
            emitter.events = wanted.filter(can_have).collect();
        }
        Ok(())
    })
}

/// A particle's collision or death, in the world's space.
#[repr(C)]
pub struct MotesEvent {
    /// What happened.
    pub kind: MotesEventKind,
    /// The emitter's index in the effect.
    pub emitter: u32,
    /// Whose particle it was. It may have been removed since.
    pub instance: MotesInstance,
    /// That instance's effect.
    pub effect: MotesEffect,
    /// What the instance's clock read.
    pub time: f64,
    /// The point of contact; or, for a death that was no collision, the particle's centre.
    pub position: [f64; 3],
    /// The surface's unit normal, toward the particle; 0 for a death that was no collision.
    pub normal: [f32; 3],
    /// The particle's, just before.
    pub velocity: [f32; 3],
    /// The particle's random seed. All its events have the same, and others seldom do.
    pub seed: u32,
}

impl From<Event> for MotesEvent {
    fn from(event: Event) -> Self {
        Self {
            kind: event.kind.into(),
            emitter: event.emitter,
            instance: event.instance.into(),
            effect: event.effect.into(),
            time: event.time,
            position: event.position.into(),
            normal: event.normal.into(),
            velocity: event.velocity.into(),
            seed: event.seed,
        }
    }
}

/// Takes up to `capacity` of the oldest events that are waiting, and says how many it took. A
/// frame's arrive in the update that is `frames_in_flight` later, or in `motes_frames_finished`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_poll_events(
    system: MotesSystem,
    events: *mut MotesEvent,
    capacity: u32,
    out: Option<&mut MaybeUninit<u32>>,
) -> MotesResult {
    system.answer(out, |motes| {
        let events = given("events", std::ptr::NonNull::new(events))?;
        let waiting = std::iter::from_fn(|| motes.poll_event()).take(capacity as usize);
        Ok(waiting.fold(0, |count, event| {
            // SAFETY: the host vouches for so much room.
            unsafe { events.add(count as usize).write(event.into()) };
            count + 1
        }))
    })
}

/// Sets how many events one frame can have, and how many can wait. It starts at 65,536.
#[unsafe(no_mangle)]
pub extern "C" fn motes_set_event_capacity(system: MotesSystem, events: u32) -> MotesResult {
    system.call(|motes| motes.set_event_capacity(events))
}

/// Whether an instance reports the events and the light that its emitters ask for, as it does at
/// first. Turn that off for one that is too far away to matter: only then can it sleep.
#[unsafe(no_mangle)]
pub extern "C" fn motes_set_reporting(
    system: MotesSystem,
    instance: MotesInstance,
    on: bool,
) -> MotesResult {
    system.call(|motes| motes.set_reporting(instance.key()?, on))
}
