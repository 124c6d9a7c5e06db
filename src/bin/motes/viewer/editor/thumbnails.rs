//! Small pictures of textures, made on a thread of their own as they come into view.

use std::{
    collections::HashMap,
    path::Path,
    sync::mpsc::{self, Receiver, Sender},
    thread,
};

use egui::{Color32, ColorImage, Context, Rgba, TextureHandle, TextureId, TextureOptions};
use motes::{
    effect::{ImageFile, Texture},
    glam::{UVec2, Vec2, Vec4, vec2},
};

use crate::viewer::document::is_path;

/// In pixels.
const EDGE: usize = 64;
/// The interface's renderer holds 1,024 textures at most.
const MOST: usize = 512;

pub struct Thumbnails {
    /// By a built-in name, or a path. `None` until it is made, and if it cannot be.
    known: HashMap<String, Option<TextureHandle>>,
    wanted: Sender<String>,
    made: Receiver<(String, ColorImage)>,
}

/// As in an effect, a bare word is never a file.
impl Default for Thumbnails {
    fn default() -> Self {
        let ((wanted, inbox), (outbox, made)) = (mpsc::channel::<String>(), mpsc::channel());
        thread::spawn(move || {
            let mut made =
                inbox.into_iter().filter_map(|source| Some((source.clone(), paint(&source)?)));
            made.try_for_each(|thumbnail| outbox.send(thumbnail))
        });
        Self { known: HashMap::new(), wanted, made }
    }
}

impl Thumbnails {
    /// Of a texture as an effect in `folder` names it.
    pub fn get(&mut self, context: &Context, texture: &str, folder: &Path) -> Option<TextureId> {
        if self.known.len() > MOST {
            self.forget_files();
        }
        for (source, image) in self.made.try_iter() {
            let handle = context.load_texture(&source, image, TextureOptions::LINEAR);
            self.known.insert(source, Some(handle));
        }
        let path = || folder.join(texture.replace('\\', "/")).to_string_lossy().into();
        let source = if is_path(texture) { path() } else { texture.to_owned() };
        let known = self.known.entry(source).or_insert_with_key(|source| {
            _ = self.wanted.send(source.clone());
            None
        });
        known.as_ref().map(TextureHandle::id)
    }

    pub fn forget_files(&mut self) {
        self.known.retain(|source, _| !is_path(source));
    }
}

/// The picture, or an early frame of a built-in sheet, fitted into a square.
fn paint(source: &str) -> Option<ColorImage> {
    const TAPS: usize = 3;
    let texture = match is_path(source) {
        true => Texture::File(ImageFile::new(source)),
        false => serde_json::from_value(source.into()).ok()?,
    };
    let grid = if let Texture::Generated(sheet) = texture { sheet.grid() } else { UVec2::ONE };
    let image = texture.load().ok()?;
    let cell = UVec2::new(image.width(), image.height()) / grid;
    let corner = cell * UVec2::new(0, grid.y / 3);
    let tap = |x: usize, y: usize| {
        let share = (vec2(x as f32, y as f32) + 0.5) / (EDGE * TAPS) as f32 - 0.5;
        let at = share * cell.max_element() as f32 + 0.5 * cell.as_vec2();
        if at.cmplt(Vec2::ZERO).any() || at.cmpge(cell.as_vec2()).any() {
            return Vec4::ZERO;
        }
        let texel = corner + at.as_uvec2();
        let pixel = image.pixel(texel.x, texel.y);
        (pixel * pixel.w).with_w(pixel.w)
    };
    let pixel = |index: usize| {
        let (x, y) = (index % EDGE * TAPS, index / EDGE * TAPS);
        let sum: Vec4 = (0..TAPS * TAPS).map(|i| tap(x + i % TAPS, y + i / TAPS)).sum();
        let mean = sum / (TAPS * TAPS) as f32;
        let shown = mean + (1.0 - mean.w) * 0.008;
        Color32::from(Rgba::from_rgb(shown.x, shown.y, shown.z))
    };
    Some(ColorImage::new([EDGE; 2], (0..EDGE * EDGE).map(pixel).collect()))
}
