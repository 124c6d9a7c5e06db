//! `motes view`: a window for authoring and profiling effects.

mod app;
mod clock;
mod controls;
mod document;
mod editor;
mod frames;
mod gui;
mod loading;
mod orbit;
mod panel;
mod parameters;
mod profile;
mod show;
mod snapshot;
mod swapchain;
mod theme;

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use ash::vk;
use winit::{
    application::ApplicationHandler,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, EventLoop},
    window::WindowId,
};

use self::app::Viewer;
use crate::{
    output::{self, Output},
    renderdoc,
    scene::{self, SceneArgs},
};

#[derive(clap::Args)]
pub struct Args {
    /// A built-in name, or the path of a file to edit. A .toml file need not exist yet
    #[arg(default_value = "dust")]
    effect: String,
    #[command(flatten)]
    scene: SceneArgs,
    /// Present each frame as soon as it is drawn
    #[arg(long)]
    no_vsync: bool,
    /// Start under RenderDoc, so that the C key takes a capture
    #[arg(long)]
    renderdoc: bool,
    /// Where screenshots, captures and copies of built-in effects go
    #[arg(long, value_name = "FOLDER", default_value = ".")]
    save_to: PathBuf,
    /// Time this many frames of one step each, as `motes bench` does, print the medians and exit
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    frames: Option<u32>,
    /// Keep in this file the frame's number and each widget's place, for a script that works the window
    #[arg(long, value_name = "FILE", hide = true)]
    widgets: Option<PathBuf>,
}

impl Args {
    pub fn run(self) -> Result<()> {
        // A file that is there but broken can be mended while the window shows what is wrong.
        let parameters = &self.scene.overrides.parameters;
        let path = Path::new(&self.effect);
        if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"))
            && !path.exists()
            && self.frames.is_none()
        {
            Output::create_new(path)?;
            parameters.apply(&mut motes::Effect::default())?;
            output::remark(format_args!("{} is new, and is written when you save it", self.effect));
        } else if !path.is_file() {
            parameters.apply(&mut scene::load(&self.effect)?)?;
        } else if !parameters.values.is_empty()
            && let Ok(mut effect) = motes::Effect::load(&self.effect)
        {
            parameters.apply(&mut effect)?;
        }
        let folder = &self.save_to;
        ensure!(folder.is_dir(), "cannot save to {}: create the folder first", folder.display());
        if self.renderdoc {
            renderdoc::relaunch()?;
        }

        let events = self.connect()?;
        let mut app = App { args: self, viewer: None, outcome: Ok(()) };
        events.run_app(&mut app)?;
        app.outcome
    }

    fn connect(&self) -> Result<EventLoop<()>> {
        let mut events = EventLoop::builder();
        #[cfg(target_os = "linux")]
        if renderdoc::is_on() {
            use winit::platform::x11::EventLoopBuilderExtX11;
            return events.with_x11().build().map_err(|_| {
                anyhow!(
                    "RenderDoc cannot capture a Wayland window, and no X11 display answers: start \
                     XWayland and set DISPLAY, or use `motes capture`, which needs no window"
                )
            });
        }
        events.build().map_err(|_| {
            anyhow!(
                "cannot open a window, since no display answers: set DISPLAY or WAYLAND_DISPLAY, \
                 or draw to a file with `motes render {} --out picture.png`",
                self.effect
            )
        })
    }
}

/// An error as the window and the terminal show it.
fn explain(error: anyhow::Error) -> String {
    format!("{error:#}")
}

struct App {
    args: Args,
    viewer: Option<Viewer>,
    outcome: Result<()>,
}

impl App {
    fn fail(&mut self, events: &ActiveEventLoop, error: anyhow::Error) {
        events.exit();
        self.outcome = match error.downcast_ref() {
            // The window was destroyed in the middle of a frame.
            Some(&vk::Result::ERROR_SURFACE_LOST_KHR) => Ok(()),
            _ if is_device_lost(&error) => Err(anyhow!(
                "the Vulkan device was lost: start the viewer again, and if a frame took seconds, \
                 use a lower --count or --resolution"
            )),
            _ => Err(error),
        };
    }
}

/// Whether Vulkan, the library or the panel's renderer says so.
fn is_device_lost(error: &anyhow::Error) -> bool {
    error.chain().any(|cause| {
        matches!(cause.downcast_ref(), Some(&vk::Result::ERROR_DEVICE_LOST))
            || matches!(cause.downcast_ref(), Some(motes::Error::DeviceLost))
    })
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.viewer.is_none() {
            match Viewer::new(events, &self.args) {
                Ok(viewer) => self.viewer = Some(viewer),
                Err(error) => self.fail(events, error),
            }
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(viewer) = self.viewer.as_mut().filter(|_| !events.exiting()) else { return };
        match viewer.handle(&event) {
            Ok(flow) if flow.is_break() => events.exit(),
            Ok(_) => {}
            Err(error) => self.fail(events, error),
        }
    }

    /// The swapchain must go while the connection to the display is still open.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Some(closed) = self.viewer.take().map(Viewer::close).filter(|_| self.outcome.is_ok())
        {
            self.outcome = closed;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lost_device_is_known_whoever_reports_it() {
        let lost = vk::Result::ERROR_DEVICE_LOST;
        assert!(is_device_lost(&lost.into()));
        assert!(is_device_lost(&motes::Error::from(lost).into()));
        assert!(is_device_lost(&egui_ash_renderer::RendererError::from(lost).into()));
        assert!(!is_device_lost(&vk::Result::ERROR_OUT_OF_DEVICE_MEMORY.into()));
    }
}
