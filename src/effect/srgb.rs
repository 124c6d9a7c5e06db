//! The sRGB transfer function, for values from 0 to 1.

/// The linear light that an sRGB value stands for.
pub fn decode(encoded: f32) -> f32 {
    if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}

/// The sRGB value for some linear light.
pub fn encode(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn middle_grey_is_a_fifth_of_the_light() {
        assert!((decode(128.0 / 255.0) - 0.215_860_5).abs() < 1e-6);
    }

    #[test]
    fn every_16_bit_value_survives_a_round_trip() {
        for code in 0..=u16::MAX {
            assert_eq!((encode(decode(f32::from(code) / 65535.0)) * 65535.0).round() as u16, code);
        }
    }
}
