//! Records each frame's transfers, and again those of a frame that was never submitted.

use std::sync::{Arc, Mutex, TryLockError, Weak};

use super::{
    backing::Transfer,
    staging::Budget,
    stores::{Shown, Stores},
};
use crate::gpu::{Recorder, lock};

pub struct Uploads {
    pub shown: Shown,
    /// Whether the next frame takes all that is waiting.
    pub is_urgent: bool,
    /// The transfers that must come before any new ones.
    owed: Vec<Arc<Vec<Transfer>>>,
    /// Those of the latest frame, which holds them until it has finished.
    recorded: Vec<Weak<Vec<Transfer>>>,
}

impl Uploads {
    pub fn starting_with(transfer: Transfer) -> Self {
        let owed = vec![Arc::new(vec![transfer])];
        Self { shown: Shown::default(), is_urgent: false, owed, recorded: Vec::new() }
    }

    /// Owes again what the latest frame recorded.
    pub fn forget(&mut self) {
        self.owed.extend(self.recorded.drain(..).filter_map(|lost| lost.upgrade()));
    }

    /// Returns whether any store has a new backing, in which its pieces have new addresses.
    pub fn record(&mut self, recorder: &mut Recorder, stores: &Mutex<Stores>) -> bool {
        let mut transfers = Vec::new();
        let stores = match stores.try_lock() {
            Ok(stores) => Some(stores),
            // A loader may be packing or allocating, which no frame should wait for.
            Err(TryLockError::WouldBlock) if !self.is_urgent => None,
            Err(_) => Some(lock(stores)),
        };
        let is_urgent = std::mem::take(&mut self.is_urgent);
        let budget = if is_urgent { u64::MAX } else { recorder.device.tuning.upload_bytes.max(1) };
        let shown = stores.map(|mut stores| stores.advance(Budget(budget), &mut transfers));
        if !transfers.is_empty() {
            self.owed.push(Arc::new(transfers));
        }

        self.recorded.clear();
        for (index, batch) in self.owed.drain(..).enumerate() {
            if index > 0 {
                // It may overwrite the place of a piece that has gone since the batch before.
                Transfer::Barrier.record(recorder);
            }
            batch.iter().for_each(|transfer| transfer.record(recorder));
            self.recorded.push(Arc::downgrade(&batch));
            recorder.frame.retire(batch);
        }

        let Some(shown) = shown.filter(|shown| !shown.all().eq(self.shown.all())) else {
            return false;
        };
        recorder.frame.retire(std::mem::replace(&mut self.shown, shown));
        true
    }
}
