//! A sheet's maps. They hold plain numbers from 0 to 1, which go on past the edges of each shape.

use anyhow::Result;
use motes::{
    Effect, Light,
    effect::{Blend, Lens, Lighting},
    glam::{DVec3, UVec2, Vec2, Vec3, Vec4, Vec4Swizzles},
    headless::{Picture, Settings},
};

use super::{
    Reel,
    layout::{Layout, bleed},
};
use crate::trial::{Trial, progress_bar};

/// Where less than this shows, a ratio says little.
const FAINT: f32 = 1.0 / 512.0;

pub fn bytes(map: &Picture) -> Vec<[u8; 4]> {
    map.pixels.iter().map(|pixel| (pixel * 255.0).round().as_u8vec4().into()).collect()
}

/// A camera's right, up and back.
pub fn axes(lens: &Lens) -> [DVec3; 3] {
    let back = (lens.eye - lens.target).normalize();
    let right = lens.up.cross(back).normalize();
    [right, back.cross(right), back]
}

/// What a map's 1 stands for. The last thousandth is clipped, so that a spark or two cannot take the
/// precision from all the rest.
fn peak(values: impl Iterator<Item = f32>) -> f32 {
    let mut values = Vec::from_iter(values.filter(|&value| value > 0.0));
    let rank = values.len() * 999 / 1000;
    if values.is_empty() { 0.0 } else { *values.select_nth_unstable_by(rank, f32::total_cmp).1 }
}

/// From the sheet of a [`MotionPass`](crate::render::motion::MotionPass): the map and its `strength`.
pub fn motion(mut sheet: Picture, cell: UVec2) -> (Picture, f32) {
    let vector = |sums: &Vec4| (sums.w > FAINT).then(|| sums.xy() / sums.w / cell.as_vec2());
    let lengths = sheet.pixels.iter().filter_map(vector).map(|it| it.abs().max_element());
    let strength = peak(lengths).clamp(1e-4, 1.0);
    let known = sheet.pixels.iter().map(|sums| vector(sums).is_some()).collect();
    for pixel in &mut sheet.pixels {
        let code = 0.5 + 0.5 * vector(pixel).unwrap_or_default() / strength;
        *pixel = Vec4::from((code.clamp(Vec2::ZERO, Vec2::ONE), 0.0, 1.0));
    }
    bleed(sheet.size, &mut sheet.pixels, known);
    (sheet, strength)
}

pub struct SixWay {
    /// As Unity packs them: right, top, back and alpha; left, bottom, front and emissive.
    pub maps: [Picture; 2],
    /// What multiplies the sides, and the emissive channel.
    pub color: Vec3,
    pub emission: Vec3,
}

/// Draws each frame in the dark, and then under a light from each side.
pub fn six_way(trial: &Trial, effect: &Effect, reel: &Reel, layout: &Layout) -> Result<SixWay> {
    let mut effect = Effect { lights: Vec::new(), foreground: None, ..effect.clone() };
    effect.bindings.retain(|binding| !binding.is_under("light"));
    // Beside emitters that are lit, one that is not shines by itself.
    let has_lighting = effect.emitters.iter().any(|emitter| emitter.lighting.is_some());
    for emitter in effect.emitters.iter_mut().filter(|_| !has_lighting) {
        if matches!(emitter.blend, Blend::Alpha | Blend::Cutout) {
            emitter.lighting.get_or_insert(Lighting::Round);
        }
    }
    let settings = Settings { count_births: false, ..trial.settings };
    let mut renderer = Trial { settings, ..*trial }.renderer(&effect, reel.first_time())?;
    let axes = axes(&effect.camera).map(|axis| axis.as_vec3());
    let sides = [axes[0], axes[1], -axes[2]];

    let mut maps = [layout.blank(), layout.blank()];
    let (mut reflected, mut emitted) = (DVec3::ZERO, DVec3::ZERO);
    let bar = progress_bar("lighting", "frames", reel.frames.len() as u64)?;
    for frame in bar.wrap_iter(reel.frames.clone()) {
        let mut under = |lights: &[Light]| -> Result<Picture> {
            renderer.motes.set_lights(lights)?;
            renderer.frame_at(reel.time(frame))?;
            Ok(renderer.picture()?)
        };
        let dark = under(&[])?;
        emitted += dark.total_light();
        for (sheet, sign) in maps.iter_mut().zip([1.0, -1.0]) {
            let fourth =
                |pixel: &Vec4| if sign > 0.0 { pixel.w } else { pixel.xyz().max_element() };
            let pixels = dark.pixels.iter().map(|pixel| Vec4::W * fourth(pixel)).collect();
            let mut packed = Picture { size: dark.size, pixels };
            for (channel, side) in sides.into_iter().enumerate() {
                let lit = under(&[Light::directional(-sign * side, Vec3::ONE)])?;
                reflected += lit.total_light() - dark.total_light();
                for ((pixel, lit), dark) in
                    packed.pixels.iter_mut().zip(lit.pixels).zip(&dark.pixels)
                {
                    pixel[channel] = (lit - dark).xyz().max_element().max(0.0);
                }
            }
            layout.add(sheet, frame, &packed);
        }
    }
    let [albedo, glow] = straighten(&mut maps);
    let hue = |sum: DVec3| (sum / sum.max_element().max(1e-30)).as_vec3().max(Vec3::ZERO);
    Ok(SixWay { maps, color: hue(reflected) * albedo, emission: hue(emitted) * glow })
}

/// Divides premultiplied maps by their alpha, and by the peaks of the sides and of the emissive
/// channel, which it returns. Light that covers nothing is shared evenly between alpha and that
/// channel: all in one, a faint glow would set the soot beside it alight when the two are filtered.
fn straighten([first, second]: &mut [Picture; 2]) -> [f32; 2] {
    let both = || first.pixels.iter().zip(&second.pixels).filter(|(a, b)| a.w.max(b.w) > FAINT);
    let albedo = peak(both().map(|(a, b)| a.xyz().max(b.xyz()).max_element() / a.w.max(0.1)));
    let glow = peak(both().map(|(a, b)| if a.w > 0.1 { b.w / a.w } else { b.w }));
    let units = Vec4::from((Vec3::splat(albedo), glow)).max(Vec4::splat(1e-30));
    let mut alphas = Vec::new();
    for (a, b) in first.pixels.iter_mut().zip(&mut second.pixels) {
        let alpha = *alphas.push_mut((a.w + (b.w / units.w - a.w).max(0.0).sqrt()).min(1.0));
        [*a, *b] = [*a, *b].map(|it| (it / units / alpha.max(1e-9)).min(Vec4::ONE));
    }
    for map in [&mut *first, second] {
        bleed(map.size, &mut map.pixels, alphas.iter().map(|&alpha| alpha > FAINT).collect());
    }
    first.pixels.iter_mut().zip(alphas).for_each(|(pixel, alpha)| pixel.w = alpha);
    [albedo, glow]
}
