//! The loaded effects' textures on the GPU.
//!
//! A [loader](TextureLoader) encodes a texture on its own thread, stages it, and gives its pieces
//! places in the [stores](store). The recording thread only records copies, as many in a frame as a
//! budget allows, and writes an effect's [cells] once all its pieces have arrived.

mod backing;
mod bindings;
mod cells;
mod library;
mod loader;
mod staging;
mod store;
mod stores;
mod uploads;

use std::sync::Arc;

use ash::vk;
use slotmap::SlotMap;

pub use self::loader::{EffectTextures, Sampling, TextureLoader};
use self::{
    backing::Transfer,
    bindings::Descriptors,
    cells::{CellRun, CellTable},
    library::Library,
    uploads::Uploads,
};
use crate::{
    effect::{Lent, TextureUse},
    error::{Error, Result},
    gpu::{Binding, Device, Recorder},
};

slotmap::new_key_type! {
    /// One effect's textures.
    pub struct TexturesId;
}

/// When textures that are added go to the GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// In the next upload, with all else that is waiting, whatever their size.
    AtOnce,
    /// Over as many as the tuning's `upload_bytes` calls for.
    Spread,
}

struct Added {
    textures: EffectTextures,
    /// Where each run of cells starts, once all its pieces are uploaded.
    first_cells: Option<Vec<u32>>,
    _bound: Vec<Arc<Lent>>,
}

impl Added {
    fn cell_count(&self) -> u32 {
        self.textures.runs.iter().map(CellRun::count).sum()
    }
}

pub struct Textures {
    effects: SlotMap<TexturesId, Added>,
    /// Those that are not uploaded yet.
    waiting: Vec<TexturesId>,
    /// In all of them.
    cell_count: u32,
    cells: CellTable,
    /// Whether the GPU's cells are lost, or hold addresses that are out of date.
    cells_are_stale: bool,
    uploads: Uploads,
    descriptors: Descriptors,
    library: Arc<Library>,
}

impl Textures {
    /// Its bindings of descriptor set 0: each one's number, type and length.
    pub const SLOTS: [(u32, vk::DescriptorType, u32); bindings::COUNT] = bindings::LAYOUT;

    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let descriptors = Descriptors::new(device)?;
        Ok(Self {
            effects: SlotMap::default(),
            waiting: Vec::new(),
            cell_count: 0,
            cells: CellTable::new(device)?,
            cells_are_stale: false,
            uploads: Uploads::starting_with(Transfer::Begin(descriptors.blank.clone())),
            descriptors,
            library: Arc::new(Library::new(device)),
        })
    }

    pub fn loader(&self) -> TextureLoader {
        TextureLoader(self.library.clone())
    }

    /// Adds what its own [loader](Self::loader) has made.
    pub fn add(&mut self, textures: EffectTextures, pace: Pace) -> Result<TexturesId> {
        let loans = textures.runs.iter().filter_map(|run| run.stored.loan());
        let bound = loans.map(|loan| self.descriptors.bind(loan)).collect();
        let added = Added { textures, first_cells: None, _bound: bound };
        let cells = self.cell_count + added.cell_count();
        if cells > self.cells.limit {
            return Err(Error::Invalid(format!(
                "the loaded effects would have {cells} flipbook frames in all, and the limit is {}: \
                 remove an effect, or use fewer frames",
                self.cells.limit
            )));
        }
        self.cell_count = cells;
        self.uploads.is_urgent |= pace == Pace::AtOnce;
        Ok(*self.waiting.push_mut(self.effects.insert(added)))
    }

    pub fn remove(&mut self, id: TexturesId) {
        self.cell_count -= self.effects.remove(id).map_or(0, |added| added.cell_count());
        self.waiting.retain(|&other| other != id);
    }

    /// Whether the commands recorded so far put all of them on the GPU.
    pub fn is_uploaded(&self, id: TexturesId) -> bool {
        self.effects.get(id).is_some_and(|added| added.first_cells.is_some())
    }

    /// The cell of a texture's first frame, once it is uploaded. Any upload may change it.
    pub fn first_cell(&self, id: TexturesId, user: TextureUse) -> Option<u32> {
        let Added { textures, first_cells, .. } = self.effects.get(id)?;
        Some(first_cells.as_ref()?[*textures.uses.get(&user)?])
    }

    /// Owes again what the frame that has been abandoned held. That must not have been freed yet.
    pub fn forget_uploads(&mut self) {
        self.uploads.forget();
        self.cells_are_stale = true;
    }

    /// Sends a frame's share of what is waiting, and gives back the memory of what has gone.
    pub fn upload(&mut self, recorder: &mut Recorder) -> Result<()> {
        self.cells_are_stale |= self.uploads.record(recorder, &self.library.stores);
        let is_whole = |added: &Added| added.textures.runs.iter().all(CellRun::is_uploaded);
        let mut due =
            Vec::from_iter(self.waiting.extract_if(.., |id| is_whole(&self.effects[*id])));
        for &id in &due {
            let added = &mut self.effects[id];
            added.first_cells = Some(vec![0; added.textures.runs.len()]);
        }

        let more = due.iter().map(|&id| self.effects[id].cell_count()).sum();
        let is_afresh = self.cells_are_stale || !self.cells.suits(more, self.cell_count);
        if due.is_empty() && !is_afresh {
            return Ok(());
        }
        // A failure from here on leaves all to be written again.
        self.cells_are_stale = true;
        if is_afresh {
            self.cells.clear(recorder, self.cell_count)?;
        }
        due.sort_unstable();
        let effects =
            self.effects.iter_mut().filter(|(id, _)| is_afresh || due.binary_search(id).is_ok());
        let runs = effects.flat_map(|(_, added)| {
            added.textures.runs.iter().zip(added.first_cells.iter_mut().flatten())
        });
        self.cells.append(recorder, runs)?;
        self.cells_are_stale = false;
        Ok(())
    }

    pub fn bindings(&self) -> [(u32, Binding<'_>); bindings::COUNT] {
        self.descriptors.bindings(&self.cells.buffer, &self.uploads.shown)
    }
}
