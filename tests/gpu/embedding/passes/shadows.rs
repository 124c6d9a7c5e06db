//! A shadow map holds the particles as the viewer has them turned.

use motes::{
    Error, Shadow,
    glam::{DQuat, DVec3, dvec3},
};

use super::{
    effect,
    pass::{EDGE, Pass},
    rays::{self, axial, billboard, cube},
    rig,
};

#[test]
fn any_light_sees_billboards_that_face_the_viewer_and_biases_move_them_away() {
    let mut rig = rig();
    rig.play(&effect(&[
        "position = [-2, 1.5, -1]; size = 2; roll = 30; blend = 'cutout'",
        "position = [1.5, 1.5, -1]; size = 2; billboard = 'axial'; blend = 'cutout'",
        // These two are behind the viewer.
        "position = [-1.5, -1.5, 3]; size = 1.5; blend = 'cutout'",
        "position = [2, -0.5, 3]; mesh = 'cube'; size = 1.2; near_fade = 1",
        "size = 6",
    ]));
    let camera = rays::camera(dvec3(0.4, 0.2, 1.5), false, false);
    let bodies = [
        billboard(&camera, dvec3(-2.0, 1.5, -1.0), 2.0, 30.0),
        axial(&camera, dvec3(1.5, 1.5, -1.0), 2.0),
        billboard(&camera, dvec3(-1.5, -1.5, 3.0), 1.5, 0.0),
        cube(dvec3(2.0, -0.5, 3.0), DVec3::splat(1.2), DQuat::IDENTITY),
    ];
    let viewer = Pass::new(&rig.vulkan, &[], false).add_view(&mut rig.motes);

    for classic in [false, true] {
        let pass = Pass::new(&rig.vulkan, &[], classic);
        let view = pass.add_view(&mut rig.motes);
        for (is_orthographic, eye) in
            [(true, dvec3(2.0, 4.0, -9.0)), (false, dvec3(-1.0, 3.0, 12.0))]
        {
            let light = rays::camera(eye, is_orthographic, classic);
            let [plain, constant, sloped] = [(0.0, 0.0), (1e4, 0.0), (0.0, 2.0)].map(|bias| {
                let shadow = Shadow { viewer, camera, constant_bias: bias.0, slope_bias: bias.1 };
                // SAFETY: the frame has been updated, and only the draw is inside the pass.
                rig.record_with(0.1, |vulkan, commands, motes, _| unsafe {
                    motes.begin_shadow(commands, view, &light, &shadow).unwrap();
                    pass.render(vulkan, commands, || motes.draw_opaque(commands, view).unwrap());
                });
                rig.finish();
                pass.read::<f32>(0)
            });
            let (away, case) = (if classic { -1.0 } else { 1.0 }, (classic, is_orthographic));
            let mut depths = vec![None; plain.len()];
            let counts = rays::cast(&light, &bodies, |pixel, hit| {
                let expected = hit.as_ref().map_or(f64::from(!classic), |hit| hit.depth);
                let found = plain[pixel];
                assert!(
                    (f64::from(found) - expected).abs() < 1e-4,
                    "{case:?}, {pixel}: {found}, not {expected}"
                );
                assert_eq!(
                    (constant[pixel] - found) * away > 0.0,
                    hit.is_some(),
                    "{case:?}, {pixel}"
                );
                depths[pixel] = hit.map(|hit| ((hit.body, hit.side), hit.depth));
            });
            assert!(counts.iter().all(|&count| count > 40), "{case:?}: {counts:?}");

            for (pixel, row) in depths.windows(EDGE as usize + 1).enumerate() {
                let [Some(own), Some(right), .., Some(below)] = *row else { continue };
                if [right.0, below.0] == [own.0; 2] {
                    // A device may take the length of the gradient, or its greater part.
                    let [x, y] = [right, below].map(|other| 2.0 * (other.1 - own.1).abs() as f32);
                    let moved = (sloped[pixel] - plain[pixel]) * away;
                    assert!(
                        (0.95 * x.max(y)..1.05 * x.hypot(y)).contains(&moved),
                        "{case:?}: {moved}"
                    );
                }
            }
        }
    }
    rig.close();
}

#[test]
fn only_a_view_of_depth_alone_takes_shadows() {
    let mut rig = rig();
    let [colors, depth] = [&super::pass::floats([motes::Output::Color])[..], &[]]
        .map(|colors| Pass::new(&rig.vulkan, colors, false).add_view(&mut rig.motes));
    let camera = rays::camera(DVec3::Z, false, false);
    let shadow = Shadow { viewer: colors, camera, constant_bias: 0.0, slope_bias: 0.0 };
    // SAFETY: each call is refused before it records anything.
    rig.record_with(0.1, |_, commands, motes, _| unsafe {
        let mut begin = |view, shadow| motes.begin_shadow(commands, view, &camera, &shadow);
        assert!(
            matches!(begin(colors, shadow), Err(Error::Invalid(it)) if it.contains("depth_only"))
        );
        assert!(matches!(
            begin(depth, Shadow { slope_bias: f32::NAN, ..shadow }),
            Err(Error::Invalid(_))
        ));
        motes.remove_view(colors).unwrap();
        assert!(matches!(
            motes.begin_shadow(commands, depth, &camera, &shadow),
            Err(Error::Stale("view"))
        ));
    });
    rig.close();
}
