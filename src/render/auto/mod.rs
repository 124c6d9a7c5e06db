//! The choice between the rasterisers, made from their own timings. It is a pure function of them:
//! nothing here touches Vulkan, and no constant describes a device.
//!
//! One rasteriser is the incumbent, and its frames are timed. A [`Calibration`] bounds what
//! the other would take. When those bounds leave a doubt, the other is auditioned: first by probes,
//! which draw a sample of the quads unseen, and only if it might then win, by a few real frames.

mod calibration;
#[cfg(test)]
mod tests;

use self::calibration::Bounds;
pub use self::calibration::{Calibration, Workload};
use crate::render::Raster;

/// How to draw a frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Choice {
    pub raster: Raster,
    /// Every so manyth particle is also drawn as a quad, unseen.
    pub probe: Option<u32>,
    /// Whether its [`Outcome`] is wanted. Reading the clock is not quite free.
    pub is_timed: bool,
}

/// What came of a choice, some frames later.
#[derive(Clone, Copy)]
pub struct Outcome {
    pub choice: Choice,
    pub context: u64,
    pub workload: Workload,
    /// `None` if the host never drew the frame.
    pub ms: Option<f32>,
    pub probe_ms: Option<f32>,
}

#[derive(Clone, Copy)]
struct Probe {
    stride: u32,
    ms: f32,
}

#[derive(Clone, Copy, Default)]
enum Audition {
    #[default]
    None,
    /// A probe is in flight, or has come back as `latest`. The one `before` it had a smaller sample.
    /// It is a `repeat` if it has already read that long once.
    Probing { latest: Option<Probe>, before: Option<Probe>, repeat: Option<f32> },
    /// One real frame is in flight, to check that the challenger is still the slower.
    Checking,
    /// The challenger draws real frames: so many have been issued, and so many have come back.
    Trying { issued: usize, back: usize },
}

/// A rasteriser's latest frames. Noise only ever adds time, so the best of them is its cost.
#[derive(Clone, Copy, Default)]
struct Recent {
    frames: [(Workload, f32); Self::FRAMES],
    count: usize,
}

impl Recent {
    const FRAMES: usize = 3;

    fn is_full(&self) -> bool {
        self.count >= Self::FRAMES
    }

    /// Adds a frame, and returns its cost once there are enough to tell.
    fn add(&mut self, raster: Raster, workload: Workload, ms: f32) -> Option<f32> {
        self.frames[self.count % Self::FRAMES] = (workload, ms);
        self.count += 1;
        let projected =
            self.frames.iter().map(|(then, ms)| Bounds::from(raster, then, *ms, &workload).high);
        self.is_full().then(|| projected.fold(ms, f32::min))
    }
}

#[derive(Default)]
pub struct Chooser {
    context: Option<u64>,
    prefers_quads: bool,
    incumbent: Recent,
    challenger: Recent,
    audition: Audition,
    /// What the audition's first frame held, and how many frames in a row have been unlike that.
    auditioned: Option<Workload>,
    frames_unlike: u32,
    /// How many auditions in a row have given up waiting for their scene.
    abandoned: u32,
    /// Whether the last choice saw a doubt that it has yet to clear up.
    doubts: bool,
    /// What the last audition cost, and the frames and milliseconds since.
    spent_ms: f32,
    frames_since: u32,
    ms_since: f32,
}

impl Chooser {
    /// A rasteriser takes over when it is certainly this much faster, and is auditioned when it may be.
    const SWITCH_GAIN: f32 = 1.03;
    const DOUBT_GAIN: f32 = 1.06;
    /// Quads have no bound on their cost. Unless they take at most this many times what is known to
    /// be bearable, they get no real frame.
    const RISK: f32 = 4.0;
    /// A probe only estimates, so it rules quads out only by this factor.
    const PROBE_MARGIN: f32 = 1.5;
    /// Each probe draws this many times the quads of the last, from one in `FIRST_STRIDE`.
    const PROBE_GROWTH: u32 = 8;
    const FIRST_STRIDE: u32 = 512;
    /// For how many frames an audition waits for its scene to come back. Each that gives up makes the
    /// next wait as much longer, so that no rhythm defeats them all.
    const PATIENCE: u32 = 4;
    /// The shares of all time that may go to clearing up doubts, and to checking on old timings.
    const DOUBT_SHARE: f32 = 0.05;
    const CHECK_SHARE: f32 = 0.01;
    const FRAMES_BETWEEN_CHECKS: u32 = 120;
    /// Of the incumbent, while its frames are like those that have been timed. It is prime, so
    /// as not to fall in step with work that a host does every few frames.
    const FRAMES_BETWEEN_TIMINGS: u32 = 11;

    fn rasters(&self) -> [Raster; 2] {
        if self.prefers_quads {
            [Raster::Quads, Raster::Compute]
        } else {
            [Raster::Compute, Raster::Quads]
        }
    }

    pub fn is_settled(&self) -> bool {
        self.incumbent.is_full() && !self.doubts && matches!(self.audition, Audition::None)
    }

    /// Chooses for a frame of `records` quads, which is `expected` to be like an earlier one.
    pub fn choose(
        &mut self,
        known: &mut Calibration,
        context: u64,
        records: u64,
        expected: Option<Workload>,
    ) -> Choice {
        let is_new = self.context.replace(context) != Some(context);
        if is_new {
            self.seat(self.prefers_quads && expected.is_some());
        }
        let Some(workload) = expected else {
            return if is_new { self.open(known, context, records) } else { self.carry_on() };
        };

        let bounds = |known: &Calibration, rasters: [Raster; 2]| {
            rasters.map(|raster| known.bounds(context, raster, &workload))
        };
        let [own, other] = bounds(known, self.rasters());
        let is_outgrown = self.prefers_quads && own.high > Self::RISK * own.low.max(other.low);
        let is_trying = matches!(self.audition, Audition::Trying { .. });
        if is_outgrown || (!is_trying && other.high * Self::SWITCH_GAIN < own.low) {
            self.seat(!self.prefers_quads);
        }

        let [own, other] = bounds(known, self.rasters());
        self.doubts = other.low * Self::DOUBT_GAIN < own.low;
        self.frames_since = self.frames_since.wrapping_add(1);
        self.ms_since += own.low;
        self.frames_unlike =
            if self.auditions_another(&workload) { self.frames_unlike + 1 } else { 0 };
        if self.frames_unlike > Self::PATIENCE * (1 + self.abandoned) {
            (self.audition, self.abandoned) = (Audition::None, self.abandoned + 1);
        }
        match self.audition {
            _ if self.frames_unlike > 0 => {
                Choice { raster: self.rasters()[0], probe: None, is_timed: true }
            }
            _ if !self.incumbent.is_full() => self.carry_on(),
            Audition::None if self.is_audition_due(own, other) => {
                (self.spent_ms, self.auditioned) = (0.0, Some(workload));
                let is_safe = self.prefers_quads || other.high <= Self::RISK * own.low;
                if is_safe && !self.doubts {
                    self.audition = Audition::Checking;
                    return Choice { raster: self.rasters()[1], probe: None, is_timed: true };
                }
                self.probe(if is_safe { 1 } else { Self::FIRST_STRIDE }, records, None)
            }
            Audition::Probing { latest: Some(latest), before, repeat } => {
                let latest = Probe { ms: latest.ms.min(repeat.unwrap_or(f32::MAX)), ..latest };
                match Self::loses(latest, before, own.high) {
                    None => self.probe(latest.stride / Self::PROBE_GROWTH, records, Some(latest)),
                    // It may have been noise, or a driver compiling the pipeline.
                    Some(_) if repeat.is_none() => {
                        self.audition =
                            Audition::Probing { latest: None, before, repeat: Some(latest.ms) };
                        Choice { probe: Some(latest.stride), ..self.carry_on() }
                    }
                    Some(ms) => {
                        known.note(context, Raster::Quads, workload, ms);
                        self.end_audition();
                        self.carry_on()
                    }
                }
            }
            Audition::None if own.high <= Self::DOUBT_GAIN * own.low => {
                let is_timed = self.frames_since.is_multiple_of(Self::FRAMES_BETWEEN_TIMINGS);
                Choice { is_timed, ..self.carry_on() }
            }
            _ => self.carry_on(),
        }
    }

    /// The first probe comes at once, so that its pipelines are built with all the others. It opens
    /// an audition unless quads have been timed before.
    fn open(&mut self, known: &Calibration, context: u64, records: u64) -> Choice {
        let choice = self.probe(Self::FIRST_STRIDE, records, None);
        self.auditioned = None;
        if known.has_timed(context, Raster::Quads) {
            self.end_audition();
        }
        choice
    }

    /// Whether an audition is under way that says little of such a frame.
    fn auditions_another(&self, workload: &Workload) -> bool {
        let change = self.auditioned.map(|then| Bounds::from(Raster::Quads, &then, 1.0, workload));
        !matches!(self.audition, Audition::None)
            && change.is_some_and(|change| change.high > Self::RISK * change.low)
    }

    /// Makes one rasteriser the incumbent.
    fn seat(&mut self, quads: bool) {
        (self.prefers_quads, self.incumbent) = (quads, Recent::default());
        self.audition = Audition::None;
    }

    fn is_audition_due(&self, own: Bounds, other: Bounds) -> bool {
        let excess = (other.low - own.low).max(self.spent_ms);
        if self.doubts {
            self.ms_since * Self::DOUBT_SHARE >= self.spent_ms
        } else {
            // Only probes can check on a rasteriser that is far behind without a hitch.
            (!self.prefers_quads || other.low <= Self::RISK * own.low)
                && self.frames_since >= Self::FRAMES_BETWEEN_CHECKS
                && self.ms_since * Self::CHECK_SHARE >= excess
        }
    }

    /// Probes one particle in `stride`, or more if that would be next to none. At 1 it is real frames.
    fn probe(&mut self, mut stride: u32, records: u64, before: Option<Probe>) -> Choice {
        while stride > 1 && records < 4 * u64::from(stride) {
            stride /= Self::PROBE_GROWTH;
        }
        if stride > 1 {
            self.audition = Audition::Probing { latest: None, before, repeat: None };
            return Choice { raster: Raster::Compute, probe: Some(stride), is_timed: true };
        }
        (self.audition, self.challenger) =
            (Audition::Trying { issued: 0, back: 0 }, Recent::default());
        self.carry_on()
    }

    /// What quads cost, if the probes show that to be more than `incumbent_ms`.
    fn loses(latest: Probe, before: Option<Probe>, incumbent_ms: f32) -> Option<f32> {
        let share = |probe: Probe| 1.0 / probe.stride as f32;
        // Once the time grows with the sample, it is the quads' and not the draw's own.
        let growing = before.filter(|before| latest.ms >= 2.0 * before.ms);
        let whole = growing.map(|before| (latest.ms - before.ms) / (share(latest) - share(before)));
        let whole = whole.filter(|&ms| ms > Self::PROBE_MARGIN * incumbent_ms);
        whole.or((latest.ms > incumbent_ms).then_some(latest.ms))
    }

    /// The incumbent, or the challenger while it has frames to come.
    fn carry_on(&mut self) -> Choice {
        let [mut raster, challenger] = self.rasters();
        if let Audition::Trying { issued, .. } = &mut self.audition
            && *issued < Recent::FRAMES
            && self.incumbent.is_full()
        {
            (*issued, raster) = (*issued + 1, challenger);
        }
        Choice { raster, probe: None, is_timed: true }
    }

    fn end_audition(&mut self) {
        (self.audition, self.doubts, self.abandoned) = (Audition::None, false, 0);
        (self.frames_since, self.ms_since) = (0, 0.0);
    }

    pub fn observe(&mut self, known: &mut Calibration, outcome: Outcome) {
        let Outcome { choice, context, workload, .. } = outcome;
        if self.context != Some(context) {
            return;
        }
        let Some(ms) = outcome.ms else { return self.end_audition() };
        let [incumbent, _] = self.rasters();
        self.auditioned.get_or_insert(workload);
        if choice.probe.is_some() && self.auditions_another(&workload) {
            self.end_audition();
        }
        if let (Some(stride), Audition::Probing { latest, .. }) = (choice.probe, &mut self.audition)
        {
            let probe_ms = outcome.probe_ms.unwrap_or(0.0);
            *latest = Some(Probe { stride, ms: probe_ms });
            // Any more than a frame went into compiling, which will not happen again.
            self.spent_ms += probe_ms.min(ms);
        }

        if choice.raster == incumbent {
            // Noise never makes a frame fast, so one is enough to show a timing too long.
            let refutes = ms * Self::DOUBT_GAIN < known.bounds(context, incumbent, &workload).low;
            if let Some(ms) = self.incumbent.add(incumbent, workload, ms).or(refutes.then_some(ms))
            {
                known.note(context, incumbent, workload, ms);
            }
        } else if let Audition::Checking = self.audition {
            let own = known.bounds(context, incumbent, &workload).low;
            self.spent_ms = (ms - own).max(0.0);
            self.end_audition();
            if ms * Self::SWITCH_GAIN < own {
                known.note(context, choice.raster, workload, ms);
            }
        } else if let Audition::Trying { back, issued } = &mut self.audition
            && *back < *issued
        {
            *back += 1;
            if let Some(ms) = self.challenger.add(choice.raster, workload, ms) {
                known.note(context, choice.raster, workload, ms);
                let own = known.bounds(context, incumbent, &workload).low;
                self.spent_ms += Recent::FRAMES as f32 * (ms - own).abs();
                self.end_audition();
                if ms * Self::SWITCH_GAIN < own {
                    self.prefers_quads = !self.prefers_quads;
                    self.incumbent = self.challenger;
                }
            }
        }
    }
}
