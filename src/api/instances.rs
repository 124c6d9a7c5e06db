//! Starting, steering and stopping instances. Each change shows from the next update.

use glam::{DVec3, Vec4};

use super::Motes;
use crate::{
    effect::{Value, limits},
    error::{Result, require},
    layout::STEPS_PER_SECOND,
    render::{most_particles, quads_each},
    schedule::{EffectId, Instance, InstanceId, Script, Spawn, Transform},
    simulate::{Feed, HostVertices},
};

impl Motes {
    pub(super) fn instance(&mut self, id: InstanceId) -> Result<&mut Instance> {
        self.scene.simulation.schedule.instance_mut(id)
    }

    /// Reckons the device's room as if all particles were like the cheapest in `script`.
    pub(super) fn budget_for(&mut self, script: &Script) {
        let quads =
            script.emitters().iter().map(|emitter| quads_each(emitter, emitter.billboard)).min();
        self.scene.simulation.schedule.slots.usable =
            most_particles(&self.device, quads.unwrap_or(1).into(), script.compiled.occludes());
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
        self.budget_for(&self.scene.simulation.schedule.script(effect)?.clone());
        self.scene.simulation.schedule.spawn(effect, spawn)
    }

    /// Removes an instance, with its particles.
    pub fn remove(&mut self, instance: InstanceId) -> Result<()> {
        self.scene.simulation.schedule.remove(instance)
    }

    /// Ends an instance's scheduled births. Its particles live on, and its sub-emitters with them.
    pub fn stop(&mut self, instance: InstanceId) -> Result<()> {
        self.instance(instance)?.is_stopped = true;
        Ok(())
    }

    /// Whether an instance has no particles left and will have no more, so that it can be removed.
    pub fn is_finished(&self, instance: InstanceId) -> Result<bool> {
        Ok(self.scene.simulation.schedule.instance(instance)?.is_finished())
    }

    /// Has the first update after an instance [is finished](Self::is_finished) remove it.
    pub fn remove_when_finished(&mut self, instance: InstanceId) -> Result<()> {
        self.instance(instance)?.removes_itself = true;
        Ok(())
    }

    /// Moves an instance. The next update spreads its births along the way, and sweeps its
    /// colliders through the particles.
    pub fn move_to(&mut self, instance: InstanceId, transform: impl Into<Transform>) -> Result<()> {
        self.instance(instance)?.placement.transform = transform.into().checked()?;
        Ok(())
    }

    /// Moves an instance without leaving a trail or sweeping its colliders.
    pub fn teleport(
        &mut self,
        instance: InstanceId,
        transform: impl Into<Transform>,
    ) -> Result<()> {
        self.move_to(instance, transform)?;
        self.instance(instance)?.jump();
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
        self.scene.simulation.schedule.burst(instance, emitter, position, count)
    }

    /// Multiplies the `rate` of each of an instance's ordinary emitters by `scale`.
    pub fn set_rate(&mut self, instance: InstanceId, scale: f64) -> Result<()> {
        require(
            (0.0..=limits::MAGNITUDE).contains(&scale),
            "a rate's scale must be from 0 to 10⁶",
        )?;
        self.instance(instance)?.set_rate(scale);
        Ok(())
    }

    /// Gives one of its effect's parameters a value in one instance. It builds no pipeline.
    /// [`Effect::reach_of`](crate::Effect::reach_of) says which particles that reaches.
    ///
    /// If the value does not suit a key that names the parameter, nothing changes.
    pub fn set_parameter(
        &mut self,
        instance: InstanceId,
        name: &str,
        value: impl Into<Value>,
    ) -> Result<()> {
        self.set_parameters(instance, [(name, value.into())])
    }

    /// The same for several, which need only be valid together, as both ends of a range may.
    pub fn set_parameters<'a>(
        &mut self,
        instance: InstanceId,
        values: impl IntoIterator<Item = (&'a str, Value)>,
    ) -> Result<()> {
        self.scene.simulation.schedule.choose(instance, |script, choices| {
            values
                .into_iter()
                .try_for_each(|(name, value)| choices.set(&script.effect, name, value))
        })
    }

    /// Makes an instance `scale` times as large as its effect, with the same timing. Living particles
    /// take the new size, forces and colliders, and keep their places and velocities.
    pub fn set_scale(&mut self, instance: InstanceId, scale: f32) -> Result<()> {
        require((1e-3..=1e3).contains(&scale), "an instance's scale must be from 0.001 to 1,000")?;
        self.scene.simulation.schedule.choose(instance, |_, choices| {
            choices.scale = scale;
            Ok(())
        })
    }

    /// Multiplies the time that each update adds to an instance's clock.
    pub fn set_speed(&mut self, instance: InstanceId, speed: f64) -> Result<()> {
        require((0.0..=100.0).contains(&speed), "an instance's speed must be from 0 to 100")?;
        self.instance(instance)?.speed = speed;
        Ok(())
    }

    /// Stops an instance's clock, or starts it again. It is still drawn, and can be moved and advanced.
    pub fn set_paused(&mut self, instance: InstanceId, paused: bool) -> Result<()> {
        self.instance(instance)?.is_paused = paused;
        Ok(())
    }

    /// Multiplies the colour of all an instance's particles. Linear, with straight alpha.
    pub fn set_tint(&mut self, instance: InstanceId, tint: Vec4) -> Result<()> {
        let in_range = |channel: &f32| (0.0..=limits::LIGHT).contains(&f64::from(*channel));
        require(
            tint.to_array().iter().all(in_range),
            "a tint's channels must be from 0 to 60,000",
        )?;
        let instance = self.instance(instance)?;
        (instance.tint, instance.track.has_changed) = (tint, true);
        Ok(())
    }

    /// Moves one instance's clock on, beyond what the next update adds to all. Unlike that, it has
    /// no bound: the update records every step that it takes. It is a seek, so that update holds
    /// nothing back to be seen, as it may after [`spawn`](Self::spawn) and [`burst`](Self::burst).
    /// The time that it skips has no [events](Self::poll_event).
    pub fn advance(&mut self, instance: InstanceId, seconds: f64) -> Result<()> {
        require(
            (0.0..=limits::PREWARM).contains(&seconds),
            "an instance can advance by 0 to 600 s at once",
        )?;
        let instance = self.instance(instance)?;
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
        self.scene.simulation.set_feed(instance, feed)
    }

    /// Gives an instance the vertices on which its emitters with a
    /// [`vertices`](crate::effect::Shape::Vertices) shape give birth. Every update copies them as they
    /// are then, and measures their triangles, until this is `None`.
    ///
    /// # Safety
    ///
    /// The buffers hold all that is described, and live until the last frame that copies from them
    /// has finished. Before each update, their writes are made visible to transfer reads.
    pub unsafe fn set_vertices(
        &mut self,
        instance: InstanceId,
        vertices: Option<HostVertices>,
    ) -> Result<()> {
        self.scene.simulation.set_vertices(instance, vertices)
    }
}
