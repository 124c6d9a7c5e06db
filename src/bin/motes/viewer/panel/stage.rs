//! What lies over the picture: the pointer's hold on the camera, labels, errors and notices.

use std::time::Duration;

use egui::{Align2, Color32, FontId, Mesh, Painter, PointerButton, Rect, Sense, Ui, pos2, vec2};
use motes::{Billboard, Shading, glam::dvec2};

use super::Status;
use crate::post::HEAT;
use crate::viewer::{
    clock::Clock,
    orbit::Orbit,
    profile::Profile,
    show::Show,
    theme::{ACCENT, BACKDROP, FAINT, TEXT},
};

const MARGIN: f32 = 18.0;
const ERROR_BACKDROP: Color32 = Color32::from_rgb(96, 20, 28);
const NOTICE_TIME: Duration = Duration::from_secs(4);

pub fn show(ui: &mut Ui, status: &Status, playing: Option<(&Show, &Profile)>) {
    let stage = ui.max_rect();
    let (painter, inside) = (&ui.painter_at(stage), stage.shrink(MARGIN));
    if let Some((show, profile)) = playing {
        if show.look.split.is_some() {
            halves(painter, stage, show, profile);
        }
        if show.look.options.shading == Shading::Overdraw {
            heat_scale(painter, inside);
        }
    }
    if let Some(error) = &status.error {
        let ending =
            if playing.is_some() { "\n\nThe last good effect is still running." } else { "" };
        card(painter, inside, Align2::LEFT_TOP, format!("{error}{ending}"), ERROR_BACKDROP);
    }
}

/// Says what the viewer is busy with, or else what it last did, or else what to beware of.
pub fn notice(ui: &Ui, clock: &Clock, status: &Status, show: Option<&Show>) {
    let time = show.map(|show| show.player.time());
    let seeking = time.filter(|time| time + clock.stride() < clock.goal());
    let notice = status.notice.as_ref().filter(|(_, when)| when.elapsed() < NOTICE_TIME);
    let text = (status.is_busy.then(|| "loading…".to_owned()))
        .or(seeking.map(|time| format!("seeking: {time:.1} s")))
        .or(notice.map(|(notice, _)| notice.clone()))
        .or(status.caveat.clone());
    if let Some(text) = text {
        card(ui.painter(), ui.max_rect().shrink(MARGIN), Align2::LEFT_BOTTOM, text, BACKDROP);
    }
}

pub fn steer(ui: &mut Ui, orbit: &mut Orbit) {
    let stage = ui.max_rect();
    let response = ui.allocate_rect(stage, Sense::drag());
    // A slow frame holds the way to the press too, which is no part of the drag.
    let since_press = ui.input(|it| Some(it.pointer.latest_pos()? - it.pointer.press_origin()?));
    let moved = if response.drag_started() {
        since_press.unwrap_or_default()
    } else {
        response.drag_delta()
    };
    let moved = moved / stage.height().max(1.0);
    let drag = dvec2(moved.x.into(), moved.y.into());
    let (modifiers, wheel, pinch) =
        ui.input(|input| (input.modifiers, input.smooth_scroll_delta.y, input.zoom_delta()));
    if modifiers.shift {
        orbit.roll(std::f64::consts::PI * drag.x);
    } else if response.dragged_by(PointerButton::Primary) && !modifiers.command {
        orbit.orbit(drag);
    } else {
        orbit.pan(drag);
    }
    if response.hovered() {
        orbit.zoom(f64::from(pinch * (wheel / 300.0).exp()));
    }
}

fn card(painter: &Painter, within: Rect, place: Align2, text: String, backdrop: Color32) {
    let text = painter.layout(text, FontId::monospace(13.0), TEXT, within.width().max(1.0));
    let area = place.align_size_within_rect(text.size(), within);
    painter.rect_filled(area.expand2(vec2(9.0, 6.0)), 4.0, backdrop);
    painter.galley(area.min, text, TEXT);
}

/// Names each half of a split view, with the time of its own passes.
fn halves(painter: &Painter, stage: Rect, show: &Show, profile: &Profile) {
    painter.vline(stage.center().x, stage.y_range(), (2.0, ACCENT.gamma_multiply(0.7)));
    let modes = [show.look.options.billboard, show.look.split];
    let halves: [Rect; 2] = stage.split_left_right_at_fraction(0.5).into();
    for ((half, mode), &view) in halves.into_iter().zip(modes).zip(&show.views) {
        let name = mode.map_or("the effect's own", Billboard::name);
        let text = format!("{name}  {:.2} ms", profile.cost(view));
        card(painter, half.shrink(MARGIN), Align2::CENTER_TOP, text, BACKDROP);
    }
}

fn heat_scale(painter: &Painter, within: Rect) {
    let area = Align2::RIGHT_BOTTOM.align_size_within_rect(vec2(240.0, 38.0), within.shrink(8.0));
    painter.rect_filled(area.expand2(vec2(18.0, 6.0)), 4.0, BACKDROP);
    let font = FontId::proportional(11.0);
    painter.text(area.min, Align2::LEFT_TOP, "fragments in a pixel", font.clone(), FAINT);
    let mut ramp = Mesh::default();
    for ([red, green, blue], stop) in HEAT.into_iter().zip(0..) {
        let x = area.left() + area.width() * stop as f32 / (HEAT.len() - 1) as f32;
        for y in [16.0, 24.0] {
            ramp.colored_vertex(pos2(x, area.top() + y), Color32::from_rgb(red, green, blue));
        }
        if stop > 0 {
            ramp.add_triangle(2 * stop - 2, 2 * stop - 1, 2 * stop);
            ramp.add_triangle(2 * stop - 1, 2 * stop, 2 * stop + 1);
        }
        let fragments = 4_u32.pow(stop);
        painter.text(pos2(x, area.bottom()), Align2::CENTER_BOTTOM, fragments, font.clone(), TEXT);
    }
    painter.add(ramp);
}
