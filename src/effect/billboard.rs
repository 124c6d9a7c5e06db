//! The ways of turning a quad toward the viewer. `shaders/include/billboard.glsl` runs them.

use glam::{Mat3, Vec3};

use super::names::named;

/// How a quad is turned toward the viewer.
///
/// The first four draw the same picture by different computations, so that their costs can be
/// compared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Billboard {
    /// Parallel to the screen, with the axes read out of the view matrix.
    #[default]
    ViewPlane,
    /// Parallel to the screen, with the corners offset in view space.
    ViewSpace,
    /// Parallel to the screen, with the inverse view rotation supplied by the CPU.
    ViewUniform,
    /// Parallel to the screen, by two shortest-arc turns.
    ScreenAligned,
    /// Parallel to the screen, but upright in the world when the camera rolls.
    WorldAligned,
    /// Faces the eye itself, so it is unchanged when the camera turns on the spot.
    Spherical,
    /// Turns toward the eye about the emitter's `axis` alone.
    Axial,
    /// Two fixed quads at right angles that share the emitter's `axis`.
    Cross,
    /// Turns toward the eye about the particle's velocity.
    Velocity,
    /// Faces along the emitter's `normal`, whatever the camera does.
    Fixed,
}

named!(Billboard, "billboard mode", {
    ViewPlane => "view-plane",
    ViewSpace => "view-space",
    ViewUniform => "view-uniform",
    ScreenAligned => "screen-aligned",
    WorldAligned => "world-aligned",
    Spherical => "spherical",
    Axial => "axial",
    Cross => "cross",
    Velocity => "velocity",
    Fixed => "fixed",
});

impl Billboard {
    /// Every mode.
    pub const ALL: [Self; 10] = [
        Self::ViewPlane,
        Self::ViewSpace,
        Self::ViewUniform,
        Self::ScreenAligned,
        Self::WorldAligned,
        Self::Spherical,
        Self::Axial,
        Self::Cross,
        Self::Velocity,
        Self::Fixed,
    ];
}

/// The rotation through the smallest angle that takes unit vector `from` to unit vector `to`
/// (Möller and Hughes, 1999).
///
/// Opposite vectors give a half turn about an axis perpendicular to `from`.
///
/// ```
/// use motes::{glam::Vec3, shortest_arc};
///
/// assert!((shortest_arc(Vec3::Z, Vec3::X) * Vec3::Z).abs_diff_eq(Vec3::X, 1e-6));
/// ```
pub fn shortest_arc(from: Vec3, to: Vec3) -> Mat3 {
    let k = from.dot(to);
    // Equal to `from × to`, but nothing cancels when the two are nearly opposite.
    let v = from.cross(from + to);
    let outer = |a: Vec3| Mat3::from_cols(a * a.x, a * a.y, a * a.z);
    if k < 0.0 && v.length_squared() < 1e-12 {
        return outer(perpendicular(from)) * 2.0 - Mat3::IDENTITY;
    }
    let h = if k < 0.0 { (1.0 - k) / v.length_squared() } else { 1.0 / (1.0 + k) };
    let skew = Mat3::from_cols(v.cross(Vec3::X), v.cross(Vec3::Y), v.cross(Vec3::Z));
    Mat3::IDENTITY * k + skew + outer(v) * h
}

/// The unit vector perpendicular to unit vector `v` that is nearest to +X, or to +Z where `v` is
/// itself close to the X axis.
pub(crate) fn perpendicular(v: Vec3) -> Vec3 {
    let reference = if v.x.abs() < 0.9 { Vec3::X } else { Vec3::Z };
    reference.reject_from_normalized(v).normalize()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::effect::seeded;

    fn direction() -> impl Strategy<Value = Vec3> {
        prop::array::uniform3(-1f32..1.0).prop_filter_map("zero", |v| Vec3::from(v).try_normalize())
    }

    #[test]
    fn equal_vectors_need_no_turn_and_opposite_ones_a_half_turn() {
        for v in [Vec3::X, Vec3::NEG_Y, Vec3::Z, Vec3::new(0.6, 0.0, 0.8)] {
            assert!(shortest_arc(v, v).abs_diff_eq(Mat3::IDENTITY, 1e-6));
            let rotation = shortest_arc(v, -v);
            assert!(
                (rotation * v).abs_diff_eq(-v, 1e-6) && (rotation.determinant() - 1.0).abs() < 1e-6
            );
        }
    }

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn the_arc_is_the_rotation_about_the_common_normal(from in direction(), to in direction()) {
            let (a, b) = (from.as_dvec3().normalize(), to.as_dvec3().normalize());
            let expected = glam::DMat3::from_axis_angle(a.cross(b).normalize(), a.dot(b).acos());
            prop_assert!(shortest_arc(from, to).abs_diff_eq(expected.as_mat3(), 1e-4));
        }

        #[test]
        fn the_arc_stays_a_rotation_near_both_poles(
            from in direction(),
            jitter in direction(),
            exponent in -9f32..0.0,
            sign in prop::sample::select(vec![-1f32, 1.0]),
        ) {
            let to = (from * sign + jitter * 10f32.powf(exponent)).normalize();
            let rotation = shortest_arc(from, to);
            prop_assert!((rotation * from).abs_diff_eq(to, 1e-5));
            prop_assert!((rotation * rotation.transpose()).abs_diff_eq(Mat3::IDENTITY, 1e-5));
            prop_assert!(rotation.determinant() > 0.0);
        }
    }
}
