//! The axes along which `bench` varies an effect, and the cases that they make.

use std::{path::Path, str::FromStr};

use anyhow::{Context, Result};
use motes::{Basis, Billboard, Effect, Expansion, Features, Raster, ViewOptions, effect::Blend};

use crate::{
    output::Claims,
    scene::{self, Overrides, Parameters},
};

/// One name in a list, or the word `all`.
#[derive(Clone, Copy, Debug)]
pub enum Choice<T> {
    All,
    One(T),
}

impl<T: FromStr> FromStr for Choice<T> {
    type Err = T::Err;

    fn from_str(text: &str) -> Result<Self, T::Err> {
        if text.trim().eq_ignore_ascii_case("all") {
            Ok(Self::All)
        } else {
            text.parse().map(Self::One)
        }
    }
}

impl<T: Clone> Choice<T> {
    pub fn expand(choices: &[Self], all: &[T]) -> Vec<T> {
        let each = choices.iter().flat_map(|choice| match choice {
            Self::All => all,
            Self::One(one) => std::slice::from_ref(one),
        });
        each.cloned().collect()
    }
}

#[derive(clap::Args, Debug)]
pub struct Sweep {
    /// Built-in names or effect files; `all` is every built-in
    #[arg(value_name = "EFFECT", default_value = "dust")]
    effects: Vec<Choice<String>>,
    /// Scale the effect to each of these live counts, within 10%: 1M, 250k, 1e6 or 1_000_000
    #[arg(long, value_name = "N,…", value_delimiter = ',', value_parser = parse_listed_count)]
    count: Vec<u64>,
    /// The edges of the quads, in metres
    #[arg(long, value_name = "S,…", value_delimiter = ',', value_parser = scene::parse_size)]
    size: Vec<f32>,
    /// How every emitter blends: add or alpha
    #[arg(long, value_name = "BLEND,…", value_delimiter = ',')]
    blend: Vec<Blend>,
    /// Billboard modes, or all
    #[arg(long, value_name = "MODE,…", value_delimiter = ',')]
    billboard: Vec<Choice<Billboard>>,
    /// Rasterisers: auto, quads, compute or all
    #[arg(long, value_name = "RASTER,…", value_delimiter = ',', default_value = "all")]
    raster: Vec<Choice<Raster>>,
    /// Where the quad path works out orientation: compute, vertex or all
    #[arg(long, value_name = "BASIS,…", value_delimiter = ',', default_value = "compute")]
    basis: Vec<Choice<Basis>>,
    /// How the quad path makes polygons: instanced, six-vertex, indexed, trimmed, mesh or all
    #[arg(long, value_name = "EXPANSION,…", value_delimiter = ',')]
    expansion: Vec<Choice<Expansion>>,
    /// Have the compute rasteriser draw a quarter of the pixels and upsample them
    #[arg(long)]
    half_resolution: bool,
    #[command(flatten)]
    parameters: Parameters,
}

/// `1,000,000` would otherwise be a sweep of 1, 0 and 0.
fn parse_listed_count(text: &str) -> Result<u64, String> {
    if text.len() == 3 && text.starts_with('0') && text.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err("a comma separates counts, so write a million as 1M or 1_000_000".into());
    }
    scene::parse_count(text)
}

/// An effect with one combination of overrides, of which the count has yet to be met.
pub struct Subject {
    pub name: String,
    pub overrides: Overrides,
    pub effect: Effect,
}

/// What results call an effect: a file goes by its stem.
pub fn short_name(effect: &str) -> String {
    Path::new(effect).file_stem().map_or(effect.into(), |stem| stem.to_string_lossy().into())
}

/// The values of an axis, or `None` alone if it is not swept.
fn or_unchanged<T: Copy>(values: &[T]) -> Vec<Option<T>> {
    if values.is_empty() { vec![None] } else { values.iter().copied().map(Some).collect() }
}

impl Sweep {
    pub fn subjects(&self, claims: &mut Claims) -> Result<Vec<Subject>> {
        let builtins: Vec<_> = Effect::builtins().map(|(name, _)| name.to_owned()).collect();
        let sources = Choice::expand(&self.effects, &builtins);
        let (changes, mut subjects) = (self.overrides(), Vec::new());
        for source in &sources {
            let (loaded, name) = (scene::load(source)?, short_name(source));
            claims.read_effect(source, &loaded);
            let shared = sources.iter().any(|other| other != source && short_name(other) == name);
            let name = if shared { source } else { &name };
            for overrides in changes.iter().cloned() {
                let mut effect = loaded.clone();
                overrides.apply(&mut effect).with_context(|| format!("cannot run {name}"))?;
                subjects.push(Subject { name: name.clone(), overrides, effect });
            }
        }
        Ok(subjects)
    }

    fn overrides(&self) -> Vec<Overrides> {
        let modes = or_unchanged(&Choice::expand(&self.billboard, &Billboard::ALL));
        let mut all = Vec::new();
        for count in or_unchanged(&self.count) {
            for size in or_unchanged(&self.size) {
                for blend in or_unchanged(&self.blend) {
                    all.extend(modes.iter().map(|&billboard| Overrides {
                        count,
                        size,
                        blend,
                        billboard,
                        parameters: self.parameters.clone(),
                    }));
                }
            }
        }
        all
    }

    /// The ways in which to draw each subject, on a device with these features.
    pub fn views(&self, features: Features) -> Vec<ViewOptions> {
        use Expansion::*;
        let mut offered = vec![Instanced, SixVertex, Indexed, Trimmed];
        offered.extend(features.mesh_shader.then_some(Mesh));
        let expansions = or_unchanged(&Choice::expand(&self.expansion, &offered));
        let bases = Choice::expand(&self.basis, &[Basis::Compute, Basis::Vertex]);
        let rasters = Choice::expand(&self.raster, &[Raster::Auto, Raster::Quads, Raster::Compute]);
        // Bases and expansions are of the quad path, so one rasteriser that takes it shows them all.
        let swept = if rasters.contains(&Raster::Quads) { Raster::Quads } else { Raster::Auto };
        let mut views = Vec::new();
        for raster in rasters {
            let half_resolution = self.half_resolution && raster != Raster::Quads;
            let view = ViewOptions { raster, half_resolution, ..ViewOptions::default() };
            if raster != swept {
                views.push(view);
                continue;
            }
            for &basis in &bases {
                let each = expansions.iter().map(|expansion| expansion.unwrap_or_default());
                views.extend(each.map(|expansion| ViewOptions { basis, expansion, ..view }));
            }
        }
        views
    }
}
