//! Fields: distances, heights or vectors on a grid, for colliders and forces.

mod bake;
mod fga;
mod grid;
#[cfg(test)]
mod tests;
mod vf;

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use glam::{Quat, Vec3};
use serde::{Deserialize, Deserializer};

pub use self::{
    bake::Interior,
    grid::{FieldKind, Grid},
};
use super::{Collider, Effect, EffectError, Emitter, Force, disk, error::Fault, keyframes, limits};

/// Where a field's samples come from.
#[derive(Clone, Debug, PartialEq)]
pub enum FieldSource {
    /// A `.vf` file, an `.fga` file of vectors, or an image of heights.
    File(PathBuf),
    /// A file as it was when it was read, which is how [`Effect::load`] leaves each one.
    Read(PathBuf, Arc<Grid>),
    /// The host's own samples.
    Grid(Arc<Grid>),
}

impl FieldSource {
    fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) | Self::Read(path, _) => Some(path),
            Self::Grid(_) => None,
        }
    }

    fn grid(&self) -> Option<&Arc<Grid>> {
        match self {
            Self::File(_) => None,
            Self::Read(_, grid) | Self::Grid(grid) => Some(grid),
        }
    }
}

impl From<Grid> for FieldSource {
    fn from(grid: Grid) -> Self {
        Self::Grid(Arc::new(grid))
    }
}

impl<'de> Deserialize<'de> for FieldSource {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        disk::deserialize_path(input).map(Self::File)
    }
}

/// The keys that every force or collider with a field has.
#[derive(Clone, Copy)]
pub(crate) struct FieldKeys<'a> {
    /// Without one, the field is the host's.
    pub file: Option<&'a FieldSource>,
    pub position: Vec3,
    pub rotation: Vec3,
    pub size: Option<Vec3>,
}

/// A grid, and where its box lies in the effect.
pub(crate) struct PlacedGrid<'a> {
    pub grid: &'a Arc<Grid>,
    pub centre: Vec3,
    pub rotation: Quat,
    pub size: Vec3,
}

impl<'a> FieldKeys<'a> {
    /// Of a field that is the effect's own, once it has been read.
    pub fn placed(self) -> Option<PlacedGrid<'a>> {
        let grid = self.file?.grid()?;
        let size = self.size.unwrap_or(grid.size);
        let turn = keyframes::rotation(self.rotation.as_dvec3().map(f64::to_radians)).as_quat();
        let rotation = turn * grid.rotation;
        let offset = grid.rotation.inverse() * grid.centre * (size / grid.size);
        Some(PlacedGrid { grid, centre: self.position + rotation * offset, rotation, size })
    }
}

impl Force {
    pub(crate) fn field(&self) -> Option<FieldKeys<'_>> {
        let Self::VectorField { ref file, position, rotation, size, .. } = *self else {
            return None;
        };
        Some(FieldKeys { file: file.as_ref(), position, rotation, size })
    }
}

impl Collider {
    pub(crate) fn field(&self) -> Option<FieldKeys<'_>> {
        let (Self::DistanceField { ref file, position, rotation, size }
        | Self::HeightField { ref file, position, rotation, size }) = *self
        else {
            return None;
        };
        Some(FieldKeys { file: file.as_ref(), position, rotation, size })
    }
}

impl Emitter {
    /// Those of its forces, and then of its colliders.
    pub(crate) fn fields(&self) -> impl Iterator<Item = FieldKeys<'_>> {
        let colliders = self.colliders.iter().filter_map(Collider::field);
        self.forces.iter().filter_map(Force::field).chain(colliders)
    }
}

/// The grids that have been read for one effect.
#[derive(Default)]
struct Library {
    files: HashMap<(PathBuf, FieldKind), Arc<Grid>>,
    counted: Vec<Arc<Grid>>,
}

impl Library {
    /// Leaves `size` stated, so that an instance's scale has something to multiply.
    fn read(
        &mut self,
        kind: FieldKind,
        (source, size): (&mut FieldSource, &mut Option<Vec3>),
        base_dir: &Path,
    ) -> Result<(), Fault> {
        let room = limits::FIELD_SAMPLES - self.counted.iter().map(|it| it.count()).sum::<u64>();
        if let FieldSource::File(path) = source {
            let key = (disk::resolve(base_dir, path), kind);
            if !self.files.contains_key(&key) {
                self.files.insert(key.clone(), Arc::new(Grid::read(&key.0, kind, room)?));
            }
            *source = FieldSource::Read(key.0.clone(), self.files[&key].clone());
        }
        let grid = source.grid().expect("it has just been read");
        if grid.kind() != kind {
            let (held, wanted) = (grid.kind().contents(), kind.contents());
            return Err(Fault::new(format!("the grid holds {held}, and not {wanted}")));
        }
        if !self.counted.iter().any(|known| Arc::ptr_eq(known, grid)) {
            grid::check_resolution(kind, grid.resolution(), room)
                .map_err(|cause| Fault::new(format!("a field: {cause}")))?;
            self.counted.push(grid.clone());
        }
        size.get_or_insert(grid.size);
        Ok(())
    }
}

impl Effect {
    /// The files from which its fields come, each once.
    pub fn field_files(&self) -> Vec<&Path> {
        let fields = self.emitters.iter().flat_map(Emitter::fields);
        disk::each_once(fields.filter_map(|field| field.file?.path()))
    }

    /// The effect with those files read, if it was built in Rust.
    pub(crate) fn with_fields_read(mut self) -> Result<Self, EffectError> {
        self.read_fields(Path::new(""), None)?;
        Ok(self)
    }

    /// Reads each such file once, unless an `earlier` effect has, and keeps its grid.
    pub(super) fn read_fields(
        &mut self,
        base_dir: &Path,
        earlier: Option<&Self>,
    ) -> Result<(), Fault> {
        let mut library = Library::default();
        for field in earlier.iter().flat_map(|it| &it.emitters).flat_map(Emitter::fields) {
            if let Some(FieldSource::Read(path, grid)) = field.file {
                library.files.insert((path.clone(), grid.kind()), grid.clone());
            }
        }
        for (index, emitter) in self.emitters.iter_mut().enumerate() {
            let mut read = |list, item, kind, keys| {
                library.read(kind, keys, base_dir).map_err(|fault| {
                    fault.under("file").under_item(list, item).under_item("emitter", index)
                })
            };
            for (item, force) in emitter.forces.iter_mut().enumerate() {
                if let Force::VectorField { file: Some(file), size, .. } = force {
                    read("forces", item, FieldKind::Vector, (file, size))?;
                }
            }
            for (item, collider) in emitter.colliders.iter_mut().enumerate() {
                match collider {
                    Collider::DistanceField { file: Some(file), size, .. } => {
                        read("colliders", item, FieldKind::Distance, (file, size))?;
                    }
                    Collider::HeightField { file: Some(file), size, .. } => {
                        read("colliders", item, FieldKind::Height, (file, size))?;
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }
}
