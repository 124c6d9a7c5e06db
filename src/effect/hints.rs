//! What a wrong name was meant to be. A hint is right or absent.

use super::names::spelling;

/// Other engines' words and everyday ones, and how each is written here. An entry applies wherever
/// the first word of ours is allowed, and the first that applies is taken.
const GLOSSARY: &[(&str, &str)] = &[
    ("particles particle system systems particlesystem effect", "emitter"),
    ("count amount number num particles numparticles oneshot once explosiveness", "burst"),
    ("emissionrate frequency pps persecond ratetime particlespersecond", "rate"),
    ("rateoverlife ratecurve emissioncurve", "rate_over_time"),
    ("active emitting on", "enabled"),
    ("keyframes keys path", "motion = { keyframes = { keys = [{ time = 0 }] } }"),
    ("maxparticles maxcount maxnumparticles limit", "capacity"),
    ("life lifespan ttl maxage decay", "lifetime"),
    ("looping loops repeat", "loop"),
    ("preprocess warmup warmuptime preroll", "prewarm"),
    ("offset origin translation location centre center pos", "position"),
    ("simulationspace localcoords localspace worldspace", "space"),
    ("subemitter subemitters parent trigger", "spawn_on = { death = \"rocket\" }"),
    ("trails trailrenderer traillength traillifetime tail streak", "trail"),
    ("ribbons ribbonid connect", "ribbon"),
    ("laser lightning bolt ray beams", "beam = { to = [0, 1, 0] }"),
    ("taper widthovertrail widthcurve", "strip = { width = [1, 0] }"),
    ("target end endpoint", "to"),
    ("spread angle cone spreadangle", "shape = { cone = { angle = 15 } }"),
    ("sphereradius", "shape = { ball = { radius = 1 } }"),
    ("extents boxextents", "shape = { box = { size = [1, 1, 1] } }"),
    ("radialvelocity radialspeed", "outward_speed"),
    ("acceleration accel gravitymodifier gravityscale gravitymultiplier", "gravity"),
    ("damping dampen lineardrag airresistance", "drag"),
    ("turbulence noise curl curlnoise", "forces = [{ curl_noise = { strength = 1 } }]"),
    ("attractor attraction radialaccel", "forces = [{ attractor = { strength = 1 } }]"),
    ("vortex swirl tangentialaccel orbitvelocity", "forces = [{ vortex = { strength = 1 } }]"),
    ("collision collisions collide floor ground", "colliders = [\"plane\"]"),
    ("restitution bounciness elasticity collisionbounce", "bounce"),
    ("scale scaleamount width height", "size"),
    ("scalecurve sizecurve scaleoverlife endsize sizeend endscale", "size_over_life"),
    ("colour tint modulate albedo", "color"),
    ("alpha opacity transparency", "color = [1, 1, 1, 0.5]"),
    ("gradient colorramp colorgradient colouroverlife endcolor colorend", "color_over_life"),
    ("fade fadein fadeout alphacurve opacityoverlife endalpha", "alpha_over_life"),
    ("emissive emissivecolor selfillumination", "emission"),
    ("brightness energy glow", "intensity"),
    ("lit light lights shaded shading receivelight", "lighting = \"round\""),
    ("normalmap normaltexture bumpmap", "lighting = { normal_map = \"a.png\" }"),
    ("sprite image material map", "texture"),
    (
        "encoding colorspace srgb linear gamma",
        "texture = { file = \"a.png\", encoding = \"linear\" }",
    ),
    (
        "alphafrom alphasource alphafrombrightness",
        "texture = { file = \"a.png\", alpha = \"brightness\" }",
    ),
    ("spritesheet sheet atlas subuv animation texturesheetanimation tiles", "flipbook"),
    ("uvscroll uvspeed panner pan scrollspeed", "uv = { scroll = [1, 0] }"),
    ("uvscale uvtiling texturescale", "uv = { tiling = 2 }"),
    ("polaruv polarcoordinates", "uv = { polar = true }"),
    ("texture2 secondarytexture detailtexture noisetexture mask masktexture", "second_texture"),
    ("dissolve erode alphaerosion burn", "erosion"),
    ("colourbyspeed coloroverspeed colorbyvelocity", "color_by_speed"),
    ("refraction heathaze haze distort", "blend = \"distort\""),
    ("blending blendmode alphamode", "blend"),
    ("additive", "blend = \"add\""),
    ("sort sorting sortmode draworder", "blend = \"alpha\""),
    ("alphacutoff alphatest alphaclip alphathreshold", "cutoff"),
    ("softness softparticles depthfade proximityfade", "soft"),
    ("orientation orient alignment align facing rendermode", "billboard"),
    ("rotate euler eulerangles rotation3d", "rotation"),
    ("model geometry object drawpass gltf", "mesh = \"cube\""),
    ("tumbling randomrotation randomspin", "tumble"),
    ("collisionradius collisionsize radiusscale", "radius"),
    ("lights castlight emitlight emitslight lightrenderer", "gives_light = true"),
    ("event callbacks notify sendcollisionmessages export", "events = [\"collision\"]"),
    ("flatten layflat settle aligntosurface", "lie_flat = true"),
    ("sizez depth", "thickness"),
    ("angularvelocity angularspeed rotationspeed rotationrate", "spin"),
    ("rotationoverlife spincurve", "spin_over_life"),
    ("forceoverlife forcecurve", "forces_over_life"),
    ("anchor", "pivot"),
    ("velocityscale lengthscale speedscale", "stretch"),
    // Keys of other tables.
    ("position pos location from", "eye"),
    ("lookat at", "target"),
    ("fieldofview fovy", "fov"),
    ("orthographic orthosize orthographicsize", "ortho_height"),
    ("texture file sky skybox", "image"),
    ("path image texture source src name", "file"),
    ("colorspace colourspace srgb linear gamma", "encoding"),
    ("glow", "bloom"),
    ("tonemapping tonemapper", "tone_map"),
    ("cols hframes tilesx x", "columns"),
    ("vframes tilesy y", "rows"),
    ("framerate rate speed", "fps"),
    ("interval period repeatinterval", "every"),
    ("cycles repeat repeats cyclecount", "times"),
    ("amount burst", "count"),
    ("force power amplitude intensity", "strength"),
    ("spread", "angle"),
    ("extents", "size"),
    ("size r", "radius"),
    ("lights lamp lamps sun", "light"),
    ("falloff attenuation distance maxdistance", "range"),
    ("strength power", "intensity"),
    ("speed velocity pan panner", "scroll"),
    ("scale tile tiles repeat", "tiling"),
    ("softness smoothness", "feather"),
    ("amount threshold curve", "over_life"),
    ("texture noise mask normalmap", "map"),
    ("color colour edgecolour glow", "edge_color"),
    ("gradient color colours curve", "colors"),
    // Names.
    ("distortion refract refraction haze", "distort"),
    ("additive addition plus", "add"),
    ("mix normal blend translucent transparent alphablend", "alpha"),
    ("mask masked opaque clip alphatest scissor", "cutout"),
    ("stretched stretch velocityaligned alongvelocity", "velocity"),
    ("cylindrical vertical fixedy ybillboard", "axial"),
    ("horizontal none", "fixed"),
    ("camera facecamera billboard", "view-plane"),
    ("turbulence noise", "curl_noise"),
    ("cube cuboid aabb", "box"),
    ("circle disk", "disc"),
    ("torus donut", "ring"),
    ("edge", "line"),
    ("model gltf glb surface meshrenderer", "mesh"),
    ("ply cloud pointcloud pointcache", "points"),
    ("skinned skinnedmesh skinnedmeshrenderer", "vertices"),
    ("floor ground", "plane"),
    ("ball sphere spherical lambert diffuse", "round"),
    ("normal normals bump", "normal_map"),
    ("6way sixpoint lightmap lightmaps", "six_way"),
    ("up above", "top"),
    ("down below", "bottom"),
    ("ball", "sphere"),
    ("box", "cube"),
    ("stone pebble debris", "rock"),
    ("global", "world"),
    ("equirectangular equirect", "panorama"),
    ("luminance luma grayscale greyscale", "brightness"),
    ("raw noncolor data", "linear"),
];

/// What other engines put before a name that needs nothing here.
const PREFIXES: [&str; 7] =
    ["start", "initial", "particle", "emission", "emitter", "emit", "spawn"];

/// The name in `valid`, or the line that starts with one, of which `given` is another wording.
pub fn translation(given: &str, valid: &[&str]) -> Option<String> {
    let word = spelling(given);
    let plain = word.replace("overlifetime", "overlife").replace("overtime", "overlife");
    let bare = PREFIXES.iter().find_map(|prefix| plain.strip_prefix(prefix)).unwrap_or(&plain);
    let known = |word: &str| {
        let same = valid.iter().copied().find(|name| spelling(name) == word);
        let entries = GLOSSARY.iter().filter(|(theirs, _)| theirs.split(' ').any(|w| w == word));
        let mut ours = entries.map(|&(_, ours)| ours);
        same.or_else(|| {
            ours.find(|ours| valid.iter().any(|&name| ours.split(' ').next() == Some(name)))
        })
    };
    let range = || {
        let ends = ["min", "max"].into_iter();
        let key = ends
            .filter_map(|end| bare.strip_suffix(end).or(bare.strip_prefix(end)))
            .find_map(known)?;
        RANGES
            .split(' ')
            .any(|range| range == key)
            .then(|| format!("{key} = {{ min = …, max = … }}"))
    };
    [&word, &plain, bare].into_iter().find_map(known).map(String::from).or_else(range)
}

/// The keys that take a range, which other engines split in two.
const RANGES: &str = "lifetime velocity speed outward_speed inherit_velocity drag bounce friction \
                      size color intensity roll spin";

/// Other engines' words that have no counterpart here, but look like one of ours.
const STRANGERS: &str = "seed shade share spawn time";

/// The one name in `valid` that `given` is by a slip of the fingers, or is the start of.
pub fn correction<'a>(given: &str, valid: &[&'a str]) -> Option<&'a str> {
    let word = spelling(given);
    // A slip seldom hits the first letter, and words that differ there are seldom related.
    let slips = |name: &str| {
        let name = spelling(name);
        strsim::osa_distance(&word, &name)
            + usize::from(!name.chars().take(2).any(|c| word.starts_with(c)))
    };
    let only = |fits: &dyn Fn(&str) -> bool| {
        let mut fitting = valid.iter().copied().filter(|name| fits(name));
        fitting.next().filter(|_| fitting.next().is_none())
    };
    if STRANGERS.split(' ').any(|stranger| stranger == word) {
        return None;
    }
    // Two slips turn many a short word into another.
    let most = match word.len() {
        0..2 => 0,
        2..9 => 1,
        _ => 2,
    };
    (0..=most)
        .find_map(|allowed| {
            let is_near = |name: &str| slips(name) <= allowed;
            only(&is_near).or_else(|| only(&|name| is_near(name) && name.len() == given.len()))
        })
        .or_else(|| only(&|name| word.len() >= 3 && spelling(name).starts_with(&word)))
}

/// What to write in place of `text`, which stands where a number should.
pub fn for_number(text: &str) -> String {
    let plain = text.trim().replace(['_', ' '], "");
    let digits = plain.trim_end_matches(|c: char| c.is_alphabetic() || "/%".contains(c));
    let factor = match &plain[digits.len()..] {
        "" => Some(1.0),
        "k" | "K" => Some(1e3),
        "M" => Some(1e6),
        _ => None,
    };
    match (digits.parse::<f64>(), factor) {
        // Rounding hides the error of the product, as in 1.1 × 1000.
        (Ok(number), Some(factor)) => format!("write `{}`", (number * factor * 1e9).round() / 1e9),
        (Ok(_), None) => "write the number alone, in metres, seconds or degrees".into(),
        (Err(_), _) => r#"write a number without quotes, or a parameter as "$name""#.into(),
    }
}

/// What to write where one of `kinds` should stand.
pub fn for_kind(kinds: &[&str]) -> String {
    /// Kinds that need no keys.
    const USUAL: [&str; 4] = ["round", "ball", "plane", "curl_noise"];
    match USUAL.iter().find(|usual| kinds.contains(usual)) {
        Some(usual) => format!("write one such as \"{usual}\", or leave the key out for none"),
        None => format!("write one such as `{{ {} = … }}`", kinds[0]),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::effect::{Effect, Emitter, file::keys_of, seeded};

    fn hint(text: &str) -> String {
        let error = Effect::from_toml(text, "").unwrap_err().to_string();
        error.split_once("help: ").map_or(error.clone(), |(_, help)| help.into())
    }

    #[test]
    fn other_engines_words_lead_to_ours() {
        for (line, ours) in [
            ("euler = 1", "`rotation`"),
            ("model = 1", "`mesh = "),
            ("mesh = 'box'", "`cube`"),
            ("turbulence = 1", "`forces = [{ curl_noise"),
            ("startLifetime = 1", "`lifetime`"),
            ("initial_velocity_min = 1", "`velocity = { min"),
            ("ColorOverLifetime = 1", "`color_over_life`"),
            ("rateOverTime = 1", "`rate_over_time`"),
            ("maxParticles = 1", "`capacity`"),
            ("spread = 1", "`shape = { cone"),
            ("decay = 1", "`lifetime`"),
            ("Rate = 1", "`rate`"),
            ("shape = 'cube'", "`box`"),
            ("blend = 'masked'", "`cutout`"),
            ("flipbook.hframes = 2", "`columns`"),
            ("[camera]\nposition = 1", "`eye`"),
            ("[background]\ntexture = 1", "`image`"),
        ] {
            let hint = hint(&format!("[[emitter]]\n{line}"));
            assert!(hint.contains(&format!("did you mean {ours}")), "{line}: {hint}");
        }
    }

    #[test]
    fn a_word_with_no_counterpart_gets_no_guess() {
        for key in ["mass", "seed", "layer", "visible", "id"] {
            let hint = hint(&format!("[[emitter]]\n{key} = 1"));
            assert!(hint.starts_with("the choices are: name, "), "{key}: {hint}");
        }
    }

    #[test]
    fn a_key_in_the_wrong_table_is_sent_to_its_own() {
        for (text, home) in [
            ("[[emitter]]\ninstances = 2", "top-level key"),
            ("[post]\nversion = 1", "top-level key"),
            ("rate = 5", "`[[emitter]]`"),
            ("[camera]\nlifetime = 5", "`[[emitter]]`"),
            ("[[emitter]]\nbloom = 1", "`[post]`"),
            ("[[emitter]]\ncolumns = 4", "`flipbook`"),
        ] {
            assert!(hint(text).contains(home), "{text}: {}", hint(text));
        }
    }

    #[test]
    fn every_line_that_is_offered_can_be_written() {
        let lines = GLOSSARY.iter().map(|&(_, ours)| ours.to_owned()).filter(|o| o.contains('='));
        let ranges = RANGES.split(' ').map(|key| match key {
            "velocity" | "color" => format!("{key} = {{ min = [0, 0, 0], max = [1, 1, 1] }}"),
            _ => format!("{key} = {{ min = 0.5, max = 1 }}"),
        });
        for line in lines.chain(ranges) {
            let text = format!("[[emitter]]\nname = 'rocket'\n[[emitter]]\n{line}");
            if let Err(error) = Effect::from_toml(&text, "") {
                assert!(error.to_string().starts_with("cannot read a.png"), "{error}");
            }
        }
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn a_key_with_two_letters_swapped_is_corrected(
            key in prop::sample::select(keys_of::<Emitter>()),
            place: prop::sample::Index,
        ) {
            let (mut letters, place) = (key.as_bytes().to_vec(), place.index(key.len() - 1));
            letters.swap(place, place + 1);
            let typed = String::from_utf8(letters).unwrap();
            prop_assert_eq!(correction(&typed, keys_of::<Emitter>()), Some(key));
        }
    }
}
