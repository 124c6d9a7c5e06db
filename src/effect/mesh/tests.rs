use glam::Vec3;

use super::*;

fn face_normals(mesh: &Mesh) -> impl Iterator<Item = (Vec3, [Vertex; 3])> {
    mesh.triangles().iter().map(|triangle| {
        let corners @ [a, b, c] = triangle.map(|index| mesh.vertices()[index as usize]);
        ((b.position - a.position).cross(c.position - a.position), corners)
    })
}

#[test]
fn each_solid_is_1_long_and_faces_the_way_of_its_normals() {
    for name in Solid::NAMES {
        let mesh = name.parse::<Solid>().unwrap().mesh();
        let row = format!("| `{name}` | {} |", mesh.triangles().len());
        assert!(include_str!("../../../docs/meshes.md").contains(&row), "the manual lacks {row}");
        let [min, max] = mesh.bounds();
        assert!(((max - min).max_element() - 1.0).abs() < 1e-5, "{name}");
        for (face, corners) in face_normals(&mesh) {
            assert!(corners.iter().all(|it| it.normal.dot(face.normalize()) > 0.9), "{name}");
        }
        let is_closed = face_normals(&mesh).map(|it| it.0).sum::<Vec3>().length() < 1e-4;
        assert_eq!(is_closed, *name != "leaf", "{name}");
    }
    assert_eq!(Solid::Cube.mesh().bounds(), [Vec3::splat(-0.5), Vec3::splat(0.5)]);
}

#[test]
fn a_hosts_mesh_is_checked() {
    let corners = |last: Vec3| Vec::from([Vec3::ZERO, Vec3::X, last].map(Vertex::at));
    let refusal = |last, triangles| Mesh::new(corners(last), triangles).unwrap_err().to_string();
    assert!(refusal(Vec3::Y, vec![]).contains("no triangles"));
    assert!(refusal(Vec3::Y, vec![[0, 1, 3]]).contains("names vertex 3, and there are 3"));
    assert!(refusal(Vec3::NAN, vec![[0, 1, 2]]).contains("out of range"));
}

#[test]
fn a_third_number_of_a_size_is_the_thickness() {
    let read = |keys| {
        crate::effect::Effect::from_toml(&format!("[emitter]\nmesh = 'cube'\n{keys}"), "").unwrap()
    };
    for (three, apart) in [
        ("size = [1, 2, 3]", "size = [1, 2]\nthickness = 3"),
        (
            "size = { min = [1, 2], max = [4, 5, 6] }",
            "size = { min = [1, 2], max = [4, 5] }\nthickness = { min = 1, max = 6 }",
        ),
        (
            "size_over_life = [1, [1, 2, 3], 0]",
            "size_over_life = [1, [1, 2], 0]\nthickness_over_life = [1, 3, 0]",
        ),
        (
            "size_over_life = { at = 0.5, value = [1, 2, 3] }",
            "size_over_life = { at = 0.5, value = [1, 2] }\nthickness_over_life = { at = 0.5, value = 3 }",
        ),
    ] {
        assert_eq!(read(three), read(apart));
    }
    let mut named = read("size = '$v'\nsize_over_life = [1, '$v']\n[parameters]\nv = [1, 1, 1]");
    named.set_parameter("v", Vec3::new(1.0, 2.0, 3.0)).unwrap();
    named.emitters[0].bindings.clear();
    assert_eq!(named.emitters, read("size = [1, 2, 3]\nsize_over_life = [1, [1, 2, 3]]").emitters);
    assert_eq!(read("size_over_life = [1, 2, 3]").emitters[0].thickness_over_life.keys, []);
}

#[cfg(feature = "gltf")]
mod files {
    use std::fs;

    use ::gltf::json::{Value, deserialize};
    use glam::{Vec2, Vec4, vec2, vec3, vec4};
    use proptest::prelude::*;

    use super::*;
    use crate::effect::seeded;

    /// A unit square that slopes up toward +X: its positions as a strip, its normals, 8-bit UVs,
    /// 8-bit indices as a list and as a fan, and then a PNG of a red and a clear blue pixel.
    fn buffer() -> Vec<u8> {
        let positions = [[0f32, 0., 0.], [1., 0., 1.], [0., 1., 0.], [1., 1., 1.]];
        let normals = [vec3(-1.0, 0.0, 1.0).normalize(); 4];
        let uvs = [0u8, 255, 255, 255, 0, 0, 255, 0];
        let indices = [0u8, 1, 2, 2, 1, 3, 0, 1, 3, 2, 0, 0];
        let mut png = std::io::Cursor::new(Vec::new());
        let pixels = image::RgbaImage::from_raw(2, 1, vec![255, 0, 0, 255, 0, 0, 255, 0]).unwrap();
        pixels.write_to(&mut png, image::ImageFormat::Png).unwrap();
        let (positions, normals) = (bytemuck::bytes_of(&positions), bytemuck::bytes_of(&normals));
        [positions, normals, &uvs, &indices, png.get_ref()].concat()
    }

    const PNG_START: usize = 116;

    /// The square's JSON, with each of `changes` put at its JSON pointer.
    fn json(changes: &[(&str, &str)]) -> String {
        let (all, png) = (buffer().len(), buffer().len() - PNG_START);
        let text = format!(
            r#"{{ "asset": {{ "version": "2.0" }}, "scenes": [{{ "nodes": [0] }}], "nodes": [{{ "mesh": 0 }}],
            "meshes": [{{ "primitives": [{{ "attributes": {{ "POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2 }}, "indices": 3 }}] }}],
            "accessors": [
                {{ "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3" }},
                {{ "bufferView": 0, "byteOffset": 48, "componentType": 5126, "count": 4, "type": "VEC3" }},
                {{ "bufferView": 0, "byteOffset": 96, "componentType": 5121, "normalized": true, "count": 4, "type": "VEC2" }},
                {{ "bufferView": 0, "byteOffset": 104, "componentType": 5121, "count": 6, "type": "SCALAR" }},
                {{ "bufferView": 0, "byteOffset": 110, "componentType": 5121, "count": 4, "type": "SCALAR" }}],
            "bufferViews": [{{ "buffer": 0, "byteLength": {PNG_START} }}, {{ "buffer": 0, "byteOffset": {PNG_START}, "byteLength": {png} }}],
            "buffers": [{{ "byteLength": {all} }}], "images": [{{ "bufferView": 1 }}], "textures": [{{ "source": 0 }}],
            "materials": [{{ "pbrMetallicRoughness": {{ "baseColorFactor": [0.5, 1, 0.25, 0.5], "baseColorTexture": {{ "index": 0 }} }} }}] }}"#
        );
        let mut root: Value = deserialize::from_str(&text).unwrap();
        for (pointer, value) in changes {
            let (parent, key) = pointer.rsplit_once('/').unwrap();
            root.pointer_mut(parent).unwrap()[key] = deserialize::from_str(value).unwrap();
        }
        root.to_string()
    }

    fn glb(changes: &[(&str, &str)]) -> Vec<u8> {
        let header = ::gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
        let (json, bin) = (json(changes).into_bytes().into(), Some(buffer().into()));
        ::gltf::Glb { header, json, bin }.to_vec().unwrap()
    }

    /// Beside it lie the buffer and the image, each in a file of its own.
    fn read(contents: impl AsRef<[u8]>) -> Result<Arc<Mesh>, String> {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("the data.bin"), buffer()).unwrap();
        fs::write(folder.path().join("color.png"), &buffer()[PNG_START..]).unwrap();
        fs::write(folder.path().join("model"), contents).unwrap();
        Model::File(folder.path().join("model")).load().map_err(|error| error.to_string())
    }

    const PRIMITIVE: &str = "/meshes/0/primitives/0";
    const PAINTED: (&str, &str) = ("/meshes/0/primitives/0/material", "0");

    fn area(mesh: &Mesh) -> Vec3 {
        face_normals(mesh).map(|it| 0.5 * it.0).sum()
    }

    #[test]
    fn lists_strips_and_fans_give_one_square_with_or_without_normals() {
        for (mode, indices) in [("4", "3"), ("5", "null"), ("6", "4")] {
            for attributes in
                [r#"{ "POSITION": 0, "NORMAL": 1, "_OWN": 2 }"#, r#"{ "POSITION": 0 }"#]
            {
                let keys =
                    ["mode", "indices", "attributes"].map(|key| format!("{PRIMITIVE}/{key}"));
                let changes = [(&*keys[0], mode), (&keys[1], indices), (&keys[2], attributes)];
                let mesh = read(glb(&changes)).unwrap();
                assert_eq!((mesh.vertices().len(), area(&mesh)), (4, vec3(-1.0, 0.0, 1.0)));
                let normal = area(&mesh).normalize();
                assert!(mesh.vertices().iter().all(|it| it.normal.abs_diff_eq(normal, 1e-6)));
            }
        }
    }

    #[test]
    fn buffers_and_images_may_be_embedded_external_or_in_uris() {
        let uri = |bytes: &[u8]| {
            let escaped: String = bytes.iter().map(|byte| format!("%{byte:02x}")).collect();
            format!(r#""data:application/octet-stream,{escaped}""#)
        };
        let expected = read(glb(&[PAINTED])).unwrap();
        let in_uris = [uri(&buffer()), uri(&buffer()[PNG_START..])];
        for [data, image] in
            [[r#""the%20data.bin""#, r#"".\\color.png""#], in_uris.each_ref().map(|it| &**it)]
        {
            let images = format!(r#"[{{ "uri": {image} }}]"#);
            let text = json(&[PAINTED, ("/buffers/0/uri", data), ("/images", &images)]);
            let mesh = read(format!("\u{feff}{text}")).unwrap();
            assert_eq!(mesh, expected);
            assert_eq!(mesh.files.len(), if data.contains("data:") { 0 } else { 2 });
        }
    }

    #[test]
    fn a_material_gives_its_colour_alpha_sides_and_transform() {
        let colors = |mesh: &Mesh| [Vec3::X, vec3(0.1, 0.8, 0.1)].map(|it| mesh.point(0, it).color);
        let opaque = read(glb(&[PAINTED])).unwrap();
        for (found, expected) in
            colors(&opaque).iter().zip([vec4(0.5, 0., 0., 1.), vec4(0., 0., 0.25, 1.)])
        {
            assert!(found.abs_diff_eq(expected, 1e-6), "{found}");
        }
        let transform = r#"{ "KHR_texture_transform": { "offset": [0, 1], "rotation": 1.5707964, "scale": [0.5, 0.25] } }"#;
        let masked = read(glb(&[
            PAINTED,
            ("/materials/0/alphaMode", r#""MASK""#),
            ("/materials/0/alphaCutoff", "0.25"),
            ("/materials/0/doubleSided", "true"),
            ("/materials/0/pbrMetallicRoughness/baseColorTexture/extensions", transform),
        ]))
        .unwrap();
        let (_, surface) = masked.surfaces().next().unwrap();
        assert_eq!((surface.cutoff, surface.two_sided), (Some(0.25), true));
        assert_eq!(surface.color_at(vec2(1.75, 0.0)) * Vec4::W, Vec4::ZERO);
        // As in the extension's own example, U then points up from the bottom left, and V right.
        let uvs: Vec<Vec2> = masked.vertices().iter().map(|it| it.uv).collect();
        assert!(
            uvs[0].abs_diff_eq(vec2(0.25, 1.0), 1e-6) && uvs[3].abs_diff_eq(vec2(0.0, 0.5), 1e-6)
        );
    }

    #[test]
    fn primitives_that_look_alike_share_a_surface() {
        let one = |material| {
            format!(r#"{{ "attributes": {{ "POSITION": 0 }}, "indices": 3{material} }}"#)
        };
        let lines = r#"{ "attributes": { "POSITION": 0 }, "mode": 1 }"#;
        let all = format!("[{}, {}, {lines}, {}]", one(""), one(r#", "material": 0"#), one(""));
        let mesh = read(glb(&[("/meshes/0/primitives", &all)])).unwrap();
        let surfaces = mesh.surfaces().map(|(range, surface)| (range, surface.texture.is_some()));
        assert_eq!(Vec::from_iter(surfaces), [(0..4, false), (4..6, true)]);
    }

    #[test]
    fn a_broken_or_huge_file_is_refused_with_the_cause() {
        let whole = glb(&[]);
        let with = |pointer, value| glb(&[PAINTED, (pointer, value)]);
        let cases = [
            (whole[..whole.len() - 40].to_vec(), "cut short"),
            (b"glTF\x01\0\0\0\x14\0\0\0".to_vec(), "it is glTF 1"),
            (Vec::new(), "it is empty"),
            (b"version https://git-lfs.github.com/spec/v1".to_vec(), "git lfs pull"),
            (b"ply\r\nformat ascii 1.0".to_vec(), "`shape = { points = "),
            (b"v 0 0 0\nv 1 0 0\n".to_vec(), "not a glTF file"),
            (b"{ \"asset\": ".to_vec(), "EOF while parsing"),
            (with("/accessors/3/count", "3000000000"), "1000000000 triangles, and the limit is"),
            (with("/accessors/0/count", "5000000"), "5000000 vertices, and the limit is"),
            (with("/accessors/0/count", "3"), "names vertex 3, and there are 3"),
            (with("/accessors/1/count", "3"), "fewer elements"),
            (with("/accessors/1/byteOffset", "100"), "past the end of view 0"),
            (with("/bufferViews/0/byteLength", "9999"), "past the end of buffer 0"),
            (with("/bufferViews/1/byteLength", "40"), "PNG file in its image 0"),
            (with("/meshes/0/primitives/0/indices", "9"), "names accessor 9"),
            (with("/meshes/0/primitives/0/mode", "0"), "no triangles"),
            (with("/nodes/0/children", "[0]"), "within itself"),
            (with("/nodes/0/scale", "[1e30, 1, 1]"), "out of range"),
            (with("/buffers/0/uri", r#""gone.bin""#), "gone.bin"),
            (
                with("/buffers/0/uri", r#""https://example.invalid/a.bin""#),
                "only paths and data URIs",
            ),
            (with("/images", r#"[{ "uri": "gone.png" }]"#), "gone.png"),
            (
                with("/extensionsRequired", r#"["KHR_draco_mesh_compression"]"#),
                "without compression",
            ),
        ];
        for (contents, cause) in cases {
            let message = read(contents).unwrap_err();
            assert!(message.contains(cause), "{message} lacks {cause}");
        }
        let huge = tempfile::NamedTempFile::new().unwrap();
        huge.as_file().set_len(1 << 30).unwrap();
        let message = Model::File(huge.path().into()).load().unwrap_err().to_string();
        assert!(message.contains("1024 MiB, and the limit is 256 MiB"), "{message}");
    }

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn nodes_keep_normals_square_to_the_faces_and_on_their_front(
            scale in prop::array::uniform3(prop_oneof![-3f32..-0.2, 0.2f32..3.0]),
            turn in prop::array::uniform4(0.1f32..1.0),
        ) {
            let nodes = format!(
                r#"[{{ "children": [1], "scale": {scale:?}, "translation": [1, 2, 3] }}, {{ "mesh": 0, "rotation": {turn:?} }}]"#
            );
            let mesh = read(glb(&[("/nodes", &nodes)])).unwrap();
            let (scale, turn) = (Vec3::from(scale), glam::Quat::from_array(turn).normalize());
            let corner = vec3(1.0, 2.0, 3.0) + scale * (turn * Vec3::ONE);
            prop_assert!(mesh.vertices().iter().any(|it| it.position.abs_diff_eq(corner, 1e-4)));
            let front = (turn * vec3(-1.0, 0.0, 1.0) / scale).normalize();
            prop_assert!(area(&mesh).normalize().abs_diff_eq(front, 1e-3));
            prop_assert!(mesh.vertices().iter().all(|it| it.normal.abs_diff_eq(front, 1e-3)));
        }

        #[test]
        fn a_damaged_file_is_read_or_refused(place: prop::sample::Index, byte in prop_oneof![b'0'..=b'9', any::<u8>()]) {
            let mut bytes = glb(&[PAINTED]);
            *place.get_mut(&mut bytes) = byte;
            match read(bytes) {
                Ok(mesh) => prop_assert!(mesh.vertices().iter().all(|it| it.normal.is_normalized())),
                Err(message) => prop_assert!(message.starts_with("cannot read"), "{}", message),
            }
        }
    }
}
