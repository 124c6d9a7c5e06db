//! A device on which recording costs nothing, so that what remains is the work of Motes alone.

use std::ffi::c_void;

use motes::{
    Camera, Motes, Result, ViewId,
    ash::{self, DeviceFnV1_0, vk::*},
};

/// Replaces functions of a table by ones that do nothing, and succeed.
macro_rules! muted {
    ($table:expr, $($name:ident($($argument:ty),*) $(-> $result:ty)?;)*) => {
        DeviceFnV1_0 {
            $($name: {
                extern "system" fn nothing($(_: $argument),*) $(-> $result)? {
                    $(<$result>::SUCCESS)?
                }
                nothing
            },)*
            ..$table
        }
    };
}

/// `real`, but for its commands, queries and descriptor sets, and with whatever else `change` replaces.
pub fn device(real: &ash::Device, change: fn(DeviceFnV1_0) -> DeviceFnV1_0) -> ash::Device {
    type Commands = CommandBuffer;
    type Status = ash::vk::Result;
    let functions = muted! {
        real.fp_v1_0().clone(),
        allocate_descriptor_sets(Device, *const DescriptorSetAllocateInfo, *mut DescriptorSet) -> Status;
        reset_descriptor_pool(Device, DescriptorPool, DescriptorPoolResetFlags) -> Status;
        update_descriptor_sets(Device, u32, *const WriteDescriptorSet, u32, *const CopyDescriptorSet);
        get_query_pool_results(Device, QueryPool, u32, u32, usize, *mut c_void, u64, QueryResultFlags) -> Status;
        cmd_bind_descriptor_sets(
            Commands, PipelineBindPoint, PipelineLayout, u32, u32, *const DescriptorSet, u32, *const u32);
        cmd_bind_index_buffer(Commands, Buffer, u64, IndexType);
        cmd_bind_pipeline(Commands, PipelineBindPoint, Pipeline);
        cmd_clear_color_image(
            Commands, Image, ImageLayout, *const ClearColorValue, u32, *const ImageSubresourceRange);
        cmd_copy_buffer(Commands, Buffer, Buffer, u32, *const BufferCopy);
        cmd_copy_buffer_to_image(Commands, Buffer, Image, ImageLayout, u32, *const BufferImageCopy);
        cmd_copy_image(Commands, Image, ImageLayout, Image, ImageLayout, u32, *const ImageCopy);
        cmd_dispatch(Commands, u32, u32, u32);
        cmd_dispatch_indirect(Commands, Buffer, u64);
        cmd_draw(Commands, u32, u32, u32, u32);
        cmd_draw_indexed_indirect(Commands, Buffer, u64, u32, u32);
        cmd_draw_indirect(Commands, Buffer, u64, u32, u32);
        cmd_fill_buffer(Commands, Buffer, u64, u64, u32);
        cmd_pipeline_barrier(
            Commands, PipelineStageFlags, PipelineStageFlags, DependencyFlags, u32, *const MemoryBarrier,
            u32, *const BufferMemoryBarrier, u32, *const ImageMemoryBarrier);
        cmd_push_constants(Commands, PipelineLayout, ShaderStageFlags, u32, u32, *const c_void);
        cmd_reset_query_pool(Commands, QueryPool, u32, u32);
        cmd_write_timestamp(Commands, PipelineStageFlags, QueryPool, u32);
        cmd_set_scissor(Commands, u32, u32, *const Rect2D);
        cmd_set_viewport(Commands, u32, u32, *const Viewport);
    };
    let (v1_1, v1_2, v1_3) = (real.fp_v1_1(), real.fp_v1_2(), real.fp_v1_3());
    let functions = change(functions);
    ash::Device::from_parts_1_3(real.handle(), functions, v1_1.clone(), v1_2.clone(), v1_3.clone())
}

/// Records a whole frame of 1/60 s.
///
/// # Safety
///
/// The system is on a muted device, with no optional feature and no profiling.
pub unsafe fn frame(motes: &mut Motes, view: ViewId, camera: &Camera) -> Result<()> {
    let commands = CommandBuffer::null();
    // SAFETY: no command reaches the driver.
    unsafe {
        motes.update(commands, 1.0 / 60.0)?;
        motes.begin_view(commands, view, camera)?;
        motes.draw_opaque(commands, view)?;
        motes.prepare(commands, view, None)?;
        motes.draw(commands, view)
    }
}
