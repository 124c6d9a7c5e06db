//! Where in its quad a frame has anything to show.

use glam::{DVec2, Vec2, Vec4};

use super::plane::Plane;

/// What one frame covers.
#[derive(Clone, Copy)]
pub struct Outline {
    /// The least and greatest corners of what is not clear, in the quad's coordinates.
    pub extent: Vec4,
    /// Of the disc about the quad's centre that holds the same.
    pub radius: f32,
    /// The edge in pixels up to which a quad is drawn as a point: where its light lies within half
    /// a pixel of its centre, as a root mean square along each axis.
    pub point_size: f32,
}

impl Outline {
    /// That of a frame which may be anything: an opaque square's.
    pub const WHOLE: Self =
        Self { extent: Vec4::new(-0.5, -0.5, 0.5, 0.5), radius: 1.0, point_size: 1.732 };

    /// A `point_size` that no quad is within.
    pub const NEVER_A_POINT: f32 = 1e-12;

    pub fn of(plane: &Plane) -> Self {
        let (mut least, mut greatest) = (Vec2::splat(0.5), Vec2::splat(-0.5));
        let (mut light, mut moment) = (0.0, DVec2::ZERO);
        let mut radius_squared = 0.0_f32;
        let texel = plane.size.as_vec2().recip();
        for (y, row) in plane.pixels.chunks(plane.size.x as usize).enumerate() {
            for (x, pixel) in row.iter().enumerate().filter(|(_, pixel)| pixel.w > 0.0) {
                let place =
                    ((Vec2::new(x as f32, y as f32) + 0.5) * texel - 0.5) * Vec2::new(1.0, -1.0);
                least = least.min(place - 0.5 * texel);
                greatest = greatest.max(place + 0.5 * texel);
                radius_squared = radius_squared.max((place.abs() + 0.5 * texel).length_squared());
                light += f64::from(pixel.w);
                moment += (place * place + texel * texel / 12.0).as_dvec2() * f64::from(pixel.w);
            }
        }
        let spread = (moment.max_element() / light).sqrt() as f32;
        // A clear frame's spread is NaN, which `min` passes over.
        Self {
            extent: Vec4::from((least.min(Vec2::ZERO), greatest.max(Vec2::ZERO))),
            radius: radius_squared.sqrt(),
            point_size: (0.5 / spread).min(3.0),
        }
    }
}
