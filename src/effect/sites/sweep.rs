//! Births that cross their shape from one side to the other.

use glam::Vec3;
use serde::Deserialize;

use crate::effect::{Emitter, mesh::bounds_of, texture::generated::noise::fractal};

/// Has the births of each `duration` cross a mesh, an image or a cloud once, as a front.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Sweep {
    /// The way that the front travels, along the shape's axes.
    #[cfg_attr(feature = "schema", schemars(with = "[f32; 3]"))]
    pub direction: Vec3,
    /// How ragged the front is: the depth of its bays, as a share of the shape's size.
    pub roughness: f32,
}

impl Default for Sweep {
    fn default() -> Self {
        Self { direction: Vec3::X, roughness: 0.0 }
    }
}

impl Sweep {
    /// Puts `items` in the order in which the front reaches them.
    pub(crate) fn sort<T>(self, items: &mut [T], place: impl Fn(&T) -> Vec3) {
        /// Across the shape.
        const BAYS: f32 = 6.0;
        let [min, max] = bounds_of(items.iter().map(&place));
        let (size, direction) = ((max - min).max_element().max(1e-20), self.direction.normalize());
        items.sort_by_cached_key(|item| {
            let place = (place(item) - min) / size;
            let arrival = place.dot(direction) + self.roughness * fractal(place * BAYS, 4);
            // That is within ±4, so 28 bits are left for its fraction.
            (arrival * (1 << 28) as f32) as i32
        });
    }
}

impl Emitter {
    /// Those of one `duration`, or of one parent; 0 with no sweep.
    pub(crate) fn births_in_sweep(&self) -> u32 {
        let cycle = self.duration.unwrap_or(0.0);
        let bursts =
            self.all_bursts().map(|it| self.firings_in_cycle(&it, cycle) * f64::from(it.count));
        self.sweep.map_or(0, |_| {
            (self.rate * self.active_by(cycle) + bursts.sum::<f64>()).round().max(1.0) as u32
        })
    }
}
