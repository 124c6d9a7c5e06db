//! What the tests of each way of storing a texture share.

use motes::{
    Tuning,
    effect::Flipbook,
    glam::UVec2,
    headless::{Gpu, Settings},
};

use super::{
    props::Dice,
    stage::{Stage, settings},
};
use crate::support;

/// With a depth buffer, so that it can show cut-outs too.
pub fn stage(tuning: Tuning) -> Stage {
    stage_on(support::gpu(), tuning)
}

pub fn stage_on(gpu: Gpu, tuning: Tuning) -> Stage {
    Stage::on(gpu, &Settings { tuning: Some(tuning), ..settings() }, true)
}

pub fn any_size(dice: &mut Dice, most: f32) -> UVec2 {
    UVec2::from_array([(); 2].map(|()| dice.within(0.0..most.log2()).exp2() as u32))
}

/// Plays every frame of `grid`, and blends them.
pub fn flipbook(grid: UVec2) -> Flipbook {
    let (columns, rows) = (Some(grid.x), Some(grid.y));
    Flipbook { columns, rows, fps: Some(9.0), blend: true, ..Flipbook::default() }
}

/// The bytes of the GPU's allocations whose names end so.
pub fn bytes_of(stage: &Stage, name: &str) -> u64 {
    let report = stage.gpu.host(1).allocator.lock().unwrap().generate_report();
    report.allocations.iter().filter(|each| each.name.ends_with(name)).map(|each| each.size).sum()
}
