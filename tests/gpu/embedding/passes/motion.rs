//! Motion vectors lead from each pixel to where its very point was in the view's last frame.

use motes::{
    Camera, Output, Spawn, Transform,
    glam::{DQuat, DVec3, Mat4, Vec2, Vec3Swizzles, Vec4, Vec4Swizzles, dvec3, vec2},
};

use super::{
    effect,
    pass::{BEFORE, EDGE, Pass, floats},
    rays::{self, Square, axial, billboard, cube},
    rig,
};

const EMITTERS: &[&str] = &[
    "position = [-2.5, 2.5, 0]; velocity = [2, -1, 3]; size = 1.5; size_over_life = [1, 3]; spin = 200; \
     burst = 1; lifetime = 1; blend = 'cutout'",
    // It bounces between two frames, where its velocity says nothing of its past.
    "position = [0, 2.5, 0]; velocity = [0, -9, 0]; size = 1; bounce = 1; blend = 'cutout'; \
     colliders = [{ plane = { position = [0, 1.5, 0] } }]",
    // These take one another's slots.
    "position = [-3, -3, 1]; velocity = [40, 0, 0]; size = 0.7; rate = 40; lifetime = 0.06; blend = 'cutout'",
    "position = [2, -1.5, 0]; velocity = [0, 2, 1]; mesh = 'cube'; size = 1.2; size_over_life = [1, 2]; \
     spin = 150; burst = 1; lifetime = 1",
    "position = [2, 2, 0]; size = 1.2; space = 'local'; billboard = 'axial'; blend = 'cutout'",
    // Its first birth is in a frame that is checked.
    "position = [-1.5, -1, 0]; velocity = [3, 0, 0]; mesh = 'cube'; size = 1.2; size_over_life = [1, 1]; \
     space = 'local'; delay = 0.11; roll = 10",
    "position = [1, 0, 4]; velocity = [5, 0, 0]; size = 40; near_fade = 0; color = [1, 1, 1, 0.5]",
];

/// The instance whose particles are in local space.
fn carrier(time: f64) -> Transform {
    Transform {
        position: dvec3(2.0, 1.0, 0.0) * time,
        rotation: DQuat::from_rotation_y(time).as_quat(),
    }
}

/// Every opaque particle, and whether it is alive. Before its birth it is on its way there.
fn bodies(camera: &Camera, t: f64) -> (Vec<Vec<Square>>, Vec<bool>) {
    let (place, turn) = (carrier(t).position, carrier(t).rotation.as_dquat());
    let about_y = |degrees: f64| DQuat::from_rotation_y(degrees.to_radians());
    let late = place + turn * dvec3(-1.5 + 3.0 * (t - 0.11), -1.0, 0.0);
    let mut all = vec![
        (
            billboard(
                camera,
                dvec3(-2.5, 2.5, 0.0) + dvec3(2.0, -1.0, 3.0) * t,
                1.5 + 3.0 * t,
                200.0 * t,
            ),
            true,
        ),
        (billboard(camera, DVec3::Y * (1.5 + (1.0 - 9.0 * t).abs()), 1.0, 0.0), true),
        (
            cube(dvec3(2.0, -1.5 + 2.0 * t, t), DVec3::splat(1.2 + 1.2 * t), about_y(150.0 * t)),
            true,
        ),
        (axial(camera, place + turn * dvec3(2.0, 2.0, 0.0), 1.2), true),
        (cube(late, DVec3::splat(1.2), turn * about_y(10.0)), t > 0.11),
    ];
    all.extend((1..12).map(|birth| t - f64::from(birth) / 40.0).map(|age| {
        (
            billboard(camera, dvec3(-3.0 + 40.0 * age, -3.0, 1.0), 0.7, 0.0),
            (0.0..0.06).contains(&age),
        )
    }));
    all.into_iter().unzip()
}

/// Each view's own, with no jitter. The first is far from still, and the second is upside down.
fn camera(view: usize, t: f64) -> Camera {
    if view == 0 {
        return rays::camera(dvec3(1.0 + t, 2.0 - 2.0 * t, 9.0 - 3.0 * t), false, false);
    }
    let mut camera = rays::camera(dvec3(-2.0, -1.0, -12.0), false, true);
    (camera.viewport.y, camera.viewport.height) = (EDGE as f32, -(EDGE as f32));
    camera
}

fn jittered(camera: Camera, pixels: Vec2) -> Camera {
    let shift = 2.0 * pixels / vec2(camera.viewport.width, camera.viewport.height);
    Camera { projection: Mat4::from_translation(shift.extend(0.0)) * camera.projection, ..camera }
}

#[test]
fn vectors_follow_every_opaque_point_in_each_view_and_leave_out_the_jitter() {
    let mut rig = rig();
    rig.play(&effect(&[&EMITTERS[..4], &EMITTERS[6..]].concat()));
    let carried = rig.motes.add_effect(&effect(&EMITTERS[4..6])).unwrap();
    let carried = rig.motes.spawn(carried, Spawn::default()).unwrap();
    let attachments = floats([Output::Reactive, Output::Motion]);
    let passes = [false, true].map(|classic| Pass::new(&rig.vulkan, &attachments, classic));
    let views = passes.each_ref().map(|pass| pass.add_view(&mut rig.motes));

    let (mut now, mut last) = (0.0, [None; 2]);
    for (frame, ticks) in [40, 24, 35, 40, 9, 33, 45].into_iter().enumerate() {
        let seconds = f64::from(ticks) / 1024.0;
        now += seconds;
        let jitter = vec2(0.4, -0.3) * [1.0, -1.0, 0.5][frame % 3];
        // The second view is drawn only now and then, and remembers its own last frame.
        let drawn = if frame % 2 == 0 { 0..2 } else { 0..1 };
        rig.motes.move_to(carried, carrier(now)).unwrap();
        rig.record_with(seconds, |vulkan, commands, motes, _| {
            for view in drawn.clone() {
                motes.set_jitter(views[view], jitter).unwrap();
                let camera = jittered(camera(view, now), jitter);
                // SAFETY: the frame has been updated.
                unsafe { passes[view].draw((vulkan, commands), motes, views[view], &camera) };
            }
        });
        rig.finish();

        for view in drawn {
            let then = last[view].replace(now).unwrap_or(now);
            let [present, past] = [now, then].map(|time| camera(view, time));
            let ((all, alive), (before, were_alive)) = (bodies(&present, now), bodies(&past, then));
            let shown =
                all.iter().zip(&alive).map(|(body, &is)| if is { body.clone() } else { vec![] });
            let found = passes[view].read::<Vec4>(1);
            let counts =
                rays::cast(&jittered(present, jitter), &Vec::from_iter(shown), |pixel, hit| {
                    // Blended particles cover all of it, and must leave the scene's vectors alone.
                    let Some(hit) = hit else { return assert_eq!(found[pixel], BEFORE) };
                    let seen = |camera, bodies: &[Vec<Square>]| {
                        rays::project(
                            camera,
                            bodies[hit.body][hit.side].transform_point3(hit.point),
                        )
                        .xy()
                    };
                    let expected = (seen(&past, &before) - seen(&present, &all)).as_vec2();
                    let found = found[pixel].xy() * EDGE as f32;
                    // A newborn billboard is not taken to have turned with the camera.
                    let slack = if were_alive[hit.body] { 0.01 } else { 0.05 };
                    assert!(
                        found.abs_diff_eq(expected, slack),
                        "frame {frame}, view {view}, body {}: {found} pixels, not {expected}",
                        hit.body
                    );
                });
            let is_seen = |(&count, &is_alive): (&usize, &bool)| (count > 8) == is_alive;
            assert!(
                counts.iter().zip(&alive).all(is_seen),
                "frame {frame}, view {view}: {counts:?}"
            );
        }
    }
    rig.close();
}
