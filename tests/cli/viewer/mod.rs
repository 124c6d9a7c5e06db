//! `motes view`, in a real window. `motes render` says what it should show.

mod editing;
mod editor;
mod window;

use image::{Rgb, RgbImage, RgbaImage};

use self::window::Window;
use crate::{
    bench::DIM_LAYERS,
    support::{FLAT_CAMERA, Folder, assert_mentions, expect},
};

const PANEL: [u8; 3] = [24, 26, 32];
const ERROR: [u8; 3] = [96, 12, 21];
const BLACK: [u8; 3] = [0; 3];
const RED: [u8; 3] = [255, 0, 0];

/// One particle that fills a quarter of the view's height, with more keys.
fn square(more: &str) -> String {
    format!("{FLAT_CAMERA}[[emitter]]\nburst = 1\nlifetime = 1e6\nsize = 4\n{more}\n")
}

fn is_near(pixel: &[u8], color: &[u8]) -> bool {
    pixel.iter().zip(color).all(|(a, b)| a.abs_diff(*b) <= 3)
}

fn has(picture: &RgbaImage, x: u32, y: u32, color: [u8; 3]) -> bool {
    picture.get_pixel_checked(x, y).is_some_and(|pixel| is_near(&pixel.0, &color))
}

fn count(picture: &RgbaImage, color: [u8; 3]) -> usize {
    picture.pixels().filter(|pixel| is_near(&pixel.0, &color)).count()
}

/// Waits until the whole window is what `motes render` draws.
#[track_caller]
fn await_rendering(window: &mut Window, folder: &Folder, arguments: &str) {
    folder.ok(&format!("render e.toml --out expected.png {arguments}"));
    let expected = folder.png("expected.png");
    assert!(count(&expected, BLACK) < expected.pixels().len());
    window.await_picture(&format!("picture like that of `{arguments}`"), |picture| {
        picture.dimensions() == expected.dimensions()
            && picture.pixels().zip(expected.pixels()).all(|(a, b)| is_near(&a.0, &b.0))
    });
}

fn paint_texture(folder: &Folder, color: [u8; 3]) {
    RgbImage::from_pixel(4, 4, Rgb(color)).save(folder.path("sprite.png")).unwrap();
}

#[test]
#[ignore = "slow"]
fn keys_the_pointer_and_resizes_change_the_picture() {
    let folder =
        Folder::with_effect(&square("texture = 'square'\ncolor = '#ff0000'\nvelocity = [6, 0, 0]"));
    let mut window = Window::open(&folder, "--validate --resolution 520x240", 1);
    window.await_log("loaded e.toml");
    window.focus();
    window.act("key space r");
    window.await_picture("square beside the panel", |it| {
        has(it, 110, 100, RED) && has(it, 225, 4, PANEL) && has(it, 4, 236, PANEL)
    });

    window.act("key u windowsize WINDOW 240 160");
    await_rendering(&mut window, &folder, "--resolution 240x160 --time 0");
    window.act("key --repeat 7 Right key Left");
    await_rendering(&mut window, &folder, "--resolution 240x160 --time 0.1");

    window.act("key r h");
    window.await_picture("heat map", |it| has(it, 120, 62, [36, 32, 110]) && has(it, 9, 9, BLACK));
    window.act("key Up Up");
    window.await_picture("four layers", |it| has(it, 120, 62, [124, 36, 140]));
    window.act("key o");
    window.await_picture("outline", |it| {
        has(it, 120, 80, BLACK) && it.get_pixel(120, 60)[1] > 200 && it.get_pixel(100, 80)[1] > 200
    });
    window.act("key o d x a b");
    window.await_picture("split view", |it| {
        has(it, 60, 95, RED) && has(it, 180, 95, RED) && has(it, 110, 95, BLACK)
    });
    window.act("key d g");
    window.await_picture("ball", |it| has(it, 120, 70, RED) && !has(it, 158, 67, BLACK));

    window.act("key g x mousemove --window WINDOW 100 80 mousedown 3");
    window.await_picture("bare square", |it| count(it, BLACK) == 240 * 160 - 40 * 40);
    window.act("mousemove --window WINDOW 160 80");
    window.await_picture("pan", |it| has(it, 180, 80, RED) && has(it, 120, 80, BLACK));
    window.act("mouseup 3 key f v");

    for (width, height) in [(1, 1), (120, 1)] {
        window.act(&format!("windowsize WINDOW {width} {height}"));
        window.await_picture("tiny window", |it| it.dimensions() == (width, height));
    }
    window.act("windowunmap --sync WINDOW windowsize WINDOW 200 128 windowmap --sync WINDOW");
    window.focus();
    await_rendering(&mut window, &folder, "--resolution 200x128 --time 0");
    window.act("key q");
    window.await_exit();
}

#[test]
fn saved_files_reload_and_a_broken_one_leaves_the_last_effect_running() {
    let textured = square("texture = 'sprite.png'");
    let folder = Folder::with_effect(&textured);
    paint_texture(&folder, RED);
    let mut window = Window::open(&folder, "--validate --resolution 128x128", 2);
    window.await_log("loaded e.toml");
    window.focus();
    window.await_picture("red", |it| has(it, 64, 64, RED));
    paint_texture(&folder, [0, 0, 255]);
    window.await_picture("new texture", |it| has(it, 64, 64, [0, 0, 255]));

    folder.write("e.toml", &square("colour = 1"));
    window.act("windowsize WINDOW 880 760");
    window.await_picture("effect under the error", |it| {
        count(it, ERROR) > 5000 && has(it, 440, 470, [0, 0, 255])
    });

    let post = "intensity = 9\n[post]\nbloom = 0.3\nexposure = -1\ntone_map = 'aces'\n";
    folder.write("draft", &format!("{textured}{post}"));
    std::fs::rename(folder.path("draft"), folder.path("e.toml")).unwrap();
    window.act("key u windowsize WINDOW 251 128");
    await_rendering(&mut window, &folder, "--resolution 251x128");

    window.act("key u windowsize WINDOW 920 300");
    window.await_picture("panel twice as wide", |it| {
        has(it, 326, 4, PANEL) && !has(it, 314, 4, PANEL)
    });
    window.act("key c");
    window.await_log("--renderdoc");
    window.act("key Escape");
    assert_mentions(&window.await_exit(), &["e.toml:7", "colour"]);
}

#[test]
#[ignore = "slow"]
fn a_count_gives_way_to_a_key_and_to_an_edit() {
    // `rate` layers, each of which adds a sixteenth.
    let layers = |rate| {
        format!(
            "{FLAT_CAMERA}[[emitter]]\nrate = {rate}\nprewarm = 2\nsize = 20\ntexture = 'square'
             color = [0.0625, 0, 0]\nblend = 'add'"
        )
    };
    let folder = Folder::with_effect(&layers(2));
    let mut window = Window::open(&folder, "--resolution 64x64", 1);
    window.await_log("loaded e.toml");
    window.focus();
    // In sRGB, 1/8 is 99, 1/4 is 137 and 1/2 is 188.
    let await_red = |window: &mut Window, red| {
        window.await_picture(&format!("red of {red}"), |it| has(it, 32, 32, [red, 0, 0]));
    };
    for (key, red) in [("Up", 137), ("n", 99), ("Up", 137)] {
        window.act(&format!("key {key}"));
        await_red(&mut window, red);
    }
    folder.write("e.toml", &layers(8));
    await_red(&mut window, 188);
    window.await_log("the count is its own again");
}

#[test]
fn dim_light_is_kept_unless_quads_are_forced_which_is_said() {
    let folder = Folder::with_effect(&format!("{FLAT_CAMERA}{DIM_LAYERS}"));
    let mut window = Window::open(&folder, "--resolution 24x24", 1);
    window.await_log("loaded e.toml");
    window.focus();
    window.await_picture("a quarter of white", |it| has(it, 12, 12, [137; 3]));
    assert!(!window.log().contains("light is lost"));
    window.act("key x");
    window.await_log("light is lost");
}

#[test]
fn under_renderdoc_a_key_takes_a_capture() {
    let folder = Folder::with_effect(&square(""));
    let mut window = Window::open(&folder, "--renderdoc --resolution 160x120", 1);
    window.await_log("loaded e.toml");
    window.focus();
    window.act("key c");
    window.await_log("e-1.rdc");
    window.act("key q");
    window.await_exit();
    assert!(folder.read("e-1.rdc").starts_with(b"RDOC"));
}

#[test]
fn a_timed_run_reports_the_size_of_its_picture_and_ends() {
    let folder = Folder::with_effect(&square(""));
    let report = Window::open(&folder, "--frames 2 --resolution 460x160", 1).await_exit();
    assert_mentions(&report, &["e.toml at 160x120", "of 2 frames", "draw", "with the panel"]);
}

#[test]
fn with_no_display_the_message_points_to_render() {
    let folder = Folder::new();
    let mut viewer = folder.motes("view fog");
    viewer.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    assert_mentions(&expect(1, &mut viewer).1, &["display", "motes render fog"]);
    assert_mentions(&folder.fails(1, "view fgo"), &["did you mean `fog`"]);
}
