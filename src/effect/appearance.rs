//! How particles cover what is behind them, and how their texture is animated.

use glam::{UVec2, uvec2};
use serde::Deserialize;

use super::{Emitter, names::named};

/// The hardness of what does not fade into the scene.
pub(crate) const HARD: f32 = 1e30;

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
    /// Bends the scene behind it, as the emitter's `distortion` says, and gives no light.
    Distort,
}

named!(Blend, "blend mode", { Alpha => "alpha", Add => "add", Cutout => "cutout", Distort => "distort" });

/// A texture as a grid of frames, read row by row from the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Flipbook {
    /// Cells across. Without it, those of a built-in sheet, or else 1.
    pub columns: Option<u32>,
    /// Cells down. Without it, those of a built-in sheet, or else 1.
    pub rows: Option<u32>,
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

impl Emitter {
    /// The columns and rows of its flipbook: those stated, or else its texture's own.
    pub fn grid(&self) -> UVec2 {
        let maps = self.lighting.iter().flat_map(super::Lighting::maps);
        let own = maps.fold(self.texture.grid(), |grid, (_, map)| grid.max(map.grid()));
        uvec2(self.flipbook.columns.unwrap_or(own.x), self.flipbook.rows.unwrap_or(own.y))
    }

    /// How many frames its flipbook has.
    pub fn frame_count(&self) -> u32 {
        self.flipbook.frames.unwrap_or(self.grid().element_product())
    }

    /// The frames after which its flipbook starts again, if it does.
    pub(crate) fn loop_length(&self) -> Option<u32> {
        let Flipbook { fps, random_start, impostor, .. } = self.flipbook;
        let loops = fps.is_some() || random_start;
        if impostor { Some(self.grid().x) } else { loops.then(|| self.frame_count()) }
    }

    /// How fast it fades in with distance from the scene.
    pub(crate) fn hardness(&self) -> f32 {
        if self.blend == Blend::Cutout { HARD } else { self.soft.recip().min(HARD) }
    }

    /// The least alpha that is opaque, if it is a cut-out.
    pub(crate) fn least_opaque(&self) -> Option<f32> {
        if self.mesh.is_some() {
            return self.dresses_mesh().then(|| self.least_opaque_on_mesh(&self.texture, None))?;
        }
        (self.blend == Blend::Cutout).then(|| self.cutoff.max(1e-6))
    }
}
