//! Trees, grass and a campfire, grown in three dimensions and then drawn.

use std::{
    f32::consts::{FRAC_PI_2, TAU},
    sync::LazyLock,
};

use glam::{FloatExt, Vec3, vec3};

use super::{
    Cell, Image,
    dabs::Model,
    ease, fire,
    noise::{Dice, fractal},
};

const FOOT: Vec3 = Vec3::NEG_Y;

fn bark(p: Vec3) -> Vec3 {
    vec3(0.075, 0.055, 0.036) * (1.0 + 0.4 * fractal(p * 30.0, 2))
}

/// Scatters leaves of about one colour through an ellipsoid.
fn foliage(tree: &mut Model, dice: &mut Dice, centre: Vec3, spread: Vec3, leaf: f32, color: Vec3) {
    let count = 0.24 * spread.x * spread.y / (leaf * leaf) * TAU;
    for _ in 0..count as u32 {
        let (place, radius) = (centre + dice.ball() * spread, leaf * dice.range(0.7, 1.2));
        tree.dab(place, radius, color * dice.range(0.75, 1.25));
    }
}

pub fn pine(cell: Cell) -> Image {
    let (mut tree, mut dice) = (Model::default(), Dice(4));
    tree.rod((FOOT, 0.03), (Vec3::Y * 0.97, 0.004), bark);
    for bough in 0..170 {
        // Boughs grow in whorls of ten.
        let height = ((bough / 10) as f32 + dice.range(0.0, 0.85)) / 17.0;
        let root = Vec3::Y * (-0.58).lerp(0.97, height);
        let (out, reach) = (dice.bearing(), 0.43.lerp(0.02, height) * dice.range(0.65, 1.0));
        let green = vec3(0.03, 0.085, 0.035).lerp(vec3(0.07, 0.13, 0.035), dice.unit());
        for _ in 0..(reach * 520.0) as u32 {
            let t = dice.unit().sqrt();
            let droop = reach * t * (0.3 * t - 0.85 + 0.7 * height);
            let needles = dice.ball() * vec3(1.0, 0.5, 1.0) * (0.012 + 0.25 * reach * (1.0 - t));
            let place = root + out * reach * t + Vec3::Y * droop + needles;
            tree.dab(place, 0.0065, green * (0.5 + t * dice.range(0.5, 1.1)));
        }
    }
    tree.in_daylight().draw(cell, 0.0, 0.0)
}

pub fn birch(cell: Cell) -> Image {
    let (mut tree, mut dice) = (Model::default(), Dice(5));
    let scarred = |p: Vec3| Vec3::splat(0.55 - 0.5 * ease(0.1, 0.25, fractal(p * 45.0, 2)));
    tree.rod((FOOT, 0.022), (Vec3::Y * 0.85, 0.004), scarred);
    for bough in 0..44 {
        let height = bough as f32 / 44.0;
        let root = Vec3::Y * (-0.5).lerp(0.78, height);
        let reach = 0.36 * (1.0 - (1.5 * height - 0.52).powi(2)).sqrt() * dice.range(0.55, 1.0);
        let tip = root + (dice.bearing() + Vec3::Y * 0.8) * reach;
        tree.rod((root, 0.006), (tip, 0.003), bark);
        let gold = vec3(0.16, 0.19, 0.025).lerp(vec3(0.42, 0.25, 0.02), dice.unit());
        for along in [0.6, 1.0] {
            let centre = root.lerp(tip, along) + dice.ball() * 0.03;
            foliage(&mut tree, &mut dice, centre, vec3(0.09, 0.12, 0.09), 0.0075, gold);
        }
    }
    tree.in_daylight().draw(cell, 0.0, 0.0)
}

/// The cells are laid out as `Flipbook::impostor` reads them.
pub fn oak(cell: Cell) -> Image {
    static OAK: LazyLock<Model> = LazyLock::new(|| {
        let (mut tree, mut dice) = (Model::default(), Dice(6));
        let fork = Vec3::Y * -0.5;
        tree.rod((FOOT * 0.92, 0.07), (fork, 0.05), bark);
        for _ in 0..15 {
            let height = dice.range(-0.45, 1.0);
            let out = dice.bearing() * (1.0 - height * height).sqrt() + Vec3::Y * height;
            let elbow = out * dice.range(0.45, 0.62);
            tree.rod((fork, 0.035), (elbow, 0.012), bark);
            for _ in 0..5 {
                let tip = (elbow * 1.1 + dice.ball() * 0.3).clamp_length_max(0.78);
                let green = vec3(0.05, 0.11, 0.02).lerp(vec3(0.13, 0.17, 0.025), dice.unit());
                foliage(&mut tree, &mut dice, tip, vec3(0.18, 0.11, 0.18), 0.0105, green);
            }
        }
        tree.in_daylight()
    });
    let (column, row) = (cell.index % cell.grid.x, cell.index / cell.grid.x);
    let azimuth = TAU * column as f32 / cell.grid.x as f32;
    OAK.draw(cell, azimuth, FRAC_PI_2 * row as f32 / (cell.grid.y - 1) as f32)
}

pub fn grass(cell: Cell) -> Image {
    let (mut tuft, mut dice) = (Model::default(), Dice(7));
    for _ in 0..30 {
        let (out, length) = (dice.bearing() * dice.unit(), dice.range(0.6, 1.95));
        let tip = vec3(0.12, 0.2, 0.035).lerp(vec3(0.42, 0.36, 0.13), dice.unit().powi(2));
        for step in 0..120 {
            let t = step as f32 / 120.0;
            let place = FOOT + out * (0.55 + 0.4 * t * t) + Vec3::Y * length * t;
            tuft.dab(place, 0.03.lerp(0.008, t), vec3(0.05, 0.08, 0.018).lerp(tip, t));
        }
    }
    tuft.draw(cell, 0.0, 0.0)
}

pub fn logs(cell: Cell) -> Image {
    let (mut hearth, mut dice) = (Model::default(), Dice(8));
    let floor = Vec3::Y * -0.45;
    let around = |turns: f32| vec3((TAU * turns).sin(), 0.0, (TAU * turns).cos());
    for _ in 0..900 {
        let coal = floor + dice.bearing() * dice.unit().sqrt() * 1.3;
        let heat = dice.unit().powi(2) * ease(1.7, 0.3, coal.length());
        hearth.dab(coal, dice.range(0.03, 0.07), fire::incandescence(heat) + 0.004);
    }
    for log in 0..7 {
        let out = around((log as f32 + dice.range(0.2, 0.8)) / 7.0);
        let (foot, head) = (floor + out * 1.15 + Vec3::Y * 0.1, out * 0.1 + dice.ball() * 0.15);
        // Its skin is many small dabs, so that the cracks in it can glow.
        for _ in 0..5000 {
            let skin = dice.ball().reject_from(head - foot).normalize() * 0.13;
            let place = foot.lerp(head + Vec3::Y * 0.55, dice.unit()) + skin;
            let crack = ease(0.1, 0.0, fractal(place * 7.0, 2).abs());
            let heat = crack * ease(1.2, 0.2, place.length()) * 0.75;
            hearth.dab(place, 0.022, fire::incandescence(heat) + bark(place) * 0.25);
        }
    }
    for stone in 0..15 {
        let centre = floor + around(stone as f32 / 15.0) * dice.range(1.5, 1.62);
        let size = vec3(0.3, 0.2, 0.3) * dice.range(0.75, 1.1);
        for _ in 0..2200 {
            let normal = dice.ball().normalize();
            let place =
                centre + normal * size * (1.0 + 0.5 * fractal(centre * 9.0 + normal * 1.4, 2));
            let firelight = ease(-0.3, 1.0, normal.dot((Vec3::Y - place).normalize()));
            let light = vec3(0.012, 0.01, 0.012) + vec3(0.6, 0.2, 0.05) * firelight;
            hearth.dab(place, 0.024, light * (0.8 + fractal(place * 14.0, 2)));
        }
    }
    hearth.draw(cell, 0.0, 0.22)
}
