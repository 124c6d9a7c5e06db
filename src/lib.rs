//! A GPU particle system for Vulkan.

mod billboard;
mod camera;
mod catalog;
pub mod effect;
mod error;
mod frame;
mod gpu;
pub mod headless;
mod host;
mod instance;
mod layout;
mod options;
mod passes;
mod simulation;
mod stats;
mod system;
mod tuning;
mod view;
mod world;

pub use billboard::{Billboard, shortest_arc};
pub use camera::Camera;
pub use effect::{Effect, Emitter};
pub use error::{Error, Result};
pub use host::{Features, Host, SceneDepth, Target};
pub use instance::{FedParticle, Feed, Spawn, Transform};
pub use options::{Basis, Expansion, Raster, Shading, ViewOptions};
pub use stats::{PassTime, Stats, ViewStats};
pub use system::{EffectId, InstanceId, Motes, ViewId};
pub use tuning::Tuning;
pub use {ash, glam, gpu_allocator};
