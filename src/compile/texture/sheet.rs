//! A texture's mips, laid out and encoded as `shaders/include/texture.glsl` reads them.

use std::sync::Arc;

use glam::{UVec2, UVec4, Vec4, uvec2};
use half::{bf16, f16};

use super::{
    mips::{self, Mips, Plane},
    packing::{Limit, Packer, area},
};
use crate::layout::glsl::*;

pub type Texel = [u16; 4];
pub const TEXEL_BYTES: u64 = size_of::<Texel>() as u64;

/// Where a sheet's texels are, and what each holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Storage {
    /// In the texel buffer: the alphas of four neighbouring pixels, as bfloat16s.
    Mask,
    /// In the texel buffer: a premultiplied colour, as bfloat16s.
    Color,
    /// In the atlas: a premultiplied colour, as half floats.
    Atlas,
}

impl Storage {
    /// The feature that sampling it needs.
    pub fn feature(self) -> u32 {
        match self {
            Self::Mask => 0,
            Self::Color => COLOR_TEXTURES,
            Self::Atlas => SAMPLED_TEXTURES,
        }
    }

    fn address_bits(self) -> u32 {
        match self {
            Self::Mask => 0,
            Self::Color => COLOR_ADDRESS,
            Self::Atlas => ATLAS_ADDRESS,
        }
    }

    fn encode(self, plane: &Plane, x: u32, y: u32) -> Texel {
        let bfloat = |value| bf16::from_f32(value).to_bits();
        match self {
            Self::Mask => [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)]
                .map(|(x, y)| bfloat(plane.pixel(x, y).w)),
            Self::Color => plane.pixel(x, y).to_array().map(bfloat),
            Self::Atlas => plane.pixel(x, y).to_array().map(|value| f16::from_f32(value).to_bits()),
        }
    }
}

/// Whether half floats would show no worse than bfloat16s, where the light is multiplied by `gain`.
///
/// They reach beyond `limits::LIGHT`, and are the finer down to 2⁻¹⁷. Below that they are out by up
/// to 2⁻²⁵, which must be within 0.4% of each channel's mean, and far too dark to see.
pub fn suits_half_floats(mips: &Mips, gain: f32) -> bool {
    const FAINT: f32 = 1.0 / (1 << 17) as f32;
    /// The error is then a tenth of the darkest step of 8-bit sRGB.
    const MOST_GAIN: f32 = 1024.0;
    let mean = mips.mean;
    gain <= MOST_GAIN && (mean.cmpeq(Vec4::ZERO) | mean.cmpge(Vec4::splat(FAINT))).all()
}

/// The length of a [linear](Sheet::linear) sheet of so many frames of `full` pixels.
pub fn texel_count(full: UVec2, frames: u32) -> u64 {
    let (.., levels) = mips::sizes(full);
    // Filtering the last texel reads one row on, with a weight of 0.
    levels.into_iter().map(area).sum::<u64>() * u64::from(frames) + u64::from(full.x) + 2
}

/// The address of a texel of the atlas.
pub fn atlas_address(texel: UVec2) -> u32 {
    (texel.y << ATLAS_ROW_BITS) + texel.x
}

/// Every level of every frame of a texture, in one piece that can be put anywhere in its storage.
pub struct Sheet {
    pub mips: Mips,
    pub storage: Storage,
    /// In texels. A sheet for the texel buffer is one long row.
    pub size: UVec2,
    /// Each level is a grid of frames, with this many across.
    columns: u32,
    /// Where each level starts.
    corners: Vec<UVec2>,
}

impl Sheet {
    /// For the texel buffer, with one level after another, and in each one frame after another.
    pub fn linear(mips: Mips) -> Self {
        let mut end = 0;
        let append = |size: &UVec2| {
            let corner = uvec2(end, 0);
            end += size.element_product() * mips.grid.frames;
            corner
        };
        let corners = mips.levels.iter().map(append).collect();
        let size = uvec2(texel_count(mips.levels[0], mips.grid.frames) as u32, 1);
        let storage = if mips.tint.is_some() { Storage::Mask } else { Storage::Color };
        Self { mips, storage, size, columns: 1, corners }
    }

    /// For the atlas, if its levels can be packed within `limit`.
    pub fn packed(mips: &Mips, limit: Limit) -> Option<Self> {
        let (frames, full) = (mips.grid.frames, mips.levels[0].as_vec2());
        // Levels that are nearly square pack best.
        let rows = ((frames as f32 * full.x / full.y).sqrt().round() as u32).clamp(1, frames);
        let columns = frames.div_ceil(rows);
        let grid = uvec2(columns, frames.div_ceil(columns));
        let sizes: Vec<_> = mips.levels.iter().map(|size| size * grid).collect();
        let (packer, places) = Packer::fit(&sizes, 0, limit)?;
        Some(Self {
            mips: mips.clone(),
            storage: Storage::Atlas,
            size: packer.size(),
            columns,
            corners: places.iter().map(|place| place.corner).collect(),
        })
    }

    /// A frame's column and row in each level.
    pub fn cell(&self, frame: u32) -> UVec2 {
        uvec2(frame % self.columns, frame / self.columns)
    }

    /// The level for each width and height of quad, when the sheet starts at `first` in its storage.
    pub fn mip_table(&self, first: u32) -> impl Iterator<Item = UVec4> {
        self.mips.entries.iter().map(move |&level| {
            let address = first + atlas_address(self.corners[level]);
            let size = self.mips.levels[level];
            UVec4::new(self.storage.address_bits() | address, size.x, size.y, level as u32)
        })
    }

    /// The index in [`texels`](Self::texels) at which row `y` of a frame starts.
    fn row_start(&self, level: usize, frame: u32, y: u32) -> usize {
        let (corner, size) = (self.corners[level], self.mips.levels[level]);
        let pitch = if self.storage == Storage::Atlas { self.size.x } else { size.x };
        let start = corner + self.cell(frame) * size;
        ((start.y + y) * pitch + start.x) as usize
    }

    /// Row by row.
    pub fn texels(&self) -> Vec<Texel> {
        let mut texels = vec![Texel::default(); area(self.size) as usize];
        for frame in 0..self.mips.grid.frames {
            for (level, plane) in self.mips.planes(frame).iter().enumerate() {
                for y in 0..plane.size.y {
                    let row = &mut texels[self.row_start(level, frame, y)..];
                    for (x, texel) in (0..plane.size.x).zip(row) {
                        *texel = self.storage.encode(plane, x, y);
                    }
                }
            }
        }
        texels
    }
}

/// A sheet that has been given a place in its storage.
pub struct Stored<Place> {
    pub sheet: Arc<Sheet>,
    pub place: Place,
    /// Its texels, until a frame uploads them.
    pub pending: Option<Vec<Texel>>,
}

impl<Place> Stored<Place> {
    pub fn new(sheet: Sheet, texels: Vec<Texel>, place: Place) -> Self {
        Self { pending: Some(texels), sheet: Arc::new(sheet), place }
    }

    /// Whether no effect holds it.
    pub fn is_unused(&self) -> bool {
        Arc::strong_count(&self.sheet) == 1
    }

    pub fn forget_upload(&mut self) {
        self.pending.get_or_insert_with(|| self.sheet.texels());
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;
    use proptest::prelude::*;

    use super::{super::mips::Grid, *};
    use crate::effect::{Image, seeded};

    const ROOMY: Limit = Limit { edge: 16384, area: u64::MAX };

    #[test]
    fn a_packed_sheet_is_mostly_texels() {
        for (width, height, cells) in
            [(64, 64, 1), (256, 256, 1), (700, 300, 1), (512, 512, 8), (600, 600, 3), (16, 900, 1)]
        {
            let image = Arc::new(Image::from_fn(width, height, |_, _| Vec4::ONE));
            let grid = Grid { cells: UVec2::splat(cells), frames: cells * cells };
            let mips = Mips::new(image, grid);
            let packed = area(Sheet::packed(&mips, ROOMY).unwrap().size);
            let share = packed as f64 / area(Sheet::linear(mips).size) as f64;
            println!("{width}×{height} in {cells}²: {share}");
            assert!(
                share < 1.35,
                "{width}×{height} in {cells}² frames takes {share} times as much"
            );
        }
    }

    proptest! {
        #![proptest_config(seeded(24))]

        #[test]
        fn every_level_keeps_its_frames_mean(width in 1..90_u32, height in 1..90_u32, frames in 1..6_u32) {
            let color = |x: u32, y: u32| Vec4::new((x / width) as f32, (x * y % 7) as f32, 1.0, (x + y) as f32 % 3.0 / 2.0);
            let image = Arc::new(Image::from_fn(width * frames, height, color));
            let mips = Mips::new(image, Grid { cells: uvec2(frames, 1), frames });
            prop_assume!(mips.tint.is_none());
            prop_assert_eq!(mips.levels[*mips.entries.last().unwrap()], uvec2(width, height));

            for sheet in [Sheet::packed(&mips, ROOMY).unwrap(), Sheet::linear(mips)] {
                let texels = sheet.texels();
                let decode = |texel: &Texel| Vec4::from_array(texel.map(|bits| match sheet.storage {
                    Storage::Atlas => f16::from_bits(bits).to_f32(),
                    _ => bf16::from_bits(bits).to_f32(),
                }));
                prop_assert!(texels.iter().all(|texel| decode(texel).truncate().cmple(sheet.mips.peak).all()));
                for frame in 0..frames {
                    let pixels = (0..width * height).map(|i| color(frame * width + i % width, i / width));
                    let expected = pixels.map(|p| p * Vec3::splat(p.w).extend(1.0)).sum::<Vec4>() / (width * height) as f32;
                    for (level, size) in sheet.mips.levels.iter().enumerate() {
                        let rows = (0..size.y).map(|y| &texels[sheet.row_start(level, frame, y)..][..size.x as usize]);
                        let mean = rows.flatten().map(decode).sum::<Vec4>() / size.element_product() as f32;
                        prop_assert!(mean.abs_diff_eq(expected, 4e-3 * expected.max_element()), "{size}");
                    }
                }
            }
        }
    }
}
