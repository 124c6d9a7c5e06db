//! A host's own vertex and index buffers as the mesh of some particles.

use ash::vk::{self, Handle};
use glam::Vec3;

use crate::{
    effect::{LentMesh, Model, limits},
    error::{Result, require},
};

/// A triangle list that the host has on the GPU, for particles to show as it is from frame to frame.
///
/// Its vertices are interleaved 32-bit floats, and its triangles are anticlockwise from the front.
/// Offsets are in bytes, and are multiples of 4.
#[derive(Clone, Copy, Debug)]
pub struct HostMesh {
    /// It has `STORAGE_BUFFER` usage.
    pub vertices: vk::Buffer,
    /// Where the first vertex starts.
    pub vertex_offset: u64,
    /// How many there are.
    pub vertex_count: u32,
    /// The bytes from each to the next.
    pub stride: u32,
    /// Where within a vertex its three floats of position are.
    pub position: u32,
    /// Likewise three floats. `lighting` needs them.
    pub normal: Option<u32>,
    /// Two floats, from the top left of the emitter's `texture`, which repeats.
    pub uv: Option<u32>,
    /// Four floats: linear, with straight alpha.
    pub color: Option<u32>,
    /// It has `INDEX_BUFFER` usage.
    pub indices: vk::Buffer,
    /// Where the first index starts.
    pub index_offset: u64,
    /// Three for each triangle.
    pub index_count: u32,
    /// `UINT16` or `UINT32`.
    pub index_type: vk::IndexType,
    /// The least and the greatest corner of a box around it. Particles are culled by this.
    pub bounds: [Vec3; 2],
    /// Whether it is seen from behind too.
    pub two_sided: bool,
}

impl HostMesh {
    /// Packed positions alone and 32-bit indices, each from the start of its buffer.
    pub fn new(
        (vertices, vertex_count): (vk::Buffer, u32),
        (indices, index_count): (vk::Buffer, u32),
        bounds: [Vec3; 2],
    ) -> Self {
        Self {
            vertices,
            vertex_offset: 0,
            vertex_count,
            stride: 12,
            position: 0,
            normal: None,
            uv: None,
            color: None,
            indices,
            index_offset: 0,
            index_count,
            index_type: vk::IndexType::UINT32,
            bounds,
            two_sided: false,
        }
    }

    /// A model for an emitter's `mesh`.
    ///
    /// # Safety
    ///
    /// The fields are true of the buffers, which belong to the device of every system that is given
    /// the model, and each index is below `vertex_count`. From when an effect with the model is added
    /// until it has been removed, and every frame recorded by then has finished, the buffers are alive.
    /// While Motes' draws in those frames run, nothing writes them, and what was written is visible
    /// to vertex shaders and to the reading of indices.
    pub unsafe fn lend(self) -> Result<Model> {
        /// The most that any device asks of a binding's offset, and the least that it lets one span.
        const ALIGNMENT: u64 = 256;
        const MOST_BYTES: u64 = 1 << 27;

        let Self { vertex_offset, stride, index_offset, index_count, bounds, .. } = self;
        require(
            !self.vertices.is_null() && !self.indices.is_null(),
            "a lent mesh needs two buffers",
        )?;
        let index_bytes = match self.index_type {
            vk::IndexType::UINT16 => Some(2),
            vk::IndexType::UINT32 => Some(4),
            _ => None,
        };
        require(
            index_bytes.is_some_and(|bytes| index_offset % bytes == 0),
            "a lent mesh's indices must be `UINT16` or `UINT32`, at a multiple of their size",
        )?;
        let first_index = index_offset / index_bytes.unwrap_or(1);
        require(first_index < 1 << 31, "a lent mesh's indices must start within the first 2³¹")?;
        require(
            index_count % 3 == 0 && (1..=limits::MESH_SIZE).contains(&(index_count as usize / 3)),
            &format!(
                "a lent mesh must have three indices for each of 1 to {} triangles",
                limits::MESH_SIZE
            ),
        )?;
        let offsets = [Some(self.position), self.normal, self.uv, self.color];
        let fits = |(offset, floats): (Option<u32>, u32)| {
            offset.is_none_or(|at| at % 4 == 0 && at.saturating_add(4 * floats) <= stride)
        };
        require(
            vertex_offset % 4 == 0
                && stride % 4 == 0
                && offsets.into_iter().zip([3, 3, 2, 4]).all(fits),
            "a lent mesh's offsets and stride must be multiples of 4, with each attribute within the stride",
        )?;
        let lead = vertex_offset % ALIGNMENT;
        let bytes = lead + u64::from(self.vertex_count) * u64::from(stride);
        require(
            self.vertex_count > 0 && bytes <= MOST_BYTES,
            "a lent mesh must have vertices, in under 128 MiB",
        )?;
        let far = Vec3::splat(limits::MAGNITUDE as f32);
        require(
            [-far, bounds[0], bounds[1], far]
                .array_windows()
                .all(|[low, high]| low.cmple(*high).all()),
            "a lent mesh's `bounds` must be its least corner and then its greatest, within 10⁶ m",
        )?;
        Ok(Model::Lent(LentMesh {
            vertices: [self.vertices.as_raw(), vertex_offset - lead, bytes],
            stride: stride / 4,
            offsets: offsets.map(|offset| offset.map(|at| (lead as u32 + at) / 4)),
            indices: self.indices.as_raw(),
            first_index: first_index as u32,
            index_type: self.index_type.as_raw(),
            index_count,
            bounds,
            two_sided: self.two_sided,
        }))
    }
}
