//! Descriptor layouts, and sets that last for one frame.
//!
//! Set 0 is the scene, and is the same for every pipeline. Set 1 is a pass's own, and takes its
//! layout from what the pass's shaders use. Set 2 is the host's, for its shading hook.

use std::sync::Arc;

use ash::vk::{self, DescriptorType as Type, ShaderStageFlags as Stage};

use super::{Buffer, Device, Pool};
use crate::{error::Result, layout::glsl::*};

/// What one binding points at, and how a shader sees it.
#[derive(Clone, Copy)]
pub enum Binding<'a> {
    Uniform(vk::DescriptorBufferInfo),
    Range(vk::DescriptorBufferInfo),
    Buffer(&'a Buffer),
    /// Read through its texel view.
    Texels(&'a Buffer),
    /// Written through it.
    StorageTexels(&'a Buffer),
    Pool(&'a Pool),
    PoolTexels(&'a Pool),
    Image(vk::ImageView, vk::ImageLayout),
    Sampled(vk::DescriptorImageInfo),
}

/// Bindings, each with its number.
pub type Bindings<'a> = [(u32, Binding<'a>)];

/// A binding's number, type and length.
pub type Slot = (u32, Type, u32);

fn slot(&(number, binding): &(u32, Binding)) -> Slot {
    let (kind, count) = match binding {
        Binding::Uniform(_) => (Type::UNIFORM_BUFFER, 1),
        Binding::Range(_) | Binding::Buffer(_) => (Type::STORAGE_BUFFER, 1),
        Binding::Texels(_) => (Type::UNIFORM_TEXEL_BUFFER, 1),
        Binding::StorageTexels(_) => (Type::STORAGE_TEXEL_BUFFER, 1),
        Binding::Pool(_) => (Type::STORAGE_BUFFER, MAX_CHUNKS),
        Binding::PoolTexels(_) => (Type::UNIFORM_TEXEL_BUFFER, MAX_CHUNKS),
        Binding::Image(..) => (Type::SAMPLED_IMAGE, 1),
        Binding::Sampled(_) => (Type::COMBINED_IMAGE_SAMPLER, 1),
    };
    (number, kind, count)
}

fn stages_at(device: &Device, point: vk::PipelineBindPoint) -> Stage {
    match point {
        vk::PipelineBindPoint::COMPUTE => Stage::COMPUTE,
        _ if device.mesh.is_some() => Stage::VERTEX | Stage::FRAGMENT | Stage::MESH_EXT,
        _ => Stage::VERTEX | Stage::FRAGMENT,
    }
}

pub struct SetLayout {
    raw: vk::DescriptorSetLayout,
    slots: Vec<Slot>,
    device: Arc<Device>,
}

impl SetLayout {
    pub fn scene(device: &Arc<Device>, slots: &[Slot]) -> Result<Self> {
        let stages = stages_at(device, vk::PipelineBindPoint::GRAPHICS) | Stage::COMPUTE;
        Self::new(device, slots, stages)
    }

    fn new(device: &Arc<Device>, slots: &[Slot], stages: Stage) -> Result<Self> {
        let describe = |(number, kind, count)| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(number)
                .descriptor_type(kind)
                .descriptor_count(count)
                .stage_flags(stages)
        };
        let bindings: Vec<_> = slots.iter().copied().map(describe).collect();
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        // SAFETY: the device is alive.
        let raw = unsafe { device.raw.create_descriptor_set_layout(&info, None)? };
        Ok(Self { raw, slots: slots.to_vec(), device: device.clone() })
    }
}

impl Drop for SetLayout {
    fn drop(&mut self) {
        // SAFETY: dropped with the whole system, after its last frame has finished.
        unsafe { self.device.raw.destroy_descriptor_set_layout(self.raw, None) };
    }
}

/// The layout of one pass's pipelines.
pub struct PassLayout {
    pub raw: vk::PipelineLayout,
    /// Those that its push constants reach. lavapipe crashes if that is one with no pipeline.
    pub stages: Stage,
    pub own: SetLayout,
    pub has_host_set: bool,
}

impl PassLayout {
    /// The `host`'s layout is null if it has no set.
    pub fn new(
        scene: &SetLayout,
        point: vk::PipelineBindPoint,
        slots: &[Slot],
        host: vk::DescriptorSetLayout,
    ) -> Result<Self> {
        let device = &scene.device;
        let stages = stages_at(device, point);
        let own = SetLayout::new(device, slots, stages)?;
        let (sets, push) = (
            [scene.raw, own.raw, host],
            [vk::PushConstantRange::default().stage_flags(stages).size(128)],
        );
        let has_host_set = host != vk::DescriptorSetLayout::null();
        let sets = &sets[..2 + usize::from(has_host_set)];
        let info =
            vk::PipelineLayoutCreateInfo::default().set_layouts(sets).push_constant_ranges(&push);
        // SAFETY: the set layouts are this device's.
        let raw = unsafe { device.raw.create_pipeline_layout(&info, None)? };
        Ok(Self { raw, stages, own, has_host_set })
    }
}

impl Drop for PassLayout {
    fn drop(&mut self) {
        // SAFETY: dropped with the whole system, after its last frame has finished.
        unsafe { self.own.device.raw.destroy_pipeline_layout(self.raw, None) };
    }
}

/// Hands out one frame's descriptor sets, from as many pools as that takes.
pub struct Sets {
    pools: Vec<vk::DescriptorPool>,
    taken: u32,
    device: Arc<Device>,
}

impl Sets {
    const PER_POOL: u32 = 64;
    /// The most descriptors of each type in any set.
    const MOST: [(Type, u32); 6] = [
        (Type::UNIFORM_BUFFER, 1),
        (Type::STORAGE_BUFFER, MAX_CHUNKS + 6),
        (Type::UNIFORM_TEXEL_BUFFER, MAX_CHUNKS + 4),
        (Type::STORAGE_TEXEL_BUFFER, 4),
        (Type::SAMPLED_IMAGE, 3),
        (Type::COMBINED_IMAGE_SAMPLER, IMAGE_SLOTS + 2),
    ];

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

    /// A new set of this layout. Bindings that it has no slot for are passed over.
    pub fn make(
        &mut self,
        layout: &SetLayout,
        bindings: &[&Bindings],
    ) -> Result<vk::DescriptorSet> {
        let raw = self.allocate(layout.raw)?;
        for numbered in bindings.iter().copied().flatten() {
            let (number, kind, count) = slot(numbered);
            if !layout.slots.contains(&(number, kind, count)) {
                continue;
            }
            let mut buffers = [vk::DescriptorBufferInfo::default(); MAX_CHUNKS as usize];
            let mut views = [vk::BufferView::null(); MAX_CHUNKS as usize];
            let mut image = [vk::DescriptorImageInfo::default()];
            let mut point_at = |chunks: &[Buffer]| {
                for i in 0..count as usize {
                    let chunk = chunks.get(i).unwrap_or(&chunks[0]);
                    buffers[i] = buffers[i].buffer(chunk.raw).range(vk::WHOLE_SIZE);
                    views[i] = chunk.view;
                }
            };
            match numbered.1 {
                Binding::Buffer(buffer)
                | Binding::Texels(buffer)
                | Binding::StorageTexels(buffer) => point_at(std::slice::from_ref(buffer)),
                Binding::Pool(pool) | Binding::PoolTexels(pool) => point_at(&pool.chunks),
                Binding::Uniform(range) | Binding::Range(range) => buffers[0] = range,
                Binding::Sampled(info) => image[0] = info,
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
            let sizes = Self::MOST
                .map(|(ty, n)| vk::DescriptorPoolSize { ty, descriptor_count: n * Self::PER_POOL });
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
