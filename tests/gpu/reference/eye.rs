//! A pinhole or orthographic camera, without matrices.

use motes::glam::{DMat3, DQuat, DVec2, DVec3, UVec2, dvec2};

#[derive(Clone, Copy, Debug)]
pub struct Eye {
    pub position: DVec3,
    /// From the camera's axes to the world's. It looks along its −Z.
    pub turn: DQuat,
    pub size: UVec2,
    /// The pixels in a metre: at a depth of 1 m, or for an orthographic camera at any.
    pub focal: f64,
    pub perspective: bool,
    /// Where its axis meets the picture.
    pub middle: DVec2,
    pub near: f64,
}

impl Eye {
    /// At `position` and looking along −Z, with a picture as high as it is far.
    pub fn new(position: DVec3, size: UVec2) -> Self {
        Self {
            position,
            turn: DQuat::IDENTITY,
            size,
            focal: size.y.into(),
            perspective: true,
            middle: 0.5 * size.as_dvec2(),
            near: 0.05,
        }
    }

    /// Turned to look at `target`.
    pub fn looking_at(self, target: DVec3, up: DVec3) -> Self {
        let back = (self.position - target).normalize();
        let right = up.cross(back).normalize();
        Self { turn: DQuat::from_mat3(&DMat3::from_cols(right, back.cross(right), back)), ..self }
    }

    /// Orthographic, with the scale that it had at `depth`.
    pub fn flattened(self, depth: f64) -> Self {
        Self { perspective: false, focal: self.focal / depth, ..self }
    }

    /// Its right, up and backward directions.
    pub fn axes(&self) -> [DVec3; 3] {
        DVec3::AXES.map(|axis| self.turn * axis)
    }

    pub fn depth(&self, point: DVec3) -> f64 {
        (self.position - point).dot(self.turn * DVec3::Z)
    }

    /// The direction from `point` to the eye.
    pub fn seen_from(&self, point: DVec3) -> DVec3 {
        let back = self.turn * DVec3::Z;
        if self.perspective { (self.position - point).normalize_or(back) } else { back }
    }

    /// The pixels in a metre at `depth`.
    pub fn scale(&self, depth: f64) -> f64 {
        if self.perspective { self.focal / depth } else { self.focal }
    }

    /// Where a point in view space appears, if it is taken to be at `depth`.
    pub fn project(&self, point: DVec3, depth: f64) -> DVec2 {
        self.middle + dvec2(point.x, -point.y) * self.scale(depth)
    }

    /// The origin of the ray through `place` in the picture, and its step for each metre of depth,
    /// both in view space.
    pub fn ray(&self, place: DVec2) -> (DVec3, DVec3) {
        let across = ((place - self.middle) * dvec2(1.0, -1.0) / self.focal).extend(0.0);
        if self.perspective { (DVec3::ZERO, across - DVec3::Z) } else { (across, DVec3::NEG_Z) }
    }
}
