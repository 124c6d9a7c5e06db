//! The way by which a frame's blended particles reach the target, and the room that it takes.

use ash::vk::Format;

use super::batch::Batch;
use crate::{
    Raster, Target,
    gpu::{Device, Pool, Variant},
    kernels::sort::Sort,
    layout::{self, glsl::*},
};

/// What the CPU settles for a frame. Only passes that can have work on it are recorded.
#[derive(Clone, Copy, Default)]
pub struct Route {
    /// `Quads` or `Compute`.
    pub raster: Raster,
    /// Beside the compute rasteriser, every so manyth particle is drawn as a quad, unseen, for `auto`.
    pub probe: Option<u32>,
    /// Whether the quads are sorted; in compute, whether the tiles' lists are, and go to the layer.
    pub sorted: bool,
    /// Whether small additive sprites go straight to the light buffer.
    pub splats: bool,
    /// `SCENE_DEPTH` and `HALF_RESOLUTION`, where they apply.
    pub features: u32,
    /// `COASTING` and `WIDE_LAYER`, likewise.
    pub flags: u32,
    pub room: Room,
}

/// The elements that each of a view's buffers must hold.
#[derive(Clone, Copy, Default)]
pub struct Room {
    pub records: u64,
    pub pairs: u64,
    pub sort_counts: u64,
    pub footprints: u64,
    pub entries: u64,
    pub lists: u64,
    pub occluders: u64,
    pub light_pixels: u64,
    pub layer_texels: u64,
}

impl Room {
    fn bytes(&self) -> u64 {
        let words =
            self.sort_counts + 3 * self.footprints + self.entries + self.lists + self.occluders;
        let long_words =
            2 * self.pairs + u64::from(LIGHT_COPIES + 1) * self.light_pixels + self.layer_texels;
        Pool::ELEMENT_BYTES * self.records + 8 * long_words + 4 * words
    }
}

impl Route {
    pub fn quads(device: &Device, batch: &Batch) -> Self {
        let sorted = batch.has(OCCLUDING) && batch.records > 0;
        let mut room = Room { records: batch.records, ..Room::default() };
        if sorted {
            room.pairs = batch.records;
            room.sort_counts = Sort::new(device, batch.records as u32).counts();
        }
        Self { raster: Raster::Quads, sorted, room, ..Self::default() }
    }

    /// The compute rasteriser, with room for about `entries`, unless that takes more than `spare_bytes`.
    pub fn compute(
        device: &Device,
        batch: &Batch,
        (target, camera): (&Target, &layout::View),
        features: u32,
        entries: u64,
        spare_bytes: u64,
    ) -> Option<Self> {
        let light_pixels = u64::from(camera.light_pixels);
        let pixels = light_pixels - 2 * u64::from(camera.stride);
        let cells = (camera.bounds.z - camera.bounds.x, camera.bounds.w - camera.bounds.y);
        let occluders = (cells.0 as u64).div_ceil(1 << OCCLUDER_CELL)
            * (cells.1 as u64).div_ceil(1 << OCCLUDER_CELL);
        // A few additive particles are not worth the light buffer: they are sorted like any others.
        let each = u64::from(device.tuning.pixels_per_scattered_particle);
        let splats = batch.additive.slots.saturating_mul(each) >= pixels
            && features & HALF_RESOLUTION == 0
            && u64::from(LIGHT_COPIES) * light_pixels
                <= device.max_texels.min(device.binding_bytes / 8)
            && occluders <= MAX_TILES.into();
        let sorted = batch.has(OCCLUDING) || !splats;
        let wide = target.color == Format::R32G32B32A32_SFLOAT;

        let sprites = batch.records;
        let room = |entries: u64| Room {
            records: sprites * stamp_elements(batch.variant),
            pairs: if sorted { entries } else { 0 },
            sort_counts: 0,
            footprints: sprites,
            entries,
            // Two rows for the finest tiles; and for slabs, enough that a list has an entry or two.
            lists: (2 * (pixels >> (2 * FINEST_TILE)).min(MAX_TILES.into())).max(if sorted {
                (entries / 2).min(1 << 22)
            } else {
                0
            }),
            occluders: if sorted && splats { occluders } else { 0 },
            light_pixels: if splats { light_pixels } else { 0 },
            layer_texels: if sorted { pixels << u32::from(wide) } else { 0 },
        };
        // Even a frame that outgrows its room by surprise should find tiles of a fair size.
        let least = (sprites * 3 / 2).max((256 * sprites).min(200_000));
        let most = device.max_texels.min(device.tuning.max_entries.into());
        let room = [entries.max(least), least]
            .map(|entries| room(entries.min(most).max(sprites)))
            .into_iter()
            .find(|room| room.bytes() <= spare_bytes)
            .filter(|room| room.entries.max(room.layer_texels).max(room.lists) <= device.max_texels)
            .filter(|room| room.records <= Pool::limit(device))?;
        let flags = if wide { WIDE_LAYER } else { 0 };
        Some(Self { raster: Raster::Compute, probe: None, sorted, splats, features, flags, room })
    }

    /// `ROUTE` in the shaders.
    pub fn bits(&self) -> u32 {
        self.flags | if self.sorted { SORTED } else { 0 }
    }
}

/// The features that decide how a batch's stamps are stored.
pub fn stamp_features(variant: Variant) -> u32 {
    variant.features & (TILTED | LONG_STAMPS)
}

/// See `stamp.glsl`.
fn stamp_elements(variant: Variant) -> u64 {
    match stamp_features(variant) {
        0 => 1,
        features if features & TILTED == 0 => 2,
        _ => 3,
    }
}
