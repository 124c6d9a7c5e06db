//! The textures in use, each in the storage that suits it and the device.

use std::sync::Arc;

use super::{
    atlas::Atlas,
    ladder::{Grid, Ladder},
    sheet::{Sheet, Storage, suits_half_floats},
    texel_buffer::TexelBuffer,
};
use crate::{
    Result,
    effect::Image,
    gpu::{Device, Recorder},
};

pub struct Sheets {
    pub texels: TexelBuffer,
    pub atlas: Atlas,
    samples_textures: bool,
}

impl Sheets {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            texels: TexelBuffer::new(device)?,
            atlas: Atlas::new(device)?,
            samples_textures: device.tuning.samples_textures,
        })
    }

    /// Each sheet, and where it starts in its storage. An upload may move it.
    pub fn iter(&self) -> impl Iterator<Item = (&Arc<Sheet>, u32)> {
        self.atlas.sheets().chain(self.texels.sheets())
    }

    /// A sheet of `image`, for a use that multiplies its light by up to `gain`. Uses share one
    /// wherever it is precise enough.
    pub fn add(&mut self, image: Arc<Image>, grid: Grid, gain: f32) -> Result<Arc<Sheet>> {
        let serves = |sheet: &Sheet| {
            (sheet.storage != Storage::Atlas || suits_half_floats(&sheet.ladder, gain))
                && sheet.ladder.is_of(&image, grid)
        };
        if let Some((sheet, _)) = self.iter().find(|(sheet, _)| serves(sheet)) {
            return Ok(sheet.clone());
        }
        let ladder = Ladder::new(image, grid);
        // One fetch filters a mask, which is faster than a sampler.
        if self.samples_textures
            && ladder.tint.is_none()
            && suits_half_floats(&ladder, gain)
            && let Some(sheet) = self.atlas.add(&ladder)
        {
            return Ok(sheet);
        }
        self.texels.add(Sheet::linear(ladder))
    }

    /// Lets go of the sheets that no effect holds.
    pub fn prune(&mut self) {
        self.texels.prune();
        self.atlas.prune();
    }

    /// Queues every sheet again, after a frame that may have held its upload was abandoned.
    pub fn forget_uploads(&mut self) {
        self.texels.forget_uploads();
        self.atlas.forget_uploads();
    }

    /// Sends the new sheets, and gives back the memory of those that have gone.
    pub fn upload(&mut self, recorder: &mut Recorder) -> Result<()> {
        self.texels.upload(recorder)?;
        self.atlas.upload(recorder)
    }
}
