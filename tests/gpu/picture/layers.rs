//! The full-screen billboards.

use std::f64::consts::{PI, TAU};

use motes::{
    Effect, Emitter,
    effect::{Background, Blend, Foreground, Mapping},
    glam::{DVec2, DVec3, DVec4, Vec3, Vec4, dvec2, dvec4, vec4},
};

use super::{
    compare::{Tolerance, assert_alike},
    props::{Dice, cloud, front, orbit, painted, scene, wall},
    stage::{RASTERS, SIZE, Stage},
};
use crate::reference::{Expected, Eye};

/// Smooth and lopsided, with a period of 1 each way.
fn waves(place: DVec2) -> DVec4 {
    let [x, y] = (TAU * place).to_array();
    dvec4(x.sin(), x.cos(), (y + 1.0).sin(), 1.0) * 0.5 + 0.5
}

fn with_waves(effect: Effect, mapping: Mapping) -> Effect {
    let image = painted(256, 128, |x, y| {
        waves((dvec2(x.into(), y.into()) + 0.5) / dvec2(256.0, 128.0)).as_vec4()
    });
    Effect {
        background: Background { image: Some(image), mapping, intensity: 2.0, ..effect.background },
        ..effect
    }
}

/// Replaces each pixel by `change` of its centre and its value.
fn repainted(mut picture: Expected, change: impl Fn(DVec2, DVec4) -> DVec4) -> Expected {
    for (i, pixel) in (0..).zip(&mut picture.pixels) {
        *pixel = change(dvec2((i % SIZE.x).into(), (i / SIZE.x).into()) + 0.5, *pixel);
    }
    picture
}

fn props(dice: &mut Dice) -> Effect {
    let solid = Emitter { color: Vec4::ONE.into(), ..wall(Vec3::X, 3.0, Vec3::ONE) };
    scene(cloud(dice, &[1.0, 20.0], 10, Blend::Alpha).into_iter().chain([solid]))
}

/// Holds the picture to the particles laid over the [`waves`] at `place_of` each pixel.
#[track_caller]
fn assert_behind(
    stage: &mut Stage,
    seen: &Eye,
    eye: &Eye,
    place_of: impl Fn(DVec2) -> DVec2,
    case: &str,
) {
    let under =
        |pixel, over: DVec4| over + (2.0 * waves(place_of(pixel))).with_w(1.0) * (1.0 - over.w);
    let expected = repainted(stage.expected(eye), under);
    for raster in RASTERS {
        assert_alike(
            &stage.see(seen, raster),
            &expected,
            Tolerance::CLOSE,
            &format!("{case}, {raster}"),
        );
    }
}

#[test]
fn a_panorama_shows_each_direction_behind_everything_from_anywhere() {
    let (mut stage, mut dice) = (Stage::with_depth(), Dice(80));
    stage.play(&with_waves(props(&mut dice), Mapping::Panorama));
    let random = [(); 4].map(|()| Eye { perspective: true, focal: 80.0, ..dice.eye() });
    for (shot, eye) in [front(), orbit(180.0, 0.0)].iter().chain(&random).enumerate() {
        let place_of = |pixel| {
            let ray = (eye.turn * eye.ray(pixel).1).normalize();
            dvec2(0.5 + ray.x.atan2(-ray.z) / TAU, ray.y.acos() / PI)
        };
        assert_behind(&mut stage, eye, eye, place_of, &format!("panorama {shot}"));
    }
}

/// The view is 1 high at a depth of 1, so the 2:1 image goes round three times.
#[test]
fn a_wrapping_image_scrolls_as_the_camera_turns_and_stays_put_as_it_moves() {
    let (mut stage, mut dice) = (Stage::with_depth(), Dice(81));
    stage.play(&with_waves(props(&mut dice), Mapping::Wrap));
    for (yaw, pitch) in
        [(0.0, 0.0), (25.0, 0.0), (179.9, 20.0), (-179.9, -50.0), (70.0, 90.0), (-100.0, -90.0)]
    {
        for shift in [DVec3::ZERO, DVec3::ONE] {
            let eye = orbit(yaw, pitch);
            let eye = Eye { position: eye.position + shift, ..eye };
            let scroll = dvec2(-3.0 * yaw / 360.0, f64::to_radians(pitch));
            let place_of = |pixel| 0.5 + (pixel - eye.middle) / dvec2(188.0, 94.0) + scroll;
            let case = format!("wrapped, yaw {yaw}, pitch {pitch}");
            assert_behind(&mut stage, &dice.jitter(&eye), &eye, place_of, &case);
        }
    }
}

#[test]
fn a_foreground_filters_everything_by_its_colour_and_image() {
    let (mut stage, mut dice) = (Stage::with_depth(), Dice(82));
    let mut effect = props(&mut dice);
    effect.background.color = vec4(0.3, 0.2, 0.4, 1.0);
    let ramp = |place: DVec2| dvec4(1.0, place.x, 1.0 - place.y, 0.5 + 0.5 * place.y);
    let image = painted(128, 128, |x, y| ramp((dvec2(x.into(), y.into()) + 0.5) / 128.0).as_vec4());
    for (color, image) in
        [(vec4(0.0, 1.0, 0.0, 1.0), None), (vec4(0.2, 3.0, 1.0, 0.8), Some(image))]
    {
        let has_image = image.is_some();
        stage.play(&Effect { foreground: Some(Foreground { color, image }), ..effect.clone() });
        let eye = dice.eye();
        let expected = repainted(stage.expected(&eye), |pixel, light| {
            let texel = if has_image { ramp(pixel / SIZE.as_dvec2()) } else { DVec4::ONE };
            let filter = color.as_dvec4() * texel;
            light * DVec4::ONE.lerp(filter.with_w(1.0), filter.w)
        });
        for raster in RASTERS {
            let picture = stage.see(&eye, raster);
            assert_alike(
                &picture,
                &expected,
                Tolerance::CLOSE,
                &format!("filter {color}, {raster}"),
            );
            assert!(has_image || picture.total_light().with_y(0.0) == DVec3::ZERO, "only green");
        }
    }
}
