//! Pipelines, each built once, on whichever thread first asks for it.

use std::{
    collections::HashMap,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    sync::{Arc, Mutex, OnceLock},
};

use ash::vk::{self, PipelineBindPoint as Point};
use rspirv::binary::Assemble;

use super::{
    Blending, DepthUse, Device, Faces, Hooking, Pool, Shader, Slot, Specialisation, Target,
    Variant,
    descriptors::{PassLayout, SetLayout},
    lock,
    prune::prune,
    reflect,
    rotate::rotate_loops,
};
use crate::{
    compile::code::{Module, ShadingHook, link, spirv::parse},
    error::Result,
    layout::glsl::*,
};

/// All that a graphics pipeline depends on, apart from its variant.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct DrawState {
    pub shaders: [Shader; 2],
    pub blending: Blending,
    pub depth: DepthUse,
    pub target: Target,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Compute(Shader),
    Graphics(DrawState, Faces),
}

/// All that a pipeline is made from.
#[derive(Clone, Copy)]
pub struct Recipe<'a> {
    kind: Kind,
    variant: Variant,
    /// Joined to the compute or fragment shader.
    code: &'a [Arc<Module>],
    /// Joined to every shader.
    hook: Option<Hooking>,
}

impl Recipe<'_> {
    pub fn compute(shader: Shader) -> Self {
        Self { kind: Kind::Compute(shader), variant: Variant::default(), code: &[], hook: None }
    }

    pub fn graphics(state: DrawState) -> Self {
        Self {
            kind: Kind::Graphics(state, Faces::default()),
            variant: Variant::default(),
            code: &[],
            hook: None,
        }
    }

    pub fn facing(mut self, faces: Faces) -> Self {
        if let Kind::Graphics(_, own) = &mut self.kind {
            *own = faces;
        }
        self
    }

    /// With a value for the specialisation constant `id`.
    pub fn with(self, id: u32, value: impl Into<u32>) -> Self {
        Self { variant: self.variant.with(id, value), ..self }
    }

    pub fn linking(self, code: &[Arc<Module>]) -> Recipe<'_> {
        Recipe { kind: self.kind, variant: self.variant, code, hook: self.hook }
    }

    /// With a host's shading hook, if there is one.
    pub fn hooking(self, hook: Option<Hooking>) -> Self {
        Self { hook, ..self }
    }

    fn shaders(&self) -> &[Shader] {
        match &self.kind {
            Kind::Compute(shader) => std::slice::from_ref(shader),
            Kind::Graphics(state, _) => &state.shaders,
        }
    }

    /// Whether its pipeline is never retired.
    fn lasts(&self) -> bool {
        let has_pass =
            matches!(self.kind, Kind::Graphics(it, _) if it.target.render_pass.is_some());
        self.code.is_empty() && self.hook.is_none() && !has_pass
    }

    fn key(&self) -> Key {
        let hasher = BuildHasherDefault::<DefaultHasher>::default();
        let code = self.code.iter().fold(0, |hash, module| hasher.hash_one((hash, module.id)));
        Key { kind: self.kind, variant: self.variant, code, hook: self.hook }
    }
}

#[derive(PartialEq, Eq, Hash)]
struct Key {
    kind: Kind,
    variant: Variant,
    code: u64,
    hook: Option<Hooking>,
}

/// Dropping it frees it at once.
pub struct Pipeline {
    pub raw: vk::Pipeline,
    pub point: Point,
    pub layout: Arc<PassLayout>,
    /// The ids of the modules that it links.
    code: Vec<u32>,
    device: Arc<Device>,
}

impl Drop for Pipeline {
    fn drop(&mut self) {
        // SAFETY: dropped only after the last frame that used it has finished.
        unsafe { self.device.raw.destroy_pipeline(self.raw, None) };
    }
}

/// Pipelines that outlast the systems that built them, for later ones with the same [`Host`](super::Host).
#[derive(Default)]
pub struct Stock(Mutex<HashMap<Key, Arc<Pipeline>>>);

/// A pass's first and last shader, and the layout of the host's set.
type LayoutKey = ([Shader; 2], vk::DescriptorSetLayout);

/// No lock is held while one is built, so a thread that records never waits for a thread that loads.
pub struct Pipelines {
    pub scene: SetLayout,
    layouts: Mutex<HashMap<LayoutKey, Arc<PassLayout>>>,
    hooks: Mutex<HashMap<u64, ShadingHook>>,
    built: Mutex<HashMap<Key, Arc<Pipeline>>>,
    pub stock: OnceLock<Arc<Stock>>,
    cache: vk::PipelineCache,
    device: Arc<Device>,
}

impl Pipelines {
    /// `scene` lays out descriptor set 0, which all share.
    pub fn new(device: &Arc<Device>, cache: vk::PipelineCache, scene: &[Slot]) -> Result<Self> {
        Ok(Self {
            scene: SetLayout::scene(device, scene)?,
            layouts: Mutex::default(),
            hooks: Mutex::default(),
            built: Mutex::default(),
            stock: OnceLock::new(),
            cache,
            device: device.clone(),
        })
    }

    pub fn find(&self, recipe: &Recipe) -> Option<Arc<Pipeline>> {
        lock(&self.built).get(&recipe.key()).cloned()
    }

    pub fn find_or_build(&self, recipe: &Recipe) -> Result<Arc<Pipeline>> {
        if let Some(found) = self.find(recipe) {
            return Ok(found);
        }
        let new = self.take_or_build(recipe)?;
        Ok(lock(&self.built).entry(recipe.key()).or_insert(new).clone())
    }

    fn take_or_build(&self, recipe: &Recipe) -> Result<Arc<Pipeline>> {
        let Some(Stock(stock)) = self.stock.get().filter(|_| recipe.lasts()).map(Arc::as_ref)
        else {
            return self.build(recipe).map(Arc::new);
        };
        // Another system may have another tuning.
        let key = Key { variant: self.tuned(recipe.variant), ..recipe.key() };
        if let Some(found) = lock(stock).get(&key) {
            return Ok(found.clone());
        }
        let new = Arc::new(self.build(recipe)?);
        Ok(lock(stock).entry(key).or_insert(new).clone())
    }

    /// Gives up the pipelines for a subpass, whose render pass the host may now destroy.
    pub fn retire_subpass(&self, subpass: (vk::RenderPass, u32)) -> Vec<Arc<Pipeline>> {
        self.retire(|key, _| {
            matches!(key.kind, Kind::Graphics(it, _) if it.target.render_pass == Some(subpass))
        })
    }

    /// Gives up those that link a module for which `is_gone` holds.
    pub fn retire_code(&self, is_gone: impl Fn(u32) -> bool) -> Vec<Arc<Pipeline>> {
        self.retire(|_, pipeline| pipeline.code.iter().any(|&id| is_gone(id)))
    }

    /// Lets recipes name `hook`, until it is retired.
    pub fn hold_hook(&self, hook: &ShadingHook) {
        lock(&self.hooks).insert(hook.id, hook.clone());
    }

    /// Gives up all shading hooks but those that are `held`, and their pipelines.
    pub fn retire_hooks(&self, held: &[Hooking]) -> Vec<Arc<Pipeline>> {
        lock(&self.hooks).retain(|&id, _| held.iter().any(|hook| hook.id == id));
        self.retire(|key, _| key.hook.is_some_and(|hook| !held.contains(&hook)))
    }

    fn retire(&self, goes: impl Fn(&Key, &Pipeline) -> bool) -> Vec<Arc<Pipeline>> {
        let mut built = lock(&self.built);
        built.extract_if(|key, pipeline| goes(key, pipeline)).map(|entry| entry.1).collect()
    }

    fn layout(&self, recipe: &Recipe, point: Point) -> Result<Arc<PassLayout>> {
        let (shaders, host) =
            (recipe.shaders(), recipe.hook.map(|it| it.layout).unwrap_or_default());
        let key = ([shaders[0], shaders[shaders.len() - 1]], host);
        if let Some(known) = lock(&self.layouts).get(&key) {
            return Ok(known.clone());
        }
        let mut slots: Vec<_> = shaders.iter().flat_map(|&it| reflect::slots(it, 1)).collect();
        slots.sort_unstable();
        slots.dedup();
        let new = Arc::new(PassLayout::new(&self.scene, point, &slots, host)?);
        Ok(lock(&self.layouts).entry(key).or_insert(new).clone())
    }

    /// With the device's own values wherever it has none.
    fn tuned(&self, variant: Variant) -> Variant {
        let tuning = &self.device.tuning;
        // One workgroup takes a whole ribbon, and with fewer would pass lavapipe's limit on loops.
        let least_threads = if variant.0[ID_TRAITS as usize] & RIBBONS != 0 { 16 } else { 1 };
        let own = Variant::default()
            .with(ID_GROUP_SIZE, tuning.group_size.max(least_threads))
            .with(ID_CHUNKS, 1_u32)
            .with(ID_CHUNK_BITS, Pool::chunk_bits(&self.device))
            .with(ID_PATCH, tuning.patch)
            .with(ID_SPLAT_EDGE, tuning.splat_edge)
            .with(ID_QUADRANTS, tuning.quadrants);
        Variant(std::array::from_fn(
            |id| if variant.0[id] == 0 { own.0[id] } else { variant.0[id] },
        ))
    }

    fn build(&self, recipe: &Recipe) -> Result<Pipeline> {
        let (device, shaders) = (&self.device, recipe.shaders());
        let point = if shaders.len() == 1 { Point::COMPUTE } else { Point::GRAPHICS };
        let layout = self.layout(recipe, point)?;

        let mut words: Vec<_> = shaders.iter().map(|shader| shader.words()).collect();
        if let Some(hook) = recipe.hook.map(|hook| lock(&self.hooks)[&hook.id].clone()) {
            words.iter_mut().for_each(|words| *words = hook.link(words));
        }
        if let (Some(last), [_, ..]) = (words.last_mut(), recipe.code) {
            *last = link(last, &Vec::from_iter(recipe.code.iter().map(|module| &**module)));
        }
        let mut constants =
            Vec::from_iter((0..).zip(self.tuned(recipe.variant).0).map(<[_; 2]>::from));
        if let Kind::Graphics(state, _) = recipe.kind {
            constants.extend(state.target.constants());
        }
        let module = |(&shader, words): (&Shader, &Vec<u32>)| {
            let mut module = prune(parse(words), &constants);
            if device.tuning.rotates_loops {
                rotate_loops(&mut module, shader.id_bound());
            }
            device.shader_module(shader, &module.assemble())
        };
        let modules = shaders.iter().zip(&words).map(module).collect::<Result<Vec<_>>>()?;
        let constants = Specialisation::new(&constants);
        let constants = constants.info();
        let stages =
            Vec::from_iter(modules.iter().map(|it| it.stage().specialization_info(&constants)));

        let raw = match recipe.kind {
            Kind::Compute(_) => device.compute_pipeline(self.cache, stages[0], layout.raw)?,
            Kind::Graphics(DrawState { blending, depth, target, .. }, faces) => {
                let info =
                    vk::GraphicsPipelineCreateInfo::default().stages(&stages).layout(layout.raw);
                device.graphics_pipeline(self.cache, info, blending, depth, faces, &target)?
            }
        };
        device.name(raw, &format!("motes {}", shaders[0].file));
        let code = recipe.code.iter().map(|module| module.id).collect();
        Ok(Pipeline { raw, point, layout, code, device: device.clone() })
    }
}
