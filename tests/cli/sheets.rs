//! `motes render --sheet`: flipbooks that an engine can use, and that Motes plays back.

use image::{Rgba32FImage, RgbaImage, imageops::crop_imm};

use crate::support::*;

/// Writes a sheet of 2×2 cells of 32 pixels, and returns the effect that plays it.
fn bake(folder: &Folder, flags: &str) -> String {
    folder.ok(&format!("render e.toml --sheet 2x2 --resolution 32x32 {flags}"))
}

fn cell(sheet: &RgbaImage, index: u32) -> RgbaImage {
    crop_imm(sheet, index % 2 * 32, index / 2 * 32, 32, 32).to_image()
}

/// The sum of the differences, as a share of the first picture's light.
fn difference(a: &Rgba32FImage, b: &Rgba32FImage) -> f32 {
    let reds = || a.pixels().zip(b.pixels()).map(|(a, b)| (a[0], b[0]));
    reds().map(|(a, b)| (a - b).abs()).sum::<f32>() / reds().map(|it| it.0).sum::<f32>()
}

#[test]
fn a_sheet_holds_a_whole_life_within_its_padding_and_has_no_dark_fringe() {
    // It is out of the camera's sight, starts late, and has faded away half-way through its life.
    let folder = Folder::with_effect(
        "post.bloom = 0.5\n[[emitter]]\nburst = 1\ndelay = 3\nlifetime = 4\nsize = 2\ntexture = 'square'
        position = [60, 9, 0]\nvelocity = [4, 0, 0]\ncolor = '#ff8000'
        alpha_over_life = [{ at = 0.499, value = 1 }, { at = 0.499, value = 0 }]",
    );
    let player = bake(&folder, "--padding 3 --out a.tga");
    assert_mentions(&player, &["lifetime = 2.0000", "texture = \"a.tga\""]);
    let sheet = folder.png("a.tga");
    assert!(sheet.pixels().all(|texel| texel[0] > 200 && texel[2] == 0));
    let spans = [0, 1, 2, 3].map(|index| {
        let cell = cell(&sheet, index);
        let lit = Vec::from_iter(cell.enumerate_pixels().filter(|it| it.2[3] > 0));
        assert!(lit.iter().all(|&(x, y, _)| (3..29).contains(&x) && (3..29).contains(&y)));
        let cover: f32 = lit.iter().map(|it| f32::from(it.2[3]) / 255.0).sum();
        (lit[0].0, lit[lit.len() - 1].0, cover)
    });
    assert!(spans[0].0 <= 5 && spans[3].1 >= 26, "{spans:?}");
    assert!(spans.iter().all(|it| (it.2 / spans[0].2 - 1.0).abs() < 0.02), "{spans:?}");

    for (flags, cause) in [
        ("--sheet 2x2 --resolution 4x4 --out a.png", "--padding"),
        ("--loop --out a.png", "--sheet"),
        ("--sheet 2x2 --trim=99 --out a.png", "0 to 50"),
        ("--mute 2 --out a.png", "no emitter `2`"),
        ("--sheet 2x2 --motion-vectors --out a.png --stats a_motion.png", "another output"),
    ] {
        assert_mentions(&folder.fails(2, &format!("render e.toml {flags}")), &[cause]);
    }
}

#[test]
fn a_sheet_starts_with_what_shows_and_can_leave_out_emitters_and_outskirts() {
    let square = "[[emitter]]\nburst = 1\ntexture = 'square'\nspawn_on.death = 'fuse'";
    let folder = Folder::with_effect(&format!(
        "[[emitter]]\nname = 'fuse'\nburst = 1\nlifetime = 0.1\nsize = 0
        {square}\nsize = 2\n{square}\nname = 'haze'\nsize = [12, 0.5]\ncolor = [1, 1, 1, 0.02]"
    ));
    let alphas = |flags: &str| {
        let player = bake(&folder, &format!("{flags} --out a.png"));
        let cell = cell(&folder.png("a.png"), 0);
        (Vec::from_iter((2..30).map(|x| cell[(x, 16)][3])), player)
    };
    let width = |alphas: &[u8]| alphas.iter().filter(|&&alpha| alpha > 128).count();
    let (whole, _) = alphas("");
    assert!((4..=5).contains(&width(&whole)) && whole[2] > 0, "{whole:?}");
    let (trimmed, _) = alphas("--trim");
    assert!(width(&trimmed) >= 16 && trimmed[3] > 0, "{trimmed:?}");
    assert_eq!([trimmed[0], trimmed[27]], [0, 0]);
    let (muted, player) = alphas("--mute haze --mute 1");
    assert!(width(&muted) >= 24, "{muted:?}");

    // The effect that is printed has a camera which the quad fills.
    folder.write("player.toml", &player);
    let effect = motes::Effect::load(folder.path("player.toml")).unwrap();
    assert!((2.0..2.4).contains(&effect.camera.ortho_height.unwrap()), "{player}");
}

#[test]
fn what_is_unlit_beside_what_is_lit_is_emissive_in_the_six_way_maps() {
    let folder = Folder::with_effect(&format!(
        "{FLAT_CAMERA}[[emitter]]\nburst = 1\nsize = 4\nlighting = 'round'
        [[emitter]]\nburst = 1\nsize = 4\nposition = [4, 0, 0]\ncolor = [1, 0.25, 0]"
    ));
    folder.write("player.toml", &bake(&folder, "--keep-camera --duration 1 --six-way --out a.png"));
    let emitter = motes::Effect::load(folder.path("player.toml")).unwrap().emitters.remove(0);
    assert!(
        emitter.emission.truncate().abs_diff_eq([1.0, 0.25, 0.0].into(), 0.05),
        "{}",
        emitter.emission
    );
    assert_eq!(emitter.size.max.y, 16.0);
}

#[test]
fn a_loop_has_no_seam_and_keeps_its_cover() {
    let emitter = "burst = 1\nlifetime = 9\nsize = 99\ntexture = 'square'\ncolor_over_life = [[0, 0, 0], [9, 9, 9]]";
    let folder = Folder::with_effect(&format!("{FLAT_CAMERA}[[emitter]]\n{emitter}"));
    folder.ok(
        "render e.toml --sheet 30x1 --resolution 1x1 --keep-camera --duration 1 --loop --out a.exr",
    );
    let sheet = folder.exr("a.exr");
    for x in 0..30 {
        let (here, next) = (sheet[(x, 0)], sheet[((x + 1) % 30, 0)]);
        assert!((here[0] - next[0]).abs() < 0.12 && (here[3] - 1.0).abs() < 1e-3, "at {x}");
    }
}

#[test]
fn the_maps_play_back_as_the_effect_looks_between_frames_and_under_a_new_light() {
    const LIGHT: &str = "[[light]]\ndirection = [0, -1, 0]\n";
    let folder = Folder::with_effect(&format!(
        "{FLAT_CAMERA}{LIGHT}[[emitter]]\nburst = 1\nsize = 10\nposition = [-1, 1, 0]
        velocity = [6, -6, 0]\nlifetime = 0.8\nlighting = 'round'\ncolor = [0.5, 0.2, 0.1]"
    ));
    let player = bake(&folder, "--six-way --motion-vectors --out a.png");
    assert_eq!(folder.names(), ["a.png", "a_a.png", "a_b.png", "a_motion.png", "e.toml"]);
    let (emitter, _) = player.split_once("[[light]]").unwrap();
    let blended = emitter.replace("motion_vectors", "# motion_vectors");
    folder.write("moved.toml", &format!("{FLAT_CAMERA}{LIGHT}{emitter}"));
    folder.write("blended.toml", &format!("{FLAT_CAMERA}{LIGHT}{blended}"));
    let see = |name: &str, raster: &str| {
        let flags = "--time 0.3 --resolution 48x48 --transparent --out b.exr";
        folder.ok(&format!("render {name}.toml {flags} --raster {raster}"));
        folder.exr("b.exr")
    };
    let (exact, moved) = (see("e", "quads"), see("moved", "quads"));
    let errors = [&moved, &see("blended", "quads")].map(|it| difference(&exact, it));
    assert!(errors[0] < 0.07 && errors[1] > 2.0 * errors[0], "{errors:?}");
    assert!(difference(&moved, &see("moved", "compute")) < 0.01);
}
