//! `motes render`: EXR sequences for a compositor.

use std::collections::BTreeMap;

use exr::{
    meta::{BlockDescription, MetaData},
    prelude::{Compression, SampleType, read_first_flat_layer_from_file},
};

use crate::support::*;

fn channels(folder: &Folder, name: &str) -> BTreeMap<String, Vec<f32>> {
    let image = read_first_flat_layer_from_file(folder.path(name)).unwrap();
    let channels = image.layer_data.channel_data.list.into_iter();
    channels.map(|it| (it.name.to_string(), it.sample_data.values_as_f32().collect())).collect()
}

#[test]
fn the_header_has_the_rate_and_the_first_number_moves_no_time() {
    let emitter = "burst = 1\nsize = 2\nvelocity = [24, 0, 0]\nintensity = 60000";
    let folder = Folder::with_effect(&format!("{FLAT_CAMERA}[[emitter]]\n{emitter}"));
    let flags = "--fps 23.976 --half-float";
    folder.render(&format!("{flags} --frames 2 --out a_#.exr"));
    folder.render(&format!("{flags} --frames 1002-1002 --first-frame 1001 --out b_#.exr"));
    assert_eq!(folder.names(), ["a_0.exr", "a_1.exr", "b_1002.exr", "e.toml"]);
    assert!(folder.read("a_1.exr") == folder.read("b_1002.exr"));

    let header = &MetaData::read_from_file(folder.path("a_1.exr"), true).unwrap().headers[0];
    assert_eq!(
        (header.compression, header.blocks),
        (Compression::ZIP16, BlockDescription::ScanLines)
    );
    assert_eq!(header.own_attributes.frames_per_second, Some((24000, 1001)));
    assert!(header.channels.list.iter().all(|channel| channel.sample_type == SampleType::F16));

    for (flags, cause) in [
        ("--first-frame 9 --frames 8-9 --out c_#.exr", "before --first-frame"),
        ("--first-frame 9 --out c.exr", "####"),
        ("--depth --out c.png", ".exr"),
        ("--half-float --out c.png", ".exr"),
    ] {
        assert_mentions(&folder.fails(2, &format!("render e.toml {flags}")), &[cause]);
    }
}

#[test]
fn depth_and_velocity_are_those_of_what_shows_at_each_pixel() {
    // One in each quarter at 0.1 s. The first grows by 10 m/s, and the last hides a fifth.
    let emitters = [
        "position = [-4, 4, 1]\nsize_over_life = [0.75, 3.25]\ncolor = [1, 1, 1, 0.3]",
        "position = [3, 4, 2]\nvelocity = [10, 0, 0]\nblend = 'add'\nintensity = 0.01",
        "position = [-4, -3, 3]\nvelocity = [0, -10, 0]\nmesh = 'cube'",
        "position = [4, -5, 4]\nvelocity = [0, 10, 0]",
        "position = [5, -4, -9]\nvelocity = [-10, 0, 0]",
    ];
    let emitters = emitters
        .map(|keys| format!("[[emitter]]\nburst = 1\nsize = 4\ntexture = 'square'\n{keys}\n"));
    let folder = Folder::with_effect(&format!("{FLAT_CAMERA}{}", emitters.concat()));
    folder.render("--fps 10 --frames 2 --depth --velocity --validate --out a_#.exr");
    let [first, second] = ["a_0.exr", "a_1.exr"].map(|name| channels(&folder, name));
    for (frame, (x, y), expected) in [
        (&second, (5, 2), [24.0, 0.375, 0.375]),
        (&second, (12, 4), [23.0, 1.0, 0.0]),
        (&second, (4, 12), [20.0, 0.0, -1.0]),
        (&second, (12, 12), [21.0, 0.0, 1.0]),
        (&second, (8, 8), [1e10, 0.0, 0.0]),
        (&first, (11, 4), [23.0, 1.0, 0.0]),
    ] {
        let found = ["Z", "forward.u", "forward.v"].map(|name| frame[name][16 * y + x]);
        let is_near = found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.01);
        assert!(is_near, "{found:?} in place of {expected:?} at {x}, {y}");
    }
}
