//! Where frames go on a sheet, and what fills the clear texels between them.

use std::{collections::VecDeque, ops::Range};

use motes::{
    glam::{IVec2, UVec2, Vec4, uvec2},
    headless::Picture,
};

/// The share of a trimmed frame, within each edge, over which it fades out.
pub const FADE: f32 = 0.1;

fn smoothstep(t: f32) -> f32 {
    let t = t.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

pub struct Layout {
    pub grid: UVec2,
    /// With its padding.
    pub cell: UVec2,
    pub padding: u32,
    /// Row by row from the top left, as a flipbook reads them.
    pub frames: Range<u32>,
    /// So many frames after the last fade out over the first ones.
    pub overlap: u32,
    /// Whether the effect goes on past the frames' edges, which therefore [fade](FADE).
    pub is_trimmed: bool,
}

impl Layout {
    pub fn inner(&self) -> UVec2 {
        self.cell - 2 * self.padding
    }

    pub fn blank(&self) -> Picture {
        let size = self.grid * self.cell;
        Picture { size, pixels: vec![Vec4::ZERO; size.element_product() as usize] }
    }

    /// Adds a frame's premultiplied picture to its cell.
    pub fn add(&self, sheet: &mut Picture, frame: u32, picture: &Picture) {
        let index = (frame - self.frames.start) % self.frames.len() as u32;
        let risen = smoothstep((index + 1) as f32 / (self.overlap + 1) as f32);
        let weight = if self.frames.contains(&frame) { risen } else { 1.0 - risen };
        let corner = uvec2(index % self.grid.x, index / self.grid.x) * self.cell + self.padding;
        let [across, down] = picture.size.to_array().map(|length| {
            let fade =
                |at: u32| smoothstep(at.min(length - 1 - at) as f32 / (FADE * length as f32));
            Vec::from_iter((0..length).map(|at| if self.is_trimmed { fade(at) } else { 1.0 }))
        });
        for ((y, row), fade) in (corner.y..).zip(picture.pixels.chunks(across.len())).zip(down) {
            let sums = &mut sheet.pixels[(y * sheet.size.x + corner.x) as usize..];
            for ((sum, pixel), across) in sums.iter_mut().zip(row).zip(&across) {
                *sum += pixel * (weight * fade * across);
            }
        }
    }
}

/// Gives each texel that is not `known` the value of the nearest that is, so that a filter which
/// ignores alpha finds no black beside a shape.
pub fn bleed<T: Copy>(size: UVec2, texels: &mut [T], mut known: Vec<bool>) {
    let neighbours = |index: u32| {
        let place = uvec2(index % size.x, index / size.x);
        let steps = [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y].into_iter();
        let places = steps.map(move |step| place.wrapping_add_signed(step));
        places.filter(|it| it.cmplt(size).all()).map(|it| (it.y * size.x + it.x) as usize)
    };
    let is_rim = |&index: &u32| known[index as usize] && neighbours(index).any(|it| !known[it]);
    let mut front = VecDeque::from_iter((0..size.element_product()).filter(is_rim));
    while let Some(index) = front.pop_front() {
        for other in neighbours(index) {
            if !std::mem::replace(&mut known[other], true) {
                texels[other] = texels[index as usize];
                front.push_back(other as u32);
            }
        }
    }
}

/// In 8-bit sRGB with straight alpha, and with colour in the texels that are clear.
pub fn bled(Picture { size, pixels }: &Picture) -> Vec<[u8; 4]> {
    // A faint texel keeps its colour as its alpha is rounded, and not its light.
    let rounded = |&pixel: &Vec4| {
        let is_covered = pixel.w > 0.0 && pixel.max_element() <= 1.01 * pixel.w;
        if is_covered { pixel * ((pixel.w * 255.0).round() / 255.0 / pixel.w) } else { pixel }
    };
    let mut texels =
        Picture { size: *size, pixels: pixels.iter().map(rounded).collect() }.to_srgb8();
    let alphas = Vec::from_iter(texels.iter().map(|texel| texel[3]));
    bleed(*size, &mut texels, alphas.iter().map(|&alpha| alpha > 0).collect());
    texels.iter_mut().zip(alphas).for_each(|(texel, alpha)| texel[3] = alpha);
    texels
}
