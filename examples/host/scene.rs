//! The renderer's own opaque geometry and lighting. Nothing here knows of Motes.

use ash::vk;
use glam::{Mat4, UVec2, Vec3};

use super::{
    COLOR, DEPTH, SIZE,
    vulkan::{Attachment, Description, Pipeline, Result, Vulkan},
};

/// The SPIR-V of a file in `shaders/example/`.
macro_rules! spirv {
    ($file:literal) => {
        include_bytes!(concat!(env!("OUT_DIR"), "/spirv/example_", $file, ".spv")).as_slice()
    };
}

/// A floor and a pillar, for one kind of pass.
pub struct Scene(Pipeline);

impl Scene {
    pub fn in_color(gpu: &Vulkan) -> Result<Self> {
        Self::new(gpu, &[spirv!("scene.vert"), spirv!("scene.frag")], &[COLOR], SIZE)
    }

    /// `formats` are those of its albedo, normals and motion.
    pub fn in_gbuffer(gpu: &Vulkan, formats: [vk::Format; 3]) -> Result<Self> {
        Self::new(gpu, &[spirv!("scene.vert"), spirv!("gbuffer.frag")], &formats, SIZE)
    }

    pub fn in_shadow_map(gpu: &Vulkan, size: UVec2) -> Result<Self> {
        Self::new(gpu, &[spirv!("scene.vert")], &[], size)
    }

    fn new(gpu: &Vulkan, shaders: &[&[u8]], formats: &[vk::Format], size: UVec2) -> Result<Self> {
        let about = Description { shaders, formats, depth: DEPTH, size, images: &[] };
        Pipeline::new(gpu, &about).map(Self)
    }

    /// # Safety
    ///
    /// `commands` is rendering into attachments of its kind of pass.
    pub unsafe fn draw(&self, device: &ash::Device, commands: vk::CommandBuffer, camera: Mat4) {
        // SAFETY: the caller's promise is the same.
        unsafe { self.0.draw(device, commands, [36, 2], bytemuck::bytes_of(&camera)) }
    }
}

/// The lighting of a G-buffer.
pub struct Sunlight(Pipeline);

impl Sunlight {
    /// `images` are the albedo, the normals, the depth and the shadow map.
    pub fn new(gpu: &Vulkan, images: [&Attachment; 4]) -> Result<Self> {
        let shaders = &[spirv!("sunlight.vert"), spirv!("sunlight.frag")];
        let depth = vk::Format::UNDEFINED;
        let about = Description { shaders, formats: &[COLOR], depth, size: SIZE, images: &images };
        Pipeline::new(gpu, &about).map(Self)
    }

    /// The matrices go from the world to clip space.
    ///
    /// # Safety
    ///
    /// `commands` is rendering into one colour attachment, and its images can be sampled.
    pub unsafe fn draw(
        &self,
        device: &ash::Device,
        commands: vk::CommandBuffer,
        [camera, sun]: [Mat4; 2],
    ) {
        let toward_sun = sun.inverse().transform_vector3(Vec3::NEG_Z).normalize().extend(0.0);
        let Mat4 { x_axis, y_axis, z_axis, w_axis } = sun * camera.inverse();
        let constants = [x_axis, y_axis, z_axis, w_axis, toward_sun];
        // SAFETY: the caller's promise is the same.
        unsafe { self.0.draw(device, commands, [3, 1], bytemuck::bytes_of(&constants)) }
    }
}
