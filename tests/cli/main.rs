//! The `motes` command, run as a user would run it.

mod animation;
mod capture;
mod commands;
mod output;
mod render;
mod support;
