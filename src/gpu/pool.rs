//! An array of 32-byte elements that spans several buffers. `shaders/include/pool.glsl` reads it.

use std::sync::Arc;

use ash::vk;

use super::{Buffer, Device, Recorder};
use crate::{
    error::Result,
    layout::{Move, glsl, is_worth_shrinking},
};

/// Particles' states, or a view's draw records.
pub struct Pool {
    /// All but the last are full.
    pub chunks: Vec<Buffer>,
    chunk_bits: u32,
    capacity: u64,
    /// It takes no room to spare beyond so many elements.
    pub ceiling: u64,
}

impl Pool {
    pub const ELEMENT_BYTES: u64 = 32;

    pub fn new(device: &Arc<Device>, name: &'static str) -> Result<Self> {
        let first = Buffer::on_device(device, name, 0, vk::Format::R32G32B32A32_UINT)?;
        Ok(Self {
            chunks: vec![first],
            chunk_bits: Self::chunk_bits(device),
            capacity: 0,
            ceiling: u64::MAX,
        })
    }

    /// Another of the same name, with no room yet.
    pub fn emptied(&self, device: &Arc<Device>) -> Result<Self> {
        Self::new(device, self.chunks[0].name)
    }

    /// A chunk holds two to this power elements.
    pub fn chunk_bits(device: &Device) -> u32 {
        (device.binding_bytes / Self::ELEMENT_BYTES).ilog2()
    }

    /// The most elements that a pool on this device can address.
    pub fn limit(device: &Device) -> u64 {
        u64::from(glsl::MAX_CHUNKS) << Self::chunk_bits(device)
    }

    /// The elements that it has memory for.
    pub fn capacity(&self) -> u64 {
        self.capacity
    }

    /// Makes room for `elements`, which is within the limit, and carries the contents over if `keep`.
    pub fn reserve(&mut self, recorder: &mut Recorder, elements: u64, keep: bool) -> Result<()> {
        if elements <= self.capacity {
            return Ok(());
        }
        // Exact the first time, and by an eighth from then on, so that copying stays linear.
        let roomy = (self.capacity + self.capacity / 8).min(self.ceiling);
        let capacity = elements.max(roomy).min(Self::limit(recorder.device));
        let full = Self::ELEMENT_BYTES << self.chunk_bits;
        let bytes = capacity * Self::ELEMENT_BYTES;
        for index in self.chunks.len() - 1..bytes.div_ceil(full) as usize {
            let size = (bytes - index as u64 * full).min(full);
            match self.chunks.get_mut(index) {
                Some(last) if keep => recorder.grow(last, size)?,
                Some(last) => drop(recorder.replace_if_smaller(last, size)?),
                None => self.chunks.push(self.chunks[0].resized(size)?),
            }
        }
        self.capacity = capacity;
        Ok(())
    }

    /// Makes room for `elements`, and if `trim`, gives up what is far more. The contents are lost.
    pub fn fit(&mut self, recorder: &mut Recorder, elements: u64, trim: bool) -> Result<()> {
        let [used, held] = [elements, self.capacity].map(|count| count * Self::ELEMENT_BYTES);
        if trim && is_worth_shrinking(used, held) {
            let empty = self.emptied(recorder.device)?;
            recorder.frame.retire(std::mem::replace(self, empty));
        }
        self.reserve(recorder, elements, false)
    }

    /// The buffer that holds element `index`, its offset there, and the elements from it to the end.
    fn locate(&self, index: u64) -> (vk::Buffer, u64, u64) {
        let within = index & ((1 << self.chunk_bits) - 1);
        let chunk = &self.chunks[(index >> self.chunk_bits) as usize];
        (chunk.raw, within * Self::ELEMENT_BYTES, (1 << self.chunk_bits) - within)
    }

    /// Copies `count` elements from `offset` bytes into `source`, to element `to` onwards.
    pub fn copy_in(
        &self,
        recorder: &Recorder,
        source: vk::Buffer,
        offset: u64,
        to: u64,
        count: u64,
    ) {
        self.copy_bytes_in(recorder, (source, offset), to, count * Self::ELEMENT_BYTES);
    }

    /// The same for bytes that may end within an element.
    pub fn copy_bytes_in(&self, recorder: &Recorder, from: (vk::Buffer, u64), to: u64, bytes: u64) {
        let mut done = 0;
        while done < bytes {
            let (buffer, at, room) = self.locate(to + done / Self::ELEMENT_BYTES);
            let piece = (room * Self::ELEMENT_BYTES).min(bytes - done);
            recorder.copy((from.0, from.1 + done), (buffer, at), piece);
            done += piece;
        }
    }

    /// Copies elements from `source`, which may be this pool if the two places do not overlap.
    pub fn copy_from(&self, recorder: &Recorder, source: &Self, Move { from, to, count }: Move) {
        let mut done = 0;
        while done < count {
            let (buffer, at, room) = source.locate(from + done);
            let piece = room.min(count - done);
            self.copy_in(recorder, buffer, at, to + done, piece);
            done += piece;
        }
    }
}
