//! Starting, steering and stopping instances. Each change shows from the next update.

use std::{ffi::c_char, mem::MaybeUninit};

use motes::{Result, Spawn, Transform, effect::Value, glam::Quat};

use crate::{
    arguments::{array, given, invalid, stated, text, vector},
    descriptions::MotesParameter,
    handles::{MotesEffect, MotesInstance, MotesSystem},
    result::MotesResult,
};

/// Where an instance is in the world, and which way it faces.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct MotesTransform {
    /// Double precision keeps motion smooth however far this is from the origin.
    pub position: [f64; 3],
    /// A quaternion, as x, y, z and w. All 0 is no rotation.
    pub rotation: [f32; 4],
}

impl From<&MotesTransform> for Transform {
    fn from(&MotesTransform { position, rotation }: &MotesTransform) -> Self {
        let rotation = stated(rotation).map_or(Quat::IDENTITY, Quat::from_array);
        Self { position: position.into(), rotation }
    }
}

/// How an instance starts.
#[repr(C)]
pub struct MotesSpawn {
    /// Where it is.
    pub transform: MotesTransform,
    /// The same seed and time give the same particles.
    pub seed: u64,
    /// What its clock reads. Above 0, it starts without the particles that were born before.
    pub time: f64,
    /// You will not show it before its clock reads this, which makes a long seek cheap.
    pub unseen_until: f64,
}

/// Starts an instance of an effect. It fails at once if there is no room for it.
#[unsafe(no_mangle)]
pub extern "C" fn motes_spawn(
    system: MotesSystem,
    effect: MotesEffect,
    spawn: Option<&MotesSpawn>,
    out: Option<&mut MaybeUninit<MotesInstance>>,
) -> MotesResult {
    system.answer(out, |motes| {
        let &MotesSpawn { ref transform, seed, time, unseen_until } = given("spawn", spawn)?;
        let spawn = Spawn { transform: transform.into(), seed, time, unseen_until };
        Ok(motes.spawn(effect.key()?, spawn)?.into())
    })
}

/// Removes an instance, with its particles.
#[unsafe(no_mangle)]
pub extern "C" fn motes_remove(system: MotesSystem, instance: MotesInstance) -> MotesResult {
    system.call(|motes| motes.remove(instance.key()?))
}

/// Ends an instance's scheduled births. Its particles live on.
#[unsafe(no_mangle)]
pub extern "C" fn motes_stop(system: MotesSystem, instance: MotesInstance) -> MotesResult {
    system.call(|motes| motes.stop(instance.key()?))
}

/// Whether an instance has no particles left, and will have no more.
#[unsafe(no_mangle)]
pub extern "C" fn motes_is_finished(
    system: MotesSystem,
    instance: MotesInstance,
    out: Option<&mut MaybeUninit<bool>>,
) -> MotesResult {
    system.answer(out, |motes| motes.is_finished(instance.key()?))
}

/// Has the first update after an instance is finished remove it.
#[unsafe(no_mangle)]
pub extern "C" fn motes_remove_when_finished(
    system: MotesSystem,
    instance: MotesInstance,
) -> MotesResult {
    system.call(|motes| motes.remove_when_finished(instance.key()?))
}

/// Moves an instance. The next update spreads its births along the way, and sweeps its colliders.
#[unsafe(no_mangle)]
pub extern "C" fn motes_move_to(
    system: MotesSystem,
    instance: MotesInstance,
    transform: Option<&MotesTransform>,
) -> MotesResult {
    system.call(|motes| motes.move_to(instance.key()?, given("transform", transform)?))
}

/// Moves an instance without leaving a trail or sweeping its colliders.
#[unsafe(no_mangle)]
pub extern "C" fn motes_teleport(
    system: MotesSystem,
    instance: MotesInstance,
    transform: Option<&MotesTransform>,
) -> MotesResult {
    system.call(|motes| motes.teleport(instance.key()?, given("transform", transform)?))
}

/// Has one of an instance's emitters give birth to `count` particles about a place in the world.
/// cbindgen:ptrs-as-arrays=[[position;3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_burst(
    system: MotesSystem,
    instance: MotesInstance,
    emitter: u32,
    position: *const f64,
    count: u32,
) -> MotesResult {
    system.call(|motes| {
        // SAFETY: the host vouches for the pointer.
        let position = unsafe { vector::<_, 3>("position", position)? };
        motes.burst(instance.key()?, emitter as usize, position.into(), count)
    })
}

/// Multiplies the `rate` of each of an instance's ordinary emitters.
#[unsafe(no_mangle)]
pub extern "C" fn motes_set_rate(
    system: MotesSystem,
    instance: MotesInstance,
    scale: f64,
) -> MotesResult {
    system.call(|motes| motes.set_rate(instance.key()?, scale))
}

/// Makes an instance from 0.001 to 1,000 times as large as its effect, with the same timing.
#[unsafe(no_mangle)]
pub extern "C" fn motes_set_scale(
    system: MotesSystem,
    instance: MotesInstance,
    scale: f32,
) -> MotesResult {
    system.call(|motes| motes.set_scale(instance.key()?, scale))
}

/// Multiplies the colour of all an instance's particles.
/// cbindgen:ptrs-as-arrays=[[tint;4]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_set_tint(
    system: MotesSystem,
    instance: MotesInstance,
    tint: *const f32,
) -> MotesResult {
    system.call(|motes| {
        // SAFETY: the host vouches for the pointer.
        let tint = unsafe { vector::<_, 4>("tint", tint)? };
        motes.set_tint(instance.key()?, tint.into())
    })
}

/// Multiplies the time that each update adds to an instance's clock, by 0 to 100.
#[unsafe(no_mangle)]
pub extern "C" fn motes_set_speed(
    system: MotesSystem,
    instance: MotesInstance,
    speed: f64,
) -> MotesResult {
    system.call(|motes| motes.set_speed(instance.key()?, speed))
}

/// Stops an instance's clock, or starts it again. It is still drawn.
#[unsafe(no_mangle)]
pub extern "C" fn motes_set_paused(
    system: MotesSystem,
    instance: MotesInstance,
    paused: bool,
) -> MotesResult {
    system.call(|motes| motes.set_paused(instance.key()?, paused))
}

/// Moves one instance's clock on, by up to 600 s beyond what the next update adds to all.
#[unsafe(no_mangle)]
pub extern "C" fn motes_advance(
    system: MotesSystem,
    instance: MotesInstance,
    seconds: f64,
) -> MotesResult {
    system.call(|motes| motes.advance(instance.key()?, seconds))
}

/// Gives one of its effect's parameters a value of 1 to 4 numbers in one instance. If that does not
/// suit a key that names the parameter, nothing changes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_set_parameter(
    system: MotesSystem,
    instance: MotesInstance,
    name: *const c_char,
    value: *const f32,
    components: u32,
) -> MotesResult {
    system.call(|motes| {
        // SAFETY: the host vouches for the pointers.
        let (name, value) = unsafe { parameter(name, value, components)? };
        motes.set_parameter(instance.key()?, name, value)
    })
}

/// The same for several, which need only be valid together, as both ends of a range may.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_set_parameters(
    system: MotesSystem,
    instance: MotesInstance,
    parameters: *const MotesParameter,
    count: u32,
) -> MotesResult {
    // SAFETY: the host vouches for the pointers.
    system.call(|motes| unsafe {
        let all = array("parameters", parameters, count as usize)?.iter();
        let all = all.map(|it| parameter(it.name, it.value.as_ptr(), it.components));
        all.clone().try_for_each(|it| it.map(drop))?;
        motes.set_parameters(instance.key()?, all.flatten())
    })
}

/// # Safety
///
/// As for [`text`] and [`array`], if there are no more `components` than a value can have.
unsafe fn parameter<'a>(
    name: *const c_char,
    numbers: *const f32,
    components: u32,
) -> Result<(&'a str, Value)> {
    // SAFETY: the caller's promise is the same.
    unsafe {
        let value = match components {
            1 => vector::<_, 1>("value", numbers)?[0].into(),
            2 => vector::<_, 2>("value", numbers)?.into(),
            3 => vector::<_, 3>("value", numbers)?.into(),
            4 => vector::<_, 4>("value", numbers)?.into(),
            _ => return Err(invalid("a parameter must have 1 to 4 `components`")),
        };
        Ok((text("name", name)?, value))
    }
}
