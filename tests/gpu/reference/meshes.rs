//! Mesh particles by `docs/meshes.md`: a ray through each pixel at each triangle.

use motes::{
    Billboard, Effect, Emitter,
    effect::{Blend, Image, Light, Surface, Texture, Vertex, Wrap},
    glam::{DMat3, DQuat, DVec2, DVec3, DVec4, EulerRot, dvec2},
};

use super::{
    Canvas, Eye, HARD_EDGE,
    particle::{Particle, curve_at},
};

/// About X, then Y, then Z, which stay where they are.
pub fn rotation(emitter: &Emitter) -> DQuat {
    let [x, y, z] = emitter.rotation.min.to_array().map(|it| f64::from(it).to_radians());
    DQuat::from_euler(EulerRot::ZYX, z, y, x)
}

struct Triangle<'a> {
    /// In view space.
    corners: [DVec3; 3],
    uvs: [DVec2; 3],
    /// Of the front and of the back.
    colors: [[DVec4; 3]; 2],
    surface: Surface,
    emitter: &'a Emitter,
}

fn light_on(lights: &[Light], position: DVec3, normal: DVec3) -> DVec3 {
    let share = |light: &Light| match (light.direction, light.position) {
        (Some(way), _) => normal.dot(-way.as_dvec3().normalize()).max(0.0),
        (_, Some(place)) => {
            let falloff = (f64::from(light.radius) / place.distance(position)).min(1.0).powi(2);
            falloff * normal.dot((place - position).normalize()).max(0.0)
        }
        _ => 1.0,
    };
    lights.iter().map(|it| (it.color * it.intensity).truncate().as_dvec3() * share(it)).sum()
}

fn triangles<'a>(particle: &Particle<'a>, lights: &[Light], eye: &Eye) -> Vec<Triangle<'a>> {
    let e = particle.emitter;
    let mesh = e.mesh.as_ref().unwrap().load().unwrap();
    let widened = curve_at(&e.size_over_life, particle.share).map_or(1.0, |it| it.x);
    let thickness = e.thickness.map_or(e.size.min.x, |it| it.min)
        * curve_at(&e.thickness_over_life, particle.share).unwrap_or(widened);
    let heading = (e.billboard == Billboard::Velocity).then(|| particle.velocity.normalize());
    let turn = DQuat::from_rotation_arc(DVec3::Y, heading.unwrap_or(DVec3::Y))
        * rotation(e)
        * DQuat::from_axis_angle(e.axis.as_dvec3().normalize(), particle.roll);
    let shape =
        DMat3::from_quat(turn) * DMat3::from_diagonal(particle.size.extend(thickness.into()));
    let place = |vertex: Vertex| {
        particle.centre + shape * (vertex.position - e.pivot.extend(0.0)).as_dvec3()
    };
    let own = particle.color(eye);
    let color = |vertex: Vertex, side: f64| {
        let normal = (shape.inverse().transpose() * vertex.normal.as_dvec3()).normalize() * side;
        let lit = own.truncate() * light_on(lights, place(vertex), normal)
            + e.emission.truncate().as_dvec3();
        vertex.color.as_dvec4()
            * if e.lighting.is_some() { lit } else { own.truncate() }.extend(1.0)
    };
    let dress = (e.texture != Texture::SoftDisc).then(|| e.texture.load().unwrap());
    let mut all = Vec::new();
    for (range, surface) in mesh.surfaces() {
        for triangle in &mesh.triangles()[range] {
            let vertices = triangle.map(|index| mesh.vertices()[index as usize]);
            all.push(Triangle {
                corners: vertices.map(|it| eye.turn.inverse() * (place(it) - eye.position)),
                uvs: vertices.map(|it| it.uv.as_dvec2()),
                colors: [1.0, -1.0].map(|side| vertices.map(|it| color(it, side))),
                surface: Surface { texture: dress.clone().or(surface.texture.clone()), ..*surface },
                emitter: e,
            });
        }
    }
    all
}

/// Premultiplied, from the largest level: tests keep their textures magnified.
fn bilinear(image: &Image, wrap: [Wrap; 2], uv: DVec2) -> DVec4 {
    let size = [image.width(), image.height()].map(i64::from);
    let place = uv * dvec2(size[0] as f64, size[1] as f64) - 0.5;
    let index = |axis: usize, step: i64| {
        let (at, size) = (place[axis].floor() as i64 + step, size[axis]);
        match wrap[axis] {
            Wrap::Repeat => at.rem_euclid(size) as u32,
            Wrap::Mirror => at.rem_euclid(2 * size).min((-1 - at).rem_euclid(2 * size)) as u32,
            Wrap::Clamp => at.clamp(0, size - 1) as u32,
        }
    };
    let texel = |x, y| {
        let pixel = image.pixel(index(0, x), index(1, y)).as_dvec4();
        pixel.with_w(1.0) * pixel.w
    };
    let weight = place - place.floor();
    let row = |y| texel(0, y).lerp(texel(1, y), weight.x);
    row(0).lerp(row(1), weight.y)
}

impl Triangle<'_> {
    /// The depth and the light where a ray meets it (Möller and Trumbore, 1997).
    fn hit(&self, (origin, way): (DVec3, DVec3), near: f64) -> Option<(f64, DVec4)> {
        let [a, b, c] = self.corners;
        let (across, from) = (way.cross(c - a), origin - a);
        let (facing, up) = ((b - a).dot(across), from.cross(b - a));
        let [u, v, depth] = [from.dot(across), way.dot(up), (c - a).dot(up)].map(|it| it / facing);
        let is_seen = facing > 0.0 || self.surface.two_sided;
        if !(is_seen && u >= 0.0 && v >= 0.0 && u + v <= 1.0 && depth >= near) {
            return None;
        }
        let (uvs, colors) = (self.uvs, self.colors[usize::from(facing < 0.0)]);
        let uv = uvs[0] * (1.0 - u - v) + uvs[1] * u + uvs[2] * v;
        let color = colors[0] * (1.0 - u - v) + colors[1] * u + colors[2] * v;
        let texture = self.surface.texture.as_ref();
        let texel = texture.map_or(DVec4::ONE, |it| bilinear(it, self.surface.wrap, uv));
        if self.emitter.blend == Blend::Add {
            return Some((depth, (color * texel * color.w).with_w(0.0)));
        }
        let cutoff = self.surface.cutoff.unwrap_or(self.emitter.cutoff);
        (texel.w >= cutoff.into()).then(|| (depth, color.with_w(1.0) * texel / texel.w))
    }

    /// The least and the greatest place of its corners in the picture.
    fn bounds(&self, eye: &Eye) -> [DVec2; 2] {
        if self.corners.iter().any(|corner| -corner.z < eye.near) {
            return [DVec2::ZERO, eye.size.as_dvec2()];
        }
        let [a, b, c] = self.corners.map(|corner| eye.project(corner, -corner.z));
        [a.min(b).min(c), a.max(b).max(c)]
    }
}

impl Canvas<'_> {
    /// Draws those that add their light, or else those that are opaque.
    pub(super) fn draw_meshes(&mut self, effect: &Effect, time: f64, additive: bool) {
        const NUDGES: [[f64; 2]; 5] =
            [[0.0, 0.0], [1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]];
        let eye = self.eye;
        let emitters = effect.emitters.iter().filter(|e| e.mesh.is_some());
        let particles =
            emitters.filter(|e| e.is_opaque() != additive).flat_map(|e| Particle::all(e, time));
        // At each pixel's centre and around it: the depth, and the light.
        let mut samples = Vec::from_iter(self.scene.iter().map(|&depth| [(depth, DVec4::ZERO); 5]));
        for triangle in particles.flat_map(|it| triangles(&it, &effect.lights, eye)) {
            let [least, most] = triangle.bounds(eye);
            let (least, most) = ((least - 1.0).as_uvec2(), (most + 1.0).as_uvec2().min(eye.size));
            for (x, y) in (least.y..most.y).flat_map(|y| (least.x..most.x).map(move |x| (x, y))) {
                for (held, nudge) in samples[(y * eye.size.x + x) as usize].iter_mut().zip(NUDGES) {
                    let place = dvec2(x.into(), y.into()) + 0.5 + DVec2::from(nudge) * HARD_EDGE;
                    match triangle.hit(eye.ray(place), eye.near).filter(|hit| hit.0 < held.0) {
                        Some((_, light)) if additive => held.1 += light,
                        Some(hit) => *held = hit,
                        None => {}
                    }
                }
            }
        }
        for (index, [(depth, light), around @ ..]) in samples.into_iter().enumerate() {
            let pixel = &mut self.picture.pixels[index];
            (*pixel, self.scene[index]) = (light + *pixel * (1.0 - light.w), depth);
            self.picture.undecided[index] |= around.iter().any(|it| !it.1.abs_diff_eq(light, 0.03));
        }
    }
}
