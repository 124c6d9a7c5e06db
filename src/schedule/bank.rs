//! Banks: the families whose births the GPU places, in whichever of their slots are vacant.
//!
//! The CPU cannot know how many particles are alive under a stated capacity, nor how often a parent
//! bounces. It only sizes their banks, and lists the jobs of `shaders/simulate/bank.glsl`.

use super::{births::Births, lineage::Family};
use crate::{
    compile::Program,
    effect::limits::COLLISIONS_EACH,
    layout::{
        AdmitJob, BankedEmitJob, BankedSpawnJob, Bitmap, CensusJob, EmitJob, Gate, Jobs, JobsBy,
        Span, SpawnJob, glsl::SWEEPS,
    },
};

#[derive(Clone, Copy)]
pub enum Bank {
    /// An ordinary emitter with a stated capacity.
    Capacity(Capacity),
    /// A sub-emitter at the hits of a parent that bounces.
    Hits(Hits),
}

#[derive(Clone, Copy)]
pub struct Capacity {
    pub most_alive: u64,
    /// The fewest steps for which a particle may count against it.
    pub shortest_life: f64,
}

#[derive(Clone, Copy)]
pub struct Hits {
    /// The parent's family, and its index among the members.
    pub parent: (usize, usize),
    /// The births that are allowed for, for each at the ordinary emitter.
    pub gain: u64,
    /// That of the ordinary emitter.
    pub capacity: Option<Capacity>,
    /// A bank has room for this many hits of each parent, until it reaches `spare_slots`.
    pub most_hits: u64,
    pub spare_slots: u64,
}

impl Capacity {
    /// The most particles that can be alive at some time within `steps` steps.
    pub fn most_within(self, steps: i64) -> u64 {
        self.most_alive.saturating_mul((steps as f64 / self.shortest_life).ceil() as u64 + 1)
    }
}

impl Bank {
    /// The slots at the root of `family` that its births need. `asked_within` gives those of the
    /// latest so many steps.
    pub fn room(self, family: &Family, asked_within: impl Fn(i64) -> u64) -> u64 {
        let asked = asked_within(family.horizon);
        match self {
            Self::Capacity(capacity) => {
                // A slot that is not vacant was alive this long ago, or has been born in since.
                let steps = family.hold() + 2;
                let recent = capacity.most_alive.saturating_add(asked_within(steps));
                asked.min(recent).min(capacity.most_within(steps))
            }
            Self::Hits(Hits { gain, capacity, most_hits, spare_slots, .. }) => {
                let parents = capacity.map_or(u64::MAX, |it| it.most_within(family.horizon));
                let least = asked.min(parents.saturating_mul(gain));
                let ample = (least / u64::from(COLLISIONS_EACH)).saturating_mul(most_hits);
                least.max(ample.min(spare_slots / family.slots_per_root))
            }
        }
    }
}

/// The jobs that place one generation's births in banks, in the order in which they run.
#[derive(Default)]
pub struct BankJobs {
    pub census: Jobs<CensusJob>,
    pub admit: Jobs<AdmitJob>,
    pub emit: JobsBy<Program, BankedEmitJob>,
    pub spawn: JobsBy<Program, BankedSpawnJob>,
    pub gates: Vec<Gate>,
    /// The words of all bitmaps. Each starts a block, which has as many as a workgroup has threads.
    pub words: u32,
}

/// A bank's root, as a round finds it.
pub struct Roll {
    pub span: Span,
    pub to_extras: u32,
    /// Slots from here on are new, and hold nothing yet.
    pub first_fresh: u32,
    /// See [`Family::hold`].
    pub hold: i64,
    pub block_words: u32,
}

impl BankJobs {
    pub fn clear(&mut self) {
        self.census.clear();
        self.admit.clear();
        self.emit.clear();
        self.spawn.clear();
        self.gates.clear();
        self.words = 0;
    }

    /// Adds the jobs that let in as many of `births` as a capacity allows. `job` gives the one that
    /// would emit a run. Returns how many are dropped for certain.
    pub fn admit(
        &mut self,
        roll: &Roll,
        program: &Program,
        capacity: Capacity,
        births: &[Births],
        job: impl Fn(&Births, Span) -> EmitJob,
    ) -> u64 {
        let gates = [self.gates.len() as u32, births.len() as u32];
        let vacant = self.vacancies(roll, gates);
        let span = Span { count: 1, ..roll.span };
        self.admit.push(AdmitJob { span, gates, vacant, capacity: capacity.most_alive as u32 });
        let mut dropped = 0;
        for births in births {
            let asked = births.run.count.min(capacity.most_alive) as u32;
            dropped += births.run.count - u64::from(asked);
            self.emit.of(program).push(BankedEmitJob {
                births: job(births, Span { count: asked, ..span }),
                vacant,
                gate: self.gates.len() as u32,
                padding: [0; 2],
            });
            self.gates.push(Gate { time: births.run.first_time as f32, asked, ..Gate::default() });
        }
        dropped
    }

    /// Adds the jobs that give `births` at the hits of `count` parents. Those lie from `start` in
    /// a ring of `wrap` slots, which begins at the job's first parent.
    pub fn spawn(
        &mut self,
        roll: &Roll,
        program: &Program,
        births: SpawnJob,
        [start, count, wrap]: [u32; 3],
    ) {
        let vacant = self.vacancies(roll, [0; 2]);
        let parents = Bitmap { slot: births.parent_slot, start, wrap, ..Bitmap::default() };
        let census =
            CensusJob { slots: count, to_departure: births.to_departure, ..CensusJob::default() };
        let hits = self.add_bitmap(roll, CensusJob { bitmap: parents, ..census }, SWEEPS);
        self.spawn.of(program).push(BankedSpawnJob { births, vacant, hits, padding: [0; 2] });
    }

    fn vacancies(&mut self, roll: &Roll, gates: [u32; 2]) -> Bitmap {
        let Span { slot, count, .. } = roll.span;
        let job = CensusJob {
            gates,
            bitmap: Bitmap { slot, wrap: count, ..Bitmap::default() },
            slots: count,
            to_extras: roll.to_extras,
            first_fresh: roll.first_fresh,
            hold: roll.hold as f32,
            ..CensusJob::default()
        };
        self.add_bitmap(roll, job, 1)
    }

    /// Gives a job's bitmap its words, and lists the job.
    fn add_bitmap(&mut self, roll: &Roll, job: CensusJob, bits_each: u32) -> Bitmap {
        let words = job.slots.div_ceil(32 / bits_each);
        let bitmap = Bitmap { first_word: self.words, words, ..job.bitmap };
        self.words += words.next_multiple_of(roll.block_words);
        self.census.push(CensusJob { span: Span { count: words, ..roll.span }, bitmap, ..job });
        bitmap
    }
}
