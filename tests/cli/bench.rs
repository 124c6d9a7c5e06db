//! `motes bench`: what it reports and refuses. No test depends on how long a frame takes.

use serde_json::{Value, json};

use crate::support::{FLAT_CAMERA, Folder, assert_mentions, expect};

/// Each particle is a square of 2×2 pixels, with a light of 1/64 in red.
pub const SQUARES: &str = r#"
[[emitter]]
shape = { ball = { radius = 5 } }
burst = 100
lifetime = 100
size = 2
color = [0.015625, 0, 0, 1]
texture = "square"
blend = "add"
"#;

pub fn squares() -> Folder {
    Folder::with_effect(&format!("{FLAT_CAMERA}{SQUARES}"))
}

fn bench(flags: &str) -> String {
    format!("bench e.toml --resolution 16x16 --frames 3 --warmup 1 {flags}")
}

pub fn column(rows: &Value, field: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[field].clone()).collect()
}

pub fn assert_red(run: &Value, expected: f64) {
    let red = run["total_light"][0].as_f64().unwrap();
    assert!((red / expected - 1.0).abs() < 0.05, "{red} is not {expected} in {run}");
}

pub fn text(folder: &Folder, name: &str) -> String {
    String::from_utf8(folder.read(name)).unwrap()
}

#[test]
fn each_rasteriser_is_reported_with_its_picture() {
    let folder = squares();
    let printed = folder.ok(&bench("--validate --json r.json --image last.exr"));
    let report = folder.json("r.json");
    assert_mentions(
        &printed,
        &[report["device"]["name"].as_str().unwrap(), "auto (", "ns/vertex", "dispatches"],
    );
    assert_eq!(printed.contains("is a CPU"), report["device"]["type"] == "cpu");
    assert_eq!((&report["schema"], &report["validation"]), (&json!(1), &json!(true)));
    assert_eq!(report["clock"], "device");
    assert_eq!(column(&report["runs"], "raster"), json!(["auto", "quads", "compute"]));

    for run in report["runs"].as_array().unwrap() {
        assert_eq!((&run["particles"], &run["visible"]), (&json!(100), &json!(100)));
        assert_eq!((&run["effect"], &run["resolution"]), (&json!("e"), &json!([16, 16])));
        assert_red(run, 100.0 * 4.0 / 64.0);
        for clock in ["frame_ms", "wall_ms"] {
            let mut samples: Vec<f64> =
                serde_json::from_value(run[clock]["samples"].clone()).unwrap();
            samples.sort_by(f64::total_cmp);
            assert_eq!((samples.len(), &run[clock]["median"]), (3, &json!(samples[1])));
        }
        assert!(run["passes"]["simulate"]["median"].is_f64() && run["ns_per_particle"].is_f64());
        assert_eq!(run["ns_per_vertex"].is_f64(), run["drawn_by"] == "quads");
        assert!(["dispatches", "barriers"].iter().all(|count| run[count].as_u64() > Some(0)));
        assert!(run["memory_bytes"].as_u64().unwrap() >= 100 * 32);
    }
    let red = folder.exr("last.exr").pixels().map(|pixel| f64::from(pixel[0])).sum();
    assert_red(&report["runs"][2], red);
}

/// Layers that fill a 16 m view and add up to 0.25, in steps too fine for 16 bits from 0.125 on.
pub const DIM_LAYERS: &str = "[[emitter]]\nburst = 5000\nlifetime = 1e6\nsize = 20
    texture = 'square'\ncolor = [1, 1, 1, 0.00005]\nblend = 'add'";

#[test]
fn auto_keeps_dim_light_and_forced_quads_say_what_they_lose() {
    let folder = Folder::with_effect(&format!("{FLAT_CAMERA}{DIM_LAYERS}"));
    let printed = folder.ok(&bench("--json r.json"));
    let runs = &folder.json("r.json")["runs"];
    for kept in [&runs[0], &runs[2]] {
        assert_red(kept, 0.25 * 256.0);
        assert!(kept["light_lost"].is_null());
    }
    let lost = runs[1]["light_lost"].as_f64().unwrap();
    assert_red(&runs[1], (1.0 - lost) * 0.25 * 256.0);
    assert!(lost > 0.45, "{lost}");
    assert_mentions(&printed, &[&format!("e, quads: {:.0}% of the light is lost", 100.0 * lost)]);
    assert!(!squares().ok(&bench("--raster quads")).contains("is lost"));
}

#[test]
fn a_sweep_runs_every_combination() {
    let folder = squares();
    let printed = folder.ok(&bench("--raster quads --count 0,50 --size 2,4 --json r.json"));
    assert_eq!(printed.matches("Nothing shows in e, count 0").count(), 2);
    let runs = &folder.json("r.json")["runs"];
    assert_eq!(column(runs, "particles"), json!([0, 0, 50, 50]));
    assert_eq!(column(runs, "size"), json!([2.0, 4.0, 2.0, 4.0]));
    assert!(runs[0]["ns_per_particle"].is_null() && runs[0]["ns_per_vertex"].is_null());
    assert_red(&runs[2], 50.0 * 4.0 / 64.0);
    assert_red(&runs[3], 50.0 * 16.0 / 64.0);
}

#[test]
fn every_expansion_draws_the_same_light_and_has_its_vertices_counted() {
    let folder = squares();
    folder.ok(&bench("--raster quads --expansion all --json r.json"));
    let runs = &folder.json("r.json")["runs"];
    assert_eq!((&runs[1]["expansion"], &runs[1]["vertices"]), (&json!("six-vertex"), &json!(600)));
    for run in runs.as_array().unwrap() {
        assert_red(run, 100.0 * 4.0 / 64.0);
        assert!((300..=600).contains(&run["vertices"].as_u64().unwrap()), "{run}");
    }
}

#[test]
fn a_steady_effect_is_timed_once_it_is_full() {
    let folder = Folder::with_effect("[[emitter]]\nrate = 60\nlifetime = 2\nblend = 'add'");
    folder.ok(&bench("--raster quads --json r.json"));
    let particles = folder.json("r.json")["runs"][0]["particles"].as_u64().unwrap();
    assert!((119..=121).contains(&particles), "{particles}");
}

#[test]
#[cfg(unix)]
fn a_name_stays_text_in_every_export() {
    let (folder, name) = (Folder::new(), "=1+1,<b>|*x*&");
    folder.write(&format!("{name}.toml"), SQUARES);
    let flags =
        "--raster quads --resolution 16x16 --frames 1 --csv r.csv --markdown r.md --svg r.svg";
    folder.ok(&format!("bench {name}.toml {flags}"));

    let mut csv = csv::Reader::from_path(folder.path("r.csv")).unwrap();
    let heading = csv.headers().unwrap().iter().collect::<Vec<_>>().join(" ");
    assert_mentions(&heading, &["tuning", "dispatches barriers"]);
    assert_eq!(csv.records().next().unwrap().unwrap()[0], format!("'{name}"));
    assert_mentions(&text(&folder, "r.md"), &[r"| =1+1,&lt;b>\|\*x\*&amp;, quads |"]);
    assert_mentions(&text(&folder, "r.svg"), &["=1+1,&lt;b&gt;|*x*&amp;, quads"]);
}

/// The first schema's fields for `e.toml`, as any later release must still read them.
fn baseline(device: &Value, ms: f64) -> Value {
    json!({
        "schema": 1, "version": "0.1.0", "validation": false, "warmup": 1, "frames": 9,
        "device": device, "a_later_field": true,
        "runs": [{
            "effect": "e", "count": 100, "size": null, "blend": "add", "billboard": "view-plane",
            "resolution": [16, 16], "raster": "quads", "expansion": "trimmed", "basis": "compute",
            "half_resolution": false, "exact_corners": false, "seed": 0,
            "particles": 100, "total_light": [6.25, 0, 0],
            "frame_ms": { "median": ms, "samples": vec![ms; 9] },
        }],
    })
}

#[test]
#[ignore = "slow"]
fn a_baseline_fails_a_regression_and_refuses_what_it_cannot_judge() {
    let folder = squares();
    folder.ok(&bench("--raster quads --json r.json"));
    let device = &folder.json("r.json")["device"];
    let against = |baseline: &Value, status| {
        folder.write("old.json", &baseline.to_string());
        let flags = "--resolution 16x16 --frames 9 --warmup 1 --raster quads --baseline old.json";
        let (out, error) = expect(status, &mut folder.motes(&format!("bench e.toml {flags}")));
        out + &error
    };
    // No frame is anywhere near either of these.
    assert_mentions(&against(&baseline(device, 1e30), 0), &["faster"]);
    assert_mentions(&against(&baseline(device, 1e-30), 1), &["a regression in 1 of 1"]);

    for (field, value, complaint) in [
        ("/device/name", json!("another"), "different device"),
        ("/runs/0/resolution", json!([32, 16]), r#"resolution "32x16", not "16x16""#),
        ("/runs/0/total_light", json!([9, 0, 0]), "different picture"),
        ("/clock", json!("host"), "another clock"),
        ("/schema", json!(2), "newer release"),
        ("/runs", json!("none"), "not JSON from"),
    ] {
        let mut changed = baseline(device, 1e30);
        changed["clock"] = json!("device");
        *changed.pointer_mut(field).unwrap() = value;
        assert_mentions(&against(&changed, 1), &[complaint]);
    }
}

#[test]
fn a_baseline_is_renewed_only_by_a_run_that_passes() {
    let folder = squares();
    folder.ok(&bench("--raster quads --json r.json"));
    let device = &folder.json("r.json")["device"];
    let run = "bench e.toml --resolution 16x16 --frames 9 --warmup 1 --raster quads \
               --baseline old.json --json ./old.json";
    let unbeatable = baseline(device, 1e-30).to_string();
    folder.write("old.json", &unbeatable);
    assert_mentions(&folder.fails(1, run), &["a regression"]);
    assert_eq!(text(&folder, "old.json"), unbeatable);

    folder.write("old.json", &baseline(device, 1e30).to_string());
    folder.ok(run);
    assert!(folder.json("old.json")["runs"][0]["frame_ms"]["median"].as_f64().unwrap() < 1e29);
    let error = folder.fails(2, &bench("--baseline old.json --csv old.json"));
    assert_mentions(&error, &["it is the baseline"]);
}

#[test]
#[ignore = "slow"]
fn a_tuning_is_recorded_and_a_baseline_must_share_it() {
    let folder = squares();
    folder.ok(&bench("--raster quads --json own.json"));
    let report = folder.json("own.json");
    let is_cpu = report["device"]["type"] == "cpu";
    let [own, other] = if is_cpu { ["cpu", "gpu"] } else { ["gpu", "cpu"] };
    assert_eq!(report["tuning"], own);

    let printed = folder.ok(&bench(&format!("--raster compute --tuning {other} --json r.json")));
    assert_mentions(&printed, &["not this device's own"]);
    assert_eq!(folder.json("r.json")["tuning"], other);
    assert_red(&folder.json("r.json")["runs"][0], 100.0 * 4.0 / 64.0);
    let error = folder.fails(1, &bench("--raster compute --baseline r.json"));
    assert_mentions(&error, &["different tuning", &format!("give --tuning {other}")]);

    // The first release recorded none, and ran with the device's own.
    let mut old: Value = serde_json::from_str(include_str!("bench-0.1.0.json")).unwrap();
    old["device"] = report["device"].clone();
    folder.write("old.json", &old.to_string());
    let against = "--raster quads,compute --baseline old.json --tolerance 1000000000 --tuning";
    assert_mentions(&folder.ok(&bench(&format!("{against} {own}"))), &["against the baseline"]);
    assert_mentions(&folder.fails(1, &bench(&format!("{against} {other}"))), &["different tuning"]);
}

#[test]
fn the_bandwidth_of_a_copy_is_measured() {
    let folder = squares();
    let printed = folder.ok(&bench("--raster quads --bandwidth --validate --json r.json"));
    assert_mentions(&printed, &["copy GB/s", "share %"]);
    let rate = folder.json("r.json")["device"]["copy_bytes_per_second"].as_f64().unwrap();
    assert!((1e7..1e14).contains(&rate), "{rate}");
}

#[test]
fn mistakes_are_refused_before_a_device_is_opened() {
    let folder = squares();
    for (status, flags, complaint) in [
        (2, "--count 1,000,000", "write a million as 1M"),
        (2, "--billboard spherical,sperical", "did you mean `spherical`"),
        (2, "--tuning tpu", "cpu, gpu"),
        (2, "--frames 0", "--frames"),
        (1, "--svg none/r.svg", "create the folder"),
        (1, "--image r.bmp", ".png"),
        (1, "--baseline none.json", "none.json"),
        (1, "--count 10,900M", "limit"),
    ] {
        let command = format!("bench e.toml --device none --json r.json {flags}");
        assert_mentions(&folder.fails(status, &command), &[complaint]);
    }
    assert_eq!(folder.names(), ["e.toml"]);
}
