//! Saves a built-in effect as `headless.png`, with no Vulkan code: `cargo run --example headless`.

use motes::headless::{Gpu, Renderer, Settings};
use motes::{Effect, glam::uvec2};

/// Opens the best device, plays the effect for two seconds, and draws it.
pub fn main() -> Result<(), Box<dyn std::error::Error>> {
    let gpu = Gpu::new(&Default::default())?;
    let settings = Settings { size: uvec2(640, 360), time: 2.0, ..Settings::default() };
    let mut renderer = Renderer::new(&gpu, &Effect::builtin("fire")?, &settings)?;
    Ok(renderer.picture()?.save("headless.png")?)
}
