//! The particles that a view draws in one go: its cut-outs, or all that it blends.

use glam::Vec3;

use crate::{
    Basis, Billboard, Shading, ViewOptions,
    camera::Optics,
    catalog::Catalog,
    effect::Blend,
    gpu::{Jobs, Variant},
    layout::{ViewJob, glsl::*},
    simulation::{Simulation, Window, quads_each},
};

#[derive(Default)]
pub struct Batch {
    pub jobs: Jobs<ViewJob>,
    pub first_record: u32,
    /// One for each quad of each slot in the jobs.
    pub records: u64,
    /// What the shaders must be able to do for these particles.
    pub variant: Variant,
}

impl Batch {
    pub fn has(&self, features: u32) -> bool {
        self.variant.features & features != 0
    }

    pub fn with(&self, features: u32) -> Variant {
        Variant { features: self.variant.features | features, ..self.variant }
    }

    /// Lists what there is to draw. The blended records come after the cut-outs'.
    pub fn gather(
        [cutouts, blended]: [&mut Self; 2],
        catalog: &Catalog,
        simulation: &Simulation,
        options: &ViewOptions,
        optics: &Optics,
    ) {
        let mut shared = if optics.slanted { SLANTED } else { 0 };
        shared |= match options.shading {
            Shading::Overdraw => OVERDRAW,
            Shading::Outline => OUTLINE,
            Shading::Normal | Shading::Collapsed => 0,
        };
        if options.basis == Basis::Vertex {
            shared |= VERTEX_BASIS;
        }
        cutouts.reset(shared | CUTOUT | EXACT_CORNERS);
        blended.reset(shared | if options.exact_corners { EXACT_CORNERS } else { 0 });

        // Pipelines suit every loaded effect, so that starting an instance builds none.
        for effect in catalog.effects.values() {
            for (emitter, &features) in effect.emitters.iter().zip(&effect.look_features) {
                let batch =
                    if emitter.blend == Blend::Cutout { &mut *cutouts } else { &mut *blended };
                batch.allow(features, options.billboard.unwrap_or(emitter.billboard));
            }
        }
        // Sorting alone costs too much to do for an effect that is not playing.
        if simulation.instances.values().any(|instance| catalog.effects[instance.effect].occludes) {
            blended.variant.features |= OCCLUDING;
        }

        simulation.windows(catalog, |window| {
            let batch =
                if window.emitter.blend == Blend::Cutout { &mut *cutouts } else { &mut *blended };
            batch.add(&window, options.billboard.unwrap_or(window.emitter.billboard), optics);
        });
        blended.first_record = cutouts.records as u32;
        if blended.first_record > 0 {
            blended.jobs.iter_mut().for_each(|job| job.first_record += cutouts.records as u32);
        }
    }

    fn reset(&mut self, features: u32) {
        self.jobs.clear();
        self.records = 0;
        self.variant = Variant { features, ..Variant::default() };
    }

    fn allow(&mut self, features: u32, mode: Billboard) {
        use Billboard::*;
        self.variant.modes |= 1 << mode as u32;
        if mode == Cross {
            self.variant.modes |= 1 << CROSS_SIDE | 1 << CROSS_CAP;
        }
        self.variant.features |= features
            | match mode {
                ViewPlane | ViewSpace | ViewUniform | ScreenAligned => 0,
                WorldAligned => SLANTED,
                Spherical | Axial | Cross | Velocity => SLANTED | TILTED,
                Fixed => SLANTED | TILTED | ROLL,
            };
    }

    fn add(&mut self, window: &Window, mode: Billboard, optics: &Optics) {
        let Window { instance, emitter, span, .. } = *window;
        let rotation = instance.transform.rotation;
        let normal = emitter.normal.normalize();
        // A fixed quad is built upright in the world, so its instance's turn about it becomes roll.
        let twist = if mode == Billboard::Fixed {
            let (upright, turned) = (level_axis(rotation * normal), rotation * level_axis(normal));
            upright.cross(turned).dot(rotation * normal).atan2(upright.dot(turned))
                * optics.block.handedness
        } else {
            0.0
        };
        let parts = quads_each(emitter, mode);
        self.jobs.push(ViewJob {
            span,
            world_turn: window.world_turn,
            tint: instance.tint,
            from_eye: (window.origin - optics.eye).as_vec3(),
            lag: instance.lag(),
            upright: rotation * emitter.axis.normalize(),
            mode: mode as u32,
            normal: rotation * normal,
            twist,
            first_record: self.records as u32,
            parts,
            fed: window.fed.into(),
            padding: [0],
        });
        self.records += u64::from(span.count) * u64::from(parts);
        if window.fed {
            self.variant.features |= FEEDS;
        }
    }
}

/// The right axis that `facing` in `billboard.glsl` gives a quad with this normal.
fn level_axis(normal: Vec3) -> Vec3 {
    let level = Vec3::Y.cross(normal);
    if level.length_squared() > 7.6e-7 { level.normalize() } else { Vec3::X }
}
