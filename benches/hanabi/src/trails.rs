//! Trails, as in `trails.toml`.
//!
//! Hanabi makes a trail of a ribbon, whose particles it sorts in one thread. Here they are all born
//! at once and in order, which is that sort's best case. Even so, lavapipe's limit on loops would cut
//! it short and lose most of the picture, so the trails are shared among instances.

use bevy::prelude::*;
use bevy_hanabi::{AlphaMode, Gradient, prelude::*};

use crate::scene::Scene;

const SEGMENTS: u32 = 32;
const GRAVITY: Vec3 = Vec3::new(0.0, -4.0, 0.0);
const SPEED: f32 = 4.0;
/// How long the heads have flown when the scene starts.
const PREWARM: f32 = 0.6;

pub fn spawn(world: &mut World, scene: &Scene) {
    let w = ExprWriter::new();
    let knots = || w.lit(SEGMENTS + 1);
    let first = w.add_property("first", 0_u32.into());
    let trail = || w.prop(first) + w.attr(Attribute::PARTICLE_COUNTER) / knots();
    let behind = || (w.attr(Attribute::PARTICLE_COUNTER) % knots()).cast(ScalarType::Float);
    // The same for all the particles of a trail, and evenly spread among trails.
    let uniform = |step: f32| (trail().cast(ScalarType::Float) * w.lit(step)).fract();
    let direction = |[rise, turn]: [f32; 2]| {
        let y = || uniform(rise) * w.lit(2.0) - w.lit(1.0);
        let level = || (w.lit(1.0) - y() * y()).sqrt();
        let angle = || uniform(turn) * w.lit(std::f32::consts::TAU);
        (level() * angle().cos()).vec3(y(), level() * angle().sin())
    };
    let velocity = || direction([0.598_2, 0.526_7]) * w.lit(SPEED);
    let radius = uniform(0.881_3).max(uniform(0.414_2)).max(uniform(0.732_1)) * w.lit(10.0);
    let flown = || w.lit(PREWARM) - behind() / w.lit(60.0);
    let position = direction([0.776_7, 0.684_4]) * radius
        + (velocity() + w.lit(0.5 * GRAVITY) * flown()) * flown();
    let gravity = AccelModifier::new(w.lit(GRAVITY).expr());

    let values = [
        (Attribute::POSITION, position),
        (Attribute::VELOCITY, velocity() + w.lit(GRAVITY) * flown()),
        (Attribute::AGE, behind() / w.lit(60.0)),
        (Attribute::LIFETIME, w.lit(1000.0)),
        (Attribute::RIBBON_ID, trail()),
    ];
    let values =
        values.map(|(attribute, value)| SetAttributeModifier::new(attribute, value.expr()));
    let each = scene.count.div_ceil(scene.instances);
    let count = each * (SEGMENTS + 1);
    let effect = EffectAsset::new(count, SpawnerSettings::once((count as f32).into()), w.finish())
        .with_alpha_mode(AlphaMode::Add)
        .update(gravity)
        .render(ColorOverLifetimeModifier::new(Gradient::constant(Vec4::new(1.0, 0.5, 0.15, 0.5))))
        .render(SetSizeModifier { size: Vec3::splat(scene.size).into() })
        .render(OrientModifier::new(OrientMode::FaceCameraPosition));
    let effect = values.into_iter().fold(effect, EffectAsset::init);
    let effect = world.resource_mut::<Assets<EffectAsset>>().add(effect);
    for first in (0..scene.count).step_by(each as usize) {
        let properties =
            EffectProperties::default().with_properties([("first".into(), first.into())]);
        world.spawn((ParticleEffect::new(effect.clone()), properties));
    }
}
