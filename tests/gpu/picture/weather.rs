//! A host's descriptor set for `shaders/tests/test_shading.comp`, and that hook in double precision.

use motes::{
    ShadingHook,
    ash::vk::{self, DescriptorType as Type},
    glam::{DVec3, UVec2, Vec3, Vec4},
    gpu_allocator::{
        MemoryLocation,
        vulkan::{Allocation, AllocationCreateDesc, AllocationScheme},
    },
    headless::Gpu,
};

use super::{lent::image::OwnImage, stage::Stage};
use crate::reference::{Eye, Fog};

pub const SPIRV: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/spirv/test_shading.comp.spv"));

/// A uniform block's bytes, at the greatest alignment that a device may ask for.
const BLOCK: usize = 256;

#[derive(Clone, Copy, Default)]
pub struct Weather {
    pub extinction: Vec3,
    pub fog_color: Vec3,
    /// The host's light that the roof keeps out.
    pub shadowed: u32,
}

impl Weather {
    pub fn fog(&self, eye: &Eye, point: DVec3) -> Fog {
        let thickness = point.distance(eye.position) * (-0.1 * point.y).exp();
        let transmittance = (-self.extinction.as_dvec3() * thickness).exp();
        Fog { transmittance, scattered: self.fog_color.as_dvec3() * (1.0 - transmittance) }
    }
}

pub struct Sky {
    pub layout: vk::DescriptorSetLayout,
    pub set: vk::DescriptorSet,
    pool: vk::DescriptorPool,
    sampler: vk::Sampler,
    uniforms: vk::Buffer,
    memory: Allocation,
    _roof: OwnImage,
    gpu: Gpu,
}

impl Sky {
    /// It has a roof at a height of 1 m over the left half of the world.
    pub fn new(gpu: &Gpu) -> Self {
        let roof = OwnImage::new(gpu, UVec2::splat(2), 1);
        roof.paint(|_, at| Vec4::splat(if at.x == 0 { 1.0 } else { -99.0 }));
        let kinds = [Type::UNIFORM_BUFFER_DYNAMIC, Type::COMBINED_IMAGE_SAMPLER];
        let stages = vk::ShaderStageFlags::COMPUTE | vk::ShaderStageFlags::ALL_GRAPHICS;
        let bindings = [0, 1].map(|number| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(number)
                .descriptor_type(kinds[number as usize])
                .descriptor_count(1)
                .stage_flags(stages)
        });
        let sizes = kinds.map(|ty| vk::DescriptorPoolSize { ty, descriptor_count: 1 });
        let device = gpu.device();
        // SAFETY: the buffer has memory that was allocated to its requirements, and the set is new.
        unsafe {
            let info = vk::BufferCreateInfo::default()
                .size(2 * BLOCK as u64)
                .usage(vk::BufferUsageFlags::UNIFORM_BUFFER);
            let uniforms = device.create_buffer(&info, None).unwrap();
            let description = AllocationCreateDesc {
                name: "host",
                requirements: device.get_buffer_memory_requirements(uniforms),
                location: MemoryLocation::CpuToGpu,
                linear: true,
                allocation_scheme: AllocationScheme::GpuAllocatorManaged,
            };
            let memory = gpu.host(1).allocator.lock().unwrap().allocate(&description).unwrap();
            device.bind_buffer_memory(uniforms, memory.memory(), memory.offset()).unwrap();
            let sampler = device.create_sampler(&Default::default(), None).unwrap();

            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let layouts = [device.create_descriptor_set_layout(&info, None).unwrap()];
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let pool = device.create_descriptor_pool(&info, None).unwrap();
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool);
            let set = device.allocate_descriptor_sets(&info.set_layouts(&layouts)).unwrap()[0];

            let buffer = [vk::DescriptorBufferInfo { buffer: uniforms, offset: 0, range: 64 }];
            let image_layout = vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL;
            let image = [vk::DescriptorImageInfo { sampler, image_view: roof.view, image_layout }];
            let write = vk::WriteDescriptorSet::default().dst_set(set);
            let writes = [
                write.descriptor_type(kinds[0]).buffer_info(&buffer),
                write.dst_binding(1).descriptor_type(kinds[1]).image_info(&image),
            ];
            device.update_descriptor_sets(&writes, &[]);
            let ([layout], gpu) = (layouts, gpu.clone());
            Self { layout, set, pool, sampler, uniforms, memory, _roof: roof, gpu }
        }
    }

    /// Puts the hook on the stage's view. The stage must go before the sky does.
    pub fn cover(&self, stage: &mut Stage) {
        let (hook, view) = (ShadingHook::from_spirv(SPIRV).unwrap(), stage.renderer.views[0].0);
        // SAFETY: shaderc wrote it, and the layout has its two descriptors.
        unsafe { stage.renderer.motes.set_shading_hook(view, Some((&hook, self.layout))).unwrap() };
    }

    /// Gives the stage's view `weather`, from the second of two blocks.
    pub fn show(&mut self, stage: &mut Stage, weather: Weather, eye: &Eye) {
        let vectors = [eye.position.as_vec3(), weather.extinction, weather.fog_color];
        let floats = vectors.into_iter().flat_map(|vector| vector.extend(0.0).to_array());
        let words = floats.map(f32::to_bits).chain([weather.shadowed]);
        let bytes = Vec::from_iter(words.flat_map(u32::to_ne_bytes));
        self.memory.mapped_slice_mut().unwrap()[BLOCK..][..bytes.len()].copy_from_slice(&bytes);
        let view = stage.renderer.views[0].0;
        // SAFETY: the stage waits for each frame, and the block lies within the buffer.
        unsafe { stage.renderer.motes.bind_shading_set(view, self.set, &[BLOCK as u32]).unwrap() };
    }
}

impl Drop for Sky {
    fn drop(&mut self) {
        let device = self.gpu.device();
        // SAFETY: a stage waits for each frame that it draws.
        unsafe {
            device.destroy_descriptor_pool(self.pool, None);
            device.destroy_descriptor_set_layout(self.layout, None);
            device.destroy_sampler(self.sampler, None);
            device.destroy_buffer(self.uniforms, None);
        }
        let memory = std::mem::take(&mut self.memory);
        self.gpu.host(1).allocator.lock().unwrap().free(memory).unwrap();
    }
}
