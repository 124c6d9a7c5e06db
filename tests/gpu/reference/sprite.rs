//! The rule for small quads, and where a pixel's ray meets a quad.

use motes::glam::{DMat3, DVec2, DVec3, UVec2, Vec3Swizzles, dvec2, uvec2};

use super::{Eye, modes::Quad};

/// A quad in view space, as it is drawn.
#[derive(Clone, Copy)]
pub struct Sprite {
    centre: DVec3,
    edges: [DVec3; 2],
    /// The pixels between each pair of opposite edges, unless it has its exact corners.
    pub across: Option<DVec2>,
    /// Its true area over the area drawn.
    pub dimming: f64,
}

pub struct Hit {
    /// From −0.5 to 0.5 within the quad, right and up.
    pub point: DVec2,
    pub depth: f64,
    /// The pixels between each pair of opposite edges.
    pub across: DVec2,
}

impl Sprite {
    /// Without a `point_size` the rule for small quads is off.
    pub fn new(quad: &Quad, eye: &Eye, point_size: Option<f64>) -> Self {
        let to_view = eye.turn.inverse();
        let centre = to_view * (quad.centre - eye.position);
        let edges = [to_view * quad.right, to_view * quad.up];
        let exact = Self { centre, edges, across: None, dimming: 1.0 };
        point_size.map_or(exact, |point_size| exact.by_the_rule(eye, point_size))
    }

    fn by_the_rule(self, eye: &Eye, point_size: f64) -> Self {
        // The edges are measured at the centre, or as near to it as is in view.
        let depth = (-self.centre.z).max(0.5 * (self.edges[0].z.abs() + self.edges[1].z.abs()));
        let depth = depth.max(1e-12);
        let place = eye.project(self.centre, depth);
        let (_, ray) = eye.ray(place.clamp(DVec2::ZERO, eye.size.as_dvec2()));
        let flat = self.edges.map(|edge| edge + ray * edge.z);
        let [a, b] = flat.map(|edge| edge.xy() * eye.scale(depth));
        let (lengths, area) = (dvec2(a.length(), b.length()), a.perp_dot(b).abs());
        let longest = lengths.max_element();

        if area <= 2e-3 * lengths.element_product() {
            return Self { across: Some(DVec2::ONE), dimming: 0.0, ..self };
        }
        if longest <= point_size {
            let edges = [DVec3::X, DVec3::Y].map(|axis| axis / eye.scale(depth));
            return Self { edges, across: Some(DVec2::ONE), dimming: area, ..self };
        }
        let grown = (longest - point_size) / (0.5 * point_size);
        let drawn = if grown < 1.0 { 1.0 + (1.5 * point_size - 1.0) * grown } else { longest };
        let widths = area / dvec2(lengths.y, lengths.x);
        let to_one_pixel = widths.recip().min(2.0 / lengths);
        let scale = to_one_pixel.max(DVec2::splat(drawn / longest));
        Self {
            edges: [0, 1].map(|i| if scale[i] == 1.0 { self.edges[i] } else { flat[i] * scale[i] }),
            across: Some((widths * scale).max(DVec2::ONE)),
            dimming: scale.element_product().recip(),
            ..self
        }
    }

    /// The pixels that it can light, and more.
    pub fn pixels(&self, eye: &Eye) -> impl Iterator<Item = UVec2> {
        let corners = [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)]
            .map(|(x, y)| self.centre + self.edges[0] * x + self.edges[1] * y);
        let (mut least, mut greatest) = (DVec2::INFINITY, DVec2::NEG_INFINITY);
        for corner in corners {
            let place = eye.project(corner, -corner.z);
            let unbounded = if corner.z < 0.0 { 1.0 } else { 1e30 };
            (least, greatest) = (least.min(place - unbounded), greatest.max(place + unbounded));
        }
        let (least, greatest) = (least.as_uvec2(), greatest.as_uvec2().min(eye.size));
        (least.y..greatest.y).flat_map(move |y| (least.x..greatest.x).map(move |x| uvec2(x, y)))
    }

    pub fn hit(&self, eye: &Eye, place: DVec2) -> Option<Hit> {
        let meet = |place: DVec2| {
            let (origin, step) = eye.ray(place);
            let system = DMat3::from_cols(self.edges[0], self.edges[1], -step);
            (system.determinant() != 0.0).then(|| system.inverse() * (origin - self.centre))
        };
        let here = meet(place).filter(|here| here.z > 0.0)?;
        let across = self.across.or_else(|| {
            let slope = |along: DVec2| Some((meet(place + 1e-3 * along)? - here).xy() / 1e-3);
            let (dx, dy) = (slope(DVec2::X)?, slope(DVec2::Y)?);
            Some((dx * dx + dy * dy).powf(-0.5))
        })?;
        Some(Hit { point: here.xy(), depth: here.z, across })
    }
}
