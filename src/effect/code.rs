//! An emitter's own GLSL.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::{Effect, error::Fault};

/// A file of hooks.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(transparent)]
pub struct Code {
    /// Relative to the effect's file, until that is loaded.
    pub path: PathBuf,
}

impl Effect {
    pub(super) fn load_code(&mut self, base_dir: &Path) -> Result<(), Fault> {
        for code in self.emitters.iter_mut().flat_map(|emitter| &mut emitter.code) {
            code.path = base_dir.join(&code.path);
        }
        Ok(())
    }
}
