//! Fields as rows of the tables. `shaders/simulate/fields.glsl` reads them.

use std::sync::Arc;

use glam::{UVec4, Vec3};
use half::f16;

use crate::{
    effect::{Effect, Emitter, FieldKind, Grid, field::FieldKeys},
    layout::{Field, glsl::*},
};

/// The bit of `PHYSICS` that an effect's own field needs, or else the host's.
pub fn physics(kind: FieldKind, is_own: bool) -> u32 {
    let (own, hosts) = match kind {
        FieldKind::Distance => (DISTANCE_FIELDS, HOST_DISTANCES),
        FieldKind::Height => (HEIGHT_FIELDS, HOST_HEIGHTS),
        FieldKind::Vector => (VECTOR_FIELDS, HOST_VECTORS),
    };
    if is_own { own } else { hosts }
}

/// An effect's grids, each once, with the row at which it starts among theirs.
#[derive(Default)]
pub struct Grids(Vec<(Arc<Grid>, u32)>);

impl Grids {
    pub fn of(effect: &Effect) -> Self {
        let (mut grids, mut end) = (Self::default(), 0);
        let fields = effect.emitters.iter().flat_map(Emitter::fields);
        for grid in fields.filter_map(|field| Some(field.placed()?.grid)) {
            if grids.first_row(grid).is_none() {
                grids.0.push((grid.clone(), end));
                end += rows_in_line(grid) * grid.resolution().y * grid.resolution().z;
            }
        }
        grids
    }

    fn first_row(&self, grid: &Arc<Grid>) -> Option<u32> {
        self.0.iter().find(|(known, _)| Arc::ptr_eq(known, grid)).map(|&(_, row)| row)
    }

    pub fn in_order(self) -> impl Iterator<Item = Arc<Grid>> {
        self.0.into_iter().map(|(grid, _)| grid)
    }

    /// What follows a list of forces or colliders: a `Field` for each, as far as the last that has one.
    pub fn places<'a>(&self, list: impl Iterator<Item = Option<FieldKeys<'a>>>) -> Vec<UVec4> {
        let mut rows = Vec::new();
        for (index, placed) in list.enumerate().filter_map(|(i, it)| Some((i, it?.placed()?))) {
            let (grid, size) = (placed.grid, placed.size);
            let cell = size / grid.kind().cells(grid.resolution());
            let (gain, cell): (_, Vec3) = match grid.kind() {
                // Stretched unevenly, its distances are still never too great.
                FieldKind::Distance => ((size / grid.size()).min_element(), cell),
                FieldKind::Height => (size.y, cell.with_y(size.y * grid.peak.max(1e-6))),
                FieldKind::Vector => (grid.peak, cell),
            };
            let field = Field {
                rotation: placed.rotation,
                centre: placed.centre,
                gain,
                cell,
                bias: 0.0,
                samples: grid.resolution().into(),
                first_row: self.first_row(grid).expect("it is one of the effect's"),
            };
            rows.resize(index * FIELD_ROWS as usize, UVec4::ZERO);
            rows.extend(bytemuck::cast::<_, [UVec4; FIELD_ROWS as usize]>(field));
        }
        rows
    }
}

/// Every two neighbours along X share a row.
pub fn encode(grid: &Grid) -> Vec<UVec4> {
    let (mut rows, width) = (Vec::new(), grid.resolution().x as usize);
    if grid.kind() == FieldKind::Vector {
        let half = |it: f32| u32::from(f16::from_f32(it / grid.peak.max(1e-30)).to_bits());
        for line in grid.values().as_chunks::<3>().0.chunks(width) {
            rows.extend(line.iter().zip(line.iter().cycle().skip(1)).map(|(own, next)| {
                let [x, y, z] = [0, 1, 2].map(|i| half(own[i]) | half(next[i]) << 16);
                UVec4::new(x, y, z, 0)
            }));
        }
    } else {
        for line in grid.values().chunks(width) {
            rows.extend((0..rows_in_line(grid) as usize).map(|row| {
                let sample = |i: usize| line[(3 * row + i).min(width - 1)].to_bits();
                UVec4::from_array(std::array::from_fn(sample))
            }));
        }
    }
    rows
}

fn rows_in_line(grid: &Grid) -> u32 {
    let width = grid.resolution().x;
    if grid.kind() == FieldKind::Vector { width } else { (width - 1).div_ceil(3) }
}
