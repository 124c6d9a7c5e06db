//! From the compiler's log to one mistake, at its place.

use super::files::{Files, at_line};
use crate::effect::error::Fault;

/// The first error in `log`. Later ones mostly follow from it.
pub fn explain(log: &str, files: &mut Files) -> Fault {
    let first = log.lines().find_map(|line| line.split_once(" error: "));
    let (place, complaint) = first.unwrap_or(("", log));
    // glslang writes `'word' : reason`.
    let quoted = complaint.strip_prefix('\'').and_then(|rest| rest.split_once("' : "));
    let (word, reason) = quoted.unwrap_or(("", complaint));
    let reason = plain(reason);

    let refusal = files.refusal.take_if(|_| word == "#include");
    let fault = refusal.unwrap_or_else(|| describe(word, &reason));
    let place = place.trim_end_matches(':').rsplit_once(':');
    match place.and_then(|(label, line)| files.labelled(label).zip(line.parse().ok())) {
        Some((source, line)) => at_line(fault, source, line, word),
        // Nothing comes after the user's file, so the compiler has run off its end.
        None if reason.starts_with("syntax error") => {
            at_end(Fault::new("the code ends too early").help("a `}` or a `;` is missing"), files)
        }
        // The linker, which finds recursion and missing bodies, names a function but no line.
        None if let Some(reason) = reason.strip_prefix("Linking compute stage: ") => {
            let mut functions = log.split_whitespace().filter_map(|word| word.split_once('('));
            let function = functions.find(|(name, _)| !name.is_empty()).map(|(name, _)| name);
            files.at_word(Fault::new(reason.trim_end_matches(':')), |word| Some(word) == function)
        }
        None => at_end(fault, files),
    }
}

fn at_end(fault: Fault, files: &Files) -> Fault {
    at_line(fault, files.own(), usize::MAX, "")
}

/// `reason` with types as GLSL writes them, and not as glslang spells them out.
fn plain(reason: &str) -> String {
    const NOISE: [&str; 5] = ["temp", "global", "highp", "in", "inout"];
    let mut parts: Vec<String> = reason.split('\'').map(str::to_owned).collect();
    for quoted in parts.iter_mut().skip(1).step_by(2) {
        let words = quoted.split_whitespace().filter(|word| !NOISE.contains(word));
        *quoted = Vec::from_iter(words).join(" ");
    }
    let mut text = Vec::from_iter(parts.join("'").split_whitespace()).join(" ");
    for (scalar, prefix) in [("float", ""), ("int", "i"), ("uint", "u"), ("bool", "b")] {
        for n in 2..=4 {
            text = text
                .replace(&format!("{n}-component vector of {scalar}"), &format!("{prefix}vec{n}"));
        }
    }
    text
}

fn describe(word: &str, reason: &str) -> Fault {
    let fault = match word {
        "" | "assign" => Fault::new(reason),
        _ => Fault::new(format!("`{word}`: {reason}")),
    };
    let says = |part| reason.contains(part);
    let remedy = match word {
        "position" | "velocity" | "dies" if says("no such field") => {
            "a `Pixel` has `uv`, `age`, `lifetime`, `seed` and the attributes; store what else it needs in one"
        }
        "color" | "size" | "roll" if says("no such field") => {
            "change it in `void on_draw(Particle p, inout Sprite s)`, as a field of `s`"
        }
        _ if says("no such field") => "a field of your own must be in the emitter's `attributes`",
        _ if says("undeclared identifier") => "declare it above, or in the effect's `[parameters]`",
        _ if says("function syntax on variable") => {
            "a parameter or a variable hides the function of that name, so rename it"
        }
        "main" => "Motes supplies `main`; write hooks such as `void on_birth(inout Particle p)`",
        "discard" => "set `color.a` to 0",
        _ if says("redefinition") => "parameters are in scope already, so do not declare them",
        _ if word.contains("uniform") || says("uniform") => {
            "use the effect's `[parameters]`, which are in scope by name"
        }
        _ if says("expecting COMMA or SEMICOLON") => "a `;` may be missing before this",
        _ => return fault,
    };
    fault.help(remedy)
}
