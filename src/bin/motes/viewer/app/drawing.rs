//! Draws and presents a frame, and keeps it as a screenshot or a capture.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use motes::{
    glam::UVec2,
    headless::{Attachment, ImageUse, Readback},
};

use super::Viewer;
use crate::{
    output::Output,
    viewer::{
        controls::{Controls, Errand},
        explain,
        gui::Drawing,
        snapshot,
        swapchain::Acquired,
    },
};

impl Viewer {
    /// Submits a frame, and returns its copy if a screenshot is wanted.
    pub(super) fn draw(&mut self, image: Acquired, drawing: &Drawing) -> Result<Option<Readback>> {
        let window = image.image;
        let mut is_copied = self.take(Errand::Screenshot);
        if is_copied && !self.swapchain.is_readable {
            self.status.tell("this display's images cannot be read: use its own screenshot tool");
            is_copied = false;
        }
        let copy = is_copied.then(|| self.vulkan.graphics.readback(window)).transpose()?;
        let stage = Attachment { size: drawing.stage.min(window.size), ..window };
        let show = self.show.as_mut().filter(|_| stage.size.min_element() > 0);
        let drawn = if show.is_some() { stage.size } else { UVec2::ZERO };
        let Controls { orbit, clock, is_profiling, .. } = &self.controls;

        self.frames.submit(Some(image.drawn), |commands| {
            // The display may still be reading the image.
            commands.barrier(window, ImageUse::ACQUIRED, ImageUse::DRAWN);
            if let Some(show) = show {
                show.motes.set_profiling(*is_profiling);
                show.record(commands, stage, &orbit.lens(), clock.goal(), clock.stride())?;
                // The labels are blended over the picture.
                commands.barrier(window, ImageUse::DRAWN, ImageUse::DRAWN);
            }
            self.gui.record(commands, window, drawn, drawing)?;
            copy.iter().for_each(|copy| copy.record(commands));
            // The display reads what has been drawn.
            commands.barrier(
                window,
                if is_copied { ImageUse::COPIED } else { ImageUse::DRAWN },
                ImageUse::PRESENTED,
            );
            Ok(())
        })?;
        Ok(copy)
    }

    pub(super) fn present(&mut self, image: Acquired) -> Result<()> {
        if self.controls.vsync {
            self.window.pre_present_notify();
        }
        self.swapchain.present(image)
    }

    /// Draws and presents a frame under RenderDoc's eye. Only the frame's own failure ends the viewer.
    pub(super) fn capture(&mut self, image: Acquired, drawing: &Drawing) -> Result<()> {
        let (mut renderdoc, path) = (self.renderdoc.take(), self.free_path("rdc"));
        let mut shown = None;
        let show = |viewer: &mut Self| {
            let copy = viewer.draw(image, drawing)?;
            viewer.frames.finish()?;
            drop(copy);
            viewer.present(image)
        };
        let remedy = "a capture needs RenderDoc: start the viewer with --renderdoc";
        let captured = renderdoc.as_mut().context(remedy).and_then(|renderdoc| {
            renderdoc.capture(Output::create_new(&path)?, || {
                ensure!(shown.insert(show(self)).is_ok(), "the frame failed");
                Ok(())
            })
        });
        shown.unwrap_or_else(|| show(self))?;
        self.renderdoc = renderdoc;
        self.announce(captured.map(|()| path));
        Ok(())
    }

    pub(super) fn save_screenshot(&mut self, copy: &Readback, size: UVec2) -> Result<()> {
        self.frames.finish()?;
        let path = self.free_path("png");
        let saved = snapshot::save(&path, copy.bytes().as_chunks().0, size, self.swapchain.format);
        self.announce(saved.map(|()| path));
        Ok(())
    }

    fn free_path(&self, extension: &str) -> PathBuf {
        snapshot::free_path(&self.save_to, &self.controls.order.source, extension)
    }

    fn announce(&mut self, saved: Result<PathBuf>) {
        self.status.tell(&saved.map_or_else(explain, |path| format!("saved {}", path.display())));
    }
}
