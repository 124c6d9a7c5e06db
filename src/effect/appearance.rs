//! How particles cover what is behind them, and how their texture is animated.

use serde::Deserialize;

/// How a particle combines with what is behind it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Blend {
    /// Covers it by its alpha. Sorted by depth.
    #[default]
    Alpha,
    /// Adds its light and hides nothing.
    Add,
    /// Opaque where its alpha reaches the emitter's `cutoff`, absent elsewhere. Writes depth.
    Cutout,
}

/// A texture as a grid of frames, read row by row from the top left.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Flipbook {
    /// Cells across.
    pub columns: u32,
    /// Cells down.
    pub rows: u32,
    /// How many cells hold a frame, where the last row is not full.
    pub frames: Option<u32>,
    /// Frames a second, looping; 0 holds one frame. Without it they play once over the lifetime.
    pub fps: Option<f32>,
    /// Starts each particle at a random frame, and wraps after the last.
    pub random_start: bool,
    /// Fades from each frame to the next.
    pub blend: bool,
    /// Picks the cell by the direction from which the particle is seen, instead of by time.
    /// Columns go once around the emitter's `axis`, anticlockwise from its tip and starting at +Z;
    /// rows rise from level to straight above.
    pub impostor: bool,
}

impl Default for Flipbook {
    fn default() -> Self {
        Self {
            columns: 1,
            rows: 1,
            frames: None,
            fps: None,
            random_start: false,
            blend: false,
            impostor: false,
        }
    }
}

impl Flipbook {
    /// How many frames there are.
    pub fn frame_count(&self) -> u32 {
        self.frames.unwrap_or(self.columns * self.rows)
    }
}
