//! Parameters and code, as they are changed while the window is open.

use super::{BLACK, ERROR, RED, Window, await_rendering, count, has, square};
use crate::support::{Folder, assert_mentions};

const GREEN: [u8; 3] = [0, 255, 0];

/// The stage is then 160 pixels wide and 320 high.
const WITH_PANEL: &str = "--resolution 460x360";
/// Where the panel has its first two parameters, and across, a label and a slider's two ends.
const ROWS: [u32; 2] = [260, 283];
const LABEL: u32 = 184;
const SLIDER: [u32; 2] = [249, 381];

fn press(window: &mut Window, x: u32, y: u32) {
    for action in [&format!("mousemove --window WINDOW {x} {y}"), "mousedown 1", "mouseup 1"] {
        window.act(action);
        // A slider must see each of them in a frame of its own.
        window.await_picture("frame", |_| true);
    }
}

#[test]
fn a_slider_changes_the_running_effect_and_its_value_outlasts_seeks_and_reloads() {
    let effect = |level: f32, color: &str| {
        let keys = format!("texture = 'square'\ncolor = '{color}'\nintensity = '$level'");
        square(&format!("{keys}\n[parameters]\nlevel = {level}"))
    };
    let folder = Folder::with_effect(&effect(0.25, "#ff0000"));
    let mut window = Window::open(&folder, &format!("--validate {WITH_PANEL} --set level=0.5"), 1);
    window.await_log("loaded e.toml");
    window.focus();
    let await_color = |window: &mut Window, color: [u8; 3]| {
        window.await_picture(&format!("{color:?}"), |it| has(it, 80, 160, color));
    };
    // In sRGB, 1/8 is 99, 1/4 is 137 and 1/2 is 188.
    await_color(&mut window, [188, 0, 0]);
    press(&mut window, SLIDER[1], ROWS[0]);
    await_color(&mut window, RED);
    window.act("key space r");
    folder.write("e.toml", &effect(0.25, "#00ff00"));
    await_color(&mut window, GREEN);
    assert_eq!(window.log().matches("loaded e.toml").count(), 2);

    window.act(&format!("mousemove --window WINDOW {LABEL} {} click 1", ROWS[0]));
    await_color(&mut window, [0, 137, 0]);
    press(&mut window, SLIDER[0], ROWS[0]);
    await_color(&mut window, BLACK);
    folder.write("e.toml", &effect(0.125, "#0000ff"));
    await_color(&mut window, [0, 0, 99]);
    window.act("key q");
    assert_mentions(&window.await_exit(), &["`level` loses its value"]);
}

#[test]
#[ignore = "slow"]
fn a_paused_moment_shows_new_births_and_a_parameter_of_the_scene_loads_the_effect_again() {
    let keys = "texture = 'square'\ncolor = [0.125, 0, 0]\nposition = [0, '$lift', 0]
                [parameters]\nlift = 1\nstops = 0.25\n[post]\nexposure = '$stops'";
    let folder = Folder::with_effect(&square(keys));
    let mut window = Window::open(&folder, WITH_PANEL, 1);
    window.await_log("loaded e.toml");
    window.focus();
    window.act("key space");
    press(&mut window, SLIDER[1], ROWS[0]);
    window.await_picture("lifted square", |it| has(it, 80, 160, BLACK) && !has(it, 80, 60, BLACK));
    assert_eq!(window.log().matches("loaded e.toml").count(), 1);
    press(&mut window, SLIDER[1], ROWS[1]);
    window.act("key u windowsize WINDOW 64 64");
    await_rendering(&mut window, &folder, "--resolution 64x64 --set lift=4 --set stops=1");
}

#[test]
fn an_edit_for_which_there_is_no_room_leaves_the_last_effect_running() {
    let sky = |intensity: f32| {
        let keys = "texture = 'square'\ncolor = '#ff0000'\n[background]\nimage = 'square'";
        square(&format!("{keys}\nintensity = {intensity}"))
    };
    let folder = Folder::with_effect(&sky(1.0));
    let mut window = Window::open(&folder, "--validate --raster quads --resolution 400x400", 1);
    window.await_log("loaded e.toml");
    window.focus();
    folder.write("e.toml", &sky(0.5));
    window.await_picture("grey sky", |it| has(it, 4, 396, [188; 3]));
    folder.write("e.toml", &format!("{}[[emitter]]\ndelay = 1e6\nburst = 499e6", sky(0.25)));
    // A large card has the room, and then shows the darker sky.
    let has_error = |it: &_| count(it, ERROR) > 1000 && has(it, 4, 396, [188; 3]);
    window.await_picture("outcome", |it| has_error(it) || has(it, 4, 396, [137; 3]));
    window.await_picture("square", |it| has(it, 200, 240, RED));
    window.act("key q");
    window.await_exit();
}

#[cfg(feature = "user-code")]
#[test]
#[ignore = "slow"]
fn code_and_its_includes_reload_and_a_mistake_is_shown_at_its_line_until_it_is_mended() {
    let code = |include: &str| {
        format!(
            "#include \"{include}\"\nvoid on_draw(Particle p, inout Sprite s) {{ s.color.rgb = PAINT; }}"
        )
    };
    let folder = Folder::with_effect(&square("texture = 'square'\ncode = 'e.glsl'"));
    folder.write("e.glsl", &code("paint.glsl"));
    folder.write("paint.glsl", "\nconst vec3 PAINT = oops;");
    let mut window = Window::open(&folder, "--validate --resolution 440x440", 1);
    window.await_log("paint.glsl:2");
    window.focus();
    window.await_picture("error", |it| count(it, ERROR) > 5000);
    let shows = |window: &mut Window, color| {
        window.await_picture(&format!("{color:?}"), |it| {
            has(it, 220, 220, color) && count(it, ERROR) == 0
        });
    };
    folder.write("paint.glsl", "const vec3 PAINT = vec3(1, 0, 0);");
    shows(&mut window, RED);
    folder.write("draft", "const vec3 PAINT = vec3(0, 1, 0);");
    std::fs::rename(folder.path("draft"), folder.path("paint.glsl")).unwrap();
    shows(&mut window, GREEN);

    folder.write("e.glsl", &code("lib/blue.glsl"));
    window.await_log("e.glsl:1");
    window.await_picture("last effect", |it| has(it, 220, 260, GREEN) && count(it, ERROR) > 5000);
    std::fs::create_dir(folder.path("lib")).unwrap();
    folder.write("lib/blue.glsl", "const vec3 PAINT = vec3(0, 0, 1);");
    shows(&mut window, [0, 0, 255]);
    window.act("key q");
    window.await_exit();
}
