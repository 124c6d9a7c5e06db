//! Frame rates, hitches, long clocks and seeking: none of them may show.

use motes::{
    Motes, Result, Spawn,
    ash::vk,
    glam::{DVec3, dvec3},
    headless::{Gpu, Renderer, Settings},
};

use super::stage::{Dice, RASTERS, STEP, Stage, effect, flight};
use crate::support;

#[test]
fn rates_and_trajectories_are_the_same_at_any_frame_rate() {
    let (velocity, gravity) = (dvec3(1.5, 3.0, 1.0), dvec3(0.0, -3.0, 0.0));
    let emitter = |rate| {
        format!(
            "rate = {rate}; velocity = {velocity}; gravity = {gravity}; drag = 0.5; lifetime = 3"
        )
    };
    let now = 2.1255;
    let places = [0.5, 7.0, 1000.0].into_iter().flat_map(|rate: f64| {
        let ages = (1..=(rate * now) as u32).map(move |n| now - f64::from(n) / rate);
        ages.map(|age| flight(velocity, gravity, 0.5, age))
    });
    let mut stage = Stage::new(8.0, 128);
    for fps in [24.0, 60.0, 144.0, 1000.0] {
        let before = stage.play(&[0.5, 7.0, 1000.0].map(emitter).join("|")).at(0.0).spawned();
        for _ in 0..(now * fps) as u32 {
            stage.renderer.advance(1.0 / fps).unwrap();
            stage.now += 1.0 / fps;
        }
        stage.at(now).shows(places.clone());
        assert_eq!(stage.spawned() - before, 1 + 14 + 2125, "at {fps} frames a second");
    }
}

/// Submits one update as a real-time host would, which a `Renderer` does not.
fn update(gpu: &Gpu, motes: &mut Motes, seconds: f64) -> Result<()> {
    let device = gpu.device();
    let pool = vk::CommandPoolCreateInfo::default().queue_family_index(gpu.host(1).queue_family);
    // SAFETY: the buffer is recording during the update, and the queue is idle before and after.
    unsafe {
        let pool = device.create_command_pool(&pool, None)?;
        let one = vk::CommandBufferAllocateInfo::default().command_pool(pool);
        let commands = device.allocate_command_buffers(&one.command_buffer_count(1))?;
        device.begin_command_buffer(commands[0], &Default::default())?;
        let updated = motes.update(commands[0], seconds);
        device.end_command_buffer(commands[0])?;
        let submit = vk::SubmitInfo::default().command_buffers(&commands);
        device.queue_submit(*gpu.queue(), &[submit], vk::Fence::null())?;
        device.device_wait_idle()?;
        device.destroy_command_pool(pool, None);
        updated.and(gpu.check_validation())
    }
}

#[test]
fn a_hitch_brings_no_surge_and_a_senseless_step_is_an_error() {
    let gpu = support::gpu();
    let settings = support::settings(16, 16, motes::Raster::Quads);
    let effect = effect(r#"rate = 1000; lifetime = 99; blend = "add""#);
    let mut renderer = Renderer::new(&gpu, &effect, &settings).unwrap();
    let mut after = |seconds| {
        update(&gpu, &mut renderer.motes, seconds)?;
        renderer.frame(0.0).map(|_| renderer.seen().alive)
    };
    assert_eq!(after(60.0).unwrap(), 250);
    assert_eq!(after(0.0).unwrap(), 250);
    for seconds in [f64::NAN, -1e-9, f64::INFINITY] {
        assert!(after(seconds).unwrap_err().to_string().contains("time step"));
    }
    assert_eq!(after(0.1).unwrap(), 350);
}

#[test]
fn rates_and_motion_hold_after_fourteen_days_and_four_billion_births() {
    let rate = 3500.0;
    let keys = format!(
        "rate = {rate}; position = [-3, 0, 0]; velocity = [24, 0, 0]; lifetime = 0.25
       | bursts = [{{ count = 1, every = 0.125 }}]; velocity = [0, 8, 0]; lifetime = 0.25"
    );
    // The counter passes 2³² in the second of these frames.
    let start = 1_227_133.0;
    let mut stage = Stage::new(8.0, 256);
    stage.play_as(&stage.dots(&keys), Spawn { time: start, ..Spawn::default() });
    for since in [0.3001, 0.6001, 1.3101] {
        let ages = |rate: f64| {
            let ages = (0..5000).map(move |n| since - f64::from(n) / rate);
            ages.filter(|age| (0.0..0.25).contains(age))
        };
        let stream = ages(rate).map(|age| DVec3::X * (24.0 * age - 3.0));
        stage.at(start + since).shows(stream.chain(ages(8.0).map(|age| 8.0 * age * DVec3::Y)));
        assert_eq!(stage.alive(), 875 + 2);
    }
    assert!(stage.spawned() > 1 << 32);
}

#[test]
fn an_instance_may_start_at_any_fraction_of_a_step() {
    let mut stage = Stage::new(8.0, 32);
    let effect = stage.dots("rate = 1200; position = [1, 2, 3]");
    for time in [0.105, 0.1217, 7.0001] {
        stage.play_as(&effect, Spawn { time, ..Spawn::default() }).at(time).at(time + 0.5);
        let alive = stage.alive() as usize;
        assert!((600..620).contains(&alive));
        stage.shows(vec![dvec3(1.0, 2.0, 3.0); alive]);
    }
}

#[test]
fn a_first_burst_is_exact_in_slots_full_of_other_particles() {
    let place = dvec3(1000.25, -20.0, 300.0);
    let mut stage = Stage::new(8.0, 32);
    for raster in RASTERS {
        stage.draw_with(raster).play("burst = 5000; speed = 9; lifetime = 99").at(0.1);
        stage.look_at(place + 0.3).play(&format!(
            r#"name = "parent"; burst = 100; position = {place}; color = [1, 0.5, 0.25]
             | spawn_on = {{ death = "parent" }}; burst = 40"#
        ));
        assert_eq!(stage.at(0.0).shows([place; 100]).alive(), 100);
        let light = stage.picture().total_light() / 200.0;
        assert!(light.abs_diff_eq(dvec3(1.0, 0.5, 0.25), 1e-3), "{raster} gives {light}");
    }
}

#[test]
fn a_one_shot_effect_plays_on_time_off_screen() {
    let mut stage = Stage::new(8.0, 32);
    stage.play("burst = 1; position = [-30, 0, 0]; velocity = [60, 0, 0]");
    for frame in 0..20 {
        assert_eq!(stage.at(f64::from(frame) * STEP).renderer.seen().visible, 0);
    }
    stage.at(0.51).shows([0.6 * DVec3::X]);
    assert_eq!(stage.at(1.0).alive(), 0);
}

/// Sorted and additive particles with all that can move them, but no sub-emitter.
const FOUNTAIN: &str = r#"
    rate = 900; shape = "ball"; speed = { min = 1, max = 9 }; lifetime = { min = 0.2, max = 0.7 }
    gravity = [0, -20, 0]; drag = { min = 0, max = 2 }; colliders = ["plane"]; bounce = 0.6
    forces = [{ curl_noise = { strength = 30, frequency = 2 } }]; size = 1; prewarm = 0.3
  | bursts = [{ count = 50, every = 0.13 }]; speed = 8; blend = "add"; lifetime = 0.4"#;

const SPARKS: &str = r#"
  | name = "shell"; rate = 20; lifetime = 0.3; motion = { orbit = { radius = 6 } }; speed = 5
  | spawn_on = { death = "shell" }; burst = 10; speed = 5; lifetime = 0.3; blend = "add""#;

#[test]
fn a_seed_and_a_time_give_one_frame_however_time_is_fed_in() {
    let now = 3.205;
    let gpu = support::gpu();
    for keys in [FOUNTAIN.to_owned(), format!("{FOUNTAIN}{SPARKS}")] {
        let effect = effect(&keys);
        let settings = Settings { seed: 7, time: now, ..support::settings(96, 64, RASTERS[0]) };
        let mut renderer = Renderer::new(&gpu, &effect, &settings).unwrap();
        let pictures = |renderer: &mut Renderer| {
            RASTERS.map(|raster| {
                let options = motes::ViewOptions { raster, ..Default::default() };
                renderer.motes.set_view_options(renderer.views[0].0, options).unwrap();
                renderer.frame(0.0).unwrap();
                renderer.picture().unwrap()
            })
        };
        let sought = pictures(&mut renderer);
        assert!(sought[0].total_light().x > 50.0);

        let mut dice = Dice(3);
        for (seed, least, most) in [(7, 0.25, 0.25), (7, STEP, STEP), (7, 0.0, 0.03), (8, 0.2, 0.2)]
        {
            renderer.motes.remove(renderer.instances[0]).unwrap();
            let spawn = Spawn { seed, ..Spawn::default() };
            renderer.instances[0] = renderer.motes.spawn(renderer.effect, spawn).unwrap();
            let mut left: f64 = now;
            while left > 0.0 {
                let seconds = left.min(dice.between(least, most));
                renderer.advance(seconds).unwrap();
                left -= seconds;
            }
            let same = pictures(&mut renderer) == sought;
            assert_eq!(same, seed == 7, "seed {seed}, in frames of {least} to {most} s");
        }
    }
}
