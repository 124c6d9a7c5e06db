//! What all views share, and the descriptor set through which shaders see it.

use ash::vk;
use glam::UVec2;

use crate::{
    Error, Result, SceneDepth,
    catalog::Catalog,
    gpu::{Binding, Buffer, Image, Recorder},
    layout::{self, glsl::*},
    render::auto::Calibration,
    schedule::Simulation,
};

pub struct World {
    pub catalog: Catalog,
    pub simulation: Simulation,
    /// What `auto` has learnt, and whether it goes by that and learns more.
    pub calibration: Calibration,
    pub learns: bool,
    /// Made by the first update, since making them takes commands.
    pub fixtures: Option<Fixtures>,
}

pub struct Fixtures {
    /// The static index buffer of the quads.
    pub indices: Buffer,
    /// The GPU's ledger of the births that only it can count.
    pub births: Buffer,
    /// Stands in for a depth buffer that a frame does not have.
    blank: Image,
}

impl Fixtures {
    pub fn of(made: &Option<Self>) -> Result<&Self> {
        made.as_ref().ok_or_else(|| Error::Invalid("a frame must start with `update`".into()))
    }

    fn new(recorder: &mut Recorder) -> Result<Self> {
        let corners = |quad: u32| [0, 1, 2, 2, 1, 3].map(|corner| (4 * quad + corner) as u16);
        let indices: Vec<_> = (0..QUADS_PER_INSTANCE).flat_map(corners).collect();
        let bytes = bytemuck::cast_slice(&indices);
        let plain =
            |name, size| Buffer::on_device(recorder.device, name, size, vk::Format::UNDEFINED);
        let usage = vk::ImageUsageFlags::SAMPLED;
        let fixtures = Self {
            indices: plain("motes quad indices", bytes.len() as u64)?,
            births: plain("motes births", 0)?,
            blank: Image::new(
                recorder.device,
                "motes blank",
                UVec2::ONE,
                vk::Format::R32_SFLOAT,
                usage,
            )?,
        };
        recorder.initialise(&fixtures.blank);
        recorder.write(&fixtures.indices, 0, bytes)?;
        Ok(fixtures)
    }
}

impl World {
    pub fn fixtures(&self) -> Result<&Fixtures> {
        Fixtures::of(&self.fixtures)
    }

    /// Brings the GPU's copy of the effects up to date, and moves every clock on.
    pub fn upload(&mut self, recorder: &mut Recorder, seconds: f64) -> Result<()> {
        if self.fixtures.is_none() {
            self.fixtures = Some(Fixtures::new(recorder)?);
        }
        recorder.zero(&self.fixtures()?.births);
        self.catalog.upload(recorder)?;
        self.simulation.begin_update(recorder, &self.catalog, seconds)
    }

    /// Sets the recorder's scene. `camera` is the one that goes with `depth`.
    pub fn set_scene(
        &self,
        recorder: &mut Recorder,
        camera: &layout::View,
        depth: Option<SceneDepth>,
    ) -> Result<()> {
        let depth = depth.unwrap_or(SceneDepth {
            view: self.fixtures()?.blank.view,
            layout: vk::ImageLayout::GENERAL,
        });
        let view = [
            (BIND_VIEW, Binding::Uniform(recorder.frame.upload(bytemuck::bytes_of(camera))?)),
            (BIND_DEPTH, Binding::Image(depth.view, depth.layout)),
        ];
        recorder.set_scene(&[
            &view,
            &self.catalog.bindings(),
            &self.catalog.textures.bindings(),
            &self.simulation.bindings(),
        ])
    }
}
