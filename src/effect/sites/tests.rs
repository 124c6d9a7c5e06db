use std::fs;

use glam::vec3;
use proptest::prelude::*;

use super::*;
use crate::effect::{seeded, srgb};

fn load(name: &str, bytes: &[u8], keys: &str) -> Result<Effect, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), bytes).unwrap();
    Effect::from_toml(&format!("[[emitter]]\n{keys}"), folder.path()).map_err(|it| it.to_string())
}

fn cloud(bytes: impl AsRef<[u8]>) -> Result<Arc<PointCloud>, String> {
    let effect = load("a.ply", bytes.as_ref(), "shape.points = 'a.ply'")?;
    assert!(effect.shape_files()[0].ends_with("a.ply"));
    let Some(Sites::Cloud(cloud)) = effect.emitters[0].shape.sites() else { unreachable!() };
    Ok(cloud)
}

fn header(format: &str, count: usize, color: &str) -> String {
    format!(
        "ply\nformat {format} 1.0\ncomment made up\nelement vertex {count}\n\
         property float x\nproperty float y\nproperty float z\n\
         property {color} red\nproperty {color} green\nproperty {color} blue\n\
         element face 0\nproperty list uchar int vertex_indices\nend_header\n"
    )
}

fn binary(points: &[([f32; 3], [u8; 3])], format: &str, bytes: fn(f32) -> [u8; 4]) -> Vec<u8> {
    let records =
        points.iter().flat_map(|(place, color)| [place.map(bytes).as_flattened(), color].concat());
    header(format, points.len(), "uchar").bytes().chain(records).collect()
}

#[test]
fn colours_are_srgb_codes_or_linear_floats() {
    let grey = srgb::decode(128.0 / 255.0);
    for (kind, written, light) in [
        ("uchar", "255 128 0", grey),
        ("int", "255 128 0", grey),
        ("ushort", "65535 32896 0", grey),
        ("float", "255.0 128.0 0.0", grey),
        ("float", "1 0.5 0", 0.5),
        ("double", "1 1 0", 1.0),
    ] {
        let found = cloud(header("ascii", 1, kind) + "1 2 3 " + written).unwrap().colors()[0];
        assert!(found.abs_diff_eq(vec3(1.0, light, 0.0), 1e-6), "{kind} {written}: {found}");
    }
}

#[test]
fn what_is_not_a_point_is_passed_over() {
    let text = b"\xef\xbb\xbfply\nformat ascii 1.0\ncomment caf\xe9\n\nelement camera 1\nproperty float x
        element nothing 99999999999\nelement vertex 3\nproperty float nx\nproperty float ny
        property float nz\nproperty double z\nproperty double y\nproperty double x\nproperty uchar alpha
        element face 1\nproperty list uchar int vertex_indices\nend_header
        7\n0 2 0 3 2 1 0\n\n0 0 1 nan NaN -nan 0\nnan nan nan 6 5 4 0\n3 0 1";
    let found = cloud(text).unwrap();
    assert_eq!(found.positions(), [vec3(1.0, 2.0, 3.0), vec3(4.0, 5.0, 6.0)]);
    assert_eq!((found.normals(), found.colors()), (&[Vec3::Y, Vec3::ZERO][..], &[][..]));
}

#[test]
fn a_broken_or_huge_cloud_is_refused_with_its_cause() {
    let ascii = |count, body: &str| header("ascii", count, "uchar") + body;
    for (text, cause) in [
        (String::new(), "it is empty"),
        ("glTF".into(), "it is a glTF model"),
        ("1 2 3".into(), "not a PLY file"),
        ("ply\nformat ascii 1.0\n".into(), "no `end_header`"),
        ("ply\nend_header\n".into(), "No format line"),
        (format!("ply\n{}", "x".repeat(1 << 17)), "line 2 does not end"),
        (
            ascii(1, "").replace("float y", "real y"),
            "line 6 is not that of a header: `property real y`",
        ),
        (ascii(1, "").replace("float y", "float w"), "lack `x`, `y` or `z`"),
        (ascii(1, "").replace("t vertex 1", "t point 1"), "no `element vertex`"),
        (ascii(0, ""), "it has no points"),
        (ascii(1, "nan 0 0 1 1 1\n"), "NaN or infinite"),
        ("ply\nformat ascii 1.0\nelem".into(), "cut short: its header"),
        (ascii(2, "0 0 0 1 1 1\n0 0"), "cut short: it has 1 of its 2"),
        (ascii(2, "0 0 0 1 1 1\n"), "cut short: it has 1 of its 2"),
        (ascii(1, "0,5 0 0 1 1 1\n"), "line 14 does not fit the 6 properties"),
        (ascii(1, "0 0 5e6 1 1 1\n"), "move it within"),
        (ascii(limits::SITES + 1, ""), "33554433 points, and there is room for 33554432"),
        (header("binary_big_endian", limits::SITES, "uchar"), "cut short: it has 0 of"),
    ] {
        let error = cloud(text).unwrap_err();
        assert!(error.contains(cause) && error.contains("a.ply"), "{cause}: {error}");
    }
}

#[test]
fn a_shape_that_could_give_no_birth_is_refused() {
    // A TGA of one pixel, which is transparent.
    let clear = b"\0\0\x02\0\0\0\0\0\0\0\0\0\x01\0\x01\0\x20\x08\xff\xff\xff\0";
    let refusal = |keys| load("a.tga", clear, keys).unwrap_err();
    load("a.tga", clear, "shape.image = { file = 'a.tga', alpha = 'opaque' }").unwrap();
    for (keys, cause) in [
        ("shape.image.file = 'a.tga'", "wholly transparent"),
        ("shape.image.file = 'b.png'", "relative to the effect file"),
        ("shape.image.size = 2", "`file` is missing"),
        ("shape.points = 'b.ply'", "relative to the effect file"),
        ("shape.mesh = 'cub'", "did you mean `cube`"),
        ("shape.ply = 'a.ply'", "did you mean `points`"),
        ("shape = 'ball'\nsweep = {}", "needs a mesh"),
        ("shape.mesh = 'cube'\nrate = 1\nsweep = {}", "needs a `duration`"),
        ("shape.mesh = 'cube'\nattributes = { a = [0, 0, 0], b = [0, 0, 0] }", "one float fewer"),
        ("name = 'a'\n[[emitter]]\nspawn_on.death = 'a'\nshape = 'vertices'", "in a sub-emitter"),
    ] {
        assert!(refusal(keys).contains(cause), "{}", refusal(keys));
    }
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn every_encoding_gives_the_same_cloud(
        points in prop::collection::vec((prop::array::uniform3(-99.0..99.0_f32), any::<[u8; 3]>()), 1..20),
    ) {
        let lines = points.iter().map(|([x, y, z], [r, g, b])| format!("{x} {y:e} {z} {r} {g} {b} \n"));
        let text = header("ascii", points.len(), "uchar") + &String::from_iter(lines);
        let clean = cloud(&text).unwrap();
        prop_assert!(clean.positions().iter().map(Vec3::to_array).eq(points.iter().map(|it| it.0)));
        let little = binary(&points, "binary_little_endian", f32::to_le_bytes);
        let (head, body) = little.split_at(little.len() - 15 * points.len());
        let windows = [str::from_utf8(head).unwrap().replace('\n', "\r\n").as_bytes(), body].concat();
        let big = binary(&points, "binary_big_endian", f32::to_be_bytes);
        for bytes in [text.replace('\n', "\r\n").into_bytes(), little, windows, big] {
            prop_assert_eq!(&cloud(bytes).unwrap(), &clean);
        }
    }

    #[test]
    fn a_damaged_file_never_panics(place: prop::sample::Index, byte: u8, is_cut: bool) {
        let mut bytes = binary(&[([1.0; 3], [9; 3]); 9], "binary_little_endian", f32::to_le_bytes);
        let place = place.index(bytes.len());
        bytes[place] = byte;
        bytes.truncate(if is_cut { place } else { usize::MAX });
        let outcome = cloud(bytes);
        prop_assert!(outcome.map_or_else(|it| it.contains("cannot read"), |_| !is_cut));
    }
}
