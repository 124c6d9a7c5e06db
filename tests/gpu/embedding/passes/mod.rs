//! G-buffers, motion vectors, the reactive mask and shadow maps: the contract of `docs/passes.md`.

mod gbuffer;
mod lifetimes;
mod motion;
mod pass;
mod rays;
mod reactive;
mod shadows;

use motes::Effect;

use super::{examples::host::vulkan::Optional, rig::Rig};
use crate::support;

fn rig() -> Rig {
    Rig::with(2, Optional { dynamic_rendering: true, independent_blend: true })
}

/// Emitters with keys between semicolons. Each has one square that lives on, unless it says otherwise.
fn effect(emitters: &[&str]) -> Effect {
    let emitter = |keys: &&str| {
        let shows = if keys.contains("mesh") { "" } else { "texture = 'square'" };
        let births = if keys.contains("lifetime") { "" } else { "burst = 1; lifetime = 100" };
        format!("[[emitter]]; {keys}; {shows}; {births}\n").replace("; ", "\n")
    };
    support::effect(&emitters.iter().map(emitter).collect::<String>())
}
