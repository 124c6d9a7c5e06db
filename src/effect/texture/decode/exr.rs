//! OpenEXR files. Of several layers, the one that is most like a finished picture is read.

use exr::{
    block::{
        lines::LineRef,
        reader::{ChunksReader, Reader},
    },
    math::Vec2,
    meta::{attribute::SampleType, header::Header},
};
use half::f16;
use image::{Rgba, Rgba32FImage};

use super::{Decoded, Input, Opened, Stored, stored::Stated};

/// What renderers call the finished picture.
const FINISHED: [&str; 6] = ["", "rgba", "rgb", "beauty", "combined", "composite"];

/// The channels of one part of a file that share a prefix.
struct Layer {
    part: usize,
    is_finished: bool,
    has_color: bool,
    /// The index of the channel that gives each of red, green, blue and alpha.
    sources: [Option<usize>; 4],
}

pub fn open(input: Input) -> Decoded<Opened> {
    let reader = exr::block::read(input, false)?;
    let parts = reader.headers().iter().enumerate().filter(|(_, header)| !header.deep);
    let layer = (parts.flat_map(|(part, header)| Layer::all(part, header)))
        .min_by_key(|layer| (!layer.has_color, !layer.is_finished))
        .ok_or("it has no layer of colour, grey or alpha")?;
    let Vec2(width, height) = reader.headers()[layer.part].shared_attributes.display_window.size;
    let size = (width.try_into()?, height.try_into()?);
    Ok(Opened { size, read: Box::new(move || layer.read(reader, size)) })
}

impl Layer {
    fn all(part: usize, header: &Header) -> Vec<Self> {
        let names: Vec<_> = header.channels.list.iter().map(|c| c.name.to_string()).collect();
        let names: Vec<_> = names.iter().map(|n| n.rsplit_once('.').unwrap_or(("", n))).collect();
        let part_name = header.own_attributes.layer_name.as_ref().map(ToString::to_string);
        let mut prefixes: Vec<_> = names.iter().map(|&(prefix, _)| prefix).collect();
        prefixes.sort();
        prefixes.dedup();
        let layer = |prefix: &str| {
            let members = || (0..names.len()).filter(|&index| names[index].0 == prefix);
            let find = |spellings: [&str; 2]| {
                members().find(|&i| spellings.iter().any(|s| s.eq_ignore_ascii_case(names[i].1)))
            };
            let [r, g, b, a] =
                [["R", "red"], ["G", "green"], ["B", "blue"], ["A", "alpha"]].map(find);
            let colors = [r, g, b].iter().flatten().count();
            let mut others = members().filter(|&index| Some(index) != a);
            let sources = match (others.next(), others.next()) {
                _ if colors > 1 => [r, g, b, a],
                // Premultiplied white.
                (None, _) => [a; 4],
                (grey, None) => [grey, grey, grey, a],
                _ => find(["Y", "luminance"]).map(Some).map(|grey| [grey, grey, grey, a])?,
            };
            let name = if prefix.is_empty() { part_name.as_deref().unwrap_or("") } else { prefix };
            let name = name.rsplit('.').next().unwrap_or(name).to_lowercase();
            let is_finished = FINISHED.contains(&name.as_str());
            Some(Self { part, is_finished, has_color: colors > 1, sources })
        };
        prefixes.into_iter().filter_map(layer).collect()
    }

    fn read(self, reader: Reader<Input>, (width, height): (u32, u32)) -> Decoded<Stored> {
        let header = reader.headers()[self.part].clone();
        // The data may cover more or less than the picture.
        let origin =
            header.own_attributes.layer_position - header.shared_attributes.display_window.position;
        let blank = Rgba([0.0, 0.0, 0.0, f32::from(self.sources[3].is_none())]);
        let mut pixels = Rgba32FImage::from_pixel(width, height, blank);
        let blocks = reader.filter_chunks(false, |_, _, block| {
            block.layer == self.part && block.level == Vec2(0, 0)
        })?;
        blocks.decompress_sequential(false, |_, block| {
            for line in block.lines(&header.channels) {
                let (channel, start) = (line.location.channel, line.location.position.to_i32());
                let Vec2(left, y) = origin + start;
                for target in (0..4).filter(|&target| self.sources[target] == Some(channel)) {
                    let values = samples(&line, header.channels.list[channel].sample_type)?;
                    for (x, value) in (left..).zip(values) {
                        if let Some(pixel) = pixels.get_pixel_mut_checked(x as u32, y as u32) {
                            pixel[target] = value;
                        }
                    }
                }
            }
            Ok(())
        })?;
        let stated = Stated { transfer: None, premultiplied: true, multiplies_light: true };
        Ok(Stored::plain(pixels.into(), stated))
    }
}

fn samples(line: &LineRef, kind: SampleType) -> exr::error::Result<Vec<f32>> {
    match kind {
        SampleType::F16 => line.read_samples::<f16>().map(|value| Ok(value?.into())).collect(),
        SampleType::F32 => line.read_samples().collect(),
        SampleType::U32 => line.read_samples::<u32>().map(|value| Ok(value? as f32)).collect(),
    }
}
