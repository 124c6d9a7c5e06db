//! A plain `ash` renderer that adds particles to its own scene: `cargo run --example host`.
//!
//! It draws offscreen with two frames in flight, and saves the last as `host.png`. Everything that
//! Motes asks of it lies between the `>>>` and `<<<` marks in this file. `deferred.rs` goes
//! on to a G-buffer, a shadow map and motion vectors.

pub mod deferred;
mod scene;
pub mod vulkan;

use std::{error::Error, f32::consts::FRAC_PI_4};

use ash::vk;
use glam::{DVec3, UVec2, camera::rh::proj, dcamera::rh::view, dvec3, uvec2};
// >>> Motes
use motes::{Camera, Effect, Features, Host, Motes, SceneDepth, Spawn, Target, ViewOptions};
// <<<

use self::{
    scene::Scene,
    vulkan::{Optional, Use, Vulkan},
};

const SIZE: UVec2 = uvec2(640, 360);
const COLOR: vk::Format = vk::Format::R8G8B8A8_SRGB;
const DEPTH: vk::Format = vk::Format::D32_SFLOAT;
const FRAMES_IN_FLIGHT: u32 = 2;

/// Renders forward, unless it is asked for `deferred`.
pub fn main() -> Result<(), Box<dyn Error>> {
    let is_deferred = std::env::args().any(|argument| argument == "deferred");
    on_a_device(if is_deferred { deferred::render } else { render })
}

/// Renders on the first device that can draw and compute.
pub fn on_a_device(render: fn(&Vulkan) -> vulkan::Result<()>) -> vulkan::Result<()> {
    let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_2);
    let info = vk::InstanceCreateInfo::default().application_info(&application);
    // SAFETY: the loader outlives the instance, and the instance the device.
    unsafe {
        let entry = ash::Entry::load()?;
        let instance = entry.create_instance(&info, None)?;
        let flags = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
        let with_queue = |physical| {
            let families = instance.get_physical_device_queue_family_properties(physical);
            Some((physical, families.iter().position(|f| f.queue_flags.contains(flags))? as u32))
        };
        let found = instance.enumerate_physical_devices()?.into_iter().find_map(with_queue);
        let (physical, family) = found.ok_or("no Vulkan device can draw and compute")?;
        let optional = Optional { dynamic_rendering: true, independent_blend: true };
        render(&Vulkan::open(&instance, physical, family, optional)?)?;
        instance.destroy_instance(None);
    }
    Ok(())
}

fn render(gpu: &Vulkan) -> Result<(), Box<dyn Error>> {
    let device = &gpu.device;
    let color = gpu.attachment(SIZE, COLOR, vk::SampleCountFlags::TYPE_1)?;
    let depth = gpu.attachment(SIZE, DEPTH, vk::SampleCountFlags::TYPE_1)?;
    let pixels = gpu.buffer(4 * SIZE.element_product() as usize)?;
    let frames = (0..FRAMES_IN_FLIGHT).map(|_| gpu.frame()).collect::<Result<Vec<_>, _>>()?;
    let scene = Scene::in_color(gpu)?;
    let view_matrix = view::look_at_mat4(dvec3(1.5, 2.5, 9.0), dvec3(0.0, 1.2, 0.0), DVec3::Y);
    let projection = proj::vulkan::perspective(FRAC_PI_4, 16.0 / 9.0, 0.1, 100.0);

    // >>> Motes: borrow the device, describe the attachments, and start an effect.
    let host = Host {
        instance: &gpu.instance,
        physical_device: gpu.physical_device,
        device,
        allocator: gpu.allocator.clone(),
        queue_family: gpu.queue_family,
        frames_in_flight: FRAMES_IN_FLIGHT,
        pipeline_cache: vk::PipelineCache::null(),
        features: Features::default(),
    };
    // SAFETY: the device outlives `motes`, which is dropped once the device is idle.
    let mut motes = unsafe { Motes::new(&host)? };
    let target = Target { depth: DEPTH, ..Target::new(COLOR) };
    // SAFETY: the attachments have these formats, and dynamic rendering is enabled.
    let view = unsafe { motes.add_view(target, ViewOptions::default())? };
    let fountain = motes.add_effect(&Effect::from_toml(include_str!("fountain.toml"), ".")?)?;
    motes.spawn(fountain, Spawn::default())?;
    // <<<

    for frame in frames.iter().cycle().take(48) {
        // SAFETY: `begin` waits for the frame two before this one, and Motes is called inside a
        // rendering only to draw.
        unsafe {
            let commands = gpu.begin(frame)?;
            // >>> Motes: simulate, and aim the view.
            motes.update(commands, 1.0 / 30.0)?;
            motes.begin_view(commands, view, &Camera::new(view_matrix, projection, SIZE))?;
            // <<<

            gpu.begin_afresh(commands, &[&color], Some(&depth), [0.004, 0.005, 0.012, 1.0], 1.0);
            scene.draw(device, commands, projection * view_matrix.as_mat4());
            // >>> Motes: cut-outs go with the opaque geometry.
            motes.draw_opaque(commands, view)?;
            // <<<
            gpu.end_rendering(commands);

            // >>> Motes: lend the depth, sort, and blend over the scene that was just written.
            gpu.barrier(commands, &depth, Use::DEPTH, Use::LENT_DEPTH);
            gpu.barrier(commands, &color, Use::COLOR, Use::COLOR);
            let lent = SceneDepth { view: depth.view, layout: Use::LENT_DEPTH.layout };
            motes.prepare(commands, view, Some(lent))?;
            gpu.begin_rendering(commands, &[&color], Some((&depth, Use::LENT_DEPTH)));
            motes.draw(commands, view)?;
            gpu.end_rendering(commands);
            // <<<

            gpu.read_back(commands, &color, Use::COLOR, &pixels);
            device.end_command_buffer(commands)?;
            gpu.submit(frame)?;
        }
    }

    // SAFETY: no other thread uses the queue, and after the wait nothing writes the pixels.
    let pixels = unsafe {
        device.device_wait_idle()?;
        pixels.bytes.as_ref()
    };
    Ok(image::save_buffer("host.png", pixels, SIZE.x, SIZE.y, image::ColorType::Rgba8)?)
}
