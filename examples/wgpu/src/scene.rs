//! A plain wgpu renderer. Nothing here knows of Motes.

use std::{fs::File, io::BufWriter};

use wgpu::{TextureFormat, TextureUsages, util::DeviceExt};

use crate::{Result, SIZE};

const COLOR: TextureFormat = TextureFormat::Rgba8UnormSrgb;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;
const EXTENT: wgpu::Extent3d =
    wgpu::Extent3d { width: SIZE.x, height: SIZE.y, depth_or_array_layers: 1 };

pub struct Scene {
    pub color: wgpu::TextureView,
    pub depth: wgpu::TextureView,
    pipeline: wgpu::RenderPipeline,
    camera: wgpu::BindGroup,
}

impl Scene {
    pub fn new(device: &wgpu::Device, camera: [f32; 16]) -> Self {
        let attachment = |format, usage| {
            let texture = device.create_texture(&wgpu::TextureDescriptor {
                label: None,
                size: EXTENT,
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: TextureUsages::RENDER_ATTACHMENT | usage,
                view_formats: &[],
                texture_binding_view_dimension: None,
            });
            texture.create_view(&Default::default())
        };
        let module = &device.create_shader_module(wgpu::include_wgsl!("scene.wgsl"));
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..Default::default()
            },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::Less),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(COLOR.into())],
            }),
            multiview_mask: None,
            cache: None,
        });
        let matrix = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents: camera.map(f32::to_ne_bytes).as_flattened(),
            usage: wgpu::BufferUsages::UNIFORM,
        });
        let camera = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: matrix.as_entire_binding() }],
        });
        let color = attachment(COLOR, TextureUsages::COPY_SRC);
        Self { color, depth: attachment(DEPTH, TextureUsages::TEXTURE_BINDING), pipeline, camera }
    }

    pub fn record(&self, device: &wgpu::Device) -> wgpu::CommandBuffer {
        fn clear<T>(value: T) -> wgpu::Operations<T> {
            wgpu::Operations { load: wgpu::LoadOp::Clear(value), store: wgpu::StoreOp::Store }
        }
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.color,
                depth_slice: None,
                resolve_target: None,
                ops: clear(wgpu::Color { r: 0.004, g: 0.005, b: 0.012, a: 1.0 }),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(clear(1.0)),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.camera, &[]);
        pass.draw(0..4, 0..2);
        drop(pass);
        encoder.finish()
    }

    /// Waits until the device is idle.
    pub fn save(&self, device: &wgpu::Device, queue: &wgpu::Queue, path: &str) -> Result<()> {
        let buffer = &device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: 4 * u64::from(SIZE.element_product()),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIZE.x), ..Default::default() };
        let mut encoder = device.create_command_encoder(&Default::default());
        let from = self.color.texture().as_image_copy();
        encoder.copy_texture_to_buffer(from, wgpu::TexelCopyBufferInfo { buffer, layout }, EXTENT);
        queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        device.poll(wgpu::PollType::wait_indefinitely())?;

        let mut png = png::Encoder::new(BufWriter::new(File::create(path)?), SIZE.x, SIZE.y);
        png.set_color(png::ColorType::Rgba);
        let mut writer = png.write_header()?;
        writer.write_image_data(&buffer.get_mapped_range(..)?)?;
        Ok(writer.finish()?)
    }
}
