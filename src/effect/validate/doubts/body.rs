//! Doubts about meshes, turning and coming to rest.

use super::Doubts;
use crate::effect::{Blend, Emitter, Lighting, Range, Texture, billboard::Billboard};

impl Doubts {
    pub(super) fn body(&mut self, e: &Emitter, has: impl Fn(&'static str) -> bool) {
        let when = format!("with `billboard = \"{}\"`", e.billboard);
        let remedy = r#"use a `mesh` or `billboard = "fixed"`; `roll` and `spin` turn any quad"#;
        self.idle("rotation", e.rotation != Range::default() && !e.can_turn(), &when, remedy);
        self.idle("tumble", e.tumble != Range::default() && !e.can_turn(), &when, remedy);

        let collider = r#"add `colliders = ["plane"]`"#;
        let is_alone = e.colliders.is_empty();
        let remedy = "for the region of births, write `shape = { ball = { radius = 1 } }`; else add a collider";
        self.idle("radius", e.radius.max > 0.0 && is_alone, "without a collider", remedy);
        if e.lie_flat && !e.lies_flat() {
            match () {
                () if is_alone => self.idle("lie_flat", true, "without a collider", collider),
                () if e.die_on_collision => {
                    self.idle("lie_flat", true, "with `die_on_collision`", "let particles survive");
                }
                () => self.idle("lie_flat", true, &when, r#"use `billboard = "fixed"`"#),
            }
        }
        if e.mesh.is_some() {
            return self.mesh(e, has);
        }
        let remedy = r#"add one, such as `mesh = "cube"`"#;
        self.idle("thickness", e.thickness.is_some(), "without a `mesh`", remedy);
        let has_curve = !e.thickness_over_life.keys.is_empty();
        self.idle("thickness_over_life", has_curve, "without a `mesh`", remedy);
    }

    fn mesh(&mut self, e: &Emitter, has: impl Fn(&'static str) -> bool) {
        use Billboard::{Fixed, Velocity, ViewPlane};

        let (plain, when) = (Emitter::default(), "to a mesh");
        let faces_eye = !matches!(e.billboard, ViewPlane | Fixed | Velocity);
        self.idle("billboard", faces_eye, when, r#"use "velocity" to point it along its path"#);
        self.idle("normal", has("normal") || e.normal != plain.normal, when, "use `rotation`");
        self.idle("cap", e.cap.is_some(), when, "use quads");
        let has_maps = e.lighting.as_ref().is_some_and(|it| *it != Lighting::Round);
        let problem = "has maps, but a mesh is lit by its own normals";
        self.add("lighting", has_maps, problem, r#"use `lighting = "round"`"#);
        let is_disc = has("texture") && e.texture == Texture::SoftDisc;
        self.idle("texture", is_disc, "to a mesh as the soft disc", "name another");
        let has_frames = e.frame_count() > 1 && !e.dresses_mesh();
        self.idle(
            "flipbook",
            has_frames,
            "to a mesh's own texture",
            "give the emitter a `texture`",
        );
        self.idle(
            "soft",
            e.soft > 0.0 && e.blend == Blend::Alpha,
            "to an opaque mesh",
            r#"use `blend = "add"`"#,
        );
        let problem = "lengthens a mesh along its own Y, and not along its path";
        let is_askew = e.stretch > 0.0 && !e.has_heading();
        self.add("stretch", is_askew, problem, r#"use `billboard = "velocity"`"#);
    }
}
