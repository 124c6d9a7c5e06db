//! The questions that keep work from being lost.

use std::path::Path;

use egui::{Button, Id, Key, Modal, RichText, TextEdit, Ui};

use super::{Command, Editor, Sequel};
use crate::viewer::{
    document::Document,
    explain,
    theme::{ACCENT, Named, faint},
};

/// A way of leaving the document.
#[derive(Clone)]
pub enum Departure {
    Quit,
    /// For this built-in name or path.
    Open(String),
}

pub enum Dialog {
    Unsaved(Departure),
    SaveAs { name: String, problem: String, sequel: Sequel },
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

impl Editor {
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

    pub(super) fn dialogs(&mut self, ui: &Ui) {
        match self.dialog.take() {
            Some(Dialog::Unsaved(departure)) => self.unsaved(ui, departure),
            Some(Dialog::SaveAs { name, problem, sequel }) => {
                self.save_as(ui, name, problem, sequel)
            }
            None => self.clash(ui),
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

    fn save_as(&mut self, ui: &Ui, mut name: String, mut problem: String, sequel: Sequel) {
        let own = self.document.path.clone();
        let mut is_entered = false;
        let answer = ask(ui, "Save as a new file", &["Save", "Cancel"], |ui| {
            ui.horizontal(|ui| {
                let field =
                    ui.add(TextEdit::singleline(&mut name).desired_width(260.0)).named("file name");
                is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
                ui.label(".toml");
            });
            let path = std::path::absolute(&own).unwrap_or_default();
            ui.label(faint(format!("in {}", path.parent().unwrap_or(&path).display())));
            if !problem.is_empty() {
                ui.colored_label(ACCENT, &problem);
            }
        });
        if answer == Some(0) || is_entered {
            let file = format!("{}.toml", name.trim().trim_end_matches(".toml"));
            problem = if file == ".toml" || Path::new(&file).components().count() > 1 {
                "give a name with no folder, since the effect's paths start from this one".into()
            } else if let Err(error) = self.document.save_as(own.with_file_name(file)) {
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
