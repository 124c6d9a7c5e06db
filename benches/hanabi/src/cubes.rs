//! Opaque cubes, each with a colour and a turn of its own, as in `cubes.toml`.

use bevy::{mesh::Mesh, prelude::*};
use bevy_hanabi::{AlphaMode, prelude::*};

use crate::scene::Scene;

pub fn spawn(world: &mut World, scene: &Scene) {
    let w = ExprWriter::new();
    let direction = || (w.rand(VectorType::VEC3F) * w.lit(2.0) - w.lit(1.0)).normalized();
    let axis_x = SetAttributeModifier::new(Attribute::AXIS_X, direction().expr());
    let across = w.attr(Attribute::AXIS_X).cross(direction()).normalized();
    let axis_y = SetAttributeModifier::new(Attribute::AXIS_Y, across.expr());
    let third = w.attr(Attribute::AXIS_X).cross(w.attr(Attribute::AXIS_Y));
    let axis_z = SetAttributeModifier::new(Attribute::AXIS_Z, third.expr());

    let (first, last) = (Vec4::new(1.0, 0.5, 0.15, 1.0), Vec4::new(0.1, 0.2, 1.0, 1.0));
    let drawn = w.lit(first) + w.lit(last - first) * w.rand(ScalarType::Float);
    let color = SetAttributeModifier::new(Attribute::HDR_COLOR, drawn.expr());

    let position = SetPositionSphereModifier {
        center: w.lit(Vec3::ZERO).expr(),
        radius: w.lit(10.0).expr(),
        dimension: ShapeDimension::Volume,
    };
    let velocity =
        SetAttributeModifier::new(Attribute::VELOCITY, (direction() * w.lit(0.5)).expr());
    let age = SetAttributeModifier::new(Attribute::AGE, w.lit(0.0).expr());
    let lifetime = SetAttributeModifier::new(Attribute::LIFETIME, w.lit(1000.0).expr());
    let gravity = AccelModifier::new(w.lit(Vec3::new(0.0, -0.1, 0.0)).expr());
    let drag = LinearDragModifier::new(w.lit(0.1).expr());

    let spawner = SpawnerSettings::once((scene.count as f32).into());
    let effect = EffectAsset::new(scene.count, spawner, w.finish())
        .with_alpha_mode(AlphaMode::Opaque)
        .init(position)
        .init(velocity)
        .init(age)
        .init(lifetime)
        .init(axis_x)
        .init(axis_y)
        .init(axis_z)
        .init(color)
        .update(gravity)
        .update(drag)
        .render(SetSizeModifier { size: Vec3::splat(scene.size).into() });

    let effect = world.resource_mut::<Assets<EffectAsset>>().add(effect);
    let mesh = world.resource_mut::<Assets<Mesh>>().add(Mesh::from(Cuboid::from_length(1.0)));
    world.spawn((ParticleEffect::new(effect), EffectMesh(mesh)));
}
