//! Tells a file that is cut short from one that is damaged in another way, or whole.

use std::{
    error::Error,
    io::{self, BufRead, ErrorKind::UnexpectedEof, Read, Seek, SeekFrom},
    iter,
};

use image::{ImageError, ImageFormat};

use super::Input;

/// Reads up to the end that a file promises, where its decoder would not miss that.
pub fn reach(input: &mut Input, format: ImageFormat) -> io::Result<()> {
    input.rewind()?;
    match format {
        ImageFormat::Jpeg => jpeg(input),
        ImageFormat::WebP => riff(input),
        _ => Ok(()),
    }
}

/// Whether `error` comes of reading past the end of a file.
pub fn was_passed(error: &(dyn Error + 'static)) -> bool {
    iter::successors(Some(error), |&error| error.source()).any(|error| {
        let io = match error.downcast_ref() {
            Some(ImageError::IoError(error)) => Some(error),
            _ => error.downcast_ref::<io::Error>(),
        };
        io.is_some_and(|error| error.kind() == UnexpectedEof)
    })
}

/// Follows the markers to the picture's end. Thumbnails lie within segments, and videos after it.
///
/// The decoder fills in what is missing with grey, and its strict mode refuses harmless padding.
fn jpeg(input: &mut Input) -> io::Result<()> {
    const MARK: u8 = 0xff;
    const END_OF_IMAGE: u8 = 0xd9;
    loop {
        input.skip_until(MARK)?;
        let mut code = MARK;
        while code == MARK {
            [code] = next(input)?;
        }
        match code {
            END_OF_IMAGE => return Ok(()),
            // An escaped 0xff, and the markers that start no segment.
            0 | 1 | 0xd0..=0xd8 => {}
            _ => {
                let length = u16::from_be_bytes(next(input)?);
                input.seek_relative(length.saturating_sub(2).into())?;
            }
        }
    }
}

fn riff(input: &mut Input) -> io::Result<()> {
    let [_, _, _, _, length @ ..] = next::<8>(input)?;
    // Not every writer pads the last chunk to an even length.
    let least = u64::from(u32::from_le_bytes(length)) + 8 - 1;
    if input.seek(SeekFrom::End(0))? < least { Err(UnexpectedEof.into()) } else { Ok(()) }
}

fn next<const N: usize>(input: &mut Input) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    input.read_exact(&mut bytes).map(|()| bytes)
}
