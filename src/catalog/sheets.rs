//! The textures in use, each held once in one texel buffer.

use std::{ops::Range, sync::Arc};

use ash::vk;
use range_alloc::RangeAllocator;

use super::ladder::{Grid, Ladder};
use crate::{
    Error, Result,
    effect::Image,
    gpu::{Buffer, Device, Recorder},
};

const TEXEL_BYTES: u64 = 8;

/// A texture cut into frames, and its place in the texel buffer.
pub struct Sheet {
    pub ladder: Ladder,
    pub place: Range<u64>,
    pub grid: Grid,
    image: Arc<Image>,
}

pub struct Sheets {
    pub buffer: Buffer,
    sheets: Vec<Arc<Sheet>>,
    /// The texels that the next frame uploads, and where to.
    pending: Vec<(u64, Vec<half::bf16>)>,
    space: RangeAllocator<u64>,
}

impl Sheets {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let limit = device.max_texels.min(device.heap_bytes / 2 / TEXEL_BYTES);
        Ok(Self {
            buffer: Buffer::on_device(device, "motes textures", 0, vk::Format::R32G32_UINT)?,
            sheets: Vec::new(),
            pending: Vec::new(),
            space: RangeAllocator::new(0..limit),
        })
    }

    pub fn add(&mut self, image: Arc<Image>, grid: Grid) -> Result<Arc<Sheet>> {
        let same = |sheet: &&Arc<Sheet>| {
            sheet.grid == grid && (Arc::ptr_eq(&sheet.image, &image) || sheet.image == image)
        };
        if let Some(sheet) = self.sheets.iter().find(same) {
            return Ok(sheet.clone());
        }
        let ladder = Ladder::new(&image, grid);
        let place = self.space.allocate_range(ladder.texel_count).map_err(|_| {
            Error::Unsupported(
                "the textures do not fit on this device: use fewer or smaller ones".into(),
            )
        })?;
        self.pending.push((place.start, ladder.texels(&image, grid)));
        let sheet = Arc::new(Sheet { ladder, place, grid, image });
        self.sheets.push(sheet.clone());
        Ok(sheet)
    }

    /// Lets go of the sheets that no effect holds.
    pub fn prune(&mut self) {
        for sheet in self.sheets.extract_if(.., |sheet| Arc::strong_count(sheet) == 1) {
            self.pending.retain(|(start, _)| *start != sheet.place.start);
            self.space.free_range(sheet.place.clone());
        }
    }

    /// Queues every sheet again, after a frame that may have held its upload was abandoned.
    pub fn forget_uploads(&mut self) {
        let texels =
            |sheet: &Arc<Sheet>| (sheet.place.start, sheet.ladder.texels(&sheet.image, sheet.grid));
        self.pending = self.sheets.iter().map(texels).collect();
    }

    pub fn upload(&mut self, recorder: &mut Recorder) -> Result<()> {
        let end = self.sheets.iter().map(|sheet| sheet.place.end).max().unwrap_or(0);
        recorder.grow(&mut self.buffer, end * TEXEL_BYTES)?;
        while let Some((start, texels)) = self.pending.last() {
            recorder.write(&self.buffer, start * TEXEL_BYTES, bytemuck::cast_slice(texels))?;
            self.pending.pop();
        }
        Ok(())
    }
}
