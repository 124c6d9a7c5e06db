//! Trails, ribbons and beams.

mod joins;
mod looks;

use motes::{
    Effect, Raster,
    glam::{DVec3, DVec4},
};

use crate::{
    picture::{
        compare::{Tolerance, assert_alike},
        stage::{SIZE, Stage},
    },
    reference::{self, Eye, strip::Strip},
    support,
};

const BOTH: [Raster; 2] = [Raster::Quads, Raster::Compute];
/// A pixel's coverage is estimated along the strip's own axes, so in the notch of a sharp joint only one
/// edge counts.
const WITHIN: Tolerance = Tolerance { light: 0.012, psnr: 40.0, pixel: 0.4 };

/// A metre at the origin is 9.4 pixels.
fn eye() -> Eye {
    Eye::new(DVec3::Z * 10.0, SIZE)
}

/// One emitter, which unless its keys say otherwise is plain and lives long.
fn emitter(keys: &str) -> String {
    let is_stated = |line: &&str| keys.contains(&line[..=line.find('=').unwrap()]);
    let defaults = ["texture = 'square'", "lifetime = 100", "size = 0.6", "color = [1, 1, 1, 0.5]"];
    let rest = Vec::from_iter(defaults.into_iter().filter(|line| !is_stated(line)));
    format!("[[emitter]]\n{}\n{keys}\n", rest.join("\n"))
}

fn effect(keys: &str) -> Effect {
    support::effect(&emitter(keys))
}

/// As [`emitter`] leaves it.
fn plain(knots: impl IntoIterator<Item = DVec3>) -> Strip<'static> {
    let knots = knots.into_iter().collect();
    Strip { knots, shares: None, normal: None, width: &|_| 0.6, paint: &|_| DVec4::splat(0.5) }
}

/// Holds both rasterisers to `strips`, which are listed from back to front.
#[track_caller]
fn check(stage: &mut Stage, eye: &Eye, strips: &[Strip], case: &str) {
    let mut expected = reference::picture(&Effect::default(), eye, 0.0, false);
    strips.iter().for_each(|strip| strip.draw(eye, &mut expected));
    for raster in BOTH {
        assert_alike(&stage.see(eye, raster), &expected, WITHIN, &format!("{case}, {raster}"));
    }
}

/// The red of all pixels.
fn light(stage: &mut Stage, eye: &Eye, raster: Raster) -> f64 {
    stage.see(eye, raster).pixels.iter().map(|pixel| f64::from(pixel.x)).sum()
}
