//! Starting, steering and stopping instances. Each change shows from the next update.

use glam::{DVec3, Vec4};

use super::{EffectId, InstanceId, Motes};
use crate::{
    Error, Feed, Result, Spawn, Transform,
    catalog::Loaded,
    effect::limits,
    error::require,
    schedule::{Instance, STEPS_PER_SECOND},
};

impl Motes {
    fn instance(&mut self, id: InstanceId) -> Result<(&mut Instance, &Loaded)> {
        let instance = self.world.simulation.get(id)?;
        let effect = &self.world.catalog.effects[instance.effect];
        Ok((instance, effect))
    }

    /// Starts an instance of an effect. It fails at once if the device has no room for it.
    ///
    /// If its first update would outlast a burst, that frame shows the burst half-way through its
    /// life, and the next update makes up the time.
    pub fn spawn(&mut self, effect: EffectId, spawn: Spawn) -> Result<InstanceId> {
        require(
            (0.0..=limits::TIME).contains(&spawn.time),
            "an instance's time must be from 0 to 10⁹ s",
        )?;
        let spawn = Spawn { transform: spawn.transform.checked()?, ..spawn };
        self.world.simulation.spawn(effect, self.world.catalog.get(effect)?, &spawn)
    }

    /// Removes an instance, with its particles.
    pub fn remove(&mut self, instance: InstanceId) -> Result<()> {
        self.world.simulation.remove(instance)
    }

    /// Ends an instance's scheduled births. Its particles live on, and its sub-emitters with them.
    pub fn stop(&mut self, instance: InstanceId) -> Result<()> {
        self.instance(instance)?.0.stopped = true;
        Ok(())
    }

    /// Whether an instance has no particles left and will have no more, so that it can be removed.
    pub fn is_finished(&self, instance: InstanceId) -> Result<bool> {
        let instance =
            self.world.simulation.instances.get(instance).ok_or(Error::Stale("instance"))?;
        Ok(instance.is_finished(&self.world.catalog.effects[instance.effect]))
    }

    /// Moves an instance. The next update spreads its births along the way, and sweeps its
    /// colliders through the particles.
    pub fn move_to(&mut self, instance: InstanceId, transform: impl Into<Transform>) -> Result<()> {
        self.instance(instance)?.0.transform = transform.into().checked()?;
        Ok(())
    }

    /// Moves an instance without leaving a trail or sweeping its colliders.
    pub fn teleport(
        &mut self,
        instance: InstanceId,
        transform: impl Into<Transform>,
    ) -> Result<()> {
        self.move_to(instance, transform)?;
        self.instance(instance)?.0.jump();
        Ok(())
    }

    /// Has emitter number `emitter` of an instance give birth to `count` particles about `position`
    /// in the world, with the rotation that the instance has now. Room is made for them, unless the
    /// emitter states a capacity.
    ///
    /// If the next update would outlast them, they are put off so that its frame shows them half-way
    /// through their life.
    pub fn burst(
        &mut self,
        instance: InstanceId,
        emitter: usize,
        position: DVec3,
        count: u32,
    ) -> Result<()> {
        let position = Transform::from(position).checked()?.position;
        self.world.simulation.burst(&self.world.catalog, instance, emitter, position, count)
    }

    /// Multiplies the `rate` of each of an instance's ordinary emitters by `scale`.
    pub fn set_rate(&mut self, instance: InstanceId, scale: f64) -> Result<()> {
        require(
            (0.0..=limits::MAGNITUDE).contains(&scale),
            "a rate's scale must be from 0 to 10⁶",
        )?;
        let (instance, effect) = self.instance(instance)?;
        instance.set_rate(effect, scale);
        Ok(())
    }

    /// Multiplies the colour of all an instance's particles. Linear, with straight alpha.
    pub fn set_tint(&mut self, instance: InstanceId, tint: Vec4) -> Result<()> {
        let in_range = |channel: &f32| (0.0..=limits::LIGHT).contains(&f64::from(*channel));
        require(
            tint.to_array().iter().all(in_range),
            "a tint's channels must be from 0 to 60,000",
        )?;
        self.instance(instance)?.0.tint = tint;
        Ok(())
    }

    /// Moves one instance's clock on, beyond what the next update adds to all. Unlike that, it has
    /// no bound: the update records every step that it takes. It is a seek, so that update holds
    /// nothing back to be seen, as it may after [`spawn`](Self::spawn) and [`burst`](Self::burst).
    pub fn advance(&mut self, instance: InstanceId, seconds: f64) -> Result<()> {
        require(
            (0.0..=limits::PREWARM).contains(&seconds),
            "an instance can advance by 0 to 600 s at once",
        )?;
        let (instance, _) = self.instance(instance)?;
        instance.now += seconds * STEPS_PER_SECOND;
        instance.is_seeking = true;
        Ok(())
    }

    /// Has an instance draw the host's own particles, as its first emitter would draw a newborn, and
    /// suspends its scheduled births. Every update copies them from the buffer, until this is `None`.
    ///
    /// # Safety
    ///
    /// The buffer holds `count` particles from `offset`, and lives until the last frame that copies
    /// from it has finished. Before each update, its writes are made visible to transfer reads.
    pub unsafe fn set_feed(&mut self, instance: InstanceId, feed: Option<Feed>) -> Result<()> {
        self.world.simulation.set_feed(instance, feed)
    }
}
