use super::*;
use crate::effect::{Code, limits};

#[test]
fn files_work_as_people_save_them_and_keep_their_lines() {
    let body = b"\nvoid on_birth(inout Particle p) {\n    p.velocity.x = heat;\n} // the end";
    let heads: [&[u8]; 5] = [
        "\u{feff}#version 450 core".as_bytes(),
        b"  #  version 330 // old",
        "/* Größe, 火花 \" */".as_bytes(),
        b"// Gr\xf6\xdfe in Latin-1",
        b"#extension GL_GOOGLE_include_directive : require",
    ];
    for (head, end) in heads.into_iter().zip(["\r\n", "\n", "\r"].into_iter().cycle()) {
        let glsl = [head, body].concat();
        let lines: Vec<_> = glsl.split(|&byte| byte == b'\n').collect();
        let folder = Folder::new(lines.join(end.as_bytes()));
        folder.load("e.toml");
        folder.write("e.toml", EFFECT.replace("heat", "cold"));
        folder.refuses("e.toml", &["a.glsl:3:20", "3 |     p.velocity.x = heat;\n"]);
    }
}

#[test]
fn what_is_not_code_is_named_for_what_it_is() {
    let utf16: Vec<u8> = HOOK.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let long = HOOK.to_owned() + &" ".repeat(limits::CODE_BYTES);
    for (bytes, phrase) in [
        (&utf16[..], "UTF-16"),
        (b"version https://git-lfs.github.com/spec/v1", "git lfs pull"),
        (b"\x03\x02\x23\x07\0\0\x01\0", "GLSL source text"),
        (long.as_bytes(), "at most 256 KiB"),
    ] {
        Folder::new(bytes).refuses("e.toml", &["e.toml:5", phrase]);
    }
    let folder = Folder::new(HOOK);
    folder.write("e.toml", EFFECT.replace("a.glsl", ".")).refuses("e.toml", &["not a file"]);
    folder.write("e.toml", EFFECT.replace("a.glsl", "b.glsl"));
    assert_eq!(folder.refuses("e.toml", &["cannot read"]).code_files(), [folder.path("b.glsl")]);
}

#[test]
fn includes_are_found_from_their_file_and_listed_even_after_a_mistake() {
    let folder = Folder::new(format!("#include \"lib/größe 1.glsl\"\n#include <c.glsl>\n{HOOK}"));
    folder.write("lib/größe 1.glsl", "#include \"..\\c.glsl\"\nfloat b = c;");
    folder.write("c.glsl", "#pragma once\nfloat c = 1.0;");
    let [a, b, c] = ["a.glsl", "lib/größe 1.glsl", "c.glsl"].map(|name| folder.path(name));
    assert_eq!(folder.load("e.toml").code_files(), [&*a, &c, &b]);

    let error = folder.write("c.glsl", "").refuses("e.toml", &["lib/größe 1.glsl:2:11"]);
    assert_eq!(error.code_files(), [&*a, &b, &c]);
    fs::remove_file(&c).unwrap();
    let error = folder.refuses("e.toml", &["lib/größe 1.glsl:1:1", "cannot read"]);
    assert_eq!(error.code_files(), [&*a, &b, &c]);
}

#[test]
fn nothing_outside_the_effects_folder_is_read() {
    let folder = Folder::new("");
    let outside = folder.0.path().join("outside.glsl");
    fs::write(&outside, HOOK).unwrap();
    let mut ways = vec![
        ("../outside.glsl", "outside the effect's folder"),
        ("lib/../../outside.glsl", "outside the effect's folder"),
        (outside.to_str().unwrap(), "absolute path"),
    ];
    #[cfg(unix)]
    {
        use std::os::unix::fs::symlink;
        symlink(&outside, folder.path("link.glsl")).unwrap();
        symlink("..", folder.path("up")).unwrap();
        ways.extend([("link.glsl", "symbolic link"), ("up/outside.glsl", "symbolic link")]);

        symlink("b.glsl", folder.path("inside.glsl")).unwrap();
        folder.write("b.glsl", HOOK).write("a.glsl", "#include \"inside.glsl\"").load("e.toml");
    }
    for (way, phrase) in ways {
        folder.write("e.toml", EFFECT).write("a.glsl", format!("\n#include \"{way}\""));
        folder.refuses("e.toml", &["a.glsl:2:1", phrase]);
        folder.write("e.toml", EFFECT.replace("a.glsl", way));
        folder.refuses("e.toml", &["e.toml:5", phrase]);
    }
}

#[test]
fn includes_have_no_cycles_and_stay_within_their_limits() {
    let folder = Folder::new(format!("#include \"1.glsl\"\n{HOOK}"));
    folder.write("1.glsl", "\n#include \"./a.glsl\"");
    folder.refuses("e.toml", &["1.glsl:2:1", "cycle: a.glsl, 1.glsl, a.glsl"]);

    let chain = |depth: usize, times| {
        for file in 1..depth {
            let line = format!("#include \"{}.glsl\"\n", file + 1);
            folder.write(&format!("{file}.glsl"), line.repeat(times));
        }
        folder.write(&format!("{depth}.glsl"), "")
    };
    chain(limits::INCLUDE_DEPTH, 1).load("e.toml");
    chain(limits::INCLUDE_DEPTH + 1, 1).refuses("e.toml", &["at most 16 deep"]);
    chain(limits::INCLUDE_DEPTH, 10).refuses("e.toml", &["at most 256 KiB"]);
}

#[test]
fn the_longest_expression_compiles() {
    let sum = "x+".repeat((limits::CODE_BYTES - 100) / 2);
    let glsl = format!("void on_step(inout Particle p, float x) {{ p.position.x = {sum}x; }}");
    let compiled = Folder::new(glsl).load("e.toml").compiled_code().unwrap();
    assert!(compiled[0].as_ref().unwrap().spirv.len() > limits::CODE_BYTES);
}

#[test]
fn code_from_rust_includes_only_if_it_is_a_file() {
    let (folder, include) = (Folder::new(HOOK), "#include \"a.glsl\"");
    let mut effect = folder.write("b.glsl", include).load("e.toml");
    effect.emitters[0].code = Some(Code::file(folder.path("b.glsl")));
    effect.compile_code().unwrap();
    assert_eq!(effect.code_files(), [folder.path("a.glsl"), folder.path("b.glsl")]);
    effect.emitters[0].code = Some(Code::glsl("mine", include));
    assert!(effect.compile_code().unwrap_err().to_string().contains("`Code::file`"));
}
