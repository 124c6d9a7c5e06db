//! TIFF files. Those that the `image` crate refuses are read here: grey with alpha, and floats.

use std::io::Seek;

use image::{ImageFormat, metadata::Orientation};
use tiff::{
    ColorType::{Gray, Multiband, RGB, RGBA},
    decoder::{Decoder, Limits},
    tags::Tag,
};

use super::{
    Decoded, Input, Opened, Stored, picture, stated,
    stored::{Stated, Transfer},
    texels::Layout,
};

const ASSOCIATED_ALPHA: u16 = 1;
const PLANAR: u16 = 2;
const FLOAT: u16 = 3;

pub fn open(mut input: Input) -> Decoded<Opened> {
    let mut header = Decoder::new(&mut input)?;
    let mut first = |tag| {
        let values = header.find_tag_unsigned_vec::<u16>(tag).ok().flatten();
        values.and_then(|values| values.first().copied())
    };
    let is_float = first(Tag::SampleFormat) == Some(FLOAT);
    let is_planar = first(Tag::PlanarConfiguration) == Some(PLANAR);
    let premultiplied = first(Tag::ExtraSamples) == Some(ASSOCIATED_ALPHA);
    let turn = first(Tag::Orientation).and_then(|code| Orientation::from_exif(code as u8));
    let profile = header.get_tag_u8_vec(Tag::IccProfile).ok();
    let usual = if is_float { Transfer::Linear } else { Transfer::Srgb };
    let transfer = profile.and_then(|icc| stated::in_profile(&icc)).or(Some(usual));
    let stated = Stated { transfer, premultiplied, multiplies_light: false };

    let layout = match (header.colortype()?, is_float, is_planar) {
        (Gray(16), true, _) => Some(Layout::Half(1)),
        (Gray(32), true, _) => Some(Layout::Float(1)),
        (RGB(16), true, false) => Some(Layout::Half(3)),
        (RGBA(16), true, false) => Some(Layout::Half(4)),
        (Multiband { bit_depth: bits @ (8 | 16), num_samples: 2 }, false, false) => {
            let grey = (1 << bits) - 1;
            Some(Layout::Packed(usize::from(bits) / 4, [grey, grey, grey, grey << bits]))
        }
        _ => None,
    };
    let size = header.dimensions()?;
    input.rewind()?;
    let Some(layout) = layout else { return picture::open_as(input, ImageFormat::Tiff, stated) };
    Ok(Opened::turned(size, turn.unwrap_or(Orientation::NoTransforms), move || {
        let mut limits = Limits::default();
        limits.decoding_buffer_size = picture::ROOM as usize;
        limits.intermediate_buffer_size = picture::ROOM as usize;
        let mut samples = Decoder::new(input)?.with_limits(limits).read_image()?;
        Ok(Stored::plain(layout.read(samples.as_buffer(0).as_bytes(), size)?, stated))
    }))
}
