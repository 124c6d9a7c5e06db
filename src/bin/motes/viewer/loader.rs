//! A thread that loads effects and builds their pipelines, while the window shows the last good one.

use std::{
    path::Path,
    sync::mpsc::{self, Receiver, RecvTimeoutError, Sender},
    thread::{self, JoinHandle},
    time::Duration,
};

use anyhow::Result;
use ash::vk;
use motes::{
    Effect, Tuning,
    effect::Burst,
    glam::UVec2,
    headless::{Gpu, GpuOptions, Precision, Settings},
};

use super::{
    explain,
    show::{Look, Show, rehearsed_moment},
    watch::Watch,
};
use crate::{
    scene::{self, Overrides},
    trial::{Purpose, Trial, light},
    vulkan::Vulkan,
};

/// What the user has asked to see.
#[derive(Clone, Debug, PartialEq)]
pub struct Order {
    /// A built-in name or a path.
    pub source: String,
    /// In place of the effect's own.
    pub count: Option<u64>,
    pub look: Look,
}

pub enum News {
    /// The thread has set to work, which ends with `Loaded` or `Rehearsed`.
    Busy,
    /// An edit to the effect's births has put an end to the count that overrode them.
    Recounted,
    /// What is wrong with the picture that is about to show, if anything.
    Caveat(Option<String>),
    Failed(String),
    /// With its source.
    Loaded(String, Box<Show>),
    /// The last good effect can take on this look.
    Rehearsed(Look),
}

/// What stays the same from one order to the next.
pub struct Workshop {
    pub vulkan: Vulkan,
    /// A software driver compiles shaders on its only queue, which would hold up the window. A second
    /// device, opened with these options, leaves them in the driver's cache on disk instead.
    pub understudy: Option<GpuOptions>,
    pub window_format: vk::Format,
    pub overrides: Overrides,
    pub seed: u64,
    pub tuning: Option<Tuning>,
}

pub struct Loader {
    orders: Option<Sender<(Order, UVec2)>>,
    news: Receiver<News>,
    thread: Option<JoinHandle<()>>,
}

impl Loader {
    pub fn new(workshop: Workshop) -> Self {
        let ((orders, inbox), (outbox, news)) = (mpsc::channel(), mpsc::channel());
        let mut worker = Worker {
            workshop,
            outbox,
            watch: Watch::default(),
            playing: None,
            births: None,
            unreadable: None,
        };
        let thread = thread::spawn(move || _ = worker.serve(&inbox));
        Self { orders: Some(orders), news, thread: Some(thread) }
    }

    /// `size` is that of the picture, on which the choice of pipelines depends.
    pub fn order(&self, order: Order, size: UVec2) {
        _ = self.orders.as_ref().map(|orders| orders.send((order, size.max(UVec2::ONE))));
    }

    /// A window with nothing to draw `waits` a little, and leaves the processor to the loader.
    pub fn news(&self, waits: bool) -> Option<News> {
        self.news.recv_timeout(if waits { Worker::POLL } else { Duration::ZERO }).ok()
    }
}

impl Drop for Loader {
    fn drop(&mut self) {
        self.orders = None;
        _ = self.thread.take().map(JoinHandle::join);
    }
}

/// All in an effect that a count overrides.
#[derive(PartialEq)]
struct Births {
    instances: u32,
    emitters: Vec<(f64, u32, Vec<Burst>, Option<u32>)>,
}

impl Births {
    fn of(effect: &Effect) -> Self {
        let emitters = effect.without_scenery().emitters.into_iter();
        let emitters = emitters.map(|e| (e.rate, e.burst, e.bursts, e.capacity)).collect();
        Self { instances: effect.instances, emitters }
    }
}

struct Worker {
    workshop: Workshop,
    outbox: Sender<News>,
    watch: Watch,
    /// The last good effect, with its source.
    playing: Option<(String, Effect)>,
    /// As they were last read, with their source.
    births: Option<(String, Births)>,
    /// Why the source cannot be read, if it cannot.
    unreadable: Option<String>,
}

impl Worker {
    const POLL: Duration = Duration::from_millis(60);
    /// A broken file may lack a texture that nothing watches, so it is read again this often.
    const POLLS_BETWEEN_RETRIES: u64 = 8;

    /// Runs until the window hangs up.
    fn serve(&mut self, inbox: &Receiver<(Order, UVec2)>) -> Option<()> {
        let (mut order, mut size) = inbox.recv().ok()?;
        self.work(&mut order, size, true)?;
        for poll in 0_u64.. {
            match inbox.recv_timeout(Self::POLL) {
                Ok(first) => {
                    let last = order;
                    (order, size) = inbox.try_iter().last().unwrap_or(first);
                    let is_new = (&order.source, order.count) != (&last.source, last.count);
                    self.work(&mut order, size, is_new)?;
                }
                Err(RecvTimeoutError::Timeout) => {
                    let retries =
                        self.unreadable.is_some() && poll % Self::POLLS_BETWEEN_RETRIES == 0;
                    let complaint = || scene::load(&order.source).err().map(explain);
                    if self.watch.was_saved() || retries && complaint() != self.unreadable {
                        self.work(&mut order, size, true)?;
                    }
                }
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        None
    }

    fn work(&mut self, order: &mut Order, size: UVec2, loads: bool) -> Option<()> {
        self.outbox.send(News::Busy).ok()?;
        if loads {
            match self.load(order, size) {
                Ok(show) => {
                    self.outbox.send(News::Caveat(self.caveat(order.look, size))).ok()?;
                    return self.outbox.send(News::Loaded(order.source.clone(), show.into())).ok();
                }
                Err(error) => self.outbox.send(News::Failed(explain(error))).ok()?,
            }
        }
        // Should there be no room for a rehearsal, the show on stage builds its pipelines itself.
        let playing = self.playing.as_ref().filter(|_| !loads);
        let look = playing.and_then(|(_, effect)| self.rehearse(effect, order.look, size).ok());
        self.outbox.send(News::Caveat(self.caveat(order.look, size))).ok()?;
        self.outbox.send(News::Rehearsed(look.unwrap_or(order.look))).ok()
    }

    fn load(&mut self, order: &mut Order, size: UVec2) -> Result<Show> {
        self.watch = Watch::default();
        self.watch.add(Path::new(&order.source));
        self.unreadable = None;
        let mut effect = scene::load(&order.source)
            .map_err(|error| anyhow::anyhow!(self.unreadable.insert(explain(error)).clone()))?;
        effect.texture_files().into_iter().for_each(|file| self.watch.add(file));
        let births = (order.source.clone(), Births::of(&effect));
        let is_edited =
            self.births.as_ref().is_some_and(|old| old.0 == births.0 && old.1 != births.1);
        self.births = Some(births);
        if order.count.take_if(|_| is_edited).is_some() {
            _ = self.outbox.send(News::Recounted);
        }
        Overrides { count: order.count, ..self.workshop.overrides.clone() }.apply(&mut effect)?;
        if let Some(count) = order.count {
            let trial = self.trial(order.look, size);
            let moment = trial.moment(&effect, Purpose::Picture)?;
            trial.scale(&mut effect, count, &[moment])?;
        }
        // A reload needs few new pipelines, if any, and should be prompt.
        let is_another = self.playing.as_ref().is_some_and(|(source, _)| *source != order.source);
        let look = match self.workshop.understudy {
            Some(_) if is_another => self.rehearse(&effect, order.look, size)?,
            _ => order.look,
        };
        let show = self.stage(&self.workshop.vulkan, effect, look, size)?;
        self.playing = Some((order.source.clone(), show.player.effect().clone()));
        Ok(show)
    }

    fn trial(&self, look: Look, size: UVec2) -> Trial<'_> {
        let Workshop { ref vulkan, seed, tuning, .. } = self.workshop;
        let (precision, options) = (Precision::Half, look.options);
        let settings = Settings {
            size,
            precision,
            seed,
            options,
            tuning,
            count_vertices: false,
            ..Settings::default()
        };
        Trial { gpu: vulkan.gpu(), settings }
    }

    /// Says how much light the last good effect loses in `look`, if there is room to find out.
    fn caveat(&self, look: Look, size: UVec2) -> Option<String> {
        let (_, effect) = self.playing.as_ref().filter(|_| look.forces_quads())?;
        let mut renderer =
            self.trial(look, size).renderer(effect, rehearsed_moment(effect)).ok()?;
        light::caveat(light::lost_by_quads(&mut renderer).ok()??)
    }

    /// Stages a show only for the pipelines that it leaves in a cache. Returns the look it settled on.
    fn rehearse(&self, effect: &Effect, look: Look, size: UVec2) -> Result<Look> {
        let understudy =
            self.workshop.understudy.as_ref().map(|it| Vulkan::new(Gpu::new(it)?)).transpose()?;
        let vulkan = understudy.as_ref().unwrap_or(&self.workshop.vulkan);
        Ok(self.stage(vulkan, effect.clone(), look, size)?.look)
    }

    fn stage(&self, vulkan: &Vulkan, effect: Effect, look: Look, size: UVec2) -> Result<Show> {
        let Workshop { window_format, seed, tuning, .. } = &self.workshop;
        let mut show = Show::new(vulkan, *window_format, effect, look, *seed, *tuning)?;
        show.warm_up(size)?;
        if show.has_outgrown_eight_bits() {
            show.dress(Look { chose_quads: true, ..look })?;
            show.warm_up(size)?;
        }
        Ok(show)
    }
}
