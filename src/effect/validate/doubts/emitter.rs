//! Doubts about an emitter's births, its movement and its quads.

use std::sync::Arc;

use glam::Vec3;

use super::{Doubts, colors_of};
use crate::effect::{
    Alpha, Blend, Channels, Emitter, EventKind, Flipbook, Image, Lighting, Shape, Texture, Trigger,
    billboard::Billboard, error::Fault,
};

impl Doubts {
    /// `has` says whether its file has a key.
    pub(super) fn emitter(
        &mut self,
        e: &Emitter,
        is_parent: bool,
        has: impl Fn(&'static str) -> bool,
    ) {
        self.births(e);
        self.movement(e);
        self.curves(e);
        self.collisions(e);
        self.size(e, is_parent);
        self.colors(e);
        self.texture(e);
        self.flipbook(e);
        self.texturing(e);
        self.strip(e);
        self.blending(e, &has);
        self.body(e, &has);
        if e.mesh.is_none() {
            self.orientation(e, has);
        }
    }

    fn births(&mut self, e: &Emitter) {
        // A parameter that starts at 0 is how an emitter waits for its cue.
        if ["rate", "burst", "bursts"].iter().any(|key| e.is_bound(key)) {
            return;
        }
        let has_bursts = e.all_bursts().next().is_some();
        if e.rate == 0.0 && !has_bursts {
            let remedy = match e.spawn_on {
                Some(Trigger::Path(_)) => "give it a `rate`",
                Some(_) => "give it a `burst`",
                None => "give it a `rate` or a `burst`, unless a host bursts or feeds it",
            };
            return self.0.push(Fault::new("this emitter has no births").help(remedy));
        }
        let too_slow = e.rate > 0.0 && !e.looping && e.rate * e.active_by(e.cycle()) < 1.0 - 1e-9;
        let problem = "gives no births, since the first would come after `duration`";
        self.add("rate", too_slow, problem, "raise it, lengthen `duration`, or use `burst`");
        for (index, _) in e.bursts.iter().enumerate().filter(|(_, burst)| burst.count == 0) {
            let fault = Fault::new("this burst has no births").help("give it a `count`");
            self.0.push(fault.under_item("bursts", index));
        }
    }

    fn movement(&mut self, e: &Emitter) {
        let is_round = matches!(e.shape, Shape::Point | Shape::Ball { .. } | Shape::Sphere { .. });
        let remedy = "to aim particles, use `velocity` or a `cone` with `outward_speed`";
        self.idle("direction", is_round && e.direction != Vec3::Y, "to a round shape", remedy);
        let is_idle = e.shape == Shape::Point && e.shape_scale != 1.0;
        self.idle("shape_scale", is_idle, "to a point", "add a `shape`");
        let is_nozzle = matches!(e.shape, Shape::Cone { angle, .. } if angle > 0.0);
        let problem = "is a cone, whose `angle` only aims `outward_speed`";
        let unaimed = is_nozzle && e.outward_speed == 0.0.into() && !e.is_bound("outward_speed");
        self.add("shape", unaimed, problem, "add `outward_speed`, or use a `disc`");
    }

    fn curves(&mut self, e: &Emitter) {
        for (key, curve, multiplied, is_absent) in [
            ("rate_over_time", &e.rate_over_time, "rate", e.rate == 0.0),
            ("forces_over_life", &e.forces_over_life, "forces", e.forces.is_empty()),
            ("spin_over_life", &e.spin_over_life, "spin", e.spin == 0.0.into()),
        ] {
            let is_idle = !curve.keys.is_empty() && is_absent && !e.is_bound(multiplied);
            self.idle(key, is_idle, &format!("without `{multiplied}`"), "add that");
        }
    }

    fn collisions(&mut self, e: &Emitter) {
        let responses = [("bounce", e.bounce.max > 0.0), ("friction", e.friction.max > 0.0)];
        if e.colliders.is_empty() {
            for (key, is_set) in
                responses.into_iter().chain([("die_on_collision", e.die_on_collision)])
            {
                self.idle(key, is_set, "without a collider", r#"add `colliders = ["plane"]`"#);
            }
            let awaits_hits = e.events.contains(&EventKind::Collision);
            let problem = "has `collision`, but there is nothing to hit";
            self.add("events", awaits_hits, problem, r#"add `colliders = ["plane"]`"#);
        } else if e.die_on_collision {
            for (key, is_set) in responses {
                self.idle(key, is_set, "with `die_on_collision`", "let particles survive");
            }
        }
    }

    fn size(&mut self, e: &Emitter, is_parent: bool) {
        let largest = e.size.min.max(e.size.max);
        let is_flat = largest.x == 0.0 || largest.y == 0.0 && e.stretch == 0.0 && !e.draws_strips();
        // Code can give a size, and a parent that is not drawn is a way to place its children.
        let is_meant = e.is_bound("size") || e.code.is_some() || is_parent;
        let problem = "is 0, so nothing is drawn";
        self.add("size", is_flat && !is_meant, problem, "give it in metres, such as `size = 0.1`");
    }

    fn colors(&mut self, e: &Emitter) {
        self.bytes("color", [e.color.max, e.color.min]);
        self.bytes("color_over_life", colors_of(&e.color_over_life));
        self.inside("strip", |doubts| doubts.bytes("color", colors_of(&e.strip.color)));
        // Emission has no `intensity`, so it is where bright light is written.
        let (bright, otherwise) = (100.0, ", or light such as `[4, 2, 0]`");
        self.bytes_above(bright, "emission", [e.emission], otherwise);
        self.bytes_above(bright, "emission_over_life", colors_of(&e.emission_over_life), otherwise);
    }

    fn texture(&mut self, e: &Emitter) {
        if e.blend == Blend::Add || e.mesh.is_some() || e.second_texture.is_some() {
            return;
        }
        if let Some((map, channel)) = e.lighting.as_ref().and_then(Lighting::alpha) {
            let is_meant = map.file().is_some_and(|file| file.alpha == Some(Alpha::Opaque));
            let is_full = |image: Arc<Image>| image.iter().all(|pixel| pixel[channel] == 1.0);
            // Painting a built-in sheet takes too long to be done for a warning.
            let is_painted = matches!(map, Texture::Generated(_));
            if is_meant || is_painted || !map.load_as(Channels::Data).is_ok_and(is_full) {
                return;
            }
            let problem = "has maps with no alpha, so each particle is a whole rectangle";
            let remedy = "give the emitter a `texture` with alpha and the same frames, \
                          or say in `channels` which channel is `alpha`";
            self.add("lighting", e.texture == Texture::SoftDisc, problem, remedy);
        }
        if e.texture.file().is_none_or(|file| file.alpha.is_some()) {
            return;
        }
        let Ok(image) = e.texture.load() else { return };
        // An opaque cut-out is how a ground or a wall is made, unless it is a sprite on black.
        let is_sprite = e.blend != Blend::Cutout || image.pixel(0, 0).truncate() == Vec3::ZERO;
        let remedy = r#"for a sprite on black, write `texture = { file = …, alpha = "brightness" }` or `blend = "add"`; if it is meant, `alpha = "opaque"`"#;
        let problem = "has no alpha, so each particle is a whole rectangle";
        self.add("texture", is_sprite && image.is_opaque(), problem, remedy);
    }

    fn flipbook(&mut self, e: &Emitter) {
        let Flipbook { fps, random_start, blend, impostor, .. } = e.flipbook;
        let plays = fps.is_some_and(|fps| fps > 0.0);
        let is_idle =
            e.grid().element_product() == 1 && (plays || random_start || blend || impostor);
        let has_one_frame = e.motion_vectors.is_some() && e.frame_count() == 1;
        self.idle("motion_vectors", has_one_frame, "with one cell", "give `flipbook` its grid");
        self.idle("flipbook", is_idle, "with one cell", "give it `columns` and `rows`");
        let problem = "is an impostor, whose cell goes by the view and not by `fps`";
        self.add("flipbook", impostor && plays, problem, "remove `fps` or `impostor`");
    }

    fn blending(&mut self, e: &Emitter, has: impl Fn(&'static str) -> bool) {
        let when = format!("with `blend = \"{}\"`", e.blend);
        if e.blend == Blend::Cutout {
            let remedy = r#"use `blend = "alpha"`"#;
            self.idle("soft", e.soft > 0.0, &when, remedy);
            self.idle("near_fade", e.near_fade > Some(0.0), &when, remedy);
        } else if !e.is_opaque() {
            let is_set = has("cutoff") || e.cutoff != Emitter::default().cutoff;
            self.idle("cutoff", is_set, &when, r#"use `blend = "cutout"`"#);
        }
    }

    fn orientation(&mut self, e: &Emitter, has: impl Fn(&'static str) -> bool) {
        use Billboard::{Axial, Cross, Fixed, Velocity};

        let (mode, plain) = (e.billboard, Emitter::default());
        let when = format!("with `billboard = \"{mode}\"`");
        let is_upright = matches!(mode, Axial | Cross);
        for (key, is_set, is_read, reader) in [
            ("normal", has("normal") || e.normal != plain.normal, mode == Fixed, Fixed),
            ("axis", has("axis") || e.axis != plain.axis, is_upright || e.flipbook.impostor, Axial),
            ("cap", e.cap.is_some(), mode == Cross, Cross),
        ] {
            self.idle(key, is_set && !is_read, &when, &format!("use `billboard = \"{reader}\"`"));
        }
        if e.stretch > 0.0 && !e.draws_strips() {
            let follows = mode == Velocity || is_upright && moves_only_along_axis(e);
            let problem = format!("lengthens quads upward, and not along their path, {when}");
            self.add("stretch", !follows, &problem, r#"use `billboard = "velocity"`"#);
            for (key, angle) in [("roll", e.roll), ("spin", e.spin)] {
                let rotates = angle.min != angle.max || angle.min % 180.0 != 0.0;
                let problem = "rotates stretched quads away from their path";
                self.add(key, follows && rotates, problem, "remove it, or `stretch`");
            }
        }
    }
}

fn moves_only_along_axis(e: &Emitter) -> bool {
    let is_along = |push: Vec3| push.cross(e.axis.normalize()).length() <= 0.1 * push.length();
    [e.velocity.min, e.velocity.max, e.gravity, e.wind].into_iter().all(is_along)
        && [e.speed, e.outward_speed, e.inherit_velocity] == [0.0.into(); 3]
        && e.forces.is_empty()
}
