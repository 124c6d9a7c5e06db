//! A field's samples in memory.

use std::{
    fs::File,
    io::{BufRead, BufReader},
    path::Path,
};

use glam::{Quat, UVec3, Vec3, uvec3};

use super::{fga, vf};
use crate::effect::{EffectError, disk, error::Fault, identify::identify, limits, texture::decode};

/// What a field holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FieldKind {
    /// The distance to a solid, which is negative inside it.
    Distance,
    /// The height of the ground, as a share of the box's.
    Height,
    /// An acceleration.
    Vector,
}

impl FieldKind {
    /// The numbers in a sample.
    pub(super) fn width(self) -> usize {
        if self == Self::Vector { 3 } else { 1 }
    }

    pub(super) fn contents(self) -> &'static str {
        ["distances", "heights", "vectors"][self as usize]
    }

    /// The fewest samples along each axis.
    pub(crate) fn least(self) -> UVec3 {
        [UVec3::splat(2), uvec3(2, 1, 2), UVec3::ONE][self as usize]
    }

    /// How many cells span the box. Heights lie at their corners, and all else at their centres.
    pub(crate) fn cells(self, resolution: UVec3) -> Vec3 {
        (resolution - u32::from(self == Self::Height)).max(UVec3::ONE).as_vec3()
    }
}

/// A field's samples, and the box that they fill. X runs fastest, and Z slowest.
///
/// ```
/// use motes::{effect::{FieldKind, Grid}, glam::{Vec3, uvec3}};
///
/// let ramp = Grid::new(FieldKind::Height, uvec3(2, 1, 2), Vec3::ONE, vec![0.0, 1.0, 0.0, 1.0])?;
/// assert_eq!(ramp.at(uvec3(1, 0, 0)), [1.0]);
/// # Ok::<(), motes::effect::EffectError>(())
/// ```
#[derive(Debug)]
pub struct Grid {
    kind: FieldKind,
    resolution: UVec3,
    pub(super) values: Vec<f32>,
    pub(super) centre: Vec3,
    pub(super) rotation: Quat,
    pub(super) size: Vec3,
    /// The length of its longest vector, or else its greatest value.
    pub(crate) peak: f32,
}

impl PartialEq for Grid {
    fn eq(&self, other: &Self) -> bool {
        let header = |it: &Self| (it.kind, it.resolution, it.centre, it.rotation, it.size);
        // Emitters often share one large grid.
        std::ptr::eq(self, other) || (header(self) == header(other) && self.values == other.values)
    }
}

impl Grid {
    /// In a box of `size` metres about the origin. A vector is three of `values`, distances are in
    /// metres, and heights have one sample along Y.
    pub fn new(
        kind: FieldKind,
        resolution: UVec3,
        size: Vec3,
        values: Vec<f32>,
    ) -> Result<Self, EffectError> {
        let grid = Self::assemble(kind, resolution, (Vec3::ZERO, Quat::IDENTITY, size), values);
        Ok(grid.map_err(|cause| Fault::new(format!("a field: {cause}")))?)
    }

    /// Reads a `.vf` file, an `.fga` file of vectors, or an image of heights.
    pub fn load(path: impl AsRef<Path>, kind: FieldKind) -> Result<Self, EffectError> {
        Ok(Self::read(path.as_ref(), kind, limits::FIELD_SAMPLES)?)
    }

    /// The error completes "cannot read this field: …".
    pub(super) fn assemble(
        kind: FieldKind,
        resolution: UVec3,
        (centre, rotation, size): (Vec3, Quat, Vec3),
        values: Vec<f32>,
    ) -> Result<Self, String> {
        let needed = check_resolution(kind, resolution, limits::FIELD_SAMPLES)? * kind.width();
        if values.len() != needed {
            let count = values.len();
            return Err(format!("it has {count} numbers, and its resolution calls for {needed}"));
        }
        let far = limits::MAGNITUDE as f32;
        if let Some(value) = values.iter().find(|value| !(-far..=far).contains(*value)) {
            return Err(format!("one of its numbers is {value}, and the limit is {far}"));
        }
        let is_near = |it: Vec3| it.abs().cmple(Vec3::splat(far)).all();
        if !(size.cmpgt(Vec3::ZERO).all() && is_near(size) && is_near(centre)) {
            return Err(format!("its box is {size} m at {centre}, which is flat or too vast"));
        }
        let measure = |it: &[f32]| if let [x] = it { *x } else { Vec3::from_slice(it).length() };
        let peak = values.chunks(kind.width()).map(measure).fold(f32::MIN, f32::max);
        Ok(Self { kind, resolution, values, centre, rotation, size, peak })
    }

    /// Of up to `room` samples. The contents tell the format.
    pub(super) fn read(path: &Path, kind: FieldKind, room: u64) -> Result<Self, Fault> {
        let unreadable = |cause| disk::unreadable(path, cause);
        if kind == FieldKind::Height {
            let (width, depth) = decode::size(path)?;
            let resolution = uvec3(width, 1, depth);
            check_resolution(kind, resolution, room).map_err(unreadable)?;
            let unit = (Vec3::ZERO, Quat::IDENTITY, Vec3::ONE);
            return Self::assemble(kind, resolution, unit, decode::numbers(path)?)
                .map_err(unreadable);
        }
        let missing = |error| disk::missing(path, error);
        let mut input = BufReader::new(File::open(path).map_err(missing)?);
        let head = input.fill_buf().map_err(missing)?;
        if vf::starts(head) {
            return vf::read(input, kind, room).map_err(unreadable);
        }
        let (what, remedy) = match (fga::starts(head), head) {
            (true, _) if kind == FieldKind::Vector => {
                return fga::read(input, room).map_err(unreadable);
            }
            (true, _) => ("an FGA file, which holds vectors".into(), None),
            (_, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) => {
                ("UTF-16".into(), Some("save it as UTF-8 text"))
            }
            _ => identify(head).unwrap_or(("in no known format of field".into(), None)),
        };
        Err(unreadable(format!("it is {what}")).help(remedy.unwrap_or(match kind {
            FieldKind::Vector => "export the field as `.fga` or `.vf`",
            _ => "name a `.vf` file, which `motes sdf` bakes from a glTF mesh",
        })))
    }

    /// What it holds.
    pub fn kind(&self) -> FieldKind {
        self.kind
    }

    /// The samples along each axis.
    pub fn resolution(&self) -> UVec3 {
        self.resolution
    }

    /// All its numbers, in the order of an image's texels.
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// The middle of its box.
    pub fn centre(&self) -> Vec3 {
        self.centre
    }

    /// How its box is turned. Its vectors are along the box's axes.
    pub fn rotation(&self) -> Quat {
        self.rotation
    }

    /// The edges of its box, in metres.
    pub fn size(&self) -> Vec3 {
        self.size
    }

    /// The numbers of one sample.
    ///
    /// # Panics
    ///
    /// If there is no such sample.
    pub fn at(&self, place: UVec3) -> &[f32] {
        assert!(place.cmplt(self.resolution).all(), "{place} is outside the grid");
        &self.values[index(self.resolution, place) * self.kind.width()..][..self.kind.width()]
    }

    pub(super) fn count(&self) -> u64 {
        self.resolution.as_u64vec3().element_product()
    }
}

pub(super) fn index(resolution: UVec3, place: UVec3) -> usize {
    ((place.z * resolution.y + place.y) * resolution.x + place.x) as usize
}

/// Each sample's place, in order.
pub(super) fn places(UVec3 { x, y, z }: UVec3) -> impl Iterator<Item = UVec3> {
    (0..y * z)
        .map(move |line| uvec3(0, line % y, line / y))
        .flat_map(move |start| (0..x).map(move |x| start.with_x(x)))
}

/// Returns how many samples that is, if they fit in the `room` that an effect's other fields leave.
pub(super) fn check_resolution(
    kind: FieldKind,
    resolution: UVec3,
    room: u64,
) -> Result<usize, String> {
    let UVec3 { x, y, z } = resolution;
    let count = resolution.as_dvec3().element_product();
    if resolution.cmplt(kind.least()).any() || (kind == FieldKind::Height && y > 1) {
        let (what, least) = (kind.contents(), kind.least());
        return Err(format!("it is {x}×{y}×{z}, and the smallest grid of {what} is {least}"));
    }
    if count > room as f64 {
        let most = limits::FIELD_SAMPLES;
        return Err(format!(
            "it is {x}×{y}×{z}, and an effect's fields have at most {most} samples"
        ));
    }
    Ok(count as usize)
}
