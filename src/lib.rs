//! A GPU particle system for Vulkan that records into your command buffer.
//!
//! Compute shaders emit, simulate, cull and sort the particles, and an indirect draw or a compute
//! rasteriser draws them. The CPU does nothing for each particle, and reads nothing back to draw.
//!
//! | To | Start at |
//! |---|---|
//! | add particles to a renderer | the guide below, then [`Motes`], [`Host`] and [`Target`] |
//! | describe an effect, in TOML or in Rust | [`Effect`] and [`Emitter`] |
//! | draw a picture with no renderer of your own | [`headless`] |
//!
//! | Cargo feature | Default | Adds |
//! |---|---|---|
//! | `images` | yes | Textures from image files, and saving pictures |
//! | `gltf` | yes | Meshes from glTF files |
//! | `ply` | yes | Clouds of points from PLY files |
//! | `schema` | yes | A JSON Schema for effect files |
//! | `cli`, `viewer` | yes | The `motes` command, and its window. A library user turns these off |
//! | `user-code` | no | Compiles effects' own GLSL with shaderc. Without it, they must be baked |
//! | `compile-shaders` | no | Compiles the GLSL with shaderc, in place of the SPIR-V in the crate |
//!
#![doc = include_str!("../docs/embedding.md")]

mod api;
mod compile;
pub mod effect;
mod error;
mod frame;
mod gpu;
pub mod headless;
mod kernels;
mod layout;
mod render;
mod schedule;
mod simulate;

pub use api::{
    HostImage, HostMesh, Loader, Motes, PassTime, ReadyEffect, Shadow, Stats, ViewId, ViewStats,
};
pub use compile::code::ShadingHook;
pub use effect::{
    Effect, Emitter, EventKind, Light,
    billboard::{Billboard, shortest_arc},
};
pub use error::{Error, Result};
pub use gpu::{BoundMemory, DeviceAllocator, MemoryRequest, Resource};
pub use gpu::{ColorAttachment, Features, Host, Output, SceneDepth, Target, Tuning};
pub use render::{
    Basis, Camera, Distorted, Expansion, Raster, Shading, ViewOptions, auto::Calibration,
};
pub use schedule::{Budget, Detail, EffectId, Event, InstanceId, Spawn, Transform, Usage};
pub use simulate::{FedParticle, Feed, HostField, HostVertices, Topology};
pub use {ash, glam, gpu_allocator};
