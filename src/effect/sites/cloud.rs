//! Clouds of points, and where they come from.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use glam::Vec3;
use serde::{Deserialize, Deserializer};

#[cfg(feature = "ply")]
use super::ply;
use crate::effect::{EffectError, disk, error::Fault, limits, mesh::bounds_of};

#[cfg(not(feature = "ply"))]
mod ply {
    use super::{Fault, Path, PointCloud, disk};

    pub fn read(path: &Path, _most: usize) -> Result<PointCloud, Fault> {
        Err(disk::unreadable(path, "this build reads no PLY files")
            .help("turn on the `ply` feature of `motes`, or supply `Scan::Cloud`"))
    }
}

/// Points, which may have normals and colours.
#[derive(Debug)]
pub struct PointCloud {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    colors: Vec<Vec3>,
    bounds: [Vec3; 2],
}

impl PartialEq for PointCloud {
    fn eq(&self, other: &Self) -> bool {
        // Emitters often share one large cloud.
        std::ptr::eq(self, other)
            || (&self.positions, &self.normals, &self.colors)
                == (&other.positions, &other.normals, &other.colors)
    }
}

impl PointCloud {
    /// `normals` and `colors`, which are linear, are each empty or as long as `positions`.
    pub fn new(
        positions: Vec<Vec3>,
        normals: Vec<Vec3>,
        colors: Vec<Vec3>,
    ) -> Result<Self, EffectError> {
        let cloud = Self::assemble(positions, normals, colors);
        Ok(cloud.map_err(|cause| Fault::new(format!("a cloud of points: {cause}")))?)
    }

    /// The error completes "cannot read this cloud: …".
    pub(super) fn assemble(
        positions: Vec<Vec3>,
        mut normals: Vec<Vec3>,
        mut colors: Vec<Vec3>,
    ) -> Result<Self, String> {
        let (count, far) = (positions.len(), limits::MAGNITUDE as f32);
        if count == 0 {
            return Err("it has no points".into());
        }
        if [&normals, &colors].iter().any(|list| ![0, count].contains(&list.len())) {
            return Err(format!("it has {count} points, but not as many normals or colours"));
        }
        if let Some(point) = positions.iter().find(|it| !it.abs().cmple(Vec3::splat(far)).all()) {
            return Err(format!("a point is at {point}, so move it within {far} m of the origin"));
        }
        normals.iter_mut().for_each(|normal| *normal = normal.normalize_or_zero());
        colors.iter_mut().for_each(|it| *it = Vec3::select(it.cmpgt(Vec3::ZERO), *it, Vec3::ZERO));
        Ok(Self { bounds: bounds_of(positions.iter().copied()), positions, normals, colors })
    }

    /// The least and the greatest corner of the box around it.
    pub(crate) fn bounds(&self) -> [Vec3; 2] {
        self.bounds
    }

    /// In metres. There is at least one.
    pub fn positions(&self) -> &[Vec3] {
        &self.positions
    }

    /// None, or one for each point: a unit vector, or zero.
    pub fn normals(&self) -> &[Vec3] {
        &self.normals
    }

    /// None, or one for each point, in linear light.
    pub fn colors(&self) -> &[Vec3] {
        &self.colors
    }
}

/// Where a cloud of points comes from.
#[derive(Clone, Debug, PartialEq)]
pub enum Scan {
    /// The vertices of a PLY file.
    File(PathBuf),
    /// A file as it was when it was read, which is how [`Effect::load`](crate::Effect::load)
    /// leaves each one.
    Read(PathBuf, Arc<PointCloud>),
    /// The host's own points.
    Cloud(Arc<PointCloud>),
}

pub(super) type Library = HashMap<PathBuf, Arc<PointCloud>>;

impl Scan {
    /// Reads a file of up to `most` points, unless `library` has it, and keeps the cloud.
    pub(super) fn read(
        &mut self,
        base_dir: &Path,
        library: &mut Library,
        most: usize,
    ) -> Result<(), Fault> {
        let Self::File(path) = self else { return Ok(()) };
        let path = disk::resolve(base_dir, path);
        if !library.contains_key(&path) {
            library.insert(path.clone(), Arc::new(ply::read(&path, most)?));
        }
        *self = Self::Read(path.clone(), library[&path].clone());
        Ok(())
    }
}

impl<'de> Deserialize<'de> for Scan {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        disk::deserialize_path(input).map(Self::File)
    }
}
