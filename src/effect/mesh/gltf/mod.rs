//! Reads all the triangles of a glTF file's scene into one mesh.

mod data;
mod material;

use std::{borrow::Cow, path::Path};

use glam::{Mat3, Mat4, Quat, Vec3, Vec4};
use gltf::{
    Glb,
    json::{
        Index, Node, Root,
        mesh::{Mode, Primitive, Semantic},
        validation::Checked::Valid,
    },
};

use self::{
    data::{Data, item},
    material::Palette,
};
use super::{Mesh, Vertex, check_size};
use crate::effect::{disk, disk::Decoded, error::Fault, identify::identify, limits};

/// The extensions without which the triangles themselves cannot be read.
const COMPRESSIONS: [&str; 3] =
    ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression"];

pub fn read(path: &Path) -> Result<Mesh, Fault> {
    let refusal = |cause| disk::unreadable(path, cause);
    let bytes = data::contents(path).map_err(|cause| disk::missing(path, cause))?;
    let text = bytes.strip_prefix(disk::BYTE_ORDER_MARK).unwrap_or(&bytes);
    if !text.starts_with(b"glTF") && !text.trim_ascii_start().starts_with(b"{") {
        let (what, remedy) = identify(text).unwrap_or(("not a glTF file".into(), None));
        let remedy = remedy.unwrap_or(match text {
            [b'p', b'l', b'y', ..] => {
                "for births at its points, write `shape = { points = … }`; \
                 for a mesh, export it as glTF 2"
            }
            _ => "export the model as glTF 2, in a .glb or .gltf file",
        });
        return Err(refusal(format!("it is {what}").into()).help(remedy));
    }
    let (root, binary) = parse(text).map_err(refusal)?;
    decode(&root, Data::new(&root, path, binary)).map_err(refusal)
}

/// The file's JSON, and the binary chunk of a GLB file.
fn parse(bytes: &[u8]) -> Decoded<(Root, Option<Cow<'_, [u8]>>)> {
    let (json, binary) = if bytes.starts_with(b"glTF") {
        let Some(&[_, version, length]) = bytes.as_chunks().0.first_chunk() else {
            return Err("it is cut short".into());
        };
        let (version, length) = (u32::from_le_bytes(version), u32::from_le_bytes(length) as usize);
        if version != 2 {
            return Err(format!("it is glTF {version}, so export it as glTF 2").into());
        }
        let Some(whole) = bytes.get(..length).filter(|whole| whole.len() > 12) else {
            let held = bytes.len();
            return Err(
                format!("it is cut short or damaged: it has {held} bytes of {length}").into()
            );
        };
        let glb = Glb::from_slice(whole).map_err(|error| format!("it is damaged: {error}"))?;
        (glb.json, glb.bin)
    } else {
        (bytes.into(), None)
    };
    // Some exporters pad the chunk with zeros, where they should use spaces.
    let end = json.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    let root =
        Root::from_slice(&json[..end]).map_err(|error| format!("it is not glTF 2: {error}"))?;
    Ok((root, binary))
}

fn decode(root: &Root, data: Data) -> Decoded<Mesh> {
    if let Some(name) = root.extensions_required.iter().find(|it| COMPRESSIONS.contains(&&***it)) {
        return Err(format!("it needs {name}, so export it without compression").into());
    }
    let pieces = pieces(root)?;
    let (mut vertices, mut palette) = (Vec::new(), Palette::default());
    for piece in &pieces {
        let first = vertices.len() as u32;
        let paint = palette.paint(&data, piece.primitive.material)?;
        let own = piece.vertices(&data, paint.uv_set)?;
        let triangles = piece.triangles(&data, own.len() as u32)?;
        palette.add(&paint, triangles.iter().map(|triangle| triangle.map(|index| first + index)));
        vertices.extend(own.into_iter().map(|vertex| paint.apply(vertex)));
    }
    Ok(Mesh { files: data.files.take(), ..Mesh::assemble(vertices, palette.lists)? })
}

/// A primitive, where a node puts it.
struct Piece<'a> {
    primitive: &'a Primitive,
    mode: Mode,
    transform: Mat4,
}

/// Those of the scene that are made of triangles. Their sizes are checked before any data is read.
fn pieces(root: &Root) -> Decoded<Vec<Piece<'_>>> {
    let (mut pieces, mut vertices, mut triangles) = (Vec::new(), 0u64, 0u64);
    for (mesh, transform) in placed_meshes(root)? {
        for primitive in &mesh.primitives {
            let (
                Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)),
                Some(&at),
            ) = (primitive.mode, primitive.attributes.get(&Valid(Semantic::Positions)))
            else {
                continue;
            };
            let corners = item(root, primitive.indices.unwrap_or(at))?.count.0;
            let own = if mode == Mode::Triangles { corners / 3 } else { corners.saturating_sub(2) };
            if own > 0 {
                vertices = vertices.saturating_add(item(root, at)?.count.0);
                triangles = triangles.saturating_add(own);
                pieces.push(Piece { primitive, mode, transform });
            }
            if pieces.len() > limits::MESH_SIZE {
                check_size(vertices, triangles)?;
            }
        }
    }
    check_size(vertices, triangles)?;
    Ok(pieces)
}

/// The meshes of the default scene, or else of the first. A file with no scene gives all its meshes.
fn placed_meshes(root: &Root) -> Decoded<Vec<(&gltf::json::Mesh, Mat4)>> {
    let tops: Vec<Index<Node>> = if root.scenes.is_empty() {
        let mut is_top = vec![true; root.nodes.len()];
        for child in root.nodes.iter().flat_map(|node| node.children.iter().flatten()) {
            is_top.get_mut(child.value()).into_iter().for_each(|is_top| *is_top = false);
        }
        (0..).zip(is_top).filter(|it| it.1).map(|it| Index::new(it.0)).collect()
    } else {
        item(root, root.scene.unwrap_or(Index::new(0)))?.nodes.clone()
    };
    if root.nodes.is_empty() {
        return Ok(root.meshes.iter().map(|mesh| (mesh, Mat4::IDENTITY)).collect());
    }
    let (mut placed, mut is_seen) = (Vec::new(), vec![false; root.nodes.len()]);
    let mut waiting = Vec::from_iter(tops.into_iter().rev().map(|top| (top, Mat4::IDENTITY)));
    while let Some((index, parent)) = waiting.pop() {
        let node = item(root, index)?;
        if std::mem::replace(&mut is_seen[index.value()], true) {
            return Err(format!("node {index} is in the scene twice, or within itself").into());
        }
        let transform = parent * local_transform(node);
        if let Some(mesh) = node.mesh {
            // A skinned mesh is taken in the pose in which it was bound, which no node affects.
            let transform = if node.skin.is_some() { Mat4::IDENTITY } else { transform };
            placed.push((item(root, mesh)?, transform));
        }
        waiting.extend(node.children.iter().flatten().rev().map(|&child| (child, transform)));
    }
    Ok(placed)
}

fn local_transform(node: &Node) -> Mat4 {
    let rotation = node.rotation.map_or(Vec4::W, |it| Vec4::from(it.0).normalize_or(Vec4::W));
    let parts = Mat4::from_scale_rotation_translation(
        node.scale.map_or(Vec3::ONE, Vec3::from),
        Quat::from_vec4(rotation),
        node.translation.map_or(Vec3::ZERO, Vec3::from),
    );
    node.matrix.map_or(parts, |columns| Mat4::from_cols_array(&columns))
}

impl Piece<'_> {
    fn is_mirrored(&self) -> bool {
        self.transform.as_dmat4().determinant() < 0.0
    }

    fn vertices(&self, data: &Data, uv_set: u32) -> Decoded<Vec<Vertex>> {
        let accessor = |semantic| self.primitive.attributes.get(&Valid(semantic)).copied();
        let positions = accessor(Semantic::Positions).ok_or("a primitive has no positions")?;
        let count = item(data.root, positions)?.count.0 as usize;
        let mut vertices = vec![Vertex::at(Vec3::ZERO); count];
        let mut fill = |semantic, set: &dyn Fn(&mut Vertex, Vec4)| -> Decoded<()> {
            let Some(index) = accessor(semantic) else { return Ok(()) };
            let values = data.values(index, count)?;
            vertices.iter_mut().zip(values).for_each(|(vertex, value)| set(vertex, value));
            Ok(())
        };
        // Normals take the cofactors, which unlike the inverse exist when an axis is flattened.
        let [x, y, z] = [0, 1, 2].map(|axis| self.transform.col(axis).truncate());
        let cofactors = Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
        let to_normal = if self.is_mirrored() { -cofactors } else { cofactors };
        fill(Semantic::Positions, &|it, value| {
            it.position = (self.transform * value.with_w(1.0)).truncate();
        })?;
        fill(Semantic::Normals, &|it, value| it.normal = to_normal * value.truncate())?;
        fill(Semantic::TexCoords(uv_set), &|it, value| it.uv = value.truncate().truncate())?;
        fill(Semantic::Colors(0), &|it, value| it.color = value.max(Vec4::ZERO))?;
        Ok(vertices)
    }

    fn triangles(&self, data: &Data, vertices: u32) -> Decoded<Vec<[u32; 3]>> {
        let corners = match self.primitive.indices {
            Some(indices) => data.indices(indices, vertices)?,
            None => (0..vertices).collect(),
        };
        let in_turn = corners.array_windows();
        let mut triangles: Vec<[u32; 3]> = match self.mode {
            Mode::TriangleStrip => in_turn
                .enumerate()
                .map(|(i, &[a, b, c])| if i % 2 == 0 { [a, b, c] } else { [a, c, b] })
                .collect(),
            Mode::TriangleFan => in_turn.map(|&[_, b, c]| [corners[0], b, c]).collect(),
            _ => corners.as_chunks().0.into(),
        };
        // Strips are joined by triangles that have no area.
        triangles.retain(|[a, b, c]| a != b && b != c && c != a);
        if self.is_mirrored() {
            triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        Ok(triangles)
    }
}
