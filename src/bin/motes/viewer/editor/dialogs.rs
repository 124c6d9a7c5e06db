//! The questions that keep work from being lost.

use std::{path::PathBuf, sync::Arc};

use egui::{
    Button, Id, Key, Modal, RichText, ScrollArea, TextEdit, Ui,
    text::{CCursor, CCursorRange},
};

use super::{Command, Editor, Sequel, listing::Listing};
use crate::viewer::{
    document::{Document, folder_of},
    explain,
    theme::{ACCENT, Named, faint},
};

const BROWSER: &str = "folders";

/// A way of leaving the document.
#[derive(Clone)]
pub enum Departure {
    Quit,
    /// For this built-in name or path.
    Open(String),
}

pub enum Dialog {
    Unsaved(Departure),
    /// What is about to be saved would not load.
    Faulty {
        fault: String,
        is_copy: bool,
        sequel: Sequel,
    },
    SaveAs {
        name: String,
        problem: String,
        sequel: Sequel,
    },
    Open,
}

/// Returns the index of the answer. The first is the safe one.
fn ask(ui: &Ui, title: &str, answers: &[&str], body: impl FnOnce(&mut Ui)) -> Option<usize> {
    let modal = Modal::new(Id::new("dialog")).show(ui.ctx(), |ui| {
        ui.set_max_width((ui.ctx().content_rect().width() - 40.0).clamp(60.0, 400.0));
        ui.spacing_mut().item_spacing.y = 10.0;
        ui.label(RichText::new(title).size(16.0).color(ACCENT));
        body(ui);
        let buttons = ui.horizontal_wrapped(|ui| {
            let mut is_clicked = |(index, answer): (usize, &&str)| {
                let button =
                    Button::new(*answer).selected(index == 0).min_size([72.0, 24.0].into());
                ui.add(button).named(format!("answer {}", answer.to_lowercase())).clicked()
            };
            answers.iter().enumerate().filter(|&it| is_clicked(it)).last()
        });
        buttons.inner.map(|(index, _)| index)
    });
    let is_escaped = ui.input(|input| input.key_pressed(Key::Escape));
    modal.inner.or(answers.iter().position(|&answer| is_escaped && answer == "Cancel"))
}

/// The folders and the effects around the document. Returns the effect that is clicked too.
fn browse(ui: &mut Ui, document: &Document) -> (Arc<Listing>, Option<String>) {
    let contents = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing = [4.0, 4.0].into();
        let folder = folder_of(&document.path);
        let listing =
            Listing::browse(ui, Id::new(BROWSER), folder, |extension| extension == "toml");
        let is_clicked = |name: &&String| {
            ui.selectable_label(false, *name).named(format!("choice {name}")).clicked()
        };
        let clicked = listing.files.iter().filter(is_clicked).last().cloned();
        (listing, clicked)
    };
    // Of one size, so that the buttons stay put.
    let height = (ui.ctx().content_rect().height() - 200.0).clamp(40.0, 240.0);
    let area = ScrollArea::vertical().auto_shrink(false).max_height(height);
    area.min_scrolled_height(height).show(ui, contents).inner
}

impl Editor {
    /// For the window's own button. Returns whether it can close at once. If not, the next frames see to it.
    pub fn close(&mut self) -> bool {
        self.commands.push(Command::Depart(Departure::Quit));
        !self.document.is_unsaved() && !self.is_typing
    }

    /// Leaves at once, or asks first if that would lose work.
    pub fn depart(&mut self, departure: Departure) {
        match self.document.is_unsaved() {
            true => self.dialog = Some(Dialog::Unsaved(departure)),
            false => self.departure = Some(departure),
        }
    }

    pub fn is_asking(&self) -> bool {
        self.dialog.is_some() || self.document.clash.is_some()
    }

    pub(super) fn ask_for_name(&mut self, sequel: Sequel) {
        let path = Document::free_path(&self.document.path);
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into();
        self.dialog = Some(Dialog::SaveAs { name, problem: String::new(), sequel });
    }

    pub(super) fn ask_for_file(&mut self) {
        self.dialog = Some(Dialog::Open);
    }

    pub(super) fn dialogs(&mut self, ui: &Ui) {
        match self.dialog.take() {
            Some(Dialog::Unsaved(departure)) => self.unsaved(ui, departure),
            Some(Dialog::SaveAs { name, problem, sequel }) => {
                self.save_as(ui, name, problem, sequel)
            }
            Some(Dialog::Faulty { fault, is_copy, sequel }) => {
                self.faulty(ui, fault, is_copy, sequel)
            }
            Some(Dialog::Open) => self.pick_file(ui),
            None => self.clash(ui),
        }
        if self.dialog.is_none() {
            Listing::forget(ui.ctx(), Id::new(BROWSER));
        }
    }

    fn unsaved(&mut self, ui: &Ui, departure: Departure) {
        let body =
            |ui: &mut Ui| _ = ui.label(format!("{} has edits that are not saved.", self.source()));
        match ask(ui, "Save your work?", &["Save", "Discard", "Cancel"], body) {
            Some(0) => self.commands.push(Command::Save(false, Sequel::Depart(departure))),
            Some(1) => self.departure = Some(departure),
            Some(_) => {}
            None => self.dialog = Some(Dialog::Unsaved(departure)),
        }
    }

    fn faulty(&mut self, ui: &Ui, fault: String, is_copy: bool, sequel: Sequel) {
        let body = |ui: &mut Ui| _ = ui.label(fault.replace('`', ""));
        match ask(ui, "This effect will not load", &["Cancel", "Save anyway"], body) {
            Some(0) => {}
            Some(_) => self.save(is_copy, sequel).unwrap_or_else(|error| self.tell(explain(error))),
            None => self.dialog = Some(Dialog::Faulty { fault, is_copy, sequel }),
        }
    }

    fn pick_file(&mut self, ui: &Ui) {
        let mut picked = None;
        let answer = ask(ui, "Open an effect", &["Cancel"], |ui| {
            let (listing, clicked) = browse(ui, &self.document);
            picked = clicked.map(|name| self.document.path.with_file_name(listing.way_to(&name)));
        });
        match picked {
            Some(path) => self.depart(Departure::Open(path.to_string_lossy().into())),
            None => self.dialog = answer.is_none().then_some(Dialog::Open),
        }
    }

    fn save_as(&mut self, ui: &Ui, mut name: String, mut problem: String, sequel: Sequel) {
        let (mut is_entered, mut way) = (false, PathBuf::new());
        let answer = ask(ui, "Save as a new file", &["Save", "Cancel"], |ui| {
            let (listing, clicked) = browse(ui, &self.document);
            clicked.into_iter().for_each(|file| name = file.trim_end_matches(".toml").into());
            ui.horizontal(|ui| {
                let mut edit = TextEdit::singleline(&mut name).desired_width(340.0).show(ui);
                let field = edit.response.response.named("file name");
                is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
                if ui.memory(|memory| memory.focused().is_none()) && !is_entered {
                    let all = [0, name.chars().count()].map(CCursor::new);
                    edit.state.cursor.set_char_range(Some(CCursorRange::two(all[0], all[1])));
                    edit.state.store(ui.ctx(), field.id);
                    field.request_focus();
                }
                ui.label(".toml");
            });
            way = listing.way_to(&format!("{}.toml", name.trim().trim_end_matches(".toml")));
            if !problem.is_empty() {
                ui.colored_label(ACCENT, &problem);
            }
        });
        if answer == Some(0) || is_entered {
            problem = if way.extension().is_none() {
                "give it a name".into()
            } else if let Err(error) = self.document.save_as(self.document.path.with_file_name(way))
            {
                explain(error)
            } else {
                return self.go_on(sequel).unwrap_or_else(|error| self.tell(explain(error)));
            };
        }
        self.dialog = (answer != Some(1)).then_some(Dialog::SaveAs { name, problem, sequel });
    }

    fn clash(&mut self, ui: &Ui) {
        let Some(clash) = &self.document.clash else { return };
        let body = |ui: &mut Ui| {
            ui.label(match &clash.keys[..] {
                [] => {
                    "It is not valid TOML, so your unsaved edits cannot be joined with it.".into()
                }
                keys => format!(
                    "Your unsaved edits change {} too.",
                    keys[..keys.len().min(6)].join(", ")
                ),
            });
            ui.label(faint(
                "Nothing is written until you save, and Undo brings back the side that gives way.",
            ));
        };
        let title = format!("{} has changed", self.source());
        match ask(ui, &title, &["Save mine as…", "Keep mine", "Take the file's"], body) {
            Some(0) => self.ask_for_name(Sequel::Nothing),
            Some(answer) => self.document.settle(answer == 1),
            None => {}
        }
    }
}
