//! Lines and grips over the picture, at places in the effect's space.

use std::f64::consts::TAU;

use egui::{Color32, CursorIcon, Painter, Pos2, Rect, Sense, Stroke, Ui, pos2, vec2};
use motes::{
    Camera,
    effect::Lens,
    glam::{DMat4, DVec3, DVec4, dvec3, uvec2},
};

use crate::viewer::theme::{AXES, Named, WELL};

pub struct Overlay<'a> {
    ui: &'a Ui,
    painter: Painter,
    stage: Rect,
    to_clip: DMat4,
    lens: Lens,
}

impl<'a> Overlay<'a> {
    pub fn new(ui: &'a Ui, stage: Rect, lens: Lens) -> Self {
        let camera = Camera::from_lens(&lens, uvec2(stage.width() as u32, stage.height() as u32));
        let to_clip = camera.projection.as_dmat4() * camera.view;
        Self { ui, painter: ui.painter_at(stage), stage, to_clip, lens }
    }

    fn on_screen(&self, clip: DVec4) -> Pos2 {
        let offset = vec2((clip.x / clip.w) as f32, (clip.y / clip.w) as f32);
        self.stage.center() + 0.5 * offset * self.stage.size()
    }

    /// `None` behind the eye.
    fn project(&self, point: DVec3) -> Option<Pos2> {
        Some(self.to_clip * point.extend(1.0))
            .filter(|clip| clip.w > 1e-6)
            .map(|clip| self.on_screen(clip))
    }

    /// The metres that one point of the screen covers there.
    pub fn scale_at(&self, point: DVec3) -> f64 {
        let height = 2.0 * (self.to_clip * point.extend(1.0)).w.abs()
            / self.to_clip.row(1).truncate().length();
        height / f64::from(self.stage.height().max(1.0))
    }

    /// Whether a direction is so near the line of sight that a drag along it would be wild.
    pub fn is_end_on(&self, direction: DVec3) -> bool {
        direction.dot((self.lens.target - self.lens.eye).normalize()).abs() > 0.97
    }

    pub fn line(&self, from: DVec3, to: DVec3, stroke: impl Into<Stroke>) {
        let [mut a, mut b] = [from, to].map(|end| self.to_clip * end.extend(1.0));
        // The four sides of the view also cut off all that is behind the eye.
        for side in [DVec4::X, DVec4::NEG_X, DVec4::Y, DVec4::NEG_Y].map(|axis| axis + DVec4::W) {
            match (side.dot(a), side.dot(b)) {
                (..=0.0, ..=0.0) => return,
                (da @ ..0.0, db) => a = a.lerp(b, da / (da - db)),
                (da, db @ ..0.0) => b = b.lerp(a, db / (db - da)),
                _ => {}
            }
        }
        self.painter.line_segment([self.on_screen(a), self.on_screen(b)], stroke);
    }

    /// With two of its radii, at right angles.
    pub fn circle(&self, centre: DVec3, [u, v]: [DVec3; 2], stroke: Stroke) {
        const SIDES: u32 = 40;
        let corner = |index: u32| {
            let (sin, cos) = (TAU * f64::from(index) / f64::from(SIDES)).sin_cos();
            centre + u * cos + v * sin
        };
        (0..SIDES).for_each(|index| self.line(corner(index), corner(index + 1), stroke));
    }

    /// With the ways from its centre to three of its faces.
    pub fn cuboid(&self, centre: DVec3, [x, y, z]: [DVec3; 3], stroke: Stroke) {
        for (along, u, v) in [(x, y, z), (y, z, x), (z, x, y)] {
            for middle in [u + v, u - v, v - u, -u - v].map(|offset| centre + offset) {
                self.line(middle - along, middle + along, stroke);
            }
        }
    }

    /// The plane y = 0, in cells of a power of ten metres, fading away from what the camera looks at.
    pub fn grid(&self) {
        const REACH: i32 = 10;
        let height = self.scale_at(self.lens.target) * f64::from(self.stage.height());
        let cell = 10f64.powf((0.15 * height).log10().round());
        let middle = (self.lens.target / cell).round().with_y(0.0);
        for (along, across, color) in [(DVec3::X, DVec3::Z, AXES[0]), (DVec3::Z, DVec3::X, AXES[2])]
        {
            for (row, step) in (-REACH..=REACH)
                .flat_map(|row| (-REACH..REACH).step_by(2).map(move |step| (row, step)))
            {
                let start = middle + across * f64::from(row) + along * f64::from(step);
                let fade = 1.0 - (row as f32).hypot(step as f32 + 1.0) / REACH as f32;
                let color = if start.dot(across) == 0.0 {
                    color.gamma_multiply(0.8)
                } else {
                    Color32::WHITE.gamma_multiply(0.25)
                };
                if fade > 0.0 {
                    self.line(
                        start * cell,
                        (start + 2.0 * along) * cell,
                        (1.0, color.gamma_multiply(fade)),
                    );
                }
            }
        }
    }

    /// Where the pointer's ray comes nearest to the line along `axis` through `point`, or with no
    /// axis, where it meets the plane through `point` that faces the camera.
    fn aim(&self, pointer: Pos2, point: DVec3, axis: Option<DVec3>) -> DVec3 {
        let offset = 2.0 * (pointer - self.stage.center()) / self.stage.size();
        let at_depth = |depth| {
            self.to_clip.inverse().project_point3(dvec3(offset.x.into(), offset.y.into(), depth))
        };
        let (origin, ray) = (at_depth(1.0), (at_depth(0.5) - at_depth(1.0)).normalize());
        let Some(axis) = axis.map(DVec3::normalize) else {
            let normal = self.lens.target - self.lens.eye;
            return origin + ray * (point - origin).dot(normal) / ray.dot(normal);
        };
        let across = axis.reject_from_normalized(ray);
        point + axis * (origin - point).dot(across) / across.length_squared().max(1e-3)
    }

    /// A grip at `point`, which stands for `value`. While it is dragged, along `axis` or else freely,
    /// it returns the value that it started with and how far it has gone.
    pub fn grip(
        &self,
        name: &str,
        point: DVec3,
        axis: Option<DVec3>,
        color: Color32,
        value: DVec3,
    ) -> Option<(DVec3, DVec3)> {
        let centre = self.project(point).unwrap_or(pos2(-1e4, -1e4));
        let area = Rect::from_center_size(centre, vec2(16.0, 16.0)).intersect(self.stage);
        let grip = self
            .ui
            .interact(area, self.ui.id().with(name), Sense::drag())
            .named(format!("handle {name}"));
        let radius = if grip.hovered() || grip.dragged() { 6.5 } else { 4.5 };
        self.painter.circle(centre, radius, color, (1.5, WELL));
        let grip = grip.on_hover_cursor(CursorIcon::Grab);
        if !grip.dragged() {
            self.ui.data_mut(|data| data.remove::<(DVec3, DVec3)>(grip.id));
            return None;
        }
        let (point, value) =
            self.ui.data_mut(|data| *data.get_temp_mut_or(grip.id, (point, value)));
        let (from, to) =
            (self.ui.input(|input| input.pointer.press_origin())?, grip.interact_pointer_pos()?);
        let moved = self.aim(to, point, axis) - self.aim(from, point, axis);
        (from != to && moved.is_finite()).then_some((value, moved))
    }
}
