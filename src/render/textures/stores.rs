//! All the stores, and the slots for images. Loaders and the recording thread share them.

use std::sync::{Arc, Weak};

use glam::uvec2;

use super::{
    backing::{Backing, Transfer},
    staging::{Budget, Staged},
    store::{Piece, Store},
};
use crate::{
    compile::texture::{AtlasLimit, Limit, Storage},
    effect::Lent,
    error::{Error, Result},
    gpu::Device,
    layout::glsl::{IMAGE_SLOTS, INDEX_BITS, MIP_STEP_BITS},
};

pub const SLOTS: usize = IMAGE_SLOTS as usize;
/// The most slots that compressed formats take, so that they cannot keep a host from lending.
const COMPRESSED_SLOTS: usize = SLOTS / 2;

/// Holds a slot for a host's image.
pub struct Loan {
    pub image: Lent,
    pub slot: usize,
}

#[derive(Default)]
enum Slot {
    #[default]
    Free,
    Compressed(Box<Store>),
    Lent(Weak<Loan>),
}

/// What shaders read: the stores that have bindings of their own, and those in slots.
#[derive(Default)]
pub struct Shown {
    pub own: [Option<Arc<Backing>>; Stores::OWN.len()],
    pub slots: [Option<Arc<Backing>>; SLOTS],
}

impl Shown {
    pub fn all(&self) -> impl Iterator<Item = Option<*const Backing>> {
        self.own.iter().chain(&self.slots).map(|backing| backing.as_ref().map(Arc::as_ptr))
    }
}

pub struct Stores {
    own: [Store; Self::OWN.len()],
    slots: [Slot; SLOTS],
    device: Arc<Device>,
}

pub fn atlas_limit(device: &Device) -> AtlasLimit {
    let bytes = device.binding_bytes.min(device.heap_bytes / 8);
    AtlasLimit { edge: device.limits.max_image_dimension2_d, bytes }
}

impl Stores {
    /// In the order of their bindings.
    const OWN: [Storage; 4] =
        [Storage::Tables, Storage::Buffer, Storage::HalfAtlas, Storage::ByteAtlas];

    pub fn new(device: &Arc<Device>) -> Self {
        Self {
            own: Self::OWN.map(|storage| new_store(device, storage)),
            slots: Default::default(),
            device: device.clone(),
        }
    }

    /// Gives a part a place, if there is room. One that is compressed comes back with its slot.
    pub fn place(&mut self, part: Staged) -> Result<Option<(Arc<Piece>, Option<usize>)>> {
        if let Some(store) = self.own.iter_mut().find(|store| store.storage == part.storage) {
            return Ok(store.place(&self.device, part)?.map(|piece| (piece, None)));
        }
        self.free_slots();
        let is_own =
            |slot: &Slot| matches!(slot, Slot::Compressed(store) if store.storage == part.storage);
        let taken = self.slots.iter().filter(|slot| matches!(slot, Slot::Compressed(_))).count();
        let vacant = self.vacant_slot().filter(|_| taken < COMPRESSED_SLOTS);
        let Some(index) = self.slots.iter().position(is_own).or(vacant) else { return Ok(None) };
        let mut store = match std::mem::take(&mut self.slots[index]) {
            Slot::Compressed(store) => store,
            _ => Box::new(new_store(&self.device, part.storage)),
        };
        let piece = store.place(&self.device, part);
        self.slots[index] = Slot::Compressed(store);
        Ok(piece?.map(|piece| (piece, Some(index))))
    }

    /// The slot that `image` has, or else a free one.
    pub fn lend(&mut self, image: &Lent) -> Result<Arc<Loan>> {
        self.free_slots();
        let loan_in = |slot: &Slot| if let Slot::Lent(loan) = slot { loan.upgrade() } else { None };
        if let Some(loan) = self.slots.iter().filter_map(loan_in).find(|loan| loan.image == *image)
        {
            return Ok(loan);
        }
        let slot = self.vacant_slot().ok_or_else(|| {
            Error::Unsupported(format!(
                "all {SLOTS} slots for lent images and compressed formats are taken: remove an effect \
                 that has one, or lend several pictures as the frames of one image"
            ))
        })?;
        let loan = Arc::new(Loan { image: *image, slot });
        self.slots[slot] = Slot::Lent(Arc::downgrade(&loan));
        Ok(loan)
    }

    /// Plans one frame's transfers, and returns what shaders read once those are done.
    pub fn advance(&mut self, mut budget: Budget, transfers: &mut Vec<Transfer>) -> Shown {
        let mut advance = |store: &mut Store| {
            store.shrink(&self.device);
            store.advance(&mut budget, transfers);
            store.shown.clone()
        };
        Shown {
            own: self.own.each_mut().map(&mut advance),
            slots: self.slots.each_mut().map(|slot| match slot {
                Slot::Compressed(store) => advance(store),
                Slot::Free | Slot::Lent(_) => None,
            }),
        }
    }

    fn vacant_slot(&self) -> Option<usize> {
        self.slots.iter().position(|slot| matches!(slot, Slot::Free))
    }

    fn free_slots(&mut self) {
        for slot in &mut self.slots {
            match slot {
                Slot::Compressed(store) if store.is_empty() => *slot = Slot::Free,
                Slot::Lent(loan) if loan.strong_count() == 0 => *slot = Slot::Free,
                _ => {}
            }
        }
    }
}

fn new_store(device: &Device, storage: Storage) -> Store {
    let row = |addressed: u64| {
        let elements = device.max_texels.min(device.heap_bytes / 2 / storage.element_bytes());
        Limit { edges: uvec2(elements.min(addressed) as u32, 1), area: u64::MAX }
    };
    let limit = match storage {
        Storage::Tables => row(1 << (u32::BITS - MIP_STEP_BITS)),
        // An address counts 8-bit texels, of which there are two to an element.
        Storage::Buffer => row(1 << (INDEX_BITS - 1)),
        _ => storage.limit(atlas_limit(device)),
    };
    Store::new(storage, limit)
}
