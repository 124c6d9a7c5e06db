//! The built-in meshes.

use std::sync::{Arc, OnceLock};

use glam::{Vec2, Vec3, vec2, vec3};

use super::{Mesh, Vertex, bounds_of, leaf};
use crate::effect::{names::named, texture::generated::noise::Dice};

/// A built-in mesh. Each is white or pale, is centred on the origin, and is 1 long.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Solid {
    /// Each face shows the whole texture.
    Cube,
    /// Smooth, with the texture wrapped around Y.
    Sphere,
    /// A lump with flat faces.
    Rock,
    /// A flat splinter that points along Y.
    Shard,
    /// A curled maple leaf that faces +Z and points along Y, cut out by its own texture.
    Leaf,
}

named!(Solid, "mesh", {
    Cube => "cube",
    Sphere => "sphere",
    Rock => "rock",
    Shard => "shard",
    Leaf => "leaf",
});

impl Solid {
    /// It is generated once.
    pub fn mesh(self) -> Arc<Mesh> {
        self.kept().clone()
    }

    pub(super) fn kept(self) -> &'static Arc<Mesh> {
        static MESHES: [OnceLock<Arc<Mesh>>; Solid::NAMES.len()] =
            [const { OnceLock::new() }; Solid::NAMES.len()];
        let generate = || match self {
            Self::Cube => faceted(&cube(), Vec3::ONE),
            Self::Sphere => sphere(),
            Self::Rock => faceted(&chipped(7, 16, 0.3..0.42), vec3(1.0, 0.7, 0.85)),
            Self::Shard => faceted(&chipped(3, 7, 0.12..0.3), vec3(0.42, 1.0, 0.16)),
            Self::Leaf => leaf::mesh(),
        };
        MESHES[self as usize].get_or_init(|| Arc::new(generate()))
    }
}

/// A convex polygon, anticlockwise about its normal.
struct Face {
    normal: Vec3,
    corners: Vec<Vec3>,
}

impl Face {
    /// Right and up, as seen from outside.
    fn axes(normal: Vec3) -> [Vec3; 2] {
        let right = Vec3::Y.cross(normal).normalize_or(Vec3::X);
        [right, normal.cross(right)]
    }

    fn square(normal: Vec3, distance: f32, reach: f32) -> Self {
        let [right, up] = Self::axes(normal).map(|axis| axis * reach);
        let corners = [-right - up, right - up, right + up, up - right];
        Self { normal, corners: corners.map(|corner| normal * distance + corner).into() }
    }

    /// Keeps what lies behind a plane (Sutherland and Hodgman, 1974).
    fn clip(&mut self, normal: Vec3, distance: f32) {
        let corners = std::mem::take(&mut self.corners);
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let [near, far] = [from, to].map(|corner| corner.dot(normal) - distance);
            self.corners.extend((near <= 0.0).then_some(from));
            self.corners.extend((near * far < 0.0).then(|| from.lerp(to, near / (near - far))));
        }
    }
}

fn cube() -> Vec<Face> {
    Vec3::AXES.iter().flat_map(|&axis| [axis, -axis]).map(|it| Face::square(it, 0.5, 0.5)).collect()
}

/// A cube with pieces cut off by planes that face all around, at random `distances`.
fn chipped(seed: u64, cuts: u32, distances: std::ops::Range<f32>) -> Vec<Face> {
    let (mut dice, mut faces) = (Dice(seed), cube());
    for cut in 0..cuts {
        // A Fibonacci spiral, shaken.
        let height = 1.0 - (2 * cut + 1) as f32 / cuts as f32;
        let level = Vec2::from_angle(2.4 * cut as f32) * (1.0 - height * height).sqrt();
        let normal = (vec3(level.x, height, level.y) + 0.35 * dice.ball()).normalize();
        let distance = dice.range(distances.start, distances.end);
        let mut scar = Face::square(normal, distance, 1.0);
        for face in &mut faces {
            scar.clip(face.normal, face.normal.dot(face.corners[0]));
            face.clip(normal, distance);
        }
        faces.push(scar);
        faces.retain(|face| face.corners.len() >= 3);
    }
    faces
}

/// Stretches a solid to fill a box of this `size`.
fn faceted(faces: &[Face], size: Vec3) -> Mesh {
    let [min, max] = bounds_of(faces.iter().flat_map(|face| face.corners.iter().copied()));
    let scale = size / (max - min);
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for face in faces {
        let (first, [right, up]) = (vertices.len() as u32, Face::axes(face.normal));
        vertices.extend(face.corners.iter().map(|&corner| Vertex {
            normal: face.normal / scale,
            uv: 0.5 + vec2(corner.dot(right), -corner.dot(up)),
            ..Vertex::at((corner - min.midpoint(max)) * scale)
        }));
        triangles.extend((first + 2..vertices.len() as u32).map(|last| [first, last - 1, last]));
    }
    Mesh::new(vertices, triangles).expect("the solid is sound")
}

/// The triangles of a grid of vertices, which runs row by row from the top left as seen from outside.
pub fn grid(
    columns: u32,
    rows: u32,
    vertex: impl Fn(Vec2) -> Vertex,
) -> (Vec<Vertex>, Vec<[u32; 3]>) {
    let places =
        |across: u32, down: u32| (0..down).flat_map(move |y| (0..across).map(move |x| (x, y)));
    let uvs = places(columns + 1, rows + 1)
        .map(|(x, y)| vec2(x as f32 / columns as f32, y as f32 / rows as f32));
    let triangles = places(columns, rows).flat_map(|(x, y)| {
        let [top, bottom] = [y, y + 1].map(|row| row * (columns + 1) + x);
        [[top, bottom, top + 1], [top + 1, bottom, bottom + 1]]
    });
    (uvs.map(|uv| Vertex { uv, ..vertex(uv) }).collect(), triangles.collect())
}

fn sphere() -> Mesh {
    use std::f32::consts::{PI, TAU};

    let (vertices, mut triangles) = grid(16, 8, |uv| {
        let ((sin, cos), (radius, height)) =
            ((TAU * uv.x.fract()).sin_cos(), (PI * uv.y).sin_cos());
        let normal = vec3(-sin * radius.max(0.0), height, -cos * radius.max(0.0));
        Vertex { normal, ..Vertex::at(0.5 * normal) }
    });
    // Half of those at the poles have no area.
    triangles.retain(|triangle| {
        let [a, b, c] = triangle.map(|index| vertices[index as usize].position);
        a != b && b != c && c != a
    });
    Mesh::new(vertices, triangles).expect("the sphere is sound")
}
