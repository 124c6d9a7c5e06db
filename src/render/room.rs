//! The elements that each of a view's buffers must hold for a frame.

use super::{
    Raster,
    batch::Batch,
    quads::sorting,
    route::{Route, Takes},
};
use crate::{
    gpu::{Device, Pool},
    layout::{self, glsl::*},
};

#[derive(Clone, Copy, Default)]
pub struct Room {
    pub records: u64,
    pub pairs: u64,
    pub sort_counts: u64,
    pub footprints: u64,
    pub entries: u64,
    pub lists: u64,
    pub occluders: u64,
    pub light_texels: u64,
    pub carry_texels: u64,
    pub accumulator_texels: u64,
}

fn pixels(camera: &layout::View) -> u64 {
    u64::from(camera.light_pixels - 2 * camera.stride)
}

fn occluder_cells(camera: &layout::View) -> u64 {
    let edges = [camera.bounds.z - camera.bounds.x, camera.bounds.w - camera.bounds.y];
    edges.map(|edge| (edge as u64).div_ceil(1 << OCCLUDER_CELL)).iter().product()
}

/// Whether so many additive particles are worth a light buffer, and there can be one. A few are
/// sorted like any others.
pub fn can_splat(device: &Device, additive: u64, camera: &layout::View) -> bool {
    let each = u64::from(device.tuning.pixels_per_scattered_particle);
    additive.saturating_mul(each) >= pixels(camera)
        && device.tuning.light_copies() * u64::from(camera.light_pixels)
            <= device.max_texels.min(device.binding_bytes / 8)
        && occluder_cells(camera) <= MAX_TILES.into()
}

impl Room {
    pub fn for_quads(device: &Device, batch: &Batch, route: &Route) -> Self {
        let mut room = Self { records: batch.pool_elements(Raster::Quads), ..Self::default() };
        if route.takes(Takes::SORTED) {
            room.pairs = batch.records;
            room.sort_counts = sorting(device, route, batch.records).counts();
        }
        room
    }

    /// With about `entries`, unless that takes more than `spare_bytes`.
    pub fn for_compute(
        device: &Device,
        batch: &Batch,
        (route, camera): (&Route, &layout::View),
        entries: u64,
        spare_bytes: u64,
    ) -> Option<Self> {
        let [sorted, splats, wide] = [Takes::SORTED, Takes::SPLATTING, Takes::WIDE_ACCUMULATOR]
            .map(|flag| u64::from(route.takes(flag)));
        let (sprites, records) = (batch.records, batch.pool_elements(Raster::Compute));
        // Two rows for the finest tiles; and for slabs, enough that a list has an entry or two.
        let rows = 2 * (pixels(camera) >> (2 * FINEST_TILE)).min(MAX_TILES.into());
        let light_pixels = splats * u64::from(camera.light_pixels);
        let room = |entries: u64| Self {
            records,
            pairs: sorted * entries,
            sort_counts: 0,
            footprints: sprites,
            entries,
            lists: rows.max(sorted * (entries / 2).min(1 << 22)),
            occluders: sorted * splats * occluder_cells(camera),
            light_texels: device.tuning.light_copies() * light_pixels,
            carry_texels: light_pixels,
            accumulator_texels: sorted * (pixels(camera) << wide),
        };
        // Even a frame that outgrows its room by surprise should find tiles of a fair size.
        let least = (sprites * 3 / 2).max((256 * sprites).min(200_000));
        let most = device.max_texels.min(device.tuning.max_entries.into());
        [entries.max(least), least]
            .map(|entries| room(entries.min(most).max(sprites)))
            .into_iter()
            .find(|room| room.bytes() <= spare_bytes)
            .filter(|it| it.entries.max(it.accumulator_texels).max(it.lists) <= device.max_texels)
            .filter(|room| room.records <= Pool::limit(device).min(batch.most_elements()))
    }

    fn bytes(&self) -> u64 {
        let words =
            self.sort_counts + 3 * self.footprints + self.entries + self.lists + self.occluders;
        let long_words =
            2 * self.pairs + self.light_texels + self.carry_texels + self.accumulator_texels;
        Pool::ELEMENT_BYTES * self.records + 8 * long_words + 4 * words
    }
}

/// The most quads that one view can draw. A sort reads them through one texel view.
pub fn most_records(device: &Device, sorted: bool) -> u64 {
    Pool::limit(device).min(u64::from(u32::MAX / 6)).min(if sorted {
        device.max_texels
    } else {
        u64::MAX
    })
}

/// The particles that the device can hold and draw, if each is so many `quads`.
pub fn most_particles(device: &Device, quads: u64, sorted: bool) -> u64 {
    const SORT_BYTES: u64 = 16;
    let each = Pool::ELEMENT_BYTES + quads * (Pool::ELEMENT_BYTES + SORT_BYTES * u64::from(sorted));
    (device.usable_bytes() / each).min(most_records(device, sorted) / quads)
}
