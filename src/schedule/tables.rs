//! Where the tables of all effects and tuned instances lie on the GPU, and what an update adds to them.

use std::ops::Range;

use bytemuck::Pod;
use glam::UVec4;

use crate::{
    compile::Tables,
    layout::{self, Arena, glsl::CURVE_ALIGNMENT},
};

/// An array on the GPU that is handed out in blocks. The CPU holds only what has yet to be uploaded.
pub struct Table<T> {
    blocks: Arena,
    block: u64,
    /// One past the last block that has ever been claimed.
    end: u64,
    /// Whether nothing of it has been uploaded.
    is_new: bool,
    /// The items to upload, which fill each of the `places` in turn.
    items: Vec<T>,
    places: Vec<Range<u64>>,
}

impl<T: Pod> Table<T> {
    const ITEM_BYTES: u64 = size_of::<T>() as u64;

    fn new(block: u32) -> Self {
        let (blocks, block) = (Arena::new((u32::MAX / block).into()), block.into());
        Self { blocks, block, end: 0, is_new: true, items: Vec::new(), places: Vec::new() }
    }

    fn claim(&mut self, count: usize) -> Range<u64> {
        let blocks = self.blocks.claim((count as u64).div_ceil(self.block).max(1));
        let blocks = blocks.expect("memory runs out before 2³² rows do");
        self.end = self.end.max(blocks.end);
        blocks
    }

    /// Fills the first of some `blocks` that have just been claimed.
    fn write(&mut self, blocks: &Range<u64>, items: impl IntoIterator<Item = T>) {
        let (first, before) = (blocks.start * self.block, self.items.len());
        self.items.extend(items);
        // Whole blocks, so that neighbours take one copy.
        self.items.resize(self.items.len().next_multiple_of(self.block as usize), T::zeroed());
        let end = first + (self.items.len() - before) as u64;
        match self.places.last_mut() {
            Some(last) if last.end == first => last.end = end,
            _ if end > first => self.places.push(first..end),
            _ => {}
        }
    }

    /// Puts `items` in the place of what `blocks` hold, and returns the index of the first.
    pub(super) fn replace(&mut self, blocks: &mut Range<u64>, items: &[T]) -> u32 {
        self.blocks.release(std::mem::take(blocks));
        if !items.is_empty() {
            *blocks = self.claim(items.len());
            self.write(blocks, items.iter().copied());
        }
        self.first(blocks)
    }

    fn first(&self, blocks: &Range<u64>) -> u32 {
        (blocks.start * self.block) as u32
    }

    fn is_sparse(&self) -> bool {
        self.end > 2 * self.blocks.claimed()
    }

    pub fn is_new(&self) -> bool {
        self.is_new
    }

    /// The bytes that the GPU must have room for.
    pub fn size(&self) -> u64 {
        self.end * self.block * Self::ITEM_BYTES
    }

    /// The bytes to upload, and the ranges that they fill in turn. Those of one update lie apart.
    pub fn changes(&self) -> (&[u8], impl Iterator<Item = Range<u64>>) {
        let in_bytes = |it: &Range<u64>| it.start * Self::ITEM_BYTES..it.end * Self::ITEM_BYTES;
        (bytemuck::cast_slice(&self.items), self.places.iter().map(in_bytes))
    }

    /// Says that they have been uploaded.
    pub fn clear_changes(&mut self) {
        self.items.clear();
        self.places.clear();
        self.is_new = false;
    }
}

/// Where one effect's or instance's tables are.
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
    pub emitters: Table<layout::Emitter>,
    pub rows: Table<UVec4>,
}

impl Default for TableStore {
    fn default() -> Self {
        Self { emitters: Table::new(1), rows: Table::new(CURVE_ALIGNMENT) }
    }
}

impl TableStore {
    /// An instance's tables leave out the lists that are the same as in its `effect`'s. An effect's
    /// get room for their samples, which is left for the GPU to fill.
    pub fn add(&mut self, tables: &Tables, effect: Option<(&Tables, &Place)>) -> Place {
        let emitters = self.emitters.claim(tables.emitters.len());
        let place = Place { emitters, rows: self.rows.claim(tables.row_count()) };
        self.rows.write(&place.rows, tables.rows.iter().copied());
        let (shared, at) = effect.unwrap_or((tables, &place));
        let [own_row, shared_row] = [&place, at].map(|it| self.rows.first(&it.rows));
        let placed = shared.emitters.iter().enumerate().map(|(index, unplaced)| {
            tables.placed(index, own_row, &shared.placed(index, shared_row, unplaced))
        });
        self.emitters.write(&place.emitters, placed);
        place
    }

    /// The byte at which the samples of an effect's `tables` start.
    pub fn samples_offset(&self, tables: &Tables, place: &Place) -> u64 {
        (u64::from(self.rows.first(&place.rows)) + tables.rows.len() as u64)
            * Table::<UVec4>::ITEM_BYTES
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
