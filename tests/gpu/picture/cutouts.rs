//! A cut-out covers the same share of its quad at every size.

use motes::{
    Emitter, Raster,
    effect::{Blend, Texture},
    glam::{Vec2, Vec3, Vec4, vec2},
};

use super::{
    props::{DISTANCE, Dice, PIXEL, at, front, painted, scene},
    stage::{SIZE, Stage},
};
use crate::reference::Sheet;

fn stencil(edge: u32, mut alpha: impl FnMut(u32, u32) -> f32) -> Texture {
    painted(edge, edge, |x, y| Vec3::ONE.extend(alpha(x, y)))
}

fn cut_out(texture: Texture, cutoff: f32) -> Emitter {
    Emitter { blend: Blend::Cutout, texture, cutoff, ..Emitter::default() }
}

/// Quads of so many `pixels` in the place of `look`'s, and the opaque pixels that they give.
fn draw(stage: &mut Stage, look: &Emitter, points: Vec<Vec3>, pixels: Vec2) -> Vec<bool> {
    let Emitter { shape, burst, lifetime, .. } = at(points, 1.0);
    let size = (pixels * PIXEL).into();
    stage.play(&scene([Emitter { shape, burst, lifetime, size, ..look.clone() }]));
    let eye = front().flattened(DISTANCE);
    let picture = stage.see(&eye, Raster::Auto);
    stage.advance(0.02);
    assert!(stage.see(&eye, Raster::Auto) == picture, "a still picture does not flicker");
    picture.pixels.iter().map(|pixel| pixel.w > 0.5).collect()
}

/// Holds quads that lie apart, each anywhere within its pixel, to the `expected` coverage.
#[track_caller]
fn check(stage: &mut Stage, look: &Emitter, pixels: Vec2, expected: f32, case: &str) {
    let (mut dice, pitch) = (Dice(5), pixels.ceil() + 1.0);
    let grid = ((SIZE.as_vec2() - 2.0) / pitch).as_uvec2();
    let (mut opaque, mut area) = (0, 0.0);
    while area * expected < 1500.0 {
        let place = |index: u32| {
            let cell = vec2((index % grid.x) as f32, (index / grid.x) as f32) + 0.5;
            let middle = (cell - 0.5 * grid.as_vec2()) * pitch + dice.point(0.5).truncate();
            middle.extend(0.0) * PIXEL
        };
        let points = (0..grid.element_product()).map(place).collect();
        opaque += draw(stage, look, points, pixels).iter().filter(|&&is| is).count();
        area += grid.element_product() as f32 * pixels.element_product();
    }
    let found = opaque as f32 / area;
    println!("{case} at {pixels} px covers {found} of {expected}");
    assert!((found / expected - 1.0).abs() < 0.1, "{case} at {pixels} px: {found}, not {expected}");
}

#[test]
fn cut_outs_keep_their_coverage_down_to_under_a_pixel() {
    let mut stage = Stage::with_depth();
    let bars = stencil(128, |x, _| f32::from(x % 8 < 2));
    let frame = stencil(64, |x, y| f32::from(x.min(y) < 32));
    // An alpha of (1 − r²)² reaches c within a disc of area π(1 − √c)/4.
    let disc = |c: f32| std::f32::consts::FRAC_PI_4 * (1.0 - c.sqrt());
    let faded = Emitter { color: Vec4::ONE.with_w(0.6).into(), ..cut_out(Texture::SoftDisc, 0.3) };
    for (case, look, expected) in [
        ("bars", cut_out(bars, 0.5), 0.25),
        ("a corner cut away", cut_out(frame, 0.5), 0.75),
        ("a wide disc", cut_out(Texture::SoftDisc, 0.04), disc(0.04)),
        ("a faded disc", faded, disc(0.5)),
    ] {
        for pixels in [vec2(20.0, 20.0), vec2(1.5, 3.0), vec2(2.0, 14.0), vec2(0.7, 0.7)] {
            check(&mut stage, &look, pixels, expected, case);
        }
    }
}

#[test]
#[ignore = "slow"]
fn any_cut_out_keeps_its_coverage() {
    let (mut stage, mut dice) = (Stage::with_depth(), Dice(64));
    for case in 0..12 {
        let (waves, gain, grain) = (dice.point(0.7), dice.within(0.3..3.0), dice.within(0.0..0.5));
        let texture = stencil(dice.within(9.0..150.0) as u32, |x, y| {
            let wave = (waves.x * x as f32).sin() + (waves.y * y as f32).cos() + waves.z;
            (0.5 + gain * wave + dice.within(-grain..grain)).clamp(0.0, 1.0)
        });
        let look = cut_out(texture, dice.within(0.05..0.95));
        let expected = Sheet::of(&look).coverage(0, look.cutoff.into()) as f32;
        let pixels = Vec2::from([(); 2].map(|()| dice.within(-0.3..4.0).exp2()));
        check(&mut stage, &look, pixels, expected, &format!("texture {case}"));
    }
}

#[test]
fn dithered_cut_outs_fill_one_anothers_gaps() {
    let (mut stage, mut dice) = (Stage::with_depth(), Dice(65));
    let look = cut_out(stencil(128, |x, _| f32::from(x % 4 == 0)), 0.5);
    // Quads of one pixel, four to each on average, and a quarter opaque, leave 1/e uncovered.
    let reach = (0.5 * SIZE.as_vec2() * PIXEL).extend(0.0);
    let points = (0..4 * SIZE.element_product()).map(|_| dice.point(1.0) * reach).collect();
    let opaque = draw(&mut stage, &look, points, Vec2::ONE);
    let clear = opaque.iter().filter(|&&is| !is).count() as f32 / opaque.len() as f32;
    assert!((clear - (-1.0_f32).exp()).abs() < 0.02, "{clear} is uncovered");
}
