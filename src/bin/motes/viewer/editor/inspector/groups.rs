//! Values that hold others: tables, kinds and lists.

use egui::{DragValue, Id, Ui};
use serde_json::json;

use super::{
    Inspector,
    rows::{SIGN_WIDTH, Slot, cell, choose, menu, set, sign, text_field},
};
use crate::viewer::{
    document::{
        Page,
        form::{Form, Kind},
        free_name,
        tree::{self, Tree},
    },
    editor::rounded,
    theme::{Named, faint},
};

/// A longer list shows so many of its items at a time.
const ITEMS_SHOWN: usize = 24;

impl Inspector<'_> {
    fn memory(&self, what: &str) -> Id {
        Id::new((self.page, &self.path, what))
    }

    /// Opens and closes a table, which starts open if it has a page to itself or says anything.
    pub fn fold(&mut self, ui: &mut Ui, slot: Slot, value: &Tree) -> bool {
        let is_used = value != slot.default || matches!(self.page, Page::Key(_));
        let id = self.memory("is open");
        let mut is_open = ui.data_mut(|data| *data.get_temp_mut_or(id, is_used));
        is_open ^= sign(ui, if is_open { "⏷" } else { "⏵" }, false).named(&self.path).clicked();
        ui.data_mut(|data| data.insert_temp(id, is_open));
        false
    }

    pub fn is_unfolded(&self, ui: &Ui) -> bool {
        ui.data(|data| data.get_temp(self.memory("is open"))).unwrap_or(true)
    }

    fn kinds_menu(&self, ui: &mut Ui, kinds: &[Kind], present: &str) -> Option<Tree> {
        let parent = self.other_emitters().next().filter(|_| self.path == "spawn_on");
        let seed = |kind: &Kind| {
            parent.map_or_else(|| kind.seed(), |parent| json!({ &kind.name: parent }))
        };
        choose(
            ui,
            present,
            kinds.iter().map(|kind| (kind.name.as_str(), kind.about.as_str(), seed(kind))),
        )
    }

    /// Another kind keeps the keys that the two have in common.
    pub fn kind(&mut self, ui: &mut Ui, kinds: &[Kind], value: &mut Tree) -> bool {
        let old = Kind::of(kinds, value);
        let present = old.as_ref().map_or("none", |(kind, _)| &kind.name);
        let mut new = menu(ui, self.path.clone(), &present.replace('_', " "), |ui| {
            self.kinds_menu(ui, kinds, present)
        });
        if let (Some((old, kept)), Some(new)) = (&old, &mut new)
            && let Some((kind, mut content)) = Kind::of(kinds, new)
        {
            for key in kind.keys().iter().filter(|key| !kept[&key.name].is_null()) {
                if kept[&key.name].is_number() == key.default.is_number() {
                    content[&key.name] = kept[&key.name].clone();
                }
            }
            match (&old.content, &kind.content) {
                (Some(Form::Text), Some(Form::Text)) => kind.fill(new, kept.clone()),
                (_, Some(_)) => kind.fill(new, content),
                _ => {}
            }
        }
        set(value, new)
    }

    pub fn content(&mut self, ui: &mut Ui, slot: Slot, kinds: &[Kind], value: &mut Tree) -> bool {
        let Some((kind, mut content)) = Kind::of(kinds, value) else { return false };
        let has_changed = match &kind.content {
            Some(Form::Table(keys)) => self.keys(ui, keys, &mut content),
            Some(form) => self.entry(
                ui,
                Slot { about: &kind.about, ..slot.part(&kind.name, form) },
                &mut content,
            ),
            None => false,
        };
        if has_changed {
            kind.fill(value, content);
        }
        has_changed
    }

    pub fn either(&mut self, ui: &mut Ui, slot: Slot, forms: &[Form], value: &mut Tree) -> bool {
        let index = forms.iter().position(|form| form.fits(value)).unwrap_or(0);
        let room = ui.available_width() - SIGN_WIDTH - 3.0;
        let has_changed =
            cell(ui, room, |ui| self.head(ui, Slot { form: &forms[index], ..slot }, value));
        let other =
            sign(ui, "🔃", false).on_hover_text("Give it in another way").named(self.name("other"));
        set(value, other.clicked().then(|| forms[(index + 1) % forms.len()].seed())) || has_changed
    }

    pub fn add_item(&mut self, ui: &mut Ui, item: &Form, list: &mut Tree) -> bool {
        let new = match item {
            Form::Kinds(kinds) => {
                let menu = ui.menu_button("+ add", |ui| self.kinds_menu(ui, kinds, ""));
                menu.response.named(&self.path);
                menu.inner.flatten()
            }
            _ => ui
                .button("+ add")
                .named(&self.path)
                .clicked()
                .then(|| following(tree::items(list).last(), item)),
        };
        let items = tree::items(list).iter().cloned();
        let longer = new.map(|new| Vec::from_iter(items.chain([new])));
        set(list, longer)
    }

    pub fn items(&mut self, ui: &mut Ui, slot: Slot, list: &mut Tree) -> bool {
        let (count, id) = (tree::items(list).len(), self.memory("first"));
        let mut first =
            ui.data(|data| data.get_temp(id)).unwrap_or(0).min(count.saturating_sub(ITEMS_SHOWN));
        if count > ITEMS_SHOWN {
            ui.horizontal(|ui| {
                ui.add_space(self.indent());
                ui.label(faint(format!("{ITEMS_SHOWN} of {count}, from")));
                ui.add(DragValue::new(&mut first).range(0..=count - ITEMS_SHOWN));
            });
            ui.data_mut(|data| data.insert_temp(id, first));
        }
        let mut edit = None;
        for (index, item) in tree::items(list).iter().enumerate().skip(first).take(ITEMS_SHOWN) {
            let mut item = item.clone();
            if self.entry(ui, Slot { name: &index.to_string(), ..slot }, &mut item) {
                edit = Some((index, item));
            }
        }
        let Some((index, item)) = edit else { return false };
        let mut items = tree::items(list).to_vec();
        items.splice(index..=index, Some(item).filter(|item| !item.is_null()));
        set(list, Some(items))
    }

    pub fn add_entry(&mut self, ui: &mut Ui, item: &Form, table: &mut Tree) -> bool {
        let choices = match item {
            Form::Value => vec![
                ("amount", json!(1.0)),
                ("vector", json!([0.0, 0.0, 0.0])),
                ("tint", json!("#ffffff")),
            ],
            _ => vec![("entry", item.seed())],
        };
        let choices = choices.into_iter().map(|(name, value)| (name, "", json!([name, value])));
        let menu = ui.menu_button("+ add", |ui| choose(ui, "", choices));
        menu.response.named(&self.path);
        let Some(mut chosen) = menu.inner.flatten() else { return false };
        let name = free_name(chosen[0].as_str().unwrap_or_default(), |name| !table[name].is_null());
        tree::put(table, &name, chosen[1].take());
        true
    }

    /// Their labels are fields, in which they are renamed.
    pub fn entries(&mut self, ui: &mut Ui, slot: Slot, table: &mut Tree) -> bool {
        let mut has_changed = false;
        for (name, mut value) in table.as_object().cloned().unwrap_or_default() {
            let mut renamed = None;
            let is_edited =
                self.labelled(ui, Slot { name: &name, ..slot }, &mut value, |this, ui, _, _| {
                    renamed = text_field(ui, this.name("label"), &name);
                    false
                });
            let renamed = renamed.filter(|new| !new.is_empty() && table[new].is_null());
            if is_edited || renamed.is_some() {
                tree::put(table, &name, Tree::Null);
                tree::put(table, &renamed.unwrap_or(name), value);
                has_changed = true;
            }
        }
        has_changed
    }
}

/// An item to go after `last`: its like, and a little later if it has a time.
fn following(last: Option<&Tree>, form: &Form) -> Tree {
    let mut item = last.cloned().unwrap_or_else(|| form.seed());
    if last.is_some()
        && matches!(form, Form::Table(keys) if keys.iter().any(|key| key.name == "time"))
    {
        let time = item["time"].as_f64().unwrap_or_default();
        tree::put(&mut item, "time", rounded(time + 0.5, 1e-6).into());
    }
    item
}
