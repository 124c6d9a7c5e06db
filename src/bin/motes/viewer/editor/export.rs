//! Exports a flipbook by running the command that does so, while the window plays on.

use std::{
    env,
    path::Path,
    process::Command,
    thread::{self, JoinHandle},
};

use anyhow::Result;

use crate::viewer::snapshot;

#[derive(Clone, Copy)]
pub struct Sheet {
    /// Each way.
    pub cells: u32,
    /// Of a cell, in pixels.
    pub edge: u32,
}

pub const SHEETS: [Sheet; 3] =
    [Sheet { cells: 4, edge: 128 }, Sheet { cells: 8, edge: 256 }, Sheet { cells: 16, edge: 256 }];

#[derive(Default)]
pub struct Exporter {
    /// Those of the viewer's own that the command takes too.
    flags: Vec<String>,
    running: Option<JoinHandle<String>>,
}

impl Exporter {
    pub fn new(device: Option<&str>, seed: u64) -> Self {
        let device = device.map(|device| format!("--device={device}"));
        Self {
            flags: device.into_iter().chain([format!("--seed={seed}")]).collect(),
            running: None,
        }
    }

    /// The sheet goes beside `file`, and replaces nothing.
    pub(super) fn start(&mut self, file: &Path, Sheet { cells, edge }: Sheet) -> Result<()> {
        let file = Path::new(".").join(file);
        let name = format!("{}-sheet.toml", file.file_stem().unwrap_or_default().to_string_lossy());
        let out = snapshot::free_path(file.parent().unwrap_or(&file), &name, "png");
        let mut command = Command::new(env::current_exe()?);
        command.arg("render").arg(file).arg("--out").arg(out).args(&self.flags);
        command.args([format!("--sheet={cells}x{cells}"), format!("--resolution={edge}x{edge}")]);
        self.running = Some(thread::spawn(move || match command.output() {
            Ok(output) if !output.stderr.is_empty() => {
                String::from_utf8_lossy(&output.stderr).trim().into()
            }
            Ok(output) => format!("the export has ended with {}", output.status),
            Err(error) => format!("cannot export: {error}"),
        }));
        Ok(())
    }

    pub(super) fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// What the command said, once it has ended.
    pub(super) fn outcome(&mut self) -> Option<String> {
        self.running.take_if(|thread| thread.is_finished())?.join().ok()
    }
}
