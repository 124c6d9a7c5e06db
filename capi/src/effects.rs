//! Loading, adding, replacing and removing effects.

use std::mem::MaybeUninit;

use motes::{Error, Motes, ReadyEffect, Result};

use crate::{
    descriptions::Description,
    handles::{MotesDescription, MotesEffect, MotesReadyEffect, MotesSystem},
    result::{MotesResult, answer, call, lock},
};

/// Loads and adds an effect at once. Each of its pipelines is built when a frame first needs it.
#[unsafe(no_mangle)]
pub extern "C" fn motes_add_effect(
    system: MotesSystem,
    description: MotesDescription,
    out: Option<&mut MaybeUninit<MotesEffect>>,
) -> MotesResult {
    answer(out, || {
        description.read(|Description { effect, keeps_scenery, .. }| {
            let added = system.with_scratch(|motes, _| match keeps_scenery {
                true => motes.add_effect_with_scenery(effect),
                false => motes.add_effect(effect),
            });
            Ok(added?.into())
        })
    })
}

/// Prepares an effect's textures, and builds every pipeline that it can need in the views that there
/// are now. Call it on another thread: it does not hold up the system's other calls.
#[unsafe(no_mangle)]
pub extern "C" fn motes_load(
    system: MotesSystem,
    description: MotesDescription,
    out: Option<&mut MaybeUninit<MotesReadyEffect>>,
) -> MotesResult {
    answer(out, || {
        description.read(|Description { effect, keeps_scenery, .. }| {
            system.shared(|system| {
                let ready = match keeps_scenery {
                    true => system.loader.load_with_scenery(effect)?,
                    false => system.loader.load(effect)?,
                };
                Ok(lock(&system.ready).insert(ready).into())
            })
        })
    })
}

/// Builds the pipelines that any effect lacks: after `motes_add_effect`, or after a view has been
/// added or changed. Like `motes_load`, it holds up no other call.
#[unsafe(no_mangle)]
pub extern "C" fn motes_warm_up(system: MotesSystem) -> MotesResult {
    call(|| system.shared(|system| system.loader.warm_up()))
}

/// Adds an effect that is ready, and uses that handle up. Large textures go up over several frames.
#[unsafe(no_mangle)]
pub extern "C" fn motes_add_ready(
    system: MotesSystem,
    ready: MotesReadyEffect,
    out: Option<&mut MaybeUninit<MotesEffect>>,
) -> MotesResult {
    answer(out, || ready.use_up(system, |motes, ready| Ok(motes.add_ready(ready)?.into())))
}

/// Puts an effect that is ready in the place of another, whose handle and instances stay. It uses
/// `ready` up, even if it fails.
#[unsafe(no_mangle)]
pub extern "C" fn motes_replace_effect(
    system: MotesSystem,
    effect: MotesEffect,
    ready: MotesReadyEffect,
) -> MotesResult {
    call(|| ready.use_up(system, |motes, ready| motes.replace_effect(effect.key()?, ready)))
}

/// Frees an effect that is ready, and is not wanted after all.
#[unsafe(no_mangle)]
pub extern "C" fn motes_discard_ready(system: MotesSystem, ready: MotesReadyEffect) -> MotesResult {
    call(|| ready.use_up(system, |_, _| Ok(())))
}

/// Unloads an effect, and removes its instances.
#[unsafe(no_mangle)]
pub extern "C" fn motes_remove_effect(system: MotesSystem, effect: MotesEffect) -> MotesResult {
    system.call(|motes| motes.remove_effect(effect.key()?))
}

/// Whether the updates so far have uploaded all of an effect's textures, so that it is drawn.
#[unsafe(no_mangle)]
pub extern "C" fn motes_is_uploaded(
    system: MotesSystem,
    effect: MotesEffect,
    out: Option<&mut MaybeUninit<bool>>,
) -> MotesResult {
    system.answer(out, |motes| motes.is_uploaded(effect.key()?))
}

/// The seconds of the past on which a frame of the effect depends, which may be infinite. An
/// instance that is spawned that long before a moment shows then what it always would have.
#[unsafe(no_mangle)]
pub extern "C" fn motes_get_history(
    system: MotesSystem,
    effect: MotesEffect,
    out: Option<&mut MaybeUninit<f64>>,
) -> MotesResult {
    system.answer(out, |motes| Ok(motes.history(effect.key()?)?.unwrap_or(f64::INFINITY)))
}

impl MotesReadyEffect {
    fn use_up<T>(
        self,
        system: MotesSystem,
        body: impl FnOnce(&mut Motes, ReadyEffect) -> Result<T>,
    ) -> Result<T> {
        system.shared(|system| {
            let ready = lock(&system.ready).remove(self.key()?);
            body(&mut lock(&system.state).0, ready.ok_or(Error::Stale("ready effect"))?)
        })
    }
}
