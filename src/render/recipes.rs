//! Every pipeline that drawing an effect in a view can call for, whatever else plays beside it.

use super::{
    Raster, Shading, composite, distortion, meshes,
    mix::Offer,
    motion, quads, reactive,
    route::{Route, Setup, Takes},
    tiles,
};
use crate::{
    compile::{Look, Material},
    gpu::{Device, Recipe},
    kernels::{bin, sort},
    layout::glsl::{COUNTING, ID_RESUMES, MARKING},
};

/// Many come more than once.
pub fn recipes<'a>(device: &Device, setup: Setup, effect: &'a Offer) -> Vec<Recipe<'a>> {
    let materials = effect.compiled.sprite_materials().chain(effect.shared.iter().flatten());
    let (cutouts, blended): (Vec<_>, Vec<_>) =
        materials.filter(|it| setup.draws(it)).partition(|it| it.look.contains(Look::CUTOUT));
    let mut recipes: Vec<Recipe<'a>> = Vec::new();

    let mut add_quads = |route: Route, materials: &[&'a Material], are_cutouts| {
        recipes.push(quads::planning(&route));
        recipes.extend(materials.iter().map(|material| quads::orienting(&route, material)));
        for (mix, hooks) in effect.mixes(&setup, are_cutouts) {
            let (polygons, triangles) = quads::drawing(&route, mix, hooks);
            recipes.extend([polygons].into_iter().chain(triangles));
        }
    };
    let opaque = Route::cutouts(setup);
    add_quads(opaque, &cutouts, true);
    // Additive particles are sorted only beside some that blend by alpha.
    let orders = [Takes::SORTED, Takes::SORTED.when(effect.compiled.occludes())];
    let depths = [Takes::SCENE_DEPTH, Takes::empty()];
    let crowded = quads::additive_order(device, &setup, u32::MAX.into());
    let quad_orders = orders.into_iter().chain((!effect.compiled.occludes()).then_some(crowded));
    for takes in quad_orders.flat_map(|order| depths.map(|depth| order | depth)) {
        add_quads(Route::quads(setup, takes), &blended, false);
    }
    recipes.extend(sort::recipes(device));
    recipes.extend((!crowded.is_empty()).then(sort::clustering));
    if effect.distorts && setup.blends() && setup.options.shading != Shading::Distortion {
        recipes.extend(depths.map(|depth| distortion::recipe(setup.target, depth)));
    }
    let figures = effect.figures.iter().flatten().filter(|it| setup.draws(&it.material));
    recipes.extend(figures.clone().flat_map(|it| meshes::recipes(setup, it)));
    if opaque.takes(Takes::MOTION) {
        let all = figures.map(|it| &it.material).chain(cutouts).chain(blended.iter().copied());
        recipes.extend(all.filter(|it| setup.traces(it)).map(|it| motion::recipe(&opaque, it)));
    }
    recipes.extend(reactive::recipe(setup.target));
    if setup.raster() == Raster::Quads || !setup.blends() {
        return recipes;
    }

    recipes.extend(bin::recipes().chain([tiles::wiping()]));
    // A target with a depth attachment takes the compute rasteriser only with that depth lent.
    let depths = [Takes::SCENE_DEPTH, Takes::SCENE_DEPTH.when(setup.target.has_depth())];
    let ways = [Takes::SORTED, Takes::SPLATTING | orders[0], Takes::SPLATTING | orders[1]];
    for takes in depths.into_iter().flat_map(|depth| ways.map(|way| way | depth)) {
        let route = Route::compute(setup, takes);
        if route.takes.contains(Takes::SPLATTING | Takes::HALF_RESOLUTION) {
            continue;
        }
        recipes.extend([COUNTING, MARKING].map(|phase| tiles::planning(&route, phase)));
        recipes.extend(blended.iter().map(|material| tiles::stamping(device, &route, material)));
        for (mix, hooks) in effect.mixes(&setup, false) {
            let walk = tiles::walking(device, &route, mix, hooks);
            recipes.extend([walk, walk.with(ID_RESUMES, route.takes(Takes::SORTED))]);
        }
        recipes.extend(composite::recipes(route).map(|(_, recipe)| recipe));
    }
    recipes
}
