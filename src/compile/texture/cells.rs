//! The cells of a sheet: each of its frames, as one emitter or layer uses it.

use glam::{UVec4, Vec2, Vec4};

use super::{outline::Outline, sheet::Sheet};
use crate::{
    effect::{Emitter, HARD},
    layout::glsl::{CELL_ROWS, CUTOFF_STEPS, MIP_STEP_BITS},
};

/// What a cell holds of the emitter that uses it.
#[derive(Clone, Copy, PartialEq)]
pub struct CellSettings {
    hardness: f32,
    /// The least alpha that is opaque, for a cut-out.
    pub cutoff: Option<f32>,
    pivot: Vec2,
    /// The frames after which it starts again, if it does.
    loop_length: Option<u32>,
    /// Whether any part of a frame may show anywhere on the quad.
    is_moved: bool,
    /// Whether a frame's mean is that of the quad, which can then be drawn as a point.
    is_plain: bool,
}

impl CellSettings {
    /// Those of a background, a foreground, or a map with no frames.
    pub const LAYER: Self = Self {
        hardness: HARD,
        cutoff: None,
        pivot: Vec2::ZERO,
        loop_length: None,
        is_moved: false,
        is_plain: true,
    };

    pub fn of(emitter: &Emitter) -> Self {
        let (hardness, cutoff) = (emitter.hardness(), emitter.least_opaque());
        let (is_moved, is_plain) = (emitter.displaces_texels(), !emitter.has_texturing());
        Self {
            hardness,
            cutoff,
            pivot: emitter.pivot,
            loop_length: emitter.loop_length(),
            is_moved,
            is_plain,
        }
    }

    /// Those of a mesh's own texture.
    pub fn of_surface(cutoff: Option<f32>) -> Self {
        Self { cutoff, ..Self::LAYER }
    }

    /// Those of a map that has the frames of `emitter`.
    pub fn of_map(emitter: &Emitter) -> Self {
        Self { loop_length: emitter.loop_length(), ..Self::LAYER }
    }
}

/// Where the parts of a sheet are, each as the address of its top left element.
#[derive(Clone, Copy, Default)]
pub struct Addresses {
    pub mip_table: u32,
    pub thresholds: u32,
    pub buffer: u32,
    pub half_atlas: u32,
    pub byte_atlas: u32,
    /// With its slot.
    pub image: u32,
}

pub type CellRows = [UVec4; CELL_ROWS as usize];

/// A cell for each frame of `sheet`, as `load_cell` in `shaders/include/cell.glsl` reads them.
pub fn cells(
    sheet: &Sheet,
    settings: CellSettings,
    at: Addresses,
) -> impl Iterator<Item = CellRows> {
    let CellSettings { hardness, cutoff, pivot, loop_length, is_moved, is_plain } = settings;
    // One rule for all frames, or a small quad would pop as they change.
    let point_size = sheet.outlines.iter().map(|frame| frame.point_size).fold(f32::MAX, f32::min);
    let point_size = if is_plain { point_size } else { Outline::NEVER_A_POINT };
    let outline =
        move |frame: u32| if is_moved { Outline::WHOLE } else { sheet.outlines[frame as usize] };
    (0..sheet.frames()).map(move |frame| {
        let next = match loop_length {
            Some(length) => frame - frame % length + (frame + 1) % length,
            None => (frame + 1).min(sheet.frames() - 1),
        };
        let [a, b] = [frame, next].map(|frame| outline(frame).extent);
        let extent = Vec4::new(a.x.min(b.x), a.y.min(b.y), a.z.max(b.z), a.w.max(b.w));
        let radius = outline(frame).radius.max(outline(next).radius);
        let thresholds =
            [frame, next].map(|frame| at.thresholds + frame * sheet.levels * CUTOFF_STEPS);
        [
            UVec4::new(at.mip_table << MIP_STEP_BITS | sheet.steps, at.buffer, frame, next),
            bytemuck::cast(extent),
            bytemuck::cast(Vec4::new(point_size, hardness, pivot.x, pivot.y)),
            UVec4::new(
                thresholds[0],
                thresholds[1],
                cutoff.unwrap_or_default().to_bits(),
                radius.to_bits(),
            ),
            UVec4::new(at.half_atlas, at.byte_atlas, at.image, sheet.columns),
        ]
    })
}
