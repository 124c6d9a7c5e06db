//! What a view's finished frames have shown: their counts and their times.
//!
//! It comes some frames late, so it only ever steers how fast a frame is, and never what is in it.

use std::sync::Arc;

use super::auto::{Calibration, Choice, Chooser, Outcome, Workload};
use crate::{
    error::Result,
    gpu::{Device, Recorder, Stopwatch},
    layout::Survey,
    render::Raster,
};

/// The moments of a frame at which `auto` reads the clock.
#[derive(Clone, Copy)]
pub enum Mark {
    Preparing,
    Prepared,
    Drawing,
    Drawn,
    Probed,
}

/// What a frame in flight did, to be set beside its counts and times when it has finished.
struct Flight {
    stopwatch: Stopwatch,
    records: u64,
    /// What `auto` chose and in what context, if it wants to know how that went.
    trial: Option<(Choice, u64)>,
}

pub struct Feedback {
    chooser: Chooser,
    flights: Vec<Flight>,
    /// The blended particles of the latest frame, and how many records they had.
    surveyed: Option<(Survey, u64)>,
    /// The entries and the records of the latest frame that was drawn in tiles.
    binned: Option<(u64, u64)>,
}

impl Feedback {
    pub fn new(device: &Arc<Device>, frames_in_flight: usize) -> Result<Self> {
        let flight = |_| Ok(Flight { stopwatch: Stopwatch::new(device)?, records: 0, trial: None });
        let flights = (0..frames_in_flight).map(flight).collect::<Result<_>>()?;
        Ok(Self { chooser: Chooser::default(), flights, surveyed: None, binned: None })
    }

    /// Starts a frame of so many records.
    pub fn begin(&mut self, frame: usize, records: u64) {
        let flight = &mut self.flights[frame];
        (flight.records, flight.trial) = (records, None);
    }

    /// Has `auto` choose for that frame.
    pub fn choose(&mut self, frame: usize, calibration: &mut Calibration, context: u64) -> Choice {
        let flight = &mut self.flights[frame];
        let expected = self.surveyed.map(|(survey, then)| {
            Workload::of(&survey, then).scaled(flight.records as f32 / then as f32)
        });
        let choice = self.chooser.choose(calibration, context, flight.records, expected);
        flight.trial = choice.is_timed.then_some((choice, context));
        choice
    }

    /// Reads the clock, if `auto` is timing this frame.
    pub fn mark(&mut self, recorder: &Recorder, mark: Mark) {
        let Flight { stopwatch, trial, .. } = &mut self.flights[recorder.frame.index];
        match mark {
            _ if trial.is_none() => {}
            Mark::Preparing => recorder.start(stopwatch, mark as u32),
            _ => recorder.mark(stopwatch, mark as u32),
        }
    }

    /// Takes in what a finished frame found of its blended particles, and returns whether `auto`
    /// has nothing left to find out about them.
    pub fn learn(
        &mut self,
        frame: usize,
        raster: Raster,
        survey: Survey,
        calibration: &mut Calibration,
    ) -> bool {
        let Flight { stopwatch, records, trial } = &mut self.flights[frame];
        self.surveyed = Some((survey, *records));
        if raster == Raster::Compute {
            self.binned = Some((survey.entries.into(), *records));
        }
        let Some((choice, context)) = trial.take() else { return true };
        let span = |start: Mark, end: Mark| {
            stopwatch.between(start as u32, end as u32).map(|ms| ms as f32)
        };
        // A tiler may give all the timestamps of a render pass the time of its end.
        let draw = span(Mark::Drawing, Mark::Drawn).filter(|&ms| ms > 0.0);
        let draw = draw.or_else(|| span(Mark::Prepared, Mark::Drawn));
        let outcome = Outcome {
            choice,
            context,
            workload: Workload::of(&survey, *records),
            ms: span(Mark::Preparing, Mark::Prepared)
                .zip(draw)
                .map(|(prepare, draw)| prepare + draw),
            probe_ms: span(Mark::Drawn, Mark::Probed),
        };
        self.chooser.observe(calibration, outcome);
        self.chooser.is_settled()
    }

    /// Stops waiting for frames that will never run.
    pub fn forget_flights(&mut self) {
        self.chooser = Chooser::default();
    }

    /// How many layers blend into a pixel before it is hidden, on average.
    pub fn layers(&self) -> f32 {
        self.surveyed
            .map_or(0.0, |(survey, _)| survey.area / survey.pixels.max(survey.opacity).max(1.0))
    }

    /// What tiles of the best size will need for so many records, unless they are many more than before.
    pub fn entries(&self, records: u64) -> Option<u64> {
        self.binned.and_then(|binned| scaled(binned, records))
    }

    /// The same for the pixels in all their boxes.
    pub fn area(&self, records: u64) -> Option<u64> {
        self.surveyed.and_then(|(survey, then)| scaled((survey.area as u64, then), records))
    }
}

fn scaled((amount, then): (u64, u64), records: u64) -> Option<u64> {
    (records <= 2 * then).then(|| (amount as f64 * records as f64 / then as f64) as u64)
}
