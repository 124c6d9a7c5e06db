//! Plays one effect as every tool does, so that a moment in one is the same moment in another.

mod frame;

pub use self::frame::{DepthBuffer, Drawing, Frame};
use crate::{
    api::Motes,
    effect::Effect,
    error::{Error, Result},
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
    seed: u64,
    time: f64,
}

impl Player {
    /// A player with no instances yet, for `effect`, which has been loaded as `id`.
    /// `seed` is that of the first instance, and each further one gets another.
    pub fn new(id: EffectId, effect: Effect, seed: u64) -> Self {
        Self { id, effect, instances: Vec::new(), seed, time: 0.0 }
    }

    /// The loaded effect.
    pub fn id(&self) -> EffectId {
        self.id
    }

    /// Its description.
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

    /// Whether the last particle has died.
    pub fn is_over(&self, motes: &Motes) -> bool {
        self.instances.iter().all(|&instance| motes.is_finished(instance).unwrap_or(true))
    }

    /// The latest whole second at which the effect can start, and still be exact at `moment`.
    pub fn latest_start(&self, motes: &Motes, moment: f64) -> Result<f64> {
        let history = motes.history(self.id)?.unwrap_or(f64::INFINITY);
        Ok((moment - history).floor().max(0.0))
    }

    /// Replaces the instances by new ones whose clocks read `time`. For `unseen_until`, see
    /// [`Spawn::unseen_until`].
    pub fn start(&mut self, motes: &mut Motes, time: f64, unseen_until: f64) -> Result<()> {
        self.instances.drain(..).try_for_each(|instance| motes.remove(instance))?;
        self.time = time;
        for index in 0..u64::from(self.effect.instances) {
            let seed = self.seed.wrapping_add(index << 32);
            let spawn = Spawn { seed, time, unseen_until, ..Spawn::default() };
            let instance = motes.spawn(self.id, spawn).map_err(|error| self.for_all(error))?;
            self.instances.push(instance);
            // A seek, so that the first frame is of the very moment asked for.
            motes.advance(instance, 0.0)?;
        }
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
