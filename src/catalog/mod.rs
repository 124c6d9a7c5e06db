//! The loaded effects, and the buffers from which shaders read them.

mod tables;

use std::sync::Arc;

use ash::vk;
use glam::{Vec3, Vec4};
use slotmap::SlotMap;

use self::tables::Tables;
use crate::{
    Effect, EffectId, Emitter, Error, Result,
    compile::{light, texture::premultiply},
    effect::{Blend, Mapping, TextureUse},
    gpu::{Binding, Buffer, Device, Recorder, is_worth_shrinking},
    layout::glsl::*,
    render::textures::{Pace, Textures, TexturesId},
    schedule::Lineage,
};

/// A full-screen billboard.
#[derive(Clone, Copy)]
pub struct Layer {
    /// One of the `LAYER_` constants.
    pub kind: u32,
    pub color: Vec4,
    /// Those that sampling its image needs.
    pub features: u32,
    pub user: TextureUse,
}

/// An effect, with what follows from it.
pub struct Loaded {
    pub emitters: Vec<Emitter>,
    pub lineage: Lineage,
    pub background: Option<Layer>,
    pub foreground: Option<Layer>,
    /// Whether any of its emitters blends by alpha.
    pub occludes: bool,
    /// The index of its first emitter on the GPU.
    pub first_emitter: u32,
    /// The features that each emitter needs to move, and to be drawn.
    pub motion_features: Vec<u32>,
    pub look_features: Vec<u32>,
    /// For each emitter, a bound on any channel of its particles' premultiplied light, before the
    /// instance's tint and the rule for small quads.
    pub peak_light: Vec<f32>,
    /// The texture's own part in that: its brightest texel. A mask's colour is not in its texels.
    pub texture_peak: Vec<f32>,
    pub textures: TexturesId,
    tints: Vec<Vec4>,
}

pub struct Catalog {
    pub effects: SlotMap<EffectId, Loaded>,
    pub textures: Textures,
    emitters: Buffer,
    tables: Buffer,
    changed: bool,
}

impl Catalog {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            effects: SlotMap::default(),
            textures: Textures::new(device)?,
            emitters: Buffer::on_device(device, "motes emitters", 1 << 10, vk::Format::UNDEFINED)?,
            tables: Buffer::on_device(device, "motes tables", 0, vk::Format::R32G32B32A32_UINT)?,
            changed: true,
        })
    }

    pub fn get(&self, id: EffectId) -> Result<&Loaded> {
        self.effects.get(id).ok_or(Error::Stale("effect"))
    }

    pub fn add(&mut self, effect: &Effect) -> Result<EffectId> {
        effect.validate()?;
        let textures = self.textures.loader().load(effect)?;
        let layer = |kind, user, color: Vec4| {
            let sampling = textures.sampling(user)?;
            let color = premultiply(&color) * sampling.tint;
            Some(Layer { kind, color, features: sampling.features, user })
        };
        let behind = &effect.background;
        let kind = if behind.mapping == Mapping::Panorama { LAYER_PANORAMA } else { LAYER_WRAP };
        let emitters = effect.emitters.iter();
        let samplings = (0..emitters.len()).map(|i| textures.sampling(TextureUse::Emitter(i)));
        let samplings = Vec::from_iter(samplings.flatten());
        let each = || emitters.clone().zip(&samplings);
        let loaded = Loaded {
            emitters: effect.emitters.clone(),
            lineage: Lineage::of(effect),
            background: layer(
                kind,
                TextureUse::Background,
                Vec3::splat(behind.intensity).extend(1.0),
            ),
            foreground: (effect.foreground.as_ref())
                .and_then(|front| layer(LAYER_FILTER, TextureUse::Foreground, front.color)),
            occludes: emitters.clone().any(|emitter| emitter.blend == Blend::Alpha),
            first_emitter: 0,
            motion_features: emitters.clone().map(tables::motion_features).collect(),
            look_features: each().map(|(e, s)| tables::look_features(e) | s.features).collect(),
            peak_light: each()
                .map(|(e, s)| (light::gain(e) * s.tint.truncate() * s.peak).max_element())
                .collect(),
            texture_peak: samplings.iter().map(|s| s.peak.max_element()).collect(),
            tints: samplings.iter().map(|s| s.tint).collect(),
            textures: self.textures.add(textures, Pace::AtOnce)?,
        };
        self.changed = true;
        Ok(self.effects.insert(loaded))
    }

    pub fn remove(&mut self, id: EffectId) -> Result<()> {
        let effect = self.effects.remove(id).ok_or(Error::Stale("effect"))?;
        self.textures.remove(effect.textures);
        self.changed = true;
        Ok(())
    }

    pub fn forget_uploads(&mut self) {
        self.textures.forget_uploads();
        self.changed = true;
    }

    /// Brings the GPU's copy up to date. Effects change seldom, so their tables go up whole.
    pub fn upload(&mut self, recorder: &mut Recorder) -> Result<()> {
        self.textures.upload(recorder)?;
        if !self.changed {
            return Ok(());
        }
        let mut tables = Tables::new();
        for effect in self.effects.values_mut() {
            effect.first_emitter = tables.emitters.len() as u32;
            for (index, emitter) in effect.emitters.iter().enumerate() {
                let cell = self.textures.first_cell(effect.textures, TextureUse::Emitter(index));
                tables.add_emitter(emitter, effect.tints[index], cell.unwrap_or_default());
            }
        }
        for (buffer, bytes) in [
            (&mut self.emitters, bytemuck::cast_slice(&tables.emitters)),
            (&mut self.tables, bytemuck::cast_slice(&tables.rows)),
        ] {
            let size = bytes.len() as u64;
            if is_worth_shrinking(size, buffer.size)
                && let Ok(smaller) = buffer.resized(size)
            {
                recorder.frame.retire(std::mem::replace(buffer, smaller));
            }
            recorder.replace_if_smaller(buffer, size)?;
            recorder.write(buffer, 0, bytes)?;
        }
        self.changed = false;
        Ok(())
    }

    pub fn bindings(&self) -> [(u32, Binding<'_>); 2] {
        [
            (BIND_EMITTERS, Binding::Buffer(&self.emitters)),
            (BIND_TABLES, Binding::Texels(&self.tables)),
        ]
    }
}
