//! What all views share, and the descriptor set through which shaders see it.

use std::sync::Arc;

use ash::vk::{self, DescriptorType as Type};
use glam::UVec2;
use slotmap::SecondaryMap;

use super::{
    layers::Layers,
    meshes::Buffers,
    mix::Offer,
    textures::{Sampling, Textures, TexturesId},
};
use crate::{
    error::{Error, Result},
    gpu::{Binding, Buffer, Device, Image, Recorder, SceneDepth, Slot},
    layout::{self, glsl::*},
    schedule::EffectId,
    simulate::Simulation,
};

/// What it takes to draw an effect.
pub struct Staged {
    pub offer: Arc<Offer>,
    pub textures: TexturesId,
    /// Of each emitter's texture.
    pub samplings: Vec<Sampling>,
    pub layers: Layers,
}

impl Staged {
    fn mesh_buffers(&self) -> impl Iterator<Item = Arc<Buffers>> {
        self.offer.figures.iter().flatten().map(|figure| figure.buffers.clone())
    }
}

pub struct Scene {
    pub simulation: Simulation,
    pub textures: Textures,
    pub effects: SecondaryMap<EffectId, Staged>,
    /// They take over at the next update, as their instances' scripts do.
    pub replacements: Vec<(EffectId, Staged)>,
    /// Those of effects that have gone, which frames in flight may still draw.
    spent_meshes: Vec<Arc<Buffers>>,
    /// Made by the first update, since making them takes commands.
    pub fixtures: Option<Fixtures>,
}

pub struct Fixtures {
    /// The static index buffer of the quads.
    pub indices: Buffer,
    /// Stands in for a depth buffer that a frame does not have.
    blank: Image,
}

impl Fixtures {
    fn new(recorder: &mut Recorder) -> Result<Self> {
        let corners = |quad: u32| [0, 1, 2, 2, 1, 3].map(|corner| (4 * quad + corner) as u16);
        let indices: Vec<_> = (0..QUADS_PER_INSTANCE).flat_map(corners).collect();
        let (bytes, device) = (bytemuck::cast_slice(&indices), recorder.device);
        let (format, usage) = (vk::Format::R32_SFLOAT, vk::ImageUsageFlags::SAMPLED);
        let fixtures = Self {
            indices: Buffer::on_device(
                device,
                "motes quad indices",
                bytes.len() as u64,
                vk::Format::UNDEFINED,
            )?,
            blank: Image::new(device, "motes blank", UVec2::ONE, format, usage)?,
        };
        recorder.initialise(&fixtures.blank);
        recorder.write(&fixtures.indices, 0, bytes)?;
        Ok(fixtures)
    }
}

impl Scene {
    /// The layout of descriptor set 0.
    pub fn slots() -> Vec<Slot> {
        let view = [(BIND_VIEW, Type::UNIFORM_BUFFER, 1), (BIND_DEPTH, Type::SAMPLED_IMAGE, 1)];
        [&view[..], &Simulation::SLOTS, &Textures::SLOTS].concat()
    }

    pub fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            simulation: Simulation::new(device)?,
            textures: Textures::new(device)?,
            effects: SecondaryMap::new(),
            replacements: Vec::new(),
            spent_meshes: Vec::new(),
            fixtures: None,
        })
    }

    pub fn fixtures(&self) -> Result<&Fixtures> {
        self.fixtures
            .as_ref()
            .ok_or_else(|| Error::Invalid("a frame must start with `update`".into()))
    }

    pub fn remove_effect(&mut self, id: EffectId) -> Result<()> {
        self.simulation.schedule.remove_effect(id)?;
        self.simulation.tables.set_samples(id, Vec::new());
        let waiting = self.replacements.extract_if(.., |(other, _)| *other == id).map(|it| it.1);
        for effect in waiting.chain(self.effects.remove(id)) {
            self.textures.remove(effect.textures);
            self.spent_meshes.extend(effect.mesh_buffers());
        }
        Ok(())
    }

    /// Brings the GPU's copy of the effects up to date, and moves every clock on.
    pub fn upload(&mut self, recorder: &mut Recorder, seconds: f64) -> Result<()> {
        if self.fixtures.is_none() {
            self.fixtures = Some(Fixtures::new(recorder)?);
        }
        for (id, effect) in self.replacements.drain(..) {
            let old = std::mem::replace(&mut self.effects[id], effect);
            self.textures.remove(old.textures);
            self.spent_meshes.extend(old.mesh_buffers());
        }
        self.spent_meshes.drain(..).for_each(|buffers| recorder.frame.retire(buffers));
        self.simulation.upload(recorder, seconds)?;
        self.textures.upload(recorder)
    }

    /// Whether a view draws every effect's particles. It leaves out one whose textures are on their way.
    pub fn is_uploaded(&self) -> bool {
        self.effects.values().all(|effect| self.textures.is_uploaded(effect.textures))
    }

    /// Makes it the recorder's. `camera` is the one that goes with `depth`.
    pub fn bind(
        &self,
        recorder: &mut Recorder,
        camera: &layout::View,
        depth: Option<SceneDepth>,
    ) -> Result<()> {
        let blank =
            SceneDepth { view: self.fixtures()?.blank.view, layout: vk::ImageLayout::GENERAL };
        let depth = depth.unwrap_or(blank);
        let view = [
            (BIND_VIEW, Binding::Uniform(recorder.frame.upload(bytemuck::bytes_of(camera))?)),
            (BIND_DEPTH, Binding::Image(depth.view, depth.layout)),
        ];
        recorder.set_scene(&[&view, &self.simulation.bindings(), &self.textures.bindings()])
    }
}
