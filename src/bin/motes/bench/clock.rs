//! Whether a device's timestamps can time a pass.
//!
//! Some devices have none. On Apple silicon before macOS 15, MoltenVK takes each only at the end of
//! a Metal encoder, so that a compute pass starts and ends at the same moment.

use anyhow::Result;
use motes::{
    Effect,
    glam::UVec2,
    headless::{FrameTime, Gpu, Renderer, Settings},
};
use serde::{Deserialize, Serialize};

use super::profiling::profiled;
use crate::trial::look_away;

/// What frames are timed by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Clock {
    #[default]
    Device,
    Host,
}

impl Clock {
    pub const CAVEAT: &str =
        "This device's timestamps cannot time a pass, as on Apple silicon before macOS 15";

    pub fn of(gpu: &Gpu) -> Result<Self> {
        Self::judge(|particles| {
            let text =
                format!("[[emitter]]\nburst = {particles}\nlifetime = 9\nblend = 'add'\n{LOAD}");
            let settings = Settings { size: UVec2::ONE, ..Settings::default() };
            let mut renderer = Renderer::new(gpu, &Effect::from_toml(&text, "")?, &settings)?;
            look_away(&mut renderer);
            let (_, passes) = profiled(&mut renderer, |renderer| renderer.frame(0.25))?;
            Ok(passes.iter().filter(|pass| pass.name == "simulate").map(|pass| pass.ms).sum())
        })
    }

    /// Raises the load until the milliseconds that it reads are clear of zero. The last load is a
    /// hundred million evaluations of noise, which take longer than that on any device.
    fn judge(mut time: impl FnMut(u32) -> Result<f64>) -> Result<Self> {
        const CLEAR_MS: f64 = 0.05;
        for particles in [1 << 9, 1 << 15, 1 << 21] {
            if time(particles)? >= CLEAR_MS {
                return Ok(Self::Device);
            }
        }
        Ok(Self::Host)
    }

    pub fn frame_ms(self, time: FrameTime) -> f64 {
        match self {
            Self::Device => time.gpu_ms,
            Self::Host => time.wall_ms - time.record_ms,
        }
    }
}

const LOAD: &str = "speed = 1\nforces = ['curl_noise', 'curl_noise', 'curl_noise', 'curl_noise']";

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_timestamps_that_stay_near_zero_under_any_load_are_given_up() {
        let judge = |floor_ms: f64, ms_each: f64| {
            Clock::judge(|particles| Ok(floor_ms + ms_each * f64::from(particles))).unwrap()
        };
        assert_eq!([judge(0.1, 1e-3), judge(0.002, 1e-7)], [Clock::Device; 2]);
        assert_eq!([judge(0.0, 0.0), judge(0.01, 0.0)], [Clock::Host; 2]);
    }
}
