//! A texture whose pixels stay in the host's own image.

use glam::UVec2;

/// An image that the host has on the GPU. [`HostImage::lend`](crate::HostImage::lend) makes one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lent {
    /// Its view and its layout, as Vulkan numbers them.
    pub(crate) view: u64,
    pub(crate) layout: i32,
    pub(crate) size: UVec2,
    pub(crate) mip_levels: u32,
    pub(crate) premultiplied: bool,
    pub(crate) peak: f32,
}
