//! An image of half floats that the test owns, as a host would.

use half::f16;
use motes::{
    HostImage,
    ash::vk::{self, AccessFlags as Access, ImageLayout as Layout, PipelineStageFlags as Stage},
    effect::Texture,
    glam::{UVec2, UVec3, Vec4, uvec2},
    gpu_allocator::{
        MemoryLocation,
        vulkan::{Allocation, AllocationCreateDesc, AllocationScheme},
    },
    headless::Gpu,
};

pub struct OwnImage {
    pub view: vk::ImageView,
    image: vk::Image,
    staging: vk::Buffer,
    /// The image's, and the staging buffer's.
    memory: [Allocation; 2],
    size: UVec3,
    range: vk::ImageSubresourceRange,
    gpu: Gpu,
}

impl OwnImage {
    pub fn new(gpu: &Gpu, size: UVec2, levels: u32) -> Self {
        Self::of(gpu, size.extend(1), levels, (vk::ImageType::TYPE_2D, vk::ImageViewType::TYPE_2D))
    }

    /// It is painted as one picture, with each slice below the last.
    pub fn volume(gpu: &Gpu, size: UVec3) -> Self {
        Self::of(gpu, size, 1, (vk::ImageType::TYPE_3D, vk::ImageViewType::TYPE_3D))
    }

    fn of(gpu: &Gpu, size: UVec3, levels: u32, types: (vk::ImageType, vk::ImageViewType)) -> Self {
        let (device, format) = (gpu.device(), vk::Format::R16G16B16A16_SFLOAT);
        let allocate = |requirements, location| {
            let (name, allocation_scheme) = ("host", AllocationScheme::GpuAllocatorManaged);
            let linear = location != MemoryLocation::GpuOnly;
            let description =
                AllocationCreateDesc { name, requirements, location, linear, allocation_scheme };
            gpu.host(1).allocator.lock().unwrap().allocate(&description).unwrap()
        };
        let image = vk::ImageCreateInfo::default()
            .image_type(types.0)
            .format(format)
            .extent(vk::Extent3D { width: size.x, height: size.y, depth: size.z })
            .mip_levels(levels)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST);
        let staging = vk::BufferCreateInfo::default()
            .size(16 * u64::from(size.element_product()))
            .usage(vk::BufferUsageFlags::TRANSFER_SRC);
        let range = vk::ImageSubresourceRange::default()
            .aspect_mask(vk::ImageAspectFlags::COLOR)
            .level_count(levels)
            .layer_count(1);
        // SAFETY: each has memory that was allocated to its requirements.
        unsafe {
            let image = device.create_image(&image, None).unwrap();
            let staging = device.create_buffer(&staging, None).unwrap();
            let memory = [
                allocate(device.get_image_memory_requirements(image), MemoryLocation::GpuOnly),
                allocate(device.get_buffer_memory_requirements(staging), MemoryLocation::CpuToGpu),
            ];
            device.bind_image_memory(image, memory[0].memory(), memory[0].offset()).unwrap();
            device.bind_buffer_memory(staging, memory[1].memory(), memory[1].offset()).unwrap();
            let view = vk::ImageViewCreateInfo::default()
                .image(image)
                .view_type(types.1)
                .format(format)
                .subresource_range(range);
            let view = device.create_image_view(&view, None).unwrap();
            Self { view, image, staging, memory, size, range, gpu: gpu.clone() }
        }
    }

    pub fn lend(&self, premultiplied: bool) -> Texture {
        let mip_levels = self.range.level_count;
        // SAFETY: tests paint it before any frame that shows it, and draw none once it has gone.
        unsafe {
            HostImage {
                mip_levels,
                premultiplied,
                ..HostImage::new(self.view, self.size.truncate())
            }
            .lend()
        }
        .unwrap()
    }

    /// Fills it with `color(level, texel)`, between frames.
    pub fn paint(&self, color: impl Fn(u32, UVec2) -> Vec4) {
        let (mut texels, mut regions) = (Vec::new(), Vec::new());
        for level in 0..self.range.level_count {
            let size = (self.size >> level).max(UVec3::ONE);
            let layers = vk::ImageSubresourceLayers::default()
                .aspect_mask(self.range.aspect_mask)
                .layer_count(1);
            regions.push(vk::BufferImageCopy {
                buffer_offset: 8 * texels.len() as u64,
                image_subresource: layers.mip_level(level),
                image_extent: vk::Extent3D { width: size.x, height: size.y, depth: size.z },
                ..Default::default()
            });
            let places = (0..size.element_product()).map(|i| uvec2(i % size.x, i / size.x));
            texels.extend(places.map(|at| color(level, at).to_array().map(f16::from_f32)));
        }
        let (device, family) = (self.gpu.device(), self.gpu.host(1).queue_family);
        // SAFETY: no frame is running, the staging buffer has room for a whole chain, and the
        // commands have finished before their pool goes.
        unsafe {
            let mapped = self.memory[1].mapped_ptr().unwrap().cast();
            mapped.copy_from(std::ptr::NonNull::from(&texels[..]).cast::<[f16; 4]>(), texels.len());
            let pool = vk::CommandPoolCreateInfo::default().queue_family_index(family);
            let pool = device.create_command_pool(&pool, None).unwrap();
            let one =
                vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let commands = device.allocate_command_buffers(&one).unwrap();
            let change = |from, to| {
                let barrier = vk::ImageMemoryBarrier::default()
                    .image(self.image)
                    .subresource_range(self.range)
                    .src_access_mask(Access::MEMORY_WRITE)
                    .dst_access_mask(Access::MEMORY_READ | Access::MEMORY_WRITE)
                    .old_layout(from)
                    .new_layout(to);
                let (all, none) = (Stage::ALL_COMMANDS, vk::DependencyFlags::empty());
                device.cmd_pipeline_barrier(commands[0], all, all, none, &[], &[], &[barrier]);
            };
            device.begin_command_buffer(commands[0], &Default::default()).unwrap();
            change(Layout::UNDEFINED, Layout::TRANSFER_DST_OPTIMAL);
            device.cmd_copy_buffer_to_image(
                commands[0],
                self.staging,
                self.image,
                Layout::TRANSFER_DST_OPTIMAL,
                &regions,
            );
            change(Layout::TRANSFER_DST_OPTIMAL, Layout::SHADER_READ_ONLY_OPTIMAL);
            device.end_command_buffer(commands[0]).unwrap();
            let (queue, submission) =
                (self.gpu.queue(), vk::SubmitInfo::default().command_buffers(&commands));
            device.queue_submit(*queue, &[submission], vk::Fence::null()).unwrap();
            device.queue_wait_idle(*queue).unwrap();
            device.destroy_command_pool(pool, None);
        }
    }
}

impl Drop for OwnImage {
    fn drop(&mut self) {
        let device = self.gpu.device();
        // SAFETY: a stage waits for each frame that it draws.
        unsafe {
            device.destroy_image_view(self.view, None);
            device.destroy_image(self.image, None);
            device.destroy_buffer(self.staging, None);
        }
        for memory in std::mem::take(&mut self.memory) {
            self.gpu.host(1).allocator.lock().unwrap().free(memory).unwrap();
        }
    }
}
