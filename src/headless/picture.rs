//! A finished frame on the CPU.

use glam::{DVec3, UVec2, Vec4};

/// Linear light with premultiplied alpha, row by row from the top left.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    /// In pixels.
    pub size: UVec2,
    /// `size.x · size.y` of them.
    pub pixels: Vec<Vec4>,
}

impl Picture {
    /// The pixel at column `x` and row `y`.
    pub fn at(&self, x: u32, y: u32) -> Vec4 {
        self.pixels[(y * self.size.x + x) as usize]
    }

    /// The sum of red, green and blue over all pixels.
    pub fn total_light(&self) -> DVec3 {
        self.pixels.iter().map(|pixel| pixel.truncate().as_dvec3()).sum()
    }
}
