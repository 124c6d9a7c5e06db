//! What a view draws into.

use std::mem::MaybeUninit;

use motes::{ColorAttachment, Output, Result, Target};

use crate::{
    arguments::{array, choice, choices, invalid, stated},
    vulkan::*,
};

/// What the shaders write into a colour attachment.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum MotesEncoding {
    /// sRGB into an 8-bit UNORM format, and linear light into any other.
    Auto = 0,
    /// Linear light.
    Linear,
    /// sRGB, for a UNORM attachment that is shown as it is.
    Srgb,
}

choices!(MotesEncoding => Option<bool> { Auto => None, Linear => Some(false), Srgb => Some(true) });

/// What Motes writes to a colour attachment. Blended particles write only the colour and the
/// reactive mask.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum MotesOutput {
    /// Nothing. The format may be any.
    Untouched = 0,
    /// The finished colour, with its light and its fog.
    Color,
    /// In RGB, the colour before any light or fog.
    Albedo,
    /// In RGB, the light that the surface gives. An unlit particle is all emission.
    Emission,
    /// In RGB, the normal along the world's axes. In a format with no sign, that times 0.5 plus 0.5.
    Normal,
    /// The same in RG, by the octahedral map about +Z.
    OctahedralNormal,
    /// In RG with a sign, how far right and down the point was in the last frame, in viewports.
    Motion,
    /// In R, how little TAA or an upscaler should trust its history.
    Reactive,
    /// The fill alone, such as a roughness.
    Fill,
}

choices!(MotesOutput => Output {
    Untouched, Color, Albedo, Emission, Normal, OctahedralNormal, Motion, Reactive, Fill,
});

/// One of the colour attachments of a pass.
#[repr(C)]
pub struct MotesColorAttachment {
    /// `VK_FORMAT_UNDEFINED` for a place in the pass that has no image.
    pub format: VkFormat,
    /// What goes in it.
    pub output: MaybeUninit<MotesOutput>,
    /// In 255ths, what opaque particles write to the channels that the output leaves free.
    pub fill: [u8; 4],
}

impl MotesColorAttachment {
    fn read(&self) -> Result<ColorAttachment> {
        Ok(ColorAttachment { format: self.format, output: choice(&self.output)?, fill: self.fill })
    }
}

/// The attachments into which a view is drawn. With none of colour, it is a shadow map.
#[repr(C)]
pub struct MotesTarget {
    /// An sRGB or float format suits.
    pub color: VkFormat,
    /// In place of `color`, all the colour attachments of a pass, in its order. It may be null.
    pub attachments: *const MotesColorAttachment,
    /// Up to 8. More than one need the feature `independent_blend`.
    pub attachment_count: u32,
    /// `VK_FORMAT_UNDEFINED` for none.
    pub depth: VkFormat,
    /// Likewise, under dynamic rendering.
    pub stencil: VkFormat,
    /// Whether a greater depth is nearer.
    pub reversed_depth: bool,
    /// By default, 1.
    pub samples: VkSampleCountFlagBits,
    /// A classic render pass that outlives the view. If it is null, dynamic rendering is enabled.
    pub render_pass: VkRenderPass,
    /// Its subpass.
    pub subpass: u32,
    /// Whether the shaders encode the light.
    pub encoding: MaybeUninit<MotesEncoding>,
}

impl MotesTarget {
    /// # Safety
    ///
    /// As for [`array`], of its attachments.
    pub(crate) unsafe fn read(&self) -> Result<Target> {
        // SAFETY: the caller's promise is the same.
        let listed =
            unsafe { array("attachments", self.attachments, self.attachment_count as usize)? };
        let plain = match listed {
            [] => Target::new(self.color),
            _ => Target::with_attachments(
                &listed.iter().map(MotesColorAttachment::read).collect::<Result<Vec<_>>>()?,
            ),
        };
        let samples = stated(self.samples).unwrap_or(plain.samples);
        if !samples.as_raw().is_power_of_two() || samples.as_raw() > 64 {
            return Err(invalid("`samples` must be one `VkSampleCountFlagBits`"));
        }
        let Self { depth, stencil, reversed_depth, .. } = *self;
        let render_pass = stated(self.render_pass).map(|pass| (pass, self.subpass));
        let encode_srgb = choice(&self.encoding)?.unwrap_or(plain.encode_srgb);
        Ok(Target { depth, stencil, reversed_depth, samples, render_pass, encode_srgb, ..plain })
    }
}
