//! The checks on a particle's mesh, its turning and its radius.

use super::bounds::*;
use crate::effect::{Blend, Emitter, Model, error::Fault, limits};

pub fn check(e: &Emitter) -> Check {
    range("rotation", e.rotation, SIGNED)?;
    range("tumble", e.tumble, SIGNED)?;
    range("radius", e.radius, 0.0..=limits::SIZE)?;
    let ends = e.thickness.map_or([e.size.min.x, e.size.max.x], |it| [it.min, it.max]);
    // One draw sets all three edges, so any of them may run from thick to thin.
    ends.iter().try_for_each(|&end| within("thickness", end, 0.0..=limits::SIZE))?;
    curve("thickness_over_life", &e.thickness_over_life, |key, it| within(key, it, UNSIGNED))?;
    let thickest = ends[0].max(ends[1]) * e.thickness_over_life.peak(|factor| factor);
    product("thickness_over_life", "`thickness` × `thickness_over_life`", thickest, limits::SIZE)?;
    if let Some(model) = &e.mesh {
        let (problem, remedy) = ("cannot go with a strip", "give each an emitter of its own");
        require("mesh", !e.draws_strips(), problem, remedy)?;
        let remedy = r#"use "alpha", "cutout" or "add""#;
        require("blend", e.blend != Blend::Distort, "does not apply to a mesh", remedy)?;
        let has_normals = !matches!(model, Model::Lent(mesh) if mesh.offsets[1].is_none());
        let (problem, remedy) = ("needs normals", "say where the lent mesh has them");
        require("lighting", has_normals || e.lighting.is_none(), problem, remedy)?;
    }

    let floats = e.attribute_floats();
    let most = limits::RESTING_ATTRIBUTE_FLOATS;
    if e.rests() && floats > most {
        let message = format!(
            "these attributes take {floats} floats, and a particle that comes to rest has room for {most}"
        );
        return Err(Fault::new(message).help("keep fewer, or stop it turning").under("attributes"));
    }
    Ok(())
}
