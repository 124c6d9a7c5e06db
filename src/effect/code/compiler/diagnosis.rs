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
    let reason = reason.split_whitespace().collect::<Vec<_>>().join(" ");

    let refusal = files.refusal.take_if(|_| word == "#include");
    let fault = refusal.unwrap_or_else(|| describe(word, &reason));
    let place = place.trim_end_matches(':').rsplit_once(':');
    match place.and_then(|(label, line)| files.labelled(label).zip(line.parse().ok())) {
        Some((source, line)) => at_line(fault, source, line, word),
        // Nothing comes after the user's file, so the compiler has run off its end.
        None if word.is_empty() && reason.starts_with("syntax error") => {
            let source = files.sources().next().expect("the code has been opened");
            let fault = Fault::new("the code ends too early").help("a `}` or a `;` is missing");
            at_line(fault, source, usize::MAX, "")
        }
        None => {
            // The linker, which finds recursion and missing bodies, names a function but no line.
            let function = log.split_whitespace().find_map(|word| Some(word.split_once('(')?.0));
            files.at_word(fault, |word| Some(word) == function)
        }
    }
}

fn describe(word: &str, reason: &str) -> Fault {
    let fault = match word {
        "" => Fault::new(reason),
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
        _ if says("uniform") => "use the effect's `[parameters]`, which are in scope by name",
        _ if says("expecting COMMA or SEMICOLON") => "a `;` may be missing before this",
        _ => return fault,
    };
    fault.help(remedy)
}
