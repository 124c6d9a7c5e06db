//! A GPU particle system for Vulkan.

mod billboard;
pub mod effect;

pub use billboard::{Billboard, shortest_arc};
pub use effect::{Effect, Emitter};
pub use {ash, glam, gpu_allocator};
