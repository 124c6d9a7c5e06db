//! An effect made ready on any thread: its programs, materials, tables and mips. No Vulkan here.

pub mod code;
pub mod curve;
pub mod light;
pub mod texture;
