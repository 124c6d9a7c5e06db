//! Tumbling, a radius, and coming to rest, as two cameras see them.

use std::sync::Arc;

use motes::{
    Raster, Spawn,
    effect::{Mesh, Model, Solid, Vertex},
    glam::{DMat3, DQuat, DVec3, DVec4, Vec3, dvec2},
};

use crate::{
    picture::{
        props::{DISTANCE, orbit},
        stage::{SIZE, Stage},
    },
    reference::Eye,
    support,
};

/// A red ball at +X, a green one at +Y and a blue one at the centre, in a box with equal edges.
fn marker() -> Model {
    let (ball, mut vertices, mut triangles) = (Solid::Sphere.mesh(), Vec::new(), Vec::new());
    let black = [Vec3::NEG_ONE, Vec3::ONE].map(|corner| (corner, Vec3::ZERO));
    for (centre, color) in
        [(Vec3::X, Vec3::X), (Vec3::Y, Vec3::Y), (Vec3::ZERO, Vec3::Z)].into_iter().chain(black)
    {
        let first = vertices.len() as u32;
        triangles.extend(ball.triangles().iter().map(|it| it.map(|index| first + index)));
        let moved = |it: &Vertex| Vertex {
            position: centre + 0.6 * it.position,
            color: color.extend(1.0),
            ..*it
        };
        vertices.extend(ball.vertices().iter().map(moved));
    }
    Model::Mesh(Arc::new(Mesh::new(vertices, triangles).unwrap()))
}

/// Plays one marker with these keys.
fn throw(stage: &mut Stage, keys: &str, seed: u64) {
    let mut effect = support::effect(&format!(
        "[[emitter]]\nburst = 1\nlifetime = 99\nmesh = 'cube'\nblend = 'add'\nnear_fade = 0\n{keys}"
    ));
    effect.emitters[0].mesh = Some(marker());
    stage.play_from(&effect, Spawn { seed, ..Spawn::default() });
}

/// From the front and from the side, with 4 m from top to bottom.
fn eyes() -> [Eye; 2] {
    [0.0, 90.0]
        .map(|yaw| Eye { focal: f64::from(SIZE.y) / 4.0, ..orbit(yaw, 0.0).flattened(DISTANCE) })
}

/// Where the marker is, and how it is turned.
fn observe(stage: &mut Stage) -> (DVec3, DQuat) {
    let [front, side] = eyes().map(|eye| {
        let pixels = stage.see(&eye, Raster::Quads).pixels;
        [0, 1, 2].map(|channel| {
            let weighted = (0..).zip(&pixels).map(|(index, pixel): (u32, _)| {
                let place = dvec2((index % SIZE.x).into(), (index / SIZE.x).into()) + 0.5;
                DVec4::from((eye.ray(place).0, 1.0)) * f64::from(pixel[channel])
            });
            let sum: DVec4 = weighted.sum();
            assert!(sum.w > 0.0, "the marker is out of view");
            sum.truncate() / sum.w
        })
    });
    let [x, y, centre] = [0, 1, 2].map(|it| front[it].with_z(-side[it].x));
    let right = (x - centre).normalize();
    let up = (y - centre).reject_from(right).normalize();
    (centre, DQuat::from_mat3(&DMat3::from_cols(right, up, right.cross(up))))
}

/// The marker after each of so many frames, which fall anywhere within the steps.
fn follow(stage: &mut Stage, frames: usize, seconds: f64) -> Vec<(DVec3, DQuat)> {
    let mut next = |_| {
        stage.advance(seconds);
        observe(stage)
    };
    (0..frames).map(&mut next).collect()
}

fn degrees_turned(path: &[(DVec3, DQuat)]) -> Vec<f64> {
    path.array_windows().map(|[a, b]| a.1.angle_between(b.1).to_degrees()).collect()
}

/// What the pixels leave uncertain of a turn, in degrees.
const BLUR: f64 = 2.5;
const DROPPED: &str = "position = [0, 0.2, 0]\ngravity = [0, -9.8, 0]\nradius = 0.25\n\
                       colliders = { plane.position = [0, -0.75, 0] }";

#[test]
fn a_particle_tumbles_at_its_rate_about_an_axis_of_its_own() {
    let mut stage = Stage::with_depth();
    let axes = Vec::from_iter((0..6).map(|seed| {
        throw(&mut stage, "size = 1\ntumble = 100\nrotation = [10, 20, 30]", seed);
        let path = follow(&mut stage, 3, 0.405);
        let turns = [0, 1].map(|it| path[it + 1].1 * path[it].1.inverse());
        assert!(turns[0].angle_between(turns[1]).to_degrees() < 2.0 * BLUR, "{path:?}");
        assert!(degrees_turned(&path).iter().all(|it| (it - 40.5).abs() < BLUR), "{path:?}");
        (turns[0] * turns[0].w.signum()).to_scaled_axis().normalize()
    }));
    assert!(axes.iter().sum::<DVec3>().length() < 4.0, "{axes:?}");
}

#[test]
fn tumbling_stops_on_the_ground_without_a_jump() {
    let mut stage = Stage::with_depth();
    let keys =
        "size = 1\ntumble = 300\nspin = 60\nbounce = 0.3\nfriction = 0.06\nvelocity = [0.9, 0, 0]";
    throw(&mut stage, &format!("{DROPPED}\n{keys}"), 1);
    let path = follow(&mut stage, 60, 0.029);
    let turns = degrees_turned(&path);
    assert!(turns.iter().all(|&it| it < 360.0 * 0.029 + BLUR), "{turns:?}");
    assert!(
        turns[..20].iter().all(|&it| it > 240.0 * 0.029 - BLUR),
        "it turns through a bounce: {turns:?}"
    );
    assert!(
        path[28].1.angle_between(path[40].1).to_degrees() > 2.0 * BLUR,
        "it rolls as it slides"
    );
    let rested = follow(&mut stage, 2, 3.0);
    assert_eq!(rested[0], rested[1]);
    assert!((rested[0].0.y + 0.5).abs() < 0.02, "{rested:?}");
}

#[test]
fn a_particle_lies_on_its_broadest_side_and_rises_again_without_a_jump() {
    let mut stage = Stage::with_depth();
    let slope = DVec3::new(0.3, 1.0, 0.2).normalize();
    let sloped = DROPPED.replace(
        "plane.position = [0, -0.75, 0]",
        "plane = { position = [0, -0.75, 0], normal = [0.3, 1, 0.2] }",
    );
    for seed in 0..4 {
        // A box with equal edges has six sides to lie on.
        let size = if seed < 2 { "[1, 1, 0.7]" } else { "1" };
        throw(
            &mut stage,
            &format!("{sloped}\nsize = {size}\ntumble = 250\nfriction = 1\nlie_flat = true"),
            seed,
        );
        let (_, turn) = follow(&mut stage, 1, 2.0)[0];
        let along = (turn.inverse() * slope).abs();
        assert!(if seed < 2 { along.z } else { along.max_element() } > 0.999, "{seed}: {along}");
    }

    // It slides off a shelf, and lands again on the floor.
    let keys = "position = [-1, 0.3, 0]\nvelocity = [1.2, 0, 0]\ngravity = [0, -4, 0]\nradius = 0.1\nsize = [0.9, 0.9, 0.6]\n\
                tumble = 250\nrotation = [20, 0, 0]\nlie_flat = true\n\
                colliders = [{ box = { position = [-1.2, -0.4, 0], size = [2, 1, 9] } }, { plane.position = [0, -0.8, 0] }]";
    throw(&mut stage, keys, 2);
    let path = follow(&mut stage, 80, 0.0225);
    let flatness = Vec::from_iter(path.iter().map(|it| (it.1 * DVec3::Z).y.abs()));
    let turns = degrees_turned(&path);
    // A quarter turn in 0.2 s, which is half as fast again in the middle.
    assert!(turns.iter().all(|&it| it < 675.0 * 0.0225 + BLUR), "{turns:?}");
    assert!(
        flatness[25] > 0.999 && flatness[79] > 0.999 && flatness[25..].iter().any(|&it| it < 0.95),
        "{flatness:?}"
    );
}

#[test]
fn a_radius_keeps_a_particle_off_every_kind_of_collider() {
    let mut stage = Stage::with_depth();
    let all = "[{ plane.position = [0, -9, 0] }, { sphere.position = [9, 0, 0] }, { box.position = [-9, 0, 0] }, 'depth']";
    let floor = "[[emitter]]\nburst = 1\nlifetime = 99\nmesh = 'cube'\nsize = [9, 0.1, 9]\nposition = [0, -1.05, 0]\ncolor = [0, 0, 0]";
    for (from, to, scenery) in [
        ("[0, -9, 0]", "[0, -1, 0]", ""),
        ("[9, 0, 0]", "[0, -2, 0]", ""),
        ("[-9, 0, 0]", "[0, -1.5, 0]", ""),
        ("", "", floor),
    ] {
        let keys = format!(
            "size = 1\ngravity = [0, -9.8, 0]\nfriction = 1\nradius = 0.6\ntumble = 1\ncolliders = {}",
            all.replacen(from, to, 1)
        );
        let mut effect = support::effect(&format!(
            "[[emitter]]\nburst = 1\nlifetime = 99\nmesh = 'cube'\nblend = 'add'\nnear_fade = 0\n{keys}\n{scenery}"
        ));
        effect.emitters[0].mesh = Some(marker());
        (effect.camera.eye, effect.camera.target) = (DVec3::new(0.0, 6.0, 3.0), DVec3::ZERO);
        stage.renderer = support::renderer(&effect, &crate::picture::stage::settings());
        let (centre, _) = follow(&mut stage, 1, 0.6)[0];
        assert!((centre.y + 0.4).abs() < 0.02, "{to}: {centre}");
    }
}

#[test]
fn a_mesh_that_points_along_its_path_keeps_its_heading_at_rest() {
    let mut stage = Stage::with_depth();
    throw(
        &mut stage,
        &format!(
            "{DROPPED}\nsize = 1\nbillboard = 'velocity'\nfriction = 1\nvelocity = [1.5, 0, 0]"
        ),
        0,
    );
    let path = [0.2, 0.16, 2.0].map(|seconds| follow(&mut stage, 1, seconds)[0].1 * DVec3::Y);
    assert!(path[0].angle_between(DVec3::new(1.5, -1.96, 0.0)).to_degrees() < BLUR, "{path:?}");
    assert!(path[2].angle_between(path[1]).to_degrees() < 2.0 * BLUR, "{path:?}");
}

#[test]
fn a_fixed_quad_tumbles_and_then_lies_flat() {
    let mut stage = Stage::new();
    let above = Eye { focal: 20.0, ..orbit(0.0, 90.0).flattened(DISTANCE) };
    stage.play(&support::effect(&format!(
        "[[emitter]]\nburst = 1\nlifetime = 99\nbillboard = 'fixed'\ntexture = 'square'\nsize = 2\n\
         tumble = 300\nlie_flat = true\n{DROPPED}"
    )));
    let areas = Vec::from_iter((0..36).map(|frame| {
        stage.advance(0.02);
        let picture =
            stage.see(&above, if frame % 2 == 0 { Raster::Quads } else { Raster::Compute });
        picture.pixels.iter().map(|pixel| pixel.x).sum::<f32>() / 1600.0
    }));
    assert!(areas[0] < 0.12 && areas[..15].iter().any(|&it| it > 0.2), "{areas:?}");
    assert!(areas.array_windows().all(|[a, b]| (a - b).abs() < 0.24), "{areas:?}");
    assert!((areas[35] - 1.0).abs() < 0.01, "{areas:?}");
}
