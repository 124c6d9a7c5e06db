//! What a host says about an instance of an effect.

use glam::{DVec3, Quat};

use crate::error::{Result, require};

/// Where an instance is in the world, and which way it faces.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Transform {
    /// In metres. Double precision keeps motion smooth however far this is from the origin.
    pub position: DVec3,
    /// From the effect's axes to the world's.
    pub rotation: Quat,
}

impl From<DVec3> for Transform {
    fn from(position: DVec3) -> Self {
        Self { position, rotation: Quat::IDENTITY }
    }
}

impl Transform {
    /// Keeps the square of any distance within single precision.
    pub(crate) const FARTHEST: f64 = 1e15;

    pub(crate) fn checked(self) -> Result<Self> {
        let rotation = self.rotation.normalize();
        require(
            self.position.abs().cmple(DVec3::splat(Self::FARTHEST)).all(),
            "a position must be finite, and within 10¹⁵ m of the origin",
        )?;
        require(rotation.is_normalized(), "a rotation must be a unit quaternion")?;
        Ok(Self { rotation, ..self })
    }

    pub(crate) fn apply(&self, point: DVec3) -> DVec3 {
        self.position + self.rotation.as_dquat() * point
    }
}

/// How an instance starts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spawn {
    /// Where it is.
    pub transform: Transform,
    /// The same seed and time give the same particles.
    pub seed: u64,
    /// What its clock reads, in seconds. Above 0, it starts without the particles that would have
    /// been born before; see [`Motes::history`](crate::Motes::history).
    pub time: f64,
    /// The host will not show it before its clock reads this, so particles that would be gone by
    /// then are never born. It makes a long seek cheap.
    pub unseen_until: f64,
}
