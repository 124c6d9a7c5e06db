//! Curves as plots, and those of colours as gradients. A click adds a key, and a right-click removes one.

use egui::{
    Align2, Color32, FontId, Id, Mesh, Pos2, Rangef, Rect, Response, Rgba, Sense, Shape, Stroke,
    StrokeKind, Ui, pos2, remap, vec2,
};
use motes::glam::Vec4;
use serde_json::json;

use super::{
    Inspector, color, numbers,
    rows::{SIGN_WIDTH, Slot, cell, choose, menu, set, sign},
};
use crate::viewer::{
    document::{
        form::Form,
        parse,
        tree::{self, Tree},
    },
    editor::rounded,
    theme::{ACCENT, AXES, FAINT, LINE, Named, TEXT, WELL},
};

const CURVES: [(&str, &str); 6] = [
    ("level", "[1, 1]"),
    ("rise", "[0, 1]"),
    ("fall", "[1, 0]"),
    ("rise and fall", "[0, 1, 0]"),
    (
        "flash",
        "[{ at = 0, value = 0 }, { at = 0.1, value = 1 }, { at = 0.4, value = 0.3 }, { at = 1, value = 0 }]",
    ),
    (
        "hold",
        "[{ at = 0, value = 0 }, { at = 0.15, value = 1 }, { at = 0.7, value = 1 }, { at = 1, value = 0 }]",
    ),
];

const GRADIENTS: [(&str, &str); 5] = [
    ("white", "[[1, 1, 1], [1, 1, 1]]"),
    ("fire", "[[1, 0.8, 0.4], [1, 0.3, 0.03], [0.3, 0.02, 0]]"),
    ("smoke", "[[0.3, 0.28, 0.26], [0.04, 0.04, 0.045]]"),
    ("ice", "[[1, 1, 1], [0.2, 0.6, 1], [0.02, 0.05, 0.5]]"),
    ("magic", "[[0.3, 1, 0.8], [0.3, 0.2, 1], [1, 0.1, 0.6]]"),
];

/// The points within which a drag keeps a key's place, or a level of 0 or 1.
const SNAP: f32 = 4.0;

/// A curve in either notation.
struct Keys {
    /// Null where they are spread evenly.
    places: Vec<Tree>,
    values: Vec<Tree>,
    selected: usize,
}

impl Keys {
    fn of(curve: &Tree, selected: usize) -> Self {
        let split = |key: &Tree| (key["at"].clone(), key.get("value").unwrap_or(key).clone());
        let (places, values): (_, Vec<_>) = tree::items(curve).iter().map(split).unzip();
        Self { places, selected: selected.min(values.len().saturating_sub(1)), values }
    }

    fn into_tree(self) -> Tree {
        let join = |(at, value): (Tree, Tree)| {
            if at.is_null() { value } else { json!({ "at": at, "value": value }) }
        };
        self.places.into_iter().zip(self.values).map(join).collect()
    }

    fn at(&self, index: usize) -> f32 {
        let even = index as f32 / (self.values.len().max(2) - 1) as f32;
        self.places[index].as_f64().map_or(even, |at| at as f32)
    }

    /// Gives every key its place, so that one can move alone.
    fn pin(&mut self) {
        for index in 0..self.places.len() {
            if self.places[index].is_null() {
                self.places[index] = rounded(self.at(index).into(), 1e-3).into();
            }
        }
    }

    /// No further than its neighbours.
    fn place(&mut self, index: usize, at: f64) {
        self.pin();
        let beside = |index: Option<usize>| self.places.get(index?)?.as_f64();
        let (least, most) =
            (beside(index.checked_sub(1)).unwrap_or(0.0), beside(Some(index + 1)).unwrap_or(1.0));
        self.places[index] = rounded(at, 1e-3).max(least).min(most).into();
    }

    /// `value` is given the keys on either side, and how far it is from the first to the second.
    fn insert(&mut self, at: f32, value: impl FnOnce(&Tree, &Tree, f32) -> Tree) {
        let count = self.values.len();
        let index = (0..count).take_while(|&index| self.at(index) <= at).count();
        let (before, after) = (index.saturating_sub(1), index.min(count - 1));
        let share = (at - self.at(before)) / (self.at(after) - self.at(before)).max(1e-6);
        self.pin();
        self.values
            .insert(index, value(&self.values[before], &self.values[after], share.clamp(0.0, 1.0)));
        self.places.insert(index, 0.0.into());
        self.place(index, at.into());
        self.selected = index;
    }

    fn remove(&mut self, index: usize) {
        self.pin();
        self.places.remove(index);
        self.values.remove(index);
    }

    /// Follows the pointer on a key's grip. Returns where a drag has taken it, and whether to remove it.
    fn grip(&mut self, ui: &Ui, area: Rect, index: usize, grip: &Response) -> (Option<Pos2>, bool) {
        if grip.is_pointer_button_down_on() || grip.clicked() {
            self.selected = index;
        }
        let pointer = grip.interact_pointer_pos().filter(|_| grip.dragged());
        let origin = ui.input(|input| input.pointer.press_origin());
        if let Some((pointer, origin)) = pointer.zip(origin)
            && ((pointer.x - origin.x).abs() > SNAP || !self.places[index].is_null())
        {
            self.place(index, remap(pointer.x, area.x_range(), 0.0..=1.0).into());
        }
        (pointer, grip.secondary_clicked())
    }
}

fn grip_at(ui: &Ui, centre: Pos2, id: Id, name: String) -> Response {
    ui.interact(Rect::from_center_size(centre, vec2(14.0, 14.0)), id, Sense::click_and_drag())
        .named(name)
}

impl Inspector<'_> {
    pub fn curve_presets(&mut self, ui: &mut Ui, quantity: &Form, curve: &mut Tree) -> bool {
        let presets = if let Form::Color = quantity { &GRADIENTS[..] } else { &CURVES };
        let label = match tree::items(curve).len() {
            0 => "none".into(),
            1 => "1 key".into(),
            count => format!("{count} keys"),
        };
        let read = |text| parse(&format!("it = {text}")).unwrap_or_default()["it"].take();
        let choices = presets.iter().map(|&(name, text)| (name, "", read(text)));
        set(curve, menu(ui, self.path.clone(), &label, |ui| choose(ui, "", choices)))
    }

    pub fn curve(&mut self, ui: &mut Ui, slot: Slot, quantity: &Form, curve: &mut Tree) -> bool {
        let id = ui.id().with("selected");
        let mut keys = Keys::of(curve, ui.data(|data| data.get_temp(id)).unwrap_or(0));
        if keys.values.is_empty() {
            return false;
        }
        let mut removed = None;
        let is_gradient = matches!(quantity, Form::Color);
        ui.horizontal(|ui| {
            ui.add_space(self.indent());
            let size = vec2(
                ui.available_width() - SIGN_WIDTH - 3.0,
                if is_gradient { 40.0 } else { 76.0 },
            );
            let (_, well) = ui.allocate_exact_size(size, Sense::click());
            let well = well.named(self.name("plot"));
            removed = if is_gradient {
                self.gradient(ui, &well, &mut keys)
            } else {
                self.plot(ui, &well, &mut keys)
            };
        });
        let index = keys.selected;
        ui.horizontal(|ui| {
            ui.add_space(self.indent());
            let mut at = rounded(keys.at(index).into(), 1e-3).into();
            cell(ui, 14.0, |ui| ui.colored_label(FAINT, "at"));
            if cell(ui, 48.0, |ui| numbers::number(ui, self.name("at"), "", false, &mut at)) {
                keys.place(index, at.as_f64().unwrap_or_default());
            }
            ui.add_space(8.0);
            cell(ui, ui.available_width() - SIGN_WIDTH - 3.0, |ui| {
                let slot = Slot { about: "", ..slot.part("value", quantity) };
                self.within(ui, "value", |this, ui| this.head(ui, slot, &mut keys.values[index]))
            });
            let remove = sign(ui, "×", false)
                .on_hover_text("Remove this key")
                .named(self.name("remove key"));
            removed = removed.or(remove.clicked().then_some(index));
        });
        ui.add_space(2.0);
        ui.data_mut(|data| data.insert_temp(id, keys.selected));
        removed.into_iter().for_each(|index| keys.remove(index));
        let new = keys.into_tree();
        let has_changed = tree::items(&new) != tree::items(curve);
        set(curve, has_changed.then_some(new))
    }

    /// A size that has its own number for each edge has a line for each. Returns a key to remove.
    fn plot(&self, ui: &Ui, well: &Response, keys: &mut Keys) -> Option<usize> {
        let level = |value: &Tree, line: usize| {
            let value = self.resolve(value);
            self.resolve(value.get(line).unwrap_or(value)).as_f64().unwrap_or(1.0) as f32
        };
        let lines =
            keys.values.iter().map(|value| tree::items(value).len().clamp(1, 3)).max().unwrap_or(1);
        let levels =
            keys.values.iter().flat_map(|value| (0..lines).map(move |line| level(value, line)));
        let fitted = levels.fold(Rangef::new(0.0, 1.0), |span, it| {
            Rangef::new(span.min.min(it), span.max.max(it))
        });
        // The scale holds still under a drag.
        let held =
            ui.data(|data| data.get_temp(well.id)).filter(|_| ui.ctx().dragged_id().is_some());
        let span = held.unwrap_or(fitted);
        ui.data_mut(|data| data.insert_temp(well.id, span));

        let (area, painter) = (well.rect.shrink(8.0), ui.painter_at(well.rect));
        let upward = area.bottom()..=area.top();
        let point = |at: f32, level: f32| {
            pos2(remap(at, 0.0..=1.0, area.x_range()), remap(level, span, upward.clone()))
        };
        let level_at = |y: f32| {
            let snapped = [0.0, 1.0].into_iter().find(|&it| (point(0.0, it).y - y).abs() <= SNAP);
            rounded(
                snapped.unwrap_or(remap(y, upward.clone(), span)).into(),
                f64::from(span.span()) * 0.01,
            )
        };
        painter.rect_filled(well.rect, 3.0, WELL);
        for share in [0.0, 0.25, 0.5, 0.75, 1.0] {
            painter.vline(point(share, 0.0).x, area.y_range(), (1.0, LINE));
        }
        for level in [0.0, 1.0] {
            painter.hline(area.x_range(), point(0.0, level).y, (1.0, LINE));
        }
        painter.text(
            area.left_top() + vec2(8.0, 2.0),
            Align2::LEFT_TOP,
            format!("{:.3}", span.max).trim_end_matches('0').trim_end_matches('.'),
            FontId::proportional(10.0),
            FAINT,
        );

        let mut removed = None;
        for (line, color) in AXES.into_iter().enumerate().take(lines) {
            let color = if lines == 1 { ACCENT } else { color };
            let points = Vec::from_iter(
                keys.values
                    .iter()
                    .enumerate()
                    .map(|(i, value)| point(keys.at(i), level(value, line))),
            );
            let (first, last) =
                (pos2(area.left(), points[0].y), pos2(area.right(), points[points.len() - 1].y));
            let mut path =
                Vec::from_iter([first].into_iter().chain(points.iter().copied()).chain([last]));
            path.dedup();
            painter.add(Shape::line(path, (1.5, color)));
            for (index, &centre) in points.iter().enumerate() {
                let grip = grip_at(
                    ui,
                    centre,
                    well.id.with((index, line)),
                    self.name(&format!("key {index}")),
                );
                let (pointer, is_removed) = keys.grip(ui, area, index, &grip);
                let value = &mut keys.values[index];
                let number = if value.is_array() { value.get_mut(line) } else { Some(value) };
                if let Some((pointer, number)) = pointer.zip(number.filter(|it| it.is_number())) {
                    *number = level_at(pointer.y).into();
                }
                removed = removed.or(is_removed.then_some(index));
                let fill =
                    if index == keys.selected || grip.hovered() { Color32::WHITE } else { WELL };
                painter.circle(centre, 3.5, fill, (1.5, color));
            }
        }
        if let Some(pointer) = well.interact_pointer_pos().filter(|_| well.clicked()) {
            keys.insert(remap(pointer.x, area.x_range(), 0.0..=1.0), |before, after, share| {
                let between = |line| {
                    rounded(
                        egui::lerp(level(before, line)..=level(after, line), share).into(),
                        1e-2,
                    )
                };
                if lines == 1 {
                    level_at(pointer.y).into()
                } else {
                    (0..lines).map(between).collect()
                }
            });
        }
        removed
    }

    fn gradient(&self, ui: &Ui, well: &Response, keys: &mut Keys) -> Option<usize> {
        const STEPS: u32 = 48;
        let color_of = |value: &Tree| color::read(self.resolve(value));
        let shown = |color: Vec4| {
            Color32::from(Rgba::from_rgb(color.x * color.w, color.y * color.w, color.z * color.w))
        };
        let curve = motes::effect::Curve {
            keys: keys
                .values
                .iter()
                .enumerate()
                .map(|(i, it)| (keys.at(i), color_of(it)))
                .collect(),
        };
        let bar = well.rect.shrink2(vec2(8.0, 0.0)).with_max_y(well.rect.top() + 24.0);
        let mut mesh = Mesh::default();
        for step in 0..=STEPS {
            let at = step as f32 / STEPS as f32;
            for y in [bar.top(), bar.bottom()] {
                mesh.colored_vertex(
                    pos2(remap(at, 0.0..=1.0, bar.x_range()), y),
                    shown(curve.at(at).unwrap_or_default()),
                );
            }
        }
        (0..2 * STEPS).for_each(|first| mesh.add_triangle(first, first + 1, first + 2));
        ui.painter().add(mesh);

        let mut removed = None;
        for (index, &(at, color)) in curve.keys.iter().enumerate() {
            let centre = pos2(remap(at, 0.0..=1.0, bar.x_range()), bar.bottom() + 8.0);
            let grip = grip_at(ui, centre, well.id.with(index), self.name(&format!("key {index}")));
            removed = removed.or(keys.grip(ui, bar, index, &grip).1.then_some(index));
            let edge = if index == keys.selected {
                Stroke::new(2.0, TEXT)
            } else {
                Stroke::new(1.0, FAINT)
            };
            ui.painter().vline(centre.x, bar.bottom() - 4.0..=centre.y, edge);
            ui.painter().rect(
                Rect::from_center_size(centre, vec2(10.0, 10.0)),
                2.0,
                shown(color),
                edge,
                StrokeKind::Outside,
            );
        }
        if let Some(pointer) = well.interact_pointer_pos().filter(|_| well.clicked()) {
            let at = remap(pointer.x, bar.x_range(), 0.0..=1.0);
            keys.insert(at, |before, after, share| {
                color::write(color_of(before).lerp(color_of(after), share), before)
            });
        }
        removed
    }
}
