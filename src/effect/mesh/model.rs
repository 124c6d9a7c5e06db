//! Where a mesh comes from.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use glam::Vec3;
use serde::{Deserialize, Deserializer, de::Error};

#[cfg(feature = "gltf")]
use super::gltf;
use super::{LentMesh, Mesh, Solid};
use crate::effect::{EffectError, UnknownName, disk, error::Fault};

#[cfg(not(feature = "gltf"))]
mod gltf {
    use super::{Fault, Mesh, Path, disk};

    pub fn read(path: &Path) -> Result<Mesh, Fault> {
        Err(disk::unreadable(path, "this build reads no glTF files")
            .help("turn on the `gltf` feature of `motes`, or supply `Model::Mesh`"))
    }
}

/// Where a mesh comes from.
#[derive(Clone, Debug, PartialEq)]
pub enum Model {
    /// One that is built in.
    Solid(Solid),
    /// A `.glb` or `.gltf` file: all the triangles of its scene.
    File(PathBuf),
    /// A file as it was when it was read, which is how [`Effect::load`](crate::Effect::load)
    /// leaves each one.
    Read(PathBuf, Arc<Mesh>),
    /// The host's own vertices.
    Mesh(Arc<Mesh>),
    /// The host's own buffers on the GPU, which only an emitter's `mesh` can take.
    Lent(LentMesh),
}

/// The meshes that have been read for one effect, by their paths.
pub(in crate::effect) type Library = HashMap<PathBuf, Arc<Mesh>>;

impl Model {
    /// Reads or generates the mesh. Fails for a [lent](Self::Lent) one, whose vertices only the GPU has.
    pub fn load(&self) -> Result<Arc<Mesh>, EffectError> {
        Ok(self.mesh()?)
    }

    /// The file that it comes from, if any, and once that has been read, the files that it names.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let (own, named) = match self {
            Self::File(path) => (Some(path), &[][..]),
            Self::Read(path, mesh) => (Some(path), &mesh.files[..]),
            _ => (None, &[][..]),
        };
        own.into_iter().chain(named).map(PathBuf::as_path)
    }

    pub(in crate::effect) fn mesh(&self) -> Result<Arc<Mesh>, Fault> {
        Ok(match self {
            Self::Solid(solid) => solid.mesh(),
            Self::File(path) => Arc::new(gltf::read(path)?),
            Self::Read(_, mesh) | Self::Mesh(mesh) => mesh.clone(),
            Self::Lent(_) => {
                return Err(Fault::new("a lent mesh has its vertices on the GPU alone"));
            }
        })
    }

    /// The mesh, unless it is yet to be read, or is lent.
    pub(crate) fn held(&self) -> Option<&Mesh> {
        match self {
            Self::Solid(solid) => Some(solid.kept()),
            Self::Read(_, mesh) | Self::Mesh(mesh) => Some(mesh),
            Self::File(_) | Self::Lent(_) => None,
        }
    }

    /// The corners of the box around it, once it has been read.
    pub(crate) fn bounds(&self) -> [Vec3; 2] {
        match self {
            Self::Lent(mesh) => mesh.bounds,
            _ => self.held().map(Mesh::bounds).unwrap_or_default(),
        }
    }

    /// Reads a file whose path is relative to `base_dir`, unless `library` has it, and keeps the mesh.
    pub(in crate::effect) fn read(
        &mut self,
        base_dir: &Path,
        library: &mut Library,
    ) -> Result<(), Fault> {
        let Self::File(path) = self else { return Ok(()) };
        let path = disk::resolve(base_dir, path);
        if !library.contains_key(&path) {
            library.insert(path.clone(), Arc::new(gltf::read(&path)?));
        }
        *self = Self::Read(path.clone(), library[&path].clone());
        Ok(())
    }
}

impl From<Solid> for Model {
    fn from(solid: Solid) -> Self {
        Self::Solid(solid)
    }
}

impl From<Mesh> for Model {
    fn from(mesh: Mesh) -> Self {
        Self::Mesh(Arc::new(mesh))
    }
}

impl<'de> Deserialize<'de> for Model {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let text = String::deserialize(input)?;
        let path = disk::parse_path(&text)?;
        // As with textures, a bare word is never a file.
        if text.contains(['.', '/', '\\']) {
            return Ok(Self::File(path));
        }
        let unknown = |unknown: UnknownName| Error::custom(unknown.or_file());
        text.parse().map(Self::Solid).map_err(unknown)
    }
}
