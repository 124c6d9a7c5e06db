//! Effects with code of their own: `check`, `compile` and `new`.

use crate::support::*;

#[cfg(feature = "user-code")]
const EFFECT: &str = "[[emitter]]\nburst = 1\nsize = 4\ntexture = 'square'\ncode = 'a.glsl'\n";
#[cfg(feature = "user-code")]
const RED: &str = "void on_draw(Particle p, inout Sprite s) {\n    s.color.gb = vec2(0);\n}";

#[cfg(feature = "user-code")]
#[test]
fn a_mistake_is_shown_at_its_line_with_no_gpu_and_nothing_is_baked() {
    let folder = Folder::with_effect(EFFECT);
    folder.write("a.glsl", &RED.replace("vec2(0)", "nought"));
    folder.write("good.toml", "[[emitter]]\nrate = 1");
    for command in ["check e.toml", "compile good.toml e.toml"] {
        let (_, error) = expect(1, folder.motes(command).envs(NO_DRIVER));
        assert_mentions(&error, &["a.glsl:2:18", "s.color.gb = nought;", "undeclared"]);
    }
    assert_eq!(folder.names(), ["a.glsl", "e.toml", "good.toml"]);
}

#[cfg(feature = "user-code")]
#[test]
fn a_bake_is_checked_against_its_sources_and_never_replaces_one() {
    let folder = Folder::with_effect(EFFECT);
    folder.write("a.glsl", RED);
    expect(0, folder.motes("compile e.toml").envs(NO_DRIVER));
    assert_mentions(&folder.ok("check e.toml e.bake"), &["e.toml: ok", "e.bake: ok"]);

    folder.write("a.glsl", &RED.replace("gb", "rg"));
    assert_mentions(&folder.ok("check e.toml"), &["1 warning"]);
    assert_mentions(&folder.fails(1, "check e.bake"), &["a.glsl has changed", "motes compile"]);
    let (_, remarks) = expect(0, &mut folder.motes("compile e.toml"));
    assert_eq!(remarks, "Wrote e.bake.\n");
    assert_mentions(&folder.ok("check e.bake"), &["ok"]);

    assert_mentions(&folder.fails(2, "compile e.toml --out a.glsl"), &["it is the code"]);
    assert_mentions(&folder.fails(2, "compile e.toml --out e.toml"), &["it is the effect"]);
    assert_mentions(&folder.fails(2, "compile e.toml e.toml --out x.bake"), &["one effect"]);
    assert_mentions(&folder.fails(1, "compile e.bake"), &["a bake already"]);
}

#[cfg(feature = "user-code")]
#[test]
fn a_bake_alone_draws_what_its_sources_do() {
    let (studio, game) = (Folder::with_effect(&[FLAT_CAMERA, EFFECT].concat()), Folder::new());
    studio.write("a.glsl", RED);
    studio.render("--time 0.5 --out a.png");
    expect(0, studio.motes("compile e.toml --out").arg(game.path("e.bake")));
    game.ok("render e.bake --resolution 16x16 --time 0.5 --out a.png");
    assert_eq!(game.png("a.png").get_pixel(8, 8).0, [255, 0, 0, 255]);
    assert!(game.png("a.png") == studio.png("a.png"));
}

#[test]
fn new_writes_the_code_too_and_spares_a_file_of_that_name() {
    let folder = Folder::new();
    folder.ok("new attractor");
    folder.ok("new attractor --out second.toml");
    let verdicts = folder.ok("check attractor.toml second.toml");
    assert_mentions(&verdicts, &["attractor.toml: ok", "second.toml: ok"]);

    folder.write("attractor.glsl", "// mine");
    let before = folder.names();
    let complaint = folder.fails(1, "new attractor --out third.toml");
    assert_mentions(&complaint, &["attractor.glsl exists already"]);
    assert_eq!((folder.names(), folder.read("attractor.glsl")), (before, b"// mine".to_vec()));
}
