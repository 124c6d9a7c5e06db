//! Makes each frame of an image at every level, and takes a compressed file's own where they serve.

use glam::{DVec4, UVec2, Vec3, Vec4};

use super::{
    cutout::Thresholds,
    plane::{Grid, Plane, keeps_light},
};
use crate::effect::{Channels, Codec, Image, Levels, Spacing, halved, limits};

/// The share by which the light of a file's own level may differ from that of its largest. Many
/// tools shrink sRGB values, or colours without their alphas, and a sprite would dim with distance.
const FILE_LIGHT: f64 = 0.01;

pub struct Mips<'a> {
    pub image: &'a Image,
    pub grid: Grid,
    pub levels: Levels,
    /// For each level, the compressed image that stands for it, if one does.
    pub compressed: Vec<Option<&'a Image>>,
    /// The one colour of a mask.
    pub tint: Option<Vec3>,
    /// Of all the frames, premultiplied.
    pub mean: Vec4,
}

impl<'a> Mips<'a> {
    /// With no level compressed.
    pub fn decoded(image: &'a Image, grid: Grid) -> Self {
        let mut colors = image.iter().filter(|pixel| pixel.w > 0.0).map(Vec4::truncate);
        let first = colors.next().unwrap_or(Vec3::ONE);
        let tint = match image.channels {
            Channels::Color => colors.all(|color| color == first).then_some(first),
            Channels::Data => None,
            Channels::Scalar => Some(Vec3::ONE),
        };
        let levels = Levels::new(grid.frame_size(image), Spacing::Fine);
        let compressed = vec![None; levels.sizes.len()];
        Self { image, grid, levels, compressed, tint, mean: average(&grid.means(image)) }
    }

    /// With its largest level compressed, if the image is, and if a sampler would show the same.
    pub fn compressed(image: &'a Image, grid: Grid) -> Option<Self> {
        let blocks = image.compressed.as_ref()?;
        let is_clamped = |pixel: Vec4| f64::from(pixel.max_element()) >= limits::LIGHT;
        if image.size() % grid.cells != UVec2::ZERO
            || blocks.format.codec == Codec::Bc6 && image.iter().any(is_clamped)
        {
            return None;
        }
        let (full, means) = (grid.frame_size(image), grid.means(image));
        let levels = Levels::new(full, Spacing::Halves);
        let from_file = |&size: &UVec2| {
            let (_, mip) =
                (1..).zip(&blocks.mips).find(|&(index, _)| halved(full, index) == size)?;
            // Frames must not share a texel, and a tiny level's few texels must be exact.
            let is_whole = grid.cells == UVec2::ONE || size * grid.cells == mip.size();
            let is_large = size.max_element() > Levels::SMALL;
            (is_whole && is_large && keeps_light(&grid.means(mip), &means, FILE_LIGHT))
                .then_some(mip)
        };
        let smaller = levels.sizes[1..].iter().map(from_file);
        let compressed = [Some(image)].into_iter().chain(smaller).collect();
        Some(Self { image, grid, levels, compressed, tint: None, mean: average(&means) })
    }

    /// One frame at every level.
    pub fn planes(&self, frame: u32) -> Vec<Plane<'a>> {
        let full = self.levels.sizes[0];
        let mut planes = vec![Plane::cut(self.image, self.grid, frame)];
        for &size in &self.levels.sizes[1..] {
            // The smallest source that is twice as fine, so that the work stays linear.
            let source = planes.iter().rfind(|plane| plane.size.cmpge((2 * size).min(full)).all());
            planes.push(source.unwrap_or(&planes[0]).resample(size));
        }
        for (plane, mip) in planes.iter_mut().zip(&self.compressed).skip(1) {
            if let Some(mip) = mip {
                *plane = Plane::cut(mip, self.grid, frame);
            }
        }
        planes
    }

    /// Thresholds alone, for a sheet whose texels are stored already.
    pub fn thresholds(&self, cutoffs: &[f32]) -> Vec<Thresholds> {
        let mut all = Vec::from_iter(cutoffs.iter().copied().map(Thresholds::new));
        for frame in 0..self.grid.frames {
            Thresholds::add_frame(&mut all, &self.planes(frame), self.grid.frames);
        }
        all
    }
}

fn average(means: &[DVec4]) -> Vec4 {
    (means.iter().sum::<DVec4>() / means.len() as f64).as_vec4()
}
