//! A host's own fog and shadows.

use std::ffi::c_void;

use motes::ShadingHook;

use crate::{
    arguments::{array, handle},
    handles::{MotesSystem, MotesView},
    result::MotesResult,
    vulkan::*,
};

/// Gives a view's particles your fog and shadows, from its next `motes_begin_view`. docs/shading.md
/// says how to make the `size` bytes of SPIR-V; with none, the view has no hook.
///
/// `layout` is that of the hook's descriptor set, and outlives the system. It may be null if the
/// hook has no descriptors.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_set_shading_hook(
    system: MotesSystem,
    view: MotesView,
    spirv: *const c_void,
    size: usize,
    layout: VkDescriptorSetLayout,
) -> MotesResult {
    // SAFETY: the host vouches for the pointer, the code and the layout.
    system.call(|motes| unsafe {
        let spirv = array("spirv", spirv.cast(), size)?;
        let hook = (size > 0).then(|| ShadingHook::from_spirv(spirv)).transpose()?;
        motes.set_shading_hook(view.key()?, hook.as_ref().map(|hook| (hook, layout)))
    })
}

/// Gives a view's shading hook its descriptor set, with any dynamic offsets, from its next
/// `motes_begin_view`. It stays until another is bound, or the hook's layout changes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_bind_shading_set(
    system: MotesSystem,
    view: MotesView,
    set: VkDescriptorSet,
    dynamic_offsets: *const u32,
    offset_count: u32,
) -> MotesResult {
    // SAFETY: the host vouches for the pointer and the set.
    system.call(|motes| unsafe {
        let offsets = array("dynamic_offsets", dynamic_offsets, offset_count as usize)?;
        motes.bind_shading_set(view.key()?, handle("set", set)?, offsets)
    })
}
