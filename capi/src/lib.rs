//! The C API of Motes. `include/motes.h` is generated from these modules, in this order.
//!
//! A type has the name that C knows it by. Its comments go into the header, and so speak to C.

mod arguments;
mod table;
mod vulkan;

pub mod result;

pub mod handles;

pub mod memory;

pub mod system;

pub mod descriptions;

pub mod effects;

pub mod instances;

pub mod targets;

pub mod views;

pub mod cameras;

pub mod recording;

pub mod passes;

pub mod culling;

pub mod lights;

pub mod events;

pub mod stats;

pub mod lending;

pub mod fields;

pub mod shading;
