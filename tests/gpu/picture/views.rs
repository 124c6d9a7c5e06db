//! Several views, changing views, and the shadings for profiling.

use motes::{
    Camera, Emitter, Raster, Shading, ViewOptions,
    effect::{Blend, Texture},
    glam::{DVec3, DVec4, UVec2, Vec2, Vec4, uvec2},
};

use super::{
    compare::{Tolerance, assert_alike},
    props::{Dice, PIXEL, at, cloud, front, one, scene, wall},
    stage::{RASTERS, SIZE, Stage, camera, tuned},
};
use crate::{
    reference::{Expected, Eye},
    support,
};

/// A camera that draws into a part of the picture.
struct Pane {
    eye: Eye,
    corner: UVec2,
}

impl Pane {
    fn new(dice: &mut Dice, corner: UVec2, size: UVec2) -> Self {
        Self { eye: Eye { size, middle: 0.5 * size.as_dvec2(), ..dice.eye() }, corner }
    }

    fn camera(&self) -> Camera {
        let mut camera = camera(&self.eye);
        [camera.viewport.x, camera.viewport.y] = self.corner.as_vec2().to_array();
        camera
    }
}

/// The panes' pictures, and nothing around them.
fn mosaic(stage: &Stage, panes: &[Pane]) -> Expected {
    let count = SIZE.element_product() as usize;
    let mut whole =
        Expected { size: SIZE, pixels: vec![DVec4::ZERO; count], undecided: vec![false; count] };
    for Pane { eye, corner } in panes {
        let part = stage.expected(eye);
        for i in 0..eye.size.element_product() {
            let to = ((corner.y + i / eye.size.x) * SIZE.x + corner.x + i % eye.size.x) as usize;
            (whole.pixels[to], whole.undecided[to]) =
                (part.pixels[i as usize], part.undecided[i as usize]);
        }
    }
    whole
}

fn scattering_stage() -> Stage {
    Stage::on(
        support::gpu(),
        &tuned(|tuning| tuning.pixels_per_scattered_particle = u32::MAX),
        true,
    )
}

fn drifting(dice: &mut Dice, blend: Blend) -> motes::Effect {
    let emitters = cloud(dice, &[0.8, 1.5, 12.0, 30.0], 40, blend).into_iter();
    let moving =
        emitters.map(|emitter| Emitter { velocity: dice.point(2.0).into(), soft: 0.5, ..emitter });
    scene(moving.chain([wall(motes::glam::Vec3::X, 3.0, motes::glam::Vec3::ONE)]))
}

#[test]
fn split_screen_views_share_one_simulation() {
    let (mut stage, mut dice) = (scattering_stage(), Dice(90));
    let panes = [(0, 0, 61, 94), (61, 0, 65, 45), (61, 45, 65, 49)]
        .map(|(x, y, width, height)| Pane::new(&mut dice, uvec2(x, y), uvec2(width, height)));
    for (pane, raster) in panes[1..].iter().zip([Raster::Compute, Raster::Quads]) {
        stage
            .renderer
            .add_view(ViewOptions { raster, ..ViewOptions::default() }, pane.camera())
            .unwrap();
    }
    for blend in [Blend::Add, Blend::Alpha] {
        stage.play(&drifting(&mut dice, blend));
        for raster in RASTERS {
            stage.advance(0.13);
            let (found, expected) =
                (stage.shoot(panes[0].camera(), raster), mosaic(&stage, &panes));
            assert_alike(
                &found,
                &expected,
                Tolerance::PROMISED,
                &format!("split, {blend}, {raster}"),
            );
        }
    }
}

#[test]
#[ignore = "slow"]
fn changing_viewports_rasterisers_and_effects_leave_nothing_behind() {
    let (mut stage, mut dice) = (scattering_stage(), Dice(91));
    for frame in 0..48 {
        if frame % 8 == 0 {
            stage.play(&drifting(&mut dice, [Blend::Add, Blend::Add, Blend::Alpha][frame / 8 % 3]));
        }
        let mut within =
            |least: u32, most: u32| dice.within(least as f32..most as f32 + 1.0) as u32;
        let size = uvec2(within(30, SIZE.x), within(30, SIZE.y));
        let corner = uvec2(within(0, SIZE.x - size.x), within(0, SIZE.y - size.y));
        let raster =
            [Raster::Compute, Raster::Compute, Raster::Quads, Raster::Auto][within(0, 3) as usize];
        let pane = Pane::new(&mut dice, corner, size);
        stage.advance(0.02);
        let found = stage.shoot(pane.camera(), raster);
        assert_alike(
            &found,
            &mosaic(&stage, &[pane]),
            Tolerance::PROMISED,
            &format!("frame {frame}, {raster}"),
        );
        if frame % 5 == 0 {
            let away = Eye { position: DVec3::Z * -100.0, ..front() };
            assert!(stage.see(&away, raster).pixels.iter().all(|&pixel| pixel == Vec4::ZERO));
        }
    }
}

#[test]
fn overdraw_counts_the_quads_over_each_pixel() {
    let (mut stage, mut dice) = (Stage::new(), Dice(92));
    let quads = at(dice.points(40, 3.0), 2.5);
    (stage.options.shading, stage.options.exact_corners) = (Shading::Overdraw, true);
    stage.play(&scene([Emitter { blend: Blend::Add, texture: Texture::Square, ..quads.clone() }]));
    let counts = stage.expected(&front());
    stage.play(&scene([Emitter { color: dice.color().into(), ..quads }]));
    for raster in RASTERS {
        let exactly = Tolerance { light: 0.0, psnr: 100.0, pixel: 0.0 };
        let rounded = Expected {
            pixels: counts.pixels.iter().map(|p| p.round()).collect(),
            ..counts.clone()
        };
        assert_alike(
            &stage.see(&front(), raster),
            &rounded,
            exactly,
            &format!("overdraw, {raster}"),
        );
    }
}

#[test]
fn an_outline_follows_the_quads_edges_and_collapsed_quads_draw_nothing() {
    let mut stage = Stage::new();
    stage.play(&scene([Emitter { texture: Texture::Square, ..one(40.0 * PIXEL) }]));
    stage.options.shading = Shading::Outline;
    let picture = stage.see(&front(), Raster::Auto);
    for (i, pixel) in (0..).zip(&picture.pixels) {
        let from_middle = uvec2(i % SIZE.x, i / SIZE.x).as_vec2() + 0.5 - 0.5 * SIZE.as_vec2();
        let inside = (Vec2::splat(20.0) - from_middle.abs()).min_element();
        assert!(inside != 0.5 || pixel.w > 0.99, "{from_middle} is on the edge");
        assert!(inside.abs() < 1.0 || pixel.w < 0.01, "{from_middle} is off it");
    }
    stage.options.shading = Shading::Collapsed;
    assert_eq!(stage.see(&front(), Raster::Auto).total_light(), DVec3::ZERO);
    assert_eq!(stage.renderer.seen().visible, 1);
}
