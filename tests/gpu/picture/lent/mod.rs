//! A host's own images as textures.

pub mod image;

use motes::{
    Effect, Emitter, Error, HostImage, Raster, Tuning,
    effect::{Background, Blend, Mapping, Texture},
    glam::{UVec2, Vec4, uvec2, vec4},
};

use self::image::OwnImage;
use super::{
    compare::{Tolerance, assert_alike},
    props::{Dice, PIXEL, at, cloud, front, one, orbit, painted, scene, swatch},
    stage::{RASTERS, SIZE},
    storage::{flipbook, stage},
};

fn premultiplied(color: Vec4) -> Vec4 {
    color.with_w(1.0) * color.w
}

/// Every quad is larger than its frame, so both textures show their largest level.
#[test]
fn a_lent_image_looks_as_its_pixels_do_in_one_order_with_the_other_kinds() {
    let mut dice = Dice(130);
    for (tuning, is_premultiplied, levels) in [(Tuning::cpu(), false, 1), (Tuning::gpu(), true, 3)]
    {
        let mut stage = stage(tuning);
        let (grid, size) = (uvec2(3, 2), uvec2(36, 16));
        let pixels = painted(size.x, size.y, |_, _| dice.color());
        let image = pixels.load().unwrap();
        let own = OwnImage::new(&stage.gpu, size, levels);
        own.paint(|_, at| {
            let color = image.pixel(at.x, at.y);
            if is_premultiplied { premultiplied(color) } else { color }
        });
        let (others, points) =
            (cloud(&mut dice, &[9.0, 30.0], 4, Blend::Alpha), dice.points(9, 3.0));
        let effect = |texture: &Texture| {
            let each = [Blend::Alpha, Blend::Add, Blend::Cutout].into_iter().zip(points.chunks(3));
            let emitters = each.map(|(blend, points)| Emitter {
                texture: texture.clone(),
                flipbook: flipbook(grid),
                blend,
                cutoff: 0.2,
                ..at(points, 28.0 * PIXEL)
            });
            scene(emitters.chain(others.clone()))
        };
        stage.play(&effect(&pixels));
        stage.advance(0.5);
        let expected = stage.expected(&front());
        stage.play(&effect(&own.lend(is_premultiplied)));
        stage.advance(0.5);
        for raster in &RASTERS[..2] {
            let case = format!("lent, {levels} levels, {raster}");
            assert_alike(&stage.see(&front(), *raster), &expected, Tolerance::PROMISED, &case);
        }
    }
}

#[test]
#[ignore = "slow"]
fn a_quad_takes_the_frame_that_is_due_from_the_level_of_its_size_down_to_a_point() {
    let mut stage = stage(Tuning::gpu());
    let own = OwnImage::new(&stage.gpu, uvec2(64, 64), 7);
    let frame_at = |level: u32, at: UVec2| (at / (32 >> level).max(1)).dot(uvec2(1, 2));
    own.paint(|level, at| swatch(4 * level + frame_at(level, at)));
    for is_premultiplied in [false, true] {
        for (size, level) in [(60.0, 0), (17.0, 1), (8.0, 2), (4.0, 3), (0.5, 5)] {
            let (texture, mut flipbook) = (own.lend(is_premultiplied), flipbook(uvec2(2, 2)));
            flipbook.blend = false;
            stage.play(&scene([Emitter {
                texture,
                flipbook,
                blend: Blend::Add,
                ..one(size * PIXEL)
            }]));
            stage.advance(3.5 / 9.0);
            for raster in &RASTERS[..2] {
                let mean = stage.see(&front(), *raster).total_light().as_vec3() / (size * size);
                let expected = swatch(4 * level + 3).truncate();
                assert!(mean.abs_diff_eq(expected, 0.015), "{size}, {raster}: {mean}");
            }
        }
    }
}

#[test]
fn a_background_shows_what_the_host_last_drew_and_lets_go_when_its_effect_does() {
    let mut stage = stage(Tuning::cpu());
    let own = OwnImage::new(&stage.gpu, uvec2(4, 2), 1);
    let empty = scene([Emitter { burst: 0, ..one(1.0) }]);
    let background =
        Background { image: Some(own.lend(true)), mapping: Mapping::Panorama, ..empty.background };
    let effect = Effect { background, ..empty.clone() };
    stage.play(&effect);
    for color in [vec4(1.0, 0.5, 0.0, 1.0), vec4(0.0, 0.25, 1.0, 1.0)] {
        own.paint(|_, _| color);
        let picture = stage.see(&orbit(180.0, 0.0), Raster::Auto);
        assert!(picture.pixels.iter().all(|pixel| pixel.abs_diff_eq(color, 1e-3)));
    }

    // One that is loaded and not added must not have the view bound, or the layer would complain.
    let _ready = stage.renderer.motes.loader().load(&effect).unwrap();
    stage.play(&empty);
    drop(own);
    assert_eq!(stage.see(&front(), Raster::Auto).at(0, 0), Vec4::ZERO);
}

#[test]
fn each_slot_shows_its_own_image_and_a_ninth_is_refused_until_one_is_free() {
    let mut stage = stage(Tuning::cpu());
    let images = [0, 1, 2, 3, 4, 5, 6, 7, 8].map(|index| {
        let own = OwnImage::new(&stage.gpu, UVec2::ONE, 1);
        own.paint(|_, _| swatch(index));
        own
    });
    let card = |index: usize| {
        let place = vec4((index as f32 - 4.0) * 10.0 * PIXEL, 0.0, 0.0, 0.0).truncate();
        Emitter { texture: images[index].lend(true), ..at([place], 8.0 * PIXEL) }
    };
    stage.play(&scene((0..8).map(card)));
    let picture = stage.see(&front(), Raster::Quads);
    assert!((0..8).all(|index| {
        picture.at(SIZE.x / 2 - 40 + 10 * index, SIZE.y / 2).abs_diff_eq(swatch(index), 1e-3)
    }));

    let motes = &mut stage.renderer.motes;
    let again = motes.add_effect(&scene([card(7)])).unwrap();
    let refusal = motes.add_effect(&scene([card(8)])).unwrap_err();
    assert!(
        matches!(&refusal, Error::Unsupported(why) if why.contains("all 8 slots")),
        "{refusal}"
    );
    motes.remove_effect(again).unwrap();
    stage.play(&scene([card(8)]));
    assert!(
        stage
            .see(&front(), Raster::Quads)
            .at(SIZE.x / 2 + 40, SIZE.y / 2)
            .abs_diff_eq(swatch(8), 1e-3)
    );
}

#[test]
fn a_description_that_cannot_be_true_is_refused() {
    let stage = stage(Tuning::cpu());
    let own = OwnImage::new(&stage.gpu, uvec2(10, 4), 1);
    let sound = HostImage::new(own.view, uvec2(10, 4));
    for (image, why) in [
        (HostImage { view: Default::default(), ..sound }, "needs a view"),
        (HostImage { size: uvec2(0, 4), ..sound }, "each edge"),
        (HostImage { size: uvec2(8193, 4), ..sound }, "each edge"),
        (HostImage { mip_levels: 5, ..sound }, "`mip_levels`"),
        (HostImage { peak: f32::NAN, ..sound }, "`peak`"),
    ] {
        // SAFETY: no texture comes of it.
        assert!(unsafe { image.lend() }.unwrap_err().to_string().contains(why), "{why}");
    }
    let thirds =
        scene([Emitter { texture: own.lend(false), flipbook: flipbook(uvec2(3, 1)), ..one(1.0) }]);
    assert!(thirds.validate().unwrap_err().to_string().contains("whole pixels"));
}
