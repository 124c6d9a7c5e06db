//! Textures that arrive over many frames, while others come and go and frames are lost.

use std::sync::Arc;

use motes::{
    Effect, EffectId, Motes, Raster, Spawn, Tuning,
    effect::{Image, Texture},
    glam::{Vec4, vec3},
};
use proptest::prelude::*;

use super::{
    cards::{self, Card, Depth, assert_same, card, effect_of},
    rig::Rig,
    surface::{Setup, Surface},
};
use crate::support::{compact_cpu, seeded};

const BUDGET: u64 = 64 << 10;

fn rig(mut tuning: Tuning) -> (Rig, Surface) {
    tuning.upload_bytes = BUDGET;
    let mut rig = Rig::new(2);
    // SAFETY: it takes the place of a system on the same device, which has recorded nothing.
    rig.motes =
        unsafe { Motes::with_tuning(&Rig::host(&rig.vulkan, 2, rig.cache), Some(tuning)).unwrap() };
    let surface = Surface::new(&rig.vulkan, Setup::default());
    (rig, surface)
}

/// One of four cards, side by side in front of the wall, whose colour comes from its texture.
fn textured(place: usize, edge: u32, codes: [u8; 3]) -> (Card, Effect) {
    let mut bytes = [codes[0], codes[1], codes[2], 255].repeat((edge * edge) as usize);
    // One pixel is a little different, or it would be a mask.
    bytes[0] ^= 1;
    let image = Image::from_srgba8(edge, edge, &bytes).unwrap();
    let shown = card(vec3(8.0 * place as f32 - 12.0, 0.0, 1.0), 8.0, image.pixel(1, 1));
    let mut effect = effect_of(&[Card { color: Vec4::ONE, ..shown }]);
    effect.emitters[0].texture = Texture::Pixels(Arc::new(image));
    (shown, effect)
}

fn stream(rig: &mut Rig, effect: &Effect) -> EffectId {
    let loader = rig.motes.loader();
    let ready = std::thread::scope(|scope| scope.spawn(|| loader.load(effect)).join().unwrap());
    let id = rig.motes.add_ready(ready.unwrap()).unwrap();
    rig.motes.spawn(id, Spawn::default()).unwrap();
    id
}

/// The sizes of the allocations that have this name.
fn allocations(rig: &Rig, name: &str) -> Vec<u64> {
    let report = rig.vulkan.allocator.lock().unwrap().generate_report();
    report.allocations.iter().filter(|each| each.name == name).map(|each| each.size).collect()
}

pub fn staged_bytes(rig: &Rig) -> u64 {
    allocations(rig, "motes staging").iter().sum()
}

#[test]
fn a_large_texture_takes_a_budget_in_each_frame_and_shows_only_once_it_is_whole() {
    for tuning in [compact_cpu(), Tuning::gpu()] {
        let (mut rig, surface) = rig(tuning);
        let views = [rig.view(&surface, Raster::Quads)];
        let [(small, first), (large, second)] =
            [textured(0, 8, [255, 0, 0]), textured(2, 300, [0, 255, 255])];
        rig.play(&first);
        rig.picture(&surface, &views);

        let id = stream(&mut rig, &second);
        assert!(staged_bytes(&rig) > 8 * BUDGET);
        while !rig.motes.is_uploaded(id).unwrap() {
            let before = staged_bytes(&rig);
            let picture = rig.picture(&surface, &views).clone();
            assert!(before - staged_bytes(&rig) <= 2 * BUDGET);
            let count = if rig.motes.is_uploaded(id).unwrap() { 2 } else { 1 };
            assert_same(&picture, &cards::painted(&[small, large][..count], Depth::None), count);
        }
        assert_eq!(staged_bytes(&rig), 0);
        rig.close();
    }
}

#[test]
fn small_textures_join_a_large_one_where_it_is() {
    for (tuning, store) in [(compact_cpu(), "motes textures"), (Tuning::gpu(), "motes 8-bit atlas")]
    {
        let (mut rig, surface) = rig(tuning);
        rig.play(&textured(0, 700, [255, 255, 0]).1);
        rig.picture(&surface, &[]);
        let before = allocations(&rig, store);
        for code in 0..5 {
            rig.play(&textured(1, 32, [255, 0, 50 * code]).1);
            assert_eq!(allocations(&rig, store), before);
            rig.picture(&surface, &[]);
        }
        rig.close();
    }
}

#[test]
fn many_textures_added_before_a_frame_leave_no_trail_of_outgrown_stores() {
    let (mut rig, surface) = rig(compact_cpu());
    for code in 0..8 {
        rig.play(&textured(0, 200, [255, 0, 30 * code]).1);
        assert_eq!(allocations(&rig, "motes textures").len(), 1);
    }
    rig.picture(&surface, &[]);
    rig.close();
}

#[derive(Clone, Copy, Debug)]
enum Event {
    /// Puts a new card in a place, with a texture of this edge, and perhaps all at once.
    Put(usize, u32, bool),
    Remove(usize),
    Frames(u32),
    LostFrame,
}

fn event() -> impl Strategy<Value = Event> {
    let edge = prop_oneof![8..40_u32, 150..420_u32];
    prop_oneof![
        3 => (0..4_usize, edge, prop::bool::weighted(0.2)).prop_map(|(at, edge, now)| Event::Put(at, edge, now)),
        1 => (0..4_usize).prop_map(Event::Remove),
        3 => (1..14_u32).prop_map(Event::Frames),
        2 => Just(Event::LostFrame),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded(6) })]

    #[test]
    #[ignore = "slow"]
    fn every_frame_shows_just_the_effects_that_are_uploaded(
        events in prop::collection::vec(event(), 30..50),
        samples: bool,
    ) {
        let (mut rig, surface) = rig(if samples { Tuning::gpu() } else { compact_cpu() });
        let views = [rig.view(&surface, Raster::Quads)];
        let (mut places, mut expected) = ([None::<(EffectId, Card)>; 4], Vec::new());
        for (turn, event) in (0_u8..).zip(events.into_iter().chain([Event::Frames(150)])) {
            if let Event::Put(at, ..) | Event::Remove(at) = event && let Some((id, _)) = places[at].take() {
                rig.motes.remove_effect(id).unwrap();
            }
            match event {
                Event::Put(at, edge, at_once) => {
                    let (card, effect) = textured(at, edge, [255 - 4 * turn, turn.wrapping_mul(97), turn.wrapping_mul(53)]);
                    places[at] = Some((if at_once { rig.play(&effect).0 } else { stream(&mut rig, &effect) }, card));
                }
                Event::Remove(_) => {}
                Event::Frames(count) => for _ in 0..count {
                    rig.record(&surface, &views);
                    let shown = places.iter().flatten().filter(|(id, _)| rig.motes.is_uploaded(*id).unwrap());
                    expected.push(Vec::from_iter(shown.map(|&(_, card)| card)));
                },
                Event::LostFrame => {
                    rig.record(&surface, &views);
                    rig.abandon();
                }
            }
        }
        rig.finish();
        prop_assert_eq!(expected[expected.len() - 1].len(), places.iter().flatten().count());
        prop_assert_eq!(rig.pictures.len(), expected.len());
        for (frame, (picture, cards)) in rig.pictures.iter().zip(&expected).enumerate() {
            assert_same(picture, &cards::painted(cards, Depth::None), frame);
        }
        rig.close();
    }
}
