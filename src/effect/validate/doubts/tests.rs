use glam::Vec3;

use crate::effect::*;

fn warnings(text: &str) -> Vec<Warning> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    Effect::load_with_warnings(&file).unwrap_or_else(|error| panic!("{error}")).1
}

#[test]
fn each_doubt_is_shown_at_its_line_with_its_remedy() {
    for (keys, remedy) in [
        ("color = [255, 128, 0] #!", "\"#ff8000\""),
        ("color = { min = [0, 0, 0], max = [30, 60, 90, 0.5] } #!", "\"#1e3c5a\""),
        ("color_over_life = [[1, 1, 1], [255, 127.5, 0]] #!", "\"#ff8000\""),
        ("trail = 1\nstrip.color = [[1, 1, 1], [255, 128, 0]] #!", "\"#ff8000\""),
        ("lighting = 'round'\nemission = [200, 100, 0] #!", "\"#c86400\""),
        (
            "lighting = 'round'\nemission = [1, 1, 1]\nemission_over_life = [[255, 0, 0]] #!",
            "\"#ff0000\"",
        ),
        ("lighting = 'round'\n[[light]]\ncolor = [255, 128, 0] #!", "\"#ff8000\""),
        ("erosion.edge_color = [255, 128, 0] #!", "\"#ff8000\""),
        ("color_by_speed.colors = [[255, 128, 0]] #!", "\"#ff8000\""),
        ("color = '$tint' #!\n[parameters]\ntint = [255, 128, 0, 1]", "\"#ff8000\""),
        (
            "lighting.six_way.textures = ['square', 'square'] #!\n[[light]]",
            "a `texture` with alpha",
        ),
        ("[background]\ncolor = [20, 20, 30] #!", "\"#14141e\""),
        ("[foreground]\ncolor = [0, 255, 0] #!", "\"#00ff00\""),
        ("[[emitter]] #!\nlifetime = 2", "`rate` or a `burst`"),
        ("name = 'a'\n[[emitter]] #!\nspawn_on.path = 'a'", "a `rate`"),
        ("rate = 1 #!\nduration = 0.5", "lengthen `duration`"),
        ("bursts = [\n{ count = 1 },\n{ time = 1 }, #!\n]", "a `count`"),
        ("uv = { twist = 1 } #!", "`polar = true`"),
        ("uv = { polar = true, tiling = 1.5 } #!", "round"),
        ("second_uv = { tiling = 2 } #!", "`second_texture`"),
        ("[emitter.erosion]\nuv.tiling = 2 #!", "`map ="),
        ("[emitter.erosion]\nedge_width = 0.3 #!", "`edge_color`"),
        ("texture = 'square'\nerosion = {} #!", "`map ="),
        ("color_by_speed = { max = 3 } #!", "add them"),
        ("distortion.strength = 0.2 #!", "\"distort\""),
        ("blend = 'distort'\nintensity = 2 #!", "`strength`"),
        ("size = 0 #!", "`size = 0.1`"),
        ("rate = '$a'\n[parameters]\na = 1\nheat = 2 #!", "\"$heat\""),
        ("events = ['death', 'collision'] #!", "`colliders"),
        ("bounce = 0.5 #!", "`colliders"),
        ("lighting = 'round' #!", "`[[light]]`"),
        ("[[light]] #!\nintensity = 2", "`lighting = "),
        ("lighting = 'round'\n[[light]]\nrange = 5 #!", "`position`"),
        ("emission = [1, 0, 0] #!", "`intensity`"),
        ("lighting = 'round'\ngives_light = true #!\n[[light]]", "`emission`"),
        ("emission_over_life = [[1, 1, 1]] #!", "add that"),
        ("flipbook.rows = 2\nlighting.normal_map = 'glow' #!\n[[light]]", "a `texture`"),
        ("friction = 0.5 #!", "`colliders"),
        ("die_on_collision = true #!", "`colliders"),
        ("colliders = ['plane']\ndie_on_collision = true\nbounce = 1 #!", "survive"),
        ("normal = [0, 1, 0] #!", "\"fixed\""),
        ("normal = [0, 0, 1] #!", "\"fixed\""),
        ("axis = [0, 1, 0] #!", "\"axial\""),
        ("billboard = 'axial'\ncap = 0 #!", "\"cross\""),
        ("stretch = 0.1 #!", "\"velocity\""),
        ("billboard = 'axial'\nspeed = 1\nstretch = 0.1 #!", "\"velocity\""),
        ("billboard = 'velocity'\nstretch = 0.1\nspin = 90 #!", "remove it"),
        ("cutoff = 0.5 #!", "\"cutout\""),
        ("blend = 'cutout'\nsoft = 1 #!", "\"alpha\""),
        ("flipbook = { fps = 30 } #!", "`columns`"),
        ("strip.width = [1, 0] #!", "`trail`"),
        ("trail = 1\nbillboard = 'velocity' #!", "\"fixed\""),
        ("trail = 1\nstretch = 0.1 #!", "quads"),
        ("ribbon = true\nspin = 90 #!", "quads"),
        ("ribbon = true\nstrip.segments = 8 #!", "`rate`"),
        ("beam.frequency = 5 #!", "`noise`"),
        ("tumble = 90 #!", "a `mesh`"),
        ("rotation = [0, 9, 0] #!", "\"fixed\""),
        ("radius = 1 #!", "`shape = { ball"),
        ("thickness = 1 #!", "`mesh = "),
        ("mesh = 'leaf'\nlie_flat = true #!", "`colliders"),
        ("colliders = ['plane']\nlie_flat = true #!", "\"fixed\""),
        ("mesh = 'cube'\nbillboard = 'axial' #!", "\"velocity\""),
        ("mesh = 'cube'\nnormal = [0, 1, 0] #!", "`rotation`"),
        ("mesh = 'cube'\ntexture = 'soft-disc' #!", "another"),
        ("mesh = 'cube'\nsoft = 1 #!", "\"add\""),
        ("direction = [1, 0, 0] #!", "`velocity`"),
        ("shape = 'cone' #!\nspeed = 5", "`outward_speed`"),
        ("name = 'a'\n[[emitter]]\nspawn_on.death = 'a'\nburst = 1\nspace = 'local' #!", "parent"),
        ("[background]\nmapping = 'panorama' #!", "`image`"),
        ("[camera]\northo_height = 2\nfov = 30 #!", "remove"),
    ] {
        let text = format!("[[emitter]]\nburst = 1\n{keys}");
        let marked = text.lines().position(|line| line.ends_with("#!")).map(|index| index + 1);
        let found = warnings(&text);
        let is_right = |w: &Warning| w.line == marked && w.remedy.contains(remedy);
        assert!(matches!(&found[..], [only] if is_right(only)), "{text}\n{found:#?}");
    }
}

#[test]
fn an_empty_file_is_pointed_out() {
    assert_eq!(warnings("")[0].message, "the effect is empty");
}

#[test]
fn what_is_meant_gets_no_warning() {
    for keys in [
        "color = [8, 4, 1]",
        "color = [40, 12.5, 1]",
        "lighting = 'round'\nemission = [60, 18, 3]",
        "lighting.six_way.textures = ['smoke-a', 'smoke-b']\n[[light]]",
        "texture = 'glow'\nlighting.six_way.textures = ['square', 'square']\n[[light]]",
        "bounce = 0\nstretch = 0",
        "rate = 2\nduration = 0.5",
        "colliders = ['depth']\nbounce = 0.5\nfriction = 0.1",
        "billboard = 'fixed'\nnormal = [0, 1, 0]",
        "billboard = 'axial'\ngravity = [0, -9.8, 0]\nstretch = 0.1",
        "texture = 'oak'\nflipbook.impostor = true\naxis = [0, 0, 1]",
        "texture = 'square'",
        "mesh = 'leaf'\ncutoff = 0.3\naxis = [1, 0, 0]\nspin = 9",
        "size = 0\nname = 'a'\n[[emitter]]\nspawn_on.death = 'a'\nburst = 1",
        "[[emitter]]\nrate = '$cue'\nsize = '$cue'\n[parameters]\ncue = 0",
    ] {
        assert_eq!(warnings(&format!("[[emitter]]\nburst = 1\n{keys}")), [], "{keys}");
    }
}

#[test]
fn an_effect_built_in_rust_is_warned_by_the_path_to_the_key() {
    let emitter = Emitter { burst: 1, normal: Vec3::Y, ..Emitter::default() };
    let found = Effect { emitters: vec![emitter], ..Effect::default() }.warnings();
    assert_eq!((found.len(), &*found[0].key, found[0].line), (1, "emitter[0].normal", None));
    assert!(found[0].to_string().starts_with("emitter[0].normal: `normal` does nothing"));
}
