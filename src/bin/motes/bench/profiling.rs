//! Times the passes of a frame.

use anyhow::Result;
use motes::{PassTime, headless::Renderer};

/// Runs `work` with profiling on, and returns the passes of its last frame.
pub fn profiled<T>(
    renderer: &mut Renderer,
    work: impl FnOnce(&mut Renderer) -> motes::Result<T>,
) -> Result<(T, Vec<PassTime>)> {
    renderer.motes.set_profiling(true);
    let outcome = work(renderer)?;
    renderer.motes.set_profiling(false);
    Ok((outcome, renderer.motes.stats().passes.clone()))
}
