//! How fast a device moves memory: the ceiling for a simulation step.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use ash::vk;

use super::{
    Gpu,
    rig::{Inputs, Rig},
    submitter::Submitter,
};
use crate::{
    error::Result,
    gpu::{Buffer, Device, shader},
};

impl Gpu {
    /// The bytes read plus the bytes written in a second, in the best of many copies between two
    /// buffers that are too large for any cache.
    ///
    /// It copies both with a kernel and with a transfer command, since either may be several times
    /// the faster.
    pub fn copy_bandwidth(&self) -> Result<f64> {
        /// Long enough for an idle GPU to raise its clocks.
        const EACH_WAY: Duration = Duration::from_millis(400);

        // SAFETY: `self` keeps the device alive until all that is made here has gone.
        let device = unsafe { Device::new(&self.host(1), None)? };
        let bytes = 1 << (self.info().memory_bytes / 16).clamp(1 << 20, 1 << 30).ilog2();
        let buffer = || Buffer::on_device(&device, "bandwidth", bytes, vk::Format::UNDEFINED);
        let (from, to) = (buffer()?, buffer()?);
        let copier = Copier::new(&device, &from, &to, device.limits.max_storage_buffer_range)?;
        let mut submitter = Submitter::new(self, &device)?;

        // Pages that were never written may all be one page of zeros.
        submitter.run(|commands| copier.record(commands, Work::Fill))?;
        let mut best_ms = f64::INFINITY;
        for work in [Work::Transfer, Work::Kernel] {
            let start = Instant::now();
            while start.elapsed() < EACH_WAY {
                let time = submitter.run(|commands| copier.record(commands, work))?;
                best_ms = best_ms.min(time.gpu_ms);
            }
        }
        Ok(2.0 * bytes as f64 / (best_ms / 1e3))
    }
}

#[derive(Clone, Copy)]
enum Work {
    /// Writes to both buffers.
    Fill,
    Transfer,
    Kernel,
}

/// Copies between two buffers whose size is one power of two.
struct Copier<'a> {
    from: &'a Buffer,
    to: &'a Buffer,
    /// The bytes that one dispatch copies.
    piece: u32,
    kernel: vk::Pipeline,
    rig: Rig,
    device: &'a Device,
}

impl<'a> Copier<'a> {
    /// The most that every device allows.
    const GROUP_THREADS: u32 = 128;
    const GROUP_BYTES: u32 = 16 * Self::GROUP_THREADS;

    fn new(
        device: &'a Arc<Device>,
        from: &'a Buffer,
        to: &'a Buffer,
        most_bound: u32,
    ) -> Result<Self> {
        let most_dispatched =
            device.limits.max_compute_work_group_count[0].saturating_mul(Self::GROUP_BYTES);
        let piece = 1 << from.size.min(most_bound.min(most_dispatched).into()).ilog2();
        let inputs = Inputs {
            stage: vk::ShaderStageFlags::COMPUTE,
            kind: vk::DescriptorType::STORAGE_BUFFER_DYNAMIC,
            buffers: &[from, to],
            range: u64::from(piece),
        };
        let mut rig = Rig::new(device, &inputs)?;
        let kernel = rig.compute(shader!("measure_copy.comp"), &[[0, Self::GROUP_THREADS]])?;
        Ok(Self { from, to, piece, kernel, rig, device })
    }

    /// Takes a command buffer that is recording, and is outside a render pass.
    fn record(&self, commands: vk::CommandBuffer, work: Work) -> Result<()> {
        use vk::AccessFlags as Access;
        let Self { from, to, piece, kernel, rig, device: Device { raw, .. } } = self;
        // Each piece of work reads or overwrites what the last one wrote.
        let hazard = vk::MemoryBarrier::default()
            .src_access_mask(Access::MEMORY_WRITE)
            .dst_access_mask(Access::MEMORY_READ | Access::MEMORY_WRITE);
        let (all, none) = (vk::PipelineStageFlags::ALL_COMMANDS, vk::DependencyFlags::empty());
        // SAFETY: the command buffer is recording, and whole pieces make up each buffer.
        unsafe {
            raw.cmd_pipeline_barrier(commands, all, all, none, &[hazard], &[], &[]);
            match work {
                Work::Fill => {
                    for buffer in [from, to] {
                        raw.cmd_fill_buffer(commands, buffer.raw, 0, vk::WHOLE_SIZE, 0x1234_5678);
                    }
                }
                Work::Transfer => {
                    let whole = vk::BufferCopy::default().size(from.size);
                    raw.cmd_copy_buffer(commands, from.raw, to.raw, &[whole]);
                }
                Work::Kernel => {
                    let (point, set) = (vk::PipelineBindPoint::COMPUTE, [rig.set]);
                    raw.cmd_bind_pipeline(commands, point, *kernel);
                    for at in (0..from.size as u32).step_by(*piece as usize) {
                        raw.cmd_bind_descriptor_sets(
                            commands, point, rig.layout, 0, &set, &[at; 2],
                        );
                        raw.cmd_dispatch(commands, piece / Self::GROUP_BYTES, 1, 1);
                    }
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use gpu_allocator::MemoryLocation;

    use super::*;

    #[test]
    fn the_kernel_copies_every_byte_of_a_buffer_that_no_binding_spans() -> Result<()> {
        const BYTES: u64 = 1 << 16;
        let gpu = Gpu::new(&Default::default())?;
        // SAFETY: `gpu` is dropped last.
        let device = unsafe { Device::new(&gpu.host(1), None)? };
        let buffer = || Buffer::mapped(&device, "test", BYTES, MemoryLocation::GpuToCpu);
        let (mut from, to) = (buffer()?, buffer()?);
        let words: Vec<u32> = (1..=BYTES as u32 / 4).collect();
        from.bytes_mut()[..BYTES as usize].copy_from_slice(bytemuck::cast_slice(&words));

        let copier = Copier::new(&device, &from, &to, 10_000)?;
        assert_eq!(copier.piece, 8192);
        Submitter::new(&gpu, &device)?.run(|commands| {
            copier.record(commands, Work::Kernel)?;
            let readback = vk::MemoryBarrier::default()
                .src_access_mask(vk::AccessFlags::SHADER_WRITE)
                .dst_access_mask(vk::AccessFlags::HOST_READ);
            let [from, to] = [vk::PipelineStageFlags::COMPUTE_SHADER, vk::PipelineStageFlags::HOST];
            let none = vk::DependencyFlags::empty();
            // SAFETY: the command buffer is recording.
            unsafe {
                device.raw.cmd_pipeline_barrier(commands, from, to, none, &[readback], &[], &[]);
            }
            Ok(())
        })?;
        assert!(to.bytes().starts_with(bytemuck::cast_slice(&words)));
        Ok(())
    }
}
