//! Edits that reach beyond one value: lists, and the names by which things refer to each other.

use std::{collections::BTreeSet, sync::LazyLock};

use anyhow::{Result, ensure};

use super::{
    Document, Page, parse,
    tree::{self, Tree, name_of},
};

/// Emitters and lights to start from, and the scene of a new effect.
pub static PRESETS: LazyLock<Tree> =
    LazyLock::new(|| parse(include_str!("presets.toml")).expect("the tests add every preset"));

/// `name` if it is free, or else the first of `name_2`, `name_3` and so on that is.
pub fn free_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = name.rsplit_once('_').filter(|(_, number)| number.parse::<u32>().is_ok());
    let stem = numbered.map_or(name, |(stem, _)| stem);
    let others = (2..).map(|number| format!("{stem}_{number}"));
    [name.to_owned()].into_iter().chain(others).find(|name| !is_taken(name)).unwrap_or_default()
}

fn parent_of(emitter: &Tree) -> Option<&str> {
    emitter["spawn_on"].as_object()?.values().next()?.as_str()
}

fn children_of<'a>(
    root: &'a mut Tree,
    name: Option<&'a str>,
) -> impl Iterator<Item = &'a mut Tree> {
    let emitters = root.get_mut("emitter").and_then(Tree::as_array_mut).into_iter().flatten();
    emitters.filter(move |emitter| name.is_some() && parent_of(emitter) == name)
}

/// Puts `new` in the place of an emitter. If that renames it, its sub-emitters follow.
fn replace_emitter(root: &mut Tree, index: usize, new: Tree) -> Result<()> {
    let old = std::mem::replace(&mut root["emitter"][index], new.clone());
    if name_of(&old) == name_of(&new) {
        return Ok(());
    }
    if let Some(name) = name_of(&new) {
        let namesakes = tree::items(&root["emitter"]).iter().filter(|it| name_of(it) == Some(name));
        ensure!(namesakes.count() == 1, "another emitter is called `{name}`");
    }
    for child in children_of(root, name_of(&old)) {
        ensure!(name_of(&new).is_some(), "an emitter that has sub-emitters needs a name");
        tree::for_each_leaf(&mut child["spawn_on"], &mut |parent| *parent = new["name"].clone());
    }
    Ok(())
}

/// The keys that name a parameter follow it to a new name, and take its value when it goes.
fn replace_parameters(root: &mut Tree, new: Tree) {
    let old = root["parameters"].clone();
    let entries = |table: &Tree| table.as_object().cloned().unwrap_or_default().into_iter();
    let gained = entries(&new).find(|(name, _)| old.get(name).is_none());
    for (name, value) in entries(&old).filter(|(name, _)| new.get(name).is_none()) {
        let heir = gained.as_ref().map_or(value, |(name, _)| format!("${name}").into());
        tree::for_each_leaf(root, &mut |leaf| {
            if tree::reference(leaf) == Some(&name) {
                *leaf = heir.clone();
            }
        });
    }
    tree::put(root, "parameters", new);
}

impl Page {
    /// Gives this page of `root` another value.
    pub fn replace(self, root: &mut Tree, new: Tree) -> Result<()> {
        match self {
            Self::Item("emitter", index) => replace_emitter(root, index, new)?,
            Self::Item(list, index) => root[list][index] = new,
            Self::Key("parameters") => replace_parameters(root, new),
            Self::Key(key) => tree::put(root, key, new),
        }
        Ok(())
    }
}

impl Document {
    pub fn items(&self, list: &str) -> &[Tree] {
        tree::items(&self.tree[list])
    }

    /// Adds an emitter or a light at the end. The first emitter of all brings a camera to see it by.
    pub fn add(&mut self, list: &'static str, item: Tree) -> Result<()> {
        if self.tree.as_object().is_some_and(|root| root.is_empty()) {
            for key in ["post", "camera"] {
                self.edit(|root| Page::Key(key).replace(root, PRESETS[key].clone()))?;
            }
        }
        self.insert(list, self.items(list).len(), item)
    }

    pub fn duplicate(&mut self, list: &'static str, index: usize) -> Result<()> {
        self.insert(list, index + 1, self.items(list)[index].clone())
    }

    fn insert(&mut self, list: &'static str, index: usize, mut item: Tree) -> Result<()> {
        let mut items = self.items(list).to_vec();
        if let Some(name) = name_of(&item) {
            item["name"] =
                free_name(name, |name| items.iter().any(|it| name_of(it) == Some(name))).into();
        }
        items.insert(index, item);
        self.edit(|root| Page::Key(list).replace(root, items.into()))?;
        if list == "emitter" {
            self.move_marks(|mark| Some(mark + usize::from(mark >= index)));
        }
        self.turn_to(Page::Item(list, index));
        Ok(())
    }

    /// The sub-emitters of an emitter that goes become ordinary ones.
    pub fn delete(&mut self, list: &'static str, index: usize) -> Result<()> {
        let mut items = self.items(list).to_vec();
        let (gone, left) = (items.remove(index), items.len());
        self.edit(|root| {
            tree::put(root, list, if left == 0 { Tree::Null } else { items.into() });
            let orphans = children_of(root, name_of(&gone).filter(|_| list == "emitter"));
            orphans.for_each(|orphan| tree::put(orphan, "spawn_on", Tree::Null));
            Ok(())
        })?;
        if list == "emitter" {
            self.move_marks(|mark| (mark != index).then(|| mark - usize::from(mark > index)));
        }
        self.turn_to(Page::Item(list, index.min(left.saturating_sub(1))));
        Ok(())
    }

    pub(super) fn move_marks(&mut self, place: impl Fn(usize) -> Option<usize>) {
        for marks in [&mut self.state.muted, &mut self.state.soloed] {
            *marks = marks.iter().filter_map(|&mark| place(mark)).collect();
        }
    }

    pub fn is_muted(&self, emitter: usize) -> bool {
        self.state.muted.contains(&emitter)
    }

    pub fn is_soloed(&self, emitter: usize) -> bool {
        self.state.soloed.contains(&emitter)
    }

    pub fn toggle_mute(&mut self, emitter: usize) {
        self.begin_edit();
        self.state.muted = &self.state.muted ^ &[emitter].into();
    }

    pub fn toggle_solo(&mut self, emitter: usize) {
        self.begin_edit();
        self.state.soloed = &self.state.soloed ^ &[emitter].into();
    }

    /// Solo prevails over mute.
    pub fn is_hidden(&self, emitter: usize) -> bool {
        if self.state.soloed.is_empty() { self.is_muted(emitter) } else { !self.is_soloed(emitter) }
    }

    pub fn hidden(&self) -> BTreeSet<usize> {
        (0..self.items("emitter").len()).filter(|&emitter| self.is_hidden(emitter)).collect()
    }
}
