//! Names the cause of a syntax error, where it is a habit from a word processor or another language.

use std::ops::Range;

use crate::effect::{disk::BACKSLASH_ADVICE, error::Fault, hints};

pub fn fault(error: &toml::de::Error, text: &str) -> Fault {
    let span = error.span().unwrap_or_default();
    let place = text.floor_char_boundary(span.start);
    let start = text[..place].rfind('\n').map_or(0, |newline| newline + 1);
    let line = text[start..].lines().next().unwrap_or_default();
    let code = code(line);
    let cause = stray_character(&code)
        .or_else(|| foreign_line(&code, line))
        .or_else(|| foreign_value(&code, place - start));
    match cause {
        Some((part, fault)) => fault.at(start + part.start..start + part.end),
        None if line.contains('\\') => Fault::new(error.message()).at(span).help(BACKSLASH_ADVICE),
        None => Fault::new(error.message()).at(span),
    }
}

/// The bytes of a line that are at fault, and why.
type Cause = Option<(Range<usize>, Fault)>;

/// A line without its comment, and with every byte of each whole string turned to `"`.
fn code(line: &str) -> String {
    let (mut code, mut rest) = (String::new(), line);
    while let Some(next) = rest.chars().next().filter(|&next| next != '#') {
        let string = matches!(next, '"' | '\'').then(|| rest[1..].find(next)).flatten();
        let length = string.map_or(next.len_utf8(), |inner| inner + 2);
        code += &string.map_or(next.into(), |_| "\"".repeat(length));
        rest = &rest[length..];
    }
    code
}

fn stray_character(code: &str) -> Cause {
    let (at, stray) = code.char_indices().find(|(_, c)| !c.is_ascii() && !c.is_alphabetic())?;
    let (what, remedy) = match stray {
        '“' | '”' | '„' | '‟' | '«' | '»' | '″' => {
            ("a curly quote", "type a straight `\"`")
        }
        '‘' | '’' | '‚' | '‛' | '´' | '′' => ("a curly quote", "type a straight `'`"),
        '−' => ("a Unicode minus", "type a plain `-`"),
        '‐'..='―' | '－' => ("a dash", "type a plain `-`"),
        '\u{a0}' | '\u{2007}' | '\u{202f}' => ("a non-breaking space", "type a plain space"),
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => {
            ("an invisible character", "delete it")
        }
        '°' => ("a degree sign", "angles are in degrees, so leave it out"),
        '！'..='～' => ("a full-width character", "type the plain one"),
        _ if stray.is_whitespace() => ("a special space", "type a plain space"),
        _ => ("a special character", "it may only stand in quotes or in a comment"),
    };
    let fault = Fault::new(format!("this is {what} (U+{:04X})", u32::from(stray)));
    Some((at..at + stray.len_utf8(), fault.help(remedy)))
}

fn foreign_line(code: &str, line: &str) -> Cause {
    let found = |at: usize, problem: &str, remedy: &str| {
        Some((at..at + 1, Fault::new(problem).help(remedy)))
    };
    let value = code.split_once('=').map(|(_, value)| value.trim());
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit());
    let decimal = value.and_then(|value| value.trim_start_matches('-').split_once(','));
    let comment = line[code.len()..].split_whitespace().next().unwrap_or_default();
    if let Some(at) = line.find('\r') {
        found(at, "this line ends in a carriage return alone", "save it with LF or CRLF line ends")
    } else if code.starts_with("```") {
        found(0, "this is a Markdown code fence", "delete it, and the one that closes it")
    } else if let Some(at) = code.find("//").filter(|&at| !code[..at].ends_with(':')) {
        found(at, "`//` does not start a comment", "start it with `#`")
    } else if let Some(at) = code.find(';') {
        found(at, "`;` means nothing here", "use `,` in a list, and `#` for a comment")
    } else if let Some(at) = code.find(':').filter(|_| value.is_none_or(|v| v.contains('{'))) {
        found(at, "`:` does not give a key its value", "write `key = value`")
    } else if decimal.is_some_and(|(whole, part)| is_digits(whole) && is_digits(part)) {
        let remedy = "write a fraction as `0.5`, a thousand as `1_000`, and a list as `[1, 2]`";
        found(code.find(',')?, "a number cannot hold a comma", remedy)
    } else if value == Some("") && matches!(comment.len(), 7 | 9) {
        found(code.len(), "`#` starts a comment", &format!("write a colour as \"{comment}\""))
    } else {
        None
    }
}

/// Looks at the word of a value that lies at `place`.
fn foreign_value(code: &str, place: usize) -> Cause {
    let is_break = |c: char| c.is_ascii_whitespace() || "=,[]{}".contains(c);
    let before = code.get(..place)?;
    let start = before.rfind(is_break).map_or(0, |at| at + 1);
    let end = code[place..].find(is_break).map_or(code.len(), |length| place + length);
    let word = &code[start..end];
    let number = word.trim_end_matches(|c: char| c.is_alphabetic() || "/%".contains(c));
    let follows_equals = code[..start].trim_end().ends_with('=');
    let (problem, right) = match number.parse::<f64>() {
        Ok(_) if number != word => {
            let fault = Fault::new("a number takes no unit or suffix");
            return Some((start..end, fault.help(hints::for_number(word))));
        }
        Ok(value)
            if word.trim_start_matches(['-', '+']).starts_with('.') || word.ends_with('.') =>
        {
            ("a number needs a digit on each side of its point", format!("{value:?}"))
        }
        _ if word.starts_with('$') => ("a parameter's name needs quotes", format!("\"{word}\"")),
        _ if !follows_equals || !word.starts_with(char::is_alphabetic) || word.contains('"') => {
            return None;
        }
        _ => match word.to_lowercase().as_str() {
            "true" | "yes" | "on" => ("a switch is `true` or `false`", "true".into()),
            "false" | "no" | "off" => ("a switch is `true` or `false`", "false".into()),
            _ if word.contains('(') => ("a vector is a list", "[x, y, z]".into()),
            _ => ("text needs quotes", format!("'{word}'")),
        },
    };
    Some((start..end, Fault::new(problem).help(format!("write `{right}`"))))
}

#[cfg(test)]
mod tests {
    use crate::effect::Effect;

    #[test]
    fn the_cause_is_named_at_its_line() {
        for (line, cause) in [
            ("blend = “add”", "curly quote (U+201C)"),
            ("blend = \"add”", "curly quote (U+201D)"),
            ("blend = ‘add’", "straight `'`"),
            ("name = 'été — x' ; # “", "`;`"),
            ("gravity = [0, −9.8, 0]", "Unicode minus"),
            ("roll = –5", "a dash"),
            ("rate\u{a0}= 5", "non-breaking space"),
            ("\u{a0}rate = 5", "non-breaking space"),
            ("rate = 5\u{a0}000", "non-breaking space"),
            ("rate = 5\u{200b}", "invisible"),
            ("rate ＝ 5", "full-width"),
            ("roll = 45°", "degree sign"),
            ("size = .5", "write `0.5`"),
            ("velocity = [0, -.25, 0]", "write `-0.25`"),
            ("size = { min = 1., max = 2 }", "write `1.0`"),
            ("size = 0,5", "cannot hold a comma"),
            ("burst = 2M", "write `2000000`"),
            ("size = 0.5f", "no unit or suffix"),
            ("lifetime = 200ms", "no unit or suffix"),
            ("loop = True", "write `true`"),
            ("blend = add", "write `'add'`"),
            ("color = #ff8000", "as \"#ff8000\""),
            ("gravity = vec3(0, 1, 0)", "[x, y, z]"),
            ("```toml", "Markdown"),
            ("# one\rrate = 5", "carriage return"),
            ("rate: 5", "`key = value`"),
            ("rate = 5 // steady", "with `#`"),
        ] {
            let error =
                Effect::from_toml(&format!("# “é”\n[[emitter]]\n{line}\n"), "").unwrap_err();
            assert!(
                error.line() == Some(3) && error.to_string().contains(cause),
                "{line}\n{error}"
            );
        }
    }
}
