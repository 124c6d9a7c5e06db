//! The list of an effect's emitters, lights and other parts.

use egui::{Align, Button, Layout, Response, RichText, Ui, vec2};
use serde_json::json;

use super::{Command, Editor};
use crate::viewer::{
    document::{
        PRESETS, Page,
        form::{Form, ROOT},
        tree::{self, Tree, name_of},
    },
    theme::{FAINT, Named, TEXT, caption},
};

const ROW_HEIGHT: f32 = 21.0;

/// What the list and the inspector call an item.
pub fn title(list: &str, index: usize, item: &Tree) -> String {
    let kind = match list {
        "light" if !item["direction"].is_null() => "sun",
        "light" if !item["position"].is_null() => "lamp",
        "light" => "ambient",
        _ => list,
    };
    name_of(item).map_or_else(|| format!("{kind} {}", index + 1), str::to_owned)
}

fn changes(list: &'static str, index: usize) -> [(&'static str, Command); 2] {
    [("Duplicate", Command::Duplicate(list, index)), ("Delete", Command::Delete(list, index))]
}

impl Editor {
    pub(super) fn outliner(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
        let is_list = |form: &Form| matches!(form, Form::List(_));
        for key in ROOT.iter().filter(|key| is_list(&key.form)) {
            self.list(ui, &key.name);
            ui.add_space(10.0);
        }
        ui.label(caption("SCENE"));
        for key in ROOT.iter().filter(|key| !is_list(&key.form)) {
            let is_open = self.document.page() == Page::Key(&key.name);
            let is_used = !self.document.tree()[&key.name].is_null();
            let color = if is_used || is_open { TEXT } else { FAINT };
            self.row(
                ui,
                Page::Key(&key.name),
                RichText::new(&key.name).color(color),
                ui.available_width(),
            );
        }
    }

    fn list(&mut self, ui: &mut Ui, list: &'static str) {
        let count = self.document.items(list).len();
        ui.horizontal(|ui| {
            ui.label(caption(format!("{}S", list.to_uppercase())));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.menu_button("+ Add", |ui| self.presets(ui, list))
                    .response
                    .named(format!("add {list}"));
            });
        });
        for index in 0..count {
            let size = vec2(ui.available_width(), ROW_HEIGHT);
            // There may be thousands.
            if !ui.is_rect_visible(egui::Rect::from_min_size(ui.cursor().min, size)) {
                ui.allocate_space(size);
                continue;
            }
            ui.push_id((list, index), |ui| ui.horizontal(|ui| self.item(ui, list, index)));
        }
        if let Page::Item(own, index) = self.document.page()
            && own == list
            && index < count
        {
            ui.add_space(2.0);
            ui.horizontal(|ui| {
                let width = (ui.available_width() - 2.0) / 2.0;
                for (label, command) in changes(list, index) {
                    let button =
                        ui.add_sized([width, 18.0], Button::new(RichText::new(label).small()));
                    self.commands
                        .extend(button.named(label.to_lowercase()).clicked().then_some(command));
                }
            });
        }
    }

    fn presets(&mut self, ui: &mut Ui, list: &'static str) {
        let blank = [json!({})];
        let presets = Some(tree::items(&PRESETS[list])).filter(|all| !all.is_empty());
        for preset in presets.unwrap_or(&blank) {
            let name = name_of(preset).unwrap_or(list);
            if ui.button(name).named(format!("preset {name}")).clicked() {
                let mut item = preset.clone();
                if list != "emitter" {
                    tree::put(&mut item, "name", Tree::Null);
                }
                self.commands.push(Command::Add(list, item));
            }
        }
    }

    fn item(&mut self, ui: &mut Ui, list: &'static str, index: usize) {
        let (item, is_emitter) = (&self.document.items(list)[index], list == "emitter");
        let indent = if item["spawn_on"].is_null() { "" } else { "  › " };
        let text = RichText::new(format!("{indent}{}", title(list, index, item))).color(TEXT);
        let text =
            if is_emitter && self.document.is_hidden(index) { text.strikethrough() } else { text };
        let room = ui.available_width() - if is_emitter { 44.0 } else { 0.0 };
        self.row(ui, Page::Item(list, index), text, room).context_menu(|ui| {
            let clicked =
                changes(list, index).into_iter().filter(|(label, _)| ui.button(*label).clicked());
            self.commands.extend(clicked.map(|(_, command)| command));
        });
        let switches = [
            ("S", "solo", self.document.is_soloed(index), Command::Solo(index)),
            ("M", "mute", self.document.is_muted(index), Command::Mute(index)),
        ];
        for (letter, name, is_on, command) in switches.into_iter().filter(|_| is_emitter) {
            let letter = RichText::new(letter).small().color(if is_on { TEXT } else { FAINT });
            ui.spacing_mut().button_padding.x = 2.0;
            let switch = ui.add_sized([20.0, ROW_HEIGHT], Button::selectable(is_on, letter));
            let switch = switch
                .on_hover_text(format!("{name}, which is not saved"))
                .named(format!("{name} {index}"));
            self.commands.extend(switch.clicked().then_some(command));
        }
    }

    fn row(&mut self, ui: &mut Ui, page: Page, text: RichText, width: f32) -> Response {
        let button =
            Button::selectable(page == self.document.page(), text).right_text("").truncate();
        let name = match page {
            Page::Item(list, index) => format!("{list} {index}"),
            Page::Key(key) => format!("page {key}"),
        };
        let row = ui.add_sized([width, ROW_HEIGHT], button).named(name);
        self.commands.extend(row.clicked().then_some(Command::Select(page)));
        row
    }
}
