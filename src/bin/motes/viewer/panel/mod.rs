//! The interface: the editor or the profiler at the right, a timeline below, and labels over the stage.

mod costs;
mod parameters;
mod settings;
mod stage;
mod timeline;

use std::time::Instant;

use egui::{
    Align, CentralPanel, Frame, Grid, Layout, Margin, Panel, Pos2, RichText, ScrollArea, Ui,
};
use motes::glam::UVec2;

use super::{
    controls::{BINDINGS, Controls},
    editor::{self, Editor},
    profile::Profile,
    show::Show,
    theme::{ACCENT, Named, caption, faint},
};
use crate::output;

/// In points.
const PANEL_WIDTH: f32 = 300.0;
const LABEL_WIDTH: f32 = 68.0;
const WIDGET_WIDTH: f32 = 196.0;
const TIMELINE_HEIGHT: f32 = 40.0;
/// The editor shows only if it leaves the picture this wide.
const LEAST_STAGE: f32 = 340.0;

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

/// Lays out a frame, and returns the bottom right corner of the stage.
pub fn lay_out(
    ui: &mut Ui,
    controls: &mut Controls,
    editor: &mut Editor,
    status: &Status,
    playing: Option<(&Show, &Profile)>,
) -> Pos2 {
    let room = ui.available_size();
    let has_panel =
        controls.shows_panel && room.x >= 1.5 * PANEL_WIDTH && room.y >= 3.0 * TIMELINE_HEIGHT;
    let can_edit = room.x >= editor::WIDTH + LEAST_STAGE;
    let is_editing = has_panel && can_edit && controls.shows_editor;
    controls.is_profiling = controls.shows_panel && !is_editing;
    // Feathering takes several times the triangles, which a profile on a software driver would show.
    ui.ctx().tessellation_options_mut(|options| options.feathering = is_editing);

    let frame = Frame::NONE.inner_margin(Margin::symmetric(14, 8));
    let bar = Panel::bottom("timeline").exact_size(TIMELINE_HEIGHT).resizable(false).frame(frame);
    let side = |id, width| Panel::right(id).exact_size(width).resizable(false).frame(Frame::NONE);
    if is_editing {
        bar.show(ui, |ui| timeline::show(ui, &mut controls.clock));
        let Controls { orbit, shows_editor, .. } = controls;
        side("editor", editor::WIDTH).show(ui, |ui| editor.panels(ui, orbit, shows_editor));
    } else if has_panel {
        let contents = |ui: &mut Ui| {
            title(ui, status, can_edit.then_some(&mut controls.shows_editor));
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
        side("panel", PANEL_WIDTH).show(ui, |ui| {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| frame.show(ui, contents));
        });
        bar.show(ui, |ui| timeline::show(ui, &mut controls.clock));
    }
    let stage = |ui: &mut Ui| {
        stage::steer(ui, &mut controls.orbit);
        if is_editing && controls.order.look.split.is_none() {
            editor.overlay(ui, ui.max_rect(), controls.orbit.lens());
        }
        stage::show(ui, status, playing);
        // With no panel, a screenshot holds nothing but the picture.
        if has_panel {
            stage::notice(ui, &controls.clock, status, playing.map(|(show, _)| show));
        }
    };
    let corner = ui.available_rect_before_wrap().max;
    CentralPanel::no_frame().show(ui, stage);
    editor.finish(ui);
    corner
}

fn title(ui: &mut Ui, status: &Status, shows_editor: Option<&mut bool>) {
    ui.horizontal(|ui| {
        ui.label(RichText::new("Motes").size(19.0).color(ACCENT));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if let Some(shows_editor) = shows_editor {
                *shows_editor |= ui.button("Edit").named("edit").clicked();
            }
            ui.add(egui::Label::new(faint(&status.device).small()).truncate());
        });
    });
    ui.add_space(4.0);
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(2.0);
    ui.separator();
    ui.label(caption(text));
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
