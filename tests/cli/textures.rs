//! Textures and warnings, from the file to the picture.

use image::{Rgb, RgbImage};

use crate::support::{FLAT_CAMERA, Folder, assert_mentions, expect};

/// One still quad that fills the view.
fn quad(keys: &str) -> String {
    format!(
        "{FLAT_CAMERA}[background]\ncolor = [0, 0, 1]\n[[emitter]]\nburst = 1\nsize = 16\n{keys}"
    )
}

#[test]
fn a_built_in_sheet_is_drawn_a_cell_at_a_time() {
    let picture = |keys: &str| {
        let folder = Folder::with_effect(&quad(&format!("texture = 'wisp'\n{keys}")));
        folder.render("--time 0.3 --out a.png");
        folder.png("a.png")
    };
    assert_eq!(picture(""), picture("flipbook = { columns = 2, rows = 2 }"));
    assert_ne!(picture(""), picture("flipbook = { columns = 1, rows = 1 }"));
}

#[test]
fn a_sprite_on_black_is_pointed_out_and_a_key_mends_it() {
    let folder = Folder::with_effect(&quad("texture = 'fire.tga'"));
    let fire = RgbImage::from_fn(16, 16, |x, _| Rgb([if x < 8 { 0 } else { 128 }, 0, 0]));
    fire.save(folder.path("fire.tga")).unwrap();
    let render = "render e.toml --resolution 16x16 --time 0.1 --out a.exr";
    for command in ["check e.toml", render] {
        let (_, remarks) = expect(0, &mut folder.motes(command));
        assert_mentions(&remarks, &["warning: `texture` has no alpha", "e.toml:8", "brightness"]);
    }
    assert_mentions(&folder.ok("check e.toml"), &["e.toml: 1 warning"]);

    folder.write("e.toml", &quad("texture = { file = 'fire.tga', alpha = 'brightness' }"));
    assert!(!expect(0, &mut folder.motes(render)).1.contains("warning"));
    // The code 128 is 0.216 of white, and hides as much of the blue.
    for (x, expected) in [(2, [0.0, 0.0, 1.0]), (13, [0.216, 0.0, 0.784])] {
        let found = folder.exr("a.exr")[(x, 8)].0;
        assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.004), "{found:?}");
    }
}

#[test]
fn textures_that_cannot_fit_are_refused_from_their_headers() {
    let names = ["a", "b", "c", "d"].map(|name| format!("{name}.tga"));
    let emitters = names.each_ref().map(|name| format!("[[emitter]]\ntexture = '{name}'\n"));
    let folder = Folder::with_effect(&emitters.concat());
    for name in names {
        // 8192 × 8192, with no pixels to decode.
        folder.write(&name, "\0\0\x02\0\0\0\0\0\0\0\0\0\0\x20\0\x20\x18\0");
    }
    for command in ["check e.toml", "render e.toml --out a.png", "bench e.toml"] {
        assert_mentions(&folder.fails(1, command), &["e.toml:4", "the limit is 134217728"]);
    }
}
