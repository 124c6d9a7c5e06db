//! The window, and what it does in each frame.

mod drawing;
mod editing;
mod orders;

use std::{
    ops::ControlFlow,
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use motes::{
    ViewOptions,
    glam::{UVec2, uvec2},
    headless::{Gpu, GpuOptions},
};
use winit::{
    dpi::PhysicalSize, event::WindowEvent, event_loop::ActiveEventLoop,
    raw_window_handle::HasDisplayHandle, window::Window,
};

use super::{
    Args,
    controls::{Controls, Errand},
    editor::{Editor, Exporter},
    frames::Frames,
    gui::Gui,
    loading::{LoadingThread, Order, Staging},
    panel::{self, Status},
    profile::{Profile, Sample},
    show::{Look, Show},
    swapchain::Swapchain,
};
use crate::{output, renderdoc::RenderDoc, scene::Overrides, trial::STEP, vulkan::Vulkan};

pub struct Viewer {
    /// First, since dropping it waits for the frames that use the rest.
    frames: Frames,
    loading: LoadingThread,
    show: Option<Show>,
    gui: Gui,
    swapchain: Swapchain,
    vulkan: Vulkan,
    window: Arc<Window>,
    title: String,
    size: UVec2,
    is_hidden: bool,

    controls: Controls,
    editor: Editor,
    /// Whether the user has quit, and has said what to do with any unsaved work.
    has_quit: bool,
    /// The last that the loading thread was sent.
    ordered: Option<Order>,
    status: Status,
    profile: Profile,
    last_frame: Instant,
    /// The start of the frame that made the edit which is being loaded.
    edited_at: Option<Instant>,
    /// Whether this is a run of `--frames`.
    is_timed: bool,
    renderdoc: Option<RenderDoc>,
    save_to: PathBuf,
}

fn milliseconds(since: Instant) -> f64 {
    since.elapsed().as_secs_f64() * 1e3
}

impl Viewer {
    /// The longest that a frame waits for the loading thread.
    const PATIENCE: Duration = Duration::from_millis(100);

    pub fn new(events: &ActiveEventLoop, args: &Args) -> Result<Self> {
        let scene = &args.scene;
        let extensions =
            ash_window::enumerate_required_extensions(events.display_handle()?.into())?;
        let vulkan = Vulkan::new(Gpu::new(&GpuOptions {
            // SAFETY: these are the addresses of static C strings.
            instance_extensions: (extensions.iter())
                .map(|&name| unsafe { std::ffi::CStr::from_ptr(name) })
                .collect(),
            device_extensions: vec![ash::khr::swapchain::NAME],
            ..scene.device.options()
        })?)?;
        let renderdoc =
            if args.renderdoc { Some(RenderDoc::attached()?) } else { RenderDoc::attached().ok() };
        let size = PhysicalSize::new(scene.resolution.x, scene.resolution.y);
        let attributes = Window::default_attributes().with_title("Motes").with_inner_size(size);
        let window = Arc::new(events.create_window(attributes).context("cannot open a window")?);
        window.request_redraw();
        let swapchain = Swapchain::new(&vulkan, &window)?;

        // The views take the billboard mode, so that it can change while the effect runs.
        let Overrides { count, size: edge, blend, billboard, ref parameters } = scene.overrides;
        let options = ViewOptions { billboard, ..scene.settings().options };
        let look = Look { options, split: None, props: None, chose_quads: false };
        let values = parameters.values.iter().cloned().collect();
        let order =
            Order { source: args.effect.clone(), opening: 0, draft: None, count, values, look };
        let exporter = Exporter::new(scene.device.device.as_deref(), scene.seed);
        Ok(Self {
            frames: Frames::new(&vulkan)?,
            loading: LoadingThread::new(Staging {
                vulkan: vulkan.clone(),
                // RenderDoc would not know which of two devices to capture.
                second_device: (vulkan.gpu().info().is_cpu() && renderdoc.is_none())
                    .then(|| GpuOptions { validate: false, ..scene.device.options() }),
                window_format: swapchain.format,
                overrides: Overrides { size: edge, blend, ..Overrides::default() },
                seed: scene.seed,
                tuning: scene.device.tuning(),
            }),
            show: None,
            gui: Gui::new(&vulkan, &window, swapchain.format, args.widgets.as_deref())?,
            swapchain,
            size: <[u32; 2]>::from(window.inner_size()).into(),
            window,
            title: String::new(),
            is_hidden: false,
            controls: Controls::new(order, !args.no_vsync, args.frames.is_none()),
            editor: Editor::new(&args.effect, &args.save_to, exporter),
            has_quit: false,
            ordered: None,
            status: Status::new(&vulkan.gpu().info().name),
            vulkan,
            profile: Profile::new(args.frames.map_or(Profile::GRAPHED, |frames| frames as usize)),
            last_frame: Instant::now(),
            edited_at: None,
            is_timed: args.frames.is_some(),
            renderdoc,
            save_to: args.save_to.clone(),
        })
    }

    /// Frees everything, and fails if the validation layer had anything to say about that.
    pub fn close(self) -> Result<()> {
        output::rescue().take().filter(|_| !self.has_quit).into_iter().for_each(|rescue| rescue());
        let gpu = self.vulkan.gpu().clone();
        drop(self);
        Ok(gpu.check_validation()?)
    }

    pub fn handle(&mut self, event: &WindowEvent) -> Result<ControlFlow<()>> {
        match *event {
            WindowEvent::CloseRequested if !self.editor.close() => {
                self.window.set_minimized(false);
                self.window.focus_window();
            }
            WindowEvent::CloseRequested | WindowEvent::Destroyed => {
                return Ok(ControlFlow::Break(()));
            }
            WindowEvent::Resized(size) => self.size = uvec2(size.width, size.height),
            WindowEvent::Occluded(is_hidden) => self.is_hidden = is_hidden,
            _ => {}
        }
        self.gui.handle(&self.window, event);
        // With nothing to show, the viewer sleeps until an event changes that.
        if !self.is_hidden && self.size.min_element() > 0 {
            if *event == WindowEvent::RedrawRequested {
                self.frame()?;
            }
            self.window.request_redraw();
        }
        if self.is_timed && self.profile.is_full() {
            self.report()?;
            return Ok(ControlFlow::Break(()));
        }
        Ok(if self.has_quit { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }

    fn frame(&mut self) -> Result<()> {
        let interval = milliseconds(std::mem::replace(&mut self.last_frame, Instant::now()));
        self.tick(if self.is_timed { STEP } else { interval / 1e3 });
        let Self { gui, controls, editor, status, profile, show, .. } = self;
        gui.offer_keys(|key| (!editor.is_asking() || key == egui::Key::S) && controls.press(key));
        let drawing = gui.run(&self.window, |ui| {
            panel::lay_out(
                ui,
                controls,
                editor,
                status,
                show.as_ref().map(|show| (show, &*profile)),
            )
        })?;
        self.status.stage = drawing.stage;
        self.apply_edits();
        let is_edited = self.follow_editor();
        self.place_order(drawing.stage);
        if is_edited && !std::mem::replace(&mut self.status.is_busy, true) {
            self.edited_at = Some(self.last_frame);
            self.await_edit()?;
        }
        let laying_out = milliseconds(self.last_frame);

        let acquired = self.frames.make_room()?;
        let Some(image) = self.swapchain.acquire(self.size, self.controls.vsync, acquired)? else {
            return Ok(());
        };
        if self.take(Errand::Capture) {
            return self.capture(image, &drawing);
        }
        let start = Instant::now();
        let copy = self.draw(image, &drawing)?;
        if self.is_timed {
            self.frames.finish()?;
        }
        let drawing = laying_out + milliseconds(start);
        self.present(image)?;

        copy.map(|copy| self.save_screenshot(&copy, image.image.size)).transpose()?;
        if let Some(show) =
            self.show.as_ref().filter(|show| self.controls.is_profiling && show.has_own_stats())
        {
            self.profile.push(Sample {
                passes: show.motes.stats().passes.clone(),
                interval,
                drawing,
            });
        }
        self.vulkan.gpu().check_validation()?;
        // A window with nothing to draw waits a little, and leaves the processor to the loader.
        while let Some(news) =
            self.loading.news(if self.show.is_none() { Self::PATIENCE } else { Duration::ZERO })
        {
            self.hear(news)?;
        }
        Ok(())
    }

    fn tick(&mut self, seconds: f64) {
        let (Some(show), clock) = (&self.show, &mut self.controls.clock) else { return };
        // A one-shot effect plays over and over.
        if !clock.is_paused
            && clock.cycle.is_none()
            && show.player.time() > 1.0
            && show.player.is_over(&show.motes)
        {
            clock.restart();
        } else {
            clock.tick(seconds, show.player.time());
        }
    }

    fn take(&mut self, errand: Errand) -> bool {
        let errands = &mut self.controls.errands;
        errands.iter().position(|&other| other == errand).map(|i| errands.remove(i)).is_some()
    }

    /// Prints what `--frames` measured.
    fn report(&self) -> Result<()> {
        let (profile, Status { source, stage, device, .. }) = (&self.profile, &self.status);
        let (count, UVec2 { x, y }) = (profile.capacity, stage);
        output::say(format_args!("{source} at {x}x{y} on {device}, medians of {count} frames"))?;
        let line = |name: &str, ms: f64| output::say(format_args!("{name:<22}{ms:>9.2} ms"));
        for name in profile.names() {
            line(&format!("  {name}"), profile.median(|it| it.sum(|pass| pass.name == name)))?;
        }
        line("frame, with the panel", profile.median(|sample| sample.drawing))?;
        line("and with presenting", profile.median(|sample| sample.interval))
    }
}
