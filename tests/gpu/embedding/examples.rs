//! The programs in `examples/`, each run in a process of its own under synchronisation validation.

#[path = "../../../examples/headless.rs"]
mod headless;
#[path = "../../../examples/host/main.rs"]
pub mod host;

use std::{env, error::Error, process::Command};

use image::RgbaImage;

/// Has the loader add the layer to an example that knows nothing of it. That takes variables, so the
/// calling test starts itself again; there this runs `main`, and returns `None`.
fn run(name: &str, main: fn() -> Result<(), Box<dyn Error>>) -> Option<RgbaImage> {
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
    Some(image::open(folder.path().join(name).with_extension("png")).unwrap().into_rgba8())
}

/// How many pixels of some columns have the colour of flame.
fn glowing(picture: &RgbaImage, columns: std::ops::Range<u32>) -> usize {
    let glows = |[red, _, blue, _]: [u8; 4]| red > 180 && blue < red - 40;
    picture.enumerate_pixels().filter(|(x, _, pixel)| columns.contains(x) && glows(pixel.0)).count()
}

#[test]
fn the_host_example_draws_sparks_behind_its_pillar() {
    let Some(picture) = run("host", host::main) else { return };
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
fn the_headless_example_saves_a_fire() {
    let Some(picture) = run("headless", headless::main) else { return };
    assert_eq!(picture.dimensions(), (640, 360));
    let (middle, all) = (glowing(&picture, 240..400), glowing(&picture, 0..640));
    assert!(middle > 500 && middle > all / 2, "{middle} of {all} flame pixels are in the middle");
}
