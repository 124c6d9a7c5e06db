//! All that stands between wgpu and Motes.

use std::sync::{Arc, Mutex};

use motes::{
    Camera, Features, Host, Motes, SceneDepth, ViewId,
    ash::{khr::dynamic_rendering, vk},
    gpu_allocator::vulkan::{Allocator, AllocatorCreateDesc},
};
use wgpu::{
    TextureUses as Uses, TextureView,
    hal::{api::Vulkan, vulkan::CreateDeviceCallback},
};

use crate::Result;

/// wgpu's device, with dynamic rendering enabled too.
pub fn open(adapter: &wgpu::Adapter) -> Result<(wgpu::Device, wgpu::Queue)> {
    let wanted = wgpu::DeviceDescriptor::default();
    let (features, limits) = (wanted.required_features, &wanted.required_limits);
    let rendering =
        &mut vk::PhysicalDeviceDynamicRenderingFeatures::default().dynamic_rendering(true);
    let enable: Box<CreateDeviceCallback> = Box::new(|device| {
        *device.create_info = device.create_info.push_next(rendering);
        if !device.extensions.contains(&dynamic_rendering::NAME) {
            device.extensions.push(dynamic_rendering::NAME);
        }
    });
    // SAFETY: the callback takes nothing away.
    unsafe {
        let hal = adapter.as_hal::<Vulkan>().ok_or("Motes needs the Vulkan backend")?;
        if !hal.physical_device_capabilities().supports_extension(dynamic_rendering::NAME) {
            return Err("this device has no dynamic rendering".into());
        }
        let opened =
            hal.open_with_callback(features, limits, &wanted.memory_hints, Some(enable))?;
        Ok(adapter.create_device_from_hal(opened, &wanted)?)
    }
}

/// # Safety
///
/// The result is dropped before the device, and when that is idle.
pub unsafe fn create(device: &wgpu::Device, frames_in_flight: u32) -> Result<Motes> {
    // SAFETY: nothing of wgpu's is destroyed.
    let hal = unsafe { device.as_hal::<Vulkan>() }.ok_or("Motes needs the Vulkan backend")?;
    let (instance, device) = (hal.shared_instance().raw_instance(), hal.raw_device());
    let (physical_device, queue_family) = (hal.raw_physical_device(), hal.queue_family_index());
    let allocator = Arc::new(Mutex::new(Allocator::new(&AllocatorCreateDesc {
        instance: instance.clone(),
        device: device.clone(),
        physical_device,
        debug_settings: Default::default(),
        buffer_device_address: false,
        allocation_sizes: Default::default(),
    })?));
    let (pipeline_cache, features) = (vk::PipelineCache::null(), Features::default());
    let host = Host {
        instance,
        physical_device,
        device,
        allocator,
        queue_family,
        frames_in_flight,
        pipeline_cache,
        features,
    };
    // SAFETY: the caller's promise is the same.
    Ok(unsafe { Motes::new(&host)? })
}

/// A frame's particles, to be submitted after the opaque scene.
///
/// # Safety
///
/// As for [`Motes::update`]. The attachments are like the view's target, and outlive the frame.
pub unsafe fn record(
    device: &wgpu::Device,
    (motes, view, camera): (&mut Motes, ViewId, &Camera),
    attachments: [&TextureView; 2],
    seconds: f64,
) -> Result<impl Iterator<Item = wgpu::CommandBuffer>> {
    // SAFETY: each stage's commands are recording, and only its draws are inside a pass.
    unsafe {
        let opaque = stage(device, attachments, true, |commands, _, in_pass| {
            motes.update(commands, seconds)?;
            motes.begin_view(commands, view, camera)?;
            in_pass(&mut || motes.draw_opaque(commands, view))
        })?;
        let blended = stage(device, attachments, false, |commands, depth, in_pass| {
            motes.prepare(commands, view, Some(depth))?;
            in_pass(&mut || motes.draw(commands, view))
        })?;
        Ok(opaque.into_iter().chain(blended))
    }
}

type InPass<'a> = &'a dyn Fn(&mut dyn FnMut() -> motes::Result<()>) -> motes::Result<()>;

/// Has wgpu make the attachments ready, and `body` record. An encoder takes wgpu's commands or raw
/// ones but not both, so that needs two.
fn stage(
    device: &wgpu::Device,
    [color, depth]: [&TextureView; 2],
    writes_depth: bool,
    body: impl FnOnce(vk::CommandBuffer, SceneDepth, InPass) -> motes::Result<()>,
) -> Result<[wgpu::CommandBuffer; 2]> {
    use vk::{AttachmentStoreOp as Store, ImageLayout as Layout};
    let (uses, layout, store) = match writes_depth {
        true => (
            Uses::DEPTH_WRITE | Uses::STENCIL_WRITE,
            Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
            Store::STORE,
        ),
        false => (
            Uses::DEPTH_READ | Uses::RESOURCE,
            Layout::DEPTH_STENCIL_READ_ONLY_OPTIMAL,
            Store::NONE,
        ),
    };
    let [mut barriers, mut raw] =
        [(); 2].map(|()| device.create_command_encoder(&Default::default()));
    let states = [(color.texture(), Uses::COLOR_TARGET), (depth.texture(), uses)];
    let states =
        states.map(|(texture, state)| wgpu::TextureTransition { texture, selector: None, state });
    barriers.transition_resources(std::iter::empty(), states.into_iter());

    let size = vk::Extent2D { width: color.texture().width(), height: color.texture().height() };
    // SAFETY: nothing of wgpu's is destroyed or ended, and the attachments are in these layouts.
    unsafe {
        let hal = device.as_hal::<Vulkan>().expect("`create` has checked the backend");
        let passes =
            dynamic_rendering::Device::new(hal.shared_instance().raw_instance(), hal.raw_device());
        let [color, depth] = [color, depth].map(|it| it.as_hal::<Vulkan>().unwrap().raw_handle());
        let attach = |view, layout| {
            vk::RenderingAttachmentInfo::default().image_view(view).image_layout(layout)
        };
        let (colors, attached) = (
            [attach(color, Layout::COLOR_ATTACHMENT_OPTIMAL)],
            attach(depth, layout).store_op(store),
        );
        let info = vk::RenderingInfo::default().render_area(size.into()).layer_count(1);
        let info = info.color_attachments(&colors).depth_attachment(&attached);
        raw.as_hal_mut::<Vulkan, _, _>(|encoder| {
            let commands = encoder.unwrap().raw_handle();
            body(commands, SceneDepth { view: depth, layout }, &|draw| {
                passes.cmd_begin_rendering(commands, &info);
                let drawn = draw();
                passes.cmd_end_rendering(commands);
                drawn
            })
        })?;
    }
    Ok([barriers.finish(), raw.finish()])
}
