//! Holds the library to the order of parts in `docs/architecture.md`.

use std::{fs, path::Path};

/// The names in the first column of the page's table.
fn parts() -> Vec<&'static str> {
    let rows = include_str!("../docs/architecture.md").lines();
    let paths = rows.filter_map(|row| row.strip_prefix("| `src/"));
    paths.map(first_word).take_while(|&part| part != "bin").collect()
}

fn first_word(text: &str) -> &str {
    text.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap()
}

/// The first segment of each path in the tree that `text` begins with.
fn roots(text: &str) -> Vec<&str> {
    let (mut roots, mut depth) = (Vec::new(), 0);
    for (at, c) in text.char_indices() {
        depth += i32::from(c == '{') - i32::from(c == '}');
        match (depth, c) {
            (0, '}') => break,
            (0, _) => return vec![first_word(text)],
            (1, '{' | ',') => roots.push(first_word(&text[at + 1..])),
            _ => {}
        }
    }
    roots.retain(|root| !root.is_empty());
    roots
}

/// The code at or under `path`, without its comments and its modules of tests.
fn code(path: &Path) -> String {
    if path.file_stem().is_some_and(|name| name == "tests") {
        return String::new();
    }
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| code(&entry.unwrap().path())).collect(),
        Err(_) => {
            let text = fs::read_to_string(path.with_extension("rs")).unwrap();
            text.lines().map(|line| line.split("//").next().unwrap()).collect()
        }
    }
}

#[test]
fn each_part_imports_only_those_above_it() {
    let (parts, src) = (parts(), Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    let library = code(&src.join("lib"));
    let mut modules: Vec<_> = library.split("mod ").skip(1).map(first_word).collect();
    modules.sort_by_key(|module| parts.iter().position(|part| part == module));
    assert_eq!(modules, parts, "the page lists every module");

    for (rank, part) in parts.iter().enumerate() {
        let code = code(&src.join(part));
        for import in code.split("crate::").skip(1).flat_map(roots) {
            assert!(parts[..=rank].contains(&import), "`{part}` imports `{import}`");
        }
        if ["effect", "compile", "schedule"].contains(part) {
            assert!(!code.contains("vk::"), "`{part}` uses Vulkan");
        }
    }
}
