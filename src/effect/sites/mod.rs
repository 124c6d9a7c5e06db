//! Shapes that are made of data: meshes, images and clouds of points, each with its colours.

mod cloud;
#[cfg(feature = "ply")]
mod ply;
mod sweep;
#[cfg(all(test, feature = "ply", feature = "images"))]
mod tests;

use std::{collections::HashMap, path::Path, sync::Arc};

use glam::{UVec2, Vec2, Vec3};
use serde::{Deserialize, Deserializer};

pub use self::{
    cloud::{PointCloud, Scan},
    sweep::Sweep,
};
use super::{
    Alpha, Effect, EffectError, Encoding, Image, ImageFile, Mesh, Model, Shape, Solid, Texture,
    disk, error::Fault, file::Plain, limits, mesh::Library,
};

/// What such a shape holds, once it has been read.
#[derive(Clone, PartialEq)]
pub enum Sites {
    Mesh(Arc<Mesh>),
    /// With its `size`.
    Image(Arc<Image>, Option<Vec2>),
    Cloud(Arc<PointCloud>),
}

impl Sites {
    /// The edge of the squares of pixels that an image is taken in.
    pub fn block(image: &Image) -> u32 {
        image.size().max_element().div_ceil(limits::SITE_EDGE)
    }

    /// What it counts against [`limits::SITES`].
    fn count(&self) -> usize {
        let area = |size: UVec2| size.element_product() as usize;
        match self {
            Self::Mesh(mesh) => {
                let textures = mesh.surfaces().filter_map(|(_, it)| it.texture.as_ref());
                let texels: usize = textures.map(|image| area(image.size())).sum();
                mesh.vertices().len() + mesh.triangles().len() + texels / 4
            }
            Self::Image(image, _) => area(image.size() / Self::block(image)),
            Self::Cloud(cloud) => cloud.positions().len(),
        }
    }

    fn check(&self) -> Result<(), Fault> {
        match self {
            Self::Mesh(mesh) if !mesh.triangles().iter().any(|&it| area(mesh, it) > 0.0) => {
                Err(Fault::new("the mesh has no area").help("give it a triangle that is not flat"))
            }
            Self::Image(image, _) if image.iter().all(|pixel| pixel.w == 0.0) => {
                Err(Fault::new("the image is wholly transparent")
                    .help(r#"for a picture whose alpha means nothing, add `alpha = "opaque"`"#))
            }
            _ => Ok(()),
        }
    }

    fn has_colors(&self) -> bool {
        match self {
            Self::Mesh(mesh) => {
                mesh.surfaces().any(|(_, surface)| surface.texture.is_some())
                    || mesh.vertices().iter().any(|it| it.color.truncate() != Vec3::ONE)
            }
            Self::Image(image, _) => {
                image.iter().any(|it| it.w > 0.0 && it.truncate() != Vec3::ONE)
            }
            Self::Cloud(cloud) => !cloud.colors().is_empty(),
        }
    }
}

fn area(mesh: &Mesh, triangle: [u32; 3]) -> f64 {
    area_between(triangle.map(|index| mesh.vertices()[index as usize].position))
}

pub fn area_between(corners: [Vec3; 3]) -> f64 {
    let [a, b, c] = corners.map(Vec3::as_dvec3);
    0.5 * (b - a).cross(c - a).length()
}

impl Shape {
    /// Whether it is made of data, be that the host's.
    pub(crate) fn has_sites(&self) -> bool {
        matches!(self, Self::Mesh(_) | Self::Image { .. } | Self::Cloud(_) | Self::Vertices { .. })
    }

    /// Its data, if it has any of its own and that has been [read](Effect::read_shapes).
    pub(crate) fn sites(&self) -> Option<Sites> {
        match self {
            Self::Mesh(Model::File(_)) | Self::Image { texture: Texture::File(_), .. } => None,
            Self::Mesh(model) => model.mesh().ok().map(Sites::Mesh),
            Self::Image { texture, size } => Some(Sites::Image(texture.load().ok()?, *size)),
            Self::Cloud(Scan::Read(_, cloud) | Scan::Cloud(cloud)) => {
                Some(Sites::Cloud(cloud.clone()))
            }
            _ => None,
        }
    }

    /// Whether it gives its particles any colour but white.
    pub(crate) fn has_colors(&self) -> bool {
        matches!(self, Self::Vertices { colors: true })
            || self.sites().is_some_and(|it| it.has_colors())
    }

    /// Lets go of its data, and stays the same kind.
    pub(crate) fn forget_data(&mut self) {
        match self {
            Self::Points(points) => *points = vec![points[0]],
            Self::Mesh(model) => *model = Solid::Cube.into(),
            Self::Image { texture, .. } => *texture = Texture::Square,
            Self::Cloud(scan) => *scan = Scan::File(Default::default()),
            _ => {}
        }
    }
}

/// The files that have been read for one effect's shapes.
#[derive(Default)]
struct Shelf {
    meshes: Library,
    images: HashMap<ImageFile, Arc<Image>>,
    clouds: cloud::Library,
    /// Emitters share a table if these are the same.
    tables: Vec<(Sites, Option<Sweep>)>,
    count: usize,
}

impl Shelf {
    fn read(&mut self, shape: &mut Shape, sweep: Option<Sweep>, base: &Path) -> Result<(), Fault> {
        match shape {
            Shape::Mesh(model) => model.read(base, &mut self.meshes)?,
            Shape::Cloud(scan) => scan.read(base, &mut self.clouds, limits::SITES - self.count)?,
            Shape::Image { texture, .. } => self.read_image(texture, base)?,
            _ => {}
        }
        let Some(table) = shape.sites().map(|sites| (sites, sweep)) else { return Ok(()) };
        if !self.tables.contains(&table) {
            table.0.check()?;
            self.count += table.0.count();
            self.tables.push(table);
        }
        let (count, most) = (self.count, limits::SITES);
        if count > most {
            let message = format!("the shapes reach {count} points, and the limit is {most}");
            return Err(Fault::new(message).help("use fewer or smaller ones"));
        }
        Ok(())
    }

    fn read_image(&mut self, texture: &mut Texture, base: &Path) -> Result<(), Fault> {
        let Texture::File(file) = texture else { return texture.colors().map(drop) };
        file.path = disk::resolve(base, &file.path);
        let file = file.clone();
        let image = self.images.get(&file).cloned().map_or_else(|| texture.colors(), Ok)?;
        self.images.insert(file.clone(), image.clone());
        *texture = Texture::Decoded(file, image);
        Ok(())
    }
}

impl Effect {
    /// The files from which its shapes come, each once.
    pub fn shape_files(&self) -> Vec<&Path> {
        let mut files = Vec::new();
        for emitter in &self.emitters {
            match &emitter.shape {
                Shape::Mesh(model) => files.extend(model.files()),
                Shape::Image { texture, .. } => files.extend(texture.path()),
                Shape::Cloud(Scan::File(path) | Scan::Read(path, _)) => files.push(path),
                _ => {}
            }
        }
        disk::each_once(files)
    }

    /// The effect with those files read, if it was built in Rust.
    pub(crate) fn with_shapes_read(mut self) -> Result<Self, EffectError> {
        self.read_shapes(Path::new(""))?;
        Ok(self)
    }

    /// Reads each such file once, and keeps what it holds.
    pub(super) fn read_shapes(&mut self, base_dir: &Path) -> Result<(), Fault> {
        let mut shelf = Shelf::default();
        self.emitters.iter_mut().enumerate().try_for_each(|(index, emitter)| {
            let read = shelf.read(&mut emitter.shape, emitter.sweep, base_dir);
            read.map_err(|fault| fault.under("shape").under_item("emitter", index))
        })
    }
}

/// The keys of an `image` shape.
#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(super) struct ImageKeys {
    /// A path, or a built-in texture.
    file: Texture,
    /// Its width and height in metres. Without it, the longer edge is 1 m.
    size: Option<Plain<Vec2>>,
    /// Overrides what the file states.
    encoding: Option<Encoding>,
    /// Overrides what the file states.
    alpha: Option<Alpha>,
}

pub(super) fn image<'de, D: Deserializer<'de>>(
    input: D,
) -> Result<(Texture, Option<Vec2>), D::Error> {
    let ImageKeys { file: mut texture, size, encoding, alpha } = ImageKeys::deserialize(input)?;
    if let Texture::File(file) = &mut texture {
        (file.encoding, file.alpha) = (encoding.or(file.encoding), alpha.or(file.alpha));
    }
    Ok((texture, size.map(|size| size.0)))
}
