//! Lights as `shaders/include/lights.glsl` reads them, and what it takes to be lit by them.

use glam::{DVec3, UVec4, Vec3};

use super::Look;
use crate::{
    effect::{Effect, Emitter, Light, Lighting, limits},
    layout::glsl::*,
};

/// A position as a float and what that leaves out, which together hold 48 bits of it.
pub fn split(position: DVec3) -> [Vec3; 2] {
    let coarse = position.as_vec3();
    [coarse, (position - coarse.as_dvec3()).as_vec3()]
}

const _: () = assert!(limits::LIGHTS <= 1 << LIGHT_INDEX_BITS);

/// Lights in an order in which a shader can pass over many at once. It is kept for its memory.
///
/// Those that reach everywhere come first. The rest are a tree of balls, laid out depth first, with a
/// light at the centre of each.
#[derive(Default)]
pub struct LightTree(Vec<Node>);

struct Node {
    /// In the list that was given.
    index: u32,
    /// Its position and its range, if it has both.
    ball: Option<(DVec3, f64)>,
    /// So many of the next are its descendants. Neither it nor they light anything beyond `reach`.
    descendants: u32,
    reach: f64,
}

impl LightTree {
    /// Those of an instance that is `scale` times as large as its effect, or else of the host.
    pub fn rows(&mut self, lights: &[Light], scale: f32) -> impl Iterator<Item = UVec4> {
        let nodes = lights.iter().zip(0..).map(|(light, index)| {
            let ball = light.position.zip(light.range.map(f64::from));
            Node { index, ball, descendants: 0, reach: f64::INFINITY }
        });
        self.0.clear();
        self.0.extend(nodes.clone().filter(|node| node.ball.is_none()));
        let boundless = self.0.len();
        self.0.extend(nodes.filter(|node| node.ball.is_some()));
        arrange(&mut self.0[boundless..]);
        self.0.iter().flat_map(move |node| node.rows(&lights[node.index as usize], scale))
    }
}

/// Makes a tree of nodes that have balls. The most central is its root.
fn arrange(nodes: &mut [Node]) {
    let ball = |node: &Node| node.ball.unwrap_or_default();
    let around = |[min, max]: [DVec3; 2], (at, _): (DVec3, f64)| [min.min(at), max.max(at)];
    let [min, max] = nodes.iter().map(ball).fold([DVec3::MAX, DVec3::MIN], around);
    let from_middle = |index: &usize| ball(&nodes[*index]).0.distance_squared(min.midpoint(max));
    let Some(central) = (0..nodes.len()).min_by_key(|index| from_middle(index).to_bits()) else {
        return;
    };
    nodes.swap(0, central);
    let centre = ball(&nodes[0]).0;
    let reaches = nodes.iter().map(ball).map(|(at, range)| at.distance(centre) + range);
    (nodes[0].reach, nodes[0].descendants) = (reaches.fold(0.0, f64::max), nodes.len() as u32 - 1);

    let (rest, axis) = (&mut nodes[1..], (max - min).max_position());
    let half = rest.len() / 2;
    if half > 0 {
        rest.select_nth_unstable_by(half, |a, b| ball(a).0[axis].total_cmp(&ball(b).0[axis]));
    }
    let (lower, upper) = rest.split_at_mut(half);
    arrange(lower);
    arrange(upper);
}

impl Node {
    fn rows(&self, light: &Light, scale: f32) -> [UVec4; LIGHT_ROWS as usize] {
        let toward = light.direction.map_or(Vec3::ZERO, |way| -way.normalize());
        let [coarse, fine] = light
            .position
            .map_or([toward, Vec3::ZERO], |position| split(position * f64::from(scale)));
        let radius = light.position.map_or(0.0, |_| light.radius * scale);
        let per_range = light.range.map_or(0.0, |range| (range * scale).recip());
        // With no sign, and rounded up to leave room for the other two.
        let reach = ((self.reach as f32 * scale).to_bits() << 1)
            .next_multiple_of(1 << (2 * LIGHT_INDEX_BITS));
        let [color, coarse, fine]: [UVec4; 3] = bytemuck::cast([
            light.peak().extend(radius * radius),
            coarse.extend(per_range.powi(2)),
            fine.extend(0.0),
        ]);
        [color, coarse, fine.with_w(reach | self.descendants << LIGHT_INDEX_BITS | self.index)]
    }
}

/// A bound on the light that they give together.
pub fn peak(lights: &[Light]) -> Vec3 {
    lights.iter().map(Light::peak).sum()
}

/// A bound on what multiplies the texture of emitter `index`, whose colour has the bound `gain`,
/// where the host's lights have the [`peak`] `host`.
pub fn lit_gain(effect: &Effect, index: usize, gain: Vec3, host: Vec3) -> Vec3 {
    let emitter = &effect.emitters[index];
    if emitter.lighting.is_none() {
        return gain;
    }
    let factors = emitter.emission_over_life.keys.iter().map(|(_, factor)| factor.truncate());
    let emission = emitter.emission.truncate() * factors.reduce(Vec3::max).unwrap_or(Vec3::ONE);
    gain * (peak(&effect.lights) + host) + emission
}

/// What an emitter's `lighting` needs of its material.
pub fn look(emitter: &Emitter) -> Look {
    match emitter.lighting {
        None => Look::empty(),
        Some(_) if emitter.draws_strips() => Look::LIT_KNOTS,
        Some(_) if emitter.mesh.is_some() => Look::LIT_MESH,
        Some(Lighting::Round) => Look::LIT | Look::ROUND,
        Some(Lighting::NormalMap(_)) => Look::LIT | Look::NORMAL_MAPPED,
        Some(Lighting::SixWay(_)) => Look::LIT | Look::SIX_WAY,
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec4;
    use proptest::prelude::*;

    use super::*;
    use crate::effect::seeded;

    /// The indices of the lights that a shader looks at from `point`.
    fn visits(lights: &[Light], scale: f32, point: Vec3) -> Vec<usize> {
        let rows = Vec::from_iter(LightTree::default().rows(lights, scale));
        let (mut next, mut visited, mask) = (0, Vec::new(), (1 << LIGHT_INDEX_BITS) - 1);
        while let Some(&[_, coarse, fine]) = rows.as_chunks().0.get(next) {
            let place = bytemuck::cast::<_, Vec4>(coarse).truncate();
            let reach =
                f32::from_bits(fine.w >> (2 * LIGHT_INDEX_BITS) << (2 * LIGHT_INDEX_BITS - 1));
            let skipped =
                if place.distance(point) > reach { fine.w >> LIGHT_INDEX_BITS & mask } else { 0 };
            visited.push((fine.w & mask) as usize);
            next += 1 + skipped as usize;
        }
        visited
    }

    #[test]
    fn few_of_a_thousand_small_lamps_are_looked_at() {
        let lamp = |i: u32| {
            let place = DVec3::new((i % 32).into(), 0.0, (i / 32).into());
            Light { range: Some(1.0), ..Light::point(place, Vec3::ONE) }
        };
        let lamps = Vec::from_iter((0..1024).map(lamp));
        assert!(visits(&lamps, 1.0, Vec3::new(11.3, 0.2, 20.6)).len() < 64);
        assert_eq!(visits(&lamps, 1.0, Vec3::Y * 30.0).len(), 1);
    }

    proptest! {
        #![proptest_config(seeded(64))]

        #[test]
        fn each_light_that_reaches_a_point_is_looked_at_once(
            lights in prop::collection::vec(([-9.0..9.0, -9.0..9.0, -1.0..1.0], prop::option::weighted(0.9, 0.1..6_f32)), 0..80),
            (point, scale) in ([-9.0..9_f32, -9.0..9_f32, -1.0..1_f32], 0.3..3_f32),
        ) {
            let light = |(place, range): ([f64; 3], _)| Light { range, ..Light::point(place.into(), Vec3::ONE) };
            let (lights, point) = (Vec::from_iter(lights.into_iter().map(light)), Vec3::from(point));
            let visited = visits(&lights, scale, point * scale);
            for (index, light) in lights.iter().enumerate() {
                let reaches = light.range.is_none_or(|range| light.position.unwrap().as_vec3().distance(point) < range);
                let looks = visited.iter().filter(|&&it| it == index).count();
                prop_assert!(looks == 1 || looks == 0 && !reaches);
            }
        }
    }
}
