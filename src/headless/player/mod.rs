//! Plays one effect as every tool does, so that a moment in one is the same moment in another.

mod distortion;
mod frame;

use std::collections::BTreeMap;

use self::distortion::Distorter;
pub use self::frame::{DepthBuffer, Drawing, Frame};
use crate::{
    api::{Motes, ReadyEffect, ViewId, ViewStats},
    effect::{Effect, Emitter, Reach, Value},
    error::{Error, Result, require},
    schedule::{EffectId, InstanceId, Spawn},
};

/// An effect's instances, their seeds and their clock, and the frame that draws them.
///
/// It neither submits nor waits. A [`Renderer`](super::Renderer) does that for a picture, and the
/// viewer for a window.
pub struct Player {
    id: EffectId,
    effect: Effect,
    instances: Vec<InstanceId>,
    /// The parameters that have been set since the effect was loaded.
    values: BTreeMap<String, Value>,
    seed: u64,
    time: f64,
    distorter: Distorter,
}

impl Player {
    /// A player with no instances yet, for `effect`, which has been loaded as `id`.
    /// `seed` is that of the first instance, and each further one gets another.
    pub fn new(id: EffectId, effect: Effect, seed: u64) -> Self {
        let (instances, values, distorter) = Default::default();
        Self { id, effect, instances, values, seed, time: 0.0, distorter }
    }

    /// The loaded effect.
    pub fn id(&self) -> EffectId {
        self.id
    }

    /// Its description, with the present values of its parameters.
    pub fn effect(&self) -> &Effect {
        &self.effect
    }

    /// Its instances. A seek may replace them.
    pub fn instances(&self) -> &[InstanceId] {
        &self.instances
    }

    /// What their clocks read, in seconds.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// What a view saw in the latest finished frame, with the particles that bent its scene.
    pub fn seen(&self, motes: &Motes, view: ViewId) -> ViewStats {
        let of = |view| motes.stats().view(view).unwrap_or_default();
        let (own, bending) =
            (of(view), self.distorter.partner_of(view).map(of).unwrap_or_default());
        ViewStats {
            alive: own.alive + bending.alive,
            visible: own.visible + bending.visible,
            ..own
        }
    }

    /// Whether the last particle has died.
    pub fn is_over(&self, motes: &Motes) -> bool {
        let is_finished = |&instance: &InstanceId| motes.is_finished(instance).unwrap_or(true);
        !self.instances.is_empty() && self.instances.iter().all(is_finished)
    }

    /// The latest whole second at which the effect can start, and still be exact at `moment`.
    pub fn latest_start(&self, motes: &Motes, moment: f64) -> Result<f64> {
        // The history is that of the effect as it was loaded.
        let mut bindings = self.values.keys().flat_map(|name| self.effect.bindings_of(name));
        let has_moved = bindings.any(|it| it.is_under("lifetime") || it.reach() == Reach::Restart);
        let history = motes.history(self.id)?.filter(|_| !has_moved).unwrap_or(f64::INFINITY);
        Ok((moment - history).floor().max(0.0))
    }

    /// Replaces the instances by new ones whose clocks read `time`. For `unseen_until`, see
    /// [`Spawn::unseen_until`].
    pub fn start(&mut self, motes: &mut Motes, time: f64, unseen_until: f64) -> Result<()> {
        self.stop(motes)?;
        self.time = time;
        for index in 0..u64::from(self.effect.instances) {
            let seed = self.seed.wrapping_add(index << 32);
            let spawn = Spawn { seed, time, unseen_until, ..Spawn::default() };
            let instance = motes.spawn(self.id, spawn).map_err(|error| self.for_all(error))?;
            self.instances.push(instance);
            // The tools count and time the whole effect, wherever they look.
            motes.set_culling(instance, false)?;
            if !self.values.is_empty() {
                let values = self.values.iter().map(|(name, &value)| (name.as_str(), value));
                motes.set_parameters(instance, values)?;
            }
            // A seek, so that the first frame is of the very moment asked for.
            motes.advance(instance, 0.0)?;
        }
        Ok(())
    }

    /// Removes the instances. The next [`approach`](Self::approach) starts new ones.
    pub fn stop(&mut self, motes: &mut Motes) -> Result<()> {
        self.instances.drain(..).try_for_each(|instance| motes.remove(instance))
    }

    /// Plays `effect`, of which `ready` was made, from time 0 and under a new [`id`](Self::id). If
    /// there is no room for that, it keeps its own effect, and is [stopped](Self::stop).
    pub fn replace(&mut self, motes: &mut Motes, effect: Effect, ready: ReadyEffect) -> Result<()> {
        self.stop(motes)?;
        let mut other = Self::new(motes.add_ready(ready)?, effect, self.seed);
        let outcome = other.start(motes, 0.0, 0.0);
        if outcome.is_ok() {
            other.distorter = std::mem::take(&mut self.distorter);
            std::mem::swap(self, &mut other);
        }
        motes.remove_effect(other.id).and(outcome)
    }

    /// Goes over to `effect`, which is an edit of its own and of which `ready` was made, under the same
    /// [`id`](Self::id) and at the same time. Returns whether the particles live on. If they cannot,
    /// or would not show the edit, it [stops](Self::stop). After a failure it keeps its own effect.
    pub fn revise(
        &mut self,
        motes: &mut Motes,
        effect: Effect,
        ready: ReadyEffect,
    ) -> Result<bool> {
        motes.replace_effect(self.id, ready)?;
        // The instances' own values would hide the new defaults.
        let lives_on = std::mem::take(&mut self.values).is_empty()
            && self.instances.len() == effect.instances as usize
            && self.effect.emitters.iter().map(births).eq(effect.emitters.iter().map(births))
            && self.instances.iter().all(|&instance| motes.lives_on(instance).unwrap_or(false));
        self.effect = effect;
        if !lives_on {
            self.stop(motes)?;
        }
        Ok(lives_on)
    }

    /// Sets parameters in each instance, and in those that later seeks start. If that would start
    /// their particles again, it [stops](Self::stop), so that the clock stays true.
    ///
    /// After a failure the values are as they were.
    pub fn set_parameters(&mut self, motes: &mut Motes, values: &[(&str, Value)]) -> Result<()> {
        let mut effect = self.effect.clone();
        effect.set_parameters(values.iter().copied())?;
        let reach = values.iter().map(|(name, _)| effect.reach_of(name)).max();
        require(reach < Some(Reach::Load), "such a parameter is fixed when the effect is loaded")?;
        if self.instances.is_empty() {
            // Only an instance can tell whether there is room.
            self.start(motes, self.latest_start(motes, self.time)?, 0.0)?;
        }
        let set = |&instance: &InstanceId| motes.set_parameters(instance, values.iter().copied());
        let outcome = self.instances.iter().try_for_each(set);
        if outcome.is_err() || reach == Some(Reach::Restart) {
            self.stop(motes)?;
        }
        outcome?;
        self.values.extend(values.iter().map(|&(name, value)| (name.into(), value)));
        self.effect = effect;
        Ok(())
    }

    /// A lack of room is told for all the instances, and not just those that have been tried.
    fn for_all(&self, error: Error) -> Error {
        match error {
            Error::TooManyParticles { wanted, usable } => {
                Error::TooManyParticles { wanted: wanted.max(self.effect.live_count()), usable }
            }
            other => other,
        }
    }

    /// Has the next frame head for `goal`, and simulate at most `stride` seconds of the way. It starts
    /// again where the goal is behind it, or so far ahead that the present has no bearing on it.
    pub fn approach(&mut self, motes: &mut Motes, goal: f64, stride: f64) -> Result<()> {
        let start = self.latest_start(motes, goal)?;
        if self.instances.is_empty() || !(start..=goal).contains(&self.time) {
            self.start(motes, start, 0.0)?;
        }
        let reached = goal.min(self.time + stride);
        let seconds = reached - std::mem::replace(&mut self.time, reached);
        self.instances.iter().try_for_each(|&instance| motes.advance(instance, seconds))
    }
}

/// The keys whose change [reaches](Reach::Births) no living particle.
fn births(e: &Emitter) -> impl PartialEq {
    (
        (e.position, &e.motion, &e.shape, e.shape_scale, e.sweep, e.direction),
        (e.enabled, e.burst, &e.bursts, e.rate, &e.rate_over_time, e.lifetime, &e.attributes),
        (e.velocity, e.speed, e.outward_speed, e.inherit_velocity, e.spin),
    )
}
