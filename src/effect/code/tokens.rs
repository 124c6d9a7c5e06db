//! Just enough of reading GLSL to find a word in it.

/// The words and the single other characters of `text`, outside comments, each with its offset.
pub fn tokens(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let mut rest = text;
    std::iter::from_fn(move || {
        loop {
            rest = rest.trim_ascii_start();
            if rest.starts_with("//") {
                rest = rest.split_once('\n').map_or("", |(_, after)| after);
            } else if let Some(comment) = rest.strip_prefix("/*") {
                rest = comment.split_once("*/").map_or("", |(_, after)| after);
            } else {
                break;
            }
        }
        let first = rest.chars().next()?;
        let word = rest.len() - rest.trim_start_matches(is_in_word).len();
        let offset = text.len() - rest.len();
        let token;
        (token, rest) = rest.split_at(word.max(first.len_utf8()));
        Some((offset, token))
    })
}
