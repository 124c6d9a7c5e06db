//! The light that emitters give off, against sums in double precision.

use std::f64::consts::PI;

use motes::{
    Billboard, Effect, Emitter, Light, Raster, Spawn,
    effect::{Blend, Curve, Lighting, Texture},
    glam::{DVec3, Vec3, Vec4, dvec3, vec2, vec3, vec4},
};

use super::{
    props::{Dice, at, front, one, painted, scene},
    stage::{SIZE, Stage},
};
use crate::support;

fn giving(emitter: Emitter) -> Emitter {
    Emitter { gives_light: true, texture: Texture::Square, ..emitter }
}

/// With no frame drawn.
fn measure(stage: &mut Stage, effect: &Effect, spawn: Spawn) -> Option<Light> {
    stage.play_from(effect, spawn);
    stage.advance(0.5);
    stage.renderer.motes.stats().light(stage.renderer.instances[0])
}

/// What it shows on a white matt surface, times the square of the distance.
fn strength(light: &Light) -> DVec3 {
    (light.color.truncate() * light.intensity * light.radius.powi(2)).as_dvec3()
}

#[track_caller]
fn assert_near(found: DVec3, expected: DVec3, share: f64) {
    let is_near = found.abs_diff_eq(expected, share * expected.abs().max_element());
    assert!(is_near, "{found}, not {expected}");
}

#[test]
fn an_instance_reports_the_sum_the_centre_and_the_spread_of_its_living_particles() {
    let (mut stage, mut dice) = (Stage::new(), Dice(31));
    let stripes = painted(2, 2, |x, _| if x == 0 { vec4(1.0, 0.5, 0.0, 1.0) } else { Vec4::ZERO });
    for count in [1, 17, 2048, 5000] {
        let mut emitters = [Blend::Add, Blend::Alpha].map(|blend| Emitter {
            blend,
            color: dice.color().into(),
            intensity: dice.within(0.5..9.0).into(),
            velocity: dice.point(2.0).into(),
            size: vec2(dice.within(0.01..0.3), dice.within(0.01..0.3)).into(),
            ..giving(at(dice.points(count, 3.0), 1.0))
        });
        emitters[0].billboard = Billboard::Spherical;
        emitters[1].texture = stripes.clone();
        let means = [DVec3::ONE, dvec3(0.5, 0.25, 0.0)];
        let origin = dvec3(1e7, -3.0, 5e6);

        let mut parts = Vec::new();
        for (emitter, mean) in emitters.iter().zip(means) {
            let motes::effect::Shape::Points(points) = &emitter.shape else { unreachable!() };
            let (color, area) = (emitter.color.min.as_dvec4(), emitter.size.min.element_product());
            let radiance = color.truncate() * color.w * f64::from(emitter.intensity.min) * mean;
            let (disc, moved) = (f64::from(area) / PI, emitter.velocity.min * 0.5);
            parts.extend(points.iter().map(|at| (radiance * disc, (at + moved).as_dvec3(), disc)));
        }
        let total: DVec3 = parts.iter().map(|part| part.0).sum();
        let share = |light: DVec3| light.element_sum() / total.element_sum();
        let centre: DVec3 = parts.iter().map(|&(light, at, _)| at * share(light)).sum();
        let spread = |&(light, at, disc): &(_, DVec3, f64)| {
            share(light) * (at.distance_squared(centre) + disc)
        };
        let radius = parts.iter().map(spread).sum::<f64>().sqrt();

        let silent = Emitter { gives_light: false, ..giving(one(9.0)) };
        let dead = Emitter { lifetime: 0.2.into(), ..giving(one(9.0)) };
        let effect = scene(emitters.into_iter().chain([silent, dead]));
        let spawn = Spawn { transform: origin.into(), ..Spawn::default() };
        let light = measure(&mut stage, &effect, spawn).unwrap();
        assert_near(strength(&light), total, 0.005);
        assert!(light.position.unwrap().distance(origin + centre) < 0.005 * radius, "{light:?}");
        assert!((f64::from(light.radius) / radius - 1.0).abs() < 0.005, "{light:?}, {radius}");
    }

    // Each instance has its own, and one with nothing alive has none.
    let brief = scene([Emitter { lifetime: 0.7.into(), ..giving(one(1.0)) }]);
    let first = measure(&mut stage, &brief, Spawn::default()).unwrap();
    let renderer = &mut stage.renderer;
    let second = renderer.motes.spawn(renderer.effect, Spawn::default()).unwrap();
    renderer.motes.set_tint(second, vec4(0.0, 2.0, 0.0, 1.0)).unwrap();
    renderer.advance(0.1).unwrap();
    assert_eq!(renderer.motes.stats().light(renderer.instances[0]), Some(first));
    renderer.advance(0.2).unwrap();
    let lights = Vec::from_iter(renderer.motes.stats().lights());
    assert!(matches!(lights[..], [(id, _)] if id == second), "{lights:?}");
    assert_near(strength(&lights[0].1), DVec3::Y * 2.0 / PI, 0.005);
}

#[test]
fn passed_back_it_lights_a_surface_as_the_glowing_quad_would() {
    let mut stage = Stage::new();
    let (glow, place) = (vec3(900.0, 400.0, 100.0), Vec3::Z * 20.0);
    let lamp = Emitter { color: glow.extend(1.0).into(), ..giving(at([place], 0.8)) };
    let ball = Emitter { lighting: Some(Lighting::Round), ..giving(one(6.0)) };
    let effect = scene([lamp, ball]);
    let light = measure(&mut stage, &effect, Spawn::default()).unwrap();
    stage.renderer.motes.set_lights(&[light]).unwrap();
    let picture = stage.see(&front(), Raster::Quads);
    // The irradiance is the radiance times the solid angle, and a matt surface shows 1/π of that.
    let expected = glow.as_dvec3() * (0.8 * 0.8 / 400.0) / PI;
    let middle = picture.pixels[(SIZE.y / 2 * SIZE.x + SIZE.x / 2) as usize];
    assert_near(middle.truncate().as_dvec3(), expected, 0.02);
    // The lamp is behind the camera, and the ball gives back none of what it takes.
    assert_eq!(stage.renderer.motes.stats().light(stage.renderer.instances[0]), Some(light));

    let ember = Emitter {
        lighting: Some(Lighting::Round),
        emission: vec4(3.0, 2.0, 1.0, 1.0),
        alpha_over_life: Curve::through(&[0.5]),
        ..giving(one(2.0))
    };
    let light = measure(&mut stage, &scene([ember]), Spawn::default()).unwrap();
    assert_near(strength(&light), dvec3(3.0, 2.0, 1.0) * 0.5 * 4.0 / PI, 0.005);

    // However bright and small, it is within what `set_lights` takes.
    let points = vec![Vec3::ZERO; 999];
    let star = Emitter { intensity: 60_000.0.into(), ..giving(at(points, 1e-4)) };
    let light = measure(&mut stage, &scene([star]), Spawn::default()).unwrap();
    stage.renderer.motes.set_lights(&[light]).unwrap();
    assert_near(strength(&light), DVec3::splat(999.0 * 60_000.0 * 1e-8 / PI), 0.005);
}

#[test]
fn it_is_the_light_that_a_picture_of_textured_and_eroded_quads_holds() {
    let mut stage = Stage::new();
    let effect = support::effect(
        "[[emitter]]\nburst = 1\nlifetime = 1\nsize = 8\nblend = 'add'\ngives_light = true
         color = [0.2, 0.5, 1]\nerosion = { over_life = [0.3, 0.3], edge_color = [1, 0, 0] }",
    );
    let light = measure(&mut stage, &scene(effect.emitters), Spawn::default()).unwrap();
    let picture = stage.see(&front(), Raster::Quads);
    let sum: DVec3 = picture.pixels.iter().map(|pixel| pixel.truncate().as_dvec3()).sum();
    assert_near(strength(&light), sum * f64::from(super::props::PIXEL).powi(2) / PI, 0.05);
}

#[test]
#[ignore = "slow"]
fn a_strip_counts_along_its_length_and_a_mesh_by_its_outline() {
    let mut stage = Stage::new();
    let flat = "size = 0.1; texture = 'square'; strip.alpha = [1, 1]";
    let moving = "motion.linear.velocity = [8, 0, 0]";
    // The keys, and the area, the centre and the length that they give at half a second.
    let cases = [
        (format!("burst = 3; {flat}; beam = {{ to = [0, 4, 0] }}"), 1.2, dvec3(0.0, 2.0, 0.0), 4.0),
        // Soft edges leave 8/15 of a strip.
        (
            "burst = 1; size = 0.1; velocity = [8, 0, 0]; trail = 0.25".into(),
            0.2 * 8.0 / 15.0,
            DVec3::X * 3.0,
            2.0,
        ),
        (format!("rate = 2000; {flat}; {moving}; ribbon = true"), 0.4, DVec3::X * 2.0, 4.0),
        ("burst = 1; mesh = 'sphere'; size = 2".into(), PI, DVec3::ZERO, 12_f64.sqrt()),
    ];
    for (keys, area, centre, length) in cases {
        let effect = support::effect(
            &format!("[[emitter]]; lifetime = 9; gives_light = true; {keys}").replace(';', "\n"),
        );
        let light = measure(&mut stage, &effect, Spawn::default()).unwrap();
        assert_near(strength(&light), DVec3::splat(area / PI), 0.01);
        assert!(light.position.unwrap().distance(centre) < 0.01, "{keys}: {light:?}");
        let radius = length / 12_f64.sqrt();
        assert!((f64::from(light.radius) / radius - 1.0).abs() < 0.01, "{keys}: {light:?}");
    }
}
