//! The constants and structs that Rust shares with the shaders.
//!
//! `shaders/include/types.glsl` says what each field means. A test compares the offsets.

mod arena;
mod effect;
mod jobs;
mod kernels;
mod launch;
mod render;
mod simulate;
#[cfg(test)]
mod tests;

pub use self::{
    arena::{Arena, Move, is_worth_shrinking},
    effect::*,
    jobs::{Jobs, JobsBy},
    kernels::*,
    launch::*,
    render::*,
    simulate::*,
};

/// The numbers in `shaders/include/*constants.glsl`.
#[allow(dead_code, reason = "some are for the shaders alone")]
pub mod glsl {
    include!(concat!(env!("OUT_DIR"), "/constants.rs"));
}

/// Fixed steps in each second.
pub const STEPS_PER_SECOND: f64 = glsl::STEPS_PER_SECOND as f64;

/// A lifetime in steps, to the nearest tick: 0.1 s is then 6 steps, and not a hair more.
pub fn lifetime_in_steps(seconds: f32) -> f32 {
    let ticks = f64::from(glsl::TICKS_PER_STEP);
    ((f64::from(seconds) * STEPS_PER_SECOND * ticks).round() / ticks) as f32
}

/// Declares structs for the GPU, with the trailing padding that their alignment calls for.
macro_rules! shared {
    ($(struct $name:ident { $($field:ident: $type:ty,)* } $(+ $padding:literal words)?)*) => {
        $(
            #[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
            #[repr(C)]
            pub struct $name {
                $(pub $field: $type,)*
                $(pub padding: [u32; $padding],)?
            }
        )*

        /// Each struct's name and size, and its fields' names and offsets.
        #[cfg(test)]
        pub(super) const STRUCTS: &[(&str, usize, &[(&str, usize)])] = &[$((
            stringify!($name),
            size_of::<$name>(),
            &[$((stringify!($field), std::mem::offset_of!($name, $field))),*],
        )),*];
    };
}
use shared;
