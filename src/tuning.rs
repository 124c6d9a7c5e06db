//! How work is cut up for a kind of device. None of it changes the picture.

use crate::layout::glsl::{COLOR_TEXTURES, FRAME_BLENDING, SLANTED, TILTED};

/// The sizes of workgroups, tiles and scratch space, and the costs that `auto` weighs.
///
/// [`Motes::new`](crate::Motes::new) takes [`Tuning::cpu`] or [`Tuning::gpu`] by the device's type.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tuning {
    /// Caps the bytes in one buffer binding below the device's own limit.
    pub max_binding_bytes: u64,
    /// Caps the workgroups in one row of a dispatch over particles below the device's own limit.
    pub max_workgroups: u32,
    /// The most sprites that the tile rasteriser takes at once.
    pub slice_sprites: u32,
    /// The most pairs of sprite and tile that it lists for them.
    pub slice_entries: u32,
    /// The most sprites that one thread draws in one dispatch.
    pub batch_entries: u32,
    /// Additive points are scattered once there is one for every so many pixels of their extent.
    pub pixels_per_scattered_particle: u32,
    /// Whether colour textures are filtered by a sampler, and not by hand.
    pub(crate) samples_textures: bool,
    pub(crate) group_size: u32,
    /// A dispatch gives each thread more particles only when it has this many threads.
    pub(crate) threads: u32,
    pub(crate) max_thread_items: u32,
    /// Pixels along the edge of one thread's patch of a tile.
    pub(crate) patch: u32,
    /// Sprites or entries for each thread while binning.
    pub(crate) run: u32,
    pub(crate) digit_bits: u32,
    pub(crate) sort_team: u32,
    /// Copies of the light buffer, 1 or 2. A CPU's cores are slow to share a cache line.
    pub(crate) light_copies: u32,
    pub(crate) min_segment: u32,
    pub(crate) max_segments: u32,
    /// In the order of the indices in `plan.comp`.
    /// They are for plain masks that face the screen.
    costs: [f32; 9],
}

impl Tuning {
    /// The costs for particles with these features. Shading is most of what a tile does, but only a
    /// part of what a fragment costs; and a slanted polygon covers less than the box that tiles do.
    pub(crate) fn costs(&self, features: u32) -> [f32; 9] {
        const QUAD_PIXEL: usize = 1;
        const PATCH_OF_SPRITE: usize = 5;
        let factors = [
            (COLOR_TEXTURES, 1.35, 2.5),
            (FRAME_BLENDING, 1.25, 1.8),
            (SLANTED, 0.6, 1.25),
            (TILTED, 1.0, 1.3),
        ];
        let mut costs = self.costs;
        for (_, quads, tiles) in factors.into_iter().filter(|factor| features & factor.0 != 0) {
            costs[QUAD_PIXEL] *= quads;
            costs[PATCH_OF_SPRITE] *= tiles;
        }
        costs
    }

    /// For a software driver, whose threads are few and whose barriers and loads are dear.
    /// The costs are fitted to lavapipe.
    pub fn cpu() -> Self {
        Self {
            max_binding_bytes: u64::MAX,
            max_workgroups: u32::MAX,
            slice_sprites: 360_000,
            slice_entries: 3 << 20,
            // lavapipe ends a shader's loops after 65,535 iterations in all.
            batch_entries: 60_000,
            pixels_per_scattered_particle: 50,
            samples_textures: false,
            group_size: 16,
            threads: 512,
            max_thread_items: 128,
            patch: 4,
            run: 128,
            digit_bits: 9,
            sort_team: 1,
            light_copies: 2,
            min_segment: 16384,
            max_segments: 2048,
            costs: [1400.0, 12.5, 5e5, 200.0, 45.0, 32.0, 27.0, 600.0, 65.0],
        }
    }

    /// For a hardware GPU. The sizes and costs are guesses, not yet measured on one.
    pub fn gpu() -> Self {
        Self {
            slice_sprites: 1 << 21,
            slice_entries: 1 << 23,
            // Even if they all pile on one tile, a dispatch ends long before a driver would reset.
            batch_entries: 300_000,
            samples_textures: true,
            group_size: 64,
            threads: 1 << 18,
            max_thread_items: 32,
            patch: 2,
            run: 8,
            digit_bits: 8,
            sort_team: 32,
            light_copies: 1,
            min_segment: 512,
            max_segments: 4096,
            costs: [0.8, 0.01, 1e5, 0.3, 0.2, 0.02, 0.05, 0.4, 0.01],
            ..Self::cpu()
        }
    }
}
