//! Lit particles, against the reference and against closed forms.

use motes::{
    Basis, Billboard, Effect, Emitter, Light, Raster, Spawn, Transform, Tuning,
    effect::{Blend, Curve, Flipbook, Lighting, Shape, SixWay, SixWayChannel::*, Texture},
    glam::{DVec3, Quat, Vec3, Vec4, Vec4Swizzles, dvec3, vec2, vec3, vec4},
    headless::{Picture, Settings},
};

use super::{
    compare::{Tolerance, assert_alike},
    props::{Dice, PIXEL, at, front, one, painted, petal, scene},
    stage::{SIZE, Stage, settings},
};
use crate::{reference::Eye, support};

const BOTH: [Raster; 2] = [Raster::Quads, Raster::Compute];

/// Four smooth channels that all differ, in each of two frames. Alpha is often near 0.
fn waves(phase: f32) -> Texture {
    painted(48, 24, |x, y| {
        let p = vec2(x as f32, y as f32) * 0.13;
        (vec4(p.x, p.y, p.x - p.y, p.x + p.y) + phase).map(f32::sin) * vec4(0.3, 0.3, 0.5, 0.5)
            + 0.5
    })
}

fn kinds() -> [Lighting; 3] {
    let channels = [[Back, Emissive, Left, Top], [Front, None, Bottom, Right]];
    let maps = SixWay { textures: [waves(1.0), waves(4.0)], channels };
    [Lighting::Round, Lighting::NormalMap(waves(0.0)), Lighting::SixWay(maps)]
}

fn flat(channels: Vec4) -> Texture {
    painted(1, 1, |_, _| channels)
}

/// The same three, where each shows a light at the camera in full at its centre.
fn plain_kinds() -> [Lighting; 3] {
    let channels = [[Right, Top, Back, None], [Left, Bottom, Front, None]];
    let maps = SixWay { textures: [flat(Vec4::ONE), flat(Vec4::ONE)], channels };
    [Lighting::Round, Lighting::NormalMap(flat(vec4(0.5, 0.5, 1.0, 1.0))), Lighting::SixWay(maps)]
}

/// White and 60 pixels wide. It has a whole turn of roll, so that it shares the pipelines of any other.
fn card(lighting: Lighting) -> Emitter {
    let (texture, roll) = (Texture::Square, 360.0.into());
    Emitter { lighting: Some(lighting), texture, roll, ..one(60.0 * PIXEL) }
}

fn lit(emitters: impl IntoIterator<Item = Emitter>, lights: &[Light]) -> Effect {
    Effect { lights: lights.into(), ..scene(emitters) }
}

fn daylight(dice: &mut Dice) -> [Light; 2] {
    [
        Light::ambient(0.2 * dice.color().xyz()),
        Light::directional(dice.point(1.0), dice.color().xyz()),
    ]
}

/// The light so many pixels to the right of the middle, and above it.
fn light_at(picture: &Picture, right: i32, up: i32) -> Vec3 {
    let middle = SIZE.as_ivec2() / 2;
    let pixel = |i: i32| (middle.y - up - i / 2) * SIZE.x as i32 + middle.x + right - i % 2;
    (0..4).map(|i| picture.pixels[pixel(i) as usize].xyz() / 4.0).sum()
}

#[track_caller]
fn assert_near(found: Vec3, expected: Vec3, error: f32, case: impl std::fmt::Debug) {
    assert!(found.abs_diff_eq(expected, error), "{case:?}: {found} is not {expected}");
}

#[test]
fn every_kind_and_mode_matches_the_reference_as_it_spins_and_plays() {
    let mut dice = Dice(7);
    let mut emitters =
        Vec::from_iter(Billboard::ALL.into_iter().zip(kinds().into_iter().cycle()).map(
            |(billboard, lighting)| Emitter {
                billboard,
                lighting: Some(lighting),
                texture: petal(),
                flipbook: Flipbook {
                    columns: Some(2),
                    fps: Some(1.0),
                    blend: true,
                    ..Flipbook::default()
                },
                size: vec2(3.0, 4.0).into(),
                color: dice.color().into(),
                emission: dice.color() * 0.7,
                emission_over_life: Curve::through(&[Vec4::ONE, Vec4::W]),
                lifetime: 2.0.into(),
                axis: dice.point(1.0),
                normal: dice.point(1.0),
                velocity: dice.point(1.0).into(),
                spin: dice.within(-300.0..300.0).into(),
                pivot: dice.point(0.3).truncate(),
                ..at(dice.points(2, 3.5), 0.0)
            },
        ));
    emitters.push(Emitter { lighting: Option::None, ..emitters[1].clone() });
    let mut stage = Stage::new();
    // The normal changes without bound at the rim of a ball, and a quad seen edge-on takes its mean light.
    let within = Tolerance { psnr: 48.0, pixel: 0.2, ..Tolerance::PROMISED };
    // The rasterisers light a quad by the same code, so one of each kind will do for the second.
    let few = [1, 5, 9, 10].map(|index| emitters[index].clone());
    for case in 0..6 {
        let (raster, emitters) =
            [(Raster::Quads, &emitters[..]), (Raster::Compute, &few)][case % 2];
        stage.play(&lit(emitters.to_vec(), &daylight(&mut dice)));
        stage.advance(f64::from(dice.within(0.1..1.0)));
        stage.check_on(&[raster], &dice.eye(), within, &format!("lit {case}"));
    }
}

#[test]
fn cut_outs_and_quads_with_the_vertex_basis_are_lit_alike() {
    let (mut stage, mut dice) = (Stage::with_depth(), Dice(8));
    let [_, _, six_way] = kinds();
    for (blend, basis) in [(Blend::Cutout, Basis::Compute), (Blend::Alpha, Basis::Vertex)] {
        let (billboard, normal, roll) = (Billboard::Fixed, vec3(0.4, 0.3, -1.0), 50.0.into());
        let emitter = Emitter { blend, billboard, normal, roll, ..card(six_way.clone()) };
        stage.options.basis = basis;
        stage.play(&lit([emitter], &daylight(&mut dice)));
        stage.check_on(&[Raster::Quads], &front(), Tolerance::CLOSE, &format!("lit {blend}"));
    }
}

#[test]
fn each_side_is_where_its_name_says_whatever_the_roll() {
    let mut stage = Stage::new();
    let maps = SixWay::new([flat(vec4(0.1, 0.2, 0.3, 1.0)), flat(vec4(0.4, 0.5, 0.6, 0.0))]);
    // Green is up. Alpha has no say in a map.
    let upward = Lighting::NormalMap(flat(vec4(0.5, 0.9, 0.8, 0.0)));
    for (roll, toward, six_way, normal) in [
        (360.0, Vec3::X, 0.1, 0.0),
        (360.0, Vec3::Y, 0.2, 0.8),
        (360.0, Vec3::NEG_Z, 0.3, 0.0),
        (360.0, Vec3::NEG_X, 0.4, 0.0),
        (360.0, Vec3::NEG_Y, 0.5, 0.0),
        (360.0, Vec3::Z, 0.6, 0.6),
        (360.0, vec3(0.6, 0.0, 0.8), 0.36 * 0.1 + 0.64 * 0.6, 0.48),
        (90.0, Vec3::Y, 0.1, 0.0),
        (90.0, Vec3::NEG_X, 0.2, 0.8),
    ] {
        for (lighting, share) in
            [(Lighting::SixWay(maps.clone()), six_way), (upward.clone(), normal)]
        {
            let emitter = Emitter { roll: roll.into(), ..card(lighting) };
            stage.play(&lit([emitter], &[Light::directional(-toward, Vec3::ONE)]));
            for raster in BOTH {
                let found = light_at(&stage.see(&front(), raster), 0, 0);
                assert_near(found, Vec3::splat(share), 0.008, (roll, toward, raster));
            }
        }
    }
}

#[test]
fn the_light_of_many_lamps_does_not_turn_with_a_spinning_quad() {
    let (mut stage, mut dice) = (Stage::new(), Dice(9));
    let mut lamp =
        || Light { radius: 2.0, ..Light::point(dice.point(4.0).as_dvec3(), dice.color().xyz()) };
    let lights = [(); 8].map(|()| lamp());
    for lighting in plain_kinds() {
        let emitter = Emitter { texture: Texture::SoftDisc, spin: 50.0.into(), ..card(lighting) };
        stage.play(&lit([emitter], &lights));
        let before = stage.see(&front(), Raster::Compute);
        stage.advance(1.0);
        for raster in BOTH {
            assert_alike(&stage.see(&front(), raster), &(&before).into(), Tolerance::CLOSE, "spun");
        }
    }
}

#[test]
fn lamps_out_of_range_change_nothing_and_a_thousand_lose_no_particle() {
    let (mut stage, mut dice) = (Stage::new(), Dice(10));
    let mut lamp = |z| {
        let place = (dice.point(6.0).with_z(z)).as_dvec3();
        Light { range: Some(dice.within(1.0..3.0)), ..Light::point(place, dice.color().xyz()) }
    };
    let lamps = Vec::from_iter((0..1024).map(|i| lamp(if i % 32 == 0 { 0.5 } else { 3.1 })));
    let near = Vec::from_iter(lamps.iter().copied().step_by(32));
    let ball = || Emitter {
        burst: 200,
        shape: Shape::Disc { radius: 5.0 },
        direction: Vec3::Z,
        ..card(Lighting::Round)
    };
    let mut picture = |own: &[Light], hosts: &[Light], emitter: Emitter| {
        stage.play(&lit([emitter], own));
        stage.renderer.motes.set_lights(hosts).unwrap();
        (stage.see(&front(), Raster::Quads), stage.renderer.seen().alive)
    };
    let small = || Emitter { size: vec2(0.6, 0.6).into(), blend: Blend::Add, ..ball() };
    let (all, _) = picture(&lamps[..500], &lamps[500..], small());
    assert_alike(&all, &(&picture(&near, &[], small()).0).into(), Tolerance::CLOSE, "near alone");

    let crowd = Emitter { burst: 40_000, size: vec2(0.01, 0.01).into(), ..small() };
    assert_eq!(picture(&[Light::ambient(Vec3::splat(1e-3)); 1024], &[], crowd).1, 40_000);
}

#[test]
fn a_lamp_at_the_edge_of_a_large_quad_lights_that_side_and_darkens_none() {
    let mut stage = Stage::new();
    let sun = Light::directional(Vec3::NEG_Z, Vec3::splat(0.1));
    for (kind, lighting) in plain_kinds().into_iter().enumerate() {
        for (x, y) in [(26, 0), (0, 26), (-26, 0), (0, -26)] {
            // It does not reach the centre.
            let place = vec3(x as f32, y as f32, 5.0) * 1.3 * PIXEL;
            let lamp = Light { range: Some(3.0), ..Light::point(place.as_dvec3(), Vec3::X * 4.0) };
            stage.play(&lit([card(lighting.clone())], &[sun, lamp]));
            for raster in BOTH {
                let picture = stage.see(&front(), raster);
                let (near, far) = (light_at(&picture, x, y), light_at(&picture, -x, -y));
                let case = format!("{kind}, {x}, {y}, {raster}: {near} and {far}");
                assert!(
                    near.x > 1.0 && far.y > 0.02 && (far.x / far.y - 1.0).abs() < 0.15,
                    "{case}"
                );
            }
        }
    }
}

#[test]
fn a_white_surface_that_faces_a_light_shows_its_colour() {
    let (mut stage, color) = (Stage::new(), vec3(0.9, 0.5, 0.2));
    let lamp = |z: f64| Light::point(DVec3::Z * z, color);
    let sideways = |x: f32| Light::directional(Vec3::X * x, Vec3::Z);
    for (lights, share) in [
        (vec![], 0.0),
        (vec![Light::ambient(color)], 1.0),
        (vec![Light::directional(Vec3::NEG_Z * 9.0, color)], 1.0),
        (vec![Light { intensity: 0.25, ..Light::directional(Vec3::NEG_Z, color) }; 16], 4.0),
        (vec![lamp(0.5)], 1.0),
        (vec![lamp(2.0)], 0.25),
        (vec![Light { radius: 3.0, ..lamp(4.0) }], 0.5625),
        (vec![Light { range: Some(4.0), ..lamp(2.0) }], 0.25 * (15.0_f32 / 16.0).powi(2)),
        (vec![Light { range: Some(1.9), ..lamp(2.0) }], 0.0),
    ] {
        for lighting in plain_kinds() {
            stage.play(&lit([card(lighting)], &lights));
            for raster in BOTH {
                let found = light_at(&stage.see(&front(), raster), 0, 0);
                assert_near(found, color * share, 0.006 * share + 1e-6, (&lights, raster));
            }
        }
    }
    // Opposite lights do not cancel.
    stage.play(&lit([card(Lighting::Round)], &[sideways(1.0), sideways(-1.0)]));
    let picture = stage.see(&front(), Raster::Compute);
    assert!([-29, 29].iter().all(|&x| light_at(&picture, x, 0).z > 0.85));
}

#[test]
#[ignore = "slow"]
fn a_quad_keeps_its_light_at_every_size_down_to_a_splat() {
    let gpu_shapes = Settings { tuning: Some(Tuning::gpu()), ..settings() };
    let mut stages = [Stage::new(), Stage::on(support::gpu(), &gpu_shapes, false)];
    // On the second stage, sprites are splatted as well as points.
    let [quads, tiles, splats] = [(0, Raster::Quads), (0, Raster::Compute), (1, Raster::Compute)];
    let routes = [&[quads, tiles, splats][..], &[quads], &[quads, splats]];
    let mut dice = Dice(10);
    for (kind, lighting) in kinds().into_iter().enumerate() {
        for toward in [Vec3::Z, vec3(1.0, 0.3, 0.0), vec3(-0.5, 0.6, -0.3)] {
            let lights =
                [Light::ambient(Vec3::splat(0.02)), Light::directional(-toward, Vec3::ONE)];
            let mut mean = |pixels: f32, stage: usize, raster| {
                let points = Vec::from_iter((0..20).map(|_| dice.point(1.0).with_z(0.0)));
                let (lighting, emission) = (Some(lighting.clone()), vec4(0.1, 0.0, 0.0, 1.0));
                let emitter =
                    Emitter { lighting, emission, blend: Blend::Add, ..at(points, pixels * PIXEL) };
                stages[stage].play(&lit([emitter], &lights));
                let picture = stages[stage].see(&front(), raster);
                picture.pixels.iter().sum::<Vec4>().xyz() / (20.0 * pixels * pixels)
            };
            let large = mean(48.0, 0, Raster::Quads);
            for pixels in [0.4, 2.0, 3.5, 6.0, 12.0] {
                for (stage, raster) in routes[kind].iter().copied() {
                    let error = 0.05 * large.max_element() + 0.003;
                    assert_near(
                        mean(pixels, stage, raster),
                        large,
                        error,
                        (kind, toward, pixels, stage, raster),
                    );
                }
            }
        }
    }
}

#[test]
fn very_dim_and_very_bright_light_both_get_through() {
    let mut stage = Stage::new();
    let dust = Emitter { lighting: Some(Lighting::Round), blend: Blend::Add, ..one(PIXEL) };
    let mut total = |color: f32, light: f32| {
        stage.play(&scene([Emitter {
            color: Vec3::splat(color).extend(1.0).into(),
            ..dust.clone()
        }]));
        stage.renderer.motes.set_lights(&[Light::ambient(Vec3::splat(light))]).unwrap();
        stage.see(&front(), Raster::Compute).pixels.iter().map(|pixel| pixel.x).sum::<f32>()
            / (color * light)
    };
    let usual = total(1.0, 1.0);
    assert!([total(1.0, 2e-3), total(1e-6, 6e4)].iter().all(|it| (it / usual - 1.0).abs() < 0.01));

    // Twelve black veils let through 1/4096 of a brightly lit quad.
    let places = Vec::from_iter((1..=12).map(|layer| Vec3::Z * 0.1 * layer as f32));
    let veils = Emitter {
        color: (Vec4::W * 0.5).into(),
        burst: 12,
        shape: Shape::Points(places),
        ..card(Lighting::Round)
    };
    stage.play(&scene([card(Lighting::Round), veils]));
    stage.renderer.motes.set_lights(&[Light::ambient(Vec3::splat(4096.0))]).unwrap();
    assert_near(light_at(&stage.see(&front(), Raster::Compute), 0, 0), Vec3::ONE, 0.01, "veiled");
}

#[test]
fn an_effects_lights_go_with_each_instance_and_the_hosts_stay_in_the_world() {
    let mut stage = Stage::new();
    let text = "parameters = { glow = 0.5, place = [0, 0, 0] }
        light = { position = '$place', intensity = '$glow', color = [1, 0, 0], range = 50 }";
    let effect = Effect { emitters: vec![card(Lighting::Round)], ..support::effect(text) };
    let far = dvec3(3e11, -7e10, 1e9) + 0.123;
    let eye = Eye::new(far + DVec3::Z * 10.0, SIZE);
    // The effect's +X points at the eye.
    let transform =
        Transform { position: far, rotation: Quat::from_rotation_y(-90_f32.to_radians()) };
    stage.play_from(&effect, Spawn { transform, ..Spawn::default() });
    let (id, instance) = (stage.renderer.effect, stage.renderer.instances[0]);
    let motes = &mut stage.renderer.motes;
    motes.set_parameter(instance, "place", Vec3::X * 2.0).unwrap();
    motes.set_parameter(instance, "glow", 2.0).unwrap();
    motes.set_scale(instance, 0.6).unwrap();
    assert!(motes.set_parameter(instance, "glow", -1.0).is_err());
    // Its lamp is at its own centre, and reaches no other instance.
    let other = motes
        .spawn(id, Spawn { transform: (far + DVec3::X * 5.0).into(), ..Spawn::default() })
        .unwrap();
    motes.set_scale(other, 0.3).unwrap();

    let green = Light::point(far + DVec3::Z * 2.5, Vec3::Y * 6.25);
    motes.set_lights(&[green, Light::ambient(Vec3::Z)]).unwrap();
    for wrong in [
        vec![Light::directional(Vec3::ZERO, Vec3::ONE)],
        vec![Light::ambient(Vec3::NAN)],
        vec![green; 1025],
    ] {
        assert!(motes.set_lights(&wrong).is_err());
    }
    for raster in BOTH {
        let picture = stage.see(&eye, raster);
        assert_near(light_at(&picture, 0, 0), vec3(0.5, 1.0, 1.0), 0.01, raster);
        assert_near(
            light_at(&picture, 47, 0) * vec3(1.0, 0.0, 1.0),
            vec3(0.5, 0.0, 1.0),
            0.02,
            raster,
        );
    }
    stage.renderer.motes.set_lights(&[]).unwrap();
    assert_near(light_at(&stage.see(&eye, Raster::Quads), 0, 0), Vec3::X * 0.5, 0.01, "none");
}

#[test]
fn maps_in_files_are_linear_and_their_alpha_gives_the_outline() {
    let folder = tempfile::tempdir().unwrap();
    let first =
        image::RgbaImage::from_fn(8, 8, |x, _| [128, 0, 0, if x < 4 { 0 } else { 102 }].into());
    first.save(folder.path().join("a.png")).unwrap();
    image::RgbaImage::from_pixel(8, 8, [0, 0, 0, 51].into())
        .save(folder.path().join("b.png"))
        .unwrap();
    let text = "light = { direction = [-1, 0, 0], color = [1, 0, 0] }
        [[emitter]]\nburst = 1\nsize = 6\nroll = 360\nemission = [0, 1, 0]
        lighting = { six_way = { textures = ['a.png', 'b.png'] } }";
    let mut stage = Stage::new();
    stage.play(&Effect::from_toml(text, folder.path()).unwrap());
    for raster in BOTH {
        let picture = stage.see(&front(), raster);
        assert_near(light_at(&picture, 20, 20), 0.4 * vec3(128.0 / 255.0, 0.2, 0.0), 0.003, raster);
        assert_eq!(light_at(&picture, -20, 0), Vec3::ZERO);
    }
}

#[test]
fn a_strip_takes_the_light_and_an_eroded_edge_needs_none() {
    let mut stage = Stage::new();
    let mut brightest = |keys: &str, raster| {
        let text = format!(
            "[[emitter]]\nburst = 1\nlifetime = 2\ntexture = 'square'\nlighting = 'round'\n{keys}"
        );
        stage.play(&support::effect(&text));
        stage.advance(1.0);
        stage
            .see(&front(), raster)
            .pixels
            .iter()
            .fold(Vec3::ZERO, |most, pixel| most.max(pixel.xyz()))
    };
    for raster in BOTH {
        let trail = "size = 1\ntrail = 1\nvelocity = [3, 0, 0]\nemission = [0, 0, 0.25]
            [[light]]\ncolor = [0.5, 0, 0]\n[[light]]\ndirection = [0, 0, -1]\ncolor = [0, 1, 0]";
        assert_near(brightest(trail, raster), vec3(0.5, 2.0 / 3.0, 0.25), 0.02, raster);
        let burning =
            "size = 8\nerosion = { map = 'soft-disc', edge_color = [3, 0, 0], edge_width = 0.3 }
            [[light]]\ncolor = [0, 0.5, 0]";
        assert_near(brightest(burning, raster), vec3(3.0, 0.5, 0.0), 0.1, raster);
    }
}
