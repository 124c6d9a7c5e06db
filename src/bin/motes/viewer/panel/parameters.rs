//! A slider, a vector or a colour for each of the effect's parameters.

use egui::{DragValue, Grid, Label, RichText, Sense, Slider, SliderClamping, Ui};
use motes::{
    Effect,
    effect::{Reach, Value},
};

use super::{LABEL_WIDTH, WIDGET_WIDTH};
use crate::viewer::{
    controls::Controls,
    theme::{ACCENT, FAINT},
};

pub fn show(ui: &mut Ui, controls: &mut Controls, effect: &Effect) {
    let Controls { defaults, order, edits, .. } = controls;
    Grid::new("parameters").num_columns(2).min_col_width(LABEL_WIDTH).show(ui, |ui| {
        for (name, &default) in &*defaults {
            let chosen = order.values.get(name).copied();
            let reach = effect.reach_of(name);
            if label(ui, name, chosen.is_some(), reach) {
                edits.push((name.clone(), None));
            }
            let present = chosen.and_then(|it| it.like(default)).unwrap_or(default);
            let id = ui.id().with(name);
            let mut value = ui.data_mut(|data| data.remove_temp(id)).unwrap_or(present);
            ui.horizontal(|ui| editor(ui, &mut value, default, is_color(effect, name, default)));
            // One that loads the effect again takes hold only when the drag ends.
            if reach == Reach::Load && ui.input(|input| input.pointer.any_down()) {
                ui.data_mut(|data| data.insert_temp(id, value));
            } else if value != present {
                edits.push((name.clone(), Some(value)));
            }
            ui.end_row();
        }
    });
}

/// Returns whether it was clicked, to go back to the default.
fn label(ui: &mut Ui, name: &str, is_chosen: bool, reach: Reach) -> bool {
    let change = match reach {
        Reach::Living => "reaches living particles",
        Reach::Births => "reaches later births",
        Reach::Restart => "starts the particles again",
        Reach::Load => "loads the effect again",
    };
    let reset = if is_chosen { " Click for its default." } else { "" };
    let text = RichText::new(name).color(if is_chosen { ACCENT } else { FAINT });
    let label = Label::new(text).truncate().show_tooltip_when_elided(false).sense(Sense::click());
    let cell = ui.horizontal(|ui| {
        ui.set_width(LABEL_WIDTH);
        ui.add(label).on_hover_text(format!("A change of {name} {change}.{reset}"))
    });
    is_chosen && cell.inner.clicked()
}

/// Three numbers are a colour if a colour's key names them. For code, only their name can tell.
fn is_color(effect: &Effect, name: &str, value: Value) -> bool {
    let name_tells =
        || ["color", "colour", "tint"].iter().any(|it| name.to_lowercase().contains(it));
    match value {
        Value::Vec4(_) => true,
        Value::Vec3(_) => {
            name_tells() || effect.bindings_of(name).any(|it| it.key().contains("color"))
        }
        _ => false,
    }
}

fn editor(ui: &mut Ui, value: &mut Value, default: Value, is_color: bool) {
    let largest = default.numbers().iter().fold(0.0, |most: f32, number| most.max(number.abs()));
    // The default is all that is known of the values that make sense. Others can be typed.
    let span = if largest == 0.0 || is_color { 1.0 } else { 4.0 * largest };
    if let Value::Number(number) = value {
        let least = if default.numbers()[0] < 0.0 { -span } else { 0.0 };
        ui.spacing_mut().slider_width = WIDGET_WIDTH - 62.0;
        let slider = Slider::new(number, least..=span).clamping(SliderClamping::Never);
        ui.add(slider.update_while_editing(false));
        return;
    }
    let cells = (value.numbers().len() + usize::from(is_color)) as f32;
    let spacing = ui.spacing_mut();
    (spacing.item_spacing.x, spacing.button_padding.x) = (3.0, 2.0);
    spacing.interact_size.x = (WIDGET_WIDTH + 3.0) / cells - 3.0;
    // The picker works on a copy, since it would round even a colour that it only shows.
    let mut picked = *value;
    let picker = match &mut picked {
        Value::Vec3(color) if is_color => Some(ui.color_edit_button_rgb(color.as_mut())),
        Value::Vec4(color) => Some(ui.color_edit_button_rgba_unmultiplied(color.as_mut())),
        _ => None,
    };
    if picker.is_some_and(|picker| picker.changed()) {
        *value = picked;
    }
    for number in value.numbers_mut() {
        let drag = DragValue::new(number).speed(span / 100.0).update_while_editing(false);
        let two_decimals = |number: f64, _| format!("{number:.2}");
        ui.add(if is_color { drag.custom_formatter(two_decimals) } else { drag });
    }
}
