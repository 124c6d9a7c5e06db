//! Collisions and deaths, for the host to hear of a few frames late.

use std::collections::VecDeque;

use super::Motes;
use crate::{
    error::{Result, require},
    schedule::{Event, InstanceId},
};

impl Motes {
    /// The [capacity for events](Self::set_event_capacity) that a system starts with.
    pub const DEFAULT_EVENT_CAPACITY: u32 = 1 << 16;
    /// The greatest.
    pub const MAX_EVENT_CAPACITY: u32 = 1 << 20;

    /// Takes the oldest event that is waiting, from emitters that have [`events`](crate::Emitter::events).
    ///
    /// A frame's events arrive in the `update` that comes `frames_in_flight` after its own, or in
    /// [`frames_finished`](Self::frames_finished). The same calls give the same events in the same order.
    pub fn poll_event(&mut self) -> Option<Event> {
        self.events.waiting.pop_front()
    }

    /// Sets how many events one frame can have, and how many can wait to be polled, from the next update.
    /// Any beyond that are counted in [`Stats::events_dropped`](super::Stats::events_dropped).
    pub fn set_event_capacity(&mut self, events: u32) -> Result<()> {
        require(
            (1..=Self::MAX_EVENT_CAPACITY).contains(&events),
            "the capacity for events must be from 1 to 1,048,576",
        )?;
        self.events.capacity = events;
        Ok(())
    }

    /// Whether an instance reports the events and the [light](crate::Emitter::gives_light) that its
    /// emitters ask for, as it does at first. Turn that off for one that is too far away to matter:
    /// only then can it sleep.
    pub fn set_reporting(&mut self, instance: InstanceId, on: bool) -> Result<()> {
        let schedule = &mut self.scene.simulation.schedule;
        if !std::mem::replace(&mut schedule.instance_mut(instance)?.is_reporting, on) && on {
            schedule.disturb(instance);
        }
        Ok(())
    }
}

/// The events of finished frames.
pub struct EventQueue {
    waiting: VecDeque<Event>,
    capacity: u32,
}

impl Default for EventQueue {
    fn default() -> Self {
        Self { waiting: VecDeque::new(), capacity: Motes::DEFAULT_EVENT_CAPACITY }
    }
}

impl EventQueue {
    /// Makes room for all that may come, or gives back what is spare. Returns the room that a frame needs.
    pub fn expect(&mut self, has_events: bool) -> Option<u32> {
        let room = has_events.then_some(self.capacity);
        let wanted = room.unwrap_or(0) as usize;
        self.waiting.shrink_to(wanted);
        self.waiting.reserve_exact(wanted.saturating_sub(self.waiting.len()));
        room
    }

    /// Takes in the `events` that are left of so many in all, and returns how many that loses.
    /// The oldest give way, since they are the least use for a sound.
    pub fn add(&mut self, events: impl Iterator<Item = Event>, all: u64) -> u64 {
        if self.waiting.is_empty() {
            // Back to the start of its memory, so that the rest is never touched.
            self.waiting.clear();
        }
        let offered = self.waiting.len() as u64 + all;
        for event in events {
            while self.waiting.len() >= self.capacity as usize {
                self.waiting.pop_front();
            }
            self.waiting.push_back(event);
        }
        offered - self.waiting.len() as u64
    }
}
