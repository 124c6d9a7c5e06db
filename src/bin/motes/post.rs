//! Bloom, exposure and tone mapping: what an effect's `[post]` asks of its host.

use motes::{
    effect::{Post, ToneMap},
    glam::{UVec2, Vec4},
    headless::Picture,
};

/// The glow is the mean of this many blurs, each twice as wide as the last. That falls off about
/// as 1/r², like the glare in an eye or a lens.
const OCTAVES: u32 = 6;
/// The widest blur is a level of the pyramid with at least 2 to this power of rows.
const COARSEST_ROWS_LOG2: u32 = 3;

/// Makes a picture of light fit for a display.
pub fn apply(post: &Post, picture: &mut Picture) {
    if post.bloom > 0.0 {
        blend_levels(picture, &bloom_weights(post.bloom, picture.size.y));
    }
    let gain = post.exposure.exp2();
    match post.tone_map {
        ToneMap::None if gain == 1.0 => {}
        ToneMap::None => map_light(picture, gain, |x| x),
        ToneMap::Reinhard => map_light(picture, gain, |x| x / (1.0 + x)),
        ToneMap::Aces => {
            map_light(picture, gain, |x| x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14));
        }
    }
}

/// The share of the light that comes from each level of the pyramid, from the picture itself down.
/// The blurs are tied to its height, so that the glow looks alike at every resolution.
pub fn bloom_weights(bloom: f32, height: u32) -> Vec<f32> {
    let coarsest = height.ilog2().saturating_sub(COARSEST_ROWS_LOG2);
    let mut weights = vec![0.0; coarsest as usize + 1];
    weights[0] = 1.0 - bloom;
    for octave in 0..OCTAVES {
        weights[coarsest.saturating_sub(octave) as usize] += bloom / OCTAVES as f32;
    }
    weights
}

fn map_light(picture: &mut Picture, gain: f32, curve: impl Fn(Vec4) -> Vec4) {
    // Every curve is white long before this, and its square is still finite.
    let brightest = Vec4::splat(1e18);
    for pixel in &mut picture.pixels {
        *pixel = curve((*pixel * gain).min(brightest)).with_w(pixel.w);
    }
}

/// Replaces `level` by the weighted sum of itself and the levels below it. Alpha spreads with the
/// light, so a transparent picture still blooms as it would on its background.
fn blend_levels(level: &mut Picture, weights: &[f32]) {
    let [weight, below @ ..] = weights else { return };
    if below.is_empty() {
        return level.pixels.iter_mut().for_each(|pixel| *pixel *= *weight);
    }
    let mut coarse = halve(level);
    blend_levels(&mut coarse, below);

    // Bilinear: a pixel lies a quarter of the way from its own coarse texel to the next.
    let taps = |i: usize| [(i / 2) as isize, (i / 2) as isize + if i & 1 == 0 { -1 } else { 1 }];
    let lerp = |[near, far]: [Vec4; 2]| near * 0.75 + far * 0.25;
    let mut line = Vec::new();
    for (y, pixels) in level.pixels.chunks_mut(level.size.x as usize).enumerate() {
        let [near, far] = taps(y).map(|y| row(&coarse, y));
        line.clear();
        line.extend(near.iter().zip(far).map(|(&near, &far)| lerp([near, far])));
        for (x, pixel) in pixels.iter_mut().enumerate() {
            let [near, far] = taps(x);
            *pixel = *pixel * *weight + lerp([clamped(&line, near), clamped(&line, far)]);
        }
    }
}

/// Filters by 1, 3, 3, 1 along each axis, so that a moving spark's glow does not flicker.
fn halve(picture: &Picture) -> Picture {
    let size = (picture.size + UVec2::ONE) / 2;
    let filter = |a: Vec4, b: Vec4, c: Vec4, d: Vec4| (a + d) * 0.125 + (b + c) * 0.375;
    let mut pixels = Vec::with_capacity(size.element_product() as usize);
    let mut line = Vec::new();
    for y in 0..size.y as isize {
        let [a, b, c, d] = [-1, 0, 1, 2].map(|tap| row(picture, 2 * y + tap));
        line.clear();
        line.extend((0..a.len()).map(|x| filter(a[x], b[x], c[x], d[x])));
        pixels.extend((0..size.x as isize).map(|x| {
            let at = |tap| clamped(&line, 2 * x + tap);
            filter(at(-1), at(0), at(1), at(2))
        }));
    }
    Picture { size, pixels }
}

/// Row `y`, or the nearest that there is.
fn row(picture: &Picture, y: isize) -> &[Vec4] {
    let (width, y) = (picture.size.x as usize, y.clamp(0, picture.size.y as isize - 1) as usize);
    &picture.pixels[y * width..][..width]
}

fn clamped(line: &[Vec4], x: isize) -> Vec4 {
    line[(x.max(0) as usize).min(line.len() - 1)]
}

#[cfg(test)]
mod tests {
    use motes::glam::uvec2;

    use super::*;

    fn bloomed(size: UVec2, pixel: impl Fn(u32, u32) -> Vec4) -> Picture {
        let pixels = (0..size.element_product()).map(|i| pixel(i % size.x, i / size.x)).collect();
        let mut picture = Picture { size, pixels };
        apply(&Post { bloom: 0.5, ..Post::default() }, &mut picture);
        picture
    }

    #[test]
    fn an_even_colour_stays_as_it_is_at_any_size() {
        let color = Vec4::new(0.1, 2.0, 0.0, 0.5);
        let edges = [1, 2, 15, 16, 33, 67];
        for size in edges.iter().flat_map(|&x| edges.map(|y| uvec2(x, y))) {
            let picture = bloomed(size, |_, _| color);
            assert!(picture.pixels.iter().all(|pixel| pixel.abs_diff_eq(color, 1e-6)), "{size}");
        }
    }

    #[test]
    fn a_glow_is_centred_on_its_spark_and_alike_at_twice_the_resolution() {
        let spreads = [128, 256].map(|edge| {
            let spark = uvec2(edge / 2 + 3, edge / 2 - 6);
            let lit = |x, y| Vec4::splat(f32::from(uvec2(x, y) == spark));
            let picture = bloomed(UVec2::splat(edge), lit);
            let offset = |i: u32| uvec2(i % edge, i / edge).as_vec2() - spark.as_vec2();
            let light = || (0..).zip(&picture.pixels).map(|(i, pixel)| (offset(i), pixel.x));
            let centre: motes::glam::Vec2 = light().map(|(at, light)| at * light).sum();
            assert!(centre.length() < 1e-2, "{centre}");
            light().map(|(at, light)| at.length() * light).sum::<f32>() / edge as f32
        });
        assert!((spreads[0] / spreads[1] - 1.0).abs() < 0.05, "{spreads:?}");
    }
}
