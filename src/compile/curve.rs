//! Curves over a particle's life, as `curve_at` in `shaders/include/tables.glsl` reads them.
//!
//! Keys nearly always lie on some even grid: thirds, say, or hundredths. Such a curve is stored as
//! its values on that grid, which is exact and takes two fetches. Any other is searched.

use std::ops::{Add, Mul};

use glam::{Vec2, Vec3, Vec4};

use crate::{
    effect::{Curve, Emitter},
    layout::glsl::CURVE_GRID_BITS,
};

/// The straight parts for a piece in which two alphas both change by as much as they can. Their
/// product is then within 1/4096 of its parabola.
const MOST_PARTS: f32 = 32.0;

/// A stretch of life with no key inside it.
pub struct Piece {
    start: f32,
    end: f32,
    values: [Vec4; 2],
    /// These multiply the values' last channel.
    alphas: [f32; 2],
}

impl Piece {
    /// The value `t` of the way along.
    pub fn at(&self, t: f32) -> Vec4 {
        let alpha = self.alphas[0] * (1.0 - t) + self.alphas[1] * t;
        (self.values[0] * (1.0 - t) + self.values[1] * t) * Vec3::ONE.extend(alpha)
    }

    /// How many straight parts follow it closely.
    fn parts(&self) -> u32 {
        let change = |[a, b]: [f32; 2]| if a == b { 0.0 } else { (a - b).abs() / a.max(b) };
        let bend = change(self.values.map(|value| value.w)) * change(self.alphas);
        ((MOST_PARTS * bend.sqrt()).ceil() as u32).max(1)
    }

    /// How many of a life's even `intervals` it spans, if it ends where one does.
    fn span(&self, intervals: u32) -> Option<u32> {
        let [start, end] = [self.start, self.end].map(|share| share * intervals as f32);
        let is_on_grid = (end - end.round()).abs() <= end * f32::EPSILON;
        is_on_grid.then(|| (end.round() - start.round()) as u32)
    }
}

/// What a colour, a size or a force is multiplied by, from birth to death.
pub struct Course {
    pub pieces: Vec<Piece>,
}

impl Course {
    /// The alpha is straight.
    pub fn of_color(emitter: &Emitter) -> Self {
        Self::new(&emitter.color_over_life, &emitter.alpha_over_life)
    }

    /// With the `emission` itself.
    pub fn of_emission(emitter: &Emitter) -> Self {
        let mut course = Self::new(&emitter.emission_over_life, &Curve::default());
        let values = course.pieces.iter_mut().flat_map(|piece| &mut piece.values);
        values.for_each(|value| *value *= emitter.emission);
        course
    }

    /// The last channel is a mesh's thickness.
    pub fn of_size(emitter: &Emitter) -> Self {
        let follows = emitter.thickness_over_life.keys.is_empty();
        let factors = |size: Vec2| Vec4::from((size, 1.0, if follows { size.x } else { 1.0 }));
        let keys =
            emitter.size_over_life.keys.iter().map(|&(at, size)| (at, factors(size))).collect();
        Self::new(&Curve { keys }, &emitter.thickness_over_life)
    }

    pub fn of_forces(emitter: &Emitter) -> Self {
        Self::of_factor(&emitter.forces_over_life)
    }

    /// The integral of the curve f from 0 to a share s is x + y · s, with y = f / 2. That leaves x
    /// no square term, so both are straight between keys, and the integral is exact.
    pub fn of_spin(emitter: &Emitter) -> Self {
        let (mut course, mut integral) = (Self::of_factor(&emitter.spin_over_life), 0.0);
        for Piece { start, end, values, .. } in &mut course.pieces {
            let terms = |integral: f32, share: f32, value: Vec4| {
                Vec4::new(integral - 0.5 * value.x * share, 0.5 * value.x, 1.0, 1.0)
            };
            let first = terms(integral, *start, values[0]);
            integral += 0.5 * (values[0].x + values[1].x) * (*end - *start);
            *values = [first, terms(integral, *end, values[1])];
        }
        course
    }

    /// From a strip's head to its tail, as is the next.
    pub fn of_strip_color(emitter: &Emitter) -> Self {
        Self::new(&emitter.strip.color, &emitter.strip.alpha)
    }

    pub fn of_strip_width(emitter: &Emitter) -> Self {
        Self::of_factor(&emitter.strip.width)
    }

    fn of_factor(curve: &Curve<f32>) -> Self {
        let keys = curve.keys.iter().map(|&(at, factor)| (at, Vec4::ONE.with_x(factor))).collect();
        Self::new(&Curve { keys }, &Curve::default())
    }

    /// Over its range of speeds, and not over a life.
    pub fn of_speed_color(emitter: &Emitter) -> Option<Self> {
        Some(Self::new(&emitter.color_by_speed.as_ref()?.colors, &Curve::default()))
    }

    /// In the last channel.
    pub fn of_erosion(emitter: &Emitter) -> Option<Self> {
        Some(Self::new(&Curve::default(), &emitter.erosion.as_ref()?.over_life))
    }

    fn new(values: &Curve<Vec4>, alphas: &Curve<f32>) -> Self {
        let keys = values.keys.iter().map(|key| key.0).chain(alphas.keys.iter().map(|key| key.0));
        let mut shares: Vec<_> = keys.chain([0.0, 1.0]).collect();
        shares.sort_by(f32::total_cmp);
        shares.dedup();
        let pieces = shares.array_windows().map(|&[start, end]| Piece {
            start,
            end,
            values: ends(values, start, end).unwrap_or([Vec4::ONE; 2]),
            alphas: ends(alphas, start, end).unwrap_or([1.0; 2]),
        });
        Self { pieces: pieces.collect() }
    }

    /// The fewest even intervals that hold it, if there is no step and few enough do.
    pub fn grid(&self) -> Option<u32> {
        if self.pieces.array_windows().any(|[a, b]| a.at(1.0) != b.at(0.0)) {
            return None;
        }
        (1..1 << CURVE_GRID_BITS).find(|&intervals| {
            let fits = |piece: &Piece| piece.span(intervals).is_some_and(|n| n >= piece.parts());
            self.pieces.iter().all(fits)
        })
    }

    /// The intervals of its grid, or 0 if it is to be searched; and its rows.
    pub fn encode(&self) -> (u32, Vec<Vec4>) {
        self.grid().map_or_else(|| (0, self.searched_rows()), |n| (n, self.grid_rows(n)))
    }

    fn grid_rows(&self, intervals: u32) -> Vec<Vec4> {
        let starts = self.pieces.iter().flat_map(|piece| {
            let span = piece.span(intervals).expect("the grid holds every piece");
            (0..span).map(move |index| piece.at(index as f32 / span as f32))
        });
        // The very end of a life reads one row on, with a weight of 0.
        let last = self.pieces.last().expect("a life has a piece").at(1.0);
        starts.chain([last; 2]).collect()
    }

    /// Three for each straight part: its start, its end and how many there are; then its values.
    fn searched_rows(&self) -> Vec<Vec4> {
        let count = self.pieces.iter().map(Piece::parts).sum::<u32>() as f32;
        let parts = self.pieces.iter().flat_map(|piece| {
            let parts = piece.parts();
            (0..parts).flat_map(move |index| {
                let along = [index, index + 1].map(|index| index as f32 / parts as f32);
                let [start, end] = along.map(|t| piece.start + (piece.end - piece.start) * t);
                [Vec4::new(start, end, count, 0.0), piece.at(along[0]), piece.at(along[1])]
            })
        });
        parts.collect()
    }
}

/// A curve's values just after `start` and just before `end`. It has a step where keys coincide.
fn ends<T>(curve: &Curve<T>, start: f32, end: f32) -> Option<[T; 2]>
where
    T: Copy + Add<Output = T> + Mul<f32, Output = T>,
{
    let next = curve.keys.get(curve.keys.partition_point(|key| key.0 < end));
    let first_at_end = next.filter(|key| key.0 == end).map(|key| key.1);
    Some([curve.at(start)?, first_at_end.or(curve.at(end))?])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grid(shares: &[f32]) -> Option<u32> {
        let keys = shares.iter().zip(0..).map(|(&at, index)| (at, (index % 2) as f32)).collect();
        Course::new(&Curve::default(), &Curve { keys }).grid()
    }

    #[test]
    fn only_steps_and_keys_off_every_grid_are_searched() {
        assert_eq!(grid(&[]), Some(1));
        assert_eq!(grid(&[0.1, 0.25, 1.0 / 3.0]), Some(60));
        assert_eq!(grid(&[0.0, 0.001, 0.003]), Some(1000));
        assert_eq!(grid(&[0.0, 0.0, 1.0, 1.0]), Some(1));
        assert_eq!(grid(&[0.5, 0.5]), None);
        assert_eq!(grid(&[0.5, 0.5_f32.next_up()]), None);
        assert_eq!(grid(&[0.1237]), None);
        for count in [2, 7, 100, 1024] {
            let even = Curve::through(&vec![1.0; count]);
            assert_eq!(Course::new(&Curve::default(), &even).grid(), Some(count as u32 - 1));
        }
    }

    #[test]
    fn no_shipped_effect_is_searched() {
        for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/effects")).unwrap() {
            let path = file.unwrap().path();
            if path.extension().is_some_and(|extension| extension == "toml") {
                for emitter in &crate::effect::Effect::load(&path).unwrap().emitters {
                    let courses = [Course::of_color(emitter), Course::of_size(emitter)];
                    assert!(courses.iter().all(|course| course.grid().is_some()), "{path:?}");
                }
            }
        }
    }
}
