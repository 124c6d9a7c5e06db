//! The grid, and the handles of the emitter or light that is open: its shape, forces and colliders.
//!
//! A handle goes by the name of its key, so a new kind that has a `position` or a `radius` gets one.

mod overlay;

use egui::{Color32, Rect, Stroke, Ui};
use motes::{
    effect::Lens,
    glam::{DAffine3, DMat3, DVec3, EulerRot, Vec3},
};

use self::overlay::Overlay;
use super::{Editor, rounded};
use crate::viewer::{
    document::{
        Page,
        form::{Form, Key, Kind, keys_under},
        tree::{self, Tree},
    },
    theme::{ACCENT, AXES},
};

const COLLIDER: Color32 = Color32::from_rgb(110, 214, 200);
const FORCE: Color32 = Color32::from_rgb(190, 150, 255);
const LIGHT: Color32 = Color32::from_rgb(255, 236, 150);
/// Of an arrow, in points.
const ARROW: f64 = 56.0;

impl Editor {
    pub fn overlay(&mut self, ui: &Ui, stage: Rect, lens: Lens) {
        let overlay = Overlay::new(ui, stage, lens);
        if self.shows_grid {
            overlay.grid();
        }
        let (page @ Page::Item(list, _), true) = (self.document.page(), self.shows_handles) else {
            return;
        };
        let mut table = self.document.on_page().clone();
        let mut part = Part {
            overlay: &overlay,
            root: self.document.tree(),
            name: list.into(),
            keys: keys_under(list),
            table: &mut table,
            frame: DAffine3::IDENTITY,
            color: if list == "light" { LIGHT } else { ACCENT },
        };
        match list {
            _ if !part.table.is_object() => return,
            "emitter" => part.emitter(),
            _ => part.light(),
        }
        if table != *self.document.on_page() {
            self.commit(ui, page, table, None);
        }
    }
}

/// A table that has a place in the picture.
struct Part<'a> {
    overlay: &'a Overlay<'a>,
    root: &'a Tree,
    name: String,
    keys: &'a [Key],
    table: &'a mut Tree,
    /// From its own space to the effect's.
    frame: DAffine3,
    color: Color32,
}

/// That which takes +Y to `direction`, as it does for a shape.
fn rotation(direction: DVec3) -> DMat3 {
    motes::shortest_arc(Vec3::Y, direction.as_vec3().normalize_or(Vec3::Y)).as_dmat3()
}

impl Part<'_> {
    fn value(&self, key: &str) -> Option<&Tree> {
        let default = &self.keys.iter().find(|it| it.name == key)?.default;
        Some(tree::resolve(self.root, self.table.get(key).unwrap_or(default)))
    }

    fn number(&self, key: &str) -> Option<f64> {
        self.value(key)?.as_f64()
    }

    fn vector(&self, key: &str) -> Option<DVec3> {
        let value = self.value(key)?;
        let [x, y, z] = [0, 1, 2].map(|axis| tree::resolve(self.root, &value[axis]).as_f64());
        Some(DVec3::new(x?, y?, z?))
    }

    fn stroke(&self) -> Stroke {
        Stroke::new(1.0, self.color.gamma_multiply(0.8))
    }

    fn centre(&self) -> DVec3 {
        self.frame.translation
    }

    /// A grip for `key`, unless that names a parameter. Returns its first value, and its move in this frame's space.
    fn grip(
        &self,
        key: &str,
        part: &str,
        at: DVec3,
        axis: Option<DVec3>,
        color: Color32,
        value: DVec3,
    ) -> Option<(DVec3, DVec3)> {
        if tree::literal(&self.table[key]).contains('$') {
            return None;
        }
        let (name, axis) =
            (format!("{} {key}{part}", self.name), axis.map(|axis| self.frame.matrix3 * axis));
        let (start, moved) =
            self.overlay.grip(&name, self.frame.transform_point3(at), axis, color, value)?;
        Some((start, self.frame.matrix3.inverse() * moved)).filter(|(_, moved)| moved.is_finite())
    }

    /// No finer than the picture shows.
    fn round(&self, number: f64) -> f64 {
        rounded(number, self.overlay.scale_at(self.centre()) / self.frame.matrix3.x_axis.length())
    }

    /// Only the numbers that have moved are rounded.
    fn put_vector(&mut self, key: &str, start: DVec3, new: DVec3) {
        let numbers = (0..3)
            .map(|i| if (new[i] - start[i]).abs() < 1e-9 { start[i] } else { self.round(new[i]) });
        self.table[key] = numbers.collect();
    }

    /// A grip that moves freely, and with `has_arrows` one along each axis.
    fn point(&mut self, key: &str, has_arrows: bool) {
        let Some(point) = self.vector(key) else { return };
        let length = ARROW * self.overlay.scale_at(point);
        let mut drag = None;
        for ((axis, color), name) in DVec3::AXES
            .into_iter()
            .zip(AXES)
            .zip([" x", " y", " z"])
            .filter(|((axis, _), _)| has_arrows && !self.overlay.is_end_on(*axis))
        {
            self.overlay.line(point, point + axis * length, (2.0, color));
            drag = drag.or(self.grip(key, name, point + axis * length, Some(axis), color, point));
        }
        if let Some((start, moved)) = self.grip(key, "", point, None, self.color, point).or(drag) {
            self.put_vector(key, start, start + moved);
        }
    }

    /// A grip at the end of a line from the centre.
    fn direction(&mut self, key: &str) {
        let Some(direction) = self.vector(key).and_then(DVec3::try_normalize) else { return };
        let tip = direction * 1.6 * ARROW * self.overlay.scale_at(self.centre());
        self.overlay.line(self.centre(), self.frame.transform_point3(tip), self.stroke());
        if let Some((start, moved)) = self.grip(key, "", tip, None, self.color, tip) {
            self.table[key] = (start + moved)
                .normalize_or(direction)
                .to_array()
                .map(|it| rounded(it, 1e-2))
                .into_iter()
                .collect();
        }
    }

    /// A grip for a length, which lies at `base` plus `way` for each metre of it.
    fn length(&mut self, key: &str, base: DVec3, way: DVec3) {
        let Some(length) = self.number(key) else { return };
        if let Some((start, moved)) =
            self.grip(key, "", base + way * length, Some(way), self.color, DVec3::splat(length))
        {
            self.table[key] =
                self.round(start.x + moved.dot(way) / way.length_squared()).max(0.0).into();
        }
    }

    fn circle(&self, height: f64, radius: f64) {
        let DMat3 { x_axis, y_axis, z_axis } =
            self.frame.matrix3 * self.vector("axis").map_or(DMat3::IDENTITY, rotation);
        self.overlay.circle(
            self.centre() + y_axis * height,
            [x_axis * radius, z_axis * radius],
            self.stroke(),
        );
    }

    fn ball(&self, radius: f64) {
        let DMat3 { x_axis: x, y_axis: y, z_axis: z } = self.frame.matrix3 * radius;
        [[x, y], [y, z], [z, x]]
            .into_iter()
            .for_each(|radii| self.overlay.circle(self.centre(), radii, self.stroke()));
    }

    fn emitter(&mut self) {
        let position = self.vector("position").unwrap_or_default();
        let turn = rotation(self.vector("direction").unwrap_or(DVec3::Y));
        let shape = DAffine3::from_mat3_translation(
            turn * self.number("shape_scale").unwrap_or(1.0),
            position,
        );
        for (key, frame, color) in [
            ("forces", DAffine3::IDENTITY, FORCE),
            ("colliders", DAffine3::IDENTITY, COLLIDER),
            ("shape", shape, ACCENT),
        ] {
            let form = self.keys.iter().find(|it| it.name == key).map(|it| &it.form);
            let Some(Form::Kinds(kinds)) =
                form.map(|form| if let Form::List(item) = form { item } else { form })
            else {
                continue;
            };
            let values = match self.table.get_mut(key) {
                Some(Tree::Array(values)) => Vec::from_iter(values),
                one => Vec::from_iter(one),
            };
            for (index, value) in values.into_iter().enumerate() {
                let Some((kind, old)) = Kind::of(kinds, value).filter(|it| it.1.is_object()) else {
                    continue;
                };
                let (name, mut table) = (format!("{key} {index}"), old.clone());
                let (overlay, root) = (self.overlay, self.root);
                Part { overlay, root, name, keys: kind.keys(), table: &mut table, frame, color }
                    .solid(&kind.name);
                if table != old {
                    kind.fill(value, table);
                }
            }
        }
        self.frame.translation = position;
        self.direction("direction");
        self.frame = DAffine3::IDENTITY;
        self.point("position", true);
    }

    fn light(&mut self) {
        if let Some(position) = self.vector("position") {
            self.frame.translation = position;
            for (key, way) in [("radius", DVec3::NEG_X), ("range", DVec3::NEG_Y)] {
                self.number(key).inspect(|&radius| self.ball(radius));
                self.length(key, DVec3::ZERO, way);
            }
        }
        self.direction("direction");
        self.frame = DAffine3::IDENTITY;
        self.point("position", true);
    }

    /// A shape, a force or a collider. The arrows point along +X, so lengths go the other way.
    fn solid(&mut self, kind: &str) {
        let frame = self.frame;
        self.frame.translation += self.vector("position").unwrap_or_default();
        let [x, y, z] = self.vector("rotation").unwrap_or_default().to_array().map(f64::to_radians);
        self.frame.matrix3 *= DMat3::from_euler(EulerRot::ZYX, z, y, x);
        let radius = self.number("radius");
        match (kind, radius) {
            ("disc" | "ring" | "cone" | "vortex", Some(radius)) => self.circle(0.0, radius),
            (_, Some(radius)) => self.ball(radius),
            _ => {}
        }
        if let Some((radius, width)) = radius.zip(self.number("width")) {
            [-0.5, 0.5].into_iter().for_each(|side| self.circle(0.0, radius + side * width));
            self.length("width", DVec3::Z * radius, 0.5 * DVec3::Z);
        }
        radius
            .zip(self.number("angle"))
            .into_iter()
            .for_each(|(radius, angle)| self.cone(radius, angle));
        self.vector("size").into_iter().for_each(|size| self.cuboid(size));
        if let Some(normal) = self.vector("normal") {
            let DMat3 { x_axis, z_axis, .. } =
                rotation(normal) * 2.0 * ARROW * self.overlay.scale_at(self.centre());
            self.overlay.cuboid(self.centre(), [x_axis, DVec3::ZERO, z_axis], self.stroke());
        }
        if let Some((from, to)) = self.vector("from").zip(self.vector("to")) {
            self.overlay.line(
                frame.transform_point3(from),
                frame.transform_point3(to),
                self.stroke(),
            );
        }
        ["from", "to"].into_iter().for_each(|key| self.point(key, false));
        ["normal", "axis"].into_iter().for_each(|key| self.direction(key));
        self.length(
            "radius",
            DVec3::ZERO,
            self.vector("axis").map_or(DMat3::IDENTITY, rotation) * DVec3::NEG_X,
        );
        self.frame = frame;
        self.point("position", self.color == COLLIDER);
    }

    fn cone(&mut self, radius: f64, degrees: f64) {
        let side =
            2.0 * ARROW * self.overlay.scale_at(self.centre()) / self.frame.matrix3.x_axis.length();
        let (sin, cos) = degrees.to_radians().sin_cos();
        self.circle(side * cos, radius + side * sin);
        for out in [DVec3::X, DVec3::Z, DVec3::NEG_X, DVec3::NEG_Z] {
            let ends = [out * radius, out * (radius + side * sin) + DVec3::Y * side * cos];
            let [foot, tip] = ends.map(|end| self.frame.transform_point3(end));
            self.overlay.line(foot, tip, self.stroke());
        }
        let edge = DVec3::new(-sin, cos, 0.0) * side;
        if let Some((start, moved)) =
            self.grip("angle", "", edge - DVec3::X * radius, None, self.color, edge)
        {
            self.table["angle"] =
                (start + moved).angle_between(DVec3::Y).to_degrees().round().into();
        }
    }

    fn cuboid(&mut self, size: DVec3) {
        let halves = DVec3::AXES.map(|axis| self.frame.matrix3 * (0.5 * size * axis));
        self.overlay.cuboid(self.centre(), halves, self.stroke());
        for (axis, name) in DVec3::AXES.into_iter().zip([" x", " y", " z"]) {
            if let Some((start, moved)) =
                self.grip("size", name, -0.5 * size * axis, Some(axis), self.color, size)
            {
                self.put_vector("size", start, (start - 2.0 * moved * axis).max(DVec3::ZERO));
            }
        }
    }
}
