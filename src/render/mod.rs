//! From particles to pixels: the two rasterisers, and the choice between them.
//!
//! Each pass is a function in the file of its technique. `crate::frame` puts them in order.

pub mod auto;
mod batch;
pub mod composite;
mod feedback;
pub mod layers;
pub mod quads;
mod route;
mod scratch;
pub mod tiles;
mod view;

pub use self::{
    feedback::Mark,
    view::{Progress, View},
};
