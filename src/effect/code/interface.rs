//! The files of Motes that code is compiled against.

use std::collections::HashSet;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::tokens::tokens;

/// Raise it with any change that an old bake would not survive and that is not in these files: to
/// a bake's layout, or to the GLSL that `compiler/prelude.rs` writes.
const REVISION: u64 = 1;

const PRELUDE: &str = include_str!("../../../shaders/code/prelude.glsl");
const HOOKS: &str = include_str!("../../../shaders/include/hooks.glsl");
const CONSTANTS: &str = include_str!("../../../shaders/include/constants.glsl");

/// Each one's name and text.
///
/// It has only the constants that the others use. The rest would take names from the user, and a
/// change to one would make every bake stale.
pub(super) fn files() -> [(&'static str, String); 3] {
    let words: HashSet<_> = tokens(PRELUDE).chain(tokens(HOOKS)).map(|(_, word)| word).collect();
    let is_used = |line: &&str| {
        let name = line.strip_prefix("const uint ").and_then(|rest| rest.split(' ').next());
        name.is_some_and(|name| words.contains(name))
    };
    let constants = CONSTANTS.split_inclusive('\n').filter(is_used).collect();
    [("prelude.glsl", PRELUDE.into()), ("hooks.glsl", HOOKS.into()), ("constants.glsl", constants)]
}

/// Tells one interface from another. Comments and spacing do not count.
pub(super) fn hash() -> u64 {
    let files = files();
    let words = files.iter().flat_map(|(_, text)| tokens(text));
    words.fold(REVISION, |hash, (_, word)| xxh3_64_with_seed(word.as_bytes(), hash))
}
