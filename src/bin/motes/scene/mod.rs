//! The flags that every command which runs an effect shares, and the parsers of their values.

mod mute;
mod parameters;

use std::path::Path;

use anyhow::Result;
use motes::{
    Basis, Billboard, Effect, Expansion, Raster, Tuning, ViewOptions,
    effect::{Blend, Warning, limits},
    glam::{UVec2, Vec2, uvec2},
    headless::{Gpu, GpuOptions, Renderer, Settings},
};

pub use self::{
    mute::{find_emitter, mute},
    parameters::Parameters,
};
use crate::trial::{Purpose, Trial};

/// A kind of device, for which the kernels have shapes of their own.
#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TunedFor {
    Cpu,
    Gpu,
}

impl TunedFor {
    pub fn name(self) -> &'static str {
        match self {
            Self::Cpu => "cpu",
            Self::Gpu => "gpu",
        }
    }
}

/// Which device runs the effect, and how.
#[derive(clap::Args, Clone, Debug)]
pub struct DeviceArgs {
    /// The device, by index or part of its name; see `motes devices`
    #[arg(long, value_name = "NAME|INDEX")]
    pub device: Option<String>,
    /// Run under the validation layer, and fail on any message from it
    #[arg(long)]
    pub validate: bool,
    /// Run the kernels in this kind of device's shapes, whatever the device [default: its own]
    #[arg(long, ignore_case = true)]
    pub tuning: Option<TunedFor>,
}

impl DeviceArgs {
    pub fn options(&self) -> GpuOptions {
        GpuOptions { device: self.device.clone(), validate: self.validate, ..GpuOptions::default() }
    }

    pub fn open(&self) -> Result<Gpu> {
        Ok(Gpu::new(&self.options())?)
    }

    /// What to use in place of the device's own.
    pub fn tuning(&self) -> Option<Tuning> {
        self.tuning.map(|kind| match kind {
            TunedFor::Cpu => Tuning::cpu(),
            TunedFor::Gpu => Tuning::gpu(),
        })
    }
}

/// Changes to an effect. All but the parameters leave its scenery alone.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct Overrides {
    /// Scale the effect to this many live particles, within 10%: 1M, 250k, 1e6 or 1_000_000
    #[arg(long, value_name = "N", value_parser = parse_count)]
    pub count: Option<u64>,
    /// The edge of every quad, in metres
    #[arg(long, value_name = "S", value_parser = parse_size)]
    pub size: Option<f32>,
    /// How every emitter blends: add or alpha
    #[arg(long)]
    pub blend: Option<Blend>,
    /// The billboard mode of every emitter
    #[arg(long, value_name = "MODE")]
    pub billboard: Option<Billboard>,
    #[command(flatten)]
    pub parameters: Parameters,
}

impl Overrides {
    /// Applies all but the count, for which it takes a [`Trial`] to scale the effect.
    pub fn apply(&self, effect: &mut Effect) -> Result<()> {
        self.parameters.apply(effect)?;
        for index in 0..effect.emitters.len() {
            if effect.is_scenery(index) {
                continue;
            }
            let emitter = &mut effect.emitters[index];
            if let Some(size) = self.size {
                emitter.unbind("size");
                emitter.unbind("thickness");
                (emitter.size, emitter.thickness) = (Vec2::splat(size).into(), None);
            }
            emitter.blend = self.blend.unwrap_or(emitter.blend);
            emitter.billboard = self.billboard.unwrap_or(emitter.billboard);
        }
        self.count.map(|count| effect.check_count(count)).transpose()?;
        Ok(effect.validate()?)
    }
}

/// All that decides one picture of an effect, but for the moment.
#[derive(clap::Args, Clone, Debug)]
pub struct SceneArgs {
    #[command(flatten)]
    pub overrides: Overrides,
    /// What draws the particles: auto, quads or compute
    #[arg(long, default_value = "auto")]
    pub raster: Raster,
    /// Where quads are oriented: compute or vertex
    #[arg(long, default_value = "compute")]
    pub basis: Basis,
    /// How quads become polygons: instanced, six-vertex, indexed, trimmed or mesh
    #[arg(long, default_value_t)]
    pub expansion: Expansion,
    /// Have the compute rasteriser draw a quarter of the pixels, and upsample them
    #[arg(long)]
    pub half_resolution: bool,
    /// In pixels
    #[arg(long, value_name = "WxH", default_value = "1920x1080", value_parser = parse_resolution)]
    pub resolution: UVec2,
    /// The same seed gives the same particles
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    #[command(flatten)]
    pub device: DeviceArgs,
}

impl SceneArgs {
    /// [Loads](load) an effect, and [applies](Overrides::apply) the overrides.
    pub fn load(&self, effect: &str) -> Result<Effect> {
        let mut effect = load(effect)?;
        self.overrides.apply(&mut effect)?;
        Ok(effect)
    }

    /// Scales a loaded effect to the count, and returns `time` or else a moment fit for `purpose`.
    /// The count holds at that moment whatever `time` is, so that any frame is of the same effect.
    pub fn stage(
        &self,
        trial: &Trial,
        effect: &mut Effect,
        purpose: Purpose,
        time: Option<f64>,
    ) -> Result<f64> {
        if let (Some(time), None) = (time, self.overrides.count) {
            return Ok(time);
        }
        let moment = trial.moment(effect, purpose)?;
        self.overrides.count.map(|count| trial.scale(effect, count, &[moment])).transpose()?;
        Ok(time.unwrap_or(moment))
    }

    pub fn settings(&self) -> Settings {
        let Self { raster, basis, expansion, half_resolution, resolution: size, seed, .. } = *self;
        let options =
            ViewOptions { raster, basis, expansion, half_resolution, ..Default::default() };
        let tuning = self.device.tuning();
        Settings { size, seed, options, tuning, count_vertices: false, ..Settings::default() }
    }
}

/// Loads a built-in effect by its name, or else a file by its path, and prints its warnings.
pub fn load(effect: &str) -> Result<Effect> {
    Ok(load_with_warnings(effect)?.0)
}

pub fn load_with_warnings(effect: &str) -> Result<(Effect, Vec<Warning>)> {
    let path = Path::new(effect);
    let looks_like_a_path =
        path.is_file() || path.extension().is_some() || path.components().count() > 1;
    let (effect, warnings) = match Effect::builtin(effect) {
        Ok(effect) => (effect, Vec::new()),
        Err(_) if looks_like_a_path => Effect::load_with_warnings(path)?,
        Err(unknown) => return Err(unknown.into()),
    };
    warnings.iter().for_each(|warning| crate::output::remark(format_args!("warning: {warning}\n")));
    Ok((effect, warnings))
}

pub fn parse_time(text: &str) -> Result<f64, String> {
    let time = text.trim().parse().ok().filter(|time| (0.0..=limits::TIME).contains(time));
    time.ok_or(format!("give from 0 to {:e} seconds, such as 1.5", limits::TIME))
}

pub fn parse_count(text: &str) -> Result<u64, String> {
    let digits = text.trim().replace('_', "").to_lowercase();
    let (number, unit) = [("k", 1e3), ("m", 1e6), ("g", 1e9)]
        .into_iter()
        .find_map(|(suffix, unit)| Some((digits.strip_suffix(suffix)?, unit)))
        .unwrap_or((&digits, 1.0));
    let count = number.parse::<f64>().map(|number| number * unit).ok();
    let whole = count.filter(|count| *count >= 0.0 && (count - count.round()).abs() < 1e-6);
    whole
        .map(|count| count.round() as u64)
        .ok_or("give a whole number, such as 1M, 250k, 1e6 or 1_000_000".into())
}

pub fn parse_size(text: &str) -> Result<f32, String> {
    let size = text.trim().parse().ok().filter(|size: &f32| size.is_finite() && *size >= 0.0);
    size.ok_or("give a length in metres, such as 0.04".into())
}

pub fn parse_resolution(text: &str) -> Result<UVec2, String> {
    let edge = |text: &str| {
        text.trim().parse().ok().filter(|edge| (1..=Renderer::MAX_EDGE).contains(edge))
    };
    let size = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some(uvec2(edge(width)?, edge(height)?)));
    size.ok_or(format!(
        "give a width and a height from 1 to {}, such as 1920x1080",
        Renderer::MAX_EDGE
    ))
}
