//! `motes devices`: what `--device` can name.

use anyhow::Result;
use motes::headless::{DeviceInfo, Gpu};

use crate::output::say;

pub fn run() -> Result<()> {
    Gpu::devices()?.iter().try_for_each(|device| say(describe(device)))
}

fn describe(device: &DeviceInfo) -> String {
    let DeviceInfo { index, name, kind, driver, vulkan: (major, minor), features, .. } = device;
    let gibibytes = device.memory_bytes as f64 / f64::from(1 << 30);
    let answer = |has| if has { "yes" } else { "no" };
    let (atomics, mesh) = (answer(features.int64_atomics), answer(features.mesh_shader));
    let caveat = match device.lacks {
        Some(need) => format!("\n   It cannot be used, since it lacks {need}."),
        None if device.is_cpu() => "\n   It runs on the CPU, far slower than a GPU.".into(),
        None => String::new(),
    };
    format!(
        "{index}: {name}\n   {kind}, {gibibytes:.1} GiB, Vulkan {major}.{minor}, {driver}\n   \
         64-bit atomics: {atomics}; mesh shaders: {mesh}{caveat}"
    )
}
