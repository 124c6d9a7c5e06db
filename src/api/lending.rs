//! A host's own image as a texture.

use ash::vk::{self, Handle};
use glam::UVec2;

use crate::{
    effect::{Lent, Texture, limits},
    error::{Result, require},
};

/// An image that the host has on the GPU, for particles or a layer to show as it is from frame to
/// frame: a render target, a video, or a texture from the host's own assets.
#[derive(Clone, Copy, Debug)]
pub struct HostImage {
    /// A two-dimensional, single-sampled view, in a colour format that can be filtered linearly.
    pub view: vk::ImageView,
    /// The layout in which it is while Motes' commands run.
    pub layout: vk::ImageLayout,
    /// The pixels of the view's first level.
    pub size: UVec2,
    /// The levels in the view. Without them all, small quads sparkle and may lose light.
    pub mip_levels: u32,
    /// Whether its colours have been multiplied by its alpha, as those of an opaque image have.
    /// A sampler then filters it, which is faster.
    pub premultiplied: bool,
    /// The most light in any of its channels.
    pub peak: f32,
}

impl HostImage {
    /// One level with straight alpha and no light above 1, in `SHADER_READ_ONLY_OPTIMAL`.
    pub fn new(view: vk::ImageView, size: UVec2) -> Self {
        let layout = vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL;
        Self { view, layout, size, mip_levels: 1, premultiplied: false, peak: 1.0 }
    }

    /// A texture that shows the image, for an emitter, a background or a foreground.
    ///
    /// # Safety
    ///
    /// The fields are true of the view, whose image has `SAMPLED` usage and belongs to the device of
    /// every system that is given the texture. From when an effect with the texture is added until
    /// it has been removed, and every frame recorded by then has finished, the view is alive. While
    /// Motes' commands in those frames run, the image is in `layout`, nothing writes it, and what
    /// was written is visible to their compute, vertex, mesh and fragment shaders.
    pub unsafe fn lend(self) -> Result<Texture> {
        let Self { view, layout, size, mip_levels, premultiplied, peak } = self;
        require(!view.is_null(), "a lent image needs a view")?;
        require(
            size.min_element() > 0 && size.max_element() <= limits::TEXTURE_EDGE,
            &format!("each edge of a lent image must be from 1 to {}", limits::TEXTURE_EDGE),
        )?;
        require(
            (1..=size.max_element().ilog2() + 1).contains(&mip_levels),
            "`mip_levels` must be from 1 to those of a whole chain",
        )?;
        require(
            (0.0..=limits::LIGHT).contains(&peak.into()),
            &format!("`peak` must be from 0 to {}", limits::LIGHT),
        )?;
        let (view, layout) = (view.as_raw(), layout.as_raw());
        Ok(Texture::Lent(Lent { view, layout, size, mip_levels, premultiplied, peak }))
    }
}
