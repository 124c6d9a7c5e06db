//! As much of SPIR-V's binary form as it takes to lift the GLSL out of a module and put it back.

use std::{collections::HashMap, iter};

use super::Sources;

pub const MAGIC: u32 = 0x0723_0203;
pub const OP_NAME: u16 = 5;
pub const OP_STRING: u16 = 7;
const OP_SOURCE: u16 = 3;

/// The words in the instruction that starts with `head`. A module's header counts as one.
pub fn length(head: u32) -> usize {
    if head == MAGIC { 5 } else { head as usize >> 16 }
}

pub fn instructions(mut words: &[u32]) -> impl Iterator<Item = &[u32]> {
    iter::from_fn(move || words.split_off(..length(*words.first()?).max(1)))
}

pub fn to_bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

pub fn to_words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

/// A string as an operand: it ends with a zero, and fills whole words.
fn literal(text: &str) -> Vec<u32> {
    to_words(&[text.as_bytes(), &[0; 4]].concat())
}

/// `module`, in which each file that it names has its text from `sources`, or none if it is not there.
pub fn with_sources(module: &[u32], sources: &Sources) -> Vec<u32> {
    let (mut texts, mut out) = (HashMap::new(), Vec::new());
    for instruction in instructions(module) {
        match (instruction[0] as u16, instruction) {
            (OP_STRING, [_, id, path @ ..]) => {
                let path = String::from_utf8_lossy(&to_bytes(path)).replace('\0', "");
                texts.insert(id, sources.get(&path));
                out.extend(instruction);
            }
            (OP_SOURCE, [_, language, version, file, ..]) => {
                let text = texts[file].map_or(Vec::new(), |text| literal(text));
                let head = (4 + text.len() as u32) << 16 | u32::from(OP_SOURCE);
                out.extend([head, *language, *version, *file]);
                out.extend(text);
            }
            _ => out.extend(instruction),
        }
    }
    out
}
