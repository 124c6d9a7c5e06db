use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Vec3, vec3};

use super::{Generated::*, dabs::Model, *};
use crate::effect::Texture;

/// The cells of a sheet, in the order in which a flipbook plays them.
fn cells(texture: Generated) -> Vec<Image> {
    let (sheet, grid) = (texture.image(), texture.grid());
    let size = texture.size() / grid;
    let cell = |index| {
        let corner = uvec2(index % grid.x, index / grid.x) * size;
        Image::from_fn(size.x, size.y, |x, y| at(&sheet, corner.x + x, corner.y + y))
    };
    (0..grid.element_product()).map(cell).collect()
}

fn at(image: &Image, x: u32, y: u32) -> Vec4 {
    image.pixels()[(y * image.width() + x) as usize]
}

fn row(image: &Image, y: u32) -> Vec<Vec4> {
    (0..image.width()).map(|x| at(image, x, y)).collect()
}

fn column(image: &Image, x: u32) -> Vec<Vec4> {
    (0..image.height()).map(|y| at(image, x, y)).collect()
}

fn premultiplied(pixel: Vec4) -> Vec4 {
    (pixel * pixel.w).with_w(pixel.w)
}

fn mean(pixels: &[Vec4]) -> Vec4 {
    pixels.iter().copied().map(premultiplied).sum::<Vec4>() / pixels.len() as f32
}

fn difference(a: &[Vec4], b: &[Vec4]) -> f32 {
    let gaps = a.iter().zip(b).map(|(&a, &b)| premultiplied(a).distance(premultiplied(b)));
    gaps.sum::<f32>() / a.len() as f32
}

#[test]
fn each_is_found_by_name_and_painted_once_at_its_stated_size() {
    let manual = include_str!("../../../../docs/gallery.md");
    for &texture in Generated::ALL {
        let named: Texture = toml::Value::from(texture.name()).try_into().unwrap();
        let image = named.load().unwrap();
        assert!(Arc::ptr_eq(&image, &texture.image()), "{texture:?}");
        assert_eq!(named.size().unwrap(), (image.width(), image.height()));
        // That map's alpha is a glow, which dies.
        let is_painted = |cell: &Image| match texture {
            FireballB => cell.pixels().iter().any(|pixel| pixel.x > 0.1),
            _ => mean(cell.pixels()).x > 1e-4,
        };
        assert!(cells(texture).iter().all(is_painted), "{texture:?}");
        let entry = format!("| `{}` | {}×{} |", texture.name(), texture.grid().x, texture.grid().y);
        assert!(manual.contains(&entry), "docs/gallery.md lacks {entry}");
    }
}

#[test]
fn no_sprite_shows_the_edge_of_its_quad() {
    for texture in [Glow, Spark, Ring, Wisp, Smoke, Fireball, Cloud, Flame, Oak] {
        for cell in cells(texture) {
            let (right, bottom) = (cell.width() - 1, cell.height() - 1);
            let edge = [row(&cell, 0), row(&cell, bottom), column(&cell, 0), column(&cell, right)];
            assert!(edge.concat().iter().all(|pixel| pixel.w < 0.004), "{texture:?}");
        }
    }
}

#[test]
fn masks_are_white_throughout() {
    for texture in [Glow, Spark, Ring, Wisp, Stars, Noise, Veins] {
        assert!(texture.image().pixels().iter().all(|p| p.truncate() == Vec3::ONE), "{texture:?}");
    }
}

#[test]
fn animations_move_smoothly_and_the_flame_loops() {
    for (texture, loops) in [(Smoke, false), (Fireball, false), (Flame, true)] {
        let frames = cells(texture);
        let gap = |a: usize, b: usize| difference(frames[a].pixels(), frames[b].pixels());
        let (count, far) = (frames.len(), gap(0, frames.len() / 2));
        for frame in 0..count - usize::from(!loops) {
            let step = gap(frame, (frame + 1) % count);
            assert!(step > 0.0 && step < 0.6 * far, "{texture:?} {frame}: {step} against {far}");
        }
    }
}

#[test]
fn smoke_and_cloud_are_lit_from_above_and_the_fireball_cools() {
    for cell in [cells(Smoke), cells(Cloud)].concat() {
        let (top, bottom) = cell.pixels().split_at(cell.pixels().len() / 2);
        assert!(mean(top).x / mean(top).w > 1.15 * mean(bottom).x / mean(bottom).w);
    }
    let light: Vec<_> = cells(Fireball).iter().map(|frame| mean(frame.pixels()).x).collect();
    assert!(light[0] > 10.0 * light[15], "{light:?}");
}

#[test]
fn six_way_maps_are_brightest_toward_their_lights() {
    for (a, b) in cells(CloudA).iter().zip(&cells(CloudB)) {
        // Where the light that a channel shows is centred, to the right and down.
        let centre = |map: &Image, channel: usize| {
            let places = (0..a.height()).flat_map(|y| (0..a.width()).map(move |x| uvec2(x, y)));
            let light = |p: UVec2| at(map, p.x, p.y)[channel] * at(a, p.x, p.y).w;
            let sum: Vec3 = places.map(|p| p.as_vec2().extend(1.0) * light(p)).sum();
            sum.truncate() / sum.z / a.width() as f32
        };
        assert!(centre(a, 0).x > centre(b, 0).x + 0.05 && centre(a, 1).y < centre(b, 1).y - 0.05);
        let middle = |map| at(map, a.width() / 2, a.height() / 2).z;
        assert!(middle(b) > 4.0 * middle(a), "a light behind does not get through the middle");
    }
}

#[test]
fn plants_stand_on_the_foot_of_their_quad() {
    for texture in [Pine, Birch, Grass] {
        let image = texture.image();
        let foot = row(&image, image.height() - 1);
        assert!(foot[foot.len() * 2 / 5..foot.len() * 3 / 5].iter().any(|p| p.w == 1.0));
    }
}

#[test]
fn a_model_is_seen_from_where_an_impostor_expects() {
    let mut model = Model::default();
    model.dab(vec3(0.5, 0.0, 0.0), 0.1, Vec3::ONE);
    let cell = Cell { size: UVec2::splat(40), grid: UVec2::ONE, index: 0 };
    // A point on +X is to the right from +Z, dead ahead from +X, and low from above +X.
    for (azimuth, elevation, x, y) in [
        (0.0, 0.0, 30, 20),
        (FRAC_PI_2, 0.0, 20, 20),
        (PI, 0.0, 10, 20),
        (FRAC_PI_2, FRAC_PI_2, 20, 30),
    ] {
        assert_eq!(at(&model.draw(cell, azimuth, elevation), x, y).w, 1.0);
    }
}

#[test]
fn the_oak_is_one_solid_whose_outline_is_mirrored_from_behind() {
    let views = cells(Oak);
    let edge = views[0].width();
    let outline = |view: usize, mirrored: bool| {
        let alpha = |x, y| at(&views[view], if mirrored { edge - 1 - x } else { x }, y).w;
        Image::from_fn(edge, edge, |x, y| Vec4::W * alpha(x, y))
    };
    for view in 0..4 {
        let gap = |other: Image| difference(outline(view, false).pixels(), other.pixels());
        assert!(gap(outline(view + 4, true)) < 0.001);
        assert!(gap(outline(view + 1, false)) > 0.03);
    }
}

#[test]
fn what_wraps_has_no_seam() {
    type Line = fn(&Image, u32) -> Vec<Vec4>;
    let tiles = [Meadow, Noise, Veins, Ripples].map(|it| [(it, row as Line), (it, column)]);
    let skies = [DaySky, DuskSky].map(|it| (it, column as Line));
    for (texture, line) in tiles.into_iter().flatten().chain(skies) {
        let image = texture.image();
        let gap = |a, b| difference(&line(&image, a), &line(&image, b));
        let last = image.width() - 1;
        let usual = (0..last).map(|i| gap(i, i + 1)).sum::<f32>() / last as f32;
        assert!(gap(last, 0) < 1.5 * usual, "{texture:?}");
    }
}

#[test]
fn the_goggles_filter_everywhere_and_pass_light_only_in_the_eyepieces() {
    let image = Goggles.image();
    assert!(image.pixels().iter().all(|pixel| pixel.w == 1.0));
    assert_eq!(mean(&column(&image, 0)).x, 0.0);
    assert!(mean(&column(&image, image.width() / 3)).x > 0.5);
}
