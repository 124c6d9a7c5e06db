//! The window's surface, and a swapchain that follows its size.

use std::{sync::Arc, time::Duration};

use anyhow::{Context, Result, ensure};
use ash::{khr, vk};
use motes::{
    glam::{UVec2, uvec2},
    headless::Attachment,
};
use winit::{
    raw_window_handle::{HasDisplayHandle, HasWindowHandle},
    window::Window,
};

use crate::vulkan::{Owned, Vulkan};

/// A view of one of the swapchain's images.
struct View {
    attachment: Attachment,
    _view: Owned<vk::ImageView>,
}

impl View {
    fn new(vulkan: &Vulkan, image: vk::Image, format: vk::Format, size: UVec2) -> Result<Self> {
        let info = vk::ImageViewCreateInfo::default()
            .image(image)
            .view_type(vk::ImageViewType::TYPE_2D)
            .format(format)
            .subresource_range(Attachment::range(format));
        // SAFETY: the image is of that format, and has its memory.
        let view = unsafe { vulkan.device().create_image_view(&info, None)? };
        let attachment = Attachment { image, view, format, size };
        Ok(Self { attachment, _view: vulkan.own(view, ash::Device::destroy_image_view) })
    }
}

/// An image that is the viewer's until it is presented.
#[derive(Clone, Copy)]
pub struct Acquired {
    pub image: Attachment,
    /// For the frame to signal. Each image has its own, since nothing says when a present is done
    /// with a semaphore except that its image is acquired again.
    pub drawn: vk::Semaphore,
    index: u32,
}

pub struct Swapchain {
    /// Four bytes of sRGB.
    pub format: vk::Format,
    /// Whether the images can be copied from.
    pub is_readable: bool,
    raw: vk::SwapchainKHR,
    images: Vec<(View, Owned<vk::Semaphore>)>,
    /// The window's size and the vsync for which it was made, unless it is out of date.
    made_for: Option<(UVec2, bool)>,
    surface: vk::SurfaceKHR,
    surfaces: khr::surface::Instance,
    swapchains: khr::swapchain::Device,
    vulkan: Vulkan,
    _window: Arc<Window>,
}

impl Swapchain {
    pub fn new(vulkan: &Vulkan, window: &Arc<Window>) -> Result<Self> {
        let (host, entry) = (vulkan.host(), vulkan.gpu().entry());
        let (display, handle) = (window.display_handle()?.into(), window.window_handle()?.into());
        // SAFETY: the instance has the surface's extensions, and the swapchain keeps the window alive.
        let surface =
            unsafe { ash_window::create_surface(entry, host.instance, display, handle, None)? };
        let mut swapchain = Self {
            format: vk::Format::UNDEFINED,
            is_readable: false,
            raw: vk::SwapchainKHR::null(),
            images: Vec::new(),
            made_for: None,
            surface,
            surfaces: khr::surface::Instance::new(entry, host.instance),
            swapchains: khr::swapchain::Device::new(host.instance, host.device),
            vulkan: vulkan.clone(),
            _window: window.clone(),
        };

        let (surfaces, device) = (&swapchain.surfaces, host.physical_device);
        let name = &vulkan.gpu().info().name;
        // SAFETY: the surface and the device are of one instance.
        let formats = unsafe {
            ensure!(
                surfaces.get_physical_device_surface_support(device, host.queue_family, surface)?,
                "{name} cannot present to this display: choose another with --device"
            );
            surfaces.get_physical_device_surface_formats(device, surface)?
        };
        let srgb = formats.iter().find(|offer| {
            matches!(offer.format, vk::Format::B8G8R8A8_SRGB | vk::Format::R8G8B8A8_SRGB)
                && offer.color_space == vk::ColorSpaceKHR::SRGB_NONLINEAR
        });
        let complaint = || format!("{name} offers no 8-bit sRGB window: use a 24-bit display");
        swapchain.format = srgb.with_context(complaint)?.format;
        Ok(swapchain)
    }

    /// The next image, for a window of `size`. There is none while the window has no area, has just
    /// changed, or is kept waiting; `acquired` is then left unsignalled.
    pub fn acquire(
        &mut self,
        size: UVec2,
        vsync: bool,
        acquired: vk::Semaphore,
    ) -> Result<Option<Acquired>> {
        /// A hidden window may never get an image, and must still answer events.
        const PATIENCE: u64 = Duration::from_millis(250).as_nanos() as u64;

        if self.made_for != Some((size, vsync)) && !self.remake(size, vsync)? {
            return Ok(None);
        }
        let no_fence = vk::Fence::null();
        // SAFETY: the swapchain is current, and the frame that last waited on the semaphore is over.
        let next =
            unsafe { self.swapchains.acquire_next_image(self.raw, PATIENCE, acquired, no_fence) };
        let index = match next {
            Err(vk::Result::TIMEOUT | vk::Result::NOT_READY) => None,
            next => self.unless_outdated(next)?.map(|(index, _)| index),
        };
        Ok(index.map(|index| {
            let (view, drawn) = &self.images[index as usize];
            Acquired { image: view.attachment, drawn: drawn.raw, index }
        }))
    }

    pub fn present(&mut self, image: Acquired) -> Result<()> {
        let (drawn, swapchains, indices) = ([image.drawn], [self.raw], [image.index]);
        let info = vk::PresentInfoKHR::default()
            .wait_semaphores(&drawn)
            .swapchains(&swapchains)
            .image_indices(&indices);
        // SAFETY: the queue is locked, and a submitted frame signals the semaphore.
        let outcome = unsafe { self.swapchains.queue_present(*self.vulkan.gpu().queue(), &info) };
        if self.unless_outdated(outcome)? == Some(true) {
            self.made_for = None;
        }
        Ok(())
    }

    fn unless_outdated<T>(&mut self, outcome: Result<T, vk::Result>) -> Result<Option<T>> {
        if let Err(vk::Result::ERROR_OUT_OF_DATE_KHR) = outcome {
            self.made_for = None;
            return Ok(None);
        }
        Ok(Some(outcome?))
    }

    /// Returns whether the surface has any area.
    fn remake(&mut self, size: UVec2, vsync: bool) -> Result<bool> {
        use vk::{ImageUsageFlags as Usage, PresentModeKHR as Mode};
        let (surfaces, device) = (&self.surfaces, self.vulkan.host().physical_device);
        // SAFETY: the device can present to the surface.
        let (limits, modes) = unsafe {
            (
                surfaces.get_physical_device_surface_capabilities(device, self.surface)?,
                surfaces.get_physical_device_surface_present_modes(device, self.surface)?,
            )
        };
        let Some(extent) = extent_for(&limits, size) else { return Ok(false) };
        let unsynced = [Mode::IMMEDIATE, Mode::MAILBOX].into_iter().find(|m| modes.contains(m));
        let most_images = Some(limits.max_image_count).filter(|&most| most > 0);
        let copied = limits.supported_usage_flags & Usage::TRANSFER_SRC;
        // The lowest bit is `OPAQUE`, where that is offered.
        let alpha = 1 << limits.supported_composite_alpha.as_raw().trailing_zeros();
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(self.surface)
            .min_image_count(limits.min_image_count.max(3).min(most_images.unwrap_or(u32::MAX)))
            .image_format(self.format)
            .image_extent(vk::Extent2D { width: extent.x, height: extent.y })
            .image_array_layers(1)
            .image_usage(Usage::COLOR_ATTACHMENT | copied)
            .pre_transform(limits.current_transform)
            .composite_alpha(vk::CompositeAlphaFlagsKHR::from_raw(alpha))
            .present_mode(unsynced.filter(|_| !vsync).unwrap_or(Mode::FIFO))
            .old_swapchain(self.raw);

        self.vulkan.wait_idle();
        self.images.clear();
        // SAFETY: the description is within the surface's limits, and the old images are idle.
        let images = unsafe {
            let new = self.swapchains.create_swapchain(&info, None)?;
            self.swapchains.destroy_swapchain(std::mem::replace(&mut self.raw, new), None);
            self.swapchains.get_swapchain_images(new)?
        };
        for image in images {
            let view = View::new(&self.vulkan, image, self.format, extent)?;
            self.images.push((view, self.vulkan.semaphore()?));
        }
        (self.made_for, self.is_readable) = (Some((size, vsync)), !copied.is_empty());
        Ok(true)
    }
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        self.vulkan.wait_idle();
        self.images.clear();
        // SAFETY: nothing uses them any more.
        unsafe {
            self.swapchains.destroy_swapchain(self.raw, None);
            self.surfaces.destroy_surface(self.surface, None);
        }
    }
}

/// The size of the images for a window, or `None` if it has no area. Wayland leaves it to the window.
fn extent_for(limits: &vk::SurfaceCapabilitiesKHR, window: UVec2) -> Option<UVec2> {
    let [current, least, most] =
        [limits.current_extent, limits.min_image_extent, limits.max_image_extent]
            .map(|extent| uvec2(extent.width, extent.height));
    let extent = if current == UVec2::MAX { window.max(least).min(most) } else { current };
    (extent.min(window).min_element() > 0).then_some(extent)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn extent(surface: UVec2, window: UVec2) -> Option<UVec2> {
        let limits = vk::SurfaceCapabilitiesKHR::default()
            .current_extent(vk::Extent2D { width: surface.x, height: surface.y })
            .min_image_extent(vk::Extent2D { width: 1, height: 1 })
            .max_image_extent(vk::Extent2D { width: 4096, height: 4096 });
        extent_for(&limits, window)
    }

    #[test]
    fn a_window_with_no_area_gets_no_images() {
        for empty in [uvec2(0, 0), uvec2(120, 0)] {
            assert_eq!(extent(empty, uvec2(640, 480)), None);
            assert_eq!(extent(UVec2::MAX, empty), None);
        }
    }

    #[test]
    fn the_surface_has_the_last_word_on_the_size() {
        assert_eq!(extent(UVec2::ONE, uvec2(640, 480)), Some(UVec2::ONE));
        assert_eq!(extent(UVec2::MAX, uvec2(5000, 480)), Some(uvec2(4096, 480)));
    }
}
