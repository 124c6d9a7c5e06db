//! A report as people read it: its remarks and its tables.

use super::{
    clock::Clock,
    report::{Report, Run},
    table::{Style, figure},
};
use crate::trial::light;

/// The order of a frame. Any other pass comes after these.
const PASSES: [&str; 13] = [
    "emit",
    "simulate",
    "spawn",
    "photometer",
    "cull",
    "opaque",
    "wipe",
    "orient",
    "scatter",
    "bin",
    "sort",
    "tiles",
    "draw",
];

impl Report {
    /// Names each run by its effect, its rasteriser, and whatever else sets it apart from the
    /// effect's other runs.
    pub fn labels(&self) -> Vec<String> {
        let label = |run: &Run| {
            let siblings = self.runs.iter().filter(|other| other.case.effect == run.case.effect);
            let siblings: Vec<_> = siblings.map(|other| other.case.fields()).collect();
            let words =
                run.case.fields().into_iter().enumerate().filter_map(|(i, (name, value))| {
                    let varies = siblings.iter().any(|other| other[i].1 != value);
                    match name {
                        "effect" => Some(value),
                        "raster" if value != run.drawn_by => {
                            Some(format!("{value} ({})", run.drawn_by))
                        }
                        "raster" => Some(value),
                        "set" => (!value.is_empty()).then_some(value),
                        "half_resolution" => {
                            run.case.half_resolution.then(|| "half resolution".into())
                        }
                        "expansion" | "basis" if run.drawn_by == "compute" => None,
                        "count" | "size" | "basis" => varies.then(|| format!("{name} {value}")),
                        _ => varies.then_some(value),
                    }
                });
            words.collect::<Vec<_>>().join(", ")
        };
        self.runs.iter().map(label).collect()
    }

    /// The passes that any run has, in the order of a frame.
    pub fn pass_names(&self) -> Vec<&str> {
        let mut names: Vec<_> =
            self.runs.iter().flat_map(|run| run.passes.keys()).map(String::as_str).collect();
        let place = |name: &str| PASSES.iter().position(|&pass| pass == name).unwrap_or(usize::MAX);
        names.sort_by_key(|&name| (place(name), name));
        names.dedup();
        names
    }

    /// What the figures were taken on, and whatever limits their worth.
    pub fn preamble(&self, style: Style) -> String {
        let device = &self.device;
        let mut lines =
            vec![format!("Device: {}", style.text(&format!("{}, {}", device.name, device.driver)))];
        if device.is_cpu() {
            lines.push("This device is a CPU: its times say little about a GPU's.".into());
        }
        if self.tuning() != device.own_tuning() {
            let kind = self.tuning().name().to_uppercase();
            lines.push(format!(
                "The kernels had the shapes for a {kind}, and not this device's own."
            ));
        }
        if self.clock == Clock::Host {
            let consequence = "frames are timed by the host, from submission to fence";
            lines.push(format!("{}: {consequence}.", Clock::CAVEAT));
        }
        if self.validation {
            lines.push("The validation layer was on, which slows every frame.".into());
        }
        lines.extend(self.runs.first().map(|run| {
            let ([width, height], frames, warmup) = (run.case.resolution, self.frames, self.warmup);
            format!(
                "{width}×{height} RGBA16F; medians of {frames} frames, after {warmup} discarded."
            )
        }));
        for (run, label) in self.runs.iter().zip(self.labels()) {
            let (label, alive, count) = (style.text(&label), run.particles, run.case.count);
            if run.visible == 0 || run.light() == 0.0 {
                lines.push(format!(
                    "Nothing shows in {label}, so its time says nothing of drawing."
                ));
            } else if alive < count / 2 {
                lines.push(format!("Only {alive} of {count} particles were alive in {label}."));
            }
            lines
                .extend(run.light_lost.and_then(light::caveat).map(|it| format!("{label}: {it}.")));
        }
        style.lines(&lines)
    }

    /// A table with a row for each run.
    fn by_run(
        &self,
        style: Style,
        heading: &[&str],
        cells: impl Fn(&Run) -> Vec<String>,
    ) -> String {
        let rows = self.runs.iter().zip(self.labels());
        style.table(heading, rows.map(|(run, label)| [vec![label], cells(run)].concat()))
    }

    pub fn frame_table(&self, style: Style) -> String {
        let heading = [
            "case",
            "particles",
            "frame ms",
            "spread",
            "worst",
            "ns/vertex",
            "ns/particle",
            "M particles/s",
            "MiB",
            "dispatches",
            "barriers",
            "light",
        ];
        self.by_run(style, &heading, |run| {
            vec![
                run.particles.to_string(),
                figure(run.frame_ms.median),
                figure(run.frame_ms.spread),
                figure(run.frame_ms.worst),
                figure(run.ns_per_vertex),
                figure(run.ns_per_particle),
                figure(run.particles_per_second / 1e6),
                figure(run.memory_bytes as f64 / f64::from(1 << 20)),
                run.dispatches.to_string(),
                run.barriers.to_string(),
                figure(run.light()),
            ]
        })
    }

    fn pass_table(&self, style: Style) -> String {
        let names = self.pass_names();
        self.by_run(style, &[&["ms in each pass"], &names[..]].concat(), |run| {
            names.iter().map(|&name| figure(run.passes.get(name).map(|ms| ms.median))).collect()
        })
    }

    fn bandwidth_table(&self, style: Style, copy: f64) -> String {
        let share = |run: &Run| Some(100.0 * run.simulated_bytes_per_second()? / copy);
        let outruns = |run: &Run| share(run).is_some_and(|share| share > 100.0);
        let heading = ["bandwidth", "simulate ms", "simulate GB/s", "copy GB/s", "share %"];
        let table = self.by_run(style, &heading, |run| {
            vec![
                figure(run.passes.get("simulate").map(|ms| ms.median)),
                figure(run.simulated_bytes_per_second().map(|rate| rate / 1e9)),
                figure(copy / 1e9),
                if outruns(run) { "cached".into() } else { figure(share(run)) },
            ]
        });
        let reason = "\nA step marked cached outran the copy, whose buffers fit no cache. Particles \
                      that stay in one are not bound by memory: raise --count for a share.\n";
        if self.runs.iter().any(outruns) { table + reason } else { table }
    }

    /// All that `bench` prints.
    pub fn page(&self, style: Style) -> String {
        let mut parts = vec![self.preamble(style), self.frame_table(style)];
        parts.extend((self.clock == Clock::Device).then(|| self.pass_table(style)));
        parts.extend(
            self.device.copy_bytes_per_second.map(|copy| self.bandwidth_table(style, copy)),
        );
        parts.join("\n")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn without_timestamps_the_page_says_so_and_has_no_passes() {
        let runs = vec![Run { frame_ms: vec![2.0].into(), ..Run::default() }];
        let page = Report { runs, clock: Clock::Host, ..Report::default() }.page(Style::Terminal);
        assert!(page.contains("timed by the host") && !page.contains("each pass"), "{page}");
    }

    #[test]
    fn a_step_that_outruns_the_copy_gets_a_reason_in_place_of_a_share() {
        let table = |ms: f64| {
            let passes = [("simulate".to_owned(), vec![ms].into())].into();
            let runs = vec![Run { particles: 1_000_000, passes, ..Run::default() }];
            Report { runs, ..Report::default() }.bandwidth_table(Style::Terminal, 64e9)
        };
        assert!(table(2.0).ends_with(" 50.0\n"), "{}", table(2.0));
        let fast = table(0.25);
        assert!(fast.contains(" cached\n") && fast.contains("raise --count"), "{fast}");
        assert!(!fast.contains("400"), "{fast}");
    }
}
