//! Lights that light nothing, and lit particles with no light.

use glam::Vec3;

use super::Doubts;
use crate::effect::{Blend, Effect, Emitter, Light, Lighting, Texture, error::Fault};

impl Doubts {
    pub(super) fn lights(&mut self, Effect { lights, emitters, .. }: &Effect) {
        for (index, light) in lights.iter().enumerate() {
            self.inside_item("light", index, |doubts| doubts.light(light));
        }
        for (index, e) in emitters.iter().enumerate() {
            self.inside_item("emitter", index, |doubts| doubts.lighting(e, !lights.is_empty()));
        }
        if !lights.is_empty() && emitters.iter().all(|e| e.lighting.is_none()) {
            let fault = Fault::new("no emitter takes light")
                .help(r#"give one `lighting = "round"`, or remove the lights"#);
            self.0.push(fault.under_item("light", 0));
        }
    }

    fn light(&mut self, light: &Light) {
        self.bytes("color", [light.color]);
        for (key, is_set) in [("radius", light.radius != 1.0), ("range", light.range.is_some())] {
            let is_idle = is_set && light.position.is_none();
            self.idle(key, is_idle, "but in a point light", "add `position`");
        }
    }

    fn lighting(&mut self, e: &Emitter, has_lights: bool) {
        let emits = e.emission.truncate() != Vec3::ZERO || e.is_bound("emission");
        let is_idle = !emits && !e.emission_over_life.keys.is_empty();
        self.idle("emission_over_life", is_idle, "without `emission`", "add that");
        let is_dark = e.gives_light && e.lighting.is_some() && !emits && e.erosion.is_none();
        self.idle("gives_light", is_dark, "with `lighting` and no `emission`", "add `emission`");
        let bends = e.gives_light && e.blend == Blend::Distort;
        self.idle(
            "gives_light",
            bends,
            "in particles that distort",
            "move it to an emitter that glows",
        );
        let Some(lighting) = &e.lighting else {
            return self.idle(
                "emission",
                emits,
                "without `lighting`",
                "use `color` and `intensity`",
            );
        };
        let remedy = "add a `[[light]]`, unless a host gives the lights";
        self.add("lighting", !has_lights && !emits, "has no light, so it is black", remedy);
        let has_shape = e.texture != Texture::SoftDisc || lighting.alpha().is_some();
        let is_cut = !matches!(lighting, Lighting::Round) && e.frame_count() > 1 && !has_shape;
        let problem = "has frames, but nothing gives them their outlines";
        self.add("lighting", is_cut, problem, "give the emitter a `texture` with the same frames");
    }
}
