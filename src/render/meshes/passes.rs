//! The passes that cull and draw mesh particles, and their pipelines.

use std::sync::Arc;

use ash::vk::{self, Format, Handle};

use super::{Figure, MeshBatch, figure::Drawn};
use crate::{
    compile::{Look, mesh::Shows},
    error::{Error, Result},
    gpu::{
        Binding, Blending, Buffer, DepthUse, Device, DrawState, Faces, Hazard, Pool, Recipe,
        Recorder, shader,
    },
    kernels::sort,
    layout::{MeshPart, glsl::*},
    render::{
        Optics,
        route::{Route, Setup, Takes},
        scratch::{Tally, fit},
    },
};

const DRAW_BYTES: u64 = size_of::<vk::DrawIndexedIndirectCommand>() as u64;

/// A view has these only while it draws meshes.
pub struct MeshScratch {
    pub records: Pool,
    /// A row for each list, with a count for each of its workgroups.
    counts: Buffer,
    columns: u32,
    /// Two for each part of each list's mesh.
    draws: Buffer,
}

impl MeshScratch {
    /// Makes room for a batch, and tells each job where to write.
    pub fn fit(
        held: &mut Option<Self>,
        recorder: &mut Recorder,
        batch: &mut MeshBatch,
        trim: bool,
    ) -> Result<()> {
        if batch.is_empty() {
            held.take_if(|_| trim).into_iter().for_each(|unused| recorder.frame.retire(unused));
            return Ok(());
        }
        let scratch = match held {
            Some(scratch) => scratch,
            None => held.insert(Self::new(recorder.device)?),
        };
        let (mut elements, mut draws, mut particles, mut rows) = (batch.motions, 0, 0, 0);
        scratch.columns = 0;
        for (figure, list) in batch.iter_mut() {
            let (count, each) = (list.jobs.items(), recorder.group_items(&list.jobs, 1));
            let groups = list.jobs.share_out(each);
            let record = figure.elements(list.is_traced);
            let first_detail = elements + count * u64::from(record);
            for job in list.jobs.iter_mut() {
                (job.view.first_record, job.view.first_detail) =
                    (elements as u32, first_detail as u32);
                job.view.elements = record;
                (job.groups, job.first_draw, job.parts) =
                    (groups, draws, figure.parts.len() as u32);
            }
            elements = first_detail + count * u64::from(figure.material.look.detail_elements());
            (draws, particles, rows) =
                (draws + 2 * figure.parts.len() as u32, particles + count, rows + 1);
            scratch.columns = scratch.columns.max(groups);
        }
        let most = Pool::limit(recorder.device).min(1 << (32 - DETAIL_BITS));
        if elements > most {
            return Err(Error::TooManyParticles {
                wanted: particles,
                usable: particles * most / elements,
            });
        }
        scratch.records.fit(recorder, elements, trim)?;
        fit(recorder, &mut scratch.counts, rows * u64::from(scratch.columns + 1), 4, trim)?;
        fit(recorder, &mut scratch.draws, draws.into(), DRAW_BYTES, trim).map(drop)
    }

    fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            records: Pool::new(device, "motes mesh records")?,
            counts: Buffer::on_device(device, "motes mesh counts", 0, Format::R32_UINT)?,
            columns: 0,
            draws: Buffer::on_device(device, "motes mesh draws", 0, Format::UNDEFINED)?,
        })
    }
}

fn culling<'a>(route: &Route, figure: &'a Figure) -> Recipe<'a> {
    let matters = Takes::MOTION.when(route.setup.traces(&figure.material));
    route.orienting(Recipe::compute(shader!("mesh_cull.comp")), matters, &figure.material)
}

/// A part that cannot fade has no `discard`, which leaves a device free to test depth early.
fn drawing<'a>(
    route: &Route,
    (figure, part): (&'a Figure, &Drawn),
    fades: bool,
    is_mirrored: bool,
) -> Recipe<'a> {
    let (target, adds) = (route.setup.target, figure.is_additive());
    let (blending, depth, target) = if adds || route.takes(Takes::OVERDRAW) {
        (Blending::Over, DepthUse::Test, target.for_blended())
    } else {
        (Blending::Replace, DepthUse::Write, target.for_opaque())
    };
    let shows = (part.shows | Shows::FADING.when(fades)) - Shows::FADING.when(adds);
    let faces = Faces { culls_back: !shows.contains(Shows::TWO_SIDED), is_mirrored };
    let state = DrawState {
        shaders: [shader!("mesh.vert"), shader!("mesh.frag")],
        blending,
        depth,
        target,
    };
    let recipe = Recipe::graphics(state)
        .facing(faces)
        .with(ID_FEATURES, (part.look - Look::ROLL).features())
        .with(ID_TRAITS, route.setup.hooked(part.look).traits())
        .hooking(route.setup.hook)
        .with(ID_SURFACE, shows.bits())
        .linking(&figure.hooks);
    let samples_depth = adds && (part.look.contains(Look::SOFT) || !target.has_depth());
    route.specialise(
        recipe,
        Takes::ENCODE_SRGB
            | Takes::OVERDRAW
            | Takes::SOLID
            | Takes::MOTION_AS_COLOR
            | Takes::SCENE_DEPTH.when(samples_depth),
    )
}

/// Every pipeline that a figure can need in a view. Some come more than once.
pub fn recipes(setup: Setup, figure: &Figure) -> Vec<Recipe<'_>> {
    let opaque = Route::cutouts(setup);
    let blended = [Takes::empty(), Takes::SCENE_DEPTH].map(|takes| Route::quads(setup, takes));
    let mut recipes = vec![culling(&opaque, figure)];
    for route in if figure.is_additive() { &blended[..] } else { std::slice::from_ref(&opaque) } {
        for part in &figure.parts {
            for fades in [figure.fades, true] {
                recipes.extend([false, true].map(|it| drawing(route, (figure, part), fades, it)));
            }
        }
    }
    recipes
}

/// Lists the particles in view, plans their draws, and adds them to the totals of `tally`.
pub fn cull(
    recorder: &mut Recorder,
    route: &Route,
    batch: &mut MeshBatch,
    scratch: &MeshScratch,
    tally: &Tally,
) -> Result<()> {
    let lists = batch.iter().count() as u32;
    let mut run = |recorder: &mut Recorder, phase: u32| -> Result<()> {
        for (row, (figure, list)) in (0..).zip(batch.iter_mut()) {
            list.jobs
                .iter_mut()
                .for_each(|job| (job.phase, job.first_count) = (phase, row * scratch.columns));
            let bindings = [
                (BIND_TOTALS, Binding::Buffer(&tally.totals)),
                (BIND_COUNTS, Binding::StorageTexels(&scratch.counts)),
                (BIND_RECORDS, Binding::Pool(&scratch.records)),
                (BIND_GEOMETRY, Binding::Texels(&figure.buffers.geometry)),
                (BIND_MESH_DRAWS, Binding::Buffer(&scratch.draws)),
            ];
            recorder.launch(&culling(route, figure), &bindings, &mut list.jobs, 1)?;
            // The next list adds to the totals, or the next pass reads those and the counts.
            recorder.barrier(Hazard::BetweenPasses);
        }
        Ok(())
    };
    run(recorder, COUNTING)?;
    // A short row ends in stale counts, which come too late to matter.
    sort::scan(recorder, &scratch.counts, lists, scratch.columns)?;
    // The lists are about to read their sums.
    recorder.barrier(Hazard::BetweenPasses);
    run(recorder, WRITING)
}

/// Draws those that add their light, or else those that are opaque.
pub fn draw(
    recorder: &mut Recorder,
    (route, optics): (&Route, &Optics),
    batch: &MeshBatch,
    scratch: &MeshScratch,
    additive: bool,
) -> Result<()> {
    for (figure, list) in batch.iter().filter(|(figure, _)| figure.is_additive() == additive) {
        let (job, buffers) = (&list.jobs[0], &figure.buffers);
        let (vertices, indices) = match figure.lent {
            Some(lent) => {
                let [buffer, offset, range] = lent.vertices;
                let vertices =
                    vk::DescriptorBufferInfo { buffer: Handle::from_raw(buffer), offset, range };
                let kind = vk::IndexType::from_raw(lent.index_type);
                (Binding::Range(vertices), (Handle::from_raw(lent.indices), kind))
            }
            // The shader then reads none, but the binding must be valid.
            None => (Binding::Buffer(&scratch.draws), (buffers.indices.raw, vk::IndexType::UINT32)),
        };
        let bindings = [
            (BIND_RECORD_TEXELS, Binding::PoolTexels(&scratch.records)),
            (BIND_GEOMETRY, Binding::Texels(&buffers.geometry)),
            (BIND_LENT_VERTICES, vertices),
        ];
        for ((first, part), &cell) in
            (job.first_draw..).step_by(2).zip(&figure.parts).zip(&list.cells)
        {
            let (first_record, elements) = (job.view.first_record, job.view.elements);
            let recipe = drawing(route, (figure, part), list.fades, optics.is_mirrored);
            recorder.bind(&recipe, &bindings)?.push(&MeshPart {
                cell,
                first_record,
                elements,
                ..part.constants
            });
            for draw in [first, first + 1] {
                recorder.draw_indices_indirect(
                    indices,
                    &scratch.draws,
                    u64::from(draw) * DRAW_BYTES,
                );
            }
        }
    }
    Ok(())
}
