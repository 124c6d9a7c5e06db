//! A finished frame on the CPU.

use std::sync::LazyLock;

use ash::vk;
use glam::{DVec3, UVec2, Vec3, Vec4};
use half::{f16, slice::HalfFloatSliceExt};

use super::Attachment;
use crate::effect::srgb;

/// Linear light with premultiplied alpha, row by row from the top left.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    /// In pixels.
    pub size: UVec2,
    /// `size.x · size.y` of them.
    pub pixels: Vec<Vec4>,
}

impl Picture {
    /// From the `bytes` of an `image` of 16-bit or 32-bit floats.
    pub(super) fn decode(image: Attachment, bytes: &[u8]) -> Self {
        let mut pixels = vec![Vec4::ZERO; image.size.element_product() as usize];
        let channels: &mut [f32] = bytemuck::cast_slice_mut(&mut pixels);
        if image.format == vk::Format::R16G16B16A16_SFLOAT {
            bytemuck::cast_slice::<_, f16>(bytes).convert_to_f32_slice(channels);
        } else {
            channels.copy_from_slice(bytemuck::cast_slice(bytes));
        }
        Self { size: image.size, pixels }
    }

    /// The pixel at column `x` and row `y`.
    pub fn at(&self, x: u32, y: u32) -> Vec4 {
        self.pixels[(y * self.size.x + x) as usize]
    }

    /// The sum of red, green and blue over all pixels.
    pub fn total_light(&self) -> DVec3 {
        self.pixels.iter().map(|pixel| pixel.truncate().as_dvec3()).sum()
    }

    /// The pixels in 8-bit sRGB with straight alpha. Light beyond white is clipped.
    ///
    /// Straight alpha cannot hold light that covers nothing, so alpha rises as far as the light
    /// needs. Blended over black in linear light, the picture is then unchanged.
    pub fn to_srgb8(&self) -> Vec<[u8; 4]> {
        let table = &**SRGB_CODES;
        let straight = |pixel: &Vec4| {
            let alpha = (pixel.w * 255.0 + 0.5) as u8;
            // The slack keeps rounding errors from adding a step of alpha to plain white.
            let alpha = alpha.max((pixel.truncate().max_element() * 255.0 + 0.99) as u8);
            let gain = if alpha == 0 { 0.0 } else { 255.0 / f32::from(alpha) };
            texel(table, pixel.truncate() * gain, alpha)
        };
        self.pixels.iter().map(straight).collect()
    }

    /// The same, laid over black and so opaque.
    pub fn to_srgb8_over_black(&self) -> Vec<[u8; 4]> {
        let table = &**SRGB_CODES;
        self.pixels.iter().map(|pixel| texel(table, pixel.truncate(), u8::MAX)).collect()
    }
}

/// The 8-bit sRGB code for each 16-bit step of linear light. No step spans over 1/19 of a code.
static SRGB_CODES: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let code = |step| (srgb::encode(f32::from(step) / 65535.0) * 255.0).round() as u8;
    (0..=u16::MAX).map(code).collect()
});

fn texel(table: &[u8], light: Vec3, alpha: u8) -> [u8; 4] {
    let code = |light: f32| table[usize::from((light * 65535.0 + 0.5) as u16)];
    [code(light.x), code(light.y), code(light.z), alpha]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn srgb8(pixel: Vec4) -> [u8; 4] {
        Picture { size: UVec2::ONE, pixels: vec![pixel] }.to_srgb8()[0]
    }

    #[test]
    fn every_code_survives_at_every_alpha() {
        for (code, alpha) in (0..=255).flat_map(|code| (1..=255).map(move |alpha| (code, alpha))) {
            let light = Vec3::splat(srgb::decode(f32::from(code) / 255.0));
            let pixel = light.extend(1.0) * (f32::from(alpha) / 255.0);
            assert_eq!(srgb8(pixel), [code, code, code, alpha]);
        }
    }

    proptest! {
        #![proptest_config(crate::effect::seeded(512))]

        #[test]
        fn any_light_is_kept_over_black(code: [u8; 3], alpha in 0.0..1.0_f32) {
            let light = Vec3::from(code.map(|code| srgb::decode(f32::from(code) / 255.0)));
            let texel = srgb8(light.extend(alpha.powi(8))).map(|code| f32::from(code) / 255.0);
            for (channel, code) in texel.into_iter().zip(code) {
                let shown = srgb::encode(srgb::decode(channel) * texel[3]) * 255.0;
                prop_assert!((shown - f32::from(code)).abs() < 0.6);
            }
        }
    }
}
