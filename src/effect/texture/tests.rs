use std::fs;

use glam::Vec4;
use image::{ExtendedColorType, ImageBuffer, ImageEncoder, ImageFormat, Luma, Rgb, Rgba, codecs};
use tempfile::{TempDir, tempdir};

use super::*;
use crate::effect::Effect;

const GREY: f32 = 0.215_860_5;

fn load(folder: &TempDir, name: &str) -> Arc<Image> {
    Texture::File(ImageFile::new(folder.path().join(name))).load().unwrap()
}

#[track_caller]
fn assert_near(found: Vec4, expected: [f32; 4], within: f32) {
    assert!(found.abs_diff_eq(expected.into(), within), "{found} is not {expected:?}");
}

#[test]
fn the_soft_disc_has_the_stated_falloff() {
    let disc = Texture::SoftDisc.load().unwrap();
    let mean = disc.pixels().iter().sum::<Vec4>() / 4096.0;
    assert_near(mean, [1.0, 1.0, 1.0, std::f32::consts::PI / 12.0], 1e-4);
}

#[test]
fn bytes_are_srgb_and_must_fill_the_image() {
    let image = Image::from_srgba8(1, 1, &[255, 128, 0, 51]).unwrap();
    assert_near(image.pixels()[0], [1.0, GREY, 0.0, 0.2], 1e-6);
    assert!(Image::from_srgba8(2, 1, &[0; 4]).unwrap_err().to_string().contains("8 bytes, not 4"));
    assert!(Image::from_srgba8(u32::MAX, u32::MAX, &[]).is_err());
}

#[test]
fn each_format_loads_whatever_its_extension() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("misnamed.exr");
    for format in [ImageFormat::Png, ImageFormat::Tga, ImageFormat::Jpeg] {
        let top_is_grey =
            ImageBuffer::from_fn(8, 16, |_, y| Rgb([if y < 8 { 128u8 } else { 0 }; 3]));
        top_is_grey.save_with_format(&path, format).unwrap();
        assert_near(load(&folder, "misnamed.exr").pixels()[0], [GREY, GREY, GREY, 1.0], 0.005);
    }
    let deep = ImageBuffer::from_pixel(1, 1, Luma([32_768u16]));
    deep.save(folder.path().join("deep.png")).unwrap();
    assert_near(load(&folder, "deep.png").pixels()[0], [0.21405, 0.21405, 0.21405, 1.0], 1e-5);
    ImageBuffer::from_pixel(1, 1, Rgb([8f32, 0.5, 0.0])).save(folder.path().join("a.hdr")).unwrap();
    assert_near(load(&folder, "a.hdr").pixels()[0], [8.0, 0.5, 0.0, 1.0], 1e-6);
}

#[test]
fn exr_is_unpremultiplied_and_made_safe() {
    let folder = tempdir().unwrap();
    let stored =
        [[1.0, 0.25, 0.0, 0.5], [2.0, 0.5, 0.0, 0.0], [f32::NAN, -1.0, f32::INFINITY, 7.0]];
    let file = ImageBuffer::from_fn(3, 1, |x, _| Rgba(stored[x as usize]));
    file.save(folder.path().join("a.exr")).unwrap();
    let image = load(&folder, "a.exr");
    let &[covering, glowing, wild] = image.pixels() else { unreachable!() };
    assert_near(covering, [2.0, 0.5, 0.0, 0.5], 0.0);
    assert_near((glowing * glowing.w).with_w(glowing.w), [2.0, 0.5, 0.0, 0.0], 1e-3);
    assert_near(wild, [0.0, 0.0, 60_000.0, 1.0], 0.0);
}

#[test]
fn exif_orientation_is_applied() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("photo.jpg");
    let mut encoder = codecs::jpeg::JpegEncoder::new(fs::File::create(&path).unwrap());
    let turn_clockwise = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0";
    encoder.set_exif_metadata(turn_clockwise.to_vec()).unwrap();
    let left_is_white = [[255; 8], [0; 8]].concat().repeat(8);
    encoder.write_image(&left_is_white, 16, 8, ExtendedColorType::L8).unwrap();

    let image = load(&folder, "photo.jpg");
    assert_eq!(Texture::File(ImageFile::new(path)).size().unwrap(), (8, 16));
    assert_eq!((image.width(), image.height()), (8, 16));
    assert_near(image.pixels()[7], [1.0; 4], 0.02);
}

#[test]
fn a_file_is_found_beside_the_effect_and_decoded_once() {
    let folder = tempdir().unwrap();
    let picture = folder.path().join("art/a.png");
    fs::create_dir(folder.path().join("art")).unwrap();
    ImageBuffer::from_pixel(1, 1, Luma([0u8])).save(&picture).unwrap();
    let text = "background.image = './art/a.png'\n[[emitter]]\ntexture = 'art\\a.png'";
    fs::write(folder.path().join("effect.toml"), text).unwrap();

    let effect = Effect::load(folder.path().join("effect.toml")).unwrap();
    assert_eq!(effect.texture_files(), [&picture]);
    fs::remove_file(&picture).unwrap();
    let images: Vec<_> = effect.textures().map(|(_, texture)| texture.load().unwrap()).collect();
    assert!(Arc::ptr_eq(&images[0], &images[1]));
}

#[test]
fn an_unusable_file_is_refused_at_its_line() {
    let folder = tempdir().unwrap();
    let path = |name| folder.path().join(name);
    ImageBuffer::from_fn(64, 64, |x, y| Luma([(x * y) as u8])).save(path("whole.png")).unwrap();
    let whole = fs::read(path("whole.png")).unwrap();
    fs::write(path("cut.png"), &whole[..whole.len() / 2]).unwrap();
    fs::write(path("empty.png"), "").unwrap();
    // A TGA header with no pixels behind it, so only a check of the header can give its size.
    fs::write(path("vast.tga"), b"\0\0\x02\0\0\0\0\0\0\0\0\0\xff\xff\xff\xff\x18\0").unwrap();
    for (name, cause) in [
        ("absent.png", "relative to the effect file"),
        ("cut.png", "the PNG file"),
        ("empty.png", "it is empty"),
        ("vast.tga", "65535×65535"),
    ] {
        let text = format!("[[emitter]]\ntexture = 'whole.png'\n[foreground]\nimage = '{name}'");
        let error = Effect::from_toml(&text, folder.path()).unwrap_err();
        assert!(error.line() == Some(4) && error.to_string().contains(cause), "{error}");
    }
}
