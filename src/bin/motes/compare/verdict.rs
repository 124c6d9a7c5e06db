//! What a comparison shows, in a table and in a line.

use super::shaders;
use crate::bench::{
    report::{Comparison, Metric, Report},
    table::Style,
};

/// All that `compare` prints.
pub fn page(report: &Report, style: Style) -> String {
    let control_held = report.control.is_some_and(|control| control.detected);
    // Each row ends with its frame, the one metric that is never missing.
    let groups = report.ratios.split_inclusive(|ratio| ratio.metric == Metric::Frame);
    let rows = groups.map(|group| {
        let Comparison { a, b, basis, .. } = group[0];
        let cells = Metric::ALL.map(|metric| {
            let found = group.iter().find(|ratio| ratio.metric == metric);
            match found {
                None => "-".into(),
                Some(_) if metric == Metric::Shader && !control_held => "unknown".into(),
                Some(found) => found.ratio.to_string(),
            }
        });
        [&[format!("{b} over {a}, basis {basis}")], &cells[..]].concat()
    });
    let heading =
        ["ratio [95% interval]", "the arithmetic", "each vertex", "each particle", "the frame"];
    let mut parts = vec![report.preamble(style), report.frame_table(style)];
    parts.extend(shaders::parts(report, style));
    parts.push(style.table(&heading, rows));

    let mut modes = Vec::new();
    for Comparison { b, .. } in &report.ratios {
        if !modes.contains(b) {
            modes.push(b);
            let ratios: Vec<_> = report.ratios.iter().filter(|ratio| ratio.b == *b).collect();
            parts.push(verdict(&ratios, control_held) + "\n");
        }
    }
    parts.join("\n")
}

/// One line on one pair of modes. Each cost is taken with the basis under which modes differ in
/// it, and the frame with the default basis.
fn verdict(ratios: &[&Comparison], control_held: bool) -> String {
    let costs = [
        (Metric::Shader, "vertex", "for each vertex's arithmetic"),
        (Metric::Vertex, "vertex", "for each vertex"),
        (Metric::Particle, "compute", "for each particle"),
        (Metric::Frame, "compute", "for the frame"),
    ];
    let clauses = costs.into_iter().filter_map(|(metric, basis, what)| {
        let measured = ratios.iter().filter(|ratio| ratio.metric == metric);
        let Comparison { basis, ratio, .. } = measured.min_by_key(|ratio| ratio.basis != basis)?;
        let cost = if metric == Metric::Shader && !control_held {
            "no finding".into()
        } else if ratio.is_measurable() {
            format!("{ratio} the cost")
        } else if ratio.is_vague() {
            "too much noise to tell".into()
        } else {
            "no measurable difference".into()
        };
        Some(format!("{cost} {what} (basis {basis})"))
    });
    format!("{} against {}: {}.", ratios[0].b, ratios[0].a, clauses.collect::<Vec<_>>().join("; "))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::statistics::Ratio;

    #[test]
    fn the_verdict_leads_with_the_vertex_and_claims_only_what_was_measured() {
        let ratios = [
            ("compute", Metric::Vertex, [1.0, 0.99, 1.01]),
            ("compute", Metric::Particle, [1.2, 0.6, 2.4]),
            ("compute", Metric::Frame, [1.02, 1.01, 1.03]),
            ("vertex", Metric::Shader, [2.7, 2.6, 2.8]),
            ("vertex", Metric::Vertex, [1.25, 1.2, 1.3]),
            ("vertex", Metric::Frame, [1.1, 1.05, 1.15]),
        ]
        .map(|(basis, metric, [ratio, low, high])| {
            let ratio = Ratio { ratio, low, high };
            Comparison { a: "view-space", b: "spherical", basis, metric, ratio }
        });
        let rest = "for each vertex's arithmetic (basis vertex); 1.25× [1.20, 1.30] the cost for \
                    each vertex (basis vertex); too much noise to tell for each particle (basis \
                    compute); no measurable difference for the frame (basis compute).";
        for (control_held, lead) in [(true, "2.70× [2.60, 2.80] the cost"), (false, "no finding")]
        {
            let line = verdict(&ratios.each_ref(), control_held);
            assert_eq!(line, format!("spherical against view-space: {lead} {rest}"));
        }
    }
}
