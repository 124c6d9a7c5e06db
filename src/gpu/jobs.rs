//! Lists of jobs, which `shaders/include/jobs.glsl` shares among the workgroups of one dispatch.

use bytemuck::Pod;

use super::{Binding, Recorder};
use crate::{
    Result,
    layout::{JobList, Span, glsl::BIND_JOBS},
};

/// Jobs of a type whose first field is a [`Span`].
#[derive(Default)]
pub struct Jobs<T> {
    jobs: Vec<T>,
    items: u64,
}

/// Jobs that are on the GPU.
pub struct Launch {
    pub binding: (u32, Binding<'static>),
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

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.jobs.iter()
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
        let list = JobList { job_count: self.jobs.len() as u32, group_items };
        Ok(Launch { binding: (BIND_JOBS, Binding::Range(range)), list, groups })
    }
}

impl Launch {
    /// Runs the pipeline that is bound over every item. Workgroups past the last find none.
    pub fn run(&self, recorder: &Recorder) {
        recorder.push(&self.list).dispatch(recorder.device.rows_of(self.groups));
    }
}
