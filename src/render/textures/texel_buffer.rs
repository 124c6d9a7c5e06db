//! The sheets that shaders filter by hand, in one texel buffer.

use std::{ops::Range, sync::Arc};

use ash::vk;

use crate::{
    Error, Result,
    compile::texture::sheet::{Sheet, Stored, TEXEL_BYTES, Texel},
    gpu::{Buffer, Device, Hazard, Recorder},
    layout::{Arena, Move},
};

pub struct TexelBuffer {
    pub buffer: Buffer,
    stored: Vec<Stored<Range<u64>>>,
    arena: Arena,
}

impl TexelBuffer {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            buffer: Buffer::on_device(device, "motes textures", 0, vk::Format::R32G32_UINT)?,
            stored: Vec::new(),
            arena: Arena::new(device.max_texels.min(device.heap_bytes / 2 / TEXEL_BYTES)),
        })
    }

    /// Each sheet, and the index of its first texel.
    pub fn sheets(&self) -> impl Iterator<Item = (&Arc<Sheet>, u32)> {
        self.stored.iter().map(|stored| (&stored.sheet, stored.place.start as u32))
    }

    pub fn add(&mut self, sheet: Sheet, texels: Vec<Texel>) -> Result<Arc<Sheet>> {
        let place = self.arena.claim(sheet.size.x.into()).ok_or_else(|| {
            Error::Unsupported(
                "the textures do not fit on this device: use fewer or smaller ones".into(),
            )
        })?;
        Ok(self.stored.push_mut(Stored::new(sheet, texels, place)).sheet.clone())
    }

    pub fn prune(&mut self) {
        for stored in self.stored.extract_if(.., |stored| stored.is_unused()) {
            self.arena.release(stored.place);
        }
    }

    pub fn forget_uploads(&mut self) {
        self.stored.iter_mut().for_each(Stored::forget_upload);
    }

    pub fn upload(&mut self, recorder: &mut Recorder) -> Result<()> {
        self.shrink(recorder);
        recorder.grow(&mut self.buffer, self.arena.end() * TEXEL_BYTES)?;
        for Stored { place, pending, .. } in &mut self.stored {
            if let Some(texels) = pending {
                let bytes = bytemuck::cast_slice(texels);
                recorder.write(&self.buffer, place.start * TEXEL_BYTES, bytes)?;
                *pending = None;
            }
        }
        Ok(())
    }

    /// Moves the sheets to a buffer with no gaps, if that is worth it and there is memory for one.
    fn shrink(&mut self, recorder: &mut Recorder) {
        let capacity = self.buffer.size / TEXEL_BYTES;
        if self.arena.is_sparse(capacity, TEXEL_BYTES)
            && let Ok(smaller) = self.buffer.resized(self.arena.claimed() * TEXEL_BYTES)
        {
            let old = std::mem::replace(&mut self.buffer, smaller);
            let places = self.stored.iter_mut().map(|stored| &mut stored.place);
            // The copies read what earlier uploads wrote.
            recorder.barrier(Hazard::BetweenPasses);
            for Move { from, to, count } in self.arena.compact(places, capacity) {
                let [from, to, size] = [from, to, count].map(|texels| texels * TEXEL_BYTES);
                recorder.copy((old.raw, from), (self.buffer.raw, to), size);
            }
            // Uploads overwrite what was copied to the places of new sheets.
            recorder.barrier(Hazard::BetweenPasses);
            recorder.frame.retire(old);
        }
    }
}
