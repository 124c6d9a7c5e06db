//! A texture's frames at a ladder of sizes, as `shaders/include/texture.glsl` samples them.
//!
//! The sizes are a quarter of an octave apart, where a mip chain's are a whole one. So a quad takes
//! one level whose texels match its pixels, and no second level has to be blended in. Thin quads
//! get thin levels, which keep a streak's lengthwise detail.

use std::collections::HashMap;

use glam::{UVec2, Vec2, Vec3, Vec4, uvec2};
use half::bf16;

use crate::{effect::Image, layout::glsl::LEVELS_PER_OCTAVE};

/// The grid of a texture's frames, and how many of its cells are used.
#[derive(Clone, Copy, PartialEq)]
pub struct Grid {
    pub cells: UVec2,
    pub frames: u32,
}

impl Grid {
    pub const SINGLE: Self = Self { cells: UVec2::ONE, frames: 1 };

    fn cell_size(self, image: &Image) -> UVec2 {
        uvec2(image.width(), image.height()) / self.cells
    }

    /// One frame's pixels. Where the grid does not divide the sheet, a cell starts at the nearest.
    fn rows(self, image: &Image, frame: u32) -> impl Iterator<Item = &[Vec4]> {
        let (sheet, size) = (uvec2(image.width(), image.height()), self.cell_size(image));
        let cell = uvec2(frame % self.cells.x, frame / self.cells.x);
        let start = (cell * sheet + self.cells / 2) / self.cells;
        (start.y..start.y + size.y)
            .map(move |y| &image.pixels()[(y * sheet.x + start.x) as usize..][..size.x as usize])
    }
}

/// Where each level lies, relative to the ladder's first texel, and what each frame covers.
pub struct Ladder {
    /// The length of each side of `entries`.
    pub rungs: u32,
    /// The first texel and the size of the level for each width and height of quad.
    pub entries: Vec<(u32, UVec2)>,
    pub texel_count: u64,
    /// The one colour of a mask.
    pub tint: Option<Vec3>,
    pub frames: Vec<Outline>,
    /// The distinct levels, largest first.
    levels: Vec<UVec2>,
}

/// What one frame covers.
#[derive(Clone, Copy)]
pub struct Outline {
    /// The least and greatest corners of what is not clear, in the quad's coordinates.
    pub extent: Vec4,
    /// The edge in pixels up to which a quad is drawn as a point: where its light lies within half
    /// a pixel of its centre, as a root mean square along each axis.
    pub point_size: f32,
}

/// Premultiplied pixels.
struct Plane {
    size: UVec2,
    pixels: Vec<Vec4>,
}

impl Ladder {
    pub fn new(image: &Image, grid: Grid) -> Self {
        let full = grid.cell_size(image);
        let rungs =
            (f64::from(full.max_element()).log2() * f64::from(LEVELS_PER_OCTAVE)).ceil() as u32 + 1;
        let sizes: Vec<_> = (0..rungs * rungs)
            .map(|i| level_size(full, uvec2(i % rungs, i / rungs), rungs))
            .collect();
        let mut levels = sizes.clone();
        levels.sort_by_key(|size| std::cmp::Reverse((size.element_product(), size.x)));
        levels.dedup();

        let mut firsts = HashMap::new();
        let mut texel_count = 0;
        for size in &levels {
            firsts.insert(size, texel_count as u32);
            texel_count += u64::from(size.element_product() * grid.frames);
        }
        let mut colors =
            image.pixels().iter().filter(|pixel| pixel.w > 0.0).map(|pixel| pixel.truncate());
        let first = colors.next().unwrap_or(Vec3::ONE);
        Self {
            rungs,
            entries: sizes.iter().map(|size| (firsts[size], *size)).collect(),
            // Filtering the last texel reads one row on, with a weight of 0.
            texel_count: texel_count + 2 + u64::from(full.x),
            tint: colors.all(|color| color == first).then_some(first),
            frames: (0..grid.frames).map(|frame| Outline::of(image, grid, frame)).collect(),
            levels,
        }
    }

    /// Every level of every frame, as four bfloat16s to a texel.
    pub fn texels(&self, image: &Image, grid: Grid) -> Vec<bf16> {
        let mut texels = vec![bf16::ZERO; 4 * self.texel_count as usize];
        for frame in 0..grid.frames {
            let mut made: Vec<Plane> = Vec::new();
            let mut first = 0;
            for &size in &self.levels {
                // The smallest source that is twice as fine, so that the work stays linear.
                let fine_enough =
                    |plane: &&Plane| plane.size.cmpge((2 * size).min(self.levels[0])).all();
                let plane = match made.iter().rfind(fine_enough) {
                    Some(source) => source.resample(size),
                    None => Plane::cut(image, grid, frame),
                };
                let count = plane.pixels.len();
                plane.store(
                    self.tint.is_some(),
                    &mut texels[4 * (first + frame as usize * count)..],
                );
                first += count * grid.frames as usize;
                made.push(plane);
            }
        }
        texels
    }
}

/// The size of the level for a quad of `2^(rung / 4)` pixels along each edge.
fn level_size(full: UVec2, rung: UVec2, rungs: u32) -> UVec2 {
    let octaves = rung.as_vec2() / LEVELS_PER_OCTAVE as f32;
    let wanted = octaves.exp2().round().as_uvec2();
    if wanted.min_element() <= 8 {
        return wanted.map(|n| if n <= 8 { n } else { 1 << n.ilog2().min(6) }).min(full);
    }
    if rung.min_element() == rungs - 1 {
        return full;
    }
    // The steps widen as levels grow, where their memory matters and a step shows less.
    let top = (full.max_element() as f32).log2();
    let long_edge = top + (octaves - full.as_vec2().log2()).min_element().min(0.0);
    let steps = if long_edge <= 6.0 {
        4.0
    } else if long_edge <= 10.0 {
        2.0
    } else {
        1.0
    };
    let scale = (((long_edge - top) * steps).round() / steps).exp2();
    (full.as_vec2() * scale).round().as_uvec2().max(UVec2::ONE)
}

impl Outline {
    fn of(image: &Image, grid: Grid, frame: u32) -> Self {
        let (mut least, mut greatest) = (Vec2::splat(0.5), Vec2::splat(-0.5));
        let (mut light, mut moment) = (0.0, glam::DVec2::ZERO);
        let texel = grid.cell_size(image).as_vec2().recip();
        for (y, row) in grid.rows(image, frame).enumerate() {
            for (x, pixel) in row.iter().enumerate().filter(|(_, pixel)| pixel.w > 0.0) {
                let place =
                    ((Vec2::new(x as f32, y as f32) + 0.5) * texel - 0.5) * Vec2::new(1.0, -1.0);
                least = least.min(place - 0.5 * texel);
                greatest = greatest.max(place + 0.5 * texel);
                light += f64::from(pixel.w);
                moment += (place * place + texel * texel / 12.0).as_dvec2() * f64::from(pixel.w);
            }
        }
        let spread = (moment.max_element() / light).sqrt() as f32;
        // A clear frame's spread is NaN, which `min` passes over.
        Self {
            extent: Vec4::from((least.min(Vec2::ZERO), greatest.max(Vec2::ZERO))),
            point_size: (0.5 / spread).min(3.0),
        }
    }
}

impl Plane {
    fn cut(image: &Image, grid: Grid, frame: u32) -> Self {
        let size = grid.cell_size(image);
        let mut pixels = Vec::with_capacity(size.element_product() as usize);
        for row in grid.rows(image, frame) {
            pixels.extend(row.iter().map(|pixel| (pixel.truncate() * pixel.w).extend(pixel.w)));
        }
        Self { size, pixels }
    }

    /// Averages over each new pixel's area, which keeps the total light.
    fn resample(&self, size: UVec2) -> Self {
        let across: Vec<_> = overlaps(self.size.x, size.x).collect();
        let mut pixels = vec![Vec4::ZERO; size.element_product() as usize];
        for (from, to, weight) in overlaps(self.size.y, size.y) {
            let source = &self.pixels[from * self.size.x as usize..];
            let row = &mut pixels[to * size.x as usize..];
            for &(from, to, share) in &across {
                row[to] += source[from] * (share * weight);
            }
        }
        Self { size, pixels }
    }

    fn store(&self, is_mask: bool, texels: &mut [bf16]) {
        let last = self.size - 1;
        let pixel =
            |x: u32, y: u32| self.pixels[(y.min(last.y) * self.size.x + x.min(last.x)) as usize];
        let places = (0..self.size.y).flat_map(|y| (0..self.size.x).map(move |x| (x, y)));
        for ((x, y), texel) in places.zip(texels.as_chunks_mut().0) {
            let alphas =
                || [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)].map(|(x, y)| pixel(x, y).w);
            *texel = if is_mask { alphas() } else { pixel(x, y).to_array() }.map(bf16::from_f32);
        }
    }
}

/// Each old pixel, a new one that it overlaps, and its share of that, along one shrinking axis.
fn overlaps(old: u32, new: u32) -> impl Iterator<Item = (usize, usize, f32)> {
    (0..old).flat_map(move |from| {
        let (start, end) = (from * new, (from + 1) * new);
        (start / old..end.div_ceil(old)).map(move |to| {
            let overlap = end.min((to + 1) * old) - start.max(to * old);
            (from as usize, to as usize, overlap as f32 / old as f32)
        })
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 24, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn every_level_keeps_its_frames_mean(width in 1..90_u32, height in 1..90_u32, columns in 1..4_u32) {
            let color = |x: u32, y: u32| Vec4::new((x / width) as f32, (x * y % 7) as f32, 1.0, (x + y) as f32 % 3.0 / 2.0);
            let image = Image::from_fn(width * columns, height, color);
            let grid = Grid { cells: uvec2(columns, 1), frames: columns };
            let ladder = Ladder::new(&image, grid);
            prop_assume!(ladder.tint.is_none());
            let texels = ladder.texels(&image, grid);
            prop_assert_eq!(ladder.entries.last().unwrap().1, uvec2(width, height));
            for frame in 0..columns {
                let pixels = (0..width * height).map(|i| color(frame * width + i % width, i / width));
                let expected = pixels.map(|p| p * Vec3::splat(p.w).extend(1.0)).sum::<Vec4>() / (width * height) as f32;
                for &(first, size) in &ladder.entries {
                    let count = size.element_product() as usize;
                    let level = texels[4 * (first as usize + frame as usize * count)..][..4 * count].chunks(4);
                    let sum: Vec4 = level.map(|t| Vec4::from_array(std::array::from_fn(|i| t[i].to_f32()))).sum();
                    prop_assert!((sum / count as f32).abs_diff_eq(expected, 4e-3 * expected.max_element()), "{size}");
                }
            }
        }
    }
}
