//! The most that an effect may ask for. [`Effect::validate`](super::Effect::validate) refuses more.

pub use super::code::limits::*;

/// Particles for which room is needed at once, over all emitters and instances.
pub const PARTICLES: u64 = 500_000_000;
/// Births a second from one emitter.
pub const RATE: f64 = 1e10;
/// Emitters in an effect.
pub const EMITTERS: usize = 4096;
/// The `instances` of an effect.
pub const INSTANCES: u32 = 100_000;
/// Generations of sub-emitters below an ordinary emitter.
pub const SUB_EMITTER_DEPTH: usize = 4;
/// The collisions of each bouncing parent for which a sub-emitter has room at the least. The parents
/// share it, and a small effect has far more.
pub const COLLISIONS_EACH: u32 = 4;
/// Forces on an emitter.
pub const FORCES: usize = 16;
/// Colliders of an emitter.
pub const COLLIDERS: usize = 16;
/// Lights of an effect, and again of the host.
pub const LIGHTS: usize = 1024;
/// Entries in an emitter's `bursts`.
pub const BURSTS: usize = 256;
/// Positions in a `points` shape.
pub const POINTS: usize = 100_000;
/// The `segments` of a trail or a beam.
pub const SEGMENTS: u32 = 256;
/// The `forks` of a beam.
pub const FORKS: u32 = 16;
/// Particles that one ribbon joins at once.
pub const RIBBON_PARTICLES: u32 = 65_536;
/// Points in all of an effect's clouds, with the pixels of its `image` shapes, and the vertices,
/// triangles and a quarter of the texels of its `mesh` shapes.
pub const SITES: usize = 1 << 25;
/// Pixels along either edge of an `image` shape that count on their own. More are merged.
pub const SITE_EDGE: u32 = 4096;
/// Samples in all of an effect's fields.
pub const FIELD_SAMPLES: u64 = 1 << 25;
/// Keys in a curve, and an emitter's keyframes.
pub const CURVE_KEYS: usize = 1024;
/// Cells in a flipbook.
pub const FLIPBOOK_CELLS: u32 = 4096;
/// Flipbook frames in an effect, and in all that are loaded at once. A plain texture has one.
pub const FRAMES: u32 = 32_768;
/// Pixels along either edge of a texture.
pub const TEXTURE_EDGE: u32 = 8192;
/// Pixels in all of an effect's texture files: four of the largest.
pub const TEXTURE_PIXELS: u64 = 4 * (TEXTURE_EDGE as u64).pow(2);
/// Texels in all of an effect's textures, with their smaller sizes: a gibibyte, and as many as most
/// devices can address.
pub const TEXELS: u64 = 1 << 27;
/// Vertices in a mesh, and triangles likewise.
pub const MESH_SIZE: usize = 1 << 22;
/// Surfaces of a mesh that differ in their texture, their cutoff or their sides.
pub const MESH_SURFACES: usize = 64;
/// Floats of `attributes` for a particle that comes to rest, which keeps its progress beside them.
pub const RESTING_ATTRIBUTE_FLOATS: usize = 3;
/// Bytes in a glTF file, and in each of its buffers.
pub const MESH_FILE_BYTES: u64 = 256 << 20;
/// A texture's `tiling` and `offset`, and its `scroll` in a second.
pub const REPEATS: f64 = 1000.0;
/// Turns of its `twist`.
pub const TWIST: f64 = 16.0;
/// Bytes in an effect file: room for the most `points`, yet quick to parse and so to refuse.
pub const FILE_BYTES: usize = 3 << 20;
/// Seconds of `prewarm`.
pub const PREWARM: f64 = 600.0;
/// Seconds in any other span of time.
pub const TIME: f64 = 1e9;
/// Metres from the origin, along each axis.
pub const POSITION: f64 = 1e9;
/// Metres along a quad's edge, with `size_over_life` applied.
pub const SIZE: f64 = 10_000.0;
/// A colour channel with its curve and intensity applied, or a texture's. It fits a 16-bit float.
pub const LIGHT: f64 = 60_000.0;
/// The `strength` or `pull` of an attractor or a vortex.
pub const STRENGTH: f64 = 1e9;
/// Any other length, speed, acceleration, angle or frequency.
pub const MAGNITUDE: f64 = 1e6;
/// The least of any time or length by which the simulation divides: a millisecond or millimetre.
pub const SMALLEST: f64 = 1e-3;
