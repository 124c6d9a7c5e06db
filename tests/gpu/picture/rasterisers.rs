//! Both rasterisers draw the reference's picture, whatever the sizes, textures and scene.

use motes::{
    Billboard, Emitter, Raster,
    effect::{Blend, Texture},
    glam::{DVec3, Vec2, Vec3, Vec4, vec2, vec3},
};

use super::{
    compare::{Tolerance, assert_alike},
    props::{
        Dice, MIXED, PIXEL, at, cloud, front, mask, one, painted, petal, scene, splinters, wall,
    },
    stage::{RASTERS, SIZE, Stage},
};

const SIZES: [f32; 13] = [0.3, 0.7, 1.0, 1.5, 2.0, 2.6, 3.3, 4.2, 6.0, 11.0, 25.0, 70.0, 300.0];

#[test]
#[ignore = "slow"]
fn from_a_third_of_a_pixel_to_the_full_screen() {
    let (mut stage, mut dice) = (Stage::new(), Dice(10));
    for blend in [Blend::Add, Blend::Alpha] {
        for (name, texture) in [("disc", Texture::default()), ("mask", mask()), ("petal", petal())]
        {
            for size in SIZES {
                let count = (3e4 / (size * size)).clamp(3.0, 1500.0) as usize;
                let emitters = cloud(&mut dice, &[size; 2], count, blend).into_iter();
                stage.play(&scene(emitters.map(|e| Emitter { texture: texture.clone(), ..e })));
                stage.check(&front(), Tolerance::PROMISED, &format!("{size} px {blend} {name}"));
            }
        }
    }
}

#[test]
fn mixed_sizes_textures_and_blends() {
    let (mut stage, mut dice) = (Stage::new(), Dice(11));
    for blends in [&[Blend::Add][..], &[Blend::Alpha], &[Blend::Alpha, Blend::Add]] {
        let clouds = blends.iter().flat_map(|&blend| cloud(&mut dice, &MIXED, 40, blend));
        stage.play(&scene(clouds));
        for shot in 0..3 {
            stage.check(&dice.eye(), Tolerance::PROMISED, &format!("mixed {blends:?} {shot}"));
        }
    }
}

#[test]
fn thin_and_tilted_quads() {
    let (mut stage, mut dice) = (Stage::new(), Dice(12));
    for blend in [Blend::Add, Blend::Alpha] {
        stage.play(&scene(splinters(&mut dice, 12, blend)));
        for shot in 0..6 {
            stage.check(&dice.eye(), Tolerance::PROMISED, &format!("splinters {blend} {shot}"));
        }
    }
}

#[test]
fn the_camera_inside_a_cloud() {
    let (mut stage, mut dice) = (Stage::new(), Dice(13));
    // A record holds an edge to one part in 2,000, and here some are thousands of pixels long.
    let within = Tolerance { pixel: 0.5, ..Tolerance::PROMISED };
    for near_fade in [None, Some(0.0)] {
        let emitters = splinters(&mut dice, 12, Blend::Alpha).into_iter();
        stage.play(&scene(emitters.map(|emitter| Emitter { near_fade, ..emitter })));
        for shot in 0..8 {
            let eye = crate::reference::Eye { position: dice.point(2.0).as_dvec3(), ..dice.eye() };
            stage.check(&eye, within, &format!("inside, fade {near_fade:?} {shot}"));
        }
    }
}

fn walls() -> [Emitter; 2] {
    [wall(vec3(-2.0, 0.5, 1.0), 5.0, vec3(0.5, 0.2, 1.0)), wall(vec3(0.0, -2.0, 0.0), 9.0, Vec3::Y)]
}

#[test]
fn the_scene_hides_and_softens_particles() {
    let (mut stage, mut dice) = (Stage::with_depth(), Dice(14));
    for (blend, soft) in
        [(Blend::Add, 0.0), (Blend::Alpha, 0.0), (Blend::Add, 2.0), (Blend::Alpha, 1.0)]
    {
        let mut emitters = cloud(&mut dice, &MIXED, 30, blend);
        emitters.extend(splinters(&mut dice, 12, blend));
        // Hard and soft particles share a draw.
        emitters.iter_mut().step_by(2).for_each(|emitter| emitter.soft = soft);
        stage.play(&scene(emitters.into_iter().chain(walls())));
        for shot in 0..3 {
            let case = format!("scene, {blend}, soft {soft}, camera {shot}");
            stage.check(&dice.eye(), Tolerance::PROMISED, &case);
        }
    }
}

#[test]
fn half_resolution_keeps_the_light_and_the_scenes_silhouettes() {
    let (mut stage, mut dice) = (Stage::with_depth(), Dice(15));
    stage.options.half_resolution = true;
    for blend in [Blend::Add, Blend::Alpha] {
        let fog = [(); 3].map(|()| Emitter {
            color: dice.color().into(),
            blend,
            ..at(dice.points(4, 3.0), 70.0 * PIXEL)
        });
        let screen = Emitter { roll: 20.0.into(), ..wall(vec3(0.3, 0.1, 6.0), 1.7, Vec3::Z) };
        stage.play(&scene(fog.into_iter().chain([screen])));
        stage.check(&front(), Tolerance::PROMISED, &format!("half resolution, {blend}"));
    }
}

#[test]
fn a_quad_of_any_size_gives_its_area_times_its_textures_mean() {
    let (mut stage, mut dice) = (Stage::new(), Dice(16));
    let eye = front().flattened(10.0);
    // The soft disc's alpha is (1 − r²)², whose mean over its square is π / 12.
    for (texture, mean) in
        [(Texture::Square, 1.0), (Texture::default(), std::f64::consts::PI / 12.0)]
    {
        for (size, roll) in SIZES[..11].iter().flat_map(|&size| [(size, 0.0), (size, 35.0)]) {
            for shape in [Vec2::ONE, vec2(0.1, 1.0)] {
                stage.play(&scene([Emitter {
                    size: (shape * size * PIXEL).into(),
                    roll: roll.into(),
                    blend: Blend::Add,
                    texture: texture.clone(),
                    ..at(dice.points(300, 3.0), 1.0)
                }]));
                let expected = 300.0 * mean * f64::from((shape * size).element_product());
                for raster in RASTERS {
                    let ratio = stage.see(&eye, raster).total_light().x / expected;
                    let case = format!("{} px, roll {roll}, {raster}", shape * size);
                    assert!((ratio - 1.0).abs() < 0.01, "{case}: {ratio} of the light");
                }
            }
        }
    }
}

#[test]
fn a_small_particle_that_moves_in_sub_pixel_steps_does_not_shimmer() {
    let mut stage = Stage::new();
    for (size, blend) in
        [(0.3, Blend::Add), (0.3, Blend::Alpha), (1.2, Blend::Add), (3.5, Blend::Add)]
    {
        let velocity = (vec3(0.11, 0.07, 0.0) * PIXEL * 60.0).into();
        stage.play(&scene([Emitter { velocity, blend, ..one(size * PIXEL) }]));
        let expected = f64::from(size * size) * std::f64::consts::PI / 12.0;
        for step in 0..16 {
            stage.advance(1.0 / 60.0);
            for raster in RASTERS {
                let ratio = stage.see(&front(), raster).total_light().x / expected;
                assert!((ratio - 1.0).abs() < 0.05, "{size} px, step {step}, {raster}: {ratio}");
            }
        }
    }
}

#[test]
fn a_small_opaque_particle_hides_its_own_area_and_never_more_than_a_whole_pixel() {
    let mut stage = Stage::new();
    for (texture, mean) in
        [(Texture::SoftDisc, std::f32::consts::PI / 12.0), (Texture::Square, 1.0)]
    {
        for size in (5..22).map(|i| 0.2 * i as f32) {
            let (texture, color) = (texture.clone(), Vec4::W.into());
            let position = (vec3(0.5, 0.5, 0.0) * PIXEL).as_dvec3();
            let speck =
                Emitter { texture, color, position, blend: Blend::Alpha, ..one(size * PIXEL) };
            let mut effect = scene([speck]);
            effect.background.color = Vec4::ONE;
            stage.play(&effect);
            for raster in [Raster::Quads, Raster::Compute] {
                let pixels = stage.see(&front(), raster).pixels;
                let least = pixels.iter().map(|pixel| pixel.x).fold(1.0, f32::min);
                let hidden = pixels.iter().map(|pixel| 1.0 - pixel.x).sum::<f32>();
                let ratio = hidden / (size * size * mean);
                assert!(
                    least > -0.01 && (ratio - 1.0).abs() < 0.2,
                    "{size} px, {raster}: {least}, {ratio}"
                );
            }
        }
    }
}

#[test]
fn a_white_sprite_with_black_clear_texels_leaves_no_fringe_on_white() {
    let (mut stage, mut dice) = (Stage::new(), Dice(17));
    // One tinted texel keeps the second from being a mask.
    for corner in [Vec4::ONE, Vec4::ONE.with_x(0.9995)] {
        let texture = painted(64, 64, |x, y| match (x / 5 + y / 3) % 2 {
            _ if x + y == 0 => corner,
            0 => Vec4::ONE,
            _ => Vec4::ZERO,
        });
        let sprites = SIZES.map(|size| Emitter {
            texture: texture.clone(),
            ..at(dice.points(3, 3.0), size * PIXEL)
        });
        let mut effect = scene(sprites);
        effect.background.color = Vec4::ONE;
        stage.play(&effect);
        for raster in RASTERS {
            let picture = stage.see(&front(), raster);
            assert_eq!(stage.renderer.seen().visible, 39);
            assert!(
                picture.pixels.iter().all(|pixel| pixel.abs_diff_eq(Vec4::ONE, 0.005)),
                "{raster}"
            );
        }
    }
}

/// The picture is the middle of one three times as large, in which nothing is near an edge.
#[test]
fn culling_at_the_screens_edges_changes_no_pixel() {
    let mut dice = Dice(18);
    let wide_settings = motes::headless::Settings { size: 3 * SIZE, ..super::stage::settings() };
    let mut stage = Stage::on(crate::support::gpu(), &wide_settings, false);
    let around = |dice: &mut Dice| {
        let angle = dice.within(0.0..std::f32::consts::TAU);
        (Vec2::from_angle(angle) * dice.within(6.0..10.0)).extend(dice.within(-1.0..1.0))
    };
    let emitters = Billboard::ALL.map(|billboard| Emitter {
        billboard,
        pivot: dice.point(1.5).truncate(),
        velocity: dice.point(3.0).into(),
        stretch: 0.8,
        roll: dice.within(0.0..360.0).into(),
        texture: super::props::compass(),
        color: dice.color().into(),
        ..at([(); 12].map(|()| around(&mut dice)), 1.2)
    });
    stage.play(&scene(emitters));
    let eye = front().flattened(10.0);
    let wide = crate::reference::Eye { size: 3 * SIZE, middle: 3.0 * eye.middle, ..eye };
    let middle = |picture: motes::headless::Picture| {
        let rows = picture.pixels.chunks(3 * SIZE.x as usize).skip(SIZE.y as usize);
        let rows =
            rows.take(SIZE.y as usize).flat_map(|row| &row[SIZE.x as usize..][..SIZE.x as usize]);
        motes::headless::Picture { size: SIZE, pixels: rows.copied().collect() }
    };
    let mut inset = super::stage::camera(&eye);
    (inset.viewport.x, inset.viewport.y) = (SIZE.x as f32, SIZE.y as f32);
    for basis in [motes::Basis::Compute, motes::Basis::Vertex] {
        stage.options.basis = basis;
        for raster in [Raster::Quads, Raster::Compute] {
            let whole = middle(stage.see(&wide, raster));
            let all = stage.renderer.seen().visible;
            let culled = stage.shoot(inset, raster);
            assert!(stage.renderer.seen().visible < all, "some are culled");
            let light = culled.total_light();
            let culled = middle(culled);
            assert!(light.abs_diff_eq(culled.total_light(), 1e-6) && light != DVec3::ZERO);
            assert_alike(
                &culled,
                &(&whole).into(),
                Tolerance::CLOSE,
                &format!("edges, {basis}, {raster}"),
            );
        }
    }
}
