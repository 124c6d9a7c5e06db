//! Mesh particles: a compute pass lists those in view, and indirect draws pull their vertices.
//!
//! Each emitter with a mesh has one list and its own draws, which all instances of its effect share.

mod batch;
mod figure;
mod passes;

pub use self::{
    batch::MeshBatch,
    figure::{Buffers, Figure},
    passes::{MeshScratch, cull, draw, recipes},
};
