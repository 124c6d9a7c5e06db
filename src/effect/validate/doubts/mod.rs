//! What is allowed but is unlikely to be meant.

mod body;
mod emitter;
mod lighting;
mod strip;
#[cfg(test)]
mod tests;
mod texturing;

use glam::{Vec3, Vec4};

use crate::effect::{
    Background, Curve, Effect, Lens, Mapping, Space, Warning,
    error::{Fault, Step},
};

impl Effect {
    /// Keys that do nothing, and values that are unlikely to be meant, in a valid effect.
    ///
    /// [`load_with_warnings`](Self::load_with_warnings) gives each its line.
    pub fn warnings(&self) -> Vec<Warning> {
        let unused = self.unused_parameters().map(|(_, fault)| fault);
        unused.chain(self.doubts(|_| false)).map(|fault| fault.into_warning(None)).collect()
    }

    /// Each parameter that no key names and no code could use, with its name.
    pub(in crate::effect) fn unused_parameters(&self) -> impl Iterator<Item = (&str, Fault)> {
        let has_code = self.emitters.iter().any(|emitter| emitter.code.is_some());
        let is_unused = move |name: &&String| !has_code && self.bindings_of(name).next().is_none();
        self.parameters.keys().filter(is_unused).map(|name| {
            let fault = Fault::new(format!("nothing uses the parameter `{name}`"))
                .help(format!("write \"${name}\" as the value of a key, or remove it"));
            (name.as_str(), fault.under("parameters"))
        })
    }

    /// `is_written` says whether the file has a key, which its value cannot if that is the default.
    pub(in crate::effect) fn doubts(&self, is_written: impl Fn(&[Step]) -> bool) -> Vec<Fault> {
        let mut all = Doubts(self.idle_attributes().collect());
        all.lights(self);
        if *self == Self::default() {
            all.0.push(Fault::new("the effect is empty").help("add an `[[emitter]]`"));
        }
        let parents = self.parent_names();
        for (index, e) in self.emitters.iter().enumerate() {
            let is_parent = e.name.as_deref().is_some_and(|name| parents.contains(name));
            let has = |key| is_written(&[Step::Key("emitter"), Step::Index(index), Step::Key(key)]);
            all.inside_item("emitter", index, |doubts| {
                doubts.emitter(e, is_parent, has);
                let is_idle = e.space == Space::Local && self.root_of(index).space != Space::Local;
                doubts.idle("space", is_idle, "in a sub-emitter", "set it on the parent instead");
            });
        }
        all.inside("background", |doubts| doubts.background(&self.background));
        let filter = self.foreground.iter().map(|it| it.color);
        all.inside("foreground", |doubts| doubts.bytes("color", filter));
        all.inside("camera", |doubts| doubts.camera(&self.camera));
        all.0
    }
}

/// Those about one table.
#[derive(Default)]
struct Doubts(Vec<Fault>);

impl Doubts {
    fn add(&mut self, key: &'static str, applies: bool, problem: &str, remedy: &str) {
        if applies {
            self.0.push(Fault::new(format!("`{key}` {problem}")).help(remedy).under(key));
        }
    }

    fn idle(&mut self, key: &'static str, applies: bool, when: &str, remedy: &str) {
        self.add(key, applies, &format!("does nothing {when}"), &format!("{remedy}, or remove it"));
    }

    /// Adds those that `look` has about the table at `key`.
    fn inside(&mut self, key: &'static str, look: impl FnOnce(&mut Self)) {
        self.0.extend(Self::of(look).map(|fault| fault.under(key)));
    }

    /// The same for an item of the list at `key`.
    fn inside_item(&mut self, key: &'static str, index: usize, look: impl FnOnce(&mut Self)) {
        self.0.extend(Self::of(look).map(|fault| fault.under_item(key, index)));
    }

    fn of(look: impl FnOnce(&mut Self)) -> impl Iterator<Item = Fault> {
        let mut doubts = Self::default();
        look(&mut doubts);
        doubts.0.into_iter()
    }

    /// Points out the first of `colors` that seems to be written from 0 to 255.
    fn bytes(&mut self, key: &'static str, colors: impl IntoIterator<Item = Vec4>) {
        self.bytes_above(16.0, key, colors, "; for more light, use `intensity`");
    }

    /// Up to `bright`, whole numbers are as likely to be bright light.
    fn bytes_above(
        &mut self,
        bright: f32,
        key: &'static str,
        colors: impl IntoIterator<Item = Vec4>,
        otherwise: &str,
    ) {
        let is_bytes = |light: &Vec3| match light.max_element() {
            255.0 => true,
            most => most > bright && most < 255.0 && light.round() == *light,
        };
        if let Some(light) = colors.into_iter().map(Vec4::truncate).find(is_bytes) {
            let [r, g, b] = light.round().as_u8vec3().to_array();
            let remedy = format!("write \"#{r:02x}{g:02x}{b:02x}\"{otherwise}");
            self.add(key, true, "seems to run from 0 to 255, but white is 1", &remedy);
        }
    }

    fn background(&mut self, background: &Background) {
        self.bytes("color", [background.color]);
        for (key, is_set) in [
            ("mapping", background.mapping != Mapping::Wrap),
            ("intensity", background.intensity != 1.0),
        ] {
            self.idle(key, is_set && background.image.is_none(), "without an image", "add `image`");
        }
    }

    fn camera(&mut self, lens: &Lens) {
        let is_idle = lens.ortho_height.is_some() && lens.fov != Lens::default().fov;
        self.idle("fov", is_idle, "with `ortho_height`", "drop `ortho_height`");
    }
}

fn colors_of(curve: &Curve<Vec4>) -> impl Iterator<Item = Vec4> {
    curve.keys.iter().map(|&(_, color)| color)
}
