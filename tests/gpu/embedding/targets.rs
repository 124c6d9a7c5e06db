//! Each kind of target and pass that a host may have gives the same picture.

use motes::{
    Raster, Target,
    ash::vk::{Format, SampleCountFlags as Samples},
    effect::srgb,
    glam::{DMat4, Mat4, Vec3, vec3},
};

use super::{
    cards::{Card, DECK, Depth, EDGE, assert_same, card, effect_of, painted},
    rig::Rig,
    surface::Setup,
};

const RASTERS: [Raster; 2] = [Raster::Quads, Raster::Compute];

fn check_every_arrangement(mut rig: Rig, classic: bool) {
    rig.play(&effect_of(&DECK));
    for samples in [Samples::TYPE_1, Samples::TYPE_4] {
        for (depth, single_pass, raster, used) in [
            (Depth::None, true, Raster::Quads, Raster::Quads),
            (Depth::None, false, Raster::Compute, Raster::Compute),
            // A depth that cannot be sampled leaves only the depth test, and so the quads.
            (Depth::Attached, true, Raster::Compute, Raster::Quads),
            (Depth::Lent, false, Raster::Quads, Raster::Quads),
            (Depth::Lent, false, Raster::Compute, Raster::Compute),
        ] {
            // Both directions of depth then meet both kinds of pass.
            let reversed_depth = classic == (samples == Samples::TYPE_1);
            let target = Target { samples, reversed_depth, ..Setup::default().target };
            let setup = Setup { target, depth, classic, single_pass };
            let (surface, views) = rig.stage(setup, raster);
            let mut cards = DECK.to_vec();
            if setup.lends_a_copy() && used == Raster::Compute {
                // The cut-out is not in the lent depth, so it hides nothing.
                cards[3].centre.z = -9.0;
            }
            let expected = painted(&cards, depth);
            assert_same(rig.picture(&surface, &views), &expected, (setup, raster));
            let seen = rig.motes.stats().view(views[0].0).unwrap();
            assert_eq!((seen.alive, seen.visible, seen.raster), (5, 5, used), "{setup:?}");
        }
    }
    rig.close();
}

#[test]
fn dynamic_rendering_works_with_and_without_msaa_and_depth() {
    check_every_arrangement(Rig::new(2), false);
}

#[test]
fn a_render_pass_does_too_on_a_device_with_no_feature_or_extension() {
    check_every_arrangement(Rig::open(2, false), true);
}

#[test]
fn mid_grey_is_128_on_unorm_and_srgb_targets() {
    let mut rig = Rig::new(1);
    let grey = Vec3::splat(srgb::decode(128.0 / 255.0)).extend(1.0);
    rig.play(&effect_of(&[card(Vec3::ZERO, 64.0, grey)]));
    for format in [Format::R8G8B8A8_UNORM, Format::B8G8R8A8_UNORM, Format::R8G8B8A8_SRGB] {
        for raster in RASTERS {
            let setup = Setup { target: Target::new(format), ..Setup::default() };
            let (surface, views) = rig.stage(setup, raster);
            for pixel in rig.picture(&surface, &views) {
                let is_grey = matches!(pixel, [127..=129, 127..=129, 127..=129, 255]);
                assert!(is_grey, "{format:?}, {raster:?}: {pixel:?}");
            }
        }
    }
    rig.close();
}

#[test]
fn viewports_may_be_upside_down_and_may_share_a_target() {
    let mut rig = Rig::new(2);
    let cards = [0, 1, 4].map(|index| DECK[index]);
    rig.play(&effect_of(&cards));
    let setup = Setup { depth: Depth::Lent, ..Setup::default() };
    for raster in RASTERS {
        // A negative height, with a projection whose Y points up.
        let (surface, [(view, upright)]) = rig.stage(setup, raster);
        let mut flipped = upright;
        flipped.projection = Mat4::from_scale(vec3(1.0, -1.0, 1.0)) * upright.projection;
        (flipped.viewport.y, flipped.viewport.height) = (EDGE as f32, -(EDGE as f32));
        let found = rig.picture(&surface, &[(view, flipped)]);
        assert_same(found, &painted(&cards, Depth::Lent), raster);

        // Split screen: the left half as before, and the right half seen from behind.
        let mut views = [(view, upright), rig.view(&surface, raster)];
        for ((_, camera), side) in views.iter_mut().zip([-1.0, 1.0]) {
            let half = Mat4::from_translation(Vec3::X * -side) * Mat4::from_scale(vec3(2., 1., 1.));
            camera.projection = half * camera.projection;
            (camera.viewport.x, camera.viewport.width) = (8.0 + 8.0 * side, 16.0);
        }
        views[1].1.view *= DMat4::from_rotation_y(std::f64::consts::PI);
        let turned = cards.map(|card| Card { centre: card.centre * vec3(-1., 1., -1.), ..card });
        let halves = [cards, turned].map(|cards| painted(&cards, Depth::Lent));
        let pixels = 0..(EDGE * EDGE) as usize;
        let expected: Vec<_> = pixels.map(|index| halves[index / 16 % 2][index]).collect();
        assert_same(rig.picture(&surface, &views), &expected, raster);
        let stats = rig.motes.stats();
        assert_eq!(views.map(|(view, _)| stats.view(view).unwrap().alive), [3, 3]);
        assert_eq!(stats.spawned, 3, "the views share one simulation");
    }
    rig.close();
}
