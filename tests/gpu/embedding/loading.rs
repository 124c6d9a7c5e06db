//! Effects that are made ready on another thread, and then added in mid-game.

use std::{cell::Cell, thread};

use motes::{
    Camera, Effect, Features, Host, Motes, Raster, SceneDepth, ShadingHook, Spawn, Target, Tuning,
    ViewOptions,
    ash::{DeviceFnV1_0, vk, vk::Handle},
    effect::{Code, Image, Lens, Texture},
    glam::uvec2,
    headless::Gpu,
};

use super::{
    cards::{DECK, effect_of},
    mute,
    rig::Rig,
    surface::Setup,
};
use crate::{
    picture::weather::{SPIRV, Sky},
    support::effect,
};

thread_local!(static BUILT: Cell<u32> = const { Cell::new(0) });

/// Counts each thread's pipelines, and spares the driver from building them.
fn counting(functions: DeviceFnV1_0) -> DeviceFnV1_0 {
    macro_rules! create {
        ($info:ty) => {{
            unsafe extern "system" fn create(
                _: vk::Device,
                _: vk::PipelineCache,
                _: u32,
                _: *const $info,
                _: *const vk::AllocationCallbacks,
                pipeline: *mut vk::Pipeline,
            ) -> vk::Result {
                BUILT.set(BUILT.get() + 1);
                // SAFETY: the caller gives room for one.
                unsafe { pipeline.write(vk::Pipeline::from_raw(1)) };
                vk::Result::SUCCESS
            }
            create
        }};
    }
    extern "system" fn destroy(_: vk::Device, _: vk::Pipeline, _: *const vk::AllocationCallbacks) {}
    DeviceFnV1_0 {
        create_compute_pipelines: create!(vk::ComputePipelineCreateInfo),
        create_graphics_pipelines: create!(vk::GraphicsPipelineCreateInfo),
        destroy_pipeline: destroy,
        ..functions
    }
}

/// Plain, slow to start, bouncing under a capacity, a crowd of sparks, and the gallery's busiest.
fn effects() -> Vec<Effect> {
    let own = [
        "[[emitter]]\nburst = 9\nblend = 'add'\ngives_light = true",
        "[[emitter]]\nrate = 30\ndelay = 0.2\nsoft = 1\nbillboard = 'cross'",
        "[[emitter]]\nname = 'a'\nrate = 90\ncapacity = 9\ncolliders = ['plane', 'depth']\nevents = ['collision']
         [[emitter]]\nspawn_on.collision = 'a'\nburst = 2\nblend = 'cutout'",
        "[[emitter]]\nburst = 40_000\nblend = 'add'\nspin = 9",
        "[[emitter]]\nrate = 90\nmesh = 'leaf'\nlighting = 'round'\ncolliders = ['plane']\nlie_flat = true
         [[emitter]]\nburst = 2\nmesh = 'cube'\nblend = 'add'\nsoft = 1",
    ];
    let mut attractor = Effect::builtin("attractor").unwrap();
    attractor.scale_to(1000).unwrap();
    let built_in =
        ["explosion", "fireworks", "night-vision"].map(|name| Effect::builtin(name).unwrap());
    let hooked = ["0.5", "0.25"].map(|share| {
        let mut effect = effect("[[emitter]]\nrate = 99");
        let source = format!("void on_shade(Pixel p, inout vec4 color) {{ color *= {share}; }}");
        effect.emitters[0].code = Some(Code::glsl("dim.glsl", &source));
        effect
    });
    let hooked = hooked.into_iter().filter(|_| cfg!(feature = "user-code"));
    // Last, with a kind of texture that no earlier one has.
    let mut bytes = effect("[[emitter]]\nburst = 9");
    let pixels = Vec::from_iter((0..64 * 64 * 4).map(|index: u32| (index * 37 % 200 + 55) as u8));
    bytes.emitters[0].texture =
        Texture::Pixels(Image::from_srgba8(64, 64, &pixels).unwrap().into());
    own.map(effect)
        .into_iter()
        .chain(built_in)
        .chain([attractor])
        .chain(hooked)
        .chain([bytes])
        .collect()
}

#[test]
#[ignore = "slow"]
fn no_mix_of_ready_effects_builds_a_pipeline_on_the_recording_thread() {
    let gpu = Gpu::new(&Default::default()).unwrap();
    let device = mute::device(gpu.device(), counting);
    let host = Host { device: &device, features: Features::default(), ..gpu.host(2) };
    let camera = Camera::from_lens(&Lens::default(), uvec2(640, 360));
    let plain = Target { reversed_depth: true, ..Target::new(vk::Format::R16G16B16A16_SFLOAT) };
    let lent = SceneDepth { view: vk::ImageView::null(), layout: vk::ImageLayout::GENERAL };
    let commands = vk::CommandBuffer::null();
    let (sky, hook) = (Sky::new(&gpu), ShadingHook::from_spirv(SPIRV).unwrap());

    for tuning in [Tuning::cpu(), Tuning::gpu()] {
        // SAFETY: the device outlives the system, and no command reaches the driver.
        let mut motes = unsafe { Motes::with_tuning(&host, Some(tuning)).unwrap() };
        let views = [
            (plain, ViewOptions::default()),
            (Target { depth: vk::Format::D32_SFLOAT, ..plain }, ViewOptions::default()),
            (plain, ViewOptions { half_resolution: true, ..ViewOptions::default() }),
            (plain, ViewOptions { basis: motes::Basis::Vertex, ..ViewOptions::default() }),
        ]
        // SAFETY: as above.
        .map(|(target, options)| unsafe { motes.add_view(target, options).unwrap() });
        // SAFETY: as above.
        unsafe {
            motes.set_shading_hook(views[1], Some((&hook, sky.layout))).unwrap();
            motes.bind_shading_set(views[1], sky.set, &[0]).unwrap();
        }
        let loader = motes.loader();
        let loading = thread::spawn(move || {
            (Vec::from_iter(effects().iter().map(|it| loader.load(it).unwrap())), BUILT.get())
        });
        let (ready, built) = loading.join().unwrap();
        let ids = Vec::from_iter(ready.into_iter().map(|ready| motes.add_ready(ready).unwrap()));

        // Each alone, each pair, and then all.
        let pairs = (0..ids.len()).flat_map(|a| (0..=a).map(move |b| 1 << a | 1 << b));
        for (round, playing) in pairs.chain([u32::MAX]).enumerate() {
            let chosen = Vec::from_iter((0..).zip(&ids).filter(|(i, _)| playing >> i & 1 == 1));
            let instances = Vec::from_iter(
                chosen.iter().map(|it| motes.spawn(*it.1, Spawn::default()).unwrap()),
            );
            let options = ViewOptions { layers: Some(*chosen[0].1), ..ViewOptions::default() };
            motes.set_view_options(views[0], options).unwrap();
            for frame in 0..2 {
                let depth = (round + frame).is_multiple_of(2).then_some(lent);
                // SAFETY: as above.
                unsafe {
                    motes.update_in_scene(commands, 0.15, depth.map(|it| (views[1], it))).unwrap();
                    for view in views {
                        motes.begin_view(commands, view, &camera).unwrap();
                        motes.draw_opaque(commands, view).unwrap();
                        motes.prepare(commands, view, depth).unwrap();
                        motes.draw(commands, view).unwrap();
                    }
                }
                assert_eq!(BUILT.get(), 0, "with effects {playing:b}, in frame {frame}");
            }
            instances.into_iter().for_each(|instance| motes.remove(instance).unwrap());
        }
        assert!(built > 100 && motes.stats().dispatches > 20);
    }
}

#[test]
fn a_ready_effect_draws_what_one_that_was_added_at_once_does() {
    let pictures = [false, true].map(|is_ready| {
        let mut rig = Rig::new(2);
        let (surface, views) = rig.stage(Setup::default(), Raster::Quads);
        let (loader, cards) = (rig.motes.loader(), effect_of(&DECK[..2]));
        let id = if is_ready {
            let ready = thread::spawn(move || loader.load(&cards).unwrap()).join().unwrap();
            rig.motes.add_ready(ready).unwrap()
        } else {
            drop(loader);
            rig.motes.add_effect(&cards).unwrap()
        };
        rig.motes.spawn(id, Spawn::default()).unwrap();
        let picture = rig.picture(&surface, &views).clone();
        assert!(rig.motes.is_uploaded(id).unwrap());
        assert_eq!(rig.motes.stats().pipelines_built == 0, is_ready);
        rig.close();
        picture
    });
    assert!(pictures[0] == pictures[1] && pictures[0].iter().any(|pixel| *pixel != pictures[0][0]));
}

#[test]
fn a_parameter_that_changes_in_every_frame_makes_recording_allocate_nothing() {
    let mut rig = Rig::new(2);
    let (surface, views) = rig.stage(Setup::default(), Raster::Quads);
    let (_, instance) =
        rig.play(&effect("parameters.heat = 1\n[[emitter]]\nburst = 9\nintensity = '$heat'"));
    let frame = |index: u8| {
        rig.motes.set_parameter(instance, "heat", f32::from(index)).unwrap();
        rig.record(&surface, &views)
    };
    let counts = Vec::from_iter((0..12).map(frame));
    assert!(counts[0] > 0 && counts[6..] == [0; 6], "{counts:?}");
    rig.close();
}

#[test]
fn an_effect_that_is_ready_for_one_system_is_refused_by_another() {
    let (first, mut second) = (Rig::new(1), Rig::new(1));
    let ready = first.motes.loader().load(&Effect::default()).unwrap();
    assert!(second.motes.add_ready(ready).unwrap_err().to_string().contains("another system"));
}
