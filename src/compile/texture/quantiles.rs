//! How a frame's alphas are spread, from which a shader tells how much of it erosion leaves.

use super::plane::Plane;
use crate::effect::Channels;

/// The alpha in the middle of each sixteenth of a frame, least first, in 255ths.
pub type Quantiles = [u8; 16];

/// Those of a frame that is not known.
pub fn even() -> Quantiles {
    std::array::from_fn(|index| 8 + 16 * index as u8)
}

/// A picture is shared out by its alpha, and a map by its area.
pub fn of(plane: &Plane, channels: Channels) -> Quantiles {
    let mut weights = [0.0; 256];
    plane.for_each_row(|_, row| {
        for alpha in row.iter().map(|pixel| pixel.w) {
            let weight = if channels == Channels::Color { alpha.into() } else { 1.0 };
            weights[usize::from((alpha * 255.0 + 0.5) as u8)] += weight;
        }
    });
    for code in 1..weights.len() {
        weights[code] += weights[code - 1];
    }
    std::array::from_fn(|index| {
        let wanted: f64 = weights[255] * (index as f64 + 0.5) / 16.0;
        weights.partition_point(|&below| below < wanted) as u8
    })
}
