//! Triangle meshes, and where they come from.

#[cfg(feature = "gltf")]
mod gltf;
mod leaf;
mod lent;
mod model;
mod solids;
#[cfg(test)]
mod tests;

use std::{ops::Range, path::PathBuf, sync::Arc};

use glam::{Vec2, Vec3, Vec4};

pub(super) use self::model::Library;
pub use self::{lent::LentMesh, model::Model, solids::Solid};
use super::{EffectError, Image, Texture, error::Fault, limits};

/// A corner of some triangles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    /// In metres.
    pub position: Vec3,
    /// Where it is zero, [`Mesh::new`] shades the vertex's triangles flat.
    pub normal: Vec3,
    /// From the texture's top left.
    pub uv: Vec2,
    /// Linear, with straight alpha. It multiplies the texture.
    pub color: Vec4,
}

impl Vertex {
    /// A white one, with no normal.
    pub fn at(position: Vec3) -> Self {
        Self { position, normal: Vec3::ZERO, uv: Vec2::ZERO, color: Vec4::ONE }
    }
}

/// What a texture shows beyond an edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Wrap {
    /// Itself again.
    #[default]
    Repeat,
    /// Its mirror image.
    Mirror,
    /// That edge.
    Clamp,
}

/// How some of a mesh's triangles look.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Surface {
    /// The base colour. Without it, white.
    pub texture: Option<Arc<Image>>,
    /// Across the texture, and down it.
    pub wrap: [Wrap; 2],
    /// The alpha from which it is opaque. Without it, the emitter's `cutoff`.
    pub cutoff: Option<f32>,
    /// Whether it is seen from behind too.
    pub two_sided: bool,
}

impl Surface {
    /// The texture's pixel under `uv`.
    pub fn color_at(&self, uv: Vec2) -> Vec4 {
        let pixel = |axis: usize, size: u32| {
            let share = match self.wrap[axis] {
                Wrap::Repeat => uv[axis].rem_euclid(1.0),
                Wrap::Mirror => 1.0 - (uv[axis].rem_euclid(2.0) - 1.0).abs(),
                Wrap::Clamp => uv[axis],
            };
            ((share * size as f32) as u32).min(size - 1)
        };
        let texture = self.texture.as_ref();
        texture.map_or(Vec4::ONE, |it| it.pixel(pixel(0, it.width()), pixel(1, it.height())))
    }
}

/// Triangles that are anticlockwise from the front, as in glTF.
///
/// ```
/// use motes::{effect::{Mesh, Vertex}, glam::Vec3};
///
/// let corners = [Vec3::ZERO, Vec3::X, Vec3::Y].map(Vertex::at);
/// let mesh = Mesh::new(corners.into(), vec![[0, 1, 2]])?;
/// assert_eq!(mesh.vertices()[0].normal, Vec3::Z);
/// # Ok::<(), motes::effect::EffectError>(())
/// ```
#[derive(Debug)]
pub struct Mesh {
    vertices: Vec<Vertex>,
    triangles: Vec<[u32; 3]>,
    /// Each with one past its last triangle.
    surfaces: Vec<(usize, Surface)>,
    /// Those of the surfaces, as the renderer takes them.
    textures: Vec<Option<Texture>>,
    bounds: [Vec3; 2],
    /// The buffers and images that its file named.
    files: Vec<PathBuf>,
}

impl PartialEq for Mesh {
    fn eq(&self, other: &Self) -> bool {
        // Emitters often share one large mesh.
        std::ptr::eq(self, other)
            || (&self.vertices, &self.triangles, &self.surfaces)
                == (&other.vertices, &other.triangles, &other.surfaces)
    }
}

impl Mesh {
    /// A mesh with one plain surface. Each triangle is three indices of `vertices`.
    pub fn new(vertices: Vec<Vertex>, triangles: Vec<[u32; 3]>) -> Result<Self, EffectError> {
        Self::with_surfaces(vertices, vec![(triangles, Surface::default())])
    }

    /// A mesh whose triangles come in lists, each with its own surface.
    pub fn with_surfaces(
        vertices: Vec<Vertex>,
        lists: Vec<(Vec<[u32; 3]>, Surface)>,
    ) -> Result<Self, EffectError> {
        Ok(Self::assemble(vertices, lists)
            .map_err(|cause| Fault::new(format!("a mesh: {cause}")))?)
    }

    /// The error completes "cannot read this mesh: …".
    fn assemble(
        vertices: Vec<Vertex>,
        lists: Vec<(Vec<[u32; 3]>, Surface)>,
    ) -> Result<Self, String> {
        let (triangles, surfaces, textures, bounds, files) = Default::default();
        let mut mesh = Self { vertices, triangles, surfaces, textures, bounds, files };
        for (triangles, surface) in lists.into_iter().filter(|list| !list.0.is_empty()) {
            mesh.triangles.extend(triangles);
            mesh.textures.push(surface.texture.clone().map(Texture::Pixels));
            mesh.surfaces.push((mesh.triangles.len(), surface));
        }
        mesh.check()?;
        mesh.mend_normals();
        mesh.bounds = bounds_of(mesh.vertices.iter().map(|vertex| vertex.position));
        Ok(mesh)
    }

    fn check(&self) -> Result<(), String> {
        check_size(self.vertices.len() as u64, self.triangles.len() as u64)?;
        let (surfaces, most) = (self.surfaces.len(), limits::MESH_SURFACES);
        if surfaces > most {
            return Err(format!("it has {surfaces} kinds of surface, and the limit is {most}"));
        }
        let count = self.vertices.len();
        if let Some(index) = self.triangles.iter().flatten().find(|&&it| it as usize >= count) {
            return Err(format!("a triangle names vertex {index}, and there are {count}"));
        }
        let (far, bright) = (limits::MAGNITUDE as f32, limits::LIGHT as f32);
        let is_sound = |vertex: &Vertex| {
            vertex.position.abs().cmple(Vec3::splat(far)).all()
                && vertex.uv.is_finite()
                && vertex.color.clamp(Vec4::ZERO, Vec4::splat(bright)) == vertex.color
        };
        self.vertices.iter().find(|vertex| !is_sound(vertex)).map_or(Ok(()), |vertex| {
            let Vertex { position, uv, color, .. } = vertex;
            Err(format!("a vertex is out of range: at {position}, with UV {uv} and colour {color}"))
        })
    }

    /// Gives every vertex a unit normal. One that has none is copied for each way that its triangles
    /// face, and one that no triangle has is dropped.
    fn mend_normals(&mut self) {
        let given = std::mem::take(&mut self.vertices);
        let mut latest = vec![None::<u32>; given.len()];
        for triangle in &mut self.triangles {
            let [a, b, c] = triangle.map(|index| given[index as usize].position.as_dvec3());
            let face = (b - a).cross(c - a).normalize_or(glam::DVec3::Y).as_vec3();
            for index in triangle {
                let (vertex, copy) = (given[*index as usize], &mut latest[*index as usize]);
                let normal = vertex.normal.normalize_or(face);
                let fits = |&it: &u32| self.vertices[it as usize].normal.abs_diff_eq(normal, 1e-4);
                *index = *copy.insert(copy.filter(fits).unwrap_or_else(|| {
                    self.vertices.push(Vertex { normal, ..vertex });
                    self.vertices.len() as u32 - 1
                }));
            }
        }
    }

    /// Each has a unit normal. They are in the order in which the triangles first name them.
    pub fn vertices(&self) -> &[Vertex] {
        &self.vertices
    }

    /// At least one.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// Each surface, with its range of the triangles.
    pub fn surfaces(&self) -> impl Iterator<Item = (Range<usize>, &Surface)> {
        let starts = std::iter::once(0).chain(self.surfaces.iter().map(|(end, _)| *end));
        starts.zip(&self.surfaces).map(|(start, (end, surface))| (start..*end, surface))
    }

    /// The least and the greatest corner of the box around it.
    pub fn bounds(&self) -> [Vec3; 2] {
        self.bounds
    }

    /// Those of the surfaces that have one, each with its surface and that one's index.
    pub(super) fn textures(&self) -> impl Iterator<Item = (usize, &Surface, &Texture)> {
        let all = self.surfaces.iter().zip(&self.textures).enumerate();
        all.filter_map(|(index, ((_, surface), texture))| Some((index, surface, texture.as_ref()?)))
    }

    /// The point of a triangle with these barycentric `weights`. Its colour includes the texture's.
    ///
    /// # Panics
    ///
    /// If there is no such triangle.
    pub fn point(&self, triangle: usize, weights: Vec3) -> Vertex {
        let [a, b, c] = self.triangles[triangle].map(|index| self.vertices[index as usize]);
        let Vec3 { x, y, z } = weights;
        let (_, surface) = &self.surfaces[self.surfaces.partition_point(|it| it.0 <= triangle)];
        let uv = a.uv * x + b.uv * y + c.uv * z;
        Vertex {
            position: a.position * x + b.position * y + c.position * z,
            normal: (a.normal * x + b.normal * y + c.normal * z).normalize_or(a.normal),
            uv,
            color: (a.color * x + b.color * y + c.color * z) * surface.color_at(uv),
        }
    }
}

/// The least and the greatest corner of the box around some points.
pub(super) fn bounds_of(points: impl Iterator<Item = Vec3>) -> [Vec3; 2] {
    points.fold([Vec3::MAX, Vec3::MIN], |[min, max], it| [min.min(it), max.max(it)])
}

fn check_size(vertices: u64, triangles: u64) -> Result<(), String> {
    let most = limits::MESH_SIZE as u64;
    match [(triangles, "triangles"), (vertices, "vertices")].iter().find(|it| it.0 > most) {
        Some((count, what)) => Err(format!("it has {count} {what}, and the limit is {most}")),
        None if triangles == 0 => Err("it has no triangles".into()),
        None => Ok(()),
    }
}
