//! A mesh whose vertices stay in the host's own buffers.

use glam::Vec3;

/// A mesh that the host has on the GPU. [`HostMesh::lend`](crate::HostMesh::lend) makes one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LentMesh {
    /// The buffer as Vulkan numbers it, and the offset and the size of the bytes to bind.
    pub(crate) vertices: [u64; 3],
    /// In floats.
    pub(crate) stride: u32,
    /// Of the first position, normal, UV and colour, in floats from the bytes that are bound.
    pub(crate) offsets: [Option<u32>; 4],
    /// The buffer as Vulkan numbers it.
    pub(crate) indices: u64,
    /// A draw starts here, since lavapipe 22 ignores a binding's offset in an indirect one.
    pub(crate) first_index: u32,
    pub(crate) index_type: i32,
    pub(crate) index_count: u32,
    pub(crate) bounds: [Vec3; 2],
    pub(crate) two_sided: bool,
}
