//! The mesh particles that a view draws.

use std::sync::Arc;

use super::Figure;
use crate::{
    layout::{Jobs, MeshJob, ViewJob, glsl::PARTICLES_CELL},
    render::textures::{Textures, TexturesId},
};

/// One emitter's particles, in all instances of its effect.
#[derive(Default)]
pub struct List {
    pub jobs: Jobs<MeshJob>,
    /// Of each part's own texture.
    pub cells: Vec<u32>,
    /// Whether any particle's alpha may be under 1.
    pub fades: bool,
    /// Whether its particles have motion vectors.
    pub is_traced: bool,
}

#[derive(Default)]
pub struct MeshBatch {
    /// Those that are playing, in the order in which they are drawn.
    figures: Vec<Arc<Figure>>,
    /// One for each, and perhaps more that are kept for their memory.
    lists: Vec<List>,
    /// The elements at the start of the pool, each of which has a particle's motion.
    pub motions: u64,
}

impl MeshBatch {
    pub fn clear(&mut self) {
        self.figures.clear();
        self.motions = 0;
    }

    pub fn is_empty(&self) -> bool {
        self.figures.is_empty()
    }

    pub fn add(
        &mut self,
        figure: &Arc<Figure>,
        view: ViewJob,
        is_traced: bool,
        (textures, id): (&Textures, TexturesId),
    ) {
        if view.span.count == 0 {
            return;
        }
        let known = self.figures.iter().position(|it| Arc::ptr_eq(it, figure));
        let index = known.unwrap_or(self.figures.len());
        self.lists.resize_with(self.lists.len().max(index + 1), List::default);
        let list = &mut self.lists[index];
        if known.is_none() {
            self.figures.push(figure.clone());
            let cells = figure.parts.iter().map(|part| textures.first_cell(id, part.texture?));
            list.jobs.clear();
            list.cells.clear();
            list.cells.extend(cells.map(|cell| cell.unwrap_or(PARTICLES_CELL)));
            (list.fades, list.is_traced) = (figure.fades, is_traced);
        }
        list.fades |= view.tint.w < 1.0 || view.fed != 0;
        list.jobs.push(MeshJob { view, first_motion: self.motions as u32, ..MeshJob::default() });
        self.motions += u64::from(if is_traced { view.span.count } else { 0 });
    }

    /// No list is empty.
    pub fn iter(&self) -> impl Iterator<Item = (&Figure, &List)> {
        self.figures.iter().map(|it| &**it).zip(&self.lists)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&Figure, &mut List)> {
        self.figures.iter().map(|it| &**it).zip(&mut self.lists)
    }
}
