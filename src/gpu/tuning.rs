//! How work is cut up for a kind of device.

/// The shapes of the kernels, and caps on their scratch space. None of it decides between the
/// rasterisers: [`Raster::Auto`](crate::Raster::Auto) times them.
///
/// [`Motes::new`](crate::Motes::new) takes [`Tuning::cpu`] or [`Tuning::gpu`] by the device's type.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tuning {
    /// Caps the bytes in one buffer binding below the device's own limit.
    pub max_binding_bytes: u64,
    /// Caps the elements of one texel buffer, likewise.
    pub max_texels: u32,
    /// Caps the workgroups in one row of a dispatch over particles below the device's own limit.
    pub max_workgroups: u32,
    /// Caps the pairs of sprite and tile that the compute rasteriser lists, though never below one
    /// for each sprite. With fewer, its tiles are larger and slower.
    pub max_entries: u32,
    /// The most sorted sprites that one thread draws in one dispatch.
    pub batch_entries: u32,
    /// About the most pixels that the tiles shade in one dispatch. A system can take the device back
    /// between two, and resets one that it cannot have within seconds.
    pub dispatch_pixels: u64,
    /// Additive particles get a light buffer, and the small ones are splatted into it, once a view
    /// has room for one to every so many pixels.
    pub pixels_per_scattered_particle: u32,
    /// About the most bytes of textures that the GPU copies in one frame, for effects that need not
    /// show at once. Each copy counts as 16 KiB at least.
    pub upload_bytes: u64,
    /// A material gets a pipeline and a dispatch of its own once there is room for so many of its
    /// particles. With fewer it shares one, which costs less than another dispatch would.
    pub specialised_particles: u32,
    /// Whether 8-bit and compressed textures stay so on the device. A sampler decodes them for
    /// nothing, but a software driver draws them up to ten times slower than 16-bit ones.
    pub compact_textures: bool,
    /// From so many additive quads on, they are drawn tile by tile of the screen. That pays on a
    /// software driver once its triangles outgrow the caches.
    pub quads_by_tile: u64,
    /// Whether colour textures are filtered by a sampler, and not by hand.
    pub(crate) samples_textures: bool,
    /// Whether loops are made to test at their ends, which a GPU's compiler does by itself.
    pub(crate) rotates_loops: bool,
    /// The threads of a workgroup, or a subgroup's if those are more. A CPU reads a workgroup's job
    /// anew for each subgroup, lane by lane.
    pub(crate) group_size: u32,
    /// A dispatch gives each thread more particles only when it has this many threads.
    pub(crate) threads: u32,
    pub(crate) max_thread_items: u32,
    /// Pixels along the edge of one thread's patch of a tile.
    pub(crate) patch: u32,
    /// Sprites or entries for each thread while binning.
    pub(crate) bin_items: u32,
    /// The most cursors of a sorted list, each for a share of the workgroups. A CPU's cores stall on
    /// one that they both advance, and the table has room for two.
    pub(crate) sorted_shares: u32,
    /// Whether tiles are twice as large, and an entry says which of its tile's quadrants it touches.
    /// That takes under half the entries, which a CPU bins slowly.
    pub(crate) quadrants: bool,
    /// The longest box of a sprite that a subgroup splats. At 0, a thread splats its own point.
    pub(crate) splat_edge: u32,
    /// Whether a thread sorts a segment alone, and not a workgroup together.
    pub(crate) sorts_serially: bool,
    /// The most pairs that are sorted in one dispatch.
    pub(crate) ranked_pairs: u32,
}

impl Tuning {
    /// For a software driver, whose threads are few and whose barriers and loads are dear.
    pub fn cpu() -> Self {
        Self {
            max_binding_bytes: u64::MAX,
            max_texels: u32::MAX,
            max_workgroups: u32::MAX,
            max_entries: u32::MAX,
            // lavapipe ends a shader's loops after 65,535 iterations in all.
            batch_entries: 28_000,
            dispatch_pixels: 1 << 33,
            pixels_per_scattered_particle: 256,
            upload_bytes: 4 << 20,
            specialised_particles: 1024,
            compact_textures: false,
            quads_by_tile: 1 << 16,
            samples_textures: false,
            rotates_loops: true,
            group_size: 8,
            threads: 512,
            max_thread_items: 128,
            patch: 4,
            bin_items: 32,
            sorted_shares: 2,
            quadrants: true,
            splat_edge: 0,
            sorts_serially: true,
            ranked_pairs: 512,
        }
    }

    /// For a hardware GPU. The shapes are those that won on an NVIDIA H200.
    pub fn gpu() -> Self {
        Self {
            batch_entries: 1 << 22,
            pixels_per_scattered_particle: 64,
            compact_textures: true,
            quads_by_tile: u64::MAX,
            samples_textures: true,
            rotates_loops: false,
            group_size: 64,
            threads: 1 << 18,
            max_thread_items: 32,
            patch: 2,
            bin_items: 1,
            sorted_shares: 1,
            quadrants: false,
            splat_edge: 24,
            sorts_serially: false,
            ranked_pairs: 3072,
            ..Self::cpu()
        }
    }

    /// `LIGHT_COPIES` in `light.glsl`.
    pub(crate) fn light_copies(&self) -> u64 {
        if self.splat_edge > 0 { 2 } else { 1 }
    }
}
