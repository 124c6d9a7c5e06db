//! The built-in textures. Each is painted when first asked for, and then shared.

mod dabs;
mod emblem;
mod fire;
mod ground;
mod masks;
mod models;
pub mod noise;
mod patterns;
mod sides;
mod sky;
#[cfg(test)]
mod tests;
mod vapour;

use std::sync::{Arc, OnceLock};

use glam::{UVec2, Vec2, Vec4, uvec2, vec2};

use super::Image;

macro_rules! generated {
    ($($(#[$doc:meta])* $variant:ident: $name:literal, $cell:expr, $grid:expr, $painter:path;)*) => {
        /// A texture that is painted by code, and so needs no file.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Generated {
            $($(#[$doc])* $variant),*
        }

        const RECIPES: &[Recipe] = &[$(Recipe {
            name: $name,
            cell: UVec2::from_array($cell),
            grid: UVec2::from_array($grid),
            paint: $painter,
        }),*];

        impl Generated {
            /// Every one.
            pub const ALL: &[Self] = &[$(Self::$variant),*];
        }
    };
}

// After each name come the pixels in a cell, and the columns and rows of cells.
generated! {
    /// A white point of light with a long, faint skirt.
    Glow: "glow", [128, 128], [1, 1], masks::glow;
    /// A white glint with four rays.
    Spark: "spark", [64, 64], [1, 1], masks::spark;
    /// A white ring, sharp outside and trailing off inside.
    Ring: "ring", [128, 128], [1, 1], masks::ring;
    /// 2×2 different white wisps.
    Wisp: "wisp", [96, 96], [2, 2], masks::wisp;
    /// White clouds of noise, which tile.
    Noise: "noise", [256, 256], [1, 1], patterns::noise;
    /// A white web of thin, crooked lines, which tiles.
    Veins: "veins", [256, 256], [1, 1], patterns::veins;
    /// White streaks from left to right, which tile.
    Streaks: "streaks", [128, 256], [1, 1], patterns::streaks;
    /// The white wake of a blade, for a strip: a keen top edge, which frays toward the bottom.
    Stroke: "stroke", [256, 128], [1, 1], patterns::stroke;
    /// A distortion map of hot air, which tiles.
    Ripples: "ripples", [128, 128], [1, 1], patterns::ripples;
    /// A distortion map that looks toward its centre, and so magnifies.
    Lens: "lens", [64, 64], [1, 1], patterns::lens;
    /// A logo: a moth in enamel and gold, a third wider than high.
    Emblem: "emblem", [512, 384], [1, 1], emblem::emblem;
    /// A foreground that is black outside two eyepieces, with scan lines and grain inside.
    Goggles: "goggles", [640, 360], [1, 1], masks::goggles;
    /// 4×4 frames of a puff that billows and thins, lit from the upper left.
    Smoke: "smoke", [96, 96], [4, 4], vapour::smoke;
    /// 4×4 frames of a ball of fire that cools to soot.
    Fireball: "fireball", [96, 96], [4, 4], vapour::fireball;
    /// 2×2 different heaps of cumulus, lit from the upper left.
    Cloud: "cloud", [160, 160], [2, 2], vapour::cloud;
    /// Six-way maps of a puff of smoke: right, top, back and alpha.
    SmokeA: "smoke-a", [96, 96], [4, 4], sides::smoke_a;
    /// The rest of those: left, bottom, front and emissive.
    SmokeB: "smoke-b", [96, 96], [4, 4], sides::smoke_b;
    /// Six-way maps of `fireball`: right, top, back and alpha.
    FireballA: "fireball-a", [96, 96], [4, 4], sides::fireball_a;
    /// The rest of those: left, bottom, front and emissive.
    FireballB: "fireball-b", [96, 96], [4, 4], sides::fireball_b;
    /// Six-way maps of `cloud`: right, top, back and alpha.
    CloudA: "cloud-a", [160, 160], [2, 2], sides::cloud_a;
    /// The rest of those: left, bottom, front and emissive.
    CloudB: "cloud-b", [160, 160], [2, 2], sides::cloud_b;
    /// 8×4 frames of a tongue of flame, which loop.
    Flame: "flame", [64, 128], [8, 4], fire::flame;
    /// Burning logs in a ring of stones, twice as wide as high.
    Logs: "logs", [384, 192], [1, 1], models::logs;
    /// A conifer, half as wide as high.
    Pine: "pine", [192, 384], [1, 1], models::pine;
    /// A birch in autumn, half as wide as high.
    Birch: "birch", [192, 384], [1, 1], models::birch;
    /// An impostor sheet: one oak from 8 sides and 3 heights.
    Oak: "oak", [192, 192], [8, 3], models::oak;
    /// A tuft of grass.
    Grass: "grass", [128, 128], [1, 1], models::grass;
    /// Turf, which tiles.
    Meadow: "meadow", [256, 256], [1, 1], ground::meadow;
    /// Stony earth that is lit in the middle and black at the edges.
    Clearing: "clearing", [512, 512], [1, 1], ground::clearing;
    /// A city at night, four times as wide as high.
    Skyline: "skyline", [1024, 256], [1, 1], sky::skyline;
    /// A panorama of a blue sky with high cloud.
    DaySky: "day-sky", [768, 384], [1, 1], sky::day;
    /// A panorama of the sky after sunset.
    DuskSky: "dusk-sky", [768, 384], [1, 1], sky::dusk;
    /// Stars on nothing, which tile.
    Stars: "stars", [720, 720], [1, 1], sky::stars;
}

struct Recipe {
    name: &'static str,
    cell: UVec2,
    grid: UVec2,
    paint: fn(Cell) -> Image,
}

impl Generated {
    /// What files call it.
    pub fn name(self) -> &'static str {
        self.recipe().name
    }

    /// Its columns and rows, which a [`Flipbook`](crate::effect::Flipbook) takes by default.
    pub fn grid(self) -> UVec2 {
        self.recipe().grid
    }

    /// The width and height of the whole sheet, which takes no painting.
    pub(super) fn size(self) -> UVec2 {
        self.recipe().cell * self.grid()
    }

    pub(super) fn image(self) -> Arc<Image> {
        static PAINTED: [OnceLock<Arc<Image>>; RECIPES.len()] = [const { OnceLock::new() }; _];
        PAINTED[self as usize].get_or_init(|| Arc::new(self.recipe().sheet())).clone()
    }

    fn recipe(self) -> &'static Recipe {
        &RECIPES[self as usize]
    }
}

impl Recipe {
    fn sheet(&self) -> Image {
        let Self { cell: size, grid, paint, .. } = *self;
        let cells: Vec<_> =
            (0..grid.element_product()).map(|index| paint(Cell { size, grid, index })).collect();
        Image::from_fn(size.x * grid.x, size.y * grid.y, |x, y| {
            let cell = &cells[(y / size.y * grid.x + x / size.x) as usize];
            cell.pixels()[(y % size.y * size.x + x % size.x) as usize]
        })
    }
}

pub fn soft_disc() -> Arc<Image> {
    static PAINTED: OnceLock<Arc<Image>> = OnceLock::new();
    let cell = Cell { size: UVec2::splat(64), grid: UVec2::ONE, index: 0 };
    PAINTED.get_or_init(|| Arc::new(masks::soft_disc(cell))).clone()
}

pub fn square() -> Arc<Image> {
    static PAINTED: OnceLock<Arc<Image>> = OnceLock::new();
    PAINTED.get_or_init(|| Arc::new(Image::from_fn(1, 1, |_, _| Vec4::ONE))).clone()
}

/// One cell of a sheet, which a painter is to fill.
#[derive(Clone, Copy)]
struct Cell {
    size: UVec2,
    grid: UVec2,
    index: u32,
}

impl Cell {
    /// How far through its sheet it is, from 0 to just under 1.
    fn progress(self) -> f32 {
        self.index as f32 / self.grid.element_product() as f32
    }

    /// Asks for each pixel in reading order, by its place: from −1 to 1, right and up.
    fn paint(self, mut pixel: impl FnMut(Vec2) -> Vec4) -> Image {
        let step = vec2(2.0, -2.0) / self.size.as_vec2();
        Image::from_fn(self.size.x, self.size.y, |x, y| {
            pixel((uvec2(x, y).as_vec2() + 0.5) * step + vec2(-1.0, 1.0))
        })
    }

    /// Paints in white alone, which draws several times faster than colour.
    fn mask(self, alpha: impl Fn(Vec2) -> f32) -> Image {
        self.paint(|p| Vec4::ONE.with_w(alpha(p)))
    }
}

/// Eases from 0 at `from` to 1 at `to`, which may be the lesser.
#[inline]
fn ease(from: f32, to: f32, x: f32) -> f32 {
    let t = ((x - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
