//! Memory is given back when effects go, while frames in flight still use it.

use std::sync::Arc;

use motes::{
    Effect, Emitter, FedParticle, Feed, Motes, Raster, Tuning,
    effect::{Curve, Image, Shape, Texture},
    glam::{DVec3, Vec3, Vec4, vec4},
};

use super::{
    cards::{DECK, effect_of, only},
    rig::Rig,
    surface::{Setup, Surface},
};

const MIB: u64 = 1 << 20;

fn rig(frames_in_flight: u32, tuning: Tuning) -> (Rig, Surface) {
    let mut rig = Rig::new(frames_in_flight);
    let host = Rig::host(&rig.vulkan, frames_in_flight, rig.cache);
    // SAFETY: it takes the place of a system on the same device, which has recorded nothing.
    rig.motes = unsafe { Motes::with_tuning(&host, Some(tuning)).unwrap() };
    let surface = Surface::new(&rig.vulkan, Setup::default());
    (rig, surface)
}

/// A colour texture and a mask.
fn textures(edge: u32) -> [Texture; 2] {
    let pixels: [fn(f32, f32) -> Vec4; 2] =
        [|x, y| vec4(x, y, 1.0, 1.0), |x, y| Vec4::ONE.with_w(x * y)];
    let share = |pixel: u32| (pixel % 8) as f32 / 7.0;
    let image =
        |pixel: fn(f32, f32) -> Vec4| Image::from_fn(edge, edge, |x, y| pixel(share(x), share(y)));
    pixels.map(|pixel| Texture::Pixels(Arc::new(image(pixel))))
}

/// Out of view, with room for a million particles, large textures and long tables.
fn giant() -> Effect {
    let unseen =
        Emitter { position: DVec3::X * 500.0, lifetime: only(100.0), ..Emitter::default() };
    let textured = textures(500).map(|texture| Emitter {
        texture,
        rate: 5000.0,
        shape: Shape::Points(vec![Vec3::ZERO; 50_000]),
        color_over_life: Curve::through(&[Vec4::ONE, Vec4::ZERO]),
        ..unseen.clone()
    });
    Effect { emitters: textured.into(), ..Effect::default() }
}

/// Textured cards, and one more that the host feeds.
fn play_survivors(rig: &mut Rig) {
    let mut cards = effect_of(&DECK[..2]);
    cards.emitters.iter_mut().zip(textures(8)).for_each(|(card, texture)| card.texture = texture);
    rig.play(&cards);

    let (_, fed) = rig.play(&cards);
    let particle = FedParticle { position: [9.0, -9.0, 1.0], size: 1.0, color: [1.0; 4] };
    let mut buffer = rig.vulkan.buffer(size_of_val(&particle)).unwrap();
    // SAFETY: no frame uses the buffer yet, and it lives as long as the device.
    unsafe {
        buffer.bytes.as_mut().copy_from_slice(bytemuck::bytes_of(&particle));
        rig.motes.set_feed(fed, Some(Feed { buffer: buffer.raw, offset: 0, count: 1 })).unwrap();
    }
}

/// Calls `script` with something that records a frame, and returns the memory held after it,
/// without the view's. Every frame must show the same.
fn held_after(
    (rig, surface): &mut (Rig, Surface),
    script: impl FnOnce(&mut Rig, &dyn Fn(&mut Rig)),
) -> u64 {
    let views = [rig.view(surface, Raster::Quads)];
    script(rig, &|rig| _ = rig.record(surface, &views));
    rig.motes.remove_view(views[0].0).unwrap();
    rig.finish();
    assert!(rig.pictures.iter().all(|picture| *picture == rig.pictures[0]));
    rig.motes.memory_bytes()
}

fn check_giant_goes(frames_in_flight: u32, tuning: Tuning) {
    let [mut alone, mut shared] = [(); 2].map(|()| rig(frames_in_flight, tuning));
    let least = held_after(&mut alone, |rig, frame| {
        play_survivors(rig);
        frame(rig);
    });

    let left = held_after(&mut shared, |rig, frame| {
        let (first, _) = rig.play(&giant());
        play_survivors(rig);
        frame(rig);
        frame(rig);
        assert!(rig.motes.memory_bytes() > least + 38 * MIB);
        rig.motes.remove_effect(first).unwrap();
        (0..=frames_in_flight).for_each(|_| frame(rig));
        assert!(rig.motes.memory_bytes() < least + MIB, "it is freed with no wait for the device");

        // The frames that would grow everything, and then shrink it, are each lost once.
        let (second, _) = rig.play(&giant());
        frame(rig);
        rig.abandon();
        frame(rig);
        rig.motes.remove_effect(second).unwrap();
        frame(rig);
        rig.abandon();
        frame(rig);
    });
    assert!(left <= least + 4096, "{left} bytes are left, where {least} would do");
    assert_eq!(shared.0.pictures[0], alone.0.pictures[0]);
    [alone, shared].into_iter().for_each(|(rig, _)| rig.close());
}

#[test]
fn a_giant_gives_its_memory_back_with_two_frames_in_flight() {
    check_giant_goes(2, Tuning::cpu());
}

#[test]
#[ignore = "slow"]
fn a_giant_gives_its_atlas_and_chunks_back_with_three_frames_in_flight() {
    let mut tuning = Tuning::gpu();
    tuning.max_binding_bytes = 8 * MIB;
    check_giant_goes(3, tuning);
}

#[test]
fn a_texture_that_joins_the_atlas_is_the_only_one_uploaded() {
    let (mut rig, surface) = rig(2, Tuning::gpu());
    let card = |edge| {
        let [texture, _] = textures(edge);
        Effect { emitters: vec![Emitter { texture, ..Emitter::default() }], ..Effect::default() }
    };
    rig.motes.add_effect(&card(500)).unwrap();
    rig.picture(&surface, &[]);
    for edge in 8..12 {
        rig.motes.add_effect(&card(edge)).unwrap();
        rig.record(&surface, &[]);
        let report = rig.vulkan.allocator.lock().unwrap().generate_report();
        let named = |name| report.allocations.iter().filter(move |each| each.name == name);
        let staged: u64 = named("motes staging").map(|each| each.size).sum();
        assert!((1..MIB / 8).contains(&staged), "{staged} bytes were uploaded");
        assert!(edge == 8 || named("motes atlas").count() == 1, "there was room to spare");
        rig.finish();
    }
    rig.close();
}
