//! The calls for particles that bend the scene.

use ash::vk;

use super::{Motes, ViewId};
use crate::{
    error::Result,
    frame,
    render::{Distorted, Progress},
};

impl Motes {
    /// Whether any instance is of an effect that [distorts](crate::effect::Blend::Distort). If none
    /// is, a host leaves out its [`Shading::Distortion`](crate::Shading::Distortion) view and
    /// [`draw_distorted`](Self::draw_distorted).
    pub fn has_distortion(&self) -> bool {
        let (effects, instances) = (&self.scene.effects, &self.scene.simulation.schedule.instances);
        // A replacement takes over at the next update.
        let replacements = self.scene.replacements.iter().map(|(id, effect)| (*id, effect));
        let mut distorting = effects.iter().chain(replacements).filter(|(_, it)| it.offer.distorts);
        distorting.any(|(id, _)| instances.values().any(|instance| instance.effect == id))
    }

    /// Fills a view's viewport with the host's scene, bent by the offsets. It comes before
    /// [`draw`](Self::draw), so that no particle in front is bent. With the depth that
    /// [`prepare`](Self::prepare) was given, nor is anything else.
    ///
    /// # Safety
    ///
    /// As for [`draw`](Self::draw). Fragment shaders can sample both images, and neither is attached.
    pub unsafe fn draw_distorted(
        &mut self,
        commands: vk::CommandBuffer,
        view: ViewId,
        from: Distorted,
    ) -> Result<()> {
        let order = "`draw_distorted` comes after the view's `prepare`";
        self.expect(view, |progress| progress == Progress::Prepared, order)?;
        let (frame, _) = &mut self.frames[self.current];
        // SAFETY: the caller vouches for the command buffer.
        let mut recorder =
            unsafe { self.loader.recorder(frame, commands, self.profiling, Some(view)) };
        frame::draw_distorted(&mut recorder, &self.views[view], from)
    }
}
