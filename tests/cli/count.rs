//! `--count` is met within 10%, by what the GPU counts, or refused with the counts that can be.

use serde_json::Value;

use crate::support::{Folder, assert_mentions};

#[track_caller]
fn assert_meets(counted: &Value, count: u64) {
    assert!(counted.as_u64().unwrap().abs_diff(count) <= count / 10, "{counted} for {count}");
}

#[test]
fn a_family_of_sub_emitters_meets_the_count() {
    let folder = Folder::with_effect(
        "[[emitter]]\nname = 'a'\nrate = 20\nlifetime = 0.5
         [[emitter]]\nspawn_on.death = 'a'\nburst = 30",
    );
    assert_meets(&folder.stats("e.toml --count 5000")["alive"], 5000);
}

#[test]
#[ignore = "slow"]
fn the_gallerys_families_meet_the_count() {
    let folder = Folder::new();
    assert_meets(&folder.stats("explosion --count 100")["alive"], 100);
    folder.ok("bench fireworks --count 1000 --raster quads --resolution 8x8 --frames 3 --json r");
    let run = &folder.json("r")["runs"][0];
    assert_eq!(run["count"], 1000);
    assert_meets(&run["particles"], 1000);
}

#[test]
#[ignore = "slow"]
fn particles_that_die_long_before_their_lifetime_meet_the_count() {
    let folder = Folder::with_effect(
        "[[emitter]]\nrate = 100\nlifetime = 5\nposition = [0, 1, 0]\nvelocity = [0, -2, 0]
         colliders = ['plane']\ndie_on_collision = true",
    );
    assert_meets(&folder.stats("e.toml --count 400")["alive"], 400);
    // Each lives for half a second, so 400 at once are 800 a second.
    assert_meets(&folder.stats("e.toml --count 400 --time 1")["spawned"], 800);
}

#[test]
fn a_count_between_two_that_can_be_met_is_refused_with_both() {
    let folder = Folder::with_effect("instances = 10\n[[emitter]]\nburst = 5\nlifetime = 99");
    for command in ["render e.toml", "bench e.toml"] {
        let error = folder.fails(1, &format!("{command} --count 15 --resolution 8x8"));
        assert_mentions(&error, &["cannot have 15", "10 and 20"]);
    }
    assert_eq!(folder.stats("e.toml --count 20")["alive"], 20);
}
