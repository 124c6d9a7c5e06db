//! What a comparison shows of the vertex shaders: their arithmetic, and what the driver says of them.

use crate::bench::{
    report::{Control, Report, Run},
    table::{Style, figure},
};

/// The tables and the remarks under them. There are none without the vertex basis.
pub fn parts(report: &Report, style: Style) -> Vec<String> {
    let Some(control) = report.control else { return Vec::new() };
    let runs: Vec<_> =
        report.runs.iter().filter(|run| run.shader_ns_per_vertex.is_some()).collect();
    let mut remarks = vec![control_remark(control)];
    remarks.extend(limit(&runs).filter(|_| control.detected));
    let statistics = statistics_table(&runs, style);
    if statistics.is_none() {
        remarks.push("This driver does not count a shader's registers or instructions.".into());
    }
    [Some(cost_table(&runs, style)), statistics, Some(style.lines(&remarks))]
        .into_iter()
        .flatten()
        .collect()
}

/// The arithmetic as a percentage of the whole stage.
fn share(run: &Run) -> Option<f64> {
    Some(100.0 * run.shader_ns_per_vertex? / run.ns_per_vertex?)
}

fn cost_table(runs: &[&Run], style: Style) -> String {
    let row = |run: &&Run| {
        let [shader, stage] = [run.shader_ns_per_vertex, run.ns_per_vertex].map(figure);
        vec![run.case.billboard.clone(), shader, stage]
    };
    let heading = ["ns a vertex, basis vertex", "the shader's arithmetic", "the whole stage"];
    style.table(&heading, runs.iter().map(row))
}

fn control_remark(Control { ratio, detected }: Control) -> String {
    let reading = format!("Control: 16 more multiply-adds in view-space read {ratio}");
    if detected {
        format!("{reading}, and were detected, so the method can see such a gap.")
    } else {
        format!(
            "{reading}, and were not detected, so the figures for arithmetic show neither a \
             difference nor a likeness: take more --frames, or let the machine fall quiet."
        )
    }
}

/// Which takes most of a vertex's time: the mode's arithmetic, or all else in the stage.
fn limit(runs: &[&Run]) -> Option<String> {
    const REST: &str = "the fixed-function stages and fetching";
    let (bound, free): (Vec<_>, Vec<_>) = (runs.iter())
        .filter_map(|run| Some((run.case.billboard.as_str(), share(run)?)))
        .partition(|&(_, share)| share > 50.0);
    let most = free.iter().map(|&(_, share)| share).reduce(f64::max);
    let names: Vec<_> = bound.iter().map(|&(name, _)| name).collect();
    let cause = match (most, &names[..]) {
        (None, []) => return None,
        (None, _) => format!("the shader's arithmetic, and not {REST}"),
        (Some(most), []) => format!(
            "{REST}, and not the shader's arithmetic, which takes at most {:.0}% of a vertex's time",
            most.ceil()
        ),
        (Some(_), _) => {
            format!("the shader's arithmetic in {}, and otherwise {REST}", names.join(", "))
        }
    };
    Some(format!("What limits vertices on this device: {cause}."))
}

/// A row for each of the driver's figures, and a column for each mode.
fn statistics_table(runs: &[&Run], style: Style) -> Option<String> {
    let mut names = Vec::new();
    for statistic in runs.iter().flat_map(|run| &run.shader_statistics) {
        if !names.contains(&&statistic.name) {
            names.push(&statistic.name);
        }
    }
    let row = |&name: &&String| {
        let cells = runs.iter().map(|run| {
            let found = run.shader_statistics.iter().find(|statistic| statistic.name == *name);
            found.map_or("-".into(), |statistic| statistic.value.to_string())
        });
        std::iter::once(name.clone()).chain(cells).collect()
    };
    let modes = runs.iter().map(|run| run.case.billboard.as_str());
    let heading: Vec<_> = std::iter::once("the driver, on one corner").chain(modes).collect();
    (!names.is_empty()).then(|| style.table(&heading, names.iter().map(row)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::{
        report::{Case, Statistic},
        statistics::Ratio,
    };

    fn run(mode: &str, shader: f64, statistics: &[(&str, f64)]) -> Run {
        let statistic = |&(name, value): &(&str, f64)| Statistic { name: name.into(), value };
        Run {
            case: Case { billboard: mode.into(), ..Case::default() },
            shader_ns_per_vertex: Some(shader),
            ns_per_vertex: Some(0.62),
            shader_statistics: statistics.iter().map(statistic).collect(),
            ..Run::default()
        }
    }

    fn printed(shader: [f64; 2], [low, ratio, high]: [f64; 3]) -> String {
        let mut report = Report::default();
        report.runs.extend([run("view-space", shader[0], &[]), run("spherical", shader[1], &[])]);
        report.control = Some(Ratio { ratio, low, high }.into());
        parts(&report, Style::Terminal).concat()
    }

    #[test]
    fn the_limit_is_whichever_takes_most_of_a_vertex() {
        for (shader, cause) in [
            ([0.024, 0.065], "not the shader's arithmetic, which takes at most 11% of"),
            ([0.2, 0.5], "device: the shader's arithmetic in spherical, and otherwise the fixed"),
            ([0.4, 0.7], "device: the shader's arithmetic, and not the fixed"),
        ] {
            let text = printed(shader, [1.3, 1.4, 1.5]);
            assert!(text.contains(cause) && text.contains("were detected"), "{text}");
        }
    }

    #[test]
    fn a_load_that_goes_unseen_or_reads_absurdly_fails_the_control() {
        for control in [[0.9, 1.4, 2.2], [1.0, 1.01, 1.02], [0.6, 0.7, 0.8], [3e5, 4e5, 5e5]] {
            let text = printed([0.024, 0.065], control);
            assert!(text.contains("not detected") && !text.contains("limits"), "{text}");
        }
    }

    #[test]
    fn a_driver_s_figures_are_tabled_and_its_words_stay_text() {
        let a = run("axial", 1.0, &[("Registers", 24.0), ("<b>|\x1b[2J", 2.5)]);
        let b = run("cross", 1.0, &[("Registers", 32.0)]);
        assert_eq!(
            statistics_table(&[&a, &b], Style::Markdown).unwrap(),
            "| the driver, on one corner | axial | cross |\n\
             | ------------------------- | ----: | ----: |\n\
             | Registers                 |    24 |    32 |\n\
             | &lt;b>\\|\u{fffd}\\[2J             |   2.5 |     - |\n"
        );
        assert!(!statistics_table(&[&a], Style::Terminal).unwrap().contains('\x1b'));
        assert_eq!(statistics_table(&[&run("axial", 1.0, &[])], Style::Terminal), None);
    }
}
