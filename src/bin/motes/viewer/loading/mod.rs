//! A thread that loads effects and builds their pipelines, while the window shows the last good one.

mod edits;
mod reading;
mod staging;
mod watch;
mod worker;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
    sync::{
        Arc,
        mpsc::{self, Receiver, Sender},
    },
    thread::{self, JoinHandle},
    time::Duration,
};

use motes::{Effect, ReadyEffect, effect::Value, glam::UVec2};

use self::worker::Worker;
pub use self::{reading::Reading, staging::Staging};
use super::show::{Look, Show};

/// Parameters' values, by name.
pub type Values = BTreeMap<String, Value>;

/// What the user has asked to see.
#[derive(Clone, Debug, PartialEq)]
pub struct Order {
    /// A built-in name or a path.
    pub source: String,
    /// Counts the effects that have been opened. One keeps its number when it is saved under a new name.
    pub opening: u32,
    /// In place of what the source holds.
    pub draft: Option<Draft>,
    /// In place of the effect's own.
    pub count: Option<u64>,
    /// In place of the effect's defaults.
    pub values: Values,
    pub look: Look,
}

/// An effect as the editor has it.
#[derive(Clone, Debug)]
pub struct Draft {
    pub text: Arc<str>,
    /// Of the file that it is to be.
    pub path: PathBuf,
    /// The emitters that are not to be seen.
    pub hidden: BTreeSet<usize>,
    /// Of the text, if the editor has had to make one.
    pub reading: Option<Arc<Reading>>,
}

impl PartialEq for Draft {
    fn eq(&self, other: &Self) -> bool {
        (&self.text, &self.path, &self.hidden) == (&other.text, &other.path, &other.hidden)
    }
}

/// How an effect that has been loaded stands to the one before.
#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    Another,
    /// The same, from its file.
    Reload,
    /// The same, from the editor.
    Edit,
}

pub enum News {
    /// Some program has saved the effect's file, or one that it names.
    Saved,
    /// The thread has set to work, which ends with `Loaded` or `LookReady`.
    Busy,
    /// An edit to the effect's births has put an end to the count that overrode them.
    Recounted,
    /// An edit has put an end to the value of the parameter with this name.
    Reset(String),
    /// What is wrong with the picture that is about to show, if anything.
    Caveat(Option<String>),
    Failed(String),
    Loaded {
        source: String,
        change: Change,
        defaults: Values,
        reading: Arc<Reading>,
        arrival: Box<Arrival>,
    },
    /// The last good effect can take on this look.
    LookReady(Look),
}

#[expect(clippy::large_enum_variant, reason = "it is boxed, and there is one at a time")]
pub enum Arrival {
    /// In place of the whole show.
    Show(Show),
    /// In place of the show's effect, whose attachments and views suit this one too.
    Effect(Effect, ReadyEffect),
}

enum Message {
    /// With the size of the picture.
    Order(Order, UVec2),
    Saved,
    Quit,
}

pub struct LoadingThread {
    messages: Sender<Message>,
    news: Receiver<News>,
    thread: Option<JoinHandle<()>>,
}

impl LoadingThread {
    pub fn new(staging: Staging) -> Self {
        let ((messages, inbox), (outbox, news)) = (mpsc::channel(), mpsc::channel());
        let saves = messages.clone();
        let thread = thread::spawn(move || Worker::new(staging, outbox, saves).serve(&inbox));
        Self { messages, news, thread: Some(thread) }
    }

    /// `size` is that of the picture, on which the choice of pipelines depends.
    pub fn order(&self, order: Order, size: UVec2) {
        _ = self.messages.send(Message::Order(order, size.max(UVec2::ONE)));
    }

    pub fn news(&self, patience: Duration) -> Option<News> {
        self.news.recv_timeout(patience).ok()
    }
}

impl Drop for LoadingThread {
    fn drop(&mut self) {
        _ = self.messages.send(Message::Quit);
        _ = self.thread.take().map(JoinHandle::join);
    }
}
