use glam::{DVec3, Vec2, Vec3, Vec4};
use proptest::prelude::*;

use super::*;
use crate::effect::{Force, seeded};

const PARAMETERS: &str = "[parameters]\nn = 0.5\npair = [1, 2]\nv = [0.25, 1, 0]\nc = '#ff000080'";

/// Every number of every table, as `@` and the value that it would otherwise have.
const EVERYTHING: &str = r#"
instances = @2
camera = { eye = [@1, 0, @9], target = @[0,1,0], up = @[0,1,0], fov = @40, ortho_height = @3 }
background = { color = @[0.1,0.2,0.3], intensity = @2 }
foreground.color = [1, @0.5, 1, @0.25]
post = { bloom = @0.1, exposure = @-1 }
light = [{ direction = @[0,-1,0], color = @[1,0.5,0], intensity = @2 }, { position = [@1, 0, 0], radius = @2, range = @9 }]
[[emitter]]
name = "$first"
position = @[0.1,2,3]
direction = [@1, 1, 0]
shape = { Ring = { radius = @2, width = @1 } }
motion = { orbit = { radius = @2, period = @3, axis = @[1,0,0] } }
burst = @7
bursts = [{ count = 1 }, { time = @0.1, count = @3, every = @0.3, times = @2 }]
rate = @10.1
delay = @0.7
duration = @4.1
prewarm = @1
capacity = @50
lifetime = { min = @1, max = @2 }
velocity = { min = [0, @-1, 0], max = @[1,2,3] }
speed = @2
outward_speed = @3
inherit_velocity = @0.5
gravity = @[0,-9.8,0]
drag = @1
wind = @[1,0,0]
forces = [
    { curl-noise = { strength = @2, scale = @3, frequency = @4 } },
    { attractor = { position = @[1,0,0], strength = @2, radius = @3 } },
    { vortex = { position = @[1,0,0], axis = @[0,0,1], strength = @2, pull = @4, radius = @3 } },
    { vector_field = { position = @[0,0,0], rotation = @[0,0,0], strength = @2, tile = @true } },
]
colliders = [
    { plane = { position = @[0,-1,0], normal = @[1,1,0] } },
    { sphere = { position = @[0,2,0], radius = @2 } },
    { box = { position = @[0,2,0], size = @[1,2,3] } },
    { depth = { thickness = @2 } },
]
bounce = @0.5
friction = @0.25
size = { min = @0.5, max = [@1, 2] }
size_over_life = [@2, @[1,3], [0, @1]]
color = @[1,0.5,0.25,0.5]
color_over_life = { at = @0.5, value = @[1,0,0] }
alpha_over_life = [{ at = 0, value = @0.5 }, { at = @0.75, value = 0 }]
intensity = @3
emission = @[1,0.5,0]
emission_over_life = [@[1,1,1], [0, @0.5, 0]]
flipbook = { columns = @2, rows = @2, frames = @3, fps = @12 }
cutoff = @0.25
uv = { tiling = @2, offset = { min = @0.5, max = [1, @2] }, scroll = @[1,2], twist = @0.5 }
second_uv = { tiling = @[2,3] }
erosion = { over_life = [@0.5, 1], feather = @0.25, uv = { twist = @1 }, edge_color = @[1,0.5,0], edge_intensity = @2, edge_width = @0.5 }
color_by_speed = { min = @1, max = @2, colors = [@[1,0,0], [0, @1, 0]] }
distortion = { strength = @0.5, uv = { scroll = [@1, 0] } }
soft = @0.5
near_fade = @2
axis = @[1,0,0]
normal = @[0,1,0]
cap = @0.25
roll = @45
spin = @90
pivot = @[0,-0.5]
bounds = { min = @[-1,-2,-3], max = @[4,5,6] }
stretch = @0.1
attributes = { shape = @[1,2], forces = [0, @3, 0] }
[[emitter]]
shape.points = [[0, 0, 0], @[1,2,3], [0, @4, 0]]
motion.linear.velocity = @[1,0,0]
forces_over_life = [@1, -1]
spin_over_life = { at = @0.5, value = @2 }
forces = { vortex = { pull = @1 } }
[[emitter]]
shape.cone = { radius = @1, angle = @20 }
mesh = "cube"
size = [1, @2, @3]
size_over_life = [@2, [1, 1, @3]]
rotation = { min = [0, @1, 0], max = @[1,2,3] }
tumble = @90
radius = @0.5
[[emitter]]
shape.image = { file = "square", size = [@2, 1] }
shape_scale = @3
motion_vectors = { map = "square", strength = @0.5 }
sweep = { direction = @[0,1,0], roughness = @0.5 }
[[emitter]]
shape.line = { from = @[1,0,0], to = @[2,0,0] }
beam = { to = @[1,2,3], spread = @1, noise = @2, roughness = @0.5, frequency = @3, smooth = @true, forks = @2 }
[[emitter]]
trail = @0.5
strip = { width = [@2, 1], color = [@[1,0,0], [0, @1, 0]], alpha = [1, @0.5], tile = @2, segments = @8 }
[[emitter]]
shape.box.size = @[1,2,3]
enabled = @false
duration = 1
rate_over_time = [0, @2]
motion.keyframes = { smooth = @true, keys = { time = @1, position = @[1,2,3], rotation = [0, @9, 0] } }
"#;

fn parse(text: &str) -> Effect {
    Effect::from_toml(text, "").unwrap_or_else(|error| panic!("{error}"))
}

fn with_emitter(keys: &str) -> Effect {
    parse(&format!("{PARAMETERS}\n[[emitter]]\n{keys}"))
}

/// `EVERYTHING`, with a parameter in place of each value that `is_named` picks by its number.
fn everything(is_named: impl Fn(usize) -> bool) -> Effect {
    let mut pieces = EVERYTHING.split('@');
    let (mut text, mut parameters) = (pieces.next().unwrap().to_owned(), String::new());
    for (index, piece) in pieces.enumerate() {
        let end = match piece.starts_with('[') {
            true => piece.find(']').unwrap() + 1,
            false => piece.find([',', ' ', ']', '\n']).unwrap(),
        };
        if is_named(index) {
            parameters += &format!("p{index} = {}\n", &piece[..end]);
            text += &format!("'$p{index}'{}", &piece[end..]);
        } else {
            text += piece;
        }
    }
    parse(&format!("{text}[parameters]\n{parameters}"))
}

fn unbound(mut effect: Effect) -> Effect {
    effect.emitters.iter_mut().for_each(|emitter| emitter.bindings.clear());
    Effect { parameters: BTreeMap::new(), bindings: Vec::new(), ..effect }
}

#[test]
fn a_change_goes_to_every_key_that_names_the_parameter() {
    let mut effect = with_emitter("size = '$n'\ngravity = [0, '$n', 0]\n[post]\nbloom = '$n'");
    effect.set_parameter("n", 0.25).unwrap();
    let emitter = &effect.emitters[0];
    assert_eq!((emitter.size, emitter.gravity), (Vec2::splat(0.25).into(), Vec3::Y * 0.25));
    assert_eq!((effect.post.bloom, effect.parameters["n"]), (0.25, 0.25.into()));
    assert!(emitter.is_bound("gravity") && !emitter.is_bound("wind"));
}

#[test]
fn a_value_is_taken_as_its_parameters_kind() {
    let mut effect = with_emitter("size = '$pair'\ncolor = '$c'\nposition = '$v'\nburst = '$n'");
    let values = [("pair", 3.0.into()), ("c", Vec3::Y.into()), ("v", Vec4::ONE.into())];
    effect.set_parameters(values.into_iter().chain([("n", 6.7.into())])).unwrap();
    let Emitter { size, color, position, burst, .. } = effect.emitters[0];
    assert_eq!((size.max, color.min), (Vec2::splat(3.0), Vec4::Y + Vec4::W));
    assert_eq!((position, burst), (DVec3::ONE, 7));
}

#[test]
fn a_refused_change_leaves_the_effect_as_it_was() {
    let before = with_emitter("bounce = '$n'\nburst = '$n'\naxis = '$v'");
    for (name, value, cause) in [
        ("n", Value::from(2.0), "emitter[0].bounce: `bounce` must be from 0 to 1, not 2"),
        ("n", (-1.0).into(), "`burst` takes a count"),
        ("n", f32::NAN.into(), "must be finite"),
        ("n", Vec3::X.into(), "`n` is a number, so it cannot be [1.0, 0.0, 0.0]"),
        ("v", Vec4::ZERO.into(), "`v` is a list of 3 numbers"),
        ("v", Vec3::ZERO.into(), "has no direction"),
        ("piar", 1.0.into(), "did you mean `pair`?"),
    ] {
        let mut effect = before.clone();
        let error = effect.set_parameter(name, value).unwrap_err().to_string();
        assert!(error.contains(cause) && effect == before, "{error}");
    }
}

#[test]
fn mistakes_are_shown_at_their_line() {
    for (lines, cause) in [
        ("[[emitter]]\nrate = '$piar'", "did you mean `pair`?"),
        ("[[emitter]]\nrate = '$v'", "`rate` takes a number, but `v` is [0.25, 1.0, 0.0]"),
        ("[[emitter]]\ngravity = '$c'", "takes a list of 3 numbers"),
        ("[[emitter]]\ncolor = { min = '$c', max = '$n' }", "`color.max` takes a colour"),
        ("[[emitter]]\nforces = [\n{ vortex.axis = [0, '$v', 0] }]", "`forces[0].axis[1]`"),
        ("[[emitter]]\nflipbook.columns = '$n'\ncapacity = '$n'\ncap = 0\nfriction = 2", "0 to 1"),
        ("[[emitter]]\nloop = '$n'", "only a number, vector or colour"),
        ("[[emitter]]\nalpha_over_life = '$n'", "only a number, vector or colour"),
        ("[[emitter]]\nrate = $n", "write `\"$n\"`"),
        ("[[emitter]]\nname = 'a'\n[[emitter]]\nspawn_on.path = 'a'\nprewarm = '$n'", "parent"),
        ("copy = '$n'", "`parameters.copy` cannot name a parameter"),
        ("wind-speed = 1", "letters, digits"),
        ("far = inf", "must be finite"),
        ("on = 'yes'", "expected a number"),
    ] {
        let text = format!("{PARAMETERS}\n{lines}");
        let error = Effect::from_toml(&text, "").unwrap_err();
        let is_last = error.line() == Some(text.lines().count());
        assert!(is_last && error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn each_key_says_what_it_reaches() {
    use Reach::*;
    for (keys, reach) in [
        ("color.min = ['$n', 0, 0]\ncolor.max = [1, 1, 1]", Living),
        ("flipbook.fps = '$n'", Living),
        ("bursts = [{ count = '$n' }]", Births),
        ("lifetime = '$n'\nsize = '$n'", Births),
        ("bursts = [{ time = '$n' }]", Restart),
        ("name = 'a'\n[[emitter]]\nspawn_on.path = 'a'\nrate = '$n'", Restart),
        ("flipbook.rows = '$n'", Load),
        ("shape.points = [[0, '$n', 0]]", Load),
        ("[camera]\nfov = '$n'", Load),
    ] {
        assert_eq!(with_emitter(keys).reach_of("n"), reach, "{keys}");
    }
}

#[test]
fn a_key_bound_in_rust_is_like_one_bound_in_a_file() {
    let mut effect = with_emitter("forces = ['vortex']");
    effect.bind("emitter[0].forces[0].pull", "n").unwrap();
    assert_eq!(effect, with_emitter("forces = [{ vortex.pull = '$n' }]"));
    assert_eq!(effect.emitters[0].bindings[0].key(), "forces[0].pull");
    for key in ["emitter[0].forces[1].pull", "emitter[1].rate", "emitter[0].rate.max", ""] {
        assert!(effect.bind(key, "n").unwrap_err().to_string().contains("cannot name"), "{key}");
    }
    effect.emitters[0].forces.clear();
    assert!(effect.validate().unwrap_err().to_string().contains("`forces[0].pull`"));
}

#[test]
fn scaling_gives_each_force_its_own_power() {
    let mut emitter = everything(|_| false).emitters.remove(0);
    let before = emitter.clone();
    emitter.scale(2.0);
    let (position, axis) = (Vec3::X * 2.0, Vec3::Z);
    let forces = [
        Force::CurlNoise { strength: 4.0, scale: 6.0, frequency: 4.0 },
        Force::Attractor { position, strength: 16.0, radius: 6.0 },
        Force::Vortex { position, axis, strength: 8.0, pull: 16.0, radius: 6.0 },
        Force::VectorField {
            file: None,
            position: Vec3::ZERO,
            rotation: Vec3::ZERO,
            size: None,
            strength: 4.0,
            tile: true,
        },
    ];
    assert_eq!(emitter.forces, forces);
    assert_eq!((emitter.gravity, emitter.size.max), (before.gravity * 2.0, before.size.max * 2.0));
    assert_eq!((&emitter.shape, emitter.drag), (&before.shape, before.drag));
}

#[test]
fn a_bound_count_stays_in_proportion_when_the_effect_is_scaled_to_a_count() {
    let mut effect = parse("parameters.flow = 10\n[[emitter]]\nrate = '$flow'\nburst = '$flow'");
    effect = effect.scaled_by(100.0);
    effect.set_parameter("flow", 20.0).unwrap();
    assert_eq!((effect.emitters[0].rate, effect.emitters[0].burst), (2000.0, 2000));
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn a_key_that_names_a_parameter_holds_what_it_would_have_been_given(named: [u64; 3]) {
        let effect = everything(|index| named[index / 64] >> (index % 64) & 1 == 1);
        prop_assert_eq!(unbound(effect), everything(|_| false));
    }

    #[test]
    fn a_parameter_that_is_set_after_scaling_is_scaled(exponent in -3..4) {
        let effect = everything(|_| true);
        for mut emitter in effect.emitters {
            emitter.scale(2f32.powi(exponent));
            let scaled = emitter.clone();
            for (name, &value) in &effect.parameters {
                emitter.apply(name, value).unwrap();
            }
            prop_assert_eq!(emitter, scaled);
        }
    }
}
