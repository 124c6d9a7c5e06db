//! The real shaders on a real driver, under the validation layer, against independent references.

mod code;
mod embedding;
mod meshes;
mod motion;
mod picture;
mod reference;
mod strips;
mod support;
mod unseen;
