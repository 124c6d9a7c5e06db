//! Where textures come from.

mod alpha;
mod compressed;
#[cfg(feature = "images")]
pub(super) mod decode;
pub(super) mod derived;
mod file;
pub(super) mod generated;
mod lent;
mod levels;
mod map;
mod pixels;
#[cfg(all(test, feature = "images"))]
mod tests;
mod uses;

use std::{fmt, path::Path, sync::Arc};

use glam::UVec2;
use serde::{
    Deserialize, Deserializer,
    de::{Error, MapAccess, Visitor, value::MapAccessDeserializer},
};

use self::derived::{Derivation, derive};
pub(crate) use self::{
    compressed::{BlockFormat, Codec, Compressed},
    levels::{Levels, Spacing, halved},
    map::{Channels, Map},
    uses::TextureUse,
};
pub use self::{
    file::{Alpha, Encoding, ImageFile},
    generated::Generated,
    lent::Lent,
    pixels::Image,
};
use super::{EffectError, disk, error::Fault, names};

#[cfg(not(feature = "images"))]
pub(super) mod decode {
    use super::{Channels, Fault, Image, ImageFile, Path, disk};

    pub fn size(path: &Path) -> Result<(u32, u32), Fault> {
        pixels(&ImageFile::new(path), Channels::Color).map(|image| (image.width(), image.height()))
    }

    pub fn numbers(path: &Path) -> Result<Vec<f32>, Fault> {
        size(path).map(|_| Vec::new())
    }

    pub fn pixels(ImageFile { path, .. }: &ImageFile, _: Channels) -> Result<Image, Fault> {
        Err(disk::unreadable(path, "this build reads no image files")
            .help("turn on the `images` feature of `motes`, or supply `Texture::Pixels`"))
    }
}

/// Where a texture's pixels come from.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Texture {
    /// 64×64 and white, with an alpha of `(1 − r²)²`.
    #[default]
    SoftDisc,
    /// Plain white.
    Square,
    /// One of the other built-in textures.
    Generated(Generated),
    /// A PNG, JPEG, TGA, BMP, TIFF, WebP, GIF, DDS, KTX2, HDR or EXR file.
    File(ImageFile),
    /// A file as it was when it was read, which is how [`Effect::load`](crate::Effect::load)
    /// leaves each one.
    Decoded(ImageFile, Arc<Image>),
    /// The host's own pixels.
    Pixels(Arc<Image>),
    /// The host's own image on the GPU.
    Lent(Lent),
}

impl Texture {
    /// Reads or generates the pixels. Fails for a [lent](Self::Lent) image, whose pixels only the GPU has.
    pub fn load(&self) -> Result<Arc<Image>, EffectError> {
        self.load_as(Channels::Color)
    }

    pub(crate) fn load_as(&self, channels: Channels) -> Result<Arc<Image>, EffectError> {
        Ok(self.pixels(channels)?)
    }

    pub(super) fn colors(&self) -> Result<Arc<Image>, Fault> {
        self.pixels(Channels::Color)
    }

    /// The file that it comes from, if any.
    pub fn path(&self) -> Option<&Path> {
        self.file().map(|file| file.path.as_path())
    }

    pub(super) fn file(&self) -> Option<&ImageFile> {
        match self {
            Self::File(file) | Self::Decoded(file, _) => Some(file),
            _ => None,
        }
    }

    /// The columns and rows of a built-in sheet. Anything else is one cell.
    pub(super) fn grid(&self) -> UVec2 {
        match self {
            Self::Generated(kind) => kind.grid(),
            _ => UVec2::ONE,
        }
    }

    /// The names of the built-in textures.
    pub fn names() -> Vec<&'static str> {
        Self::named().map(|(name, _)| name).collect()
    }

    /// The textures that a file can ask for by name.
    pub(super) fn named() -> impl Iterator<Item = (&'static str, Self)> {
        let generated = Generated::ALL.iter().map(|&kind| (kind.name(), Self::Generated(kind)));
        [("soft-disc", Self::SoftDisc), ("square", Self::Square)].into_iter().chain(generated)
    }

    fn pixels(&self, channels: Channels) -> Result<Arc<Image>, Fault> {
        let image = match self {
            Self::SoftDisc => generated::soft_disc(),
            Self::Square => generated::square(),
            Self::Generated(kind) => kind.image(),
            Self::Decoded(_, image) if image.channels == channels => image.clone(),
            Self::File(file) | Self::Decoded(file, _) => Arc::new(decode::pixels(file, channels)?),
            Self::Pixels(image) => image.clone(),
            Self::Lent(_) => {
                return Err(Fault::new("a lent image has its pixels on the GPU alone"));
            }
        };
        if image.channels == channels {
            return Ok(image);
        }
        Ok(derive(Derivation::ReadAs(channels), [&image; 2], || image.read_as(channels)))
    }

    /// The width and height, if they are within limits. Of a file, only the header is read.
    pub(super) fn size(&self) -> Result<(u32, u32), Fault> {
        match self {
            Self::File(file) => decode::size(&file.path),
            Self::Generated(kind) => Ok(kind.size().into()),
            Self::Lent(Lent { size, .. }) => pixels::check_size(size.x, size.y),
            Self::Decoded(_, image) | Self::Pixels(image) => {
                pixels::check_size(image.width(), image.height())
            }
            Self::SoftDisc | Self::Square => Ok(self.pixels(Channels::Color)?.size().into()),
        }
    }
}

impl<'de> Deserialize<'de> for Texture {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(Forms)
    }
}

struct Forms;

impl<'de> Visitor<'de> for Forms {
    type Value = Texture;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a name or a path in quotes, or a table such as `{ file = … }`")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Texture, E> {
        let path = disk::parse_path(text)?;
        // A bare word is never a file, so that a new built-in cannot change what a file means.
        if text.contains(['.', '/', '\\']) {
            return Ok(Texture::File(ImageFile::new(path)));
        }
        let (names, mut textures): (Vec<_>, Vec<_>) = Texture::named().unzip();
        let index =
            names::find("texture", text, &names).map_err(|unknown| E::custom(unknown.or_file()))?;
        Ok(textures.swap_remove(index))
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<Texture, A::Error> {
        ImageFile::deserialize(MapAccessDeserializer::new(entries)).map(Texture::File)
    }
}
