//! The one result type, which every exporter reads. As JSON it is what baselines are kept in, so
//! fields may be added but never renamed, and names stay strings.

use std::collections::BTreeMap;

use motes::{Effect, ViewOptions, headless::Gpu};
use serde::{Deserialize, Serialize};

use super::{
    samples::Plan,
    statistics::{Ratio, Summary},
};
use crate::scene::Overrides;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Report {
    pub schema: u32,
    pub version: String,
    pub validation: bool,
    pub device: Device,
    pub warmup: u32,
    pub frames: u32,
    pub runs: Vec<Run>,
    #[serde(skip_deserializing)]
    pub ratios: Vec<Comparison>,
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
    pub frame_ms: Summary,
    pub wall_ms: Summary,
    pub passes: BTreeMap<String, Summary>,
    pub ns_per_vertex: Option<f64>,
    pub ns_per_particle: Option<f64>,
    pub particles_per_second: f64,
    pub memory_bytes: u64,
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
    #[serde(rename = "ns_per_vertex")]
    Vertex,
    #[serde(rename = "ns_per_particle")]
    Particle,
    #[serde(rename = "frame_ms")]
    Frame,
}

impl Report {
    pub const SCHEMA: u32 = 1;

    /// A report with no runs yet.
    pub fn new(gpu: &Gpu, plan: &Plan, validation: bool) -> Self {
        let info = gpu.info();
        Self {
            schema: Self::SCHEMA,
            version: env!("CARGO_PKG_VERSION").into(),
            validation,
            device: Device {
                name: info.name.clone(),
                driver: info.driver.clone(),
                kind: info.kind.into(),
                copy_bytes_per_second: None,
            },
            warmup: plan.warmup,
            frames: plan.frames,
            ..Self::default()
        }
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
            let mut names: Vec<_> = effect.emitters.iter().map(name_of).collect();
            names.dedup();
            if let [name] = names[..] { name } else { "mixed" }.to_owned()
        };
        Self {
            effect: name.into(),
            count: effect.live_count(),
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
        }
    }

    /// Each field's name and value.
    pub fn fields(&self) -> [(&'static str, String); 12] {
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
