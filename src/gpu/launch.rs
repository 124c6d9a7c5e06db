//! One dispatch over a list of jobs.

use bytemuck::Pod;

use super::{Binding, Bindings, Recipe, Recorder};
use crate::{
    error::Result,
    layout::{JobList, Jobs, glsl::BIND_JOBS},
};

impl Recorder<'_> {
    /// Runs a pipeline over every item of `jobs`, which are not none. Each takes up to `steps` steps.
    pub fn launch(
        &mut self,
        recipe: &Recipe,
        bindings: &Bindings,
        jobs: &mut Jobs<impl Pod>,
        steps: u32,
    ) -> Result<()> {
        self.launch_with(recipe, [bindings, &[]], jobs, steps)
    }

    /// The same, with its bindings in two lists.
    pub fn launch_with(
        &mut self,
        recipe: &Recipe,
        bindings: [&Bindings; 2],
        jobs: &mut Jobs<impl Pod>,
        steps: u32,
    ) -> Result<()> {
        self.launch_in_groups(recipe, bindings, jobs, self.group_items(jobs, steps))
    }

    /// The items that each workgroup of such a launch takes.
    pub fn group_items(&self, jobs: &Jobs<impl Pod>, steps: u32) -> u32 {
        /// With all its forces and colliders, a thread then stays within lavapipe's limit on loops.
        const MAX_THREAD_STEPS: u32 = 512;
        /// So many take as many turns of a loop as a step may, if each is for three quads.
        const LIGHTS_IN_STEP: u32 = 32;
        let (tuning, steps) =
            (&self.device.tuning, steps * jobs.lights.div_ceil(LIGHTS_IN_STEP).max(1));
        let most = tuning.max_thread_items.min(MAX_THREAD_STEPS / steps.clamp(1, MAX_THREAD_STEPS));
        let thread_items = (jobs.items() / u64::from(tuning.threads)).clamp(1, most.into()) as u32;
        thread_items * tuning.group_size
    }

    /// The same, with one workgroup for each job.
    pub fn launch_whole(
        &mut self,
        recipe: &Recipe,
        bindings: &Bindings,
        jobs: &mut Jobs<impl Pod>,
    ) -> Result<()> {
        let group_items = jobs.longest();
        self.launch_in_groups(recipe, [bindings, &[]], jobs, group_items)
    }

    /// The same, with so many items for each workgroup.
    pub fn launch_in_groups(
        &mut self,
        recipe: &Recipe,
        [own, more]: [&Bindings; 2],
        jobs: &mut Jobs<impl Pod>,
        group_items: u32,
    ) -> Result<()> {
        // Workgroups past the last find no items.
        let groups = self.device.rows_of(jobs.share_out(group_items));
        let list = JobList { job_count: jobs.len() as u32, group_items };
        let jobs = (BIND_JOBS, Binding::Range(self.frame.upload(bytemuck::cast_slice(jobs))?));
        self.bind_all(recipe, &[&[jobs], own, more])?.push(&list).dispatch(groups);
        Ok(())
    }
}
