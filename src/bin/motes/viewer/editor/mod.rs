//! The editor: a list of an effect's parts, an inspector for one of them, and its handles on stage.

mod dialogs;
mod export;
mod inspector;
mod listing;
mod outliner;
mod stage;
#[cfg(test)]
mod tests;
mod thumbnails;
mod toolbar;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::Result;
use egui::{CentralPanel, Frame, Margin, Panel, ScrollArea, Ui};
use motes::effect::Lens;
use serde_json::json;

pub use self::{dialogs::Departure, export::Exporter};
use self::{dialogs::Dialog, thumbnails::Thumbnails};
use super::{
    document::{
        Document, Page, Synced,
        tree::{self, Tree},
    },
    explain,
    loading::{Draft, Reading},
    orbit::Orbit,
};

/// In points.
const OUTLINER_WIDTH: f32 = 176.0;
const INSPECTOR_WIDTH: f32 = 384.0;
pub const WIDTH: f32 = OUTLINER_WIDTH + INSPECTOR_WIDTH;

/// What a button or a key asks for. It is done once any field that is being typed in has given up its text.
enum Command {
    Select(Page),
    Section(usize),
    Add(&'static str, Tree),
    Duplicate(&'static str, usize),
    Delete(&'static str, usize),
    Mute(usize),
    Solo(usize),
    Undo,
    Redo,
    KeepCamera(Lens),
    /// Saves first, or under a new name if `true`, and then goes on.
    Save(bool, Sequel),
    /// Asks for a file to open.
    Browse,
    Depart(Departure),
}

/// What follows a save.
#[derive(Clone)]
enum Sequel {
    Nothing,
    Export(export::Sheet),
    Depart(Departure),
}

/// Something to tell the user.
pub enum Notice {
    /// In the terminal too.
    Lasting(String),
    /// What a drag may say in every frame.
    Fleeting(String),
}

pub struct Editor {
    pub document: Document,
    pub notices: Vec<Notice>,
    /// Of the effect on stage.
    pub loaded: Arc<Reading>,
    /// The milliseconds from the last edit to the effect's having it.
    pub latency: Option<f64>,
    /// One that the user has agreed to, or that loses nothing.
    pub departure: Option<Departure>,
    /// The last text that a drag has made, with its reading.
    dragged: Option<(Arc<str>, Arc<Reading>)>,
    /// Whether a field holds text that the document has yet to get.
    is_typing: bool,
    commands: Vec<Command>,
    dialog: Option<Dialog>,
    /// The group of an emitter's keys that shows.
    section: usize,
    shows_grid: bool,
    shows_handles: bool,
    thumbnails: Thumbnails,
    exporter: Exporter,
    /// Where new files go.
    folder: PathBuf,
}

impl Editor {
    pub fn new(source: &str, folder: &Path, exporter: Exporter) -> Self {
        Self {
            document: Document::open(source, folder),
            notices: Vec::new(),
            loaded: Arc::default(),
            latency: None,
            departure: None,
            dragged: None,
            is_typing: false,
            commands: Vec::new(),
            dialog: None,
            section: 0,
            shows_grid: true,
            shows_handles: true,
            thumbnails: Thumbnails::default(),
            exporter,
            folder: folder.to_owned(),
        }
    }

    /// Drops the document for another.
    pub fn open(&mut self, source: &str) {
        self.document = Document::open(source, &self.folder);
    }

    /// What the effect goes by: its built-in name, or its path.
    pub fn source(&self) -> String {
        let Document { builtin, path, .. } = &self.document;
        builtin.clone().unwrap_or_else(|| path.to_string_lossy().into())
    }

    /// What to play in place of the source.
    pub fn draft(&self) -> Option<Draft> {
        let it = &self.document;
        let is_new = !it.is_on_disk() && it.builtin.is_none() && it.text().is_empty();
        (it.is_touched() || is_new).then(|| Draft {
            text: it.text().clone(),
            path: it.path.clone(),
            hidden: it.hidden(),
            reading: self.dragged.clone().filter(|(text, _)| text == it.text()).map(|it| it.1),
        })
    }

    /// Follows an outside edit to the effect's file, or to one that it names.
    pub fn hear_of_save(&mut self) {
        self.thumbnails.forget_files();
        match self.document.sync() {
            Ok(Synced::Merged) => {
                self.tell(format!("{} has changed, and your unsaved edits are kept", self.source()))
            }
            Err(error) if self.document.is_touched() => self.tell(explain(error)),
            _ => {}
        }
    }

    fn tell(&mut self, notice: String) {
        self.notices.push(Notice::Lasting(notice));
    }

    /// Lays out the side of the window.
    pub fn panels(&mut self, ui: &mut Ui, orbit: &Orbit, is_open: &mut bool) {
        let frame = Frame::NONE.inner_margin(Margin::symmetric(10, 7));
        Panel::top("toolbar").frame(frame).show(ui, |ui| self.toolbar(ui, orbit, is_open));
        let list = Panel::left("outliner").exact_size(OUTLINER_WIDTH).resizable(false);
        // The margin goes inside, or the scroll bar would lie over the buttons.
        let frame = Frame::NONE.inner_margin(Margin { left: 8, right: 12, top: 6, bottom: 6 });
        list.frame(Frame::NONE).show(ui, |ui| {
            ScrollArea::vertical()
                .auto_shrink(false)
                .show(ui, |ui| frame.show(ui, |ui| self.outliner(ui)));
        });
        CentralPanel::no_frame().show(ui, |ui| self.inspector(ui));
    }

    /// Ends a frame, whether or not the panels were in it.
    pub fn finish(&mut self, ui: &Ui) {
        self.shortcuts(ui);
        self.dialogs(ui);
        self.is_typing = ui.ctx().text_edit_focused() && !self.is_asking();
        if self.is_typing && !self.commands.is_empty() {
            // The field gives up its text in the next frame.
            return ui.memory_mut(|memory| memory.stop_text_input());
        }
        for command in std::mem::take(&mut self.commands) {
            self.document.end_step();
            if let Err(error) = self.obey(command) {
                self.tell(explain(error));
            }
        }
        // So a drag is one step.
        if !ui.input(|input| input.pointer.any_down()) {
            self.document.end_step();
        }
        self.notices.extend(self.exporter.outcome().map(Notice::Lasting));
    }

    fn obey(&mut self, command: Command) -> Result<()> {
        let document = &mut self.document;
        match command {
            Command::Select(page) => document.turn_to(page),
            Command::Section(section) => self.section = section,
            Command::Add(list, item) => document.add(list, item)?,
            Command::Duplicate(list, index) => document.duplicate(list, index)?,
            Command::Delete(list, index) => document.delete(list, index)?,
            Command::Mute(emitter) => document.toggle_mute(emitter),
            Command::Solo(emitter) => document.toggle_solo(emitter),
            Command::Undo => document.undo(),
            Command::Redo => document.redo(),
            Command::KeepCamera(lens) => document.edit(|root| {
                keep_camera(&mut root["camera"], &lens);
                Ok(())
            })?,
            Command::Save(is_copy, sequel) => match self.fault() {
                Some(fault) => self.dialog = Some(Dialog::Faulty { fault, is_copy, sequel }),
                None => self.save(is_copy, sequel)?,
            },
            Command::Browse => self.ask_for_file(),
            Command::Depart(departure) => self.depart(departure),
        }
        Ok(())
    }

    /// Why the unsaved work would not load, if it would not.
    fn fault(&self) -> Option<String> {
        let document = Some(&self.document).filter(|it| it.is_unsaved())?;
        self.loaded.reread(document.text(), &document.path).err().map(|it| gist(&explain(it)))
    }

    fn save(&mut self, is_copy: bool, sequel: Sequel) -> Result<()> {
        if is_copy || self.document.builtin.is_some() {
            self.ask_for_name(sequel);
            return Ok(());
        }
        self.document.save()?;
        self.go_on(sequel)
    }

    fn go_on(&mut self, sequel: Sequel) -> Result<()> {
        self.tell(format!("saved {}", self.source()));
        match sequel {
            Sequel::Nothing => {}
            Sequel::Export(sheet) => self.exporter.start(&self.document, sheet)?,
            Sequel::Depart(departure) => self.departure = Some(departure),
        }
        Ok(())
    }

    /// Makes the change that a widget or a handle asks for. A drag never makes a good effect invalid.
    fn commit(&mut self, ui: &Ui, page: Page, mut new: Tree, parameter: Option<(String, Tree)>) {
        let Document { path, .. } = &self.document;
        let (path, before, old) =
            (path.clone(), self.document.text().clone(), self.document.on_page().clone());
        let mut judge = |text: &Arc<str>| {
            match ui.ctx().dragged_id().map(|_| self.loaded.reread(text, &path)) {
                Some(Ok(reading)) => self.dragged = Some((text.clone(), reading)),
                Some(Err(error)) if self.loaded.reread(&before, &path).is_ok() => {
                    return Err(error);
                }
                _ => {}
            }
            Ok(())
        };
        let mut attempt = |new: &Tree| {
            let change = |root: &mut Tree| {
                if let Some((name, value)) = parameter.clone() {
                    tree::put(&mut root["parameters"], &name, value);
                }
                page.replace(root, new.clone())
            };
            self.document.edit_if(change, &mut judge)
        };
        if let Err(error) = attempt(&new) {
            tree::stop_at_limits(&old, &mut new);
            _ = attempt(&new);
            self.notices.push(Notice::Fleeting(gist(&explain(error))));
        }
    }
}

/// A report's message and remedy, without its excerpt.
fn gist(report: &str) -> String {
    let remedy = report.lines().skip(1).find_map(|line| line.split_once("help: "));
    let message = report.lines().next().unwrap_or_default();
    remedy.map_or(message.to_owned(), |(_, remedy)| format!("{message}: {remedy}"))
}

/// `number` with no digit finer than `step`.
fn rounded(number: f64, step: f64) -> f64 {
    let decimals = (-step.log10()).ceil().clamp(0.0, 12.0) as usize;
    format!("{number:.decimals$}").parse::<f64>().map_or(number, |rounded| rounded + 0.0)
}

fn keep_camera(camera: &mut Tree, lens: &Lens) {
    let step = 1e-3 * lens.eye.distance(lens.target);
    let is_upright = lens.up == Lens::default().up && camera["up"].is_null();
    let vector =
        |vector: motes::glam::DVec3, step| json!(vector.to_array().map(|it| rounded(it, step)));
    tree::put(camera, "eye", vector(lens.eye, step));
    tree::put(camera, "target", vector(lens.target, step));
    tree::put(camera, "up", if is_upright { Tree::Null } else { vector(lens.up, 1e-3) });
    let height = lens.ortho_height.map(f64::from);
    tree::put(camera, "ortho_height", height.map(|height| rounded(height, 1e-3 * height)).into());
}
