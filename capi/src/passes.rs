//! The calls for a host with motion vectors and shadow maps.

use motes::{Shadow, glam::vec2};

use crate::{
    arguments::{given, handle},
    cameras::MotesCamera,
    handles::{MotesSystem, MotesView},
    result::MotesResult,
    vulkan::VkCommandBuffer,
};

/// Says by how many pixels a view's projection shifts its picture for TAA or an upscaler. From its
/// next `motes_begin_view`, motion vectors leave that out.
#[unsafe(no_mangle)]
pub extern "C" fn motes_set_jitter(
    system: MotesSystem,
    view: MotesView,
    right: f32,
    down: f32,
) -> MotesResult {
    system.call(|motes| motes.set_jitter(view.key()?, vec2(right, down)))
}

/// How particles cast their shadows in one frame of a shadow map.
#[repr(C)]
pub struct MotesShadow {
    /// The view in which the shadows are to be seen. It need not have begun.
    pub viewer: MotesView,
    /// That view's camera in this frame, which billboards go on facing.
    pub camera: MotesCamera,
    /// Moves depths away from the light, whichever way they run, as `vkCmdSetDepthBias` counts.
    pub constant_bias: f32,
    /// The same, times each polygon's change in depth from one pixel to the next.
    pub slope_bias: f32,
}

/// `motes_begin_view` for a view that draws only depth, from the camera of a `light`. Its
/// `motes_draw_opaque` then draws the very cut-outs and meshes that the viewer sees.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_begin_shadow(
    system: MotesSystem,
    commands: VkCommandBuffer,
    view: MotesView,
    light: Option<&MotesCamera>,
    shadow: Option<&MotesShadow>,
) -> MotesResult {
    system.call(|motes| {
        let &MotesShadow { viewer, ref camera, constant_bias, slope_bias } =
            given("shadow", shadow)?;
        let shadow =
            Shadow { viewer: viewer.key()?, camera: camera.into(), constant_bias, slope_bias };
        let light = given("light", light)?.into();
        // SAFETY: the host vouches for the command buffer.
        unsafe { motes.begin_shadow(handle("commands", commands)?, view.key()?, &light, &shadow) }
    })
}
