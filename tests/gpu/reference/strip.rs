//! Strips, by supersampling. One that faces the eye is all that lies within half its width of its
//! centre line on the screen, with square ends. A flat one is the same in its own plane.

use motes::glam::{DVec2, DVec3, DVec4, dvec2, uvec2};

use super::{Expected, Eye};

/// In each pixel. They form a Fibonacci lattice, so no two share a row or a column.
const SAMPLES: u32 = 89;

/// A strip's centre line, from its head, and how it looks.
pub struct Strip<'a> {
    pub knots: Vec<DVec3>,
    /// The share of the way along at which each knot is. Without them, that goes by length.
    pub shares: Option<Vec<f64>>,
    /// Of its plane, if it is flat.
    pub normal: Option<DVec3>,
    /// In metres, by the share of the way along.
    pub width: &'a dyn Fn(f64) -> f64,
    /// Premultiplied.
    pub paint: &'a dyn Fn(Place) -> DVec4,
}

/// A point on a strip.
#[derive(Clone, Copy)]
pub struct Place {
    pub share: f64,
    pub metres: f64,
    /// From −0.5 to 0.5, and positive to the left of the way from head to tail.
    pub across: f64,
    pub depth: f64,
}

/// The point between two knots that is nearest to a pixel.
#[derive(Clone, Copy)]
struct Foot {
    /// The first of those knots.
    leg: usize,
    along: f64,
    offset: f64,
}

impl Strip<'_> {
    /// Lays it over `picture`.
    pub fn draw(&self, eye: &Eye, picture: &mut Expected) {
        let lengths = self.knots.windows(2).map(|pair| pair[0].distance(pair[1]));
        let metres = Vec::from_iter([0.0].into_iter().chain(lengths).scan(0.0, |sum, length| {
            *sum += length;
            Some(*sum)
        }));
        let by_length = || metres.iter().map(|it| it / metres[metres.len() - 1]).collect();
        let shares: Vec<f64> = self.shares.clone().unwrap_or_else(by_length);
        let widest = (0..=100).map(|i| (self.width)(f64::from(i) / 100.0)).fold(0.0, f64::max);
        // More than a pixel can span, even on a strip that is seen at a slant.
        let slack =
            self.knots.iter().map(|&knot| 2.0 / eye.scale(eye.depth(knot))).fold(0.0, f64::max);
        for (index, behind) in (0..).zip(&mut picture.pixels) {
            let corner = uvec2(index % eye.size.x, index / eye.size.x).as_dvec2();
            let feet = Vec::from_iter(self.feet(eye, corner + 0.5, 0..self.knots.len() - 1));
            let nearest = feet.iter().map(|foot| foot.offset.abs()).fold(0.5 * widest, f64::min);
            let is_near = |foot: &&Foot| foot.offset.abs() < nearest + slack;
            let legs = Vec::from_iter(feet.iter().filter(is_near).map(|foot| foot.leg));
            let samples = (0..if legs.is_empty() { 0 } else { SAMPLES }).filter_map(|i| {
                let within = (uvec2(i, i * 55 % SAMPLES).as_dvec2() + 0.5) / f64::from(SAMPLES);
                let feet = self.feet(eye, corner + within, legs.iter().copied());
                let foot = feet.min_by(|a, b| a.offset.abs().total_cmp(&b.offset.abs()))?;
                self.place(eye, foot, &shares, &metres)
            });
            let light = samples.map(self.paint).sum::<DVec4>() / f64::from(SAMPLES);
            *behind = light + *behind * (1.0 - light.w);
        }
    }

    fn place(&self, eye: &Eye, foot: Foot, shares: &[f64], metres: &[f64]) -> Option<Place> {
        let Foot { leg: i, along, offset } = foot;
        let is_beyond = (i == 0 && along < 0.0) || (i == self.knots.len() - 2 && along > 1.0);
        let along = along.clamp(0.0, 1.0);
        let between = |ends: &[f64]| ends[i] + (ends[i + 1] - ends[i]) * along;
        let across = offset / (self.width)(between(shares));
        let depth = eye.depth(self.knots[i].lerp(self.knots[i + 1], along));
        let place = Place { share: between(shares), metres: between(metres), across, depth };
        (!is_beyond && across.abs() <= 0.5 && depth >= eye.near).then_some(place)
    }

    fn feet(
        &self,
        eye: &Eye,
        pixel: DVec2,
        legs: impl Iterator<Item = usize>,
    ) -> impl Iterator<Item = Foot> {
        legs.filter_map(move |leg| {
            let (along, offset) = self.foot(eye, pixel, [self.knots[leg], self.knots[leg + 1]])?;
            Some(Foot { leg, along, offset })
        })
    }

    /// The share of the way between two knots that is nearest to a pixel, and the metres from there.
    fn foot(&self, eye: &Eye, pixel: DVec2, [from, to]: [DVec3; 2]) -> Option<(f64, f64)> {
        let (origin, step) = eye.ray(pixel);
        let (origin, step, way) = (eye.position + eye.turn * origin, eye.turn * step, to - from);
        if let Some(normal) = self.normal {
            let point = origin + step * (from - origin).dot(normal) / step.dot(normal);
            let along = (point - from).dot(way) / way.length_squared();
            let distance = point.distance(from + way * along.clamp(0.0, 1.0));
            return Some((along, distance.copysign(normal.cross(way).dot(point - from))));
        }
        // Only what is in front of the eye has a place on the screen.
        let depths = [from, to].map(|knot| eye.depth(knot));
        let front = |end: usize| {
            let crossing = (0.5 * eye.near - depths[0]) / (depths[1] - depths[0]);
            if depths[end] < 0.5 * eye.near { crossing } else { end as f64 }
        };
        if depths[0].max(depths[1]) < eye.near {
            return None;
        }
        let project = |share: f64| {
            let point = from + way * share;
            let depth = eye.depth(point);
            (eye.project(eye.turn.inverse() * (point - eye.position), depth), eye.scale(depth))
        };
        let ((a, scale_a), (b, scale_b)) = (project(front(0)), project(front(1)));
        let flat = (pixel - a).dot(b - a) / a.distance_squared(b);
        let within = flat.clamp(0.0, 1.0);
        let scale = scale_a + (scale_b - scale_a) * within;
        let along = front(0) + (front(1) - front(0)) * within * scale_b / scale;
        let side = dvec2(b.y - a.y, a.x - b.x).dot(pixel - a);
        Some((along + flat - within, (pixel.distance(a.lerp(b, within)) / scale).copysign(side)))
    }
}
