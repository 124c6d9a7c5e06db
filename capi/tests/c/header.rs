//! The header is what the sources generate, all of it is tested, and the guide agrees with it.

use std::{env, fs};

use crate::CRATE;

const HEADER: &str = include_str!("../../include/motes.h");

#[test]
fn the_header_is_current() {
    let config = cbindgen::Config::from_root_or_default(CRATE);
    let builder =
        cbindgen::Builder::new().with_config(config).with_src(format!("{CRATE}/src/lib.rs"));
    let mut generated = Vec::new();
    builder.generate().unwrap().write(&mut generated);
    if env::var_os("MOTES_REFRESH_HEADER").is_some() {
        return fs::write(format!("{CRATE}/include/motes.h"), generated).unwrap();
    }
    assert!(
        generated == HEADER.as_bytes(),
        "run `MOTES_REFRESH_HEADER=1 scripts/test --test c is_current`"
    );
}

#[test]
fn a_c_test_calls_every_function() {
    let files = fs::read_dir(format!("{CRATE}/tests/project")).unwrap();
    let tests =
        String::from_iter(files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()));
    let code = HEADER.lines().filter(|line| !line.trim_start().starts_with("//"));
    let functions =
        Vec::from_iter(code.filter_map(|line| Some(&line[line.find("motes_")?..=line.find('(')?])));
    assert!(functions.contains(&"motes_create("));
    let uncalled = Vec::from_iter(functions.iter().filter(|&name| !tests.contains(name)));
    assert!(uncalled.is_empty(), "{uncalled:?}");
}

#[test]
fn the_guide_quotes_its_example_and_names_only_what_exists() {
    let guide = include_str!("../../../docs/c.md");
    let example =
        concat!(include_str!("../../example/impacts.c"), include_str!("../../example/glue.c"));
    let (walk, _) = guide.split_once("## Memory").unwrap();
    for block in walk.split("```c\n").skip(1).map(|it| it.split("```").next().unwrap()) {
        for line in block.lines().map(|line| line.split("//").next().unwrap().trim()) {
            assert!(example.contains(line), "{line}");
        }
    }
    let words = guide.split(|c: char| !c.is_alphanumeric() && c != '_');
    for name in words.filter(|word| word.to_lowercase().starts_with("motes") && word.len() > 7) {
        assert!(
            HEADER.contains(name) || include_str!("../../CMakeLists.txt").contains(name),
            "{name}"
        );
    }
}
