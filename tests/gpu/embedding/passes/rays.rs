//! The reference: flat squares, and the rays that hit them, in double precision.

use motes::{
    Camera,
    glam::{
        DAffine3, DMat3, DMat4, DQuat, DVec2, DVec3, Vec3Swizzles, camera::rh::proj::vulkan,
        dcamera::rh::view::look_at_mat4, dvec2,
    },
};

use super::pass::{EDGE, SIZE};

/// From the square of edge 1 about the origin, which faces +Z, to the world.
pub type Square = DAffine3;

pub struct Hit {
    /// Which of the bodies, and which of its squares.
    pub body: usize,
    pub side: usize,
    /// On that square.
    pub point: DVec3,
    pub depth: f64,
}

/// It sees about 8 m across at the origin.
pub fn camera(eye: DVec3, is_orthographic: bool, reversed_depth: bool) -> Camera {
    let (near, far) = if reversed_depth { (30.0, 1.0) } else { (1.0, 30.0) };
    let projection = if is_orthographic {
        vulkan::orthographic(-4.0, 4.0, -4.0, 4.0, near, far)
    } else {
        vulkan::perspective(2.0 * (4.0 / eye.length() as f32).atan(), 1.0, near, far)
    };
    Camera::new(look_at_mat4(eye, DVec3::ZERO, DVec3::Y), projection, SIZE)
}

/// Parallel to a camera's screen, and rolled by so many degrees.
pub fn billboard(camera: &Camera, centre: DVec3, edge: f64, roll: f64) -> Vec<Square> {
    let turn = DQuat::from_mat4(&camera.view).inverse() * DQuat::from_rotation_z(roll.to_radians());
    vec![Square::from_scale_rotation_translation(DVec3::splat(edge), turn, centre)]
}

/// Upright, and turned to a camera's eye.
pub fn axial(camera: &Camera, centre: DVec3, edge: f64) -> Vec<Square> {
    let toward = camera.view.inverse().w_axis.truncate() - centre;
    let turn = DQuat::from_rotation_y(toward.x.atan2(toward.z));
    vec![Square::from_scale_rotation_translation(DVec3::splat(edge), turn, centre)]
}

pub fn cube(centre: DVec3, edges: DVec3, turn: DQuat) -> Vec<Square> {
    let whole = DAffine3::from_scale_rotation_translation(edges, turn, centre);
    let side = |out: DVec3| {
        let across = out.zxy().abs();
        whole
            * Square::from_mat3_translation(
                DMat3::from_cols(across, out.cross(across), out),
                0.5 * out,
            )
    };
    DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).map(side).collect()
}

/// From the world to pixels and stored depth.
fn to_pixels(camera: &Camera) -> DMat4 {
    let port = camera.viewport;
    let half = 0.5 * dvec2(port.width.into(), port.height.into());
    DMat4::from_translation((dvec2(port.x.into(), port.y.into()) + half).extend(0.0))
        * DMat4::from_scale(half.extend(1.0))
        * camera.projection.as_dmat4()
        * camera.view
}

pub fn project(camera: &Camera, point: DVec3) -> DVec3 {
    to_pixels(camera).project_point3(point)
}

/// Calls `check` with each pixel's index and what it shows, but for those within a hair of an edge.
/// Returns how many showed each body.
pub fn cast(
    camera: &Camera,
    bodies: &[Vec<Square>],
    mut check: impl FnMut(usize, Option<Hit>),
) -> Vec<usize> {
    let (from_pixels, eye) = (to_pixels(camera).inverse(), camera.view.inverse().w_axis.truncate());
    let sides = |(body, sides): (usize, &Vec<Square>)| {
        Vec::from_iter(sides.iter().enumerate().map(|(side, it)| (body, side, it.inverse())))
    };
    let squares = Vec::from_iter(bodies.iter().enumerate().flat_map(sides));
    let nearest = |pixel: DVec2| {
        let ends = [0.0, 1.0].map(|depth| from_pixels.project_point3(pixel.extend(depth)));
        let hits = squares.iter().filter_map(|&(body, side, from_world)| {
            let [from, to] = ends.map(|end| from_world.transform_point3(end));
            let share = from.z / (from.z - to.z);
            let point = from.lerp(to, share);
            let is_hit = point.abs().max_element() <= 0.5 && (0.0..=1.0).contains(&share);
            is_hit.then(|| (ends[0].lerp(ends[1], share), body, side, point))
        });
        let (place, body, side, point) =
            hits.min_by(|a, b| a.0.distance(eye).total_cmp(&b.0.distance(eye)))?;
        Some(Hit { body, side, point, depth: project(camera, place).z })
    };
    let mut counts = vec![0; bodies.len()];
    for index in 0..EDGE * EDGE {
        let pixel = dvec2((index % EDGE).into(), (index / EDGE).into()) + 0.5;
        let (hit, which) = (nearest(pixel), |hit: &Hit| (hit.body, hit.side));
        let around = [dvec2(0.03, 0.03), dvec2(-0.03, 0.03), dvec2(0.0, -0.04)];
        if around
            .iter()
            .all(|&it| nearest(pixel + it).as_ref().map(which) == hit.as_ref().map(which))
        {
            hit.as_ref().inspect(|hit| counts[hit.body] += 1);
            check(index as usize, hit);
        }
    }
    counts
}
