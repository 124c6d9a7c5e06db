//! The tables of all effects and tuned instances in one piece, as the GPU is to hold them.

use std::ops::Range;

use bytemuck::Pod;
use glam::UVec4;

use crate::{
    compile::Tables,
    layout::{self, Arena, glsl::CURVE_ALIGNMENT},
};

/// An array that is handed out in blocks, and knows what has changed since it was last uploaded.
pub struct Mirror<T> {
    items: Vec<T>,
    blocks: Arena,
    block: u64,
    changed: Range<usize>,
}

impl<T: Pod> Mirror<T> {
    fn new(block: u32) -> Self {
        let blocks = Arena::new((u32::MAX / block).into());
        Self { items: Vec::new(), blocks, block: block.into(), changed: 0..0 }
    }

    fn claim(&mut self, count: usize) -> Range<u64> {
        let blocks = self.blocks.claim((count as u64).div_ceil(self.block).max(1));
        let blocks = blocks.expect("memory runs out before 2³² rows do");
        let items = (blocks.start * self.block) as usize..(blocks.end * self.block) as usize;
        self.items.resize(items.end.max(self.items.len()), T::zeroed());
        let others = if self.changed.is_empty() { &items } else { &self.changed };
        self.changed = others.start.min(items.start)..others.end.max(items.end);
        blocks
    }

    /// Puts `items` in the place of what `blocks` hold, and returns the index of the first.
    pub(super) fn replace(&mut self, blocks: &mut Range<u64>, items: &[T]) -> u32 {
        self.blocks.release(std::mem::take(blocks));
        if !items.is_empty() {
            *blocks = self.claim(items.len());
        }
        let first = self.first(blocks);
        self.items[first..][..items.len()].copy_from_slice(items);
        first as u32
    }

    fn first(&self, blocks: &Range<u64>) -> usize {
        (blocks.start * self.block) as usize
    }

    fn is_sparse(&self) -> bool {
        self.items.len() as u64 > 2 * self.blocks.claimed() * self.block
    }

    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.items)
    }

    /// The bytes that have changed since the last call, and how many come before them.
    pub fn take_changes(&mut self) -> (u64, &[u8]) {
        let changed = std::mem::take(&mut self.changed);
        ((changed.start * size_of::<T>()) as u64, bytemuck::cast_slice(&self.items[changed]))
    }
}

/// Where one effect's or instance's tables are.
#[derive(Clone)]
pub struct Place {
    emitters: Range<u64>,
    rows: Range<u64>,
}

impl Place {
    pub fn first_emitter(&self) -> u32 {
        self.emitters.start as u32
    }
}

pub struct TableStore {
    pub emitters: Mirror<layout::Emitter>,
    pub rows: Mirror<UVec4>,
}

impl Default for TableStore {
    fn default() -> Self {
        Self { emitters: Mirror::new(1), rows: Mirror::new(CURVE_ALIGNMENT) }
    }
}

impl TableStore {
    /// An instance's tables leave out the lists that are the same as at its `effect`'s place.
    pub fn add(&mut self, tables: &Tables, effect: Option<&Place>) -> Place {
        let emitters = self.emitters.claim(tables.emitters.len());
        let place = Place { emitters, rows: self.rows.claim(tables.rows.len()) };
        let (first_emitter, first_row) = (place.first_emitter(), self.rows.first(&place.rows));
        self.rows.items[first_row..][..tables.rows.len()].copy_from_slice(&tables.rows);
        let shared = effect.unwrap_or(&place).first_emitter();
        for index in 0..tables.emitters.len() {
            let all = &mut self.emitters.items;
            all[first_emitter as usize + index] =
                tables.placed(index, first_row as u32, &all[shared as usize + index]);
        }
        place
    }

    pub fn remove(&mut self, place: Option<Place>) {
        if let Some(Place { emitters, rows }) = place {
            self.emitters.blocks.release(emitters);
            self.rows.blocks.release(rows);
        }
    }

    /// Whether it is mostly gaps, so that starting afresh costs no more than making those did.
    pub fn is_sparse(&self) -> bool {
        self.emitters.is_sparse() || self.rows.is_sparse()
    }
}
