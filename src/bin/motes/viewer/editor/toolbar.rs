//! The editor's top row, and its shortcuts.

use egui::{Align, Button, Key, Label, Layout, Modifiers, Popup, PopupCloseBehavior, RichText, Ui};
use motes::Effect;

use super::{
    Command, Departure, Editor, Sequel,
    export::{OPTIONS, SHEETS},
};
use crate::viewer::{
    document::Document,
    orbit::Orbit,
    theme::{ACCENT, Named, TEXT, faint},
};

impl Editor {
    pub(super) fn toolbar(&mut self, ui: &mut Ui, orbit: &Orbit, is_open: &mut bool) {
        ui.horizontal(|ui| {
            ui.label(RichText::new("Motes").size(19.0).color(ACCENT));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let profile =
                    ui.button("Profile").on_hover_text("Timings, and how it is drawn (I)");
                *is_open &= !profile.named("profile").clicked();
                if let Some(ms) = self.latency {
                    let latency = ui.label(faint(format!("{ms:.1} ms")).small());
                    latency
                        .on_hover_text("How long the last edit took")
                        .named(format!("latency {ms:.1}"));
                }
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    let (mark, color) =
                        if self.document.is_unsaved() { (" •", ACCENT) } else { ("", TEXT) };
                    ui.add(Label::new(RichText::new(self.source() + mark).color(color)).truncate());
                });
            });
        });
        ui.add_space(2.0);
        ui.horizontal(|ui| {
            ui.menu_button("File", |ui| self.file_menu(ui)).response.named("file");
            let it = &self.document;
            for (label, hint, is_enabled, command) in [
                (
                    "Save",
                    "Ctrl S",
                    it.is_unsaved() || !it.is_on_disk(),
                    Command::Save(false, Sequel::Nothing),
                ),
                ("Undo", "Ctrl Z", it.can_undo(), Command::Undo),
                ("Redo", "Ctrl Shift Z", it.can_redo(), Command::Redo),
                (
                    "Keep camera",
                    "Make this view the effect's [camera]",
                    true,
                    Command::KeepCamera(orbit.level_lens()),
                ),
            ] {
                let button = ui.add_enabled(is_enabled, Button::new(label)).on_hover_text(hint);
                self.commands
                    .extend(button.named(label.to_lowercase()).clicked().then_some(command));
            }
            self.export_menu(ui);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.toggle_value(&mut self.shows_handles, "Handles").named("handles");
                ui.toggle_value(&mut self.shows_grid, "Grid").named("grid");
            });
        });
    }

    fn file_menu(&mut self, ui: &mut Ui) {
        if ui.button("New").named("new").clicked() {
            let path = Document::free_path(&self.folder.join("effect.toml"));
            self.commands.push(Command::Depart(Departure::Open(path.to_string_lossy().into())));
        }
        self.commands
            .extend(ui.button("Open…").named("open file").clicked().then_some(Command::Browse));
        let builtins = ui.menu_button("Open a built-in", |ui| {
            for (name, about) in Effect::builtins() {
                if ui.button(name).on_hover_text(about).named(name).clicked() {
                    self.commands.push(Command::Depart(Departure::Open(name.into())));
                }
            }
        });
        builtins.response.named("open");
        let is_toml = self.document.tree().is_object();
        if ui.add_enabled(is_toml, Button::new("Save as…")).named("save as").clicked() {
            self.commands.push(Command::Save(true, Sequel::Nothing));
        }
        if ui.button("Quit").named("quit").clicked() {
            self.commands.push(Command::Depart(Departure::Quit));
        }
    }

    fn export_menu(&mut self, ui: &mut Ui) {
        if self.exporter.is_running() {
            ui.add_enabled(false, Button::new("Exporting…"));
            return;
        }
        let button = ui.button("Export flipbook").named("export");
        let button = button.on_hover_text("Save, and draw a sheet of the emitters that show");
        Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
            for ((label, flag), is_on) in OPTIONS.into_iter().zip(&mut self.exporter.options) {
                ui.checkbox(is_on, label).named(flag);
            }
            ui.separator();
            for sheet in SHEETS {
                let label = format!("{0}×{0} frames of {1} pixels", sheet.cells, sheet.edge);
                if ui.button(label).named(format!("sheet {}", sheet.cells)).clicked() {
                    self.commands.push(Command::Save(false, Sequel::Export(sheet)));
                    ui.close();
                }
            }
        });
    }

    pub(super) fn shortcuts(&mut self, ui: &Ui) {
        if self.is_asking() || ui.ctx().dragged_id().is_some() {
            return;
        }
        let (control, shift) = (Modifiers::COMMAND, Modifiers::COMMAND | Modifiers::SHIFT);
        let is_typing = ui.ctx().text_edit_focused();
        for (modifiers, key, command) in [
            (shift, Key::S, Command::Save(true, Sequel::Nothing)),
            (control, Key::S, Command::Save(false, Sequel::Nothing)),
            (control, Key::O, Command::Browse),
            (shift, Key::Z, Command::Redo),
            (control, Key::Y, Command::Redo),
            (control, Key::Z, Command::Undo),
        ] {
            // A text field has an undo of its own.
            if (matches!(key, Key::S | Key::O) || !is_typing)
                && ui.input_mut(|input| input.consume_key(modifiers, key))
            {
                self.commands.push(command);
            }
        }
    }
}
