//! The simulation: where particles are and how many, as pictures and counts show them.

mod animation;
mod births;
mod capacity;
mod collisions;
mod contacts;
mod events;
pub mod fields;
mod forces;
pub mod generated;
mod memory;
mod parameters;
mod playback;
mod sites;
mod size;
mod spreads;
pub mod stage;
mod steering;
mod sub_emitters;
mod time;
mod vertices;
