//! A host's matrices, and a way to make some.

use std::mem::MaybeUninit;

use motes::{
    Camera,
    effect::Lens,
    glam::{DMat4, DVec3, Mat4, uvec2},
};

use crate::{
    arguments::{given, invalid, stated},
    result::{MotesResult, answer},
    vulkan::VkViewport,
};

/// Your own matrices, column by column as in GLSL, in any convention with depth from 0 to 1.
#[repr(C)]
pub struct MotesCamera {
    /// From the world to view space, in which +Y is the camera's up.
    pub view: [f64; 16],
    /// From view space to clip space.
    pub projection: [f32; 16],
    /// Where in the target the view goes, in whole pixels. Its height may be negative.
    pub viewport: VkViewport,
}

impl From<&MotesCamera> for Camera {
    fn from(camera: &MotesCamera) -> Self {
        let view = DMat4::from_cols_array(&camera.view);
        let projection = Mat4::from_cols_array(&camera.projection);
        Self { viewport: camera.viewport, ..Self::new(view, projection, uvec2(0, 0)) }
    }
}

/// A camera as a person would describe it.
#[repr(C)]
pub struct MotesLens {
    /// Where it is.
    pub eye: [f64; 3],
    /// What it looks at.
    pub target: [f64; 3],
    /// Which way is up in the picture. By default, +Y.
    pub up: [f64; 3],
    /// The vertical field of view. By default, 60°.
    pub fov: f32,
    /// Above 0, it is orthographic, with a view this high.
    pub ortho_height: f32,
}

impl From<Lens> for MotesLens {
    fn from(Lens { eye, target, up, fov, ortho_height }: Lens) -> Self {
        let [eye, target, up] = [eye, target, up].map(Into::into);
        Self { eye, target, up, fov, ortho_height: ortho_height.unwrap_or_default() }
    }
}

/// Makes the right-handed camera of a lens, for a target of that size with `reversed_depth`.
#[unsafe(no_mangle)]
pub extern "C" fn motes_camera_from_lens(
    lens: Option<&MotesLens>,
    width: u32,
    height: u32,
    out: Option<&mut MaybeUninit<MotesCamera>>,
) -> MotesResult {
    answer(out, || {
        let (lens, plain) = (given("lens", lens)?, Lens::default());
        let lens = Lens {
            eye: lens.eye.into(),
            target: lens.target.into(),
            up: stated(lens.up).map_or(plain.up, DVec3::from),
            fov: stated(lens.fov).unwrap_or(plain.fov),
            ortho_height: stated(lens.ortho_height),
        };
        let Camera { view, projection, viewport, .. } =
            Camera::from_lens(&lens, uvec2(width, height));
        if !(view.is_finite() && projection.is_finite()) {
            return Err(invalid(
                "a lens must be finite, and look neither at its `eye` nor along `up`",
            ));
        }
        let (view, projection) = (view.to_cols_array(), projection.to_cols_array());
        Ok(MotesCamera { view, projection, viewport })
    })
}
