//! One renderer for many effects, cameras and options, so that each pipeline is built once.

use motes::{
    Camera, Effect, Emitter, Raster, Spawn, Tuning, ViewOptions,
    effect::Blend,
    glam::{DMat4, DVec4, Mat4, UVec2, dvec2, dvec4, uvec2},
    headless::{Gpu, Picture, Renderer, Settings},
};

use super::compare::{Tolerance, assert_alike};
use crate::{
    reference::{self, Expected, Eye},
    support,
};

/// Neither edge is a whole number of tiles.
pub const SIZE: UVec2 = uvec2(126, 94);
pub const RASTERS: [Raster; 3] = [Raster::Quads, Raster::Compute, Raster::Auto];

pub struct Stage {
    pub renderer: Renderer,
    /// All but the rasteriser and the layers, which each picture sets.
    pub options: ViewOptions,
    pub gpu: Gpu,
    effect: Effect,
    time: f64,
}

pub fn settings() -> Settings {
    support::settings(SIZE.x, SIZE.y, Raster::Auto)
}

/// The tuning that the suite runs under, changed by `change`.
pub fn tuned(change: impl FnOnce(&mut Tuning)) -> Settings {
    let mut tuning = settings().tuning.unwrap_or_else(Tuning::cpu);
    change(&mut tuning);
    Settings { tuning: Some(tuning), ..settings() }
}

/// The projection of `eye`, whose device depth is `z · depth[0] + depth[1]` before the division.
pub fn projection(eye: &Eye, depth: [f64; 2]) -> Mat4 {
    let scale = dvec2(2.0, -2.0) * eye.focal / eye.size.as_dvec2();
    let middle = 2.0 * eye.middle / eye.size.as_dvec2() - 1.0;
    let w = dvec4(middle.x, middle.y, 0.0, 1.0);
    let (w_of_z, w_of_one) = if eye.perspective { (-w, DVec4::ZERO) } else { (DVec4::ZERO, w) };
    let (z, one) = (w_of_z.with_z(depth[0]), w_of_one.with_z(depth[1]));
    DMat4::from_cols(DVec4::X * scale.x, DVec4::Y * scale.y, z, one).as_mat4()
}

/// The matrices of `eye`: right-handed, with reversed depth.
pub fn camera(eye: &Eye) -> Camera {
    let depth = if eye.perspective { [0.0, eye.near] } else { [1e-3, 1.0 + 1e-3 * eye.near] };
    let view = DMat4::from_rotation_translation(eye.turn, eye.position).inverse();
    Camera::new(view, projection(eye, depth), eye.size)
}

impl Stage {
    pub fn new() -> Self {
        Self::on(support::gpu(), &settings(), false)
    }

    pub fn with_depth() -> Self {
        Self::on(support::gpu(), &settings(), true)
    }

    pub fn on(gpu: Gpu, settings: &Settings, has_depth: bool) -> Self {
        let blend = if has_depth { Blend::Cutout } else { Blend::Add };
        let emitters = vec![Emitter { blend, burst: 1, ..Emitter::default() }];
        let effect = Effect { emitters, ..Effect::default() };
        let renderer = Renderer::new(&gpu, &effect, settings).unwrap();
        Self { renderer, options: settings.options, gpu, effect, time: 0.0 }
    }

    /// Starts `effect` in place of the last.
    pub fn play(&mut self, effect: &Effect) {
        self.play_from(effect, Spawn::default());
    }

    pub fn play_from(&mut self, effect: &Effect, spawn: Spawn) {
        let renderer = &mut self.renderer;
        renderer.motes.remove_effect(renderer.effect).unwrap();
        renderer.effect = renderer.motes.add_effect(effect).unwrap();
        renderer.instances = vec![renderer.motes.spawn(renderer.effect, spawn).unwrap()];
        renderer.motes.set_culling(renderer.instances[0], false).unwrap();
        renderer.background = effect.background.color;
        (self.effect, self.time) = (effect.clone(), 0.0);
    }

    pub fn advance(&mut self, seconds: f64) {
        self.renderer.advance(seconds).unwrap();
        self.time += seconds;
    }

    /// Draws a frame without moving time on.
    pub fn shoot(&mut self, camera: Camera, raster: Raster) -> Picture {
        let renderer = &mut self.renderer;
        let options = ViewOptions { raster, layers: Some(renderer.effect), ..self.options };
        renderer.views[0].1 = camera;
        renderer.motes.set_view_options(renderer.views[0].0, options).unwrap();
        renderer.frame(0.0).unwrap();
        let picture = renderer.picture().unwrap();
        self.gpu.check_validation().unwrap();
        picture
    }

    pub fn see(&mut self, eye: &Eye, raster: Raster) -> Picture {
        self.shoot(camera(eye), raster)
    }

    pub fn expected(&self, eye: &Eye) -> Expected {
        reference::picture(&self.effect, eye, self.time, self.options.exact_corners)
    }

    /// Holds every rasteriser to the reference.
    #[track_caller]
    pub fn check(&mut self, eye: &Eye, within: Tolerance, case: &str) {
        self.check_on(&RASTERS, eye, within, case);
    }

    #[track_caller]
    pub fn check_on(&mut self, rasters: &[Raster], eye: &Eye, within: Tolerance, case: &str) {
        let expected = self.expected(eye);
        for &raster in rasters {
            assert_alike(&self.see(eye, raster), &expected, within, &format!("{case}, {raster}"));
        }
    }
}
