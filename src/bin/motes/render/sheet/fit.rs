//! Finds where and for how long an effect shows anything, from small pictures of it.

use std::ops::Range;

use anyhow::{Result, bail};
use motes::{
    Effect, Raster, ViewOptions,
    effect::Lens,
    glam::{DVec2, UVec2, Vec4, uvec2},
    headless::{Renderer, Settings},
};

use super::{Reel, layout::FADE};
use crate::trial::{Trial, progress_bar};

/// The edge of those pictures, in pixels.
const EDGE: u32 = 160;
/// How many times more than the file's camera they take in at first, or after a miss.
const WIDENING: f64 = 16.0;
const TRIES: u32 = 6;

/// A square that an orthographic camera sees.
#[derive(Clone, Copy)]
struct Window {
    /// In metres right and up from the file's target.
    centre: DVec2,
    edge: f64,
}

/// The metres that a camera's picture spans at its target, from bottom to top.
pub fn height(lens: &Lens) -> f64 {
    let seen = 2.0 * lens.eye.distance(lens.target) * f64::from(0.5 * lens.fov).to_radians().tan();
    lens.ortho_height.map_or(seen, f64::from)
}

impl Window {
    fn widest(lens: &Lens) -> Self {
        Self { centre: DVec2::ZERO, edge: WIDENING * height(lens) }
    }

    /// The centre and the size of what shows in some of its pixels.
    fn part(self, [least, most]: [UVec2; 2]) -> (DVec2, DVec2) {
        let pixel = self.edge / f64::from(EDGE);
        let middle = 0.5 * ((least + most).as_dvec2() - f64::from(EDGE));
        // That may reach almost to the centre of the next pixel.
        (
            self.centre + DVec2::new(middle.x, -middle.y) * pixel,
            (most - least + 2).as_dvec2() * pixel,
        )
    }

    /// It looks the same way as `lens`, from far enough back to have all of the effect before it.
    fn lens(self, lens: &Lens) -> Lens {
        let [right, up, back] = super::maps::axes(lens);
        let target = lens.target + right * self.centre.x + up * self.centre.y;
        let distance = lens.eye.distance(lens.target).max((4.0 * self.edge).min(5e3));
        let ortho_height = Some(self.edge.clamp(1e-3, 1e5) as f32);
        Lens { eye: target + back * distance, target, up, ortho_height, ..*lens }
    }
}

/// Takes small pictures through `window`, from the moment `start` on.
fn surveyor(trial: &Trial, effect: &Effect, window: Window, start: f64) -> Result<Renderer> {
    // Quads keep light however dim it is, and a far spark is very dim here.
    let options = ViewOptions { raster: Raster::Quads, ..ViewOptions::default() };
    let size = UVec2::splat(EDGE);
    let settings = Settings { size, options, count_births: false, ..trial.settings };
    let effect = Effect { camera: window.lens(&effect.camera), foreground: None, ..effect.clone() };
    Trial { settings, ..*trial }.renderer(&effect, start)
}

/// How much shows in each column and in each row of some pictures.
struct Survey([[f64; EDGE as usize]; 2]);

impl Survey {
    fn of(trial: &Trial, effect: &Effect, window: Window, reel: &Reel) -> Result<Self> {
        let mut renderer = surveyor(trial, effect, window, reel.first_time())?;
        let [mut columns, mut rows] = [[0.0; EDGE as usize]; 2];
        let bar = progress_bar("framing", "frames", reel.frames.len() as u64)?;
        for frame in bar.wrap_iter(reel.frames.clone()) {
            renderer.frame_at(reel.time(frame))?;
            for (pixels, row) in renderer.picture()?.pixels.chunks(EDGE as usize).zip(&mut rows) {
                for (pixel, column) in pixels.iter().zip(&mut columns) {
                    let amount = f64::from(pixel.max_element().min(1.0));
                    (*row, *column) = (*row + amount, *column + amount);
                }
            }
        }
        Ok(Self([columns, rows]))
    }

    /// The least pixel and one past the greatest, with at most `share` of it all beyond each side.
    fn bounds(&self, share: f64) -> Option<[UVec2; 2]> {
        let spare = share * self.0[0].iter().sum::<f64>();
        let margin = |lines: &mut dyn Iterator<Item = &f64>| {
            let mut passed = 0.0;
            (0..).zip(lines).find_map(|(index, amount)| {
                passed += amount;
                (passed > spare).then_some(index)
            })
        };
        let [x, y] = self.0.each_ref().map(|lines| {
            Some((margin(&mut lines.iter())?, EDGE - margin(&mut lines.iter().rev())?))
        });
        x.zip(y).map(|((left, right), (top, bottom))| [uvec2(left, top), uvec2(right, bottom)])
    }
}

/// The part of `life` from when the effect first shows until the last of it has gone.
pub fn time_in_sight(trial: &Trial, effect: &Effect, life: Range<f64>) -> Result<Range<f64>> {
    const PARTS: u32 = 512;
    /// The start is found more closely than the end, since it may be a flash.
    const STRIDE: u32 = 8;
    let moment = |part| life.start + (life.end - life.start) * f64::from(part) / f64::from(PARTS);
    let mut renderer = surveyor(trial, effect, Window::widest(&effect.camera), life.start)?;
    let bar = progress_bar("timing", "parts", PARTS.into())?;
    let mut seen = None::<Range<u32>>;
    for part in bar.wrap_iter(0..PARTS) {
        if seen.is_none() || part % STRIDE == 0 {
            renderer.frame_at(moment(part))?;
            if renderer.picture()?.pixels.iter().any(|&pixel| pixel != Vec4::ZERO) {
                seen.get_or_insert(part..part).end = (part + 1).next_multiple_of(STRIDE);
            }
        }
    }
    Ok(seen.map_or(life.clone(), |seen| moment(seen.start)..moment(seen.end)))
}

/// Two orthographic cameras for the trial's picture.
pub struct Framing {
    /// All of every frame just fits.
    pub whole: Lens,
    /// All but the outskirts fits within the part that does not [fade](FADE).
    pub trimmed: Lens,
}

impl Framing {
    /// `None` if nothing shows. The outskirts hold the `share` of what does.
    pub fn of(trial: &Trial, effect: &Effect, reel: &Reel, share: f64) -> Result<Option<Self>> {
        let mut window = Window::widest(&effect.camera);
        for _ in 0..TRIES {
            let survey = Survey::of(trial, effect, window, reel)?;
            let Some(all @ [least, most]) = survey.bounds(0.0) else { return Ok(None) };
            if least.min_element() == 0 || most.max_element() == EDGE {
                window.edge *= WIDENING;
                continue;
            }
            let (centre, size) = window.part(all);
            if 2.0 * size.max_element() < window.edge && window.edge > 0.01 {
                window = Window { centre, edge: 1.25 * size.max_element() };
                continue;
            }
            let fit = |pixels, fill: f64| {
                let ((centre, size), cell) = (window.part(pixels), trial.settings.size.as_dvec2());
                // Filtering spreads a sprite by up to a pixel of the cell's, too.
                let edge = (size / (fill * cell - 2.0).max(DVec2::ONE)).max_element() * cell.y;
                Window { centre, edge }.lens(&effect.camera)
            };
            let core = survey.bounds(share / 4.0).unwrap_or(all);
            let trimmed = fit(core, 1.0 - 2.0 * f64::from(FADE));
            return Ok(Some(Self { whole: fit(all, 1.0), trimmed }));
        }
        bail!("no view holds all of the effect: frame it with its [camera], and add --keep-camera")
    }

    /// How many times as large trimming makes the effect.
    pub fn gain(&self) -> f64 {
        height(&self.whole) / height(&self.trimmed)
    }
}
