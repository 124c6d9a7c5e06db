//! One buffer or atlas, which holds the pieces of many textures.
//!
//! A new piece takes a free part of it. When there is none, or when most of it is free, all are
//! packed afresh in a new backing. Shaders go on reading the old one until the GPU has copied every
//! piece across, which like an upload may take many frames.

use std::{
    collections::VecDeque,
    sync::{
        Arc, Weak,
        atomic::{
            AtomicBool, AtomicU32,
            Ordering::{Acquire, Relaxed, Release},
        },
    },
};

use glam::UVec2;
use slotmap::{DefaultKey, SlotMap};

use super::{
    backing::{Backing, Region, Transfer},
    staging::{Budget, Staged, band_elements},
};
use crate::{
    compile::texture::{Limit, Packer, Placement, Storage, address_of, area},
    error::Result,
    gpu::{Buffer, Device},
    layout::is_worth_shrinking,
};

/// A part of a texture that has a place in a store. Dropping it gives that up.
///
/// Only the recording thread writes or reads its address, so no order among threads is needed.
pub struct Piece {
    pub storage: Storage,
    address: AtomicU32,
    is_uploaded: AtomicBool,
    released: Arc<AtomicBool>,
}

impl Piece {
    /// That of its top left texel, in the backing that shaders read.
    pub fn address(&self) -> u32 {
        self.address.load(Relaxed)
    }

    pub fn is_uploaded(&self) -> bool {
        self.is_uploaded.load(Relaxed)
    }
}

impl Drop for Piece {
    fn drop(&mut self) {
        self.released.store(true, Release);
    }
}

struct Entry {
    piece: Weak<Piece>,
    size: UVec2,
    /// In the newest backing.
    placement: Placement,
    /// In the one that shaders read, once any of it is there.
    shown_at: Option<UVec2>,
}

impl Entry {
    fn show(&mut self, is_whole: bool) {
        self.shown_at = Some(self.placement.corner);
        if let Some(piece) = self.piece.upgrade() {
            let texel = self.placement.corner * piece.storage.element_edge();
            piece.address.store(address_of(texel), Relaxed);
            piece.is_uploaded.fetch_or(is_whole, Relaxed);
        }
    }
}

/// A backing that is to take the place of the one shown.
struct Relocation {
    to: Arc<Backing>,
    has_begun: bool,
    copies: VecDeque<(DefaultKey, Region)>,
}

pub struct Store {
    pub storage: Storage,
    /// What shaders read. An empty store has none.
    pub shown: Option<Arc<Backing>>,
    relocation: Option<Relocation>,
    packer: Option<Packer>,
    entries: SlotMap<DefaultKey, Entry>,
    writes: VecDeque<(DefaultKey, Region, Buffer)>,
    limit: Limit,
    released: Arc<AtomicBool>,
}

impl Store {
    /// The least that a backing holds, so that the first few small textures share one.
    const LEAST_BYTES: u64 = 512 << 10;

    pub fn new(storage: Storage, limit: Limit) -> Self {
        Self {
            storage,
            shown: None,
            relocation: None,
            packer: None,
            entries: SlotMap::new(),
            writes: VecDeque::new(),
            limit,
            released: Arc::default(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.entries.values().all(|entry| entry.piece.strong_count() == 0)
    }

    /// Gives a part a place, if room can be made, and queues its upload.
    pub fn place(&mut self, device: &Arc<Device>, part: Staged) -> Result<Option<Arc<Piece>>> {
        self.prune();
        let placement = match self.packer.as_mut().and_then(|packer| packer.insert(part.size)) {
            Some(placement) => placement,
            None => {
                let Some((packer, mut places)) = self.pack(Some(part.size)) else {
                    return Ok(None);
                };
                let placement = places.pop().expect("it was packed last");
                self.relocate(device, packer, places)?;
                placement
            }
        };
        let piece = Arc::new(Piece {
            storage: self.storage,
            address: AtomicU32::new(0),
            is_uploaded: AtomicBool::new(false),
            released: self.released.clone(),
        });
        let entry =
            Entry { piece: Arc::downgrade(&piece), size: part.size, placement, shown_at: None };
        let key = self.entries.insert(entry);
        self.writes.extend(part.bands.into_iter().map(|(band, bytes)| (key, band, bytes)));
        Ok(Some(piece))
    }

    /// Gives back the memory of pieces that have gone, where that is worth a relocation.
    pub fn shrink(&mut self, device: &Arc<Device>) {
        if !self.released.swap(false, Acquire) {
            return;
        }
        self.prune();
        let held = self.packer.as_ref().map_or(0, |packer| area(packer.size()));
        let bytes = self.storage.element_bytes();
        if self.entries.is_empty() {
            (self.shown, self.relocation, self.packer) = (None, None, None);
        } else if is_worth_shrinking(self.used() * bytes, held * bytes)
            && let Some((packer, places)) = self.pack(None)
            && area(packer.size()) < held
        {
            // With no memory for a smaller one, the present backing serves as well.
            let _ = self.relocate(device, packer, places);
        }
    }

    /// Takes on as much of its relocation, and then of its uploads, as `budget` allows.
    pub fn advance(&mut self, budget: &mut Budget, transfers: &mut Vec<Transfer>) {
        let bytes = self.storage.element_bytes();
        if let Some(Relocation { to, has_begun, copies }) = &mut self.relocation {
            if !std::mem::replace(has_begun, true) {
                transfers.push(Transfer::Begin(to.clone()));
            }
            while let Some((key, band)) =
                copies.pop_front_if(|(_, band)| budget.spend(area(band.size) * bytes))
            {
                if let (Some(from), Some(Entry { shown_at: Some(corner), placement, .. })) =
                    (&self.shown, self.entries.get(key))
                {
                    let (from, region) =
                        ((from.clone(), corner + band.corner), band.offset(placement.corner));
                    transfers.push(Transfer::Copy { from, to: to.clone(), region });
                }
            }
            if !copies.is_empty() {
                return;
            }
            self.shown = self.relocation.take().map(|relocation| relocation.to);
            self.entries
                .values_mut()
                .filter(|entry| entry.shown_at.is_some())
                .for_each(|entry| entry.show(false));
            // The rest of a piece that was half uploaded overwrites what was copied for it.
            transfers.push(Transfer::Barrier);
        }
        let Some(to) = &self.shown else { return };
        while let Some((key, band, from)) =
            self.writes.pop_front_if(|(_, band, _)| budget.spend(area(band.size) * bytes))
        {
            let entry = &mut self.entries[key];
            entry.show(band.corner + band.size == entry.size);
            transfers.push(Transfer::Write {
                from,
                to: to.clone(),
                region: band.offset(entry.placement.corner),
            });
        }
    }

    fn used(&self) -> u64 {
        self.entries.values().map(|entry| area(entry.size)).sum()
    }

    fn prune(&mut self) {
        self.entries.retain(|_, entry| {
            let is_held = entry.piece.strong_count() > 0;
            if let Some(packer) = self.packer.as_mut().filter(|_| !is_held) {
                packer.remove(entry.placement);
            }
            is_held
        });
        self.writes.retain(|&(key, ..)| self.entries.contains_key(key));
    }

    /// Packs the pieces afresh, and perhaps one more. With a quarter to spare, small textures can
    /// come and go with no relocation, and the copying for large ones stays in proportion to them.
    fn pack(&self, another: Option<UVec2>) -> Option<(Packer, Vec<Placement>)> {
        let sizes = Vec::from_iter(self.entries.values().map(|entry| entry.size).chain(another));
        let used = self.used() + another.map_or(0, area);
        let least = Self::LEAST_BYTES / self.storage.element_bytes();
        Packer::fit(&sizes, (used / 4).max(least.saturating_sub(used)), self.limit)
    }

    /// Starts for a backing laid out as `packer` says, in place of any that is not yet shown.
    fn relocate(
        &mut self,
        device: &Arc<Device>,
        packer: Packer,
        places: Vec<Placement>,
    ) -> Result<()> {
        let to = Backing::new(device, self.storage, packer.size())?;
        let (mut copies, most) = (VecDeque::new(), band_elements(device, self.storage));
        for ((key, entry), placement) in self.entries.iter_mut().zip(places) {
            entry.placement = placement;
            if entry.shown_at.is_some() {
                copies.extend(Region::bands(entry.size, most).map(|band| (key, band)));
            }
        }
        self.relocation = Some(Relocation { to, has_begun: false, copies });
        self.packer = Some(packer);
        Ok(())
    }
}
