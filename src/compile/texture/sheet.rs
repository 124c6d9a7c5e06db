//! Encodes every level of every frame of a texture, in one pass over its mips.

use glam::{UVec2, Vec3, Vec4, uvec2};

use super::{
    addressing::{Kind, image_bits, lay_out, mip_table},
    cutout::Thresholds,
    encoding::{Content, Encoder, Texels, suits_half_floats},
    mips::Mips,
    outline::Outline,
    part::{AtlasLimit, Frames, Part, Storage},
    plane::{Grid, Plane},
    quantiles,
};
use crate::{
    effect::{Lent, Levels, Spacing, limits},
    layout::glsl::*,
};

const _: () = assert!(Levels::PER_OCTAVE == LEVELS_PER_OCTAVE);
const _: () = assert!(2 * limits::TEXTURE_EDGE <= 1 << COLUMN_BITS);

/// How much brighter than exact a device may decode sRGB and blocks.
const DECODING_ERROR: f32 = 1.0 / 64.0;

/// What cells and pipelines must know of a texture.
pub struct Sheet {
    /// Those that sampling it needs, but for that of an image's slot.
    pub features: u32,
    /// The one colour of a mask, whose texels hold none. Else white.
    pub tint: Vec3,
    /// No texel has more premultiplied light in any channel. A mask's are taken to be white.
    pub peak: Vec3,
    pub(super) outlines: Vec<Outline>,
    /// Outside the texel buffer, each level is a grid of frames with this many across.
    pub(super) columns: u32,
    /// Along each side of its mip table.
    pub(super) steps: u32,
    pub(super) levels: u32,
    /// Its mean, if half floats hold any of it.
    mean_in_halves: Option<Vec4>,
}

/// Where a texture's levels may go.
#[derive(Clone, Copy)]
pub struct Formats {
    /// Whether colours go to atlases, for a sampler.
    pub sampled: bool,
    /// Whether an 8-bit image may stay so.
    pub bytes: bool,
    pub atlas: AtlasLimit,
}

/// A sheet, and all that goes to the GPU for it.
pub struct Encoded<'a> {
    pub sheet: Sheet,
    /// The last is its mip table, whose addresses count from the corners of the others.
    pub parts: Vec<Part<'a>>,
    pub thresholds: Vec<Thresholds>,
}

impl Sheet {
    pub fn frames(&self) -> u32 {
        self.outlines.len() as u32
    }

    /// Whether it is precise enough for a use that multiplies its light by up to `gain`.
    pub fn bears(&self, gain: f32) -> bool {
        self.mean_in_halves.is_none_or(|mean| suits_half_floats(mean, gain))
    }

    /// Thresholds that are the same at every level, for a lent image.
    pub fn uniform_thresholds(&self, cutoff: f32) -> Thresholds {
        Thresholds::uniform(cutoff, (self.levels * self.frames()) as usize)
    }
}

impl<'a> Encoded<'a> {
    /// For uses with these `cutoffs`, and whose gain is up to `gain`. `None` if a part would be too
    /// large for its atlas.
    pub fn new(mips: &Mips<'a>, cutoffs: &[f32], gain: f32, formats: Formats) -> Option<Self> {
        let Mips { image, grid, levels, tint, .. } = mips;
        let content = if tint.is_some() { Content::Mask } else { Content::Color };
        let in_bytes = formats.bytes && image.is_8_bit();
        // One fetch filters a mask, which is faster than a sampler.
        let samples = formats.sampled && content == Content::Color;
        let half_floats = samples && suits_half_floats(mips.mean, gain);
        let encoder = |(level, file): (usize, &Option<_>)| match (file, level) {
            (Some(_), _) => None,
            // The largest seldom needs 16 bits, and takes no resampling to encode again.
            (None, 0) if in_bytes => Some(Encoder::narrow(content)),
            (None, _) => Some(Encoder::new(content, half_floats, in_bytes)),
        };
        let mut encoders = Vec::from_iter(mips.compressed.iter().enumerate().map(encoder));

        let mut thresholds = Vec::from_iter(cutoffs.iter().copied().map(Thresholds::new));
        let (mut outlines, mut spreads, mut peak) = (Vec::new(), Vec::new(), Vec4::ZERO);
        for frame in 0..grid.frames {
            let planes = mips.planes(frame);
            outlines.push(Outline::of(&planes[0]));
            spreads.push(quantiles::of(&planes[0], image.channels));
            Thresholds::add_frame(&mut thresholds, &planes, grid.frames);
            for (plane, encoder) in planes.into_iter().zip(&mut encoders) {
                match encoder {
                    Some(encoder) => encoder.add_frame(&plane),
                    None => plane
                        .for_each_row(|_, row| peak = row.iter().copied().fold(peak, Vec4::max)),
                }
            }
        }
        let largest_in_16_bits = || {
            let mut encoder = Encoder::new(content, half_floats, false);
            (0..grid.frames).for_each(|frame| encoder.add_frame(&Plane::cut(image, *grid, frame)));
            encoder.finish()
        };
        let texels =
            Vec::from_iter(encoders.into_iter().map(|it| it?.finish().or_else(largest_in_16_bits)));
        peak = texels.iter().flatten().map(|level| level.peak).fold(peak, Vec4::max);

        let is_compressed = mips.compressed[0].is_some();
        let columns =
            if is_compressed { grid.cells.x } else { square_columns(levels.sizes[0], grid.frames) };
        let level = |(index, texels): (usize, Option<Texels>)| match texels {
            Some(texels) => {
                let kind = Kind::of(&texels, content, samples, half_floats);
                let grid = uvec2(columns, grid.frames.div_ceil(columns));
                (kind, Frames { bytes: texels.bytes.into(), size: levels.sizes[index], grid })
            }
            None => Kind::compressed(mips.compressed[index].expect("it is encoded or compressed")),
        };
        let stored = Vec::from_iter(texels.into_iter().enumerate().map(level));
        let features = stored.iter().fold(0, |all, (kind, _)| all | kind.features);
        let (mut parts, addresses) = lay_out(stored, formats.atlas)?;
        parts.push(mip_table(levels, &addresses, &spreads));

        let is_exact = !is_compressed && (content == Content::Mask || !in_bytes);
        let peak = if content == Content::Mask { Vec3::splat(peak.w) } else { peak.truncate() };
        let has_halves = parts.iter().any(|part| part.storage == Storage::HalfAtlas);
        let sheet = Sheet {
            features,
            tint: tint.unwrap_or(Vec3::ONE),
            peak: if is_exact { peak } else { peak * (1.0 + DECODING_ERROR) }.map(ceil_to_bfloat),
            outlines,
            columns,
            steps: levels.steps,
            levels: levels.sizes.len() as u32,
            mean_in_halves: has_halves.then_some(mips.mean),
        };
        Some(Self { sheet, parts, thresholds })
    }

    /// For a host's image, which `grid` divides. Only its mip table is stored.
    pub fn lent(image: &Lent, grid: Grid) -> Self {
        let full = image.size / grid.cells;
        // Frames that are side by side part cleanly only for as long as their edges can be halved.
        let halvings = |edge: u32, cells: u32| if cells > 1 { edge.trailing_zeros() } else { 31 };
        let clean = 1 + halvings(full.x, grid.cells.x).min(halvings(full.y, grid.cells.y));
        let count = image.mip_levels.min(clean).min(full.max_element().ilog2() + 1);
        let levels = Levels::new(full, Spacing::Chain(count));

        let (bits, features) = image_bits(!image.premultiplied);
        // See `locate` in `shaders/include/images.glsl`.
        let first_column =
            |index| if image.mip_levels > 1 { limits::TEXTURE_EDGE >> index } else { 0 };
        let addresses = Vec::from_iter((0..count).map(|index| bits | first_column(index)));
        let mut outline = Outline::WHOLE;
        if levels.sizes.last() != Some(&UVec2::ONE) {
            // A point takes its frame's mean, and there is no level to give that.
            outline.point_size = Outline::NEVER_A_POINT;
        }
        let sheet = Sheet {
            features,
            tint: Vec3::ONE,
            peak: Vec3::splat(image.peak * (1.0 + DECODING_ERROR)),
            outlines: vec![outline; grid.frames as usize],
            columns: grid.cells.x,
            steps: levels.steps,
            levels: count,
            mean_in_halves: None,
        };
        let table = mip_table(&levels, &addresses, &vec![quantiles::even(); grid.frames as usize]);
        Self { sheet, parts: vec![table], thresholds: Vec::new() }
    }
}

/// The columns in which frames make a level that is nearly square, which packs best.
fn square_columns(size: UVec2, frames: u32) -> u32 {
    let rows = (frames as f32 * size.x as f32 / size.y as f32).sqrt().round() as u32;
    frames.div_ceil(rows.clamp(1, frames))
}

/// The least bfloat16 that is not below `value`, so that storing `value` cannot round it higher.
fn ceil_to_bfloat(value: f32) -> f32 {
    f32::from_bits(value.to_bits().next_multiple_of(1 << 16))
}
