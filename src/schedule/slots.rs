//! The slots for particles' states, which all instances share.

use std::ops::Range;

use crate::{
    error::{Error, Result},
    layout::{Arena, Move},
};

/// The memory behind the slots.
pub trait States {
    /// Makes sure of memory for every slot before `end`, and then copies slots to others that do not
    /// overlap them.
    fn rearrange(&mut self, end: u64, moves: impl Iterator<Item = Move>) -> Result<()>;
}

pub struct Slots {
    pub arena: Arena,
    /// How many the device can hold, along with what drawing them takes.
    pub usable: u64,
}

impl Slots {
    /// Fails if `wanted` slots would not fit even with no others.
    pub fn could_hold(&self, wanted: u64) -> Result<()> {
        let usable = self.usable;
        if wanted <= usable { Ok(()) } else { Err(Error::TooManyParticles { wanted, usable }) }
    }

    pub fn claim(&mut self, count: u64) -> Result<Range<u64>> {
        if count == 0 {
            return Ok(0..0);
        }
        let wanted = self.arena.claimed().saturating_add(count);
        let range = (wanted <= self.usable).then(|| self.arena.claim(count)).flatten();
        range.ok_or(Error::TooManyParticles { wanted, usable: self.usable })
    }

    pub fn release(&mut self, range: Range<u64>) {
        self.arena.release(range);
    }
}
