//! Finds where and for how long an effect shows anything, from small pictures of it.

use anyhow::{Result, bail};
use motes::{
    Effect, Raster, ViewOptions,
    effect::Lens,
    glam::{DVec2, UVec2, Vec4, uvec2},
    headless::Settings,
};

use super::Reel;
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

impl Window {
    fn widest(lens: &Lens) -> Self {
        let seen =
            2.0 * lens.eye.distance(lens.target) * f64::from(0.5 * lens.fov).to_radians().tan();
        Self { centre: DVec2::ZERO, edge: WIDENING * lens.ortho_height.map_or(seen, f64::from) }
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

/// For each frame, the least pixel that has any light or alpha, and one past the greatest.
fn survey(
    trial: &Trial,
    effect: &Effect,
    window: Window,
    reel: &Reel,
) -> Result<Vec<Option<[UVec2; 2]>>> {
    // Quads keep light however dim it is, and a far spark is very dim here.
    let options = ViewOptions { raster: Raster::Quads, ..ViewOptions::default() };
    let size = UVec2::splat(EDGE);
    let settings = Settings { size, options, count_births: false, ..trial.settings };
    let effect = Effect { camera: window.lens(&effect.camera), foreground: None, ..effect.clone() };
    let mut renderer = Trial { settings, ..*trial }.renderer(&effect, reel.first_time())?;
    let bar = progress_bar("framing", "frames", reel.frames.len() as u64)?;
    let bounds = |frame| {
        renderer.frame_at(reel.time(frame))?;
        let lit = (0..).zip(renderer.picture()?.pixels).filter(|(_, pixel)| *pixel != Vec4::ZERO);
        Ok(around(lit.map(|(index, _)| uvec2(index % EDGE, index / EDGE)).map(|it| [it, it + 1])))
    };
    bar.wrap_iter(reel.frames.clone()).map(bounds).collect()
}

fn around(boxes: impl Iterator<Item = [UVec2; 2]>) -> Option<[UVec2; 2]> {
    boxes.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}

/// How many of the `seconds` from `start` pass until the last of the effect has gone.
pub fn time_in_sight(trial: &Trial, effect: &Effect, start: f64, seconds: f64) -> Result<f64> {
    const SAMPLES: u32 = 64;
    let reel = Reel { start, fps: f64::from(SAMPLES) / seconds, frames: 0..SAMPLES };
    let frames = survey(trial, effect, Window::widest(&effect.camera), &reel)?;
    Ok(frames
        .iter()
        .rposition(Option::is_some)
        .map_or(seconds, |last| (last + 1) as f64 / reel.fps))
}

/// Gives the effect an orthographic camera in which all of every frame just fits the trial's picture.
pub fn aim(trial: &Trial, effect: &mut Effect, reel: &Reel) -> Result<()> {
    let mut window = Window::widest(&effect.camera);
    for _ in 0..TRIES {
        let Some([least, most]) =
            around(survey(trial, effect, window, reel)?.into_iter().flatten())
        else {
            return Ok(());
        };
        if least.min_element() == 0 || most.max_element() == EDGE {
            window.edge *= WIDENING;
            continue;
        }
        // What shows may reach almost to the centre of the next pixel.
        let (pixel, size) = (window.edge / f64::from(EDGE), (most - least + 2).as_dvec2());
        let middle = 0.5 * ((least + most).as_dvec2() - f64::from(EDGE));
        window.centre += DVec2::new(middle.x, -middle.y) * pixel;
        if 2.0 * size.max_element() < f64::from(EDGE) && window.edge > 0.01 {
            window.edge = 1.25 * size.max_element() * pixel;
            continue;
        }
        // Filtering spreads a sprite by up to a pixel of the cell's, too.
        let cell = trial.settings.size.as_dvec2();
        window.edge = (size * pixel / (cell - 2.0).max(DVec2::ONE)).max_element() * cell.y;
        effect.camera = window.lens(&effect.camera);
        return Ok(());
    }
    bail!("no view holds all of the effect: frame it with its [camera], and add --keep-camera")
}
