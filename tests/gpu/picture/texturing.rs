//! Tiling, scrolling, polar coordinates, a second texture, erosion and colour by speed.

use motes::{
    Billboard, Emitter, Raster, Spawn, Tuning,
    effect::{Blend, ColorBySpeed, Curve, Erosion, Flipbook, Generated, Texture, Uv},
    glam::{DVec3, Vec2, Vec3, Vec4, vec2, vec3, vec4},
    headless::{Picture, Settings},
};

use super::{
    compare::{Tolerance, assert_alike},
    props::{Dice, PIXEL, at, front, mask, one, painted, palette, petal, scene},
    stage::{SIZE, Stage, settings},
};
use crate::{reference::Expected, support};

const BOTH: [Raster; 2] = [Raster::Quads, Raster::Compute];
const NOISE: Texture = Texture::Generated(Generated::Noise);

/// Coloured and smooth, and it tiles.
fn waves() -> Texture {
    painted(32, 24, |x, y| {
        let turns = (vec2(x as f32, y as f32) + 0.5) / vec2(32.0, 24.0) * std::f32::consts::TAU;
        0.55 + 0.45 * vec4(turns.x.sin(), turns.y.cos(), (turns.x + turns.y).sin(), turns.x.cos())
    })
}

fn any_uv(dice: &mut Dice, polar: bool) -> Uv {
    let tiling = dice.point(2.5).truncate();
    Uv {
        tiling: if polar {
            tiling.with_x(tiling.x.signum() * 2.0)
        } else {
            tiling + 0.3 * tiling.signum()
        },
        offset: dice.point(2.0).truncate().into(),
        scroll: dice.point(1.5).truncate(),
        polar,
        twist: if polar { dice.within(-0.5..0.5) } else { 0.0 },
    }
}

fn burning(map: Option<Texture>, uv: Uv) -> Option<Erosion> {
    let edge_color = Some(vec4(1.0, 0.4, 0.1, 0.9));
    let (feather, edge_width, edge_intensity) = (0.3, 0.25, 1.5);
    Some(Erosion { map, uv, feather, edge_color, edge_width, edge_intensity, ..Erosion::default() })
}

/// One emitter with everything, so that a few pipelines serve every case.
fn dressed(dice: &mut Dice, case: usize) -> Emitter {
    let polar = case % 3;
    let colors = Curve::through(&[dice.color(), dice.color(), Vec4::ONE]);
    let pixels = dice.within(45.0..70.0);
    Emitter {
        lifetime: 2.0.into(),
        velocity: dice.point(0.6).into(),
        size: (vec2(pixels, dice.within(45.0..70.0)) * PIXEL).into(),
        color: dice.color().into(),
        color_by_speed: Some(ColorBySpeed { min: 0.2, max: 0.9, colors }),
        texture: [petal(), mask(), waves()][case / 2 % 3].clone(),
        uv: any_uv(dice, polar == 0),
        second_texture: Some([waves(), mask()][case % 2].clone()),
        second_uv: any_uv(dice, polar == 1),
        erosion: burning(Some(waves_in_grey()), any_uv(dice, polar == 2)),
        ..at(dice.points(2, 2.0), 0.0)
    }
}

fn waves_in_grey() -> Texture {
    let image = waves().load().unwrap();
    painted(32, 24, |x, y| Vec4::splat(image.pixel(x, y).z).with_w(1.0))
}

#[test]
fn any_layout_of_any_texture_matches_the_reference_among_plain_quads() {
    // A GPU samples colours from an atlas, and wraps them by hand.
    for (tuning, rasters) in [(Tuning::cpu(), &BOTH[..]), (Tuning::gpu(), &BOTH[1..])] {
        let settings = Settings { tuning: Some(tuning), ..settings() };
        let (mut stage, mut dice) = (Stage::on(support::gpu(), &settings, false), Dice(130));
        for case in 0..9 {
            let plain = Emitter { texture: petal(), ..at(dice.points(2, 3.0), 20.0 * PIXEL) };
            stage.play(&scene([dressed(&mut dice, case), plain]));
            stage.advance(f64::from(dice.within(0.1..1.1)));
            stage.check_on(rasters, &front(), Tolerance::PROMISED, &format!("texturing {case}"));
        }
    }
}

#[test]
#[ignore = "slow"]
fn each_feature_alone_matches_the_reference() {
    let (mut stage, mut dice) = (Stage::new(), Dice(131));
    let big = Emitter { lifetime: 2.0.into(), texture: petal(), ..one(70.0 * PIXEL) };
    let scrolled = Uv { scroll: vec2(0.5, -0.4), ..Uv::default() };
    let flipbook = Flipbook { columns: Some(4), rows: Some(2), blend: true, ..Flipbook::default() };
    let cases = [
        // Its texels move into the margin that would be trimmed.
        ("scrolled", Emitter { uv: scrolled, blend: Blend::Add, ..big.clone() }),
        (
            "scrolled frames",
            Emitter { uv: scrolled, texture: palette(4, 2, 8), flipbook, ..big.clone() },
        ),
        (
            "tilted",
            Emitter { second_texture: Some(mask()), billboard: Billboard::Fixed, ..big.clone() },
        ),
        ("eroded by its alpha", Emitter { erosion: burning(None, Uv::default()), ..big }),
    ];
    for (case, emitter) in cases {
        stage.play(&scene([emitter]));
        stage.advance(0.9);
        let eye =
            if case == "tilted" { super::props::orbit(40.0, 20.0) } else { dice.jitter(&front()) };
        stage.check_on(&BOTH, &eye, Tolerance::CLOSE, case);
    }
}

fn column(picture: &Picture, x: u32) -> impl Iterator<Item = Vec4> {
    (0..SIZE.y).map(move |y| picture.at(x, y))
}

#[test]
fn a_polar_texture_has_no_seam_and_an_axis_that_stays_put_does_not_wrap() {
    let mut stage = Stage::new();
    // Every spoke of this is the same, so the picture must be its own mirror image, upside down too.
    let rings = painted(64, 64, |_, y| Vec4::ONE.with_w((y / 8 % 2) as f32));
    let uv = Uv { polar: true, scroll: vec2(0.3, 0.0), ..Uv::default() };
    stage.play(&scene([Emitter { texture: rings, uv, ..one(90.0 * PIXEL) }]));
    for raster in BOTH {
        let picture = stage.see(&front(), raster);
        let spoke = Vec::from_iter(column(&picture, SIZE.x / 2).map(|pixel| pixel.w));
        assert!(
            spoke.iter().zip(spoke.iter().rev()).all(|(a, b)| (a - b).abs() < 0.02),
            "{spoke:?}"
        );
        assert!(
            spoke[5..40].iter().any(|&it| it > 0.95) && spoke[5..40].iter().any(|&it| it < 0.05)
        );
    }

    let ramp = painted(4, 4, |_, y| Vec4::ONE.with_w(y as f32 / 3.0));
    let uv = Uv { polar: true, tiling: vec2(1.0, 0.5), ..uv };
    let ramp = |uv| Emitter { texture: ramp.clone(), uv, ..one(80.0 * PIXEL) };
    stage.play(&scene([ramp(uv)]));
    assert_eq!(stage.see(&front(), Raster::Quads).at(SIZE.x / 2, SIZE.y / 2).w, 0.0);
    stage.play(&scene([ramp(Uv { polar: false, tiling: Vec2::ONE, ..uv })]));
    let alphas = Vec::from_iter(column(&stage.see(&front(), Raster::Quads), 60).map(|it| it.w));
    assert!(alphas[..16].iter().all(|&it| it == 0.0) && alphas[85] > 0.99, "{alphas:?}");
}

#[test]
fn scrolling_is_as_exact_after_a_week_and_each_particle_draws_its_own_offset() {
    let mut stage = Stage::new();
    // So many seconds are a whole number of repeats at a rate that a tick holds exactly.
    let (rate, week) = (61_440.0 / 65_536.0, 65_536.0 * 10.0);
    let uv = Uv { scroll: vec2(rate, -rate), ..Uv::default() };
    let emitter = Emitter { texture: waves(), uv, blend: Blend::Add, ..one(70.0 * PIXEL) };
    let pictures = [0.0, week].map(|time| {
        let effect = scene([Emitter { delay: time + 0.5, ..emitter.clone() }]);
        stage.play_from(&effect, Spawn { time, ..Spawn::default() });
        stage.advance(0.75);
        stage.see(&front(), Raster::Quads)
    });
    let within = Tolerance { pixel: 0.005, ..Tolerance::CLOSE };
    assert_alike(&pictures[1], &Expected::from(&pictures[0]), within, "after a week");

    let uv = Uv { offset: (Vec2::ZERO..Vec2::ONE).into(), ..uv };
    let pair = at([-30.0, 30.0].map(|x| Vec3::X * x * PIXEL), 50.0 * PIXEL);
    stage.play(&scene([Emitter { texture: waves(), uv, blend: Blend::Add, ..pair }]));
    let picture = stage.see(&front(), Raster::Quads);
    let gaps = column(&picture, 33).zip(column(&picture, 93)).map(|(a, b)| a.distance(b));
    assert!(gaps.fold(0.0, f32::max) > 0.1);
}

fn eroded(amount: f32, erosion: &Erosion, emitter: &Emitter) -> Emitter {
    let erosion = Erosion { over_life: Curve::through(&[amount]), ..erosion.clone() };
    Emitter { erosion: Some(erosion), ..emitter.clone() }
}

#[test]
fn erosion_runs_from_whole_to_gone_and_never_darkens_what_is_left() {
    let mut stage = Stage::with_depth();
    let color = vec4(0.2, 0.9, 0.5, 1.0);
    let glowing = Erosion { map: Some(NOISE), ..burning(None, Uv::default()).unwrap() };
    let plain = Erosion { edge_color: None, feather: 0.05, ..glowing.clone() };
    let [alpha, cutout] = [Blend::Alpha, Blend::Cutout];
    for (blend, raster) in
        [(alpha, Raster::Quads), (alpha, Raster::Compute), (cutout, Raster::Quads)]
    {
        let square =
            Emitter { texture: Texture::Square, color: color.into(), blend, ..one(80.0 * PIXEL) };
        let mut see = |emitter| {
            stage.play(&scene([emitter]));
            stage.see(&front(), raster)
        };
        let whole = Expected::from(&see(square.clone()));
        for erosion in [&plain, &glowing] {
            let within = Tolerance { light: 0.004, psnr: 50.0, pixel: 0.005 };
            assert_alike(&see(eroded(0.0, erosion, &square)), &whole, within, "not eroded");
            assert_eq!(see(eroded(1.0, erosion, &square)).total_light(), DVec3::ZERO);
        }
        for amount in [0.25, 0.5, 0.75] {
            let pixels = see(eroded(amount, &plain, &square)).pixels;
            let left = pixels.iter().map(|pixel| pixel.w).sum::<f32>() / 6400.0;
            assert!((left - (1.0 - amount)).abs() < 0.04, "{blend}: {left} is left at {amount}");
            assert!(pixels.iter().all(|pixel| pixel.abs_diff_eq(color * pixel.w, 0.005)));
            let opaque = pixels.iter().filter(|pixel| pixel.w > 0.99).count() as f32 / 6400.0;
            assert!(opaque > left - 0.07, "{blend}: {opaque} is opaque, of {left}");
        }
        // The edge keeps its own colour on a particle that has none.
        let black = Emitter { color: Vec4::W.into(), ..square };
        let light = see(eroded(0.5, &glowing, &black)).total_light().as_vec3();
        assert!(
            light.x > 500.0 && (light / light.x).abs_diff_eq(vec3(1.0, 0.4, 0.1), 0.01),
            "{light}"
        );
    }
}

#[test]
#[ignore = "slow"]
fn small_quads_keep_the_light_of_large_ones() {
    let (mut stage, mut dice) = (Stage::new(), Dice(132));
    let (own, mapped) = (burning(None, Uv::default()), burning(Some(NOISE), Uv::default()));
    let ramp = painted(16, 16, |_, y| Vec4::ONE.with_w(1.0 - y as f32 / 15.0));
    let disc = Emitter { blend: Blend::Add, ..Emitter::default() };
    let looks = [
        eroded(0.7, &Erosion { feather: 0.05, ..own.unwrap() }, &disc),
        eroded(0.7, &mapped.unwrap(), &Emitter { texture: Texture::Square, ..disc.clone() }),
        Emitter { texture: ramp, uv: Uv { polar: true, ..Uv::default() }, ..disc },
    ];
    for (index, look) in looks.into_iter().enumerate() {
        let mut light_at = |pixels: f32, count: usize| {
            let points = dice.points(count, if count > 1 { 3.5 } else { 0.01 });
            let Emitter { burst, shape, size, .. } =
                at(Vec::from_iter(points.iter().map(|it| it.with_z(0.0))), pixels * PIXEL);
            stage.play(&scene([Emitter { burst, shape, size, ..look.clone() }]));
            let area = f64::from(pixels * pixels) * count as f64;
            BOTH.map(|raster| stage.see(&front(), raster).total_light().element_sum() / area)
        };
        let large = light_at(88.0, 1)[0];
        for pixels in [0.3, 1.0, 2.5, 5.0, 9.0, 14.0] {
            let shares = light_at(pixels, 1500).map(|light| light / large);
            assert!(
                shares.iter().all(|it| (it - 1.0).abs() < 0.15),
                "{index} at {pixels}: {shares:?}"
            );
        }
    }
}

#[test]
fn the_alpha_and_the_label_of_an_erosion_map_do_not_change_its_values() {
    let folder = tempfile::tempdir().unwrap();
    // Its left is 0.4 and clear, and its right 0.6 and opaque. As sRGB, both would be under a third.
    let pixel = |x, _| image::Rgba(if x < 16 { [102, 0, 0, 0] } else { [153, 0, 0, 255] });
    image::RgbaImage::from_fn(32, 32, pixel).save(folder.path().join("map.png")).unwrap();
    let mut stage = Stage::new();
    for (amount, expected) in [(0.35, [1.0, 1.0]), (0.5, [0.0, 1.0]), (0.65, [0.0, 0.0])] {
        let text = format!(
            "background.color = [0, 0, 0, 0]\n[[emitter]]\nburst = 1\nsize = 8\ntexture = 'square'
            erosion = {{ map = 'map.png', feather = 0, over_life = [{amount}] }}"
        );
        stage.play(&motes::Effect::from_toml(&text, folder.path()).unwrap());
        let picture = stage.see(&front(), Raster::Quads);
        assert_eq!([45, 80].map(|x| picture.at(x, 47).w), expected);
    }
}

#[test]
fn a_strip_shows_what_a_quad_in_its_place_would() {
    let mut stage = Stage::new();
    let mut dice = Dice(133);
    let quad = Emitter { velocity: Vec3::ZERO.into(), ..dressed(&mut dice, 2) };
    let quad = Emitter {
        size: vec2(10.0, 5.0).into(),
        shape: motes::effect::Shape::Point,
        burst: 1,
        ..quad
    };
    let beam = motes::effect::Beam { to: Vec3::X * 5.0, noise: 0.0, ..Default::default() };
    let strip = Emitter {
        position: DVec3::X * -5.0,
        size: Vec2::splat(5.0).into(),
        beam: Some(beam),
        ..quad.clone()
    };
    stage.play(&scene([quad]));
    stage.advance(0.4);
    let expected = stage.expected(&front());
    stage.play(&scene([strip]));
    stage.advance(0.4);
    for raster in BOTH {
        assert_alike(&stage.see(&front(), raster), &expected, Tolerance::PROMISED, "textured beam");
    }
}

#[test]
fn parameters_reach_living_particles_and_speeds_scale_with_the_instance() {
    let text = "background.color = [0, 0, 0, 0]\nparameters = { burnt = 0, slow = [1, 0, 0] }
        [[emitter]]\nburst = 1\nsize = 3\nlifetime = 9\nvelocity = [0, 0.5, 0]
        erosion = { over_life = ['$burnt'] }
        color_by_speed = { max = 1, colors = ['$slow', [0, 0, 1]] }";
    let mut stage = Stage::new();
    stage.play(&support::effect(text));
    let instance = stage.renderer.instances[0];
    stage.renderer.motes.set_scale(instance, 2.0).unwrap();
    let middle = |stage: &mut Stage| stage.see(&front(), Raster::Quads).at(63, 47);
    assert!(middle(&mut stage).abs_diff_eq(vec4(0.5, 0.0, 0.5, 1.0), 0.01));
    stage.renderer.motes.set_parameter(instance, "slow", Vec3::Y).unwrap();
    assert!(middle(&mut stage).abs_diff_eq(vec4(0.0, 0.5, 0.5, 1.0), 0.01));
    stage.renderer.motes.set_parameter(instance, "burnt", 1.0).unwrap();
    assert_eq!(middle(&mut stage), Vec4::ZERO);
    assert_eq!(stage.renderer.motes.stats().pipelines_built, 0);
}
