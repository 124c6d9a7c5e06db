//! The plans and push constants of binning and sorting.

use super::{Dispatch, glsl, shared};

shared! {
    struct Bins {
        first_tile: [i32; 2],
        columns: u32,
        tiles: u32,
        shift: u32,
        slabs: u32,
        shares: u32,
        slab_pitch: u32,
        first_key: u32,
        slabs_per_key: f32,
        keys_per_sprite: f32,
        first_sprite: u32,
        end_sprite: u32,
        thread_items: u32,
        large: u32,
        entries: u32,
        longest: u32,
        batch: u32,
        zero: u32,
        each_sprite: Dispatch,
        each_tile: Dispatch,
        merges: [Dispatch; glsl::MERGES.div_ceil(2) as usize],
        walks: [Dispatch; 2],
    }

    struct Digit {
        pairs: u32,
        segments: u32,
        shift: u32,
    }

    struct Merge {
        pass: u32,
        passes: u32,
    }
}
