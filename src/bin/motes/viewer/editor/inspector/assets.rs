//! Picks a texture, a mesh or another file: among the built-in ones, or in the folders around the effect.

use egui::{
    Button, Color32, FontId, Popup, PopupCloseBehavior, Rect, ScrollArea, Sense, StrokeKind, Ui,
    pos2, vec2,
};
use serde_json::json;

use super::{
    Inspector,
    rows::{ROW_HEIGHT, set},
};
use crate::viewer::{
    document::{
        form::{Asset, is_name},
        is_path,
        tree::Tree,
    },
    editor::listing::Listing,
    theme::{ACCENT, FAINT, Named, TEXT, WELL, caption},
};

const PICTURES: [&str; 13] =
    ["png", "jpg", "jpeg", "tga", "bmp", "tif", "tiff", "webp", "gif", "dds", "ktx2", "hdr", "exr"];
/// In points.
const TILE: f32 = 60.0;
const COLUMNS: f32 = 6.0;

fn suits(asset: &Asset, extension: &str) -> bool {
    if asset.is_picture { PICTURES.contains(&extension) } else { extension != "toml" }
}

impl Inspector<'_> {
    pub fn asset(&mut self, ui: &mut Ui, asset: &Asset, value: &mut Tree) -> bool {
        let present = value.get("file").unwrap_or(value).as_str().unwrap_or_default().to_owned();
        if asset.is_picture && !present.is_empty() {
            let (area, _) = ui.allocate_exact_size(vec2(ROW_HEIGHT, ROW_HEIGHT), Sense::hover());
            self.thumbnail(ui, area, &present);
        }
        let label = if present.is_empty() { "none" } else { &present };
        let button =
            Button::new(label).right_text("⏷").truncate().min_size(vec2(ui.available_width(), 0.0));
        let button = ui.add(button).named(&self.path);
        if button.clicked() {
            Listing::forget(ui.ctx(), button.id);
        }
        let popup = Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let picked = popup.show(|ui| {
            ui.set_width(if asset.is_picture { COLUMNS * (TILE + 4.0) + 8.0 } else { 240.0 });
            let picked = ScrollArea::vertical()
                .max_height(440.0)
                .min_scrolled_height(440.0)
                .show(ui, |ui| self.browse(ui, button.id, asset, &present));
            picked.inner.inspect(|_| ui.close())
        });
        match (picked.and_then(|picked| picked.inner), value.get_mut("file")) {
            (Some(picked), Some(file)) if is_path(&picked) => set(file, Some(picked)),
            (picked, _) => set(value, picked),
        }
    }

    /// How a picture's file is read.
    pub fn file_keys(&mut self, ui: &mut Ui, asset: &Asset, value: &mut Tree) -> bool {
        match value.as_str() {
            // A shape's `file` has those keys beside it.
            Some(path) if is_path(path) && !self.path.ends_with("file") => {
                let mut table = json!({ "file": path });
                self.keys(ui, &asset.keys, &mut table) && set(value, Some(table))
            }
            _ => value.is_object() && self.keys(ui, &asset.keys, value),
        }
    }

    fn browse(
        &mut self,
        ui: &mut Ui,
        id: egui::Id,
        asset: &Asset,
        present: &str,
    ) -> Option<String> {
        ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
        ui.label(caption("FILES"));
        let listing = Listing::browse(ui, id, self.folder, |extension| suits(asset, extension));
        let path = |name: &String| listing.way_to(name).to_string_lossy().replace('\\', "/");
        let file = self.tiles(ui, asset, present, listing.files.iter().map(path));
        if !asset.names.is_empty() {
            ui.label(caption("BUILT IN"));
        }
        file.or(self.tiles(ui, asset, present, asset.names.iter().cloned()))
    }

    fn tiles(
        &mut self,
        ui: &mut Ui,
        asset: &Asset,
        present: &str,
        all: impl Iterator<Item = String>,
    ) -> Option<String> {
        let mut tile = |ui: &mut Ui, source: &str| {
            let (name, is_present) =
                (source.rsplit('/').next().unwrap_or(source), is_name(present, source));
            if !asset.is_picture {
                return ui.selectable_label(is_present, name);
            }
            let (area, tile) = ui.allocate_exact_size(vec2(TILE, TILE + 14.0), Sense::click());
            if ui.is_rect_visible(area) {
                let picture = area.with_max_y(area.top() + TILE);
                self.thumbnail(ui, picture, source);
                let color = if is_present {
                    ACCENT
                } else if tile.hovered() {
                    TEXT
                } else {
                    FAINT
                };
                ui.painter().rect_stroke(
                    picture,
                    0.0,
                    (f32::from(color != FAINT), color),
                    StrokeKind::Inside,
                );
                // A long name keeps its start.
                let name =
                    ui.painter().layout_no_wrap(name.into(), FontId::proportional(11.0), color);
                let margin = vec2(0.5 * (TILE - name.size().x).max(0.0), -name.size().y);
                ui.painter_at(area).galley(area.left_bottom() + margin, name, color);
            }
            tile
        };
        ui.horizontal_wrapped(|ui| {
            all.filter(|source| tile(ui, source).named(format!("choice {source}")).clicked()).last()
        })
        .inner
    }

    fn thumbnail(&mut self, ui: &Ui, area: Rect, texture: &str) {
        match self.thumbnails.get(ui.ctx(), texture, self.folder) {
            Some(id) => ui.painter().image(
                id,
                area,
                Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
                Color32::WHITE,
            ),
            None => ui.painter().rect_filled(area, 0.0, WELL),
        };
    }
}
