//! Volume files, as github.com/peeweek/VectorFieldFile describes them. Version 1 has only a
//! resolution and samples; version 2 also says where its box is.
//!
//! They are left-handed, with +Y up. X is mirrored, as it is when Unity imports a mesh.

use std::io::{self, ErrorKind, Read, Write};

use glam::{Mat4, Quat, U16Vec3, UVec3, Vec3, Vec4};

use super::grid::{self, FieldKind, Grid};

const SCALARS: [u8; 4] = *b"VF_F";
const VECTORS: [u8; 4] = *b"VF_V";
const VERSION_2: [u8; 4] = *b"VF2X";

pub fn starts(head: &[u8]) -> bool {
    [SCALARS, VECTORS, VERSION_2].iter().any(|start| head.starts_with(start))
}

fn fill(input: &mut impl Read, bytes: &mut [u8]) -> Result<(), String> {
    input.read_exact(bytes).map_err(|error| match error.kind() {
        ErrorKind::UnexpectedEof => "it is cut short".into(),
        _ => error.to_string(),
    })
}

fn take<const N: usize>(input: &mut impl Read) -> Result<[u8; N], String> {
    let mut bytes = [0; N];
    fill(input, &mut bytes).map(|()| bytes)
}

fn floats(input: &mut impl Read, count: usize) -> Result<Vec<f32>, String> {
    let mut words = vec![[0; 4]; count];
    fill(input, words.as_flattened_mut())?;
    Ok(words.into_iter().map(f32::from_le_bytes).collect())
}

pub fn read(mut input: impl Read, kind: FieldKind, room: u64) -> Result<Grid, String> {
    let start = take(&mut input)?;
    let width = match start {
        SCALARS => 1,
        VECTORS => 3,
        _ => usize::from(take::<3>(&mut input)?[1]) + 1,
    };
    let channels = match (kind, width) {
        (FieldKind::Vector, 3 | 4) => 0..3,
        (FieldKind::Distance, 1 | 4) => width - 1..width,
        _ => {
            let held = if width == 3 { "vectors".into() } else { format!("{width} number(s)") };
            return Err(format!("its samples are {held}, and not {}", kind.contents()));
        }
    };
    let edges = bytemuck::cast::<_, [[u8; 2]; 3]>(take::<6>(&mut input)?).map(u16::from_le_bytes);
    let resolution = U16Vec3::from(edges).as_uvec3();
    let count = grid::check_resolution(kind, resolution, room)?;
    let place = if start == VERSION_2 {
        place_of(Mat4::from_cols_slice(&floats(&mut input, 16)?))?
    } else {
        (Vec3::ZERO, Quat::IDENTITY, resolution.as_vec3() / resolution.max_element() as f32)
    };
    let mut values = Vec::with_capacity(count * kind.width());
    for _ in 0..resolution.y * resolution.z {
        let line = floats(&mut input, resolution.x as usize * width)?;
        mirrored(&line, resolution, width)
            .for_each(|it| values.extend(it[channels.clone()].iter().copied()));
    }
    if kind == FieldKind::Vector {
        values.iter_mut().step_by(3).for_each(|x| *x = -*x);
    } else if start == SCALARS
        && let Some(slope) = slope_at_surface(&values, resolution, place.2)
        && !(0.8..1.25).contains(&slope)
    {
        // Unity's unit is the longest edge, but other bakers have their own, and the file does not say.
        values.iter_mut().for_each(|value| *value /= slope);
    }
    Grid::assemble(kind, resolution, place, values)
}

/// The samples, with each line along X turned about.
fn mirrored(values: &[f32], resolution: UVec3, width: usize) -> impl Iterator<Item = &[f32]> {
    values.chunks(resolution.x as usize * width).flat_map(move |line| line.rchunks(width))
}

fn in_mirror(transform: Mat4) -> Mat4 {
    let mirror = Mat4::from_scale(Vec3::new(-1.0, 1.0, 1.0));
    mirror * transform * mirror
}

/// The centre, rotation and size of the box that `transform` makes of a unit cube.
fn place_of(transform: Mat4) -> Result<(Vec3, Quat, Vec3), String> {
    // The format's description can be read either way.
    let is_by_columns = transform.row(3) == Vec4::W;
    let transform = in_mirror(if is_by_columns { transform } else { transform.transpose() });
    let (size, rotation, centre) = transform.to_scale_rotation_translation();
    let rigid = Mat4::from_scale_rotation_translation(size, rotation, centre);
    if !(size.min_element() > 0.0 && rigid.abs_diff_eq(transform, 1e-3 * size.max_element())) {
        return Err("its transform shears, mirrors or flattens it".into());
    }
    Ok((centre, rotation.normalize(), size))
}

/// The median length of the gradient where the sign changes, which is 1 if the values are metres.
fn slope_at_surface(values: &[f32], resolution: UVec3, size: Vec3) -> Option<f32> {
    let (at, cell) = (|place| values[grid::index(resolution, place)], size / resolution.as_vec3());
    let slope = |place: UVec3| {
        let (here, next) = (at(place), Vec3::from(UVec3::AXES.map(|axis| at(place + axis))));
        (next * here).cmplt(Vec3::ZERO).any().then(|| ((next - here) / cell).length())
    };
    let mut slopes = Vec::from_iter(grid::places(resolution - 1).filter_map(slope));
    let middle = slopes.len().checked_sub(1)? / 2;
    Some(*slopes.select_nth_unstable_by(middle, f32::total_cmp).1)
}

impl Grid {
    /// Writes distances or vectors as a `.vf` file of version 2, which keeps the place of the box.
    pub fn write_vf(&self, mut output: impl Write) -> io::Result<()> {
        let refusal = |why| io::Error::new(ErrorKind::InvalidInput, why);
        let (kind, resolution) = (self.kind(), self.resolution());
        // The minor version, the type of a sample, and its use.
        let traits = match kind {
            FieldKind::Distance => [0, 0, 1],
            FieldKind::Vector => [0, 2, 2],
            FieldKind::Height => return Err(refusal("a `.vf` file cannot hold heights")),
        };
        let edges = U16Vec3::try_from(resolution).map_err(|_| refusal("the grid is too long"))?;
        output.write_all(&VERSION_2)?;
        output.write_all(&traits)?;
        output.write_all(edges.to_array().map(u16::to_le_bytes).as_flattened())?;
        let transform =
            Mat4::from_scale_rotation_translation(self.size, self.rotation, self.centre);
        let signs = if kind == FieldKind::Vector { [-1.0, 1.0, 1.0] } else { [1.0; 3] };
        let samples = mirrored(&self.values, resolution, kind.width());
        let numbers = samples.flat_map(|it| it.iter().zip(signs).map(|(value, sign)| value * sign));
        (in_mirror(transform).to_cols_array().into_iter().chain(numbers))
            .try_for_each(|number| output.write_all(&number.to_le_bytes()))
    }
}
