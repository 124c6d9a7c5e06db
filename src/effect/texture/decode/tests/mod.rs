mod files;

use std::{fs, io::Write, sync::Arc};

use ddsfile::{AlphaMode, DxgiFormat};
use glam::Vec4;
use image::{ExtendedColorType::Rgb8, ImageEncoder, ImageFormat, codecs};
use ktx2::{Format as Vk, SupercompressionScheme as Scheme};
use moxcms::ColorProfile;
use proptest::prelude::*;

use self::files::*;
use crate::effect::{Channels, Effect, EffectError, Image, ImageFile, seeded};

/// What the code 128 stands for: in sRGB, in proportion, and with a gamma of 1.8.
const SRGB: f32 = 0.215_860_5;
const LINEAR: f32 = 128.0 / 255.0;
const GAMMA_18: f32 = 0.289_205;

/// The pixels of `file`, when a texture's table has these further `keys`.
fn read(file: &[u8], keys: &str) -> Result<Vec<Vec4>, EffectError> {
    Ok(image(file, keys)?.pixels().to_vec())
}

fn image(file: &[u8], keys: &str) -> Result<Arc<Image>, EffectError> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.png"), file).unwrap();
    let text = format!("[[emitter]]\n[emitter.texture]\nfile = 'a.png'\n{keys}");
    Effect::from_toml(&text, folder.path())?.emitters[0].texture.load()
}

#[track_caller]
fn assert_starts(file: &[u8], keys: &str, expected: &[[f32; 4]]) {
    let found = read(file, keys).unwrap_or_else(|error| panic!("{error}"));
    let is_near = |(found, &expected): (&Vec4, &[f32; 4])| found.abs_diff_eq(expected.into(), 2e-3);
    assert!(found[..expected.len()].iter().zip(expected).all(is_near), "{found:?}");
}

fn grey(light: f32) -> [[f32; 4]; 1] {
    [[light, light, light, 1.0]]
}

#[test]
fn a_picture_that_states_nothing_is_srgb_unless_a_key_says_otherwise() {
    for format in PICTURES {
        assert_starts(&picture(format), "", &grey(SRGB));
        assert_starts(&picture(format), "encoding = 'linear'", &grey(LINEAR));
    }
}

#[test]
fn a_pngs_chunks_are_followed_in_their_order_of_rank() {
    let file = |chunks: &[(&[u8; 4], &[u8])]| png([128, 128, 128, 255], chunks);
    let [linear, usual, old_mac] = [100_000_u32, 45_455, 55_556].map(u32::to_be_bytes);
    assert_starts(&file(&[(b"gAMA", &linear)]), "", &grey(LINEAR));
    assert_starts(&file(&[(b"gAMA", &linear)]), "encoding = 'sRGB'", &grey(SRGB));
    assert_starts(&file(&[(b"gAMA", &usual)]), "", &grey(SRGB));
    assert_starts(&file(&[(b"gAMA", &old_mac)]), "", &grey(GAMMA_18));
    assert_starts(&file(&[(b"gAMA", &linear), (b"sRGB", &[0])]), "", &grey(SRGB));
    assert_starts(&file(&[(b"cICP", &[1, 8, 0, 1]), (b"sRGB", &[0])]), "", &grey(LINEAR));
}

#[test]
fn a_colour_profile_gives_the_curve() {
    fn write(mut encoder: impl ImageEncoder, icc: &[u8]) {
        encoder.set_icc_profile(icc.into()).unwrap();
        encoder.write_image(&[128; 3], 1, 1, Rgb8).unwrap();
    }
    let srgb = ColorProfile::new_srgb().encode().unwrap();
    for (icc, light) in [(profile(1.0), LINEAR), (profile(1.8), GAMMA_18), (srgb, SRGB)] {
        let mut files = [const { std::io::Cursor::new(Vec::new()) }; 4];
        write(codecs::png::PngEncoder::new(&mut files[0]), &icc);
        write(codecs::jpeg::JpegEncoder::new(&mut files[1]), &icc);
        write(codecs::tiff::TiffEncoder::new(&mut files[2]), &icc);
        write(codecs::webp::WebPEncoder::new_lossless(&mut files[3]), &icc);
        files.iter().for_each(|file| assert_starts(file.get_ref(), "", &grey(light)));
    }
}

#[test]
fn bmp_and_tga_headers_give_the_curve() {
    let bmp = |space: u32, gamma: u32, icc: &[u8]| {
        let info = [124, 1, 1, 24 << 16 | 1, 0, 4, 0, 0, 0, 0, 0, 0, 0, 0, space];
        let rest = [gamma, gamma, gamma, 0, 128, icc.len() as u32, 0, 0x80_8080];
        [b"BM", &words(&[&[0, 0, 138][..], &info, &[0; 9], &rest].concat())[..], icc].concat()
    };
    assert_starts(&bmp(0, 1 << 16, &[]), "", &grey(LINEAR));
    assert_starts(&bmp(0, 0, &[]), "", &grey(SRGB));
    assert_starts(&bmp(u32::from_be_bytes(*b"MBED"), 0, &profile(1.8)), "", &grey(GAMMA_18));

    let (pixels, mut area) = (picture(ImageFormat::Tga), [0; 495]);
    area[478..482].copy_from_slice(&[18, 0, 10, 0]);
    let footer = words(&[pixels.len() as u32, 0]);
    let tga = [&pixels[..], &area, &footer, b"TRUEVISION-XFILE.\0"].concat();
    assert_starts(&tga, "", &grey(GAMMA_18));
}

#[test]
fn a_tiff_may_be_grey_with_alpha_or_grey_floats() {
    // One pixel, whose samples have these bits, format and kind of alpha.
    let tiff = |data: [u8; 4], bits: &[u16], format: u32, alpha: u32| {
        let (count, bits) =
            (bits.len() as u32, bits.iter().rfold(0, |all, &b| all << 16 | u32::from(b)));
        let tags = [
            (256, 1, 1),
            (257, 1, 1),
            (258, count, bits),
            (262, 1, 1),
            (273, 1, 8),
            (277, 1, count),
            (279, 1, 4),
            (338, count - 1, alpha),
            (339, 1, format),
        ];
        let tags = tags.iter().filter(|tag| tag.1 > 0);
        let entries: Vec<_> =
            tags.map(|&(tag, n, value)| words(&[3 << 16 | tag, n, value])).collect();
        [b"II*\0\x0c\0\0\0", &data[..], &[entries.len() as u8, 0], &entries.concat(), &[0; 4]]
            .concat()
    };
    assert_starts(&tiff([128, 51, 0, 0], &[8, 8], 1, 2), "", &[[SRGB, SRGB, SRGB, 0.2]]);
    assert_starts(&tiff([0x33; 4], &[16, 16], 1, 1), "", &[[1.0, 1.0, 1.0, 0.2]]);
    assert_starts(&tiff(2.5_f32.to_le_bytes(), &[32], 3, 0), "", &grey(2.5));
}

#[test]
fn alpha_comes_from_where_the_key_says() {
    let orange = |alpha| png([128, 64, 0, alpha], &[]);
    // The code 64 is 0.051269 in sRGB.
    assert_starts(&orange(255), "alpha = 'brightness'", &[[1.0, 0.051_269 / SRGB, 0.0, SRGB]]);
    assert_starts(&png([0, 0, 0, 255], &[]), "alpha = 'brightness'", &[[0.0; 4]]);
    assert_starts(&orange(128), "alpha = 'premultiplied'", &[[1.0, 0.214_04, 0.0, LINEAR]]);
    assert_starts(&orange(0), "alpha = 'opaque'", &[[SRGB, 0.051_269, 0.0, 1.0]]);
    let half = exr(&[("", &[("Y", 0.25), ("A", 0.5)])]);
    assert_starts(&half, "", &[[0.5; 4]]);
    assert_starts(&half, "alpha = 'straight'", &[[0.25, 0.25, 0.25, 0.5]]);
}

#[test]
fn dds_texels_are_decoded_as_their_format_states() {
    use DxgiFormat::*;

    let (third, two) = (1.0 / 3.0, 2.0 / 3.0);
    let bc1 = [[1.0, 0.0, 0.0, 1.0], [0.0, 0.0, 1.0, 1.0], [two, 0.0, third, 1.0]];
    let bc3 = [[51, 0, 0, 0, 0, 0, 0, 0], BC1].concat();
    // In mode 6, both ends have the 7-bit values 64, 0, 0 and 127, and then a bit of 0.
    let bc7 = (1_u128 << 6 | 64 << 7 | 64 << 14 | 127 << 49 | 127 << 56).to_le_bytes();
    // In mode 11, both ends have a 10-bit red of 495, which comes to the half float 0x3c00.
    let bc6 = (3_u128 | 495 << 5 | 495 << 35).to_le_bytes();
    let cases: [(_, &[u8], &[[f32; 4]]); _] = [
        (R8G8B8A8_UNorm, &[128, 0, 255, 51], &[[LINEAR, 0.0, 1.0, 0.2]]),
        (B8G8R8A8_UNorm_sRGB, &[128, 0, 255, 51], &[[1.0, 0.0, SRGB, 0.2]]),
        (R8_UNorm, &[128], &grey(LINEAR)),
        (A8_UNorm, &[51], &[[1.0, 1.0, 1.0, 0.2]]),
        (R16G16B16A16_Float, &[0, 0x48, 0, 0x38, 0, 0, 0, 0x3c], &[[8.0, 0.5, 0.0, 1.0]]),
        (R11G11B10_Float, &words(&[15 << 6 | 16 << 17 | 14 << 27]), &[[1.0, 2.0, 0.5, 1.0]]),
        (R9G9B9E5_SharedExp, &words(&[256 | 64 << 9 | 17 << 27]), &[[2.0, 0.5, 0.0, 1.0]]),
        (BC1_UNorm, &BC1, &bc1),
        (BC3_UNorm, &bc3, &[[1.0, 0.0, 0.0, 0.2]]),
        (BC4_UNorm, &bc3[..8], &grey(0.2)),
        (BC6H_UF16, &bc6, &[[1.0, 0.0, 0.0, 1.0]]),
        (BC7_UNorm_sRGB, &bc7, &[[SRGB, 0.0, 0.0, 254.0 / 255.0]]),
    ];
    for (format, data, expected) in cases {
        assert_starts(&dds(format, AlphaMode::Straight, expected.len() as u32, data), "", expected);
    }
    let premultiplied = dds(R8G8B8A8_UNorm, AlphaMode::PreMultiplied, 1, &[51, 0, 0, 102]);
    assert_starts(&premultiplied, "", &[[0.5, 0.0, 0.0, 0.4]]);
}

#[test]
fn older_dds_files_are_srgb() {
    let dxt1 =
        old_dds([4, u32::from_le_bytes(*b"DXT1"), 0, 0, 0, 0, 0], &[0, 0xf8, 0, 0, 2, 0, 0, 0]);
    assert_starts(&dxt1, "", &[[0.401_98, 0.0, 0.0, 1.0]]);
    let bgr = old_dds([0x40, 0, 24, 0xff_0000, 0xff00, 0xff, 0], &[0, 128, 255]);
    assert_starts(&bgr, "", &[[1.0, SRGB, 0.0, 1.0]]);
    let pillows = old_dds([0x2_0000, 0, 8, 0xff00_0000, 0xff00_0000, 0xff00_0000, 0], &[128]);
    assert_starts(&pillows, "", &grey(SRGB));
    let grey_and_alpha = old_dds([0x2_0001, 0, 16, 0xff, 0, 0, 0xff00], &[128, 51]);
    assert_starts(&grey_and_alpha, "", &[[SRGB, SRGB, SRGB, 0.2]]);
}

#[test]
fn ktx2_is_unpacked_and_arranged_as_it_states() {
    let data = [128, 255];
    let mut zlib = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
    zlib.write_all(&data).unwrap();
    let zstd =
        ruzstd::encoding::compress_to_vec(&data[..], ruzstd::encoding::CompressionLevel::Fastest);
    for (scheme, packed) in [
        (None, data.into()),
        (Some(Scheme::ZLIB), zlib.finish().unwrap()),
        (Some(Scheme::Zstandard), zstd),
    ] {
        assert_starts(&ktx2(Vk::R8_SRGB, 2, scheme, "", &packed), "", &[grey(SRGB)[0], [1.0; 4]]);
    }
    let linear = |metadata| ktx2(Vk::R8_UNORM, 2, None, metadata, &data);
    assert_starts(&linear("KTXorientation\0ru\0"), "", &[[1.0; 4], grey(LINEAR)[0]]);
    assert_starts(&linear("KTXswizzle\x00110r\0"), "", &[[1.0, 1.0, 0.0, LINEAR]]);
    assert_starts(&ktx2(Vk::BC1_RGB_UNORM_BLOCK, 1, None, "", &BC1), "", &[[1.0, 0.0, 0.0, 1.0]]);
}

#[test]
fn bytes_and_blocks_are_kept_wherever_they_mean_what_a_gpu_takes_them_to() {
    let kept = |file: &[u8], keys| {
        let image = image(file, keys).unwrap();
        let blocks = image.compressed.as_ref();
        (image.is_8_bit(), blocks.map(|it| (it.format.is_srgb, it.premultiplied, it.blocks.len())))
    };
    assert_eq!(kept(&picture(ImageFormat::Png), "alpha = 'brightness'"), (true, None));
    assert_eq!(kept(&exr(&[("", &[("Y", 0.25)])]), ""), (false, None));

    let bc1 = dds(DxgiFormat::BC1_UNorm_sRGB, AlphaMode::Straight, 3, &BC1);
    assert_eq!(kept(&bc1, ""), (true, Some((true, false, 8))));
    assert_eq!(
        kept(&bc1, "encoding = 'linear'\nalpha = 'premultiplied'"),
        (true, Some((false, true, 8)))
    );
    assert_eq!(kept(&bc1, "alpha = 'brightness'"), (true, None));
    let bc4 = dds(DxgiFormat::BC4_UNorm, AlphaMode::Straight, 3, &BC1);
    assert_eq!(kept(&bc4, "encoding = 'srgb'"), (true, None));

    let khronos = |metadata| ktx2(Vk::BC1_RGB_UNORM_BLOCK, 4, None, metadata, &BC1);
    assert_eq!(kept(&khronos("KTXorientation\0rd\0"), ""), (true, Some((false, false, 8))));
    assert_eq!(kept(&khronos("KTXorientation\0ru\0"), ""), (true, None));
    assert_eq!(kept(&khronos("KTXswizzle\0bgra\0"), ""), (true, None));
}

#[test]
fn a_compressed_files_mips_are_read_as_far_as_they_are_whole() {
    let mips = |stated: u8, blocks: usize| {
        let mut file = dds(DxgiFormat::BC1_UNorm, AlphaMode::Straight, 8, &BC1.repeat(blocks));
        // The flag that says that the count is there, and the count.
        (file[10], file[28]) = (file[10] | 2, stated);
        let image = image(&file, "").unwrap();
        Vec::from_iter(image.compressed.as_ref().unwrap().mips.iter().map(Image::width))
    };
    assert_eq!([mips(4, 5), mips(4, 3), mips(200, 9)], [vec![4, 2, 1], vec![4], vec![4, 2, 1]]);
}

#[test]
fn an_exr_gives_its_one_channel_or_its_finished_layer() {
    for name in ["Y", "R", "density", "smoke.V"] {
        assert_starts(&exr(&[("", &[(name, 2.0)])]), "", &grey(2.0));
    }
    assert_starts(&exr(&[("", &[("A", 0.25)])]), "", &[[1.0, 1.0, 1.0, 0.25]]);
    let passes = [
        ("Z", 9.0),
        ("View.AO.R", 7.0),
        ("View.AO.G", 7.0),
        ("View.AO.B", 7.0),
        ("View.Combined.R", 1.0),
        ("View.Combined.G", 0.25),
        ("View.Combined.B", 0.0),
        ("View.Combined.A", 0.5),
    ];
    assert_starts(&exr(&[("", &passes)]), "", &[[2.0, 0.5, 0.0, 0.5]]);
    let rgb = |light| [("R", light), ("G", light), ("B", light)];
    let parts = exr(&[("depth", &[("Z", 9.0)]), ("diffuse", &rgb(7.0)), ("beauty", &rgb(3.0))]);
    assert_starts(&parts, "", &grey(3.0));
}

#[test]
fn a_file_that_cannot_load_is_named_for_what_it_is() {
    let with = |mut file: Vec<u8>, at: usize, byte: u8| {
        file[at] = byte;
        file
    };
    let plain = || ktx2(Vk::R8_SRGB, 1, None, "", &[0]);
    let cases: [(&[u8], _); _] = [
        (b"8BPS\0\x01\0\0\0\0\0\0\0\x04\0\0\0\x40\0\0\0\x40", "Photoshop document (PSD)"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "git lfs pull"),
        (b"<?xml version='1.0'?><svg/>", "SVG"),
        (b"<!DOCTYPE html><html>", "HTML"),
        (b"\0\0\0\x14ftypavif\0\0\0\0avif", "AVIF"),
        (b"\0\0\x01\0\x01\0\x10\x10\0\0\x01\0\x20\0\0\0\0\0", "ICO"),
        (b"PK\x03\x04\x14\0\0\0", "ZIP"),
        (b"../art/smoke.png", "it is text"),
        (&with(plain(), 12, 0), "Basis Universal"),
        (&with(plain(), 36, 6), "cube map"),
        (&ktx2(Vk::ASTC_4x4_SRGB_BLOCK, 1, None, "", &[0; 16]), "ASTC_4x4"),
        (&dds(DxgiFormat::BC1_UNorm, AlphaMode::Straight, 8, &BC1), "cut short"),
    ];
    for (file, what) in cases {
        let error = read(file, "").unwrap_err();
        assert!(error.line() == Some(2) && error.to_string().contains(what), "{what}: {error}");
    }
}

#[test]
fn a_picture_that_is_cut_short_is_refused_as_that() {
    use ImageFormat::*;
    for format in [Png, Jpeg, Tga, Bmp, Tiff, WebP, Hdr] {
        let file = busy_picture(format);
        for kept in [file.len() / 2, file.len() * 9 / 10] {
            let error = read(&file[..kept], "").unwrap_err().to_string();
            assert!(error.contains("it is cut short"), "{error}");
        }
    }
}

#[test]
fn a_jpeg_ends_where_its_own_picture_does() {
    let (plain, thumbnail) = (busy_picture(ImageFormat::Jpeg), picture(ImageFormat::Jpeg));
    let (start, rest) = plain.split_at(2);
    let length = (thumbnail.len() as u16 + 2).to_be_bytes();
    let padded = [start, b"\xff\xed", &length, &thumbnail, b"\0\0\0\0\xff", rest].concat();
    let with_video = [&padded[..], b"\0\0\0\x18ftypmp42\xff\xe1\xff\xff"].concat();
    for whole in [&padded, &with_video] {
        assert_eq!(read(whole, "").unwrap(), read(&plain, "").unwrap());
    }
    let error = read(&padded[..padded.len() - 9], "").unwrap_err().to_string();
    assert!(error.contains("it is cut short"), "{error}");
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn a_damaged_file_gives_sound_pixels_or_is_refused_at_its_line(
        mut file in prop::sample::select(one_of_each_format()),
        (place, byte, is_cut) in any::<(prop::sample::Index, u8, bool)>(),
    ) {
        let place = place.index(file.len());
        if is_cut { file.truncate(place) } else { file[place] = byte }
        match read(&file, "") {
            Ok(pixels) => prop_assert!(pixels.iter().all(|p| p.is_finite() && p.w <= 1.0)),
            Err(error) => prop_assert_eq!(error.line(), Some(2)),
        }
    }

    #[test]
    fn with_alpha_from_brightness_a_sprite_over_black_is_unchanged(texel: [u8; 4]) {
        let over_black = |keys| read(&png(texel, &[]), keys).map(|p| p[0].truncate() * p[0].w);
        prop_assert!(over_black("alpha = 'brightness'")?.abs_diff_eq(over_black("")?, 1e-6));
    }
}

#[test]
fn data_is_linear_whatever_its_file_says_unless_its_table_says_otherwise() {
    let folder = tempfile::tempdir().unwrap();
    let mut file = ImageFile::new(folder.path().join("a.png"));
    fs::write(&file.path, png([128, 128, 128, 0], &[(b"sRGB", &[0])])).unwrap();
    for (encoding, value) in [(None, LINEAR), (Some(crate::effect::Encoding::Srgb), SRGB)] {
        file.encoding = encoding;
        let found = super::pixels(&file, Channels::Data).unwrap().pixel(0, 0);
        assert!(found.abs_diff_eq(Vec4::splat(value).with_w(0.0), 1e-5), "{found}");
    }
}
