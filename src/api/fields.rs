//! The host's own fields.

use super::Motes;
use crate::{effect::FieldKind, error::Result, simulate::HostField};

impl Motes {
    /// Gives all instances the host's field of one kind, or takes it away, from the next update. It
    /// acts through each `distance_field`, `height_field` or `vector_field` that has no `file`.
    ///
    /// It may move and change in every frame, but gives particles none of that motion.
    ///
    /// # Safety
    ///
    /// The fields are true of the view, whose image has `SAMPLED` usage and belongs to this system's
    /// device. The view is alive until it has been replaced, and every frame recorded by then has
    /// finished. While those frames' updates run, the image is in `layout`, nothing writes it, and what
    /// was written is visible to compute shaders.
    pub unsafe fn set_field(&mut self, kind: FieldKind, field: Option<HostField>) -> Result<()> {
        self.scene.simulation.fields.set(kind, field)
    }
}
