//! A host's own distances, heights and wind.

use std::mem::MaybeUninit;

use motes::{HostField, effect::FieldKind};

use crate::{
    arguments::{choice, choices, stated},
    handles::MotesSystem,
    instances::MotesTransform,
    result::MotesResult,
    vulkan::*,
};

/// What a field holds.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum MotesFieldKind {
    /// In red, the distance to a solid, which is negative inside it.
    Distance = 0,
    /// In red, the height of the ground above the box's centre, as a share of the box's.
    Height,
    /// An acceleration, along the box's axes.
    Vector,
}

choices!(MotesFieldKind => FieldKind { Distance, Height, Vector });

/// A grid of samples that you have on the GPU, as it is from frame to frame. Heights lie from edge
/// to edge of its box, and all else at the centres of its cells.
#[repr(C)]
pub struct MotesHostField {
    /// Three-dimensional, or two-dimensional for heights, with `SAMPLED` usage and read as floats.
    pub view: VkImageView,
    /// Its layout while Motes' commands run. By default, `SHADER_READ_ONLY_OPTIMAL`.
    pub layout: VkImageLayout,
    /// The texels along each of the box's axes. Heights have one along Y.
    pub resolution: [u32; 3],
    /// Where in the world the box's centre is, and how it is turned.
    pub transform: MotesTransform,
    /// The box's edges.
    pub size: [f32; 3],
    /// A texel stands for `scale · texel + bias`. By default, 1.
    pub scale: f32,
    /// See `scale`.
    pub bias: f32,
}

impl From<&MotesHostField> for HostField {
    fn from(field: &MotesHostField) -> Self {
        let plain = Self::new(field.view, field.resolution.into(), field.size.into());
        Self {
            layout: stated(field.layout).unwrap_or(plain.layout),
            transform: (&field.transform).into(),
            scale: stated(field.scale).unwrap_or(plain.scale),
            bias: field.bias,
            ..plain
        }
    }
}

/// Gives all instances your field of one kind from the next update, or with null takes it away. It
/// acts through each `distance_field`, `height_field` or `vector_field` that has no `file`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_set_field(
    system: MotesSystem,
    kind: MaybeUninit<MotesFieldKind>,
    field: Option<&MotesHostField>,
) -> MotesResult {
    // SAFETY: the host vouches for the image.
    system.call(|motes| unsafe { motes.set_field(choice(&kind)?, field.map(HostField::from)) })
}
