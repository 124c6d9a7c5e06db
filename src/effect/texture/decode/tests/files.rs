//! Small files in each format.

use ddsfile::{AlphaMode, D3D10ResourceDimension, Dds, DxgiFormat, NewDxgiParams};
use image::{ImageFormat, Rgb, RgbImage};
use ktx2::{Format as Vk, SupercompressionScheme as Scheme};
use moxcms::ColorProfile;

pub fn picture(format: ImageFormat) -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    RgbImage::from_pixel(8, 8, Rgb([128; 3])).write_to(&mut file, format).unwrap();
    file.into_inner()
}

pub fn png(texel: [u8; 4], chunks: &[(&[u8; 4], &[u8])]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 1, 1);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header().unwrap();
    for &(&name, data) in chunks {
        writer.write_chunk(png::chunk::ChunkType(name), data).unwrap();
    }
    writer.write_image_data(&texel).unwrap();
    writer.finish().unwrap();
    file
}

pub fn profile(gamma: f32) -> Vec<u8> {
    let mut profile = ColorProfile::new_srgb();
    let curve = Some(moxcms::curve_from_gamma(gamma));
    (profile.red_trc, profile.green_trc, profile.blue_trc) = (curve.clone(), curve.clone(), curve);
    profile.encode().unwrap()
}

pub fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

pub fn dds(format: DxgiFormat, alpha_mode: AlphaMode, width: u32, data: &[u8]) -> Vec<u8> {
    let mut dds = Dds::new_dxgi(NewDxgiParams {
        width,
        height: 1,
        depth: None,
        format,
        mipmap_levels: None,
        array_layers: None,
        caps2: None,
        is_cubemap: false,
        resource_dimension: D3D10ResourceDimension::Texture2D,
        alpha_mode,
    })
    .unwrap();
    dds.data = data.into();
    let mut file = Vec::new();
    dds.write(&mut file).unwrap();
    file
}

/// One pixel in Direct3D 9's header: its flags, four characters, bits and four masks.
pub fn old_dds(pixel_format: [u32; 7], data: &[u8]) -> Vec<u8> {
    let header = [&[124, 0x1007, 1, 1][..], &[0; 14], &[32], &pixel_format, &[0x1000, 0, 0, 0, 0]];
    [b"DDS ", &words(&header.concat())[..], data].concat()
}

/// A column of pixels. `metadata` is one key and its value.
pub fn ktx2(
    format: Vk,
    height: u32,
    scheme: Option<Scheme>,
    metadata: &str,
    data: &[u8],
) -> Vec<u8> {
    let (basic, type_size) = ktx2::dfd::Basic::from_format(format).unwrap();
    let block = ktx2::dfd::Block::Basic(basic).to_vec();
    let [described, noted, length] =
        [block.len() + 4, metadata.len() + 4, data.len()].map(|n| n as u32);
    let scheme = scheme.map_or(0, |scheme| scheme.value());
    let header = words(&[format.value(), type_size, 1, height, 0, 0, 1, 1, scheme]);
    let index = words(&[104, described, 104 + described, noted, 0, 0, 0, 0]);
    let level = words(&[104 + described + noted, 0, length, 0, length, 0]);
    let (described, noted) = (words(&[described]), words(&[noted - 4]));
    [
        &ktx2::MAGIC[..],
        &header,
        &index,
        &level,
        &described,
        &block,
        &noted,
        metadata.as_bytes(),
        data,
    ]
    .concat()
}

/// One pixel, in parts that each have a name and named channels.
pub fn exr(parts: &[(&str, &[(&str, f32)])]) -> Vec<u8> {
    use exr::prelude::*;

    let part = |&(name, channels): &(&str, &[(&str, f32)])| {
        let channel = |&(name, value): &(&str, f32)| {
            AnyChannel::new(name, FlatSamples::F16(vec![f16::from_f32(value)]))
        };
        let attributes =
            if name.is_empty() { Default::default() } else { LayerAttributes::named(name) };
        let channels = AnyChannels::sort(channels.iter().map(channel).collect());
        Layer::new((1, 1), attributes, Encoding::FAST_LOSSLESS, channels)
    };
    let layers: Vec<_> = parts.iter().map(part).collect();
    let mut file = std::io::Cursor::new(Vec::new());
    let image = Image::from_layers(ImageAttributes::with_size((1, 1)), layers);
    image.write().to_buffered(&mut file).unwrap();
    file.into_inner()
}

/// A BC1 block whose first row is red, blue, two thirds red, and two thirds blue.
pub const BC1: [u8; 8] = [0x00, 0xf8, 0x1f, 0x00, 0b1110_0100, 0, 0, 0];

pub const PICTURES: [ImageFormat; 7] = {
    use ImageFormat::*;
    [Png, Jpeg, Tga, Bmp, Tiff, WebP, Gif]
};

/// One whose pixels take up most of its file.
pub fn busy_picture(format: ImageFormat) -> Vec<u8> {
    let pixels = RgbImage::from_fn(32, 32, |x, y| Rgb([x * 97, y * 57, x * y].map(|it| it as u8)));
    let mut pixels = image::DynamicImage::from(pixels);
    if format == ImageFormat::Hdr {
        pixels = pixels.to_rgb32f().into();
    }
    let mut file = std::io::Cursor::new(Vec::new());
    pixels.write_to(&mut file, format).unwrap();
    file.into_inner()
}

pub fn one_of_each_format() -> Vec<Vec<u8>> {
    let others = [
        dds(DxgiFormat::BC1_UNorm, AlphaMode::Straight, 3, &BC1),
        old_dds([0x40, 0, 24, 0xff_0000, 0xff00, 0xff, 0], &[0, 128, 255]),
        ktx2(Vk::R8_UNORM, 2, None, "KTXswizzle\0rrr1\0", &[1, 2]),
        exr(&[("", &[("Y", 0.25), ("A", 0.5)])]),
    ];
    PICTURES.map(picture).into_iter().chain(others).collect()
}
