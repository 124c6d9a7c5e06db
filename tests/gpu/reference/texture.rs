//! A texture's frames, filtered from the level that suits a quad.

use std::{cell::RefCell, collections::HashMap};

use motes::{
    Emitter,
    effect::Texture,
    glam::{BVec2, DVec2, DVec4, UVec2, dvec2, uvec2},
};

use super::texturing::Texturing;

pub struct Sheet {
    /// Of one frame.
    size: UVec2,
    /// Whether its larger levels are whole octaves apart, as those of a compressed file are.
    halves: bool,
    frames: Vec<Vec<DVec4>>,
    levels: RefCell<HashMap<(u32, UVec2), Vec<DVec4>>>,
    sorted_alphas: RefCell<HashMap<(u32, UVec2), Vec<f64>>>,
    /// The edge in pixels up to which a quad is a point.
    pub point_size: f64,
    pub texturing: Option<Box<Texturing>>,
}

fn places(size: UVec2) -> impl Iterator<Item = UVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| uvec2(x, y)))
}

impl Sheet {
    pub fn of(emitter: &Emitter) -> Self {
        let (image, book) = (emitter.texture.load().unwrap(), &emitter.flipbook);
        let (whole, grid) = (uvec2(image.width(), image.height()), emitter.grid());
        let size = whole / grid;
        let cut = |cell: UVec2| -> Vec<DVec4> {
            let start = ((cell * whole).as_dvec2() / grid.as_dvec2()).round().as_uvec2();
            let pixel = |at: UVec2| image.pixel(at.x, at.y).as_dvec4();
            places(size).map(|at| pixel(start + at)).map(|p| p.with_w(1.0) * p.w).collect()
        };
        let count = book.frames.map_or(usize::MAX, |frames| frames as usize);
        let frames: Vec<_> = places(grid).take(count).map(cut).collect();

        // The root mean square of the distance from the centre to the alpha, along the wider axis.
        let spread = |frame: &Vec<DVec4>| {
            let texel = size.as_dvec2().recip();
            let cubed = |at: UVec2| (at.as_dvec2() * texel - 0.5).map(|x| x.powi(3));
            let squares = places(size).map(|at| (cubed(at + 1) - cubed(at)) / (3.0 * texel));
            let moment: DVec2 = squares.zip(frame).map(|(square, pixel)| square * pixel.w).sum();
            (moment.max_element() / frame.iter().sum::<DVec4>().w).sqrt()
        };
        let point_size = frames.iter().map(|frame| 0.5 / spread(frame)).fold(3.0, f64::min);
        let texturing = Texturing::of(emitter).map(Box::new);
        Self {
            size,
            halves: emitter
                .texture
                .path()
                .is_some_and(|path| path.extension() == Some("dds".as_ref())),
            frames,
            levels: RefCell::default(),
            sorted_alphas: RefCell::default(),
            point_size: if texturing.is_some() { 1e-12 } else { point_size },
            texturing,
        }
    }

    /// For a further texture that is opaque, or white.
    pub fn of_map(texture: &Texture) -> Self {
        Self::of(&Emitter { texture: texture.clone(), ..Emitter::default() })
    }

    pub fn pixels(&self, frame: u32) -> &[DVec4] {
        &self.frames[frame as usize]
    }

    /// The texels of the level for a quad that is `across` pixels wide and high.
    fn level_size(&self, across: DVec2) -> UVec2 {
        let full = self.size.as_dvec2();
        let top = full.max_element().log2();
        let largest = (4.0 * top).ceil() / 4.0;
        let wanted = across.map(|n| ((4.0 * n.log2()).round() / 4.0).clamp(0.0, largest).exp2());
        let size = if wanted.min_element().round() <= 8.0 {
            let longest = if self.halves { 16.0 } else { 64.0 };
            wanted.round().map(|n| if n <= 8.0 { n } else { n.log2().floor().exp2().min(longest) })
        } else if self.halves {
            (full * (wanted / full).min_element().log2().min(0.0).round().exp2()).floor()
        } else {
            let octaves = (wanted / full).min_element().log2().min(0.0);
            let steps = match top + octaves {
                ..=6.0 => 4.0,
                ..=10.0 => 2.0,
                _ => 1.0,
            };
            (full * ((octaves * steps).round() / steps).exp2()).round()
        };
        size.as_uvec2().clamp(UVec2::ONE, self.size)
    }

    /// Whether an `error` in a small quad's size, as a share of it, could give it another level.
    pub fn is_between_levels(&self, across: DVec2, error: f64) -> bool {
        let level = |error: f64| self.level_size(across * (1.0 + error));
        across.min_element() < 12.0 && level(-error) != level(error)
    }

    /// Each texel is the mean of the frame over its area.
    fn shrink(&self, frame: u32, size: UVec2) -> Vec<DVec4> {
        let step = self.size.as_dvec2() / size.as_dvec2();
        let mean = |at: UVec2| {
            let (start, end) = (at.as_dvec2() * step, (at + 1).as_dvec2() * step);
            let (first, last) = (start.as_uvec2(), end.ceil().as_uvec2().min(self.size));
            let parts = places(last - first).map(|offset| first + offset).map(|from| {
                let overlap = end.min((from + 1).as_dvec2()) - start.max(from.as_dvec2());
                self.frames[frame as usize][(from.y * self.size.x + from.x) as usize]
                    * overlap.element_product()
            });
            parts.sum::<DVec4>() / step.element_product()
        };
        places(size).map(mean).collect()
    }

    /// Answers a `question` about a level's alphas all over the quad, least first.
    fn ask<T>(&self, frame: u32, across: DVec2, question: impl Fn(&[f64]) -> T) -> T {
        let mut known = self.sorted_alphas.borrow_mut();
        question(known.entry((frame, self.level_size(across))).or_insert_with(|| {
            let points = places(UVec2::splat(151)).map(|at| (at.as_dvec2() + 0.5) / 151.0 - 0.5);
            let mut alphas: Vec<_> = points.map(|at| self.sample(frame, across, at).w).collect();
            alphas.sort_by(f64::total_cmp);
            alphas
        }))
    }

    /// The share of a frame whose alpha reaches `cutoff` at full size.
    pub fn coverage(&self, frame: u32, cutoff: f64) -> f64 {
        self.ask(frame, DVec2::MAX, |alphas| {
            1.0 - alphas.partition_point(|&alpha| alpha < cutoff) as f64 / alphas.len() as f64
        })
    }

    /// The alphas below which a cut-out is surely clear, and from which it is surely opaque.
    pub fn thresholds(&self, frame: u32, across: DVec2, cutoff: f64) -> [f64; 2] {
        let coverage = self.coverage(frame, cutoff);
        if coverage == 0.0 || coverage == 1.0 || self.level_size(across) == self.size {
            return [cutoff - 0.02, cutoff + 0.02];
        }
        let [least, most] = self.ask(frame, across, |alphas| {
            let last = (alphas.len() - 1) as f64;
            [1.03, 0.97].map(|error| alphas[((1.0 - coverage * error) * last) as usize])
        });
        let may_be_dithered = most < 1.01 * least || self.level_size(across).element_product() < 32;
        if may_be_dithered { [0.0, f64::INFINITY] } else { [least - 0.02, most + 0.02] }
    }

    /// Premultiplied and bilinear, at a `point` of a quad that is `across` pixels wide and high.
    pub fn sample(&self, frame: u32, across: DVec2, point: DVec2) -> DVec4 {
        self.sample_wrapped(frame, across, 0.5 + dvec2(point.x, -point.y), BVec2::FALSE)
    }

    /// The same at `uv`, which runs from 0 to 1, right and down, and repeats along an axis that `wraps`.
    pub fn sample_wrapped(&self, frame: u32, across: DVec2, uv: DVec2, wraps: BVec2) -> DVec4 {
        let size = self.level_size(across);
        let mut levels = self.levels.borrow_mut();
        let level = levels.entry((frame, size)).or_insert_with(|| self.shrink(frame, size));
        let place = uv * size.as_dvec2() - 0.5;
        let tap = |corner: UVec2| {
            let at = place.floor() + corner.as_dvec2();
            let texel =
                DVec2::select(wraps, at.rem_euclid(size.as_dvec2()), at).as_uvec2().min(size - 1);
            level[(texel.y * size.x + texel.x) as usize]
                * (1.0 - (at - place).abs()).element_product()
        };
        places(uvec2(2, 2)).map(tap).sum()
    }
}
