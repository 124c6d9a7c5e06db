//! A mesh in the host's own buffers.

use motes::{
    Emitter, HostMesh, Raster,
    ash::vk,
    effect::{Mesh, Solid, Vertex},
    glam::{Vec3, vec3},
    gpu_allocator::{
        MemoryLocation,
        vulkan::{AllocationCreateDesc, AllocationScheme},
    },
};

use super::{lit, meshes};
use crate::{
    picture::{
        compare::{Tolerance, assert_alike},
        props::{Dice, compass, front},
        stage::Stage,
    },
    reference,
};

#[test]
fn a_lent_mesh_looks_as_the_same_vertices_would() {
    let (mut stage, mut dice) = (Stage::with_depth(), Dice(134));
    let rock = Solid::Rock.mesh();
    let tinted = |it: &Vertex| Vertex { color: (0.6 + 0.8 * it.position).extend(1.0), ..*it };
    let mesh =
        Mesh::new(rock.vertices().iter().map(tinted).collect(), rock.triangles().into()).unwrap();

    // The indices come first, so that the vertices start at an odd place.
    let indices = Vec::from_iter(mesh.triangles().iter().flatten().map(|&it| it as u16));
    let floats = mesh.vertices().iter().flat_map(|it| {
        [
            &it.uv.to_array()[..],
            &it.position.to_array(),
            &[0.0],
            &it.color.to_array(),
            &it.normal.to_array(),
        ]
        .concat()
    });
    let mut bytes = [&[0; 6], bytemuck::cast_slice(&indices)].concat();
    bytes.resize(bytes.len().next_multiple_of(256) + 12, 0);
    let vertex_offset = bytes.len() as u64;
    bytes.extend(floats.flat_map(f32::to_le_bytes));

    let gpu = stage.gpu.clone();
    let (device, allocator) = (gpu.device(), gpu.host(1).allocator);
    let usage = vk::BufferUsageFlags::STORAGE_BUFFER | vk::BufferUsageFlags::INDEX_BUFFER;
    // SAFETY: its memory is allocated to its requirements.
    let (buffer, mut memory) = unsafe {
        let info = vk::BufferCreateInfo::default().size(bytes.len() as u64).usage(usage);
        let buffer = device.create_buffer(&info, None).unwrap();
        let description = AllocationCreateDesc {
            name: "host",
            requirements: device.get_buffer_memory_requirements(buffer),
            location: MemoryLocation::CpuToGpu,
            linear: true,
            allocation_scheme: AllocationScheme::GpuAllocatorManaged,
        };
        let memory = allocator.lock().unwrap().allocate(&description).unwrap();
        device.bind_buffer_memory(buffer, memory.memory(), memory.offset()).unwrap();
        (buffer, memory)
    };
    memory.mapped_slice_mut().unwrap()[..bytes.len()].copy_from_slice(&bytes);

    let counts = [mesh.vertices().len(), indices.len()].map(|count| (buffer, count as u32));
    let host = HostMesh {
        vertex_offset,
        stride: 52,
        uv: Some(0),
        position: 8,
        color: Some(24),
        normal: Some(40),
        index_offset: 6,
        index_type: vk::IndexType::UINT16,
        ..HostMesh::new(counts[0], counts[1], mesh.bounds())
    };
    // SAFETY: the fields are true of the buffer, which outlives the frame; or else they are refused.
    let lend = |host: HostMesh| unsafe { host.lend() }.map_err(|error| error.to_string());
    let own = Emitter {
        texture: compass(),
        rotation: vec3(30.0, 60.0, 0.0).into(),
        ..meshes(mesh, dice.points(5, 3.0), 4.0)
    };
    stage.play(&lit([Emitter { mesh: lend(host).ok(), ..own.clone() }]));
    let expected = reference::picture(&lit([own.clone()]), &front(), 0.0, false);
    assert_alike(&stage.see(&front(), Raster::Auto), &expected, Tolerance::PROMISED, "a lent mesh");

    for (wrong, cause) in [
        (HostMesh { normal: Some(44), ..host }, "within the stride"),
        (HostMesh { index_offset: 5, ..host }, "multiple of their size"),
        (HostMesh { index_count: 4, ..host }, "three indices"),
        (HostMesh { vertex_count: u32::MAX, ..host }, "128 MiB"),
        (HostMesh { bounds: [Vec3::ONE, Vec3::ZERO], ..host }, "`bounds`"),
    ] {
        assert!(lend(wrong).unwrap_err().contains(cause), "{cause}");
    }
    let unlit = lit([Emitter { mesh: lend(HostMesh { normal: None, ..host }).ok(), ..own }]);
    assert!(unlit.validate().unwrap_err().to_string().contains("needs normals"));

    drop(stage);
    // SAFETY: the stage waited for each frame that it drew.
    unsafe { device.destroy_buffer(buffer, None) };
    allocator.lock().unwrap().free(memory).unwrap();
}
