//! `on_draw` and `on_shade`, each held to the picture of an effect that gets the same look by keys.

use motes::{
    Basis, Billboard, Effect, Emitter, Expansion, Raster, Spawn,
    effect::{Blend, Code, Texture},
    glam::{Vec2, Vec3, Vec4, vec2, vec3, vec4},
};

use crate::{
    picture::{
        compare::{Tolerance, assert_alike},
        props::{PIXEL, at, compass, front, orbit, painted, scene},
        stage::Stage,
    },
    reference::{self, Eye},
};

fn coded(emitter: Emitter, glsl: &str) -> Emitter {
    Emitter { code: Some(Code::glsl("test.glsl", glsl)), ..emitter }
}

/// Holds what is on the stage to the reference's picture of `twin`.
#[track_caller]
fn looks_like(stage: &mut Stage, twin: &Effect, eye: &Eye, case: &str) {
    let expected = reference::picture(twin, eye, 0.0, false);
    for raster in [Raster::Quads, Raster::Compute] {
        let case = format!("{case}, {raster}");
        assert_alike(&stage.see(eye, raster), &expected, Tolerance::PROMISED, &case);
    }
}

/// A texture with `shade` of each texel's place.
fn shaded(shade: impl Fn(Vec2) -> Vec4) -> Texture {
    painted(64, 64, |x, y| shade((vec2(x as f32, y as f32) + 0.5) / 64.0))
}

const PLACES: [Vec3; 3] = [vec3(-3.0, 1.0, 0.0), vec3(0.5, -1.0, 1.0), vec3(2.0, 0.5, -1.0)];

#[test]
fn on_draw_changes_colour_size_and_roll() {
    let glsl = "void on_birth(inout Particle p) { p.side = p.position.x; }
    void on_draw(Particle p, inout Sprite s) {
        s.color *= vec4(tint, 0.5 + 0.1 * p.side);
        s.size *= vec2(2.0, 1.5 + 0.5 * p.position.y);
        s.roll += radians(10.0 * p.side + 5.0 * p.age);
    }";
    let (mut stage, tint) = (Stage::new(), vec3(1.0, 0.5, 0.25));
    for (blend, billboard, roll) in [
        (Blend::Alpha, Billboard::ViewPlane, 0.0),
        (Blend::Add, Billboard::ViewPlane, 20.0),
        (Blend::Alpha, Billboard::Fixed, 0.0),
    ] {
        let plain =
            Emitter { blend, billboard, roll: roll.into(), texture: compass(), ..at(PLACES, 1.5) };
        let attributes = [("side".into(), 0.0.into())].into();
        let hooked = coded(Emitter { attributes, ..plain.clone() }, glsl);
        stage
            .play(&Effect { parameters: [("tint".into(), tint.into())].into(), ..scene([hooked]) });
        stage.advance(2.0);
        let twin = scene(PLACES.map(|place| Emitter {
            color: tint.extend(0.5 + 0.1 * place.x).into(),
            size: (1.5 * vec2(2.0, 1.5 + 0.5 * place.y)).into(),
            roll: (roll + 10.0 * place.x + 10.0).into(),
            blend,
            billboard,
            texture: compass(),
            ..at([place], 1.0)
        }));
        looks_like(&mut stage, &twin, &orbit(20.0, 10.0), &format!("on_draw {blend} {billboard}"));
    }
}

#[test]
fn on_draw_can_make_a_point_large() {
    let mut stage = Stage::new();
    let spark = |size| Emitter { blend: Blend::Add, ..at(PLACES, size) };
    let glsl = "void on_draw(Particle p, inout Sprite s) { s.size = vec2(4.0); }";
    stage.play(&scene([coded(spark(0.1 * PIXEL), glsl)]));
    looks_like(&mut stage, &scene([spark(4.0)]), &front(), "a point made large");
}

#[test]
fn on_shade_sees_its_place_in_the_quad_and_its_particle() {
    let glsl = "void on_birth(inout Particle p) {
        p.side = p.position.x;
        p.drawn = random(p.seed, 3);
    }
    void on_shade(Pixel p, inout vec4 color) {
        color *= vec4(p.uv, 0.5 + 0.1 * p.side, mix(faint, 1.0, p.uv.x));
        color.rgb *= p.drawn == random(p.seed, 3) ? 25.0 * p.age / p.lifetime : 0.0;
    }";
    let (mut stage, color) = (Stage::new(), vec4(1.0, 0.5, 2.0, 0.8));
    for (blend, billboard, roll) in [
        (Blend::Alpha, Billboard::ViewPlane, 0.0),
        (Blend::Add, Billboard::ViewPlane, 30.0),
        (Blend::Alpha, Billboard::Fixed, 100.0),
    ] {
        let card = |places: &[Vec3], texture| Emitter {
            color: color.into(),
            roll: roll.into(),
            blend,
            billboard,
            texture,
            ..at(places, 4.0)
        };
        let attributes = ["side", "drawn"].map(|name| (name.into(), 0.0.into())).into();
        let hooked = coded(Emitter { attributes, ..card(&PLACES, Texture::Square) }, glsl);
        stage
            .play(&Effect { parameters: [("faint".into(), 0.4.into())].into(), ..scene([hooked]) });
        stage.advance(2.0);
        let twin = scene(PLACES.map(|place| {
            let light = |uv: Vec2| 0.5 * uv.extend(0.5 + 0.1 * place.x);
            card(&[place], shaded(|uv| light(uv).extend(0.4 + 0.6 * uv.x)))
        }));
        looks_like(&mut stage, &twin, &orbit(30.0, 10.0), &format!("on_shade {blend} {billboard}"));
    }
}

#[test]
fn on_shade_gets_the_textures_colour_with_straight_alpha() {
    let mut stage = Stage::new();
    let card = |shade: fn(Vec2) -> Vec4| Emitter { texture: shaded(shade), ..at(PLACES, 4.0) };
    let glsl = "void on_shade(Pixel p, inout vec4 color) { color = color.abgr; }";
    stage.play(&scene([coded(card(|uv| vec4(0.7, uv.x, 0.0, 0.2 + 0.5 * uv.y)), glsl)]));
    let twin = scene([card(|uv| vec4(0.2 + 0.5 * uv.y, 0.0, uv.x, 0.7))]);
    looks_like(&mut stage, &twin, &front(), "swapped channels");
}

#[test]
fn on_shade_reaches_particles_smaller_than_a_pixel_and_cut_outs() {
    let glsl = "void on_shade(Pixel p, inout vec4 color) { color.rgb *= vec3(0.0, 1.0, 0.5); }";
    for (mut stage, blend, size) in
        [(Stage::new(), Blend::Add, 0.3 * PIXEL), (Stage::with_depth(), Blend::Cutout, 2.0)]
    {
        let plain = Emitter { blend, texture: Texture::Square, ..at(PLACES, size) };
        stage.play(&scene([coded(plain.clone(), glsl)]));
        let twin = scene([Emitter { color: vec4(0.0, 1.0, 0.5, 1.0).into(), ..plain }]);
        looks_like(&mut stage, &twin, &front(), &format!("on_shade {blend}"));
    }
}

#[test]
fn effects_with_different_code_and_with_none_share_one_depth_order() {
    let row = |first: u8, texture| {
        let places = (first..9).step_by(3).map(|n| vec3(0.5, 0.3, 0.5) * (f32::from(n) - 4.0));
        Emitter { texture, ..at(Vec::from_iter(places), 4.0) }
    };
    // Both define `paint`, and each has a `k` in another row.
    let effect = |first, paint: &str, parameters: &[(&str, f32)]| {
        let glsl = format!(
            "vec4 paint(vec2 uv) {{ return {paint}; }}
            void on_shade(Pixel p, inout vec4 color) {{ color = paint(p.uv); }}"
        );
        let parameters = parameters.iter().map(|&(name, v)| (name.into(), v.into())).collect();
        Effect { parameters, ..scene([coded(row(first, Texture::Square), &glsl)]) }
    };
    let plain = row(2, shaded(|_| vec4(0.0, 1.0, 0.0, 0.5)));
    let mut stage = Stage::new();
    stage.play(&effect(0, "vec4(uv.x, 0.0, 0.0, k)", &[("k", 0.8)]));
    for other in
        [effect(1, "vec4(0.0, 0.0, uv.y, k)", &[("a", 0.0), ("k", 0.6)]), scene([plain.clone()])]
    {
        let motes = &mut stage.renderer.motes;
        let other = motes.add_effect(&other).unwrap();
        motes.spawn(other, Spawn::default()).unwrap();
    }
    let red = row(0, shaded(|uv| vec4(uv.x, 0.0, 0.0, 0.8)));
    let twin = scene([red, row(1, shaded(|uv| vec4(0.0, 0.0, uv.y, 0.6))), plain]);
    for yaw in [0.0, 180.0] {
        looks_like(&mut stage, &twin, &orbit(yaw, 0.0), &format!("three effects from {yaw}"));
    }
}

#[test]
fn hooks_reach_the_whole_quad_however_that_is_expanded() {
    // The disc is clear at its corners, which a trimmed polygon would leave out.
    let glsl = "void on_draw(Particle p, inout Sprite s) { s.size *= 2.0; s.roll = radians(20.0); }
    void on_shade(Pixel p, inout vec4 color) { color = vec4(p.uv, 1.0, 0.6); }";
    let mut stage = Stage::new();
    stage.play(&scene([coded(at(PLACES, 2.0), glsl)]));
    let texture = shaded(|uv| vec4(uv.x, uv.y, 1.0, 0.6));
    let twin = scene([Emitter { texture, roll: 20.0.into(), ..at(PLACES, 4.0) }]);
    for (expansion, basis) in [
        (Expansion::Trimmed, Basis::Compute),
        (Expansion::Instanced, Basis::Compute),
        (Expansion::Mesh, Basis::Compute),
        (Expansion::Indexed, Basis::Vertex),
    ] {
        if expansion != Expansion::Mesh || stage.gpu.host(1).features.mesh_shader {
            (stage.options.expansion, stage.options.basis) = (expansion, basis);
            looks_like(&mut stage, &twin, &front(), &format!("hooks, {expansion:?}, {basis:?}"));
        }
    }
}
