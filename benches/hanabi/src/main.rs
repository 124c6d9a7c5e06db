//! Times `bevy_hanabi` on one benchmark scene, and prints the samples as JSON.

mod cubes;
mod scene;
mod stage;
mod trails;

use std::time::{Duration, Instant};

use bevy::{prelude::*, render::renderer::RenderAdapterInfo};
use bevy_hanabi::prelude::*;
use clap::Parser;

use crate::{scene::Scene, stage::Stage};

/// Times bevy_hanabi on one benchmark scene, and prints the samples as JSON.
#[derive(Parser)]
struct Args {
    #[command(flatten)]
    scene: Scene,
    /// Measured frames
    #[arg(long, default_value_t = 15)]
    frames: u32,
    /// Frames discarded before those
    #[arg(long, default_value_t = 2)]
    warmup: u32,
}

impl Args {
    fn time(&self, stage: &mut Stage) -> Result<Vec<f64>> {
        (0..self.warmup).try_for_each(|_| stage.frame().map(drop))?;
        (0..self.frames).map(|_| stage.frame()).collect()
    }

    /// An empty frame is short and noisy, and is taken off the scene's, so it gets more samples.
    fn time_empty(&self, stage: &mut Stage) -> Result<Vec<f64>> {
        const WARMING: Duration = Duration::from_millis(500);
        const LEAST_FRAMES: u32 = 100;
        let start = Instant::now();
        while start.elapsed() < WARMING {
            stage.frame()?;
        }
        (0..self.frames.max(LEAST_FRAMES)).map(|_| stage.frame()).collect()
    }
}

fn main() -> Result {
    let args = Args::parse();
    let mut stage = Stage::new();
    stage.settle(|_| true)?;
    let empty_ms = args.time_empty(&mut stage)?;

    let world = stage.app.world_mut();
    if args.scene.cubes {
        cubes::spawn(world, &args.scene);
    } else if args.scene.trails {
        trails::spawn(world, &args.scene);
    } else {
        let texture = world.resource_mut::<Assets<Image>>().add(args.scene.texture()?);
        let effect = world.resource_mut::<Assets<EffectAsset>>().add(args.scene.effect());
        for instance in 1..=args.scene.instances {
            let prng_seed = Some(instance.wrapping_mul(0x9e37_79b9));
            let material = EffectMaterial { images: vec![texture.clone()] };
            world.spawn((ParticleEffect { handle: effect.clone(), prng_seed }, material));
        }
    }
    if let Some(puff) = args.scene.puff() {
        let puff = world.resource_mut::<Assets<EffectAsset>>().add(puff);
        let images = vec![world.resource_mut::<Assets<Image>>().add(scene::soft_disc())];
        let place = Transform::from_translation(Scene::PUFF_POSITION);
        world.spawn((ParticleEffect::new(puff), EffectMaterial { images }, place));
    }
    let effects = world.query::<&ParticleEffect>().iter(world).count();
    stage.settle(|world| {
        let started = |spawner: &&EffectSpawner| spawner.has_completed() || spawner.spawn_count > 0;
        let mut spawners = world.query::<&EffectSpawner>();
        spawners.iter(world).filter(started).count() == effects
    })?;
    (0..args.scene.frames_to_fill()).try_for_each(|_| stage.frame().map(drop))?;
    let wall_ms = args.time(&mut stage)?;

    let report = serde_json::json!({
        "device": stage.app.world().resource::<RenderAdapterInfo>().name,
        "empty_ms": empty_ms,
        "wall_ms": wall_ms,
        "total_light": stage.total_light()?,
    });
    println!("{report}");
    Ok(())
}
