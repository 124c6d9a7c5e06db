//! Which points a trail or a ribbon runs through.

use motes::glam::dvec3;

use super::*;

const THROWN: &str =
    "trail = 0.5\nposition = [-4, -3, 0]\nvelocity = [6, 11, 2]\ngravity = [0, -12, 0]";

/// The trail of a particle that is [`THROWN`] from `from`, `age` seconds after its birth.
fn thrown(from: DVec3, age: f64) -> Strip<'static> {
    let ages = (0..=12).map(|i| age - age.min(0.5) * f64::from(i) / 12.0);
    let knots = ages.map(|t| from + dvec3(-4.0 + 6.0 * t, -3.0 + 11.0 * t - 6.0 * t * t, 2.0 * t));
    Strip { shares: Some((0..=12).map(|i| f64::from(i) / 12.0).collect()), ..plain(knots) }
}

#[test]
fn a_trail_is_the_last_of_its_particles_own_path() {
    let mut stage = Stage::new();
    for segments in [32, 10] {
        let keys =
            format!("{THROWN}\nburst = 1\nstrip = {{ segments = {segments}, width = [1.5, 0.5] }}");
        stage.play(&effect(&keys));
        let mut age = 0.0;
        for seconds in [0.1, 0.207, 0.21, 0.6] {
            stage.advance(seconds);
            age += seconds;
            let strip = Strip { width: &|share| 0.9 - 0.6 * share, ..thrown(DVec3::ZERO, age) };
            check(&mut stage, &eye(), &[strip], &format!("{segments} segments at {age} s"));
        }
    }

    // By now every slot has had earlier particles. Births are at 0.7 s, 1.4 s and so on.
    stage.play(&effect(&format!("{THROWN}\nrate = {}\nlifetime = 0.9", 1.0 / 0.7)));
    stage.advance(0.7 * 9.0 + 0.13);
    let both = [thrown(DVec3::ZERO, 0.13), thrown(DVec3::ZERO, 0.83)];
    check(&mut stage, &eye(), &both, "slots that are used again");
}

#[test]
fn a_trail_stays_whole_when_its_slots_or_their_origin_move() {
    let mut stage = Stage::new();
    stage.play(&effect(&format!("{THROWN}\nburst = 1")));
    stage.advance(0.4);
    let (motes, instance) = (&mut stage.renderer.motes, stage.renderer.instances[0]);
    motes.burst(instance, 0, DVec3::Z * 500.0, 300).unwrap();
    motes.teleport(instance, DVec3::X * 3000.0).unwrap();
    stage.advance(0.2);
    check(&mut stage, &eye(), &[thrown(DVec3::ZERO, 0.6)], "moved");
}

#[cfg(feature = "user-code")]
#[test]
fn a_trail_starts_where_a_hook_puts_its_particle() {
    let (mut stage, folder) = (Stage::new(), tempfile::tempdir().unwrap());
    let hook = "void on_birth(inout Particle p) { p.position.x += 4.0; }";
    std::fs::write(folder.path().join("move.glsl"), hook).unwrap();
    let text = emitter(&format!("{THROWN}\nburst = 1\ncode = 'move.glsl'"));
    stage.play(&Effect::from_toml(&text, folder.path()).unwrap());
    stage.advance(0.3);
    check(&mut stage, &eye(), &[thrown(DVec3::X * 4.0, 0.3)], "hook");
}

#[test]
fn a_tail_moves_smoothly_between_knots() {
    let mut stage = Stage::new();
    let eye = eye().flattened(40.0);
    for keys in [
        "trail = 0.5\nburst = 1\nvelocity = [10, 0, 0]\nstrip.segments = 3",
        // Its head stands still, so that only the tail can change its length.
        "ribbon = true\nrate = 5\nduration = 2.01\nlifetime = 2\nmotion.linear.velocity = [10, 0, 0]",
    ] {
        stage.play(&effect(&format!("{keys}\nsize = 2")));
        stage.advance(if keys.contains("ribbon") { 2.3 } else { 0.6 });
        let lights = [(); 40].map(|()| {
            stage.advance(0.011);
            light(&mut stage, &eye, Raster::Compute) / (0.5 * 2.0 * eye.focal.powi(2))
        });
        let shrinking = if keys.contains("ribbon") { 0.11 } else { 0.0 };
        for pair in lights.windows(2) {
            assert!((pair[0] - pair[1] - shrinking).abs() < 0.03, "{keys}: {lights:?}");
        }
    }
}

#[test]
fn a_ribbon_breaks_at_a_restart_or_a_teleport_and_nowhere_else() {
    let mut stage = Stage::new();
    let line = |from: [f64; 2], to: [f64; 2]| plain([from, to].map(|[x, y]| dvec3(x, y, 0.0)));
    let keys = "ribbon = true\nrate = 20\nposition = [-5, -3, 0]\nstrip.alpha = [1, 0]";
    let fading = |strip| Strip { paint: &|place| DVec4::splat(0.5 - 0.5 * place.share), ..strip };

    // Births are at 0.05 s, 0.1 s and so on. The one at 1 s is the second cycle's first.
    let falls = "velocity = [0, 3, 0]\nmotion.linear.velocity = [8, 0, 0]";
    stage.play(&effect(&format!("{keys}\n{falls}\nduration = 1\nloop = true")));
    stage.advance(1.5);
    let cycles = [line([2.6, -1.35], [-4.6, 1.35]), line([-1.0, -3.0], [-5.0, -1.5])];
    check(&mut stage, &eye(), &cycles.map(fading), "a loop");

    stage.play(&effect(&format!("{keys}\nmotion.linear.velocity = [5, 0, 0]")));
    stage.advance(1.0);
    stage.renderer.motes.teleport(stage.renderer.instances[0], DVec3::Y * 5.0).unwrap();
    stage.advance(1.0);
    let halves = [line([0.0, -3.0], [-4.75, -3.0]), line([5.0, 2.0], [0.25, 2.0])];
    check(&mut stage, &eye(), &halves.map(fading), "a teleport");

    // Its ring has wrapped, its loop is seamless, and some particles die before older ones.
    let orbit =
        "motion.orbit = { radius = 3, period = 1, axis = [0, 0, 1] }\nduration = 1\nloop = true";
    let lives = "lifetime = { min = 0.5, max = 2 }\nalpha_over_life = [1, 1]\nrate = 300";
    stage.play(&effect(&format!("ribbon = true\n{orbit}\n{lives}\nsize = 0.4")));
    stage.advance(7.3);
    for raster in BOTH {
        let picture = stage.see(&eye(), raster);
        for angle in (0..90).map(|i| std::f64::consts::TAU * f64::from(i) / 90.0) {
            let place = eye().project(dvec3(angle.cos(), angle.sin(), 0.0) * 3.0, 10.0).as_uvec2();
            let red = picture.pixels[(place.y * SIZE.x + place.x) as usize].x;
            assert!(red > 0.49, "{raster}: {red} at {angle}");
        }
    }
}
