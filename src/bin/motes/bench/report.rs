//! The one result type, which every exporter reads. As JSON it is what baselines are kept in, so
//! fields may be added but never renamed, and names stay strings.

use std::collections::BTreeMap;

use motes::{Effect, ViewOptions, effect::Value, headless::Gpu};
use serde::{Deserialize, Serialize};

use super::{
    clock::Clock,
    plan::Plan,
    statistics::{Ratio, Summary},
};
use crate::scene::{DeviceArgs, Overrides, TunedFor};

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Report {
    pub schema: u32,
    pub version: String,
    pub validation: bool,
    /// Absent from early files, whose tuning was the device's own.
    pub tuning: Option<TunedFor>,
    pub clock: Clock,
    pub device: Device,
    pub warmup: u32,
    pub frames: u32,
    pub runs: Vec<Run>,
    #[serde(skip_deserializing)]
    pub ratios: Vec<Comparison>,
    #[serde(skip_deserializing)]
    pub control: Option<Control>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Device {
    pub name: String,
    pub driver: String,
    #[serde(rename = "type")]
    pub kind: String,
    /// Bytes read plus bytes written.
    pub copy_bytes_per_second: Option<f64>,
}

/// What was asked for. Two runs can be compared only if this is the same.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Case {
    pub effect: String,
    pub count: u64,
    pub size: Option<f32>,
    pub blend: String,
    pub billboard: String,
    pub resolution: [u32; 2],
    pub raster: String,
    pub expansion: String,
    pub basis: String,
    pub half_resolution: bool,
    pub exact_corners: bool,
    pub seed: u64,
    /// The parameters that were given values.
    pub set: BTreeMap<String, Numbers>,
}

/// A parameter's value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Numbers {
    One(f32),
    Many(Vec<f32>),
}

impl From<Value> for Numbers {
    fn from(value: Value) -> Self {
        match value {
            Value::Number(number) => Self::One(number),
            _ => Self::Many(value.numbers().into()),
        }
    }
}

/// What a case cost, and what it drew.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Run {
    #[serde(flatten)]
    pub case: Case,
    /// The rasteriser of the last timed frame, which shows what `auto` chose.
    pub drawn_by: String,
    pub particles: u64,
    pub visible: u64,
    pub vertices: Option<u64>,
    pub total_light: [f64; 3],
    /// The share of the light that quads lost to the target's rounding.
    pub light_lost: Option<f64>,
    pub dispatches: u32,
    pub barriers: u32,
    pub frame_ms: Summary,
    pub wall_ms: Summary,
    pub passes: BTreeMap<String, Summary>,
    pub ns_per_vertex: Option<f64>,
    pub shader_ns_per_vertex: Option<f64>,
    #[serde(skip_deserializing)]
    pub shader_statistics: Vec<Statistic>,
    pub ns_per_particle: Option<f64>,
    pub particles_per_second: f64,
    pub memory_bytes: u64,
}

/// One of a driver's figures for a compiled shader, under the driver's name for it.
#[derive(Debug, Serialize)]
pub struct Statistic {
    pub name: String,
    pub value: f64,
}

/// The arithmetic of a shader with a known extra load, over that of the same shader without it.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Control {
    #[serde(flatten)]
    pub ratio: Ratio,
    /// If it is not, the figures for shaders' arithmetic show nothing.
    pub detected: bool,
}

impl From<Ratio> for Control {
    fn from(ratio: Ratio) -> Self {
        // The load is less than the work that it joins, so a far greater ratio is a fault as well.
        Self { ratio, detected: ratio.is_measurable() && (1.0..3.0).contains(&ratio.ratio) }
    }
}

/// Mode `b` over mode `a`.
#[derive(Debug, Serialize)]
pub struct Comparison {
    pub a: &'static str,
    pub b: &'static str,
    pub basis: &'static str,
    pub metric: Metric,
    #[serde(flatten)]
    pub ratio: Ratio,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Metric {
    #[serde(rename = "shader_ns_per_vertex")]
    Shader,
    #[serde(rename = "ns_per_vertex")]
    Vertex,
    #[serde(rename = "ns_per_particle")]
    Particle,
    #[serde(rename = "frame_ms")]
    Frame,
}

impl Metric {
    pub const ALL: [Self; 4] = [Self::Shader, Self::Vertex, Self::Particle, Self::Frame];
}

impl Report {
    pub const SCHEMA: u32 = 1;

    /// A report with no runs yet.
    pub fn new(gpu: &Gpu, plan: &Plan, flags: &DeviceArgs) -> Self {
        let info = gpu.info();
        let device = Device {
            name: info.name.clone(),
            driver: info.driver.clone(),
            kind: info.kind.into(),
            copy_bytes_per_second: None,
        };
        Self {
            schema: Self::SCHEMA,
            version: env!("CARGO_PKG_VERSION").into(),
            validation: flags.validate,
            tuning: flags.tuning.or(Some(device.own_tuning())),
            clock: plan.clock,
            device,
            warmup: plan.warmup,
            frames: plan.frames,
            ..Self::default()
        }
    }

    pub fn tuning(&self) -> TunedFor {
        self.tuning.unwrap_or(self.device.own_tuning())
    }
}

impl Device {
    pub fn is_cpu(&self) -> bool {
        self.kind == "cpu"
    }

    /// The tuning that Motes takes when it is given none.
    pub fn own_tuning(&self) -> TunedFor {
        if self.is_cpu() { TunedFor::Cpu } else { TunedFor::Gpu }
    }
}

impl Case {
    /// `effect` has had `overrides` applied.
    pub fn new(
        name: &str,
        effect: &Effect,
        overrides: &Overrides,
        options: &ViewOptions,
        plan: &Plan,
    ) -> Self {
        let shared = |name_of: &dyn Fn(&motes::Emitter) -> &'static str| {
            let own = (0..effect.emitters.len()).filter(|&index| !effect.is_scenery(index));
            let mut names: Vec<_> = own.map(|index| name_of(&effect.emitters[index])).collect();
            names.dedup();
            if let [name] = names[..] { name } else { "mixed" }.to_owned()
        };
        Self {
            effect: name.into(),
            count: overrides.count.unwrap_or_else(|| effect.live_count()),
            size: overrides.size,
            blend: shared(&|emitter| emitter.blend.name()),
            billboard: shared(&|emitter| options.billboard.unwrap_or(emitter.billboard).name()),
            resolution: plan.resolution.into(),
            raster: options.raster.to_string(),
            expansion: options.expansion.to_string(),
            basis: options.basis.to_string(),
            half_resolution: options.half_resolution,
            exact_corners: options.exact_corners,
            seed: plan.seed,
            set: (overrides.parameters.values.iter())
                .map(|(name, _)| (name.clone(), effect.parameters[name].into()))
                .collect(),
        }
    }

    /// Each field's name and value.
    pub fn fields(&self) -> [(&'static str, String); 13] {
        let set = self.set.iter().map(|(name, value)| match value {
            Numbers::One(number) => format!("{name}={number}"),
            Numbers::Many(numbers) => format!("{name}={numbers:?}"),
        });
        [
            ("effect", self.effect.clone()),
            ("count", self.count.to_string()),
            ("size", self.size.map_or(String::new(), |size| size.to_string())),
            ("blend", self.blend.clone()),
            ("billboard", self.billboard.clone()),
            ("resolution", format!("{}x{}", self.resolution[0], self.resolution[1])),
            ("raster", self.raster.clone()),
            ("expansion", self.expansion.clone()),
            ("basis", self.basis.clone()),
            ("half_resolution", self.half_resolution.to_string()),
            ("exact_corners", self.exact_corners.to_string()),
            ("seed", self.seed.to_string()),
            ("set", set.collect::<Vec<_>>().join(" ")),
        ]
    }
}

impl Run {
    pub fn light(&self) -> f64 {
        self.total_light.iter().sum()
    }

    /// A step reads and writes 32 bytes for each particle.
    pub fn simulated_bytes_per_second(&self) -> Option<f64> {
        Some(64.0 * self.particles as f64 / (self.passes.get("simulate")?.median / 1e3))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::{Report, TunedFor};

    /// Whether `new` holds all that `old` does, but for the last digit of a number.
    fn keeps(new: &Value, old: &Value) -> bool {
        match (new, old) {
            (_, Value::Object(old)) => {
                old.iter().all(|(key, old)| new.get(key).is_some_and(|new| keeps(new, old)))
            }
            (Value::Array(new), Value::Array(old)) => {
                new.len() == old.len() && new.iter().zip(old).all(|(new, old)| keeps(new, old))
            }
            _ => match new.as_f64().zip(old.as_f64()) {
                Some((new, old)) => (new - old).abs() <= 1e-12 * old.abs(),
                None => new == old,
            },
        }
    }

    #[test]
    fn a_file_from_the_first_release_opens_whole() {
        let text = include_str!("../../../../tests/cli/bench-0.1.0.json");
        let report: Report = serde_json::from_str(text).unwrap();
        let [new, old] = [serde_json::to_value(&report), serde_json::from_str(text)];
        assert!(keeps(&new.unwrap(), &old.unwrap()), "{report:#?}");
        assert_eq!((report.runs.len(), report.tuning()), (2, TunedFor::Cpu));
    }
}
