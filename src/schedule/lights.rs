//! The host's lights, which have rows of the tables as an effect's do.

use std::ops::Range;

use glam::{UVec4, Vec3};

use super::tables::TableStore;
use crate::{
    compile::lights::{self, LightTree},
    effect::Light,
    layout::glsl::LIGHT_ROWS,
};

#[derive(Default)]
pub struct HostLights {
    /// The first row and the count of those that this frame's views use.
    pub list: [u32; 2],
    /// A bound on what they give together.
    pub peak: Vec3,
    latest: Vec<Light>,
    has_changed: bool,
    tree: LightTree,
    rows: Vec<UVec4>,
    blocks: Range<u64>,
}

impl HostLights {
    pub fn set(&mut self, lights: &[Light]) {
        if self.latest != lights {
            lights.clone_into(&mut self.latest);
            self.has_changed = true;
        }
    }

    /// Says that the tables have started afresh.
    pub fn lose_place(&mut self) {
        (self.blocks, self.has_changed) = (0..0, true);
    }

    /// Takes up the latest.
    pub fn update(&mut self, tables: &mut TableStore) {
        if std::mem::take(&mut self.has_changed) {
            self.rows.clear();
            self.rows.extend(self.tree.rows(&self.latest, 1.0));
            let first = tables.rows.replace(&mut self.blocks, &self.rows);
            self.list = [first, self.rows.len() as u32 / LIGHT_ROWS];
            self.peak = lights::peak(&self.latest);
        }
    }
}
