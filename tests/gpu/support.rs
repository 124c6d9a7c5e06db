//! The device and the settings that the tests share.

use std::sync::Mutex;

use motes::{
    Effect, Raster, Tuning, ViewOptions,
    glam::uvec2,
    headless::{Gpu, GpuOptions, Renderer, Settings},
};

/// The devices of tests that have ended, with the pipelines that those built.
static IDLE: Mutex<Vec<Gpu>> = Mutex::new(Vec::new());

/// A device that one thread has to itself, so that what the layer says is about that thread's test.
struct Loan(Gpu);

impl Drop for Loan {
    fn drop(&mut self) {
        if self.0.check_validation().is_ok() {
            IDLE.lock().unwrap().push(self.0.clone());
        }
    }
}

/// This test's validated device.
pub fn gpu() -> Gpu {
    thread_local!(static LOAN: Loan = {
        let idle = IDLE.lock().unwrap().pop();
        Loan(idle.unwrap_or_else(new_gpu))
    });
    LOAN.with(|loan| loan.0.clone())
}

/// With no driver or no validation layer, the test fails.
///
/// `MOTES_TEST_WITHOUT` may name optional features to leave off, and `MOTES_TEST_DEVICE` a device.
fn new_gpu() -> Gpu {
    let without = std::env::var("MOTES_TEST_WITHOUT").unwrap_or_default();
    gpu_without(motes::Features {
        int64_atomics: without.contains("int64_atomics"),
        mesh_shader: without.contains("mesh_shader"),
        texture_compression_bc: without.contains("texture_compression_bc"),
        debug_utils: without.contains("debug_utils"),
        ..Default::default()
    })
}

/// A validated device that no other test has.
pub fn gpu_without(without: motes::Features) -> Gpu {
    let device = std::env::var("MOTES_TEST_DEVICE").ok();
    Gpu::new(&GpuOptions { device, validate: true, without, ..GpuOptions::default() }).unwrap()
}

/// `MOTES_TEST_TUNING=gpu` runs the kernels in the shapes that they have on a hardware GPU, and
/// `MOTES_TEST_TUNING=least` within the least limits that Vulkan allows.
pub fn settings(width: u32, height: u32, raster: Raster) -> Settings {
    let tuning = match std::env::var("MOTES_TEST_TUNING").as_deref() {
        Ok("gpu") => Some(Tuning::gpu()),
        Ok("least") => Some(least_limits()),
        _ => None,
    };
    let options = ViewOptions { raster, ..ViewOptions::default() };
    Settings { size: uvec2(width, height), options, tuning, ..Settings::default() }
}

pub fn least_limits() -> Tuning {
    let mut tuning = Tuning::cpu();
    (tuning.max_texels, tuning.max_binding_bytes, tuning.max_workgroups) =
        (1 << 16, 1 << 27, 65_535);
    tuning
}

/// A CPU's shapes, with textures as small as a GPU keeps them.
pub fn compact_cpu() -> Tuning {
    let mut tuning = Tuning::cpu();
    tuning.compact_textures = true;
    tuning
}

/// Runs the same `cases` of a property test every time.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn effect(toml: &str) -> Effect {
    Effect::from_toml(toml, ".").unwrap()
}

pub fn renderer(effect: &Effect, settings: &Settings) -> Renderer {
    Renderer::new(&gpu(), effect, settings).unwrap()
}
