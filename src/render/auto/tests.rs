//! The choice as a pure function, on the timings of three kinds of device.

use std::collections::VecDeque;

use proptest::prelude::*;

use super::*;
use crate::effect::seeded;

/// A scene's particles and the edge of each in pixels; then, for the quads and for the compute
/// rasteriser, its milliseconds in compute passes and in draws.
type Scene = (&'static str, f32, f32, [f32; 2], [f32; 2]);

/// Measured at 1920×1080 on an NVIDIA H200.
const H200: [Scene; 14] = [
    ("dust", 1e6, 2.0, [0.130, 5.38], [0.259, 0.100]),
    ("embers", 1e6, 7.0, [0.138, 13.5], [1.298, 0.100]),
    ("haze", 1e6, 2.0, [0.405, 5.38], [0.940, 0.098]),
    ("fog", 2e4, 75.0, [0.203, 14.2], [0.516, 0.103]),
    ("swarm", 1e5, 2.0, [0.063, 0.544], [0.170, 0.083]),
    ("smoke", 9137.0, 30.0, [0.177, 4.35], [0.608, 0.147]),
    ("fire", 157.0, 150.0, [0.160, 0.849], [0.447, 0.134]),
    ("fireworks", 17155.0, 5.0, [0.063, 0.274], [0.554, 0.156]),
    ("forest", 15175.0, 5.0, [0.175, 0.209], [0.379, 0.072]),
    ("night-vision", 2382.0, 10.0, [0.174, 0.396], [0.393, 0.405]),
    ("dust, 1k", 1e3, 2.0, [0.017, 0.013], [0.175, 0.036]),
    ("dust, 10k", 1e4, 2.0, [0.019, 0.061], [0.233, 0.039]),
    ("fog, 200", 200.0, 75.0, [0.147, 0.180], [0.317, 0.082]),
    ("haze, 20M", 2e7, 2.0, [4.27, 107.0], [12.65, 0.091]),
];

/// Measured at 1920×1080 on lavapipe, with two cores.
const LAVAPIPE: [Scene; 9] = [
    ("dust", 1e6, 2.0, [22.0, 345.0], [53.0, 5.7]),
    ("dust, 300", 300.0, 2.0, [0.2, 0.4], [5.7, 3.3]),
    ("dust, 10k", 1e4, 2.0, [0.6, 5.2], [11.0, 4.8]),
    ("dust, 30k", 3e4, 2.0, [0.9, 14.7], [14.9, 3.8]),
    ("dust, 100k", 1e5, 2.0, [2.2, 45.2], [8.0, 4.6]),
    ("haze, 300", 300.0, 2.0, [0.3, 0.4], [6.0, 4.6]),
    ("haze, 10k", 1e4, 2.0, [3.3, 5.4], [11.8, 3.7]),
    ("fog, 300", 300.0, 75.0, [0.3, 13.5], [11.8, 4.1]),
    ("fog, 10k", 1e4, 75.0, [3.5, 447.6], [67.0, 6.0]),
];

/// Each device's scenes, and what a draw with nothing in it takes. The third has every draw 30 times
/// cheaper than the H200's, as on a desktop card.
fn devices() -> [(Vec<Scene>, f32); 3] {
    let cheaper = |[passes, draws]: [f32; 2]| [passes, draws / 30.0];
    let desktop = H200.map(|(name, count, edge, quads, compute)| {
        (name, count, edge, cheaper(quads), cheaper(compute))
    });
    [(LAVAPIPE.into(), 0.3), (H200.into(), 0.008), (desktop.into(), 0.008 / 30.0)]
}

fn cost(scene: &Scene, raster: Raster) -> f32 {
    if raster == Raster::Quads { scene.3 } else { scene.4 }.iter().sum()
}

fn best(scene: &Scene) -> f32 {
    cost(scene, Raster::Quads).min(cost(scene, Raster::Compute))
}

/// A view on a device, whose outcomes come back some frames late.
struct Host {
    chooser: Chooser,
    known: Calibration,
    in_flight: VecDeque<Outcome>,
    latency: usize,
    surveyed: Option<Workload>,
    empty_draw_ms: f32,
    /// Multiplies what each frame reads on the clock, in turn.
    noise: VecDeque<f32>,
}

impl Host {
    fn new(latency: usize, empty_draw_ms: f32) -> Self {
        let (chooser, known, in_flight, surveyed) = Default::default();
        Self { chooser, known, in_flight, latency, surveyed, empty_draw_ms, noise: [1.0].into() }
    }

    /// Draws a frame, and returns the choice and all the time that it truly took.
    fn frame(&mut self, scene: &Scene) -> (Choice, f32) {
        if self.in_flight.len() == self.latency {
            let outcome = self.in_flight.pop_front().unwrap();
            self.surveyed = Some(outcome.workload);
            if outcome.choice.is_timed {
                self.chooser.observe(&mut self.known, outcome);
            }
        }
        let &(_, count, edge, [_, draw], _) = scene;
        let expected = self.surveyed.map(|then| then.scaled(count / then.records));
        let choice = self.chooser.choose(&mut self.known, 7, count as u64, expected);

        let empty = self.empty_draw_ms.min(draw);
        let probe_ms = choice.probe.map(|stride| empty + (draw - empty) / stride as f32);
        let ms = cost(scene, choice.raster);
        self.noise.rotate_left(1);
        let read = |ms: f32| ms * self.noise[0];
        let triangles = count * if edge > 2.0 { 2.0 } else { 1.0 };
        let workload =
            Workload { records: count, triangles, area: count * edge * edge, extent: 7e5 };
        let outcome = Outcome {
            choice,
            context: 7,
            workload,
            ms: Some(read(ms)),
            probe_ms: probe_ms.map(read),
        };
        self.in_flight.push_back(outcome);
        (choice, ms + probe_ms.unwrap_or(0.0))
    }

    fn play(&mut self, scene: &Scene, frames: usize) -> Vec<(Choice, f32)> {
        (0..frames).map(|_| self.frame(scene)).collect()
    }

    /// After 30 frames, every hundred keep within 10% of the better rasteriser, with all checks on the other.
    #[track_caller]
    fn assert_settles(&mut self, scene: &Scene, frames: usize) {
        self.play(scene, 30);
        for (index, frames) in self.play(scene, frames).chunks(100).enumerate() {
            let share = frames.iter().map(|frame| frame.1).sum::<f32>() / (100.0 * best(scene));
            assert!(
                share <= 1.1,
                "{scene:?} at latency {}: {share} in hundred {index}",
                self.latency
            );
        }
    }
}

#[test]
fn it_settles_within_thirty_frames_on_every_device() {
    for (scenes, empty) in devices() {
        for (scene, latency) in scenes.iter().flat_map(|scene| (1..=3).map(move |n| (scene, n))) {
            Host::new(latency, empty).assert_settles(scene, 5000);
        }
    }
}

#[test]
fn the_same_scene_goes_to_different_rasterisers_on_different_devices() {
    let [_, h200, desktop] =
        devices().map(|(scenes, empty)| Host::new(2, empty).play(&scenes[2], 30)[29].0.raster);
    assert_eq!([h200, desktop], [Raster::Compute, Raster::Quads]);
}

#[test]
fn it_follows_a_change_from_any_scene_to_any_other() {
    // Scenes that differ only in the count and size of their particles.
    for (scenes, empty) in devices() {
        let plain: Vec<_> = scenes
            .iter()
            .filter(|scene| scene.0.starts_with("dust") || scene.0 == "embers")
            .collect();
        for (before, after) in plain.iter().flat_map(|a| plain.iter().map(move |b| (a, b))) {
            let mut host = Host::new(2, empty);
            host.play(before, 200);
            host.assert_settles(after, 300);
        }
    }
}

#[test]
fn quads_that_would_stall_the_device_never_get_a_frame() {
    let wall_of_smoke = ("wall", 3e5, 1400.0, [0.2, 80_000.0], [3.0, 0.1]);
    let heavy = H200
        .into_iter()
        .chain(LAVAPIPE)
        .filter(|scene| cost(scene, Raster::Quads) > 5.0 * best(scene));
    for scene in heavy.chain([wall_of_smoke]) {
        let frames = Host::new(3, 0.008).play(&scene, 20_000);
        assert!(frames.iter().all(|(choice, _)| choice.raster == Raster::Compute), "{scene:?}");
        let worst = frames.iter().map(|frame| frame.1).fold(0.0, f32::max);
        assert!(
            worst <= (2.0 * best(&scene)).max(cost(&scene, Raster::Quads) / 64.0),
            "{scene:?}: {worst}"
        );
    }
}

#[test]
fn a_sudden_crowd_is_not_drawn_as_quads_whenever_it_comes() {
    let puffs = ("puffs", 20.0, 75.0, [0.147, 0.025], [0.3, 0.08]);
    for (few, latency) in [puffs, H200[10], H200[11]].iter().flat_map(|f| [1, 2, 3].map(|n| (f, n)))
    {
        for moment in 0..=40 {
            let mut host = Host::new(latency, 0.008);
            let before = host.play(few, moment);
            assert!(moment < 40 || before[39].0.raster == Raster::Quads);
            let is_spared = |(choice, _): &(Choice, f32)| choice.raster == Raster::Compute;
            let after = host.play(&H200[13], 60);
            assert!(after.iter().all(is_spared), "{few:?} until {moment} at latency {latency}");
        }
    }
}

#[test]
fn a_scene_that_flickers_faster_than_an_audition_keeps_up_with_a_fixed_choice() {
    let pairs = [[1, 2], [1, 4], [2, 0], [5, 6], [7, 8]].map(|pair| pair.map(|i| &LAVAPIPE[i]));
    for (pair, run) in pairs.iter().flat_map(|pair| (1..=20).map(move |run| (pair, run))) {
        let scenes = || (0..2000).map(|frame| pair[frame / run % 2]);
        let mut host = Host::new(2, 0.3);
        let spent: f32 = scenes().map(|scene| host.frame(scene).1).sum();
        let [quads, compute] = [Raster::Quads, Raster::Compute]
            .map(|raster| scenes().map(|scene| cost(scene, raster)).sum::<f32>());
        let share = spent / quads.min(compute);
        assert!(share <= 1.1, "{pair:?} by turns of {run}: {share}");
    }
}

#[test]
fn a_wrong_timing_is_put_right() {
    let (scene, mut host) = (&H200[7], Host::new(2, 0.008));
    // The compute rasteriser is timed first, and then something else takes the device.
    host.play(scene, 6);
    host.noise = [2.5].into();
    host.play(scene, 12);
    host.noise = [1.0].into();
    let frames = host.play(scene, 2000);
    assert!(frames[1000..].iter().filter(|frame| frame.0.raster == Raster::Quads).count() > 980);
}

#[test]
fn a_saved_calibration_spares_the_auditions_on_its_own_device_alone() {
    let puffs = ("puffs", 20.0, 75.0, [0.2, 0.9], [5.7, 3.3]);
    for scene in LAVAPIPE.iter().chain([&puffs]) {
        let mut first = Host::new(1, 0.3);
        let settled = first.play(scene, 30)[29].0.raster;
        let saved: Calibration = toml::from_str(&toml::to_string(&first.known).unwrap()).unwrap();

        let mut second = Host::new(1, 0.3);
        assert!(second.known.restore(&saved));
        for (choice, _) in &second.play(scene, 100)[1..] {
            assert_eq!((choice.raster, choice.probe), (settled, None), "{scene:?}");
        }
        let mut other = Calibration::new([1, 2, 3]);
        assert!(!other.restore(&saved));
        assert_eq!(other, Calibration::new([1, 2, 3]));
    }
}

#[test]
fn a_timing_that_was_saved_during_a_stall_does_not_hand_a_crowd_to_quads() {
    let (scene, mut first) = (&LAVAPIPE[0], Host::new(1, 0.3));
    first.play(scene, 30);
    let workload = first.surveyed.unwrap();
    first.known.note(7, Raster::Compute, workload, 1e5);

    let mut second = Host::new(1, 0.3);
    assert!(second.known.restore(&first.known));
    assert!(second.play(scene, 100).iter().all(|(choice, _)| choice.raster == Raster::Compute));
}

#[test]
fn a_settled_scene_seldom_reads_the_clock() {
    let frames = Host::new(2, 0.3).play(&LAVAPIPE[1], 130);
    assert!(frames[30..].iter().filter(|frame| frame.0.is_timed).count() <= 13);
}

proptest! {
    #![proptest_config(seeded(200))]

    /// One reading in four is up to three times too long, and all jitter by a few per cent.
    #[test]
    fn noise_does_not_mislead_it(
        (device, scene, latency) in (0..3_usize, any::<prop::sample::Index>(), 1..=3_usize),
        readings in prop::collection::vec((1.0..1.04_f32, 1.0..3.0_f32), 101),
    ) {
        let (scenes, empty) = &devices()[device];
        let mut host = Host::new(latency, *empty);
        host.noise = readings.iter().enumerate().map(|(i, &(jitter, spike))| if i % 4 == 0 { spike } else { jitter }).collect();
        let scene = scene.get(scenes);
        let spent: f32 = host.play(scene, 1030)[30..].iter().map(|frame| frame.1).sum();
        prop_assert!(spent <= 1.1 * 1000.0 * best(scene), "{scene:?}: {spent}");
    }

    /// The count rises and falls a thousandfold, through where the rasterisers change places.
    #[test]
    fn it_follows_a_scene_that_swells_and_fades(period in 300.0..3000.0_f32, fixed in 0.02..0.5_f32) {
        let mut host = Host::new(2, 0.008);
        let (mut spent, mut least) = (0.0, 0.0);
        for frame in 0..6000 {
            let count = 3e4 * 32_f32.powf((std::f32::consts::TAU * frame as f32 / period).sin());
            let scene = ("dust", count, 2.0, [0.017 + 1e-7 * count, 0.008 + 5.4e-6 * count], [fixed + 1e-7 * count, 0.04]);
            let (_, ms) = host.frame(&scene);
            (spent, least) = if frame < 30 { (0.0, 0.0) } else { (spent + ms, least + best(&scene)) };
        }
        prop_assert!(spent <= 1.1 * least, "{}", spent / least);
    }
}
