//! Emitters that are left out: those that only set the stage in the tools, and those that are off.

use super::{Blend, Effect, Emitter};

impl Effect {
    /// Whether an emitter is marked as [`scenery`](Emitter::scenery), or descends from one that is.
    pub fn is_scenery(&self, emitter: usize) -> bool {
        self.root_of(emitter).scenery
    }

    /// Whether any emitter is scenery.
    pub fn has_scenery(&self) -> bool {
        self.emitters.iter().any(|emitter| emitter.scenery)
    }

    /// The effect as a host gets it. Every emitter keeps its index, and so its random numbers.
    pub fn without_scenery(&self) -> Self {
        self.muting(|emitter| self.is_scenery(emitter))
    }

    /// The scenery alone, as an effect in its own right.
    pub fn scenery(&self) -> Self {
        let mut scenery = self.muting(|emitter| !self.is_scenery(emitter));
        scenery.emitters.iter_mut().for_each(|emitter| emitter.scenery = false);
        scenery
    }

    /// The effect without the emitters that are off for good, and their descendants.
    pub(crate) fn without_disabled(&self) -> Self {
        let is_off = |emitter: &&Emitter| !emitter.enabled && !emitter.is_bound("enabled");
        let are_off = Vec::from_iter(self.lineages().iter().map(|line| line.iter().any(is_off)));
        let mut effect = self.muting(|emitter| are_off[emitter]);
        effect.emitters.iter_mut().zip(are_off).for_each(|(it, is_off)| it.enabled &= !is_off);
        effect
    }

    /// Puts an emitter that has no births, and needs nothing, in the place of some.
    fn muting(&self, is_muted: impl Fn(usize) -> bool) -> Self {
        let mut effect = self.clone();
        for (_, emitter) in effect.emitters.iter_mut().enumerate().filter(|&(i, _)| is_muted(i)) {
            *emitter =
                Emitter { name: emitter.name.take(), blend: Blend::Add, ..Emitter::default() };
        }
        effect
    }
}

impl Emitter {
    /// Takes its births away if it is not enabled.
    pub(crate) fn heed_enabled(&mut self) {
        if !self.enabled {
            (self.rate, self.burst) = (0.0, 0);
            self.bursts.iter_mut().for_each(|burst| burst.count = 0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scenery_takes_its_sub_emitters_with_it_and_is_not_counted() {
        let text = "[[emitter]]\nname = 'lamp'\nscenery = true\nrate = 50\nlifetime = 30
            [[emitter]]\nburst = 7\nlifetime = 20
            [[emitter]]\nspawn_on.path = 'lamp'\nrate = 2";
        let effect = Effect::from_toml(text, "").unwrap();
        assert_eq!((effect.live_count(), effect.settle_time()), (7, 0.0));
        let births = |effect: Effect| {
            effect.validate().unwrap();
            effect.emitters.iter().map(|e| e.rate + f64::from(e.burst)).collect::<Vec<_>>()
        };
        assert_eq!(births(effect.without_scenery()), [0.0, 7.0, 0.0]);
        assert_eq!(births(effect.scenery()), [50.0, 0.0, 2.0]);
    }
}
