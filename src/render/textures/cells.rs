//! The buffer of cells, through which shaders find every texture.

use std::sync::Arc;

use ash::vk;

use super::{library::StoredSheet, store::Piece};
use crate::{
    compile::texture::{CellRows, CellSettings, cells},
    effect::limits,
    error::Result,
    gpu::{Buffer, Device, Recorder},
    layout::{
        glsl::{CELL_BITS, CELL_ROWS},
        is_worth_shrinking,
    },
};

const _: () = assert!(limits::FRAMES == 1 << CELL_BITS);
const CELL_BYTES: u64 = size_of::<CellRows>() as u64;

/// A cell for each frame of a sheet.
pub struct CellRun {
    pub stored: Arc<StoredSheet>,
    pub settings: CellSettings,
    pub thresholds: Option<Arc<Piece>>,
    /// Among its effect's cells, which stay together and in order.
    pub start: u32,
}

impl CellRun {
    pub fn count(&self) -> u32 {
        self.stored.sheet.frames()
    }

    pub fn is_uploaded(&self) -> bool {
        self.stored.pieces.iter().chain(&self.thresholds).all(|piece| piece.is_uploaded())
    }
}

/// New runs are appended. Gaps close only when all are written afresh.
pub struct CellTable {
    pub buffer: Buffer,
    /// The most cells that it can hold.
    pub limit: u32,
    end: u32,
}

impl CellTable {
    const LEAST: u32 = 256;

    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let (size, format) = (u64::from(Self::LEAST) * CELL_BYTES, vk::Format::R32G32B32A32_UINT);
        Ok(Self {
            buffer: Buffer::on_device(device, "motes cells", size, format)?,
            limit: (device.max_texels / u64::from(CELL_ROWS)).min(limits::FRAMES.into()) as u32,
            end: 0,
        })
    }

    /// Whether `more` can be appended, and it is not much too large for the `total` that it is to hold.
    pub fn suits(&self, more: u32, total: u32) -> bool {
        u64::from(self.end + more) * CELL_BYTES <= self.buffer.size
            && !is_worth_shrinking(self.size_for(total), self.buffer.size)
    }

    /// Empties it, and makes room for `total` and as many again.
    pub fn clear(&mut self, recorder: &mut Recorder, total: u32) -> Result<()> {
        self.end = 0;
        let size = self.size_for(total);
        if size > self.buffer.size || is_worth_shrinking(size, self.buffer.size) {
            recorder.replace(&mut self.buffer, size)?;
        }
        Ok(())
    }

    /// Appends the runs of some effects, and sets where each of them starts.
    pub fn append<'a>(
        &mut self,
        recorder: &mut Recorder,
        runs: impl Iterator<Item = (&'a CellRun, &'a mut u32)>,
    ) -> Result<()> {
        let mut rows = Vec::new();
        for (run, first) in runs {
            *first = self.end + rows.len() as u32;
            let addresses = run.stored.addresses(run.thresholds.as_deref());
            rows.extend(cells(&run.stored.sheet, run.settings, addresses));
        }
        recorder.write(
            &self.buffer,
            u64::from(self.end) * CELL_BYTES,
            bytemuck::cast_slice(&rows),
        )?;
        self.end += rows.len() as u32;
        Ok(())
    }

    fn size_for(&self, cells: u32) -> u64 {
        u64::from((2 * cells).clamp(Self::LEAST, self.limit)) * CELL_BYTES
    }
}
