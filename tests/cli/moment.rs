//! With no `--time`, much is visible; with a long one, the wait shows.

use crate::support::{FLAT_CAMERA, Folder};

/// An 8 m square, whose red sums to 256 at its brightest.
const SQUARE: &str = "[[emitter]]\nburst = 1\nsize = 8\ntexture = 'square'\n";

#[test]
#[ignore = "slow"]
fn a_picture_shows_its_particles_at_about_their_brightest() {
    let flash = "[{ at = 0.8, value = 0 }, { at = 0.81, value = 1 }, { at = 0.82, value = 0 }]";
    let brighter_scenery = "[[emitter]]\nscenery = true\nburst = 50\nsize = 16\ndelay = 3
        color = [0, 1, 0]\nblend = 'add'";
    for keys in [
        "lifetime = 10\nalpha_over_life = [0, 1, 0]",
        "lifetime = 4\ncolor_over_life = [[0, 0, 0], [1, 1, 1], [0, 0, 0]]",
        "lifetime = 200\nsize_over_life = [0, 1, 0]",
        &format!("lifetime = 5\nalpha_over_life = {flash}"),
        "delay = 300",
        "lifetime = 20\nposition = [-120, 0, 0]\nvelocity = [10, 0, 0]",
        brighter_scenery,
    ] {
        let folder = Folder::with_effect(&format!("{FLAT_CAMERA}{SQUARE}{keys}"));
        folder.stats("e.toml");
        let red: f32 = folder.exr("a.exr").pixels().map(|pixel| pixel[0]).sum();
        assert!(red > 0.8 * 256.0, "{red} with {keys}");
    }
}

#[test]
#[ignore = "slow"]
fn a_picture_and_a_benchmark_catch_a_splash() {
    // The drops land long before their lifetime is over, and each leaves ten.
    let folder = Folder::with_effect(
        "[[emitter]]\nname = 'a'\nburst = 100\nlifetime = 20\nposition = [0, 1, 0]
         velocity = [0, -5, 0]\ncolliders = ['plane']\ndie_on_collision = true
         [[emitter]]\nspawn_on.collision = 'a'\nburst = 10\nspeed = 2",
    );
    assert_eq!(folder.stats("e.toml")["visible"], 1000);
    folder.ok("bench e.toml --raster quads --resolution 8x8 --json r");
    assert_eq!(folder.json("r")["runs"][0]["particles"], 1000);
}

#[test]
#[cfg(target_os = "linux")]
fn a_terminal_shows_the_way_to_a_late_moment() {
    use crate::support::{MOTES, assert_mentions, expect};

    let folder = Folder::with_effect(&format!("{SQUARE}lifetime = 1e6"));
    let render = format!("stty cols 80; '{MOTES}' render e.toml --resolution 8x8 --time 90");
    let mut terminal = std::process::Command::new("script");
    terminal.current_dir(folder.path("")).env("TERM", "xterm").args(["-qec", &render, "/dev/null"]);
    assert_mentions(&expect(0, &mut terminal).0, &["simulating", "/90 s"]);
}
