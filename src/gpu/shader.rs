//! The modules that `build.rs` compiled, and the constants by which they are specialised.

use std::hash::{Hash, Hasher};

use ash::vk::ShaderStageFlags as Stage;

use crate::layout::glsl::SPECIALISATIONS;

/// The [`Shader`] of a file in `shaders/`.
macro_rules! shader {
    ($file:literal) => {{
        static SPIRV: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/spirv/", $file, ".spv"));
        $crate::gpu::Shader { file: $file, spirv: SPIRV }
    }};
}

pub(crate) use shader;

#[derive(Clone, Copy)]
pub struct Shader {
    /// No two share one.
    pub file: &'static str,
    pub spirv: &'static [u8],
}

impl Shader {
    pub fn stage(self) -> Stage {
        match self.file.rsplit('.').next() {
            Some("vert") => Stage::VERTEX,
            Some("mesh") => Stage::MESH_EXT,
            Some("frag") => Stage::FRAGMENT,
            _ => Stage::COMPUTE,
        }
    }

    pub fn words(self) -> Vec<u32> {
        bytemuck::pod_collect_to_vec(self.spirv)
    }

    /// Its own ids are below this, and those of any code that is linked in are not.
    pub fn id_bound(self) -> u32 {
        self.words()[3]
    }
}

impl PartialEq for Shader {
    fn eq(&self, other: &Self) -> bool {
        self.file == other.file
    }
}

impl Eq for Shader {}

impl Hash for Shader {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.file.hash(state);
    }
}

/// A value for each constant in `shaders/include/variant.glsl`. Where it is 0, the device's own applies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Variant(pub(super) [u32; SPECIALISATIONS as usize]);

impl Variant {
    pub fn with(mut self, id: u32, value: impl Into<u32>) -> Self {
        self.0[id as usize] = value.into();
        self
    }
}
