//! Pictures as OpenEXR files: one part, in scanlines under ZIP, which compositors read fastest.

use std::io::{self, Cursor, Write};

use exr::prelude::{
    AnyChannel, AnyChannels, Encoding, FlatSamples, Image, Layer, LayerAttributes, Text,
    WritableImage, f16,
};

use super::Picture;

/// What an EXR file has beside a [`Picture`]'s four channels.
#[derive(Clone, Copy, Debug, Default)]
pub struct Exr<'a> {
    /// Stores those four in 16 bits, clipped at 65,504.
    pub half: bool,
    /// For its header. One that is near an NTSC rate, as 23.976 is, becomes just that.
    pub fps: Option<f64>,
    /// Further channels, which keep 32 bits: each one's name, and its value at each pixel.
    pub channels: &'a [(&'a str, &'a [f32])],
}

impl Picture {
    /// Encodes the picture into `writer`, and flushes it.
    pub fn write_exr(&self, mut writer: impl Write, exr: &Exr) -> io::Result<()> {
        let invalid = |why| io::Error::new(io::ErrorKind::InvalidInput, why);
        let own = ["R", "G", "B", "A"].into_iter().enumerate().map(|(index, name)| {
            let values = self.pixels.iter().map(|pixel| pixel[index]);
            let half = |value: f32| f16::from_f32(value).min(f16::MAX).max(f16::MIN);
            let samples = match exr.half {
                true => FlatSamples::F16(values.map(half).collect()),
                false => FlatSamples::F32(values.collect()),
            };
            Ok(AnyChannel::new(name, samples))
        });
        let further = exr.channels.iter().map(|&(name, values)| {
            let name =
                Text::new_or_none(name).ok_or(invalid("a channel's name must be Latin-1"))?;
            if values.len() != self.pixels.len() {
                return Err(invalid("a channel needs a value for each pixel"));
            }
            Ok(AnyChannel::new(name, FlatSamples::F32(values.into())))
        });
        let channels = AnyChannels::sort(own.chain(further).collect::<io::Result<_>>()?);
        let attributes =
            LayerAttributes { frames_per_second: exr.fps.map(ratio), ..Default::default() };
        let size = (self.size.x as usize, self.size.y as usize);
        let image =
            Image::from_layer(Layer::new(size, attributes, Encoding::SMALL_LOSSLESS, channels));
        // This encoder seeks, and would pass a failed write off as a fault in the format.
        let mut file = Vec::new();
        image.write().to_buffered(Cursor::new(&mut file)).map_err(io::Error::other)?;
        writer.write_all(&file)?;
        writer.flush()
    }
}

/// In its lowest terms, to a ten-thousandth.
fn ratio(fps: f64) -> (i32, u32) {
    let whole = (fps * 1.001).round();
    if [24.0, 30.0, 48.0, 60.0, 120.0].contains(&whole) && (whole / 1.001 - fps).abs() < 0.005 {
        return (1000 * whole as i32, 1001);
    }
    let (above, below) = ((fps * 1e4).round() as i32, 10_000);
    let divisor = (1..=below).rfind(|it| above % it == 0 && below % it == 0).unwrap_or(1);
    (above / divisor, (below / divisor) as u32)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_frame_rate_is_the_ratio_that_was_meant() {
        let ratios = [24.0, 23.976, 23.98, 29.97, 12.5, 0.01].map(super::ratio);
        assert_eq!(
            ratios,
            [(24, 1), (24000, 1001), (24000, 1001), (30000, 1001), (25, 2), (1, 100)]
        );
    }
}
