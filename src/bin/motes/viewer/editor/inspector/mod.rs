//! A widget for every key of the page that is open. The schema says what they are.
//!
//! Each widget changes a plain value in place, and returns whether it has. Null is a key that the
//! file does not state.

mod assets;
mod color;
mod curve;
mod groups;
mod numbers;
mod rows;

use std::path::Path;

use egui::{Button, Frame, Margin, RichText, ScrollArea, Ui};

use super::{Command, Editor, outliner, thumbnails::Thumbnails};
use crate::viewer::{
    document::{
        Page, folder_of,
        form::{Key, ROOT, keys_under},
        tree::{self, Tree, name_of},
    },
    theme::{ACCENT, FAINT, Named, TEXT, faint},
};

/// The groups of an emitter's keys, each with its first. The rest follow in the order of the fields,
/// so a new key joins its neighbours.
pub const SECTIONS: [(&str, &str); 12] = [
    ("Place", "name"),
    ("Births", "burst"),
    ("Movement", "lifetime"),
    ("Collisions", "colliders"),
    ("Look", "size"),
    ("Texture", "texture"),
    ("Lighting", "lighting"),
    ("Mesh", "mesh"),
    ("Facing", "billboard"),
    ("Strips", "trail"),
    ("Bounds", "bounds"),
    ("Code", "code"),
];

fn sections() -> impl Iterator<Item = (&'static str, &'static [Key])> {
    let title = |key: &Key| SECTIONS.iter().find(|(_, first)| *first == key.name).map(|it| it.0);
    let groups = keys_under("emitter").chunk_by(move |_, next| title(next).is_none());
    groups.map(move |keys| (title(&keys[0]).unwrap_or("Other"), keys))
}

/// What the widgets of a page share.
struct Inspector<'a> {
    /// The whole file.
    root: &'a Tree,
    page: Page,
    /// From which its paths start.
    folder: &'a Path,
    thumbnails: &'a mut Thumbnails,
    /// One that a key has been made to name, with its default.
    new_parameter: Option<(String, Tree)>,
    /// The way from the page to the value that is being laid out, such as `forces.0.strength`.
    path: String,
    /// How far its row is indented.
    depth: u8,
}

impl Editor {
    pub(super) fn inspector(&mut self, ui: &mut Ui) {
        let margin = Frame::NONE.inner_margin(Margin { left: 10, right: 12, top: 8, bottom: 4 });
        let (page, mut value) = (self.document.page(), self.document.on_page().clone());
        if !margin.show(ui, |ui| self.heading(ui)).inner {
            return;
        }
        let mut inspector = Inspector {
            root: self.document.tree(),
            page,
            folder: folder_of(&self.document.path),
            thumbnails: &mut self.thumbnails,
            new_parameter: None,
            path: String::new(),
            depth: 0,
        };
        let contents = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing = [3.0, 4.0].into();
            let (has_changed, key) = match page {
                Page::Item(list, index) => {
                    let section = sections().nth(self.section).filter(|_| list == "emitter");
                    let keys = section.map_or(keys_under(list), |(_, keys)| keys);
                    (inspector.keys(ui, keys, &mut value), format!("{list}[{index}]"))
                }
                Page::Key(name) => {
                    let key = ROOT.iter().find(|key| key.name == name);
                    (
                        key.is_some_and(|key| inspector.entry(ui, key.into(), &mut value)),
                        name.into(),
                    )
                }
            };
            for warning in
                self.loaded.warnings.iter().filter(|warning| warning.key.starts_with(&key))
            {
                ui.add_space(6.0);
                let text = format!("⚠ {}: {}", warning.message, warning.remedy).replace('`', "");
                ui.label(RichText::new(text).small().color(ACCENT));
            }
            has_changed
        };
        let area = ScrollArea::vertical().id_salt((page, self.section)).auto_shrink(false);
        if area.show(ui, |ui| ui.push_id(page, |ui| margin.show(ui, contents).inner).inner).inner {
            let parameter = inspector.new_parameter;
            self.commit(ui, page, value, parameter);
        }
    }

    /// Returns whether there is anything to inspect.
    fn heading(&mut self, ui: &mut Ui) -> bool {
        let (page, value) = (self.document.page(), self.document.on_page());
        let title = match page {
            _ if !self.document.tree().is_object() => {
                ui.label(faint("This file is not valid TOML, so it cannot be edited here."));
                return false;
            }
            Page::Item(..) if !value.is_object() => {
                ui.label(faint("Start with + Add, beside EMITTERS."));
                return false;
            }
            Page::Item(list, index) => outliner::title(list, index, value),
            Page::Key(key) => key.into(),
        };
        ui.add(egui::Label::new(RichText::new(title).size(16.0)).truncate());
        if let Page::Item("emitter", _) = page {
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing = [2.0, 2.0].into();
                for (index, (title, keys)) in sections().enumerate() {
                    let is_used = keys.iter().any(|key| !value[&key.name].is_null());
                    let is_open = index == self.section;
                    let color = if is_used || is_open { TEXT } else { FAINT };
                    let tab =
                        ui.add(Button::selectable(is_open, RichText::new(title).color(color)));
                    if tab.named(format!("tab {}", title.to_lowercase())).clicked() {
                        self.commands.push(Command::Section(index));
                    }
                }
            });
        }
        ui.separator();
        true
    }
}

impl Inspector<'_> {
    /// Lays out what lies at `step` from here.
    fn within<R>(
        &mut self,
        ui: &mut Ui,
        step: &str,
        lay_out: impl FnOnce(&mut Self, &mut Ui) -> R,
    ) -> R {
        let length = self.path.len();
        self.path.extend([if length == 0 { "" } else { "." }, step]);
        let outcome = ui.push_id(step, |ui| lay_out(self, ui)).inner;
        self.path.truncate(length);
        outcome
    }

    /// What scripts call one of this value's widgets.
    fn name(&self, part: &str) -> String {
        format!("{} {part}", self.path)
    }

    /// `value`, or the default of the parameter that it names.
    fn resolve<'a>(&'a self, value: &'a Tree) -> &'a Tree {
        tree::resolve(self.root, value)
    }

    /// Those that this page's emitter could be a sub-emitter of.
    fn other_emitters(&self) -> impl Iterator<Item = &str> {
        let emitters = tree::items(&self.root["emitter"]).iter().enumerate();
        emitters
            .filter(|&(index, _)| self.page != Page::Item("emitter", index))
            .filter_map(|(_, it)| name_of(it))
    }
}
