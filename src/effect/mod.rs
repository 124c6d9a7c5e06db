//! What an effect is: its description, its file format and its validation. No Vulkan here.
//!
//! Units are metres, seconds and degrees. Colours are linear with straight alpha.

mod appearance;
pub(crate) mod billboard;
mod body;
mod builtin;
pub(crate) mod code;
mod disk;
mod emitter;
mod error;
mod events;
pub(crate) mod field;
mod file;
mod hints;
mod identify;
pub(crate) mod keyframes;
mod light;
mod lighting;
pub mod limits;
mod mesh;
pub(crate) mod names;
pub(crate) mod parameter;
mod physics;
mod population;
mod rate;
mod scene;
mod scenery;
mod shape;
pub(crate) mod sites;
pub mod srgb;
mod strip;
mod texture;
mod texturing;
pub(crate) mod timing;
mod validate;
mod value;

use std::collections::{BTreeMap, HashSet};

use serde::Deserialize;

pub(crate) use appearance::HARD;
pub use appearance::{Blend, Flipbook};
pub use code::{Baked, Code};
pub use emitter::{Burst, Emitter, Motion, Space, Trigger};
pub use error::{EffectError, Warning};
pub use events::EventKind;
pub use field::{FieldKind, FieldSource, Grid, Interior};
pub use keyframes::Keyframe;
pub use light::Light;
pub use lighting::{Lighting, SixWay, SixWayChannel};
pub use mesh::{LentMesh, Mesh, Model, Solid, Surface, Vertex, Wrap};
pub use names::UnknownName;
pub use parameter::{Binding, Reach, Value};
pub use physics::{Collider, Force};
pub use population::Showing;
pub use scene::{Background, Foreground, Lens, Mapping, Post, ToneMap};
pub use shape::Shape;
pub use sites::{PointCloud, Scan, Sweep};
pub use strip::{Beam, Strip};
pub use texture::{Alpha, Encoding, Generated, Image, ImageFile, Lent, Texture};
pub(crate) use texture::{BlockFormat, Channels, Codec, Levels, Map, Spacing, TextureUse, halved};
pub use texturing::{ColorBySpeed, Distortion, Erosion, MotionVectors, Uv};
pub use value::{Curve, Range};

/// A set of emitters that play together, and the scene in which the tools show them.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Effect {
    /// The emitters. Particles at equal depth are drawn in this order.
    #[serde(rename = "emitter")]
    pub emitters: Vec<Emitter>,
    /// The lights on its own particles that have `lighting`. They move with each instance.
    #[serde(rename = "light")]
    pub lights: Vec<Light>,
    /// The default of each value that keys and code can name, and that an instance can change.
    pub parameters: BTreeMap<String, Value>,
    /// The keys outside the emitters that name a parameter.
    #[serde(skip)]
    pub bindings: Vec<Binding>,
    /// What lies behind everything.
    pub background: Background,
    /// A filter in front of everything.
    pub foreground: Option<Foreground>,
    /// The camera of the tools. A host brings its own.
    pub camera: Lens,
    /// Bloom and tone mapping in the tools. A host brings its own.
    pub post: Post,
    /// How many instances the tools play at once, each with its own seed.
    pub instances: u32,
}

impl Default for Effect {
    fn default() -> Self {
        Self {
            emitters: Vec::new(),
            lights: Vec::new(),
            parameters: BTreeMap::new(),
            bindings: Vec::new(),
            background: Background::default(),
            foreground: None,
            camera: Lens::default(),
            post: Post::default(),
            instances: 1,
        }
    }
}

impl Effect {
    /// The index of the emitter whose particles give birth to those of emitter `child`.
    pub fn parent_of(&self, child: usize) -> Option<usize> {
        let name = self.emitters[child].spawn_on.as_ref()?.parent();
        self.emitters.iter().position(|e| e.name.as_deref() == Some(name))
    }

    /// The names of the emitters that have sub-emitters.
    pub(crate) fn parent_names(&self) -> HashSet<&str> {
        self.emitters.iter().filter_map(|it| Some(it.spawn_on.as_ref()?.parent())).collect()
    }

    /// Whether any emitter is a cut-out or an opaque mesh, and so writes depth.
    pub fn has_cutouts(&self) -> bool {
        self.emitters.iter().any(Emitter::is_opaque)
    }

    /// Whether any emitter has a `depth` collider.
    pub fn collides_with_depth(&self) -> bool {
        let mut colliders = self.emitters.iter().flat_map(|emitter| &emitter.colliders);
        colliders.any(|collider| matches!(collider, Collider::Depth { .. }))
    }

    /// The ordinary emitter from which `emitter` descends, or which it is.
    fn root_of(&self, emitter: usize) -> &Emitter {
        let line = std::iter::successors(Some(emitter), |&child| self.parent_of(child));
        &self.emitters[line.take(limits::SUB_EMITTER_DEPTH + 1).last().unwrap_or(emitter)]
    }
}

/// Runs the same `cases` of a property test every time.
#[cfg(test)]
pub(crate) fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
