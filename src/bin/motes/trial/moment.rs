//! Finds a moment at which much of an effect is visible, in a small and thinned-out preview.

use anyhow::Result;
use motes::{
    Effect, ViewOptions,
    effect::Background,
    glam::{UVec2, Vec3, Vec4},
    headless::{Picture, Precision, Settings},
};

use super::{Trial, progress_bar};

/// The preview's longer edge in pixels, and about the most particles and instances that it has.
const EDGE: u32 = 96;
const PARTICLES: f64 = 2000.0;
const INSTANCES: u32 = 4;
/// Waiting is not worth it for less than this share of the best score.
const NEARLY: f64 = 0.97;

#[derive(Clone, Copy)]
pub enum Purpose {
    Picture,
    Timing,
}

impl Purpose {
    /// The share of the best score with which the presumed moment will do. That one is the same on
    /// every device and for every seed, which counts for most in a timing.
    fn enough(self) -> f64 {
        match self {
            Self::Picture => 0.85,
            Self::Timing => 0.2,
        }
    }
}

impl Trial<'_> {
    pub fn moment(&self, effect: &Effect, purpose: Purpose) -> Result<f64> {
        let (times, presumed) = (effect.likely_moments(), effect.presumed_moment());
        let scores = self.scores(&preview(effect), &times)?;
        let best = scores.iter().copied().fold(0.0, f64::max);
        let reaching = |share: f64| {
            let good = times.iter().zip(&scores).filter(move |&(_, &score)| score >= share * best);
            good.map(|(&time, _)| time)
        };
        let moment = reaching(purpose.enough()).find(|&time| time == presumed);
        Ok(moment.or_else(|| reaching(NEARLY).next()).unwrap_or(presumed))
    }

    /// What shows at each time, weighted by the particles in view: a flash alone is not the effect.
    fn scores(&self, effect: &Effect, times: &[f64]) -> Result<Vec<f64>> {
        let size = self.settings.size;
        let settings = Settings {
            size: (size * EDGE / size.max_element()).max(UVec2::ONE),
            precision: Precision::Single,
            options: ViewOptions::default(),
            frame_rate: None,
            count_births: false,
            learns: false,
            ..self.settings
        };
        let mut renderer = Trial { settings, ..*self }.renderer(effect, times[0])?;
        let backdrop = std::mem::replace(&mut renderer.background, Vec4::ZERO);
        let bar = progress_bar("choosing a moment", "tried", times.len() as u64)?;
        let score = |&time: &f64| {
            renderer.frame_at(time)?;
            let visible = renderer.seen().visible as f64;
            Ok(visible * contrast(&renderer.picture()?, backdrop.truncate() * backdrop.w))
        };
        bar.wrap_iter(times.iter()).map(score).collect()
    }
}

/// A few of the effect's particles and nothing else, before a plain colour.
fn preview(effect: &Effect) -> Effect {
    let Background { color, ref image, .. } = effect.background;
    let color = if image.is_some() { Vec3::splat(0.2).extend(1.0) } else { color };
    let bare = Effect {
        background: Background { color, ..Background::default() },
        foreground: None,
        instances: effect.instances.min(INSTANCES),
        ..effect.without_scenery()
    };
    bare.scaled_by((PARTICLES / bare.live_count() as f64).min(1.0))
}

/// How much a transparent picture would change `backdrop`. The power makes light count for more
/// when it is spread out than when it is piled on one spot.
fn contrast(picture: &Picture, backdrop: Vec3) -> f64 {
    /// Black on black still shows in a picture's alpha.
    const COVER: f32 = 0.02;
    let change = |pixel: &Vec4| {
        let shift = (pixel.truncate() - backdrop * pixel.w).abs().max_element();
        f64::from(shift.max(COVER * pixel.w).min(1.0)).powf(0.75)
    };
    picture.pixels.iter().filter(|&&pixel| pixel != Vec4::ZERO).map(change).sum()
}
