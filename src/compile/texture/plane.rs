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

    /// Each frame's mean, premultiplied.
    pub fn means(self, image: &Image) -> Vec<DVec4> {
        let mean = |frame| {
            let (plane, mut sum) = (Plane::cut(image, self, frame), DVec4::ZERO);
            plane.for_each_row(|_, row| sum += row.iter().sum::<Vec4>().as_dvec4());
            sum / f64::from(plane.size.element_product())
        };
        (0..self.frames).map(mean).collect()
    }
}

pub fn premultiply(pixel: &Vec4) -> Vec4 {
    pixel.with_w(1.0) * pixel.w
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

/// Pixels that are premultiplied, unless they are data.
pub struct Plane<'a> {
    pub size: UVec2,
    pixels: Pixels<'a>,
}

enum Pixels<'a> {
    /// Row by row.
    Own(Vec<Vec4>),
    /// In an image, from this corner.
    Within(&'a Image, UVec2),
}

impl<'a> Plane<'a> {
    /// Of a frame with more pixels, decoding each row again costs less than memory to keep it in.
    const MOST_KEPT: u32 = 1 << 20;

    /// Where the grid does not divide the image, a cell starts at the nearest pixel.
    pub fn cut(image: &'a Image, grid: Grid, frame: u32) -> Self {
        let cell = uvec2(frame % grid.cells.x, frame / grid.cells.x);
        let corner = (cell * image.size() + grid.cells / 2) / grid.cells;
        let size = grid.frame_size(image);
        if size.element_product() > Self::MOST_KEPT {
            return Self { size, pixels: Pixels::Within(image, corner) };
        }
        let mut pixels = vec![Vec4::ZERO; size.element_product() as usize];
        for (y, row) in (0..).zip(pixels.chunks_mut(size.x as usize)) {
            decode(image, corner + uvec2(0, y), row);
        }
        Self { size, pixels: Pixels::Own(pixels) }
    }

    /// Row `y`, which may be decoded into `room`.
    pub fn row<'b>(&'b self, y: u32, room: &'b mut Vec<Vec4>) -> &'b [Vec4] {
        let width = self.size.x as usize;
        match self.pixels {
            Pixels::Own(ref pixels) => &pixels[y as usize * width..][..width],
            Pixels::Within(image, corner) => {
                room.resize(width, Vec4::ZERO);
                decode(image, corner + uvec2(0, y), room);
                room
            }
        }
    }

    pub fn for_each_row(&self, mut take: impl FnMut(u32, &[Vec4])) {
        let mut room = Vec::new();
        (0..self.size.y).for_each(|y| take(y, self.row(y, &mut room)));
    }

    /// Averages over each new pixel's area, which keeps the total light.
    pub fn resample(&self, size: UVec2) -> Self {
        let across = Vec::from_iter(overlaps(self.size.x, size.x));
        let mut down = overlaps(self.size.y, size.y).peekable();
        let mut pixels = vec![Vec4::ZERO; size.element_product() as usize];
        let (mut sums, mut room) = (vec![Vec4::ZERO; self.size.x as usize], Vec::new());
        for (y, row) in (0..).zip(pixels.chunks_mut(size.x as usize)) {
            sums.fill(Vec4::ZERO);
            while let Some((from, _, share)) = down.next_if(|&(_, to, _)| to == y) {
                let source = self.row(from, &mut room);
                sums.iter_mut().zip(source).for_each(|(sum, &pixel)| *sum += pixel * share);
            }
            for &(from, to, share) in &across {
                row[to as usize] += sums[from as usize] * share;
            }
        }
        Self { size, pixels: Pixels::Own(pixels) }
    }

    /// Filtered as shaders do, at a `point` that runs from 0 to 1 along each axis.
    pub fn alpha_at(&self, point: Vec2) -> f32 {
        let place = (point * self.size.as_vec2() - 0.5).max(Vec2::ZERO);
        let corner = place.as_uvec2();
        let weight = place - corner.as_vec2();
        let along = |y| {
            let (left, right) = (self.alpha(corner.x, y), self.alpha(corner.x + 1, y));
            left + (right - left) * weight.x
        };
        let (top, bottom) = (along(corner.y), along(corner.y + 1));
        top + (bottom - top) * weight.y
    }

    /// Beyond the last column or row, that one repeats.
    #[inline]
    fn alpha(&self, x: u32, y: u32) -> f32 {
        let at = uvec2(x, y).min(self.size - 1);
        match self.pixels {
            Pixels::Own(ref pixels) => pixels[(at.y * self.size.x + at.x) as usize].w,
            Pixels::Within(image, corner) => {
                let mut pixel = [Vec4::ZERO];
                decode(image, corner + at, &mut pixel);
                pixel[0].w
            }
        }
    }
}

/// Fills `row` with the pixels from `start` on, as a plane has them.
fn decode(image: &Image, start: UVec2, row: &mut [Vec4]) {
    match image.channels {
        Channels::Color => image.read_row(start, row, |pixel| premultiply(&pixel)),
        Channels::Data => image.read_row(start, row, |pixel| pixel),
        Channels::Scalar if image.is_white() => image.read_row(start, row, |it| Vec4::splat(it.w)),
        Channels::Scalar => image.read_row(start, row, |it| Vec4::splat(it.x)),
    }
}

/// Each old pixel, a new one that it overlaps, and its share of that, along one shrinking axis.
fn overlaps(old: u32, new: u32) -> impl Iterator<Item = (u32, u32, f32)> {
    // An old pixel is `new` units long, and a new one `old`.
    let (mut from, mut to, mut start) = (0, 0, 0);
    std::iter::from_fn(move || {
        let (old_end, new_end) = ((from + 1) * new, (to + 1) * old);
        let end = old_end.min(new_end);
        let overlap = (from < old).then(|| (from, to, (end - start) as f32 / old as f32));
        (from, to, start) = (from + u32::from(end == old_end), to + u32::from(end == new_end), end);
        overlap
    })
}
