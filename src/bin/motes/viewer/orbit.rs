//! A camera that orbits, pans, zooms and rolls about a point.

use motes::{
    effect::Lens,
    glam::{DMat3, DQuat, DVec2, DVec3},
};

#[derive(Clone, Copy, Debug)]
pub struct Orbit {
    pub is_orthographic: bool,
    /// The lens that it started from.
    home: Lens,
    target: DVec3,
    /// From the camera's axes to the world's.
    rotation: DQuat,
    /// The metres from the bottom of the view to its top, at the target. Either projection keeps it.
    height: f64,
}

/// The height of a perspective view at a distance of one.
fn spread(lens: &Lens) -> f64 {
    2.0 * (0.5 * f64::from(lens.fov).to_radians()).tan()
}

impl Orbit {
    pub fn new(lens: &Lens) -> Self {
        let offset = lens.eye - lens.target;
        let (back, right) = (offset.normalize(), lens.up.cross(offset).normalize());
        Self {
            is_orthographic: lens.ortho_height.is_some(),
            home: *lens,
            target: lens.target,
            rotation: DQuat::from_mat3(&DMat3::from_cols(right, back.cross(right), back)),
            height: lens.ortho_height.map_or(offset.length() * spread(lens), f64::from),
        }
    }

    pub fn home(&self) -> &Lens {
        &self.home
    }

    pub fn height(&self) -> f64 {
        self.height
    }

    /// Turns the scene with a drag, which like a pan's is in heights of the view, with y down.
    pub fn orbit(&mut self, drag: DVec2) {
        let angles = -std::f64::consts::PI * drag;
        let yaw = DQuat::from_axis_angle(self.home.up.normalize(), angles.x);
        self.rotation = (yaw * self.rotation * DQuat::from_rotation_x(angles.y)).normalize();
    }

    pub fn pan(&mut self, drag: DVec2) {
        self.target += self.rotation * DVec3::new(-drag.x, drag.y, 0.0) * self.height;
    }

    pub fn roll(&mut self, radians: f64) {
        self.rotation = (self.rotation * DQuat::from_rotation_z(radians)).normalize();
    }

    pub fn zoom(&mut self, magnification: f64) {
        let home = Self::new(&self.home).height;
        self.height = (self.height / magnification).clamp(1e-3 * home, 1e3 * home);
    }

    /// The same as a person would write it: with the `up` that it started from, unless it has rolled.
    pub fn level_lens(&self) -> Lens {
        let (lens, up) = (self.lens(), self.home.up.normalize());
        let is_level = (self.rotation * DVec3::X).dot(up).abs() < 1e-6 && lens.up.dot(up) > 0.05;
        Lens { up: if is_level { self.home.up } else { lens.up }, ..lens }
    }

    pub fn lens(&self) -> Lens {
        // An orthographic eye stays where it was, lest zooming in should cut the effect in half.
        let distance = match self.is_orthographic {
            true => self.home.eye.distance(self.home.target),
            false => self.height / spread(&self.home),
        };
        Lens {
            eye: self.target + self.rotation * DVec3::Z * distance,
            target: self.target,
            up: self.rotation * DVec3::Y,
            fov: self.home.fov,
            ortho_height: self.is_orthographic.then_some(self.height as f32),
        }
    }
}

#[cfg(test)]
mod tests {
    use motes::{
        Camera,
        glam::{dvec2, dvec3, uvec2},
    };

    use super::*;

    /// Where a point shows, in heights of the view from its middle.
    fn place(lens: &Lens, point: DVec3) -> DVec2 {
        let camera = Camera::from_lens(lens, uvec2(100, 100));
        0.5 * (camera.projection.as_dmat4() * camera.view).project_point3(point).truncate()
    }

    #[test]
    fn it_starts_as_the_lens_and_a_pan_follows_the_pointer_in_either_projection() {
        for ortho_height in [None, Some(7.0)] {
            let (eye, target) = (dvec3(3.0, 4.0, 9.0), dvec3(1.0, 2.0, 0.0));
            let lens = Lens { eye, target, ortho_height, ..Lens::default() };
            let mut orbit = Orbit::new(&lens);
            assert!(place(&orbit.lens(), DVec3::X).abs_diff_eq(place(&lens, DVec3::X), 1e-6));

            orbit.orbit(dvec2(0.3, 0.5));
            orbit.roll(1.0);
            orbit.zoom(2.0);
            orbit.pan(dvec2(0.25, -0.125));
            assert!(place(&orbit.lens(), target).abs_diff_eq(dvec2(0.25, -0.125), 1e-6));
        }
    }
}
