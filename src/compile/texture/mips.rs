//! A texture's frames at a range of sizes, as `shaders/include/texture.glsl` samples them.
//!
//! The sizes are a quarter of an octave apart, where a mip chain's are a whole one. So a quad takes
//! one level whose texels match its pixels, and no second level has to be blended in. Thin quads
//! get thin levels, which keep a streak's lengthwise detail.

use std::sync::Arc;

use glam::{DVec4, UVec2, Vec2, Vec3, Vec4, uvec2};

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

/// The sizes that a texture's frames come in, and what they hold.
#[derive(Clone)]
pub struct Mips {
    pub grid: Grid,
    /// The distinct sizes, largest first.
    pub levels: Vec<UVec2>,
    /// The length of each side of `entries`.
    pub steps: u32,
    /// The index of the level for each width and height of quad.
    pub entries: Vec<usize>,
    /// The one colour of a mask.
    pub tint: Option<Vec3>,
    /// No texel has more premultiplied light in any channel. A mask's are taken to be white.
    pub peak: Vec3,
    /// Of all the frames, premultiplied.
    pub mean: Vec4,
    pub frames: Vec<Outline>,
    pub image: Arc<Image>,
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
pub struct Plane {
    pub size: UVec2,
    pixels: Vec<Vec4>,
}

impl Mips {
    pub fn new(image: Arc<Image>, grid: Grid) -> Self {
        let full = grid.cell_size(&image);
        let (steps, sizes, levels) = sizes(full);
        let index_of = |size| levels.partition_point(|level| order(level) < order(size));

        let mut colors =
            image.pixels().iter().filter(|pixel| pixel.w > 0.0).map(|pixel| pixel.truncate());
        let first = colors.next().unwrap_or(Vec3::ONE);
        let tint = colors.all(|color| color == first).then_some(first);

        let pixels = (0..grid.frames).flat_map(|frame| grid.rows(&image, frame)).flatten();
        let (peak, sum) =
            pixels.map(premultiply).fold((Vec4::ZERO, DVec4::ZERO), |(peak, sum), pixel| {
                (peak.max(pixel), sum + pixel.as_dvec4())
            });
        Self {
            grid,
            steps,
            entries: sizes.iter().map(index_of).collect(),
            levels,
            tint,
            peak: tint.map_or(peak.truncate(), |_| Vec3::splat(peak.w)).map(ceil_to_bfloat),
            mean: (sum / f64::from(full.element_product() * grid.frames)).as_vec4(),
            frames: (0..grid.frames).map(|frame| Outline::of(&image, grid, frame)).collect(),
            image,
        }
    }

    pub fn is_of(&self, image: &Image, grid: Grid) -> bool {
        self.grid == grid && *self.image == *image
    }

    /// One frame at every level.
    pub fn planes(&self, frame: u32) -> Vec<Plane> {
        let mut planes: Vec<Plane> = Vec::with_capacity(self.levels.len());
        for &size in &self.levels {
            // The smallest source that is twice as fine, so that the work stays linear.
            let fine_enough =
                |plane: &&Plane| plane.size.cmpge((2 * size).min(self.levels[0])).all();
            let plane = match planes.iter().rfind(fine_enough) {
                Some(source) => source.resample(size),
                None => Plane::cut(&self.image, self.grid, frame),
            };
            planes.push(plane);
        }
        planes
    }
}

/// For frames of `full` pixels: the steps, the size at each pair of them, and the distinct sizes.
pub fn sizes(full: UVec2) -> (u32, Vec<UVec2>, Vec<UVec2>) {
    let steps =
        (f64::from(full.max_element()).log2() * f64::from(LEVELS_PER_OCTAVE)).ceil() as u32 + 1;
    let sizes: Vec<_> =
        (0..steps * steps).map(|i| level_size(full, uvec2(i % steps, i / steps), steps)).collect();
    let mut levels = sizes.clone();
    levels.sort_by_key(order);
    levels.dedup();
    (steps, sizes, levels)
}

/// Largest first.
fn order(size: &UVec2) -> impl Ord + use<> {
    std::cmp::Reverse((size.element_product(), size.x))
}

pub fn premultiply(pixel: &Vec4) -> Vec4 {
    (pixel.truncate() * pixel.w).extend(pixel.w)
}

/// The least bfloat16 that is not below `value`, so that storing `value` cannot round it higher.
fn ceil_to_bfloat(value: f32) -> f32 {
    f32::from_bits(value.to_bits().next_multiple_of(1 << 16))
}

/// The size of the level for a quad of `2^(step / 4)` pixels along each edge.
fn level_size(full: UVec2, step: UVec2, steps: u32) -> UVec2 {
    let octaves = step.as_vec2() / LEVELS_PER_OCTAVE as f32;
    let wanted = octaves.exp2().round().as_uvec2();
    if wanted.min_element() <= 8 {
        return wanted.map(|n| if n <= 8 { n } else { 1 << n.ilog2().min(6) }).min(full);
    }
    if step.min_element() == steps - 1 {
        return full;
    }
    // The steps widen as levels grow, where their memory matters and a step shows less.
    let top = (full.max_element() as f32).log2();
    let long_edge = top + (octaves - full.as_vec2().log2()).min_element().min(0.0);
    let per_octave = if long_edge <= 6.0 {
        4.0
    } else if long_edge <= 10.0 {
        2.0
    } else {
        1.0
    };
    let scale = (((long_edge - top) * per_octave).round() / per_octave).exp2();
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
            pixels.extend(row.iter().map(premultiply));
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

    /// Filtered as shaders do, at a `point` that runs from 0 to 1 along each axis.
    pub fn alpha_at(&self, point: Vec2) -> f32 {
        let place = (point * self.size.as_vec2() - 0.5).max(Vec2::ZERO);
        let corner = place.as_uvec2();
        let weight = place - corner.as_vec2();
        let [top, bottom] = [corner.y, corner.y + 1].map(|y| {
            let (left, right) = (self.pixel(corner.x, y).w, self.pixel(corner.x + 1, y).w);
            left + (right - left) * weight.x
        });
        top + (bottom - top) * weight.y
    }

    /// Beyond the last column or row, that one repeats.
    pub fn pixel(&self, x: u32, y: u32) -> Vec4 {
        let last = self.size - 1;
        self.pixels[(y.min(last.y) * self.size.x + x.min(last.x)) as usize]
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
