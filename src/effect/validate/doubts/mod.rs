//! What is allowed but is unlikely to be meant.

mod body;
mod lighting;
mod strip;
#[cfg(test)]
mod tests;
mod texturing;

use std::{collections::HashSet, sync::Arc};

use glam::{Vec3, Vec4};

use crate::effect::{
    Alpha, Background, Blend, Channels, Curve, Effect, Emitter, Flipbook, Image, Lens, Lighting,
    Mapping, Shape, Space, Texture, Trigger, Warning,
    billboard::Billboard,
    error::{Fault, Step},
};

impl Effect {
    /// Keys that do nothing, and values that are unlikely to be meant, in a valid effect.
    ///
    /// [`load_with_warnings`](Self::load_with_warnings) gives each its line.
    pub fn warnings(&self) -> Vec<Warning> {
        let unused = self.unused_parameters().map(|(_, fault)| fault);
        unused.chain(self.doubts(|_| false)).map(|fault| fault.into_warning(None)).collect()
    }

    /// Each parameter that no key names and no code could use, with its name.
    pub(in crate::effect) fn unused_parameters(&self) -> impl Iterator<Item = (&str, Fault)> {
        let has_code = self.emitters.iter().any(|emitter| emitter.code.is_some());
        let is_unused = move |name: &&String| !has_code && self.bindings_of(name).next().is_none();
        self.parameters.keys().filter(is_unused).map(|name| {
            let fault = Fault::new(format!("nothing uses the parameter `{name}`"))
                .help(format!("write \"${name}\" as the value of a key, or remove it"));
            (name.as_str(), fault.under("parameters"))
        })
    }

    /// `is_written` says whether the file has a key, which its value cannot if that is the default.
    pub(in crate::effect) fn doubts(&self, is_written: impl Fn(&[Step]) -> bool) -> Vec<Fault> {
        let mut all: Vec<_> = self.idle_attributes().collect();
        all.extend(self.lighting_doubts());
        if *self == Self::default() {
            all.push(Fault::new("the effect is empty").help("add an `[[emitter]]`"));
        }
        let triggers = self.emitters.iter().filter_map(|e| e.spawn_on.as_ref());
        let parents: HashSet<_> = triggers.map(Trigger::parent).collect();
        for (index, e) in self.emitters.iter().enumerate() {
            let is_parent = e.name.as_deref().is_some_and(|name| parents.contains(name));
            let mut doubts = Doubts::default();
            doubts.births(e);
            doubts.movement(e);
            doubts.curves(e);
            doubts.collisions(e);
            doubts.size(e, is_parent);
            doubts.colors(e);
            doubts.texture(e);
            doubts.flipbook(e);
            doubts.texturing(e);
            doubts.strip(e);
            let has = |key| is_written(&[Step::Key("emitter"), Step::Index(index), Step::Key(key)]);
            doubts.blending(e, has);
            doubts.body(e, has);
            if e.mesh.is_none() {
                doubts.orientation(e, has);
            }
            if e.space == Space::Local && self.root_of(index).space != Space::Local {
                doubts.idle("space", true, "in a sub-emitter", "set it on the parent instead");
            }
            all.extend(doubts.0.into_iter().map(|fault| fault.under_item("emitter", index)));
        }
        let mut table = |key, look: &dyn Fn(&mut Doubts)| {
            let mut doubts = Doubts::default();
            look(&mut doubts);
            all.extend(doubts.0.into_iter().map(|fault| fault.under(key)));
        };
        table("background", &|doubts| doubts.background(&self.background));
        table("foreground", &|doubts| {
            doubts.bytes("color", self.foreground.iter().map(|f| f.color))
        });
        table("camera", &|doubts| doubts.camera(&self.camera));
        all
    }
}

/// Those about one table.
#[derive(Default)]
struct Doubts(Vec<Fault>);

impl Doubts {
    fn add(&mut self, key: &'static str, applies: bool, problem: &str, remedy: &str) {
        if applies {
            self.0.push(Fault::new(format!("`{key}` {problem}")).help(remedy).under(key));
        }
    }

    fn idle(&mut self, key: &'static str, applies: bool, when: &str, remedy: &str) {
        self.add(key, applies, &format!("does nothing {when}"), &format!("{remedy}, or remove it"));
    }

    /// Adds those that `look` has about the table at `key`.
    fn inside(&mut self, key: &'static str, look: impl FnOnce(&mut Self)) {
        let mut inner = Self::default();
        look(&mut inner);
        self.0.extend(inner.0.into_iter().map(|fault| fault.under(key)));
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
            let awaits_hits = e.events.contains(&crate::effect::EventKind::Collision);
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

    /// Points out the first of `colors` that seems to be written from 0 to 255.
    fn bytes(&mut self, key: &'static str, colors: impl IntoIterator<Item = Vec4>) {
        self.bytes_above(16.0, key, colors, "; for more light, use `intensity`");
    }

    /// Up to `bright`, whole numbers are as likely to be bright light.
    fn bytes_above(
        &mut self,
        bright: f32,
        key: &'static str,
        colors: impl IntoIterator<Item = Vec4>,
        otherwise: &str,
    ) {
        let is_bytes = |light: &Vec3| match light.max_element() {
            255.0 => true,
            most => most > bright && most < 255.0 && light.round() == *light,
        };
        if let Some(light) = colors.into_iter().map(Vec4::truncate).find(is_bytes) {
            let [r, g, b] = light.round().as_u8vec3().to_array();
            let remedy = format!("write \"#{r:02x}{g:02x}{b:02x}\"{otherwise}");
            self.add(key, true, "seems to run from 0 to 255, but white is 1", &remedy);
        }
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

    fn background(&mut self, background: &Background) {
        self.bytes("color", [background.color]);
        for (key, is_set) in [
            ("mapping", background.mapping != Mapping::Wrap),
            ("intensity", background.intensity != 1.0),
        ] {
            self.idle(key, is_set && background.image.is_none(), "without an image", "add `image`");
        }
    }

    fn camera(&mut self, lens: &Lens) {
        let is_idle = lens.ortho_height.is_some() && lens.fov != Lens::default().fov;
        self.idle("fov", is_idle, "with `ortho_height`", "drop `ortho_height`");
    }
}

fn colors_of(curve: &Curve<Vec4>) -> impl Iterator<Item = Vec4> {
    curve.keys.iter().map(|&(_, color)| color)
}

fn moves_only_along_axis(e: &Emitter) -> bool {
    let is_along = |push: Vec3| push.cross(e.axis.normalize()).length() <= 0.1 * push.length();
    [e.velocity.min, e.velocity.max, e.gravity, e.wind].into_iter().all(is_along)
        && [e.speed, e.outward_speed, e.inherit_velocity] == [0.0.into(); 3]
        && e.forces.is_empty()
}
