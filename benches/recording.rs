//! The CPU's time to record a frame, with the driver's share left out: `cargo bench --bench recording`.
//!
//! Motes runs on a real device whose command and descriptor functions are replaced by ones that do
//! nothing. Every instance is in view, and moves and gives birth in every frame.

#[path = "../tests/gpu/embedding/allocations.rs"]
mod allocations;
#[path = "../tests/gpu/embedding/mute.rs"]
mod mute;

use std::{error::Error, time::Instant};

use motes::{
    Camera, Effect, Features, Host, Motes, Spawn, Target, ViewOptions,
    ash::vk,
    glam::{DVec3, uvec2},
    headless::Gpu,
};

const WARM_UP: usize = 200;
const FRAMES: usize = 2000;

/// Blended by alpha, so that the frame holds the sort and both rasterisers.
const EFFECT: &str = "[[emitter]]\nrate = 100\nlifetime = 1\nspeed = 1\ngravity = [0, -1, 0]";

fn main() -> Result<(), Box<dyn Error>> {
    let gpu = Gpu::new(&Default::default())?;
    let device = mute::device(gpu.device(), |functions| functions);
    let host = Host { device: &device, features: Features::default(), ..gpu.host(2) };
    let effect = Effect::from_toml(EFFECT, ".")?;

    println!("instances  median µs  99th percentile µs  target µs  allocations in {FRAMES} frames");
    for (instances, target) in [(1, 50), (1000, 500)] {
        let (mut times, allocations) = measure(&host, &effect, instances)?;
        times.sort_by(f64::total_cmp);
        let (median, slow) = (times[FRAMES / 2], times[FRAMES * 99 / 100]);
        println!("{instances:9}  {median:9.1}  {slow:18.1}  {target:9}  {allocations:11}");
    }
    Ok(())
}

/// Each warm frame's microseconds, and the allocations of them all.
fn measure(host: &Host, effect: &Effect, instances: u64) -> motes::Result<(Vec<f64>, u64)> {
    let camera = Camera::from_lens(&effect.camera, uvec2(1920, 1080));
    let target = Target::new(vk::Format::R16G16B16A16_SFLOAT);
    // SAFETY: the device outlives the system, and has dynamic rendering.
    let (mut motes, view) = unsafe {
        let mut motes = Motes::new(host)?;
        let view = motes.add_view(target, ViewOptions::default())?;
        (motes, view)
    };
    let effect = motes.add_effect(effect)?;
    let spawn = |seed| motes.spawn(effect, Spawn { seed, ..Spawn::default() });
    let instances = (0..instances).map(spawn).collect::<motes::Result<Vec<_>>>()?;

    let mut frame = |index: usize| {
        let (place, start) = (DVec3::X * (0.01 * index as f64).sin(), Instant::now());
        for &instance in &instances {
            motes.move_to(instance, place).unwrap();
        }
        // SAFETY: the device is muted.
        unsafe { mute::frame(&mut motes, view, &camera).unwrap() };
        start.elapsed().as_secs_f64() * 1e6
    };
    (0..WARM_UP).for_each(|index| _ = frame(index));
    let mut times = Vec::with_capacity(FRAMES);
    let allocations = allocations::during(|| times.extend((WARM_UP..).take(FRAMES).map(frame)));
    assert_eq!(motes.stats().usage.asleep, 0);
    Ok((times, allocations))
}
