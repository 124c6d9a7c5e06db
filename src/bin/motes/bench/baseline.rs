//! Holding new results against saved ones.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::{
    report::{Case, Report, Run},
    statistics::{Pairing, Ratio},
    table::{Style, figure},
};
use crate::output;

const REMEDY: &str = "save a new baseline with --json";

pub struct Baseline(Report);

impl Baseline {
    /// The share by which a picture's light or a live count may differ from the baseline's.
    const LIKENESS: f64 = 0.05;

    pub fn load(path: &Path) -> Result<Self> {
        let read = || -> Result<Report> {
            let text = std::fs::read_to_string(path)?;
            let report: Report = serde_json::from_str(text.trim_start_matches('\u{feff}'))
                .context("it is not JSON from `motes bench --json`")?;
            let schema = report.schema;
            ensure!(schema <= Report::SCHEMA, "its schema, {schema}, needs a newer release");
            let timed = report.runs.iter().all(|run| run.frame_ms.median > 0.0);
            ensure!(timed && !report.runs.is_empty(), "it lacks timed runs: {REMEDY}");
            Ok(report)
        };
        read().map(Self).with_context(|| format!("cannot use the baseline {}", path.display()))
    }

    /// Refuses, before any work, what cannot be compared. `report` needs no runs yet.
    pub fn admit<'a>(
        &self,
        report: &Report,
        cases: impl IntoIterator<Item = &'a Case>,
    ) -> Result<()> {
        let [then, now] = [&self.0, report].map(|Report { device, validation, .. }| {
            let layer = if *validation { " under --validate" } else { "" };
            format!("{} ({}, {}){layer}", device.name, device.kind, device.driver)
        });
        ensure!(
            then == now,
            "the baseline is from a different device, {then:?}, not {now:?}: {REMEDY}"
        );
        let [then, now] = [&self.0, report].map(|report| report.tuning().name());
        ensure!(
            then == now,
            "the baseline has a different tuning, {then}, not {now}: give --tuning {then}, or {REMEDY}"
        );
        ensure!(self.0.clock == report.clock, "the baseline was timed by another clock: {REMEDY}");
        cases.into_iter().try_for_each(|case| self.find(case).map(drop))
    }

    fn find(&self, case: &Case) -> Result<&Run> {
        if let Some(run) = self.0.runs.iter().find(|run| run.case == *case) {
            return Ok(run);
        }
        let differences = |run: &Run| -> Vec<_> {
            let pairs = run.case.fields().into_iter().zip(case.fields());
            (pairs.filter(|(then, now)| then != now))
                .map(|((name, then), (_, now))| format!("{name} {then:?}, not {now:?}"))
                .collect()
        };
        let nearest = self.0.runs.iter().map(differences).min_by_key(Vec::len).unwrap_or_default();
        bail!(
            "the baseline is of a different case, with {}: give its flags, or {REMEDY}",
            nearest.join("; ")
        )
    }

    /// Prints each run beside its baseline, and fails if one is surely over `tolerance` slower.
    pub fn judge(&self, report: &Report, tolerance: f64) -> Result<()> {
        let same_moment =
            self.0.warmup.saturating_add(self.0.frames) == report.warmup + report.frames;
        let alike = |a: f64, b: f64| (a - b).abs() <= Self::LIKENESS * a.max(b);
        let (mut rows, mut regressions) = (Vec::new(), 0);
        for (now, label) in report.runs.iter().zip(report.labels()) {
            let then = self.find(&now.case)?;
            let same_work = alike(then.light(), now.light())
                && alike(then.particles as f64, now.particles as f64);
            ensure!(
                same_work || !same_moment,
                "{label:?} draws a different picture from the baseline's: if it should, {REMEDY}"
            );
            let ratio = Ratio::of(&then.frame_ms, &now.frame_ms, Pairing::Independent);
            let verdict = match ratio {
                _ if ratio.low > 1.0 + tolerance => "regression",
                _ if ratio.high < 1.0 / (1.0 + tolerance) => "faster",
                _ if ratio.ratio > 1.0 + tolerance => "unsure: take more frames",
                _ => "within noise",
            };
            regressions += u32::from(verdict == "regression");
            let [then, now] = [then, now].map(|run| figure(run.frame_ms.median));
            rows.push(vec![label, then, now, ratio.to_string(), verdict.into()]);
        }
        let heading = ["against the baseline", "was ms", "is ms", "ratio [95%]", "verdict"];
        output::say(format_args!("\n{}", Style::Terminal.table(&heading, rows).trim_end()))?;
        ensure!(regressions == 0, "a regression in {regressions} of {} cases", report.runs.len());
        Ok(())
    }
}
