//! Textures of 8 bits a channel, filtered by hand and by the sampler.

use std::sync::Arc;

use motes::{
    Effect, Emitter, Raster, Tuning,
    effect::{Background, Blend, Foreground, Image, Mapping, Texture},
    glam::{UVec2, Vec4, uvec2},
};

use super::{
    compare::{Tolerance, assert_alike},
    props::{Dice, PIXEL, at, cloud, front, one, orbit, painted, scene},
    stage::{RASTERS, Stage},
    storage::{any_size, flipbook, stage},
};
use crate::support::compact_cpu;

fn stages() -> [Stage; 2] {
    [compact_cpu(), Tuning::gpu()].map(stage)
}

fn bytes(size: UVec2, mut pixel: impl FnMut(u32, u32) -> [u8; 4]) -> Texture {
    let codes = (0..size.element_product()).flat_map(|i| pixel(i % size.x, i / size.x));
    Texture::Pixels(Arc::new(Image::from_srgba8(size.x, size.y, &Vec::from_iter(codes)).unwrap()))
}

/// The same pixels, which are then stored in 16 bits.
fn widened(texture: &Texture) -> Texture {
    let image = texture.load().unwrap();
    painted(image.width(), image.height(), |x, y| image.pixel(x, y))
}

fn noise(dice: &mut Dice, size: UVec2, is_mask: bool) -> Texture {
    bytes(size, |_, _| {
        let [r, g, b, a] = [(); 4].map(|()| dice.within(0.0..256.0) as u8);
        if is_mask { [255, 200, 90, a] } else { [r, g, b, a] }
    })
}

#[test]
#[ignore = "slow"]
fn flipbooks_of_any_shape_match_the_reference_beside_the_other_kinds() {
    let mut dice = Dice(110);
    for mut stage in stages() {
        for case in 0..4 {
            let blend = [Blend::Alpha, Blend::Add][case % 2];
            let mut emitters = cloud(&mut dice, &[9.0, 14.0], 3, blend);
            for (size, count) in [(0.7, 300), (3.3, 40), (11.0, 8), (45.0, 2)] {
                for is_mask in [false, true] {
                    let (grid, frame) = (any_size(&mut dice, 5.0), any_size(&mut dice, 40.0));
                    emitters.push(Emitter {
                        texture: noise(&mut dice, grid * frame, is_mask),
                        flipbook: flipbook(grid),
                        blend,
                        ..at(dice.points(count, 4.0), size * PIXEL)
                    });
                }
            }
            stage.play(&scene(emitters));
            stage.advance(dice.within(0.0..2.0).into());
            stage.check_on(&RASTERS[..2], &front(), Tolerance::PROMISED, &format!("bytes {case}"));
        }
    }
}

/// Sparse, faint and dark textures, all of which 8 bits would round to nothing once shrunk.
#[test]
#[ignore = "slow"]
fn dim_textures_keep_their_light_at_every_size() {
    let pixels: [fn(u32, u32) -> [u8; 4]; 3] = [
        |x, y| [255, 255, 255, if x % 29 == 9 && y % 31 == 11 { 255 } else { 0 }],
        |x, y| [255, 90, 4 * x as u8, u8::from((x + y) % 3 == 0)],
        |x, y| [(x % 3) as u8, (y % 5) as u8, 0, 40],
    ];
    let mut dice = Dice(111);
    for mut stage in stages() {
        for (case, pixel) in pixels.into_iter().enumerate() {
            for size in [0.6, 2.5, 7.0, 20.0] {
                let (narrow, points) = (bytes(UVec2::splat(64), pixel), dice.points(9, 3.0));
                let [wide, narrow] = [widened(&narrow), narrow].map(|texture| {
                    stage.play(&scene([Emitter {
                        texture,
                        blend: Blend::Add,
                        ..at(points.clone(), size * PIXEL)
                    }]));
                    stage.see(&front(), Raster::Compute)
                });
                let within = Tolerance { light: 0.006, psnr: 45.0, pixel: 0.05 };
                assert_alike(&narrow, &(&wide).into(), within, &format!("dim {case}, {size}"));
            }
        }
    }
}

#[test]
fn the_colour_of_clear_pixels_never_shows() {
    let texture = bytes(uvec2(6, 6), |x, y| {
        if (x + y) % 3 == 0 { [0, 255, 40 * x as u8, 255] } else { [255, 0, 0, 0] }
    });
    for mut stage in stages() {
        stage.play(&scene([Emitter { texture: texture.clone(), ..one(7.0) }]));
        for raster in RASTERS {
            let picture = stage.see(&front(), raster);
            assert!(picture.total_light().y > 100.0);
            assert!(
                picture.pixels.iter().all(|p| p.x == 0.0 && (p.y - p.w).abs() < 0.01),
                "{raster}"
            );
        }
    }
}

#[test]
fn cut_outs_match_the_reference() {
    let leaf = bytes(uvec2(48, 48), |x, y| {
        let alpha = 400.0 - 16.0 * (x as f32 - 20.0).hypot(y as f32 - 26.0);
        [5 * x as u8, 200, 5 * y as u8, alpha as u8]
    });
    let mut dice = Dice(112);
    for mut stage in stages() {
        stage.play(&scene([(60.0, 0.3), (25.0, 0.7)].map(|(size, cutoff)| Emitter {
            texture: leaf.clone(),
            blend: Blend::Cutout,
            cutoff,
            ..at(dice.points(1, 2.0), size * PIXEL)
        })));
        stage.check_on(&RASTERS[..1], &front(), Tolerance::PROMISED, "8-bit cut-outs");
    }
}

#[test]
fn layers_look_as_they_do_in_16_bits() {
    let mut dice = Dice(113);
    let within = Tolerance { light: 0.004, psnr: 48.0, pixel: 0.02 };
    for mut stage in stages() {
        for (mapping, size) in [(Mapping::Wrap, uvec2(5, 3)), (Mapping::Panorama, uvec2(300, 150))]
        {
            let narrow = [size, uvec2(4, 6)].map(|size| noise(&mut dice, size, false));
            let wide = narrow.each_ref().map(widened);
            let [narrow, wide] = [narrow, wide].map(|[behind, in_front]| {
                let empty = scene([Emitter { burst: 0, ..one(1.0) }]);
                stage.play(&Effect {
                    background: Background { image: Some(behind), mapping, ..empty.background },
                    foreground: Some(Foreground { color: Vec4::ONE, image: Some(in_front) }),
                    ..empty
                });
                stage.see(&orbit(170.0, 20.0), Raster::Auto)
            });
            assert_alike(&narrow, &(&wide).into(), within, &format!("8-bit {mapping:?}"));
        }
    }
}
