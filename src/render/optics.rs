//! The host's camera, brought to the one convention that the shaders know.

use ash::vk;
use glam::{DMat3, DMat4, DVec3, DVec4, Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};

use crate::{
    compile::lights,
    error::{Result, require},
    gpu::Target,
    layout,
    render::Camera,
    schedule::{Detail, Frustum},
};

/// A camera as the shaders see it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Optics {
    pub eye: DVec3,
    pub viewport: vk::Viewport,
    pub scissor: vk::Rect2D,
    /// Whether the view's axes run askew of the screen's.
    pub slanted: bool,
    /// Whether its near plane is tilted, as for a mirror. Only the quad path clips to that.
    pub oblique: bool,
    /// Whether what is anticlockwise to the eye is clockwise in the picture, whose rows run down.
    pub is_mirrored: bool,
    pub block: layout::View,
}

impl Optics {
    /// For all of `targets`, which agree on the way that depth runs.
    pub fn new(camera: &Camera, targets: &[Target]) -> Result<Self> {
        let any = |holds: fn(&Target) -> bool| targets.iter().any(holds);
        let reversed_depth = any(|it| it.reversed_depth);
        let (host_view, host_projection) = (camera.view, camera.projection.as_dmat4());
        let usable = |matrix: DMat4| matrix.is_finite() && matrix.determinant().is_normal();
        require(
            usable(host_view) && usable(host_projection),
            "the camera's matrices must be finite and invertible",
        )?;

        // Which way the host's camera looks along its z.
        let perspective = host_projection.z_axis.w != 0.0;
        let depth_slope = host_projection.z_axis.z * if reversed_depth { -1.0 } else { 1.0 };
        let forward = if perspective { host_projection.z_axis.w } else { depth_slope }.signum();

        // A proper rotation with the host's up and back. Any mirroring or scale moves to the projection.
        let to_world = host_view.inverse();
        let eye = to_world.w_axis.xyz();
        let back = (to_world.z_axis.xyz() * -forward).normalize();
        let up = to_world.y_axis.xyz().reject_from_normalized(back).normalize();
        let inverse_view = DMat4::from_mat3(DMat3::from_cols(up.cross(back), up, back));
        let projection =
            host_projection * DMat4::from_mat3(DMat3::from_mat4(host_view)) * inverse_view;

        let unproject = projection.inverse();
        let [first, last] = [0.0, 1.0].map(|depth| {
            let point = unproject * DVec4::new(0.0, 0.0, depth, 1.0);
            (-point.z / point.w.max(1e-30)) as f32
        });
        require(
            !any(Target::has_depth) || (first > last) == reversed_depth,
            "the projection's depth runs the other way from the target's `reversed_depth`",
        )?;

        let vk::Viewport { x, y, width, height, min_depth, max_depth } = camera.viewport;
        let (start, size) = (Vec2::new(x, y).round(), Vec2::new(width, height).round());
        let (least, greatest) = (start.min(start + size), start.max(start + size));
        require(
            least.min_element() >= 0.0
                && greatest.max_element() <= 16384.0
                && size.x >= 0.0
                && (start + size).is_finite(),
            "the viewport must lie within 16384 × 16384 pixels",
        )?;
        require(
            (max_depth - min_depth).is_normal(),
            "the viewport's `min_depth` and `max_depth` must differ: they are usually 0 and 1",
        )?;
        let to_pixels = |depth_start: f32, depth_size: f32| {
            let scale =
                Vec2::select(size.cmpeq(Vec2::ZERO), Vec2::ONE, 0.5 * size).extend(depth_size);
            DMat4::from_translation((start + 0.5 * size).extend(depth_start).as_dvec3())
                * DMat4::from_scale(scale.as_dvec3())
                * projection
        };
        let bounds = Vec4::from((least, greatest));
        let [eye_coarse, eye_fine] = lights::split(eye);
        let block = layout::View {
            view: inverse_view.transpose().as_mat4(),
            inverse_view: inverse_view.as_mat4(),
            projection: projection.as_mat4(),
            view_projection: (projection * inverse_view.transpose()).as_mat4(),
            to_pixels: to_pixels(0.0, 1.0).as_mat4(),
            from_pixels: to_pixels(min_depth, max_depth - min_depth).inverse().as_mat4(),
            bounds,
            host_bounds: bounds,
            eye_coarse,
            eye_fine,
            pixel: 2.0 / size,
            near: first.min(last),
            far: first.max(last),
            perspective: perspective.into(),
            // A left-handed host wants its textures to read the right way round; a mirror does not.
            handedness: if forward > 0.0 && host_view.determinant() > 0.0 { -1.0 } else { 1.0 },
            margin: if any(|it| it.samples != vk::SampleCountFlags::TYPE_1) { 0.5 } else { 0.0 },
            spread: 1.0,
            ..layout::View::default()
        };
        let extent = (greatest - least).as_uvec2();
        Ok(Self {
            eye,
            viewport: vk::Viewport {
                x: start.x,
                y: start.y,
                width: size.x,
                height: size.y,
                min_depth,
                max_depth,
            },
            scissor: vk::Rect2D {
                offset: vk::Offset2D { x: least.x as i32, y: least.y as i32 },
                extent: vk::Extent2D { width: extent.x, height: extent.y },
            },
            slanted: projection.x_axis.y.abs().max(projection.y_axis.x.abs())
                > 1e-7 * projection.x_axis.x.abs(),
            oblique: projection.x_axis.z.abs().max(projection.y_axis.z.abs()) > 1e-6,
            is_mirrored: block.to_pixels.x_axis.xy().perp_dot(block.to_pixels.y_axis.xy()) > 0.0,
            block,
        })
    }

    /// A light's picture of particles that take their stance before `viewer`. It has that one's eye and
    /// view space, so that every pass orients them just as it does there, and its own projection.
    pub fn facing(self, viewer: &Self) -> Self {
        let (own, other) = (&self.block, &viewer.block);
        let across = own.view.as_dmat4()
            * DMat4::from_translation(viewer.eye - self.eye)
            * other.inverse_view.as_dmat4();
        let projection = own.projection.as_dmat4() * across;
        let block = layout::View {
            view: other.view,
            inverse_view: other.inverse_view,
            eye_coarse: other.eye_coarse,
            eye_fine: other.eye_fine,
            perspective: other.perspective,
            handedness: other.handedness,
            projection: projection.as_mat4(),
            view_projection: (projection * other.view.as_dmat4()).as_mat4(),
            to_pixels: (own.to_pixels.as_dmat4() * across).as_mat4(),
            from_pixels: (across.inverse() * own.from_pixels.as_dmat4()).as_mat4(),
            // What has faded for being near the viewer, or is behind it, still casts a shadow.
            near: -1e30,
            far: 1e30,
            ..*own
        };
        Self { eye: viewer.eye, block, ..self }
    }

    /// From the world's axes at the eye to a place on the screen as `motion.glsl` has it, less a
    /// `jitter` in pixels.
    pub fn screen(&self, jitter: Vec2) -> DMat4 {
        let (block, bounds) = (&self.block, self.block.bounds);
        let middle = 0.5 * (bounds.xy() + bounds.zw()).as_dvec2() + jitter.as_dvec2();
        DMat4::from_scale(self.size().as_dvec2().recip().extend(1.0))
            * DMat4::from_translation(-middle.extend(0.0))
            * block.to_pixels.as_dmat4()
            * block.view.as_dmat4()
    }

    /// In pixels, and at least one each way.
    pub fn size(&self) -> Vec2 {
        (self.block.bounds.zw() - self.block.bounds.xy()).max(Vec2::ONE)
    }

    /// All in which anything can light one of its pixels.
    pub fn frustum(&self, detail: Detail) -> Frustum {
        /// A quad is widened to a pixel, and filtered, at what may be half the resolution.
        const MARGIN: f64 = 4.0;
        let layout::View { view, to_pixels, bounds, near, far, .. } = self.block;
        let to_frame = to_pixels.as_dmat4() * view.as_dmat4();
        let ([x, y, _, w], bounds) = ([0, 1, 2, 3].map(|row| to_frame.row(row)), bounds.as_dvec4());
        // Depth is coarse in single precision, and a tilted near plane tilts the far one too.
        let ahead = -view.row(2).as_dvec4();
        let [near, far] = [near, far].map(|it| f64::from(it.min(1e30)));
        let ends =
            [ahead.with_w(0.01 * near.abs() - near), (-ahead).with_w(0.01 * far.abs() + far)];
        let ends = if self.oblique { [w; 2] } else { ends };
        let planes = [
            x - (bounds.x - MARGIN) * w,
            (bounds.z + MARGIN) * w - x,
            y - (bounds.y - MARGIN) * w,
            (bounds.w + MARGIN) * w - y,
            ends[0],
            ends[1],
        ]
        .map(|plane| plane / plane.xyz().length().max(1e-30));
        let density = to_pixels.x_axis.xy().perp_dot(to_pixels.y_axis.xy()).abs().into();
        Frustum {
            eye: self.eye,
            viewer: self.eye,
            takes_blended: true,
            planes,
            depth: w,
            density,
            pixels: self.pixels().into(),
            detail,
        }
    }

    pub fn pixels(&self) -> u32 {
        self.scissor.extent.width * self.scissor.extent.height
    }

    /// The same camera on a grid of half as many pixels each way.
    pub fn halve(&mut self) {
        let block = &mut self.block;
        block.to_pixels = Mat4::from_scale(Vec3::new(0.5, 0.5, 1.0)) * block.to_pixels;
        block.bounds = Vec4::from((
            (0.5 * block.host_bounds.xy()).floor(),
            (0.5 * block.host_bounds.zw()).ceil(),
        ));
    }
}
