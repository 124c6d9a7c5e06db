//! Births on a host's own vertices.

use motes::{
    Error, Host, HostVertices, Topology,
    ash::vk,
    glam::{DVec3, dvec3},
    gpu_allocator::{
        MemoryLocation,
        vulkan::{Allocation, AllocationCreateDesc, AllocationScheme},
    },
    headless::Gpu,
};

use super::{sites::within, stage::Stage};
use crate::support;

/// A buffer that the CPU writes.
struct Lent<'a> {
    buffer: vk::Buffer,
    memory: Allocation,
    host: Host<'a>,
}

impl<'a> Lent<'a> {
    fn new(gpu: &'a Gpu, bytes: &[u8]) -> Self {
        let host = gpu.host(1);
        let info = vk::BufferCreateInfo::default()
            .size(bytes.len() as u64)
            .usage(vk::BufferUsageFlags::TRANSFER_SRC);
        // SAFETY: the device is alive, and the memory is allocated to this buffer's requirements.
        let (buffer, memory) = unsafe {
            let buffer = host.device.create_buffer(&info, None).unwrap();
            let wanted = AllocationCreateDesc {
                name: "host",
                requirements: host.device.get_buffer_memory_requirements(buffer),
                location: MemoryLocation::CpuToGpu,
                linear: true,
                allocation_scheme: AllocationScheme::GpuAllocatorManaged,
            };
            let memory = host.allocator.lock().unwrap().allocate(&wanted).unwrap();
            host.device.bind_buffer_memory(buffer, memory.memory(), memory.offset()).unwrap();
            (buffer, memory)
        };
        let mut lent = Self { buffer, memory, host };
        lent.write(bytes);
        lent
    }

    fn write(&mut self, bytes: &[u8]) {
        self.memory.mapped_slice_mut().unwrap()[..bytes.len()].copy_from_slice(bytes);
    }
}

impl Drop for Lent<'_> {
    fn drop(&mut self) {
        // SAFETY: a stage waits for each frame.
        unsafe { self.host.device.destroy_buffer(self.buffer, None) };
        self.host.allocator.lock().unwrap().free(std::mem::take(&mut self.memory)).unwrap();
    }
}

fn bytes(floats: impl IntoIterator<Item = f64>) -> Vec<u8> {
    floats.into_iter().flat_map(|float| (float as f32).to_ne_bytes()).collect()
}

fn give(stage: &mut Stage, vertices: Option<HostVertices>) -> Result<(), Error> {
    let instance = stage.instance;
    // SAFETY: each test keeps its buffers until its last frame has finished.
    unsafe { stage.motes().set_vertices(instance, vertices) }
}

#[test]
fn births_follow_the_area_of_triangles_as_the_host_stretches_them() {
    const STRIPS: u32 = 333;
    let gpu = support::gpu();
    let mut stage = Stage::on(&gpu, 8.0, 32);
    // A square that faces +Z, in strips that crowd to one side, and one triangle that faces +X.
    let lone = |edge: f64| {
        [dvec3(2.0, -3.0, -3.0), dvec3(2.0, edge - 3.0, -3.0), dvec3(2.0, -3.0, edge - 3.0)]
    };
    let pose = |edge: f64| {
        let xs = (0..=STRIPS).map(|n| 3.0 * (f64::from(n) / f64::from(STRIPS)).powi(4) - 3.0);
        let corners = xs.flat_map(|x| [dvec3(x, 0.0, 0.0), dvec3(x, 3.0, 0.0)]).chain(lone(edge));
        bytes(
            corners.chain([DVec3::NAN]).flat_map(|corner| [9.0, corner.x, corner.y, corner.z, 9.0]),
        )
    };
    let last = 2 * STRIPS + 2;
    let strips = (0..STRIPS).flat_map(|n| [0, 2, 1, 1, 2, 3].map(|corner| 2 * n + corner));
    // The first triangle names a vertex past the end, and so takes the last, which is not finite.
    let indices = Vec::from_iter([0, 1, 60_000].into_iter().chain(strips).chain(last..last + 3));
    let short = Vec::from_iter(indices.iter().flat_map(|&index| (index as u16).to_ne_bytes()));
    let mut skin = Lent::new(&gpu, &pose(0.0));

    let keys = "shape = 'vertices'; burst = 30_000; duration = 1; loop = true; lifetime = 0.7; outward_speed = 2";
    for (index_type, bytes, more) in [
        (vk::IndexType::UINT16, &short[..], ""),
        (vk::IndexType::UINT32, bytemuck::cast_slice(&indices), "capacity = 50_000"),
    ] {
        let list = Lent::new(&gpu, &[&[7; 6], bytes].concat());
        let topology = Topology::Indexed {
            buffer: list.buffer,
            offset: 6,
            index_type,
            count: indices.len() as u32,
        };
        let vertices =
            HostVertices { position: 4, topology, ..HostVertices::new(skin.buffer, 20, last + 4) };
        give(stage.play(&format!("{keys}; {more}")), Some(vertices)).unwrap();
        for (time, edge) in [(0.5, 1.0), (1.5, 6.0)] {
            skin.write(&pose(edge));
            stage.at(time).spreads_like(30_000, |dice| {
                match dice.between(0.0, 9.0 + 0.5 * edge * edge) < 9.0 {
                    true => dvec3(dice.between(-3.0, 0.0), dice.between(0.0, 3.0), 1.0),
                    false => within(dice, lone(edge)) + DVec3::X,
                }
            });
        }
    }
    gpu.check_validation().unwrap();
}

#[test]
fn points_are_taken_in_turn_with_their_normals_and_colours() {
    let gpu = support::gpu();
    let mut stage = Stage::on(&gpu, 8.0, 64);
    let places = [dvec3(-2.0, 0.0, 1.0), dvec3(1.0, 2.0, 0.0), dvec3(3.0, -1.0, -2.0)];
    let vertex = |n: usize| [dvec3(1.0, 0.25 * n as f64, 0.1), places[n], 5.0 * DVec3::AXES[n]];
    let floats = (0..3).flat_map(vertex).flat_map(|vector| vector.to_array());
    let skin = Lent::new(&gpu, &bytes([9.0].into_iter().chain(floats)));
    let vertices = HostVertices {
        offset: 4,
        color: Some(0),
        position: 12,
        normal: Some(24),
        ..HostVertices::new(skin.buffer, 36, 3)
    };

    stage.play("shape.vertices.colors = true; burst = 4; duration = 1; loop = true; outward_speed = 1; lifetime = 0.7");
    give(&mut stage, Some(vertices)).unwrap();
    for wrong in [
        HostVertices { count: 0, ..vertices },
        HostVertices { stride: 32, ..vertices },
        HostVertices { position: 2, ..vertices },
        HostVertices { count: u32::MAX, ..vertices },
        HostVertices { count: 2, topology: Topology::Triangles, ..vertices },
    ] {
        assert!(matches!(give(&mut stage, Some(wrong)), Err(Error::Invalid(_))), "{wrong:?}");
    }
    stage.at(0.5).shows([0, 1, 2, 0].map(|n| places[n] + 0.5 * DVec3::AXES[n]));
    let light = stage.picture().total_light() / 2.0;
    assert!(light.abs_diff_eq(dvec3(4.0, 0.75, 0.4), 0.02), "{light}");

    give(&mut stage, None).unwrap();
    stage.at(1.0).shows([DVec3::ZERO; 4]);
    gpu.check_validation().unwrap();
}
