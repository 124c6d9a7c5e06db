//! What a parameter holds, and what each kind of value can stand for.

use std::fmt;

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

    /// The same, to change them.
    pub fn numbers_mut(&mut self) -> &mut [f32] {
        match self {
            Self::Number(number) => std::slice::from_mut(number),
            Self::Vec2(vector) => vector.as_mut(),
            Self::Vec3(vector) => vector.as_mut(),
            Self::Vec4(vector) => vector.as_mut(),
        }
    }

    /// As the kind of value that `model` is, if nothing is lost: one number serves for both edges
    /// of a size, and an opaque colour has three numbers or four.
    pub fn like(self, model: Self) -> Option<Self> {
        match (self, model) {
            (Self::Number(edge), Self::Vec2(_)) => Some(Vec2::splat(edge).into()),
            (Self::Vec3(light), Self::Vec4(_)) => Some(light.extend(1.0).into()),
            (Self::Vec4(color), Self::Vec3(_)) if color.w == 1.0 => Some(color.truncate().into()),
            _ => (self.numbers().len() == model.numbers().len()).then_some(self),
        }
    }

    /// Completes "it is …".
    pub(super) fn kind(self) -> &'static str {
        match self {
            Self::Number(_) => "a number",
            Self::Vec2(_) => "a list of 2 numbers",
            Self::Vec3(_) => "a list of 3 numbers",
            Self::Vec4(_) => "a colour with alpha",
        }
    }
}

impl Default for Value {
    fn default() -> Self {
        Self::Number(0.0)
    }
}

/// As a file writes it.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number:?}"),
            _ => write!(f, "{:?}", self.numbers()),
        }
    }
}

/// As 1 or 0.
impl From<bool> for Value {
    fn from(is_on: bool) -> Self {
        Self::Number(is_on.into())
    }
}

macro_rules! from {
    ($($variant:ident: $($type:ty),+;)*) => {$($(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Self::$variant(value.into())
            }
        }
    )+)*};
}

from! {
    Number: f32;
    Vec2: Vec2, [f32; 2];
    Vec3: Vec3, [f32; 3];
    Vec4: Vec4, [f32; 4];
}
