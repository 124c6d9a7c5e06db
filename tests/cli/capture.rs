//! `motes capture`, held to what RenderDoc itself finds when it replays the file.

use std::process::Command;

use serde::Deserialize;

use crate::support::{Folder, assert_mentions, expect};

/// What `replay.py` prints.
#[derive(Debug, Deserialize)]
struct Replay {
    actions: Vec<Action>,
    /// The names of the buffers and images.
    resources: Vec<String>,
    /// The sum of red over the picture at the end of the frame.
    red: f64,
}

/// A dispatch or a draw.
#[derive(Debug, Deserialize)]
struct Action {
    label: String,
    call: String,
    pipeline: String,
    source: String,
}

impl Replay {
    /// Captures 500 particles, and checks what holds for every capture.
    fn of(flags: &str) -> Self {
        let folder = Folder::new();
        let scene = format!("haze --count 500 --size 1 --resolution 64x64 {flags}");
        folder.ok(&format!("capture {scene} --time 0.5 --out a.rdc"));
        assert_eq!(folder.names(), ["a.rdc"]);
        // Debian's module is for Debian's own Python.
        let mut python = Command::new("/usr/bin/python3");
        python
            .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/replay.py"))
            .arg(folder.path("a.rdc"));
        let replay: Self = serde_json::from_str(&expect(0, &mut python).0).unwrap();

        // RenderDoc calls what has no name `Buffer 12`, `2D Image 34` and so on.
        let is_named = |name: &str| name.starts_with(char::is_lowercase);
        assert!(replay.resources.len() > 4, "{:?}", replay.resources);
        assert!(replay.resources.iter().all(|name| is_named(name)), "{:?}", replay.resources);
        for Action { label, call, pipeline, source } in &replay.actions {
            assert!(!label.is_empty() && is_named(pipeline), "{call} under `{label}`: {pipeline}");
            assert_mentions(source, &["#version", "void main()"]);
        }

        folder.ok(&format!("render {scene} --time {} --out a.exr", 0.5 + 1.0 / 60.0));
        let red: f64 = folder.exr("a.exr").pixels().map(|pixel| f64::from(pixel[0])).sum();
        assert!((replay.red / red - 1.0).abs() < 0.01, "{} for {red}", replay.red);
        replay
    }

    fn has(&self, label: &str, call: &str, shader: &str) -> bool {
        let file = format!("{}/shaders/{shader}", env!("CARGO_MANIFEST_DIR"));
        let source = std::fs::read_to_string(file).unwrap();
        self.actions.iter().any(|action| {
            action.label == label && action.call.contains(call) && action.source.contains(&source)
        })
    }
}

#[test]
fn a_capture_replays_with_its_labels_names_and_source() {
    let replay = Replay::of("");
    assert!(replay.has("/simulate", "Dispatch", "simulate/simulate.comp"));
    assert!(replay.has("/sort", "Dispatch", "kernels/rank.comp"));
    assert!(replay.has("/draw/quads", "Indirect", "render/quad.vert"));
}

#[test]
#[ignore = "slow"]
fn a_capture_of_the_compute_rasteriser_replays() {
    let replay = Replay::of("--raster compute");
    assert!(replay.has("/tiles", "Dispatch", "render/tiles.comp"));
    assert!(replay.has("/draw/composite", "Draw", "render/composite.vert"));
}

#[test]
fn a_capture_that_cannot_be_made_says_why() {
    let folder = Folder::new();
    let mut without = folder.motes("capture --out a.rdc");
    let (_, error) = expect(1, without.env("VK_LOADER_LAYERS_DISABLE", "*RENDERDOC*"));
    assert_mentions(&error, &["install the package `renderdoc`", "https://renderdoc.org"]);
    assert_mentions(&folder.fails(2, "capture --out a.png"), &[".rdc"]);
    assert_mentions(&folder.fails(1, "capture --out missing/a.rdc"), &["create the folder"]);
    assert_mentions(&folder.fails(1, "capture dusk --out a.rdc"), &["`dust`"]);
    assert!(folder.names().is_empty());
}
