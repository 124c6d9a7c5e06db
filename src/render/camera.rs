//! The host's camera.

use ash::vk;
use glam::{DMat4, Mat4, UVec2, Vec2};

use crate::effect::Lens;

/// The host's own matrices, whatever their conventions: either handedness, standard, reversed or
/// infinite depth, perspective or orthographic, off-centre, mirrored, or with Y flipped.
#[derive(Clone, Copy, Debug)]
pub struct Camera {
    /// From the world to view space, in which +Y is the camera's up.
    pub view: DMat4,
    /// From view space to clip space.
    pub projection: Mat4,
    /// Where in the target the view goes, in whole pixels. Its height may be negative.
    pub viewport: vk::Viewport,
}

impl Camera {
    /// A camera that fills a target of `size` pixels.
    pub fn new(view: DMat4, projection: Mat4, size: UVec2) -> Self {
        let viewport =
            vk::Viewport::default().width(size.x as f32).height(size.y as f32).max_depth(1.0);
        Self { view, projection, viewport }
    }

    /// The camera that an effect file describes, for a target of `size` pixels with reversed depth.
    /// A perspective one sees from 5 cm to infinity, and an orthographic one from 0 to 10 km.
    pub fn from_lens(lens: &Lens, size: UVec2) -> Self {
        use glam::camera::rh::proj::vulkan;
        let aspect = size.x.max(1) as f32 / size.y.max(1) as f32;
        let projection = match lens.ortho_height {
            Some(height) => {
                let half = 0.5 * Vec2::new(height * aspect, height);
                vulkan::orthographic(-half.x, half.x, -half.y, half.y, 1e4, 0.0)
            }
            None => vulkan::perspective_infinite_reverse(lens.fov.to_radians(), aspect, 0.05),
        };
        Self::new(
            glam::dcamera::rh::view::look_at_mat4(lens.eye, lens.target, lens.up.normalize()),
            projection,
            size,
        )
    }
}
