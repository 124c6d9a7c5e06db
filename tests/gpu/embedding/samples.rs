//! The samples of fields and shapes, which a loader stages and only the GPU copies.

use std::sync::Arc;

use motes::{
    Effect, EffectId, Light, Raster, Spawn,
    effect::{PointCloud, Scan, Shape},
    glam::{Vec3, Vec4, vec3},
};

use super::{
    cards::{self, Card, Depth, assert_same, card, effect_of},
    rig::Rig,
    surface::Setup,
    uploads::staged_bytes,
};

/// A card, and an effect that has its place and colour from a cloud of so many `points`.
fn from_cloud(x: f32, color: Vec3, points: usize) -> (Card, Effect) {
    let shown = card(vec3(x, 0.0, 1.0), 8.0, color.extend(1.0));
    let cloud = PointCloud::new(vec![shown.centre; points], Vec::new(), vec![color; points]);
    let mut effect = effect_of(&[card(Vec3::ZERO, 8.0, Vec4::ONE)]);
    effect.emitters[0].shape = Shape::Cloud(Scan::Cloud(Arc::new(cloud.unwrap())));
    (shown, effect)
}

#[test]
fn no_frame_stages_samples_and_they_outlast_every_move_and_lost_frame() {
    let mut rig = Rig::new(2);
    let (surface, views) = rig.stage(Setup::default(), Raster::Quads);
    let [(red, first), (green, second), (blue, third)] = [
        from_cloud(-8.0, Vec3::X, 300_000),
        from_cloud(0.0, Vec3::Y, 100_000),
        from_cloud(8.0, Vec3::Z, 200_000),
    ];
    // Only a birth reads them, so each check has new instances. Their scale gives them tables too.
    let check = |rig: &mut Rig, playing: &[(EffectId, Card)], lost_frames: u32| {
        let spawn = |&(id, _): &(EffectId, Card)| rig.motes.spawn(id, Spawn::default()).unwrap();
        let instances = Vec::from_iter(playing.iter().map(spawn));
        let loaded = staged_bytes(rig);
        for frame in 0..lost_frames + 4 {
            rig.motes.set_lights(&[Light::ambient(Vec3::splat(frame as f32))]).unwrap();
            rig.motes.set_scale(instances[0], 1.0 + 1e-5 * frame as f32).unwrap();
            rig.record(&surface, &views);
            assert!(staged_bytes(rig) < loaded + (1 << 20));
            if frame < lost_frames {
                rig.abandon();
            }
        }
        let cards = Vec::from_iter(playing.iter().map(|it| it.1));
        assert_same(rig.finish(), &cards::painted(&cards, Depth::None), lost_frames);
        instances.into_iter().for_each(|instance| rig.motes.remove(instance).unwrap());
    };
    for lost_frames in [0, 2] {
        let large = rig.motes.add_effect(&first).unwrap();
        check(&mut rig, &[(large, red)], lost_frames);
        // The tables grow, then close up, and then take other samples where some were.
        let small = rig.motes.add_effect(&second).unwrap();
        check(&mut rig, &[(large, red), (small, green)], lost_frames);
        rig.motes.remove_effect(large).unwrap();
        check(&mut rig, &[(small, green)], lost_frames);
        let ready = rig.motes.loader().load_without_pipelines(&third).unwrap();
        rig.motes.replace_effect(small, ready).unwrap();
        check(&mut rig, &[(small, blue)], lost_frames);
        // An effect with the same cloud stages nothing.
        let before = staged_bytes(&rig);
        let twin = rig.motes.add_effect(&third).unwrap();
        assert_eq!(staged_bytes(&rig), before);
        rig.motes.remove_effect(small).unwrap();
        check(&mut rig, &[(twin, blue)], lost_frames);
        rig.motes.remove_effect(twin).unwrap();
        assert_eq!(staged_bytes(&rig), 0);
    }
    rig.close();
}
