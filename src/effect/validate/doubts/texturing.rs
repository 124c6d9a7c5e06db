//! Doubts about what happens to a texture on its quad.

use super::{Doubts, colors_of};
use crate::effect::{Blend, Distortion, Emitter, Erosion, Texture, Uv};

impl Doubts {
    pub(super) fn texturing(&mut self, e: &Emitter) {
        self.inside("uv", |doubts| doubts.uv(&e.uv));
        self.inside("second_uv", |doubts| doubts.uv(&e.second_uv));
        let is_idle = e.second_uv != Uv::default() && e.second_texture.is_none();
        self.idle("second_uv", is_idle, "without a texture", "add `second_texture`");
        self.inside("erosion", |doubts| e.erosion.iter().for_each(|it| doubts.erosion(it)));
        let is_unmapped = e.erosion.as_ref().is_some_and(|it| it.map.is_none());
        let problem = "goes by an alpha that is 1 all over, so all of it goes at once";
        let is_flat = *e.sampled_texture() == Texture::Square;
        self.add("erosion", is_unmapped && is_flat, problem, r#"add `map = "noise"`"#);

        if let Some(by_speed) = &e.color_by_speed {
            let colors = colors_of(&by_speed.colors);
            self.inside("color_by_speed", |doubts| doubts.bytes("colors", colors));
            let is_idle = by_speed.colors.keys.is_empty();
            self.idle("color_by_speed", is_idle, "without `colors`", "add them");
        }

        let when = format!("with `blend = \"{}\"`", e.blend);
        if e.blend == Blend::Distort {
            self.inside("distortion", |it| it.inside("uv", |it| it.uv(&e.distortion.uv)));
            let remedy = "set the `strength` of `distortion`";
            self.idle("intensity", e.intensity != 1.0.into(), &when, remedy);
        } else {
            let is_set = e.distortion != Distortion::default();
            self.idle("distortion", is_set, &when, r#"use `blend = "distort"`"#);
        }
    }

    fn uv(&mut self, uv: &Uv) {
        self.idle(
            "twist",
            uv.twist != 0.0 && !uv.polar,
            "unless it is polar",
            "add `polar = true`",
        );
        let problem = "is not whole around the circle, so a seam shows at the top";
        let has_seam = uv.polar && uv.tiling.x.fract() != 0.0;
        self.add("tiling", has_seam, problem, "round its first number");
    }

    fn erosion(&mut self, erosion: &Erosion) {
        let plain = Erosion::default();
        self.inside("uv", |doubts| doubts.uv(&erosion.uv));
        let is_idle = erosion.uv != plain.uv && erosion.map.is_none();
        self.idle("uv", is_idle, "without a map", r#"add `map = "noise"`"#);
        self.bytes("edge_color", erosion.edge_color);
        for (key, is_set) in [
            ("edge_intensity", erosion.edge_intensity != plain.edge_intensity),
            ("edge_width", erosion.edge_width != plain.edge_width),
        ] {
            let is_idle = is_set && erosion.edge_color.is_none();
            self.idle(key, is_idle, "without a colour", "add `edge_color`");
        }
    }
}
