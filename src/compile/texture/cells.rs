//! The cells of a sheet: each of its frames, as one emitter or layer uses it.

use glam::{UVec4, Vec2, Vec4};

use super::{cutout, sheet::Sheet};
use crate::{
    effect::{Blend, Emitter, HARD},
    layout::glsl::CELL_ROWS,
};

/// What a cell holds of the emitter that uses it.
#[derive(Clone, Copy, PartialEq)]
pub struct CellSettings {
    hardness: f32,
    /// The least alpha that is opaque, for a cut-out.
    cutoff: Option<f32>,
    pivot: Vec2,
    /// The frames after which it starts again, if it does.
    loop_length: Option<u32>,
}

impl CellSettings {
    /// Those of a background or a foreground.
    pub const LAYER: Self =
        Self { hardness: HARD, cutoff: None, pivot: Vec2::ZERO, loop_length: None };

    pub fn of(emitter: &Emitter) -> Self {
        let cutoff = (emitter.blend == Blend::Cutout).then(|| emitter.hardness());
        let hardness = if cutoff.is_some() { HARD } else { emitter.hardness() };
        Self { hardness, cutoff, pivot: emitter.pivot, loop_length: emitter.loop_length() }
    }
}

/// One for each frame of a sheet.
pub struct Cells {
    pub settings: CellSettings,
    /// Empty unless they are a cut-out's.
    pub thresholds: Vec<Vec4>,
}

impl Cells {
    pub fn new(sheet: &Sheet, settings: CellSettings) -> Self {
        let thresholds = settings.cutoff.map(|cutoff| cutout::thresholds(&sheet.mips, cutoff));
        Self { settings, thresholds: thresholds.unwrap_or_default() }
    }

    /// As `load_cell` in `shaders/include/texture.glsl` reads them, given the first rows of the
    /// sheet's mip table and of the thresholds.
    pub fn encode(
        &self,
        sheet: &Sheet,
        mip_table: u32,
        thresholds: u32,
    ) -> impl Iterator<Item = [UVec4; CELL_ROWS as usize]> {
        let CellSettings { hardness, cutoff, pivot, loop_length } = self.settings;
        let mips = &sheet.mips;
        let frames = mips.grid.frames;
        let each = self.thresholds.len() as u32 / frames;
        // One rule for all frames, or a small quad would pop as they change.
        let point_size = mips.frames.iter().map(|frame| frame.point_size).fold(f32::MAX, f32::min);
        (0..frames).map(move |frame| {
            let next = match loop_length {
                Some(length) => frame - frame % length + (frame + 1) % length,
                None => (frame + 1).min(frames - 1),
            };
            let [a, b] = [frame, next].map(|frame| mips.frames[frame as usize].extent);
            let extent = Vec4::new(a.x.min(b.x), a.y.min(b.y), a.z.max(b.z), a.w.max(b.w));
            let [first, second] = [frame, next].map(|frame| thresholds + frame * each);
            let [frame, next] =
                [frame, next].map(|frame| sheet.cell(frame)).map(|cell| cell.x << 16 | cell.y);
            [
                UVec4::new(mip_table, mips.steps, frame, next),
                bytemuck::cast(extent),
                bytemuck::cast(Vec4::new(point_size, hardness, pivot.x, pivot.y)),
                UVec4::new(first, second, cutoff.unwrap_or_default().to_bits(), 0),
            ]
        })
    }
}
