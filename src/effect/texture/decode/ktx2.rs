//! Khronos texture files.

use std::io::{Read, Seek};

use image::{DynamicImage, Primitive, metadata::Orientation};
use ktx2::{Format, Header, Reader, SupercompressionScheme as Scheme, TransferFunction};
use moxcms::{ToneReprCurve, TransferCharacteristics};

use super::{
    Decoded, Input, Opened, Stored, require_flat,
    stored::{Stated, Transfer},
    texels::{Layout, up_to},
};
use crate::effect::Codec;

pub fn open(mut input: Input) -> Decoded<Opened> {
    let mut start = [0; Header::LENGTH];
    input.read_exact(&mut start)?;
    let header = Header::from_bytes(&start)?;
    require_flat(header.face_count > 1, header.pixel_depth, header.layer_count)?;
    let basis = "it holds Basis Universal data, which `ktx transcode --target rgba8` unpacks";
    let layout = layout(header.format.ok_or(basis)?)?;
    let size = (header.pixel_width, header.pixel_height.max(1));
    let read = move || {
        let mut bytes = Vec::new();
        input.rewind()?;
        input.read_to_end(&mut bytes)?;
        read(&Reader::new(bytes)?, layout, size)
    };
    Ok(Opened { size, read: Box::new(read) })
}

fn read(file: &Reader<Vec<u8>>, layout: Layout, size: (u32, u32)) -> Decoded<Stored> {
    let stated = Stated {
        transfer: Some(file.transfer_function().map_or(Ok(Transfer::Linear), transfer)?),
        premultiplied: file.is_alpha_premultiplied() == Some(true),
        multiplies_light: true,
    };
    let mut stored =
        layout.read_levels((size, file.header().level_count), stated, |index, length| {
            let data = file.levels().nth(index as usize).ok_or("it has no levels")?.data;
            match file.header().supercompression_scheme {
                None => up_to(length, data),
                Some(Scheme::Zstandard) => {
                    up_to(length, ruzstd::decoding::StreamingDecoder::new(data)?)
                }
                Some(Scheme::ZLIB) => up_to(length, flate2::read::ZlibDecoder::new(data)),
                Some(other) => {
                    Err(format!("it is packed by {other:?}, which Motes does not unpack").into())
                }
            }
        })?;
    for (key, value) in file.key_value_data() {
        if arrange(&mut stored.pixels, key, value) {
            stored.blocks = None;
        }
    }
    Ok(stored)
}

/// Follows one item of the file's metadata, and returns whether that changed the pixels.
fn arrange(pixels: &mut DynamicImage, key: &str, value: &[u8]) -> bool {
    match (key, value, &mut *pixels) {
        ("KTXorientation", [b'l', b'u', ..], _) => pixels.apply_orientation(Orientation::Rotate180),
        ("KTXorientation", [b'l', ..], _) => pixels.apply_orientation(Orientation::FlipHorizontal),
        ("KTXorientation", [_, b'u', ..], _) => pixels.apply_orientation(Orientation::FlipVertical),
        ("KTXswizzle", [b'r', b'g', b'b', b'a', ..], _) => return false,
        ("KTXswizzle", &[r, g, b, a, ..], DynamicImage::ImageRgba8(all)) => {
            swizzle(all, [r, g, b, a])
        }
        ("KTXswizzle", &[r, g, b, a, ..], DynamicImage::ImageRgba32F(all)) => {
            swizzle(all, [r, g, b, a])
        }
        _ => return false,
    }
    true
}

fn swizzle<T: Primitive>(channels: &mut [T], names: [u8; 4]) {
    for pixel in channels.as_chunks_mut::<4>().0 {
        *pixel = names.map(|name| match b"rgba".iter().position(|&c| c == name) {
            Some(channel) => pixel[channel],
            None if name == b'1' => T::DEFAULT_MAX_VALUE,
            None => T::DEFAULT_MIN_VALUE,
        });
    }
}

fn transfer(function: TransferFunction) -> Decoded<Transfer> {
    Ok(match function {
        TransferFunction::Linear => Transfer::Linear,
        TransferFunction::SRGB => Transfer::Srgb,
        TransferFunction::AdobeRGB => Transfer::Power(563.0 / 256.0),
        TransferFunction::ITU => Transfer::Curve(ToneReprCurve::make_cicp_linear_evaluator(
            TransferCharacteristics::Bt709,
        )?),
        other => {
            return Err(format!("its encoding is {other:?}, which Motes does not decode").into());
        }
    })
}

fn layout(format: Format) -> Decoded<Layout> {
    Ok(match format {
        Format::R8_UNORM | Format::R8_SRGB => Layout::R8,
        Format::R8G8_UNORM | Format::R8G8_SRGB => Layout::RG8,
        Format::R8G8B8_UNORM | Format::R8G8B8_SRGB => Layout::RGB8,
        Format::B8G8R8_UNORM | Format::B8G8R8_SRGB => Layout::BGR8,
        Format::R8G8B8A8_UNORM | Format::R8G8B8A8_SRGB => Layout::RGBA8,
        Format::B8G8R8A8_UNORM | Format::B8G8R8A8_SRGB => Layout::BGRA8,
        Format::R16_UNORM => Layout::R16,
        Format::R16G16_UNORM => Layout::RG16,
        Format::R16G16B16_UNORM => Layout::RGB16,
        Format::R16G16B16A16_UNORM => Layout::RGBA16,
        Format::A2B10G10R10_UNORM_PACK32 => Layout::RGB10A2,
        Format::R5G6B5_UNORM_PACK16 => Layout::B5G6R5,
        Format::A1R5G5B5_UNORM_PACK16 => Layout::BGR5A1,
        Format::R16_SFLOAT => Layout::Half(1),
        Format::R16G16_SFLOAT => Layout::Half(2),
        Format::R16G16B16_SFLOAT => Layout::Half(3),
        Format::R16G16B16A16_SFLOAT => Layout::Half(4),
        Format::R32_SFLOAT => Layout::Float(1),
        Format::R32G32_SFLOAT => Layout::Float(2),
        Format::R32G32B32_SFLOAT => Layout::Float(3),
        Format::R32G32B32A32_SFLOAT => Layout::Float(4),
        Format::B10G11R11_UFLOAT_PACK32 => Layout::SmallFloats,
        Format::E5B9G9R9_UFLOAT_PACK32 => Layout::SharedExponent,
        Format::BC1_RGB_UNORM_BLOCK | Format::BC1_RGB_SRGB_BLOCK => {
            Layout::Blocks(Codec::Bc1Opaque)
        }
        Format::BC1_RGBA_UNORM_BLOCK | Format::BC1_RGBA_SRGB_BLOCK => Layout::Blocks(Codec::Bc1),
        Format::BC2_UNORM_BLOCK | Format::BC2_SRGB_BLOCK => Layout::Blocks(Codec::Bc2),
        Format::BC3_UNORM_BLOCK | Format::BC3_SRGB_BLOCK => Layout::Blocks(Codec::Bc3),
        Format::BC4_UNORM_BLOCK => Layout::Blocks(Codec::Bc4),
        Format::BC5_UNORM_BLOCK => Layout::Blocks(Codec::Bc5),
        Format::BC6H_UFLOAT_BLOCK => Layout::Blocks(Codec::Bc6),
        Format::BC6H_SFLOAT_BLOCK => Layout::SignedBc6,
        Format::BC7_UNORM_BLOCK | Format::BC7_SRGB_BLOCK => Layout::Blocks(Codec::Bc7),
        _ => return Err(format!("its texels are {format:?}, which Motes does not decode").into()),
    })
}
