//! The calls that record commands, in the order of a frame.

use std::{ffi::c_char, mem::MaybeUninit};

use motes::{Distorted, Result, SceneDepth};

use crate::{
    arguments::{given, handle, stated, text},
    cameras::MotesCamera,
    handles::{MotesSystem, MotesView},
    result::MotesResult,
    stats::pass_name,
    table::optional_key,
    vulkan::*,
};

/// Your depth buffer, lent for sampling in compute and fragment shaders.
#[repr(C)]
pub struct MotesSceneDepth {
    /// A single-sampled view of its depth aspect alone, with the same pixels as the target.
    pub view: VkImageView,
    /// Its layout while Motes' commands run. By default, `DEPTH_STENCIL_READ_ONLY_OPTIMAL`.
    pub layout: VkImageLayout,
}

impl MotesSceneDepth {
    fn read(&self) -> Result<SceneDepth> {
        let layout = stated(self.layout).unwrap_or(VkImageLayout::DEPTH_STENCIL_READ_ONLY_OPTIMAL);
        Ok(SceneDepth { view: handle("depth.view", self.view)?, layout })
    }
}

/// Starts a frame outside a render pass, and moves every instance on by `seconds`, or 0.25 at most.
/// The frame `frames_in_flight` before this one has finished.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_update(
    system: MotesSystem,
    commands: VkCommandBuffer,
    seconds: f64,
) -> MotesResult {
    // SAFETY: the host vouches for the command buffer, and for its earlier frames.
    system.call(|motes| unsafe { motes.update(handle("commands", commands)?, seconds) })
}

/// The same, with a depth buffer for `depth` colliders: the one that goes with the camera of the
/// view's last `motes_begin_view`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_update_in_scene(
    system: MotesSystem,
    commands: VkCommandBuffer,
    seconds: f64,
    view: MotesView,
    depth: Option<&MotesSceneDepth>,
) -> MotesResult {
    system.call(|motes| {
        let scene = (view.key()?, given("depth", depth)?.read()?);
        // SAFETY: as for `motes_update`, and the host vouches for the depth.
        unsafe { motes.update_in_scene(handle("commands", commands)?, seconds, Some(scene)) }
    })
}

/// Aims a view for this frame, outside a render pass.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_begin_view(
    system: MotesSystem,
    commands: VkCommandBuffer,
    view: MotesView,
    camera: Option<&MotesCamera>,
) -> MotesResult {
    system.call(|motes| {
        let camera = given("camera", camera)?.into();
        // SAFETY: the host vouches for the command buffer.
        unsafe { motes.begin_view(handle("commands", commands)?, view.key()?, &camera) }
    })
}

/// Draws a view's opaque meshes, cut-outs and background, inside a pass whose depth is writable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_draw_opaque(
    system: MotesSystem,
    commands: VkCommandBuffer,
    view: MotesView,
) -> MotesResult {
    // SAFETY: the host vouches for the command buffer and its pass.
    system.call(|motes| unsafe { motes.draw_opaque(handle("commands", commands)?, view.key()?) })
}

/// Orients, culls and sorts a view's blended particles, outside a render pass. `depth` has all the
/// opaque geometry. If it is null no particle is soft, and a target with depth takes the quad path.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_prepare(
    system: MotesSystem,
    commands: VkCommandBuffer,
    view: MotesView,
    depth: Option<&MotesSceneDepth>,
) -> MotesResult {
    system.call(|motes| {
        let depth = depth.map(MotesSceneDepth::read).transpose()?;
        // SAFETY: the host vouches for the command buffer and the depth.
        unsafe { motes.prepare(handle("commands", commands)?, view.key()?, depth) }
    })
}

/// Draws a view's blended particles and its foreground, inside a pass. It writes no depth.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_draw(
    system: MotesSystem,
    commands: VkCommandBuffer,
    view: MotesView,
) -> MotesResult {
    // SAFETY: the host vouches for the command buffer and its pass.
    system.call(|motes| unsafe { motes.draw(handle("commands", commands)?, view.key()?) })
}

/// Whether any instance distorts. If none does, leave out the view with `MOTES_SHADING_DISTORTION`.
#[unsafe(no_mangle)]
pub extern "C" fn motes_has_distortion(
    system: MotesSystem,
    out: Option<&mut MaybeUninit<bool>>,
) -> MotesResult {
    system.answer(out, |motes| Ok(motes.has_distortion()))
}

/// Your images from which a bent scene is drawn. Each has the same pixels as the target.
#[repr(C)]
pub struct MotesDistorted {
    /// The scene, as it would be with nothing bent.
    pub scene: VkImageView,
    /// What a view with `MOTES_SHADING_DISTORTION` has drawn.
    pub offsets: VkImageView,
    /// The layout of both. By default, `SHADER_READ_ONLY_OPTIMAL`.
    pub layout: VkImageLayout,
}

/// Fills a view's viewport with your scene, bent by the offsets. It comes just before `motes_draw`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_draw_distorted(
    system: MotesSystem,
    commands: VkCommandBuffer,
    view: MotesView,
    from: Option<&MotesDistorted>,
) -> MotesResult {
    system.call(|motes| {
        let from = given("from", from)?;
        let from = Distorted {
            scene: handle("from.scene", from.scene)?,
            offsets: handle("from.offsets", from.offsets)?,
            layout: stated(from.layout).unwrap_or(VkImageLayout::SHADER_READ_ONLY_OPTIMAL),
        };
        // SAFETY: the host vouches for the command buffer, its pass and the images.
        unsafe { motes.draw_distorted(handle("commands", commands)?, view.key()?, from) }
    })
}

/// Begins a pass of your own outside a render pass, which is labelled and timed like those of Motes.
/// Until it ends, Motes may only draw. `view` may be null. A process can have 1,024 such names.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_begin_pass(
    system: MotesSystem,
    commands: VkCommandBuffer,
    name: *const c_char,
    view: MotesView,
) -> MotesResult {
    // SAFETY: the host vouches for the pointer and the command buffer.
    system.call(|motes| unsafe {
        let name = pass_name(text("name", name)?)?;
        motes.begin_pass(handle("commands", commands)?, name, optional_key(view.id))
    })
}

/// Ends that pass, in the same command buffer and outside a render pass.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_end_pass(
    system: MotesSystem,
    commands: VkCommandBuffer,
) -> MotesResult {
    // SAFETY: the host vouches for the command buffer.
    system.call(|motes| unsafe { motes.end_pass(handle("commands", commands)?) })
}

/// Says that the frame being recorded will never be submitted. Every instance starts again.
#[unsafe(no_mangle)]
pub extern "C" fn motes_abandon_frame(system: MotesSystem) -> MotesResult {
    system.call(|motes| motes.abandon_frame())
}

/// Says that every frame so far has finished. That brings what is read back up to the last frame,
/// and frees what past frames held.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_frames_finished(system: MotesSystem) -> MotesResult {
    // SAFETY: the host has just said so.
    system.call(|motes| unsafe { motes.frames_finished() })
}
