//! The transport buttons, and a ruler with the present moment and the range that loops.

use egui::{
    Align, Align2, Button, CursorIcon, FontId, Layout, Rect, Sense, Ui, pos2, remap_clamp, vec2,
};

use crate::{
    trial::STEP,
    viewer::{
        clock::Clock,
        controls::SPEEDS,
        theme::{ACCENT, FAINT, LINE, Named, TEXT, WELL},
    },
};

pub fn show(ui: &mut Ui, clock: &mut Clock) {
    ui.horizontal_centered(|ui| {
        let mut button = |icon, hint: &str, is_on| {
            let button = ui.add_sized([28.0, 20.0], Button::new(icon).selected(is_on));
            button.on_hover_text(hint).named(hint.to_lowercase()).clicked()
        };
        if button("⏮", "Restart", false) {
            clock.restart();
        }
        clock.is_paused ^= button(if clock.is_paused { "▶" } else { "⏸" }, "Play or pause", false);
        if button("⏭", "Step", false) {
            clock.step(1.0);
        }
        if button("🔁", "Loop", clock.cycle.is_some()) {
            clock.toggle_loop();
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            for (speed, label) in SPEEDS {
                ui.selectable_value(&mut clock.speed, speed, label);
            }
            ui.add_space(8.0);
            ui.monospace(format!("{:6.2} s", clock.goal()));
            if ui.available_width() > 30.0 {
                ruler(ui, clock);
            }
        });
    });
}

fn ruler(ui: &mut Ui, clock: &mut Clock) {
    let (area, ruler) =
        ui.allocate_exact_size(vec2(ui.available_width() - 4.0, 24.0), Sense::drag());
    let (across, span) = (area.shrink(6.0).x_range(), clock.span());
    let x_of = |time: f64| remap_clamp((time / span) as f32, 0.0..=1.0, across);
    let time_at =
        |x: f32| (f64::from(remap_clamp(x, across, 0.0..=1.0)) * span / STEP).round() * STEP;
    if let Some(pointer) = ruler.named("ruler").interact_pointer_pos() {
        clock.is_paused = true;
        clock.seek(time_at(pointer.x));
    }

    let painter = ui.painter_at(area);
    painter.rect_filled(area, 3.0, WELL);
    if let Some(cycle) = &mut clock.cycle {
        painter.rect_filled(
            Rect::from_x_y_ranges(x_of(cycle[0])..=x_of(cycle[1]), area.y_range()),
            0.0,
            ACCENT.gamma_multiply(0.15),
        );
        for (end, name) in ["loop start", "loop end"].into_iter().enumerate() {
            let grip = Rect::from_center_size(
                pos2(x_of(cycle[end]), area.center().y),
                vec2(4.0, area.height()),
            );
            let held = ui
                .interact(grip.expand2(vec2(3.0, 0.0)), ui.id().with(name), Sense::drag())
                .named(name);
            if let Some(time) = held
                .on_hover_cursor(CursorIcon::ResizeHorizontal)
                .interact_pointer_pos()
                .map(|it| time_at(it.x))
            {
                cycle[end] = [time.min(cycle[1] - STEP), time.max(cycle[0] + STEP)][end];
            }
            painter.rect_filled(grip, 1.0, ACCENT);
        }
    }
    let labelled = if across.span() > 320.0 { 1 } else { 5 };
    for tenth in 0..10 {
        let time = span * f64::from(tenth) / 10.0;
        painter.vline(x_of(time), area.center().y..=area.bottom(), (1.0, LINE));
        if tenth % labelled == 0 {
            painter.text(
                pos2(x_of(time) + 4.0, area.bottom() - 1.0),
                Align2::LEFT_BOTTOM,
                time,
                FontId::proportional(10.0),
                FAINT,
            );
        }
    }
    painter.vline(x_of(clock.goal()), area.y_range(), (2.0, TEXT));
}
