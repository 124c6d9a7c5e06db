//! Bounds, culling, sleep, thinning and budgets: all that `docs/culling.md` promises.

mod bounds;
mod budget;
mod detail;
mod sleep;

use motes::{
    Camera, EffectId, InstanceId, Motes, Raster, Spawn, Usage,
    effect::Lens,
    glam::{DVec3, UVec2},
    headless::{Picture, Renderer},
};

use crate::{
    motion::stage::{STEP, effect},
    support,
};

/// A host whose camera stands 10 m from what it looks at. Its instances may be culled.
struct Level {
    renderer: Renderer,
}

impl Level {
    const EDGE: u32 = 48;
    /// Where no test has anything.
    const ELSEWHERE: DVec3 = DVec3::new(0.0, 5000.0, 0.0);

    fn new() -> Self {
        let settings = support::settings(2 * Self::EDGE, Self::EDGE, Raster::Quads);
        let mut renderer = support::renderer(&effect("burst = 0"), &settings);
        renderer.motes.remove_effect(renderer.effect).unwrap();
        let mut level = Self { renderer };
        level.look_at(DVec3::ZERO);
        level
    }

    fn motes(&mut self) -> &mut Motes {
        &mut self.renderer.motes
    }

    /// Every emitter of `keys` adds its light.
    fn load(&mut self, keys: &str) -> EffectId {
        let keys = format!("blend = 'add'; {}", keys.replace('|', "| blend = 'add';"));
        self.motes().add_effect(&effect(&keys)).unwrap()
    }

    fn spawn(&mut self, effect: EffectId, place: DVec3) -> InstanceId {
        self.motes().spawn(effect, Spawn { transform: place.into(), ..Spawn::default() }).unwrap()
    }

    fn camera(target: DVec3, distance: f64) -> Camera {
        let lens = Lens { eye: target + DVec3::Z * distance, target, ..Lens::default() };
        Camera::from_lens(&lens, UVec2::splat(Self::EDGE))
    }

    fn look_at(&mut self, target: DVec3) -> &mut Self {
        self.renderer.views[0].1 = Self::camera(target, 10.0);
        self
    }

    fn frames(&mut self, count: u32) -> &mut Self {
        (0..count).for_each(|_| _ = self.renderer.frame(STEP).unwrap());
        self
    }

    fn usage(&self) -> Usage {
        self.renderer.motes.stats().usage
    }

    fn picture(&mut self) -> Picture {
        self.renderer.picture().unwrap()
    }

    fn light(&mut self) -> f64 {
        self.picture().total_light().x
    }
}
