//! Just enough of a font to name the billboard modes.

use motes::glam::IVec2;

/// The dots from one letter to the next, and from the top of a letter to its foot.
pub const CELL: IVec2 = IVec2::new(6, 7);

const BANDS: [(&str, [&str; CELL.y as usize]); 2] = [
    (
        "abcdefghilmn",
        [
            ".###. ####. .###. ####. ##### ##### .###. #...# .###. #.... #...# #...#",
            "#...# #...# #...# #...# #.... #.... #...# #...# ..#.. #.... ##.## ##..#",
            "#...# #...# #.... #...# #.... #.... #.... #...# ..#.. #.... #.#.# ##..#",
            "##### ####. #.... #...# ####. ####. #.### ##### ..#.. #.... #.#.# #.#.#",
            "#...# #...# #.... #...# #.... #.... #...# #...# ..#.. #.... #...# #..##",
            "#...# #...# #...# #...# #.... #.... #...# #...# ..#.. #.... #...# #..##",
            "#...# ####. .###. ####. ##### #.... .###. #...# .###. ##### #...# #...#",
        ],
    ),
    (
        "oprstuvwxy-",
        [
            ".###. ####. ####. .#### ##### #...# #...# #...# #...# #...# .....",
            "#...# #...# #...# #.... ..#.. #...# #...# #...# #...# #...# .....",
            "#...# #...# #...# #.... ..#.. #...# #...# #...# .#.#. .#.#. .....",
            "#...# ####. ####. .###. ..#.. #...# #...# #.#.# ..#.. ..#.. .###.",
            "#...# #.... #.#.. ....# ..#.. #...# #...# #.#.# .#.#. ..#.. .....",
            "#...# #.... #..#. ....# ..#.. #...# .#.#. ##.## #...# ..#.. .....",
            ".###. #.... #...# ####. ..#.. .###. ..#.. #...# #...# ..#.. .....",
        ],
    ),
];

/// Whether `text`, written from the origin with y downward, inks this dot.
pub fn is_inked(text: &str, dot: IVec2) -> bool {
    let lookup = || {
        let (x, y) = (usize::try_from(dot.x).ok()?, usize::try_from(dot.y).ok()?);
        let width = CELL.x as usize;
        let letter = text.chars().nth(x / width)?;
        let (place, rows) =
            BANDS.iter().find_map(|(letters, rows)| Some((letters.find(letter)?, rows)))?;
        rows.get(y)?.as_bytes().get(place * width + x % width)
    };
    lookup() == Some(&b'#')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_letter_of_every_mode_has_a_glyph() {
        for letter in motes::Billboard::NAMES.concat().chars() {
            assert!(BANDS.iter().any(|(letters, _)| letters.contains(letter)), "{letter}");
        }
    }
}
