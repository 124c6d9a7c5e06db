//! Sorting and binning on plain buffers. Nothing here knows of particles.

pub mod bin;
pub mod sort;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use ash::vk::Format;

use crate::{
    error::Result,
    gpu::{Binding, Buffer, Device},
    layout::glsl::{BIND_PAIRS_IN, BIND_PAIRS_OUT},
};

/// Two arrays of pairs of a key and a value. Each pass of a sort moves them from one to the other.
pub struct Pairs(pub [Buffer; 2]);

impl Pairs {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let side = || Buffer::on_device(device, "motes sort pairs", 0, Format::R32G32_UINT);
        Ok(Self([side()?, side()?]))
    }

    /// Where a sort's input goes.
    pub fn input(&self) -> &Buffer {
        &self.0[0]
    }

    /// Where the pairs are after so many passes.
    fn after(&self, passes: u32) -> &Buffer {
        &self.0[passes as usize % 2]
    }

    fn bindings(&self, pass: u32) -> [(u32, Binding<'_>); 2] {
        [
            (BIND_PAIRS_IN, Binding::Texels(self.after(pass))),
            (BIND_PAIRS_OUT, Binding::StorageTexels(self.after(pass + 1))),
        ]
    }
}
