//! The window, and what it does in each frame.

use std::{
    ops::ControlFlow,
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use motes::{
    ViewOptions,
    glam::{UVec2, uvec2},
    headless::{Attachment, Gpu, GpuOptions, ImageUse, Readback},
};
use winit::{
    dpi::PhysicalSize, event::WindowEvent, event_loop::ActiveEventLoop,
    raw_window_handle::HasDisplayHandle, window::Window,
};

use super::{
    Args,
    clock::STEP,
    controls::{Controls, Errand},
    editor::{Departure, Editor, Exporter, Notice},
    explain,
    frames::Frames,
    gui::{Drawing, Gui},
    loading::{Arrival, Change, LoadingThread, News, Order, Staging, Values},
    panel::{self, Status},
    parameters,
    profile::{Profile, Sample},
    show::{Look, Show},
    snapshot,
    swapchain::{Acquired, Swapchain},
};
use crate::{
    output::{self, Output},
    renderdoc::RenderDoc,
    scene::Overrides,
    vulkan::Vulkan,
};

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
            WindowEvent::CloseRequested if self.editor.document.is_unsaved() => {
                self.window.set_minimized(false);
                self.window.focus_window();
                self.editor.depart(Departure::Quit);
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

        if let Some(copy) = copy {
            self.frames.finish()?;
            let path = self.free_path("png");
            let saved = snapshot::save(
                &path,
                copy.bytes().as_chunks().0,
                image.image.size,
                self.swapchain.format,
            );
            self.announce(saved.map(|()| path));
        }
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

    /// Submits a frame, and returns its copy if a screenshot is wanted.
    fn draw(&mut self, image: Acquired, drawing: &Drawing) -> Result<Option<Readback>> {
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

    fn present(&mut self, image: Acquired) -> Result<()> {
        if self.controls.vsync {
            self.window.pre_present_notify();
        }
        self.swapchain.present(image)
    }

    /// Draws and presents a frame under RenderDoc's eye. Only the frame's own failure ends the viewer.
    fn capture(&mut self, image: Acquired, drawing: &Drawing) -> Result<()> {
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

    fn take(&mut self, errand: Errand) -> bool {
        let errands = &mut self.controls.errands;
        errands.iter().position(|&other| other == errand).map(|i| errands.remove(i)).is_some()
    }

    fn free_path(&self, extension: &str) -> PathBuf {
        snapshot::free_path(&self.save_to, &self.controls.order.source, extension)
    }

    fn announce(&mut self, saved: Result<PathBuf>) {
        self.status.tell(&saved.map_or_else(explain, |path| format!("saved {}", path.display())));
    }

    fn apply_edits(&mut self) {
        let Some(show) = &mut self.show else { return };
        for (name, value) in std::mem::take(&mut self.controls.edits) {
            if let Err(error) = parameters::edit(show, &mut self.controls, &name, value) {
                self.status.show(&explain(error));
            }
        }
    }

    /// Brings the order and the window into line with the editor. Returns whether it has made an edit.
    fn follow_editor(&mut self) -> bool {
        let quit = self.take(Errand::Quit).then_some(Departure::Quit);
        let Self { editor, controls, status, .. } = self;
        quit.or(controls.picked.take().map(Departure::Open))
            .into_iter()
            .for_each(|it| editor.depart(it));
        match editor.departure.take() {
            Some(Departure::Quit) => self.has_quit = true,
            Some(Departure::Open(source)) => {
                editor.open(&source);
                controls.start_afresh();
            }
            None => {}
        }
        for notice in editor.notices.drain(..) {
            match notice {
                Notice::Lasting(notice) => status.tell(&notice),
                Notice::Fleeting(notice) => status.show(&notice),
            }
        }
        *output::rescue() = editor.document.rescue();
        controls.call_it(editor.source());
        let title = format!(
            "{}{} - Motes",
            editor.source(),
            if editor.document.is_unsaved() { " *" } else { "" }
        );
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
        let draft = editor.draft();
        let is_edited = draft.is_some() && draft != controls.order.draft;
        // Meeting a count takes trial runs, which an edit cannot wait for.
        controls.order.count.take_if(|_| is_edited && self.show.is_some());
        controls.order.draft = draft;
        is_edited
    }

    /// So that this very frame shows the edit. One that needs new pipelines shows later.
    fn await_edit(&mut self) -> Result<()> {
        let start = Instant::now();
        while self.status.is_busy
            && let Some(news) = self.loading.news(Self::PATIENCE.saturating_sub(start.elapsed()))
        {
            self.hear(news)?;
        }
        Ok(())
    }

    /// Sends the loading thread whatever the controls have changed.
    fn place_order(&mut self, stage: UVec2) {
        let order = &mut self.controls.order;
        if self.status.source == order.source {
            order.look.chose_quads |= self.show.as_ref().is_some_and(Show::has_outgrown_eight_bits);
        }
        if self.ordered.as_ref() != Some(order) {
            self.loading.order(self.ordered.insert(order.clone()).clone(), stage);
        }
    }

    fn hear(&mut self, news: News) -> Result<()> {
        self.status.is_busy = !matches!(news, News::Loaded { .. } | News::LookReady(_));
        match news {
            News::Busy => {}
            News::Saved => self.editor.hear_of_save(),
            News::Recounted => {
                self.controls.order.count = None;
                self.status.tell("the file's births have changed, so the count is its own again");
            }
            News::Reset(name) => {
                self.controls.order.values.remove(&name);
                self.status.tell(&format!("the file has changed, so `{name}` loses its value"));
            }
            News::Caveat(caveat) => {
                caveat.iter().for_each(|it| output::remark(format_args!("warning: {it}")));
                self.status.caveat = caveat;
            }
            News::Failed(error) => self.complain(error)?,
            News::Loaded { source, change, defaults, warnings, arrival } => {
                self.editor.warnings = warnings;
                self.welcome(source, change, defaults, *arrival)?
            }
            News::LookReady(look) => {
                if let Some(show) = self.show.as_mut().filter(|show| show.look != look) {
                    self.frames.finish()?;
                    show.dress(look)?;
                    self.profile.samples.clear();
                }
            }
        }
        Ok(())
    }

    /// Shows why an effect cannot be loaded. Only a timed run ends for that.
    fn complain(&mut self, error: String) -> Result<()> {
        ensure!(!self.is_timed, error);
        output::remark(format_args!("error: {error}"));
        (self.status.error, self.edited_at) = (Some(error), None);
        Ok(())
    }

    fn welcome(
        &mut self,
        source: String,
        change: Change,
        defaults: Values,
        arrival: Arrival,
    ) -> Result<()> {
        // A revision frees nothing that a frame may be using.
        if change != Change::Edit || matches!(arrival, Arrival::Show(_)) {
            self.frames.finish()?;
        }
        let (clock, mut lives_on) = (&mut self.controls.clock, false);
        let show = match arrival {
            Arrival::Show(show) => self.show.insert(show),
            Arrival::Effect(effect, ready) => {
                let show = self.show.as_mut().context("an effect came before its show")?;
                let outcome = match change {
                    Change::Edit => {
                        show.revise(effect, ready, clock.is_paused).map(|it| lives_on = it)
                    }
                    _ => show.replace(effect, ready),
                };
                if let Err(error) = outcome {
                    return self.complain(explain(error));
                }
                show
            }
        };
        if change != Change::Edit {
            output::remark(format_args!("loaded {source}"));
        } else if !lives_on {
            show.replay(clock)?;
        }
        self.editor.latency = self
            .edited_at
            .take()
            .map(milliseconds)
            .or(self.editor.latency)
            .filter(|_| change == Change::Edit);
        self.controls.welcome(show.player.effect(), defaults, change);
        (self.status.source, self.status.error) = (source, None);
        self.profile.samples.clear();
        if let Err(error) = parameters::catch_up(show, &self.controls) {
            self.status.tell(&explain(error));
        }
        Ok(())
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
