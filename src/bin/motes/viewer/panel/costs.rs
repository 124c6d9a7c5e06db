//! The graph of each pass's time, and the counts beside it.

use egui::{Align2, Color32, FontId, Mesh, Rect, Sense, Ui, pos2, vec2};
use indicatif::{HumanBytes, HumanCount};

use crate::viewer::{
    profile::Profile,
    show::Show,
    theme::{FAINT, TEXT, WELL},
};

const ROW_HEIGHT: f32 = 15.0;

/// A pass keeps its colour, whichever others there are.
fn color(pass: &str) -> Color32 {
    let [red, green, blue] = match pass {
        "emit" => [140, 214, 160],
        "simulate" => [72, 176, 132],
        "spawn" => [178, 204, 92],
        "photometer" => [226, 214, 96],
        "cull" => [208, 188, 140],
        "opaque" => [128, 138, 160],
        "wipe" => [96, 196, 208],
        "scatter" => [84, 150, 232],
        "orient" => [140, 128, 236],
        "sort" => [196, 124, 216],
        "bin" => [232, 120, 164],
        "tiles" => [236, 108, 92],
        "draw" => [255, 176, 84],
        "post" => [240, 220, 130],
        _ => [190; 3],
    };
    Color32::from_rgb(red, green, blue)
}

pub fn show(ui: &mut Ui, show: &Show, profile: &Profile) {
    let names = profile.names();
    graph(ui, profile, &names);
    let passes = names.iter().map(|&name| {
        let ms = profile.median(|sample| sample.sum(|pass| pass.name == name));
        (Some(color(name)), name, format!("{ms:.2}"))
    });
    table(ui, passes);

    let stats = show.motes.stats();
    let seen = show.player.seen(&show.motes, show.views[0]);
    let totals = [
        ("GPU", format!("{:.2} ms", profile.median(|sample| sample.sum(|_| true)))),
        ("frame", format!("{:.1} ms", profile.median(|sample| sample.interval))),
        ("live", HumanCount(seen.alive.saturating_sub(show.scenery_count)).to_string()),
        ("visible", HumanCount(seen.visible).to_string()),
        ("memory", HumanBytes(show.motes.memory_bytes()).to_string()),
        ("drawn by", seen.raster.to_string()),
    ];
    let dropped = (stats.dropped > 0).then(|| ("dropped", HumanCount(stats.dropped).to_string()));
    let scenery =
        (show.scenery_count > 0).then(|| ("scenery", HumanCount(show.scenery_count).to_string()));
    ui.add_space(2.0);
    table(
        ui,
        totals.into_iter().chain(scenery).chain(dropped).map(|(name, value)| (None, name, value)),
    );
}

/// One bar for each frame, with its passes stacked upward in order.
fn graph(ui: &mut Ui, profile: &Profile, names: &[&str]) {
    let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), 64.0), Sense::hover());
    let usual = 1.3 * profile.median(|sample| sample.sum(|_| true)).max(0.01);
    let decade = 10f64.powf(usual.log10().floor());
    let top = (usual / decade).ceil() * decade;

    let mut mesh = Mesh::default();
    mesh.add_colored_rect(area, WELL);
    let width = area.width() / Profile::GRAPHED as f32;
    for (age, sample) in profile.samples.iter().rev().take(Profile::GRAPHED).enumerate() {
        let (right, mut bottom) = (area.right() - age as f32 * width, area.bottom());
        for &name in names {
            let height = (sample.sum(|pass| pass.name == name) / top) as f32 * area.height();
            let upper = (bottom - height).max(area.top());
            let bar = Rect::from_min_max(pos2(right - width, upper), pos2(right, bottom));
            mesh.add_colored_rect(bar, color(name));
            bottom = upper;
        }
    }
    let (painter, decimals) = (ui.painter(), (-decade.log10()).round().max(0.0) as usize);
    painter.add(mesh);
    let (corner, scale) = (area.right_top() - vec2(0.0, 4.0), format!("{top:.decimals$} ms"));
    painter.text(corner, Align2::RIGHT_BOTTOM, scale, FontId::proportional(11.0), FAINT);
}

/// Names and values in two columns, each name perhaps after a swatch.
fn table<'a>(ui: &mut Ui, entries: impl Iterator<Item = (Option<Color32>, &'a str, String)>) {
    let entries: Vec<_> = entries.collect();
    let size = vec2(ui.available_width(), entries.len().div_ceil(2) as f32 * ROW_HEIGHT);
    let (area, _) = ui.allocate_exact_size(size, Sense::hover());
    let (painter, gap) = (ui.painter(), 14.0);
    let width = (area.width() - gap) / 2.0;
    for (index, (swatch, name, value)) in entries.into_iter().enumerate() {
        let (column, row) = ((index % 2) as f32, (index / 2) as f32);
        let mut left = area.min + vec2(column * (width + gap), (row + 0.5) * ROW_HEIGHT);
        let right = left + vec2(width, 0.0);
        if let Some(color) = swatch {
            painter.rect_filled(
                Rect::from_min_size(left - vec2(0.0, 4.0), vec2(8.0, 8.0)),
                0.0,
                color,
            );
            left.x += 13.0;
        }
        painter.text(left, Align2::LEFT_CENTER, name, FontId::proportional(12.0), FAINT);
        painter.text(right, Align2::RIGHT_CENTER, value, FontId::monospace(11.5), TEXT);
    }
}
