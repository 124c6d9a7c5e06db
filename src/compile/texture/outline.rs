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
        let place = |x: usize, y: u32| {
            ((Vec2::new(x as f32, y as f32) + 0.5) * texel - 0.5) * Vec2::new(1.0, -1.0)
        };
        let squares = Vec::from_iter((0..plane.size.x as usize).map(|x| place(x, 0).x.powi(2)));
        plane.for_each_row(|y, row| {
            let shows = |pixel: &Vec4| pixel.w > 0.0;
            for x in [row.iter().position(shows), row.iter().rposition(shows)].into_iter().flatten()
            {
                let place = place(x, y);
                least = least.min(place - 0.5 * texel);
                greatest = greatest.max(place + 0.5 * texel);
                radius_squared = radius_squared.max((place.abs() + 0.5 * texel).length_squared());
            }
            let weighted =
                row.iter().zip(&squares).map(|(it, &square)| Vec2::new(square, 1.0) * it.w);
            let Vec2 { x: across, y: alpha } = weighted.sum();
            let own =
                Vec2::new(across, alpha * place(0, y).y.powi(2)) + alpha * texel * texel / 12.0;
            (light, moment) = (light + f64::from(alpha), moment + own.as_dvec2());
        });
        let spread = (moment.max_element() / light).sqrt() as f32;
        // A clear frame's spread is NaN, which `min` passes over.
        Self {
            extent: Vec4::from((least.min(Vec2::ZERO), greatest.max(Vec2::ZERO))),
            radius: radius_squared.sqrt(),
            point_size: (0.5 / spread).min(3.0),
        }
    }
}
