//! The reactive mask, from either rasteriser, in a pass of its own after a G-buffer.

use motes::{
    ColorAttachment, Output, Raster, ViewOptions,
    ash::vk::Format,
    glam::{Vec3, Vec4, Vec4Swizzles, dvec3, vec3, vec4},
};

use super::{
    effect,
    pass::{BEFORE, EDGE, FLOATS, Pass, floats},
    rays, rig,
};

/// From back to front: each square's centre in pixels from the middle, its colour, and whether it adds.
const LAYERS: [([i32; 2], Vec4, bool); 5] = [
    ([-10, 0], vec4(0.2, 0.6, 0.1, 1.0), true),
    ([0, 8], vec4(0.0, 0.0, 0.0, 0.25), false),
    ([6, -6], vec4(0.9, 0.4, 0.1, 0.5), false),
    ([16, 16], vec4(9.0, 9.0, 9.0, 1.0), true),
    ([-6, -12], vec4(0.3, 0.0, 0.3, 1.0), true),
];

#[test]
fn the_mask_is_coverage_and_half_the_light_up_to_nine_tenths() {
    let mut rig = rig();
    let emitter = |(z, ([x, y], color, adds)): (i32, ([i32; 2], Vec4, bool))| {
        let (centre, blend) =
            (vec3(x as f32, y as f32, z as f32) / 8.0, if adds { "add" } else { "alpha" });
        format!("position = {centre}; size = 3; color = {color}; blend = '{blend}'")
    };
    let emitters = Vec::from_iter((0..).zip(LAYERS).map(emitter));
    rig.play(&effect(&Vec::from_iter(emitters.iter().map(String::as_str))));
    let camera = rays::camera(dvec3(0.0, 0.0, 10.0), true, false);
    let attachments = [
        ColorAttachment::new(Format::R8_UNORM, Output::Reactive),
        ColorAttachment::new(FLOATS, Output::Normal),
        ColorAttachment::new(FLOATS, Output::Color),
    ];
    let gbuffer = Pass::new(&rig.vulkan, &floats([Output::Albedo]), false);

    for (raster, classic) in
        [Raster::Quads, Raster::Compute].into_iter().flat_map(|it| [(it, false), (it, true)])
    {
        let pass = Pass::without_depth(&rig.vulkan, &attachments, classic);
        let options = ViewOptions { raster, ..ViewOptions::default() };
        // SAFETY: the targets describe the passes, and the calls come in the contract's order.
        let view = unsafe {
            let view =
                rig.motes.add_view_with_passes(gbuffer.target, pass.target, options).unwrap();
            rig.record_with(0.1, |vulkan, commands, motes, _| {
                motes.begin_view(commands, view, &camera).unwrap();
                gbuffer.render(vulkan, commands, || motes.draw_opaque(commands, view).unwrap());
                motes.prepare(commands, view, None).unwrap();
                pass.render(vulkan, commands, || motes.draw(commands, view).unwrap());
            });
            view
        };
        rig.finish();
        assert_eq!(rig.motes.stats().view(view).unwrap().raster, raster);

        let (mask, colors) = (pass.read::<u8>(0), pass.read::<Vec4>(2));
        for pixel in 0..EDGE * EDGE {
            let place = [(pixel % EDGE) as f32 - 31.5, 31.5 - (pixel / EDGE) as f32];
            let (mut light, mut clear) = (Vec3::ZERO, 1.0);
            for (centre, color, adds) in LAYERS {
                if (0..2).all(|axis| (place[axis] - centre[axis] as f32).abs() < 12.0) {
                    let passed = if adds { 1.0 } else { 1.0 - color.w };
                    (light, clear) = (light * passed + color.xyz() * color.w, clear * passed);
                }
            }
            let own = 1.0 - clear + 0.5 * light.dot(vec3(0.2126, 0.7152, 0.0722));
            let (expected, found) = ((own + BEFORE.x * clear).min(0.9), mask[pixel as usize]);
            let case = (raster, classic, pixel);
            assert!(
                (f32::from(found) - 255.0 * expected).abs() <= 2.0,
                "{case:?}: {found}, not {expected}"
            );
            assert!(
                colors[pixel as usize].xyz().abs_diff_eq(light + BEFORE.xyz() * clear, 0.03),
                "{case:?}"
            );
        }
        assert!([pass.read::<Vec4>(1), gbuffer.read(0)].concat().iter().all(|&it| it == BEFORE));
    }
    rig.close();
}
