//! `motes compare`: what it reports and draws. No test depends on how long a frame takes.

use image::{GenericImageView, RgbaImage};
use serde_json::json;

use crate::{
    bench::{assert_red, column, squares, text},
    support::assert_mentions,
};

const SMALL: &str = "--effect e.toml --resolution 16x16 --warmup 1 --json r.json";

#[test]
fn two_modes_get_a_ratio_of_each_cost_with_each_basis() {
    let folder = squares();
    let printed = folder.ok(&format!("compare view-space Spherical {SMALL} --frames 3 --validate"));
    let verdict = printed.lines().last().unwrap();
    assert!(verdict.starts_with("spherical against view-space: "), "{verdict}");
    assert_mentions(verdict.split(';').next().unwrap(), &["for each vertex"]);

    let report = folder.json("r.json");
    let (runs, ratios) = (&report["runs"], &report["ratios"]);
    assert_eq!(column(runs, "basis"), json!(["vertex", "vertex", "compute", "compute"]));
    assert_eq!(column(runs, "billboard"), json!(["view-space", "spherical"].repeat(2)));
    assert_eq!(column(runs, "expansion"), json!(vec!["indexed"; 4]));
    assert_eq!(column(runs, "particles"), json!(vec![100; 4]));
    runs.as_array().unwrap().iter().for_each(|run| assert_red(run, 100.0 * 4.0 / 64.0));

    let metrics = ["ns_per_vertex", "ns_per_particle", "frame_ms"];
    let all = [&["shader_ns_per_vertex"], &metrics[..], &metrics[..]].concat();
    assert_eq!(column(ratios, "metric"), json!(all));
    assert!(runs[2]["shader_ns_per_vertex"].is_null(), "it is of the vertex basis alone");
    for (found, metric) in ratios.as_array().unwrap().iter().zip(all) {
        let first = if found["basis"] == "vertex" { 0 } else { 2 };
        let [a, b] = [0, 1].map(|mode| {
            let cost = &runs[first + mode][metric];
            cost.get("median").unwrap_or(cost).as_f64().unwrap()
        });
        let [low, ratio, high] = ["low", "ratio", "high"].map(|key| found[key].as_f64().unwrap());
        assert!((ratio * a / b - 1.0).abs() < 1e-9 && low <= ratio && ratio <= high, "{found}");
    }
}

/// Were its two turns lifted out of the loop, `world-aligned` would cost what `view-plane` does.
/// It has several times the instructions, so this leaves noise a wide margin.
#[test]
fn work_on_the_camera_alone_counts_toward_each_vertex() {
    let folder = squares();
    folder.ok(&format!("compare view-plane world-aligned {SMALL} --frames 9 --basis vertex"));
    let found = &folder.json("r.json")["ratios"][0];
    assert_eq!(found["metric"], "shader_ns_per_vertex");
    assert!(found["ratio"].as_f64().unwrap() > 1.5, "{found}");
}

#[test]
fn one_frame_cannot_detect_the_control_so_nothing_is_claimed_of_the_arithmetic() {
    let folder = squares();
    let flags = "--frames 1 --basis vertex --tuning gpu --csv r.csv --markdown r.md";
    let printed = folder.ok(&format!("compare view-space cross {SMALL} {flags}"));
    for page in [printed, text(&folder, "r.md")] {
        assert_mentions(&page, &["not detected", "unknown", "no finding for each vertex's"]);
    }
    let report = folder.json("r.json");
    assert_eq!((&report["control"]["detected"], &report["tuning"]), (&json!(false), &json!("gpu")));
    let figure = report["runs"][1]["shader_ns_per_vertex"].as_f64().unwrap();
    let mut csv = csv::Reader::from_path(folder.path("r.csv")).unwrap();
    let place = csv.headers().unwrap().iter().position(|name| name == "shader_ns_per_vertex");
    let cell: f64 = csv.records().last().unwrap().unwrap()[place.unwrap()].parse().unwrap();
    assert!((cell / figure - 1.0).abs() < 1e-9, "{cell} is not {figure}");
}

#[test]
fn the_sheet_shows_which_modes_differ() {
    let folder = squares();
    let modes = "view-plane view-space spherical";
    folder.ok(&format!("compare {modes} {SMALL} --frames 1 --basis compute --image sheet.png"));
    let sheet = folder.png("sheet.png");
    let (width, title) = (sheet.width() / 3, sheet.height() / 8);
    let panels =
        |top, height| [0, 1, 2].map(|i| sheet.view(i * width, top, width, height).to_image());
    let unlike = |a: &RgbaImage, b: &RgbaImage| {
        let count = a.pixels().zip(b.pixels()).filter(|(a, b)| a[1].abs_diff(b[1]) > 32).count();
        count as f64 / f64::from(a.width() * a.height())
    };
    let [plane, space, spherical] = panels(title, sheet.height() - title);
    assert!(unlike(&plane, &space) < 0.001 && unlike(&plane, &spherical) > 0.03);
    let [plane, space, _] = panels(0, title);
    assert!(unlike(&plane, &space) > 0.01, "each panel has its own name");
}

#[test]
fn one_mode_or_an_unknown_one_is_a_wrong_command_line() {
    let folder = squares();
    assert_mentions(&folder.fails(2, "compare spherical"), &["two or more modes"]);
    assert_mentions(&folder.fails(2, "compare axial sperical"), &["did you mean `spherical`"]);
}
