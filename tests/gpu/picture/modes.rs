//! Every mode's corners and picture.

use motes::{
    Basis, Billboard, Emitter, Expansion, Raster,
    effect::Blend,
    glam::{DVec3, Vec3, vec2, vec3},
};

use super::{
    compare::Tolerance,
    props::{Dice, at, compass, front, one, orbit, petal, scene},
    stage::Stage,
};

/// With exact corners, a pixel more than 0.08 px from an edge is on the right side of it, and the
/// compass shows where in the quad it is.
const CORNERS: Tolerance = Tolerance { light: 0.003, psnr: 55.0, pixel: 0.02 };

/// Rolled, spinning, pivoted and stretched, about axes of its own.
fn posed(dice: &mut Dice, billboard: Billboard, count: usize) -> Emitter {
    Emitter {
        billboard,
        size: vec2(dice.within(1.0..3.0), dice.within(1.0..3.0)).into(),
        axis: dice.point(1.0),
        normal: dice.point(1.0),
        cap: (billboard == Billboard::Cross).then(|| dice.within(-0.5..0.5)),
        roll: dice.within(-180.0..180.0).into(),
        spin: dice.within(-400.0..400.0).into(),
        pivot: dice.point(0.5).truncate(),
        velocity: dice.point(2.0).into(),
        stretch: dice.within(0.0..0.5),
        texture: compass(),
        color: dice.color().into(),
        ..at(dice.points(count, 3.0), 1.0)
    }
}

#[test]
#[ignore = "slow"]
fn each_mode_has_the_corners_of_its_definition_with_either_basis() {
    let (mut stage, mut dice) = (Stage::new(), Dice(1));
    stage.options.exact_corners = true;
    for mode in Billboard::ALL {
        stage.play(&scene(
            [(); 3].map(|()| Emitter { blend: Blend::Add, ..posed(&mut dice, mode, 2) }),
        ));
        stage.advance(0.21);
        for shot in 0..6 {
            let eye = dice.eye();
            for basis in [Basis::Compute, Basis::Vertex] {
                stage.options.basis = basis;
                let case = format!("corners of {mode}, {basis} basis, camera {shot}");
                stage.check_on(&[Raster::Quads], &eye, CORNERS, &case);
            }
        }
    }
}

#[test]
fn each_mode_alone_draws_the_reference_picture() {
    let (mut stage, mut dice) = (Stage::new(), Dice(2));
    for mode in Billboard::ALL {
        // Without roll, so that the modes parallel to the screen take their shortest path.
        let level = Emitter { roll: 0.0.into(), spin: 0.0.into(), ..posed(&mut dice, mode, 12) };
        stage.play(&scene([Emitter { texture: petal(), ..level }]));
        for shot in 0..4 {
            stage.check(&dice.eye(), Tolerance::PROMISED, &format!("{mode}, camera {shot}"));
        }
    }
}

#[test]
fn all_modes_together_draw_it_with_every_basis_and_expansion() {
    let (mut stage, mut dice) = (Stage::new(), Dice(3));
    let emitters =
        Billboard::ALL.map(|mode| Emitter { texture: petal(), ..posed(&mut dice, mode, 3) });
    stage.play(&scene(emitters));
    stage.advance(0.4);
    let eyes = [(); 4].map(|()| dice.eye());
    let mut expansions =
        vec![Expansion::Instanced, Expansion::SixVertex, Expansion::Indexed, Expansion::Trimmed];
    expansions.extend(stage.gpu.host(1).features.mesh_shader.then_some(Expansion::Mesh));
    for expansion in expansions {
        for basis in [Basis::Compute, Basis::Vertex] {
            (stage.options.expansion, stage.options.basis) = (expansion, basis);
            for (shot, eye) in eyes.iter().enumerate() {
                let case = format!("all modes, {expansion}, {basis} basis, camera {shot}");
                stage.check(eye, Tolerance::PROMISED, &case);
            }
        }
    }
}

#[test]
fn a_view_can_draw_every_emitter_in_another_mode() {
    let (mut stage, mut dice) = (Stage::new(), Dice(4));
    let (emitter, eye) = (posed(&mut dice, Billboard::ViewPlane, 5), dice.eye());
    for billboard in [Billboard::Spherical, Billboard::Cross] {
        let mut see = |emitter: Emitter, mode| {
            stage.play(&scene([emitter]));
            stage.options.billboard = mode;
            stage.see(&eye, Raster::Quads)
        };
        let own = see(Emitter { billboard, ..emitter.clone() }, None);
        assert!(own.total_light().z > 10.0 && own == see(emitter.clone(), Some(billboard)));
    }
}

/// Seen square on, a quad's light is its area; and the spread of its light along and across its
/// roll gives its edges, and shows any shear between them.
#[test]
fn a_rolled_quad_keeps_its_edges_and_right_angles_in_each_mode() {
    let mut stage = Stage::new();
    let eye = crate::reference::Eye { focal: 400.0, ..front() };
    let (sin, cos) = 30_f32.to_radians().sin_cos();
    for billboard in Billboard::ALL {
        let quad = Emitter {
            billboard,
            size: vec2(2.0, 0.5).into(),
            roll: 30.0.into(),
            velocity: Vec3::Y.into(),
            texture: motes::effect::Texture::Square,
            blend: Blend::Add,
            ..one(1.0)
        };
        // An idle emitter of each mode, so that one set of pipelines serves them all.
        let idle = Billboard::ALL.map(|billboard| Emitter { billboard, burst: 0, ..quad.clone() });
        stage.play(&scene(idle.into_iter().chain([quad])));
        for raster in super::stage::RASTERS {
            let picture = stage.see(&eye, raster);
            let mut moments = Vec3::ZERO;
            for (i, pixel) in picture.pixels.iter().enumerate() {
                let place = vec2((i as u32 % eye.size.x) as f32, (i as u32 / eye.size.x) as f32);
                let metres = (place + 0.5 - eye.middle.as_vec2()) / vec2(40.0, -40.0);
                let (along, across) = (metres.dot(vec2(cos, sin)), metres.dot(vec2(-sin, cos)));
                moments += pixel.x * vec3(along * along, across * across, along * across);
            }
            let area = picture.total_light().x as f32 / 1600.0;
            let squares = 12.0 * moments / (1600.0 * area);
            assert!((area - 1.0).abs() < 0.01, "{billboard}, {raster}: {area} m²");
            assert!(
                squares.abs_diff_eq(vec3(4.0, 0.25, 0.0), 0.01),
                "{billboard}, {raster}: {squares}"
            );
        }
    }
}

#[test]
fn a_cap_fills_in_a_cross_that_is_seen_from_above() {
    let mut stage = Stage::new();
    let eye = orbit(0.0, 90.0).flattened(10.0);
    for (cap, area) in [(None, 0.0), (Some(0.25), 9.0)] {
        let cross = Emitter { billboard: Billboard::Cross, cap, texture: compass(), ..one(3.0) };
        stage.play(&scene([cross]));
        for raster in super::stage::RASTERS {
            let found = stage.see(&eye, raster).total_light() / eye.focal.powi(2);
            assert!(found.abs_diff_eq(DVec3::splat(0.5 * area), 0.04), "{raster}: {found}");
        }
    }
}
