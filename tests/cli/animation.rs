//! `motes render`: sequences, APNG, GIF and flipbook sheets.

use std::io::Cursor;

use image::{
    AnimationDecoder, Frame,
    codecs::{gif::GifDecoder, png::PngDecoder},
    imageops::crop_imm,
};

use crate::support::{FLAT_CAMERA, Folder};

/// A 2×2 square that starts at the left edge and moves 25 pixels a second.
fn slider() -> Folder {
    Folder::with_effect(&format!(
        "{FLAT_CAMERA}[[emitter]]\nburst = 1\nsize = 2\ntexture = 'square'\ncolor = '#ff8000'
         position = [-7, 0, 0]\nvelocity = [25, 0, 0]"
    ))
}

fn left_edge(picture: &image::RgbaImage) -> Option<u32> {
    (0..16).find(|&x| picture[(x, 8)].0 == [255, 128, 0, 255])
}

fn milliseconds(frame: &Frame) -> f64 {
    std::time::Duration::from(frame.delay()).as_secs_f64() * 1e3
}

#[test]
fn every_kind_of_animation_has_each_frame_at_its_time() {
    let folder = slider();
    for out in ["f_##.png", "a.png", "a.gif"] {
        folder.render(&format!("--time 0.08 --fps 25 --frames 3 --out {out}"));
    }
    assert_eq!(folder.names(), ["a.gif", "a.png", "e.toml", "f_00.png", "f_01.png", "f_02.png"]);
    let apng = PngDecoder::new(Cursor::new(folder.read("a.png"))).unwrap().apng().unwrap();
    let gif = GifDecoder::new(Cursor::new(folder.read("a.gif"))).unwrap();
    for frames in [apng.into_frames(), gif.into_frames()] {
        let frames = frames.collect_frames().unwrap();
        assert_eq!(frames.len(), 3);
        for (number, frame) in (0..).zip(&frames) {
            assert_eq!(left_edge(frame.buffer()), Some(2 + number));
            assert!(*frame.buffer() == folder.png(&format!("f_0{number}.png")));
            assert!((milliseconds(frame) - 40.0).abs() < 1e-6);
        }
    }
}

#[test]
fn a_gif_keeps_a_pace_that_its_delays_cannot_state() {
    let folder = slider();
    folder.render("--out a.gif");
    let frames = GifDecoder::new(Cursor::new(folder.read("a.gif"))).unwrap().into_frames();
    let total: f64 = frames.map(|frame| milliseconds(&frame.unwrap())).sum();
    assert_eq!(total.round(), 2000.0);
}

#[test]
fn a_sheet_holds_the_frames_and_plays_as_a_flipbook() {
    let folder = slider();
    folder.render("--fps 25 --sheet 3x2 --keep-camera --frames 5 --out sheet.png");
    let sheet = folder.png("sheet.png");
    assert_eq!(sheet.dimensions(), (48, 32));
    let cell = |n: u32| crop_imm(&sheet, n % 3 * 16, n / 3 * 16, 16, 16).to_image();
    assert!((0..5).all(|n| left_edge(&cell(n)) == Some(n) && cell(n)[(0, 0)][3] == 0));
    assert!(cell(5).pixels().all(|texel| texel.0 == [255, 128, 0, 0]));

    let player = "burst = 1\nsize = 16\ntexture = 'sheet.png'\nflipbook = { columns = 3, rows = 2, fps = 25 }";
    folder.write("e.toml", &format!("{FLAT_CAMERA}[[emitter]]\n{player}"));
    folder.render("--time 0.17 --transparent --out again.png");
    let (again, cell) = (folder.png("again.png"), cell(4));
    assert!(again.pixels().zip(cell.pixels()).all(|(a, b)| a == b || (a[3], b[3]) == (0, 0)));
}

#[test]
#[ignore = "slow"]
fn a_range_of_frames_alone_matches_the_full_run() {
    let steady = "[[emitter]]\nname = 'a'\nrate = 90\nlifetime = 0.6\nspeed = 4\nsize = 3
        position = [0, 0, 3]\nvelocity = [0, 0, -15]\nforces = ['curl_noise']\n";
    let children = "[[emitter]]\nspawn_on = { death = 'a' }\nburst = 3\nspeed = 5\nblend = 'add'";
    let moving_scene = "colliders = [{ depth = { thickness = 3 } }]\nbounce = 0.8
        [[emitter]]\nrate = 3\nlifetime = 0.9\nsize = 20\nblend = 'cutout'\nvelocity = [3, 0, -2]";
    // A seek keeps this scene's depth until it goes, and starts from 0 for the bystander's sake.
    let still_scene = "colliders = [{ depth = { thickness = 3 } }]\nbounce = 0.8
        [[emitter]]\nburst = 1\nlifetime = 2.4\nsize = 20\nblend = 'cutout'";
    let bystander = &format!("{children}\n[[emitter]]\nburst = 9\nlifetime = 99\nspeed = 1");
    for rest in ["", children, bystander, moving_scene, still_scene] {
        let folder = Folder::with_effect(&format!("{FLAT_CAMERA}{steady}{rest}"));
        folder.render("--fps 23.976 --frames 64 --out all_%d.exr");
        folder.render("--fps 23.976 --frames 62-63 --out part_%d.exr");
        assert!(folder.read("all_62.exr") != folder.read("all_63.exr"));
        for frame in [62, 63] {
            let [all, part] = ["all", "part"].map(|run| folder.read(&format!("{run}_{frame}.exr")));
            assert!(all == part, "frame {frame} with {rest}");
        }
        assert_eq!(folder.names().len(), 1 + 64 + 2);
    }
}
