//! The particles that a view draws in one go: its cut-outs, or all that it blends.

use glam::{Vec3, Vec4Swizzles};
use slotmap::SecondaryMap;

use super::{
    Optics, Raster,
    meshes::MeshBatch,
    mix::{Demand, Mix},
    motion::Motion,
    route::{Route, Setup, Takes},
    scene::{Scene, Staged},
};
use crate::{
    compile::{Look, Material, PixelHooks, lights, strip::segments_each},
    effect::{Emitter, TextureUse, billboard::Billboard},
    error::Result,
    gpu::{Bindings, Recipe, Recorder},
    layout::{Jobs, JobsBy, Span, ViewJob, glsl::*},
    schedule::{EffectId, Instance, Seen, Window},
};

pub type ViewJobs = JobsBy<Material, ViewJob>;

#[derive(Default)]
pub struct Batch {
    pub jobs: ViewJobs,
    /// One for each quad of each slot in the jobs, in the order in which equal depths are drawn.
    pub records: u64,
    /// Roughly how many of the finest tiles the quads touch, were each at its emitter's distance.
    pub entries_guessed: f64,

    // The rest follows from what is playing, and not from how much of that is alive. So it seldom
    // changes, and does not depend on the frames before.
    pub mix: Mix,
    pub hooks: PixelHooks,
    pub is_sorted: bool,
    /// The brightest texel of any texture.
    pub texture_peak: f32,
    /// The additive particles that there is room for, and the light of the brightest.
    pub additive: u64,
    pub peak_light: f32,
    /// A bound on what the host's lights give.
    host_light: Vec3,
    demand: Demand,
    /// Those of its route, as far as they lengthen a record.
    takes: Takes,
    /// The elements of the records' rare stamps, and of their details.
    overflow: [u64; 2],
}

/// A view's two batches of sprites, and its meshes.
#[derive(Default)]
pub struct Batches {
    pub cutouts: Batch,
    pub blended: Batch,
    pub meshes: MeshBatch,
    /// If the view takes motion vectors.
    pub motion: Option<Motion>,
    /// The slots that thinning has passed over.
    pub thinned_out: u64,
    /// Each material that is playing, and the particles of it that there is room for.
    rooms: Vec<(Material, u64)>,
    /// For each effect that is playing, where its emitters start in `room_of`, which indexes those.
    playing: SecondaryMap<EffectId, usize>,
    room_of: Vec<usize>,
}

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

impl Batches {
    fn of(&mut self, material: &Material) -> &mut Batch {
        if material.look.contains(Look::CUTOUT) { &mut self.cutouts } else { &mut self.blended }
    }

    /// Lists what there is to draw, and chooses the mixes that will shade it. A material with room for
    /// a `crowd` of particles gets a dispatch of its own.
    pub fn gather(
        &mut self,
        (scene, seen): (&Scene, &Seen),
        setup: &Setup,
        optics: &Optics,
        crowd: u64,
    ) {
        self.cutouts.clear();
        self.cutouts.takes = Route::cutouts(*setup).takes;
        self.blended.clear();
        self.blended.takes = Route::quads(*setup, Takes::empty()).takes;
        self.blended.host_light = scene.simulation.schedule.lights.peak;
        self.meshes.clear();
        self.rooms.clear();
        self.playing.clear();
        self.room_of.clear();
        self.thinned_out = 0;
        let instances = seen.iter().map(|it| (it, &scene.simulation.schedule.instances[it.0]));
        let drawn = instances
            .map(|(seen, instance)| (seen, instance, &scene.effects[instance.effect]))
            .filter(|(.., effect)| scene.textures.is_uploaded(effect.textures));

        for (_, instance, effect) in drawn.clone() {
            let first = self.enlist(instance.effect, &effect.offer.compiled.materials);
            let materials = effect.offer.compiled.materials.iter().enumerate();
            for (index, material) in
                materials.filter(|(_, it)| setup.draws(it) && !it.look.contains(Look::MESH))
            {
                let room = self.of(material).expect(setup, effect, instance, index);
                self.rooms[self.room_of[first + index]].1 += room;
            }
        }
        for (&(id, ref sight), instance, effect) in drawn {
            let (materials, first) =
                (&effect.offer.compiled.materials, self.playing[instance.effect]);
            if let Some(motion) = &mut self.motion
                && materials.iter().any(|material| setup.traces(material))
            {
                motion.note(id, instance);
            }
            instance.windows(|window| {
                let material = &materials[window.emitter];
                if !setup.draws(material) {
                    return;
                }
                let look = setup.look_of(material);
                let mut job = job(scene, instance, window, setup.mode_of(material), optics);
                (job.features, job.traits) = (look.features(), look.traits());
                job.tint.w *= sight.fade;
                let stride = instance.stride(window.emitter, sight);
                let figure = effect.offer.figures[window.emitter].as_ref();
                let is_traced = self.motion.is_some() && setup.traces(material);
                let textures = (&scene.textures, effect.textures);
                let is_few = self.rooms[self.room_of[first + window.emitter]].1 < crowd;
                let shared = effect.offer.shared[window.emitter].as_ref().filter(|_| is_few);
                let served = shared.unwrap_or(material);
                let tiles = tiles_each(&job, &instance.script.emitters()[window.emitter], optics);

                for span in window.spans() {
                    job.span = span;
                    self.thinned_out += thin(&mut job, stride);
                    if let Some(motion) = self.motion.as_mut().filter(|_| is_traced) {
                        let first = match figure {
                            Some(_) => self.meshes.motions,
                            None if served.is_opaque() => self.cutouts.records,
                            None => self.blended.records,
                        };
                        motion.add((id, instance), window, (served, job), first);
                    }
                    match figure {
                        Some(figure) => self.meshes.add(figure, job, is_traced, textures),
                        None => self.of(material).add(served, &job, tiles),
                    }
                }
            });
        }
        for (batch, cutouts) in [(&mut self.cutouts, true), (&mut self.blended, false)] {
            let offers =
                self.playing.keys().flat_map(|id| scene.effects[id].offer.mixes(setup, cutouts));
            batch.settle(batch.demand.choose(offers));
        }
    }

    /// Notes that an effect is playing, and returns where its emitters start in `room_of`.
    fn enlist(&mut self, id: EffectId, materials: &[Material]) -> usize {
        if !self.playing.contains_key(id) {
            self.playing.insert(id, self.room_of.len());
            for material in materials {
                let known = self.rooms.iter().position(|(known, _)| known == material);
                self.room_of.push(known.unwrap_or(self.rooms.len()));
                self.rooms.extend(known.is_none().then(|| (material.clone(), 0)));
            }
        }
        self.playing[id]
    }

    /// Lets go of the materials that it has lists for, some of which may be gone.
    pub fn forget_materials(&mut self) {
        (self.cutouts.jobs, self.blended.jobs) = Default::default();
    }
}

/// All but its span, and what depends on its material and on the rest of the batch.
pub fn job(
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
fn thin(job: &mut ViewJob, stride: u32) -> u64 {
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
fn tiles_each(job: &ViewJob, emitter: &Emitter, optics: &Optics) -> f32 {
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

impl Batch {
    fn clear(&mut self) {
        self.jobs.clear();
        self.demand.clear();
        (self.records, self.entries_guessed) = (0, 0.0);
        (self.texture_peak, self.additive, self.peak_light) = (0.0, 0, 0.0);
    }

    /// Allows for one emitter of an instance, and returns the particles that it has room for.
    fn expect(&mut self, setup: &Setup, effect: &Staged, instance: &Instance, index: usize) -> u64 {
        let (compiled, sampling) = (&effect.offer.compiled, &effect.samplings[index]);
        let material = &compiled.materials[index];
        let fed = if index == 0 { instance.fed } else { 0 };
        let room = instance.room_for(index) + u64::from(fed);
        let emitter = &instance.script.emitters()[index];
        let sprites = room * u64::from(segments_each(emitter).unwrap_or(1));
        let area = sprites as f64 * f64::from(emitter.size.max.element_product());
        self.demand.add(setup, material, compiled.modules[index].as_deref(), area);
        // An eroded edge is as bright as it is, however dark the texture.
        let edge = f32::from(material.look.contains(Look::EROSION));
        self.texture_peak = self.texture_peak.max(sampling.peak.max_element().max(edge));
        if material.is_additive() {
            // A host's particles, an effect's own code and eroded edges bring colours of their own.
            let is_unknown = fed > 0
                || material.look.intersects(Look::DRAW_HOOK | Look::SHADE_HOOK | Look::EROSION);
            let tint = instance.tint.xyz().max_element() * instance.tint.w;
            let script = &instance.script;
            let gain =
                lights::lit_gain(&script.effect, index, script.gains[index], self.host_light);
            let own = gain * sampling.tint.xyz() * sampling.peak;
            self.additive += sprites;
            self.peak_light =
                self.peak_light.max(if is_unknown { 1.0 } else { tint * own.max_element() });
        }
        room
    }

    fn add(&mut self, material: &Material, job: &ViewJob, tiles_each: f32) {
        self.entries_guessed += f64::from(tiles_each) * records_of(job) as f64;
        self.jobs.of(material).push(ViewJob { first_record: self.records as u32, ..*job });
        self.records += records_of(job);
    }

    fn settle(&mut self, chosen: Option<(Mix, &PixelHooks)>) {
        debug_assert!(chosen.is_some() || self.records == 0, "no mix serves all that is playing");
        if let Some((mix, hooks)) = chosen {
            (self.mix, self.hooks) = (mix, hooks.clone());
        }
        self.is_sorted = self.demand.look().contains(Look::OCCLUDING);
        self.overflow = [0; 2];
        for job in self.jobs.iter().flat_map(|(_, jobs)| jobs.iter()) {
            for (sum, each) in self.overflow.iter_mut().zip(overflows(self.mix, job)) {
                *sum += u64::from(each) * records_of(job);
            }
        }
    }

    /// Of each record in the batch's pool. On the quad path, as `record_elements` in `coat.glsl` says.
    pub fn elements(&self, raster: Raster) -> u32 {
        match raster {
            Raster::Compute => self.mix.stamp_elements(),
            _ if self.mix.all.contains(Look::STRIPS) => FULL_ELEMENTS,
            _ => {
                let has_last =
                    self.mix.all.intersects(Look::DETAILED) || self.takes.intersects(Takes::COAT);
                1 + u32::from(self.takes.contains(Takes::MOTION)) + u32::from(has_last)
            }
        }
    }

    /// In all: the records, then their details, and then the rare stamps.
    pub fn pool_elements(&self, raster: Raster) -> u64 {
        let [rare, details] = self.overflow;
        let rare = if raster == Raster::Compute { rare } else { 0 };
        self.records * u64::from(self.elements(raster)) + details + rare
    }

    /// The most that its links can address.
    pub fn most_elements(&self) -> u64 {
        1 << if self.mix.all.intersects(Look::DETAILED) { 32 - DETAIL_BITS } else { 31 }
    }

    /// Tells each job where in the pool to write.
    pub fn lay_out(&mut self, raster: Raster) {
        let elements = self.elements(raster);
        let mut next_detail = self.records as u32 * elements;
        let mut next_rare = next_detail + self.overflow[1] as u32;
        for job in self.jobs.iter_mut().flat_map(|(_, jobs)| jobs.iter_mut()) {
            let ([rare, details], records) = (overflows(self.mix, job), records_of(job) as u32);
            let claim = |next: &mut u32, each: u32| {
                if each > 0 { std::mem::replace(next, *next + records * each) } else { 0 }
            };
            job.elements = elements;
            job.first_detail = claim(&mut next_detail, details);
            job.first_rare = claim(&mut next_rare, rare * u32::from(raster == Raster::Compute));
        }
    }

    /// Makes `into` the quad path's jobs for every `stride`th particle, and returns their records.
    pub fn sample(&self, stride: u32, into: &mut ViewJobs) -> u32 {
        into.clear();
        let (mut records, mut skip, elements) = (0, 0, self.elements(Raster::Quads));
        for (material, jobs) in self.jobs.iter() {
            for job in jobs.iter() {
                let count = job.span.count.saturating_sub(skip).div_ceil(stride);
                let span = Span { slot: job.span.slot + skip * job.stride, count, ..job.span };
                let sample = ViewJob {
                    span,
                    stride: stride * job.stride,
                    first_record: records,
                    coasts: 0,
                    elements,
                    ..*job
                };
                into.of(material).push(sample);
                records += count * job.parts;
                skip = skip + count * stride - job.span.count;
            }
        }
        records
    }
}

fn records_of(job: &ViewJob) -> u64 {
    u64::from(job.span.count) * u64::from(job.parts)
}

/// The elements that each of a job's records takes for its stamp, if that is rare, and for its details.
fn overflows(mix: Mix, job: &ViewJob) -> [u32; 2] {
    let look = Look::of_features(job.features) & Look::SHADING;
    [if mix.is_common(look) { 0 } else { FULL_ELEMENTS }, look.detail_elements()]
}
