//! A host's animated vertices, as a place of birth. `shaders/simulate/vertices.glsl` reads them.

use ash::vk;
use slotmap::SecondaryMap;

use crate::{
    error::{Result, require},
    gpu::{Pool, Recorder},
    layout::{AreaJob, Jobs, Span, VertexLayout, glsl::ABSENT},
    schedule::{InstanceId, Schedule},
};

/// Vertices that the host has on the GPU, such as those that its skinning writes.
///
/// Each attribute is three floats, at so many bytes into a vertex. Those offsets and the stride
/// are multiples of 4.
#[derive(Clone, Copy, Debug)]
pub struct HostVertices {
    /// Made with `TRANSFER_SRC` usage.
    pub buffer: vk::Buffer,
    /// The bytes before the first vertex.
    pub offset: u64,
    /// The bytes from one vertex to the next.
    pub stride: u32,
    /// How many vertices there are.
    pub count: u32,
    /// In metres, in the emitter's space.
    pub position: u32,
    /// Without it, outward is the way that a triangle faces, or else away from the emitter.
    pub normal: Option<u32>,
    /// Linear, from 0 to 1.
    pub color: Option<u32>,
    /// How they are joined.
    pub topology: Topology,
}

/// How a host's vertices are joined. Triangles are anticlockwise from the front.
#[derive(Clone, Copy, Debug)]
pub enum Topology {
    /// Not at all, so births take them in turn.
    Points,
    /// Each three are a triangle.
    Triangles,
    /// Each three indices are a triangle.
    Indexed {
        /// Made with `TRANSFER_SRC` usage.
        buffer: vk::Buffer,
        /// The bytes before the first index.
        offset: u64,
        /// `UINT16` or `UINT32`.
        index_type: vk::IndexType,
        /// How many indices there are.
        count: u32,
    },
}

/// The children of a node in the tree of areas, and the levels that any count of triangles needs.
const FAN: u32 = 8;
const LEVELS: usize = 11;
const LAYOUT_SLOTS: u64 = (size_of::<VertexLayout>() as u64).div_ceil(Pool::ELEMENT_BYTES);
const ATTRIBUTE_BYTES: u64 = 12;

impl HostVertices {
    /// `count` points that have only a position, at the start of each `stride`.
    pub fn new(buffer: vk::Buffer, stride: u32, count: u32) -> Self {
        let topology = Topology::Points;
        Self { buffer, offset: 0, stride, count, position: 0, normal: None, color: None, topology }
    }

    fn check(&self) -> Result<()> {
        require(self.count > 0, "a host's vertices must be at least one")?;
        let fits = |offset: u32| {
            offset.is_multiple_of(4) && u64::from(offset) + ATTRIBUTE_BYTES <= self.stride.into()
        };
        require(
            self.stride.is_multiple_of(4) && self.attributes().all(fits),
            "a vertex's stride and offsets must be multiples of 4, with three floats at each offset",
        )?;
        require(self.vertex_bytes() <= u32::MAX.into(), "a host's vertices must take under 4 GiB")?;
        let (corners, bits) = self.corners();
        require(bits.is_some(), "indices must be `UINT16` or `UINT32`")?;
        require(
            matches!(self.topology, Topology::Points) || (corners > 0 && corners.is_multiple_of(3)),
            "triangles need a count that is a multiple of 3, and is not 0",
        )
    }

    fn attributes(&self) -> impl Iterator<Item = u32> {
        [Some(self.position), self.normal, self.color].into_iter().flatten()
    }

    /// The buffer may end with the last vertex's last attribute.
    fn vertex_bytes(&self) -> u64 {
        let last = u64::from(self.count - 1) * u64::from(self.stride);
        last + u64::from(self.attributes().fold(0, u32::max)) + ATTRIBUTE_BYTES
    }

    /// Those of all its triangles, and the bits in the index of each.
    fn corners(&self) -> (u32, Option<u32>) {
        match self.topology {
            Topology::Points => (0, Some(0)),
            Topology::Triangles => (self.count, Some(0)),
            Topology::Indexed { index_type: vk::IndexType::UINT16, count, .. } => (count, Some(16)),
            Topology::Indexed { index_type: vk::IndexType::UINT32, count, .. } => (count, Some(32)),
            Topology::Indexed { count, .. } => (count, None),
        }
    }

    fn index_bytes(&self) -> u64 {
        let (corners, bits) = self.corners();
        u64::from(corners) * u64::from(bits.unwrap_or(0) / 8)
    }

    /// The nodes in each level of its tree, from the leaves up.
    fn levels(&self) -> impl Iterator<Item = u32> + use<> {
        let leaves = Some((self.corners().0 / 3).div_ceil(FAN)).filter(|&nodes| nodes > 0);
        std::iter::successors(leaves, |&nodes| (nodes > 1).then(|| nodes.div_ceil(FAN)))
    }

    /// In slots from `first` on, and where those end.
    fn layout(&self, first: u64) -> (VertexLayout, u64) {
        let first_vertex = first + LAYOUT_SLOTS;
        let first_index = first_vertex + self.vertex_bytes().div_ceil(Pool::ELEMENT_BYTES);
        let first_node = first_index + self.index_bytes().div_ceil(Pool::ELEMENT_BYTES);
        let words = |offset: Option<u32>| offset.map_or(ABSENT, |bytes| bytes / 4);
        let (corners, bits) = self.corners();
        let layout = VertexLayout {
            first_vertex: first_vertex as u32,
            first_index: first_index as u32,
            first_node: first_node as u32,
            vertices: self.count,
            triangles: corners / 3,
            levels: self.levels().count() as u32,
            index_bits: bits.unwrap_or(0),
            stride: self.stride / 4,
            position: self.position / 4,
            normal: words(self.normal),
            color: words(self.color),
        };
        (layout, first_node + self.levels().map(u64::from).sum::<u64>())
    }
}

/// The vertices of all instances.
#[derive(Default)]
pub struct Vertices {
    lent: SecondaryMap<InstanceId, HostVertices>,
    /// The jobs that sum this update's areas, from the leaves up.
    pub levels: [Jobs<AreaJob>; LEVELS],
}

impl Vertices {
    pub fn set(
        &mut self,
        schedule: &mut Schedule,
        id: InstanceId,
        vertices: Option<HostVertices>,
    ) -> Result<()> {
        vertices.as_ref().map_or(Ok(()), HostVertices::check)?;
        self.lent.remove(id);
        schedule.set_vertex_room(id, vertices.map_or(0, |it| it.layout(0).1))?;
        self.lent.extend(vertices.map(|it| (id, it)));
        Ok(())
    }

    /// Copies those that some emitter has for its shape, and lists the jobs.
    pub fn upload(
        &mut self,
        recorder: &mut Recorder,
        schedule: &Schedule,
        states: &Pool,
    ) -> Result<()> {
        self.lent.retain(|id, _| schedule.instances.contains_key(id));
        self.levels.iter_mut().for_each(Jobs::clear);
        for (id, vertices) in &self.lent {
            let instance = &schedule.instances[id];
            if !instance.script.compiled.reads_vertices() {
                continue;
            }
            let first = instance.vertex_slots.start;
            let (layout, end) = vertices.layout(first);
            let staged = recorder.frame.upload(bytemuck::bytes_of(&layout))?;
            let copy =
                |from, to: u32, bytes| states.copy_bytes_in(recorder, from, to.into(), bytes);
            copy((staged.buffer, staged.offset), first as u32, staged.range);
            copy((vertices.buffer, vertices.offset), layout.first_vertex, vertices.vertex_bytes());
            if let Topology::Indexed { buffer, offset, .. } = vertices.topology {
                copy((buffer, offset), layout.first_index, vertices.index_bytes());
            }

            let (mut slot, mut below, mut children) = (end as u32, ABSENT, layout.triangles);
            for (jobs, count) in self.levels.iter_mut().zip(vertices.levels()) {
                slot -= count;
                let span = Span { slot, count, ..Span::default() };
                jobs.push(AreaJob { span, mesh: layout, below, children });
                (below, children) = (slot, count);
            }
        }
        Ok(())
    }
}
