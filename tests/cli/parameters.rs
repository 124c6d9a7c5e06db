//! `--set`, on each command that runs an effect.

use serde_json::json;

use crate::support::{FLAT_CAMERA, Folder, assert_mentions};

/// `many` squares in one place, each four metres across.
fn squares() -> Folder {
    Folder::with_effect(&format!(
        "parameters = {{ many = 1, edge = 4, at = [0, 0, 0], tint = [1, 1, 1], stops = 0 }}
         post.exposure = '$stops'
         {FLAT_CAMERA}[[emitter]]\nburst = '$many'\nlifetime = 99\ntexture = 'square'
         size = '$edge'\nposition = '$at'\ncolor = '$tint'"
    ))
}

#[test]
fn values_change_the_picture_and_the_last_for_a_name_holds() {
    let folder = squares();
    folder
        .render("-o a.png --set tint=#00ff00 --set at=-4,4,0 --set=tint='#ff0000' --set stops=-2");
    let picture = folder.png("a.png");
    // In sRGB, 1/4 is 137.
    assert_eq!(picture.get_pixel(4, 4).0, [137, 0, 0, 255]);
    assert_eq!(picture.get_pixel(8, 8).0, [0, 0, 0, 255]);
}

#[test]
fn a_count_and_a_size_override_the_parameters_that_their_keys_name() {
    let folder = squares();
    assert_eq!(folder.stats("e.toml --set many=7")["alive"], 7);
    assert_eq!(folder.stats("e.toml --set many=7 --count 70")["alive"], 70);
    folder.render("-o a.exr --set edge=8 --size 2");
    assert_eq!(folder.exr("a.exr").pixels().filter(|pixel| pixel[0] > 0.5).count(), 4);
}

#[test]
fn results_hold_the_values_and_a_baseline_with_others_is_refused() {
    let (folder, small) = (squares(), "--raster quads --resolution 8x8 --frames 2");
    let printed =
        folder.ok(&format!("bench e.toml {small} --set many=3 --set at=[0,0.1,0] --json b"));
    assert_mentions(&printed, &["e, quads, at=[0.0, 0.1, 0.0] many=3"]);
    let run = &folder.json("b")["runs"][0];
    assert_eq!(run["set"], json!({ "many": 3.0, "at": [0.0, 0.1, 0.0] }));
    assert_eq!(run["particles"], 3);
    let refusal = folder.fails(1, &format!("bench e.toml {small} --baseline b --set many=3"));
    assert_mentions(&refusal, &["different case", "set \"at=[0.0, 0.1, 0.0] many=3\""]);

    let modes = "view-plane spherical --effect e.toml --basis compute";
    folder.ok(&format!("compare {modes} {small} --set many=5 --json c"));
    assert_eq!(folder.json("c")["runs"][1]["particles"], 5);
}

#[test]
fn a_wrong_name_or_value_is_refused_before_any_work() {
    let folder = squares();
    for (status, set, remedy) in [
        (2, "edge", "such as heat=2"),
        (2, "tint=", "put quotes around it all"),
        (2, "at=[0,", "put quotes around it all"),
        (2, "tint=red", "a colour such as"),
        (1, "egde=1", "did you mean `edge`?"),
        (1, "edge=0,5", "`edge` is a number"),
        (1, "edge=-1", "`size` must be from 0"),
    ] {
        assert_mentions(&folder.fails(status, &format!("render e.toml --set {set}")), &[remedy]);
    }
    assert_mentions(&folder.fails(1, "bench dust --set heat=1"), &["dust", "has none"]);
    assert_eq!(folder.names(), ["e.toml"]);
}
