//! The most that an emitter's code may ask for.

/// Floats in an emitter's `attributes`. A `vec3` takes three.
pub const ATTRIBUTE_FLOATS: usize = 6;
/// Bytes in a file of code, with those of each file as often as it is included.
pub const CODE_BYTES: usize = 256 << 10;
/// Files that include each other in a chain, below the file of code.
pub const INCLUDE_DEPTH: usize = 16;
/// Bytes in a bake.
pub const BAKE_BYTES: usize = 64 << 20;
