//! An effect as its text gives it. The editor and the loading thread share these, so that each edit is
//! parsed once.

use std::{path::Path, sync::Arc};

use anyhow::Result;
use motes::{Effect, effect::Warning};

#[derive(Debug, Default)]
pub struct Reading {
    /// With no overrides.
    pub effect: Effect,
    pub warnings: Vec<Warning>,
    /// Two readings of one edition have the files that they name as those were at one time.
    pub(super) edition: u32,
}

impl Reading {
    /// Of an edited text, with the files that this one has read.
    pub fn reread(&self, text: &str, path: &Path) -> Result<Arc<Self>> {
        let (effect, warnings) = self.effect.reread(text, path)?;
        Ok(Arc::new(Self { effect, warnings, edition: self.edition }))
    }
}
