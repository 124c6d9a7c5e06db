//! What the loading thread does about each order and each saved file.

use std::{
    fs,
    path::PathBuf,
    sync::{
        Arc,
        mpsc::{Receiver, RecvTimeoutError, Sender},
    },
    time::Duration,
};

use anyhow::{Result, anyhow};
use motes::{
    Effect, Loader,
    effect::{EffectError, Reach},
    glam::UVec2,
};
use notify_debouncer_mini::notify;

use super::{
    Arrival, Change, Draft, Message, News, Order, Reading, Staging,
    edits::{self, Overridable},
    watch::Watch,
};
use crate::{
    output, scene,
    viewer::{explain, show::Look},
};

/// What the window has last been given.
struct Playing {
    opening: u32,
    effect: Effect,
    /// What its code files held.
    code: Vec<Vec<u8>>,
    look: Look,
    loader: Loader,
}

pub struct Worker {
    playing: Option<Playing>,
    /// As it was last read, unless a file has changed since. An edit takes its textures and its code.
    known: Option<Arc<Reading>>,
    /// Counts the times that the files have been read afresh.
    edition: u32,
    /// As it was last read.
    overridable: Option<Overridable>,
    /// Why the source cannot be read, if that may be for want of a file that nothing watches.
    unreadable: Option<String>,
    watch: Option<Watch>,
    outbox: Sender<News>,
    /// Last, since it keeps the device alive.
    staging: Staging,
}

fn warn_unwatched(error: &notify::Error) {
    output::remark(format_args!("warning: saved files may not be reloaded: {error}"));
}

fn files_of(effect: &Effect) -> Vec<PathBuf> {
    let data =
        [effect.texture_files(), effect.mesh_files(), effect.shape_files(), effect.field_files()]
            .concat();
    data.into_iter().map(PathBuf::from).chain(effect.code_files()).collect()
}

impl Worker {
    /// An unreadable source is tried again this often.
    const RETRY: Duration = Duration::from_millis(500);

    pub fn new(staging: Staging, outbox: Sender<News>, saves: Sender<Message>) -> Self {
        let watch = Watch::new(move || _ = saves.send(Message::Saved)).inspect_err(warn_unwatched);
        let watch = watch.ok();
        Self {
            playing: None,
            known: None,
            edition: 0,
            overridable: None,
            unreadable: None,
            watch,
            outbox,
            staging,
        }
    }

    /// Runs until the window closes.
    pub fn serve(&mut self, inbox: &Receiver<Message>) {
        let Ok(Message::Order(mut order, mut size)) = inbox.recv() else { return };
        self.work(&mut order, size, true);
        loop {
            let patience = if self.unreadable.is_some() { Self::RETRY } else { Duration::MAX };
            let first = match inbox.recv_timeout(patience) {
                Ok(message) => message,
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => {
                    if self.parse(&order).err().map(explain) == self.unreadable {
                        continue;
                    }
                    Message::Saved
                }
            };
            let (last, mut is_saved) = (order.clone(), false);
            for message in [first].into_iter().chain(inbox.try_iter()) {
                match message {
                    Message::Order(new, new_size) => (order, size) = (new, new_size),
                    Message::Saved => is_saved = true,
                    Message::Quit => return,
                }
            }
            if is_saved || (&order.source, order.opening) != (&last.source, last.opening) {
                self.known = None;
                self.tell([News::Saved]);
            }
            let loads = is_saved || self.needs_loading(&last, &order);
            if loads || order.look != last.look {
                self.work(&mut order, size, loads);
            }
        }
    }

    /// The window itself sets every parameter that an instance can change.
    fn needs_loading(&self, last: &Order, order: &Order) -> bool {
        let names = last.values.keys().chain(order.values.keys());
        let mut changed = names.filter(|&name| last.values.get(name) != order.values.get(name));
        let effect = self.playing.as_ref().map(|playing| &playing.effect);
        (&order.source, order.count) != (&last.source, last.count)
            || (order.opening, &order.draft) != (last.opening, &last.draft)
            || changed.any(|name| effect.is_some_and(|it| it.reach_of(name) == Reach::Load))
    }

    /// A window that has closed hears nothing.
    fn tell(&self, news: impl IntoIterator<Item = News>) {
        news.into_iter().for_each(|news| _ = self.outbox.send(news));
    }

    fn work(&mut self, order: &mut Order, size: UVec2, loads: bool) {
        self.tell([News::Busy]);
        let loaded = loads.then(|| self.load(order, size)).transpose().unwrap_or_else(|error| {
            self.tell([News::Failed(explain(error))]);
            None
        });
        let outcome = loaded.unwrap_or_else(|| News::LookReady(self.change_look(order.look, size)));
        // Finding a caveat takes a rendering, which an edit cannot wait for.
        if !matches!(outcome, News::Loaded { change: Change::Edit, .. }) {
            let playing = self.playing.as_ref();
            let caveat = playing.and_then(|it| self.staging.caveat(&it.effect, order.look, size));
            self.tell([News::Caveat(caveat)]);
        }
        self.tell([outcome]);
    }

    /// Returns the look that the last good effect settles on.
    fn change_look(&mut self, look: Look, size: UVec2) -> Look {
        let Some(playing) = &mut self.playing else { return look };
        if !playing.look.grants(look) {
            // Should there be no room for this, the show in the window builds its pipelines itself.
            playing.look = self.staging.fill_cache(&playing.effect, look, size).unwrap_or(look);
        }
        playing.look
    }

    fn load(&mut self, order: &mut Order, size: UVec2) -> Result<News> {
        let reading = self.read(order)?;
        let mut effect = reading.effect.clone();
        let overridable = Overridable::of(order.opening, &effect);
        let edited = self.overridable.as_ref().map(|earlier| overridable.prevail(earlier, order));
        let defaults = self.overridable.insert(overridable).defaults.clone();
        self.tell(edited.into_iter().flatten().chain(edits::apply(&mut order.values, &mut effect)));
        self.staging.adapt(&mut effect, order.count, order.look, size)?;
        order.draft.iter().for_each(|draft| scene::mute(&mut effect, &draft.hidden));
        let change = match (&self.playing, &order.draft) {
            (Some(playing), Some(_)) if playing.opening == order.opening => Change::Edit,
            (Some(playing), None) if playing.opening == order.opening => Change::Reload,
            _ => Change::Another,
        };
        let arrival = self.make_ready(effect, order, size)?.into();
        Ok(News::Loaded { source: order.source.clone(), change, defaults, reading, arrival })
    }

    fn parse(&self, order: &Order) -> Result<Arc<Reading>> {
        let (effect, warnings) = match (&order.draft, &self.known) {
            (None, _) => scene::load_with_warnings(&order.source)?,
            (Some(Draft { text, path, .. }), None) => {
                Effect::builtin(&order.source).unwrap_or_default().reread(text, path)?
            }
            (Some(Draft { text, path, reading, .. }), Some(known)) => {
                let fresh = reading.clone().filter(|it| it.edition == known.edition);
                return fresh.map_or_else(|| known.reread(text, path), Ok);
            }
        };
        Ok(Arc::new(Reading { effect, warnings, edition: self.edition }))
    }

    /// Also watches all that the effect is read from.
    fn read(&mut self, order: &Order) -> Result<Arc<Reading>> {
        let own =
            Effect::builtin_source(&order.source).is_err().then(|| PathBuf::from(&order.source));
        if self.known.is_none() {
            self.edition += 1;
            // Before it is read, so that no save falls between the two.
            self.watch(|watch| watch.add(own.clone()));
        }
        self.unreadable = None;
        match self.parse(order) {
            Ok(reading) => {
                let files = files_of(&reading.effect);
                if self
                    .known
                    .replace(reading.clone())
                    .is_none_or(|it| files_of(&it.effect) != files)
                {
                    self.watch(|watch| watch.set(files.into_iter().chain(own)));
                }
                Ok(reading)
            }
            Err(error) => {
                let code = error.downcast_ref().map_or(&[][..], EffectError::code_files).to_vec();
                let complaint = explain(error);
                self.unreadable = code.is_empty().then(|| complaint.clone());
                self.watch(|watch| watch.add(code));
                Err(anyhow!(complaint))
            }
        }
    }

    fn watch(&mut self, change: impl FnOnce(&mut Watch) -> notify::Result<()>) {
        self.watch.as_mut().and_then(|watch| change(watch).err()).inspect(warn_unwatched);
    }

    fn make_ready(&mut self, effect: Effect, order: &Order, size: UVec2) -> Result<Arrival> {
        let (staging, mut look) = (&self.staging, order.look);
        let is_another = self.playing.as_ref().is_some_and(|it| it.opening != order.opening);
        let code =
            Vec::from_iter(effect.code_files().iter().filter_map(|file| fs::read(file).ok()));
        let has_new_code = self.playing.as_ref().is_some_and(|it| it.code != code);
        // Any other reload needs few new shaders, if any, and should be prompt.
        if staging.second_device.is_some() && (is_another || has_new_code) {
            look = staging.fill_cache(&effect, look, size)?;
        }
        let suits = |playing: &&mut Playing| {
            let needs = |effect| playing.look.needs(effect, staging.vulkan.gpu());
            !is_another && playing.look.grants(look) && needs(&playing.effect) == needs(&effect)
        };
        if let Some(playing) = self.playing.as_mut().filter(suits) {
            let ready = match staging.vulkan.gpu().info().is_cpu() {
                true => playing.loader.load_without_pipelines(&effect)?,
                false => playing.loader.load_with_scenery(&effect)?,
            };
            (playing.effect, playing.code) = (effect.clone(), code);
            return Ok(Arrival::Effect(effect, ready));
        }
        let show = staging.show(effect.clone(), look, size)?;
        let (opening, loader) = (order.opening, show.motes.loader());
        self.playing = Some(Playing { opening, effect, code, look: show.look, loader });
        Ok(Arrival::Show(show))
    }
}
