//! `motes sdf`, and its field in an effect.

use crate::support::*;

/// A floor of 20 m at a height of 3 m: one triangle that faces up.
const FLOOR: &str = r#"{
    "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }],
    "nodes": [{ "mesh": 0, "translation": [-5, 3, -5], "scale": [20, 1, 20] }],
    "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
    "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3",
                    "min": [0, 0, 0], "max": [1, 0, 1] }],
    "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
    "buffers": [{ "uri": "floor.bin", "byteLength": 36 }]
}"#;

#[test]
fn a_baked_mesh_stops_particles_where_it_stood_and_replaces_no_input() {
    let folder = Folder::with_effect(&format!(
        "{FLAT_CAMERA}[[emitter]]\nburst = 1\nsize = 2\ntexture = 'square'\nposition = [0, 7, 0]
        velocity = [0, -500, 0]\ndie_on_collision = true\nname = 'a'\ncolor = [0, 0, 0, 0]
        colliders = [{{ distance_field.file = 'floor.vf' }}]
        [[emitter]]\nspawn_on.collision = 'a'\nburst = 1\nsize = 2\ntexture = 'square'"
    ));
    folder.write("floor.gltf", FLOOR);
    let corners = [0f32, 0., 0., 0., 0., 1., 1., 0., 0.].map(f32::to_le_bytes);
    std::fs::write(folder.path("floor.bin"), corners.as_flattened()).unwrap();
    let (_, remarks) = expect(0, folder.motes("sdf floor.gltf --resolution 26").envs(NO_DRIVER));
    assert_eq!(remarks, "Wrote floor.vf: 26×6×26 cells of 1.0000 m.\n");

    folder.render("--time 0.5 --out a.exr");
    let column = Vec::from_iter((3..7).map(|y| folder.exr("a.exr")[(8, y)][0].round()));
    assert_eq!(column, [0.0, 1.0, 1.0, 0.0]);

    assert_mentions(&folder.fails(2, "sdf floor.gltf --out floor.bin"), &["it is the mesh"]);
    assert_mentions(&folder.fails(2, "sdf floor.gltf --out e.toml"), &["is not a field"]);
    assert_mentions(&folder.fails(1, "sdf floor.gltf --resolution 4096"), &["at most"]);
    assert_mentions(&folder.fails(2, "render e.toml --stats floor.vf"), &["it is the field"]);
}
