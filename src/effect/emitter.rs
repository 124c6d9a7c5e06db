//! One source of particles.

use std::collections::BTreeMap;

use glam::{DVec3, Vec2, Vec3, Vec4};
use serde::Deserialize;

use super::{
    Beam, Binding, Blend, Code, Collider, ColorBySpeed, Curve, Distortion, Erosion, Flipbook,
    Force, Keyframe, MotionVectors, Range, Shape, Strip, Sweep, Texture, Uv, Value, file::defaults,
    names::named,
};
use crate::effect::billboard::Billboard;

/// When particles are born, how they move and how they look.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Emitter {
    /// What sub-emitters call this emitter.
    pub name: Option<String>,
    /// When false, it has no births, and so nor have its sub-emitters.
    #[cfg_attr(feature = "schema", schemars(extend("type" = ["boolean", "string"])))]
    pub enabled: bool,
    /// Only sets the stage in the tools, with its sub-emitters: it is neither scaled nor counted,
    /// and stays out of a host's level and of flipbook sheets.
    pub scenery: bool,
    /// Its place in the effect. For a sub-emitter, an offset from the parent particle.
    #[cfg_attr(feature = "schema", schemars(with = "[f64; 3]"))]
    pub position: DVec3,
    /// How it moves within the effect.
    pub motion: Option<Motion>,
    /// Whether particles are left behind when it moves. A sub-emitter takes its parent's.
    pub space: Space,
    /// Where particles are born.
    pub shape: Shape,
    /// Multiplies the shape's lengths.
    pub shape_scale: f32,
    /// Has births cross the shape in order, and not at random.
    pub sweep: Option<Sweep>,
    /// Where the shape's +Y points.
    #[cfg_attr(feature = "schema", schemars(with = "[f32; 3]"))]
    pub direction: Vec3,

    /// Particles born at the start. For a sub-emitter, at each death or collision.
    pub burst: u32,
    /// Further bursts, at given times.
    pub bursts: Vec<Burst>,
    /// Particles born each second. For a sub-emitter, along each parent's path.
    pub rate: f64,
    /// Multiplies `rate`, from the start of `duration` to its end.
    pub rate_over_time: Curve<f32>,
    /// Seconds before it starts.
    pub delay: f64,
    /// Seconds for which it emits; without it, for ever.
    pub duration: Option<f64>,
    /// Starts again at the end of `duration`.
    #[serde(rename = "loop")]
    pub looping: bool,
    /// Seconds for which it has already run when the effect starts.
    pub prewarm: f64,
    /// The most particles alive at once; further births are dropped and counted.
    /// Without it, there is room for all.
    pub capacity: Option<u32>,
    /// Makes this a sub-emitter, which emits from another emitter's particles.
    pub spawn_on: Option<Trigger>,

    /// In seconds.
    pub lifetime: Range<f32>,
    /// At birth, in m/s along the effect's axes. Each component is drawn on its own.
    pub velocity: Range<Vec3>,
    /// Added at birth in a random direction, in m/s.
    pub speed: Range<f32>,
    /// Added at birth along the shape's outward direction, in m/s.
    pub outward_speed: Range<f32>,
    /// The share of the emitter's velocity, or the parent particle's, added at birth.
    pub inherit_velocity: Range<f32>,
    /// In m/s², along the world's axes.
    #[cfg_attr(feature = "schema", schemars(with = "[f32; 3]"))]
    pub gravity: Vec3,
    /// Scales the velocity through the air by `exp(−drag · t)`.
    pub drag: Range<f32>,
    /// The velocity of the air, in m/s along the world's axes. It acts through `drag`.
    #[cfg_attr(feature = "schema", schemars(with = "[f32; 3]"))]
    pub wind: Vec3,
    /// Accelerations that depend on position.
    pub forces: Vec<Force>,
    /// Multiplies all the `forces`.
    pub forces_over_life: Curve<f32>,
    /// What particles hit.
    pub colliders: Vec<Collider>,
    /// The share of its speed into a surface with which a particle leaves it.
    pub bounce: Range<f32>,
    /// The share of its speed along a surface that a particle loses in each collision.
    pub friction: Range<f32>,
    /// Ends a particle's life at its first collision.
    pub die_on_collision: bool,
    /// What the host is told of, for each particle: `collision`, `death`, or both.
    pub events: Vec<super::EventKind>,

    /// The quad's width and height in metres. One draw sets both.
    pub size: Range<Vec2>,
    /// Multiplies the width and height.
    pub size_over_life: Curve<Vec2>,
    /// Multiplies the texture. One draw sets all four channels.
    pub color: Range<Vec4>,
    /// Multiplies the colour.
    pub color_over_life: Curve<Vec4>,
    /// Multiplies the colour's alpha.
    pub alpha_over_life: Curve<f32>,
    /// Multiplies the colour, by how fast the particle goes.
    pub color_by_speed: Option<ColorBySpeed>,
    /// Multiplies the colour's light, for high dynamic range.
    pub intensity: Range<f32>,
    /// The picture on each quad.
    pub texture: Texture,
    /// The texture's frames.
    pub flipbook: Flipbook,
    /// How the texture, or each of its frames, is laid out on the quad.
    pub uv: Uv,
    /// Multiplies the texture.
    pub second_texture: Option<Texture>,
    /// How that is laid out.
    pub second_uv: Uv,
    /// Moves the frames of its flipbook toward each other as they blend.
    pub motion_vectors: Option<MotionVectors>,
    /// Wears the quad away.
    pub erosion: Option<Erosion>,
    /// How particles bend the scene, if their `blend` is `distort`.
    pub distortion: Distortion,
    /// How particles combine with what is behind them.
    pub blend: Blend,
    /// The alpha from which a cut-out is opaque.
    pub cutoff: f32,
    /// The distance in front of the scene's surfaces over which particles fade out, in metres.
    pub soft: f32,
    /// The distance beyond the near plane over which particles fade in, in metres.
    /// Without it, half the quad's longer edge and at most 1 m, so that none flashes past.
    pub near_fade: Option<f32>,

    /// How particles take the light. Without it they are unlit, and show their colour as it is.
    pub lighting: Option<super::Lighting>,
    /// The light that a lit particle gives off by itself. It multiplies the texture, but not `color`.
    #[serde(deserialize_with = "super::file::color")]
    #[cfg_attr(feature = "schema", schemars(with = "super::file::Plain<Vec4>"))]
    pub emission: Vec4,
    /// Multiplies the emission.
    pub emission_over_life: Curve<Vec4>,
    /// Tells the host what light its particles give off, for it to light its own scene with.
    pub gives_light: bool,

    /// Draws this mesh in place of each quad, scaled by `size`: a built-in name or a glTF file.
    pub mesh: Option<super::Model>,
    /// A mesh's size along Z; without it, its width. In a file, `size = [x, y, z]` gives it too.
    pub thickness: Option<Range<f32>>,
    /// Multiplies the thickness. Without it, what multiplies the width does.
    pub thickness_over_life: Curve<f32>,
    /// Turns a mesh or a `fixed` quad about X, then Y, then Z, in degrees. Each is drawn on its own.
    pub rotation: Range<Vec3>,
    /// Turns it about a random axis, in degrees a second.
    pub tumble: Range<f32>,
    /// Keeps a particle's centre so many metres from the colliders. It is drawn with `size`.
    pub radius: Range<f32>,
    /// Lays a mesh or a `fixed` quad flat where it lands.
    pub lie_flat: bool,

    /// How quads turn toward the viewer.
    pub billboard: Billboard,
    /// The upright of `axial` and `cross` quads and of impostors.
    #[cfg_attr(feature = "schema", schemars(with = "[f32; 3]"))]
    pub axis: Vec3,
    /// Where `fixed` quads face.
    #[cfg_attr(feature = "schema", schemars(with = "[f32; 3]"))]
    pub normal: Vec3,
    /// Gives a `cross` a level quad at this height, from −0.5 at its foot to 0.5 at its top.
    pub cap: Option<f32>,
    /// The quad's angle in its own plane at birth, in degrees anticlockwise.
    pub roll: Range<f32>,
    /// Added to `roll`, in degrees a second.
    pub spin: Range<f32>,
    /// Multiplies `spin`.
    pub spin_over_life: Curve<f32>,
    /// The point of the quad that sits at the particle; `[0, -0.5]` is the middle of its foot.
    #[cfg_attr(feature = "schema", schemars(with = "[f32; 2]"))]
    pub pivot: Vec2,
    /// Adds the distance travelled in this many seconds to the quad's height.
    pub stretch: f32,

    /// Draws so many seconds of each particle's path, in place of its quad. `size` is the width.
    pub trail: Option<f32>,
    /// Joins the particles, in order of birth, into one strip.
    pub ribbon: bool,
    /// Draws a strip from each particle to one place.
    pub beam: Option<Beam>,
    /// How a trail, ribbon or beam looks from its head to its tail.
    pub strip: Strip,

    /// A box in the effect's space that holds all that it draws while its instance stands still.
    /// It takes the place of the bounds that are derived for culling.
    pub bounds: Option<Range<Vec3>>,

    /// A GLSL file of hooks, which run at birth, in each step and in shading.
    pub code: Option<Code>,
    /// What each particle stores for that code, with its value at birth.
    pub attributes: BTreeMap<String, Value>,

    /// The keys that name a parameter. Each holds that one's value.
    #[serde(skip)]
    pub bindings: Vec<Binding>,
}

impl Default for Emitter {
    fn default() -> Self {
        Self {
            name: None,
            enabled: true,
            scenery: false,
            position: DVec3::ZERO,
            motion: None,
            space: Space::World,
            shape: Shape::Point,
            shape_scale: 1.0,
            sweep: None,
            direction: Vec3::Y,
            burst: 0,
            bursts: Vec::new(),
            rate: 0.0,
            rate_over_time: Curve::default(),
            delay: 0.0,
            duration: None,
            looping: false,
            prewarm: 0.0,
            capacity: None,
            spawn_on: None,
            lifetime: 1.0.into(),
            velocity: Range::default(),
            speed: Range::default(),
            outward_speed: Range::default(),
            inherit_velocity: Range::default(),
            gravity: Vec3::ZERO,
            drag: Range::default(),
            wind: Vec3::ZERO,
            forces: Vec::new(),
            forces_over_life: Curve::default(),
            colliders: Vec::new(),
            bounce: Range::default(),
            friction: Range::default(),
            die_on_collision: false,
            events: Vec::new(),
            size: Vec2::splat(0.1).into(),
            size_over_life: Curve::default(),
            color: Vec4::ONE.into(),
            color_over_life: Curve::default(),
            alpha_over_life: Curve::default(),
            color_by_speed: None,
            intensity: 1.0.into(),
            texture: Texture::default(),
            flipbook: Flipbook::default(),
            uv: Uv::default(),
            second_texture: None,
            second_uv: Uv::default(),
            motion_vectors: None,
            erosion: None,
            distortion: Distortion::default(),
            blend: Blend::Alpha,
            cutoff: 0.5,
            soft: 0.0,
            near_fade: None,
            lighting: None,
            emission: Vec4::W,
            emission_over_life: Curve::default(),
            gives_light: false,
            mesh: None,
            thickness: None,
            thickness_over_life: Curve::default(),
            rotation: Range::default(),
            tumble: Range::default(),
            radius: Range::default(),
            lie_flat: false,
            billboard: Billboard::ViewPlane,
            axis: Vec3::Y,
            normal: Vec3::Z,
            cap: None,
            roll: Range::default(),
            spin: Range::default(),
            spin_over_life: Curve::default(),
            pivot: Vec2::ZERO,
            stretch: 0.0,
            trail: None,
            ribbon: false,
            beam: None,
            strip: Strip::default(),
            bounds: None,
            code: None,
            attributes: BTreeMap::new(),
            bindings: Vec::new(),
        }
    }
}

/// Particles born all at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Burst {
    /// Seconds after the emitter starts, and after each restart of a looping one.
    pub time: f64,
    /// How many.
    pub count: u32,
    /// Repeats the burst at this interval, in seconds.
    pub every: Option<f64>,
    /// How often a repeating burst fires in all; without it, for as long as the emitter runs.
    pub times: Option<u32>,
}

/// A path for an emitter, relative to its `position`.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Motion {
    /// A straight line.
    Linear {
        /// In m/s.
        #[serde(default)]
        #[cfg_attr(feature = "schema", schemars(with = "[f32; 3]"))]
        velocity: Vec3,
    },
    /// A circle. About +Y it starts at +X and turns anticlockwise, seen from above.
    Orbit {
        /// In metres.
        #[serde(default = "defaults::one")]
        radius: f32,
        /// Seconds for one revolution.
        #[serde(default = "defaults::one")]
        period: f32,
        /// Perpendicular to the circle.
        #[serde(default = "defaults::up")]
        #[cfg_attr(feature = "schema", schemars(with = "[f32; 3]"))]
        axis: Vec3,
    },
    /// Through given poses. It holds the first until its time, and the last from then on.
    Keyframes {
        /// By rising `time`.
        keys: Vec<Keyframe>,
        /// Eases out of the first key and into the last, and rounds the corners between, with no
        /// overshoot. Otherwise it goes straight from key to key.
        #[serde(default)]
        smooth: bool,
    },
}

/// What particles' positions are relative to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Space {
    /// Particles stay behind when their emitter moves.
    #[default]
    World,
    /// Particles move and turn with their emitter.
    Local,
}

named!(Space, "space", { World => "world", Local => "local" });

/// What makes a sub-emitter emit. Each holds the `name` of the parent emitter.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Trigger {
    /// `burst` particles where each parent particle dies.
    Death(String),
    /// `burst` particles where each parent particle hits a collider.
    Collision(String),
    /// `rate` particles a second along each parent particle's path.
    Path(String),
}

impl Trigger {
    /// The name of the parent emitter.
    pub fn parent(&self) -> &str {
        let (Self::Death(name) | Self::Collision(name) | Self::Path(name)) = self;
        name
    }
}
