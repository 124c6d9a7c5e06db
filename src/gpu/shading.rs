//! What a host's shading hook adds to pipelines and to commands: its code, and descriptor set 2.

use ash::vk;

use crate::{
    compile::code::ShadingHook,
    error::{Result, require},
};

/// Names a hook that [`Pipelines`](super::Pipelines) holds, and says what it does.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Hooking {
    pub id: u64,
    pub has_fog: bool,
    pub has_shadows: bool,
    /// Null if it has no descriptors.
    pub layout: vk::DescriptorSetLayout,
}

impl Hooking {
    pub fn new(hook: &ShadingHook, layout: vk::DescriptorSetLayout) -> Result<Self> {
        let ShadingHook { id, has_fog, has_shadows, has_descriptors, .. } = *hook;
        let none = vk::DescriptorSetLayout::null();
        require(
            layout != none || !has_descriptors,
            "this shading hook has descriptors, so it needs the layout of their set",
        )?;
        Ok(Self { id, has_fog, has_shadows, layout: if has_descriptors { layout } else { none } })
    }

    pub fn needs_set(&self) -> bool {
        self.layout != vk::DescriptorSetLayout::null()
    }
}

/// The host's descriptor set, with its dynamic offsets.
#[derive(Clone, Copy, Default)]
pub struct HostSet {
    pub raw: vk::DescriptorSet,
    offsets: [u32; Self::MAX_OFFSETS],
    count: usize,
}

impl HostSet {
    const MAX_OFFSETS: usize = 16;

    pub fn new(raw: vk::DescriptorSet, offsets: &[u32]) -> Result<Self> {
        let count = offsets.len();
        require(count <= Self::MAX_OFFSETS, "a shading hook can have 16 dynamic offsets at most")?;
        let mut set = Self { raw, count, ..Self::default() };
        set.offsets[..count].copy_from_slice(offsets);
        Ok(set)
    }

    pub fn offsets(&self) -> &[u32] {
        &self.offsets[..self.count]
    }
}
