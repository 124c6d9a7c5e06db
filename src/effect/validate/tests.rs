use glam::Vec3;

use crate::effect::*;

/// Asserts that `text` is refused for `cause` at the line that ends in `#!`.
#[track_caller]
fn refused(text: &str, cause: &str) {
    let error = Effect::from_toml(text, "").expect_err(text);
    let marked = text.lines().position(|line| line.ends_with("#!")).map(|index| index + 1);
    assert!(error.line() == marked && error.to_string().contains(cause), "{text}\n{error}");
}

/// Every place in a file that holds a number, which is written `@`.
const NUMBERS: &str = "
    instances=@ camera.eye=[@,0,1] camera.target=[@,0,0] camera.up=[@,1,0] camera.fov=@
    camera.ortho_height=@ background.color=[@,0,0] background.intensity=@ post.bloom=@
    light.direction=[@,1,0] light.position=[@,0,0] light.color=[@,0,0] light.intensity=@
    light.radius=@ light.range=@
    post.exposure=@ foreground.color=[0,0,0,@]";
const EMITTER_NUMBERS: &str = "
    position=[@,0,0] direction=[@,1,0] motion.linear.velocity=[@,0,0] motion.orbit.radius=@
    motion.orbit.period=@ motion.orbit.axis=[@,1,0] shape.ball.radius=@ shape.sphere.radius=@
    shape.disc.radius=@ shape.box.size=[1,@,1] shape.ring.radius=@ shape.ring.width=@
    shape.cone.radius=@ shape.cone.angle=@ shape.line.from=[@,0,0] shape.line.to=[@,0,0]
    shape_scale=@ shape.image={file='square',size=@}
    shape.points=[[0,0,@]] burst=@ bursts.time=@ bursts.count=@ bursts.every=@ bursts.times=@ rate=@
    delay=@ duration=@ prewarm=@ capacity=@ lifetime=@ lifetime={min=1,max=@} velocity=[0,@,0]
    speed=@ outward_speed=@ inherit_velocity=@ gravity=[0,@,0] drag=@ bounce=@ friction=@
    forces.curl_noise.strength=@ forces.curl_noise.scale=@ forces.curl_noise.frequency=@
    forces.attractor.position=[@,0,0] forces.attractor.strength=@ forces.attractor.radius=@
    forces.vortex.position=[@,0,0] forces.vortex.axis=[@,1,0] forces.vortex.strength=@
    forces.vortex.pull=@ forces.vortex.radius=@ colliders.plane.position=[@,0,0]
    colliders.plane.normal=[@,1,0] colliders.sphere.position=[@,0,0] colliders.sphere.radius=@
    colliders.box.position=[@,0,0] colliders.box.size=[@,1,1] forces.vector_field.strength=@
    colliders.depth.thickness=@ size=[1,@]
    size_over_life=[@] color=[0,@,0] color_over_life=[[0,0,0,@]] alpha_over_life=[{at=@,value=1}]
    alpha_over_life=[@] intensity=@ flipbook.columns=@ flipbook.rows=@ flipbook.frames=@
    uv.tiling=@ uv.offset=@ uv.scroll=[@,0] uv.twist=@ second_uv.tiling=[1,@] erosion.over_life=[@]
    erosion.feather=@ erosion.uv.tiling=@ erosion.edge_color=[@,0,0] erosion.edge_intensity=@
    erosion.edge_width=@ color_by_speed.min=@ color_by_speed.max=@ color_by_speed.colors=[[@,0,0]]
    motion_vectors={map='square',strength=@} distortion.strength=@ distortion.uv.scroll=[0,@]
    flipbook.fps=@ cutoff=@ soft=@ near_fade=@ axis=[@,1,0] normal=[@,1,0] cap=-@ roll=@ spin=@
    motion.keyframes.keys.time=@ motion.keyframes.keys.position=[@,0,0]
    motion.keyframes.keys.rotation=[@,0,0] forces_over_life=[@] spin_over_life=[@]
    emission=[@,0,0] emission_over_life=[[@,0,0]]
    thickness=@ thickness_over_life=[@] rotation=[0,@,0] tumble=@ radius=@
    trail=@ beam.to=[@,0,0] beam.spread=@ beam.noise=@ beam.roughness=@ beam.frequency=@ beam.forks=@
    strip.width=[@] strip.color=[[@,0,0]] strip.alpha=[@] strip.tile=@ strip.segments=@
    bounds={min=[-1,-1,-1],max=[@,1,1]} pivot=[@,0] stretch=@ wind=[@,0,0]";

#[test]
fn no_number_may_be_nan_infinite_or_vast() {
    let in_emitter = EMITTER_NUMBERS.split_whitespace().map(|key| format!("[[emitter]]\n{key} #!"));
    for text in NUMBERS.split_whitespace().map(|key| format!("{key} #!")).chain(in_emitter) {
        let usual = text.replace("-@", "0").replace('@', "1");
        let usual = if usual.contains("wind") { usual + "\ndrag = 1" } else { usual };
        Effect::from_toml(&usual, "").unwrap_or_else(|error| panic!("{error}"));
        for number in ["nan", "inf", "1e11", "-1e11"] {
            refused(&text.replace("-@", "@").replace('@', number), " from ");
        }
    }
}

#[test]
fn senseless_keys_are_refused_at_their_line() {
    for (keys, cause) in [
        ("lifetime = 0 #!", "from 0.001 to 1e9, not 0"),
        ("size = -1 #!", "from 0 to 10000, not -1"),
        ("size = { min = 2, max = 1 } #!", "`min` above its `max`"),
        ("velocity = { min = [0, 1, 0], max = [1, 0, 1] } #!", "`min` above its `max`"),
        ("color = [255, 128, 0, 255] #!", "alpha from 0 to 1"),
        ("axis = [0, 0, 0] #!", "no direction"),
        ("[[light]]\nposition = [0, 0, 0]\ndirection = [0, 1, 0] #!", "cannot go with `position`"),
        ("lighting = 'sphere' #!", "did you mean `round`?"),
        ("lighting.normal_map = 'none.png' #!", "cannot read"),
        ("lighting.six_way.textures = ['square'] #!", "a list of 2"),
        (
            "[emitter.lighting.six_way]\ntextures = ['square', 'square']\nchannels = ['right left up', ''] #!",
            "`top`?",
        ),
        (
            "[emitter.lighting.six_way]\ntextures = ['square', 'square']\nchannels = ['right left top', 'back front'] #!",
            "lacks a side",
        ),
        ("colliders.height_field.size = [9, 1, 9] #!", "does not apply to the host's field"),
        ("colliders.distance_field = { file = 'a.vf', size = [1, 0, 1] } #!", "from 0.001"),
        ("colliders.distance_field = { file = 'a.vf', position = [nan, 0, 0] } #!", " from "),
        ("forces.vector_field = { file = 'a.fga', rotation = [inf, 0, 0] } #!", " from "),
        (
            "forces = [\n'vortex',\n{ vector_field.file = 'gone.fga' }, #!\n]",
            "cannot read gone.fga",
        ),
        (
            "trail = 1\nmotion_vectors = { map = 'square', strength = 1 } #!",
            "cannot go with a strip",
        ),
        ("loop = true #!", "needs a `duration`"),
        ("rate_over_time = [0, 1] #!", "needs a `duration`"),
        ("duration = 1\nrate_over_time = [0, -1] #!", "from 0 to"),
        ("motion.keyframes.keys = [] #!", "is empty"),
        ("motion.keyframes.keys = [\n{ time = 1 },\n{ time = 1 }, #!\n]", "rising `time`"),
        ("wind = [1, 0, 0] #!", "without `drag`"),
        ("shape.points = [] #!", "is empty"),
        ("duration = 1\nbursts = [{ time = 1 }] #!", "end of `duration`"),
        ("bursts = [{ times = 3 }] #!", "add `every`"),
        ("forces = [\n'vortex',\n{ Attractor.radius = 0 }, #!\n]", "`radius` must be"),
        ("[emitter.shape.cone]\nradius = 1\nangle = 181 #!", "from 0 to 180"),
        ("alpha_over_life = [{ at = 1, value = 0 }, { at = 0, value = 1 }] #!", "out of order"),
        ("size = 5000\nsize_over_life = [1, 3] #!", "reaches 15000"),
        ("color = [10, 0, 0]\nintensity = 7000 #!", "reaches 70000"),
        ("flipbook = { columns = 65 } #!", "64×64"),
        ("flipbook = { columns = 100, rows = 100 } #!", "limit is 4096"),
        ("flipbook = { columns = 2, frames = 3 } #!", "from 1 to 2"),
        ("mesh = 'cube'\nsize = [\n1,\n1,\n-1, #!\n]", "from 0 to 10000, not -1"),
        ("size = [1, 1, 1] #!", "not a list of 3"),
        ("mesh = 'cub' #!", "did you mean `cube`"),
        ("mesh = 'gone.glb' #!", "cannot read gone.glb"),
        ("trail = 1\nribbon = true #!", "second kind of strip"),
        ("trail = 1\nblend = 'cutout' #!", "does not apply to a strip"),
        ("ribbon = true\ncapacity = 9 #!", "out of order"),
        ("ribbon = true #!\nburst = 70_000", "limit is 65536"),
        ("mesh = 'cube' #!\ntrail = 1", "cannot go with a strip"),
        ("mesh = 'cube'\nblend = 'distort' #!", "does not apply to a mesh"),
        (
            "mesh = 'cube'\ntumble = 1\ncolliders = ['plane']\nattributes.a = [0, 0, 0, 0] #!",
            "room for 3",
        ),
        ("[camera]\neye = [0, 0, 0] #!", "at the camera's `target`"),
        ("[camera]\nup = [0, 0, 2] #!", "line of sight"),
    ] {
        refused(&format!("[[emitter]]\n[[emitter]]\n{keys}"), cause);
    }
}

#[test]
fn sub_emitters_must_descend_from_an_ordinary_emitter() {
    for (keys, cause) in [
        ("name = 'rocket' #!", "earlier emitter"),
        ("spawn_on.death = 'rockt' #!", "did you mean `rocket`"),
        ("spawn_on.collision = 'rocket' #!", "never collides"),
        ("spawn_on.death = 'rocket'\nrate = 1 #!", "only `burst`"),
        ("spawn_on.path = 'rocket'\nburst = 1 #!", "only `rate`"),
        ("spawn_on.path = 'rocket'\ndelay = 1 #!", "on the parent"),
        ("name = 'a'\nspawn_on.death = 'a' #!", "cycle"),
        (
            "name = 'a'\nspawn_on.path = 'b' #!\n[[emitter]]\nname = 'b'\nspawn_on.path = 'a'",
            "cycle",
        ),
    ] {
        refused(&format!("[[emitter]]\nname = 'rocket'\n[[emitter]]\n{keys}"), cause);
    }
}

fn chain(generations: usize, burst: u32) -> Effect {
    let emitter = |index: usize| Emitter {
        name: Some(index.to_string()),
        spawn_on: index.checked_sub(1).map(|parent| Trigger::Death(parent.to_string())),
        burst,
        ..Emitter::default()
    };
    Effect { emitters: (0..=generations).map(emitter).collect(), ..Effect::default() }
}

#[test]
fn sub_emitters_are_limited_in_depth_and_number() {
    let refusal = |effect: Effect| effect.validate().unwrap_err().to_string();
    chain(4, 50).validate().unwrap();
    assert!(refusal(chain(5, 1)).starts_with("emitter[5].spawn_on: sub-emitters nest at most 4"));
    assert!(refusal(chain(4, 400_000_000)).starts_with("emitter[4].burst: this needs room"));
}

#[test]
fn the_particle_limit_counts_lifetimes_repeats_and_instances() {
    for within in
        ["burst = 5e8", "rate = 5e8", "rate = 1e9\ncapacity = 10", "rate = 1e9\nduration = 0.5"]
    {
        Effect::from_toml(&format!("[[emitter]]\n{within}"), "").unwrap();
    }
    refused("[[emitter]]\nlifetime = 1000\nrate = 1e6 #!", "room for 1e9");
    refused("[[emitter]]\nbursts = [{ count = 1e6, every = 0.001 }] #!", "room for");
    refused("[[emitter]]\nburst = 1e6 #!\nduration = 0.001\nloop = true", "room for");
    refused("instances = 1000 #!\n[[emitter]]\nburst = 1e6", "fewer instances");
}

#[test]
fn effects_built_in_rust_are_refused_by_the_path_to_the_value() {
    let refusal = |emitter| {
        Effect { emitters: vec![emitter], ..Effect::default() }.validate().unwrap_err().to_string()
    };
    let plane = Collider::Plane { position: Vec3::NAN, normal: Vec3::Y };
    assert_eq!(
        refusal(Emitter { colliders: vec![plane.clone()], ..Emitter::default() }),
        "emitter[0].colliders[0].position: `position` must be from -1e9 to 1e9, not NaN"
    );
    let crowded = Emitter { colliders: vec![plane; 17], ..Emitter::default() };
    assert!(refusal(crowded).contains("the limit is 16"));
    let texture = Texture::Pixels(Image::from_fn(0, 4, |_, _| unreachable!()).into());
    assert!(refusal(Emitter { texture, ..Emitter::default() }).contains("0×4"));
}

#[test]
fn a_value_just_past_a_limit_is_printed_apart_from_it() {
    refused("[[emitter]]\nburst = 500000001 #!", "from 0 to 5e8, not 500000001");
    refused("[[emitter]]\nprewarm = 600.000001 #!", "to 600, not 600.000001");
    refused("[[emitter]]\nbounce = 1.0000001 #!", "to 1, not 1.0000001");
    refused("[[emitter]]\nburst = 1\n[[emitter]]\nburst = 5e8 #!", "500000001 particles");
}

#[test]
fn a_built_in_sheet_brings_its_grid_and_a_stated_one_wins() {
    let cells = |keys| {
        let effect = Effect::from_toml(&format!("[[emitter]]\n{keys}"), "").unwrap();
        (effect.emitters[0].grid().to_array(), effect.emitters[0].frame_count())
    };
    assert_eq!(cells("texture = 'smoke'"), ([4, 4], 16));
    assert_eq!(cells("texture = 'flame'\nflipbook = { fps = 30, frames = 20 }"), ([8, 4], 20));
    assert_eq!(cells("texture = 'smoke'\nflipbook = { columns = 1, rows = 1 }"), ([1, 1], 1));
    assert_eq!(cells("flipbook.columns = 2"), ([2, 1], 2));
}

#[test]
fn flipbook_frames_are_counted_once_for_emitters_that_share_them() {
    let book =
        |soft| format!("[[emitter]]\nsoft = {soft}\nflipbook = {{ columns = 64, rows = 64 }}");
    let books = |softs: &[u32]| softs.iter().copied().map(book).collect::<Vec<_>>().join("\n");
    Effect::from_toml(&books(&[0, 1, 2, 3, 4, 5, 6, 7, 7, 0]), "").unwrap();
    refused(&(books(&[0, 1, 2, 3, 4, 5, 6, 7, 8]) + " #!"), "36864 flipbook frames");
}

#[cfg(feature = "images")]
#[test]
fn a_file_takes_texels_for_each_grid_that_cuts_it() {
    let file = tempfile::NamedTempFile::new().unwrap();
    // The header of a TGA of 8192 × 8192.
    std::fs::write(&file, b"\0\0\x02\0\0\0\0\0\0\0\0\0\0\x20\0\x20\x18\0").unwrap();
    let cut = |grids: [u32; 2]| {
        let emitters = grids.map(|columns| Emitter {
            texture: Texture::File(ImageFile::new(file.path())),
            flipbook: Flipbook { columns: Some(columns), ..Flipbook::default() },
            ..Emitter::default()
        });
        Effect { emitters: emitters.into(), ..Effect::default() }.validate()
    };
    cut([1, 1]).unwrap();
    assert!(cut([1, 2]).unwrap_err().to_string().contains("the limit is 134217728"));
}

proptest::proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn neighbouring_numbers_are_typed_differently(count in 0..u32::MAX, single in 1e-9..1e9_f32) {
        use super::bounds::typed;

        proptest::prop_assert_eq!(typed(count.into()).parse(), Ok(f64::from(count)));
        proptest::prop_assert_ne!(typed(single.into()), typed(single.next_up().into()));
    }
}
