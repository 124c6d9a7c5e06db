//! Orients and culls quads, and writes their draw records and sort keys.

use super::{plan, scan};
use crate::{
    Result,
    gpu::{Buffer, Launch, Recorder, Shader, Variant},
    layout::{Slice, glsl::*},
};

pub fn record(recorder: &mut Recorder, jobs: &Launch, variant: Variant) -> Result<()> {
    jobs.run(recorder, Shader::Orient, variant)
}

/// The same for whatever a scatter has left, which may be all, a few large quads, or nothing.
pub fn record_rest(
    recorder: &mut Recorder,
    jobs: &Launch,
    variant: Variant,
    control: &Buffer,
    slice: &Slice,
) -> Result<()> {
    plan(recorder, Variant::stage(PLAN_ORIENT), slice)?;
    scan(recorder, control, RUN_SPRITE_SCAN)?;
    jobs.run_as_planned(recorder, Shader::Orient, variant, control)
}
