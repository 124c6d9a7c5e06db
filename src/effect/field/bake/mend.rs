//! Makes the faces of an exported mesh count once each, and agree with their neighbours on a front.

use std::collections::HashMap;

use glam::{Vec3, Vec3A};

use super::bvh::{Triangle, area_vector};
use crate::effect::Mesh;

struct Face {
    corners: [u32; 3],
    /// 1 if the mesh has it this way round, −1 if the other, and 0 if both.
    vote: f32,
    is_two_sided: bool,
}

impl Face {
    fn edges(&self) -> [[u32; 2]; 3] {
        let [a, b, c] = self.corners;
        [[a, b], [b, c], [c, a]]
    }

    fn turn_over(&mut self) {
        self.corners.swap(1, 2);
        self.vote = -self.vote;
    }
}

/// Those that have some area once each corner is `placed`.
pub fn triangles(mesh: &Mesh, placed: impl Fn(Vec3) -> Vec3A) -> Vec<Triangle> {
    let (points, mut faces) = weld(mesh, placed);
    let triangle = |face: &Face| face.corners.map(|corner| points[corner as usize]);
    faces.retain(|face| area_vector(triangle(face)).length_squared() > 1e-20);

    let undirected = |[a, b]: [u32; 2]| [a.min(b), a.max(b)];
    let mut edges = Vec::new();
    for (index, face) in faces.iter().enumerate() {
        edges.extend(face.edges().map(|edge| (undirected(edge), index)));
    }
    edges.sort_unstable();
    // Where more than two faces meet, there is no telling which belong together.
    let mut neighbours = vec![Vec::new(); faces.len()];
    for sharers in edges.chunk_by(|a, b| a.0 == b.0) {
        if let [(_, a), (_, b)] = *sharers {
            neighbours[a].push(b);
            neighbours[b].push(a);
        }
    }

    let mut is_reached = vec![false; faces.len()];
    for seed in 0..faces.len() {
        if std::mem::replace(&mut is_reached[seed], true) {
            continue;
        }
        let (mut piece, mut done) = (vec![seed], 0);
        while let Some(&index) = piece.get(done) {
            let own = faces[index].edges();
            for &other in &neighbours[index] {
                if !std::mem::replace(&mut is_reached[other], true) {
                    if faces[other].edges().iter().any(|edge| own.contains(edge)) {
                        faces[other].turn_over();
                    }
                    piece.push(other);
                }
            }
            done += 1;
        }
        if is_inside_out(piece.iter().map(|&index| (&faces[index], triangle(&faces[index])))) {
            piece.iter().for_each(|&index| faces[index].turn_over());
        }
    }
    faces.iter().map(triangle).collect()
}

/// Joins the corners that are in one place, and the faces that have the same corners.
fn weld(mesh: &Mesh, placed: impl Fn(Vec3) -> Vec3A) -> (Vec<Vec3A>, Vec<Face>) {
    let (mut points, mut known) = (Vec::new(), HashMap::new());
    let numbers = Vec::from_iter(mesh.vertices().iter().map(|vertex| {
        let point = placed(vertex.position);
        *known.entry((point * 4096.0).round().as_ivec3()).or_insert_with(|| {
            points.push(point);
            points.len() as u32 - 1
        })
    }));
    let mut faces = Vec::new();
    for (range, surface) in mesh.surfaces() {
        faces.extend(mesh.triangles()[range].iter().map(|triangle| {
            let mut corners @ [a, b, c] = triangle.map(|index| numbers[index as usize]);
            corners.sort_unstable();
            let vote = if (a < b) ^ (b < c) ^ (c < a) { -1.0 } else { 1.0 };
            Face { corners, vote, is_two_sided: surface.two_sided }
        }));
    }
    faces.sort_unstable_by_key(|face| face.corners);
    faces.dedup_by(|copy, kept| {
        if copy.corners == kept.corners && copy.vote != kept.vote {
            (kept.vote, kept.is_two_sided) = (0.0, true);
        }
        copy.corners == kept.corners
    });
    (points, faces)
}

/// Of a piece whose faces agree. It faces as most of it did, unless it is closed and seen from both
/// sides: nobody would then have noticed which way that was.
fn is_inside_out<'a>(piece: impl Iterator<Item = (&'a Face, Triangle)>) -> bool {
    let (mut area, mut two_sided, mut votes, mut volume) = (0.0, 0.0, 0.0, 0.0);
    let (mut opening, mut apex) = (glam::DVec3::ZERO, None);
    for (face, triangle) in piece {
        let (vector, corner) = (area_vector(triangle).as_dvec3(), triangle[0].as_dvec3());
        area += vector.length();
        two_sided += vector.length() * f64::from(face.is_two_sided);
        votes += vector.length() * f64::from(face.vote);
        volume += vector.dot(corner - *apex.get_or_insert(corner));
        opening += vector;
    }
    let is_closed = opening.length() < 0.05 * area;
    if votes == 0.0 || (is_closed && two_sided > 0.5 * area) { volume < 0.0 } else { votes < 0.0 }
}
