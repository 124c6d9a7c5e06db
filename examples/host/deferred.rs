//! The same scene in a deferred renderer: `cargo run --example host -- deferred`.
//!
//! Particles go in its shadow map and its G-buffer, and it keeps all that TAA or an upscaler would
//! take. It saves `deferred.png`, and beside that the normals, the motion and the reactive mask.

use std::f32::consts::FRAC_PI_4;

use ash::vk::{self, Format};
use glam::{DVec3, Mat4, UVec2, camera::rh::proj, dcamera::rh::view, dvec3, vec2};
use image::ColorType;
// >>> Motes
use motes::{
    Camera, ColorAttachment, Effect, Features, Host, Motes, Output, SceneDepth, Shadow, Spawn,
    Target, ViewOptions,
};
// <<<

use super::{
    COLOR, DEPTH, FRAMES_IN_FLIGHT, SIZE,
    scene::{Scene, Sunlight},
    vulkan::{Result, Use, Vulkan},
};

const ALBEDO: Format = Format::R8G8B8A8_SRGB;
const NORMALS: Format = Format::R8G8B8A8_UNORM;
const MOTION: Format = Format::R16G16_SFLOAT;
const REACTIVE: Format = Format::R8_UNORM;
const SHADOW_SIZE: UVec2 = UVec2::splat(768);
/// In pixels. A renderer that resolves its frames takes another for each.
const JITTER: glam::Vec2 = vec2(0.25, -0.125);

/// Draws 8 frames, and saves the last.
pub fn render(gpu: &Vulkan) -> Result<()> {
    let device = &gpu.device;
    let attach = |size, format| gpu.attachment(size, format, vk::SampleCountFlags::TYPE_1);
    let (albedo, normals) = (attach(SIZE, ALBEDO)?, attach(SIZE, NORMALS)?);
    let (motion, reactive) = (attach(SIZE, MOTION)?, attach(SIZE, REACTIVE)?);
    let (color, depth) = (attach(SIZE, COLOR)?, attach(SIZE, DEPTH)?);
    let shadow_map = attach(SHADOW_SIZE, DEPTH)?;
    let frames = (0..FRAMES_IN_FLIGHT).map(|_| gpu.frame()).collect::<Result<Vec<_>>>()?;
    let casters = Scene::in_shadow_map(gpu, SHADOW_SIZE)?;
    let scene = Scene::in_gbuffer(gpu, [ALBEDO, NORMALS, MOTION])?;
    let sunlight = Sunlight::new(gpu, [&albedo, &normals, &depth, &shadow_map])?;

    let jitter = Mat4::from_translation((2.0 * JITTER / SIZE.as_vec2()).extend(0.0));
    let camera = Camera::new(
        view::look_at_mat4(dvec3(1.5, 3.5, 9.0), dvec3(0.0, 0.8, 0.0), DVec3::Y),
        jitter * proj::vulkan::perspective(FRAC_PI_4, 16.0 / 9.0, 0.1, 100.0),
        SIZE,
    );
    let sun = Camera::new(
        view::look_at_mat4(dvec3(-3.0, 8.0, 7.0), DVec3::ZERO, DVec3::Y),
        proj::vulkan::orthographic(-6.5, 6.5, -6.5, 6.5, 0.0, 25.0),
        SHADOW_SIZE,
    );
    let [to_camera, to_sun] = [camera, sun].map(|it| it.projection * it.view.as_mat4());

    // >>> Motes: say what each attachment of each pass is for.
    let host = Host {
        instance: &gpu.instance,
        physical_device: gpu.physical_device,
        device,
        allocator: gpu.allocator.clone(),
        queue_family: gpu.queue_family,
        frames_in_flight: FRAMES_IN_FLIGHT,
        pipeline_cache: vk::PipelineCache::null(),
        features: Features { independent_blend: true, ..Features::default() },
    };
    let pass = |attachments| Target { depth: DEPTH, ..Target::with_attachments(attachments) };
    let gbuffer = [
        ColorAttachment::new(ALBEDO, Output::Albedo),
        ColorAttachment::new(NORMALS, Output::Normal),
        ColorAttachment::new(MOTION, Output::Motion),
    ];
    let blended = [
        ColorAttachment::new(COLOR, Output::Color),
        ColorAttachment::new(REACTIVE, Output::Reactive),
    ];
    // SAFETY: the device outlives `motes`, which is dropped once the device is idle.
    let mut motes = unsafe { Motes::new(&host)? };
    let options = ViewOptions::default();
    // SAFETY: the attachments have these formats, and dynamic rendering is enabled.
    let (view, sun_view) = unsafe {
        let view = motes.add_view_with_passes(pass(&gbuffer), pass(&blended), options)?;
        (view, motes.add_view(Target::depth_only(DEPTH), options)?)
    };
    for file in [include_str!("fountain.toml"), include_str!("debris.toml")] {
        let effect = motes.add_effect(&Effect::from_toml(file, ".")?)?;
        let instance = motes.spawn(effect, Spawn::default())?;
        motes.advance(instance, 0.75)?;
    }
    // <<<

    let kept = [&color, &normals, &motion, &reactive];
    let copies = kept.iter().map(|_| gpu.buffer(4 * SIZE.element_product() as usize));
    let copies = copies.collect::<Result<Vec<_>>>()?;
    for frame in frames.iter().cycle().take(8) {
        // SAFETY: `begin` waits for the frame two before this one, and Motes is called inside a
        // rendering only to draw.
        unsafe {
            let commands = gpu.begin(frame)?;
            // >>> Motes: the shadow map, in which billboards go on facing the camera.
            motes.update(commands, 1.0 / 24.0)?;
            let shadow = Shadow { viewer: view, camera, constant_bias: 4.0, slope_bias: 2.0 };
            motes.begin_shadow(commands, sun_view, &sun, &shadow)?;
            gpu.begin_afresh(commands, &[], Some(&shadow_map), [0.0; 4], 1.0);
            casters.draw(device, commands, to_sun);
            motes.draw_opaque(commands, sun_view)?;
            gpu.end_rendering(commands);
            // <<<

            // >>> Motes: the G-buffer.
            motes.set_jitter(view, JITTER)?;
            motes.begin_view(commands, view, &camera)?;
            gpu.begin_afresh(commands, &[&albedo, &normals, &motion], Some(&depth), [0.0; 4], 1.0);
            scene.draw(device, commands, to_camera);
            motes.draw_opaque(commands, view)?;
            gpu.end_rendering(commands);
            // <<<

            gpu.barrier(commands, &albedo, Use::COLOR, Use::SAMPLED);
            gpu.barrier(commands, &normals, Use::COLOR, Use::SAMPLED);
            gpu.barrier(commands, &depth, Use::DEPTH, Use::SAMPLED);
            gpu.barrier(commands, &shadow_map, Use::DEPTH, Use::SAMPLED);
            gpu.begin_afresh(commands, &[&color], None, [0.0; 4], 1.0);
            sunlight.draw(device, commands, [to_camera, to_sun]);
            gpu.end_rendering(commands);
            gpu.begin_afresh(commands, &[&reactive], None, [0.0; 4], 1.0);
            gpu.end_rendering(commands);

            // >>> Motes: blend over the lit scene, and into a mask that starts at 0.
            gpu.barrier(commands, &color, Use::COLOR, Use::COLOR);
            gpu.barrier(commands, &reactive, Use::COLOR, Use::COLOR);
            gpu.barrier(commands, &depth, Use::SAMPLED, Use::LENT_DEPTH);
            let lent = SceneDepth { view: depth.view, layout: Use::LENT_DEPTH.layout };
            motes.prepare(commands, view, Some(lent))?;
            gpu.begin_rendering(commands, &[&color, &reactive], Some((&depth, Use::LENT_DEPTH)));
            motes.draw(commands, view)?;
            gpu.end_rendering(commands);
            // <<<

            let uses = [Use::COLOR, Use::SAMPLED, Use::COLOR, Use::COLOR];
            for ((image, last), copy) in kept.into_iter().zip(uses).zip(&copies) {
                gpu.read_back(commands, image, last, copy);
            }
            device.end_command_buffer(commands)?;
            gpu.submit(frame)?;
        }
    }

    // SAFETY: no other thread uses the queue, and after the wait nothing writes the copies.
    save(unsafe {
        device.device_wait_idle()?;
        [0, 1, 2, 3].map(|index| copies[index].bytes.as_ref())
    })
}

fn save([color, normals, motion, reactive]: [&[u8]; 4]) -> Result<()> {
    // Red and green are 128 at rest, and change by 8 for each pixel of motion.
    let shown = |pair: &[half::f16; 2]| {
        let pixels = vec2(pair[0].to_f32(), pair[1].to_f32()) * SIZE.as_vec2();
        (128.0 + 8.0 * pixels.extend(0.0)).round().to_array().map(|channel| channel as u8)
    };
    let motion = Vec::from_iter(bytemuck::cast_slice(motion).iter().flat_map(shown));
    for (name, pixels, kind) in [
        ("deferred.png", color, ColorType::Rgba8),
        ("deferred-normals.png", normals, ColorType::Rgba8),
        ("deferred-motion.png", &motion, ColorType::Rgb8),
        ("deferred-reactive.png", &reactive[..SIZE.element_product() as usize], ColorType::L8),
    ] {
        image::save_buffer(name, pixels, SIZE.x, SIZE.y, kind)?;
    }
    Ok(())
}
