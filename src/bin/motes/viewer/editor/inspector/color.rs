//! A colour: a swatch that opens a picker, and its numbers. It stays in the notation that it has.

use egui::{
    Ui,
    color_picker::{Alpha, color_edit_button_hsva},
    ecolor::Hsva,
};
use motes::{
    effect::{Value, srgb},
    glam::Vec4,
};

use super::{
    Inspector,
    rows::{ROW_HEIGHT, Slot, set, text_field},
};
use crate::viewer::{
    document::tree::{self, Tree},
    editor::rounded,
    theme::Named,
};

/// In linear light. What is no colour is white.
pub fn read(color: &Tree) -> Vec4 {
    match tree::literal(color).parse() {
        Ok(Value::Vec4(color)) => color,
        Ok(Value::Vec3(light)) => light.extend(1.0),
        _ => Vec4::ONE,
    }
}

/// In the notation of `like`.
pub fn write(color: Vec4, like: &Tree) -> Tree {
    let channels = if color.w < 1.0 || like.get(3).is_some() { 4 } else { 3 };
    if like.as_str().is_some_and(|text| text.contains('#')) && color.max_element() <= 1.0 {
        let codes = color.truncate().map(srgb::encode).extend(color.w).to_array();
        let digits =
            codes[..channels].iter().map(|code| format!("{:02x}", (code * 255.0).round() as u8));
        return format!("#{}", String::from_iter(digits)).into();
    }
    color.to_array()[..channels].iter().map(|&channel| rounded(channel.into(), 1e-3)).collect()
}

impl Inspector<'_> {
    pub fn color(&mut self, ui: &mut Ui, slot: Slot, value: &mut Tree) -> bool {
        let color = read(value);
        // The picker has no light beyond white, so a brighter colour keeps its brightness apart.
        let gain = color.truncate().max_element().max(1.0);
        let light = color.truncate() / gain;
        // A grey has no hue, so the picker's own is kept for as long as it gives this value.
        let id = ui.id().with("picker");
        let known =
            ui.data(|data| data.get_temp::<(Tree, Hsva, f32)>(id)).filter(|(of, ..)| of == value);
        let fresh = (Hsva::from_rgba_unmultiplied(light.x, light.y, light.z, color.w), gain);
        let (mut picked, gain) = known.map_or(fresh, |(_, picked, gain)| (picked, gain));
        let before = picked;
        ui.spacing_mut().interact_size = [26.0, ROW_HEIGHT].into();
        color_edit_button_hsva(ui, &mut picked, Alpha::OnlyBlend).named(&self.path);
        let has_changed = picked != before;
        if has_changed {
            let color = Vec4::from(picked.to_rgba_unmultiplied());
            *value = write((color * gain).with_w(color.w), value);
            ui.data_mut(|data| data.insert_temp(id, (value.clone(), picked, gain)));
        }
        let is_edited = match value.as_str() {
            Some(code) => {
                let typed = text_field(ui, self.name("code"), code);
                set(value, typed)
            }
            None => self.vector(ui, slot, 3, value),
        };
        has_changed || is_edited
    }
}
