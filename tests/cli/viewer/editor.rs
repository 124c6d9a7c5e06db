//! The editor, worked with real clicks.

use super::{BLACK, RED, Window, has, square};
use crate::support::Folder;

/// The stage is then 340 pixels wide and 320 high.
const WITH_EDITOR: &str = "--resolution 900x360 --widgets widgets --raster quads";

fn open<'a>(folder: &'a Folder, arguments: &str) -> Window<'a> {
    let mut window = Window::open(folder, &format!("{WITH_EDITOR} {arguments}"), 1);
    window.await_log("loaded e.toml");
    window.focus();
    window
}

#[test]
fn a_drag_shows_is_one_step_and_is_saved_beside_an_outside_edit() {
    let keys = "texture = 'square'\ncolor = '#ff0000' # paint\nposition = [ 0, 0, 0 ]";
    let text = format!("\u{feff}# Mine.\n{}", square(keys)).replace('\n', "\r\n");
    let folder = Folder::with_effect(&text);
    let mut window = open(&folder, "--validate");
    // A metre is 20 pixels.
    let await_square = |window: &mut Window, x: u32, color| {
        window.await_picture(&format!("{color:?} at {x}"), |it| {
            has(it, x - 30, 185, color)
                && has(it, x + 30, 185, color)
                && has(it, x - 50, 185, BLACK)
        });
    };
    await_square(&mut window, 170, RED);
    window.drag("handle emitter position x", &[[20, 0], [60, 9]]);
    await_square(&mut window, 230, RED);
    window.click(&["undo"]);
    await_square(&mut window, 170, RED);
    window.click(&["redo", "mute 0"]);
    await_square(&mut window, 230, BLACK);
    window.click(&["undo"]);

    let outside = text.replace("#ff0000", "#00ff00");
    folder.write("e.toml", &outside);
    await_square(&mut window, 230, [0, 255, 0]);
    window.click(&["save"]);
    let moved = |x: &str| outside.replace("[ 0, 0, 0 ]", &format!("[ {x}, 0, 0 ]"));
    let assert_saved = |wanted: f64| {
        let x = motes::Effect::load(folder.path("e.toml")).unwrap().emitters[0].position.x;
        assert!((x - wanted).abs() < 0.05, "{x} is not within a pixel of {wanted}");
        assert_eq!(String::from_utf8(folder.read("e.toml")).unwrap(), moved(&x.to_string()));
    };
    window.await_log("saved e.toml");
    assert_saved(3.0);

    // Both change one key, and then the window is closed with that unsaved.
    window.drag("handle emitter position x", &[[-40, 0]]);
    folder.write("e.toml", &moved("-2"));
    window.click(&["answer keep mine"]);
    window.act("key q");
    window.await_widget("answer discard");
    assert_saved(-2.0);
    window.click(&["answer save"]);
    assert_eq!(window.await_exit().matches("loaded e.toml").count(), 1);
    assert_saved(1.0);
}

#[test]
fn the_mouse_alone_makes_an_effect_from_nothing_saves_it_and_exports_its_flipbook() {
    let folder = Folder::new();
    let mut window = open(&folder, "");
    window.click(&["add emitter", "preset points", "tab births"]);
    window.drag("rate", &[[20, 0]]);
    window.click(&["export", "sheet 4"]);
    window.await_log("e-sheet-1.toml plays it");
    assert_eq!(
        motes::Effect::load(folder.path("e-sheet-1.toml")).unwrap().texture_files().len(),
        1
    );
    let effect = motes::Effect::load(folder.path("e.toml")).unwrap();
    assert!((110.0..130.0).contains(&effect.emitters[0].rate), "{}", effect.emitters[0].rate);
    assert!(folder.png("e-sheet-1.png").pixels().any(|pixel| pixel[3] > 50));

    let saved = folder.read("e.toml");
    window.click(&["delete", "file", "quit", "answer discard"]);
    window.await_exit();
    assert_eq!(folder.read("e.toml"), saved);
}
