//! Cut-outs and meshes in a pass with eight attachments.

use std::sync::Arc;

use motes::{
    ColorAttachment, Error, Light, Output, Target, ViewOptions,
    ash::vk::Format,
    effect::{Image, Lighting, SixWay, SixWayChannel, Texture},
    glam::{
        DQuat, DVec3, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles, dvec2, dvec3,
        vec3, vec4,
    },
};

use super::{
    Rig, effect,
    pass::{BEFORE, FLOATS, Pass, floats},
    rays::{self, billboard, cube},
    rig,
};

#[track_caller]
fn assert_near(found: Vec4, expected: Vec4, what: impl std::fmt::Debug) {
    assert!(
        found.abs_diff_eq(expected, 0.01 * expected.max_element().max(1.0)),
        "{what:?} is {found}, not {expected}"
    );
}

fn from_octahedral(code: Vec2) -> Vec3 {
    let z = 1.0 - code.abs().element_sum();
    (if z < 0.0 { (1.0 - code.yx().abs()) * code.signum() } else { code }).extend(z).normalize()
}

#[test]
fn each_attachment_gets_its_output_and_the_rest_stay_as_they_were() {
    use Output::*;
    use SixWayChannel::{Back, Bottom, Emissive, Front, Left, Right, Top};
    let mut rig = rig();
    let mut scene = effect(&[
        "position = [-2.5, 2, 0]; size = 2; roll = 20; color = [0.8, 0.2, 0.1]; blend = 'cutout'",
        // This and the first cube are half way to the colour of an eroded edge, which takes no light.
        "position = [0, 2, 0]; size = 2; roll = 50; color = [0.2, 0.8, 0.6, 0.8]; blend = 'cutout'; \
         lighting = 'round'; emission = [6, 0, 1]; erosion = { over_life = [0.875], edge_color = [0, 0, 1] }",
        "position = [2.5, 2, 0]; size = 2; roll = 90; color = [0.5, 0.5, 0.5]; blend = 'cutout'",
        "position = [-2, -1.5, 0]; mesh = 'cube'; size = 1.6; rotation = [0, 25, 0]; color = [0.4, 0.6, 0.8]; \
         erosion = { over_life = [0.875], edge_color = [0, 0, 1] }",
        "position = [2, -1.5, 0]; mesh = 'cube'; size = [2, 1, 1.4]; rotation = [0, 25, 0]; color = [0.7, 0.7, 0.7]; \
         lighting = 'round'; emission = [0, 2, 0]",
        "position = [0, -0.5, -1]; size = 1.4; color = [0.3, 0.3, 0.1]; emission = [2, 2, 0]; blend = 'cutout'",
        // It covers the whole picture, and must reach nothing but the colour.
        "position = [-2, 1.5, -4]; size = 40; near_fade = 0; color = [0.25, 0.25, 0.25]; blend = 'add'",
    ]);
    let flat = |texel: Vec4| Texture::Pixels(Arc::new(Image::from_fn(1, 1, |_, _| texel)));
    scene.emitters[2].lighting = Some(Lighting::NormalMap(flat(vec4(0.8, 0.5, 0.9, 1.0))));
    scene.emitters[5].lighting = Some(Lighting::SixWay(SixWay {
        textures: [flat(Vec4::ONE), flat(vec4(1.0, 1.0, 1.0, 0.25))],
        channels: [[Right, Top, Back, SixWayChannel::None], [Left, Bottom, Front, Emissive]],
    }));
    rig.play(&scene);
    rig.motes.set_lights(&[Light::ambient(Vec3::splat(0.5))]).unwrap();
    let paints = [
        vec3(0.8, 0.2, 0.1),
        vec3(0.1, 0.4, 0.3),
        Vec3::splat(0.5),
        vec3(0.2, 0.3, 0.9),
        Vec3::splat(0.7),
        vec3(0.3, 0.3, 0.1),
    ];
    let glows = [
        None,
        Some(vec3(3.0, 0.0, 1.0)),
        Some(Vec3::ZERO),
        None,
        Some(vec3(0.0, 2.0, 0.0)),
        Some(vec3(0.5, 0.5, 0.0)),
    ];

    let mut all =
        floats([Untouched, Normal, Albedo, Untouched, Color, Emission, OctahedralNormal, Fill]);
    (all[3].format, all[6].format) = (Format::R32G32B32A32_UINT, Format::R16G16B16A16_UNORM);
    (all[1].fill, all[7].fill) = ([0, 0, 0, 51], [255, 0, 102, 204]);
    let passes = [Pass::new(&rig.vulkan, &all, false), Pass::new(&rig.vulkan, &all[..4], true)];
    let views = passes.each_ref().map(|pass| pass.add_view(&mut rig.motes));
    let mut cameras =
        [false, true].map(|classic| rays::camera(dvec3(-4.0, 3.0, -8.0), classic, classic));
    // The second is upside down, which turns every triangle over.
    (cameras[1].viewport.y, cameras[1].viewport.height) = (64.0, -64.0);
    rig.record_with(0.1, |vulkan, commands, motes, _| {
        for ((pass, view), camera) in passes.iter().zip(views).zip(&cameras) {
            // SAFETY: the frame has been updated.
            unsafe { pass.draw((vulkan, commands), motes, view, camera) };
        }
    });
    rig.finish();

    let turn = DQuat::from_rotation_y(25_f64.to_radians());
    for (pass, camera) in passes.iter().zip(&cameras) {
        let bodies = [
            billboard(camera, dvec3(-2.5, 2.0, 0.0), 2.0, 20.0),
            billboard(camera, dvec3(0.0, 2.0, 0.0), 2.0, 50.0),
            billboard(camera, dvec3(2.5, 2.0, 0.0), 2.0, 90.0),
            cube(dvec3(-2.0, -1.5, 0.0), DVec3::splat(1.6), turn),
            cube(dvec3(2.0, -1.5, 0.0), dvec3(2.0, 1.0, 1.4), turn),
            billboard(camera, dvec3(0.0, -0.5, -1.0), 1.4, 0.0),
        ];
        let count = pass.target.attachment_count as usize;
        let images = Vec::from_iter((0..count).map(|index| pass.read::<Vec4>(index)));
        let codes = pass.read::<[u16; 4]>(count.min(6));
        let counts = rays::cast(camera, &bodies, |pixel, hit| {
            let at = |index: usize| images[index][pixel];
            assert_eq!([at(0), at(3)], [BEFORE; 2]);
            let Some(hit) = hit else { return assert_eq!([at(1), at(2)], [BEFORE; 2]) };
            let (paint, glow, place) =
                (paints[hit.body], glows[hit.body], (count, hit.body, pixel));
            let slant = match hit.body {
                1 => 2.0 * hit.point.xy(),
                2 => dvec2(0.6, 0.0),
                _ => dvec2(0.0, 0.0),
            };
            let axes = bodies[hit.body][hit.side].matrix3.to_cols_array_2d();
            let [right, up, front] = axes.map(|axis| DVec3::from(axis).normalize());
            let rise = (1.0 - slant.length_squared()).max(0.0).sqrt();
            let normal = (right * slant.x + up * slant.y + front * rise).normalize().as_vec3();
            // At a ball's very rim, its normal turns too fast to be held to any figure.
            if (slant.length() - 1.0).abs() > 0.02 {
                assert_near(at(1), normal.extend(0.2), ("the normal", place));
            }
            // What takes no light is in the albedo only if the pass has no emission.
            let albedo = match (count, hit.body) {
                (8, _) => paint * f32::from(glow.is_some()),
                (_, 1) => paint + 0.5 * Vec3::Z,
                _ => paint,
            };
            assert_near(at(2), albedo.extend(1.0), ("the albedo", place));
            if count == 8 {
                let lit = glow.map_or(paint, |glow| 0.5 * paint + glow) + 0.25;
                assert!(at(4).xyz().abs_diff_eq(lit, 0.03), "the colour at {place:?} is {}", at(4));
                assert_near(at(5), glow.unwrap_or(paint).extend(1.0), ("the emission", place));
                let code = Vec4::from(codes[pixel].map(f32::from)).xy() / 32767.5 - 1.0;
                assert_near(
                    from_octahedral(code).extend(0.2),
                    at(1),
                    ("the octahedral normal", place),
                );
                assert_near(at(7), vec4(1.0, 0.0, 0.4, 0.8), ("the fill", place));
            }
        });
        assert!(counts.iter().all(|&count| count > 60), "{counts:?}");
    }
    rig.close();
}

#[test]
fn a_background_waits_for_a_pass_that_takes_colour() {
    let mut rig = rig();
    let sky = crate::support::effect("[background]\nimage = 'square'\nintensity = 2\n[[emitter]]");
    let options =
        ViewOptions { layers: Some(rig.motes.add_effect(&sky).unwrap()), ..Default::default() };
    let [gbuffer, lit] = [[Output::Albedo, Output::Emission], [Output::Reactive, Output::Color]]
        .map(|outputs| Pass::new(&rig.vulkan, &floats(outputs), false));
    let camera = rays::camera(DVec3::Z, false, false);
    // SAFETY: the targets describe the passes, and the calls come in the contract's order.
    unsafe {
        let view = rig.motes.add_view_with_passes(gbuffer.target, lit.target, options).unwrap();
        rig.record_with(0.1, |vulkan, commands, motes, _| {
            motes.begin_view(commands, view, &camera).unwrap();
            gbuffer.render(vulkan, commands, || motes.draw_opaque(commands, view).unwrap());
            motes.prepare(commands, view, None).unwrap();
            lit.render(vulkan, commands, || motes.draw(commands, view).unwrap());
        });
    }
    rig.finish();
    lit.read(1)
        .into_iter()
        .for_each(|found| assert_near(found, vec4(2.0, 2.0, 2.0, 1.0), "the sky"));
    let others = [gbuffer.read::<Vec4>(0), gbuffer.read(1), lit.read(0)].concat();
    assert!(others.iter().all(|&it| it == BEFORE));
    rig.close();
}

#[test]
fn a_target_that_cannot_be_drawn_into_is_refused_with_its_remedy() {
    let refusal = |rig: &mut Rig, opaque, blended| {
        // SAFETY: no view comes of it.
        match unsafe { rig.motes.add_view_with_passes(opaque, blended, ViewOptions::default()) } {
            Err(Error::Invalid(message) | Error::Unsupported(message)) => message,
            other => panic!("{other:?}"),
        }
    };
    let of = |format, output| Target::with_attachments(&[ColorAttachment::new(format, output)]);
    let (mut rig, plain) = (Rig::new(1), Target::new(FLOATS));
    let depth = Target::depth_only(Format::D32_SFLOAT);
    for (opaque, blended, remedy) in [
        (Target::with_attachments(&floats([Output::Color; 2])), plain, "independentBlend"),
        (Target::with_attachments(&floats([Output::Color; 9])), plain, "has 9 colour attachments"),
        (of(Format::R8G8_UNORM, Output::Motion), plain, "SFLOAT or SNORM"),
        (plain, of(Format::R8_UINT, Output::Reactive), "leave it `Untouched`"),
        (of(FLOATS, Output::Untouched), plain, "nothing to draw into"),
        (depth, Target { reversed_depth: true, ..depth }, "reversed_depth"),
    ] {
        let message = refusal(&mut rig, opaque, blended);
        assert!(message.contains(remedy), "{message}");
    }
}
