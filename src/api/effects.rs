//! Adding, replacing and removing effects.

use std::sync::Arc;

use super::{Loader, Motes, ReadyEffect};
use crate::{
    effect::Effect,
    error::{Result, require},
    render::{Staged, textures::Pace},
    schedule::{EffectId, InstanceId, Script},
    simulate::Samples,
};

impl Motes {
    /// What makes effects ready for this system on other threads.
    pub fn loader(&self) -> Loader {
        self.loader.clone()
    }

    /// Adds an effect that is ready. The next updates upload its textures, a part in each if they are
    /// large, and it is drawn once [they are there](Self::is_uploaded).
    pub fn add_ready(&mut self, effect: ReadyEffect) -> Result<EffectId> {
        self.add(effect, Pace::Spread)
    }

    /// Loads and adds an effect on this thread, without its [scenery](crate::Emitter::scenery). The
    /// next update uploads its textures, and each pipeline is built when a frame first needs it.
    pub fn add_effect(&mut self, effect: &Effect) -> Result<EffectId> {
        self.add_effect_with_scenery(&effect.without_scenery())
    }

    /// The same with its scenery, as the tools show it.
    pub fn add_effect_with_scenery(&mut self, effect: &Effect) -> Result<EffectId> {
        self.add(self.loader.load_without_pipelines(effect)?, Pace::AtOnce)
    }

    /// Puts another effect in the place of one, from the next update. Its handle and its instances
    /// stay, with their places, and with the values of the parameters that it still has.
    ///
    /// Their particles live on, unless their timing, their sub-emitters, their attributes or the
    /// range of their lifetime or spin has changed. The instances then start again from time 0.
    pub fn replace_effect(&mut self, id: EffectId, effect: ReadyEffect) -> Result<()> {
        self.scene.simulation.schedule.script(id)?;
        let (script, samples, staged) = self.stage(effect, Pace::AtOnce)?;
        self.budget_for(&script);
        if let Err(error) = self.scene.simulation.schedule.replace_effect(id, script) {
            self.scene.textures.remove(staged.textures);
            return Err(error);
        }
        self.scene.simulation.tables.set_samples(id, samples);
        self.scene.replacements.push((id, staged));
        self.has_lost_effects = true;
        Ok(())
    }

    /// Whether an instance's particles outlast the changes that the next update takes up.
    pub(crate) fn lives_on(&self, instance: InstanceId) -> Result<bool> {
        let instance = self.scene.simulation.schedule.instance(instance)?;
        Ok(instance.has_started && instance.latest_script().continues(&instance.script))
    }

    /// Unloads an effect, and removes its instances.
    pub fn remove_effect(&mut self, effect: EffectId) -> Result<()> {
        self.scene.remove_effect(effect)?;
        self.has_lost_effects = true;
        Ok(())
    }

    /// Whether the updates so far have uploaded all of an effect's textures.
    pub fn is_uploaded(&self, effect: EffectId) -> Result<bool> {
        self.scene.simulation.schedule.script(effect)?;
        Ok(self.scene.textures.is_uploaded(self.scene.effects[effect].textures))
    }

    /// The seconds of the past on which a frame of the effect depends. An instance that is
    /// [spawned](crate::Spawn::time) that long before a moment shows at that moment exactly what
    /// one that played from the start would. `None` if it has a stated capacity, births at
    /// bounces, or cut-outs for its own particles to collide with. Sub-emitters' births before then
    /// go uncounted.
    pub fn history(&self, effect: EffectId) -> Result<Option<f64>> {
        Ok(self.scene.simulation.schedule.script(effect)?.lineage.history)
    }

    fn add(&mut self, effect: ReadyEffect, pace: Pace) -> Result<EffectId> {
        let (script, samples, staged) = self.stage(effect, pace)?;
        let id = self.scene.simulation.schedule.add_effect(script);
        self.scene.simulation.tables.set_samples(id, samples);
        self.scene.effects.insert(id, staged);
        Ok(id)
    }

    fn stage(
        &mut self,
        effect: ReadyEffect,
        pace: Pace,
    ) -> Result<(Arc<Script>, Vec<Arc<Samples>>, Staged)> {
        let ReadyEffect { script, samples, offer, textures, samplings, layers, loader } = effect;
        require(
            Arc::ptr_eq(&loader.0, &self.loader.0),
            "this effect was made ready for another system",
        )?;
        let textures = self.scene.textures.add(textures, pace)?;
        Ok((script, samples, Staged { offer, textures, samplings, layers }))
    }

    /// Gives up what only the effects that have gone had a use for.
    pub(super) fn tidy(&mut self) {
        if std::mem::take(&mut self.has_lost_effects) {
            self.views.values_mut().for_each(|view| view.trims = true);
            self.scene.simulation.schedule.round.forget_programs();
            self.frames.iter_mut().for_each(|(_, readback)| readback.photometer.forget_materials());
            self.frames[self.current].0.retire(self.loader.retire_code());
        }
    }
}
