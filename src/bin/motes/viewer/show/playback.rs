//! An effect's instances and their clock.

use anyhow::Result;
use motes::{Effect, EffectId, InstanceId, Motes, Spawn};

pub struct Playback {
    pub effect: EffectId,
    /// What the instances' clocks read, in seconds.
    pub time: f64,
    instances: Vec<InstanceId>,
    count: u32,
    seed: u64,
}

impl Playback {
    pub fn new(motes: &mut Motes, effect: &Effect, seed: u64) -> Result<Self> {
        let (effect, count) = (motes.add_effect_with_scenery(effect)?, effect.instances);
        let mut playback = Self { effect, time: 0.0, instances: Vec::new(), count, seed };
        playback.start_at(motes, 0.0)?;
        Ok(playback)
    }

    fn start_at(&mut self, motes: &mut Motes, time: f64) -> Result<()> {
        self.instances.drain(..).try_for_each(|instance| motes.remove(instance))?;
        for index in 0..u64::from(self.count) {
            // The seeds of `motes render`, so that a moment here is the same moment there.
            let seed = self.seed.wrapping_add(index << 32);
            let spawn = Spawn { seed, time, ..Spawn::default() };
            self.instances.push(motes.spawn(self.effect, spawn)?);
        }
        self.time = time;
        Ok(())
    }

    /// Has the next update head for `goal`, and simulate at most `stride` seconds. It starts again
    /// where the goal is behind it, or so far ahead that the present has no bearing on it.
    pub fn approach(&mut self, motes: &mut Motes, goal: f64, stride: f64) -> Result<()> {
        let history = motes.history(self.effect)?.unwrap_or(f64::INFINITY);
        let start = (goal - history).floor().max(0.0);
        if !(start..=goal).contains(&self.time) {
            self.start_at(motes, start)?;
        }
        let reached = goal.min(self.time + stride);
        let seconds = reached - std::mem::replace(&mut self.time, reached);
        Ok(self.instances.iter().try_for_each(|&instance| motes.advance(instance, seconds))?)
    }

    /// Whether the last particle has died.
    pub fn is_over(&self, motes: &Motes) -> bool {
        self.instances.iter().all(|&instance| motes.is_finished(instance).unwrap_or(true))
    }
}
