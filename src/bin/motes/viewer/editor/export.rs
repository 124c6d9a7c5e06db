//! Exports a flipbook by running the command that does so, while the window plays on.

use std::{
    env,
    io::Write,
    path,
    process::Command,
    thread::{self, JoinHandle},
};

use anyhow::{Context, Result, ensure};

use crate::{
    output::Output,
    viewer::{
        document::{Document, tree::name_of},
        explain,
    },
};

#[derive(Clone, Copy)]
pub struct Sheet {
    /// Each way.
    pub cells: u32,
    /// Of a cell, in pixels.
    pub edge: u32,
}

pub const SHEETS: [Sheet; 3] =
    [Sheet { cells: 4, edge: 128 }, Sheet { cells: 8, edge: 256 }, Sheet { cells: 16, edge: 256 }];

/// Each label, and its flag.
pub const OPTIONS: [(&str, &str); 4] = [
    ("trim faint outskirts", "--trim"),
    ("seamless loop", "--loop"),
    ("six-way maps", "--six-way"),
    ("motion vectors", "--motion-vectors"),
];

#[derive(Default)]
pub struct Exporter {
    /// Which of the [`OPTIONS`] are on.
    pub(super) options: [bool; OPTIONS.len()],
    /// Those of the viewer's own that the command takes too.
    flags: Vec<String>,
    running: Option<JoinHandle<Result<String>>>,
}

/// The flags that leave out what the editor hides.
pub fn mutes(document: &Document) -> impl Iterator<Item = String> {
    document.hidden().into_iter().map(|index| match name_of(&document.items("emitter")[index]) {
        Some(name) => format!("--mute={name}"),
        None => format!("--mute={}", index + 1),
    })
}

impl Exporter {
    pub fn new(device: Option<&str>, seed: u64) -> Self {
        let device = device.map(|device| format!("--device={device}"));
        Self {
            flags: device.into_iter().chain([format!("--seed={seed}")]).collect(),
            ..Self::default()
        }
    }

    /// The sheet goes beside the document's file, with an effect that plays it. Neither replaces anything.
    pub(super) fn start(
        &mut self,
        document: &Document,
        Sheet { cells, edge }: Sheet,
    ) -> Result<()> {
        let file = path::absolute(&document.path)?;
        let (folder, stem) =
            file.parent().zip(file.file_stem()).context("the effect has no file")?;
        let entries = Vec::from_iter(folder.read_dir()?.flatten().map(|it| it.file_name()));
        let is_free =
            |name: &String| !entries.iter().any(|it| it.to_string_lossy().starts_with(name));
        let mut names =
            (1_u64..).map(|number| format!("{}-sheet-{number}", stem.to_string_lossy()));
        let name = names.find(is_free).unwrap_or_default();
        let player = Output::create_new(&folder.join(format!("{name}.toml")))?;

        let mut command = Command::new(env::current_exe()?);
        command.current_dir(folder).arg("render").arg(&file).arg(format!("--out={name}.png"));
        command.args([format!("--sheet={cells}x{cells}"), format!("--resolution={edge}x{edge}")]);
        let chosen = OPTIONS.into_iter().zip(self.options).filter(|&(_, is_on)| is_on);
        command.args(chosen.map(|((_, flag), _)| flag)).args(&self.flags);
        command.args(mutes(document));
        self.running = Some(thread::spawn(move || {
            let output = command.output().context("cannot export")?;
            let said = String::from_utf8_lossy(&output.stderr).trim().to_owned();
            ensure!(output.status.success(), "the export has failed. {said}");
            player.finish(|file| Ok(file.write_all(&output.stdout)?))?;
            Ok(format!("{said}\n{name}.toml plays it."))
        }));
        Ok(())
    }

    pub(super) fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// What the command said, once it has ended.
    pub(super) fn outcome(&mut self) -> Option<String> {
        self.running
            .take_if(|thread| thread.is_finished())?
            .join()
            .ok()
            .map(|said| said.unwrap_or_else(explain))
    }
}
