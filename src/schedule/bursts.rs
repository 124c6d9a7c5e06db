//! The bursts that a host fires, between the call and their births.

use glam::{DVec3, Quat};

use super::{
    Instance,
    clock::{glimpse, to_nearest_tick},
    path::Stretch,
    placement::Frame,
};
use crate::effect::{Emitter, Space};

/// A burst of the host's.
pub struct Fired {
    pub family: usize,
    /// In the world, or about the emitter if its space is local.
    pub stretch: Stretch,
    pub count: u32,
    /// In steps.
    pub moment: f64,
    /// How many were fired before it since the last update.
    order: usize,
}

impl Instance {
    /// Has the root of a family give birth about `place`, as the instance lies now.
    pub fn fire(&mut self, family: usize, root: &Emitter, place: DVec3, count: u32) {
        let moment = self.moment();
        self.track.fire(place, root.space);
        let stretch = match root.space {
            Space::World => Stretch::still(place, self.placement.transform.rotation),
            Space::Local => {
                let Frame { origin, world_rotation, .. } =
                    self.placement.shown_frame(root, DVec3::ZERO, moment);
                Stretch::still(
                    world_rotation.as_dquat().conjugate() * (place - origin),
                    Quat::IDENTITY,
                )
            }
        };
        self.bursts.push(Fired { family, stretch, count, moment, order: self.bursts.len() });
    }

    /// The host's bursts that fall within the steps taken so far.
    pub fn bursts_due(&self) -> &[Fired] {
        &self.bursts[..self.bursts.partition_point(|burst| burst.moment <= self.step as f64)]
    }

    /// Puts off each burst that might be dead by the frame, so that it is seen however short its life.
    pub(super) fn keep_bursts_in_sight(&mut self) {
        let script = &self.script;
        for burst in &mut self.bursts {
            let root = &script.emitters()[script.lineage.families[burst.family].ancestor];
            if let Some(glimpse) = glimpse(root, burst.moment, self.now) {
                burst.moment = to_nearest_tick(burst.moment + self.now - glimpse);
            }
        }
        self.bursts
            .sort_unstable_by(|a, b| a.moment.total_cmp(&b.moment).then(a.order.cmp(&b.order)));
    }
}
