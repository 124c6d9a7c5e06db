//! The simulation: where particles are and how many, as pictures and counts show them.

mod births;
mod collisions;
mod forces;
mod spreads;
mod stage;
mod sub_emitters;
