//! The quad path: a compute pass writes each quad's record, and an indirect draw expands them.

use super::{
    Expansion, Shading,
    job::{self, ViewJobs},
    mix::Mix,
    route::{Route, Setup, Takes},
    scratch::Tally,
};
use crate::{
    compile::{Look, Material, PixelHooks},
    error::Result,
    gpu::{
        Binding, Blending, Buffer, DepthUse, Device, DrawState, Hazard, Pool, Recipe, Recorder,
        shader,
    },
    kernels::sort::Sort,
    layout::{Control, Drawing, glsl::*},
};

/// Where a batch's oriented quads are.
#[derive(Clone, Copy)]
pub struct Records<'a> {
    pub pool: &'a Pool,
    /// Each one's sort key and index, on a route that sorts.
    pub pairs: &'a Buffer,
    pub tally: &'a Tally,
}

/// The order in which so many additive quads are drawn. Exact corners keep to that of birth: they
/// serve to time the vertex stage, which would otherwise wait for its records.
pub fn additive_order(device: &Device, setup: &Setup, records: u64) -> Takes {
    let is_plain = setup.options.shading == Shading::Normal && !setup.options.exact_corners;
    (Takes::SORTED | Takes::BY_TILE).when(is_plain && records >= device.tuning.quads_by_tile)
}

/// Of so many records, on a route that sorts them.
pub fn sorting(device: &Device, route: &Route, records: u64) -> Sort {
    let sort = if route.takes(Takes::BY_TILE) { Sort::clustering } else { Sort::new };
    sort(device, records as u32)
}

pub fn orienting<'a>(route: &Route, material: &'a Material) -> Recipe<'a> {
    if material.look.contains(Look::STRIPS) {
        let recipe = Recipe::compute(shader!("orient_strips.comp"));
        return route.orienting(recipe, Takes::SORTED | Takes::BY_TILE, material);
    }
    let matters = Takes::SORTED
        | Takes::BY_TILE
        | Takes::VERTEX_BASIS
        | Takes::EXACT_CORNERS
        | Takes::COAT
        | Takes::DEPTH_ONLY;
    route.orienting(Recipe::compute(shader!("orient.comp")), matters, material)
}

pub fn planning(route: &Route) -> Recipe<'static> {
    Recipe::compute(shader!("plan_quads.comp"))
        .with(ID_EXPANSION, route.setup.options.expansion as u32)
}

/// Whether a frame that has only points may draw each as one triangle.
fn has_triangles(route: &Route) -> bool {
    route.setup.options.expansion == Expansion::Trimmed
        && !route.takes(
            Takes::VERTEX_BASIS
                | Takes::EXACT_CORNERS
                | Takes::OUTLINE
                | Takes::DISTORTION
                | Takes::MOTION,
        )
}

/// The pipeline for polygons, and perhaps one for those triangles.
pub fn drawing<'a>(
    route: &Route,
    mix: Mix,
    hooks: &'a PixelHooks,
) -> (Recipe<'a>, Option<Recipe<'a>>) {
    let (target, expansion) = (route.setup.target, route.setup.options.expansion);
    let is_solid = mix.all.contains(Look::CUTOUT) && !route.takes(Takes::OVERDRAW | Takes::OUTLINE);
    let (blending, depth) = if is_solid {
        (Blending::Replace, DepthUse::Write)
    } else if route.takes(Takes::DISTORTION) {
        (Blending::SumAndMax, DepthUse::Test)
    } else {
        (Blending::Over, DepthUse::Test)
    };
    let target = if is_solid { target.for_opaque() } else { target.for_blended() };
    let first =
        if expansion == Expansion::Mesh { shader!("quad.mesh") } else { shader!("quad.vert") };
    let state = DrawState { shaders: [first, shader!("quad.frag")], blending, depth, target };
    // The blend does the same for any quad, but a strip's joints depend on its alpha.
    let unused = if mix.all.contains(Look::STRIPS) { Look::empty() } else { Look::OCCLUDING };
    let recipe = Recipe::graphics(state)
        .with(ID_FEATURES, (mix.all - Look::SLANTED - unused).features())
        .with(ID_MODES, mix.modes)
        .with(ID_EXPANSION, expansion as u32)
        .linking(hooks);
    // The depth test does all that is needed, unless particles are soft or there is nothing to test.
    let samples_depth = mix.all.contains(Look::SOFT) || !target.has_depth();
    let matters = Takes::all() - Takes::SCENE_DEPTH.when(!samples_depth);
    let points = Route { takes: route.takes | Takes::POINTS_ONLY, ..*route };
    (
        route.specialise(recipe, matters),
        has_triangles(route).then(|| points.specialise(recipe, matters)),
    )
}

/// Orients `count` records, with a dispatch for each material, and plans their draw.
/// If they are then sorted by depth, that leaves out those that were culled.
pub fn orient(
    recorder: &mut Recorder,
    route: &Route,
    (jobs, count): (&mut ViewJobs, u32),
    into: Records,
    will_sort: bool,
) -> Result<()> {
    debug_assert!(!route.takes(Takes::SORTED) || into.pairs.size >= 8 * u64::from(count));
    let bindings = [
        (BIND_TOTALS, Binding::Buffer(&into.tally.totals)),
        (BIND_RECORDS, Binding::Pool(into.pool)),
        (BIND_PAIRS_OUT, Binding::StorageTexels(into.pairs)),
    ];
    for (material, jobs) in jobs.iter_mut() {
        job::launch(recorder, &orienting(route, material), &bindings, material, jobs)?;
        // The next material adds to the totals, or the plan reads them.
        recorder.barrier(Hazard::BetweenPasses);
    }
    let drawing = Drawing {
        records: count,
        is_sorted: (will_sort && !route.takes(Takes::BY_TILE)).into(),
        has_triangles: has_triangles(route).into(),
    };
    recorder.bind(&planning(route), &into.tally.bindings())?.push(&drawing).dispatch([1, 1]);
    Ok(())
}

/// `shown` is 1, or 0 for a probe, which leaves the target as it is.
pub fn draw(
    recorder: &mut Recorder,
    route: &Route,
    (mix, hooks): (Mix, &PixelHooks),
    from: Records,
    indices: &Buffer,
    shown: f32,
) -> Result<()> {
    let control = &from.tally.control;
    let bindings = [
        (BIND_CONTROL, Binding::Buffer(control)),
        (BIND_RECORD_TEXELS, Binding::PoolTexels(from.pool)),
        (BIND_PAIRS_IN, Binding::Texels(from.pairs)),
    ];
    let [first, remainder, points] =
        [DRAW_QUADS, DRAW_QUADS + 1, DRAW_TRIANGLES].map(Control::draw_offset);
    let (polygons, triangles) = drawing(route, mix, hooks);
    recorder.bind(&polygons, &bindings)?.push(&shown);
    match route.setup.options.expansion {
        Expansion::SixVertex => recorder.draw_indirect(control, first),
        Expansion::Mesh => recorder.draw_meshes_indirect(control, first),
        Expansion::Instanced => recorder.draw_indexed_indirect(indices, control, first),
        Expansion::Indexed | Expansion::Trimmed => {
            recorder.draw_indexed_indirect(indices, control, first);
            recorder.draw_indexed_indirect(indices, control, remainder);
        }
    }
    if let Some(recipe) = triangles {
        recorder.bind(&recipe, &bindings)?.push(&shown).draw_indirect(control, points);
    }
    Ok(())
}
