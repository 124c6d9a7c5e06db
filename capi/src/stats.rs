//! What a frame held and cost, and what has been learnt from that.

use std::{
    collections::BTreeMap,
    ffi::{CStr, c_char},
    mem::MaybeUninit,
    sync::Mutex,
};

use motes::{Raster, Result};

use crate::{
    arguments::{c_string, invalid, text},
    culling::MotesUsage,
    handles::{MotesSystem, MotesView},
    lights::MotesEmittedLight,
    result::{MotesResult, answer, lock},
    views::MotesRaster,
};

/// The GPU's time in one pass of a frame.
#[repr(C)]
pub struct MotesPassTime {
    /// Also its label in a debugger. It lasts as long as the library is loaded.
    pub name: *const c_char,
    /// The view that it was for, or null for the simulation.
    pub view: MotesView,
    /// In milliseconds.
    pub ms: f64,
}

// SAFETY: its name is never changed or freed.
unsafe impl Send for MotesPassTime {}

/// What the latest finished frame held and cost. It trails by `frames_in_flight`. Its arrays last
/// until this system's next `motes_get_stats`.
#[repr(C)]
pub struct MotesStats {
    /// All births so far.
    pub spawned: u64,
    /// All births so far that found no room.
    pub dropped: u64,
    /// All events so far that you will never get, for want of capacity.
    pub events_dropped: u64,
    /// The instances that were awake and asleep, and what they took of the budget.
    pub usage: MotesUsage,
    /// All the device memory that the system holds now.
    pub memory_bytes: u64,
    /// The dispatches that the frame recorded.
    pub dispatches: u32,
    /// The barriers that it recorded.
    pub barriers: u32,
    /// The pipelines that its recording had to build, since no `motes_load` had.
    pub pipelines_built: u32,
    /// The time of each pass, while profiling is on.
    pub passes: *const MotesPassTime,
    /// How many there are.
    pub pass_count: u32,
    /// One for each instance that has `gives_light`, unless it was dark.
    pub lights: *const MotesEmittedLight,
    /// How many there are.
    pub light_count: u32,
}

/// Gives the counts and times of the latest frame that is known to have finished.
#[unsafe(no_mangle)]
pub extern "C" fn motes_get_stats(
    system: MotesSystem,
    out: Option<&mut MaybeUninit<MotesStats>>,
) -> MotesResult {
    answer(out, || {
        system.with_scratch(|motes, scratch| {
            let stats = motes.stats();
            scratch.passes.clear();
            scratch.passes.extend(stats.passes.iter().map(|pass| MotesPassTime {
                name: intern(pass.name).1.as_ptr(),
                view: pass.view.map_or(MotesView { id: 0 }, Into::into),
                ms: pass.ms,
            }));
            scratch.emitted_lights.clear();
            scratch.emitted_lights.extend(stats.lights().map(MotesEmittedLight::from));
            Ok(MotesStats {
                spawned: stats.spawned,
                dropped: stats.dropped,
                events_dropped: stats.events_dropped,
                usage: stats.usage.into(),
                memory_bytes: motes.memory_bytes(),
                dispatches: stats.dispatches,
                barriers: stats.barriers,
                pipelines_built: stats.pipelines_built,
                passes: scratch.passes.as_ptr(),
                pass_count: scratch.passes.len() as u32,
                lights: scratch.emitted_lights.as_ptr(),
                light_count: scratch.emitted_lights.len() as u32,
            })
        })
    })
}

/// What one view saw in that frame. It is all 0 if the frame did not prepare the view.
#[repr(C)]
pub struct MotesViewStats {
    /// The instances that it did not cull.
    pub instances: u32,
    /// The slots for their particles that it passed over, to thin them.
    pub thinned_out: u64,
    /// The live particles in their other slots, in view or not.
    pub alive: u64,
    /// Those that were not culled.
    pub visible: u64,
    /// The rasteriser that drew them.
    pub raster: MotesRaster,
    /// Whether `MOTES_RASTER_AUTO` had nothing left to find out about such a frame.
    pub settled: bool,
}

/// Gives what a view saw in that frame.
#[unsafe(no_mangle)]
pub extern "C" fn motes_get_view_stats(
    system: MotesSystem,
    view: MotesView,
    out: Option<&mut MaybeUninit<MotesViewStats>>,
) -> MotesResult {
    system.answer(out, |motes| {
        // A view that has gone is an error, unlike one that was not prepared.
        motes.view_options(view.key()?)?;
        let seen = motes.stats().view(view.key()?).unwrap_or_default();
        let raster = match seen.raster {
            Raster::Auto => MotesRaster::Auto,
            Raster::Quads => MotesRaster::Quads,
            Raster::Compute => MotesRaster::Compute,
        };
        Ok(MotesViewStats {
            instances: seen.instances,
            thinned_out: seen.thinned_out,
            alive: seen.alive,
            visible: seen.visible,
            raster,
            settled: seen.settled,
        })
    })
}

/// Times each pass from now on. Passes then no longer overlap, so the frame is a little slower.
#[unsafe(no_mangle)]
pub extern "C" fn motes_set_profiling(system: MotesSystem, on: bool) -> MotesResult {
    system.call(|motes| {
        motes.set_profiling(on);
        Ok(())
    })
}

/// Whether `MOTES_RASTER_AUTO` times the rasterisers and takes the faster, as it does at first. If
/// not, it takes the compute rasteriser, and so a frame repeats bit for bit.
#[unsafe(no_mangle)]
pub extern "C" fn motes_set_learning(system: MotesSystem, on: bool) -> MotesResult {
    system.call(|motes| {
        motes.set_learning(on);
        Ok(())
    })
}

/// Gives what `MOTES_RASTER_AUTO` has learnt of this device, as text for you to save. It lasts until
/// this system's next such call.
#[unsafe(no_mangle)]
pub extern "C" fn motes_get_calibration(
    system: MotesSystem,
    out: Option<&mut MaybeUninit<*const c_char>>,
) -> MotesResult {
    answer(out, || {
        system.with_scratch(|motes, scratch| {
            let json =
                serde_json::to_string(motes.calibration()).expect("it has only plain fields");
            scratch.calibration = c_string(&json);
            Ok(scratch.calibration.as_ptr())
        })
    })
}

/// Takes up a saved calibration, and says whether it did. That of another device or driver is
/// passed over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_set_calibration(
    system: MotesSystem,
    saved: *const c_char,
    out: Option<&mut MaybeUninit<bool>>,
) -> MotesResult {
    system.answer(out, |motes| {
        // SAFETY: the host vouches for the pointer.
        let saved = unsafe { text("saved", saved)? }.trim_start_matches('\u{feff}');
        let saved = serde_json::from_str(saved)
            .map_err(|error| invalid(format!("this is not a saved calibration: {error}")))?;
        Ok(motes.set_calibration(&saved))
    })
}

/// The name of every pass so far, both as Rust wants it and as C does.
static NAMES: Mutex<BTreeMap<&str, &CStr>> = Mutex::new(BTreeMap::new());

fn intern(name: &str) -> (&'static str, &'static CStr) {
    let mut names = lock(&NAMES);
    if let Some((name, ended)) = names.get_key_value(name) {
        return (name, ended);
    }
    let (name, ended) = (&*name.to_owned().leak(), &*Box::leak(c_string(name).into_boxed_c_str()));
    names.insert(name, ended);
    (name, ended)
}

/// That of a host's pass. They are never freed, so there must be few.
pub(crate) fn pass_name(name: &str) -> Result<&'static str> {
    let is_too_many = |names: &BTreeMap<_, _>| names.len() >= 1024 && !names.contains_key(name);
    if is_too_many(&lock(&NAMES)) {
        return Err(invalid("passes can have 1,024 names at most: use the same in each frame"));
    }
    Ok(intern(name).0)
}
