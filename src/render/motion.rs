//! Motion vectors: a view remembers where each particle was on its screen, as a trace.

use std::collections::HashMap;

use ash::vk::Format;
use glam::{DMat4, DVec3, Vec2};

use super::{
    Optics, Route, Takes,
    route::Setup,
    scratch::{Scratch, fit},
};
use crate::{
    compile::{Look, Material},
    error::{Error, Result},
    gpu::{Binding, Buffer, Hazard, Recipe, Recorder, shader},
    layout::{JobsBy, MotionJob, STEPS_PER_SECOND, ViewJob, glsl::*},
    schedule::{Frame, Instance, InstanceId, Transform, Window},
};

const TRACE_BYTES: u64 = 16 * TRACE_TEXELS as u64;

/// What a view keeps of one frame.
#[derive(Default)]
struct Memory {
    /// The eye, and the way from there to the screen.
    camera: Option<(DVec3, DMat4)>,
    /// Where each instance was, and its moment.
    instances: HashMap<InstanceId, (Transform, f64)>,
    /// The first trace of each emitter's slots, or of those that the host feeds, and their count.
    rings: HashMap<(InstanceId, usize, bool), [u32; 2]>,
    count: u64,
    traces: Option<Buffer>,
    /// Whether that is to give up its spare room, when it is next written.
    trims: bool,
}

#[derive(Default)]
pub struct Motion {
    /// In viewports.
    jitter: Vec2,
    frame: u32,
    now: Memory,
    last: Memory,
    jobs: JobsBy<Material, MotionJob>,
}

pub fn recipe<'a>(route: &Route, material: &'a Material) -> Recipe<'a> {
    // Neither fog nor shadows move anything.
    let route = Route { setup: Setup { hook: None, ..route.setup }, ..*route };
    route.orienting(Recipe::compute(shader!("motion.comp")), Takes::empty(), material)
}

/// Whether its records are the blended batch's, which are not there until the view is prepared.
fn is_blended(material: &Material) -> bool {
    !material.look.intersects(Look::CUTOUT | Look::MESH)
}

impl Motion {
    /// Starts a frame, with nothing in it. Its `jitter` is in pixels.
    pub fn begin(&mut self, optics: &Optics, jitter: Vec2, trims: bool) {
        std::mem::swap(&mut self.now, &mut self.last);
        // A frame that failed may have had no room for its traces.
        let room = self.last.traces.as_ref().map_or(0, |traces| traces.size);
        if self.last.count * TRACE_BYTES > room {
            self.last.rings.clear();
        }
        let now = &mut self.now;
        now.instances.clear();
        now.rings.clear();
        (now.camera, now.count) = (Some((optics.eye, optics.screen(jitter))), 0);
        (self.jitter, self.frame) = (jitter / optics.size(), self.frame.wrapping_add(1));
        self.jobs.clear();
        if trims {
            (now.trims, self.last.trims, self.jobs) = (true, true, JobsBy::default());
        }
    }

    /// Notes where an instance is, even if it has no particles yet.
    pub fn note(&mut self, id: InstanceId, instance: &Instance) {
        self.now.instances.insert(id, (instance.placement.transform, instance.moment()));
    }

    /// Traces a window. `first` is its first record, or for a mesh its first element of motion.
    pub fn add(
        &mut self,
        (id, instance): (InstanceId, &Instance),
        window: &Window,
        (material, view): (&Material, ViewJob),
        first: u64,
    ) {
        let Self { now, last, .. } = self;
        let Some((eye, to_screen)) = now.camera else { return };
        let key = (id, window.emitter, window.fed);
        let [first_trace, _] = *now.rings.entry(key).or_insert_with(|| {
            let count = u64::from(window.ring[1]) * u64::from(view.parts);
            now.count += count;
            [(now.count - count) as u32, count as u32]
        });
        let [last_first, last_count] = last.rings.get(&key).copied().unwrap_or_default();

        let present = (instance.placement.transform, instance.moment());
        let (transform, moment) = last.instances.get(&id).copied().unwrap_or(present);
        let (last_eye, last_screen) = last.camera.unwrap_or((eye, to_screen));
        let from_slots = |frame: &Frame, eye| {
            DMat4::from_rotation_translation(frame.world_rotation.as_dquat(), frame.origin - eye)
        };
        let earlier = instance.frame_of(window.emitter, window.fed, transform, moment);
        let to_last = from_slots(&earlier, last_eye) * from_slots(&window.frame, eye).inverse();
        self.jobs.of(material).push(MotionJob {
            // Orienting comes first, and takes any step that was left to it.
            view: ViewJob { coasts: 0, ..view },
            to_screen: to_screen.as_mat4(),
            to_last_screen: (last_screen * to_last).as_mat4(),
            jitter: self.jitter,
            seconds: ((present.1 - moment).max(0.0) / STEPS_PER_SECOND) as f32,
            frame: self.frame,
            first_trace,
            last_first,
            last_count,
            first_motion: first as u32,
            stride: 1,
            ..MotionJob::default()
        });
    }

    /// Makes room for the traces. A quad's motion is the second of its record's elements, of which a
    /// cut-out's and a blended one's have so many.
    pub fn fit(&mut self, recorder: &mut Recorder, elements: [u32; 2]) -> Result<()> {
        let (device, now) = (recorder.device, &mut self.now);
        let usable = device.binding_bytes.min(16 * device.max_texels) / TRACE_BYTES;
        if now.count > usable {
            return Err(Error::TooManyParticles { wanted: now.count, usable });
        }
        let traces = match &mut now.traces {
            Some(traces) => traces,
            none => none.insert(Buffer::on_device(
                device,
                "motes traces",
                0,
                Format::R32G32B32A32_UINT,
            )?),
        };
        fit(
            recorder,
            traces,
            now.count * u64::from(TRACE_TEXELS),
            16,
            std::mem::take(&mut now.trims),
        )?;
        for (material, jobs) in self.jobs.iter_mut().filter(|it| !it.0.look.contains(Look::MESH)) {
            let each = elements[usize::from(is_blended(material))];
            jobs.iter_mut().for_each(|job| {
                (job.first_motion, job.stride) = (job.first_motion * each + 1, each)
            });
        }
        Ok(())
    }

    /// Writes each particle's motion beside its record, with a dispatch for each material: of the
    /// `blended` quads, or else of all the rest.
    pub fn record(
        &mut self,
        recorder: &mut Recorder,
        route: &Route,
        scratch: &Scratch,
        blended: bool,
    ) -> Result<()> {
        let Some(traces) = &self.now.traces else { return Ok(()) };
        let quads = if blended { &scratch.records } else { &scratch.cutout_records };
        for (material, jobs) in self.jobs.iter_mut().filter(|it| is_blended(it.0) == blended) {
            let meshes = scratch.meshes.as_ref().filter(|_| material.look.contains(Look::MESH));
            let bindings = [
                (BIND_RECORDS, Binding::Pool(meshes.map_or(quads, |it| &it.records))),
                (BIND_TRACES, Binding::Buffer(traces)),
                // With no last frame, nothing that is read counts.
                (BIND_LAST_TRACES, Binding::Texels(self.last.traces.as_ref().unwrap_or(traces))),
            ];
            // Orienting, or the last material, has written to the same buffers.
            recorder.barrier(Hazard::BetweenPasses);
            recorder.launch(&recipe(route, material), &bindings, jobs, 1)?;
        }
        Ok(())
    }

    /// Forgets what an abandoned frame never wrote.
    pub fn forget(&mut self) {
        self.now.rings.clear();
        self.now.instances.clear();
        self.now.camera = self.last.camera;
    }
}
