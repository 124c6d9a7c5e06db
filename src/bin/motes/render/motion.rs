//! How fast all that shows at each pixel moves, and how far away it is.

use anyhow::Result;
use motes::{
    Effect, Shading, ViewOptions,
    effect::Background,
    glam::Vec4,
    headless::{Picture, Renderer, Settings},
};

use super::Reel;
use crate::trial::{STEP, Trial};

/// It compares two frames that are an instant apart, so no frame depends on the one before it.
pub struct MotionPass {
    renderer: Renderer,
    fps: f64,
}

/// The two moments that stand for `time`. They lie within one step, since a path is smooth only there.
fn moments(time: f64, fps: f64) -> [f64; 2] {
    let instant = STEP / (4.0 * fps * STEP).log2().ceil().max(4.0).exp2();
    let last_step = ((time / STEP - 1e-6).ceil() - 1.0).max(0.0) * STEP;
    let end = if time - last_step > 1.5 * instant { time } else { last_step.max(2.0 * instant) };
    [end - instant, end]
}

impl MotionPass {
    pub fn new(trial: &Trial, effect: &Effect, reel: &Reel) -> Result<Self> {
        let background = Background { color: Vec4::ZERO, ..Background::default() };
        let bare = Effect { background, foreground: None, ..effect.clone() };
        let options = ViewOptions { shading: Shading::Motion, ..ViewOptions::default() };
        let settings = Settings { options, count_births: false, ..trial.settings };
        let [start, _] = moments(reel.first_time(), reel.fps);
        Ok(Self { renderer: Trial { settings, ..*trial }.renderer(&bare, start)?, fps: reel.fps })
    }

    /// The pixels a frame to the right and up, and the depth, each times the weight that is in alpha.
    pub fn picture(&mut self, time: f64) -> Result<Picture> {
        let [start, end] = moments(time, self.fps);
        self.renderer.frame_at(start)?;
        self.renderer.frame_at(end)?;
        let mut picture = self.renderer.picture()?;
        // A view's vectors are in viewports, run back in time, and have Y down.
        let pixels = picture.size.as_vec2() / ((end - start) * self.fps) as f32;
        let factors = Vec4::new(-pixels.x, pixels.y, 1.0, 1.0);
        picture.pixels.iter_mut().for_each(|pixel| *pixel *= factors);
        Ok(picture)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_clock_never_goes_back() {
        for (fps, start) in [(0.5, 0.0), (23.976, 0.0), (60.0, 1e-4), (239.0, 7.3), (1e4, 0.0)] {
            let all = (0..999).flat_map(|frame| moments(start + f64::from(frame) / fps, fps));
            assert!(std::iter::once(0.0).chain(all).is_sorted(), "at {fps} a second");
        }
    }
}
