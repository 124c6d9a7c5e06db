//! How a particle takes the light.

use std::{borrow::Cow, sync::Arc};

use glam::{UVec2, uvec2};
use serde::{Deserialize, Deserializer, de::Error};

use super::texture::derived::{Derivation, derive};
use super::{Channels, Effect, EffectError, Image, Map, Texture, names::named};

/// The shape that lights see in a quad. A mesh has its own.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Lighting {
    /// A matt ball that fills the quad.
    Round,
    /// A matt surface with these normals: red is right, green is up, and blue is toward the viewer.
    NormalMap(Texture),
    /// A volume, from pictures of it under a light on each of six sides.
    SixWay(SixWay),
}

/// Two textures whose channels show a volume lit from each side.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct SixWay {
    /// The two textures. They have the frames of the emitter's flipbook.
    #[serde(deserialize_with = "pair")]
    pub textures: [Texture; 2],
    /// What the red, green, blue and alpha of each hold. Without it, Unity's order:
    /// `["right top back alpha", "left bottom front emissive"]`.
    #[serde(default = "unity", deserialize_with = "channels")]
    #[cfg_attr(feature = "schema", schemars(with = "[String; 2]", !default))]
    pub channels: [[SixWayChannel; 4]; 2],
}

/// What one channel of a six-way texture holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SixWayChannel {
    /// The volume under a light on its right.
    Right,
    /// Under one on its left.
    Left,
    /// Under one above it.
    Top,
    /// Under one below it.
    Bottom,
    /// Under one at the camera.
    Front,
    /// Under one behind it.
    Back,
    /// Where the emitter's `emission` shows.
    Emissive,
    /// The volume's opacity, for an emitter whose `texture` does not give one.
    Alpha,
    /// Nothing that is used.
    None,
}

named!(SixWayChannel, "channel", {
    Right => "right",
    Left => "left",
    Top => "top",
    Bottom => "bottom",
    Front => "front",
    Back => "back",
    Emissive => "emissive",
    Alpha => "alpha",
    None => "none",
});

fn unity() -> [[SixWayChannel; 4]; 2] {
    use SixWayChannel::*;
    [[Right, Top, Back, Alpha], [Left, Bottom, Front, Emissive]]
}

fn pair<'de, D: Deserializer<'de>, T: Deserialize<'de>>(input: D) -> Result<[T; 2], D::Error> {
    Vec::deserialize(input)?.try_into().map_err(|items: Vec<T>| {
        Error::custom(format!("expected a list of 2, not a list of {}", items.len()))
    })
}

fn channels<'de, D: Deserializer<'de>>(input: D) -> Result<[[SixWayChannel; 4]; 2], D::Error> {
    let mut all = [[SixWayChannel::None; 4]; 2];
    for (channels, text) in all.iter_mut().zip(pair::<_, String>(input)?) {
        let mut names = text.split([' ', '\t', ',']).filter(|name| !name.is_empty());
        for (channel, name) in channels.iter_mut().zip(&mut names) {
            *channel = name.parse().map_err(Error::custom)?;
        }
        if names.next().is_some() {
            return Err(Error::custom("a texture has four channels at most"));
        }
    }
    Ok(all)
}

impl SixWay {
    /// Two textures in Unity's order of channels.
    pub fn new(textures: [Texture; 2]) -> Self {
        Self { textures, channels: unity() }
    }

    /// Which of the eight channels holds `wanted`.
    pub(crate) fn find(&self, wanted: SixWayChannel) -> Option<usize> {
        self.channels.as_flattened().iter().position(|&channel| channel == wanted)
    }
}

impl Lighting {
    pub(crate) fn maps(&self) -> impl Iterator<Item = (Map, &Texture)> {
        let (maps, textures): (&[Map], &[Texture]) = match self {
            Self::Round => (&[], &[]),
            Self::NormalMap(texture) => (&[Map::Normal], std::slice::from_ref(texture)),
            Self::SixWay(it) => (&[Map::SixWayFirst, Map::SixWaySecond], &it.textures),
        };
        maps.iter().copied().zip(textures)
    }

    pub(super) fn textures_mut(&mut self) -> &mut [Texture] {
        match self {
            Self::Round => &mut [],
            Self::NormalMap(texture) => std::slice::from_mut(texture),
            Self::SixWay(it) => &mut it.textures,
        }
    }

    /// The six-way texture that has an `alpha` channel, and which of its four that is.
    pub(super) fn alpha(&self) -> Option<(&Texture, usize)> {
        let Self::SixWay(maps) = self else { return None };
        maps.find(SixWayChannel::Alpha).map(|index| (&maps.textures[index / 4], index % 4))
    }
}

impl Effect {
    /// Drops its own lights, so that it takes the host's alone.
    pub fn remove_lights(&mut self) {
        self.lights.clear();
        self.bindings.retain(|binding| !binding.is_under("light"));
    }

    /// With each six-way `alpha` channel moved into its emitter's texture, if that is the default or
    /// is opaque. Outlines, cut-outs and small quads then need to know nothing of it.
    pub(crate) fn with_six_way_alpha(&self) -> Result<Cow<'_, Self>, EffectError> {
        let mut effect = Cow::Borrowed(self);
        let mut made: Vec<(_, Arc<Image>)> = Vec::new();
        for (index, emitter) in self.emitters.iter().enumerate() {
            let Some((map, channel)) = emitter.lighting.as_ref().and_then(Lighting::alpha) else {
                continue;
            };
            let color = match &emitter.texture {
                Texture::Lent(_) => continue,
                Texture::SoftDisc => Texture::Square.load()?,
                own => own.load()?,
            };
            if !color.is_opaque() {
                continue;
            }
            let key = (&emitter.texture, map, channel);
            let (_, image) = match made.iter().position(|(known, _)| *known == key) {
                Some(known) => &made[known],
                None => {
                    let map = map.load_as(Channels::Data)?;
                    let make = || with_alpha(&color, &map, channel);
                    &*made.push_mut((
                        key,
                        derive(Derivation::AlphaFrom(channel), [&color, &map], make),
                    ))
                }
            };
            effect.to_mut().emitters[index].texture = Texture::Pixels(image.clone());
        }
        Ok(effect)
    }
}

fn with_alpha(color: &Image, map: &Image, channel: usize) -> Image {
    let size = color.size().max(map.size());
    let nearest = |image: &Image, place: UVec2| {
        let texel = (2 * place + 1) * image.size() / (2 * size);
        image.pixel(texel.x, texel.y)
    };
    Image::from_fn(size.x, size.y, |x, y| {
        nearest(color, uvec2(x, y)).with_w(nearest(map, uvec2(x, y))[channel])
    })
}
