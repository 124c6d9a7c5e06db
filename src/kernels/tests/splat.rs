use ash::vk::Format;
use glam::{IVec2, Vec4, ivec2};

use super::{Bench, Dice};
use crate::{
    gpu::{Binding, Hazard, Recipe, shader},
    layout::{self, Control, glsl::*},
    render::Scene,
};

const CORNER: IVec2 = ivec2(5, 3);
const SIZE: IVec2 = ivec2(12, 8);
const COPY: usize = (SIZE.x * (SIZE.y + 2)) as usize;

/// Where a pixel is in each copy of the light buffer: one has bands of four rows, and two of two.
fn indices(pixel: IVec2, copies: i32) -> impl Iterator<Item = usize> {
    (0..copies).map(move |copy| {
        let (row, band) = (pixel.y + copy, 4 / copies);
        copy as usize * COPY + (row / band * band * SIZE.x + band * pixel.x + row % band) as usize
    })
}

#[test]
fn points_share_their_light_among_four_pixels_and_none_is_lost_to_overflow() {
    for mut bench in Bench::each() {
        let mut dice = Dice(4);
        let mut expected = vec![[0_u64; 2]; SIZE.element_product() as usize];
        let mut points = Vec::new();
        for _ in 0..3001 {
            // In quarters of a pixel and in sixteens of units, so that every share is whole.
            let quarters =
                IVec2::from((SIZE + 2).to_array().map(|edge| dice.below(4 * edge as u32) as i32))
                    - 4;
            let units = [20, 6].map(|bits| 16 << dice.below(bits));
            let place = CORNER.as_vec2() + quarters.as_vec2() / 4.0;
            points.extend(
                [place.to_array(), units.map(|units: u64| units as f32)]
                    .map(|two| two.map(f32::to_bits)),
            );
            for (i, sums) in expected.iter_mut().enumerate() {
                let centre = 4 * ivec2(i as i32 % SIZE.x, i as i32 / SIZE.x) + 2;
                let sixteenths = (4 - (centre - quarters).abs()).max(IVec2::ZERO).element_product();
                (0..2).for_each(|channel| sums[channel] += units[channel] / 16 * sixteenths as u64);
            }
        }

        let pairs = bench.pairs(&points, 0);
        let [light, carry] =
            [2, 1].map(|copies| bench.buffer(Format::R32G32_UINT, &vec![0_u64; copies * COPY]));
        let control = bench.buffer(Format::UNDEFINED, &[Control::default()]);
        let mut scene = Scene::new(&bench.device).unwrap();
        let view = layout::View {
            bounds: Vec4::from((CORNER.as_vec2(), (CORNER + SIZE).as_vec2())),
            stride: SIZE.x as u32,
            light_pixels: COPY as u32,
            ..Default::default()
        };
        let groups = 3001_u32.div_ceil(bench.device.tuning.group_size);
        bench.run(|recorder| {
            scene.upload(recorder, 0.0)?;
            scene.bind(recorder, &view, None)?;
            recorder.barrier(Hazard::BetweenPasses);
            let bindings = [
                pairs.bindings(0)[0],
                (BIND_CONTROL, Binding::Buffer(&control)),
                (BIND_LIGHT, Binding::Buffer(&light)),
                (BIND_LIGHT_TEXELS, Binding::Texels(&light)),
                (BIND_CARRY, Binding::Buffer(&carry)),
            ];
            recorder
                .bind(&Recipe::compute(shader!("test_splat.comp")), &bindings)?
                .push(&3001)
                .dispatch([groups, 1]);
            Ok(())
        });

        let (light, carry): (Vec<u64>, Vec<u64>) =
            (bench.read(&light, 2 * COPY), bench.read(&carry, COPY));
        for (i, sums) in expected.iter().enumerate() {
            let pixel = ivec2(i as i32 % SIZE.x, i as i32 / SIZE.x);
            let places = Vec::from_iter(indices(pixel, bench.device.tuning.light_copies() as i32));
            let found = [0, 42].map(|shift| {
                let channel = |word: u64| word >> shift & 0x1f_ffff;
                places.iter().map(|&at| channel(light[at])).sum::<u64>()
                    + (channel(carry[places[0]]) << 21)
            });
            assert_eq!(found, *sums, "{pixel}");
        }
        assert!(expected.iter().any(|sums| sums[0] > 1 << 23), "some overflow");
        assert_eq!(bench.read::<Control>(&control, 1)[0].carried, 1);
    }
}
