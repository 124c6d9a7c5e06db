//! Many effects at once: one depth order, and a few dispatches for each program and material.

use motes::{
    Billboard, Effect, Emitter, Raster, Spawn, Tuning,
    effect::{Blend, Force, Generated, Texture},
    glam::{Vec3, Vec4},
    headless::Settings,
};

use super::{
    compare::{Tolerance, assert_alike},
    props::{Dice, PIXEL, at, cloud, scene},
    stage::{Stage, settings, tuned},
};
use crate::{reference, support};

/// One of four materials, of which all but the first need more than the plainest stamp.
fn dressed(emitter: Emitter, material: usize) -> Emitter {
    match material % 4 {
        0 => emitter,
        1 => Emitter { roll: 25.0.into(), ..emitter },
        2 => Emitter { billboard: Billboard::Axial, ..emitter },
        _ => Emitter { texture: Texture::Generated(Generated::Fireball), ..emitter },
    }
}

/// Plays each emitter as an effect of its own.
fn play_apart(stage: &mut Stage, emitters: &[Emitter]) -> Effect {
    stage.play(&scene([]));
    for emitter in emitters {
        let effect = stage.renderer.motes.add_effect(&scene([emitter.clone()])).unwrap();
        stage.renderer.motes.spawn(effect, Spawn::default()).unwrap();
    }
    scene(emitters.iter().cloned())
}

#[test]
fn rare_materials_keep_their_place_in_a_crowd_of_plain_ones() {
    for (tuning, blend) in
        [(Tuning::cpu(), Blend::Alpha), (Tuning::cpu(), Blend::Add), (Tuning::gpu(), Blend::Alpha)]
    {
        let mut stage =
            Stage::on(support::gpu(), &Settings { tuning: Some(tuning), ..settings() }, false);
        let mut dice = Dice(70);
        let mut emitters = Vec::from_iter(cloud(&mut dice, &[12.0, 30.0], 150, blend));
        emitters.extend((1..4).map(|material| {
            let color = Vec4::new(0.0, 0.3 * material as f32, 1.0, 0.9).into();
            dressed(Emitter { blend, color, ..at(dice.points(2, 3.0), 18.0 * PIXEL) }, material)
        }));
        let (whole, eye) = (play_apart(&mut stage, &emitters), dice.eye());
        let expected = reference::picture(&whole, &eye, 0.0, false);
        for raster in [Raster::Compute, Raster::Quads] {
            let case = format!("rare {blend} materials, {raster}");
            assert_alike(&stage.see(&eye, raster), &expected, Tolerance::PROMISED, &case);
        }
    }
}

#[test]
fn a_hundred_effects_share_one_depth_order_and_the_dispatches_of_four() {
    let mut dice = Dice(71);
    let emitter = |index: usize| {
        let color = Vec4::new(index as f32 / 100.0, (index % 7) as f32 / 7.0, 0.5, 0.8).into();
        let idle = Force::Attractor { position: Vec3::ZERO, strength: 0.0, radius: 1.0 };
        let forces = Vec::from_iter(index.is_multiple_of(2).then_some(idle));
        dressed(
            Emitter { blend: Blend::Alpha, color, forces, ..at(dice.points(2, 3.0), 16.0 * PIXEL) },
            index,
        )
    };
    let (emitters, eye) = (Vec::from_iter((0..100).map(emitter)), Dice(72).eye());
    let dispatches = [4, 100].map(|count| {
        let mut stage = Stage::new();
        let expected =
            reference::picture(&play_apart(&mut stage, &emitters[..count]), &eye, 0.0, false);
        assert_alike(
            &stage.see(&eye, Raster::Compute),
            &expected,
            Tolerance::PROMISED,
            "many effects",
        );
        stage.renderer.frame(1.0 / 60.0).unwrap();
        stage.renderer.motes.stats().dispatches
    });
    assert!(dispatches[0] == dispatches[1] && dispatches[1] <= 12, "{dispatches:?}");
}

#[test]
#[ignore = "slow"]
fn a_material_draws_the_same_under_its_own_pipeline_as_under_the_shared_one() {
    let mut dice = Dice(74);
    let emitters = (0..4).map(|material| {
        let blend = [Blend::Add, Blend::Alpha][material % 2];
        dressed(Emitter { blend, ..at(dice.points(9, 3.0), 14.0 * PIXEL) }, material)
    });
    let (effect, eye) = (scene(Vec::from_iter(emitters)), dice.eye());
    let dispatches = [0, u32::MAX].map(|crowd| {
        let mut stage =
            Stage::on(support::gpu(), &tuned(|it| it.specialised_particles = crowd), false);
        stage.play(&effect);
        stage.check_on(&[Raster::Quads, Raster::Compute], &eye, Tolerance::PROMISED, "specialised");
        stage.renderer.motes.stats().dispatches
    });
    assert_eq!(dispatches[0], dispatches[1] + 2);
}

#[test]
fn loading_an_effect_changes_no_pipeline_and_no_pixel_of_another() {
    let (mut stage, mut dice) = (Stage::new(), Dice(73));
    stage.play(&scene(cloud(&mut dice, &[1.0, 9.0], 50, Blend::Alpha)));
    let (eye, rasters) = (dice.eye(), [Raster::Compute, Raster::Quads]);
    let before = rasters.map(|raster| stage.see(&eye, raster));
    stage.renderer.motes.add_effect(&Effect::builtin("explosion").unwrap()).unwrap();
    for (raster, before) in rasters.into_iter().zip(before) {
        assert!(stage.see(&eye, raster) == before);
        assert_eq!(stage.renderer.motes.stats().pipelines_built, 0);
    }
}
