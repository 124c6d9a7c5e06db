//! Texels on their way to the GPU, in bands that a frame can afford.

use std::sync::Arc;

use glam::UVec2;

use super::backing::Region;
use crate::{
    compile::texture::{Part, Storage, area},
    error::Result,
    gpu::{Buffer, Device},
};

/// A band is no larger, so staging memory is freed as gradually as it is uploaded.
const BAND_BYTES: u64 = 1 << 20;
/// What any transfer counts for, which bounds the commands in a frame.
const LEAST_BYTES: u64 = 16 << 10;

pub fn band_elements(device: &Device, storage: Storage) -> u64 {
    device.tuning.upload_bytes.clamp(LEAST_BYTES, BAND_BYTES) / storage.element_bytes()
}

/// A part of a texture, in memory from which the GPU can copy it.
pub struct Staged {
    pub storage: Storage,
    pub size: UVec2,
    pub bands: Vec<(Region, Buffer)>,
}

impl Staged {
    pub fn new(device: &Arc<Device>, part: &Part) -> Result<Self> {
        let Part { storage, size, .. } = *part;
        let stage = |band: Region| {
            let bytes = area(band.size) * storage.element_bytes();
            let mut buffer = Buffer::unfilled_staging(device, bytes)?;
            part.fill(band.corner, band.size, &mut buffer.bytes_mut()[..bytes as usize]);
            Ok((band, buffer))
        };
        let bands = Region::bands(size, band_elements(device, storage)).map(stage);
        Ok(Self { storage, size, bands: bands.collect::<Result<_>>()? })
    }
}

/// The bytes that a frame may still transfer.
pub struct Budget(pub u64);

impl Budget {
    /// Whether there is anything left to spend, so that every frame gets on by one band at least.
    pub fn spend(&mut self, bytes: u64) -> bool {
        let was = self.0;
        self.0 = was.saturating_sub(bytes.max(LEAST_BYTES));
        was > 0
    }
}
