//! What strips look like.

use std::sync::Arc;

use motes::{
    effect::{Image, Texture},
    glam::{Vec4, dvec3, dvec4, vec4},
};
use proptest::{prelude::*, test_runner::TestRunner};

use super::*;
use crate::reference::strip::Place;

fn ribbon(knots: &[DVec3], keys: &str) -> String {
    // The newest particle is the head.
    let points = Vec::from_iter(knots.iter().rev().map(|knot| knot.to_array()));
    emitter(&format!("ribbon = true\nburst = {}\nshape.points = {points:?}\n{keys}", knots.len()))
}

fn arc(count: u32) -> Vec<DVec3> {
    let angles = (0..count).map(|i| 4.5 * f64::from(i) / f64::from(count));
    angles.map(|angle| dvec3(angle.cos(), angle.sin(), 0.0) * 3.5).collect()
}

#[test]
fn joints_have_no_gap_and_no_doubled_light() {
    let mut stage = Stage::new();
    let zigzag = [(-5.0, -3.0), (-3.0, 3.0), (-1.0, -2.0), (0.5, 0.0), (4.0, 0.5), (4.2, -3.5)];
    let zigzag = zigzag.map(|(x, y)| dvec3(x, y, 0.2 * x));
    let through_the_eye = [dvec3(1.7, -1.8, 30.0), dvec3(-0.1, 0.0, -5.0)];
    for (name, knots) in [("zigzag", &zigzag[..]), ("arc", &arc(90)), ("near", &through_the_eye)] {
        stage.play(&support::effect(&ribbon(knots, "")));
        check(&mut stage, &eye(), &[plain(knots.iter().copied())], name);
    }

    stage.play(&support::effect(&ribbon(&zigzag, "")));
    check(&mut stage, &eye().flattened(10.0), &[plain(zigzag)], "orthographic");
    // Wherever it covers a whole pixel, it is exactly as opaque as it says.
    let mut expected = reference::picture(&Effect::default(), &eye(), 0.0, false);
    Strip { width: &|_| 0.35, ..plain(zigzag[1..5].iter().copied()) }.draw(&eye(), &mut expected);
    for raster in BOTH {
        let found = stage.see(&eye(), raster);
        let inner = found.pixels.iter().zip(&expected.pixels).filter(|(_, it)| it.x > 0.499);
        let worst = inner.map(|(pixel, _)| (pixel.x - 0.5).abs()).reduce(f32::max).unwrap();
        assert!(worst < 0.004, "{raster}: {worst}");
    }
}

#[test]
fn curves_and_textures_run_from_head_to_tail() {
    let mut stage = Stage::new();
    let knots = arc(40);
    let curves = "size = 1.6\ncolor = [1, 1, 1]
        strip = { width = [1, 0.2], color = [[1, 0, 0], [0, 0.5, 1]], alpha = [0.9, 0.4] }";
    let paint =
        |Place { share, .. }| dvec4(1.0 - share, 0.5 * share, share, 1.0) * (0.9 - 0.5 * share);
    let tapered = || Strip { width: &|s| 1.6 - 1.28 * s, paint: &paint, ..plain(knots.clone()) };
    stage.play(&support::effect(&ribbon(&knots, curves)));
    check(&mut stage, &eye(), &[tapered()], "curves");

    stage.play(&support::effect(&ribbon(&knots, "size = 1.2\ntexture = 'soft-disc'")));
    let soft = |place: Place| DVec4::splat(0.5 * (1.0 - 4.0 * place.across.powi(2)).powi(2));
    let strip = Strip { width: &|_| 1.2, paint: &soft, ..plain(knots.clone()) };
    check(&mut stage, &eye(), &[strip], "the default texture");

    // Red rises and falls along it, out of step, and green rises toward its top.
    let texel = |u: f64, v: f64| dvec4(0.5 + 0.5 * (std::f64::consts::TAU * u).sin(), v, 0.0, 1.0);
    let image = Image::from_fn(64, 64, |x, y| {
        texel((f64::from(x) + 0.5) / 64.0, 1.0 - (f64::from(y) + 0.5) / 64.0).as_vec4()
    });
    let texture = Texture::Pixels(Arc::new(image));
    let aside = Eye::new(dvec3(3.0, -5.0, 8.0), SIZE).looking_at(DVec3::ZERO, DVec3::Y);
    let behind = Eye::new(dvec3(2.0, 1.0, -10.0), SIZE).looking_at(DVec3::ZERO, DVec3::Y);
    for (keys, eye) in [
        ("", eye()),
        ("strip.tile = 5", eye()),
        ("billboard = 'fixed'", aside),
        ("billboard = 'fixed'", behind),
    ] {
        let mut effect = support::effect(&ribbon(&knots, &format!("size = 1.2\n{keys}")));
        effect.emitters[0].texture = texture.clone();
        stage.play(&effect);
        let paint = |place: Place| {
            let u = if keys.contains("tile") { place.metres / 5.0 } else { place.share };
            texel(u, 0.5 + place.across) * 0.5
        };
        let normal = keys.contains("fixed").then_some(DVec3::Z);
        let strip = Strip { normal, width: &|_| 1.2, paint: &paint, ..plain(knots.clone()) };
        check(&mut stage, &eye, &[strip], &format!("texture {keys} from {}", eye.position));
    }
}

#[test]
fn a_strip_keeps_its_light_however_thin_or_short() {
    let stage = std::cell::RefCell::new(Stage::new());
    let cases = (-3.0..0.5_f64, -1.5..1.3_f64, 0.0..6.0_f64);
    let mut runner = TestRunner::new(ProptestConfig { max_shrink_iters: 0, ..support::seeded(10) });
    let outcome = runner.run(&cases, |(width, length, turn)| {
        // In pixels. Many trails, in every direction, sample the pixel grid evenly.
        let (width, length) = (10_f64.powf(width), 10_f64.powf(length));
        let stage = &mut *stage.borrow_mut();
        stage.play(&effect(&format!(
            "trail = 0.5\nblend = 'add'\nburst = 400\nshape.disc.radius = 1.5\ndirection = [0, 0, 1]
            outward_speed = {}\nsize = {}\nposition = [{}, 0, 0]\nstrip.width = [2, 0]",
            length / 9.4 / 0.5,
            width / 9.4,
            turn / 9.4,
        )));
        stage.advance(0.61);
        for raster in BOTH {
            let share = light(stage, &eye(), raster) / (400.0 * 0.5 * width * length);
            prop_assert!((share - 1.0).abs() < 0.04, "{raster}, {width} × {length}: {share}");
        }
        Ok(())
    });
    outcome.unwrap();

    // A ring of a third of a pixel, all of which is joints, as it moves across a pixel.
    let (knots, stage) = (arc(40), &mut *stage.borrow_mut());
    let scale = 0.047;
    let metres: f64 = knots.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
    stage.play(&support::effect(&ribbon(&knots, "")));
    for raster in BOTH {
        let far =
            |i: u32| dvec3(f64::from(i) / 8.0, f64::from(i * 3 % 8) / 8.0, eye().focal) / scale;
        let lights = (0..8).map(|i| light(stage, &Eye::new(far(i), SIZE), raster));
        let share = lights.sum::<f64>() / 8.0 / (0.5 * 0.6 * metres * scale.powi(2));
        assert!((share - 1.0).abs() < 0.04, "{raster}: {share}");
    }
}

#[test]
fn nothing_flips_where_the_path_points_at_the_eye() {
    let mut stage = Stage::new();
    let knots = Vec::from_iter((-20..=20).map(|i| f64::from(i) / 10.0));
    // It runs along the line of sight at its middle, where its picture has a cusp.
    let knots = Vec::from_iter(knots.iter().map(|t| dvec3(t * t - 2.0, 0.4 * t * t * t, -2.0 * t)));
    stage.play(&support::effect(&ribbon(&knots, "size = 1")));
    for raster in BOTH {
        let pictures = Vec::from_iter((-6..=6).map(|i| {
            let eye = Eye::new(dvec3(-2.0, 0.002 * f64::from(i), 10.0), SIZE);
            stage.see(&eye, raster).pixels
        }));
        for pair in pictures.windows(2) {
            let changes = pair[0].iter().zip(&pair[1]).map(|(a, b)| (a.x - b.x).abs());
            let change: f32 = changes.sum::<f32>() / pair[0].iter().map(|it| it.x).sum::<f32>();
            assert!(change < 0.015, "{raster}: {change}");
        }
    }
}

#[test]
fn strips_share_the_depth_order_with_sprites_and_hide_behind_the_scene() {
    let mut stage = Stage::with_depth();
    let knots = Vec::from_iter((-30..=30).map(|i| dvec3(0.15, 0.02, 0.1) * f64::from(i)));
    let sprite = |x: f64, z: f64, size: f64, keys: &str| {
        emitter(&format!("burst = 1\nposition = [{x}, 0, {z}]\nsize = {size}\n{keys}"))
    };
    let wall = sprite(0.0, 0.3, 1.7, "blend = 'cutout'\ncolor = [0, 0.3, 0]");
    // Whichever covers more is drawn by the tiles' common code, and the other by the rare.
    for size in [0.7, 3.0] {
        let behind = sprite(3.0, 0.0, size, "color = [0, 0, 1, 0.8]");
        let in_front = sprite(-3.0, 0.0, size, "color = [1, 0, 0, 0.8]");
        let [before, over] = [format!("{wall}{behind}"), in_front].map(|it| support::effect(&it));
        let mut expected = reference::picture(&before, &eye(), 0.0, false);
        let paint = |place: Place| {
            let x = (place.share - 0.5) * 9.0;
            let is_hidden = place.depth > 9.7 && x / place.depth > -0.85 / 9.7;
            DVec4::splat(if is_hidden { 0.0 } else { 0.5 })
        };
        Strip { paint: &paint, ..plain(knots.clone()) }.draw(&eye(), &mut expected);
        let mut clear = over.clone();
        clear.background.color = Vec4::ZERO;
        let front = reference::picture(&clear, &eye(), 0.0, false);
        for (index, (pixel, front)) in expected.pixels.iter_mut().zip(front.pixels).enumerate() {
            *pixel = front + *pixel * (1.0 - front.w);
            // The strip meets the wall's edge and its face here.
            expected.undecided[index] |=
                [53, 54, 55, 66, 67, 68].contains(&(index as u32 % SIZE.x));
        }

        let mut effect = support::effect(&ribbon(&knots, ""));
        effect.emitters.extend(before.emitters.into_iter().chain(over.emitters));
        effect.background.color = vec4(0.0, 0.0, 0.0, 1.0);
        stage.play(&effect);
        for raster in BOTH {
            let case = format!("sprites of {size} m, {raster}");
            assert_alike(&stage.see(&eye(), raster), &expected, WITHIN, &case);
        }
    }
}

#[test]
fn a_beam_runs_between_its_ends_and_bends_within_its_noise() {
    let mut stage = Stage::new();
    let keys = "burst = 1\nposition = [-5, 0, 0]\nbeam.to = '$target'";
    let beam = |more: &str| {
        let emitter = emitter(&format!("{keys}\n{more}"));
        support::effect(&format!("parameters.target = [5, 0, 0]\n{emitter}"))
    };
    stage.play(&beam(""));
    let (start, instance) = (DVec3::X * -5.0, stage.renderer.instances[0]);
    check(&mut stage, &eye(), &[plain([start, DVec3::X * 5.0])], "straight");
    let target = dvec3(3.0, 4.0, -6.0);
    stage.renderer.motes.set_parameter(instance, "target", target.as_vec3()).unwrap();
    check(&mut stage, &eye(), &[plain([start, target])], "aimed");

    // The middle of the light in each column, in metres.
    let heights = |stage: &mut Stage| {
        let picture = stage.see(&eye().flattened(10.0), Raster::Compute);
        Vec::from_iter((16..110).map(|x| {
            let column =
                (0..SIZE.y).map(|y| (y as f32, picture.pixels[(y * SIZE.x + x) as usize].x));
            let (moment, sum) = column.fold((0.0, 0.0), |(m, s), (y, it)| (m + y * it, s + it));
            assert!(sum > 0.2, "there is a gap in column {x}");
            (46.5 - moment / sum) / 9.4
        }))
    };
    let farthest =
        |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
    for smooth in [false, true] {
        let noise = "size = 0.15\nbeam.noise = 1\nbeam.roughness = 0.5\nbeam.frequency = 2";
        stage.play(&beam(&format!("{noise}\nbeam.smooth = {smooth}")));
        let shapes = [0.01, 0.44, 0.1, 0.45].map(|seconds| {
            stage.advance(seconds);
            heights(&mut stage)
        });
        for shape in &shapes {
            assert!(shape[0].abs().max(shape[93].abs()) < 0.12, "its ends move: {shape:?}");
            assert!((0.2..2.0).contains(&farthest(shape, &[0.0; 94])), "{shape:?}");
        }
        // Its shape changes at 0.5 s.
        let changes = [0, 1].map(|i| farthest(&shapes[i], &shapes[i + 1]) > 0.2);
        assert_eq!(changes, [smooth, !smooth]);
    }

    // A fork is half as wide at its root, and from 4% to half as long.
    let lights = [0, 8].map(|forks| {
        stage.play(&beam(&format!("size = 0.1\nbeam.forks = {forks}")));
        light(&mut stage, &eye().flattened(10.0), Raster::Compute)
    });
    let each = (lights[1] / lights[0] - 1.0) / 8.0;
    assert!((0.25 * 0.04..0.25 * 0.5).contains(&each), "{each}");
}
