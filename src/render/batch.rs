//! The particles that a view draws in one go: its cut-outs, or all that it blends.

use glam::{Vec3, Vec4Swizzles};

use crate::{
    Basis, Billboard, Shading, ViewOptions,
    catalog::Catalog,
    effect::Blend,
    gpu::{Jobs, Variant},
    layout::{Span, ViewJob, glsl::*},
    render::Optics,
    schedule::{Simulation, Window, quads_each},
};

#[derive(Default)]
pub struct Batch {
    /// In the order in which particles at equal depth are drawn.
    pub jobs: Jobs<ViewJob>,
    /// One for each quad of each slot in the jobs.
    pub records: u64,
    /// What the shaders must be able to do for these particles.
    pub variant: Variant,
    /// The brightest texel of any of their textures.
    pub texture_peak: f32,
    pub additive: Additive,
    /// Each job's blend, and the greatest edge of its quads in metres.
    looks: Vec<(Blend, f32)>,
}

/// The additive part of a batch. It follows from what is playing, and not from how much of that is
/// alive, so it seldom changes and does not depend on the frames before.
#[derive(Default)]
pub struct Additive {
    pub variant: Variant,
    /// The particles that there is room for.
    pub slots: u64,
    /// The light of the brightest.
    pub peak_light: f32,
}

fn allow(variant: &mut Variant, features: u32, mode: Billboard) {
    use Billboard::*;
    variant.modes |= 1 << mode as u32;
    if mode == Cross {
        variant.modes |= 1 << CROSS_SIDE | 1 << CROSS_CAP;
    }
    variant.features |= features
        | match mode {
            ViewPlane | ViewSpace | ViewUniform | ScreenAligned => 0,
            WorldAligned => SLANTED,
            Spherical | Axial | Cross | Velocity => SLANTED | TILTED,
            Fixed => SLANTED | TILTED | ROLL,
        };
}

impl Batch {
    pub fn has(&self, features: u32) -> bool {
        self.variant.features & features != 0
    }

    /// Lists what there is to draw.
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
            for (index, emitter) in effect.emitters.iter().enumerate() {
                let batch =
                    if emitter.blend == Blend::Cutout { &mut *cutouts } else { &mut *blended };
                let (features, mode) =
                    (effect.look_features[index], options.billboard.unwrap_or(emitter.billboard));
                allow(&mut batch.variant, features, mode);
                if emitter.blend == Blend::Add {
                    allow(&mut batch.additive.variant, features, mode);
                }
                batch.texture_peak = batch.texture_peak.max(effect.texture_peak[index]);
            }
        }

        for instance in simulation.instances.values() {
            let effect = &catalog.effects[instance.effect];
            // Sorting alone costs too much to do for an effect that is not playing.
            blended.variant.features |= if effect.occludes { OCCLUDING } else { 0 };
            let tint = instance.tint.xyz().max_element() * instance.tint.w;
            let additive = &mut blended.additive;
            for index in
                (0..effect.emitters.len()).filter(|&i| effect.emitters[i].blend == Blend::Add)
            {
                // A host's particles bring colours of their own.
                let fed = if index == 0 { instance.fed } else { 0 };
                let peak = if fed > 0 { 1.0 } else { tint * effect.peak_light[index] };
                additive.slots += instance.slots_of(effect, index) + u64::from(fed);
                additive.peak_light = additive.peak_light.max(peak);
            }
        }

        simulation.windows(catalog, |window| {
            let batch =
                if window.emitter.blend == Blend::Cutout { &mut *cutouts } else { &mut *blended };
            batch.add(&window, options.billboard.unwrap_or(window.emitter.billboard), optics);
        });
    }

    fn reset(&mut self, features: u32) {
        self.jobs.clear();
        self.looks.clear();
        (self.records, self.texture_peak) = (0, 0.0);
        self.variant = Variant { features, ..Variant::default() };
        self.additive = Additive { variant: self.variant, ..Additive::default() };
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
            coasts: window.coasts.into(),
            stride: 1,
            padding: [0; 3],
        });
        self.looks
            .extend((span.count > 0).then(|| (emitter.blend, emitter.size.max.max_element())));
        self.records += u64::from(span.count) * u64::from(parts);
        if window.fed {
            self.variant.features |= FEEDS;
            self.additive.variant.features |= FEEDS;
        }
    }

    /// Makes `into` the jobs of the particles that blend in one way.
    pub fn select(&self, blend: Blend, into: &mut Jobs<ViewJob>) {
        into.clear();
        let jobs = self.jobs.iter().zip(&self.looks).filter(|(_, look)| look.0 == blend);
        jobs.for_each(|(job, _)| into.push(*job));
    }

    /// Makes `into` the jobs of every `stride`th particle, and returns how many records they have.
    pub fn sample(&self, stride: u32, into: &mut Jobs<ViewJob>) -> u32 {
        into.clear();
        let (mut records, mut skip) = (0, 0);
        for job in self.jobs.iter() {
            let count = job.span.count.saturating_sub(skip).div_ceil(stride);
            let span = Span { slot: job.span.slot + skip, count, ..job.span };
            into.push(ViewJob { span, stride, first_record: records, coasts: 0, ..*job });
            records += count * job.parts;
            skip = skip + count * stride - job.span.count;
        }
        records
    }

    /// Roughly how many of the finest tiles the quads touch, were each at its emitter's distance.
    pub fn guess_entries(&self, optics: &Optics) -> u64 {
        let block = &optics.block;
        let each = self.jobs.iter().zip(&self.looks).map(|(job, &(_, size))| {
            let distance =
                if block.perspective > 0.0 { job.from_eye.length().max(size) } else { 1.0 };
            let pixels = size * block.to_pixels.y_axis.y.abs() / distance;
            let tiles = 1.0 + (pixels - 1.0).max(0.0) / (1 << FINEST_TILE) as f32;
            let most = (optics.pixels() >> (2 * FINEST_TILE)).max(1) as f32;
            f64::from((tiles * tiles).min(most)) * f64::from(job.span.count * job.parts)
        });
        each.sum::<f64>() as u64
    }
}

/// The right axis that `facing` in `billboard.glsl` gives a quad with this normal.
fn level_axis(normal: Vec3) -> Vec3 {
    let level = Vec3::Y.cross(normal);
    if level.length_squared() > 7.6e-7 { level.normalize() } else { Vec3::X }
}
