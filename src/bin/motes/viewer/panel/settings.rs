//! The widgets that choose an effect and how it is drawn.

use egui::{ComboBox, Grid, Slider, SliderClamping, Ui};
use motes::{Billboard, Effect, Shading};

use super::{LABEL_WIDTH, WIDGET_WIDTH};
use crate::{
    scene::parse_count,
    viewer::{
        controls::{BASES, Controls, RASTERS, modes},
        theme::{ACCENT, faint},
    },
};

pub fn show(ui: &mut Ui, controls: &mut Controls) {
    Grid::new("settings").num_columns(2).min_col_width(LABEL_WIDTH).show(ui, |ui| {
        row(ui, "Effect", |ui| effect(ui, controls));
        row(ui, "Count", |ui| count(ui, controls));
        if controls.order.count.is_some() {
            row(ui, "", |ui| {
                ui.colored_label(ACCENT, "overrides the effect's");
                controls.order.count.take_if(|_| ui.small_button("reset").clicked());
            });
        }
        let mut has_props = controls.has_props();
        let look = &mut controls.order.look;
        row(ui, "Billboard", |ui| mode(ui, &mut look.options.billboard, "the effect's own"));
        row(ui, "Split with", |ui| mode(ui, &mut look.split, "nothing"));
        row(ui, "Rasteriser", |ui| {
            choice(ui, &mut look.options.raster, RASTERS.map(|r| (r, r.name())))
        });
        row(ui, "Basis", |ui| choice(ui, &mut look.options.basis, BASES.map(|b| (b, b.name()))));
        let shadings = [
            (Shading::Normal, "picture"),
            (Shading::Overdraw, "overdraw"),
            (Shading::Outline, "outlines"),
        ];
        row(ui, "Show", |ui| choice(ui, &mut look.options.shading, shadings));
        row(ui, "", |ui| {
            if ui.checkbox(&mut has_props, "props").changed() {
                look.props = Some(has_props);
            }
            ui.checkbox(&mut controls.orbit.is_orthographic, "ortho");
            ui.checkbox(&mut controls.vsync, "vsync");
        });
    });
}

fn row(ui: &mut Ui, label: &str, widgets: impl FnOnce(&mut Ui)) {
    ui.label(faint(label));
    ui.horizontal(widgets);
    ui.end_row();
}

fn choice<T: PartialEq, const N: usize>(ui: &mut Ui, value: &mut T, choices: [(T, &str); N]) {
    for (choice, name) in choices {
        ui.selectable_value(value, choice, name);
    }
}

fn menu(ui: &mut Ui, id: &str, chosen: &str, items: impl FnOnce(&mut Ui)) {
    ui.set_max_width(WIDGET_WIDTH);
    ComboBox::from_id_salt(id)
        .width(WIDGET_WIDTH)
        .truncate()
        .selected_text(chosen)
        .show_ui(ui, items);
}

fn effect(ui: &mut Ui, controls: &mut Controls) {
    let mut picked = None;
    menu(ui, "effect", &controls.order.source, |ui| {
        for source in &controls.sources {
            let about = Effect::builtins().find(|(name, _)| name == source);
            let item = ui.selectable_label(*source == controls.order.source, source);
            if item.on_hover_text(about.map_or(source.as_str(), |(_, about)| about)).clicked() {
                picked = Some(source.clone());
            }
        }
    });
    controls.picked = picked.or(controls.picked.take());
}

fn mode(ui: &mut Ui, value: &mut Option<Billboard>, none: &'static str) {
    let name = |mode: Option<Billboard>| mode.map_or(none, Billboard::name);
    menu(ui, none, name(*value), |ui| {
        for mode in modes() {
            ui.selectable_value(value, mode, name(mode));
        }
    });
}

/// A new count loads the effect again, so it takes hold only when the drag ends.
fn count(ui: &mut Ui, controls: &mut Controls) {
    let id = ui.id().with("dragged count");
    let mut count = ui.data_mut(|data| data.remove_temp(id)).unwrap_or(controls.count());
    ui.spacing_mut().slider_width = WIDGET_WIDTH - 62.0;
    let slider = Slider::new(&mut count, 100..=10_000_000)
        .logarithmic(true)
        .clamping(SliderClamping::Never)
        .update_while_editing(false)
        .custom_formatter(|count, _| match count {
            1e6.. => format!("{}M", (count / 1e4).round() / 1e2),
            1e3.. => format!("{}k", (count / 1e2).round() / 1e1),
            _ => count.to_string(),
        })
        .custom_parser(|text| parse_count(text).ok().map(|count| count as f64));
    if ui.add(slider).is_pointer_button_down_on() {
        ui.data_mut(|data| data.insert_temp(id, count));
    } else if count != controls.count() {
        controls.order.count = Some(count);
    }
}
