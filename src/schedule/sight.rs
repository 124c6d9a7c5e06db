//! What a view can see of an instance, judged by its bounds alone.

use glam::{DVec3, DVec4, Vec4Swizzles};

use crate::{
    compile::bounds::Aabb,
    error::{Result, require},
};

/// How much a view may leave out of instances that are far away.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Detail {
    /// An instance is not drawn if all its particles together cover less than this share of the
    /// view, and fades from twice that. Each counts by its alpha, and by its brightness where that
    /// is above white. That loses light, so the default is 0. Four pixels of 1920×1080 are 2e-6.
    pub least_cover: f32,
    /// An emitter with more points than this for each pixel of its instance's bounds is thinned.
    /// Those that are drawn take on the others' light. The default is 4; infinity keeps all.
    pub points_per_pixel: f32,
}

impl Default for Detail {
    fn default() -> Self {
        Self { least_cover: 0.0, points_per_pixel: 4.0 }
    }
}

impl Detail {
    /// Leaves out only what lies outside the view, so that no pixel changes.
    pub const FULL: Self = Self { least_cover: 0.0, points_per_pixel: f32::INFINITY };

    pub(crate) fn check(&self) -> Result<()> {
        require((0.0..=1.0).contains(&self.least_cover), "`least_cover` must be from 0 to 1")?;
        require(self.points_per_pixel >= 0.0, "`points_per_pixel` must not be below 0")
    }
}

/// A view in one frame. Its planes are along the world's axes, about its eye.
#[derive(Clone, Copy)]
pub struct Frustum {
    pub eye: DVec3,
    /// For a shadow map, the eye that sees the shadows; and it draws only what is opaque.
    pub viewer: DVec3,
    pub takes_blended: bool,
    /// Each gives the metres by which a point is inside it.
    pub planes: [DVec4; 6],
    /// Gives the homogeneous coordinate `w`.
    pub depth: DVec4,
    /// The pixels in a square metre that faces the eye where `w` is 1, and those in the view.
    pub density: f64,
    pub pixels: f64,
    pub detail: Detail,
}

/// How a view draws an instance.
#[derive(Clone, Copy, PartialEq)]
pub struct Sight {
    /// Multiplies its alpha.
    pub fade: f32,
    /// The most pixels in a square metre anywhere within it.
    density: f64,
    /// The points of one emitter that are worth drawing.
    points: f64,
}

impl Frustum {
    /// If `bounds` come within `margin` metres of it, the least `w` within them; and unless their
    /// `cover`, in square metres, is too little at that, how many times the least it is.
    fn meet(&self, bounds: &Aabb, cover: f64, margin: f64) -> Option<(f64, f64)> {
        let (centre, half) = ((bounds.centre() - self.eye).extend(1.0), bounds.half());
        let spread = |plane: &DVec4| plane.xyz().abs().dot(half);
        let nearest = (self.depth.dot(centre) - spread(&self.depth)).max(1e-9);
        let least = f64::from(self.detail.least_cover) * self.pixels * nearest * nearest;
        let is_outside = |plane: &DVec4| plane.dot(centre) + spread(plane) < -margin;
        let is_culled = cover * self.density < least || self.planes.iter().any(is_outside);
        (!is_culled).then(|| (nearest, cover * self.density / least))
    }

    /// Whether a turn of 20°, or coming a tenth nearer, might bring them into view.
    pub fn is_near(&self, bounds: &Aabb, cover: f64) -> bool {
        let turn = if self.depth.xyz() == DVec3::ZERO { 0.0 } else { 0.35 };
        self.meet(bounds, 1.25 * cover, turn * bounds.centre().distance(self.eye)).is_some()
    }

    pub fn sight(&self, bounds: &Aabb, cover: f64) -> Option<Sight> {
        /// However small it is, it keeps the points of so many, for its light to be steady.
        const LEAST_PIXELS: f64 = 16.0;
        let (nearest, share) = self.meet(bounds, cover, 0.0)?;
        let density = self.density / (nearest * nearest);
        let pixels = (4.0 * bounds.half().max_element().powi(2) * density).max(LEAST_PIXELS);
        Some(Sight {
            // `min` passes over the quotient of two zeros.
            fade: (share - 1.0).min(1.0) as f32,
            density,
            points: pixels * f64::from(self.detail.points_per_pixel),
        })
    }
}

impl Sight {
    pub const WHOLE: Self = Self { fade: 1.0, density: f64::INFINITY, points: f64::INFINITY };

    /// How many particles of this `radius` have the area of one pixel at the most.
    pub fn most_merged(&self, radius: f64) -> f64 {
        // `max` passes over the product of 0 and infinity.
        (2.0 * radius * radius * self.density).recip().max(0.0)
    }

    /// Draw one in so many of `count` particles, and no fewer than one in `most`.
    pub fn stride(&self, count: u64, most: f64) -> u32 {
        /// Primes, so that none falls in step with a list of points or a parent's children. There
        /// are few, so that the choice seldom changes.
        const STRIDES: [u32; 12] = [3, 7, 13, 31, 61, 127, 251, 509, 1021, 2039, 4093, 8191];
        let most = most.min(count as f64 / self.points.max(1.0));
        STRIDES.into_iter().take_while(|&stride| f64::from(stride) <= most).last().unwrap_or(1)
    }
}
