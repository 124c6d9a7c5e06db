//! A hierarchy of boxes over triangles, for the nearest point and the winding number.

use std::{f32::consts::TAU, ops::Range};

use glam::Vec3A;

pub type Triangle = [Vec3A; 3];

/// Along the normal, and as long as the area.
pub fn area_vector([a, b, c]: Triangle) -> Vec3A {
    0.5 * (b - a).cross(c - a)
}

fn centroid([a, b, c]: Triangle) -> Vec3A {
    (a + b + c) / 3.0
}

struct Node {
    bounds: [Vec3A; 2],
    /// From afar its triangles act as one, with this area vector at this centre.
    area: Vec3A,
    centre: Vec3A,
    radius_squared: f32,
    triangles: Range<u32>,
    /// The first child is the next node. A leaf has 0.
    second_child: u32,
}

impl Node {
    fn distance_squared(&self, point: Vec3A) -> f32 {
        point.distance_squared(point.max(self.bounds[0]).min(self.bounds[1]))
    }
}

pub struct Bvh {
    nodes: Vec<Node>,
    triangles: Vec<Triangle>,
}

pub struct Nearest {
    pub triangle: usize,
    pub point: Vec3A,
    pub distance: f32,
    /// Whether the triangle has its back to the point that was asked about.
    pub is_behind: bool,
    /// The squared distance, and a little more from behind, so that of two faces that are as near, the
    /// one that is seen wins.
    cost: f32,
}

impl Nearest {
    /// The squared distance within which another is worth looking for. From afar a great many
    /// triangles are almost as near, so past two units it may be out by a twentieth of the rest.
    fn doubt(&self) -> f32 {
        let distance = self.cost.sqrt();
        self.cost.min((0.95 * distance + 0.1).powi(2))
    }
}

impl Bvh {
    const LEAF: usize = 4;

    /// Of at least one triangle, each with some area.
    pub fn new(triangles: Vec<Triangle>) -> Self {
        let mut bvh = Self { nodes: Vec::new(), triangles };
        bvh.add(0..bvh.triangles.len());
        bvh
    }

    fn add(&mut self, range: Range<usize>) {
        let own = &mut self.triangles[range.clone()];
        let (mut bounds, mut weight) = ([Vec3A::MAX, Vec3A::MIN], 0.0);
        let (mut area, mut centre) = (Vec3A::ZERO, Vec3A::ZERO);
        for &triangle @ [a, b, c] in &*own {
            bounds = [bounds[0].min(a).min(b).min(c), bounds[1].max(a).max(b).max(c)];
            let vector = area_vector(triangle);
            area += vector;
            centre += centroid(triangle) * vector.length();
            weight += vector.length();
        }
        centre /= weight;
        let radius_squared = (centre - bounds[0]).max(bounds[1] - centre).length_squared();
        let (index, triangles) = (self.nodes.len(), range.start as u32..range.end as u32);
        self.nodes.push(Node { bounds, area, centre, radius_squared, triangles, second_child: 0 });
        if own.len() > Self::LEAF {
            let (axis, half) = ((bounds[1] - bounds[0]).max_position(), own.len() / 2);
            let key = |[a, b, c]: &Triangle| a[axis] + b[axis] + c[axis];
            own.select_nth_unstable_by(half, |a, b| key(a).total_cmp(&key(b)));
            self.add(range.start..range.start + half);
            self.nodes[index].second_child = self.nodes.len() as u32;
            self.add(range.start + half..range.end);
        }
    }

    /// The nearer triangle number `hint` is, the sooner it is found.
    pub fn nearest(&self, point: Vec3A, hint: usize) -> Nearest {
        let mut best = self.nearest_on(hint, point);
        self.search(0, point, &mut best);
        best.distance = best.point.distance(point);
        best
    }

    fn search(&self, index: usize, point: Vec3A, best: &mut Nearest) {
        let node = &self.nodes[index];
        if node.second_child == 0 {
            for triangle in node.triangles.clone() {
                let other = self.nearest_on(triangle as usize, point);
                if other.cost < best.cost {
                    *best = other;
                }
            }
            return;
        }
        let [a, b] = [index + 1, node.second_child as usize]
            .map(|child| (child, self.nodes[child].distance_squared(point)));
        for (child, least) in if a.1 <= b.1 { [a, b] } else { [b, a] } {
            if least < best.doubt() {
                self.search(child, point, best);
            }
        }
    }

    /// All but its `distance`.
    fn nearest_on(&self, triangle: usize, from: Vec3A) -> Nearest {
        let corners @ [a, b, c] = self.triangles[triangle];
        let (normal, edges) = (area_vector(corners), [(a, b - a), (b, c - b), (c, a - c)]);
        let height = normal.dot(from - a);
        let is_over = edges.iter().all(|&(start, run)| run.cross(from - start).dot(normal) >= 0.0);
        let point = if is_over {
            from - normal * (height / normal.length_squared())
        } else {
            let [a, b, c] = edges.map(|(start, run)| {
                start + run * (run.dot(from - start) / run.length_squared()).clamp(0.0, 1.0)
            });
            let nearer = |a: Vec3A, b: Vec3A| {
                if a.distance_squared(from) <= b.distance_squared(from) { a } else { b }
            };
            nearer(nearer(a, b), c)
        };
        let (is_behind, squared) = (height < 0.0, point.distance_squared(from));
        let cost = if is_behind { 1.0001 * squared + 1e-6 } else { squared };
        Nearest { triangle, point, distance: 0.0, is_behind, cost }
    }

    /// The point `depth` behind the nearest, but a little way in from any edge of its triangle.
    pub fn behind(&self, nearest: &Nearest, depth: f32) -> Vec3A {
        let triangle = self.triangles[nearest.triangle];
        let within = nearest.point.move_towards(centroid(triangle), 0.25 * depth);
        within - area_vector(triangle).normalize() * depth
    }

    /// 1 inside a closed mesh and 0 outside, and between those about a hole. After Barill et al.,
    /// "Fast winding numbers for soups and clouds", to first order.
    pub fn winding_number(&self, point: Vec3A) -> f32 {
        self.solid_angle(0, point) / (2.0 * TAU)
    }

    fn solid_angle(&self, index: usize, point: Vec3A) -> f32 {
        let node = &self.nodes[index];
        let offset = node.centre - point;
        let squared = offset.length_squared();
        if squared > 4.0 * node.radius_squared {
            return node.area.dot(offset) / (squared * squared.sqrt());
        }
        if node.second_child != 0 {
            let second = self.solid_angle(node.second_child as usize, point);
            return self.solid_angle(index + 1, point) + second;
        }
        // Van Oosterom and Strackee's formula.
        let exact = |triangle: u32| {
            let [a, b, c] = self.triangles[triangle as usize].map(|corner| corner - point);
            let [x, y, z] = [a, b, c].map(Vec3A::length);
            2.0 * a.dot(b.cross(c)).atan2(x * y * z + a.dot(b) * z + b.dot(c) * x + c.dot(a) * y)
        };
        node.triangles.clone().map(exact).sum()
    }
}
