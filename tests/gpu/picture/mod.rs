//! What reaches the pixels, on every rasteriser, against the reference and against closed forms.

pub mod compare;
pub mod lent;
pub mod props;
pub mod stage;
mod storage;
pub mod weather;

mod atlas;
mod bytes;
mod cameras;
mod compressed;
mod crowds;
mod curves;
mod cutouts;
mod degenerate;
mod distortion;
mod giving;
mod layers;
mod lighting;
mod looks;
mod materials;
mod modes;
mod order;
mod rasterisers;
mod routes;
mod shading;
mod sheets;
mod texturing;
mod views;
