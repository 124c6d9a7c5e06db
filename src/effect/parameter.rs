//! Named values that an instance can change while it plays.

use glam::{Vec2, Vec3, Vec4};

/// The value of a parameter, or of a particle's attribute.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    /// A `float` in GLSL.
    Number(f32),
    /// A `vec2`.
    Vec2(Vec2),
    /// A `vec3`: a vector, or an opaque colour.
    Vec3(Vec3),
    /// A `vec4`: a colour with straight alpha.
    Vec4(Vec4),
}

impl Value {
    /// Its one to four numbers.
    pub fn numbers(&self) -> &[f32] {
        match self {
            Self::Number(number) => std::slice::from_ref(number),
            Self::Vec2(vector) => vector.as_ref(),
            Self::Vec3(vector) => vector.as_ref(),
            Self::Vec4(vector) => vector.as_ref(),
        }
    }
}
