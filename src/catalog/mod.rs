//! The loaded effects, and the buffers from which shaders read them.

mod atlas;
mod curve;
mod cutout;
mod ladder;
mod light;
mod packing;
mod sheet;
mod sheets;
mod tables;
mod texel_buffer;

use std::sync::Arc;

use ash::vk;
use glam::{Vec2, Vec3, Vec4};
use slotmap::SlotMap;

pub use self::sheet::texel_count;
use self::{ladder::Grid, sheet::Sheet, sheets::Sheets, tables::Tables};
use crate::{
    Effect, EffectId, Emitter, Error, Result,
    effect::{Blend, HARD, Image, Mapping, Texture, limits},
    gpu::{Binding, Buffer, Device, Recorder, is_worth_shrinking},
    layout::glsl::*,
    schedule::Lineage,
};

const _: () = assert!(limits::FRAMES == 1 << CELL_BITS);

/// A sheet as an emitter or a layer uses it. Each of its frames takes one cell.
#[derive(Clone)]
pub struct Look {
    sheet: Arc<Sheet>,
    hardness: f32,
    pivot: Vec2,
    /// The frames after which it starts again, if it does.
    loop_length: Option<u32>,
    /// Empty unless a cut-out has this look.
    thresholds: Vec<Vec4>,
}

impl Look {
    fn of(emitter: &Emitter, sheet: Arc<Sheet>) -> Self {
        let (hardness, loop_length) = (emitter.hardness(), emitter.loop_length());
        Self { sheet, hardness, pivot: emitter.pivot, loop_length, thresholds: Vec::new() }
    }

    /// A mask's texels hold no colour, so it goes into that of whatever uses the mask.
    fn tint(&self) -> Vec4 {
        self.sheet.ladder.tint.unwrap_or(Vec3::ONE).extend(1.0)
    }

    /// The most light in any channel, when each is multiplied by up to `gain`.
    fn peak_light(&self, gain: Vec3) -> f32 {
        (gain * self.tint().truncate() * self.sheet.ladder.peak).max_element()
    }
}

impl PartialEq for Look {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.sheet, &other.sheet)
            && (self.hardness, self.pivot, self.loop_length)
                == (other.hardness, other.pivot, other.loop_length)
    }
}

/// A full-screen billboard.
#[derive(Clone, Copy)]
pub struct Layer {
    /// One of the `LAYER_` constants.
    pub kind: u32,
    pub color: Vec4,
    /// Those that sampling its image needs.
    pub features: u32,
    look: usize,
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
    looks: Vec<Look>,
    look_of: Vec<usize>,
    /// Each look's first cell on the GPU. Empty until the effect is there.
    first_cells: Vec<u32>,
}

impl Loaded {
    pub fn cell_of(&self, layer: &Layer) -> Option<u32> {
        self.first_cells.get(layer.look).copied()
    }

    fn cell_count(&self) -> u32 {
        self.looks.iter().map(|look| look.sheet.ladder.grid.frames).sum()
    }
}

pub struct Catalog {
    pub effects: SlotMap<EffectId, Loaded>,
    /// The row of the first cell.
    pub first_cell: u32,
    sheets: Sheets,
    emitters: Buffer,
    tables: Buffer,
    changed: bool,
}

impl Catalog {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            effects: SlotMap::default(),
            first_cell: 0,
            sheets: Sheets::new(device)?,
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
        let id = self.load(effect).map(|loaded| self.effects.insert(loaded));
        self.sheets.prune();
        self.changed = true;
        id
    }

    fn load(&mut self, effect: &Effect) -> Result<Loaded> {
        let mut images: Vec<(Texture, Arc<Image>)> = Vec::new();
        let mut sheet_of = |texture: &Texture, grid, gain: Vec3| {
            if !images.iter().any(|(known, _)| known == texture) {
                images.push((texture.clone(), texture.load()?));
            }
            let (_, image) =
                images.iter().find(|(known, _)| known == texture).expect("it was just added");
            self.sheets.add(image.clone(), grid, gain.max_element())
        };
        let mut looks = Vec::new();
        let mut index_of = |look: Look| {
            looks.iter().position(|known| *known == look).unwrap_or_else(|| {
                looks.push(look);
                looks.len() - 1
            })
        };

        let mut look_of = Vec::new();
        let gains: Vec<_> = effect.emitters.iter().map(light::gain).collect();
        for (emitter, &gain) in effect.emitters.iter().zip(&gains) {
            let grid = Grid { cells: emitter.grid(), frames: emitter.frame_count() };
            look_of.push(index_of(Look::of(emitter, sheet_of(&emitter.texture, grid, gain)?)));
        }
        let mut layer = |kind, texture: &Texture, color: Vec4| -> Result<Layer> {
            let color = ladder::premultiply(&color);
            let sheet = sheet_of(texture, Grid::SINGLE, color.truncate())?;
            let look = Look {
                sheet,
                hardness: HARD,
                pivot: Vec2::ZERO,
                loop_length: None,
                thresholds: Vec::new(),
            };
            Ok(Layer {
                kind,
                color: color * look.tint(),
                features: look.sheet.storage.feature(),
                look: index_of(look),
            })
        };
        let behind = &effect.background;
        let kind = if behind.mapping == Mapping::Panorama { LAYER_PANORAMA } else { LAYER_WRAP };
        let background = behind
            .image
            .as_ref()
            .map(|image| layer(kind, image, Vec3::splat(behind.intensity).extend(1.0)));
        let foreground = (effect.foreground.as_ref()).map(|front| {
            layer(LAYER_FILTER, front.image.as_ref().unwrap_or(&Texture::Square), front.color)
        });

        let emitters = effect.emitters.iter();
        let (background, foreground) = (background.transpose()?, foreground.transpose()?);
        for (emitter, &look) in emitters.clone().zip(&look_of) {
            let look = &mut looks[look];
            if emitter.blend == Blend::Cutout && look.thresholds.is_empty() {
                look.thresholds = cutout::thresholds(&look.sheet.ladder, look.hardness);
            }
        }
        let each_look = || look_of.iter().map(|&look| &looks[look]);
        let loaded = Loaded {
            emitters: effect.emitters.clone(),
            lineage: Lineage::of(effect),
            background,
            foreground,
            occludes: emitters.clone().any(|emitter| emitter.blend == Blend::Alpha),
            first_emitter: 0,
            motion_features: emitters.clone().map(tables::motion_features).collect(),
            look_features: emitters
                .zip(each_look())
                .map(|(e, look)| tables::look_features(e, look))
                .collect(),
            peak_light: each_look().zip(gains).map(|(look, gain)| look.peak_light(gain)).collect(),
            texture_peak: each_look().map(|look| look.sheet.ladder.peak.max_element()).collect(),
            looks,
            look_of,
            first_cells: Vec::new(),
        };
        let cells =
            loaded.cell_count() + self.effects.values().map(Loaded::cell_count).sum::<u32>();
        if cells > limits::FRAMES {
            return Err(Error::Invalid(format!(
                "the loaded effects would have {cells} flipbook frames in all, and the limit is {}: \
                 remove an effect, or use fewer frames",
                limits::FRAMES
            )));
        }
        Ok(loaded)
    }

    pub fn remove(&mut self, id: EffectId) -> Result<()> {
        self.effects.remove(id).ok_or(Error::Stale("effect"))?;
        self.sheets.prune();
        self.changed = true;
        Ok(())
    }

    pub fn forget_uploads(&mut self) {
        self.sheets.forget_uploads();
        self.changed = true;
    }

    /// Brings the GPU's copy up to date. Effects change seldom, so their tables go up whole.
    pub fn upload(&mut self, recorder: &mut Recorder) -> Result<()> {
        if !self.changed {
            return Ok(());
        }
        self.sheets.upload(recorder)?;
        let mut tables = Tables::new();
        self.sheets.iter().for_each(|(sheet, first)| tables.add_sheet(sheet, first));
        for effect in self.effects.values_mut() {
            effect.first_emitter = tables.emitters.len() as u32;
            effect.first_cells = effect.looks.iter().map(|look| tables.add_look(look)).collect();
            for (emitter, &look) in effect.emitters.iter().zip(&effect.look_of) {
                tables.add_emitter(emitter, &effect.looks[look], effect.first_cells[look]);
            }
        }
        self.first_cell = tables.rows.len() as u32;
        tables.rows.extend(tables.cells.as_flattened());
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

    pub fn bindings(&self) -> [(u32, Binding<'_>); 4] {
        [
            (BIND_EMITTERS, Binding::Buffer(&self.emitters)),
            (BIND_TABLES, Binding::Texels(&self.tables)),
            (BIND_TEXELS, Binding::Texels(&self.sheets.texels.buffer)),
            (BIND_ATLAS, self.sheets.atlas.binding()),
        ]
    }
}

#[cfg(test)]
mod tests {
    use glam::{vec3, vec4};

    use super::{ladder::Ladder, *};

    fn look(pixels: [Vec4; 2]) -> Look {
        let image = Arc::new(Image::from_fn(2, 1, |x, _| pixels[x as usize]));
        Look::of(&Emitter::default(), Arc::new(Sheet::linear(Ladder::new(image, Grid::SINGLE))))
    }

    #[test]
    fn peak_light_is_that_of_the_brightest_premultiplied_channel() {
        let colored = look([vec4(8.0, 0.0, 0.0, 0.25), vec4(0.0, 1.0, 0.0, 1.0)]);
        assert_eq!(colored.sheet.ladder.peak, vec3(2.0, 1.0, 0.0));
        assert_eq!(colored.peak_light(vec3(1.0, 3.0, 100.0)), 3.0);

        let mask = look([vec4(8.0, 1.0, 0.0, 0.25), vec4(8.0, 1.0, 0.0, 0.5)]);
        assert_eq!(mask.sheet.ladder.peak, Vec3::splat(0.5));
        assert_eq!(mask.peak_light(vec3(1.0, 3.0, 100.0)), 4.0);
    }
}
