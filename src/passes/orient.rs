//! Orients and culls quads, and writes their draw records and sort keys.

use crate::{
    Result,
    gpu::{Launch, Recorder, Shader, Variant},
};

/// After a scatter, it leaves out the points, and does nothing if there is nothing else.
pub fn record(
    recorder: &mut Recorder,
    jobs: &Launch,
    variant: Variant,
    after_scatter: bool,
) -> Result<()> {
    jobs.run(recorder, Shader::Orient, Variant { stage: after_scatter.into(), ..variant })
}
