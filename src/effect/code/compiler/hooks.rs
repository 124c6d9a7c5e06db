//! Which hooks a file defines, and whether each is as Motes will call it.

use super::files::Files;
use crate::effect::{
    code::{Hook, tokens::tokens},
    error::Fault,
    names::spelling,
};

impl Hook {
    fn signature(self) -> String {
        let parameters = match self {
            Self::Birth => "inout Particle p",
            Self::Step => "inout Particle p, float dt",
            Self::Draw => "Particle p, inout Sprite s",
            Self::Shade => "Pixel p, inout vec4 color",
        };
        format!("void {}({parameters})", self.name())
    }
}

/// A hook that the code has.
pub struct Definition {
    pub hook: Hook,
    /// As the code has it, since a prototype must repeat every qualifier.
    pub prototype: String,
}

/// The hooks in code that has been through the preprocessor.
pub fn find(expanded: &str, files: &Files) -> Result<Vec<Definition>, Fault> {
    let lines = expanded.lines().filter(|line| !line.trim_start().starts_with('#'));
    let all: Vec<_> = lines.flat_map(words).collect();
    let signatures = Hook::ALL.map(|hook| format!("`{}`", hook.signature())).join(", ");
    let mut found = Vec::new();
    for head in function_heads(&all) {
        let name = head[1];
        let refuse = |fault| Err(files.at_word(fault, |word| word == name));
        if let Some(hook) = Hook::ALL.into_iter().find(|hook| hook.name() == name) {
            if essence(head) != essence(&words(&hook.signature())) {
                let fault =
                    Fault::new(format!("`{name}` does not have the signature of that hook"));
                return refuse(fault.help(format!("write `{}`", hook.signature())));
            }
            found.push(Definition { hook, prototype: head.join(" ") });
        } else if let Some(meant) = resembles_hook(head)
            && all.iter().filter(|&&word| word == name).count() == 1
        {
            let fault = Fault::new(format!("`{name}` is not a hook, and nothing calls it"));
            return refuse(fault.help(match meant {
                Some(hook) => format!("did you mean `{}`?", hook.signature()),
                None => format!("the hooks are {signatures}"),
            }));
        }
    }
    if found.is_empty() {
        let file = files.own().path.display();
        let fault = Fault::new(format!("{file} defines no hook"));
        return Err(fault.help(format!("write any of {signatures}")));
    }
    Ok(found)
}

fn words(text: &str) -> Vec<&str> {
    tokens(text).map(|(_, word)| word).collect()
}

/// For each function that is defined, its words from the result's type to the `)`.
fn function_heads<'a>(words: &'a [&'a str]) -> Vec<&'a [&'a str]> {
    let (mut heads, mut depth, mut start) = (Vec::new(), 0, 0);
    for (index, &word) in words.iter().enumerate() {
        if word == "{" && depth == 0 && words[start..index].last() == Some(&")") {
            let head = &words[start..index];
            let opening = head.iter().position(|&word| word == "(");
            heads.extend(opening.and_then(|opening| opening.checked_sub(2)).map(|at| &head[at..]));
        }
        depth += i32::from(word == "{") - i32::from(word == "}");
        if matches!(word, ";" | "}") {
            start = index + 1;
        }
    }
    heads
}

/// What a caller depends on: no parameter's name, and no qualifier but `out` and `inout`.
fn essence<'a>(head: &[&'a str]) -> Vec<&'a str> {
    const KEPT: [&str; 11] =
        ["void", "out", "inout", "float", "vec4", "Particle", "Sprite", "Pixel", "(", ",", "["];
    head.iter().copied().filter(|word| KEPT.contains(word)).collect()
}

/// Whether a function seems meant as a hook, and which if that is clear.
fn resembles_hook(head: &[&str]) -> Option<Option<Hook>> {
    let is_close =
        |hook: &Hook| strsim::damerau_levenshtein(&spelling(head[1]), &spelling(hook.name())) <= 1;
    let meant = Hook::ALL.into_iter().find(is_close);
    (head[0] == "void" && (meant.is_some() || head[1].starts_with("on_"))).then_some(meant)
}
