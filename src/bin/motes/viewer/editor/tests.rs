//! The editor's widgets, laid out with no window.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    ops::Range,
};

use egui::{Context, Event, Modifiers, PointerButton, Pos2, RawInput, Rect, Vec2, pos2, vec2};
use motes::Effect;
use tempfile::TempDir;

use super::{inspector::SECTIONS, *};
use crate::viewer::{
    document::form::{Form, Key, ROOT},
    theme,
};

struct Bench {
    editor: Editor,
    context: Context,
    widgets: BTreeMap<String, Pos2>,
}

impl Bench {
    fn new(source: &str) -> Self {
        let context = Context::default();
        theme::style(&context);
        context.enable_accesskit();
        Self {
            editor: Editor::new(source, Path::new(""), Exporter::default()),
            context,
            widgets: BTreeMap::new(),
        }
    }

    fn with(root: Tree) -> Self {
        let mut bench = Self::new("no such file.toml");
        let fill = |tree: &mut Tree| {
            *tree = root;
            Ok(())
        };
        bench.editor.document.edit(fill).unwrap();
        bench
    }

    /// Of `e.toml`, in a folder that has an empty one called `other`.
    fn on_disk(text: &str) -> (TempDir, Self) {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("other")).unwrap();
        let path = folder.path().join("e.toml");
        fs::write(&path, text).unwrap();
        (folder, Self::new(path.to_str().unwrap()))
    }

    /// The stage is at the left, and a metre is 50 points.
    fn frame(&mut self, events: Vec<Event>) {
        let screen = Rect::from_min_size(Pos2::ZERO, vec2(WIDTH + 800.0, 800.0));
        let lens = Lens { ortho_height: Some(16.0), ..Lens::default() };
        let mut output = self.context.run_ui(
            RawInput { screen_rect: Some(screen), events, ..RawInput::default() },
            |ui| {
                let editor = &mut self.editor;
                let side = Panel::right("editor").exact_size(WIDTH).frame(Frame::NONE);
                side.show(ui, |ui| editor.panels(ui, &Orbit::new(&lens), &mut true));
                editor.overlay(ui, screen.with_max_x(800.0), lens);
                editor.finish(ui);
            },
        );
        output.textures_delta.clear();
        let middle =
            |it: egui::accesskit::Rect| pos2((it.x0 + it.x1) as f32, (it.y0 + it.y1) as f32) / 2.0;
        self.widgets = theme::named_widgets(&output.platform_output)
            .map(|(name, it)| (name.into(), middle(it)))
            .collect();
    }

    /// The names of the widgets on every page.
    fn leaf_through(&mut self, sections: Range<usize>) -> BTreeSet<String> {
        let mut names = BTreeSet::new();
        for key in &*ROOT {
            let items = (0..self.editor.document.items(&key.name).len())
                .map(|index| Page::Item(&key.name, index));
            for page in if let Form::List(_) = key.form {
                items.collect()
            } else {
                vec![Page::Key(&key.name)]
            } {
                for section in
                    sections.clone().take(if key.name == "emitter" { usize::MAX } else { 1 })
                {
                    self.editor.document.turn_to(page);
                    self.editor.section = section;
                    self.frame(Vec::new());
                    names.extend(self.widgets.keys().cloned());
                }
            }
        }
        names
    }

    #[track_caller]
    fn press(&mut self, name: &str, button: PointerButton, by: Vec2) {
        (0..2).for_each(|_| self.frame(Vec::new()));
        let from = *self
            .widgets
            .get(name)
            .unwrap_or_else(|| panic!("no `{name}` in {:?}", self.widgets.keys()));
        self.press_at(from, button, by);
    }

    fn press_at(&mut self, from: Pos2, button: PointerButton, by: Vec2) {
        let press = |pos, pressed| Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: Default::default(),
        };
        for event in [
            Event::PointerMoved(from),
            press(from, true),
            Event::PointerMoved(from + by),
            press(from + by, false),
        ] {
            self.frame(vec![event]);
        }
    }

    #[track_caller]
    fn click(&mut self, names: &[&str]) {
        names.iter().for_each(|name| self.press(name, PointerButton::Primary, Vec2::ZERO));
    }

    #[track_caller]
    fn drag(&mut self, name: &str, right: f32, down: f32) {
        self.press(name, PointerButton::Primary, vec2(right, down));
    }

    fn rest(&mut self) {
        (0..3).for_each(|_| self.frame(Vec::new()));
    }

    fn key(&mut self, modifiers: Modifiers, key: egui::Key) {
        let event =
            |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        self.frame(vec![event(true), event(false)]);
        self.rest();
    }

    /// Replaces a field's text, and stays in the field.
    #[track_caller]
    fn write(&mut self, name: &str, text: &str) {
        self.click(&[name]);
        self.key(Modifiers::COMMAND, egui::Key::A);
        self.frame(vec![Event::Text(text.into())]);
    }

    fn saved(&self) -> String {
        fs::read_to_string(&self.editor.document.path).unwrap()
    }

    fn stated(&self, key: &str) -> String {
        tree::literal(&self.editor.document.on_page()[key])
    }
}

/// A value with every key stated. `turn` picks among kinds.
fn full(form: &Form, turn: usize) -> Tree {
    match form {
        Form::Table(keys) => keys.iter().map(|key| (&key.name, full(&key.form, turn))).collect(),
        Form::Kinds(kinds) => {
            let kind = &kinds[turn % kinds.len()];
            kind.content.as_ref().map_or(
                kind.seed(),
                |content| json!({ &kind.name: full(content, turn / kinds.len()) }),
            )
        }
        Form::Either(forms) => full(&forms[turn % forms.len()], turn / forms.len()),
        Form::List(item) => json!([full(item, turn)]),
        Form::Range(quantity) => json!({ "min": quantity.seed(), "max": quantity.seed() }),
        Form::Map(item) => json!({ "mine": full(item, turn) }),
        Form::Asset(_) => "no such file.png".into(),
        Form::Unknown => panic!("the schema has a form for which there is no widget"),
        _ => form.seed(),
    }
}

/// Those of tables, and not of kinds, which are choices in a menu.
fn keys_in(schema: &Tree, is_kind: bool, keys: &mut BTreeSet<String>) {
    let own = schema["properties"].as_object().filter(|_| !is_kind);
    keys.extend(own.into_iter().flat_map(|it| it.keys().cloned()));
    for (name, part) in schema.as_object().into_iter().flatten() {
        let parts = part.as_array().map_or(std::slice::from_ref(part), Vec::as_slice);
        parts.iter().for_each(|part| keys_in(part, name == "oneOf", keys));
    }
}

#[test]
fn every_key_in_the_schema_has_a_widget() {
    let value = |key: &Key| match &key.form {
        Form::List(item) => (0..14).map(|turn| full(item, turn)).collect(),
        form => full(form, 0),
    };
    // A section past the last shows all of an emitter's keys at once.
    let names =
        Bench::with(ROOT.iter().map(|key| (&key.name, value(key))).collect()).leaf_through(99..100);
    let widgets = names
        .iter()
        .filter(|name| !name.contains(' ') || name.ends_with(" at") || name.starts_with("add "));
    let shown = BTreeSet::from_iter(widgets.flat_map(|name| name.split(['.', ' '])));
    let schema = Effect::schema().to_value();
    let mut missing = BTreeSet::new();
    keys_in(&schema, false, &mut missing);
    assert!(missing.len() > 100);
    missing.retain(|key| !shown.contains(key.as_str()));
    assert_eq!(missing, BTreeSet::new());

    let bare = Bench::with(json!({ "emitter": [{}] })).leaf_through(0..SECTIONS.len());
    let keys = schema["definitions"]["Emitter"]["properties"].as_object().unwrap();
    for key in keys.keys() {
        assert!(bare.iter().any(|name| name.split('.').next() == Some(key)), "{key}");
    }
}

#[test]
fn looking_changes_nothing() {
    for name in ["explosion", "attractor", "leaves"] {
        let mut bench = Bench::new(name);
        bench.leaf_through(99..100);
        assert!(!bench.editor.document.is_touched(), "{name}");
    }
}

#[test]
fn an_unstated_key_starts_from_its_default_and_a_drag_stops_at_its_limit() {
    let mut bench = Bench::with(json!({ "emitter": [{ "drag": 0.1 }] }));
    bench.click(&["tab movement", "lifetime range"]);
    assert_eq!(bench.stated("lifetime"), "{ min = 1, max = 1 }");
    bench.drag("lifetime.min", 50.0, 0.0);
    assert_eq!(bench.stated("lifetime"), "{ min = 1.5, max = 1.5 }");
    bench.drag("drag", -90.0, 0.0);
    assert_eq!(bench.stated("drag"), "0");
    bench.click(&["forces", "choice vortex", "lifetime remove", "drag remove"]);
    assert_eq!(tree::literal(bench.editor.document.on_page()), "{ forces = [{ vortex = {} }] }");
    bench.click(&["forces.0 remove"]);
    assert_eq!(&**bench.editor.document.text(), "[[emitter]]\n");
}

#[test]
fn curves_and_gradients_gain_move_and_lose_keys() {
    let mut bench =
        Bench::with(json!({ "emitter": [{ "color_over_life": ["#000000", "#ffffff"] }] }));
    bench.click(&["tab look", "alpha_over_life", "choice rise and fall"]);
    bench.drag("alpha_over_life key 0", 0.0, -30.0);
    assert_eq!(bench.stated("alpha_over_life"), "[0.5, 1, 0]");
    bench.press("alpha_over_life key 2", PointerButton::Secondary, Vec2::ZERO);
    bench.drag("alpha_over_life key 1", -400.0, -30.0);
    assert_eq!(bench.stated("alpha_over_life"), "[{ at = 0, value = 0.5 }, { at = 0, value = 1 }]");
    bench.click(&["color_over_life plot"]);
    assert!(bench.stated("color_over_life").contains(r##"{ at = 0.5, value = "#bcbcbc" }"##));
}

#[test]
fn handles_size_shapes_and_move_colliders_and_lights() {
    let emitter = json!({ "shape": "box", "shape_scale": 2.0, "colliders": [{ "sphere": { "position": [4.0, 0.0, 0.0] } }] });
    let mut bench =
        Bench::with(json!({ "emitter": [emitter], "light": [{ "position": [0.0, 1.0, 0.0] }] }));
    bench.drag("handle shape 0 size x", -50.0, 20.0);
    assert_eq!(bench.stated("shape"), "{ box = { size = [2, 1, 1] } }");
    bench.drag("handle colliders 0 radius", 25.0, 0.0);
    bench.drag("handle colliders 0 position y", 30.0, 100.0);
    assert_eq!(bench.stated("colliders"), "[{ sphere = { position = [4, -2, 0], radius = 0.5 } }]");
    bench.click(&["light 0"]);
    bench.drag("handle light position", 50.0, -50.0);
    assert_eq!(bench.stated("position"), "[1, 2, 0]");
}

#[test]
fn a_key_is_tied_to_a_new_parameter_which_has_a_slider() {
    let mut bench = Bench::with(json!({ "emitter": [{ "rate": 10.0 }] }));
    bench.click(&["tab births"]);
    bench.press("rate label", PointerButton::Secondary, Vec2::ZERO);
    bench.click(&["new parameter", "page parameters", "parameters.rate_1 slider"]);
    let effect = Effect::from_toml(bench.editor.document.text(), ".").unwrap();
    assert!(effect.emitters[0].is_bound("rate") && effect.emitters[0].rate == 20.0);
}

#[test]
fn a_number_is_typed_as_people_write_it() {
    let mut bench = Bench::with(json!({ "emitter": [{ "rate": 1.234567 }] }));
    bench.click(&["tab births", "rate"]);
    bench.key(Modifiers::NONE, egui::Key::Enter);
    assert_eq!(bench.stated("rate"), "1.234567");
    for (text, rate) in
        [("2,5", "2.5"), ("5k", "5000"), ("1_000 /s", "1000"), ("many", "1000"), ("inf", "1000")]
    {
        bench.write("rate", text);
        bench.key(Modifiers::NONE, egui::Key::Enter);
        assert_eq!(bench.stated("rate"), rate, "{text}");
    }
    bench.write("rate", "7");
    bench.key(Modifiers::NONE, egui::Key::Escape);
    assert_eq!(bench.stated("rate"), "1000");
}

#[test]
fn what_is_being_typed_outlasts_a_save_a_change_of_tab_and_the_close_button() {
    let (_folder, mut bench) = Bench::on_disk("[[emitter]]\nname = 'a'\nrate = 1\n");
    bench.write("name", "b");
    bench.click(&["tab births"]);
    bench.write("rate", "2");
    bench.key(Modifiers::COMMAND, egui::Key::S);
    assert_eq!(bench.saved(), "[[emitter]]\nname = \"b\"\nrate = 2\n");

    bench.write("rate", "3");
    assert!(!bench.editor.close());
    bench.rest();
    bench.click(&["answer cancel"]);
    assert!(bench.editor.departure.is_none() && !bench.editor.close());
    bench.rest();
    bench.click(&["answer save"]);
    assert!(matches!(bench.editor.departure, Some(Departure::Quit)));
    assert!(bench.saved().contains("rate = 3") && bench.editor.close());
}

#[test]
fn work_that_would_not_load_replaces_the_file_only_if_the_user_insists() {
    let (_folder, mut bench) = Bench::on_disk("[[emitter]]\nrate = 1\n");
    bench.click(&["tab births"]);
    bench.write("rate", "-5");
    bench.key(Modifiers::COMMAND, egui::Key::S);
    bench.click(&["answer cancel"]);
    assert!(bench.saved().contains("rate = 1"));
    bench.click(&["save", "answer save anyway"]);
    assert!(bench.saved().contains("rate = -5"));
}

#[test]
fn the_pickers_give_a_colour_in_its_notation_and_a_texture_from_any_folder() {
    let (folder, mut bench) = Bench::on_disk("[[emitter]]\ncolor = '#ff0000'\n");
    fs::write(folder.path().join("other/a.PNG"), "").unwrap();
    bench.click(&["tab texture", "texture", "choice glow"]);
    assert_eq!(bench.stated("texture"), r#""glow""#);
    bench.click(&["texture", "folder other", "choice other/a.PNG"]);
    assert_eq!(bench.stated("texture"), r#""other/a.PNG""#);

    bench.click(&["tab look", "color"]);
    bench.rest();
    let picker = bench
        .context
        .memory(|it| it.area_rect(it.areas().top_layer_id(egui::Order::Foreground)?.id));
    bench.press_at(picker.unwrap().center(), PointerButton::Primary, Vec2::ZERO);
    let code = bench.editor.document.on_page()["color"].as_str().unwrap();
    let [red, green, blue] = [1, 3, 5].map(|at| u8::from_str_radix(&code[at..at + 2], 16).unwrap());
    assert!(red < 255 && green < red && green > 0 && green == blue, "{code}");
}

#[test]
fn a_copy_in_another_folder_keeps_its_files_and_the_first_can_be_opened_again() {
    let text = "[[emitter]]\nname = 'v1.0'\ntexture = 'other\\a.png' # mine\nlighting.normal_map = 'b.png'\n";
    let (folder, mut bench) = Bench::on_disk(text);
    for name in ["other/a.png", "b.png"] {
        image::RgbaImage::new(1, 1).save(folder.path().join(name)).unwrap();
    }
    bench.click(&["duplicate", "file", "save as", "folder other"]);
    bench.rest();
    bench.frame(vec![Event::Text("copy".into())]);
    bench.key(Modifiers::NONE, egui::Key::Enter);
    assert_eq!(Effect::load(folder.path().join("other/copy.toml")).unwrap().emitters.len(), 2);
    assert!(!bench.editor.document.is_unsaved());
    bench.click(&["undo"]);
    let moved = text.replace("'other\\a.png'", r#""a.png""#).replace("'b.png'", r#""../b.png""#);
    assert_eq!(&**bench.editor.document.text(), moved);

    bench.click(&["file", "open file", "folder ..", "choice e.toml", "answer discard"]);
    let Some(Departure::Open(source)) = &bench.editor.departure else { panic!("it stays") };
    assert_eq!(fs::read_to_string(source).unwrap(), text);
}

#[test]
fn a_drag_hands_its_reading_on_and_no_other_text_gets_that() {
    let mut bench = Bench::with(json!({ "emitter": [{ "drag": 1.0 }] }));
    bench.click(&["tab movement"]);
    bench.drag("drag", 50.0, 0.0);
    let Draft { text, reading, .. } = bench.editor.draft().unwrap();
    assert!(reading.unwrap().effect == Effect::from_toml(&text, "").unwrap());
    bench.click(&["undo"]);
    assert!(bench.editor.draft().unwrap().reading.is_none());
}

#[test]
fn an_export_leaves_out_what_is_hidden() {
    let mut bench = Bench::with(json!({ "emitter": [{ "name": "a b" }, {}, {}] }));
    bench.click(&["solo 1"]);
    assert!(export::mutes(&bench.editor.document).eq(["--mute=a b", "--mute=3"]));
}
