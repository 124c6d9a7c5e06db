//! Effects' own GLSL, against references that know nothing of hooks.

mod attractor;
#[cfg(feature = "user-code")]
mod looks;
#[cfg(feature = "user-code")]
mod motion;
