//! The pool of particles shrinks about those that stay.

use motes::{EffectId, Spawn, Tuning};

use super::stage::{STEP, Stage};

const MIB: u64 = 1 << 20;

/// Two families whose rings wrap, one of them with children that are still to be born.
const SURVIVORS: &str = r#"name = "a"; rate = 20_000; lifetime = 0.3; shape = "ball"; speed = 3
    | spawn_on = { death = "a" }; burst = 4; lifetime = 0.2; speed = 2; gravity = [0, -9, 0]
    | rate = 900; lifetime = 0.4; shape = "sphere"; outward_speed = 4"#;

fn stage(max_binding_bytes: u64) -> Stage {
    Stage::with("burst = 0", 8.0, 32, |settings| {
        settings.tuning.get_or_insert_with(Tuning::cpu).max_binding_bytes = max_binding_bytes;
    })
}

/// Plays `count` particles out of view, beside whatever else is playing.
fn crowd(stage: &mut Stage, count: u32) -> EffectId {
    let effect = stage.dots(&format!("burst = {count}; position = [99, 0, 0]; lifetime = 99"));
    let effect = stage.motes().add_effect(&effect).unwrap();
    stage.motes().spawn(effect, Spawn::default()).unwrap();
    effect
}

/// Moves time on with no view drawn, and returns the memory held.
fn run(stage: &mut Stage, seconds: f64) -> u64 {
    stage.renderer.advance(seconds).unwrap();
    stage.motes().memory_bytes()
}

fn check_survivors(max_binding_bytes: u64, count: u32) {
    let [mut alone, mut crowded] = [u64::MAX, max_binding_bytes].map(stage);
    // They lie between two crowds, and a second instance is spawned as those go.
    let before = crowd(&mut crowded, count / 2);
    alone.play(SURVIVORS);
    crowded.play(SURVIVORS);
    let after = crowd(&mut crowded, count / 2);
    assert!(run(&mut crowded, 0.75) >= run(&mut alone, 0.75) + 32 * u64::from(count) - 4096);

    for stage in [&mut alone, &mut crowded] {
        let effect = stage.renderer.effect;
        stage.motes().spawn(effect, Spawn { seed: 1, ..Spawn::default() }).unwrap();
    }
    [before, after].into_iter().for_each(|crowd| crowded.motes().remove_effect(crowd).unwrap());
    let (least, left) = (run(&mut alone, STEP), run(&mut crowded, STEP));
    assert!(left <= least + 4096, "{left} bytes are left, where {least} would do");

    for seconds in [0.0, 0.1, 0.5] {
        let [expected, found] = [&mut alone, &mut crowded].map(|stage| {
            stage.renderer.frame(seconds).unwrap();
            (stage.alive(), stage.picture())
        });
        assert!(found == expected && found.0 > 10_000, "{seconds} s on");
    }
}

#[test]
fn a_million_particles_give_their_memory_back_and_the_survivors_play_on_bit_for_bit() {
    check_survivors(u64::MAX, 1_000_000);
}

/// Chunks hold 32,768, so runs of slots are cut both where they are and where they go.
#[test]
#[ignore = "slow"]
fn survivors_move_across_chunks() {
    check_survivors(MIB, 150_000);
}

#[test]
fn the_pool_stays_while_it_is_half_used_or_has_little_to_give() {
    for (stays, goes) in [(100, 30_000), (60_000, 50_000)] {
        let mut stage = stage(u64::MAX);
        let passer_by = crowd(&mut stage, goes);
        crowd(&mut stage, stays);
        let before = run(&mut stage, STEP);
        stage.motes().remove_effect(passer_by).unwrap();
        assert_eq!(run(&mut stage, STEP), before, "{goes} go and {stays} stay");
    }
}

#[test]
fn an_instance_that_goes_before_its_first_frame_takes_no_memory() {
    let mut stage = stage(u64::MAX);
    let before = run(&mut stage, STEP);
    let passer_by = crowd(&mut stage, 1_000_000);
    crowd(&mut stage, 100);
    stage.motes().remove_effect(passer_by).unwrap();
    assert!(run(&mut stage, STEP) < before + MIB / 16);
}
