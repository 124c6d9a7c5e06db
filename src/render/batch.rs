//! The particles that a view draws in one go: its cut-outs, or all that it blends.

use glam::{Vec3, Vec4Swizzles};

use super::{
    Raster,
    job::ViewJobs,
    mix::{Demand, Mix},
    route::{Setup, Takes},
    scene::Staged,
};
use crate::{
    compile::{Look, Material, PixelHooks, lights, strip::segments_each},
    layout::{Span, ViewJob, glsl::*},
    schedule::Instance,
};

#[derive(Default)]
pub struct Batch {
    pub jobs: ViewJobs,
    /// One for each quad of each slot in the jobs, in the order in which equal depths are drawn.
    pub records: u64,
    /// Roughly how many of the finest tiles the quads touch, were each at its emitter's distance.
    pub entries_guessed: f64,

    // The rest follows from what is playing, and not from how much of that is alive. So it seldom
    // changes, and does not depend on the frames before.
    pub mix: Mix,
    pub hooks: PixelHooks,
    pub is_sorted: bool,
    /// The brightest texel of any texture.
    pub texture_peak: f32,
    /// The additive particles that there is room for, and the light of the brightest.
    pub additive: u64,
    pub peak_light: f32,
    /// A bound on what the host's lights give.
    host_light: Vec3,
    demand: Demand,
    /// Those of its route, as far as they lengthen a record.
    takes: Takes,
    /// The elements of the records' rare stamps, and of their details.
    overflow: [u64; 2],
}

impl Batch {
    pub(super) fn begin(&mut self, takes: Takes, host_light: Vec3) {
        (self.takes, self.host_light) = (takes, host_light);
        self.jobs.clear();
        self.demand.clear();
        (self.records, self.entries_guessed) = (0, 0.0);
        (self.texture_peak, self.additive, self.peak_light) = (0.0, 0, 0.0);
    }

    /// Allows for one emitter of an instance, and returns the particles that it has room for.
    pub(super) fn expect(
        &mut self,
        setup: &Setup,
        effect: &Staged,
        instance: &Instance,
        index: usize,
    ) -> u64 {
        let (compiled, sampling) = (&effect.offer.compiled, &effect.samplings[index]);
        let material = &compiled.materials[index];
        let fed = if index == 0 { instance.fed } else { 0 };
        let room = instance.room_for(index) + u64::from(fed);
        let emitter = &instance.script.emitters()[index];
        let sprites = room * u64::from(segments_each(emitter).unwrap_or(1));
        let area = sprites as f64 * f64::from(emitter.size.max.element_product());
        self.demand.add(setup, material, compiled.modules[index].as_deref(), area);
        // An eroded edge is as bright as it is, however dark the texture.
        let edge = f32::from(material.look.contains(Look::EROSION));
        self.texture_peak = self.texture_peak.max(sampling.peak.max_element().max(edge));
        if material.is_additive() {
            // A host's particles, an effect's own code and eroded edges bring colours of their own.
            let is_unknown = fed > 0
                || material.look.intersects(Look::DRAW_HOOK | Look::SHADE_HOOK | Look::EROSION);
            let tint = instance.tint.xyz().max_element() * instance.tint.w;
            let script = &instance.script;
            let gain =
                lights::lit_gain(&script.effect, index, script.gains[index], self.host_light);
            let own = gain * sampling.tint.xyz() * sampling.peak;
            self.additive += sprites;
            self.peak_light =
                self.peak_light.max(if is_unknown { 1.0 } else { tint * own.max_element() });
        }
        room
    }

    /// Returns the job's first record.
    pub(super) fn add(&mut self, material: &Material, job: &ViewJob, tiles_each: f32) -> u64 {
        let first = self.records;
        self.entries_guessed += f64::from(tiles_each) * records_of(job) as f64;
        self.jobs.of(material).push(ViewJob { first_record: first as u32, ..*job });
        self.records += records_of(job);
        first
    }

    /// Takes the best of the mixes that are offered.
    pub(super) fn settle<'a>(&mut self, offers: impl Iterator<Item = (Mix, &'a PixelHooks)>) {
        let chosen = self.demand.choose(offers);
        debug_assert!(chosen.is_some() || self.records == 0, "no mix serves all that is playing");
        if let Some((mix, hooks)) = chosen {
            (self.mix, self.hooks) = (mix, hooks.clone());
        }
        self.is_sorted = self.demand.look().contains(Look::OCCLUDING);
        self.overflow = [0; 2];
        for job in self.jobs.iter().flat_map(|(_, jobs)| jobs.iter()) {
            for (sum, each) in self.overflow.iter_mut().zip(overflows(self.mix, job)) {
                *sum += u64::from(each) * records_of(job);
            }
        }
    }

    /// Of each record in the batch's pool. On the quad path, as `record_elements` in `coat.glsl` says.
    pub fn elements(&self, raster: Raster) -> u32 {
        match raster {
            Raster::Compute => self.mix.stamp_elements(),
            _ if self.mix.all.contains(Look::STRIPS) => FULL_ELEMENTS,
            _ => {
                let has_last =
                    self.mix.all.intersects(Look::DETAILED) || self.takes.intersects(Takes::COAT);
                1 + u32::from(self.takes.contains(Takes::MOTION)) + u32::from(has_last)
            }
        }
    }

    /// In all: the records, then their details, and then the rare stamps.
    pub fn pool_elements(&self, raster: Raster) -> u64 {
        let [rare, details] = self.overflow;
        let rare = if raster == Raster::Compute { rare } else { 0 };
        self.records * u64::from(self.elements(raster)) + details + rare
    }

    /// The most that its links can address.
    pub fn most_elements(&self) -> u64 {
        1 << if self.mix.all.intersects(Look::DETAILED) { 32 - DETAIL_BITS } else { 31 }
    }

    /// Tells each job where in the pool to write.
    pub fn lay_out(&mut self, raster: Raster) {
        let elements = self.elements(raster);
        let mut next_detail = self.records as u32 * elements;
        let mut next_rare = next_detail + self.overflow[1] as u32;
        for job in self.jobs.iter_mut().flat_map(|(_, jobs)| jobs.iter_mut()) {
            let ([rare, details], records) = (overflows(self.mix, job), records_of(job) as u32);
            let claim = |next: &mut u32, each: u32| {
                if each > 0 { std::mem::replace(next, *next + records * each) } else { 0 }
            };
            job.elements = elements;
            job.first_detail = claim(&mut next_detail, details);
            job.first_rare = claim(&mut next_rare, rare * u32::from(raster == Raster::Compute));
        }
    }

    /// Makes `into` the quad path's jobs for every `stride`th particle, and returns their records.
    pub fn sample(&self, stride: u32, into: &mut ViewJobs) -> u32 {
        into.clear();
        let (mut records, mut skip, elements) = (0, 0, self.elements(Raster::Quads));
        for (material, jobs) in self.jobs.iter() {
            for job in jobs.iter() {
                let count = job.span.count.saturating_sub(skip).div_ceil(stride);
                let span = Span { slot: job.span.slot + skip * job.stride, count, ..job.span };
                let sample = ViewJob {
                    span,
                    stride: stride * job.stride,
                    first_record: records,
                    coasts: 0,
                    elements,
                    ..*job
                };
                let sampled = into.of(material);
                sampled.push(sample);
                sampled.lights = jobs.lights;
                records += count * job.parts;
                skip = skip + count * stride - job.span.count;
            }
        }
        records
    }
}

fn records_of(job: &ViewJob) -> u64 {
    u64::from(job.span.count) * u64::from(job.parts)
}

/// The elements that each of a job's records takes for its stamp, if that is rare, and for its details.
fn overflows(mix: Mix, job: &ViewJob) -> [u32; 2] {
    let look = Look::of_features(job.features) & Look::SHADING;
    [if mix.is_common(look) { 0 } else { FULL_ELEMENTS }, look.detail_elements()]
}
