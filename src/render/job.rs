//! What the orienting passes are told of one stretch of an emitter's slots.

use glam::{Vec3, Vec4Swizzles};

use super::{Optics, scene::Scene};
use crate::{
    compile::{Look, Material, strip::segments_each},
    effect::{Emitter, TextureUse, billboard::Billboard},
    error::Result,
    gpu::{Bindings, Recipe, Recorder},
    layout::{Jobs, JobsBy, Span, ViewJob, glsl::FINEST_TILE},
    schedule::{Instance, Window},
};

pub type ViewJobs = JobsBy<Material, ViewJob>;

/// The quads that each of an emitter's particles is drawn as, in a given mode.
pub fn quads_each(emitter: &Emitter, mode: Billboard) -> u32 {
    if mode == Billboard::Cross { 2 + u32::from(emitter.cap.is_some()) } else { 1 }
}

/// Orients one material's jobs.
pub fn launch(
    recorder: &mut Recorder,
    recipe: &Recipe,
    bindings: &Bindings,
    material: &Material,
    jobs: &mut Jobs<ViewJob>,
) -> Result<()> {
    if material.look.contains(Look::RIBBONS) {
        return recorder.launch_whole(recipe, bindings, jobs);
    }
    let is_strip = material.look.contains(Look::STRIPS);
    let segments = if is_strip { jobs.iter().map(|job| job.parts).max() } else { None };
    recorder.launch(recipe, bindings, jobs, segments.unwrap_or(1))
}

/// All but its span, and what depends on its material and on the rest of the batch.
pub fn describe(
    scene: &Scene,
    instance: &Instance,
    window: &Window,
    mode: Billboard,
    optics: &Optics,
) -> ViewJob {
    let effect = &scene.effects[instance.effect];
    let cell = scene.textures.first_cell(effect.textures, TextureUse::Emitter(window.emitter));
    let sampling = &effect.samplings[window.emitter];
    let emitter = &instance.script.emitters()[window.emitter];
    let transform = instance.placement.transform;
    let (rotation, normal) = (window.frame.facing, emitter.normal.normalize());
    // A fixed quad is built upright in the world, so its instance's turn about it becomes roll.
    let twist = if mode == Billboard::Fixed {
        let (upright, turned) = (level_axis(rotation * normal), rotation * level_axis(normal));
        upright.cross(turned).dot(rotation * normal).atan2(upright.dot(turned))
            * optics.block.handedness
    } else {
        0.0
    };
    ViewJob {
        world_rotation: window.frame.world_rotation,
        effect_rotation: transform.rotation,
        facing: rotation,
        tint: instance.tint,
        from_eye: (window.frame.origin - optics.eye).as_vec3(),
        lag: instance.lag(),
        clock: instance.clock(),
        effect_from_eye: (transform.position - optics.eye).as_vec3(),
        to_extras: window.to_extras,
        upright: rotation * emitter.axis.normalize(),
        mode: mode as u32,
        normal: rotation * normal,
        twist,
        texture_tint: sampling.tint.xyz(),
        first_cell: cell.unwrap_or_default(),
        to_maps: sampling.to_maps,
        parts: segments_each(emitter).unwrap_or(quads_each(emitter, mode)),
        ring: window.ring,
        to_history: window.to_history,
        fed: window.fed.into(),
        coasts: window.coasts.into(),
        stride: 1,
        growth: 1.0,
        ..ViewJob::default()
    }
}

/// Keeps every `stride`th particle, with the area of so many, and returns how many that leaves out.
/// They count from the ring's first slot, so that one that is kept stays so.
pub fn thin(job: &mut ViewJob, stride: u32) -> u64 {
    if stride == 1 {
        return 0;
    }
    let Span { slot, count, .. } = job.span;
    let skip = (slot - job.ring[0]).next_multiple_of(stride) - (slot - job.ring[0]);
    (job.span.slot, job.span.count) = (slot + skip, count.saturating_sub(skip).div_ceil(stride));
    // In a short ring, each stands for rather fewer than `stride`.
    let slots = job.ring[1].max(1);
    (job.stride, job.growth) = (stride, (slots as f32 / slots.div_ceil(stride) as f32).sqrt());
    (count - job.span.count).into()
}

/// Roughly how many of the finest tiles a quad touches, at its emitter's distance.
pub fn tiles_each(job: &ViewJob, emitter: &Emitter, optics: &Optics) -> f32 {
    let (block, size) = (&optics.block, emitter.size.max.max_element());
    let distance = if block.perspective > 0.0 { job.from_eye.length().max(size) } else { 1.0 };
    let pixels = size * block.to_pixels.y_axis.y.abs() / distance;
    let tiles = 1.0 + (pixels - 1.0).max(0.0) / (1 << FINEST_TILE) as f32;
    (tiles * tiles).min((optics.pixels() >> (2 * FINEST_TILE)).max(1) as f32)
}

/// The right axis that `facing` in `billboard.glsl` gives a quad with this normal.
fn level_axis(normal: Vec3) -> Vec3 {
    let level = Vec3::Y.cross(normal);
    if level.length_squared() > 7.6e-7 { level.normalize() } else { Vec3::X }
}
