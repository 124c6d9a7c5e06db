//! The interface: a panel at the right, a timeline below, and labels over the stage.

mod costs;
mod parameters;
mod settings;
mod stage;

use std::time::Instant;

use egui::{
    Align, CentralPanel, Color32, Context, FontId, Frame, Grid, Layout, Margin, Panel, Pos2,
    RichText, ScrollArea, Shadow, Slider, Stroke, TextStyle, Theme, Ui, vec2,
};
use motes::glam::UVec2;

use super::{
    controls::{BINDINGS, Controls, SPEEDS},
    profile::Profile,
    show::Show,
};
use crate::output;

pub const BACKDROP: Color32 = Color32::from_rgb(24, 26, 32);
const WELL: Color32 = Color32::from_rgb(19, 20, 25);
const ACCENT: Color32 = Color32::from_rgb(255, 176, 84);
const TEXT: Color32 = Color32::from_rgb(205, 209, 218);
const FAINT: Color32 = Color32::from_rgb(128, 134, 148);

/// In points.
const PANEL_WIDTH: f32 = 300.0;
const LABEL_WIDTH: f32 = 68.0;
const WIDGET_WIDTH: f32 = 196.0;
const TIMELINE_HEIGHT: f32 = 40.0;

/// What the viewer has to tell the user.
pub struct Status {
    pub device: String,
    /// Of the effect on stage.
    pub source: String,
    /// In pixels.
    pub stage: UVec2,
    pub is_busy: bool,
    /// Why the last load failed, if it did.
    pub error: Option<String>,
    /// How the picture is not to be trusted, if it is not.
    pub caveat: Option<String>,
    notice: Option<(String, Instant)>,
}

impl Status {
    pub fn new(device: &str) -> Self {
        let (device, source) = (device.to_owned(), String::new());
        Self {
            device,
            source,
            stage: UVec2::ZERO,
            is_busy: true,
            error: None,
            caveat: None,
            notice: None,
        }
    }

    /// Says something in the terminal, and for a few seconds in the window.
    pub fn tell(&mut self, notice: &str) {
        output::remark(notice);
        self.show(notice);
    }

    /// The same in the window alone, for what a drag may say in every frame.
    pub fn show(&mut self, notice: &str) {
        self.notice = Some((notice.to_owned(), Instant::now()));
    }
}

pub fn style(context: &Context) {
    // Feathering takes several times the triangles, which a software driver feels.
    context.tessellation_options_mut(|options| options.feathering = false);
    context.set_theme(Theme::Dark);
    context.global_style_mut(|style| {
        style.text_styles.extend([
            (TextStyle::Body, FontId::proportional(13.0)),
            (TextStyle::Button, FontId::proportional(13.0)),
            (TextStyle::Small, FontId::proportional(11.0)),
            (TextStyle::Monospace, FontId::monospace(11.5)),
        ]);
        style.spacing.item_spacing = vec2(6.0, 4.0);
        style.spacing.button_padding = vec2(6.0, 2.0);
        style.spacing.combo_height = 480.0;
        style.interaction.selectable_labels = false;
        let visuals = &mut style.visuals;
        (visuals.window_fill, visuals.extreme_bg_color) = (BACKDROP, WELL);
        (visuals.popup_shadow, visuals.slider_trailing_fill) = (Shadow::NONE, true);
        visuals.selection.bg_fill = Color32::from_rgb(122, 78, 30);
        visuals.selection.stroke = Stroke::new(1.0, Color32::from_rgb(255, 226, 190));
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke.color = Color32::from_rgb(50, 54, 64);
        (widgets.noninteractive.fg_stroke.color, widgets.inactive.fg_stroke.color) = (TEXT, TEXT);
        widgets.inactive.bg_fill = Color32::from_rgb(48, 52, 62);
        widgets.inactive.weak_bg_fill = widgets.inactive.bg_fill;
    });
}

/// Lays out a frame, and returns the bottom right corner of the stage.
pub fn lay_out(
    ui: &mut Ui,
    controls: &mut Controls,
    status: &Status,
    playing: Option<(&Show, &Profile)>,
) -> Pos2 {
    let room = ui.available_size();
    let has_panel =
        controls.shows_panel && room.x >= 1.5 * PANEL_WIDTH && room.y >= 3.0 * TIMELINE_HEIGHT;
    if has_panel {
        let frame = Frame::NONE.inner_margin(Margin::symmetric(14, 8));
        let contents = |ui: &mut Ui| {
            title(ui, status);
            settings::show(ui, controls);
            if let Some((show, profile)) = playing {
                if !controls.defaults.is_empty() && controls.order.source == status.source {
                    heading(ui, "PARAMETERS");
                    parameters::show(ui, controls, show.player.effect());
                }
                heading(ui, "GPU TIME");
                costs::show(ui, show, profile);
            }
            heading(ui, "KEYS");
            keys(ui);
        };
        // The margin goes inside, to give the scroll bar room.
        let side = Panel::right("panel").exact_size(PANEL_WIDTH).resizable(false);
        side.frame(Frame::NONE).show(ui, |ui| {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| frame.show(ui, contents));
        });
        let bar = Panel::bottom("timeline").exact_size(TIMELINE_HEIGHT).resizable(false);
        bar.frame(frame).show(ui, |ui| timeline(ui, controls));
    }
    let stage = |ui: &mut Ui| {
        stage::show(ui, controls, status, playing);
        // With no panel, a screenshot holds nothing but the picture.
        if has_panel {
            stage::notice(ui, &controls.clock, status, playing.map(|(show, _)| show));
        }
    };
    let corner = ui.available_rect_before_wrap().max;
    CentralPanel::no_frame().show(ui, stage);
    corner
}

fn faint(text: impl Into<String>) -> RichText {
    RichText::new(text).color(FAINT)
}

fn title(ui: &mut Ui, status: &Status) {
    ui.horizontal(|ui| {
        ui.label(RichText::new("Motes").size(19.0).color(ACCENT));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.add(egui::Label::new(faint(&status.device).small()).truncate());
        });
    });
    ui.add_space(4.0);
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(2.0);
    ui.separator();
    ui.label(faint(text).small().extra_letter_spacing(1.0));
}

fn keys(ui: &mut Ui) {
    let pointer =
        [("Drag", "orbit"), ("Wheel", "zoom"), ("Ctrl", "drag to pan"), ("Shift", "drag to roll")];
    let all = pointer.into_iter().chain(BINDINGS.iter().map(|key| (key.label, key.meaning)));
    let grid = Grid::new("keys").min_row_height(0.0).min_col_width(36.0).spacing([10.0, 1.0]);
    grid.show(ui, |ui| {
        for (index, (label, meaning)) in all.enumerate() {
            ui.label(RichText::new(label).monospace().color(ACCENT));
            ui.label(faint(format!("{meaning}    ")).size(12.0));
            if index % 2 == 1 {
                ui.end_row();
            }
        }
    });
}

fn timeline(ui: &mut Ui, controls: &mut Controls) {
    let clock = &mut controls.clock;
    ui.horizontal_centered(|ui| {
        let mut button = |icon, hint| {
            ui.add_sized([28.0, 20.0], egui::Button::new(icon)).on_hover_text(hint).clicked()
        };
        if button("⏮", "Restart") {
            clock.restart();
        }
        clock.is_paused ^= button(if clock.is_paused { "▶" } else { "⏸" }, "Play or pause");
        if button("⏭", "Step") {
            clock.step(1.0);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            for (speed, label) in SPEEDS {
                ui.selectable_value(&mut clock.speed, speed, label);
            }
            ui.add_space(8.0);
            ui.monospace(format!("{:6.2} s", clock.goal()));
            ui.spacing_mut().slider_width = (ui.available_width() - 8.0).max(0.0);
            let mut time = clock.goal();
            let slider = Slider::new(&mut time, 0.0..=clock.span()).show_value(false);
            if ui.add(slider.smart_aim(false)).is_pointer_button_down_on() {
                clock.is_paused = true;
                clock.seek(time);
            }
        });
    });
}
