//! What 1,000 looping instances cost where they are not seen: `cargo bench --bench unseen [EFFECT]`.
//!
//! The CPU's time is that of recording on a muted device, as in `recording.rs`, and the GPU's that of
//! a whole frame at 960×540. Each is a median, less that of a frame with no instances.

#[path = "../tests/gpu/embedding/mute.rs"]
mod mute;

use std::{error::Error, time::Instant};

use motes::{
    Camera, Detail, Effect, EffectId, Features, Host, InstanceId, Motes, Spawn, Target,
    ViewOptions,
    ash::vk,
    effect::Lens,
    glam::{DVec3, UVec2},
    headless::{Gpu, Renderer, Settings},
};

const SIZE: UVec2 = UVec2::new(960, 540);
const STEP: f64 = 1.0 / 60.0;

/// The instances stand in a field of 40 by 25, which begins `ahead` of the camera.
#[derive(Clone, Copy)]
struct Case {
    name: &'static str,
    instances: u32,
    ahead: f64,
    moves: bool,
    detail: Detail,
}

/// How far ahead the field is in view.
const NEAR: f64 = 60.0;

fn cases() -> [Case; 6] {
    let detail = Detail::default();
    let seen = Case { name: "in view", instances: 1000, ahead: NEAR, moves: false, detail };
    let behind = Case { name: "behind the camera", ahead: -400.0, ..seen };
    let far = Case { name: "4 km ahead", ahead: 4000.0, ..seen };
    [
        seen,
        behind,
        far,
        Case { name: "there, thinned", detail: Detail { points_per_pixel: 0.25, ..detail }, ..far },
        Case { name: "there, least_cover", detail: Detail { least_cover: 2e-6, ..detail }, ..far },
        Case { name: "behind, and moving", moves: true, ..behind },
    ]
}

impl Case {
    fn place(self, index: u32, frame: u32) -> DVec3 {
        let sway = if self.moves { (0.02 * f64::from(frame)).sin() } else { 0.0 };
        let (column, row) = (f64::from(index % 40), f64::from(index / 40));
        DVec3::new(1.5 * (column - 19.5) + sway, 0.0, -self.ahead - 3.0 * row)
    }

    fn spawn(self, motes: &mut Motes, effect: EffectId) -> motes::Result<Vec<InstanceId>> {
        let spawn = |index: u32| {
            let transform = self.place(index, 0).into();
            motes.spawn(effect, Spawn { transform, seed: index.into(), ..Spawn::default() })
        };
        (0..self.instances).map(spawn).collect()
    }

    fn steer(self, motes: &mut Motes, instances: &[InstanceId], frame: u32) -> motes::Result<()> {
        let mut moving = instances.iter().zip(0..).take_while(|_| self.moves);
        moving.try_for_each(|(&instance, index)| motes.move_to(instance, self.place(index, frame)))
    }
}

/// It stands `ahead` of the origin.
fn camera(ahead: f64) -> Camera {
    let eye = DVec3::new(0.0, 20.0, -ahead);
    Camera::from_lens(
        &Lens { eye, target: eye - DVec3::new(0.0, 20.0, 90.0), ..Lens::default() },
        SIZE,
    )
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn main() -> Result<(), Box<dyn Error>> {
    let name = std::env::args().skip(1).find(|it| !it.starts_with('-')).unwrap_or("fire".into());
    let effect = Effect::builtin(&name)?.without_scenery();
    let gpu = Gpu::new(&Default::default())?;
    let mut renderer =
        Renderer::new(&gpu, &effect, &Settings { size: SIZE, ..Settings::default() })?;
    renderer.instances.drain(..).try_for_each(|instance| renderer.motes.remove(instance))?;

    let mut measure = |case| -> motes::Result<_> {
        let [frame, cut] = on_gpu(&mut renderer, case)?;
        Ok([on_cpu(&gpu, &effect, case)?, frame, cut])
    };
    let cases = cases();
    let (idle, seen) = (measure(Case { instances: 0, ..cases[0] })?, measure(cases[0])?);
    let title = format!("1,000 × {name}");
    println!("{title:20}    CPU µs   share     GPU ms   share   GPU ms of a cut to them");
    for case in cases {
        let (times, name) = (if case.ahead == NEAR { seen } else { measure(case)? }, case.name);
        let [cpu, gpu, cut] = [0, 1, 2].map(|it| times[it] - idle[it]);
        let [of_cpu, of_gpu] =
            [0, 1].map(|it| 100.0 * (times[it] - idle[it]) / (seen[it] - idle[it]));
        println!("{name:20} {cpu:9.1} {of_cpu:6.1}% {gpu:10.2} {of_gpu:6.1}% {cut:25.1}");
    }
    Ok(())
}

/// In microseconds.
fn on_cpu(gpu: &Gpu, effect: &Effect, case: Case) -> motes::Result<f64> {
    let device = mute::device(gpu.device(), |functions| functions);
    let host = Host { device: &device, features: Features::default(), ..gpu.host(2) };
    // SAFETY: the device outlives the system, and has dynamic rendering.
    let (mut motes, view) = unsafe {
        let mut motes = Motes::new(&host)?;
        let view =
            motes.add_view(Target::new(vk::Format::R16G16B16A16_SFLOAT), ViewOptions::default())?;
        (motes, view)
    };
    motes.set_detail(view, case.detail)?;
    let effect = motes.add_effect(effect)?;
    let (instances, camera) = (case.spawn(&mut motes, effect)?, camera(0.0));
    let mut frame = |index| -> motes::Result<_> {
        case.steer(&mut motes, &instances, index)?;
        let start = Instant::now();
        // SAFETY: the device is muted.
        unsafe { mute::frame(&mut motes, view, &camera)? };
        Ok(start.elapsed().as_secs_f64() * 1e6)
    };
    let times = (0..600).map(&mut frame).collect::<motes::Result<Vec<_>>>()?;
    Ok(median(times[300..].to_vec()))
}

/// In milliseconds: a frame, and then the first after a cut to where they are all in view.
fn on_gpu(renderer: &mut Renderer, case: Case) -> motes::Result<[f64; 2]> {
    renderer.views[0].1 = camera(0.0);
    renderer.motes.set_detail(renderer.views[0].0, case.detail)?;
    renderer.frame(0.0)?;
    let instances = case.spawn(&mut renderer.motes, renderer.effect)?;
    // Long enough for waking to have the most to do.
    for index in 0..20 {
        case.steer(&mut renderer.motes, &instances, index)?;
        renderer.advance(12.0 * STEP)?;
    }
    let mut times = Vec::new();
    for index in 20..31 {
        case.steer(&mut renderer.motes, &instances, index)?;
        times.push(renderer.frame(STEP)?.gpu_ms);
    }

    renderer.views[0].1 = camera(case.ahead - NEAR);
    let cut = renderer.frame(STEP)?.gpu_ms;
    assert_eq!(renderer.seen().instances, case.instances, "a frame counts only with its picture");
    instances.into_iter().try_for_each(|instance| renderer.motes.remove(instance))?;
    Ok([median(times), cut])
}
