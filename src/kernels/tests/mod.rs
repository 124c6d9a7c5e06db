//! Each kernel alone, on crafted buffers, in the shapes for both kinds of device.

mod bin;
mod sort;
mod splat;
mod totals;

use std::sync::Arc;

use ash::vk::{self, Format};
use bytemuck::Pod;
use gpu_allocator::MemoryLocation;

use super::Pairs;
use crate::{
    error::Result,
    gpu::{Buffer, Device, Frame, Hazard, Pipelines, Recorder, Tuning},
    headless::{Gpu, GpuOptions, Submitter},
    render::Scene,
};

/// Runs kernels on a validated device, and waits for them.
struct Bench {
    frame: Frame,
    pipelines: Pipelines,
    device: Arc<Device>,
    /// Last, since it keeps the device alive.
    submitter: Submitter,
}

impl Bench {
    fn each() -> [Self; 2] {
        let device = std::env::var("MOTES_TEST_DEVICE").ok();
        let gpu =
            Gpu::new(&GpuOptions { device, validate: true, ..GpuOptions::default() }).unwrap();
        [Tuning::cpu(), Tuning::gpu()].map(|tuning| {
            // SAFETY: the submitter keeps the device alive.
            let device = unsafe { Device::new(&gpu.host(1), Some(tuning)) }.unwrap();
            Self {
                frame: Frame::new(&device, 0).unwrap(),
                pipelines: Pipelines::new(&device, vk::PipelineCache::null(), &Scene::slots())
                    .unwrap(),
                submitter: Submitter::new(&gpu, &device).unwrap(),
                device,
            }
        })
    }

    fn run(&mut self, record: impl FnOnce(&mut Recorder) -> Result<()>) {
        let Self { frame, pipelines, device, submitter } = self;
        let record = |commands| {
            // SAFETY: the submitter's command buffer is recording, outside a render pass.
            let mut recorder = unsafe { Recorder::new(device, pipelines, frame, commands, false) };
            recorder.barrier(Hazard::BetweenPasses);
            record(&mut recorder)
        };
        submitter.run(record).unwrap();
        frame.recycle().unwrap();
    }

    fn buffer<T: Pod>(&mut self, format: Format, contents: &[T]) -> Buffer {
        let bytes = bytemuck::cast_slice(contents);
        let buffer =
            Buffer::on_device(&self.device, "crafted", bytes.len() as u64, format).unwrap();
        self.run(|recorder| recorder.write(&buffer, 0, bytes));
        buffer
    }

    fn words(&mut self, contents: &[u32]) -> Buffer {
        self.buffer(Format::R32_UINT, contents)
    }

    /// `input`, with room for at least `room` pairs on each side.
    fn pairs(&mut self, input: &[[u32; 2]], room: usize) -> Pairs {
        let mut padded = input.to_vec();
        padded.resize(room.max(input.len()), [0xdead; 2]);
        Pairs([(); 2].map(|()| self.buffer(Format::R32G32_UINT, &padded)))
    }

    fn read<T: Pod>(&mut self, buffer: &Buffer, count: usize) -> Vec<T> {
        let copy =
            Buffer::mapped(&self.device, "result", buffer.size, MemoryLocation::GpuToCpu).unwrap();
        self.run(|recorder| {
            recorder.copy((buffer.raw, 0), (copy.raw, 0), buffer.size);
            recorder.barrier(Hazard::BeforeReadback);
            Ok(())
        });
        bytemuck::pod_collect_to_vec(&copy.bytes()[..count * size_of::<T>()])
    }
}

/// Seeded numbers, by Marsaglia's xorshift.
struct Dice(u64);

impl Dice {
    fn below(&mut self, end: u32) -> u32 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 % u64::from(end)) as u32
    }
}
