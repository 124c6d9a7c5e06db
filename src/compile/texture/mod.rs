//! Textures made ready for the GPU: their mips, their texels, and the tables that describe them.
//!
//! A **sheet** is a texture cut into frames, each at every level. It is stored in **parts**, one
//! for each kind of storage that suits some of its levels. A **cell** is one of its frames as one
//! emitter uses it.

mod addressing;
mod cells;
mod cutout;
mod encoding;
mod mips;
mod outline;
mod packing;
mod part;
mod plane;
mod quantiles;
mod sheet;
#[cfg(test)]
mod tests;

pub use self::{
    cells::{Addresses, CellRows, CellSettings, cells},
    cutout::Thresholds,
    mips::Mips,
    packing::{Limit, Packer, Placement, area},
    part::{AtlasLimit, Part, Storage, address_of},
    plane::{Grid, premultiply},
    sheet::{Encoded, Formats, Sheet},
};
