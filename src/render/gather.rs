//! Sorts all that a view sees into its batches.

use glam::Vec3;
use slotmap::SecondaryMap;

use super::{
    Optics,
    batch::Batch,
    job,
    meshes::MeshBatch,
    motion::Motion,
    route::{Route, Setup, Takes},
    scene::{Scene, Staged},
};
use crate::{
    compile::{Look, Material},
    schedule::{EffectId, Instance, InstanceId, Seen, Sight, Window},
};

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

/// An instance, and the view that sees it.
struct Subject<'a> {
    scene: &'a Scene,
    setup: &'a Setup,
    optics: &'a Optics,
    id: InstanceId,
    instance: &'a Instance,
    effect: &'a Staged,
    sight: Sight,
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
        self.cutouts.begin(Route::cutouts(*setup).takes, Vec3::ZERO);
        let host_light = scene.simulation.schedule.lights.peak;
        self.blended.begin(Route::quads(*setup, Takes::empty()).takes, host_light);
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
        for (&(id, sight), instance, effect) in drawn {
            let materials = &effect.offer.compiled.materials;
            if let Some(motion) = &mut self.motion
                && materials.iter().any(|material| setup.traces(material))
            {
                motion.note(id, instance);
            }
            let subject = Subject { scene, setup, optics, id, instance, effect, sight };
            instance.windows(|window| {
                if setup.draws(&materials[window.emitter]) {
                    self.add(&subject, window, crowd);
                }
            });
        }
        for (batch, cutouts) in [(&mut self.cutouts, true), (&mut self.blended, false)] {
            let effects = self.playing.keys().map(|id| &scene.effects[id]);
            batch.settle(effects.flat_map(|it| it.offer.mixes(setup, cutouts)));
        }
    }

    /// Adds a job for each of a window's spans.
    fn add(&mut self, subject: &Subject, window: &Window, crowd: u64) {
        let &Subject { scene, setup, optics, id, instance, effect, ref sight } = subject;
        let (offer, index) = (&effect.offer, window.emitter);
        let own = &offer.compiled.materials[index];
        let is_few = self.rooms[self.room_of[self.playing[instance.effect] + index]].1 < crowd;
        let served = offer.shared[index].as_ref().filter(|_| is_few).unwrap_or(own);
        let is_traced = self.motion.is_some() && setup.traces(own);

        let look = setup.look_of(own);
        let mut job = job::describe(scene, instance, window, setup.mode_of(own), optics);
        (job.features, job.traits) = (look.features(), look.traits());
        job.tint.w *= sight.fade;
        let stride = instance.stride(index, sight);
        for span in window.spans() {
            job.span = span;
            self.thinned_out += job::thin(&mut job, stride);
            let first = if let Some(figure) = &offer.figures[index] {
                let first = self.meshes.motions;
                self.meshes.add(figure, job, is_traced, (&scene.textures, effect.textures));
                first
            } else {
                let tiles = job::tiles_each(&job, &instance.script.emitters()[index], optics);
                if own.look.intersects(Look::LIT | Look::LIT_KNOTS) {
                    let lights = instance.script.effect.lights.len() as u32
                        + scene.simulation.schedule.lights.list[1];
                    let jobs = self.of(own).jobs.of(served);
                    jobs.lights = jobs.lights.max(lights);
                }
                self.of(own).add(served, &job, tiles)
            };
            if let Some(motion) = self.motion.as_mut().filter(|_| is_traced) {
                motion.add((id, instance), window, (served, job), first);
            }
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
