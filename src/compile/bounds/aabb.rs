//! Boxes along a space's axes, with the arithmetic of intervals.

use std::ops::Add;

use glam::{DMat3, DQuat, DVec3, Vec3};

use crate::effect::Range;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Aabb {
    pub min: DVec3,
    pub max: DVec3,
}

impl From<Range<Vec3>> for Aabb {
    fn from(range: Range<Vec3>) -> Self {
        Self { min: range.min.as_dvec3(), max: range.max.as_dvec3() }
    }
}

/// Minkowski's sum: every point of one plus every point of the other.
impl Add for Aabb {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { min: self.min + other.min, max: self.max + other.max }
    }
}

impl Aabb {
    pub fn point(point: impl Into<DVec3>) -> Self {
        let point = point.into();
        Self { min: point, max: point }
    }

    /// From `-half` to `half`.
    pub fn centred(half: impl Into<DVec3>) -> Self {
        let half = half.into();
        Self { min: -half, max: half }
    }

    pub fn ball(radius: impl Into<f64>) -> Self {
        Self::centred(DVec3::splat(radius.into()))
    }

    /// The origin, if there are none.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().map(Self::point).reduce(Self::union).unwrap_or_default()
    }

    pub fn centre(self) -> DVec3 {
        0.5 * (self.min + self.max)
    }

    pub fn half(self) -> DVec3 {
        0.5 * (self.max - self.min)
    }

    /// From the origin to its farthest corner.
    pub fn reach(self) -> f64 {
        self.max.max(-self.min).length()
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    pub fn grown(self, by: f64) -> Self {
        self + Self::ball(by)
    }

    /// Each of its points times each factor from `least` to `most`.
    pub fn times(self, least: f64, most: f64) -> Self {
        let by = |factor: f64| Self::point(self.min * factor).union(Self::point(self.max * factor));
        by(least).union(by(most))
    }

    pub fn mapped(self, matrix: DMat3) -> Self {
        Self::point(matrix * self.centre()) + Self::centred(matrix.abs() * self.half())
    }

    pub fn turned(self, rotation: DQuat) -> Self {
        self.mapped(DMat3::from_quat(rotation))
    }

    /// Turned every way about the origin.
    pub fn tumbled(self) -> Self {
        Self::ball(self.reach())
    }

    /// The least of its points' dot products with `direction`.
    pub fn least_along(self, direction: DVec3) -> f64 {
        self.centre().dot(direction) - self.half().dot(direction.abs())
    }
}
