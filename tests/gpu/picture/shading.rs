//! A host's own fog and shadows.

use motes::{
    Billboard, Effect, Emitter, Raster, ShadingHook,
    ash::vk,
    effect::{Blend, Light, Lighting},
    glam::{DVec3, DVec4, Vec3, Vec4, vec3},
    headless::Picture,
};

use super::{
    compare::{Tolerance, assert_alike},
    props::{Dice, PIXEL, at, cloud, front, one, orbit, petal, scene},
    stage::{RASTERS, Stage, camera, tuned},
    weather::{SPIRV, Sky, Weather},
};
use crate::{
    reference::{self, Expected, Eye},
    support,
};

const MIST: Weather =
    Weather { extinction: vec3(0.12, 0.08, 0.05), fog_color: vec3(0.3, 0.6, 0.9), shadowed: 0 };

/// For an eye that looks along −Z.
fn seen_at(picture: &Picture, eye: &Eye, point: DVec3) -> DVec4 {
    let place = eye.project(point - eye.position, eye.depth(point)).as_uvec2();
    picture.pixels[(place.y * eye.size.x + place.x) as usize].as_dvec4()
}

#[track_caller]
fn check(stage: &mut Stage, sky: &mut Sky, effect: &Effect, eye: &Eye, case: &str) {
    stage.play(effect);
    stage.advance(0.5);
    sky.show(stage, MIST, eye);
    let expected = reference::picture_through(effect, eye, 0.5, false, &|at| MIST.fog(eye, at));
    for raster in &RASTERS[..2] {
        let case = format!("{case} in fog, {raster}");
        assert_alike(&stage.see(eye, *raster), &expected, Tolerance::PROMISED, &case);
    }
}

#[test]
fn fog_dims_added_light_and_veils_all_else_whatever_its_colour() {
    let (mut sky, mut dice) = (Sky::new(&support::gpu()), Dice(13));
    let settings = tuned(|tuning| tuning.pixels_per_scattered_particle = 1 << 20);
    let mut stage = Stage::on(support::gpu(), &settings, true);
    sky.cover(&mut stage);

    let sparks = cloud(&mut dice, &[0.5, 3.0, 0.8, 20.0], 9, Blend::Add);
    let mut puffs = cloud(&mut dice, &[25.0, 30.0, 9.0, 0.7], 4, Blend::Alpha);
    puffs.push(Emitter { color: Vec4::W.into(), ..puffs[1].clone() });
    puffs[4].position = DVec3::X;
    let leaves = Emitter {
        blend: Blend::Cutout,
        billboard: Billboard::Cross,
        texture: petal(),
        ..at(dice.points(3, 3.0), 30.0 * PIXEL)
    };
    let all = scene(sparks.into_iter().chain(puffs).chain([leaves]));
    check(&mut stage, &mut sky, &all, &orbit(30.0, 20.0), "all blends");
    check(&mut stage, &mut sky, &all, &orbit(200.0, -10.0), "all blends from behind");

    let specks = Emitter { texture: petal(), ..at(dice.points(200, 4.0), 0.8 * PIXEL) };
    check(&mut stage, &mut sky, &scene([specks]), &front(), "coloured points");
    let smoke = scene([at(dice.points(9, 4.0), 30.0 * PIXEL)]);
    check(&mut stage, &mut sky, &smoke, &front(), "masks");

    // SAFETY: there is no hook to vouch for.
    unsafe { stage.renderer.motes.set_shading_hook(stage.renderer.views[0].0, None).unwrap() };
    stage.check(&front(), Tolerance::PROMISED, "once the fog has lifted");
}

#[test]
fn a_shadow_keeps_out_just_that_light_of_the_hosts() {
    let mut sky = Sky::new(&support::gpu());
    let (mut stage, mut plain) = (Stage::new(), Stage::new());
    sky.cover(&mut stage);
    let sun = |share: f32| Light::directional(vec3(0.3, -1.0, -0.5), vec3(1.0, 0.8, 0.2) * share);
    let (own, lamp) = (Light::ambient(Vec3::Z * 0.2), Light::point(DVec3::Z * 3.0, Vec3::Y * 4.0));
    let balls = |points: &[Vec3]| {
        let ball = Emitter { lighting: Some(Lighting::Round), ..at(points, 3.0) };
        Effect { lights: vec![own], ..scene([ball]) }
    };
    // Under the roof, above it, and beside it.
    let points = [vec3(-3.0, -2.0, 0.0), vec3(-3.0, 2.0, 0.0), vec3(3.0, -2.0, 0.0)];
    stage.renderer.motes.set_lights(&[lamp, sun(1.0)]).unwrap();
    stage.play(&balls(&points));
    stage.advance(0.1);
    let (eye, weather) = (front(), Weather { shadowed: 1, ..MIST });
    sky.show(&mut stage, weather, &eye);

    let mut expected = Expected::from(&plain.see(&eye, Raster::Quads));
    expected.pixels.fill(DVec4::ZERO);
    for (point, share) in points.into_iter().zip([0.25, 1.0, 1.0]) {
        plain.renderer.motes.set_lights(&[lamp, sun(share)]).unwrap();
        plain.play(&balls(&[point]));
        plain.advance(0.1);
        let (clear, fog) = (plain.see(&eye, Raster::Quads), weather.fog(&eye, point.into()));
        for (sum, pixel) in expected.pixels.iter_mut().zip(&clear.pixels) {
            *sum += fog.over(pixel.as_dvec4());
        }
    }
    for raster in &RASTERS[..2] {
        let case = format!("shadows in fog, {raster}");
        assert_alike(&stage.see(&eye, *raster), &expected, Tolerance::CLOSE, &case);
    }
}

#[test]
fn a_mesh_takes_fog_and_shadows_at_its_vertices() {
    let mut sky = Sky::new(&support::gpu());
    let mut stage = Stage::with_depth();
    sky.cover(&mut stage);
    let color = vec3(0.9, 0.5, 0.1);
    stage.renderer.motes.set_lights(&[Light::directional(-Vec3::Z, Vec3::ONE)]).unwrap();
    stage.play(&support::effect(&format!(
        "[[emitter]]\nburst = 2\nshape.points = [[-3, -2, 0], [3, -2, 0]]\nmesh = 'cube'\nsize = 1
         color = {color}\nlighting = 'round'
         [[emitter]]\nburst = 1\nposition = [0, 2, 0]\nmesh = 'cube'\nsize = 1\ncolor = {color}
         blend = 'add'"
    )));
    stage.advance(0.1);
    let eye = front();
    sky.show(&mut stage, MIST, &eye);
    stage.renderer.background = Vec4::ZERO;
    let picture = stage.see(&eye, Raster::Quads);
    for (x, y, light, alpha) in
        [(-3.0, -2.0, 0.25, 1.0), (3.0, -2.0, 1.0, 1.0), (0.0, 2.0, 1.0, 0.0)]
    {
        let (point, own) = (DVec3::new(x, y, 0.5), (color.as_dvec3() * light).extend(alpha));
        let (found, expected) = (seen_at(&picture, &eye, point), MIST.fog(&eye, point).over(own));
        assert!(found.abs_diff_eq(expected, 0.01), "at {point}: {found}, not {expected}");
    }
}

#[test]
fn a_strip_takes_the_fog_at_each_knot() {
    let mut sky = Sky::new(&support::gpu());
    let mut stage = Stage::new();
    let (start, end) = (vec3(-4.0, 0.0, 4.0), vec3(6.0, 0.0, -6.0));
    let mut beam = support::effect(&format!(
        "[background]\ncolor = [0, 0, 0, 0]
         [[emitter]]\nburst = 1\nsize = 1\ntexture = 'square'\ncolor = [1, 0, 0]\nbeam.to = {}",
        end - start
    ));
    beam.emitters[0].position = start.as_dvec3();
    stage.play(&beam);
    stage.advance(0.1);
    sky.cover(&mut stage);
    let eye = front();
    sky.show(&mut stage, MIST, &eye);
    for raster in &RASTERS[..2] {
        let picture = stage.see(&eye, *raster);
        for share in [0.1, 0.5, 0.9] {
            let point = start.lerp(end, share).as_dvec3();
            let found = seen_at(&picture, &eye, point);
            let expected = MIST.fog(&eye, point).over(DVec3::X.extend(1.0));
            assert!(found.abs_diff_eq(expected, 0.02), "{raster}: {found}, not {expected}");
        }
    }
}

#[test]
fn a_hook_with_descriptors_needs_their_layout_and_their_set() {
    let mut sky = Sky::new(&support::gpu());
    let mut stage = Stage::new();
    let (hook, view) = (ShadingHook::from_spirv(SPIRV).unwrap(), stage.renderer.views[0].0);
    let motes = &mut stage.renderer.motes;
    // SAFETY: both calls are refused.
    let refusals = unsafe {
        [
            motes.set_shading_hook(view, Some((&hook, vk::DescriptorSetLayout::null()))),
            motes.bind_shading_set(view, sky.set, &[0; 17]),
        ]
    };
    for (refusal, cause) in refusals.into_iter().zip(["layout", "16 dynamic offsets"]) {
        assert!(refusal.unwrap_err().to_string().contains(cause));
    }

    stage.play(&scene([one(2.0)]));
    stage.advance(0.1);
    sky.cover(&mut stage);
    stage.renderer.views[0].1 = camera(&front());
    let error = stage.renderer.frame(0.0).unwrap_err().to_string();
    assert!(error.contains("call `bind_shading_set`"), "{error}");

    // Nonsense from the hook leaves a black particle, and not a NaN.
    sky.show(&mut stage, Weather { extinction: Vec3::NAN, ..MIST }, &front());
    let picture = stage.see(&front(), Raster::Quads);
    assert!(picture.pixels.iter().all(|pixel| pixel.truncate() == Vec3::ZERO));
    assert!(picture.pixels.iter().any(|pixel| pixel.w > 0.9));
}

#[cfg(feature = "user-code")]
#[test]
fn a_hook_joins_an_effects_own_code_and_can_be_replaced() {
    let mut stage = Stage::new();
    let code = "void on_draw(Particle p, inout Sprite s) { s.color.g = 0.5; }
                void on_shade(Pixel p, inout vec4 color) { color.b = 0.0; }";
    let square = Emitter { texture: motes::effect::Texture::Square, ..one(4.0) };
    let code = Some(motes::effect::Code::glsl("own.glsl", code));
    stage.play(&scene([Emitter { code, ..square }]));
    stage.advance(0.1);
    for share in [0.5, 0.25] {
        let fog = format!(
            "void motes_fog(vec3 p, out vec3 t, out vec3 s) {{ t = vec3({share}); s = vec3(0.1); }}"
        );
        let hook = ShadingHook::from_glsl("fog.glsl", &fog).unwrap();
        let (view, none) = (stage.renderer.views[0].0, vk::DescriptorSetLayout::null());
        // SAFETY: shaderc wrote it, and it has no descriptors.
        unsafe { stage.renderer.motes.set_shading_hook(view, Some((&hook, none))).unwrap() };
        let picture = stage.see(&front(), Raster::Quads);
        let found = seen_at(&picture, &front(), DVec3::ZERO).truncate().as_vec3();
        assert!(found.abs_diff_eq(vec3(1.0, 0.5, 0.0) * share + 0.1, 0.005), "{found}");
    }
}
