//! A logo: a moth in enamel and gold, before a ring.

use std::f32::consts::PI;

use glam::{Vec2, Vec3, Vec4, vec2, vec3};

use super::{Cell, Image, ease, noise::fractal};

const GOLD: Vec3 = vec3(1.0, 0.62, 0.16);
const INK: Vec3 = vec3(0.015, 0.012, 0.06);
/// The width of a pixel, and of a gold wire, where the picture is 2 high.
const PIXEL: f32 = 0.005;
const WIRE: f32 = 0.018;

/// The right one of a pair.
struct Wing {
    /// Circles, each a centre and a radius, that its outline is stretched around.
    knuckles: &'static [[Vec3; 2]],
    eye: Vec3,
    /// From its root to its edge.
    enamel: [Vec3; 3],
    veins_per_radian: f32,
}

const ROOT: Vec2 = vec2(0.0, 0.12);

const WINGS: [Wing; 2] = [
    Wing {
        knuckles: &[
            [vec3(0.07, 0.02, 0.05), vec3(0.55, -0.2, 0.27)],
            [vec3(0.07, 0.02, 0.05), vec3(0.3, -0.38, 0.2)],
            [vec3(0.4, -0.45, 0.12), vec3(0.5, -0.74, 0.025)],
            [vec3(0.5, -0.74, 0.025), vec3(0.62, -0.9, 0.055)],
        ],
        eye: vec3(0.5, -0.24, 0.1),
        enamel: [vec3(0.1, 0.02, 0.45), vec3(0.75, 0.04, 0.5), vec3(1.0, 0.3, 0.1)],
        veins_per_radian: 4.5,
    },
    Wing {
        knuckles: &[
            [vec3(0.07, 0.2, 0.06), vec3(0.66, 0.5, 0.22)],
            [vec3(0.66, 0.5, 0.22), vec3(1.19, 0.74, 0.08)],
            [vec3(0.07, 0.14, 0.05), vec3(0.78, 0.24, 0.17)],
            [vec3(0.78, 0.24, 0.17), vec3(1.12, 0.66, 0.07)],
        ],
        eye: vec3(0.72, 0.42, 0.12),
        enamel: [vec3(0.05, 0.03, 0.5), vec3(0.0, 0.4, 0.85), vec3(0.15, 1.0, 0.6)],
        veins_per_radian: 8.0,
    },
];

/// About how far `p` is outside the hull of two circles.
fn outside(p: Vec2, [from, to]: [Vec3; 2]) -> f32 {
    let along = (to - from).truncate();
    let nearest =
        from.lerp(to, ((p - from.truncate()).dot(along) / along.length_squared()).clamp(0.0, 1.0));
    p.distance(nearest.truncate()) - nearest.z
}

/// How much of a pixel lies within an outline that is so far off.
fn cover(outside: f32) -> f32 {
    ease(PIXEL, -PIXEL, outside)
}

/// Brightest along the middle of a wire, and toward the top.
fn gold(p: Vec2, off_middle: f32) -> Vec3 {
    GOLD * (0.75 + 0.25 * (4.0 * p.y + 2.0 * p.x).sin())
        * (1.0 - 0.6 * off_middle.abs().min(1.0).powi(2))
}

impl Wing {
    fn paint(&self, p: Vec2) -> Vec4 {
        // A soft minimum, which rounds the creases between the parts.
        let nearness = self.knuckles.iter().map(|&it| (-40.0 * outside(p, it)).exp());
        let depth = nearness.sum::<f32>().ln() / 40.0;
        let (reach, angle) = (p.distance(ROOT), (p - ROOT).to_angle());
        let [root, middle, edge] = self.enamel;
        let ripe =
            reach / self.eye.truncate().distance(ROOT) + 0.25 * fractal((p * 9.0).extend(0.0), 3);
        let mut color = root.lerp(middle, ease(0.15, 0.8, ripe)).lerp(edge, ease(0.8, 1.45, ripe));

        let cell = ((angle + 0.25 * reach) * self.veins_per_radian * PI).sin().abs();
        let to_vein = cell * reach / (self.veins_per_radian * PI);
        color *= (0.45 + 0.55 * cell.sqrt()) * (0.25 + 0.75 * ease(WIRE, 4.0 * WIRE, depth));
        color = color.lerp(0.7 * gold(p, 0.0), cover(to_vein - 0.003));
        let from_eye = p.distance(self.eye.truncate());
        for (radius, ring) in [(1.0, gold(p, 0.0)), (0.86, INK), (0.55, edge), (0.25, Vec3::ONE)] {
            color = color.lerp(ring, cover(from_eye - radius * self.eye.z));
        }
        color.lerp(gold(p, 2.0 * depth / WIRE - 1.0), cover(depth - WIRE)).extend(cover(-depth))
    }
}

fn ring(p: Vec2) -> Vec4 {
    let (radius, bead) = (p.length(), (p.to_angle() * 36.0).sin() * 0.81 / 36.0);
    let (band, beads) = ((radius - 0.89).abs() - 0.02, vec2(radius - 0.82, bead).length() - 0.011);
    gold(p, band / 0.02 + 1.0).lerp(gold(p, 0.0), cover(beads)).extend(cover(band.min(beads)))
}

fn antenna(p: Vec2) -> Vec4 {
    let along = (p.y - 0.36) / 0.36;
    let off = (p.x - 0.02 - 0.2 * along * along).abs();
    let barbs = 0.04 * (PI * along).sin() * ease(-0.3, 0.3, (along * 70.0 - off * 160.0).sin());
    gold(p, 0.0).extend(cover(off - barbs.max(0.006)) * cover((along - 0.5).abs() - 0.5))
}

fn body(p: Vec2) -> Vec4 {
    const PARTS: [[Vec3; 2]; 3] = [
        [vec3(0.0, 0.34, 0.05), vec3(0.0, 0.3, 0.04)],
        [vec3(0.0, 0.19, 0.085), vec3(0.0, 0.02, 0.07)],
        [vec3(0.0, -0.1, 0.07), vec3(0.0, -0.46, 0.02)],
    ];
    let depth = -PARTS.map(|part| outside(p, part)).into_iter().fold(f32::MAX, f32::min);
    let bands = 1.0 - 0.6 * ease(0.02, -0.04, p.y) * ease(0.3, 0.9, (p.y * 80.0).sin());
    let color = (0.4 * GOLD).lerp(vec3(1.0, 0.9, 0.65), ease(0.0, 0.07, depth));
    (color * bands).extend(cover(-depth))
}

pub fn emblem(cell: Cell) -> Image {
    let aspect = cell.size.x as f32 / cell.size.y as f32;
    cell.paint(|p| {
        let p = vec2(p.x.abs() * aspect, p.y);
        let layers = [ring(p), WINGS[0].paint(p), WINGS[1].paint(p), antenna(p), body(p)];
        let shown = layers.into_iter().filter(|layer| layer.w > 0.0);
        let sum = shown.fold(Vec4::ZERO, |under, over| under.lerp(over.with_w(1.0), over.w));
        (sum / sum.w.max(1e-6)).with_w(sum.w)
    })
}
