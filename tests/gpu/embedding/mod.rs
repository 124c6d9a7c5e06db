//! Motes inside a renderer that is not its own: the contract of `docs/embedding.md`.

mod allocations;
mod cards;
mod events;
mod examples;
mod inputs;
mod lifetimes;
mod loading;
mod memory;
mod mute;
mod passes;
mod rig;
mod samples;
mod surface;
mod targets;
mod uploads;
