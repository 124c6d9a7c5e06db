//! The files of Motes that code is compiled against.

const PRELUDE: &str = include_str!("../../../shaders/code/prelude.glsl");
const HOOKS: &str = include_str!("../../../shaders/include/hooks.glsl");
const CONSTANTS: &str = include_str!("../../../shaders/include/constants.glsl");

/// Each one's name and text.
///
/// It has only the constants that the others use. The rest would take names from the user, and a
/// change to one would make every bake stale.
pub(super) fn files() -> [(&'static str, String); 3] {
    let is_used = |line: &&str| {
        let name = line.strip_prefix("const uint ").and_then(|rest| rest.split(' ').next());
        let is_gap = |c: char| !c.is_ascii_alphanumeric() && c != '_';
        PRELUDE.split(is_gap).chain(HOOKS.split(is_gap)).any(|word| name == Some(word))
    };
    let constants = CONSTANTS.split_inclusive('\n').filter(is_used).collect();
    [("prelude.glsl", PRELUDE.into()), ("hooks.glsl", HOOKS.into()), ("constants.glsl", constants)]
}
