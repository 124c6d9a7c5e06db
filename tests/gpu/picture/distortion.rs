//! Particles that bend the scene.

use std::sync::Arc;

use motes::{
    Emitter, Raster, Spawn,
    effect::{Beam, Blend, Distortion, Image, Texture, Uv},
    glam::{DVec3, Vec2, Vec3, Vec4, vec2, vec3, vec4},
    headless::Picture,
};

use super::{
    compare::{Tolerance, assert_alike},
    props::{DISTANCE, PIXEL, at, front, one, painted, scene, wall},
    stage::{SIZE, Stage},
};
use crate::reference::Expected;

/// It overfills the view. Its red rises to the right and its green upward, and it has no blue.
fn backdrop() -> Emitter {
    let texture = painted(16, 16, |x, y| vec4(x as f32 / 15.0, 1.0 - y as f32 / 15.0, 0.0, 1.0));
    Emitter { texture, color: Vec4::ONE.into(), ..wall(Vec3::Z * -3.0, 20.0, Vec3::Z) }
}

/// Its map has these 8-bit codes all over.
fn glass(codes: [u8; 4], strength: f32) -> Emitter {
    let map = Texture::Pixels(Arc::new(Image::from_srgba8(1, 1, &codes).unwrap()));
    let distortion = Distortion { map, strength, ..Distortion::default() };
    Emitter { blend: Blend::Distort, texture: Texture::Square, distortion, ..one(60.0 * PIXEL) }
}

fn see(stage: &mut Stage, emitters: impl IntoIterator<Item = Emitter>) -> Picture {
    stage.play(&scene(emitters));
    stage.see(&front(), Raster::Quads)
}

#[test]
fn offsets_are_centred_on_a_half_and_add_up_whatever_the_alpha_of_the_map() {
    let mut stage = Stage::with_depth();
    let straight = see(&mut stage, [backdrop()]);
    assert!(!stage.renderer.motes.has_distortion());
    for code in [127, 128] {
        assert!(see(&mut stage, [backdrop(), glass([code; 4], 1.0)]).pixels == straight.pixels);
    }
    assert!(stage.renderer.motes.has_distortion());
    assert_eq!(stage.renderer.seen().visible, 2);

    let (right, up) = (glass([255, 128, 0, 0], 0.1), glass([128, 255, 0, 255], 0.2));
    let rolled = Emitter { roll: 180.0.into(), ..right.clone() };
    for (glasses, (x, y)) in [
        (vec![right.clone()], (69, 47)),
        (vec![up.clone()], (63, 35)),
        (vec![rolled], (57, 47)),
        (vec![right.clone(), right, up], (75, 35)),
    ] {
        let bent = see(&mut stage, [backdrop()].into_iter().chain(glasses));
        assert!(bent.at(63, 47).abs_diff_eq(straight.at(x, y), 2e-3), "({x}, {y})");
        assert_eq!(bent.at(10, 47), straight.at(10, 47));
    }
}

#[test]
fn nothing_in_front_is_bent_or_seen_through_the_particle() {
    let mut stage = Stage::with_depth();
    let blue = |blend, x: f32| Emitter {
        blend,
        texture: Texture::Square,
        color: vec4(0.0, 0.0, 1.0, 1.0).into(),
        ..at([vec3(x, 0.0, 2.0)], 1.2)
    };
    let things =
        [blue(Blend::Cutout, 0.0), blue(Blend::Alpha, -1.6), blue(Blend::Add, 1.6), backdrop()];
    let straight = see(&mut stage, things.clone());
    let bent = see(&mut stage, things.into_iter().chain([glass([255, 255, 0, 255], 0.15)]));
    let blues = |picture: &Picture| Vec::from_iter(picture.pixels.iter().map(|pixel| pixel.z));
    assert!(blues(&bent) == blues(&straight));
    assert_eq!(bent.at(63, 47), straight.at(63, 47));
    assert!(bent.at(63, 25).x > straight.at(63, 25).x + 0.04);
    stage.check(&front(), Tolerance::CLOSE, "things before glass");
}

#[test]
fn haze_matches_the_reference_on_quads_and_strips() {
    let mut stage = Stage::with_depth();
    let checks = painted(32, 32, |x, y| vec4((x / 2 % 2) as f32, (y / 2 % 2) as f32, 0.5, 1.0));
    let backdrop = Emitter { texture: checks, ..backdrop() };
    let uv = Uv { tiling: vec2(0.5, 0.3), scroll: vec2(0.2, 0.4), ..Uv::default() };
    let haze = Emitter {
        blend: Blend::Distort,
        distortion: Distortion { uv, ..Distortion::default() },
        color: vec4(0.0, 0.3, 0.1, 0.8).into(),
        roll: 30.0.into(),
        ..at([vec3(-1.0, 0.0, 1.0), vec3(2.0, 1.0, -1.0)], 70.0 * PIXEL)
    };
    stage.play(&scene([backdrop.clone(), haze]));
    stage.advance(0.7);
    stage.check_on(&[Raster::Quads], &front(), Tolerance::PROMISED, "haze");

    let quad = Emitter { size: vec2(8.0, 4.0).into(), ..glass([200, 40, 0, 255], 0.2) };
    let beam = Some(Beam { to: Vec3::X * 4.0, noise: 0.0, ..Beam::default() });
    let strip =
        Emitter { position: DVec3::X * -4.0, size: Vec2::splat(4.0).into(), beam, ..quad.clone() };
    let expected = Expected::from(&see(&mut stage, [backdrop.clone(), quad]));
    assert_alike(
        &see(&mut stage, [backdrop, strip]),
        &expected,
        Tolerance::PROMISED,
        "bending beam",
    );
}

#[test]
fn it_bends_a_background_spares_the_others_their_step_and_leaves_nothing_behind() {
    let mut stage = Stage::new();
    let mut effect = scene([Emitter { velocity: Vec3::X.into(), ..one(1.0) }]);
    effect.background.image = Some(backdrop().texture);
    let mut play = |effect: &motes::Effect| {
        stage.play_from(effect, Spawn::default());
        for _ in 0..30 {
            stage.renderer.frame(1.0 / 60.0).unwrap();
        }
        let picture = stage.see(&front(), Raster::Quads);
        let motes = &stage.renderer.motes;
        (picture, motes.stats().dispatches, motes.memory_bytes())
    };
    let (straight, dispatches, bytes) = play(&effect);
    let mut bending = effect.clone();
    bending.emitters.push(glass([128, 255, 0, 255], 0.2));
    let (bent, ..) = play(&bending);
    let x = SIZE.x / 2 + (0.5 * f64::from(SIZE.y) / DISTANCE) as u32;
    assert!(bent.at(x, 47).z > 0.9 && bent.at(x, 47).z == straight.at(x, 47).z);
    assert!(bent.at(45, 47).abs_diff_eq(straight.at(45, 35), 2e-3));
    let (again, dispatches_after, bytes_after) = play(&effect);
    assert!(again.pixels == straight.pixels);
    assert_eq!(dispatches_after, dispatches);
    assert!(bytes_after <= bytes + (1 << 20), "{bytes} bytes became {bytes_after}");
}
