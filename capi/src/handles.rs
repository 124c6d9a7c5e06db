//! The handles that C holds. Each is a struct, so that a compiler tells them apart.

use motes::{EffectId, InstanceId, Result, ViewId};
use slotmap::Key;

/// A particle system on your device: any number of effects, instances and views.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct MotesSystem {
    /// In this and every other handle, 0 is null.
    pub id: u64,
}

/// An effect as it was read, with its textures and meshes. It belongs to no system.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct MotesDescription {
    /// Opaque.
    pub id: u64,
}

/// An effect that has been loaded for a system, and not yet added to it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct MotesReadyEffect {
    /// Opaque.
    pub id: u64,
}

/// An effect in a system.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct MotesEffect {
    /// Opaque.
    pub id: u64,
}

/// One playing of an effect.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct MotesInstance {
    /// Opaque.
    pub id: u64,
}

/// One camera's picture of a system's particles.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct MotesView {
    /// Opaque.
    pub id: u64,
}

macro_rules! keys {
    ($($handle:ident: $key:ty, $kind:literal;)+) => {$(
        impl $handle {
            pub(crate) fn key(self) -> Result<$key> {
                crate::table::key($kind, self.id)
            }
        }

        impl From<$key> for $handle {
            fn from(key: $key) -> Self {
                Self { id: key.data().as_ffi() }
            }
        }
    )+};
}

keys! {
    MotesReadyEffect: slotmap::DefaultKey, "ready effect";
    MotesEffect: EffectId, "effect";
    MotesInstance: InstanceId, "instance";
    MotesView: ViewId, "view";
}
