//! Taking measurements from a renderer: all that `bench` and `compare` know of timing a frame.

use std::collections::BTreeMap;

use anyhow::Result;
use motes::{
    Expansion, PassTime, Shading, ViewOptions,
    headless::{FrameTime, Picture, Renderer, ShaderStatistic},
};

use super::{
    clock::Clock,
    profiling::profiled,
    report::{Case, Run, Statistic},
    statistics::{Summary, median},
};
use crate::trial::{Counts, look_away};

fn total_ms(passes: &[PassTime], names: &[&str]) -> f64 {
    passes.iter().filter(|pass| names.contains(&pass.name)).map(|pass| pass.ms).sum()
}

/// Times the vertex stage alone, by drawing quads that collapse to no area.
pub struct VertexStage {
    /// What a draw pass costs with nothing in it.
    empty_ms: f64,
}

impl VertexStage {
    pub fn new(renderer: &mut Renderer) -> Result<Self> {
        let camera = renderer.views[0].1;
        look_away(renderer);
        let mut empty_ms = f64::INFINITY;
        for _ in 0..3 {
            empty_ms = empty_ms.min(total_ms(&Self::collapsed_frame(renderer)?.1, &["draw"]));
        }
        renderer.views[0].1 = camera;
        // A driver may compile a pipeline only when it first has vertices for it.
        Self::collapsed_frame(renderer)?;
        Ok(Self { empty_ms })
    }

    /// Draws the present moment, and returns its count of vertices and its passes.
    fn collapsed_frame(renderer: &mut Renderer) -> Result<(Option<u64>, Vec<PassTime>)> {
        let view = renderer.views[0].0;
        let options = renderer.motes.view_options(view)?;
        let collapsed = ViewOptions { shading: Shading::Collapsed, layers: None, ..options };
        renderer.motes.set_view_options(view, collapsed)?;
        let (time, passes) = profiled(renderer, |renderer| renderer.frame(0.0))?;
        renderer.motes.set_view_options(view, options)?;
        let vertices = match options.expansion {
            // No vertex shader runs, so the pipeline's statistics count none.
            Expansion::Mesh => Some(4 * renderer.seen().visible),
            _ => time.vertices,
        };
        Ok((vertices.filter(|&count| count > 0), passes))
    }

    /// Adds one measurement to `samples`, and returns the passes that came before the draw.
    pub fn sample(&self, renderer: &mut Renderer, samples: &mut Samples) -> Result<Vec<PassTime>> {
        let (vertices, mut passes) = Self::collapsed_frame(renderer)?;
        let draw_ms = total_ms(&passes, &["draw"]);
        // A draw that is mostly overhead would otherwise leave only noise, of either sign.
        let ms = draw_ms - self.empty_ms.min(draw_ms / 2.0);
        samples.ns_per_vertex.extend(vertices.map(|count| ms * 1e6 / count as f64));
        samples.run.vertices = vertices;
        passes.retain(|pass| pass.name != "draw");
        Ok(passes)
    }
}

/// The measurements of one case so far.
#[derive(Default)]
pub struct Samples {
    pub frame_ms: Vec<f64>,
    pub ns_per_vertex: Vec<f64>,
    pub shader_ns_per_vertex: Vec<f64>,
    pub ns_per_particle: Vec<f64>,
    pub light_lost: Option<f64>,
    wall_ms: Vec<f64>,
    /// In each timed frame.
    alive: Vec<u64>,
    passes: BTreeMap<&'static str, Vec<f64>>,
    run: Run,
}

impl Samples {
    pub fn add_frame(&mut self, time: FrameTime, clock: Clock, counts: Counts) {
        self.frame_ms.push(clock.frame_ms(time));
        self.wall_ms.push(time.wall_ms);
        self.alive.push(counts.alive);
        self.run.visible = counts.visible;
    }

    /// Adds the passes of the frame that `renderer` has just drawn.
    pub fn add_passes(&mut self, renderer: &Renderer, passes: &[PassTime]) {
        for pass in passes {
            self.passes.entry(pass.name).or_default().push(pass.ms);
        }
        // The splat pass orients the particles that it draws, and leaves the rest to the orient pass.
        let ms = total_ms(passes, &["simulate", "cull", "orient", "scatter"]);
        let alive = renderer.seen().alive;
        self.ns_per_particle.extend((alive > 0).then(|| ms * 1e6 / alive as f64));
    }

    /// Notes what the frame that `renderer` has just drawn held, and returns its picture.
    pub fn add_picture(&mut self, renderer: &mut Renderer) -> Result<Picture> {
        let (seen, picture, stats) = (renderer.seen(), renderer.picture()?, renderer.motes.stats());
        (self.run.dispatches, self.run.barriers) = (stats.dispatches, stats.barriers);
        self.run.drawn_by = seen.raster.to_string();
        self.run.total_light = picture.total_light().into();
        self.run.memory_bytes = renderer.motes.memory_bytes();
        Ok(picture)
    }

    /// Notes what the driver says of the case's vertex shader.
    pub fn add_statistics(&mut self, statistics: Vec<ShaderStatistic>) {
        let kept = |ShaderStatistic { name, value }| Statistic { name, value };
        self.run.shader_statistics = statistics.into_iter().map(kept).collect();
    }

    pub fn into_run(mut self, case: Case) -> Run {
        let middle = |samples: Vec<f64>| (!samples.is_empty()).then(|| median(samples));
        let frame_ms = Summary::from(self.frame_ms);
        self.alive.sort_unstable();
        let particles = self.alive.get(self.alive.len() / 2).copied().unwrap_or(0);
        Run {
            case,
            particles,
            light_lost: self.light_lost,
            particles_per_second: particles as f64 / (frame_ms.median / 1e3),
            frame_ms,
            wall_ms: self.wall_ms.into(),
            passes: self.passes.into_iter().map(|(name, ms)| (name.into(), ms.into())).collect(),
            ns_per_vertex: middle(self.ns_per_vertex),
            shader_ns_per_vertex: middle(self.shader_ns_per_vertex),
            ns_per_particle: middle(self.ns_per_particle),
            ..self.run
        }
    }
}
