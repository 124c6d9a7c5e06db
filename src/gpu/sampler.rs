//! A sampler.

use std::sync::Arc;

use ash::vk;

use super::Device;
use crate::error::Result;

/// Dropping it frees it at once.
pub struct Sampler {
    pub raw: vk::Sampler,
    device: Arc<Device>,
}

impl Sampler {
    /// Filters bilinearly within the level that is asked for.
    pub fn bilinear(device: &Arc<Device>) -> Result<Self> {
        Self::new(device, vk::SamplerCreateInfo::default().max_lod(vk::LOD_CLAMP_NONE))
    }

    /// Filters an image of one level bilinearly, at coordinates that are in texels.
    pub fn bilinear_in_texels(device: &Arc<Device>) -> Result<Self> {
        Self::new(device, vk::SamplerCreateInfo::default().unnormalized_coordinates(true))
    }

    fn new(device: &Arc<Device>, info: vk::SamplerCreateInfo) -> Result<Self> {
        let info = info
            .mag_filter(vk::Filter::LINEAR)
            .min_filter(vk::Filter::LINEAR)
            .address_mode_u(vk::SamplerAddressMode::CLAMP_TO_EDGE)
            .address_mode_v(vk::SamplerAddressMode::CLAMP_TO_EDGE);
        // SAFETY: the device is alive.
        let raw = unsafe { device.raw.create_sampler(&info, None)? };
        Ok(Self { raw, device: device.clone() })
    }
}

impl Drop for Sampler {
    fn drop(&mut self) {
        // SAFETY: dropped with the whole system, after its last frame has finished.
        unsafe { self.device.raw.destroy_sampler(self.raw, None) };
    }
}
