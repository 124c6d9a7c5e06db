//! The modules that `build.rs` compiled, and the constants by which they are specialised.

use ash::vk;

macro_rules! shaders {
    ($($(#[$only:meta])? $shader:ident: $file:literal in $stage:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Shader { $($(#[$only])? $shader,)* }

        impl Shader {
            #[cfg(test)]
            pub const ALL: &[Self] = &[$(Self::$shader,)*];

            pub fn file(self) -> &'static str {
                match self { $($(#[$only])? Self::$shader => $file,)* }
            }

            pub fn stage(self) -> vk::ShaderStageFlags {
                match self { $($(#[$only])? Self::$shader => vk::ShaderStageFlags::$stage,)* }
            }

            pub fn spirv(self) -> &'static [u8] {
                match self {
                    $($(#[$only])? Self::$shader => include_bytes!(concat!(env!("OUT_DIR"), "/spirv/", $file, ".spv")),)*
                }
            }
        }
    };
}

shaders! {
    Emit: "emit.comp" in COMPUTE,
    Simulate: "simulate.comp" in COMPUTE,
    Spawn: "spawn.comp" in COMPUTE,
    Census: "census.comp" in COMPUTE,
    Admit: "admit.comp" in COMPUTE,
    EmitBanked: "emit_banked.comp" in COMPUTE,
    SpawnBanked: "spawn_banked.comp" in COMPUTE,

    Scan: "scan.comp" in COMPUTE,
    Rank: "rank.comp" in COMPUTE,
    Sort: "sort.comp" in COMPUTE,
    SortSerial: "sort_serial.comp" in COMPUTE,
    Bin: "bin.comp" in COMPUTE,
    Reserve: "reserve.comp" in COMPUTE,
    Merge: "merge.comp" in COMPUTE,

    Orient: "orient.comp" in COMPUTE,
    PlanQuads: "plan_quads.comp" in COMPUTE,
    QuadVertex: "quad.vert" in VERTEX,
    QuadMesh: "quad.mesh" in MESH_EXT,
    QuadFragment: "quad.frag" in FRAGMENT,

    Wipe: "wipe.comp" in COMPUTE,
    Sprites: "sprites.comp" in COMPUTE,
    Sprites64: "sprites64.comp" in COMPUTE,
    PlanTiles: "plan_tiles.comp" in COMPUTE,
    Tiles: "tiles.comp" in COMPUTE,
    Glow: "glow.comp" in COMPUTE,
    Glow64: "glow64.comp" in COMPUTE,
    CompositeVertex: "composite.vert" in VERTEX,
    CompositeFragment: "composite.frag" in FRAGMENT,

    LayerVertex: "layer.vert" in VERTEX,
    LayerFragment: "layer.frag" in FRAGMENT,

    #[cfg(test)]
    TestTotals: "test_totals.comp" in COMPUTE,
    #[cfg(test)]
    TestSplat: "test_splat.comp" in COMPUTE,
}

/// The specialisation constants that vary. See `shaders/include/variant.glsl`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Variant {
    pub features: u32,
    /// One bit for each billboard mode.
    pub modes: u32,
    /// Which of its passes a shader that has several is.
    pub stage: u32,
    pub chunks: u32,
    pub route: u32,
    /// The features that decide how stamps are stored.
    pub stamp_features: u32,
    /// In place of the tuning's.
    pub group_size: Option<u32>,
}

impl Variant {
    /// For a shader that has stages, and nothing else to vary.
    pub fn stage(stage: u32) -> Self {
        Self { stage, ..Self::default() }
    }
}
