//! Watches particles from the front and from above.
//!
//! Under an orthographic camera, a tiny additive particle is a tent of light that sums to 1. So a
//! picture can be held against a list of places, or against a distribution.

use motes::{
    Camera, Effect, InstanceId, Motes, Raster, Spawn, ViewOptions,
    effect::{Blend, EffectError, Lens, Texture},
    glam::{DVec2, DVec3, UVec2, Vec2, dvec2},
    headless::{Gpu, Picture, Renderer, Settings},
};

use crate::support;

pub const STEP: f64 = 1.0 / 60.0;
pub const RASTERS: [Raster; 3] = [Raster::Quads, Raster::Compute, Raster::Auto];

/// An effect from the keys of its emitters. `;` ends a line, and `|` starts another emitter.
pub fn parse(keys: &str) -> Result<Effect, EffectError> {
    Effect::from_toml(&format!("|{keys}").replace('|', "\n[[emitter]]\n").replace(';', "\n"), ".")
}

pub fn effect(keys: &str) -> Effect {
    parse(keys).unwrap()
}

/// Seeded numbers, by SplitMix64.
pub struct Dice(pub u64);

impl Dice {
    pub fn between(&mut self, least: f64, most: f64) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let x = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        least + (most - least) * (x >> 11) as f64 / (1_u64 << 53) as f64
    }

    /// A point of the cube from −1 to 1 for which `keep` holds.
    pub fn point(&mut self, keep: impl Fn(DVec3) -> bool) -> DVec3 {
        let mut any = || DVec3::from_array([(); 3].map(|()| self.between(-1.0, 1.0)));
        std::iter::repeat_with(&mut any).find(|&point| keep(point)).unwrap()
    }

    pub fn direction(&mut self) -> DVec3 {
        self.point(|point| point.length() < 1.0).normalize()
    }
}

/// Two square views of a cube of space. They read red, so a black particle is hidden.
pub struct Stage {
    pub renderer: Renderer,
    pub instance: InstanceId,
    /// The seconds since the effect began to play.
    pub now: f64,
    centre: DVec3,
    /// The cube's edge, in metres and in pixels. Powers of two keep the light exact.
    span: f64,
    pixels: u32,
}

impl Stage {
    pub fn new(span: f64, pixels: u32) -> Self {
        Self::with("burst = 0", span, pixels, |_| {})
    }

    /// A stage that is playing `keys`. It has a depth buffer if they have cut-outs.
    pub fn with(keys: &str, span: f64, pixels: u32, adjust: impl FnOnce(&mut Settings)) -> Self {
        Self::open(&support::gpu(), keys, span, pixels, adjust)
    }

    /// An empty stage on a device that the test has a use for too.
    pub fn on(gpu: &Gpu, span: f64, pixels: u32) -> Self {
        Self::open(gpu, "burst = 0", span, pixels, |_| {})
    }

    fn open(
        gpu: &Gpu,
        keys: &str,
        span: f64,
        pixels: u32,
        adjust: impl FnOnce(&mut Settings),
    ) -> Self {
        // The third square is for a test's own view.
        let mut settings = support::settings(3 * pixels, pixels, Raster::Quads);
        adjust(&mut settings);
        let mut renderer =
            Renderer::new(gpu, &dots(keys, span / f64::from(pixels)), &settings).unwrap();
        renderer.add_view(settings.options, renderer.views[0].1).unwrap();
        let (instance, now) = (renderer.instances[0], settings.time);
        let mut stage = Self { renderer, instance, now, centre: DVec3::ZERO, span, pixels };
        stage.look_at(DVec3::ZERO);
        stage
    }

    /// The camera of `lens` in square number `square`.
    pub fn camera(&self, lens: &Lens, square: u32) -> Camera {
        let mut camera = Camera::from_lens(lens, UVec2::splat(self.pixels));
        camera.viewport.x = (square * self.pixels) as f32;
        camera
    }

    pub fn look_at(&mut self, centre: DVec3) -> &mut Self {
        self.centre = centre;
        for (square, back, up) in [(0, DVec3::Z, DVec3::Y), (1, DVec3::Y, -DVec3::Z)] {
            let (eye, ortho_height) = (centre + back * 4.0 * self.span, Some(self.span as f32));
            let lens = Lens { eye, target: centre, up, ortho_height, ..Lens::default() };
            self.renderer.views[square].1 = self.camera(&lens, square as u32);
        }
        self
    }

    pub fn draw_with(&mut self, raster: Raster) -> &mut Self {
        for &(view, _) in &self.renderer.views {
            let options = ViewOptions { raster, ..ViewOptions::default() };
            self.renderer.motes.set_view_options(view, options).unwrap();
        }
        self
    }

    pub fn motes(&mut self) -> &mut Motes {
        &mut self.renderer.motes
    }

    /// The effect of `keys`, with its particles made tiny and additive.
    pub fn dots(&self, keys: &str) -> Effect {
        dots(keys, self.pixel())
    }

    /// Plays `keys` in place of whatever was playing.
    pub fn play(&mut self, keys: &str) -> &mut Self {
        self.play_as(&self.dots(keys), Spawn::default())
    }

    pub fn play_as(&mut self, effect: &Effect, spawn: Spawn) -> &mut Self {
        let Renderer { motes, effect: playing, .. } = &mut self.renderer;
        motes.remove_effect(*playing).unwrap();
        *playing = motes.add_effect(effect).unwrap();
        self.instance = motes.spawn(*playing, spawn).unwrap();
        motes.set_culling(self.instance, false).unwrap();
        self.now = spawn.time;
        self
    }

    /// Draws the frame at `time`.
    pub fn at(&mut self, time: f64) -> &mut Self {
        self.renderer.frame(time - std::mem::replace(&mut self.now, time)).unwrap();
        self
    }

    pub fn alive(&self) -> u64 {
        self.renderer.seen().alive
    }

    /// All births since the stage was made.
    pub fn spawned(&self) -> u64 {
        self.renderer.motes.stats().spawned
    }

    pub fn picture(&mut self) -> Picture {
        self.renderer.picture().unwrap()
    }

    fn pixel(&self) -> f64 {
        self.span / f64::from(self.pixels)
    }

    /// Each pixel of a square: its offset from the middle in metres, right and down, and its light.
    fn light(&self, picture: &Picture, square: u32) -> Vec<(DVec2, f64)> {
        let edge = self.pixels;
        let pixel = |(x, y): (u32, u32)| {
            let offset = (dvec2(x.into(), y.into()) + 0.5) * self.pixel() - 0.5 * self.span;
            (offset, f64::from(picture.at(square * edge + x, y).x))
        };
        (0..edge * edge).map(|index| pixel((index % edge, index / edge))).collect()
    }

    /// The light in the front view: the number of particles that it shows.
    pub fn total(&mut self) -> f64 {
        let picture = self.picture();
        self.light(&picture, 0).iter().map(|(_, light)| light).sum()
    }

    /// The mean of each coordinate of the particles, from the cube's centre, raised to `power`.
    pub fn moment(&mut self, power: f64) -> DVec3 {
        let picture = self.picture();
        let [front, top] = [0, 1].map(|square| {
            let light = self.light(&picture, square);
            let sum: DVec2 = light
                .iter()
                .map(|(at, light)| {
                    (at * dvec2(1.0, 2.0 * f64::from(square) - 1.0)).powf(power) * light
                })
                .sum();
            sum / light.iter().map(|(_, light)| light).sum::<f64>()
        });
        front.extend(top.y)
    }

    /// The mean place of the particles.
    pub fn centroid(&mut self) -> DVec3 {
        self.centre + self.moment(1.0)
    }

    /// Fails unless the particles are at just these places, to a fiftieth of a pixel.
    #[track_caller]
    pub fn shows(&mut self, places: impl IntoIterator<Item = DVec3>) -> &mut Self {
        self.shows_within(0.02 * self.pixel(), places)
    }

    #[track_caller]
    pub fn shows_within(
        &mut self,
        metres: f64,
        places: impl IntoIterator<Item = DVec3>,
    ) -> &mut Self {
        let slack = metres / self.pixel();
        self.compare(&Vec::from_iter(places), 1.0, |_, near| slack * near)
    }

    /// Fails unless `count` particles look like as many draws from `sample`: within five standard
    /// deviations at each pixel, and with none where none can be. `None` is a particle not shown.
    #[track_caller]
    pub fn spreads_like<P: Into<Option<DVec3>>>(
        &mut self,
        count: usize,
        mut sample: impl FnMut(&mut Dice) -> P,
    ) -> &mut Self {
        const DRAWS_EACH: usize = 6;
        let mut dice = Dice(1);
        let places: Vec<_> =
            (0..count * DRAWS_EACH).filter_map(|_| sample(&mut dice).into()).collect();
        // A tent's weights have a mean square of 4/9.
        let slack = |light: f64, near: f64| 5.0 * (0.52 * light).sqrt() + 2.0 * near.min(1.0);
        self.compare(&places, (DRAWS_EACH as f64).recip(), slack)
    }

    /// `slack` gives a pixel's tolerance from its expected light and the places within two pixels.
    #[track_caller]
    fn compare(
        &mut self,
        places: &[DVec3],
        weight: f64,
        slack: impl Fn(f64, f64) -> f64,
    ) -> &mut Self {
        let picture = self.picture();
        let edge = self.pixels as i32;
        for (square, view) in [(0, "front"), (1, "top")] {
            let mut expected = vec![(0.0, 0.0); (edge * edge) as usize];
            for place in places.iter().map(|&place| place - self.centre) {
                let offset = dvec2(place.x, [-place.y, place.z][square]);
                let at = (offset + 0.5 * self.span) / self.pixel() - 0.5;
                let around =
                    |at: f64| (at.round() as i32 - 1).max(0)..(at.round() as i32 + 2).min(edge);
                for (x, y) in around(at.x).flat_map(|x| around(at.y).map(move |y| (x, y))) {
                    let tent = (1.0 - (dvec2(x.into(), y.into()) - at).abs()).max(DVec2::ZERO);
                    let (light, near) = &mut expected[(y * edge + x) as usize];
                    *light += weight * tent.element_product();
                    *near += 1.0;
                }
            }
            let lit = self.light(&picture, square as u32);
            let now = self.now;
            for (&(offset, light), (expected, near)) in lit.iter().zip(expected) {
                assert!(
                    (light - expected).abs() <= slack(expected, near) + 1e-3,
                    "at {now} s, the {view} view has {light} in place of {expected} at {offset} m \
                     right and down; the particles are about {}, and should be about {}",
                    self.centroid(),
                    places.iter().sum::<DVec3>() / places.len() as f64,
                );
            }
        }
        self
    }
}

fn dots(keys: &str, pixel: f64) -> Effect {
    let mut effect = effect(keys);
    for emitter in effect.emitters.iter_mut().filter(|emitter| emitter.blend != Blend::Cutout) {
        emitter.blend = Blend::Add;
        emitter.texture = Texture::Square;
        emitter.size = Vec2::splat(pixel as f32 / 4.0).into();
        emitter.intensity = 16.0.into();
    }
    effect
}

/// How far a particle goes in `time` from a `velocity`, under `gravity` and a `drag` in still air.
pub fn flight(velocity: DVec3, gravity: DVec3, drag: f64, time: f64) -> DVec3 {
    if drag == 0.0 {
        return (velocity + 0.5 * gravity * time) * time;
    }
    let terminal = gravity / drag;
    terminal * time - (velocity - terminal) * (-drag * time).exp_m1() / drag
}
