//! Adding, changing and removing views.

use super::{Motes, ViewId};
use crate::{
    error::{Error, Result},
    gpu::{Target, lock},
    render::{View, ViewOptions},
};

impl Motes {
    pub(super) fn view(&self, id: ViewId) -> Result<&View> {
        self.views.get(id).ok_or(Error::Stale("view"))
    }

    pub(super) fn view_mut(&mut self, id: ViewId) -> Result<&mut View> {
        self.views.get_mut(id).ok_or(Error::Stale("view"))
    }

    /// Adds a view that draws into attachments like `target`.
    ///
    /// # Safety
    ///
    /// The device can draw and blend into such attachments. Their render pass outlives the view;
    /// without one, dynamic rendering is enabled.
    pub unsafe fn add_view(&mut self, target: Target, options: ViewOptions) -> Result<ViewId> {
        // SAFETY: the caller's promise is the same.
        unsafe { self.add_view_with_passes(target, target, options) }
    }

    /// Removes a view. Its memory is freed when its last frame has finished.
    pub fn remove_view(&mut self, view: ViewId) -> Result<()> {
        let view = self.views.remove(view).ok_or(Error::Stale("view"))?;
        self.publish_setups();
        self.has_lost_hooks |= view.wanted_hook.is_some();
        let (frame, _) = &mut self.frames[self.current];
        for subpass in view.setup.subpasses() {
            if self.views.values().flat_map(|other| other.setup.subpasses()).all(|it| it != subpass)
            {
                frame.retire(self.loader.retire_subpass(subpass));
            }
        }
        frame.retire(view);
        Ok(())
    }

    /// A view's options.
    pub fn view_options(&self, view: ViewId) -> Result<ViewOptions> {
        Ok(self.view(view)?.wanted)
    }

    /// Changes a view's options, from its next [`begin_view`](Self::begin_view).
    pub fn set_view_options(&mut self, view: ViewId, options: ViewOptions) -> Result<()> {
        View::check(&self.device, &options)?;
        self.view_mut(view)?.wanted = options;
        self.publish_setups();
        Ok(())
    }

    /// The attachments into which a view draws.
    pub(crate) fn view_target(&self, view: ViewId) -> Result<Target> {
        Ok(self.view(view)?.setup.target)
    }

    /// Tells the loaders which views to build pipelines for.
    pub(super) fn publish_setups(&self) {
        let mut setups = lock(&self.loader.0.setups);
        setups.clear();
        setups.extend(self.views.values().map(View::next_setup));
    }
}
