use std::fs;

use glam::{Quat, UVec3, Vec3, uvec3, vec3};
use proptest::prelude::*;

use super::{grid::places, *};
use crate::effect::{Mesh, Solid, Surface, Vertex, seeded};

fn read(kind: FieldKind, bytes: impl AsRef<[u8]>) -> Result<Grid, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a"), bytes).unwrap();
    Grid::load(folder.path().join("a"), kind).map_err(|error| error.to_string())
}

fn version_1(start: &str, edges: [u16; 3], numbers: impl IntoIterator<Item = f32>) -> Vec<u8> {
    let header = start.bytes().chain(edges.into_iter().flat_map(u16::to_le_bytes));
    header.chain(numbers.into_iter().flat_map(f32::to_le_bytes)).collect()
}

fn point_of(grid: &Grid, place: UVec3) -> Vec3 {
    grid.centre + grid.size * ((place.as_vec3() + 0.5) / grid.resolution().as_vec3() - 0.5)
}

#[test]
fn an_fga_file_has_z_up_and_is_in_centimetres() {
    // Each vector is its own place in the file's grid.
    let vectors = places(uvec3(2, 3, 4)).map(|UVec3 { x, y, z }| format!("{x},{y},{z},"));
    let text = format!("2,3,4,\n-100,0,0,\n100,300,50,\n{}", Vec::from_iter(vectors).join("\n"));
    let grid = read(FieldKind::Vector, &text).unwrap();
    assert_eq!(grid.resolution(), uvec3(2, 4, 3));
    assert_eq!((grid.centre, grid.size), (vec3(0.0, 0.25, 1.5), vec3(2.0, 0.5, 3.0)));
    assert!(places(grid.resolution()).all(|it| grid.at(it) == it.as_vec3().to_array()));
    for saved in [
        format!("\u{feff}{}\r\n", text.replace('\n', "\r\n")),
        text.replace('\n', "").replace(',', ".000000, "),
        text.trim_end_matches(',').into(),
    ] {
        assert_eq!(read(FieldKind::Vector, saved).unwrap(), grid);
    }
}

#[test]
fn a_vf_file_is_mirrored_and_its_distances_become_metres() {
    let wind = read(FieldKind::Vector, version_1("VF_V", [2, 1, 1], [1., 2., 3., 4., 5., 6.]));
    assert_eq!(wind.unwrap().values(), [-4.0, 5.0, 6.0, -1.0, 2.0, 3.0]);
    for unit in [1.0, 0.3, 100.0] {
        let wall = places(uvec3(8, 4, 2)).map(|it| unit * (it.x as f32 - 1.5) / 8.0);
        let grid = read(FieldKind::Distance, version_1("VF_F", [8, 4, 2], wall)).unwrap();
        assert_eq!(grid.size, vec3(1.0, 0.5, 0.25));
        for place in places(grid.resolution()) {
            assert!((grid.at(place)[0] - (0.25 - point_of(&grid, place).x)).abs() < 1e-5);
        }
    }
}

#[cfg(feature = "images")]
#[test]
fn heights_are_read_as_they_are_stored() {
    use image::{DynamicImage, ImageBuffer, ImageFormat, Luma, Rgb};

    let heights = |image: DynamicImage, format| {
        let mut bytes = std::io::Cursor::new(Vec::new());
        image.write_to(&mut bytes, format).unwrap();
        read(FieldKind::Height, bytes.get_ref()).unwrap().values
    };
    let fine = ImageBuffer::from_fn(2, 2, |x, y| Luma([(x + 30_000 * y) as u16]));
    let codes = [0.0, 1.0, 30_000.0, 30_001.0];
    assert_eq!(heights(fine.into(), ImageFormat::Png), codes.map(|it| it / 65535.0));
    let metres = ImageBuffer::from_fn(2, 2, |x, y| Rgb([x as f32 - 40.0 * y as f32; 3]));
    assert_eq!(heights(metres.into(), ImageFormat::OpenExr), [0.0, 1.0, -40.0, -39.0]);
}

#[test]
fn a_wrong_file_is_refused_with_its_cause() {
    use FieldKind::{Distance, Vector};

    let fga = |rest: &str| format!("1,1,1,\n0,0,0,\n1,1,1,\n{rest}").into_bytes();
    for (kind, bytes, cause) in [
        (Vector, fga("1,2"), "cut short"),
        (Vector, fga("1,2,3,4"), "more vectors than the 1"),
        (Vector, fga("1,x,3"), "line 4 has \"x\""),
        (Vector, fga("1,nan,3"), "is NaN"),
        (Vector, "1,1,1,0,0,0,1,0,1,0,0,0".into(), "flat"),
        (Vector, "4000,4000,4000,0,0,0,1,1,1".into(), "at most 33554432 samples"),
        (Vector, b"\xff\xfe1\0".into(), "UTF-16"),
        (Vector, version_1("VF_F", [2; 3], [0.0; 8]), "not vectors"),
        (Distance, fga("1,2,3"), "holds vectors"),
        (Distance, version_1("VF_F", [2; 3], [0.0; 7]), "cut short"),
        (Distance, version_1("VF_F", [u16::MAX; 3], []), "at most"),
        (Distance, version_1("VF_F", [2, 0, 2], []), "smallest"),
        (Distance, "glTF".into(), "motes sdf"),
        (Distance, "version https://git-lfs".into(), "git lfs pull"),
    ] {
        let error = read(kind, bytes).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn an_effect_reads_each_file_once_and_states_its_size() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("$a.fga"), "1,1,1,0,0,0,200,400,600,1,2,3").unwrap();
    let emitter = "[[emitter]]\nforces = [{ vector_field.file = '$a.fga' }]\n";
    let mut effect = Effect::from_toml(&emitter.repeat(2), folder.path()).unwrap();
    assert_eq!(effect.field_files(), [folder.path().join("$a.fga")]);
    effect.emitters[1].scale(2.0);
    let [a, b] =
        [0, 1].map(|index| effect.emitters[index].fields().next().unwrap().placed().unwrap());
    assert!(Arc::ptr_eq(a.grid, b.grid));
    assert_eq!((b.centre, b.size), (vec3(2.0, 6.0, 4.0), vec3(4.0, 12.0, 8.0)));
}

type Faces = Vec<[Vec3; 3]>;

const TURN: Quat = Quat::from_xyzw(0.1, 0.3, 0.3, 0.9);

fn block(size: Vec3) -> Faces {
    let cube = Solid::Cube.mesh();
    let corner = |index: u32| TURN * (cube.vertices()[index as usize].position * size);
    cube.triangles().iter().map(|triangle| triangle.map(corner)).collect()
}

fn reversed(faces: &[[Vec3; 3]]) -> Faces {
    faces.iter().map(|&[a, b, c]| [a, c, b]).collect()
}

fn bake(faces: Faces, two_sided: bool, interior: Interior) -> Grid {
    let triangles = (0..faces.len() as u32).map(|it| [0, 1, 2].map(|corner| 3 * it + corner));
    let lists = vec![(triangles.collect(), Surface { two_sided, ..Surface::default() })];
    let vertices = faces.into_iter().flatten().map(Vertex::at).collect();
    Grid::distances_to(&Mesh::with_surfaces(vertices, lists).unwrap(), 22, interior).unwrap()
}

fn to_cube(point: Vec3) -> f32 {
    let gaps = (TURN.inverse() * point).abs() - 0.5;
    gaps.max(Vec3::ZERO).length() + gaps.max_element().min(0.0)
}

fn between_samples(grid: &Grid, point: Vec3) -> f32 {
    let place = ((point - grid.centre) / grid.size + 0.5) * grid.resolution().as_vec3() - 0.5;
    let weight = |at: UVec3| (1.0 - (at.as_vec3() - place).abs()).element_product();
    let corners = places(UVec3::splat(2)).map(|corner| corner + place.as_uvec3());
    corners.map(|at| weight(at) * grid.at(at)[0]).sum()
}

#[test]
fn a_cube_has_its_distances_however_it_was_exported() {
    let cube = block(Vec3::ONE);
    for (name, faces, two_sided) in [
        ("plain", cube.clone(), false),
        ("twice over", [&cube[..], &cube].concat(), false),
        ("with backs", [cube.clone(), reversed(&cube)].concat(), false),
        ("partly flipped", [reversed(&cube[..3]), cube[3..].into()].concat(), false),
        ("inside out", reversed(&cube), true),
        ("with a sliver", [&cube[..], &[[cube[0][0], cube[0][0], cube[0][1]]]].concat(), false),
    ] {
        let grid = bake(faces, two_sided, Interior::Solid);
        for place in places(grid.resolution()) {
            let (baked, exact) = (grid.at(place)[0], to_cube(point_of(&grid, place)));
            let cell = grid.size.x / grid.resolution().x as f32;
            let slack = 1e-4 + 0.06 * (exact.abs() - 2.0 * cell).max(0.0);
            assert!(
                (baked - exact).abs() < slack,
                "{name}: {baked} in place of {exact} at {place}"
            );
        }
    }
}

#[test]
fn an_open_mesh_is_solid_and_a_room_is_not() {
    let cube = block(Vec3::ONE);
    let open = bake(cube[2..].into(), false, Interior::Solid);
    for place in places(open.resolution()) {
        let exact = to_cube(point_of(&open, place));
        assert!(exact.abs() < 0.2 || open.at(place)[0] * exact > 0.0, "at {place}");
    }
    let room = bake(reversed(&cube), false, Interior::Solid);
    for grid in [&room, &bake(cube, false, Interior::Hollow)] {
        assert!(between_samples(grid, Vec3::ZERO) > 0.2);
    }
    // Its walls are where they were.
    assert!(between_samples(&room, TURN * Vec3::X * 0.5).abs() < 0.01);
}

#[test]
fn no_wall_is_too_thin_to_stop_a_particle() {
    let sheet = block(vec3(1.0, 0.0, 1.0));
    let upward = |&[a, b, c]: &[Vec3; 3]| (b - a).cross(c - a).dot(TURN * Vec3::Y) > 0.0;
    let floor = Vec::from_iter(sheet.iter().copied().filter(upward));
    let walls = [0.001, 0.03, 0.07, 0.11].map(|thickness| block(vec3(1.0, thickness, 1.0)));
    for (index, faces) in [floor, sheet].into_iter().chain(walls).enumerate() {
        let grid = bake(faces, false, Interior::Solid);
        let cell = grid.size.x / grid.resolution().x as f32;
        for spot in places(uvec3(9, 1, 9)).map(|it| (it.as_vec3() * 0.1 - 0.4).with_y(0.0)) {
            let across = (-20..20).map(|step| TURN * spot.with_y(step as f32 * 0.1 * cell));
            let deepest = across.map(|it| between_samples(&grid, it)).fold(0.0, f32::min);
            assert!(deepest < -0.25 * cell, "wall {index} is {} cells deep", -deepest / cell);
        }
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_written_file_reads_back(
        values in prop::collection::vec(-9.0..9.0f32, 72),
        centre in prop::array::uniform3(-9.0..9.0f32),
        is_vector: bool,
    ) {
        let kind = if is_vector { FieldKind::Vector } else { FieldKind::Distance };
        let resolution = uvec3(2, 3, 12 / kind.width() as u32);
        let place = (centre.into(), TURN, vec3(1.0, 2.0, 3.0));
        let grid = Grid::assemble(kind, resolution, place, values).unwrap();
        let mut bytes = Vec::new();
        grid.write_vf(&mut bytes).unwrap();
        let back = read(kind, bytes).unwrap();
        prop_assert_eq!((back.values(), back.centre), (grid.values(), grid.centre));
        prop_assert!(back.size.abs_diff_eq(grid.size, 1e-5) && back.rotation.dot(TURN).abs() > 0.99999);
    }
}
