//! Lists of jobs, which `shaders/include/jobs.glsl` shares among the workgroups of one dispatch.

use ash::vk;
use bytemuck::Pod;

use super::{Binding, Recorder, Shader, Variant};
use crate::{
    Result,
    layout::{JobList, Span},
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
        const MAX_THREAD_STEPS: u32 = 1024;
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
            list: JobList { job_count: self.jobs.len() as u32, first_group: 0, group_items },
            groups,
        })
    }
}

impl Launch {
    /// Runs `shader` over every item, in as many dispatches as the device's limit takes.
    pub fn run(&self, recorder: &mut Recorder, shader: Shader, variant: Variant) -> Result<()> {
        let device = recorder.device;
        let limit =
            device.limits.max_compute_work_group_count[0].min(device.tuning.max_workgroups.max(1));
        let recorder = recorder.compute(shader, variant)?;
        recorder.bind_set(vk::PipelineBindPoint::COMPUTE, 1, self.set);
        for first_group in (0..self.groups).step_by(limit as usize) {
            recorder
                .push(&JobList { first_group, ..self.list })
                .dispatch((self.groups - first_group).min(limit));
        }
        Ok(())
    }
}
