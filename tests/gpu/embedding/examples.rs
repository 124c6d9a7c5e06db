//! The programs in `examples/`, each run in a process of its own under synchronisation validation.

#[path = "../../../examples/headless.rs"]
mod headless;
#[path = "../../../examples/host/main.rs"]
pub mod host;

use std::{env, error::Error, process::Command};

use image::RgbaImage;

/// Has the loader add the layer to an example that knows nothing of it. That takes variables, so the
/// calling test starts itself again; there this runs `main`, and returns `None`.
/// The result opens a picture that it saved.
fn run(name: &str, main: fn() -> Result<(), Box<dyn Error>>) -> Option<impl Fn(&str) -> RgbaImage> {
    const INSIDE: &str = "MOTES_TEST_EXAMPLE";
    if env::var_os(INSIDE).is_some() {
        main().unwrap();
        return None;
    }
    let folder = tempfile::tempdir().unwrap();
    let output = Command::new(env::current_exe().unwrap())
        .args([&format!("embedding::examples::the_{name}_example"), "--nocapture"])
        .current_dir(&folder)
        .env(INSIDE, name)
        .env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation")
        .env("VK_LAYER_ENABLES", "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT")
        .env("VK_LOADER_DEBUG", "layer")
        .output()
        .unwrap();
    let [layer, loader] = [output.stdout, output.stderr].map(|s| String::from_utf8(s).unwrap());
    // Newer layers remark that they prefer another variable, which older ones do not know.
    let complaint =
        |line: &str| line.contains("Validation") && !line.contains("VALIDATION-SETTINGS");
    assert!(output.status.success() && !layer.lines().any(complaint), "{layer}\n{loader}");
    let inserted = |line: &str| line.contains("Insert") && line.contains("KHRONOS_validation");
    assert!(loader.lines().any(inserted), "the validation layer was not loaded:\n{loader}");
    Some(move |file: &str| image::open(folder.path().join(file)).unwrap().into_rgba8())
}

/// How many pixels of some columns have the colour of flame.
fn glowing(picture: &RgbaImage, columns: std::ops::Range<u32>) -> usize {
    let glows = |[red, _, blue, _]: [u8; 4]| red > 180 && blue < red - 40;
    picture.enumerate_pixels().filter(|(x, _, pixel)| columns.contains(x) && glows(pixel.0)).count()
}

#[test]
fn the_host_example_draws_sparks_behind_its_pillar() {
    let Some(open) = run("host", host::main) else { return };
    let picture = open("host.png");
    assert_eq!(picture.dimensions(), (640, 360));
    let (above, beside) = (glowing(&picture, 265..298), glowing(&picture, 320..640));
    assert!(above > 100 && beside > 1000, "{above} and {beside} pixels of sparks");
    // The face of the pillar, (0.1, 0.2, 0.4) in sRGB, is in front of them all.
    for (x, y) in (265..298).flat_map(|x| (160..290).map(move |y| (x, y))) {
        let pixel = picture[(x, y)].0;
        assert!(matches!(pixel, [88..=90, 123..=125, 169..=171, 255]), "{pixel:?} at {x}, {y}");
    }
}

#[test]
fn the_deferred_example_lights_its_balls_and_keeps_their_shadows_and_motion() {
    let Some(open) = run("deferred", || host::on_a_device(host::deferred::render)) else { return };
    let [color, normals, motion, reactive] =
        ["", "-normals", "-motion", "-reactive"].map(|end| open(&format!("deferred{end}.png")));
    let (mut balls, mut shadows) = (0, 0);
    // Right of the pillar and its shadow, the balls are all that is green, and all that moves.
    for place in (380..640).flat_map(|x| (0..360).map(move |y| (x, y))) {
        let ([red, green, blue, _], normal) = (color[place].0, normals[place].0);
        let is_floor = matches!(normal, [127 | 128, 255, 127 | 128, _]);
        let [across, down, ..] = motion[place].0;
        if green > red.max(blue).saturating_add(20) {
            // They rise, so each was lower in the last frame.
            assert!(down > 132 && across.abs_diff(128) < 8, "{across} and {down} at {place:?}");
            balls += 1;
        } else if is_floor {
            assert_eq!([across, down], [128; 2], "{place:?}");
            shadows += u32::from(green < 70);
        }
    }
    assert!(balls > 1000 && shadows > 300, "{balls} pixels of balls, and {shadows} of shadows");
    let most = reactive.pixels().map(|pixel| pixel[0]).max();
    assert!(matches!(most, Some(229 | 230)) && reactive[(285, 230)][0] == 0, "{most:?}");
}

#[test]
fn the_headless_example_saves_a_fire() {
    let Some(open) = run("headless", headless::main) else { return };
    let picture = open("headless.png");
    assert_eq!(picture.dimensions(), (640, 360));
    let (middle, all) = (glowing(&picture, 240..400), glowing(&picture, 0..640));
    assert!(middle > 500 && middle > all / 2, "{middle} of {all} flame pixels are in the middle");
}
