//! The GLSL that comes before an effect's own.

use std::fmt::Write;

use super::hooks::Definition;
use crate::effect::code::declarations::{Declarations, Initial};

pub const VERSION: &str = "#version 450\n";

/// `shaders/code/prelude.glsl`, after the macros that it needs and before the parameters.
pub fn text(declarations: &Declarations, hooks: &[Definition]) -> String {
    let mut glsl = String::from(VERSION);
    let mut prototypes = String::new();
    for Definition { hook, prototype } in hooks {
        _ = writeln!(glsl, "#define MOTES_{}", hook.name());
        _ = write!(prototypes, "{prototype}; ");
    }
    _ = writeln!(glsl, "#define MOTES_PROTOTYPES {prototypes}");
    glsl += &attribute_macros(declarations);
    glsl += "#include \"prelude.glsl\"\n";
    for (row, (name, floats)) in declarations.parameters.iter().enumerate() {
        let (kind, parts) = (type_of(*floats), &"xyzw"[..*floats]);
        _ = writeln!(glsl, "{kind} {name} = motes_parameter({row}).{parts};");
    }
    glsl
}

fn attribute_macros(declarations: &Declarations) -> String {
    let [mut fields, mut stored, mut store, mut defaults] = [const { String::new() }; 4];
    let mut slots = (0..).map(|slot| format!("motes_hook.attributes[{slot}]"));
    for (name, default) in &declarations.attributes {
        let kind = type_of(default.len());
        let slots: Vec<_> = slots.by_ref().take(default.len()).collect();
        _ = write!(fields, "{kind} {name}; ");
        _ = write!(stored, ", {kind}({})", slots.join(", "));
        for ((slot, initial), part) in slots.iter().zip(default).zip("xyzw".chars()) {
            _ = write!(store, "{slot} = p.{name}.{part}; ");
            _ = match initial {
                Initial::Bits(bits) => write!(defaults, "{slot} = uintBitsToFloat({bits}u); "),
                Initial::Parameter { row, part } => {
                    write!(defaults, "{slot} = motes_parameter({row})[{part}]; ")
                }
            };
        }
    }
    format!(
        "#define MOTES_ATTRIBUTES {fields}\n#define MOTES_STORED {stored}\n\
         #define MOTES_STORE {store}\n#define MOTES_STORE_DEFAULTS {defaults}\n"
    )
}

fn type_of(floats: usize) -> &'static str {
    ["float", "vec2", "vec3", "vec4"][floats - 1]
}
