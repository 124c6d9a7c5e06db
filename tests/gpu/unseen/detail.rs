//! What a view leaves out of far instances.

use motes::{
    Camera, Detail, Error, Raster, ViewOptions,
    effect::Lens,
    glam::{DVec3, Mat4, UVec2, Vec3},
};

use super::Level;
use crate::motion::stage::{Dice, effect};

fn set(level: &mut Level, detail: Detail) -> &mut Level {
    let view = level.renderer.views[0].0;
    level.motes().set_detail(view, detail).unwrap();
    level
}

#[test]
fn thinning_keeps_the_light_on_both_rasterisers() {
    let mut level = Level::new();
    level.renderer.views[0].1 = Level::camera(DVec3::ZERO, 60.0);
    for blend in ["add", "alpha"] {
        let keys = format!(
            "blend = '{blend}'; rate = 1e5; lifetime = 0.2; shape = 'ball'; speed = 2; size = 0.01"
        );
        let effect = level.motes().add_effect(&effect(&keys)).unwrap();
        level.spawn(effect, DVec3::ZERO);
        level.renderer.advance(0.3).unwrap();
        for raster in [Raster::Quads, Raster::Compute] {
            let (view, options) =
                (level.renderer.views[0].0, ViewOptions { raster, ..ViewOptions::default() });
            level.motes().set_view_options(view, options).unwrap();
            let whole = set(&mut level, Detail::FULL).frames(2).light();
            assert_eq!(level.renderer.seen().alive, 20_000);
            let thinned = set(&mut level, Detail::default()).frames(2).light();
            let seen = level.renderer.seen();
            assert!(seen.visible < 400 && seen.thinned_out > 19_600, "{seen:?}");
            assert!((thinned / whole - 1.0).abs() < 0.03, "{blend}: {thinned} of {whole}");
        }
        level.motes().remove_effect(effect).unwrap();
    }
}

#[test]
fn a_small_emitter_that_is_thinned_hard_keeps_its_light_on_average() {
    let mut level = Level::new();
    level.renderer.views[0].1 = Level::camera(DVec3::ZERO, 500.0);
    let keys = "blend = 'add'; rate = 26; lifetime = 0.8; size = 0.5; alpha_over_life = [1, 0]";
    let effect = level.motes().add_effect(&effect(keys)).unwrap();
    level.spawn(effect, DVec3::ZERO);
    level.renderer.advance(1.0).unwrap();
    let thin = Detail { points_per_pixel: 0.25, ..Detail::default() };
    let [whole, thinned] = [Detail::FULL, thin]
        .map(|detail| (0..60).map(|_| set(&mut level, detail).frames(1).light()).sum::<f64>());
    assert!(level.renderer.seen().visible <= 8, "{:?}", level.renderer.seen());
    assert!((thinned / whole - 1.0).abs() < 0.05, "{thinned} of {whole}");
}

#[test]
fn particles_that_a_view_passes_over_still_move() {
    let [expected, shown] = [Detail::FULL, Detail::default()].map(|detail| {
        let mut level = Level::new();
        let effect = level.load("burst = 2000; speed = 4; size = 0.01");
        level.spawn(effect, DVec3::ZERO);
        set(&mut level, detail).frames(3).renderer.views[0].1 = Level::camera(DVec3::ZERO, 100.0);
        assert_eq!(level.frames(3).renderer.seen().thinned_out > 0, detail != Detail::FULL);
        level.look_at(DVec3::ZERO).frames(1).picture()
    });
    assert!(shown == expected);
}

#[test]
fn an_instance_fades_out_where_it_covers_next_to_nothing_and_a_bright_one_much_later() {
    let mut level = Level::new();
    let mut shares = |keys: &str| {
        let effect = level.load(&format!("burst = 1; lifetime = 9; size = 1; {keys}"));
        level.spawn(effect, DVec3::ZERO);
        // At these distances it covers 5, 3 and 1 millionths of the view.
        let span = 2.0 * (0.5 * f64::from(Lens::default().fov).to_radians()).tan();
        let shares = [5e-6_f64, 3e-6, 1e-6].map(|cover| {
            level.renderer.views[0].1 = Level::camera(DVec3::ZERO, cover.sqrt().recip() / span);
            let whole = set(&mut level, Detail::FULL).frames(1).light();
            let sparing = Detail { least_cover: 2e-6, ..Detail::default() };
            (10.0 * set(&mut level, sparing).frames(1).light() / whole).round()
        });
        level.motes().remove_effect(effect).unwrap();
        shares
    };
    assert_eq!(shares(""), [10.0, 5.0, 0.0]);
    assert_eq!(shares("intensity = 5"), [10.0; 3]);
}

#[test]
fn culling_changes_no_pixel_under_any_camera() {
    let mut level = Level::new();
    let effect = level.load("burst = 1; lifetime = 9; size = 0.3; billboard = 'spherical'");
    let mut dice = Dice(3);
    let instances = [(); 300].map(|()| level.spawn(effect, dice.point(|_| true) * 8.0));
    set(&mut level, Detail::FULL);
    let mut culled = 0;
    for case in 0..12 {
        let (eye, target) = (dice.point(|_| true) * 6.0, dice.point(|_| true));
        let ortho_height = (case % 3 == 0).then_some(5.0);
        let lens = Lens { eye, target, up: dice.direction(), ortho_height, ..Lens::default() };
        let mut camera = Camera::from_lens(&lens, UVec2::splat(Level::EDGE));
        // Off centre, mirrored, and with a far plane.
        let shift = Vec3::new(0.6, -0.3, if ortho_height.is_some() { 0.0 } else { -0.01 });
        camera.projection = Mat4::from_translation(shift * (case % 2) as f32)
            * Mat4::from_scale(Vec3::new(1.0 - (case & 2) as f32, 1.0, 1.0))
            * camera.projection;
        camera.viewport.x = 9.0;
        level.renderer.views[0].1 = camera;
        let [expected, shown] = [false, true].map(|culls| {
            instances.iter().for_each(|&it| level.motes().set_culling(it, culls).unwrap());
            level.renderer.frame(0.0).unwrap();
            level.picture()
        });
        assert!(shown == expected, "case {case}");
        culled += 300 - level.renderer.seen().instances;
    }
    assert!(culled > 12 * 200, "only {culled} were culled");
}

#[test]
fn a_detail_that_makes_no_sense_is_refused() {
    let mut level = Level::new();
    let view = level.renderer.views[0].0;
    for (least_cover, points_per_pixel) in
        [(f32::NAN, 1.0), (2.0, 1.0), (0.0, -1.0), (0.0, f32::NAN)]
    {
        let refusal = level.motes().set_detail(view, Detail { least_cover, points_per_pixel });
        assert!(matches!(refusal, Err(Error::Invalid(_))));
    }
}
