//! A host that submits each frame as late as the contract allows.
//!
//! A frame runs only when its command buffer is needed again. So if Motes waited for one, it would
//! hang; and whatever it freed or overwrote early is gone by the time that the frame runs.

use std::collections::VecDeque;

use motes::{
    Camera, Effect, EffectId, Features, Host, InstanceId, Motes, Raster, Spawn, ViewId,
    ViewOptions, ash::vk, headless::Gpu,
};

use super::{
    cards::{self, Pixels, SIZE},
    examples::host::vulkan::{Buffer, Frame, Optional, Vulkan},
    surface::{Setup, Surface},
};
use crate::support;

pub struct Rig {
    pub motes: Motes,
    /// The picture of each frame that has run.
    pub pictures: Vec<Pixels>,
    /// Frames that are recorded and have not run, oldest first.
    waiting: VecDeque<Frame>,
    idle: Vec<Frame>,
    pixels: Buffer,
    pub cache: vk::PipelineCache,
    pub vulkan: Vulkan,
    /// Lends its instance, whose validation layer watches `vulkan` too.
    gpu: Gpu,
}

impl Rig {
    /// A device with dynamic rendering, and nothing else that is optional.
    pub fn new(frames_in_flight: u32) -> Self {
        Self::open(frames_in_flight, true)
    }

    pub fn open(frames_in_flight: u32, dynamic_rendering: bool) -> Self {
        Self::with(frames_in_flight, Optional { dynamic_rendering, ..Optional::default() })
    }

    pub fn with(frames_in_flight: u32, optional: Optional) -> Self {
        let features =
            Features { independent_blend: optional.independent_blend, ..Features::default() };
        let gpu = support::gpu();
        let Host { instance, physical_device, queue_family, .. } = gpu.host(1);
        // SAFETY: the rig drops the system, then the device, and then the instance.
        unsafe {
            let vulkan = Vulkan::open(instance, physical_device, queue_family, optional).unwrap();
            let cache = vulkan.device.create_pipeline_cache(&Default::default(), None).unwrap();
            vulkan.own(cache, motes::ash::Device::destroy_pipeline_cache);
            let host = Host { features, ..Self::host(&vulkan, frames_in_flight, cache) };
            Self {
                motes: Motes::new(&host).unwrap(),
                pictures: Vec::new(),
                waiting: VecDeque::new(),
                idle: (0..frames_in_flight).map(|_| vulkan.frame().unwrap()).collect(),
                pixels: vulkan.buffer(4 * SIZE.element_product() as usize).unwrap(),
                cache,
                vulkan,
                gpu,
            }
        }
    }

    pub fn host(vulkan: &Vulkan, frames_in_flight: u32, cache: vk::PipelineCache) -> Host<'_> {
        Host {
            instance: &vulkan.instance,
            physical_device: vulkan.physical_device,
            device: &vulkan.device,
            allocator: vulkan.allocator.clone(),
            queue_family: vulkan.queue_family,
            frames_in_flight,
            pipeline_cache: cache,
            features: Features::default(),
        }
    }

    pub fn play(&mut self, effect: &Effect) -> (EffectId, InstanceId) {
        let effect = self.motes.add_effect(effect).unwrap();
        let instance = self.motes.spawn(effect, Spawn::default()).unwrap();
        self.motes.set_culling(instance, false).unwrap();
        (effect, instance)
    }

    /// A view of `surface`, with the cards' camera.
    pub fn view(&mut self, surface: &Surface, raster: Raster) -> (ViewId, Camera) {
        let options = ViewOptions { raster, ..ViewOptions::default() };
        // SAFETY: the target describes the surface, whose render passes live as long as the device.
        let view = unsafe { self.motes.add_view(surface.target, options).unwrap() };
        (view, cards::camera(surface.target.reversed_depth))
    }

    /// New attachments, and a view of them.
    pub fn stage(&mut self, setup: Setup, raster: Raster) -> (Surface, [(ViewId, Camera); 1]) {
        let surface = Surface::new(&self.vulkan, setup);
        let view = self.view(&surface, raster);
        (surface, [view])
    }

    /// Records a frame of 1/60 s, and returns how often Motes and the surface allocated for it.
    pub fn record(&mut self, surface: &Surface, views: &[(ViewId, Camera)]) -> u64 {
        // SAFETY: the frame has just been updated, and the surface calls the rest in order.
        self.record_with(1.0 / 60.0, |vulkan, commands, motes, pixels| unsafe {
            surface.draw(vulkan, commands, motes, views).unwrap();
            surface.read_back(vulkan, commands, pixels);
        })
    }

    /// The same for any frame. `rest` records what follows its update, and is lent the picture's buffer.
    pub fn record_with(
        &mut self,
        seconds: f64,
        rest: impl FnOnce(&Vulkan, vk::CommandBuffer, &mut Motes, &Buffer),
    ) -> u64 {
        if self.idle.is_empty() {
            self.run_oldest();
        }
        let frame = self.idle.pop().unwrap();
        let Self { motes, vulkan, pixels, .. } = self;
        // SAFETY: the frame `frames_in_flight` before this one has just finished, if not earlier.
        let allocations = unsafe {
            let commands = vulkan.begin(&frame).unwrap();
            let allocations = super::allocations::during(|| {
                motes.update(commands, seconds).unwrap();
                rest(vulkan, commands, motes, pixels);
            });
            vulkan.device.end_command_buffer(commands).unwrap();
            allocations
        };
        self.waiting.push_back(frame);
        self.gpu.check_validation().unwrap();
        allocations
    }

    /// Throws away the frame that was recorded last. The next takes its command buffer.
    pub fn abandon(&mut self) {
        self.idle.extend(self.waiting.pop_back());
        self.motes.abandon_frame().unwrap();
    }

    fn run_oldest(&mut self) {
        let frame = self.waiting.pop_front().unwrap();
        // SAFETY: frames are submitted in order, and the pixels are read while the device is idle.
        unsafe {
            self.vulkan.submit(&frame).unwrap();
            self.vulkan.device.device_wait_idle().unwrap();
            self.pictures.push(self.pixels.bytes.as_ref().as_chunks().0.to_vec());
        }
        self.gpu.check_validation().unwrap();
        self.idle.push(frame);
    }

    /// Runs every recorded frame, and returns the last picture.
    pub fn finish(&mut self) -> &Pixels {
        while !self.waiting.is_empty() {
            self.run_oldest();
        }
        // SAFETY: they have just finished.
        unsafe { self.motes.frames_finished().unwrap() };
        self.pictures.last().unwrap()
    }

    /// Records one frame, and runs it.
    pub fn picture(&mut self, surface: &Surface, views: &[(ViewId, Camera)]) -> &Pixels {
        self.record(surface, views);
        self.finish()
    }

    /// The bytes that the allocator has given to any but the host.
    pub fn lent_bytes(vulkan: &Vulkan) -> u64 {
        let report = vulkan.allocator.lock().unwrap().generate_report();
        report.allocations.iter().filter(|each| each.name != "host").map(|each| each.size).sum()
    }

    /// Drops the system, and checks that it left neither memory nor objects behind.
    pub fn close(mut self) {
        self.finish();
        assert!(Self::lent_bytes(&self.vulkan) > 0);
        let Self { gpu, vulkan, motes, .. } = self;
        drop(motes);
        assert_eq!(Self::lent_bytes(&vulkan), 0);
        // The layer reports each object that outlives its device.
        drop(vulkan);
        gpu.check_validation().unwrap();
    }
}
