//! Particles of the host's own simulation.

use ash::vk;
use bytemuck::{Pod, Zeroable};

/// A particle of the host's own simulation, as it lies in the buffer of a [`Feed`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct FedParticle {
    /// In the instance's space.
    pub position: [f32; 3],
    /// Multiplies the emitter's size.
    pub size: f32,
    /// Multiplies the emitter's colour. Linear, with straight alpha.
    pub color: [f32; 4],
}

/// An array of [`FedParticle`] on the GPU.
#[derive(Clone, Copy, Debug)]
pub struct Feed {
    /// Made with `TRANSFER_SRC` usage.
    pub buffer: vk::Buffer,
    /// The bytes before the first particle.
    pub offset: u64,
    /// How many particles there are.
    pub count: u32,
}
