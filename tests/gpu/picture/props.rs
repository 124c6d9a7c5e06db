//! Seeded particles, cameras and textures to put on the stage.

use std::{ops::Range, sync::Arc};

use motes::{
    Billboard, Effect, Emitter,
    effect::{Background, Blend, Image, Shape, Texture},
    glam::{DQuat, DVec3, Vec2, Vec3, Vec4, dvec3, vec2, vec4},
};

use super::stage::SIZE;
use crate::reference::Eye;

/// How far [`front`] is from the origin.
pub const DISTANCE: f64 = 10.0;
/// The metres in one of its pixels there.
pub const PIXEL: f32 = DISTANCE as f32 / SIZE.y as f32;

pub fn front() -> Eye {
    Eye::new(DVec3::Z * DISTANCE, SIZE)
}

/// A seeded generator.
pub struct Dice(pub u64);

impl Dice {
    pub fn within(&mut self, range: Range<f32>) -> f32 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        let share = ((self.0 ^ self.0 >> 29).wrapping_mul(0xbf58476d1ce4e5b9) >> 40) as f32;
        range.start + (range.end - range.start) * share / (1 << 24) as f32
    }

    /// In a cube that reaches `reach` from the origin.
    pub fn point(&mut self, reach: f32) -> Vec3 {
        Vec3::from_array([(); 3].map(|()| self.within(-reach..reach)))
    }

    pub fn points(&mut self, count: usize, reach: f32) -> Vec<Vec3> {
        (0..count).map(|_| self.point(reach)).collect()
    }

    pub fn color(&mut self) -> Vec4 {
        (self.point(0.45) + 0.55).extend(self.within(0.3..1.0))
    }

    /// Looks near the origin from any side, with any roll, off-centre, and at times orthographic.
    pub fn eye(&mut self) -> Eye {
        let [direction, target, up] = [(); 3].map(|()| self.point(1.0).as_dvec3());
        let mut eye = Eye::new(direction.normalize() * DISTANCE, SIZE).looking_at(target, up);
        eye.focal *= f64::from(self.within(0.6..1.3));
        eye.middle += self.point(12.0).truncate().as_dvec2();
        if self.within(0.0..1.0) < 0.25 { eye.flattened(DISTANCE) } else { eye }
    }

    /// The same eye, moved and turned by about a millionth.
    pub fn jitter(&mut self, eye: &Eye) -> Eye {
        let [shift, turn] = [(); 2].map(|()| self.point(1e-6).as_dvec3());
        let turn = DQuat::from_scaled_axis(turn) * eye.turn;
        Eye { position: eye.position + shift, turn, ..*eye }
    }
}

/// From `yaw` degrees around +Y and `pitch` above level, toward the origin.
pub fn orbit(yaw: f64, pitch: f64) -> Eye {
    let turn =
        DQuat::from_rotation_y(yaw.to_radians()) * DQuat::from_rotation_x(-pitch.to_radians());
    Eye { position: turn * dvec3(0.0, 0.0, DISTANCE), turn, ..front() }
}

/// The emitters over nothing, so that alpha is compared too.
pub fn scene(emitters: impl IntoIterator<Item = Emitter>) -> Effect {
    let background = Background { color: Vec4::ZERO, ..Background::default() };
    Effect { emitters: emitters.into_iter().collect(), background, ..Effect::default() }
}

/// A still, lasting particle at each of `points`.
pub fn at(points: impl Into<Vec<Vec3>>, size: f32) -> Emitter {
    let points = points.into();
    Emitter {
        burst: points.len() as u32,
        shape: Shape::Points(points),
        lifetime: 100.0.into(),
        size: Vec2::splat(size).into(),
        ..Emitter::default()
    }
}

pub fn one(size: f32) -> Emitter {
    at([Vec3::ZERO], size)
}

/// A black, solid square that faces along `normal`.
pub fn wall(centre: Vec3, size: f32, normal: Vec3) -> Emitter {
    Emitter {
        blend: Blend::Cutout,
        billboard: motes::Billboard::Fixed,
        normal,
        texture: Texture::Square,
        color: Vec4::W.into(),
        ..at([centre], size)
    }
}

pub fn painted(width: u32, height: u32, pixel: impl FnMut(u32, u32) -> Vec4) -> Texture {
    Texture::Pixels(Arc::new(Image::from_fn(width, height, pixel)))
}

/// Red tells left from right, and green top from bottom.
pub fn compass() -> Texture {
    painted(2, 2, |x, y| vec4(x as f32, y as f32, 0.5, 1.0))
}

/// Coloured and lopsided, with a clear margin to trim.
pub fn petal() -> Texture {
    painted(48, 40, |x, y| {
        let place = (vec2(x as f32, y as f32) + 0.5) / vec2(48.0, 40.0);
        let alpha = 1.5 - 4.0 * place.distance(vec2(0.42, 0.58));
        vec4(place.x, 1.0 - place.y, 0.4, alpha.clamp(0.0, 1.0))
    })
}

/// Of one colour, and cut off by two of its edges.
pub fn mask() -> Texture {
    painted(32, 32, |x, y| vec4(1.0, 0.8, 0.6, (1.0 - (x + 2 * y) as f32 / 60.0).max(0.0)))
}

/// Emitters of `count` particles each, one for each of `sizes` in pixels, in assorted colours and
/// textures. They overflow the [`front`] view.
pub fn cloud(dice: &mut Dice, sizes: &[f32], count: usize, blend: Blend) -> Vec<Emitter> {
    let textures = [Texture::default(), petal(), mask(), Texture::Square];
    let emitter = |(&size, texture): (&f32, &Texture)| Emitter {
        color: dice.color().into(),
        texture: texture.clone(),
        blend,
        ..at(dice.points(count, 5.0), size * PIXEL)
    };
    sizes.iter().zip(textures.iter().cycle()).map(emitter).collect()
}

/// Sizes in pixels, from points to large sprites.
pub const MIXED: [f32; 9] = [0.3, 1.0, 2.0, 3.0, 5.0, 9.0, 16.0, 0.6, 40.0];

/// A [`cloud`] that is thin and tilted, in every mode, at every size.
pub fn splinters(dice: &mut Dice, count: usize, blend: Blend) -> Vec<Emitter> {
    let modes = Billboard::ALL.iter().cycle();
    let sizes = [MIXED, MIXED, MIXED].concat();
    (cloud(dice, &sizes, count, blend).into_iter().zip(modes))
        .map(|(emitter, &billboard)| Emitter {
            billboard,
            size: (emitter.size.min * vec2(dice.within(0.05..1.0), 1.0)).into(),
            axis: dice.point(1.0),
            normal: dice.point(1.0),
            velocity: dice.point(1.0).into(),
            roll: dice.within(0.0..360.0).into(),
            ..emitter
        })
        .collect()
}

/// The flat colour of frame `n` in a [`palette`].
pub fn swatch(n: u32) -> Vec4 {
    vec4((n % 4 + 1) as f32 / 4.0, (n / 4 % 4) as f32 / 4.0, (n / 16) as f32 / 4.0, 1.0)
}

/// A sheet whose cells are `edge` pixels square, each of its own [`swatch`].
pub fn palette(columns: u32, rows: u32, edge: u32) -> Texture {
    palette_from(columns, rows, edge, 0)
}

/// The same, with each row turned to start at its column `first`.
pub fn palette_from(columns: u32, rows: u32, edge: u32, first: u32) -> Texture {
    let cell = |x: u32, y: u32| y / edge * columns + (x / edge + first) % columns;
    painted(columns * edge, rows * edge, |x, y| swatch(cell(x, y)))
}
