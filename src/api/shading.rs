//! A host's own fog and shadows, for each view.

use ash::vk;

use super::{Motes, ViewId};
use crate::{
    compile::code::ShadingHook,
    error::{Error, Result},
    gpu::{Hooking, HostSet},
};

impl Motes {
    /// Gives a view's particles the host's fog and shadows, or none, from its next
    /// [`begin_view`](Self::begin_view). With the hook comes the layout of its descriptor set, which
    /// may be null if it has no descriptors.
    ///
    /// A new hook needs new pipelines, which [`Loader::warm_up`](super::Loader::warm_up) builds.
    ///
    /// # Safety
    ///
    /// The hook is valid SPIR-V, writes to no descriptor, and needs only features that are enabled.
    /// The layout has all its descriptors, for the compute, vertex and fragment stages. It is this
    /// device's, and outlives the system and its [`Loader`](super::Loader)s.
    pub unsafe fn set_shading_hook(
        &mut self,
        view: ViewId,
        hook: Option<(&ShadingHook, vk::DescriptorSetLayout)>,
    ) -> Result<()> {
        let view = self.views.get_mut(view).ok_or(Error::Stale("view"))?;
        let hooking = hook.map(|(hook, layout)| Hooking::new(hook, layout)).transpose()?;
        if hooking == view.wanted_hook {
            return Ok(());
        }
        if hooking.map(|it| it.layout) != view.wanted_hook.map(|it| it.layout) {
            view.wanted_set = HostSet::default();
        }
        hook.inspect(|(hook, _)| self.loader.0.pipelines.hold_hook(hook));
        self.has_lost_hooks |= std::mem::replace(&mut view.wanted_hook, hooking).is_some();
        self.publish_setups();
        Ok(())
    }

    /// Gives a view's shading hook its descriptor set, from its next [`begin_view`](Self::begin_view).
    /// The set stays until another is bound, or the hook's layout changes.
    ///
    /// # Safety
    ///
    /// The set is of the hook's layout, and the offsets are valid for its dynamic descriptors. It and
    /// all that it names are ready for shaders to read, in each frame that uses it, from the view's
    /// `begin_view` to its [`draw`](Self::draw).
    pub unsafe fn bind_shading_set(
        &mut self,
        view: ViewId,
        set: vk::DescriptorSet,
        dynamic_offsets: &[u32],
    ) -> Result<()> {
        let view = self.view_mut(view)?;
        view.wanted_set = HostSet::new(set, dynamic_offsets)?;
        Ok(())
    }

    /// Gives up the hooks that no view has any more, and their pipelines. No view has begun.
    pub(super) fn retire_hooks(&mut self) {
        if std::mem::take(&mut self.has_lost_hooks) {
            let held = Vec::from_iter(self.views.values().filter_map(|view| view.wanted_hook));
            self.frames[self.current].0.retire(self.loader.retire_hooks(&held));
        }
    }
}
