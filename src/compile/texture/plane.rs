//! One frame of a texture at one size, as premultiplied light.

use glam::{DVec4, UVec2, Vec2, Vec4, uvec2};

use crate::effect::{Channels, Image};

/// The grid of a texture's frames, and how many of its cells are used.
#[derive(Clone, Copy, PartialEq)]
pub struct Grid {
    pub cells: UVec2,
    pub frames: u32,
}

impl Grid {
    pub const SINGLE: Self = Self { cells: UVec2::ONE, frames: 1 };

    pub fn frame_size(self, image: &Image) -> UVec2 {
        image.size() / self.cells
    }

    /// One frame's pixels, row by row, and premultiplied unless they are data. Where the grid does not
    /// divide the image, a cell starts at the nearest pixel.
    fn pixels(self, image: &Image, frame: u32) -> impl Iterator<Item = Vec4> {
        let cell = uvec2(frame % self.cells.x, frame / self.cells.x);
        let start = (cell * image.size() + self.cells / 2) / self.cells;
        let end = start + self.frame_size(image);
        let pixel = |x, y| match image.channels {
            Channels::Color => premultiply(&image.pixel(x, y)),
            Channels::Data => image.pixel(x, y),
            Channels::Scalar => {
                Vec4::splat(image.pixel(x, y)[if image.is_white() { 3 } else { 0 }])
            }
        };
        (start.y..end.y).flat_map(move |y| (start.x..end.x).map(move |x| pixel(x, y)))
    }

    /// Each frame's mean, premultiplied.
    pub fn means(self, image: &Image) -> Vec<DVec4> {
        let count = f64::from(self.frame_size(image).element_product());
        let sum = |frame| self.pixels(image, frame).map(|pixel| pixel.as_dvec4()).sum::<DVec4>();
        (0..self.frames).map(|frame| sum(frame) / count).collect()
    }
}

pub fn premultiply(pixel: &Vec4) -> Vec4 {
    (pixel.truncate() * pixel.w).extend(pixel.w)
}

/// Whether each frame's total is `found` to be within a share of its `exact` one, in light and in
/// alpha. A faint frame is held only to that share of the average.
pub fn keeps_light(found: &[DVec4], exact: &[DVec4], within: f64) -> bool {
    let average = exact.iter().sum::<DVec4>() / exact.len() as f64;
    found.iter().zip(exact).all(|(&found, &exact)| {
        let (error, most) = ((found - exact).abs(), exact.max(average) * within);
        error.truncate().max_element() <= most.truncate().max_element() && error.w <= most.w
    })
}

/// Premultiplied pixels, row by row.
pub struct Plane {
    pub size: UVec2,
    pub pixels: Vec<Vec4>,
}

impl Plane {
    pub fn cut(image: &Image, grid: Grid, frame: u32) -> Self {
        let size = grid.frame_size(image);
        let mut pixels = Vec::with_capacity(size.element_product() as usize);
        grid.pixels(image, frame).for_each(|pixel| pixels.push(pixel));
        Self { size, pixels }
    }

    /// Averages over each new pixel's area, which keeps the total light.
    pub fn resample(&self, size: UVec2) -> Self {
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
