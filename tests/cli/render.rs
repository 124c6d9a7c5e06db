//! `motes render`: the values in one picture.

use motes::glam::{Vec3, Vec4};

use crate::support::{FLAT_CAMERA, Folder};

/// An 8×8 square in the middle of the picture, with further keys and tables.
fn square(rest: &str) -> Folder {
    let emitter = "[[emitter]]\nburst = 1\nsize = 8\ntexture = 'square'";
    Folder::with_effect(&format!("{FLAT_CAMERA}{emitter}\n{rest}"))
}

fn srgb8(light: f32) -> f32 {
    let light = light.min(1.0);
    255.0 * if light < 0.003_130_8 { 12.92 * light } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}

/// A PNG's texel as premultiplied light.
fn light(texel: [u8; 4]) -> Vec4 {
    let [r, g, b, a] = texel.map(|code| f32::from(code) / 255.0);
    Vec3::from([r, g, b].map(motes::effect::srgb::decode)).extend(1.0) * a
}

#[track_caller]
fn assert_shows(texel: [u8; 4], light: Vec3) {
    let codes = Vec4::from(texel.map(f32::from)).truncate();
    assert!(codes.abs_diff_eq(light.map(srgb8), 1.0), "{texel:?} is not {light}");
}

#[test]
fn a_burst_shows_at_time_zero_in_srgb() {
    let folder = square("color = '#8040c0'\n[background]\ncolor = '#102030'");
    for raster in ["quads", "compute"] {
        folder.render(&format!("--time 0 --raster {raster} --validate --out a.png"));
        for (x, y, texel) in folder.png("a.png").enumerate_pixels() {
            let inside = (4..12).contains(&x) && (4..12).contains(&y);
            assert_eq!(texel.0, if inside { [128, 64, 192, 255] } else { [16, 32, 48, 255] });
        }
    }
    folder.render("--out a.JPG");
    let jpeg = folder.png("a.JPG")[(8, 8)].0;
    assert!(jpeg.iter().zip([128, 64, 192]).all(|(a, b)| a.abs_diff(b) < 12), "{jpeg:?}");
}

#[test]
fn a_png_is_exposed_and_tone_mapped_and_an_exr_is_not() {
    let aces: fn(f32) -> f32 = |x| (2.51 * x * x + 0.03 * x) / (2.43 * x * x + 0.59 * x + 0.14);
    let color = Vec3::new(4.0, 0.25, 0.015625);
    for (name, curve) in [("aces", aces), ("reinhard", |x| x / (1.0 + x)), ("none", |x| x)] {
        let folder = square(&format!("color = {color}\n[post]\nexposure = 1\ntone_map = '{name}'"));
        folder.render("--out a.png");
        assert_shows(folder.png("a.png")[(8, 8)].0, (2.0 * color).map(curve));
        folder.render("--out a.exr");
        assert!(Vec4::from(folder.exr("a.exr")[(8, 8)].0).abs_diff_eq(color.extend(1.0), 1e-3));
    }
}

#[test]
#[ignore = "slow"]
fn a_transparent_picture_over_a_background_is_as_if_rendered_on_it() {
    let background = Vec3::new(0.1, 0.6, 0.3);
    let over = |pixel: Vec4, back: Vec3| pixel.truncate() + (1.0 - pixel.w) * back;
    let cases = [("alpha", "quads"), ("add", "quads"), ("alpha", "compute"), ("add", "compute")];
    for (blend, raster) in cases {
        let folder = Folder::with_effect(&format!(
            "{FLAT_CAMERA}[background]\ncolor = {background}\n[[emitter]]\nburst = 6\nsize = 9
             shape = {{ ball = {{ radius = 4 }} }}\ncolor = [0.9, 0.3, 0.1, 0.3]\nblend = '{blend}'"
        ));
        for out in ["on.exr", "off.exr --transparent", "off.png --transparent"] {
            folder.render(&format!("--raster {raster} --out {out}"));
        }
        let (on, off, png) = (folder.exr("on.exr"), folder.exr("off.exr"), folder.png("off.png"));
        assert!(off.pixels().any(|pixel| pixel[0] > 0.2));
        for ((on, off), png) in on.pixels().zip(off.pixels()).zip(png.pixels()) {
            let (on, off, png) = (Vec4::from(on.0).truncate(), Vec4::from(off.0), light(png.0));
            assert!(over(off, background).abs_diff_eq(on, 1e-5), "{blend} {raster}");
            let back = if blend == "add" { Vec3::ZERO } else { background };
            let [shown, wanted] = [png, off].map(|pixel| over(pixel, back).map(srgb8));
            assert!(shown.abs_diff_eq(wanted, 1.5), "{blend} {raster}: {shown} for {wanted}");
        }
    }
}

#[test]
fn bloom_spreads_light_without_adding_any() {
    let folder = square("color = [0.5, 0.5, 0.5]\n[post]\nbloom = 0.5");
    folder.ok("render e.toml --size 2 --resolution 128x128 --out a.png");
    let picture = folder.png("a.png");
    let total: f32 = picture.pixels().map(|texel| light(texel.0).x).sum();
    assert!((total / (0.5 * 16.0 * 16.0) - 1.0).abs() < 0.01, "{total}");
    let outward = [64, 72, 76, 84, 127].map(|x| picture[(x, 64)][0]);
    assert!(outward.is_sorted_by(|a, b| a > b), "{outward:?}");
}

#[test]
fn the_rate_at_which_time_is_fed_in_changes_nothing() {
    let folder = Folder::with_effect("[[emitter]]\nrate = 7\nlifetime = 1\nspeed = 5\nsize = 4");
    for (name, fps) in [("a", ""), ("b", "--fps 24"), ("c", "--fps 1000"), ("d", "--fps 0.5")] {
        folder.render(&format!("--time 2.5 {fps} --out {name}.exr --stats s.json"));
        let stats = folder.json("s.json");
        assert_eq!((stats["spawned"].as_u64(), stats["alive"].as_u64()), (Some(17), Some(7)));
        assert!(folder.exr(&format!("{name}.exr")) == folder.exr("a.exr"), "{fps}");
    }
    folder.render("--time 1209600.5 --fps 60 --out a.exr --stats s.json");
    assert_eq!(folder.json("s.json")["spawned"], 7 * 1_209_600 + 3);
}

#[test]
fn the_default_moment_is_the_fullest_and_flags_override_the_effect() {
    let folder = Folder::with_effect("[[emitter]]\ndelay = 2\nrate = 10\nlifetime = 3\nspeed = 3");
    folder.render("--count 1.5k --stats s.json");
    assert!(folder.json("s.json")["alive"].as_u64().unwrap().abs_diff(1500) <= 1);
    folder.render("--count 1.5k --out same.png");
    folder.render("--count 1.5k --seed 1 --out other.png");
    assert!(folder.read("e.png") == folder.read("same.png"));
    assert!(folder.read("e.png") != folder.read("other.png"));
    assert!(
        folder.fails(0, "render e.toml --resolution 1x1 --time 1 -o a.png").contains("no particle")
    );
}
