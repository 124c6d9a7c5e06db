//! How a renderer is set up.

use ash::vk;
use glam::{UVec2, uvec2};

use crate::{gpu::Tuning, render::ViewOptions};

/// The format of a renderer's colour attachment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Precision {
    /// RGBA16F, as in a game. Blending many particles into one of its pixels loses some light.
    Half,
    /// RGBA32F.
    #[default]
    Single,
}

impl Precision {
    pub(super) fn format(self) -> vk::Format {
        match self {
            Self::Half => vk::Format::R16G16B16A16_SFLOAT,
            Self::Single => vk::Format::R32G32B32A32_SFLOAT,
        }
    }
}

/// How a [`Renderer`](super::Renderer) is set up.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// In pixels.
    pub size: UVec2,
    /// Of the colour attachment.
    pub precision: Precision,
    /// The seed of the effect's first instance. Each further one gets another.
    pub seed: u64,
    /// What the clock reads at first, in seconds. Getting there skips what can no longer be seen.
    pub time: f64,
    /// Gets to `time` in frames at this rate, and not in the longest strides. The result is the same.
    pub frame_rate: Option<f64>,
    /// The first view's options. Without `layers`, it takes the effect's.
    pub options: ViewOptions,
    /// Whether a greater depth is nearer, as it is for [`Camera::from_lens`](crate::Camera::from_lens).
    pub reversed_depth: bool,
    /// Whether to count [`FrameTime::vertices`](super::FrameTime::vertices). Leave it off under RenderDoc: a replay that stops at
    /// a draw leaves the query open, which corrupts lavapipe's memory.
    pub count_vertices: bool,
    /// Whether getting to `time` must count every birth. Sub-emitters are then run from the start.
    pub count_births: bool,
    /// Whether [`Raster::Auto`](crate::Raster::Auto) goes by timings, as it does in a host. By default
    /// it does not: it takes the compute rasteriser, and pictures repeat bit for bit.
    pub learns: bool,
    /// In place of the tuning for the device's type.
    pub tuning: Option<Tuning>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            size: uvec2(1920, 1080),
            precision: Precision::default(),
            seed: 0,
            time: 0.0,
            frame_rate: None,
            options: ViewOptions::default(),
            reversed_depth: true,
            count_vertices: true,
            count_births: true,
            learns: false,
            tuning: None,
        }
    }
}
