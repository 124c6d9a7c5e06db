use glam::{DVec4, UVec2, UVec4, Vec3, Vec4, uvec2, vec4};
use half::{bf16, f16};
use proptest::prelude::*;

use super::*;
use crate::{
    effect::{Channels, Image, Levels, Spacing, seeded, srgb},
    layout::glsl::*,
};

const ROOMY: AtlasLimit = AtlasLimit { edge: 16384, bytes: u64::MAX };

fn formats(sampled: bool) -> Formats {
    Formats { sampled, bytes: true, atlas: ROOMY }
}

fn encode(image: &Image, grid: Grid, samples: bool) -> Encoded<'_> {
    Encoded::new(&Mips::decoded(image, grid), &[], 1.0, formats(samples)).unwrap()
}

fn bytes(size: UVec2, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Image {
    let codes = (0..size.element_product()).flat_map(|i| pixel(i % size.x, i / size.x));
    Image::from_srgba8(size.x, size.y, &Vec::from_iter(codes)).unwrap()
}

/// Filled in bands that cut across its levels.
fn bytes_of(part: &Part) -> Vec<u8> {
    let (element, UVec2 { x: width, y: height }) =
        (part.storage.element_bytes() as usize, part.size);
    let mut bytes = vec![0xff; area(part.size) as usize * element];
    if height > 1 {
        let bands = (0..height).step_by(7).zip(bytes.chunks_mut(7 * width as usize * element));
        bands.for_each(|(y, band)| part.fill(uvec2(0, y), uvec2(width, 7.min(height - y)), band));
    } else {
        let bands = (0..width).step_by(999).zip(bytes.chunks_mut(999 * element));
        bands.for_each(|(x, band)| part.fill(uvec2(x, 0), uvec2(999.min(width - x), 1), band));
    }
    bytes
}

/// Each level's address and size, largest first.
fn levels(encoded: &Encoded) -> Vec<(u32, UVec2)> {
    let mut rows: Vec<UVec4> =
        bytemuck::pod_collect_to_vec(&bytes_of(encoded.parts.last().unwrap()));
    rows.truncate(rows.len() - encoded.sheet.frames() as usize);
    rows.sort_by_key(|row| row.w);
    rows.dedup();
    rows.iter().map(|row| (row.x, uvec2(row.y, row.z))).collect()
}

/// One frame of a level, found by its address as a shader would.
fn texels(encoded: &Encoded, level: (u32, UVec2), frame: u32) -> Vec<Vec4> {
    texels_in(encoded, &Vec::from_iter(encoded.parts.iter().map(bytes_of)), level, frame)
}

/// The same, given the bytes of all its parts.
fn texels_in(
    encoded: &Encoded,
    all: &[Vec<u8>],
    (address, size): (u32, UVec2),
    frame: u32,
) -> Vec<Vec4> {
    let [in_atlas, is_color, is_8_bit] =
        [ATLAS_ADDRESS, COLOR_ADDRESS, BYTE_ADDRESS].map(|bit| address & bit != 0);
    let storage = match (in_atlas, is_8_bit) {
        (true, true) => Storage::ByteAtlas,
        (true, false) => Storage::HalfAtlas,
        (false, _) => Storage::Buffer,
    };
    let (part, bytes) = encoded.parts.iter().zip(all).find(|it| it.0.storage == storage).unwrap();
    let (start, columns) = (address % (1 << INDEX_BITS), encoded.sheet.columns);
    let corner = uvec2(start % (1 << COLUMN_BITS), start >> COLUMN_BITS)
        + uvec2(frame % columns, frame / columns) * size;
    let texel = |i: u32| {
        let index = match in_atlas {
            true => (corner.y + i / size.x) * part.size.x + corner.x + i % size.x,
            false => start + frame * size.element_product() + i,
        } as usize;
        let value = if is_8_bit {
            let codes = Vec4::from(bytes.as_chunks().0[index].map(|code| f32::from(code) / 255.0));
            if in_atlas || is_color {
                codes.truncate().map(srgb::decode).extend(codes.w)
            } else {
                codes
            }
        } else {
            let words: [u16; 4] = bytemuck::pod_read_unaligned(&bytes[8 * index..][..8]);
            let float = |bits| {
                if in_atlas {
                    f16::from_bits(bits).to_f32()
                } else {
                    bf16::from_bits(bits).to_f32()
                }
            };
            words.map(float).into()
        };
        if in_atlas || is_color { value } else { Vec4::splat(value.x) }
    };
    (0..size.element_product()).map(texel).collect()
}

fn stored_bytes(encoded: &Encoded) -> f64 {
    let texels = encoded.parts.iter().filter(|part| part.storage != Storage::Tables);
    texels.map(|part| (area(part.size) * part.storage.element_bytes()) as f64).sum()
}

#[test]
fn a_packed_sheet_is_mostly_texels() {
    for (width, height, cells) in
        [(64, 64, 1), (256, 256, 1), (700, 300, 1), (512, 512, 8), (600, 600, 3), (16, 900, 1)]
    {
        let image = Image::from_fn(width, height, |x, _| Vec4::ONE.with_x(x as f32));
        let grid = Grid { cells: UVec2::splat(cells), frames: cells * cells };
        let [packed, linear] =
            [true, false].map(|samples| stored_bytes(&encode(&image, grid, samples)));
        assert!(packed < 1.4 * linear, "{width}×{height} in {cells}²: {packed} and {linear}");
        let counted = Levels::new(image.size() / cells, Spacing::Fine).texel_count(grid.frames);
        assert_eq!(linear, 8.0 * counted as f64);
    }
}

#[test]
fn an_8_bit_image_takes_little_over_half_the_memory() {
    let colored = |x: u32, y: u32| [x as u8, y as u8, 200, (x + y) as u8];
    let mask = |x: u32, y: u32| [255, 128, 0, (x * y / 255) as u8];
    for pixel in [colored, mask] {
        let narrow = bytes(UVec2::splat(256), pixel);
        let wide = Image::from_fn(256, 256, |x, y| narrow.pixel(x, y));
        for samples in [false, true] {
            let [narrow, wide] =
                [&narrow, &wide].map(|it| stored_bytes(&encode(it, Grid::SINGLE, samples)));
            assert!(narrow < 0.56 * wide, "{narrow} and {wide}");
        }
    }
}

#[test]
fn an_opaque_8_bit_image_keeps_its_very_codes() {
    let image = bytes(uvec2(256, 3), |x, y| [x as u8, 255 - x as u8, 90 * y as u8, 255]);
    for samples in [false, true] {
        let encoded = encode(&image, Grid::SINGLE, samples);
        assert_eq!(texels(&encoded, levels(&encoded)[0], 0), image.pixels());
    }
}

#[test]
fn a_frame_that_is_too_large_to_keep_has_the_rows_of_its_image() {
    let image = bytes(uvec2(2200, 1000), |x, y| [x as u8, y as u8, 9, (x + 3 * y) as u8]);
    let plane = plane::Plane::cut(&image, Grid { cells: uvec2(2, 1), frames: 2 }, 1);
    for y in [0, 417, 999] {
        let expected = Vec::from_iter((1100..2200).map(|x| premultiply(&image.pixel(x, y))));
        assert_eq!(plane.row(y, &mut Vec::new()), expected);
        let centre = (uvec2(550, y).as_vec2() + 0.5) / plane.size.as_vec2();
        assert!((plane.alpha_at(centre) - expected[550].w).abs() < 1e-3);
    }
}

#[test]
fn a_largest_level_that_8_bits_would_lose_takes_16() {
    let image = bytes(UVec2::splat(16), |x, _| [30 + x as u8, 0, 0, 1]);
    let encoded = encode(&image, Grid::SINGLE, false);
    let largest = levels(&encoded)[0];
    let (found, expected) = (texels(&encoded, largest, 0)[5], premultiply(&image.pixel(5, 0)));
    assert!(largest.0 & BYTE_ADDRESS == 0 && (found.x / expected.x - 1.0).abs() < 4e-3);
}

#[test]
fn only_the_levels_that_8_bits_would_lose_take_16() {
    let star = |x, y| [255, 255, 255, if (x, y) == (40, 70) { 255 } else { 0 }];
    let image = bytes(UVec2::splat(128), star);
    let encoded = encode(&image, Grid::SINGLE, false);
    let levels = levels(&encoded);
    let [largest, smallest] = [levels[0], levels[levels.len() - 1]];
    assert!(largest.0 & BYTE_ADDRESS != 0 && smallest.0 & BYTE_ADDRESS == 0);
    assert_eq!(texels(&encoded, smallest, 0)[0].w, 1.0 / 16384.0);
}

#[test]
fn the_peak_is_that_of_each_premultiplied_channel_and_a_mask_is_white() {
    let sheet = |pixels: [Vec4; 2]| {
        encode(&Image::from_fn(2, 1, |x, _| pixels[x as usize]), Grid::SINGLE, false).sheet
    };
    let colored = sheet([vec4(8.0, 0.0, 0.0, 0.25), vec4(0.0, 1.0, 0.0, 1.0)]);
    assert_eq!((colored.peak, colored.tint), (Vec3::new(2.0, 1.0, 0.0), Vec3::ONE));
    let mask = sheet([vec4(8.0, 1.0, 0.0, 0.25), vec4(8.0, 1.0, 0.0, 0.5)]);
    assert_eq!((mask.peak, mask.tint), (Vec3::splat(0.5), Vec3::new(8.0, 1.0, 0.0)));
}

#[test]
fn thresholds_are_the_same_with_the_texels_or_without() {
    let image = bytes(uvec2(40, 20), |x, y| [255, 255, 255, (x * y * 37) as u8]);
    let mips = Mips::decoded(&image, Grid { cells: uvec2(2, 1), frames: 2 });
    let encoded = Encoded::new(&mips, &[0.3, 0.8], 1.0, formats(false)).unwrap();
    assert_eq!(encoded.thresholds[1].rows, mips.thresholds(&[0.8])[0].rows);
    assert_ne!(encoded.thresholds[0].rows, encoded.thresholds[1].rows);
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn every_level_keeps_its_frames_light_and_stays_within_the_peak(
        (width, height, frames) in (1..70_u32, 1..70_u32, 1..6_u32),
        (is_8_bit, is_mask, samples) in any::<(bool, bool, bool)>(),
        (most_color, most_alpha) in (1..256_u32, prop_oneof![1..4_u32, 4..256_u32]),
    ) {
        let mut image = bytes(uvec2(width * frames, height), |x, y| {
            let color = [x * 31 + y, x * y, 200].map(|n| if is_mask { 255 } else { (n % (most_color + 1)) as u8 });
            [color[0], color[1], color[2], ((x * 7 + y * 13) % (most_alpha + 1)) as u8]
        });
        if !is_8_bit {
            image = Image::from_fn(width * frames, height, |x, y| image.pixel(x, y));
        }
        let encoded = encode(&image, Grid { cells: uvec2(frames, 1), frames }, samples);
        let mean = |frame: u32| {
            let pixels = (0..width * height).map(|i| image.pixel(frame * width + i % width, i / width));
            pixels.map(|p| (p.with_w(1.0) * p.w).as_dvec4()).sum::<DVec4>() / f64::from(width * height)
        };
        let average = (0..frames).map(mean).sum::<DVec4>() / f64::from(frames);
        let parts = Vec::from_iter(encoded.parts.iter().map(bytes_of));
        for frame in 0..frames {
            let (expected, scale) = (mean(frame), mean(frame).max(average));
            for level in levels(&encoded) {
                let texels = texels_in(&encoded, &parts, level, frame);
                prop_assert!(texels.iter().all(|texel| texel.truncate().cmple(encoded.sheet.peak).all()));
                let found = texels.iter().map(|texel| texel.as_dvec4()).sum::<DVec4>() / texels.len() as f64;
                let error = (found * encoded.sheet.tint.extend(1.0).as_dvec4() - expected).abs();
                prop_assert!(error.truncate().max_element() <= 4e-3 * scale.truncate().max_element(), "{level:?}");
                prop_assert!(error.w <= 4e-3 * scale.w, "{level:?}");
            }
        }
    }
}

#[test]
fn data_keeps_four_channels_that_alpha_does_not_weight() {
    // As a colour, this would be a mask: only one colour shows.
    let pixel = |x, _| if x == 0 { [255, 51, 0, 0] } else { [51, 153, 255, 102] };
    let image = bytes(uvec2(2, 1), pixel).read_as(Channels::Data);
    for samples in [false, true] {
        let encoded = encode(&image, Grid::SINGLE, samples);
        let found = levels(&encoded).into_iter().flat_map(|level| texels(&encoded, level, 0));
        let expected = [[1.0, 0.2, 0.0, 0.0], [0.2, 0.6, 1.0, 0.4], [0.6, 0.4, 0.5, 0.2]];
        let errors = found.zip(expected).map(|(found, it)| (found - Vec4::from(it)).abs());
        assert_eq!(errors.filter(|error| error.max_element() < 2e-3).count(), 3);
        assert_eq!(encoded.sheet.tint, Vec3::ONE);
    }
}
