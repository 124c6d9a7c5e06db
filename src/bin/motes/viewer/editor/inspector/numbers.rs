//! Numbers, vectors, sizes and ranges.

use egui::{DragValue, Key, Slider, SliderClamping, Ui};
use serde_json::json;

use super::{
    Inspector,
    rows::{ROW_HEIGHT, SIGN_WIDTH, Slot, cell, set, sign},
};
use crate::viewer::{
    document::{
        form::Form,
        tree::{self, Tree},
    },
    editor::rounded,
    theme::{Named, faint},
};

const NUMBER: Form = Form::Number { is_whole: false };

/// The first of these phrases in a key's description gives its unit, and what a point of a slow drag adds.
const UNITS: [(&str, &str, f64); 9] = [
    ("m/s²", " m/s²", 0.01),
    ("m/s", " m/s", 0.01),
    ("in degrees a second", "°/s", 0.5),
    ("degrees", "°", 0.5),
    ("born each second", " /s", 0.2),
    ("a second", " /s", 0.02),
    ("metres", " m", 0.002),
    ("seconds", " s", 0.005),
    ("stops", "", 0.02),
];

/// Whether a parameter can stand for it.
pub fn is_quantity(form: &Form, value: &Tree) -> bool {
    let is_plain = !value.is_null() && !value.is_object() && !tree::literal(value).contains('$');
    is_plain
        && matches!(
            form,
            Form::Number { .. } | Form::Vector(_) | Form::Size | Form::Color | Form::Range(_)
        )
}

/// With four significant digits at most.
fn shown(number: f64) -> String {
    match number.abs() {
        1e5.. => format!("{:e}", format!("{number:.2e}").parse().unwrap_or(number)),
        size => rounded(number, (size * 1e-3).max(1e-6)).to_string(),
    }
}

/// A number as people type it: with its `unit` or not, with a decimal comma, or as `1_000` or `5k`.
fn typed(text: &str, unit: &str) -> Option<f64> {
    let text = text.trim().trim_end_matches(unit.trim()).replace(',', ".").replace(['_', ' '], "");
    let (digits, factor) = [("k", 1e3), ("K", 1e3), ("M", 1e6)]
        .into_iter()
        .find_map(|(suffix, factor)| Some((text.strip_suffix(suffix)?, factor)))
        .unwrap_or((&text, 1.0));
    digits.parse().ok().map(|number: f64| number * factor).filter(|number| number.is_finite())
}

/// A box that fills the width. A drag changes a large number faster, and a click is to type one.
pub fn number(ui: &mut Ui, name: String, about: &str, is_whole: bool, value: &mut Tree) -> bool {
    let about = about.to_lowercase();
    let unit = UNITS.into_iter().find(|(phrase, ..)| about.contains(phrase)).filter(|_| !is_whole);
    let (_, unit, least) = unit.unwrap_or(("", "", if is_whole { 0.1 } else { 0.005 }));
    let old = value.as_f64().unwrap_or_default();
    let (mut number, speed) = (old, (0.01 * old.abs()).max(least));
    let width = ui.available_width();
    (ui.spacing_mut().interact_size, ui.spacing_mut().button_padding.x) =
        ([width, ROW_HEIGHT].into(), 2.0);
    // egui would take the text after all, in the frame that follows an Escape.
    let id = ui.id().with("escaped");
    let was_escaped = ui.data_mut(|data| data.remove_temp::<()>(id)).is_some();
    if ui.input(|input| input.key_pressed(Key::Escape)) {
        ui.data_mut(|data| data.insert_temp(id, ()));
    }
    let drag = DragValue::new(&mut number)
        .speed(speed)
        .suffix(if width > 72.0 { unit } else { "" })
        .update_while_editing(false)
        .custom_formatter(|number, _| shown(number))
        // What is only shown is not to be rounded by that.
        .custom_parser(|text| typed(text, unit).filter(|_| text != shown(old) && !was_escaped));
    ui.add(drag).named(name);
    set(value, (number != old).then(|| if is_whole { number.round() } else { number }))
}

impl Inspector<'_> {
    /// Side by side, in equal cells.
    fn parts(&mut self, ui: &mut Ui, slot: Slot, parts: Vec<(String, &mut Tree)>) -> bool {
        let count = parts.len() as f32;
        let width = (ui.available_width() - ui.spacing().item_spacing.x * (count - 1.0)) / count;
        let mut has_changed = false;
        for (name, part) in parts {
            let slot = slot.part(&name, &NUMBER);
            has_changed |=
                cell(ui, width, |ui| self.within(ui, &name, |this, ui| this.head(ui, slot, part)));
        }
        has_changed
    }

    pub fn vector(&mut self, ui: &mut Ui, slot: Slot, length: usize, value: &mut Tree) -> bool {
        if !value.is_array() {
            *value = vec![0.0; length].into();
        }
        let numbers = value.as_array_mut().into_iter().flatten().enumerate();
        self.parts(ui, slot, numbers.map(|(axis, number)| (axis.to_string(), number)).collect())
    }

    /// One number while the edges are linked.
    pub fn size(&mut self, ui: &mut Ui, slot: Slot, value: &mut Tree) -> bool {
        let is_linked = !value.is_array();
        let has_changed = cell(ui, ui.available_width() - SIGN_WIDTH - 3.0, |ui| match is_linked {
            true => number(ui, self.path.clone(), slot.about, false, value),
            false => self.vector(ui, slot, 2, value),
        });
        let link = sign(ui, "=", is_linked)
            .on_hover_text("One number for every edge")
            .named(self.name("link"));
        let other = link
            .clicked()
            .then(|| if is_linked { json!([value, value]) } else { value[0].clone() });
        set(value, other) || has_changed
    }

    /// A number has a slider, which runs to four times what it first was.
    pub fn parameter(&mut self, ui: &mut Ui, slot: Slot, value: &mut Tree) -> bool {
        let is_color =
            ["color", "colour", "tint"].iter().any(|it| slot.name.to_lowercase().contains(it));
        let form = match &*value {
            Tree::Bool(_) => Form::Flag,
            Tree::Array(numbers) if numbers.len() == 2 || (numbers.len() == 3 && !is_color) => {
                Form::Vector(numbers.len())
            }
            Tree::Array(_) | Tree::String(_) => Form::Color,
            _ => {
                let (mut amount, id) = (value.as_f64().unwrap_or_default(), ui.id().with("span"));
                let known = ui
                    .data(|data| data.get_temp::<f64>(id))
                    .filter(|it| (amount / it).abs() <= 1.0);
                let span = known.unwrap_or(if amount == 0.0 { 1.0 } else { 4.0 * amount });
                ui.data_mut(|data| data.insert_temp(id, span));
                ui.spacing_mut().slider_width = ui.available_width() - 62.0;
                let slider = Slider::new(&mut amount, span.min(0.0)..=span.abs())
                    .clamping(SliderClamping::Never);
                let slider = ui.add(slider.show_value(false)).named(self.name("slider"));
                set(value, slider.changed().then(|| rounded(amount, 1e-3 * span.abs())));
                return number(ui, self.path.clone(), "", false, value) || slider.changed();
            }
        };
        self.head(ui, Slot { form: &form, ..slot }, value)
    }

    pub fn range(&mut self, ui: &mut Ui, slot: Slot, quantity: &Form, value: &mut Tree) -> bool {
        let is_range = value.is_object();
        let has_changed =
            cell(ui, ui.available_width() - SIGN_WIDTH - 3.0, |ui| match (&mut *value, quantity) {
                (Tree::Object(ends), Form::Number { .. }) => {
                    let old = ends.get("min").cloned();
                    let has_changed = self.parts(
                        ui,
                        slot,
                        ends.iter_mut().rev().map(|(name, end)| (name.clone(), end)).collect(),
                    );
                    has_changed && keep_in_order(value, old.as_ref() != value.get("min"))
                }
                (Tree::Object(_), _) => {
                    ui.label(faint("at random, between"));
                    false
                }
                _ => self.head(ui, Slot { form: quantity, ..slot }, value),
            });
        let switch =
            sign(ui, "±", is_range).on_hover_text("Each particle draws its own from a range");
        let other =
            || if is_range { value["max"].clone() } else { json!({ "min": value, "max": value }) };
        let other = switch.named(self.name("range")).clicked().then(other);
        set(value, other) || has_changed
    }

    /// The rows of a range whose ends are too wide for one.
    pub fn ends(&mut self, ui: &mut Ui, slot: Slot, quantity: &Form, range: &mut Tree) -> bool {
        let mut has_changed = false;
        for name in ["min", "max"] {
            if let Some(end) =
                range.get_mut(name).filter(|_| !matches!(quantity, Form::Number { .. }))
                && self.entry(ui, slot.part(name, quantity), end)
            {
                // One draw sets all the channels of a colour or both edges of a size, so those may cross.
                let may_cross = matches!(quantity, Form::Color)
                    || (matches!(quantity, Form::Size) && end.is_array());
                has_changed = may_cross || keep_in_order(range, name == "min");
            }
        }
        has_changed
    }
}

/// Has the end of a range that has moved push the other before it. Returns true.
fn keep_in_order(range: &mut Tree, has_min_moved: bool) -> bool {
    let (moved, other) = if has_min_moved { ("min", "max") } else { ("max", "min") };
    let push = |moved: &Tree, other: &mut Tree| {
        if moved.as_f64().zip(other.as_f64()).is_some_and(|(a, b)| (a > b) == has_min_moved) {
            *other = moved.clone();
        }
    };
    match (range[moved].clone(), range.get_mut(other)) {
        (Tree::Array(moved), Some(Tree::Array(others))) => {
            moved.iter().zip(others).for_each(|(a, b)| push(a, b))
        }
        (moved, Some(other)) => push(&moved, other),
        _ => {}
    }
    true
}
