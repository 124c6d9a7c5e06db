//! Flat squares whose edges lie between pixels, so that a few lines can say what any pixel holds.
//!
//! One metre is one pixel, and the camera looks down from z = 10. A wall at z = 0 fills the left half.

use motes::{
    Camera, Effect, Emitter,
    effect::{Blend, Range, Texture},
    glam::{DMat4, DVec3, UVec2, Vec2, Vec3, Vec4, camera::rh::proj::vulkan, vec2, vec3, vec4},
};

pub const EDGE: u32 = 32;
pub const SIZE: UVec2 = UVec2::splat(EDGE);
pub const SKY: Vec4 = vec4(0.0, 0.0, 0.2, 1.0);
pub const WALL: Vec4 = vec4(0.2, 0.2, 0.0, 1.0);
/// The camera sees 20 m, so this holds whichever way its depth runs.
pub const WALL_DEPTH: f32 = 0.5;

/// Bytes of red, green, blue and alpha, row by row from the top left.
pub type Pixels = Vec<[u8; 4]>;

#[derive(Clone, Copy)]
pub struct Card {
    pub centre: Vec3,
    pub size: Vec2,
    pub color: Vec4,
    pub blend: Blend,
    pub soft: f32,
}

/// What particles can know of the wall's depth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Depth {
    None,
    Attached,
    /// Attached, and lent for sampling.
    Lent,
}

pub const fn card(centre: Vec3, edge: f32, color: Vec4) -> Card {
    Card { centre, size: Vec2::splat(edge), color, blend: Blend::Alpha, soft: 0.0 }
}

/// Out of depth order, with some behind the wall, and unlike its mirror image.
pub const DECK: [Card; 5] = [
    card(vec3(2.0, 6.0, 1.0), 10.0, vec4(0.0, 0.4, 1.0, 0.5)),
    card(vec3(0.0, 2.0, -1.0), 12.0, vec4(1.0, 0.0, 0.0, 0.75)),
    Card { blend: Blend::Add, ..card(vec3(1.0, -2.0, -3.0), 20.0, vec4(0.3, 0.3, 0.3, 1.0)) },
    Card { blend: Blend::Cutout, ..card(vec3(6.0, 2.0, 2.0), 6.0, vec4(0.0, 0.6, 0.0, 1.0)) },
    Card { soft: 4.0, ..card(vec3(-1.0, -11.0, 1.0), 8.0, vec4(1.0, 1.0, 1.0, 0.8)) },
];

pub fn camera(reversed_depth: bool) -> Camera {
    let half = EDGE as f32 / 2.0;
    let (near, far) = if reversed_depth { (20.0, 0.0) } else { (0.0, 20.0) };
    let projection = vulkan::orthographic(-half, half, -half, half, near, far);
    Camera::new(DMat4::from_translation(DVec3::Z * -10.0), projection, SIZE)
}

pub fn only<T: Copy>(value: T) -> Range<T> {
    Range { min: value, max: value }
}

/// An effect with one still particle for each card.
pub fn effect_of(cards: &[Card]) -> Effect {
    let emitter = |card: &Card| Emitter {
        position: card.centre.as_dvec3(),
        burst: 1,
        lifetime: only(1000.0),
        size: only(card.size),
        color: only(card.color),
        texture: Texture::Square,
        blend: card.blend,
        soft: card.soft,
        ..Emitter::default()
    };
    Effect { emitters: cards.iter().map(emitter).collect(), ..Effect::default() }
}

/// The cards, painted from back to front over the wall and the sky.
pub fn painted(cards: &[Card], depth: Depth) -> Pixels {
    let mut cards = cards.to_vec();
    let order = |card: &Card| (card.blend != Blend::Cutout, card.centre.z);
    cards.sort_by(|a, b| order(a).partial_cmp(&order(b)).unwrap());
    let pixel = |index: u32| {
        let half = EDGE as f32 / 2.0 - 0.5;
        let place = vec2((index % EDGE) as f32 - half, half - (index / EDGE) as f32);
        let (mut color, mut solid) = if place.x < 0.0 { (WALL, 0.0) } else { (SKY, -10.0) };
        for card in &cards {
            let covers = (place - card.centre.truncate()).abs().cmplt(card.size / 2.0).all();
            let gap = card.centre.z - solid;
            if !covers || (depth != Depth::None && gap < 0.0) {
                continue;
            }
            let fade = if depth == Depth::Lent { (gap / card.soft).min(1.0) } else { 1.0 };
            let (light, alpha) = (card.color.with_w(1.0), card.color.w * fade);
            match card.blend {
                Blend::Alpha => color = color.lerp(light, alpha),
                Blend::Add => color += light * alpha,
                Blend::Cutout => (color, solid) = (light, card.centre.z),
                Blend::Distort => {}
            }
        }
        color.to_array().map(|channel| (channel * 255.0).round() as u8)
    };
    (0..EDGE * EDGE).map(pixel).collect()
}

/// Each blend into an 8-bit target rounds, hence the two steps of slack.
#[track_caller]
pub fn assert_same(found: &[[u8; 4]], expected: &[[u8; 4]], case: impl std::fmt::Debug) {
    assert_eq!(found.len(), expected.len());
    for (index, (found, expected)) in (0..).zip(found.iter().zip(expected)) {
        let close = found.iter().zip(expected).all(|(a, b)| a.abs_diff(*b) <= 2);
        let (x, y) = (index % EDGE, index / EDGE);
        assert!(close, "{case:?}: pixel ({x}, {y}) is {found:?}, not {expected:?}");
    }
}
