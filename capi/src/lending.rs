//! A host's own images, meshes, vertices and particles.

use std::{mem::MaybeUninit, sync::Arc};

use motes::{
    FedParticle, Feed, HostImage, HostMesh, HostVertices, Result, Topology,
    effect::{Image, Mesh, Model, Texture, Vertex},
    glam::{Vec4, uvec2},
};

use crate::{
    arguments::{array, choice, choices, given, handle, invalid, stated},
    descriptions::Description,
    handles::{MotesDescription, MotesInstance, MotesSystem},
    result::MotesResult,
    vulkan::*,
};

/// A place for a texture in a description.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum MotesSlot {
    /// An emitter's `texture`.
    Texture = 0,
    /// An emitter's `second_texture`.
    SecondTexture,
    /// The background's `image`. The emitter's index is not used.
    Background,
    /// The foreground's `image`, likewise.
    Foreground,
}

choices!(MotesSlot => Self { Texture, SecondTexture, Background, Foreground });

impl Description {
    fn put(&mut self, emitter: u32, slot: MotesSlot, texture: Texture) -> Result<()> {
        match slot {
            MotesSlot::Texture => self.emitter(emitter)?.texture = texture,
            MotesSlot::SecondTexture => self.emitter(emitter)?.second_texture = Some(texture),
            MotesSlot::Background => self.effect.background.image = Some(texture),
            MotesSlot::Foreground => {
                self.effect.foreground.get_or_insert_default().image = Some(texture);
            }
        }
        Ok(())
    }
}

/// Copies pixels into a description as a texture. They go row by row from the top left, with four
/// bytes each: red, green and blue in sRGB, and then straight alpha.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_set_pixels(
    description: MotesDescription,
    emitter: u32,
    slot: MaybeUninit<MotesSlot>,
    width: u32,
    height: u32,
    pixels: *const u8,
) -> MotesResult {
    description.edit(|description| {
        let size = (width as usize).saturating_mul(height as usize).saturating_mul(4);
        // SAFETY: the host vouches for the pointer.
        let image = Image::from_srgba8(width, height, unsafe { array("pixels", pixels, size)? })?;
        description.put(emitter, choice(&slot)?, Texture::Pixels(Arc::new(image)))
    })
}

/// An image that you have on the GPU, for particles to show as it is from frame to frame.
#[repr(C)]
pub struct MotesHostImage {
    /// A two-dimensional, single-sampled view with `SAMPLED` usage, which can be filtered linearly.
    pub view: VkImageView,
    /// Its layout while Motes' commands run. By default, `SHADER_READ_ONLY_OPTIMAL`.
    pub layout: VkImageLayout,
    /// The pixels across its first level.
    pub width: u32,
    /// Those down it.
    pub height: u32,
    /// By default, 1. Without them all, small quads sparkle and may lose light.
    pub mip_levels: u32,
    /// Whether its colours have been multiplied by its alpha, which makes it faster to draw.
    pub premultiplied: bool,
    /// The most light in any of its channels. By default, 1.
    pub peak: f32,
}

/// Lends an image as a texture. It outlives the effects that are loaded with it, and their frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_lend_image(
    description: MotesDescription,
    emitter: u32,
    slot: MaybeUninit<MotesSlot>,
    image: Option<&MotesHostImage>,
) -> MotesResult {
    description.edit(|description| {
        let image = given("image", image)?;
        let plain = HostImage::new(image.view, uvec2(image.width, image.height));
        let image = HostImage {
            layout: stated(image.layout).unwrap_or(plain.layout),
            mip_levels: stated(image.mip_levels).unwrap_or(plain.mip_levels),
            premultiplied: image.premultiplied,
            peak: stated(image.peak).unwrap_or(plain.peak),
            ..plain
        };
        // SAFETY: the host vouches for the image.
        description.put(emitter, choice(&slot)?, unsafe { image.lend()? })
    })
}

/// A corner of some triangles.
#[repr(C)]
pub struct MotesVertex {
    /// In the mesh's own space.
    pub position: [f32; 3],
    /// By default, its triangles are shaded flat.
    pub normal: [f32; 3],
    /// From the texture's top left.
    pub uv: [f32; 2],
    /// Multiplies the texture. All 0 is white.
    pub color: [f32; 4],
}

/// Copies triangles into a description as an emitter's `mesh`. They are anticlockwise from the front.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_set_mesh(
    description: MotesDescription,
    emitter: u32,
    vertices: *const MotesVertex,
    vertex_count: u32,
    indices: *const u32,
    index_count: u32,
) -> MotesResult {
    description.edit(|description| {
        // SAFETY: the host vouches for the pointers.
        let (vertices, indices) = unsafe {
            let vertices = array("vertices", vertices, vertex_count as usize)?;
            (vertices, array("indices", indices, index_count as usize)?)
        };
        let (triangles, []) = indices.as_chunks() else {
            return Err(invalid("a mesh must have three indices for each triangle"));
        };
        let vertices = vertices.iter().map(|it| Vertex {
            position: it.position.into(),
            normal: it.normal.into(),
            uv: it.uv.into(),
            color: stated(it.color).map_or(Vec4::ONE, Vec4::from),
        });
        let mesh = Mesh::new(vertices.collect(), triangles.into())?;
        description.emitter(emitter)?.mesh = Some(Model::Mesh(Arc::new(mesh)));
        Ok(())
    })
}

/// Some floats that a vertex may have.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct MotesAttribute {
    /// Whether it has them.
    pub is_present: bool,
    /// The bytes before them in the vertex, as a multiple of 4.
    pub offset: u32,
}

impl From<MotesAttribute> for Option<u32> {
    fn from(attribute: MotesAttribute) -> Self {
        attribute.is_present.then_some(attribute.offset)
    }
}

/// Interleaved vertices that you have on the GPU. Offsets and the stride are multiples of 4 bytes.
#[repr(C)]
pub struct MotesVertexBuffer {
    /// What holds them.
    pub buffer: VkBuffer,
    /// The bytes before the first.
    pub offset: VkDeviceSize,
    /// The bytes from each to the next.
    pub stride: u32,
    /// How many there are.
    pub count: u32,
    /// The bytes in a vertex before its three floats of position.
    pub position: u32,
    /// Three floats.
    pub normal: MotesAttribute,
    /// Two floats. Births do not use them.
    pub uv: MotesAttribute,
    /// Four floats for a mesh, and three for births.
    pub color: MotesAttribute,
}

/// The corners of triangles that are anticlockwise from the front.
#[repr(C)]
pub struct MotesIndexBuffer {
    /// What holds them.
    pub buffer: VkBuffer,
    /// The bytes before the first.
    pub offset: VkDeviceSize,
    /// Three for each triangle.
    pub count: u32,
    /// `VK_INDEX_TYPE_UINT16` or `VK_INDEX_TYPE_UINT32`.
    pub index_type: VkIndexType,
}

/// A mesh that you have on the GPU, for particles to show as it is from frame to frame.
#[repr(C)]
pub struct MotesHostMesh {
    /// With `STORAGE_BUFFER` usage. `lighting` needs their normals.
    pub vertices: MotesVertexBuffer,
    /// With `INDEX_BUFFER` usage.
    pub indices: MotesIndexBuffer,
    /// The least corner of a box around it, by which particles are culled.
    pub least: [f32; 3],
    /// The greatest corner.
    pub greatest: [f32; 3],
    /// Whether it is seen from behind too.
    pub two_sided: bool,
}

/// Lends buffers as an emitter's `mesh`. They outlive the effects that are loaded with it, and their
/// frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_lend_mesh(
    description: MotesDescription,
    emitter: u32,
    mesh: Option<&MotesHostMesh>,
) -> MotesResult {
    description.edit(|description| {
        let &MotesHostMesh { ref vertices, ref indices, least, greatest, two_sided } =
            given("mesh", mesh)?;
        let mesh = HostMesh {
            vertices: vertices.buffer,
            vertex_offset: vertices.offset,
            vertex_count: vertices.count,
            stride: vertices.stride,
            position: vertices.position,
            normal: vertices.normal.into(),
            uv: vertices.uv.into(),
            color: vertices.color.into(),
            indices: indices.buffer,
            index_offset: indices.offset,
            index_count: indices.count,
            index_type: indices.index_type,
            bounds: [least.into(), greatest.into()],
            two_sided,
        };
        // SAFETY: the host vouches for the buffers.
        description.emitter(emitter)?.mesh = Some(unsafe { mesh.lend()? });
        Ok(())
    })
}

/// Vertices on which particles are born, such as those that your skinning writes.
#[repr(C)]
pub struct MotesHostVertices {
    /// With `TRANSFER_SRC` usage.
    pub vertices: MotesVertexBuffer,
    /// Likewise. With no buffer, each three vertices are a triangle.
    pub indices: MotesIndexBuffer,
    /// Whether they are not joined at all, so that births take them in turn.
    pub are_points: bool,
}

impl MotesHostVertices {
    fn read(&self) -> Result<HostVertices> {
        let MotesIndexBuffer { buffer, offset, count, index_type } = self.indices;
        let topology = match stated(buffer) {
            _ if self.are_points => Topology::Points,
            None => Topology::Triangles,
            Some(buffer) => Topology::Indexed { buffer, offset, index_type, count },
        };
        let MotesVertexBuffer { buffer, offset, stride, count, position, normal, color, .. } =
            self.vertices;
        let (buffer, normal, color) =
            (handle("vertices.buffer", buffer)?, normal.into(), color.into());
        Ok(HostVertices { buffer, offset, stride, count, position, normal, color, topology })
    }
}

/// Gives an instance the vertices on which its emitters with `shape = "vertices"` give birth. Every
/// update copies them as they are then, until this is called with null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_set_vertices(
    system: MotesSystem,
    instance: MotesInstance,
    vertices: Option<&MotesHostVertices>,
) -> MotesResult {
    system.call(|motes| {
        let vertices = vertices.map(MotesHostVertices::read).transpose()?;
        // SAFETY: the host vouches for the buffers.
        unsafe { motes.set_vertices(instance.key()?, vertices) }
    })
}

/// A particle of your own simulation, as it lies in a feed's buffer.
#[repr(C)]
pub struct MotesFedParticle {
    /// In the instance's space.
    pub position: [f32; 3],
    /// Multiplies the emitter's size.
    pub size: f32,
    /// Multiplies the emitter's colour.
    pub color: [f32; 4],
}

const _: () = assert!(size_of::<MotesFedParticle>() == size_of::<FedParticle>());

/// An array of `MotesFedParticle` on the GPU.
#[repr(C)]
pub struct MotesFeed {
    /// With `TRANSFER_SRC` usage.
    pub buffer: VkBuffer,
    /// The bytes before the first particle.
    pub offset: VkDeviceSize,
    /// How many particles there are.
    pub count: u32,
}

/// Has an instance draw your own particles, as its first emitter would draw a newborn. Every update
/// copies them from the buffer, until this is called with null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_set_feed(
    system: MotesSystem,
    instance: MotesInstance,
    feed: Option<&MotesFeed>,
) -> MotesResult {
    system.call(|motes| {
        let feed = feed.map(|&MotesFeed { buffer, offset, count }| {
            handle("feed.buffer", buffer).map(|buffer| Feed { buffer, offset, count })
        });
        // SAFETY: the host vouches for the buffer.
        unsafe { motes.set_feed(instance.key()?, feed.transpose()?) }
    })
}
