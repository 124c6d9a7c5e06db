//! Lists of jobs, which `shaders/include/jobs.glsl` shares among the workgroups of one dispatch.

use ash::vk;
use bytemuck::Pod;

use super::{Binding, Buffer, Device, Recorder, Shader, Variant};
use crate::{
    Result,
    layout::{Control, JobList, Span, glsl::RUN_PARTICLES},
};

/// Jobs of a type whose first field is a [`Span`].
#[derive(Default)]
pub struct Jobs<T> {
    jobs: Vec<T>,
    items: u64,
}

/// Jobs that are on the GPU, ready for any number of dispatches.
pub struct Launch {
    set: vk::DescriptorSet,
    list: JobList,
    groups: u32,
}

fn span_of(job: &mut impl Pod) -> &mut Span {
    bytemuck::from_bytes_mut(&mut bytemuck::bytes_of_mut(job)[..size_of::<Span>()])
}

impl<T: Pod> Jobs<T> {
    pub fn clear(&mut self) {
        self.jobs.clear();
        self.items = 0;
    }

    pub fn is_empty(&self) -> bool {
        self.jobs.is_empty()
    }

    pub fn push(&mut self, mut job: T) {
        let count = span_of(&mut job).count;
        if count > 0 {
            self.items += u64::from(count);
            self.jobs.push(job);
        }
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.jobs.iter_mut()
    }

    /// Uploads the jobs, which are not none. Each item takes up to `steps` steps.
    pub fn upload(&mut self, recorder: &mut Recorder, steps: u32) -> Result<Launch> {
        /// With all its forces and colliders, a thread then stays within lavapipe's limit on loops.
        const MAX_THREAD_STEPS: u32 = 512;
        let tuning = &recorder.device.tuning;
        let most = tuning.max_thread_items.min(MAX_THREAD_STEPS / steps.max(1));
        let thread_items = (self.items / u64::from(tuning.threads)).clamp(1, most.into()) as u32;
        let group_items = thread_items * tuning.group_size;
        let mut groups = 0;
        for span in self.jobs.iter_mut().map(span_of) {
            span.first_group = groups;
            groups += span.count.div_ceil(group_items);
        }
        let range = recorder.frame.upload(bytemuck::cast_slice(&self.jobs))?;
        let set = recorder.set(1, &[&[(0, Binding::Range(range))]])?;
        Ok(Launch {
            set,
            list: JobList { job_count: self.jobs.len() as u32, group_stride: 1, group_items },
            groups,
        })
    }
}

impl Launch {
    /// The workgroups, in rows as long as the device allows. Those past the last find no items.
    pub fn grid(&self, device: &Device) -> [u32; 2] {
        let limit =
            device.limits.max_compute_work_group_count[0].min(device.tuning.max_workgroups.max(1));
        let rows = self.groups.div_ceil(limit);
        [self.groups.div_ceil(rows), rows]
    }

    fn bind<'r, 'a>(
        &self,
        recorder: &'r mut Recorder<'a>,
        shader: Shader,
        variant: Variant,
    ) -> Result<&'r Recorder<'a>> {
        let recorder = recorder.compute(shader, variant)?;
        recorder.bind_set(vk::PipelineBindPoint::COMPUTE, 1, self.set);
        Ok(recorder.push(&self.list))
    }

    /// Runs `shader` over every item.
    pub fn run(&self, recorder: &mut Recorder, shader: Shader, variant: Variant) -> Result<()> {
        let grid = self.grid(recorder.device);
        self.bind(recorder, shader, variant)?.dispatch(grid);
        Ok(())
    }

    /// The same, unless `plan.comp` has found that there is no need.
    pub fn run_as_planned(
        &self,
        recorder: &mut Recorder,
        shader: Shader,
        variant: Variant,
        control: &Buffer,
    ) -> Result<()> {
        self.bind(recorder, shader, variant)?
            .dispatch_indirect(control, Control::dispatch_offset(RUN_PARTICLES));
        Ok(())
    }

    /// Runs `shader` in a few evenly spaced workgroups.
    pub fn run_sample(
        &self,
        recorder: &mut Recorder,
        shader: Shader,
        variant: Variant,
    ) -> Result<()> {
        const SAMPLED_GROUPS: u32 = 64;
        // Odd, so that it does not keep landing on the same emitter of each instance.
        let group_stride = (self.groups / SAMPLED_GROUPS) | 1;
        let recorder = self.bind(recorder, shader, variant)?;
        recorder
            .push(&JobList { group_stride, ..self.list })
            .dispatch([self.groups.div_ceil(group_stride), 1]);
        Ok(())
    }
}
