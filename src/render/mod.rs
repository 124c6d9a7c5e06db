//! From particles to pixels: the two rasterisers, and the choice between them.
//!
//! Each pass is a function in the file of its technique. `crate::frame` puts them in order.

pub mod auto;
mod batch;
mod camera;
pub mod composite;
mod feedback;
pub mod layers;
mod options;
pub mod quads;
mod route;
mod scratch;
pub mod textures;
pub mod tiles;
mod view;

pub(crate) use self::camera::Optics;
pub use self::{
    camera::Camera,
    feedback::Mark,
    options::{Basis, Expansion, Raster, Shading, ViewOptions},
    view::{Progress, View},
};
