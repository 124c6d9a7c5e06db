//! DirectDraw Surface files.

use std::io::Read;

use ddsfile::{AlphaMode, Caps2, DxgiFormat, Header, Header10, MiscFlag, PixelFormatFlags};

use super::{
    Decoded, Input, Opened, require_flat,
    stored::{Stated, Transfer},
    texels::{Layout, up_to},
};
use crate::effect::Codec;

pub fn open(mut input: Input) -> Decoded<Opened> {
    let mut start = [0; 128];
    input.read_exact(&mut start)?;
    let header = Header::read(&start[4..])?;
    require_flat(header.caps2.contains(Caps2::CUBEMAP), header.depth.unwrap_or(1), 1)?;
    let (layout, transfer, premultiplied) = match header.spf.fourcc.map(|c| c.0.to_le_bytes()) {
        Some(code) if code == *b"DX10" => {
            let more = Header10::read(&mut input)?;
            require_flat(more.misc_flag.contains(MiscFlag::TEXTURECUBE), 1, more.array_size)?;
            let (layout, transfer) = dxgi(more.dxgi_format)?;
            (layout, transfer, more.alpha_mode == AlphaMode::PreMultiplied)
        }
        Some(code) => {
            let (layout, transfer) = four_cc(code)?;
            (layout, transfer, matches!(&code, b"DXT2" | b"DXT4"))
        }
        None => (masked(header.spf.flags, &start)?, Transfer::Srgb, false),
    };
    let size = (header.width, header.height);
    let stated = Stated { transfer: Some(transfer), premultiplied, multiplies_light: true };
    let levels = (size, header.mip_map_count.unwrap_or(1));
    let read = move || layout.read_levels(levels, stated, |_, length| up_to(length, &mut input));
    Ok(Opened { size, read: Box::new(read) })
}

fn dxgi(format: DxgiFormat) -> Decoded<(Layout, Transfer)> {
    use DxgiFormat::*;

    let layout = match format {
        R8_UNorm => Layout::R8,
        A8_UNorm => Layout::A8,
        R8G8_UNorm => Layout::RG8,
        R8G8B8A8_UNorm | R8G8B8A8_UNorm_sRGB | R8G8B8A8_Typeless => Layout::RGBA8,
        B8G8R8A8_UNorm | B8G8R8A8_UNorm_sRGB | B8G8R8A8_Typeless => Layout::BGRA8,
        B8G8R8X8_UNorm | B8G8R8X8_UNorm_sRGB | B8G8R8X8_Typeless => Layout::BGRX8,
        R16_UNorm => Layout::R16,
        R16G16_UNorm => Layout::RG16,
        R16G16B16A16_UNorm => Layout::RGBA16,
        R10G10B10A2_UNorm => Layout::RGB10A2,
        B5G6R5_UNorm => Layout::B5G6R5,
        B5G5R5A1_UNorm => Layout::BGR5A1,
        B4G4R4A4_UNorm => Layout::BGRA4,
        R16_Float => Layout::Half(1),
        R16G16_Float => Layout::Half(2),
        R16G16B16A16_Float => Layout::Half(4),
        R32_Float => Layout::Float(1),
        R32G32_Float => Layout::Float(2),
        R32G32B32_Float => Layout::Float(3),
        R32G32B32A32_Float => Layout::Float(4),
        R11G11B10_Float => Layout::SmallFloats,
        R9G9B9E5_SharedExp => Layout::SharedExponent,
        BC1_UNorm | BC1_UNorm_sRGB | BC1_Typeless => Layout::Blocks(Codec::Bc1),
        BC2_UNorm | BC2_UNorm_sRGB | BC2_Typeless => Layout::Blocks(Codec::Bc2),
        BC3_UNorm | BC3_UNorm_sRGB | BC3_Typeless => Layout::Blocks(Codec::Bc3),
        BC4_UNorm | BC4_Typeless => Layout::Blocks(Codec::Bc4),
        BC5_UNorm | BC5_Typeless => Layout::Blocks(Codec::Bc5),
        BC6H_UF16 | BC6H_Typeless => Layout::Blocks(Codec::Bc6),
        BC6H_SF16 => Layout::SignedBc6,
        BC7_UNorm | BC7_UNorm_sRGB | BC7_Typeless => Layout::Blocks(Codec::Bc7),
        _ => return Err(format!("its texels are {format:?}, which Motes does not decode").into()),
    };
    // A typeless format states no encoding, and those that could be sRGB are taken to be.
    let name = format!("{format:?}");
    let is_data =
        matches!(layout, Layout::Blocks(Codec::Bc4 | Codec::Bc5 | Codec::Bc6) | Layout::SignedBc6);
    let is_srgb = name.ends_with("sRGB") || name.ends_with("Typeless") && !is_data;
    Ok((layout, if is_srgb { Transfer::Srgb } else { Transfer::Linear }))
}

/// The formats of Direct3D 9, which state no encoding. Those meant for colour are taken as sRGB.
fn four_cc(code: [u8; 4]) -> Decoded<(Layout, Transfer)> {
    Ok(match &code {
        b"DXT1" => (Layout::Blocks(Codec::Bc1), Transfer::Srgb),
        b"DXT2" | b"DXT3" => (Layout::Blocks(Codec::Bc2), Transfer::Srgb),
        b"DXT4" | b"DXT5" => (Layout::Blocks(Codec::Bc3), Transfer::Srgb),
        b"ATI1" | b"BC4U" => (Layout::Blocks(Codec::Bc4), Transfer::Linear),
        b"ATI2" | b"BC5U" => (Layout::Blocks(Codec::Bc5), Transfer::Linear),
        [36, 0, 0, 0] => (Layout::RGBA16, Transfer::Linear),
        [n @ 111..=113, 0, 0, 0] => (Layout::Half(1 << (n - 111)), Transfer::Linear),
        [n @ 114..=116, 0, 0, 0] => (Layout::Float(1 << (n - 114)), Transfer::Linear),
        _ => {
            let name = code.escape_ascii();
            return Err(format!("its texels are {name}, which Motes does not decode").into());
        }
    })
}

/// The layout that a file's bit masks give. `ddsfile` drops those of grey and of alpha alone.
fn masked(flags: PixelFormatFlags, start: &[u8; 128]) -> Decoded<Layout> {
    use PixelFormatFlags as Flags;

    let word = |index: usize| u64::from(u32::from_le_bytes(start.as_chunks().0[index]));
    let [bits, r, g, b, a] = [22, 23, 24, 25, 26].map(word);
    let a = if flags.intersects(Flags::ALPHA | Flags::ALPHA_PIXELS) { a } else { 0 };
    let masks = match bits {
        // Pillow writes masks for grey that lie outside its pixels.
        8 | 16 if flags.contains(Flags::LUMINANCE) && (r | a) >> bits != 0 => {
            [0xff, 0xff, 0xff, if bits == 16 { 0xff00 } else { 0 }]
        }
        8 | 16 | 24 | 32 if flags.contains(Flags::RGB) && g | b != 0 => [r, g, b, a],
        8 | 16 | 24 | 32 if flags.intersects(Flags::RGB | Flags::LUMINANCE) => [r, r, r, a],
        8 if a != 0 => [0, 0, 0, a],
        _ => return Err("its texels are neither colour, grey nor alpha".into()),
    };
    Ok(Layout::Packed(bits as usize / 8, masks))
}
