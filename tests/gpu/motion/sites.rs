//! Births on meshes, images and clouds, and the colours that those give them.

use std::sync::Arc;

use motes::{
    Effect, Spawn,
    effect::{Image, Mesh, PointCloud, Scan, Shape, Surface, Texture, Vertex, Wrap},
    glam::{DVec3, Vec2, Vec3, Vec4, dvec3, vec2, vec3, vec4},
};

use super::stage::{Dice, RASTERS, Stage};

/// `keys`, whose emitters with the shape `"ball"` take `shape` in its place.
fn shaped(stage: &Stage, keys: &str, shape: &Shape) -> Effect {
    let mut effect = stage.dots(&keys.replace("'ball'", "{ mesh = 'cube' }"));
    let marked = effect.emitters.iter_mut().filter(|it| matches!(it.shape, Shape::Mesh(_)));
    marked.for_each(|emitter| emitter.shape = shape.clone());
    effect
}

fn play<'a>(stage: &'a mut Stage, keys: &str, shape: &Shape) -> &'a mut Stage {
    stage.play_as(&shaped(stage, &format!("shape = 'ball'; {keys}"), shape), Spawn::default())
}

/// Even over a triangle, by Turk's square root.
pub fn within(dice: &mut Dice, [a, b, c]: [DVec3; 3]) -> DVec3 {
    a.lerp(b.lerp(c, dice.between(0.0, 1.0)), dice.between(0.0, 1.0).sqrt())
}

/// Fails unless each lit pixel of the front view for which `color` has an answer is of that hue.
#[track_caller]
fn has_hues(stage: &mut Stage, edge: u32, color: impl Fn(Vec2) -> Option<Vec3>) {
    let (picture, mut checked) = (stage.picture(), 0);
    for (x, y) in (0..edge * edge).map(|index| (index % edge, index / edge)) {
        let place = ((vec2(x as f32, y as f32) + 0.5) / edge as f32 - 0.5) * vec2(8.0, -8.0);
        let found = picture.at(x, y).truncate();
        if let Some(hue) = (found.max_element() > 0.1).then(|| color(place)).flatten() {
            assert!(
                found.normalize().abs_diff_eq(hue.normalize(), 0.02),
                "{found} at {place}, not {hue}"
            );
            checked += 1;
        }
    }
    assert!(checked >= 8, "only {checked} pixels are lit");
}

#[test]
fn a_mesh_is_filled_by_area_and_not_by_its_vertices_and_outward_is_its_normal() {
    // A large triangle that faces +Z, and a fan of 200 that face +X and have a ninth of its area.
    let large = [dvec3(-3.0, -3.0, 0.0), dvec3(3.0, -3.0, 0.0), dvec3(-3.0, 3.0, 0.0)];
    let small = [dvec3(2.0, 1.0, 1.0), dvec3(2.0, 3.0, 1.0), dvec3(2.0, 1.0, 3.0)];
    let rim = |n: u32| small[1].lerp(small[2], f64::from(n) / 200.0);
    let corners = large.into_iter().chain((0..200).flat_map(|n| [small[0], rim(n), rim(n + 1)]));
    let vertices = corners.map(|corner| Vertex::at(corner.as_vec3())).collect();
    let mesh = Mesh::new(vertices, (0..201).map(|n| [0, 1, 2].map(|i| 3 * n + i)).collect());
    let shape = Shape::Mesh(mesh.unwrap().into());
    let mut stage = Stage::new(8.0, 32);
    for keys in ["", "sweep.roughness = 0.5"] {
        play(
            &mut stage,
            &format!("burst = 40_000; outward_speed = 2; shape_scale = 0.5; {keys}"),
            &shape,
        );
        stage.at(0.5).spreads_like(40_000, |dice| match dice.between(0.0, 10.0) < 9.0 {
            true => 0.5 * within(dice, large) + DVec3::Z,
            false => 0.5 * within(dice, small) + DVec3::X,
        });
    }
}

#[test]
fn a_mesh_gives_the_colour_of_its_vertices_and_its_texture_at_each_point() {
    let texel = |x: u32, y: u32| vec4(1.0, 0.1 + 0.8 * x as f32, 0.05 + 0.5 * y as f32, 1.0);
    let tint = |place: Vec2| vec3(0.6 + 0.05 * place.x, 1.0, 1.0);
    let corners = [(-4.0, 4.0), (-4.0, -4.0), (4.0, -4.0), (4.0, 4.0)].map(|(x, y)| Vertex {
        uv: vec2(x, -y) / 4.0,
        color: tint(vec2(x, y)).extend(1.0),
        ..Vertex::at(vec3(x, y, 0.0))
    });
    let mut stage = Stage::new(8.0, 64);
    // The texel for each quarter of the square, across or down.
    for (wrap, texels) in
        [(Wrap::Repeat, [0, 1, 0, 1]), (Wrap::Mirror, [1, 0, 0, 1]), (Wrap::Clamp, [0, 0, 0, 1])]
    {
        let texture = Some(Arc::new(Image::from_fn(2, 2, texel)));
        let surface = Surface { texture, wrap: [wrap; 2], ..Surface::default() };
        let lists = vec![(vec![[0, 1, 2]], Surface::default()), (vec![[0, 2, 3]], surface)];
        let mesh = Mesh::with_surfaces(corners.into(), lists).unwrap();
        play(&mut stage, "burst = 20_000", &Shape::Mesh(mesh.into())).at(0.1);
        has_hues(&mut stage, 64, |place| {
            let quarters = place * vec2(0.5, -0.5) + 2.0;
            let is_clear = (quarters.fract() - 0.5).abs().max_element() < 0.4
                && (place.x + place.y).abs() > 0.3;
            let [x, y] = quarters.to_array().map(|quarter| texels[quarter as usize]);
            let texture = if place.x + place.y > 0.0 { texel(x, y).truncate() } else { Vec3::ONE };
            is_clear.then(|| tint(place) * texture)
        });
    }
}

#[test]
fn an_image_is_filled_by_its_alpha_and_gives_each_pixels_colour() {
    let alphas = [[1.0, 0.0, 0.25], [0.0, 0.5, 1.0]];
    let pixel =
        |x: u32, y: u32| vec4(1.0, 0.4 * x as f32, y as f32, alphas[y as usize][x as usize]);
    let texture = Texture::Pixels(Arc::new(Image::from_fn(3, 2, pixel)));
    let mut stage = Stage::new(8.0, 32);
    for (size, keys, height) in [(Some(vec2(6.0, 8.0)), "", 8.0), (None, "shape_scale = 6", 4.0)] {
        let shape = Shape::Image { texture: texture.clone(), size };
        play(&mut stage, &format!("burst = 30_000; outward_speed = 2; {keys}"), &shape).at(0.5);
        stage.spreads_like(30_000, |dice| {
            loop {
                let (x, y) = (dice.between(0.0, 3.0), dice.between(0.0, 2.0));
                if dice.between(0.0, 1.0) < pixel(x as u32, y as u32).w.into() {
                    break dvec3(2.0 * x - 3.0, 0.5 * height * (1.0 - y), 1.0);
                }
            }
        });
        has_hues(&mut stage, 32, |place| {
            let at = vec2(0.5 * place.x + 1.5, 1.0 - 2.0 * place.y / height as f32);
            let is_clear = (at.fract_gl() - 0.5).abs().max_element() < 0.35;
            is_clear.then(|| pixel(at.x as u32, at.y as u32).truncate())
        });
    }
}

const POINTS: usize = 7;

/// In a row along X, out of order.
fn place(point: usize) -> Vec3 {
    Vec3::X * ((point * 3 % POINTS) as f32 - 3.0)
}

fn color_at(x: f32) -> Vec3 {
    vec3(1.0, (x + 3.0) / 6.0, (x * x + 0.1) / 10.0)
}

fn row() -> Shape {
    let places = Vec::from_iter((0..POINTS).map(place));
    let colors = places.iter().map(|place| color_at(place.x)).collect();
    let cloud = PointCloud::new(places, vec![Vec3::Y * 3.0; POINTS], colors).unwrap();
    Shape::Cloud(Scan::Cloud(Arc::new(cloud)))
}

#[test]
fn a_cloud_is_taken_in_turn_or_in_the_order_of_a_sweep() {
    let mut stage = Stage::new(8.0, 64);
    let keys = "rate = 10; outward_speed = 2; lifetime = 2; duration = 0.7; loop = true";
    let risen = |birth: usize| DVec3::Y * 2.0 * (1.05 - 0.1 * (birth + 1) as f64);
    play(&mut stage, keys, &row()).at(1.05).shows((0..10).map(|n| place(n).as_dvec3() + risen(n)));
    play(&mut stage, &format!("{keys}; sweep.direction = [-1, 0, 0]"), &row()).at(1.05);
    stage.shows((0..10).map(|n| DVec3::X * (3.0 - (n % POINTS) as f64) + risen(n)));

    // A third of the way through its cycle, a front has crossed a third of an image.
    let square = Shape::Image {
        texture: Texture::Pixels(Arc::new(Image::from_fn(60, 1, |_, _| Vec4::ONE))),
        size: Some(Vec2::splat(6.0)),
    };
    play(&mut stage, "rate = 30_000; duration = 1.5; sweep = {}", &square).at(0.5);
    stage
        .spreads_like(15_000, |dice| dvec3(dice.between(-3.0, -1.0), dice.between(-3.0, 3.0), 0.0));
}

#[test]
fn no_particle_ever_shows_the_colour_of_another_point() {
    let mut stage = Stage::new(8.0, 64);
    let own =
        "shape = 'ball'; outward_speed = { min = -3, max = 3 }; lifetime = { min = 0.2, max = 0.7 }
               color = [0.5, 1, 1]";
    let hidden = "name = 'a'; color = [0, 0, 0]";
    let bouncing =
        "velocity = [0, -3, 0]; gravity = [0, -20, 0]; colliders = ['plane']; bounce = 0.9";
    for keys in [
        format!("{own}; rate = 90"),
        format!("{own}; rate = 90; spin = 200; radius = 0.01; {bouncing}"),
        format!("{own}; rate = 300; capacity = 40"),
        format!(
            "{own}; rate = 90; name = 'a'; {bouncing} | spawn_on.collision = 'a'; burst = 1; color = [0, 0, 0]"
        ),
        format!("{hidden}; rate = 20; lifetime = 0.1 | {own}; spawn_on.death = 'a'; burst = 9"),
        format!(
            "{hidden}; rate = 9; position = [0, 1, 0]; {bouncing} | {own}; spawn_on.collision = 'a'; burst = 9"
        ),
    ] {
        println!("{keys}");
        let effect = shaped(&stage, &keys, &row());
        let instance = stage.play_as(&effect, Spawn::default()).instance;
        for (frame, time) in [0.45, 0.457, 1.3, 1.31, 1.8].into_iter().enumerate() {
            stage.draw_with(RASTERS[frame % 2]).at(time);
            has_hues(&mut stage, 64, |place| Some(color_at(place.x.round()) * vec3(0.5, 1.0, 1.0)));
            // Its ring outgrows its slots, and moves.
            stage.motes().set_rate(instance, 2.0 + 3.0 * frame as f64).unwrap();
        }
    }
    for raster in RASTERS {
        let light =
            play(stage.draw_with(raster), "burst = 7", &row()).at(0.1).picture().total_light();
        let expected: Vec3 = (0..POINTS).map(|point| 2.0 * color_at(place(point).x)).sum();
        assert!(light.abs_diff_eq(expected.as_dvec3(), 0.05), "{light}, not {expected}");
    }
}
