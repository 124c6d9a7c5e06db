//! What is left out: of instances that are not seen, and under a budget.

use std::mem::MaybeUninit;

use motes::{Budget, Detail, Usage, glam::DVec3};

use crate::{
    arguments::{given, stated},
    handles::{MotesInstance, MotesSystem, MotesView},
    result::MotesResult,
};

/// A box along the world's axes.
#[repr(C)]
pub struct MotesBounds {
    /// Its least corner.
    pub least: [f64; 3],
    /// Its greatest.
    pub greatest: [f64; 3],
}

/// Gives a box that holds all that an instance can draw, as of the last update. It is infinite
/// before the first, or if there is no telling.
#[unsafe(no_mangle)]
pub extern "C" fn motes_get_bounds(
    system: MotesSystem,
    instance: MotesInstance,
    out: Option<&mut MaybeUninit<MotesBounds>>,
) -> MotesResult {
    system.answer(out, |motes| {
        let corners = motes.bounds(instance.key()?)?;
        let [least, greatest] = corners.unwrap_or([DVec3::NEG_INFINITY, DVec3::INFINITY]);
        Ok(MotesBounds { least: least.into(), greatest: greatest.into() })
    })
}

/// Whether an instance may be culled, thinned and put to sleep where it is not seen, as it may at
/// first.
#[unsafe(no_mangle)]
pub extern "C" fn motes_set_culling(
    system: MotesSystem,
    instance: MotesInstance,
    on: bool,
) -> MotesResult {
    system.call(|motes| motes.set_culling(instance.key()?, on))
}

/// How much a view may leave out of instances that are far away.
#[repr(C)]
pub struct MotesDetail {
    /// An instance is not drawn if it covers less than this share of the view. That loses light, so
    /// the default is 0. Four pixels of 1920×1080 are 2e-6.
    pub least_cover: f32,
    /// An emitter with more points than this for each pixel of its bounds is thinned. By default, 4.
    pub points_per_pixel: f32,
    /// In place of those, it leaves out only what lies outside it, so that no pixel changes.
    pub is_full: bool,
}

/// Sets a view's detail, from its next `motes_begin_view`.
#[unsafe(no_mangle)]
pub extern "C" fn motes_set_detail(
    system: MotesSystem,
    view: MotesView,
    detail: Option<&MotesDetail>,
) -> MotesResult {
    system.call(|motes| {
        let (detail, plain) = (given("detail", detail)?, Detail::default());
        let chosen = Detail {
            least_cover: detail.least_cover,
            points_per_pixel: stated(detail.points_per_pixel).unwrap_or(plain.points_per_pixel),
        };
        motes.set_detail(view.key()?, if detail.is_full { Detail::FULL } else { chosen })
    })
}

/// What all instances may take together. By default there is no limit.
///
/// Whole instances give way: first those of the lowest priority, of those first the ones that no
/// view sees, and then the farthest.
#[repr(C)]
pub struct MotesBudget {
    /// The particles that the instances which are simulated have room for.
    pub particles: u64,
    /// The memory for the states of all particles, asleep or not.
    pub state_bytes: u64,
}

/// Sets the budget, from the next update.
#[unsafe(no_mangle)]
pub extern "C" fn motes_set_budget(
    system: MotesSystem,
    budget: Option<&MotesBudget>,
) -> MotesResult {
    system.call(|motes| {
        let (budget, plain) = (given("budget", budget)?, Budget::default());
        motes.set_budget(Budget {
            particles: stated(budget.particles).unwrap_or(plain.particles),
            state_bytes: stated(budget.state_bytes).unwrap_or(plain.state_bytes),
        });
        Ok(())
    })
}

/// Under a budget, an instance gives way to any of a higher priority. It starts at 0.
#[unsafe(no_mangle)]
pub extern "C" fn motes_set_priority(
    system: MotesSystem,
    instance: MotesInstance,
    priority: i32,
) -> MotesResult {
    system.call(|motes| motes.set_priority(instance.key()?, priority))
}

/// What the instances took in one frame.
#[repr(C)]
pub struct MotesUsage {
    /// The instances that were simulated.
    pub awake: u32,
    /// Those that were not.
    pub asleep: u32,
    /// Those of the sleepers that a view would have drawn, but for the budget.
    pub left_out: u32,
    /// How often so far an instance has had to give up its particles.
    pub evictions: u64,
    /// What counts against the budget's `particles`.
    pub particles: u64,
    /// What counts against its `state_bytes`.
    pub state_bytes: u64,
}

impl From<Usage> for MotesUsage {
    fn from(usage: Usage) -> Self {
        let Usage { awake, asleep, left_out, evictions, particles, state_bytes, .. } = usage;
        Self { awake, asleep, left_out, evictions, particles, state_bytes }
    }
}
