//! What it takes to tell the host where and when a particle's event happened, long after its step.

use glam::{DVec3, Vec3};

use super::{EffectId, Instance, InstanceId, Transform};
use crate::{
    compile::Program,
    effect::{Emitter, EventKind},
    layout::{EventRecord, JobsBy, ReportingJob, STEPS_PER_SECOND, StepJob, glsl::*},
};

/// A particle's collision or death, in the world's space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// What happened.
    pub kind: EventKind,
    /// Whose particle it was. It may have been removed since.
    pub instance: InstanceId,
    /// That instance's effect.
    pub effect: EffectId,
    /// The emitter's index in the effect.
    pub emitter: u32,
    /// The particle's random seed, of 22 bits. All its events have the same, and others seldom do.
    pub seed: u32,
    /// What the instance's clock read, in seconds.
    pub time: f64,
    /// The point of contact; or, for a death that was no collision, the particle's centre.
    pub position: DVec3,
    /// The surface's unit normal, toward the particle; zero for a death that was no collision.
    pub normal: Vec3,
    /// The particle's just before, in metres for each second of the instance's clock.
    pub velocity: Vec3,
}

/// One emitter of one instance, in one step.
pub struct Reporter {
    /// Rises with each round of an update.
    pub round: u32,
    instance: InstanceId,
    effect: EffectId,
    emitter: u32,
    step: i64,
    /// From its slots' space to the world's, at the start and the end of the step.
    frames: [Transform; 2],
}

impl Reporter {
    pub fn event(&self, record: &EventRecord) -> Event {
        let [start, end] = self.frames;
        let [from, to] = self.frames.map(|frame| frame.apply(record.position.as_dvec3()));
        let rotation = end.rotation.lerp(start.rotation, record.ago);
        let is_death = record.tag % TAG_ORDERS == DEATH_ORDER;
        Event {
            kind: if is_death { EventKind::Death } else { EventKind::Collision },
            instance: self.instance,
            effect: self.effect,
            emitter: self.emitter,
            seed: record.tag / TAG_ORDERS,
            time: (self.step as f64 - f64::from(record.ago)) / STEPS_PER_SECOND,
            position: to + (from - to) * f64::from(record.ago),
            normal: rotation * record.normal,
            velocity: rotation * record.velocity + ((to - from) * STEPS_PER_SECOND).as_vec3(),
        }
    }
}

/// Those of one update. An [`EventRecord`] names one by its index.
#[derive(Default)]
pub struct Reporters {
    pub list: Vec<Reporter>,
    pub round: u32,
}

impl Reporters {
    pub(super) fn clear(&mut self) {
        self.list.clear();
        self.round = 0;
    }

    /// What the jobs of an emitter's last step have besides that step, if the emitter has events.
    pub(super) fn enlist(
        &mut self,
        (id, instance): (InstanceId, &Instance),
        emitter: usize,
        frames: impl FnOnce() -> [Transform; 2],
    ) -> Option<ReportingJob> {
        let own = Some(&instance.script.emitters()[emitter]).filter(|it| it.has_events())?;
        if instance.quiet_steps() >= 0 {
            return Some(ReportingJob::default());
        }
        let reporter = self.list.len() as u32;
        self.list.push(Reporter {
            round: self.round,
            instance: id,
            effect: instance.effect,
            emitter: emitter as u32,
            step: instance.step,
            frames: frames(),
        });
        Some(ReportingJob { reporter, kinds: kinds_of(own), ..ReportingJob::default() })
    }
}

fn kinds_of(emitter: &Emitter) -> u32 {
    let bits = [(EventKind::Collision, COLLISION_EVENTS), (EventKind::Death, DEATH_EVENTS)];
    bits.into_iter().filter(|&(kind, _)| emitter.reports(kind)).map(|(_, bit)| bit).sum()
}

/// The jobs of a pass that moves particles. Emitters with events have a shader of their own.
#[derive(Default)]
pub struct Steps {
    pub plain: JobsBy<Program, StepJob>,
    pub reporting: JobsBy<Program, ReportingJob>,
}

impl Steps {
    pub(super) fn clear(&mut self) {
        self.plain.clear();
        self.reporting.clear();
    }

    pub(super) fn push(&mut self, program: &Program, step: StepJob, report: Option<ReportingJob>) {
        match report {
            Some(job) => self.reporting.of(program).push(ReportingJob { step, ..job }),
            None => self.plain.of(program).push(step),
        }
    }
}
