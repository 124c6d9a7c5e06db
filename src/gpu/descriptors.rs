//! One layout for every pipeline, and descriptor sets that last for one frame.

use std::sync::Arc;

use ash::vk::{self, DescriptorType as Type};

use super::{Buffer, Device, Pool};
use crate::{Result, layout::glsl::*};

/// What one binding points at.
#[derive(Clone, Copy)]
pub enum Binding<'a> {
    /// The whole buffer, or its texel view, as the binding's type requires.
    Buffer(&'a Buffer),
    Range(vk::DescriptorBufferInfo),
    Pool(&'a Pool),
    Image(vk::ImageView, vk::ImageLayout),
    Sampled(vk::DescriptorImageInfo),
}

/// The number, type and length of each binding of set 0, in order.
const BINDINGS: [(u32, Type, u32); 21] = [
    (BIND_VIEW, Type::UNIFORM_BUFFER, 1),
    (BIND_EMITTERS, Type::STORAGE_BUFFER, 1),
    (BIND_TABLES, Type::UNIFORM_TEXEL_BUFFER, 1),
    (BIND_TEXELS, Type::UNIFORM_TEXEL_BUFFER, 1),
    (BIND_STATES, Type::STORAGE_BUFFER, MAX_CHUNKS),
    (BIND_STATE_TEXELS, Type::UNIFORM_TEXEL_BUFFER, MAX_CHUNKS),
    (BIND_RECORDS, Type::STORAGE_BUFFER, MAX_CHUNKS),
    (BIND_RECORD_TEXELS, Type::UNIFORM_TEXEL_BUFFER, MAX_CHUNKS),
    (BIND_CONTROL, Type::STORAGE_BUFFER, 1),
    (BIND_PAIRS, Type::STORAGE_TEXEL_BUFFER, 1),
    (BIND_PAIR_TEXELS, Type::UNIFORM_TEXEL_BUFFER, 1),
    (BIND_COUNTS, Type::STORAGE_TEXEL_BUFFER, 1),
    (BIND_SPRITES, Type::STORAGE_BUFFER, 1),
    (BIND_SPRITE_TEXELS, Type::UNIFORM_TEXEL_BUFFER, 1),
    (BIND_LIGHT, Type::STORAGE_BUFFER, 1),
    (BIND_LIGHT_TEXELS, Type::UNIFORM_TEXEL_BUFFER, 1),
    (BIND_CARRY, Type::STORAGE_BUFFER, 1),
    (BIND_CARRY_TEXELS, Type::UNIFORM_TEXEL_BUFFER, 1),
    (BIND_LAYER, Type::STORAGE_IMAGE, 1),
    (BIND_DEPTH, Type::SAMPLED_IMAGE, 1),
    (BIND_ATLAS, Type::COMBINED_IMAGE_SAMPLER, 1),
];

/// The one binding of set 1.
const JOBS: [(u32, Type, u32); 1] = [(0, Type::STORAGE_BUFFER, 1)];

/// The bindings of each set.
const SETS: [&[(u32, Type, u32)]; 2] = [&BINDINGS, &JOBS];

pub struct Layout {
    /// For graphics and for compute, with the stages that their push constants reach. They are two
    /// because lavapipe crashes if constants reach a stage that has no pipeline.
    pipelines: [(vk::PipelineLayout, vk::ShaderStageFlags); 2],
    sets: [vk::DescriptorSetLayout; 2],
    device: Arc<Device>,
}

impl Layout {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        use vk::ShaderStageFlags as Stage;
        let mesh = if device.mesh.is_some() { Stage::MESH_EXT } else { Stage::empty() };
        let graphics = Stage::VERTEX | Stage::FRAGMENT | mesh;
        let pipelines =
            [graphics, Stage::COMPUTE].map(|stages| (vk::PipelineLayout::null(), stages));
        let mut layout = Self { pipelines, sets: Default::default(), device: device.clone() };
        for (set, bindings) in layout.sets.iter_mut().zip(SETS) {
            let describe = |&(number, kind, count)| {
                vk::DescriptorSetLayoutBinding::default()
                    .binding(number)
                    .descriptor_type(kind)
                    .descriptor_count(count)
                    .stage_flags(graphics | Stage::COMPUTE)
            };
            let bindings: Vec<_> = bindings.iter().map(describe).collect();
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            // SAFETY: the device is alive.
            *set = unsafe { device.raw.create_descriptor_set_layout(&info, None)? };
        }
        for (raw, stages) in &mut layout.pipelines {
            let push = [vk::PushConstantRange::default().stage_flags(*stages).size(128)];
            let info = vk::PipelineLayoutCreateInfo::default()
                .set_layouts(&layout.sets)
                .push_constant_ranges(&push);
            // SAFETY: the set layouts were just made on this device.
            *raw = unsafe { device.raw.create_pipeline_layout(&info, None)? };
        }
        Ok(layout)
    }

    pub fn at(&self, point: vk::PipelineBindPoint) -> (vk::PipelineLayout, vk::ShaderStageFlags) {
        self.pipelines[usize::from(point == vk::PipelineBindPoint::COMPUTE)]
    }
}

impl Drop for Layout {
    fn drop(&mut self) {
        // SAFETY: dropped with the whole system, after its last frame has finished.
        unsafe {
            for (raw, _) in self.pipelines {
                self.device.raw.destroy_pipeline_layout(raw, None);
            }
            for set in self.sets {
                self.device.raw.destroy_descriptor_set_layout(set, None);
            }
        }
    }
}

/// Hands out one frame's descriptor sets, from as many pools as that takes.
pub struct Sets {
    pools: Vec<vk::DescriptorPool>,
    taken: u32,
    device: Arc<Device>,
}

impl Sets {
    const PER_POOL: u32 = 32;

    pub fn new(device: &Arc<Device>) -> Self {
        Self { pools: Vec::new(), taken: 0, device: device.clone() }
    }

    /// Takes back every set. Their frame has finished.
    pub fn reset(&mut self) -> Result<()> {
        for &pool in &self.pools[..self.taken.div_ceil(Self::PER_POOL) as usize] {
            // SAFETY: no pending command uses the pool's sets.
            unsafe {
                self.device
                    .raw
                    .reset_descriptor_pool(pool, vk::DescriptorPoolResetFlags::empty())?
            };
        }
        self.taken = 0;
        Ok(())
    }

    /// A new set number `set`. Bindings that no pipeline will use may be left out.
    pub fn make(
        &mut self,
        layout: &Layout,
        set: usize,
        bindings: &[&[(u32, Binding)]],
    ) -> Result<vk::DescriptorSet> {
        let raw = self.allocate(layout.sets[set])?;
        for &(number, binding) in bindings.iter().copied().flatten() {
            let (_, kind, count) = SETS[set][number as usize];
            let mut buffers = [vk::DescriptorBufferInfo::default(); MAX_CHUNKS as usize];
            let mut views = [vk::BufferView::null(); MAX_CHUNKS as usize];
            let mut image = [vk::DescriptorImageInfo::default()];
            let mut point_at = |chunks: &[Buffer]| {
                for i in 0..count as usize {
                    let chunk = chunks.get(i).unwrap_or(&chunks[0]);
                    buffers[i] = vk::DescriptorBufferInfo {
                        buffer: chunk.raw,
                        offset: 0,
                        range: vk::WHOLE_SIZE,
                    };
                    views[i] = chunk.view;
                }
            };
            match binding {
                Binding::Buffer(buffer) => point_at(std::slice::from_ref(buffer)),
                Binding::Pool(pool) => point_at(&pool.chunks),
                Binding::Sampled(info) => image[0] = info,
                Binding::Range(range) => buffers[0] = range,
                Binding::Image(view, layout) => {
                    image[0] = image[0].image_view(view).image_layout(layout)
                }
            }
            // Vulkan reads whichever of the three arrays the type calls for.
            let write = vk::WriteDescriptorSet::default()
                .dst_set(raw)
                .dst_binding(number)
                .descriptor_type(kind)
                .image_info(&image)
                .texel_buffer_view(&views[..count as usize])
                .buffer_info(&buffers[..count as usize]);
            // SAFETY: the set is new, so no command uses it yet.
            unsafe { self.device.raw.update_descriptor_sets(&[write], &[]) };
        }
        Ok(raw)
    }

    fn allocate(&mut self, layout: vk::DescriptorSetLayout) -> Result<vk::DescriptorSet> {
        let pool = (self.taken / Self::PER_POOL) as usize;
        if pool == self.pools.len() {
            let sizes = BINDINGS.map(|(_, ty, n)| vk::DescriptorPoolSize {
                ty,
                descriptor_count: n * Self::PER_POOL,
            });
            let info =
                vk::DescriptorPoolCreateInfo::default().max_sets(Self::PER_POOL).pool_sizes(&sizes);
            // SAFETY: the device is alive.
            self.pools.push(unsafe { self.device.raw.create_descriptor_pool(&info, None)? });
        }
        let layouts = [layout];
        let info = vk::DescriptorSetAllocateInfo::default()
            .descriptor_pool(self.pools[pool])
            .set_layouts(&layouts);
        let mut set = vk::DescriptorSet::null();
        let device = &self.device.raw;
        // SAFETY: one set is asked for, and `set` has room for it. ash's wrapper would allocate a Vec.
        unsafe {
            (device.fp_v1_0().allocate_descriptor_sets)(device.handle(), &info, &mut set)
                .result()?
        };
        self.taken += 1;
        Ok(set)
    }
}

impl Drop for Sets {
    fn drop(&mut self) {
        for &pool in &self.pools {
            // SAFETY: dropped with the whole system, after its last frame has finished.
            unsafe { self.device.raw.destroy_descriptor_pool(pool, None) };
        }
    }
}
