//! Colour textures under a GPU's tuning, which has a sampler filter them from an atlas.

use motes::{
    Effect, Emitter, Raster, Tuning,
    effect::{Background, Blend, Flipbook, Foreground, Mapping, Texture},
    glam::{UVec2, Vec3, Vec4, uvec2, vec4},
};

use super::{
    compare::{Tolerance, assert_alike},
    props::{Dice, PIXEL, at, cloud, front, one, orbit, painted, petal, scene},
    stage::{RASTERS, SIZE, Stage},
    storage::{any_size, flipbook, stage},
};

fn noise(dice: &mut Dice, size: UVec2) -> Texture {
    painted(size.x, size.y, |_, _| dice.color())
}

fn with_background(image: Texture, mapping: Mapping) -> Effect {
    let empty = scene([Emitter { burst: 0, ..one(1.0) }]);
    Effect { background: Background { image: Some(image), mapping, ..empty.background }, ..empty }
}

/// A half float holds this red, and a bfloat16 rounds it to 1. So a picture tells which was used.
const TELLING_RED: f32 = 1.0 + 1.0 / 512.0;

fn telling(edge: u32) -> Texture {
    painted(edge, edge, |x, _| vec4(TELLING_RED, (x % 2) as f32, 0.0, 1.0))
}

#[track_caller]
fn is_sampled(stage: &mut Stage, effect: &Effect) -> bool {
    stage.play(effect);
    let reds = RASTERS.map(|raster| stage.see(&front(), raster).at(SIZE.x / 2, SIZE.y / 2).x);
    let all_are = |expected: f32| reds.iter().all(|red| (red - expected).abs() < 5e-4);
    assert!(all_are(TELLING_RED) || all_are(1.0), "{reds:?}");
    all_are(TELLING_RED)
}

#[test]
fn a_gpu_samples_what_fits_its_atlas_and_filters_the_rest_by_hand() {
    let card = |edge| scene([Emitter { texture: telling(edge), ..one(5.0) }]);
    let mut tuning = Tuning::gpu();
    tuning.max_binding_bytes = 1 << 20;
    let mut gpu = stage(tuning);
    assert!(is_sampled(&mut gpu, &card(200)));
    assert!(is_sampled(&mut gpu, &with_background(telling(200), Mapping::Wrap)));
    assert!(!is_sampled(&mut gpu, &card(300)));

    // There is room for one of these, but not for two.
    let rival = gpu.renderer.motes.add_effect(&card(190)).unwrap();
    assert!(!is_sampled(&mut gpu, &card(200)));
    gpu.renderer.motes.remove_effect(rival).unwrap();
    assert!(is_sampled(&mut gpu, &card(200)));

    assert!(!is_sampled(&mut stage(Tuning::cpu()), &card(200)));
}

#[test]
fn sampled_textures_of_any_shape_match_the_reference_beside_the_other_kinds() {
    let (mut stage, mut dice) = (stage(Tuning::gpu()), Dice(90));
    for case in 0..6 {
        let blend = [Blend::Alpha, Blend::Add][case % 2];
        let mut emitters = cloud(&mut dice, &[9.0, 14.0, 20.0], 3, blend);
        for (size, count) in [(0.7, 300), (3.3, 40), (11.0, 8), (45.0, 2)] {
            let grid = any_size(&mut dice, 6.0);
            let frame = any_size(&mut dice, 40.0);
            emitters.push(Emitter {
                texture: noise(&mut dice, grid * frame),
                flipbook: flipbook(grid),
                blend,
                ..at(dice.points(count, 4.0), size * PIXEL)
            });
        }
        // Too dim for half floats.
        emitters.push(Emitter {
            texture: painted(9, 7, |_, _| dice.color() * Vec3::splat(1e-7).extend(1.0)),
            blend,
            ..at(dice.points(3, 4.0), 16.0 * PIXEL)
        });
        stage.play(&scene(emitters));
        for shot in 0..2 {
            stage.advance(dice.within(0.0..2.0).into());
            let case = format!("atlas {case}, {shot}");
            stage.check_on(&RASTERS[..2], &front(), Tolerance::PROMISED, &case);
        }
    }
}

/// The one frame without red lies among frames, and beside a texture, that have the most there is.
#[test]
fn nothing_bleeds_into_a_frame_from_around_it() {
    let (mut stage, mut dice) = (stage(Tuning::gpu()), Dice(91));
    let glare = vec4(60_000.0, 0.0, 0.0, 1.0);
    let neighbour = painted(30, 30, |x, _| glare.with_z(x as f32));
    stage.renderer.motes.add_effect(&scene([Emitter { texture: neighbour, ..one(1.0) }])).unwrap();
    for frame in [0, 4, 8] {
        let is_shown = |x: u32, y: u32| y / 11 * 3 + x / 13 == frame;
        let texture =
            painted(39, 33, |x, y| if is_shown(x, y) { Vec4::ONE.with_x(0.0) } else { glare });
        stage.play(&scene([0.5, 2.0, 3.0, 5.0, 9.0, 14.0, 70.0].map(|size| Emitter {
            texture: texture.clone(),
            flipbook: Flipbook {
                columns: Some(3),
                rows: Some(3),
                fps: Some(1.0),
                ..Flipbook::default()
            },
            blend: Blend::Add,
            ..at(dice.points(4, 4.0), size * PIXEL)
        })));
        stage.advance(f64::from(frame) + 0.5);
        for raster in RASTERS {
            let light = stage.see(&front(), raster).total_light();
            assert!(light.x == 0.0 && light.y > 1000.0, "frame {frame}, {raster}: {light}");
        }
    }
}

#[test]
fn light_that_is_too_dim_for_half_floats_keeps_its_precision() {
    const DIM: f32 = 1e-7;
    let mut stage = stage(Tuning::gpu());
    // All of it; one channel; and one half, which only a great intensity shows.
    let cases = [
        (Vec3::splat(DIM), Vec3::splat(2.0 * DIM), 1.0),
        (Vec3::ONE.with_x(DIM), Vec3::ONE.with_x(2.0 * DIM), 1.0),
        (Vec3::splat(DIM), Vec3::ONE, 32_768.0),
    ];
    for (left, right, intensity) in cases {
        let texture = painted(16, 16, |x, _| if x < 8 { left } else { right }.extend(1.0));
        // A use that half floats do suit must not decide for this one.
        let plain = Emitter { texture, burst: 0, ..one(8.0) };
        stage.play(&scene([
            plain.clone(),
            Emitter { burst: 1, intensity: intensity.into(), ..plain },
        ]));
        for raster in RASTERS {
            let red = stage.see(&front(), raster).at(SIZE.x / 2 - 20, SIZE.y / 2).x;
            let share = red / (DIM * intensity);
            assert!((share - 1.0).abs() < 0.004, "{left} beside {right}, {raster}: {share}");
        }
    }
}

/// The images are so coarse that much of the picture lies on their seams.
#[test]
fn sampled_layers_wrap_as_those_filtered_by_hand_do() {
    let (mut stages, mut dice) = ([Tuning::gpu(), Tuning::cpu()].map(stage), Dice(92));
    let within = Tolerance { light: 0.004, psnr: 50.0, pixel: 0.012 };
    for mapping in [Mapping::Wrap, Mapping::Panorama] {
        for size in [uvec2(2, 1), uvec2(5, 3), uvec2(700, 300)] {
            let image = Some(noise(&mut dice, uvec2(4, 6)));
            let effect = Effect {
                foreground: Some(Foreground { color: Vec4::ONE, image }),
                ..with_background(noise(&mut dice, size), mapping)
            };
            stages.iter_mut().for_each(|stage| stage.play(&effect));
            for eye in [orbit(180.0, 0.0), orbit(50.0, 80.0)] {
                let [sampled, by_hand] =
                    stages.each_mut().map(|stage| stage.see(&eye, Raster::Auto));
                assert_alike(&sampled, &(&by_hand).into(), within, &format!("{mapping:?} {size}"));
            }
        }
    }
}

#[test]
fn a_picture_stays_the_same_bit_for_bit_as_other_textures_come_and_go() {
    let (mut stage, mut dice) = (stage(Tuning::gpu()), Dice(93));
    let mut others = Vec::new();
    let load = |stage: &mut Stage, dice: &mut Dice| {
        let size = any_size(dice, 30.0) * any_size(dice, 20.0) + 20;
        let effect = scene([Emitter { texture: noise(dice, size), ..one(1.0) }]);
        stage.renderer.motes.add_effect(&effect).unwrap()
    };
    others.push(load(&mut stage, &mut dice));
    let textures = [petal(), noise(&mut dice, uvec2(7, 90))];
    stage.play(&scene(textures.map(|texture| Emitter { texture, ..at(dice.points(4, 3.0), 4.0) })));
    let first = stage.see(&front(), Raster::Compute);

    for frame in 0..40 {
        for _ in 0..dice.within(0.0..4.0) as u32 {
            // They pile up and then clear away, twice.
            if dice.within(0.0..1.0) < if frame % 20 < 12 { 0.8 } else { 0.0 } {
                others.push(load(&mut stage, &mut dice));
            } else if !others.is_empty() {
                let other = others.swap_remove(dice.within(0.0..others.len() as f32) as usize);
                stage.renderer.motes.remove_effect(other).unwrap();
            }
        }
        assert!(stage.see(&front(), Raster::Compute) == first, "frame {frame}");
    }
}
