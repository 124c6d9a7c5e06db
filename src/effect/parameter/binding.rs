//! The tie between a key and the parameter that it names.

use super::{
    Value,
    field::{Field, Misfit, Scaled},
    key::Key,
};
use crate::effect::{Emitter, error::Fault};

/// What a change of a parameter reaches in a running instance. Each asks more than the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Reach {
    /// Every particle, at once.
    Living,
    /// Only the particles that are born afterwards.
    Births,
    /// The emitter's clock or its slots, so the instance's particles start again.
    Restart,
    /// What is fixed when the effect is loaded. An instance refuses the change.
    Load,
}

impl Reach {
    pub(super) fn of(key: &Key, emitter: &Emitter) -> Self {
        match key.name(0) {
            "flipbook" if key.name(1) == "fps" => Self::Living,
            "shape" if key.name(1) == "points" => Self::Load,
            "flipbook" | "cutoff" | "soft" | "pivot" => Self::Load,
            "burst" | "rate" | "enabled" if emitter.spawn_on.is_some() => Self::Restart,
            "strip" if key.name(1) == "segments" => Self::Restart,
            "trail" => Self::Restart,
            "bursts" if key.name(2) != "count" => Self::Restart,
            "delay" | "duration" | "prewarm" | "capacity" | "tumble" => Self::Restart,
            "position" | "motion" | "shape" | "direction" | "burst" | "bursts" | "rate"
            | "lifetime" | "velocity" | "speed" | "outward_speed" | "inherit_velocity" | "spin"
            | "attributes" => Self::Births,
            "enabled" | "rate_over_time" | "shape_scale" => Self::Births,
            "sweep" => Self::Load,
            _ => Self::Living,
        }
    }
}

/// A key that names a parameter, as `intensity = "$heat"` does in a file.
///
/// [`Effect::bind`](crate::effect::Effect::bind) makes one in Rust.
#[derive(Clone, Debug, PartialEq)]
pub struct Binding {
    pub(super) key: Key,
    pub(super) parameter: String,
    pub(super) reach: Reach,
    /// The key is this many times the parameter, once the effect has been scaled.
    pub(super) factor: f64,
    /// Whether its emitter has a mesh, whose size has three numbers.
    pub(super) is_of_mesh: bool,
}

impl Binding {
    /// The way to the key from its emitter, such as `forces[0].strength` or `size.max`.
    pub fn key(&self) -> String {
        self.key.to_string()
    }

    /// Whether it is the top-level `key`, or lies within that.
    pub fn is_under(&self, key: &str) -> bool {
        self.key.name(0) == key
    }

    /// The name of the parameter.
    pub fn parameter(&self) -> &str {
        &self.parameter
    }

    /// What a change of the parameter reaches through this key.
    pub fn reach(&self) -> Reach {
        self.reach
    }

    /// A mesh's size and its thickness each take their own numbers of a vector.
    fn part_of(&self, value: Value) -> Value {
        match (self.key.name(0), value) {
            _ if !self.is_of_mesh => value,
            ("size" | "size_over_life", Value::Vec3(edges)) => Value::Vec2(edges.truncate()),
            ("thickness" | "thickness_over_life", Value::Vec3(edges)) => Value::Number(edges.z),
            ("thickness" | "thickness_over_life", Value::Vec2(edges)) => Value::Number(edges.x),
            _ => value,
        }
    }

    /// Gives the key in `table` the parameter's `value`.
    pub(super) fn apply(&self, table: &mut impl Field, value: Value) -> Result<(), Fault> {
        let Self { key, parameter, factor, .. } = self;
        table.set(&key.0, Scaled { value: self.part_of(value), factor: *factor }).map_err(
            |misfit| match misfit {
                Misfit::NoKey => Fault::new(format!("`{key}` cannot name a parameter"))
                    .help("only a number, vector or colour of an emitter or the scene can"),
                Misfit::Takes(what) => {
                    Fault::new(format!("`{key}` takes {what}, but `{parameter}` is {value}"))
                }
            },
        )
    }
}
