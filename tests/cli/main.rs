//! The `motes` command, run as a user would run it.

mod animation;
mod bench;
mod capture;
mod claims;
mod code;
mod commands;
mod compare;
mod count;
mod exr;
mod moment;
mod output;
mod parameters;
mod render;
mod scenery;
mod sdf;
mod sheets;
mod support;
mod textures;
#[cfg(all(feature = "viewer", target_os = "linux"))]
mod viewer;
