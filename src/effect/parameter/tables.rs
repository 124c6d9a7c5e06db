//! Every key that can name a parameter, with the power of the metre in its unit.

use super::field::{Field, Table, Visit};
use crate::effect::{
    Background, Beam, Burst, Collider, ColorBySpeed, Distortion, Effect, Emitter, Erosion,
    Flipbook, Force, Foreground, Keyframe, Lens, Light, Motion, MotionVectors, Post, Shape, Strip,
    Sweep, Uv,
};

/// A struct lists only the fields that hold numbers. An enum's variants list all of theirs, so that
/// a new one does not compile until it is here.
macro_rules! table {
    (struct $type:ty { $($key:ident $(as $name:literal)?: $metres:literal),* $(,)? }) => {
        impl Table for $type {
            fn keys(&mut self, visit: Visit) {
                $(visit([$($name,)? stringify!($key)][0], &mut self.$key, $metres);)*
            }
        }
    };
    (enum $type:ty {
        $($variant:ident { $($key:ident $(in $place:tt)?: $metres:literal),* $(; $others:tt)? }),* $(,)?
    }) => {
        impl Table for $type {
            fn keys(&mut self, visit: Visit) {
                match self {
                    $(Self::$variant { $($($place:)? $key,)* $($others)? } => {
                        $(visit(stringify!($key), $key as &mut dyn Field, $metres);)*
                    })*
                }
            }
        }
    };
}

table!(struct Emitter {
    shape_scale: 0, sweep: 0,
    enabled: 0, rate_over_time: 0, forces_over_life: 0, spin_over_life: 0,
    position: 1, motion: 0, shape: 0, direction: 0,
    burst: 0, bursts: 0, rate: 0, delay: 0, duration: 0, prewarm: 0, capacity: 0, lifetime: 0,
    velocity: 1, speed: 1, outward_speed: 1, inherit_velocity: 0, gravity: 1, drag: 0, wind: 1,
    forces: 0, colliders: 0, bounce: 0, friction: 0,
    size: 1, size_over_life: 0, color: 0, color_over_life: 0, alpha_over_life: 0, intensity: 0,
    uv: 0, second_uv: 0, erosion: 0, color_by_speed: 0, distortion: 0, motion_vectors: 0,
    flipbook: 0, cutoff: 0, soft: 0, near_fade: 1,
    emission: 0, emission_over_life: 0,
    thickness: 1, thickness_over_life: 0, rotation: 0, tumble: 0, radius: 1,
    axis: 0, normal: 0, cap: 0, roll: 0, spin: 0, pivot: 0, stretch: 0,
    trail: 0, beam: 0, strip: 0,
    bounds: 1, attributes: 0,
});

table!(struct Burst { time: 0, count: 0, every: 0, times: 0 });

table!(struct Beam { to: 1, spread: 1, noise: 1, roughness: 0, frequency: 0, smooth: 0, forks: 0 });

table!(struct Strip { width: 0, color: 0, alpha: 0, tile: 1, segments: 0 });

table!(struct Flipbook { columns: 0, rows: 0, frames: 0, fps: 0 });

table!(struct Keyframe { time: 0, position: 1, rotation: 0 });

table!(struct Uv { tiling: 0, offset: 0, scroll: 0, twist: 0 });
table!(struct Erosion {
    over_life: 0, feather: 0, uv: 0, edge_color: 0, edge_intensity: 0, edge_width: 0,
});
table!(struct ColorBySpeed { min: 1, max: 1, colors: 0 });
table!(struct MotionVectors { strength: 0 });
table!(struct Distortion { uv: 0, strength: 0 });

table!(enum Motion {
    Linear { velocity: 1 },
    Orbit { radius: 1, period: 0, axis: 0 },
    Keyframes { keys: 0, smooth: 0 },
});

table!(enum Force {
    CurlNoise { strength: 1, scale: 1, frequency: 0 },
    Attractor { position: 1, strength: 3, radius: 1 },
    Vortex { position: 1, axis: 0, strength: 2, pull: 2, radius: 1 },
    VectorField { position: 1, rotation: 0, size: 1, strength: 1, tile: 0; .. },
});

table!(enum Collider {
    Plane { position: 1, normal: 0 },
    Sphere { position: 1, radius: 1 },
    Box { position: 1, size: 1 },
    Depth { thickness: 1 },
    DistanceField { position: 1, rotation: 0, size: 1; .. },
    HeightField { position: 1, rotation: 0, size: 1; .. },
});

// A shape is scaled as particles are born in it, so its lengths stay as they are.
table!(enum Shape {
    Point {},
    Ball { radius: 0 },
    Sphere { radius: 0 },
    Box { size: 0 },
    Disc { radius: 0 },
    Ring { radius: 0, width: 0 },
    Cone { radius: 0, angle: 0 },
    Line { from: 0, to: 0 },
    Points { points in 0: 0 },
    Cloud { ; .. },
    Mesh { ; .. },
    Image { size: 0; .. },
    Vertices { ; .. },
});

table!(struct Sweep { direction: 0, roughness: 0 });

// Lights are scaled as they are encoded, and nothing else outside the emitters is.
table!(struct Effect { lights as "light": 0, instances: 0, camera: 0, background: 0, foreground: 0, post: 0 });
table!(struct Light { direction: 0, position: 0, color: 0, intensity: 0, radius: 0, range: 0 });
table!(struct Lens { eye: 0, target: 0, up: 0, fov: 0, ortho_height: 0 });
table!(struct Background { color: 0, intensity: 0 });
table!(struct Foreground { color: 0 });
table!(struct Post { bloom: 0, exposure: 0 });
