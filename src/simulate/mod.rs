//! The particles on the GPU, and the passes that run their programs.

mod banks;
mod events;
mod feed;
mod fields;
pub mod passes;
mod samples;
mod states;
mod tables;
mod vertices;

use std::sync::Arc;

use ash::vk::{DescriptorType as Type, Format};
use glam::DVec3;
use slotmap::SecondaryMap;

use self::{
    banks::BankScratch, fields::HostFields, passes::Passes, states::StatePool,
    tables::TableBuffers, vertices::Vertices,
};
pub use self::{
    events::EventLog,
    feed::{FedParticle, Feed},
    fields::HostField,
    samples::{SampleLibrary, Samples},
    vertices::{HostVertices, Topology},
};
use crate::{
    compile::Physics,
    error::Result,
    gpu::{Binding, Buffer, Device, Hazard, Pool, Recorder, Slot},
    layout::{Jobs, Setting, StepJob, glsl::*},
    schedule::{InstanceId, Schedule, Usage},
};

pub struct Simulation {
    pub schedule: Schedule,
    /// The GPU's count of the births and the events that only it knows of, in this update.
    pub ledger: Buffer,
    pub fields: HostFields,
    feeds: SecondaryMap<InstanceId, Feed>,
    vertices: Vertices,
    states: Pool,
    pub tables: TableBuffers,
    banks: BankScratch,
    /// The jobs of a step that no view took.
    coasting: Jobs<StepJob>,
}

impl Simulation {
    /// Its bindings of descriptor set 0.
    pub const SLOTS: [Slot; 4] = [
        (BIND_EMITTERS, Type::STORAGE_BUFFER, 1),
        (BIND_TABLES, Type::UNIFORM_TEXEL_BUFFER, 1),
        (BIND_STATES, Type::STORAGE_BUFFER, MAX_CHUNKS),
        (BIND_STATE_TEXELS, Type::UNIFORM_TEXEL_BUFFER, MAX_CHUNKS),
    ];

    pub fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            schedule: Schedule::new(Pool::limit(device), device.tuning.group_size),
            ledger: Buffer::on_device(device, "motes births", 0, Format::UNDEFINED)?,
            fields: HostFields::default(),
            feeds: SecondaryMap::new(),
            vertices: Vertices::default(),
            states: Pool::new(device, "motes particle states")?,
            tables: TableBuffers::new(device)?,
            banks: BankScratch::new(device)?,
            coasting: Jobs::default(),
        })
    }

    pub fn bindings(&self) -> [(u32, Binding<'_>); Self::SLOTS.len()] {
        [
            (BIND_EMITTERS, Binding::Buffer(&self.tables.emitters.buffer)),
            (BIND_TABLES, Binding::Texels(&self.tables.rows.buffer)),
            (BIND_STATES, Binding::Pool(&self.states)),
            (BIND_STATE_TEXELS, Binding::PoolTexels(&self.states)),
        ]
    }

    pub fn chunks(&self) -> u32 {
        self.states.chunks.len() as u32
    }

    pub fn set_feed(&mut self, id: InstanceId, feed: Option<Feed>) -> Result<()> {
        self.feeds.remove(id);
        self.schedule.set_feed(id, feed.map(|feed| feed.count))?;
        self.feeds.extend(feed.map(|feed| (id, feed)));
        Ok(())
    }

    pub fn set_vertices(&mut self, id: InstanceId, vertices: Option<HostVertices>) -> Result<()> {
        self.vertices.set(&mut self.schedule, id, vertices)
    }

    /// Moves every clock on, and brings the GPU's tables, slots, fed particles and vertices up to date.
    pub fn upload(&mut self, recorder: &mut Recorder, seconds: f64) -> Result<()> {
        let schedule = &mut self.schedule;
        if self.tables.is_lost {
            schedule.forget_tables();
        }
        schedule.begin_update(seconds);
        recorder.zero(&self.ledger);
        self.tables.upload(recorder, schedule)?;
        StatePool { pool: &mut self.states, recorder }.fit(schedule)?;

        self.feeds.retain(|id, _| schedule.instances.contains_key(id));
        for (id, &Feed { buffer, offset, count }) in &self.feeds {
            let first = schedule.instances[id].feed_slots.start;
            self.states.copy_in(recorder, buffer, offset, first, count.into());
        }
        self.vertices.upload(recorder, schedule, &self.states)
    }

    /// Gives memory to the slots that sleepers have claimed since the update.
    pub fn fit_sleepers(&mut self, recorder: &mut Recorder) -> Result<()> {
        let end = self.schedule.slots.arena.end().min(self.schedule.budget.slots());
        self.states.reserve(recorder, end, true)
    }

    pub fn usage(&self) -> Usage {
        Usage { state_bytes: self.states.capacity() * Pool::ELEMENT_BYTES, ..self.schedule.usage }
    }

    /// The point from which a round measures the world: the `eye` of the lent depth, if there is one.
    fn origin(&self, eye: Option<DVec3>) -> DVec3 {
        eye.or(self.fields.origin()).unwrap_or_default()
    }

    /// Plans the next round, and returns whether there is one.
    pub fn plan_round(&mut self, recorder: &mut Recorder, eye: Option<DVec3>) -> bool {
        let origin = self.origin(eye);
        self.schedule.next_round(&mut StatePool { pool: &mut self.states, recorder }, origin)
    }

    /// Runs the round that has just been planned.
    pub fn run_round(
        &mut self,
        recorder: &mut Recorder,
        eye: Option<DVec3>,
        log: &EventLog,
    ) -> Result<()> {
        let (fields, count) = self.fields.bindings(recorder, self.origin(eye))?;
        let mut lent = self.fields.physics();
        lent.set(Physics::DEPTH_COLLIDERS, eye.is_some());
        let passes = Passes { chunks: self.chunks(), lent, fields: &fields[..count] };
        passes.measure(recorder, &mut self.vertices.levels, &self.schedule.round)?;
        passes.round(
            recorder,
            &mut self.schedule.round,
            (&self.ledger, log.buffer.as_ref()),
            &mut self.banks,
        )
    }

    /// Takes the step that the last update left to a view, which no view took.
    pub fn coast(&mut self, recorder: &mut Recorder) -> Result<()> {
        let passes = Passes { chunks: self.chunks(), lent: Physics::empty(), fields: &[] };
        // Their space is the world's, and nothing else in their setting matters to them.
        let setting = Setting { steps: 1, ..Setting::default() };
        self.coasting.clear();
        for &span in self.schedule.round.coasting.iter() {
            self.coasting.push(StepJob { span, setting, who: EVERYONE, ..StepJob::default() });
        }
        passes.coast(recorder, &mut self.coasting)?;
        self.schedule.end_coasting();
        // The update is about to move these states, or to replace the tables that the step read.
        recorder.barrier(Hazard::BetweenPasses);
        Ok(())
    }

    /// Starts every instance again, after a frame that will never run.
    pub fn forget_frame(&mut self) {
        self.schedule.end_coasting();
        self.schedule.instances.values_mut().for_each(|instance| instance.restart());
        self.tables.is_lost = true;
    }
}
