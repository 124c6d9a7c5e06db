//! No output replaces an input, another output, a stream or a file of another kind.

use std::fs;

use image::RgbaImage;

use crate::support::{Folder, NO_DRIVER, assert_mentions, expect};

const EFFECT: &str = "[background]\nimage = 'sky_07.png'
    [[emitter]]\nburst = 3\ntexture = 'spark.png'\nblend = 'add'";

fn studio() -> Folder {
    let folder = Folder::with_effect(EFFECT);
    for name in ["spark.png", "sky_07.png", "other.png"] {
        RgbaImage::from_pixel(2, 2, [200; 4].into()).save(folder.path(name)).unwrap();
    }
    folder
}

/// Checks that a command is refused before it looks for a device, and changes nothing.
#[track_caller]
fn assert_refused(folder: &Folder, arguments: &str, reason: &str) {
    let contents = || -> Vec<_> {
        folder.names().into_iter().map(|name| (fs::read(folder.path(&name)).ok(), name)).collect()
    };
    let before = contents();
    assert_mentions(&expect(2, folder.motes(arguments).envs(NO_DRIVER)).1, &[reason]);
    assert_eq!(contents(), before, "{arguments}");
}

#[test]
fn no_output_replaces_an_input_or_another_output() {
    let folder = studio();
    fs::hard_link(folder.path("spark.png"), folder.path("twin.png")).unwrap();
    for (arguments, reason) in [
        ("render e.toml -o spark.png", "it is the texture spark.png"),
        ("render e.toml -o twin.png", "it is the texture spark.png"),
        ("render e.toml -o sky_07.png --transparent", "it is the texture"),
        ("render e.toml -o sky_##.png", "cannot write sky_07.png"),
        ("render e.toml -o a.png --stats ./e.toml", "it is the effect"),
        ("bench fog e.toml --image spark.png", "it is the texture"),
        ("bench e.toml --markdown e.toml", "it is the effect"),
        ("compare all --effect e.toml --image spark.png", "it is the texture"),
        ("render fog -o y.png --stats ./y.png", "of its own"),
        ("render fog --stats fog.png", "of its own"),
        ("render fog -o f_%d.png --frames 10-19 --stats f_19.png", "of its own"),
        ("bench --json f --csv f", "of its own"),
        ("compare all --svg a.png --image a.png", "of its own"),
    ] {
        assert_refused(&folder, arguments, reason);
    }
}

#[test]
fn only_a_file_of_the_same_kind_is_replaced() {
    let folder = studio();
    folder.write("notes", "my notes");
    folder.write("effect.json", "instances = 2");
    fs::copy(folder.path("other.png"), folder.path("f_3.jpg")).unwrap();
    for (arguments, reason) in [
        ("bench --json e.toml fog", "is not JSON"),
        ("bench --json effect.json", "is not JSON"),
        ("bench --csv other.png", "is not CSV"),
        ("bench --markdown notes", "is not Markdown"),
        ("render fog -o a.png --stats notes", "is not JSON"),
        ("render fog -o f_#.jpg", "is not a JPEG"),
    ] {
        assert_refused(&folder, arguments, reason);
    }
    folder.write("j", "");
    for _ in 0..2 {
        let exports = "--json j --csv c --markdown m --svg s --image other.png";
        folder.ok(&format!("bench e.toml --raster quads --resolution 8x8 --frames 1 {exports}"));
    }
    assert_eq!(folder.png("other.png").dimensions(), (8, 8));
}

#[cfg(unix)]
mod unix {
    use std::{os::unix::fs::symlink, process::Command};

    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;
    use crate::support::MOTES;

    /// Spells the file `name` by way of `detours`, each of which comes back to its folder, and then
    /// through a chain of `links`.
    fn spell(folder: &Folder, name: &str, detours: &[&str], links: usize) -> String {
        fs::create_dir_all(folder.path("deep/er")).unwrap();
        symlink(".", folder.path("here")).unwrap();
        symlink("deep/er", folder.path("down")).unwrap();
        (0..links).fold(detours.concat() + name, |target, number| {
            let link = format!("link{number}.png");
            symlink(target, folder.path(&link)).unwrap();
            link
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 24,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_file_is_known_however_it_is_spelt(
            detours in prop::collection::vec(
                prop::sample::select(&["./", "deep/../", "here/", "down/../../"][..]),
                0..4,
            ),
            links in 0..3_usize,
            (name, reason) in prop::sample::select(
                &[("spark.png", "it is the texture"), ("new.png", "of its own")][..],
            ),
        ) {
            let folder = studio();
            let path = spell(&folder, name, &detours, links);
            assert_refused(&folder, &format!("render e.toml --stats new.png -o {path}"), reason);
        }
    }

    #[test]
    fn a_stream_keeps_what_was_written_to_it_before_and_after() {
        let folder = studio();
        let render = "\"$0\" render e.toml --resolution 8x8 --time 0 -o a.png --stats";
        for script in [
            format!("echo before > log; {render} /dev/stdout >> log; echo after >> log"),
            format!("{{ echo before; {render} /dev/stdout; echo after; }} > log"),
            format!("{{ echo before >&2; {render} /dev/stderr; echo after >&2; }} 2> log"),
            format!("echo before > log; {render} /dev/fd/3 3>> log; echo after >> log"),
            format!("echo before > log; {render} log >> log; echo after >> log"),
        ] {
            expect(0, Command::new("sh").current_dir(folder.path("")).args(["-c", &script, MOTES]));
            let log = String::from_utf8(folder.read("log")).unwrap();
            assert!(log.starts_with("before\n") && log.ends_with("\nafter\n"), "{script}: {log}");
            assert_mentions(&log, &["\"alive\": 3"]);
        }
        let both =
            "--raster quads --resolution 8x8 --frames 1 --json /dev/stdout --csv /dev/stdout";
        assert_mentions(
            &folder.ok(&format!("bench e.toml {both}")),
            &["\"schema\"", "effect,count"],
        );
        assert_mentions(&folder.ok("new fog -o /dev/stdout"), &["[[emitter]]"]);
    }
}
