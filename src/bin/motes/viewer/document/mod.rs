//! An effect's file as it is being edited: its text, and all that it has been. No interface here.

mod disk;
mod emitters;
pub mod form;
mod layout;
mod merge;
mod paths;
mod rewrite;
#[cfg(test)]
mod tests;
pub mod tree;

use std::{
    collections::{BTreeSet, VecDeque},
    path::PathBuf,
    sync::Arc,
};

use anyhow::{Context, Result};

use self::tree::Tree;
pub use self::{
    disk::{Clash, Synced},
    emitters::{PRESETS, free_name},
    paths::{folder_of, is_path},
    rewrite::parse,
};

/// What the inspector shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Page {
    /// One of a top-level list.
    Item(&'static str, usize),
    /// A top-level key.
    Key(&'static str),
}

/// All that undoing brings back.
#[derive(Clone, Debug, PartialEq)]
struct State {
    text: Arc<str>,
    page: Page,
    /// Emitters, by index. Neither is saved.
    muted: BTreeSet<usize>,
    soloed: BTreeSet<usize>,
}

pub struct Document {
    /// Where it is saved. Its paths are relative to this, even if it is not there yet.
    pub path: PathBuf,
    /// The name of the built-in effect that it is, until it has been saved.
    pub builtin: Option<String>,
    pub clash: Option<Clash>,
    state: State,
    /// Null if the text is not TOML.
    tree: Tree,
    /// What the file held when it was last read or written.
    saved: Arc<str>,
    is_on_disk: bool,
    is_touched: bool,
    past: VecDeque<State>,
    future: Vec<State>,
    /// Whether further edits belong to the last step.
    is_in_step: bool,
}

impl Document {
    /// The oldest steps are forgotten once their texts come to more than this.
    const HISTORY_BYTES: usize = 256 << 20;

    fn new(path: PathBuf, text: &str) -> Self {
        let (muted, soloed, past, future) = Default::default();
        let saved = Arc::<str>::from(text);
        Self {
            path,
            builtin: None,
            clash: None,
            state: State { text: saved.clone(), page: Page::Item("emitter", 0), muted, soloed },
            tree: parse(text).unwrap_or_default(),
            saved,
            is_on_disk: false,
            is_touched: false,
            past,
            future,
            is_in_step: false,
        }
    }

    pub fn text(&self) -> &Arc<str> {
        &self.state.text
    }

    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    pub fn is_unsaved(&self) -> bool {
        self.state.text != self.saved
    }

    pub fn is_on_disk(&self) -> bool {
        self.is_on_disk
    }

    /// Whether the editor has done anything to it. Until then, the file says all.
    pub fn is_touched(&self) -> bool {
        self.is_touched
    }

    pub fn page(&self) -> Page {
        self.state.page
    }

    pub fn turn_to(&mut self, page: Page) {
        self.state.page = page;
    }

    /// Null where the file does not state it.
    pub fn on_page(&self) -> &Tree {
        match self.page() {
            Page::Item(list, index) => &self.tree[list][index],
            Page::Key(key) => &self.tree[key],
        }
    }

    /// Changes values. All edits up to the next [`end_step`](Self::end_step) are undone together.
    pub fn edit(&mut self, change: impl FnOnce(&mut Tree) -> Result<()>) -> Result<()> {
        self.edit_if(change, |_| Ok(()))
    }

    /// The same, if `judge` accepts the new text.
    pub fn edit_if(
        &mut self,
        change: impl FnOnce(&mut Tree) -> Result<()>,
        judge: impl FnOnce(&Arc<str>) -> Result<()>,
    ) -> Result<()> {
        let mut tree = self.tree.clone();
        tree.as_object().context("the file is not TOML: mend it in a text editor first")?;
        change(&mut tree)?;
        if tree != self.tree {
            let text = rewrite::rewrite(self.text(), &tree)?.into();
            judge(&text)?;
            self.begin_edit();
            (self.state.text, self.tree) = (text, tree);
        }
        Ok(())
    }

    fn begin_edit(&mut self) {
        self.is_touched = true;
        if !std::mem::replace(&mut self.is_in_step, true) {
            self.future.clear();
            self.past.push_back(self.state.clone());
            let mut bytes: usize = self.past.iter().map(|state| state.text.len()).sum();
            while bytes > Self::HISTORY_BYTES
                && let Some(oldest) = self.past.pop_front()
            {
                bytes -= oldest.text.len();
            }
        }
    }

    /// A step that has changed nothing in the end is none.
    pub fn end_step(&mut self) {
        if std::mem::take(&mut self.is_in_step) {
            self.past.pop_back_if(|before| *before == self.state);
        }
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn undo(&mut self) {
        self.end_step();
        if let Some(state) = self.past.pop_back() {
            let undone = self.restore(state);
            self.future.push(undone);
        }
    }

    pub fn redo(&mut self) {
        if let Some(state) = self.future.pop() {
            let redone = self.restore(state);
            self.past.push_back(redone);
        }
    }

    /// Returns the state that it leaves.
    fn restore(&mut self, state: State) -> State {
        (self.tree, self.is_touched) = (parse(&state.text).unwrap_or_default(), true);
        std::mem::replace(&mut self.state, state)
    }
}
