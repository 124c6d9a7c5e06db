//! Births that may find no room, and the books that they must balance.

use motes::glam::{DVec3, dvec3};

use super::stage::{Dice, STEP, Stage};

/// The births and the dropped births since the last call.
fn take_counts(stage: &mut Stage, so_far: &mut [u64; 2]) -> [u64; 2] {
    let now = [stage.spawned(), stage.motes().stats().dropped];
    let before = std::mem::replace(so_far, now);
    [now[0] - before[0], now[1] - before[1]]
}

#[test]
fn a_capacity_drops_a_birth_only_while_that_many_are_alive() {
    // Births fall on whole ticks, of which a second has 61,440.
    const TICKS: u64 = 61_440;
    let (mut stage, mut so_far) = (Stage::new(8.0, 32), [0; 2]);
    for seed in 0..30 {
        let dice = &mut Dice(seed);
        let interval = [30, 96, 640, 2048][seed as usize % 4];
        // The last digits put each death between two births, even once a hit's time is rounded.
        let life = interval * 10_f64.powf(dice.between(0.6, 2.0)) as u64 + 5;
        let life = if seed % 3 == 0 { life } else { life + 1024_u64.next_multiple_of(interval) };
        let capacity = (life as f64 / interval as f64 * dice.between(0.3, 1.3)).ceil() as usize;
        let burst = dice.between(0.0, 2.0 * capacity as f64) as usize;
        let seconds = life as f64 / TICKS as f64;
        let end = match seed % 3 {
            2 => format!(
                r#"lifetime = 1000; position = [0, {}, 0]; velocity = [0, -1, 0]
                   colliders = ["plane"]; die_on_collision = true"#,
                seconds + 5e-5
            ),
            _ => format!("lifetime = {seconds}"),
        };
        let keys = format!(
            r#"name = "a"; burst = {burst}; rate = {}; capacity = {capacity}; {end}
             | spawn_on = {{ death = "a" }}; burst = 2; lifetime = 0.2"#,
            TICKS / interval
        );

        let asked =
            std::iter::repeat_n(0, burst).chain((1..=TICKS / interval).map(|n| n * interval));
        let mut born: Vec<u64> = Vec::new();
        for tick in asked.clone() {
            if born.iter().filter(|&&birth| birth + life > tick).count() < capacity {
                born.push(tick);
            }
        }
        let died_by = |tick| born.iter().filter(|&&birth| birth + life <= tick).count() as u64;
        let (parents, died) = (born.len() as u64, died_by(TICKS));
        let children = 2 * (died - died_by(TICKS - TICKS / 5));
        assert_eq!(stage.play(&keys).at(1.0).alive(), parents - died + children, "{keys}");
        let expected = [parents + 2 * died, asked.count() as u64 - parents];
        assert_eq!(take_counts(&mut stage, &mut so_far), expected, "{keys}");
    }
}

#[test]
fn a_capacity_stays_full_whatever_the_lifetimes() {
    let mut stage = Stage::new(8.0, 32);
    stage.play("rate = 6e6; capacity = 3000; lifetime = { min = 0.02, max = 0.5 }");
    for frame in 1..=8 {
        assert_eq!(stage.at(f64::from(5 * frame) * STEP).alive(), 3000);
        let asked = stage.spawned() + stage.motes().stats().dropped;
        assert_eq!(asked, 500_000 * frame as u64);
    }
}

#[test]
#[ignore = "slow"]
fn a_capacity_that_is_never_reached_changes_nothing() {
    let keys = r#"name = "a"; rate = 300; lifetime = { min = 0.1, max = 0.6 }; speed = 4
                  colliders = ["plane"]; position = [0, 1, 0]; bounce = 1; CAPACITY
                | spawn_on = { path = "a" }; rate = 30; lifetime = 0.2
                | spawn_on = { collision = "a" }; burst = 2; speed = 1; lifetime = 0.3"#;
    let mut stage = Stage::new(8.0, 32);
    let [free, bounded] = ["", "capacity = 160"].map(|capacity| {
        let before = stage.spawned();
        let instance = stage.play(&keys.replace("CAPACITY", capacity)).instance;
        // Two of these fall in one step, and each catches up with a hit.
        for time in [0.301, 0.305, 0.9] {
            stage.at(time).motes().burst(instance, 0, 0.001 * DVec3::Y, 9).unwrap();
        }
        (stage.at(1.1).alive(), stage.spawned() - before, stage.centroid())
    });
    assert_eq!((free.0, free.1, stage.motes().stats().dropped), (bounded.0, bounded.1, 0));
    assert!(free.2.distance(bounded.2) < 1e-4, "{free:?} and {bounded:?}");
}

/// A parent that runs along X between a floor and a ceiling, and hits one every 0.1 s from 0.05 s.
const RATTLE: &str = r#"name = "a"; lifetime = 20; position = [-3, 0.5, 0]; velocity = [1, -10, 0]
    colliders = ["plane", { plane = { position = [0, 1, 0], normal = [0, -1, 0] } }]; bounce = 1
    color = [0, 0, 0]"#;

#[test]
fn every_bounce_leaves_children_that_live_out_their_lives() {
    let mut stage = Stage::new(8.0, 128);
    let marks = |hits: std::ops::Range<u32>| {
        hits.flat_map(|n| [dvec3(0.1 * f64::from(n) - 2.95, f64::from(n % 2), 0.0); 6])
    };
    stage.play(&format!(
        r#"{RATTLE}; burst = 2 | spawn_on = {{ collision = "a" }}; burst = 3; lifetime = 20"#
    ));
    stage.at(6.0).shows_within(2e-3, marks(0..60));
    // Their slots are taken again, but not before their own children are done.
    stage.play(&format!(
        r#"{RATTLE}; burst = 2
         | name = "b"; spawn_on = {{ collision = "a" }}; burst = 1; lifetime = 0.2; color = [0, 0, 0]
         | spawn_on = {{ death = "b" }}; burst = 3; lifetime = 1"#
    ));
    stage.at(6.0).shows_within(2e-3, marks(48..58));
    assert_eq!(stage.motes().stats().dropped, 0);
}

#[test]
fn births_at_bounces_that_find_no_room_are_counted_and_erase_none() {
    let mut stage = Stage::new(8.0, 32);
    stage.play(&format!(
        r#"{RATTLE}; burst = 10 | spawn_on = {{ collision = "a" }}; burst = 1000; lifetime = 20"#
    ));
    let (alive, dropped) = (stage.at(1.0).alive(), stage.motes().stats().dropped);
    assert_eq!((stage.spawned(), alive + dropped), (alive, 10 + 100_000));
    assert!(dropped > 0 && alive > 40_000, "{alive} are alive");
}

#[test]
#[ignore = "slow"]
fn the_books_of_generated_effects_balance() {
    let (mut stage, mut so_far) = (Stage::new(8.0, 32), [0; 2]);
    for seed in 0..20 {
        let dice = &mut Dice(seed);
        let (burst, rate) = (dice.between(0.0, 300.0) as u64, 60 * dice.between(1.0, 40.0) as u64);
        let capacity = dice.between(1.0, 400.0) as u64;
        let keys = format!(
            r#"name = "a"; burst = {burst}; rate = {rate}; capacity = {capacity}; position = [0, 1, 0]
               lifetime = {{ min = 0.001, max = {} }}; speed = {}; bounce = 0.5; gravity = [0, -10, 0]
               colliders = ["plane", {{ sphere = {{ position = [1, 0, 0] }} }}]; color = [0, 0, 0]
               die_on_collision = {}
             | spawn_on = {{ death = "a" }}; burst = 1; lifetime = 9"#,
            dice.between(0.01, 1.0),
            dice.between(0.0, 3.0),
            seed % 2 == 0,
        );
        // Each death leaves one bright mark.
        let died = stage.play(&keys).at(0.5).total().round() as u64;
        let (alive, [births, dropped]) =
            (stage.alive() - died, take_counts(&mut stage, &mut so_far));
        let born = births - died;
        assert_eq!((born, born + dropped), (alive + died, burst + rate / 2), "{keys}");
        assert!(alive <= capacity, "{alive} are alive: {keys}");
    }
}
