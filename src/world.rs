//! What all views share, and the descriptor sets through which shaders see it.

use ash::vk;
use glam::UVec2;

use crate::{
    Error, Result, SceneDepth,
    catalog::Catalog,
    gpu::{Binding, Buffer, Image, Recorder},
    layout::{self, glsl::*},
    simulation::Simulation,
    view::{View, layer_image},
};

pub struct World {
    pub catalog: Catalog,
    pub simulation: Simulation,
    /// Made by the first update, since making them takes commands.
    pub fixtures: Option<Fixtures>,
}

pub struct Fixtures {
    /// The static index buffer of the quads.
    pub indices: Buffer,
    /// Counts the births at sub-emitters.
    pub births: Buffer,
    /// Fills the bindings of images that a frame does not have.
    blank: Image,
}

impl Fixtures {
    fn new(recorder: &mut Recorder) -> Result<Self> {
        let corners = |quad: u32| [0, 1, 2, 2, 1, 3].map(|corner| (4 * quad + corner) as u16);
        let indices: Vec<_> = (0..QUADS_PER_INSTANCE).flat_map(corners).collect();
        let bytes = bytemuck::cast_slice(&indices);
        let plain =
            |name, size| Buffer::on_device(recorder.device, name, size, vk::Format::UNDEFINED);
        let fixtures = Self {
            indices: plain("motes quad indices", bytes.len() as u64)?,
            births: plain("motes births", 0)?,
            blank: layer_image(recorder, "motes blank", UVec2::ONE)?,
        };
        recorder.write(&fixtures.indices, 0, bytes)?;
        Ok(fixtures)
    }
}

impl World {
    pub fn fixtures(&self) -> Result<&Fixtures> {
        self.fixtures
            .as_ref()
            .ok_or_else(|| Error::Invalid("a frame must start with `update`".into()))
    }

    /// Brings the GPU's copy of the effects up to date, and moves every clock on.
    pub fn upload(&mut self, recorder: &mut Recorder, seconds: f64) -> Result<()> {
        if self.fixtures.is_none() {
            self.fixtures = Some(Fixtures::new(recorder)?);
        }
        recorder.zero(&self.fixtures()?.births);
        self.catalog.upload(recorder)?;
        self.simulation.begin_update(recorder, seconds)
    }

    /// Binds what the simulation needs. `camera` is the one that goes with `depth`.
    pub fn bind_simulation(
        &self,
        recorder: &mut Recorder,
        camera: &layout::View,
        depth: Option<SceneDepth>,
    ) -> Result<()> {
        let births = [(BIND_CONTROL, Binding::Buffer(&self.fixtures()?.births))];
        self.bind(recorder, camera, depth, &births).map(drop)
    }

    /// Binds what a view's compute passes need, and keeps the set for its draws.
    pub fn bind_view(
        &self,
        recorder: &mut Recorder,
        view: &mut View,
        depth: Option<SceneDepth>,
    ) -> Result<()> {
        let scratch = view.scratch.bindings(&self.fixtures()?.blank);
        view.set = self.bind(recorder, &view.raster_camera(), depth, &scratch)?;
        Ok(())
    }

    fn bind(
        &self,
        recorder: &mut Recorder,
        camera: &layout::View,
        depth: Option<SceneDepth>,
        more: &[(u32, Binding)],
    ) -> Result<vk::DescriptorSet> {
        let depth = depth.unwrap_or(SceneDepth {
            view: self.fixtures()?.blank.view,
            layout: vk::ImageLayout::GENERAL,
        });
        let scene = [
            (BIND_VIEW, Binding::Range(recorder.frame.upload(bytemuck::bytes_of(camera))?)),
            (BIND_DEPTH, Binding::Image(depth.view, depth.layout)),
        ];
        let set = recorder
            .set(0, &[&scene, &self.catalog.bindings(), &self.simulation.bindings(), more])?;
        recorder.bind_set(vk::PipelineBindPoint::COMPUTE, 0, set);
        Ok(set)
    }
}
