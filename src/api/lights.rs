//! The host's own lights.

use super::Motes;
use crate::{effect::Light, error::Result, schedule::Transform};

impl Motes {
    /// Replaces the host's lights, from the next update. They are in the world's space, and light
    /// every particle that has `lighting`, beside its effect's own. It builds no pipeline.
    ///
    /// If one is past the [limits](crate::effect::limits), nothing changes.
    pub fn set_lights(&mut self, lights: &[Light]) -> Result<()> {
        Light::validate_all(lights, Transform::FARTHEST)?;
        self.scene.simulation.schedule.lights.set(lights);
        Ok(())
    }
}
