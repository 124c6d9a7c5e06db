//! Joins egui to the window and to Vulkan.

use std::{
    fmt::Write,
    fs,
    path::{Path, PathBuf},
};

use anyhow::Result;
use ash::vk;
use egui::{ClippedPrimitive, Context, Event, Key, Rgba, TextureId, Ui, ViewportId};
use egui_ash_renderer::{DynamicRendering, Options, RenderMode, Renderer, allocator::GpuAllocator};
use motes::{
    glam::{UVec2, uvec2, vec2},
    headless::{Attachment, Commands},
};
use winit::{event::WindowEvent, window::Window};

use super::{frames::FRAMES_IN_FLIGHT, theme};
use crate::vulkan::{Owned, Vulkan};

/// A frame of the interface, ready to be drawn.
pub struct Drawing {
    /// The pixels, from the top left, that the panels leave to the effect.
    pub stage: UVec2,
    primitives: Vec<ClippedPrimitive>,
    pixels_per_point: f32,
}

pub struct Gui {
    input: egui_winit::State,
    renderer: Renderer<GpuAllocator>,
    uploads: Owned<vk::CommandPool>,
    /// The file of `--widgets`.
    widgets: Option<PathBuf>,
    /// Textures that the last frame was the last to draw.
    spent: Vec<TextureId>,
    /// Last, since it keeps the device alive.
    vulkan: Vulkan,
}

impl Gui {
    pub fn new(
        vulkan: &Vulkan,
        window: &Window,
        format: vk::Format,
        widgets: Option<&Path>,
    ) -> Result<Self> {
        let context = Context::default();
        theme::style(&context);
        widgets.inspect(|_| context.enable_accesskit());
        let scale = Some(window.scale_factor() as f32);
        let mode = RenderMode::DynamicRendering(DynamicRendering {
            color_attachment_format: format,
            depth_attachment_format: None,
            stencil_attachment_format: None,
        });
        let options = Options {
            in_flight_frames: FRAMES_IN_FLIGHT,
            srgb_framebuffer: true,
            ..Default::default()
        };
        let (allocator, device) = (vulkan.host().allocator, vulkan.device().clone());
        Ok(Self {
            input: egui_winit::State::new(context, ViewportId::ROOT, window, scale, None, None),
            renderer: Renderer::with_gpu_allocator(allocator, device, mode, options)?,
            uploads: vulkan.command_pool()?,
            widgets: widgets.map(PathBuf::from),
            spent: Vec::new(),
            vulkan: vulkan.clone(),
        })
    }

    pub fn handle(&mut self, window: &Window, event: &WindowEvent) {
        _ = self.input.on_window_event(window, event);
    }

    /// Offers each key that has been pressed to `take`, unless a text field or a menu is open.
    /// The widgets get those that it leaves.
    pub fn offer_keys(&mut self, mut take: impl FnMut(Key) -> bool) {
        let context = self.input.egui_ctx();
        if !context.text_edit_focused() && !egui::Popup::is_any_open(context) {
            self.input.egui_input_mut().events.retain(|event| match event {
                Event::Key { key, pressed: true, modifiers, .. } => {
                    modifiers.command || modifiers.alt || !take(*key)
                }
                _ => true,
            });
        }
    }

    /// Lays out a frame. `lay_out` returns the corner of the stage.
    pub fn run(
        &mut self,
        window: &Window,
        mut lay_out: impl FnMut(&mut Ui) -> egui::Pos2,
    ) -> Result<Drawing> {
        let (input, context) = (self.input.take_egui_input(window), self.input.egui_ctx().clone());
        let mut corner = egui::Pos2::ZERO;
        let mut output = context.run_ui(input, |ui| corner = lay_out(ui));
        if let Some(path) = &self.widgets {
            let mut list = format!("{}\n", context.cumulative_frame_nr());
            for (name, place) in theme::named_widgets(&output.platform_output) {
                writeln!(list, "{} {} {} {} {name}", place.x0, place.y0, place.x1, place.y1)?;
            }
            let draft = path.with_extension("draft");
            fs::write(&draft, list).and_then(|()| fs::rename(draft, path))?;
        }
        self.input.handle_platform_output(window, output.platform_output);

        // Textures change only for a new glyph or thumbnail, which is rare enough to wait for.
        let changes = std::mem::take(&mut output.textures_delta.set);
        let spent =
            std::mem::replace(&mut self.spent, output.textures_delta.free.drain().collect());
        for id in spent {
            self.vulkan.wait_idle();
            self.renderer.free_texture(id)?;
        }
        for (id, deltas) in changes {
            self.vulkan.wait_idle();
            for delta in &deltas {
                self.renderer.set_texture(
                    *self.vulkan.gpu().queue(),
                    self.uploads.raw,
                    id,
                    delta,
                )?;
            }
        }
        let pixels_per_point = output.pixels_per_point;
        Ok(Drawing {
            stage: (vec2(corner.x, corner.y) * pixels_per_point).round().as_uvec2(),
            primitives: context.tessellate(output.shapes, pixels_per_point),
            pixels_per_point,
        })
    }

    /// Draws over `window`, of which only the part up to `drawn` holds a picture.
    pub fn record(
        &mut self,
        commands: &Commands,
        window: Attachment,
        drawn: UVec2,
        drawing: &Drawing,
    ) -> Result<()> {
        commands.render(window, None, None, || {
            // On a software driver, clearing is far cheaper than egui's textured triangles.
            let backdrop = Rgba::from(theme::BACKDROP).to_array().into();
            commands.fill(uvec2(drawn.x, 0), window.size, backdrop);
            commands.fill(uvec2(0, drawn.y), uvec2(drawn.x, window.size.y), backdrop);
            let Drawing { primitives, pixels_per_point, .. } = drawing;
            Ok(self.renderer.cmd_draw(
                commands.raw(),
                window.extent(),
                *pixels_per_point,
                primitives,
            )?)
        })
    }
}
