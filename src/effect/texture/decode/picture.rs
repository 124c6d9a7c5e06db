//! The formats that the `image` crate decodes.

use std::io::Seek;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits};

use super::{Decoded, Input, Opened, Stored, ending, stated, stored::Stated};
use crate::effect::limits;

/// The bytes that a decoder may take: the largest texture in floats, and as much again.
pub const ROOM: u64 = 2 * 16 * (limits::TEXTURE_EDGE as u64).pow(2);

pub fn open(mut input: Input, format: ImageFormat) -> Decoded<Opened> {
    // A header too damaged to say anything is left for the decoder to refuse.
    let stated = stated::in_header(&mut input, format).unwrap_or_default();
    ending::reach(&mut input, format)?;
    input.rewind()?;
    open_as(input, format, stated)
}

pub fn open_as(input: Input, format: ImageFormat, mut stated: Stated) -> Decoded<Opened> {
    let mut reader = ImageReader::with_format(input, format);
    let mut limits = Limits::default();
    limits.max_alloc = Some(ROOM);
    reader.limits(limits);
    let mut decoder = reader.into_decoder()?;
    if stated.transfer.is_none() {
        stated.transfer = decoder.icc_profile()?.and_then(|icc| stated::in_profile(&icc));
    }
    Ok(Opened::turned(decoder.dimensions(), decoder.orientation()?, move || {
        Ok(Stored::plain(DynamicImage::from_decoder(decoder)?, stated))
    }))
}
