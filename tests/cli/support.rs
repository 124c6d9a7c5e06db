//! A folder of its own for each test, and the command run in it.

use std::{fs, path::PathBuf, process::Command};

use image::{Rgba32FImage, RgbaImage};

pub const MOTES: &str = env!("CARGO_BIN_EXE_motes");

/// Hides every Vulkan driver from the loader.
pub const NO_DRIVER: [(&str, &str); 2] =
    [("VK_DRIVER_FILES", "none"), ("VK_ICD_FILENAMES", "none")];

/// With `--resolution 16x16`, a metre is a pixel.
pub const FLAT_CAMERA: &str = "[camera]\northo_height = 16\n";

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// One that holds `effect` as `e.toml`.
    pub fn with_effect(effect: &str) -> Self {
        let folder = Self::new();
        folder.write("e.toml", effect);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> serde_json::Value {
        serde_json::from_slice(&self.read(name)).unwrap()
    }

    pub fn png(&self, name: &str) -> RgbaImage {
        image::open(self.path(name)).unwrap().into_rgba8()
    }

    pub fn exr(&self, name: &str) -> Rgba32FImage {
        image::open(self.path(name)).unwrap().into_rgba32f()
    }

    /// All that it holds, in order.
    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// `motes` with these arguments, which are split at spaces.
    pub fn motes(&self, arguments: &str) -> Command {
        let mut command = Command::new(MOTES);
        command.current_dir(self.0.path()).args(arguments.split_whitespace());
        command
    }

    /// Runs a command that must succeed, and returns its standard output.
    pub fn ok(&self, arguments: &str) -> String {
        expect(0, &mut self.motes(arguments)).0
    }

    /// Runs a command that must end with `status`, and returns its standard error.
    pub fn fails(&self, status: i32, arguments: &str) -> String {
        expect(status, &mut self.motes(arguments)).1
    }

    /// Renders an effect at 32×32 into `a.exr`, and returns its counts.
    pub fn stats(&self, arguments: &str) -> serde_json::Value {
        self.ok(&format!("render {arguments} --resolution 32x32 --out a.exr --stats s.json"));
        self.json("s.json")
    }

    /// Renders `e.toml` at 16×16.
    pub fn render(&self, arguments: &str) {
        self.ok(&format!("render e.toml --resolution 16x16 {arguments}"));
    }
}

/// Runs a command that must end with `status`, and returns its standard output and error.
pub fn expect(status: i32, command: &mut Command) -> (String, String) {
    let output = command.output().unwrap();
    let [out, error] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    assert_eq!(output.status.code(), Some(status), "{command:?}\n{out}\n{error}");
    (out, error)
}

#[track_caller]
pub fn assert_mentions(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "no `{phrase}` in:\n{text}");
    }
}
