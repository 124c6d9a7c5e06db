//! Unreal's vector fields: text with the resolution, two corners of the box, and the vectors.
//!
//! Unreal is left-handed, with +Z up, and in centimetres. Y and Z change places, as they do when it
//! exports glTF.

use std::io::BufRead;

use glam::{Quat, Vec3, Vec3Swizzles};

use super::grid::{self, FieldKind, Grid};
use crate::effect::disk::BYTE_ORDER_MARK;

const METRES_IN_UNIT: f32 = 0.01;

pub fn starts(head: &[u8]) -> bool {
    let text = head.strip_prefix(BYTE_ORDER_MARK).unwrap_or(head).trim_ascii_start();
    text.first().is_some_and(u8::is_ascii_digit)
}

pub fn read(mut input: impl BufRead, room: u64) -> Result<Grid, String> {
    if input.fill_buf().is_ok_and(|head| head.starts_with(BYTE_ORDER_MARK)) {
        input.consume(BYTE_ORDER_MARK.len());
    }
    let mut numbers = Numbers { bytes: input.bytes(), word: Vec::new(), line: 1 };
    let mut vector = || -> Result<Vec3, String> {
        let mut next = || numbers.next()?.ok_or_else(|| String::from("it is cut short"));
        Ok(Vec3::new(next()?, next()?, next()?))
    };
    let (stated, least, most) = (vector()?, vector()?.xzy(), vector()?.xzy());
    let stored = stated.as_uvec3();
    if stored.as_vec3() != stated {
        return Err(format!("it starts with {stated}, which is no resolution"));
    }
    let count = grid::check_resolution(FieldKind::Vector, stored, room)?;
    let vectors = (0..count).map(|_| vector()).collect::<Result<Vec<_>, _>>()?;
    if numbers.next()?.is_some() {
        return Err(format!("it has more vectors than the {count} that it states"));
    }
    let values = grid::places(stored.xzy())
        .flat_map(|place| vectors[grid::index(stored, place.xzy())].xzy().to_array());
    let (centre, size) = (0.5 * (least + most) * METRES_IN_UNIT, (most - least) * METRES_IN_UNIT);
    Grid::assemble(
        FieldKind::Vector,
        stored.xzy(),
        (centre, Quat::IDENTITY, size),
        values.collect(),
    )
}

/// Numbers between commas or spaces.
struct Numbers<R> {
    bytes: std::io::Bytes<R>,
    word: Vec<u8>,
    line: usize,
}

impl<R: BufRead> Numbers<R> {
    const LONGEST: usize = 128;

    fn next(&mut self) -> Result<Option<f32>, String> {
        self.word.clear();
        let mut line = self.line;
        while let Some(byte) = self.bytes.next().transpose().map_err(|error| error.to_string())? {
            let is_gap = byte == b',' || byte.is_ascii_whitespace();
            self.line += usize::from(byte == b'\n');
            if !is_gap && self.word.len() < Self::LONGEST {
                self.word.push(byte);
                line = self.line;
            } else if !self.word.is_empty() {
                break;
            }
        }
        let word = String::from_utf8_lossy(&self.word);
        let wrong = |_| format!("line {line} has {word:?}, which is no number");
        (!word.is_empty()).then(|| word.parse().map_err(wrong)).transpose()
    }
}
