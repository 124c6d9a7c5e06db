//! A mesh, an image or a cloud as one table of position, normal and colour.
//! `shaders/simulate/sites.glsl` reads it, and says what each row holds.

use std::{collections::VecDeque, sync::Arc};

use glam::{UVec2, UVec4, Vec2, Vec3, Vec4, uvec2, uvec4, vec2};

use crate::{
    effect::{
        Image, Mesh, PointCloud, Sweep, Vertex,
        sites::{Sites, area_between},
    },
    layout::glsl::COLOR_BIAS,
};

/// Its lists, in their order after the header.
#[derive(Default)]
struct Table {
    sites: Vec<UVec4>,
    normals: Vec<UVec4>,
    triangles: Vec<UVec4>,
    /// Of the triangles, or else of the sites. With none, all are alike.
    weights: Vec<f64>,
    textures: Vec<UVec4>,
    /// The rectangle about each site that it stands for.
    cell: Vec2,
}

pub fn encode(sites: &Sites, sweep: Option<Sweep>) -> Vec<UVec4> {
    let Table { sites, normals, triangles, weights, textures, cell } = match sites {
        Sites::Mesh(mesh) => of_mesh(mesh, sweep),
        Sites::Image(image, size) => of_image(image, *size, sweep),
        Sites::Cloud(cloud) => of_cloud(cloud, sweep),
    };
    let choices = if triangles.is_empty() { sites.len() } else { triangles.len() };
    let lists = [sites, normals, triangles, in_rows(starts(&weights)), textures];
    let mut next = 2;
    let [_, normals, triangles, starts, textures] = lists.each_ref().map(|list| {
        next += list.len() as u32;
        if list.is_empty() { 0 } else { next - list.len() as u32 }
    });
    let mut rows = Vec::with_capacity(next as usize);
    rows.push(uvec4(normals, triangles, starts, textures));
    rows.push(uvec4(choices as u32, 0, cell.x.to_bits(), cell.y.to_bits()));
    lists.into_iter().for_each(|list| rows.extend(list));
    rows
}

/// Where each weight's share of 2³² starts.
fn starts(weights: &[f64]) -> impl Iterator<Item = u32> {
    let scale = 2_f64.powi(32) / weights.iter().sum::<f64>();
    weights
        .iter()
        .scan(0.0, move |sum, weight| Some((std::mem::replace(sum, *sum + weight) * scale) as u32))
}

fn in_rows(words: impl Iterator<Item = u32>) -> Vec<UVec4> {
    let mut rows = Vec::new();
    for (index, word) in words.enumerate() {
        rows.resize(index / 4 + 1, UVec4::ZERO);
        rows[index / 4][index % 4] = word;
    }
    rows
}

/// As `pack_site_color` does. What is brighter than white keeps its hue.
fn color_word(color: Vec3) -> u32 {
    let color = color / color.max_element().max(1.0);
    let codes = (color.map(f32::sqrt) * 1023.0 + 0.5).as_uvec3();
    COLOR_BIAS + (codes.x | codes.y << 10 | codes.z << 20)
}

fn site_row(position: Vec3, color: Vec3) -> UVec4 {
    bytemuck::cast::<_, UVec4>(position.extend(0.0)).with_w(color_word(color))
}

fn normal_row(normal: Vec3, uv: Vec2) -> UVec4 {
    let [x, y, z] =
        (normal * 32767.0).round().as_i16vec3().to_array().map(|it| u32::from(it as u16));
    uvec4(x | y << 16, z, uv.x.to_bits(), uv.y.to_bits())
}

fn of_cloud(cloud: &PointCloud, sweep: Option<Sweep>) -> Table {
    let positions = cloud.positions();
    let mut order = Vec::from_iter(0..positions.len());
    sweep.inspect(|sweep| sweep.sort(&mut order, |&point| positions[point]));
    let color = |point: usize| cloud.colors().get(point).copied().unwrap_or(Vec3::ONE);
    let normals = order.iter().filter_map(|&point| cloud.normals().get(point));
    Table {
        sites: order.iter().map(|&point| site_row(positions[point], color(point))).collect(),
        normals: normals.map(|&normal| normal_row(normal, Vec2::ZERO)).collect(),
        ..Table::default()
    }
}

/// With a `size`, which a parameter may change, it fills a unit square.
fn of_image(image: &Image, size: Option<Vec2>, sweep: Option<Sweep>) -> Table {
    let (pixels, block) = (image.size(), Sites::block(image));
    let natural = pixels.as_vec2() / pixels.max_element() as f32;
    let extent = size.map_or(natural, |_| Vec2::ONE);
    let cell = extent / pixels.as_vec2() * block as f32;

    let grid = |size: UVec2| (0..size.y).flat_map(move |y| (0..size.x).map(move |x| uvec2(x, y)));
    let visible = grid((pixels + block - 1) / block).filter_map(|at| {
        let within = grid((pixels - at * block).min(UVec2::splat(block)));
        let pixels =
            within.map(|offset| image.pixel(at.x * block + offset.x, at.y * block + offset.y));
        let sum: Vec4 = pixels.map(|pixel| pixel.with_w(1.0) * pixel.w).sum();
        let place = ((at.as_vec2() + 0.5) * cell - 0.5 * extent) * vec2(1.0, -1.0);
        (sum.w > 0.0).then(|| (place, color_word(sum.truncate() / sum.w), sum.w))
    });
    let mut visible = Vec::from_iter(visible);
    let metres = size.unwrap_or(Vec2::ONE);
    sweep.inspect(|sweep| sweep.sort(&mut visible, |it| (it.0 * metres).extend(0.0)));
    Table {
        sites: visible
            .iter()
            .map(|&(at, color, _)| uvec4(at.x.to_bits(), at.y.to_bits(), 0, color))
            .collect(),
        weights: visible.iter().map(|it| it.2.into()).collect(),
        cell,
        ..Table::default()
    }
}

/// Its three vertices, and its surface.
type Triangle = ([u32; 3], u32);

fn corners(vertices: &[Vertex], (indices, _): &Triangle) -> [Vec3; 3] {
    indices.map(|index| vertices[index as usize].position)
}

fn of_mesh(mesh: &Mesh, sweep: Option<Sweep>) -> Table {
    let mut vertices = mesh.vertices().to_vec();
    let triangles = mesh.surfaces().zip(0..).flat_map(|((range, _), surface)| {
        mesh.triangles()[range].iter().map(move |&indices| (indices, surface))
    });
    let mut triangles =
        Vec::from_iter(triangles.filter(|it| area_between(corners(&vertices, it)) > 0.0));
    if let Some(sweep) = sweep {
        let [min, max] = mesh.bounds();
        triangles = refine(&mut vertices, triangles, (max - min).max_element());
        sweep.sort(&mut triangles, |it| corners(&vertices, it).iter().sum::<Vec3>() / 3.0);
    }
    Table {
        sites: vertices.iter().map(|it| site_row(it.position, it.color.truncate())).collect(),
        normals: vertices.iter().map(|it| normal_row(it.normal, it.uv)).collect(),
        triangles: triangles.iter().map(|&([a, b, c], surface)| uvec4(a, b, c, surface)).collect(),
        weights: triangles.iter().map(|it| area_between(corners(&vertices, it))).collect(),
        textures: textures(mesh),
        ..Table::default()
    }
}

/// A front takes whole triangles, so this halves those that are long in a mesh of this `size`.
fn refine(vertices: &mut Vec<Vertex>, triangles: Vec<Triangle>, size: f32) -> Vec<Triangle> {
    const PARTS_ACROSS: f32 = 64.0;
    const MOST_CUTS: usize = 1 << 18;
    let (mut open, mut done, most) =
        (VecDeque::from(triangles), Vec::new(), vertices.len() + MOST_CUTS);
    while let Some(triangle @ (mut indices, surface)) = open.pop_front() {
        let [a, b, c] = corners(vertices, &triangle);
        let edges = Vec3::new(a.distance(b), b.distance(c), c.distance(a));
        if edges.max_element() * PARTS_ACROSS <= size || vertices.len() == most {
            done.push(triangle);
            continue;
        }
        indices.rotate_left(edges.max_position());
        let ([from, to, apex], middle) = (indices, vertices.len() as u32);
        let [a, b] = [from, to].map(|index| vertices[index as usize]);
        vertices.push(Vertex {
            position: a.position.midpoint(b.position),
            normal: a.normal.midpoint(b.normal),
            uv: a.uv.midpoint(b.uv),
            color: a.color.midpoint(b.color),
        });
        open.extend([([from, middle, apex], surface), ([middle, to, apex], surface)]);
    }
    done
}

/// A row for each surface, and then the texels; or none, if no surface has a texture.
fn textures(mesh: &Mesh) -> Vec<UVec4> {
    let surfaces = Vec::from_iter(mesh.surfaces().map(|(_, surface)| surface));
    let mut rows = vec![UVec4::ZERO; surfaces.len()];
    for (index, surface) in surfaces.iter().enumerate() {
        let Some(image) = &surface.texture else { continue };
        let shows_it = |other: &usize| {
            surfaces[*other].texture.as_ref().is_some_and(|it| Arc::ptr_eq(it, image))
        };
        let first = (0..index).find(shows_it).map_or(rows.len() as u32, |other| rows[other].x);
        if first == rows.len() as u32 {
            rows.extend(in_rows(image.iter().map(|pixel| color_word(pixel.truncate()))));
        }
        let [across, down] = surface.wrap.map(|wrap| wrap as u32);
        rows[index] = uvec4(first, image.width() | image.height() << 16, across, down);
    }
    if rows.len() > surfaces.len() { rows } else { Vec::new() }
}
