//! What a host says about the passes that Motes draws in.

use ash::vk;

use super::Device;
use crate::{
    error::{Error, Result, require},
    layout::glsl::*,
};

/// What Motes writes to a colour attachment.
///
/// Opaque particles, which are cut-outs and meshes, write all of these. Blended ones write only
/// `Color` and `Reactive`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u32)]
pub enum Output {
    /// Nothing. The format may be any.
    #[default]
    Untouched = 0,
    /// The finished colour, with its light and its fog.
    Color = 1,
    /// In RGB, the colour before any light or fog, from 0 to 1.
    Albedo = 2,
    /// In RGB, the light that the surface gives. An unlit particle is all emission, and has no albedo
    /// in a pass that takes this.
    Emission = 3,
    /// In RGB, the unit normal along the world's axes. In a format with no sign, that times 0.5 plus 0.5.
    Normal = 4,
    /// The same in RG, by the octahedral map about +Z.
    OctahedralNormal = 5,
    /// In RG, how far right and down the point was in the view's last frame, in viewports and with no
    /// jitter. The format has a sign.
    Motion = 6,
    /// In R, how little TAA or an upscaler should trust its history: the blended particles' coverage
    /// plus half their luminance, up to 0.9. Opaque particles write the fill.
    Reactive = 7,
    /// The fill alone, such as a roughness or a shading model.
    Fill = 8,
}

/// One of the colour attachments of a pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct ColorAttachment {
    /// `UNDEFINED` for a place in the pass that has no image.
    pub format: vk::Format,
    /// What goes in it.
    pub output: Output,
    /// In 255ths, what opaque particles write to the channels that the output leaves free.
    pub fill: [u8; 4],
}

impl ColorAttachment {
    /// With a fill of 0, and 1 in alpha.
    pub const fn new(format: vk::Format, output: Output) -> Self {
        Self { format, output, fill: [0, 0, 0, 255] }
    }

    /// Whether its format is of one of these kinds, as its name has them.
    fn holds(&self, kinds: &[&str]) -> bool {
        let name = format!("{:?}", self.format);
        name.split('_').any(|word| kinds.contains(&word))
    }

    fn is_signed(&self) -> bool {
        self.holds(&["SFLOAT", "SNORM"])
    }

    /// Why it cannot take its output.
    fn fault(&self) -> Option<&'static str> {
        match self.output {
            Output::Untouched => None,
            _ if self.format == vk::Format::UNDEFINED || self.holds(&["UINT", "SINT"]) => {
                Some("give it a float or normalised format, or leave it `Untouched`")
            }
            Output::Motion if !self.is_signed() => Some("give it an SFLOAT or SNORM format"),
            _ => None,
        }
    }
}

/// The attachments into which a view is drawn: up to eight of colour, and perhaps one of depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    /// The colour attachment's format. Motes writes linear light, so an sRGB or float one suits.
    pub color: vk::Format,
    /// In place of `color`, all the colour attachments of a pass, in its order.
    pub attachments: [ColorAttachment; 8],
    /// How many of those count. With none, and `color` as `UNDEFINED`, only depth is drawn.
    pub attachment_count: u32,
    /// The depth attachment's format, or `UNDEFINED` for none.
    pub depth: vk::Format,
    /// The stencil attachment's format under dynamic rendering, or `UNDEFINED` for none.
    pub stencil: vk::Format,
    /// Whether a greater depth is nearer.
    pub reversed_depth: bool,
    /// Samples in each pixel.
    pub samples: vk::SampleCountFlags,
    /// A classic render pass and its subpass, or `None` for dynamic rendering.
    pub render_pass: Option<(vk::RenderPass, u32)>,
    /// Encodes the light as sRGB in the shader, for a UNORM attachment that is shown as it is.
    /// Blending then works on encoded values, as it does for all else in such a target.
    pub encode_srgb: bool,
}

impl Target {
    /// Dynamic rendering into one single-sampled attachment of this format, with no depth.
    /// An 8-bit UNORM format is taken to hold sRGB.
    pub fn new(color: vk::Format) -> Self {
        use vk::Format as F;
        Self {
            color,
            attachments: Default::default(),
            attachment_count: 0,
            depth: F::UNDEFINED,
            stencil: F::UNDEFINED,
            reversed_depth: false,
            samples: vk::SampleCountFlags::TYPE_1,
            render_pass: None,
            encode_srgb: matches!(
                color,
                F::R8G8B8A8_UNORM | F::B8G8R8A8_UNORM | F::A8B8G8R8_UNORM_PACK32
            ),
        }
    }

    /// The same with a list of colour attachments, such as a G-buffer. More than one need
    /// [`Features::independent_blend`](super::Features).
    pub fn with_attachments(attachments: &[ColorAttachment]) -> Self {
        let mut target = Self::new(color_among(attachments.iter().copied()));
        target.attachments.iter_mut().zip(attachments).for_each(|(to, from)| *to = *from);
        Self { attachment_count: attachments.len() as u32, ..target }
    }

    /// Dynamic rendering into a depth attachment alone, such as a shadow map.
    pub fn depth_only(depth: vk::Format) -> Self {
        Self { depth, ..Self::new(vk::Format::UNDEFINED) }
    }

    /// Itself, with `color` as its attachments have it, if `device` can draw into it.
    pub(crate) fn checked(self, device: &Device) -> Result<Self> {
        let most = device.limits.max_color_attachments.min(self.attachments.len() as u32);
        let count = self.attachment_count;
        if count > most {
            return Err(Error::Unsupported(format!(
                "the target has {count} colour attachments, and a pass can have {most} here"
            )));
        }
        if count > 1 && !device.features.independent_blend {
            let message = "a target with several colour attachments needs `independentBlend`: \
                           enable it, and set `Features::independent_blend`";
            return Err(Error::Unsupported(message.into()));
        }
        for (index, attachment) in self.colors().enumerate() {
            if let Some(remedy) = attachment.fault() {
                let ColorAttachment { format, output, .. } = attachment;
                return Err(Error::Invalid(format!(
                    "colour attachment {index} is {format:?}, which cannot take `{output:?}`: {remedy}"
                )));
            }
        }
        require(
            self.has_depth() || !self.is_depth_only(),
            "the target has nothing to draw into: give it a colour or a depth",
        )?;
        Ok(Self { color: color_among(self.colors()), ..self })
    }

    /// Its colour attachments, however they were stated.
    pub(crate) fn colors(&self) -> impl Iterator<Item = ColorAttachment> {
        let is_plain = self.attachment_count == 0 && self.color != vk::Format::UNDEFINED;
        let listed = self.attachments.iter().copied().take(self.attachment_count as usize);
        listed.chain(is_plain.then(|| ColorAttachment::new(self.color, Output::Color)))
    }

    /// Whether it has any of these outputs.
    pub(crate) fn takes(&self, outputs: &[Output]) -> bool {
        self.colors().any(|it| outputs.contains(&it.output))
    }

    pub(crate) fn is_depth_only(&self) -> bool {
        self.colors().all(|it| it.output == Output::Untouched)
    }

    /// The same pass, for a draw that writes only these outputs.
    pub(crate) fn only(self, outputs: &[Output]) -> Self {
        self.writing(|output| if outputs.contains(&output) { output } else { Output::Untouched })
    }

    /// The same pass, for a draw of opaque particles.
    pub(crate) fn for_opaque(self) -> Self {
        self.writing(|output| if output == Output::Reactive { Output::Fill } else { output })
    }

    /// The same pass, for a draw of blended particles.
    pub(crate) fn for_blended(self) -> Self {
        self.only(&[Output::Color, Output::Reactive])
    }

    fn writing(mut self, change: impl Fn(Output) -> Output) -> Self {
        self.attachments.iter_mut().for_each(|it| it.output = change(it.output));
        self
    }

    /// The specialisation constants of `shaders/render/target.glsl`.
    pub(crate) fn constants(&self) -> impl Iterator<Item = [u32; 2]> {
        let attachments = self.colors().chain(std::iter::repeat(ColorAttachment::default()));
        let outputs =
            (0..self.attachments.len() as u32).zip(attachments).flat_map(|(index, it)| {
                let is_mapped = matches!(it.output, Output::Normal | Output::OctahedralNormal);
                let range = if is_mapped && !it.is_signed() { UNSIGNED_OUTPUT } else { 0 };
                let fill = u32::from_le_bytes(it.fill);
                [[ID_OUTPUTS + index, it.output as u32 | range], [ID_FILLS + index, fill]]
            });
        let is_half_float = self.color == vk::Format::R16G16B16A16_SFLOAT;
        let most_light = if is_half_float { half::f16::MAX.to_f32() } else { f32::MAX };
        outputs.chain([[ID_MOST_LIGHT, most_light.to_bits()]])
    }

    /// The layers that can be blended into it one by one before the rounding shows: a sixteenth of
    /// the steps in which it holds a colour.
    pub(crate) fn safe_layers(&self) -> f32 {
        use vk::Format as F;
        let bits = match self.color {
            F::R32G32B32A32_SFLOAT => 24,
            F::R16G16B16A16_UNORM => 16,
            F::R16G16B16A16_SFLOAT => 11,
            F::A2B10G10R10_UNORM_PACK32 | F::A2R10G10B10_UNORM_PACK32 => 10,
            F::B10G11R11_UFLOAT_PACK32 => 6,
            _ => 8,
        };
        (1 << bits) as f32 / 16.0
    }

    pub(crate) fn has_depth(&self) -> bool {
        self.depth != vk::Format::UNDEFINED
    }
}

/// The format of the one that takes the finished colour.
fn color_among(mut attachments: impl Iterator<Item = ColorAttachment>) -> vk::Format {
    attachments.find(|it| it.output == Output::Color).unwrap_or_default().format
}
