//! The worst of a game's 600 frames, in which new kinds of effect keep arriving:
//! `cargo bench --bench game`.
//!
//! A frame's time on the recording thread includes adding whatever has arrived, spawning, and
//! steering. The game is played twice: with a loading thread, and with `add_effect` in the frame.

use std::{error::Error, sync::mpsc, thread, time::Instant};

use motes::{
    Effect, EffectId, Motes, Spawn,
    glam::{DVec3, uvec2},
    headless::{Gpu, Precision, Renderer, Settings},
};

const FRAMES: usize = 600;
const ARRIVALS: [&str; 6] = ["fire", "explosion", "smoke", "fireworks", "rain", "attractor"];

/// Its cut-out gives the game a depth buffer.
const LEVEL: &str = "camera = { eye = [0, 6, 60], target = [0, 4, 0] }
    [[emitter]]\nburst = 1\nlifetime = 99\nsize = 9\nblend = 'cutout'";
const IMPACT: &str = "parameters.heat = 1\n[[emitter]]\nburst = 200\nlifetime = 0.6\nspeed = 9
    gravity = [0, -9, 0]\nblend = 'add'\nbillboard = 'velocity'\nstretch = 0.02\nintensity = '$heat'";

#[derive(Clone, Copy)]
struct Frame {
    /// Of an effect that has arrived, and its first instance.
    adding_ms: f64,
    recording_ms: f64,
    whole_ms: f64,
    pipelines: u32,
}

fn main() -> Result<(), Box<dyn Error>> {
    let gpu = Gpu::new(&Default::default())?;
    println!("{}; times in ms", gpu.info().name);
    println!(
        "effects come by  recording: median  worst  of it adding  whole frame: median   worst  pipelines built in frames"
    );
    for (name, has_thread) in [("a loader", true), ("add_effect", false)] {
        let frames = play(&gpu, has_thread)?;
        let spread = |of: fn(&Frame) -> f64| {
            let mut times = Vec::from_iter(frames.iter().map(of));
            times.sort_by(f64::total_cmp);
            (times[FRAMES / 2], times[FRAMES - 1])
        };
        let (usual, worst) = spread(|frame| frame.recording_ms);
        let (_, adding) = spread(|frame| frame.adding_ms);
        let (whole, worst_whole) = spread(|frame| frame.whole_ms);
        let built: u32 = frames.iter().map(|frame| frame.pipelines).sum();
        println!(
            "{name:15}  {usual:17.2}  {worst:5.2}  {adding:12.2}  {whole:19.1}  {worst_whole:6.1}  {built:25}"
        );
    }
    Ok(())
}

fn play(gpu: &Gpu, has_thread: bool) -> Result<Vec<Frame>, Box<dyn Error>> {
    let settings = Settings {
        size: uvec2(1280, 720),
        precision: Precision::Half,
        learns: true,
        count_vertices: false,
        ..Settings::default()
    };
    let mut game = Renderer::new(gpu, &Effect::from_toml(LEVEL, ".")?, &settings)?;
    let impact = game.motes.add_effect(&Effect::from_toml(IMPACT, ".")?)?;
    let loader = game.motes.loader();
    loader.warm_up()?;
    game.frame(0.0)?;

    let mut effects = Vec::new();
    for name in ARRIVALS {
        let effect = effects.push_mut(Effect::builtin(name)?);
        effect.scale_to(effect.live_count().min(20_000))?;
    }
    // It makes each ready once the last has been taken, while the game goes on.
    let (sender, receiver) = mpsc::sync_channel(0);
    let wanted = if has_thread { effects.clone() } else { Vec::new() };
    let loading =
        thread::spawn(move || wanted.iter().try_for_each(|it| sender.send(loader.load(it)).ok()));

    let mut frames = Vec::new();
    for index in 0..FRAMES {
        let due = effects.get(index / 90).filter(|_| index % 90 == 45);
        // A game would poll. This waits off the clock, so that every run has the same frames.
        let ready = due.filter(|_| has_thread).map(|_| receiver.recv()).transpose()?;
        let (start, motes) = (Instant::now(), &mut game.motes);
        if let Some(effect) = due {
            let id = match ready {
                Some(ready) => motes.add_ready(ready?)?,
                None => motes.add_effect(effect)?,
            };
            let position = DVec3::X * (12.0 * (index / 90) as f64 - 30.0);
            motes.spawn(id, Spawn { transform: position.into(), ..Spawn::default() })?;
        }
        let adding_ms = 1e3 * start.elapsed().as_secs_f64();
        if index % 3 == 0 {
            strike(motes, impact, index)?;
        }
        let steering_ms = 1e3 * start.elapsed().as_secs_f64();
        let time = game.frame(1.0 / 60.0)?;
        frames.push(Frame {
            adding_ms,
            recording_ms: steering_ms + time.record_ms,
            whole_ms: steering_ms + time.wall_ms,
            pipelines: game.motes.stats().pipelines_built,
        });
    }
    loading.join().ok().flatten().ok_or("the loading thread failed")?;
    assert!(game.seen().visible > 10_000, "a frame counts only with its picture");
    Ok(frames)
}

fn strike(motes: &mut Motes, impact: EffectId, frame: usize) -> motes::Result<()> {
    let position = DVec3::new((frame % 41) as f64 - 20.0, (frame % 7) as f64, 0.0);
    let spawn = Spawn { transform: position.into(), seed: frame as u64, ..Spawn::default() };
    let instance = motes.spawn(impact, spawn)?;
    motes.set_scale(instance, 0.5 + (frame % 4) as f32 * 0.25)?;
    motes.set_parameter(instance, "heat", (frame % 5) as f32 + 1.0)?;
    motes.remove_when_finished(instance)
}
