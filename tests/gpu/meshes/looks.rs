//! What a mesh particle puts in the picture.

use motes::{
    Billboard, Camera, Emitter, Raster, Spawn, Transform,
    effect::{Blend, Curve, Mesh, Solid, Surface, Texture, Vertex, Wrap},
    glam::{DMat4, DQuat, DVec3, Mat4, Quat, Vec2, Vec3, Vec4, dvec3, vec2, vec3, vec4},
};

use super::{lit, meshes};
use crate::{
    picture::{
        compare::{Tolerance, assert_alike},
        props::{DISTANCE, Dice, PIXEL, at, compass, front, painted, scene},
        stage::{SIZE, Stage, camera},
    },
    reference, support,
};

/// Unevenly scaled, turned, spinning and off its pivot.
fn askew(dice: &mut Dice, solid: Solid, count: usize) -> Emitter {
    let size = dice.point(1.0) + 1.6;
    Emitter {
        size: size.truncate().into(),
        thickness: Some(size.z.into()),
        size_over_life: Curve::through(&[Vec2::ONE, vec2(0.5, 2.0)]),
        lifetime: 2.0.into(),
        rotation: dice.point(400.0).into(),
        axis: dice.point(1.0),
        roll: dice.within(0.0..360.0).into(),
        spin: dice.within(-200.0..200.0).into(),
        pivot: dice.point(0.5).truncate(),
        velocity: dice.point(1.0).into(),
        color: dice.color().with_w(1.0).into(),
        ..meshes(solid, dice.points(count, 3.5), 1.0)
    }
}

#[test]
fn any_mesh_is_placed_lit_and_sorted_against_sprites_as_in_the_reference() {
    let (mut stage, mut dice) = (Stage::with_depth(), Dice(130));
    for case in 0..6 {
        let mut emitters = Vec::from(
            [Solid::Cube, Solid::Sphere, Solid::Rock, Solid::Shard]
                .map(|it| askew(&mut dice, it, 2)),
        );
        emitters[0].thickness_over_life = Curve::through(&[0.3, 1.5, 1.0]);
        emitters[1].emission = vec4(0.3, 0.0, 0.1, 1.0);
        emitters[2].thickness = None;
        (emitters[3].billboard, emitters[3].stretch) = (Billboard::Velocity, 1.0);
        emitters.push(Emitter { color: dice.color().into(), ..at(dice.points(12, 4.0), 2.0) });
        stage.play(&lit(emitters));
        stage.advance(dice.within(0.0..1.5).into());
        stage.check(&dice.eye(), Tolerance::PROMISED, &format!("lit meshes {case}"));
    }

    // An instance takes its meshes and its lights along, and a mirror shows the same faces.
    let (effect, eye) = (lit([askew(&mut dice, Solid::Rock, 6)]), dice.eye());
    let (turn, position) = (Quat::from_scaled_axis(dice.point(2.0)), dvec3(1e5, -3.0, 7.0));
    let transform = Transform { rotation: turn, ..position.into() };
    stage.play_from(&effect, Spawn { transform, ..Spawn::default() });
    let plain = camera(&eye);
    let carried =
        plain.view * DMat4::from_rotation_translation(turn.as_dquat(), position).inverse();
    let mut expected = stage.expected(&eye);
    let found = stage.shoot(Camera { view: carried, ..plain }, Raster::Auto);
    assert_alike(&found, &expected, Tolerance::PROMISED, "a turned instance");

    let projection = Mat4::from_scale(vec3(-1.0, 1.0, 1.0)) * plain.projection;
    let found = stage.shoot(Camera { view: carried, projection, ..plain }, Raster::Auto);
    expected.pixels.chunks_mut(SIZE.x as usize).for_each(<[_]>::reverse);
    expected.undecided.chunks_mut(SIZE.x as usize).for_each(<[_]>::reverse);
    assert_alike(&found, &expected, Tolerance::PROMISED, "a mirrored mesh");
}

/// Three squares side by side, whose UVs run past the texture, each wrapped its own way.
fn triptych() -> Mesh {
    let picture = |alpha: f32| {
        let pixel =
            |x: u32, y: u32| vec4(x as f32, y as f32, 0.5, if x + y == 0 { alpha } else { 1.0 });
        painted(2, 2, pixel).load().ok()
    };
    let corners = [vec2(0.0, 0.0), vec2(1.0, 0.0), vec2(1.0, 1.0), vec2(0.0, 1.0)];
    let vertices = (0..12).map(|index| Vertex {
        uv: corners[index % 4] * vec2(1.7, -1.4) - 0.3,
        color: if index == 1 { vec4(0.2, 1.0, 0.4, 1.0) } else { Vec4::ONE },
        ..Vertex::at((corners[index % 4] + vec2((index / 4) as f32 - 1.5, -0.5)).extend(0.0))
    });
    let surfaces = [
        Surface { texture: picture(1.0), two_sided: true, ..Surface::default() },
        Surface {
            texture: picture(0.0),
            wrap: [Wrap::Mirror; 2],
            cutoff: Some(0.7),
            two_sided: true,
        },
        Surface { texture: picture(1.0), wrap: [Wrap::Clamp, Wrap::Repeat], ..Surface::default() },
    ];
    let square = |first: u32| vec![[first, first + 1, first + 2], [first, first + 2, first + 3]];
    Mesh::with_surfaces(vertices.collect(), (0..).step_by(4).map(square).zip(surfaces).collect())
        .unwrap()
}

#[test]
fn a_mesh_shows_its_own_surfaces_or_its_emitters_texture_and_never_the_soft_disc() {
    let mut stage = Stage::with_depth();
    let own = meshes(triptych(), [Vec3::Y * 2.0], 3.5);
    let dressed =
        Emitter { texture: compass(), ..meshes(Solid::Cube, [vec3(-3.0, -2.5, 0.0)], 2.5) };
    let plain = meshes(Solid::Cube, [vec3(3.0, -2.5, 0.0)], 2.5);
    stage.play(&lit([own, dressed, plain]));
    for z in [1.0, -1.0] {
        let eye = reference::Eye::new(dvec3(0.3, 0.2, z) * DISTANCE, SIZE)
            .looking_at(DVec3::ZERO, DVec3::Y);
        stage.check_on(&[Raster::Auto], &eye, Tolerance::CLOSE, &format!("surfaces from {z}"));
    }

    stage.play(&support::effect("[[emitter]]\nburst = 1\nmesh = 'cube'\nsize = 4"));
    let picture = stage.see(&front().flattened(DISTANCE), Raster::Auto);
    let white = picture.pixels.iter().filter(|&&pixel| pixel == Vec4::ONE).count();
    let black = picture.pixels.iter().filter(|&&pixel| pixel == Vec4::W).count();
    assert_eq!((white, white + black), (38 * 38, picture.pixels.len()), "4 m is 37.6 pixels");
}

#[test]
fn each_particle_is_drawn_once_with_its_own_mesh_in_a_repeatable_order() {
    let (mut stage, mut dice) = (Stage::with_depth(), Dice(131));
    let eye = front().flattened(DISTANCE);
    // Enough for whole instances of a draw and some over, with as many again out of view.
    let cell =
        |index: u32| vec2((index % 62) as f32 - 30.75, (index / 62) as f32 - 22.75) * 2.0 * PIXEL;
    let grid =
        (0..62 * 46).flat_map(|index| [0.0, 20.0].map(|x| (cell(index) + Vec2::X * x).extend(0.0)));
    stage.play(&scene([meshes(Solid::Cube, Vec::from_iter(grid), PIXEL)]));
    let covered = stage.see(&eye, Raster::Auto).pixels.iter().filter(|it| it.w > 0.0).count();
    let seen = stage.renderer.seen();
    assert_eq!((covered, seen.visible, seen.alive), (62 * 46, 62 * 46, 2 * 62 * 46));

    // The instances of two effects alternate, and each has two meshes.
    let kinds = [[Solid::Cube, Solid::Shard], [Solid::Sphere, Solid::Rock]].map(|solids| {
        solids.map(|solid| Emitter {
            color: dice.color().with_w(1.0).into(),
            ..meshes(solid, dice.points(1, 0.8), 1.6)
        })
    });
    stage.play(&scene([]));
    let motes = &mut stage.renderer.motes;
    let ids = kinds.clone().map(|emitters| motes.add_effect(&scene(emitters)).unwrap());
    let mut all = Vec::new();
    for index in 0..10 {
        let position = dice.point(4.0).as_dvec3();
        motes
            .spawn(ids[index % 2], Spawn { transform: position.into(), ..Spawn::default() })
            .unwrap();
        all.extend(kinds[index % 2].clone().map(|it| Emitter { position, ..it }));
    }
    let expected = reference::picture(&scene(all), &eye, 0.0, false);
    assert_alike(&stage.see(&eye, Raster::Auto), &expected, Tolerance::CLOSE, "instances");
    ids.into_iter().for_each(|id| stage.renderer.motes.remove_effect(id).unwrap());

    // Of many in one place, the last born shows.
    let pile = |count| Emitter {
        color: (Vec4::W..Vec4::ONE).into(),
        ..meshes(Solid::Cube, vec![Vec3::ZERO; count], 0.3)
    };
    let mut apart = vec![Vec3::X * 50.0; 3000];
    apart[2999] = Vec3::ZERO;
    let pictures = [pile(3000), Emitter { shape: at(apart, 1.0).shape, ..pile(3000) }].map(|it| {
        stage.play(&scene([it]));
        stage.see(&eye, Raster::Auto)
    });
    assert!(pictures[0] == pictures[1] && pictures[0].pixels.iter().any(|it| it.x > 0.0));
}

#[test]
fn alpha_dithers_a_mesh_or_cuts_it_out_or_dims_what_it_adds() {
    let (mut stage, mut dice) = (Stage::with_depth(), Dice(132));
    let eye = front().flattened(DISTANCE);
    let mut cover = |blend, alpha: f32, tint: f32| {
        let color = Vec4::ONE.with_w(alpha).into();
        stage.play(&scene([Emitter {
            blend,
            color,
            ..meshes(Solid::Cube, [Vec3::ZERO], 64.0 * PIXEL)
        }]));
        stage.renderer.motes.set_tint(stage.renderer.instances[0], Vec4::ONE.with_w(tint)).unwrap();
        let pixels = stage.see(&eye, Raster::Auto).pixels;
        assert!(pixels.iter().all(|it| *it == Vec4::ZERO || it.abs_diff_eq(Vec4::ONE, 0.005)));
        pixels.iter().filter(|it| it.w > 0.0).count() as f32 / 4096.0
    };
    for (blend, alpha, tint, expected) in [
        (Blend::Alpha, 0.3, 1.0, 0.3),
        (Blend::Alpha, 1.0, 0.6, 0.6),
        (Blend::Alpha, 0.0, 1.0, 0.0),
        (Blend::Cutout, 0.6, 1.0, 1.0),
        (Blend::Cutout, 0.6, 0.6, 0.0),
    ] {
        let found = cover(blend, alpha, tint);
        assert!((found - expected).abs() < 0.01, "{blend} {alpha} {tint}: {found}");
    }

    let glow = Emitter {
        blend: Blend::Add,
        color: vec4(1.0, 0.5, 0.2, 0.5).into(),
        rotation: vec3(20.0, 30.0, 0.0).into(),
        ..meshes(Solid::Rock, dice.points(8, 2.5), 3.0)
    };
    stage.play(&scene([
        glow,
        Emitter {
            color: vec4(0.0, 0.1, 0.3, 1.0).into(),
            ..meshes(Solid::Cube, [Vec3::ZERO], 3.0)
        },
    ]));
    stage.check(&front(), Tolerance::CLOSE, "additive meshes behind an opaque one");
}

#[test]
fn erosion_eats_a_mesh_where_its_map_is_dark() {
    let mut stage = Stage::with_depth();
    let mut effect = support::effect(
        "[[emitter]]\nburst = 1\nmesh = 'cube'\nsize = 8\nerosion = { map = 'square', feather = 0.01 }",
    );
    let erosion = effect.emitters[0].erosion.as_mut().unwrap();
    erosion.map = Some(painted(64, 4, |x, _| Vec3::splat((x as f32 + 0.5) / 64.0).extend(1.0)));
    stage.play(&effect);
    stage.advance(0.5);
    let pixels = stage.see(&front().flattened(DISTANCE), Raster::Auto).pixels;
    let row = &pixels[(SIZE.y / 2 * SIZE.x) as usize..][..SIZE.x as usize];
    let left = Vec::from_iter((0..row.len()).filter(|&x| row[x].x > 0.0));
    assert!(left[0].abs_diff(63) <= 1 && left.len().abs_diff(38) <= 1, "{left:?}");
}

#[test]
fn a_parameter_and_an_instances_scale_reach_living_meshes() {
    let mut stage = Stage::with_depth();
    let cube = |size: &str, rotation: &str| {
        let keys =
            format!("burst = 1\nlifetime = 9\nmesh = 'cube'\nsize = {size}\nrotation = {rotation}");
        let parameters = "[parameters]\nedges = [1, 1, 1]\nturn = 0";
        let effect = support::effect(&format!("{parameters}\n[[emitter]]\n{keys}"));
        motes::Effect { parameters: effect.parameters, ..lit(effect.emitters) }
    };
    let (named, stated) = (cube("'$edges'", "[20, '$turn', 0]"), cube("[2, 4, 6]", "[20, 50, 0]"));
    stage.play(&motes::Effect { lights: stated.lights[..2].into(), ..named });
    stage.advance(0.1);
    let (motes, instance) = (&mut stage.renderer.motes, stage.renderer.instances[0]);
    motes.set_parameter(instance, "edges", vec3(1.0, 2.0, 3.0)).unwrap();
    motes.set_parameter(instance, "turn", 50.0).unwrap();
    motes.set_scale(instance, 2.0).unwrap();
    let stated = motes::Effect { lights: stated.lights[..2].into(), ..stated };
    let expected = reference::picture(&stated, &front(), 0.1, false);
    assert_alike(&stage.see(&front(), Raster::Auto), &expected, Tolerance::CLOSE, "parameters");
}

#[cfg(feature = "user-code")]
#[test]
fn an_effects_code_sizes_and_shades_its_meshes() {
    let mut stage = Stage::with_depth();
    let source = "void on_draw(Particle p, inout Sprite s) { s.size *= 2.0; }
                  void on_shade(Pixel p, inout vec4 color) { color.rgb = vec3(p.uv, 0.5); }";
    let code = Some(motes::effect::Code::glsl("uv.glsl", source));
    let cube = |size| Emitter {
        rotation: vec3(25.0, 40.0, 0.0).into(),
        ..meshes(Solid::Cube, [Vec3::ZERO], size)
    };
    stage.play(&scene([Emitter { code, ..cube(2.0) }]));
    let ramp = painted(256, 256, |x, y| {
        vec4((x as f32 + 0.5) / 256.0, (y as f32 + 0.5) / 256.0, 0.5, 1.0)
    });
    let expected =
        reference::picture(&scene([Emitter { texture: ramp, ..cube(4.0) }]), &front(), 0.0, false);
    assert_alike(&stage.see(&front(), Raster::Auto), &expected, Tolerance::CLOSE, "hooks");
}

#[test]
#[ignore = "slow"]
fn a_fixed_quad_takes_a_rotation() {
    let (mut stage, mut dice) = (Stage::new(), Dice(133));
    for case in 0..8 {
        // The last lie level, where a quad's upright is arbitrary.
        let (normal, rotation) = match case {
            6 => (Vec3::Z, vec3(-90.0, 35.0, 0.0)),
            7 => (Vec3::Y, vec3(0.0, 50.0, 0.0)),
            _ => (dice.point(1.0), dice.point(200.0)),
        };
        stage.play(&scene([Emitter {
            billboard: Billboard::Fixed,
            normal,
            rotation: rotation.into(),
            roll: dice.within(0.0..360.0).into(),
            pivot: dice.point(0.4).truncate(),
            size: vec2(4.0, 2.5).into(),
            texture: if case == 0 { Texture::Square } else { compass() },
            ..at(dice.points(3, 2.0), 1.0)
        }]));
        let facing = reference::meshes::rotation(&Emitter {
            rotation: rotation.into(),
            ..Emitter::default()
        });
        let toward = DQuat::from_rotation_x(0.5) * facing * normal.as_dvec3().normalize();
        let eye = reference::Eye::new(toward * DISTANCE, SIZE).looking_at(DVec3::ZERO, DVec3::ONE);
        stage.check(&eye, Tolerance::PROMISED, &format!("a turned quad {case}"));
    }
}
