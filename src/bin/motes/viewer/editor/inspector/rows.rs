//! A key's row: its label, its widget, and the button that removes it.

use egui::{Align, Button, Label, Layout, RichText, Sense, TextEdit, Ui, vec2};

use super::{Inspector, numbers};
use crate::viewer::{
    document::{
        Page,
        form::{Form, Key, is_name},
        free_name, parse,
        tree::{self, Tree},
    },
    theme::{ACCENT, FAINT, Named, TEXT},
};

const LABEL_WIDTH: f32 = 122.0;
const INDENT: f32 = 10.0;
pub const ROW_HEIGHT: f32 = 20.0;
/// Of a button that holds one sign.
pub const SIGN_WIDTH: f32 = 18.0;

/// A place for a value: a key, or an item of a list.
#[derive(Clone, Copy)]
pub struct Slot<'a> {
    pub name: &'a str,
    pub about: &'a str,
    pub form: &'a Form,
    pub default: &'a Tree,
    pub is_required: bool,
}

impl<'a> From<&'a Key> for Slot<'a> {
    fn from(Key { name, about, form, default, is_required }: &'a Key) -> Self {
        Self { name, about, form, default, is_required: *is_required }
    }
}

impl<'a> Slot<'a> {
    /// One within this, which cannot be left empty.
    pub fn part(self, name: &'a str, form: &'a Form) -> Self {
        Self { name, form, default: &Tree::Null, is_required: true, ..self }
    }

    /// Whether it can hold nothing at all.
    pub fn is_optional(self) -> bool {
        !self.is_required && self.default.is_null()
    }
}

/// Gives `value` the `new` one, if there is one.
pub fn set(value: &mut Tree, new: Option<impl Into<Tree>>) -> bool {
    new.map(|new| *value = new.into()).is_some()
}

pub fn sign(ui: &mut Ui, sign: &str, is_on: bool) -> egui::Response {
    let text = RichText::new(sign).color(if is_on { ACCENT } else { FAINT });
    ui.spacing_mut().button_padding.x = 1.0;
    ui.add_sized([SIGN_WIDTH, ROW_HEIGHT], Button::new(text).frame_when_inactive(false))
}

/// Lays out from left to right in a cell of that width.
pub fn cell<R>(ui: &mut Ui, width: f32, lay_out: impl FnOnce(&mut Ui) -> R) -> R {
    let (size, layout) = (vec2(width.max(0.0), ROW_HEIGHT), Layout::left_to_right(Align::Center));
    let (area, _) = ui.allocate_exact_size(size, Sense::hover());
    lay_out(&mut ui.new_child(egui::UiBuilder::new().max_rect(area).layout(layout)))
}

/// A button as wide as there is room, which opens a menu.
pub fn menu<R>(
    ui: &mut Ui,
    name: String,
    label: &str,
    items: impl FnOnce(&mut Ui) -> Option<R>,
) -> Option<R> {
    let button =
        Button::new(label).right_text("⏷").truncate().min_size(vec2(ui.available_width(), 0.0));
    let (button, items) = egui::containers::menu::MenuButton::from_button(button)
        .ui(ui, |ui| egui::ScrollArea::vertical().max_height(420.0).show(ui, items).inner);
    button.named(name);
    items?.inner
}

/// The value of the choice that is clicked. Each has a label and a hint.
pub fn choose<'a>(
    ui: &mut Ui,
    present: &str,
    choices: impl IntoIterator<Item = (&'a str, &'a str, Tree)>,
) -> Option<Tree> {
    let mut chosen = None;
    for (label, hint, value) in choices {
        let is_present = is_name(present, label);
        let item = ui.selectable_label(is_present, label).named(format!("choice {label}"));
        let item = if hint.is_empty() { item } else { item.on_hover_text(hint.replace('`', "")) };
        chosen = chosen.or((item.clicked() && !is_present).then_some(value));
    }
    chosen
}

/// Returns the new text once the typing has ended.
pub fn text_field(ui: &mut Ui, name: String, text: &str) -> Option<String> {
    let id = ui.id().with(&name);
    let mut typed = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_else(|| text.to_owned());
    let field = ui
        .add(TextEdit::singleline(&mut typed).id(id.with("field")).desired_width(f32::INFINITY))
        .named(name);
    if field.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, typed.clone()));
    }
    let is_escaped = ui.input(|input| input.key_pressed(egui::Key::Escape));
    (field.lost_focus() && !is_escaped && typed != text).then_some(typed)
}

impl Inspector<'_> {
    pub fn keys(&mut self, ui: &mut Ui, keys: &[Key], table: &mut Tree) -> bool {
        let mut has_changed = false;
        for key in keys {
            let mut value = table[&key.name].clone();
            if self.entry(ui, key.into(), &mut value) {
                tree::put(table, &key.name, value);
                has_changed = true;
            }
        }
        has_changed
    }

    /// The row of `slot`, and those of its parts.
    pub fn entry(&mut self, ui: &mut Ui, slot: Slot, value: &mut Tree) -> bool {
        self.labelled(ui, slot, value, |this, ui, shown, is_stated| {
            this.label(ui, slot, shown, is_stated)
        })
    }

    pub fn labelled(
        &mut self,
        ui: &mut Ui,
        slot: Slot,
        value: &mut Tree,
        label: impl FnOnce(&mut Self, &mut Ui, &mut Tree, bool) -> bool,
    ) -> bool {
        self.within(ui, slot.name, |this, ui| {
            let is_stated = !value.is_null();
            let mut shown = if is_stated { value.take() } else { slot.default.clone() };
            let (mut has_changed, mut is_removed) = (false, false);
            ui.horizontal(|ui| {
                let indent = this.indent();
                ui.add_space(indent);
                has_changed |=
                    cell(ui, LABEL_WIDTH - indent, |ui| label(this, ui, &mut shown, is_stated));
                has_changed |= cell(ui, ui.available_width() - SIGN_WIDTH - 3.0, |ui| {
                    ui.visuals_mut().widgets.inactive.fg_stroke.color =
                        if is_stated { TEXT } else { FAINT };
                    this.head(ui, slot, &mut shown)
                });
                if is_stated && !slot.is_required {
                    let (mark, hint) = if slot.is_optional() {
                        ("×", "Remove")
                    } else {
                        ("↺", "Back to the default")
                    };
                    is_removed = sign(ui, mark, false)
                        .on_hover_text(hint)
                        .named(this.name("remove"))
                        .clicked();
                }
            });
            if !shown.is_null() && tree::reference(&shown).is_none() {
                this.depth += 1;
                has_changed |= this.body(ui, slot, &mut shown);
                this.depth -= 1;
            }
            let is_emptied =
                has_changed && shown == *slot.default && (shown.is_array() || shown.is_object());
            *value = if is_removed || is_emptied || !(is_stated || has_changed) {
                Tree::Null
            } else {
                shown
            };
            has_changed || is_removed
        })
    }

    pub fn indent(&self) -> f32 {
        INDENT * f32::from(self.depth)
    }

    fn label(&mut self, ui: &mut Ui, slot: Slot, value: &mut Tree, is_stated: bool) -> bool {
        let text =
            RichText::new(slot.name.replace('_', " ")).color(if is_stated { TEXT } else { FAINT });
        let label =
            Label::new(text).truncate().show_tooltip_when_elided(false).sense(Sense::click());
        let takes_parameter =
            self.page != Page::Key("parameters") && numbers::is_quantity(slot.form, value);
        let hint = if takes_parameter { "\nRight-click to tie it to a parameter." } else { "" };
        let label = ui.add(label).named(self.name("label")).on_hover_ui(|ui| {
            ui.label(RichText::new(slot.name).monospace().color(ACCENT));
            ui.label(slot.about.replace('`', "") + hint);
        });
        let mut chosen = None;
        if takes_parameter {
            label.context_menu(|ui| chosen = self.parameters(ui, slot.name, value));
        }
        set(value, chosen.map(|name| format!("${name}")))
    }

    /// The menu of those that a key can name. Returns the one that is picked.
    fn parameters(&mut self, ui: &mut Ui, key: &str, value: &Tree) -> Option<String> {
        let parameters = &self.root["parameters"];
        let names = parameters.as_object().into_iter().flat_map(|table| table.keys());
        let picked = names
            .filter(|name| ui.button(format!("${name}")).named(format!("choice ${name}")).clicked())
            .last();
        if ui.button("New parameter").named("new parameter").clicked() {
            let stem = if key.starts_with(char::is_alphabetic) { key } else { "value" };
            // Code has the parameters in scope, so the key's own name might be one of GLSL's.
            let name = free_name(&format!("{stem}_1"), |name| !parameters[name].is_null());
            return Some(self.new_parameter.insert((name, value.clone())).0.clone());
        }
        picked.cloned()
    }

    /// The widget within the row.
    pub fn head(&mut self, ui: &mut Ui, slot: Slot, value: &mut Tree) -> bool {
        let (name, text) = (self.path.clone(), value.as_str().unwrap_or_default().to_owned());
        let is_free_text = matches!(slot.form, Form::Text | Form::Asset(_));
        match slot.form {
            _ if !is_free_text && tree::reference(value).is_some() => {
                let tie = Button::new(RichText::new(text).color(ACCENT))
                    .truncate()
                    .min_size(vec2(ui.available_width(), 0.0));
                let tie = ui.add(tie).on_hover_text("It follows this parameter. Click to free it.");
                let default = self.resolve(value).clone();
                set(
                    value,
                    tie.named(name)
                        .clicked()
                        .then(|| if default.is_null() { slot.form.seed() } else { default }),
                )
            }
            Form::Kinds(kinds) => self.kind(ui, kinds, value),
            Form::Asset(asset) => self.asset(ui, asset, value),
            Form::Choice(names) => {
                let choices = names.iter().map(|name| (name.as_str(), "", name.as_str().into()));
                set(
                    value,
                    menu(ui, name, if value.is_null() { "none" } else { &text }, |ui| {
                        choose(ui, &text, choices)
                    }),
                )
            }
            Form::Text if self.path.starts_with("spawn_on") => {
                let choices = self.other_emitters().map(|name| (name, "", name.into()));
                set(value, menu(ui, name, &text, |ui| choose(ui, "", choices)))
            }
            Form::Text => set(
                value,
                text_field(ui, name, &text).map(|text| {
                    if text.is_empty() && slot.is_optional() { Tree::Null } else { text.into() }
                }),
            ),
            form if value.is_null() => {
                set(value, ui.button("+ add").named(name).clicked().then(|| form.seed()))
            }
            Form::Flag => {
                let mut is_on = value.as_bool().unwrap_or_default();
                set(value, ui.checkbox(&mut is_on, "").named(name).changed().then_some(is_on))
            }
            Form::Number { is_whole } => numbers::number(ui, name, slot.about, *is_whole, value),
            Form::Vector(length) => self.vector(ui, slot, *length, value),
            Form::Size => self.size(ui, slot, value),
            Form::Color => self.color(ui, slot, value),
            Form::Value => self.parameter(ui, slot, value),
            Form::Range(quantity) => self.range(ui, slot, quantity, value),
            Form::Curve(quantity) => self.curve_presets(ui, quantity, value),
            Form::Table(_) | Form::Tuple(..) => self.fold(ui, slot, value),
            Form::List(item) => self.add_item(ui, item, value),
            Form::Map(item) => self.add_entry(ui, item, value),
            Form::Either(forms) => self.either(ui, slot, forms, value),
            Form::Unknown => {
                let typed = text_field(ui, name, &tree::literal(value));
                set(
                    value,
                    typed
                        .and_then(|typed| Some(parse(&format!("it = {typed}")).ok()?["it"].take())),
                )
            }
        }
    }

    /// The rows beneath it.
    pub fn body(&mut self, ui: &mut Ui, slot: Slot, value: &mut Tree) -> bool {
        match slot.form {
            Form::Range(quantity) => self.ends(ui, slot, quantity, value),
            Form::Curve(quantity) => self.curve(ui, slot, quantity, value),
            Form::Asset(asset) => self.file_keys(ui, asset, value),
            Form::Kinds(kinds) => self.content(ui, slot, kinds, value),
            Form::Table(keys) => self.is_unfolded(ui) && self.keys(ui, keys, value),
            Form::Tuple(_, item) => {
                self.is_unfolded(ui) && self.items(ui, slot.part("", item), value)
            }
            Form::List(item) => {
                self.items(ui, Slot { is_required: false, ..slot.part("", item) }, value)
            }
            Form::Map(item) => {
                self.entries(ui, Slot { is_required: false, ..slot.part("", item) }, value)
            }
            Form::Either(forms) => {
                let form = forms.iter().find(|form| form.fits(value));
                form.is_some_and(|form| self.body(ui, Slot { form, ..slot }, value))
            }
            _ => false,
        }
    }
}
