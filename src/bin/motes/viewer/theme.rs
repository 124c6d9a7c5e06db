//! The interface's colours and type, and the names of its widgets.

use egui::{
    Color32, Context, FontId, Response, RichText, Shadow, Stroke, TextStyle, Theme, accesskit, vec2,
};

pub const BACKDROP: Color32 = Color32::from_rgb(24, 26, 32);
pub const WELL: Color32 = Color32::from_rgb(19, 20, 25);
pub const LINE: Color32 = Color32::from_rgb(50, 54, 64);
pub const ACCENT: Color32 = Color32::from_rgb(255, 176, 84);
pub const TEXT: Color32 = Color32::from_rgb(205, 209, 218);
pub const FAINT: Color32 = Color32::from_rgb(128, 134, 148);
/// Of X, Y and Z.
pub const AXES: [Color32; 3] = [
    Color32::from_rgb(240, 96, 96),
    Color32::from_rgb(130, 214, 100),
    Color32::from_rgb(96, 156, 255),
];

pub fn style(context: &Context) {
    // A slow frame must not turn a click into a long press.
    context.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
    context.set_theme(Theme::Dark);
    context.global_style_mut(|style| {
        style.text_styles.extend([
            (TextStyle::Body, FontId::proportional(13.0)),
            (TextStyle::Button, FontId::proportional(13.0)),
            (TextStyle::Small, FontId::proportional(11.0)),
            (TextStyle::Monospace, FontId::monospace(11.5)),
        ]);
        style.spacing.item_spacing = vec2(6.0, 4.0);
        style.spacing.button_padding = vec2(6.0, 2.0);
        style.spacing.combo_height = 480.0;
        style.interaction.selectable_labels = false;
        let visuals = &mut style.visuals;
        (visuals.window_fill, visuals.extreme_bg_color) = (BACKDROP, WELL);
        (visuals.popup_shadow, visuals.slider_trailing_fill) = (Shadow::NONE, true);
        visuals.selection.bg_fill = Color32::from_rgb(122, 78, 30);
        visuals.selection.stroke = Stroke::new(1.0, Color32::from_rgb(255, 226, 190));
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke.color = LINE;
        (widgets.noninteractive.fg_stroke.color, widgets.inactive.fg_stroke.color) = (TEXT, TEXT);
        widgets.inactive.bg_fill = Color32::from_rgb(48, 52, 62);
        widgets.inactive.weak_bg_fill = widgets.inactive.bg_fill;
    });
}

pub fn faint(text: impl Into<String>) -> RichText {
    RichText::new(text).color(FAINT)
}

/// For the heading of a group.
pub fn caption(text: impl Into<String>) -> RichText {
    faint(text).small().extra_letter_spacing(1.0)
}

pub trait Named {
    /// Gives a widget the name by which a script finds it in the accessibility tree, if there is one.
    fn named(self, name: impl AsRef<str>) -> Self;
}

impl Named for Response {
    fn named(self, name: impl AsRef<str>) -> Self {
        if self.enabled() {
            self.ctx.accesskit_node_builder(self.id, |node| {
                let [x0, y0, x1, y1] =
                    [self.rect.left(), self.rect.top(), self.rect.right(), self.rect.bottom()]
                        .map(f64::from);
                node.set_bounds(accesskit::Rect { x0, y0, x1, y1 });
                node.set_author_id(name.as_ref());
            });
        }
        self
    }
}

/// The widgets of a frame that have names, with their places in points.
pub fn named_widgets(
    frame: &egui::PlatformOutput,
) -> impl Iterator<Item = (&str, accesskit::Rect)> {
    let nodes = frame.accesskit_update.iter().flat_map(|update| &update.nodes);
    nodes.filter_map(|(_, node)| node.author_id().zip(node.bounds()))
}
