//! From particles to pixels: the two rasterisers, and the choice between them.
//!
//! Each pass is a function in the file of its technique. `crate::frame` puts them in order.

pub mod auto;
mod batch;
mod camera;
pub mod composite;
pub mod distortion;
mod feedback;
mod gather;
mod job;
mod layers;
pub mod meshes;
mod mix;
pub mod motion;
mod optics;
mod options;
pub mod photometer;
pub mod quads;
pub mod reactive;
mod recipes;
mod room;
mod route;
mod routing;
mod scene;
mod scratch;
pub mod textures;
pub mod tiles;
mod view;

pub(crate) use self::optics::Optics;
pub use self::{
    camera::Camera,
    distortion::Distorted,
    feedback::Mark,
    job::quads_each,
    layers::{Layer, Layers},
    mix::Offer,
    options::{Basis, Expansion, Raster, Shading, ViewOptions},
    recipes::recipes,
    room::most_particles,
    route::{Route, Setup, Takes},
    scene::{Scene, Staged},
    view::{Casting, Progress, View},
};
