//! Makes effects ready on any thread, so that adding one costs a frame next to nothing.

use std::sync::{Arc, Mutex, PoisonError, RwLock, Weak};

use ash::vk;

use crate::{
    compile::{Compiled, Look, code::Module, samples::Sampled},
    effect::{Effect, TextureUse},
    error::{Error, Result},
    gpu::{Device, Hooking, Pipelines, lock},
    render::{
        self, Layers, Offer, Setup,
        meshes::Figure,
        photometer,
        textures::{EffectTextures, Sampling, TextureLoader},
    },
    schedule::Script,
    simulate::{self, SampleLibrary, Samples},
};

/// Makes effects ready for the [`Motes`](super::Motes) that it came from, on any thread.
#[derive(Clone)]
pub struct Loader(pub(super) Arc<Shared>);

pub(super) struct Shared {
    pub device: Arc<Device>,
    pub pipelines: Pipelines,
    textures: TextureLoader,
    samples: SampleLibrary,
    /// Of each view.
    pub setups: Mutex<Vec<Setup>>,
    /// Every effect that has been loaded and is still held somewhere, oldest first.
    effects: Mutex<Vec<(Weak<Offer>, Layers)>>,
    /// Held for reading while a pipeline is built, so that its render pass and its hook stay meanwhile.
    pub building: RwLock<()>,
}

/// An effect that a [`Loader`] has made ready, with its textures and its pipelines.
pub struct ReadyEffect {
    pub(super) script: Arc<Script>,
    pub(super) samples: Vec<Arc<Samples>>,
    pub(super) offer: Arc<Offer>,
    pub(super) textures: EffectTextures,
    pub(super) samplings: Vec<Sampling>,
    pub(super) layers: Layers,
    pub(super) loader: Loader,
}

impl Loader {
    pub(super) fn new(device: &Arc<Device>, pipelines: Pipelines, textures: TextureLoader) -> Self {
        let (samples, setups, effects, building) = Default::default();
        Self(Arc::new(Shared {
            device: device.clone(),
            pipelines,
            textures,
            samples,
            setups,
            effects,
            building,
        }))
    }

    /// Validates an effect, prepares its textures, and builds every pipeline that it can need in the
    /// views that there are now. Its [scenery](crate::Emitter::scenery) is left out.
    pub fn load(&self, effect: &Effect) -> Result<ReadyEffect> {
        self.load_with_scenery(&effect.without_scenery())
    }

    /// The same with its scenery, as the tools show it.
    pub fn load_with_scenery(&self, effect: &Effect) -> Result<ReadyEffect> {
        let ready = self.load_without_pipelines(effect)?;
        self.build(&ready.offer, ready.layers)?;
        Ok(ready)
    }

    /// Builds the pipelines that any effect lacks: after a view has been added, its options have
    /// changed, or an effect has come by [`Motes::add_effect`](super::Motes::add_effect).
    pub fn warm_up(&self) -> Result<()> {
        self.effects().iter().try_for_each(|(offer, layers)| self.build(offer, *layers))
    }

    /// Like [`load_with_scenery`](Self::load_with_scenery), but each pipeline is built when a frame
    /// first needs it. That suits a software driver, which compiles it only then anyway.
    pub fn load_without_pipelines(&self, effect: &Effect) -> Result<ReadyEffect> {
        let effect = &*effect.with_meshes()?;
        effect.validate()?;
        let effect = &effect.without_disabled().with_shapes_read()?.with_fields_read()?;
        let effect = &*effect.with_six_way_alpha()?;
        let textures = self.0.textures.load(effect)?;
        let samplings =
            (0..effect.emitters.len()).map(|i| textures.sampling(TextureUse::Emitter(i)));
        let samplings = Vec::from_iter(samplings.flatten());
        let sampled = Sampled::all_of(effect);
        let samples = sampled.iter().map(|data| self.0.samples.find_or_stage(&self.0.device, data));
        let samples = samples.collect::<Result<Vec<_>>>()?;
        let sampled = Vec::from_iter(sampled.into_iter().zip(samples.iter().map(|it| it.rows)));
        let compiled = Compiled::new(effect, &sampled, |i| {
            let Sampling { features, tint, peak, .. } = samplings[i];
            (Look::of_features(features), (peak * tint.truncate()).max_element())
        })?;
        let (rows, most) = (compiled.tables.row_count() as u64, self.0.device.max_texels);
        if rows > most {
            return Err(Error::Unsupported(format!(
                "the effect's shapes, fields and curves need {rows} texels, and a buffer can have {most} on this device: use fewer points or samples"
            )));
        }
        let figures = Figure::of_effect(&self.0.device, &compiled, &textures)?;
        let (compiled, layers) = (Arc::new(compiled), Layers::of(effect, &textures));
        let script = Arc::new(Script::plain(compiled.clone()));

        // Under one lock, so that of any two effects the later knows the earlier's hooks.
        let mut effects = lock(&self.0.effects);
        effects.retain(|(offer, _)| offer.strong_count() > 0);
        let others = still_held(&effects);
        let storage = Look::of_features(self.0.textures.features_in_use());
        let offer = Arc::new(Offer::new(compiled, figures, &others, storage));
        effects.push((Arc::downgrade(&offer), layers));
        Ok(ReadyEffect {
            script,
            samples,
            offer,
            textures,
            samplings,
            layers,
            loader: self.clone(),
        })
    }

    fn effects(&self) -> Vec<(Arc<Offer>, Layers)> {
        let effects = lock(&self.0.effects);
        effects.iter().filter_map(|(offer, layers)| Some((offer.upgrade()?, *layers))).collect()
    }

    fn build(&self, offer: &Offer, layers: Layers) -> Result<()> {
        let Shared { device, pipelines, setups, building, .. } = &*self.0;
        let measuring = offer.measured.iter().map(|(_, material)| photometer::recipe(material, 1));
        for recipe in
            simulate::passes::recipes(device, &offer.compiled, 1).into_iter().chain(measuring)
        {
            pipelines.find_or_build(&recipe)?;
        }
        let wanted = lock(setups).clone();
        for setup in wanted {
            let layers = [layers.background, layers.foreground].into_iter().flatten();
            let layers = layers.filter_map(|layer| layer.recipe(&setup));
            for recipe in render::recipes(device, setup, offer).into_iter().chain(layers) {
                let _building = building.read().unwrap_or_else(PoisonError::into_inner);
                if lock(setups).contains(&setup) {
                    pipelines.find_or_build(&recipe)?;
                }
            }
        }
        Ok(())
    }

    /// Gives up the pipelines of a subpass that no view has any more. It waits for any that is being built.
    pub(super) fn retire_subpass(&self, subpass: (vk::RenderPass, u32)) -> impl Send + use<> {
        let _none_building = self.0.building.write().unwrap_or_else(PoisonError::into_inner);
        self.0.pipelines.retire_subpass(subpass)
    }

    /// Gives up the shading hooks that are not `held`. It waits likewise.
    pub(super) fn retire_hooks(&self, held: &[Hooking]) -> impl Send + use<> {
        let _none_building = self.0.building.write().unwrap_or_else(PoisonError::into_inner);
        self.0.pipelines.retire_hooks(held)
    }

    /// Gives up the pipelines with code that no effect has any more.
    pub(super) fn retire_code(&self) -> impl Send + use<> {
        let effects = lock(&self.0.effects);
        let offers = still_held(&effects);
        let modules = offers
            .iter()
            .flat_map(|it| it.compiled.modules.iter().flatten().chain(&*it.known_hooks));
        let held = Vec::from_iter(modules.map(|module: &Arc<Module>| module.id));
        self.0.pipelines.retire_code(|id| !held.contains(&id))
    }
}

fn still_held(effects: &[(Weak<Offer>, Layers)]) -> Vec<Arc<Offer>> {
    effects.iter().filter_map(|(offer, _)| offer.upgrade()).collect()
}
