//! Textures made ready for the GPU: their mips, their texels, and the tables that describe them.

mod cells;
mod cutout;
mod mips;
pub mod packing;
pub mod sheet;

pub use self::{
    cells::{CellSettings, Cells},
    mips::{Grid, Mips, premultiply},
};
