//! SPIR-V rearranged so that it compresses, for the copy in `shaders/spirv/`.
//!
//! Shaders share most of their functions, but number them differently. So the first words of all
//! instructions go first, and then the operands in columns, one for each opcode and place, each as its
//! difference from the one above. A crate's gzip makes that a third as large as it does the modules.

use std::collections::BTreeMap;

use super::spirv::{OP_NAME, OP_STRING, instructions, length};

/// For each operand, column by column: its index, and that of the operand from which it differs.
/// Only each instruction's first word is read.
fn columns(words: &[u32]) -> Vec<(usize, Option<usize>)> {
    let (mut columns, mut texts, mut start) = (BTreeMap::<_, Vec<_>>::new(), Vec::new(), 0);
    for instruction in instructions(words) {
        let opcode = instruction[0] as u16;
        for place in 1..instruction.len() {
            if place > 1 && (OP_NAME..=OP_STRING).contains(&opcode) {
                // Text repeats best as it is.
                texts.push((start + place, None));
            } else {
                let column = columns.entry((opcode, place)).or_default();
                column.push((start + place, column.last().map(|&(above, _)| above)));
            }
        }
        start += instruction.len();
    }
    columns.into_values().flatten().chain(texts).collect()
}

/// `words` are modules, one after another. Numbers are written as LEB128, and differences in zigzag.
#[cfg(feature = "compile-shaders")]
pub fn pack(words: &[u32]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut write = |mut number: u32| {
        while number > 0x7f {
            bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        bytes.push(number as u8);
    };
    write(words.len() as u32);
    instructions(words).for_each(|instruction| write(instruction[0]));
    for (index, above) in columns(words) {
        let difference = words[index].wrapping_sub(above.map_or(0, |above| words[above])) as i32;
        write((difference << 1 ^ difference >> 31) as u32);
    }
    bytes
}

pub fn unpack(mut bytes: &[u8]) -> Option<Vec<u32>> {
    let mut read = || {
        let number = bytes.split_off(..=bytes.iter().position(|&byte| byte < 0x80)?)?;
        Some(number.iter().rfold(0, |high, byte| high << 7 | u32::from(byte & 0x7f)))
    };
    let (count, mut words) = (read()? as usize, Vec::new());
    while words.len() < count {
        let head = read()?;
        words.push(head);
        words.extend((1..length(head)).map(|_| 0));
    }
    for (index, above) in columns(&words) {
        let zigzag = read()?;
        let difference = zigzag >> 1 ^ (zigzag & 1).wrapping_neg();
        words[index] = difference.wrapping_add(above.map_or(0, |above| words[above]));
    }
    Some(words)
}
