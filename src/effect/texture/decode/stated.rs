//! What picture files state about their values, which the `image` crate does not pass on.

use std::io::{self, Read, Seek, SeekFrom};

use image::ImageFormat;
use moxcms::{ColorProfile, ToneReprCurve};

use super::{
    Decoded, Input,
    stored::{Stated, Transfer},
};

pub fn in_header(input: &mut Input, format: ImageFormat) -> Decoded<Stated> {
    let (transfer, premultiplied) = match format {
        ImageFormat::Png => (png(input)?, false),
        ImageFormat::Bmp => (bmp(input)?, false),
        ImageFormat::Tga => tga(input)?,
        _ => (None, false),
    };
    Ok(Stated { transfer, premultiplied, multiplies_light: false })
}

/// The tone curve of an ICC profile.
pub fn in_profile(icc: &[u8]) -> Option<Transfer> {
    let profile = ColorProfile::new_from_slice(icc).ok()?;
    profile.green_trc.or(profile.gray_trc)?.make_linear_evaluator().ok().map(Transfer::Curve)
}

/// The chunks outrank each other in the order cICP, iCCP, sRGB, gAMA.
fn png(input: &mut Input) -> Decoded<Option<Transfer>> {
    let reader = png::Decoder::new(input).read_info()?;
    let info = reader.info();
    let coded = info.coding_independent_code_points.and_then(|points| {
        ToneReprCurve::make_cicp_linear_evaluator(points.transfer_function.try_into().ok()?).ok()
    });
    Ok((coded.map(Transfer::Curve))
        .or_else(|| in_profile(info.icc_profile.as_ref()?))
        .or(info.srgb.map(|_| Transfer::Srgb))
        .or_else(|| Transfer::gamma(info.gama_chunk?.into_value().recip())))
}

/// See `BITMAPV4HEADER` and `BITMAPV5HEADER`, which follow 14 bytes of file header.
fn bmp(input: &mut Input) -> Decoded<Option<Transfer>> {
    const START: u64 = 14;
    let mut field = |offset| bytes_at(input, START + offset).map(u32::from_le_bytes);
    Ok(match (field(0)?, &field(56)?.to_be_bytes()) {
        (108.., [0, 0, 0, 0]) => Transfer::gamma(field(100)? as f32 / 65536.0),
        (124.., b"MBED") => {
            let (offset, length, mut icc) = (field(112)?, field(116)?, Vec::new());
            input.seek(SeekFrom::Start(START + u64::from(offset)))?;
            input.take(length.into()).read_to_end(&mut icc)?;
            in_profile(&icc)
        }
        _ => None,
    })
}

/// The gamma and the attributes type in the extension area of TGA 2.0, to which a footer points.
fn tga(input: &mut Input) -> Decoded<(Option<Transfer>, bool)> {
    let footer = input.seek(SeekFrom::End(-26))?;
    let area = u64::from(u32::from_le_bytes(bytes_at(input, footer)?));
    if area == 0 || bytes_at(input, footer + 8)? != *b"TRUEVISION-XFILE" {
        return Ok((None, false));
    }
    let mut number = |offset| bytes_at(input, area + offset).map(u16::from_le_bytes).map(f32::from);
    Ok((Transfer::gamma(number(478)? / number(480)?), bytes_at(input, area + 494)? == [4]))
}

fn bytes_at<const N: usize>(input: &mut Input, offset: u64) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    input.seek(SeekFrom::Start(offset))?;
    input.read_exact(&mut bytes).map(|()| bytes)
}
