//! Measures the light that instances give off, for the CPU to read some frames later.

use std::ops::Range;

use glam::{DVec3, Vec3};
use gpu_allocator::MemoryLocation;

use super::{
    Optics,
    job::{self, ViewJobs},
    scene::Scene,
};
use crate::{
    compile::{Compiled, Look, Material},
    effect::{Light, billboard::Billboard, limits},
    error::Result,
    gpu::{Binding, Buffer, Hazard, Recipe, Recorder, Tuning, shader},
    layout::{Reading, ViewJob, glsl::*},
    schedule::InstanceId,
};

/// The slots that one workgroup sums. They are many, since the CPU adds up the workgroups.
fn group_items(material: &Material, tuning: &Tuning) -> u32 {
    match material.look {
        // One takes a whole ribbon.
        look if look.contains(Look::RIBBONS) => limits::PARTICLES as u32,
        // A thread has enough to do with one strip's knots.
        look if look.contains(Look::STRIPS) => tuning.group_size,
        _ => (128 * tuning.group_size).min(2048),
    }
}

/// One frame's measurement.
#[derive(Default)]
pub struct Photometer {
    jobs: ViewJobs,
    /// Each instance that is measured, its position, and its readings.
    subjects: Vec<(InstanceId, DVec3, Range<usize>)>,
    /// Made when it is first needed.
    readings: Option<Buffer>,
}

/// The index of each emitter that gives light, with as much of its material as measuring that takes.
pub fn materials(compiled: &Compiled) -> Vec<(usize, Material)> {
    let shape = Look::TURNS | Look::IMPOSTORS | Look::ROLL | Look::SLANTED;
    let pixels = Look::SHADE_HOOK | Look::SOFT | Look::OCCLUDING | Look::CUTOUT;
    let giving = compiled.materials.iter().enumerate().filter(|(index, material)| {
        compiled.effect.emitters[*index].gives_light && !material.look.contains(Look::DISTORTS)
    });
    let plain = |it: &Material| Material {
        look: it.look - shape - pixels,
        mode: Billboard::ViewPlane,
        code: it.code.clone(),
    };
    giving.map(|(index, material)| (index, plain(material))).collect()
}

pub fn recipe(material: &Material, chunks: u32) -> Recipe<'_> {
    Recipe::compute(shader!("photometer.comp"))
        .with(ID_FEATURES, material.look.features())
        .with(ID_TRAITS, material.look.traits())
        .with(ID_MODES, 1_u32 << VIEW_PLANE)
        .with(ID_CHUNKS, chunks)
        .linking(material.code.as_slice())
}

impl Photometer {
    /// Lists what there is to measure, and returns whether there is any.
    pub fn gather(&mut self, scene: &Scene, tuning: &Tuning) -> bool {
        self.jobs.clear();
        self.subjects.clear();
        if scene.effects.values().all(|effect| effect.offer.measured.is_empty()) {
            *self = Self::default();
            return false;
        }
        let mut next = 0;
        for (id, instance) in &scene.simulation.schedule.instances {
            let effect = &scene.effects[instance.effect];
            let measured = &effect.offer.measured;
            let is_shown = instance.has_started && scene.textures.is_uploaded(effect.textures);
            if measured.is_empty() || !is_shown || !instance.is_reporting {
                continue;
            }
            let (first, eye) = (next, instance.placement.transform.position);
            let optics = Optics { eye, ..Optics::default() };
            instance.windows(|window| {
                if let Some((_, material)) = measured.iter().find(|it| it.0 == window.emitter) {
                    let job = job::describe(scene, instance, window, material.mode, &optics);
                    for span in window.spans() {
                        self.jobs.of(material).push(ViewJob {
                            span,
                            first_record: next as u32,
                            ..job
                        });
                        next += span.count.div_ceil(group_items(material, tuning)) as usize;
                    }
                }
            });
            self.subjects.extend((next > first).then_some((id, eye, first..next)));
        }
        next > 0
    }

    /// Measures what has been gathered, in a pool of so many `chunks`.
    pub fn record(&mut self, recorder: &mut Recorder, chunks: u32) -> Result<()> {
        let count = self.subjects.last().map_or(0, |(.., readings)| readings.end);
        let size = (count.next_power_of_two() * size_of::<Reading>()) as u64;
        let readings = match &mut self.readings {
            Some(readings) => readings,
            None => self.readings.insert(Buffer::mapped(
                recorder.device,
                "motes light readings",
                size,
                MemoryLocation::GpuToCpu,
            )?),
        };
        recorder.replace_if_smaller(readings, size)?;
        let bindings = [(BIND_READINGS, Binding::Buffer(readings))];
        for (material, jobs) in self.jobs.iter_mut() {
            // The simulation has just moved the particles, or another material has written readings.
            recorder.barrier(Hazard::BetweenPasses);
            let items = group_items(material, &recorder.device.tuning);
            recorder.launch_in_groups(&recipe(material, chunks), [&bindings, &[]], jobs, items)?;
        }
        Ok(())
    }

    /// What each instance gave off, once its frame has finished.
    pub fn lights(&self) -> impl Iterator<Item = (InstanceId, Light)> {
        self.subjects.iter().filter_map(|(id, origin, range)| {
            let all = self.readings.as_ref()?.bytes().chunks_exact(size_of::<Reading>());
            let own = all.skip(range.start).take(range.len()).map(bytemuck::pod_read_unaligned);
            Some((*id, light_of(own, *origin)?))
        })
    }

    /// Lets go of the materials that it has lists for, some of which may be gone.
    pub fn forget_materials(&mut self) {
        self.jobs = ViewJobs::default();
    }
}

/// The point light with the same strength, centre and spread, within the limits on a host's.
fn light_of(readings: impl Iterator<Item = Reading>, origin: DVec3) -> Option<Light> {
    let (mut light, mut first_moment, mut second_moment) = (DVec3::ZERO, DVec3::ZERO, 0.0);
    for reading in readings {
        light += reading.light.as_dvec3();
        first_moment += reading.first_moment.as_dvec3();
        second_moment += f64::from(reading.second_moment);
    }
    let (weight, peak) = (light.element_sum(), light.max_element());
    (weight > 0.0).then(|| {
        let centre = first_moment / weight;
        let spread = second_moment / weight - centre.length_squared();
        // A wider light that is as much dimmer is the same from afar.
        let radius =
            spread.max(peak / limits::LIGHT).sqrt().clamp(limits::SMALLEST, limits::MAGNITUDE);
        let color = (light / peak).as_vec3().min(Vec3::ONE);
        let intensity = (peak / (radius * radius)).min(limits::LIGHT) as f32;
        Light { intensity, radius: radius as f32, ..Light::point(origin + centre, color) }
    })
}
