//! Block-compressed files, which the device decodes. The reference has them decoded by `bcdec_rs`.

use ddsfile::{AlphaMode, D3D10ResourceDimension, Dds, DxgiFormat, DxgiFormat::*, NewDxgiParams};
use motes::{
    Effect, Emitter, Features, Raster, Tuning,
    effect::{Background, Blend, ImageFile, Mapping, Texture},
    glam::{UVec2, Vec3, uvec2},
};

use super::{
    compare::{Tolerance, assert_alike},
    props::{Dice, PIXEL, at, cloud, front, one, orbit, painted, scene},
    stage::{RASTERS, SIZE, Stage},
    storage::{bytes_of, flipbook, stage, stage_on},
};
use crate::support::{compact_cpu, gpu_without};

/// A file that has been read. `block` is given each one's level, column and row.
fn dds(
    (format, alpha_mode): (DxgiFormat, AlphaMode),
    size: UVec2,
    levels: u32,
    mut block: impl FnMut(u32, UVec2) -> Vec<u8>,
) -> Texture {
    let mut dds = Dds::new_dxgi(NewDxgiParams {
        width: size.x,
        height: size.y,
        depth: None,
        format,
        mipmap_levels: Some(levels),
        array_layers: None,
        caps2: None,
        is_cubemap: false,
        resource_dimension: D3D10ResourceDimension::Texture2D,
        alpha_mode,
    })
    .unwrap();
    dds.data.clear();
    for level in 0..levels {
        let blocks = (size >> level).map(|texels| texels.max(1).div_ceil(4));
        for index in 0..blocks.element_product() {
            dds.data.extend(block(level, uvec2(index % blocks.x, index / blocks.x)));
        }
    }
    let mut file = tempfile::Builder::new().suffix(".dds").tempfile().unwrap();
    dds.write(&mut file).unwrap();
    let file = (ImageFile::new(file.path()), file);
    Texture::Decoded(file.0.clone(), Texture::File(file.0).load().unwrap())
}

fn straight(format: DxgiFormat) -> (DxgiFormat, AlphaMode) {
    (format, AlphaMode::Straight)
}

/// Any bits are a block, but for a few that name its mode.
fn noise(dice: &mut Dice, format: (DxgiFormat, AlphaMode), size: UVec2) -> Texture {
    dds(format, size, 1, |_, _| {
        let mut block = [(); 16].map(|()| dice.within(0.0..256.0) as u8);
        match format.0 {
            BC1_UNorm | BC1_UNorm_sRGB | BC4_UNorm => return block[..8].into(),
            // Mode 11, with ends of 10 bits that are from 0.1 to 2.
            BC6H_UF16 => {
                let ends = (0..6).map(|end| (dice.within(390.0..530.0) as u128) << (5 + 10 * end));
                block =
                    (u128::from_le_bytes(block) >> 65 << 65 | ends.sum::<u128>() | 3).to_le_bytes();
            }
            BC7_UNorm | BC7_UNorm_sRGB => block[0] = (block[0] | 1) << (block[1] % 8),
            _ => {}
        }
        block.into()
    })
}

/// A BC3 block of one 5-6-5 colour and one alpha.
fn flat(color: u16, alpha: u8) -> Vec<u8> {
    [&[alpha, alpha, 0, 0, 0, 0, 0, 0], &color.to_le_bytes()[..], &color.to_le_bytes(), &[0; 4]]
        .concat()
}

fn compressed_bytes(stage: &Stage) -> u64 {
    bytes_of(stage, "compressed atlas")
}

#[test]
#[ignore = "slow"]
fn every_format_matches_the_reference_in_one_order_with_the_other_kinds() {
    let premultiplied = (BC3_UNorm, AlphaMode::PreMultiplied);
    let cases = [
        (compact_cpu(), [straight(BC1_UNorm_sRGB), straight(BC4_UNorm)]),
        (Tuning::gpu(), [straight(BC2_UNorm), straight(BC6H_UF16)]),
        (Tuning::gpu(), [straight(BC3_UNorm_sRGB), straight(BC5_UNorm)]),
        (Tuning::gpu(), [straight(BC7_UNorm_sRGB), premultiplied]),
    ];
    let mut dice = Dice(120);
    for (tuning, formats) in cases {
        let mut stage = stage(tuning);
        let mut emitters = cloud(&mut dice, &[9.0, 14.0], 3, Blend::Alpha);
        for format in formats {
            // Frames that start within a block, and a file that ends within one.
            let (grid, frame) = (uvec2(3, 2), uvec2(30, 21));
            let texture = noise(&mut dice, format, grid * frame);
            for (size, count) in [(0.7, 100), (5.3, 12), (13.0, 4), (45.0, 2)] {
                let (texture, flipbook) = (texture.clone(), flipbook(grid));
                emitters.push(Emitter {
                    texture,
                    flipbook,
                    ..at(dice.points(count, 4.0), size * PIXEL)
                });
            }
        }
        stage.play(&scene(emitters));
        stage.advance(dice.within(0.2..2.0).into());
        stage.check_on(&RASTERS[..2], &front(), Tolerance::PROMISED, &format!("{formats:?}"));
        assert!(compressed_bytes(&stage) > 0);
    }
}

#[test]
fn the_colour_of_clear_texels_never_shows() {
    let (red, green) = (0xf800, 0x07e0);
    let block = |_, at: UVec2| if at.x == at.y { flat(green, 255) } else { flat(red, 0) };
    let mut stage = stage(Tuning::gpu());
    stage.play(&scene([Emitter {
        texture: dds(straight(BC3_UNorm_sRGB), uvec2(12, 12), 1, block),
        ..one(7.0)
    }]));
    for raster in RASTERS {
        let light = stage.see(&front(), raster).total_light();
        assert!(light.x == 0.0 && light.y > 1000.0, "{raster}: {light}");
    }
}

/// The largest level has stripes of red and green, which would shrink to stripes. The file's next
/// has them the other way round.
#[test]
fn a_files_own_level_is_shown_only_if_it_keeps_the_light() {
    let mut stage = stage(Tuning::gpu());
    for (alpha, is_shown) in [(200, true), (180, false)] {
        let texture = dds(straight(BC3_UNorm_sRGB), UVec2::splat(64), 7, |level, at| {
            let is_left = at.x < 8 >> level;
            flat(
                if is_left == (level == 0) { 0xf800 } else { 0x07e0 },
                if level == 0 { 200 } else { alpha },
            )
        });
        stage.play(&scene([Emitter { texture, blend: Blend::Add, ..one(32.0 * PIXEL) }]));
        for raster in RASTERS {
            let left = stage.see(&front(), raster).at(SIZE.x / 2 - 8, SIZE.y / 2).truncate();
            let expected = if is_shown { Vec3::Y } else { Vec3::X } * 200.0 / 255.0;
            assert!(left.abs_diff_eq(expected, 0.01), "{alpha}, {raster}: {left}");
        }
    }
}

#[test]
fn a_file_with_its_mips_takes_little_more_than_its_own_size() {
    let texture = dds(straight(BC3_UNorm_sRGB), UVec2::splat(1024), 11, |_, at| {
        flat(if at.x % 2 == 0 { 0xf800 } else { 0x001f }, 255)
    });
    let mut stage = stage(compact_cpu());
    stage.see(&front(), Raster::Quads);
    let before = stage.renderer.motes.memory_bytes();
    let id = stage.renderer.motes.add_effect(&scene([Emitter { texture, ..one(1.0) }])).unwrap();
    let settled = |stage: &mut Stage| {
        stage.see(&front(), Raster::Quads);
        stage.renderer.motes.memory_bytes()
    };
    let taken = settled(&mut stage) - before;
    assert!(taken < 2 * (4 << 20) / 3, "{taken}");
    stage.renderer.motes.remove_effect(id).unwrap();
    settled(&mut stage);
    assert_eq!(compressed_bytes(&stage), 0);
}

#[test]
fn cut_outs_match_the_reference_and_a_panorama_its_decoded_self() {
    let (mut stage, mut dice) = (stage(Tuning::gpu()), Dice(121));
    let texture = dds(straight(BC3_UNorm_sRGB), UVec2::splat(32), 1, |_, at| {
        flat(0x4000 + 150 * at.x as u16, if (at.x / 3 + at.y / 3) % 2 == 0 { 255 } else { 0 })
    });
    stage.play(&scene([Emitter { texture, blend: Blend::Cutout, ..one(70.0 * PIXEL) }]));
    stage.check_on(&RASTERS[..1], &front(), Tolerance::PROMISED, "compressed cut-out");

    let sky = noise(&mut dice, straight(BC6H_UF16), uvec2(16, 8));
    let image = sky.load().unwrap();
    let [compressed, decoded] = [sky, painted(16, 8, |x, y| image.pixel(x, y))].map(|image| {
        let empty = scene([Emitter { burst: 0, ..one(1.0) }]);
        let background =
            Background { image: Some(image), mapping: Mapping::Panorama, ..empty.background };
        stage.play(&Effect { background, ..empty });
        stage.see(&orbit(180.0, 30.0), Raster::Auto)
    });
    assert_alike(&compressed, &(&decoded).into(), Tolerance::CLOSE, "compressed panorama");
}

#[test]
fn a_file_is_decoded_where_the_device_or_the_slots_cannot_take_it() {
    let mut dice = Dice(122);
    let mut card = |format| {
        scene([Emitter { texture: noise(&mut dice, straight(format), uvec2(16, 16)), ..one(6.0) }])
    };
    let gpu = gpu_without(Features { texture_compression_bc: true, ..Features::default() });
    let (unable, mut full) = (stage_on(gpu, compact_cpu()), stage(compact_cpu()));
    for format in [BC1_UNorm, BC2_UNorm, BC3_UNorm, BC4_UNorm] {
        full.renderer.motes.add_effect(&card(format)).unwrap();
    }
    for mut stage in [unable, full] {
        let before = compressed_bytes(&stage);
        stage.play(&card(BC7_UNorm));
        assert_eq!(compressed_bytes(&stage), before);
        stage.check_on(&RASTERS[..1], &front(), Tolerance::PROMISED, "decoded blocks");
    }
}
