//! Parameters of a running instance: what a change reaches, and what it leaves alone.

use motes::{
    Spawn,
    effect::Value,
    glam::{DVec3, Vec3, dvec3},
};

use super::stage::{Dice, STEP, Stage, flight};

impl Stage {
    fn set(&mut self, name: &str, value: impl Into<Value>) -> &mut Self {
        let instance = self.instance;
        self.motes().set_parameter(instance, name, value).unwrap();
        self
    }
}

/// An emitter's keys, followed by the effect's parameters.
fn with(keys: &str, parameters: &str) -> String {
    format!("{keys}; [parameters]; {parameters}")
}

#[test]
fn a_force_reaches_the_living_and_a_birth_value_only_later_births() {
    let mut stage = Stage::new(8.0, 128);
    let keys = r#"bursts = [{ count = 1, every = 0.5 }]; lifetime = 9; velocity = "$throw"; gravity = "$pull""#;
    stage.play(&with(keys, "throw = [1, 0, 0]; pull = [0, 0, 0]")).at(0.25);
    stage.set("throw", Vec3::Z).set("pull", Vec3::NEG_Y).at(0.75);
    let fall = |velocity, time| flight(velocity, DVec3::NEG_Y, 0.0, time);
    stage.shows([0.25 * DVec3::X + fall(DVec3::X, 0.5), fall(DVec3::Z, 0.25)]);
    assert_eq!(stage.motes().stats().pipelines_built, 0);
}

#[test]
fn each_instance_has_its_own_values() {
    let mut stage = Stage::new(8.0, 64);
    stage.play(&with(r#"burst = 1; lifetime = 9; position = ["$x", 0, 0]"#, "x = -3"));
    let effect = stage.renderer.effect;
    for x in [1.0, 2.0] {
        let other = stage.motes().spawn(effect, Spawn::default()).unwrap();
        stage.motes().set_parameter(other, "x", x).unwrap();
    }
    stage.at(0.1).shows([-3.0, 1.0, 2.0].map(|x| x * DVec3::X));
}

#[test]
fn a_value_set_before_the_first_frame_gives_the_picture_of_that_default() {
    let keys = r#"name = "a"; rate = "$rate"; prewarm = "$life"; lifetime = "$life"; speed = 2
        color_over_life = ["$tint", [0, 0, 0]]; forces = [{ vortex = { strength = "$life" } }]
        | spawn_on = { path = "a" }; rate = 9; lifetime = 0.2"#;
    let mut stage = Stage::new(8.0, 32);
    stage.play(&with(keys, "rate = 300; life = 1.5; tint = [0.5, 0, 0]"));
    let expected = (stage.at(0.4).alive(), stage.picture());
    stage.play(&with(keys, "rate = 10; life = 0.1; tint = [1, 1, 1]"));
    stage.set("rate", 300.0).set("life", 1.5).set("tint", 0.5 * Vec3::X);
    assert!((stage.at(0.4).alive(), stage.picture()) == expected && expected.0 > 1000);
}

#[test]
fn the_living_keep_the_lifetime_that_they_were_born_with() {
    let keys = r#"name = "a"; bursts = [{ count = 1, every = 0.5 }]; lifetime = "$life"; velocity = [1, 0, 0]
        | spawn_on = { death = "a" }; burst = 1; lifetime = 9; position = [0, 1, 0]"#;
    let mut stage = Stage::new(8.0, 64);
    stage.play(&with(keys, "life = 1.2")).at(0.25).set("life", 0.1);
    stage.at(0.75).shows([dvec3(0.75, 0.0, 0.0), dvec3(0.1, 1.0, 0.0)]).set("life", 3.0);
    let living = [0.4, 0.9, 1.4, 1.9].map(|x| x * DVec3::X);
    stage.at(2.9).shows(living.into_iter().chain([dvec3(0.1, 1.0, 0.0), dvec3(1.2, 1.0, 0.0)]));
}

#[test]
fn no_run_of_rates_and_lifetimes_overruns_the_slots() {
    let mut stage = Stage::new(8.0, 16);
    for seed in 0..4 {
        stage.play(&with(
            r#"rate = "$rate"; lifetime = "$life"; shape = "ball""#,
            "rate = 0; life = 0.05",
        ));
        let (mut dice, mut deaths) = (Dice(seed), Vec::new());
        stage.at(0.0);
        for change in 0..12 {
            // Whole births in each step, and deaths between steps.
            let each = if change % 5 == 4 { 0.0 } else { dice.between(0.0, 6.0).exp2().round() };
            let life = dice.between(0.0, 50.0).round() + 0.5 / each.max(1.0);
            stage.set("rate", (each / STEP) as f32).set("life", (life * STEP) as f32);
            let (start, end) = (f64::from(10 * change), f64::from(10 * change + 10));
            deaths.extend((1..=10 * each as u32).map(|n| start + f64::from(n) / each + life));
            let alive = deaths.iter().filter(|&&death| death > end).count() as u64;
            assert_eq!(stage.at(end * STEP).alive(), alive, "seed {seed}, change {change}");
        }
    }
}

#[test]
fn a_change_of_timing_starts_the_instance_again() {
    let mut stage = Stage::new(8.0, 64);
    stage.play(&with(
        r#"burst = 1; delay = "$wait"; lifetime = 9; velocity = [1, 0, 0]"#,
        "wait = 0",
    ));
    stage.at(2.0).shows([2.0 * DVec3::X]).set("wait", 0.5);
    stage.at(2.25).shows([]).at(3.0).shows([0.5 * DVec3::X]);
}

#[test]
fn a_value_that_does_not_suit_is_refused_and_changes_nothing() {
    let keys = r#"burst = "$count"; lifetime = "$life"; soft = "$edge"; velocity = [1, 0, 0]"#;
    let mut stage = Stage::new(8.0, 64);
    let instance = stage.play(&with(keys, "count = 1; life = 2; edge = 0")).at(0.5).instance;
    for (name, value, cause) in [
        ("lfie", 1.0.into(), "`life`"),
        ("life", Vec3::ONE.into(), "is a number"),
        ("life", (-1.0).into(), "`lifetime` must be"),
        ("life", f32::NAN.into(), "finite"),
        ("edge", Value::from(1.0), "fixed when the effect is loaded"),
    ] {
        let error = stage.motes().set_parameter(instance, name, value).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    stage.at(1.5).shows([1.5 * DVec3::X]);
}
