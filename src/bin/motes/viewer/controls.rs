//! All that the user can set, and the keys that set it.

use egui::Key;
use motes::{
    Basis, Billboard, Effect, Raster, Shading,
    effect::{Lens, Value},
};

use super::{
    clock::Clock,
    loading::{Change, Order, Values},
    orbit::Orbit,
};

pub const SPEEDS: [(f64, &str); 4] = [(1.0, "1×"), (0.5, "0.5×"), (0.25, "0.25×"), (0.1, "0.1×")];
pub const RASTERS: [Raster; 3] = [Raster::Auto, Raster::Quads, Raster::Compute];
pub const BASES: [Basis; 2] = [Basis::Compute, Basis::Vertex];

/// Something that the viewer does once.
#[derive(Clone, Copy, PartialEq)]
pub enum Errand {
    Screenshot,
    Capture,
    Quit,
}

pub struct Controls {
    /// The files that have been open, and the built-in effects.
    pub sources: Vec<String>,
    pub order: Order,
    pub clock: Clock,
    pub orbit: Orbit,
    pub vsync: bool,
    pub shows_panel: bool,
    /// In place of the profiler, where there is room.
    pub shows_editor: bool,
    /// Whether the profiler is what the last frame showed.
    pub is_profiling: bool,
    /// A source to change to, once that would lose no work.
    pub picked: Option<String>,
    pub errands: Vec<Errand>,
    /// Changes to parameters that have yet to be tried. `None` is the default.
    pub edits: Vec<(String, Option<Value>)>,
    /// This and the rest are of the effect on stage.
    pub defaults: Values,
    live_count: u64,
    has_props: bool,
}

pub struct Binding {
    pub keys: &'static [Key],
    pub label: &'static str,
    pub meaning: &'static str,
    /// Takes the index in `keys` of the one that was pressed.
    act: fn(&mut Controls, usize),
}

const fn bind(
    keys: &'static [Key],
    label: &'static str,
    meaning: &'static str,
    act: fn(&mut Controls, usize),
) -> Binding {
    Binding { keys, label, meaning, act }
}

/// The choice after `present`, going round.
fn next<T: PartialEq + Clone>(choices: &[T], present: &T) -> T {
    let after = choices.iter().position(|choice| choice == present).map_or(0, |index| index + 1);
    choices[after % choices.len()].clone()
}

/// Each mode, after `None`.
pub fn modes() -> Vec<Option<Billboard>> {
    [None].into_iter().chain(Billboard::ALL.map(Some)).collect()
}

pub const BINDINGS: &[Binding] = &[
    bind(&[Key::Space], "Space", "pause", |c, _| c.clock.is_paused ^= true),
    bind(&[Key::ArrowLeft, Key::ArrowRight], "← →", "step", |c, i| {
        c.clock.step([-1.0, 1.0][i])
    }),
    bind(&[Key::R], "R", "restart", |c, _| c.clock.restart()),
    bind(&[Key::L], "L", "loop", |c, _| c.clock.toggle_loop()),
    bind(&[Key::T], "T", "slow motion", |c, _| {
        c.clock.speed = next(&SPEEDS.map(|(speed, _)| speed), &c.clock.speed);
    }),
    bind(&[Key::E], "E", "next effect", |c, _| c.picked = Some(next(&c.sources, &c.order.source))),
    bind(&[Key::ArrowDown, Key::ArrowUp], "↓ ↑", "count", |c, i| {
        c.order.count = Some([c.count() / 2, c.count().saturating_mul(2)][i].max(1));
    }),
    bind(&[Key::N], "N", "own count", |c, _| c.order.count = None),
    bind(&[Key::B], "B", "billboard", |c, _| {
        c.order.look.options.billboard = next(&modes(), &c.order.look.options.billboard);
    }),
    bind(&[Key::D], "D", "split view", |c, _| {
        c.order.look.split = c.order.look.split.xor(Some(Billboard::Spherical));
    }),
    bind(&[Key::X], "X", "rasteriser", |c, _| {
        c.order.look.options.raster = next(&RASTERS, &c.order.look.options.raster);
    }),
    bind(&[Key::A], "A", "basis", |c, _| {
        c.order.look.options.basis = next(&BASES, &c.order.look.options.basis);
    }),
    bind(&[Key::H], "H", "heat map", |c, _| c.toggle(Shading::Overdraw)),
    bind(&[Key::O], "O", "outlines", |c, _| c.toggle(Shading::Outline)),
    bind(&[Key::G], "G", "props", |c, _| c.order.look.props = Some(!c.has_props())),
    bind(&[Key::P], "P", "projection", |c, _| c.orbit.is_orthographic ^= true),
    bind(&[Key::F], "F", "reset camera", |c, _| c.orbit = Orbit::new(c.orbit.home())),
    bind(&[Key::V], "V", "vsync", |c, _| c.vsync ^= true),
    bind(&[Key::S], "S", "screenshot", |c, _| c.errands.push(Errand::Screenshot)),
    bind(&[Key::C], "C", "RenderDoc", |c, _| c.errands.push(Errand::Capture)),
    bind(&[Key::I], "I", "editor", |c, _| c.shows_editor ^= true),
    bind(&[Key::U], "U", "hide panel", |c, _| c.shows_panel ^= true),
    bind(&[Key::Q, Key::Escape], "Q", "quit", |c, _| c.errands.push(Errand::Quit)),
];

impl Controls {
    pub fn new(order: Order, vsync: bool, shows_editor: bool) -> Self {
        Self {
            sources: Effect::builtins().map(|(name, _)| name.to_owned()).collect(),
            order,
            clock: Clock::default(),
            orbit: Orbit::new(&Lens::default()),
            vsync,
            shows_panel: true,
            shows_editor,
            is_profiling: false,
            picked: None,
            errands: Vec::new(),
            edits: Vec::new(),
            defaults: Values::new(),
            live_count: 0,
            has_props: false,
        }
    }

    /// Returns whether the key means anything.
    pub fn press(&mut self, key: Key) -> bool {
        let meant = |binding: &Binding| {
            Some((binding.act, binding.keys.iter().position(|&other| other == key)?))
        };
        BINDINGS.iter().find_map(meant).map(|(act, index)| act(self, index)).is_some()
    }

    /// Follows the effect to the name that it has now.
    pub fn call_it(&mut self, source: String) {
        if !self.sources.contains(&source) {
            self.sources.insert(0, source.clone());
        }
        self.order.source = source;
    }

    /// Prepares for another effect, with its own count and values.
    pub fn start_afresh(&mut self) {
        (self.order.opening, self.order.count) = (self.order.opening + 1, None);
        self.order.values.clear();
        (self.order.look.props, self.order.look.chose_quads) = (None, false);
    }

    /// Follows an effect that has come on stage. A paused moment and a moved camera outlast a reload,
    /// so that an edit can be seen in place.
    pub fn welcome(&mut self, effect: &Effect, defaults: Values, change: Change) {
        let is_another = change == Change::Another;
        if is_another || effect.camera != *self.orbit.home() {
            self.orbit = Orbit::new(&effect.camera);
        }
        if is_another {
            (self.clock.is_paused, self.clock.cycle) = (false, None);
        }
        if !self.clock.is_paused && change != Change::Edit {
            self.clock.restart();
        }
        self.defaults = defaults;
        self.follow(effect);
    }

    /// Keeps up with a change of the effect's parameters.
    pub fn follow(&mut self, effect: &Effect) {
        self.live_count = effect.live_count();
        self.has_props = super::show::suits_props(effect);
    }

    pub fn count(&self) -> u64 {
        self.order.count.unwrap_or(self.live_count)
    }

    pub fn has_props(&self) -> bool {
        self.order.look.props.unwrap_or(self.has_props)
    }

    fn toggle(&mut self, shading: Shading) {
        let present = &mut self.order.look.options.shading;
        *present = if *present == shading { Shading::Normal } else { shading };
    }
}
