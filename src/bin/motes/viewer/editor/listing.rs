//! A folder's contents, and the buttons that lead to other folders.

use std::{
    fs,
    path::{Component, Path, PathBuf},
    sync::Arc,
};

use egui::{Context, Id, Ui};

use crate::viewer::theme::{Named, faint};

/// A folder is read once for as long as the user stays in it.
pub struct Listing {
    /// From the folder where the user started.
    way: PathBuf,
    folders: Vec<String>,
    pub files: Vec<String>,
}

impl Listing {
    fn read(base: &Path, way: PathBuf, suits: impl Fn(&str) -> bool) -> Arc<Self> {
        let entries = fs::read_dir(base.join(&way)).into_iter().flatten().flatten();
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        let mut names = Vec::from_iter(names.filter(|name| !name.starts_with('.')));
        names.sort_by_key(|name| name.to_lowercase());
        let (folders, mut files): (Vec<_>, Vec<_>) =
            names.into_iter().partition(|name| base.join(&way).join(name).is_dir());
        files.retain(|name| name.rsplit_once('.').is_some_and(|it| suits(&it.1.to_lowercase())));
        Arc::new(Self { way, folders, files })
    }

    /// Shows the folder to which the user has come from `base`. It lists the files whose extension `suits`.
    pub fn browse(ui: &mut Ui, id: Id, base: &Path, suits: impl Fn(&str) -> bool) -> Arc<Self> {
        let read = |way| Self::read(base, way, &suits);
        let listing = ui.data(|data| data.get_temp(id)).unwrap_or_else(|| read(PathBuf::new()));
        let place = base.join(&listing.way).canonicalize().unwrap_or_default();
        ui.label(faint(place.to_string_lossy()).small());
        let entered = ui.horizontal_wrapped(|ui| {
            let folders = [".."].into_iter().chain(listing.folders.iter().map(String::as_str));
            let is_clicked = |name: &&str| {
                ui.button(format!("🗀 {name}")).named(format!("folder {name}")).clicked()
            };
            folders.filter(is_clicked).last().map(|name| listing.way_to(name))
        });
        let listing = entered.inner.map_or(listing, read);
        ui.data_mut(|data| data.insert_temp(id, listing.clone()));
        listing
    }

    /// Has the next [`browse`](Self::browse) start from its base again.
    pub fn forget(context: &Context, id: Id) {
        context.data_mut(|data| data.remove::<Arc<Self>>(id));
    }

    /// From the base, to something in this folder.
    pub fn way_to(&self, name: &str) -> PathBuf {
        match (name, self.way.components().next_back()) {
            ("..", Some(Component::Normal(_))) => self.way.parent().unwrap_or(&self.way).into(),
            _ => self.way.join(name),
        }
    }
}
