//! A mesh as `shaders/render/mesh.vert` reads it.

use std::collections::HashMap;

use glam::{UVec4, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles, Vec4, uvec4};

use crate::{
    effect::{LentMesh, Mesh, Vertex},
    layout::glsl,
};

bitflags::bitflags! {
    /// `SURFACE` in the shaders.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Shows: u32 {
        const HAS_NORMALS = glsl::HAS_NORMALS;
        const HAS_UVS = glsl::HAS_UVS;
        const HAS_COLORS = glsl::HAS_COLORS;
        const LENT_VERTICES = glsl::LENT_VERTICES;
        const HAS_TEXTURE = glsl::HAS_TEXTURE;
        const STENCILLED = glsl::STENCILLED;
        const FADING = glsl::FADING;
        const TWO_SIDED = glsl::TWO_SIDED;
    }
}

impl Shows {
    pub fn when(self, holds: bool) -> Self {
        if holds { self } else { Self::empty() }
    }
}

/// About the triangles in one instance of a draw: as many as the quads have.
const INSTANCE_TRIANGLES: usize = 2 * glsl::QUADS_PER_INSTANCE as usize;

/// One for each surface of the mesh.
#[derive(Clone, Copy)]
pub struct Part {
    /// What its vertices have, and whether any is translucent.
    pub shows: Shows,
    /// The colour of them all, if they have none of their own.
    pub tint: Vec3,
    pub first_vertex: u32,
    /// In rows, or for lent vertices in floats.
    pub vertex_stride: u32,
    /// Of the part, in its indices.
    pub copies: u32,
    /// Those of an index that number the vertex. The rest number the copy.
    pub vertex_bits: u32,
}

pub struct Geometry {
    pub parts: Vec<Part>,
    /// One for each part, from which `mesh_cull.comp` plans its draws; and then the vertices.
    pub rows: Vec<UVec4>,
    pub indices: Vec<u32>,
}

impl Geometry {
    /// Each surface keeps the normals and UVs that `wanted` gives for its index. Vertices that differ
    /// in nothing else are welded, so that a plain cube has 8 to shade and not 24.
    pub fn new(mesh: &Mesh, wanted: impl Fn(usize) -> Shows) -> Self {
        let rows = vec![UVec4::ZERO; mesh.surfaces().count()];
        let mut geometry = Self { parts: Vec::new(), rows, indices: Vec::new() };
        for (index, (range, _)) in mesh.surfaces().enumerate() {
            let corners = mesh.triangles()[range].as_flattened();
            geometry.add(mesh.vertices(), corners, wanted(index));
        }
        geometry
    }

    pub fn lent(mesh: &LentMesh, wanted: Shows) -> Self {
        /// All that an index can have.
        const VERTEX_BITS: u32 = 31;
        let [_, normals, uvs, colors] = mesh.offsets.map(|offset| offset.is_some());
        let part = Part {
            shows: wanted & (Shows::HAS_NORMALS.when(normals) | Shows::HAS_UVS.when(uvs))
                | (Shows::HAS_COLORS | Shows::FADING).when(colors)
                | Shows::LENT_VERTICES,
            tint: Vec3::ONE,
            first_vertex: 0,
            vertex_stride: mesh.stride,
            copies: 1,
            vertex_bits: VERTEX_BITS,
        };
        let rows = vec![uvec4(mesh.index_count, mesh.first_index, 1, VERTEX_BITS)];
        Self { parts: vec![part], rows, indices: Vec::new() }
    }

    fn add(&mut self, vertices: &[Vertex], indices: &[u32], wanted: Shows) {
        let corners = indices.iter().map(|&index| &vertices[index as usize]);
        let tint = corners.clone().next().map_or(Vec3::ONE, |first| first.color.truncate());
        let is_painted = corners.clone().any(|vertex| vertex.color != tint.extend(1.0));
        let shows = wanted
            | Shows::HAS_COLORS.when(is_painted)
            | Shows::FADING.when(corners.clone().any(|vertex| vertex.color.w < 1.0));
        let stride = 1 + usize::from(shows.intersects(Shows::HAS_UVS | Shows::HAS_COLORS));

        let (first_vertex, mut numbers) = (self.rows.len() as u32, HashMap::new());
        let mut number = |vertex: &Vertex| {
            let (rows, next) = (vertex_rows(vertex, shows), numbers.len() as u32);
            *numbers.entry(rows).or_insert_with(|| {
                self.rows.extend(&rows[..stride]);
                next
            })
        };
        // Most vertices are the corner of six triangles.
        let mut known = vec![None; vertices.len()];
        let one = Vec::from_iter(indices.iter().map(|&index| {
            *known[index as usize].get_or_insert_with(|| number(&vertices[index as usize]))
        }));
        let vertex_bits = numbers.len().next_power_of_two().ilog2();
        let copies = (3 * INSTANCE_TRIANGLES / one.len()).max(1) as u32;

        self.rows[self.parts.len()] =
            uvec4(one.len() as u32, self.indices.len() as u32, copies, vertex_bits);
        let copy = |copy: u32| one.iter().map(move |vertex| copy << vertex_bits | vertex);
        self.indices.extend((0..copies).flat_map(copy));
        let tint = if is_painted { Vec3::ONE } else { tint };
        let vertex_stride = stride as u32;
        self.parts.push(Part { shows, tint, first_vertex, vertex_stride, copies, vertex_bits });
    }
}

/// What it does not show is 0.
fn vertex_rows(vertex: &Vertex, shows: Shows) -> [UVec4; 2] {
    let kept = |what: Shows, word: u32| if shows.contains(what) { word } else { 0 };
    let [x, y, z] = vertex.position.to_array().map(f32::to_bits);
    let [u, v] = vertex.uv.to_array().map(|it| kept(Shows::HAS_UVS, it.to_bits()));
    let [rg, ba] = pack_color(vertex.color).map(|word| kept(Shows::HAS_COLORS, word));
    [uvec4(x, y, z, kept(Shows::HAS_NORMALS, pack_direction(vertex.normal))), uvec4(u, v, rg, ba)]
}

/// As in `quad.glsl`.
fn pack_color(color: Vec4) -> [u32; 2] {
    let [r, g, b, a] = color.abs().to_array().map(|channel| (channel.to_bits() + 0x4000) >> 15);
    [r << 16 | g, b << 16 | a]
}

/// As in `body.glsl`.
fn pack_direction(v: Vec3) -> u32 {
    let flat = v.xy() / v.abs().element_sum();
    let folded = (Vec2::ONE - flat.yx().abs()).copysign(flat);
    let codes = ((if v.z < 0.0 { folded } else { flat } * 2047.0).round() + 2048.0).as_uvec2();
    codes.x << 12 | codes.y
}
