//! What a host may supply of its own: textures, particles and a pipeline cache.

use std::sync::{
    Arc,
    atomic::{AtomicU32, Ordering::Relaxed},
};

use motes::{
    Billboard, FedParticle, Feed, Host, Motes, Raster, Spawn, Target, Transform, ViewOptions,
    ash::{DeviceFnV1_0, vk},
    effect::{Image, Texture},
    glam::{DVec3, Quat, Vec3, Vec4, vec2, vec3, vec4},
};

use super::{
    cards::{Card, DECK, Depth, EDGE, assert_same, camera, card, effect_of, only, painted},
    rig::Rig,
    surface::Setup,
};

#[test]
fn the_hosts_texture_lands_texel_for_pixel() {
    let texel = |i: u32| [(i % EDGE * 8) as u8, (i / EDGE * 8) as u8, (i * 37) as u8, 255];
    let texels: Vec<_> = (0..EDGE * EDGE).map(texel).collect();
    let image = Image::from_srgba8(EDGE, EDGE, texels.as_flattened()).unwrap();
    let mut effect = effect_of(&[card(Vec3::ZERO, EDGE as f32, Vec4::ONE)]);
    effect.emitters[0].texture = Texture::Pixels(Arc::new(image));

    let mut rig = Rig::new(2);
    rig.play(&effect);
    let setup = Setup { target: Target::new(vk::Format::R8G8B8A8_SRGB), ..Setup::default() };
    for raster in [Raster::Quads, Raster::Compute] {
        let (surface, views) = rig.stage(setup, raster);
        assert_same(rig.picture(&surface, &views), &texels, raster);
    }
    rig.close();
}

#[test]
fn fed_particles_are_placed_oriented_and_sorted_among_the_rest() {
    let mut rig = Rig::new(2);
    rig.play(&effect_of(&DECK[..1]));

    // Upright along the instance's Y, which its turn lays along the world's -X.
    let mut effect = effect_of(&[card(Vec3::ZERO, 1.0, vec4(1.0, 0.5, 1.0, 1.0))]);
    effect.emitters[0].billboard = Billboard::Axial;
    effect.emitters[0].size = only(vec2(2.0, 6.0));
    let effect = rig.motes.add_effect(&effect).unwrap();
    let rotation = Quat::from_rotation_z(std::f32::consts::FRAC_PI_2);
    let transform = Transform { position: DVec3::new(1.0, 2.0, 0.0), rotation };
    let instance = rig.motes.spawn(effect, Spawn { transform, ..Spawn::default() }).unwrap();

    let fed = [
        FedParticle { position: [0.0; 3], size: 99.0, color: [1.0; 4] },
        FedParticle { position: [3.0, 0.0, 3.0], size: 2.0, color: [1.0, 0.0, 0.0, 0.5] },
        FedParticle { position: [1.0, -4.0, -2.0], size: 3.0, color: [0.0, 2.0, 0.0, 0.9] },
        FedParticle { position: [2.0, 2.0, 2.0], size: 2.0, color: [1.0, 1.0, 1.0, 0.7] },
    ];
    let wide = |centre, size, color| Card { size, ..card(centre, 0.0, color) };
    let cards = [
        DECK[0],
        wide(vec3(1.0, 5.0, 3.0), vec2(12.0, 4.0), vec4(1.0, 0.0, 0.0, 0.5)),
        wide(vec3(5.0, 3.0, -2.0), vec2(18.0, 6.0), vec4(0.0, 1.0, 0.0, 0.9)),
        wide(vec3(-1.0, 4.0, 2.0), vec2(12.0, 4.0), vec4(1.0, 0.5, 1.0, 0.7)),
    ];
    let mut buffer = rig.vulkan.buffer(size_of_val(&fed)).unwrap();
    // SAFETY: no frame uses the buffer yet.
    unsafe { buffer.bytes.as_mut().copy_from_slice(bytemuck::cast_slice(&fed)) };

    for raster in [Raster::Quads, Raster::Compute] {
        let (surface, views) = rig.stage(Setup::default(), raster);
        for count in [1, 3, 2, 0] {
            // The offset leaves out the first, which would cover everything.
            let feed = Feed { buffer: buffer.raw, offset: size_of::<FedParticle>() as u64, count };
            // SAFETY: the buffer lives as long as the device, and holds three from that offset.
            unsafe { rig.motes.set_feed(instance, Some(feed)).unwrap() };
            let expected = painted(&cards[..=count as usize], Depth::None);
            assert_same(rig.picture(&surface, &views), &expected, (raster, count));
            assert_eq!(rig.motes.stats().view(views[0].0).unwrap().alive, u64::from(count) + 1);
        }
    }
    rig.close();
}

/// A driver need not put anything into a cache, and lavapipe does not. So this watches the calls,
/// on a device that only pretends to build pipelines and to record commands.
#[test]
fn every_pipeline_is_built_through_the_hosts_cache() {
    static CACHED: [AtomicU32; 2] = [const { AtomicU32::new(0) }; 2];
    static UNCACHED: AtomicU32 = AtomicU32::new(0);
    macro_rules! spy {
        ($info:ident, $kind:literal) => {{
            unsafe extern "system" fn create(
                _: vk::Device,
                cache: vk::PipelineCache,
                _: u32,
                _: *const vk::$info,
                _: *const vk::AllocationCallbacks,
                pipeline: *mut vk::Pipeline,
            ) -> vk::Result {
                let is_cached = cache != vk::PipelineCache::null();
                if is_cached { &CACHED[$kind] } else { &UNCACHED }.fetch_add(1, Relaxed);
                // SAFETY: the caller has room for at least one.
                unsafe { pipeline.write(vk::Pipeline::null()) };
                vk::Result::SUCCESS
            }
            create
        }};
    }

    let rig = Rig::new(1);
    let vulkan = &rig.vulkan;
    let device = super::mute::device(&vulkan.device, |functions| DeviceFnV1_0 {
        create_compute_pipelines: spy!(ComputePipelineCreateInfo, 0),
        create_graphics_pipelines: spy!(GraphicsPipelineCreateInfo, 1),
        ..functions
    });
    let host = Host { device: &device, ..Rig::host(vulkan, 1, rig.cache) };
    // SAFETY: no command reaches the driver.
    unsafe {
        let mut motes = Motes::new(&host).unwrap();
        let effect = motes.add_effect(&effect_of(&DECK)).unwrap();
        let view = motes.add_view(Setup::default().target, ViewOptions::default()).unwrap();
        let mut frame = || {
            motes.spawn(effect, Spawn::default()).unwrap();
            super::mute::frame(&mut motes, view, &camera(false)).unwrap();
            CACHED.each_ref().map(|count| count.load(Relaxed))
        };
        let first = frame();
        assert!(first[0] > 0 && first[1] > 0 && UNCACHED.load(Relaxed) == 0);
        assert_eq!(frame(), first, "a second instance builds no pipeline");
    }
}

#[test]
fn a_lost_device_is_an_error_with_a_remedy() {
    use motes::ash::{DeviceFnV1_0, vk};
    extern "system" fn lost(
        _: vk::Device,
        _: vk::DescriptorPool,
        _: vk::DescriptorPoolResetFlags,
    ) -> vk::Result {
        vk::Result::ERROR_DEVICE_LOST
    }

    let rig = Rig::new(1);
    let device = super::mute::device(&rig.vulkan.device, |functions| DeviceFnV1_0 {
        reset_descriptor_pool: lost,
        ..functions
    });
    let host = Host { device: &device, ..Rig::host(&rig.vulkan, 1, rig.cache) };
    // SAFETY: no command reaches the driver.
    let error = unsafe {
        let mut motes = Motes::new(&host).unwrap();
        let view = motes.add_view(Setup::default().target, ViewOptions::default()).unwrap();
        super::mute::frame(&mut motes, view, &camera(false)).unwrap();
        super::mute::frame(&mut motes, view, &camera(false)).unwrap_err()
    };
    assert!(matches!(error, motes::Error::DeviceLost));
    assert!(error.to_string().contains("create it again"), "{error}");
}
