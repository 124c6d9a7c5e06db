//! Flipbooks, impostors and cut-outs.

use motes::{
    Basis, Billboard, Emitter,
    effect::{Blend, Flipbook},
    glam::{Vec3, Vec4, vec2, vec3},
    headless::Picture,
};

use super::{
    compare::Tolerance,
    props::{Dice, PIXEL, at, front, one, orbit, painted, palette, petal, scene, swatch},
    stage::{RASTERS, SIZE, Stage},
};

fn book(columns: u32, rows: u32) -> Flipbook {
    Flipbook { columns: Some(columns), rows: Some(rows), ..Flipbook::default() }
}

/// Every lit pixel has `color`, whatever its alpha.
#[track_caller]
fn assert_only(picture: &Picture, color: Vec4, case: &str) {
    let mut lit = picture.pixels.iter().filter(|pixel| pixel.w > 1e-4).peekable();
    assert!(lit.peek().is_some(), "{case}: nothing is lit");
    for pixel in lit {
        assert!((pixel / pixel.w).abs_diff_eq(color, 0.01), "{case}: {pixel} for {color}");
    }
}

/// One frame to a step, so each must show once, at the very moment that it is due.
#[test]
fn only_the_frame_that_is_due_shows_at_every_size_and_across_row_ends() {
    let (mut stage, mut dice) = (Stage::new(), Dice(60));
    let sizes = [0.4, 1.0, 2.0, 3.0, 5.0, 9.0, 15.0, 50.0];
    // The last sheet's 100 × 76 pixels do not divide into its cells.
    let cell = |pixel: u32, cells: u32, whole: u32| (pixel * 2 + 1) * cells / (2 * whole);
    let uneven = painted(100, 76, |x, y| swatch(cell(y, 6, 76) * 8 + cell(x, 8, 100)));
    for (texture, fps, frames) in
        [(palette(8, 6, 16), None, 48), (palette(8, 6, 16), Some(60.0), 43), (uneven, None, 48)]
    {
        stage.play(&scene(sizes.map(|size| Emitter {
            texture: texture.clone(),
            flipbook: Flipbook { fps, frames: Some(frames), ..book(8, 6) },
            lifetime: if fps.is_some() { 100.0 } else { 0.8 }.into(),
            ..at(dice.points(2, 3.0), size * PIXEL)
        })));
        for step in 0..48 {
            for raster in &RASTERS[..2] {
                let case = format!("step {step}, fps {fps:?}, {raster}");
                assert_only(&stage.see(&front(), *raster), swatch(step % frames), &case);
            }
            stage.advance(1.0 / 60.0);
        }
    }
}

#[test]
fn frames_blend_into_the_next_and_a_loop_into_its_start() {
    let (mut stage, mut dice) = (Stage::new(), Dice(61));
    // A blob that moves from frame to frame, so that each is trimmed differently.
    let blobs = |tinted: bool| {
        painted(96, 64, |x, y| {
            let frame = y / 32 * 3 + x / 32;
            let from = vec2((x % 32) as f32 - 7.0 - 3.4 * frame as f32, (y % 32) as f32 - 15.0);
            if tinted { swatch(frame) } else { Vec4::ONE }
                .with_w((1.0 - from.length() / 7.0).max(0.0))
        })
    };
    for (tinted, fps, blend) in
        [(true, None, Blend::Alpha), (false, Some(7.0), Blend::Add), (true, Some(7.0), Blend::Add)]
    {
        stage.play(&scene([0.8, 40.0].map(|size| Emitter {
            texture: blobs(tinted),
            flipbook: Flipbook { fps, blend: true, ..book(3, 2) },
            lifetime: 1.0.into(),
            blend,
            ..at(dice.points(if size < 1.0 { 400 } else { 4 }, 3.0), size * PIXEL)
        })));
        for step in 0..8 {
            stage.advance(0.117);
            stage.check(&front(), Tolerance::PROMISED, &format!("blended, fps {fps:?}, {step}"));
        }
    }
}

#[test]
fn a_random_start_spreads_particles_evenly_over_the_frames_and_plays_on_from_there() {
    let mut stage = Stage::new();
    let places: Vec<_> = (0..600).map(|i| (i % 30 * 4 + 4, i / 30 * 4 + 4)).collect();
    let points = places.iter().map(|&(x, y)| vec3(x as f32 - 62.5, 46.5 - y as f32, 0.0) * PIXEL);
    let flipbook = Flipbook { fps: Some(10.0), random_start: true, ..book(3, 2) };
    stage.play(&scene([Emitter {
        flipbook,
        texture: palette(3, 2, 4),
        ..at(points.collect::<Vec<_>>(), 3.0 * PIXEL)
    }]));
    let frames = |stage: &mut Stage| {
        let pictures = RASTERS.map(|raster| stage.see(&front(), raster));
        let frame = |&(x, y): &(u32, u32)| {
            let shown = |n: &u32| pictures.iter().all(|p| p.at(x, y).abs_diff_eq(swatch(*n), 0.02));
            (0..6).find(shown).expect("one whole frame")
        };
        places.iter().map(frame).collect::<Vec<_>>()
    };
    let first = frames(&mut stage);
    for frame in 0..6 {
        let count = first.iter().filter(|&&shown| shown == frame).count();
        assert!((70..130).contains(&count), "{count} start at frame {frame}");
    }
    stage.advance(0.45);
    assert!(frames(&mut stage).iter().zip(first).all(|(now, first)| *now == (first + 4) % 6));
}

#[test]
fn an_impostor_shows_the_cell_for_the_direction_from_which_it_is_seen() {
    let (mut stage, mut dice) = (Stage::new(), Dice(62));
    let flipbook = Flipbook { impostor: true, ..book(8, 3) };
    let impostor = Emitter { flipbook, texture: palette(8, 3, 4), ..one(3.0) };
    stage.play(&scene([impostor.clone()]));
    // Straight above, it holds its first column.
    let views = [
        (0, 0, 0),
        (20, -60, 0),
        (25, 20, 1),
        (90, 25, 10),
        (-45, 60, 15),
        (-10, 70, 16),
        (130, 90, 16),
    ];
    for (yaw, pitch, frame) in views {
        for raster in RASTERS {
            let picture = stage.see(&dice.jitter(&orbit(yaw.into(), pitch.into())), raster);
            assert_only(&picture, swatch(frame), &format!("yaw {yaw}, pitch {pitch}, {raster}"));
        }
    }
    for blend in [false, true] {
        let Emitter { shape, burst, .. } = at(dice.points(12, 4.0), 1.0);
        let flipbook = Flipbook { blend, ..flipbook };
        stage.play(&scene([Emitter {
            shape,
            burst,
            flipbook,
            axis: dice.point(1.0),
            ..impostor.clone()
        }]));
        for shot in 0..4 {
            stage.check(
                &dice.eye(),
                Tolerance::CLOSE,
                &format!("impostors, blend {blend}, {shot}"),
            );
        }
    }
}

#[test]
fn cut_outs_are_solid_or_absent_and_cut_through_one_another() {
    let (mut stage, mut dice) = (Stage::with_depth(), Dice(63));
    let modes = [Billboard::ViewPlane, Billboard::Axial, Billboard::Cross, Billboard::Fixed];
    let trees = modes.map(|billboard| Emitter {
        billboard,
        blend: Blend::Cutout,
        cutoff: dice.within(0.2..0.8),
        texture: petal(),
        color: dice.color().with_w(1.0).into(),
        normal: Vec3::ONE,
        cap: (billboard == Billboard::Cross).then_some(0.1),
        ..at(dice.points(3, 2.5), 5.0)
    });
    stage.play(&scene(trees));
    for shot in 0..6 {
        let eye = dice.eye();
        stage.options.basis = [Basis::Compute, Basis::Vertex][shot % 2];
        stage.check(&eye, Tolerance::PROMISED, &format!("cut-outs {shot}"));
        let picture = stage.see(&eye, RASTERS[2]);
        assert!(
            picture.size == SIZE
                && picture.pixels.iter().all(|p| p.w == 0.0 || (p.w - 1.0).abs() < 1e-6)
        );
    }
}
