//! The host's own lights, and those that effects give back.

use std::mem::MaybeUninit;

use motes::{InstanceId, Light, Result};

use crate::{
    arguments::{array, choice, choices, stated},
    handles::{MotesDescription, MotesInstance, MotesSystem},
    result::{MotesResult, call},
};

/// Where a light comes from.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum MotesLightKind {
    /// From all sides alike.
    Ambient = 0,
    /// From far away, as the sun's does.
    Directional,
    /// From a lamp that shines every way.
    Point,
}

choices!(MotesLightKind => Self { Ambient, Directional, Point });

/// A light in the world.
#[repr(C)]
pub struct MotesLight {
    /// Which of the other fields count.
    pub kind: MaybeUninit<MotesLightKind>,
    /// What a white matt surface that faces it shows. It may exceed 1.
    pub color: [f32; 3],
    /// The way a directional light travels.
    pub direction: [f32; 3],
    /// Where a point light is.
    pub position: [f64; 3],
    /// Up to here it has its full strength, and beyond it `(radius / d)²`. By default, 1.
    pub radius: f32,
    /// Where it has faded to nothing. By default, it never quite does.
    pub range: f32,
}

impl MotesLight {
    fn read(&self) -> Result<Light> {
        let color = self.color.into();
        Ok(match choice(&self.kind)? {
            MotesLightKind::Ambient => Light::ambient(color),
            MotesLightKind::Directional => Light::directional(self.direction.into(), color),
            MotesLightKind::Point => {
                let lamp = Light::point(self.position.into(), color);
                let radius = stated(self.radius).unwrap_or(lamp.radius);
                Light { radius, range: stated(self.range), ..lamp }
            }
        })
    }
}

/// Replaces your lights, from the next update. They light every particle that has `lighting`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_set_lights(
    system: MotesSystem,
    lights: *const MotesLight,
    count: u32,
) -> MotesResult {
    call(|| {
        system.with_scratch(|motes, scratch| {
            scratch.lights.clear();
            // SAFETY: the host vouches for the pointer.
            for light in unsafe { array("lights", lights, count as usize)? } {
                scratch.lights.push(light.read()?);
            }
            motes.set_lights(&scratch.lights)
        })
    })
}

/// Drops an effect's own lights, so that it takes yours alone.
#[unsafe(no_mangle)]
pub extern "C" fn motes_remove_lights(description: MotesDescription) -> MotesResult {
    description.edit(|description| {
        description.effect.remove_lights();
        Ok(())
    })
}

/// Sets `gives_light` for an emitter, or for `MOTES_ALL_EMITTERS`. That has its light measured for
/// `MotesStats`.
#[unsafe(no_mangle)]
pub extern "C" fn motes_set_gives_light(
    description: MotesDescription,
    emitter: u32,
    gives_light: bool,
) -> MotesResult {
    description.edit(|description| {
        description.emitters(emitter)?.iter_mut().for_each(|it| it.gives_light = gives_light);
        Ok(())
    })
}

/// What an instance's emitters with `gives_light` amounted to in a frame.
#[repr(C)]
pub struct MotesEmittedLight {
    /// It may have been removed since.
    pub instance: MotesInstance,
    /// A point light, which can go straight back into `motes_set_lights`.
    pub light: MotesLight,
}

impl From<(InstanceId, Light)> for MotesEmittedLight {
    fn from((instance, light): (InstanceId, Light)) -> Self {
        let light = MotesLight {
            kind: MaybeUninit::new(MotesLightKind::Point),
            color: (light.color.truncate() * light.color.w * light.intensity).into(),
            direction: [0.0; 3],
            position: light.position.unwrap_or_default().into(),
            radius: light.radius,
            range: light.range.unwrap_or_default(),
        };
        Self { instance: instance.into(), light }
    }
}
