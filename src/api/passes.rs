//! The calls for a host with more passes: a G-buffer, motion vectors and shadow maps.

use ash::vk;
use glam::Vec2;

use super::{Motes, Readback, ViewId};
use crate::{
    error::{Result, require},
    gpu::Target,
    render::{Camera, Casting, Optics, View, ViewOptions},
};

/// How particles cast their shadows in one frame of a shadow map.
#[doc = concat!("\n", include_str!("../../docs/passes.md"))]
#[derive(Clone, Copy, Debug)]
pub struct Shadow {
    /// The view in which the shadows are to be seen. It need not have begun.
    pub viewer: ViewId,
    /// That view's camera in this frame, which billboards go on facing.
    pub camera: Camera,
    /// Moves depths away from the light, whichever way they run, in the units of `vkCmdSetDepthBias`.
    pub constant_bias: f32,
    /// The same, times each polygon's change in depth from one pixel to the next.
    pub slope_bias: f32,
}

impl Motes {
    /// Adds a view whose [`draw_opaque`](Self::draw_opaque) goes into attachments like `opaque`, such
    /// as a G-buffer, and whose [`draw`](Self::draw) goes into attachments like `blended`.
    ///
    /// # Safety
    ///
    /// As for [`add_view`](Self::add_view), for both.
    pub unsafe fn add_view_with_passes(
        &mut self,
        opaque: Target,
        blended: Target,
        options: ViewOptions,
    ) -> Result<ViewId> {
        require(self.views.len() < Readback::MAX_VIEWS, "a system can have 255 views at most")?;
        let view = View::new(&self.device, self.frames.len(), [opaque, blended], options)?;
        let view = self.views.insert(view);
        self.publish_setups();
        Ok(view)
    }

    /// Says by how many pixels, right and down, a view's projection shifts its picture for TAA or an
    /// upscaler. From its next [`begin_view`](Self::begin_view), motion vectors leave that out.
    pub fn set_jitter(&mut self, view: ViewId, pixels: Vec2) -> Result<()> {
        require(pixels.is_finite(), "a jitter must be a finite number of pixels")?;
        self.view_mut(view)?.jitter = pixels;
        Ok(())
    }

    /// [`begin_view`](Self::begin_view) for a view that [draws only depth](Target::depth_only), from
    /// the camera of a `light`. Its [`draw_opaque`](Self::draw_opaque) then draws the very cut-outs
    /// and meshes that the viewer sees, and it needs no other call.
    ///
    /// # Safety
    ///
    /// As for `begin_view`.
    pub unsafe fn begin_shadow(
        &mut self,
        commands: vk::CommandBuffer,
        view: ViewId,
        light: &Camera,
        shadow: &Shadow,
    ) -> Result<()> {
        let (own, viewer) = (&self.view(view)?.setup, &self.view(shadow.viewer)?.setup);
        require(
            own.opaque.is_depth_only() && !own.blends(),
            "`begin_shadow` is for a view that draws only depth: add one with `Target::depth_only`",
        )?;
        let bias = [shadow.constant_bias, shadow.slope_bias];
        require(bias.iter().all(|it| it.is_finite()), "a shadow's biases must be finite")?;
        let casting = Casting {
            viewer: Optics::new(&shadow.camera, &[viewer.opaque])?,
            bias: bias.map(|it| if own.opaque.reversed_depth { -it } else { it }),
        };
        // SAFETY: the caller's promise is the same.
        unsafe { self.begin(commands, view, light, Some(casting)) }
    }
}
