//! The `motes` command, run as a user would run it.

mod animation;
mod bench;
mod capture;
mod commands;
mod compare;
mod output;
mod render;
mod support;
mod textures;
#[cfg(all(feature = "viewer", target_os = "linux"))]
mod view;
