//! Lists of jobs, which `shaders/include/jobs.glsl` shares among the workgroups of one dispatch.

use bytemuck::Pod;

use super::Span;

/// Jobs of a type whose first field is a [`Span`].
#[derive(Default)]
pub struct Jobs<T> {
    jobs: Vec<T>,
    items: u64,
    /// The most lights that any of their items may have to look at.
    pub lights: u32,
}

fn span_of(job: &mut impl Pod) -> &mut Span {
    bytemuck::from_bytes_mut(&mut bytemuck::bytes_of_mut(job)[..size_of::<Span>()])
}

impl<T: Pod> Jobs<T> {
    pub fn clear(&mut self) {
        self.jobs.clear();
        (self.items, self.lights) = (0, 0);
    }

    /// The slots in all their spans.
    pub fn items(&self) -> u64 {
        self.items
    }

    /// The most slots in any.
    pub fn longest(&mut self) -> u32 {
        self.jobs.iter_mut().map(|job| span_of(job).count).max().unwrap_or(0)
    }

    pub fn push(&mut self, mut job: T) {
        let count = span_of(&mut job).count;
        if count > 0 {
            self.items += u64::from(count);
            self.jobs.push(job);
        }
    }

    /// Gives each workgroup up to `group_items` of one job, and returns how many that takes.
    pub fn share_out(&mut self, group_items: u32) -> u32 {
        self.jobs.iter_mut().map(span_of).fold(0, |groups, span| {
            span.first_group = groups;
            groups + span.count.div_ceil(group_items)
        })
    }
}

impl<T> std::ops::Deref for Jobs<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.jobs
    }
}

impl<T> std::ops::DerefMut for Jobs<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.jobs
    }
}

/// A list for each pipeline, which the key stands for. Lists outlast their jobs, so that filling
/// them again allocates nothing.
pub struct JobsBy<K, T>(Vec<(K, Jobs<T>)>);

impl<K, T> Default for JobsBy<K, T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K: Clone + PartialEq, T: Pod + Default> JobsBy<K, T> {
    pub fn clear(&mut self) {
        self.0.iter_mut().for_each(|(_, jobs)| jobs.clear());
    }

    pub fn of(&mut self, key: &K) -> &mut Jobs<T> {
        let index = self.0.iter().position(|(known, _)| known == key).unwrap_or_else(|| {
            self.0.push((key.clone(), Jobs::default()));
            self.0.len() - 1
        });
        &mut self.0[index].1
    }

    /// Those that are not empty.
    pub fn iter(&self) -> impl Iterator<Item = (&K, &Jobs<T>)> {
        self.0.iter().filter(|(_, jobs)| !jobs.is_empty()).map(|(key, jobs)| (key, jobs))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&K, &mut Jobs<T>)> {
        self.0.iter_mut().filter(|(_, jobs)| !jobs.is_empty()).map(|(key, jobs)| (&*key, jobs))
    }
}
