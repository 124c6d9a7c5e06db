//! A wgpu renderer that adds particles to its own scene, and saves the last frame as `wgpu.png`.

mod particles;
mod scene;

use motes::{
    Camera, Effect, Spawn, Target, ViewOptions,
    ash::vk,
    glam::{DVec3, UVec2, camera::rh::proj, dcamera::rh::view, dvec3, uvec2},
};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const SIZE: UVec2 = uvec2(640, 360);
const FRAMES_IN_FLIGHT: usize = 2;

fn main() -> Result<()> {
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = particles::open(&adapter)?;
    let view_matrix = view::look_at_mat4(dvec3(0.0, 1.0, 3.0), dvec3(0.0, 0.7, 0.0), DVec3::Y);
    let projection = proj::directx::perspective(0.7, 16.0 / 9.0, 0.1, 100.0);
    let scene = scene::Scene::new(&device, (projection * view_matrix.as_mat4()).to_cols_array());

    // SAFETY: `motes` is dropped first, and `save` leaves the device idle.
    let mut motes = unsafe { particles::create(&device, FRAMES_IN_FLIGHT as u32)? };
    let target = Target { depth: vk::Format::D32_SFLOAT, ..Target::new(vk::Format::R8G8B8A8_SRGB) };
    // SAFETY: the scene's attachments have these formats, and dynamic rendering is enabled.
    let view = unsafe { motes.add_view(target, ViewOptions::default())? };
    let fire = motes.add_effect(&Effect::builtin("fire")?)?;
    motes.spawn(fire, Spawn::default())?;
    // In wgpu's clip space +Y is up, so the viewport runs from the bottom.
    let mut camera = Camera::new(view_matrix, projection, SIZE);
    (camera.viewport.y, camera.viewport.height) = (SIZE.y as f32, -(SIZE.y as f32));

    let mut submissions = [const { None }; FRAMES_IN_FLIGHT];
    for frame in 0..48 {
        let submission = &mut submissions[frame % FRAMES_IN_FLIGHT];
        if submission.is_some() {
            device.poll(wgpu::PollType::Wait {
                submission_index: submission.take(),
                timeout: None,
            })?;
        }
        let attachments = [&scene.color, &scene.depth];
        // SAFETY: the frame two before this one has finished, and the scene outlives all.
        let particles = unsafe {
            particles::record(&device, (&mut motes, view, &camera), attachments, 1.0 / 30.0)?
        };
        *submission = queue.submit([scene.record(&device)].into_iter().chain(particles));
    }
    scene.save(&device, &queue, "wgpu.png")
}
