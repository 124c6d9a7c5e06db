//! Where a particle is and how it looks, by the manual of effect files.

use std::{
    f64::consts::{FRAC_PI_2, TAU},
    ops::{Add, Mul},
};

use motes::{
    Billboard, Emitter,
    effect::{Blend, Curve, Shape},
    glam::{DVec2, DVec3, DVec4, Vec2, Vec3, Vec4, dvec2},
};

use super::{Eye, modes};

pub struct Particle<'a> {
    pub emitter: &'a Emitter,
    pub centre: DVec3,
    pub velocity: DVec3,
    pub size: DVec2,
    pub roll: f64,
    pub age: f64,
    /// Of its lifetime.
    pub share: f64,
}

pub fn smoothstep(x: f64) -> f64 {
    let x = x.clamp(0.0, 1.0);
    x * x * (3.0 - 2.0 * x)
}

pub fn curve_at<T>(curve: &Curve<T>, share: f64) -> Option<T>
where
    T: Copy + Add<Output = T> + Mul<f32, Output = T>,
{
    let (first, last) = (curve.keys.first()?, curve.keys.last()?);
    let share = share as f32;
    if share < first.0 {
        return Some(first.1);
    }
    let between = curve.keys.windows(2).find(|keys| share < keys[1].0).map(|keys| {
        let t = (share - keys[0].0) / (keys[1].0 - keys[0].0);
        keys[0].1 * (1.0 - t) + keys[1].1 * t
    });
    between.or(Some(last.1))
}

impl<'a> Particle<'a> {
    /// The emitter's burst at `age` seconds, in order of birth.
    pub fn all(emitter: &'a Emitter, age: f64) -> impl Iterator<Item = Self> {
        let points = match &emitter.shape {
            Shape::Points(points) => &points[..],
            Shape::Point => &[Vec3::ZERO],
            other => panic!("the reference cannot tell where {other:?} puts a particle"),
        };
        let share = age / f64::from(emitter.lifetime.min);
        let velocity = emitter.velocity.min.as_dvec3();
        let size = emitter.size.min * curve_at(&emitter.size_over_life, share).unwrap_or(Vec2::ONE);
        let spin_at =
            |part: u32| curve_at(&emitter.spin_over_life, share * (f64::from(part) + 0.5) / 4096.0);
        let spun =
            age * (0..4096).map(|part| spin_at(part).map_or(1.0, f64::from)).sum::<f64>() / 4096.0;
        let alive = if share < 1.0 { emitter.burst as usize } else { 0 };
        points.iter().cycle().take(alive).map(move |point| Self {
            emitter,
            centre: emitter.position + point.as_dvec3() + velocity * age,
            velocity,
            size: size.as_dvec2() + DVec2::Y * f64::from(emitter.stretch) * velocity.length(),
            roll: (f64::from(emitter.roll.min) + f64::from(emitter.spin.min) * spun).to_radians(),
            age,
            share,
        })
    }

    /// With straight alpha.
    fn own_color(&self) -> DVec4 {
        let emitter = self.emitter;
        let gradient = curve_at(&emitter.color_over_life, self.share).unwrap_or(Vec4::ONE);
        let by_speed = emitter.color_by_speed.as_ref().and_then(|it| {
            let [min, max] = [it.min, it.max].map(f64::from);
            curve_at(&it.colors, (self.velocity.length() - min) / (max - min))
        });
        (emitter.color.min * gradient * by_speed.unwrap_or(Vec4::ONE)).as_dvec4()
    }

    /// Premultiplied.
    pub fn color(&self, eye: &Eye) -> DVec4 {
        let (emitter, color) = (self.emitter, self.own_color());
        let covers = f64::from(emitter.blend != Blend::Add);
        (color * f64::from(emitter.intensity.min)).with_w(covers) * self.alpha(eye)
    }

    /// Premultiplied.
    pub fn emission(&self, eye: &Eye) -> DVec3 {
        let gradient = curve_at(&self.emitter.emission_over_life, self.share).unwrap_or(Vec4::ONE);
        let emission = (self.emitter.emission * gradient).as_dvec4();
        emission.truncate() * emission.w * self.alpha(eye)
    }

    pub fn alpha(&self, eye: &Eye) -> f64 {
        let fade = curve_at(&self.emitter.alpha_over_life, self.share).unwrap_or(1.0);
        self.own_color().w * f64::from(fade) * self.near_fade(eye)
    }

    fn near_fade(&self, eye: &Eye) -> f64 {
        let default = (0.5 * self.size.max_element()).min(1.0);
        let range = self.emitter.near_fade.map_or(default, f64::from);
        if range == 0.0 || self.emitter.is_opaque() {
            return 1.0;
        }
        // The radius and half height of a cylinder about the axis.
        let reach = self.size * (0.5 + self.emitter.pivot.abs().as_dvec2());
        let cylinder = match self.emitter.billboard {
            Billboard::Spherical => Some(DVec2::ZERO),
            Billboard::Axial | Billboard::Velocity => Some(reach.with_x(0.0)),
            Billboard::Cross => Some(reach),
            Billboard::Fixed => Some(dvec2(reach.length(), 0.0)),
            _ => None,
        };
        let distance =
            cylinder.filter(|_| eye.perspective).map_or(eye.depth(self.centre), |size| {
                let (offset, axis) = (eye.position - self.centre, modes::axis(self, eye));
                let from_middle = dvec2(offset.cross(axis).length(), offset.dot(axis).abs());
                (from_middle - size).max(DVec2::ZERO).length()
            });
        smoothstep((distance - eye.near) / range)
    }

    /// The frame on show and the next, each with its share.
    pub fn frames(&self, eye: &Eye) -> [(u32, f64); 2] {
        let book = &self.emitter.flipbook;
        let [columns, rows] = self.emitter.grid().to_array();
        let count = book.frames.unwrap_or(columns * rows);
        let (first, length, played) = if book.impostor {
            let (axis, to_eye) =
                (self.emitter.axis.as_dvec3().normalize(), eye.seen_from(self.centre));
            let side = modes::beside(axis);
            let turns = modes::off_pole(to_eye.reject_from(axis))
                .map_or(0.0, |level| level.dot(side).atan2(level.dot(side.cross(axis))) / TAU);
            let rise = to_eye.dot(axis).clamp(0.0, 1.0).asin() / FRAC_PI_2;
            let row = (rise * f64::from(rows - 1)).round() as u32;
            let column = turns.rem_euclid(1.0) * f64::from(columns);
            (row * columns, columns, if book.blend { column } else { column.round() })
        } else {
            let once = self.share * f64::from(count);
            (0, count, book.fps.map_or(once, |fps| self.age * f64::from(fps)))
        };
        let loops = book.impostor || book.fps.is_some();
        let frame = |n: u32| first + if loops { n % length } else { n.min(length - 1) };
        let next = if book.blend { played.fract() } else { 0.0 };
        [(frame(played as u32), 1.0 - next), (frame(played as u32 + 1), next)]
    }
}
