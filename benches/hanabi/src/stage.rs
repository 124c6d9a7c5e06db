//! A Bevy app with no window, stepped one frame at a time.

use std::time::{Duration, Instant};

use bevy::{
    app::PluginsState,
    camera::{Hdr, RenderTarget},
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    log::{Level, LogPlugin},
    prelude::*,
    render::{
        RenderApp, RenderPlugin,
        render_asset::RenderAssets,
        render_resource::{PipelineCache, TextureFormat, TextureUsages},
        renderer::{RenderDevice, RenderQueue},
        texture::GpuImage,
    },
    time::TimeUpdateStrategy,
    window::ExitCondition,
    winit::WinitPlugin,
};
use bevy_hanabi::HanabiPlugin;

const WIDTH: u32 = 1920;
const HEIGHT: u32 = 1080;
const PIXEL_BYTES: u32 = 8;

pub struct Stage {
    pub app: App,
    device: RenderDevice,
    target: Handle<Image>,
}

impl Stage {
    /// The scenes' camera and target, with no particles.
    pub fn new() -> Self {
        let plugins = DefaultPlugins
            .set(WindowPlugin {
                primary_window: None,
                exit_condition: ExitCondition::DontExit,
                ..default()
            })
            .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
            .set(LogPlugin { level: Level::WARN, ..default() })
            .disable::<WinitPlugin>();
        let mut app = App::new();
        app.add_plugins((plugins, HanabiPlugin))
            .insert_resource(ClearColor(Color::BLACK))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60));
        while app.plugins_state() == PluginsState::Adding {
            bevy::tasks::tick_global_task_pools_on_main_thread();
        }
        app.finish();
        app.cleanup();

        let world = app.world_mut();
        let mut image = Image::new_target_texture(WIDTH, HEIGHT, TextureFormat::Rgba16Float, None);
        image.texture_descriptor.usage |= TextureUsages::COPY_SRC;
        let target = world.resource_mut::<Assets<Image>>().add(image);
        world.spawn((
            Camera3d::default(),
            RenderTarget::Image(target.clone().into()),
            Hdr,
            Msaa::Off,
            Tonemapping::None,
            DebandDither::Disabled,
            Projection::Perspective(PerspectiveProjection { fov: 60f32.to_radians(), ..default() }),
            Transform::from_xyz(0.0, 0.0, 25.0),
        ));
        let device = world.resource::<RenderDevice>().clone();
        Self { app, device, target }
    }

    /// Runs one frame to its end on the GPU, and returns its milliseconds by the host's clock.
    pub fn frame(&mut self) -> Result<f64> {
        let start = Instant::now();
        self.app.update();
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        let ms = start.elapsed().as_secs_f64() * 1e3;
        self.app.should_exit().map_or(Ok(ms), |exit| Err(format!("Bevy quit: {exit:?}").into()))
    }

    /// Runs frames until no pipeline is waiting to be built and `ready` holds.
    pub fn settle(&mut self, ready: impl Fn(&mut World) -> bool) -> Result {
        for _ in 0..60 {
            self.frame()?;
            let pipelines = self.app.sub_app(RenderApp).world().resource::<PipelineCache>();
            if pipelines.waiting_pipelines().count() == 0 && ready(self.app.world_mut()) {
                return Ok(());
            }
        }
        Err("the scene never became ready".into())
    }

    /// The last frame's red, green and blue, each summed over all pixels.
    pub fn total_light(&self) -> Result<[f64; 3]> {
        let world = self.app.sub_app(RenderApp).world();
        let target = world.resource::<RenderAssets<GpuImage>>().get(&self.target);
        let texture = &target.ok_or("the target was never drawn to")?.texture;
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: (WIDTH * HEIGHT * PIXEL_BYTES).into(),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(WIDTH * PIXEL_BYTES), ..default() };
        let mut encoder = self.device.create_command_encoder(&default());
        let into = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), into, texture.size());
        world.resource::<RenderQueue>().submit([encoder.finish()]);
        buffer
            .slice(..)
            .map_async(wgpu::MapMode::Read, |mapped| mapped.expect("a mappable buffer"));
        self.device.poll(wgpu::PollType::wait_indefinitely())?;

        let bytes = buffer.slice(..).get_mapped_range();
        let channels =
            bytes.as_chunks().0.iter().map(|&two| half::f16::from_le_bytes(two).to_f64());
        Ok([0, 1, 2].map(|channel| channels.clone().skip(channel).step_by(4).sum()))
    }
}
