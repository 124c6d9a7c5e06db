//! `[post]` for a renderer's pictures.

use anyhow::Result;
use motes::{
    effect::Post,
    headless::{Gpu, Image, ImageUse, Picture, Renderer},
};

use super::PostProcess;
use crate::vulkan::Vulkan;

/// A renderer whose pictures are fit for a display.
pub struct Offline {
    pub renderer: Renderer,
    /// With the image that they fill. A `[post]` that changes nothing has none.
    passes: Option<(PostProcess, Image)>,
}

impl Offline {
    /// `gpu` is the renderer's.
    pub fn new(gpu: &Gpu, renderer: Renderer, post: Post) -> Result<Self> {
        let light = renderer.attachment();
        let passes = || -> Result<_> {
            let vulkan = Vulkan::new(gpu.clone())?;
            let mut passes = PostProcess::new(&vulkan, Some(post), light.format, light.format)?;
            passes.attach(&vulkan, light)?;
            Ok((passes, vulkan.graphics.image("finished", light.format, light.size)?))
        };
        Ok(Self { passes: (post != Post::default()).then(passes).transpose()?, renderer })
    }

    pub fn picture(&mut self) -> Result<Picture> {
        let Some((passes, output)) = &self.passes else { return Ok(self.renderer.picture()?) };
        let output = output.attachment();
        // SAFETY: the passes and their output are on the renderer's device, and leave it drawn.
        Ok(unsafe {
            self.renderer.picture_through(output, |commands| {
                // The last picture was copied out of it.
                commands.barrier(output, ImageUse::SPENT, ImageUse::DRAWN);
                passes.record(commands, output);
            })?
        })
    }
}

#[cfg(test)]
mod tests {
    use motes::{
        Effect,
        glam::{UVec2, Vec2, Vec4, uvec2},
        headless::{GpuOptions, Settings},
    };

    use super::*;

    fn gpu() -> Gpu {
        Gpu::new(&GpuOptions { validate: true, ..GpuOptions::default() }).unwrap()
    }

    /// A metre is a pixel.
    fn bloomed(gpu: &Gpu, size: UVec2, text: &str) -> Picture {
        let text = format!("post.bloom = 0.5\ncamera.ortho_height = {}\n{text}", size.y);
        let effect = Effect::from_toml(&text, "").unwrap();
        let renderer = Renderer::new(gpu, &effect, &Settings { size, ..Settings::default() });
        Offline::new(gpu, renderer.unwrap(), effect.post).unwrap().picture().unwrap()
    }

    #[test]
    fn an_even_colour_and_its_alpha_stay_as_they_are_at_any_size() {
        let (gpu, color) = (gpu(), Vec4::new(0.1, 2.0, 0.0, 0.5));
        for size in [(1, 1), (2, 15), (67, 16), (15, 33), (1, 67), (33, 1100)].map(UVec2::from) {
            let picture = bloomed(&gpu, size, "background.color = [0.2, 4, 0, 0.5]");
            assert!(picture.pixels.iter().all(|pixel| pixel.abs_diff_eq(color, 1e-5)), "{size}");
        }
    }

    #[test]
    fn a_glow_is_centred_on_its_spark_and_alike_at_twice_the_resolution() {
        let gpu = gpu();
        let spreads = [128, 256].map(|edge| {
            let text =
                "[[emitter]]\nburst = 1\nposition = [3.5, 5.5, 0]\nsize = 1\ntexture = 'square'";
            let picture = bloomed(&gpu, UVec2::splat(edge), text);
            let spark = uvec2(edge / 2 + 3, edge / 2 - 6);
            let offset = |i: u32| uvec2(i % edge, i / edge).as_vec2() - spark.as_vec2();
            let light = || (0..).zip(&picture.pixels).map(|(i, pixel)| (offset(i), pixel.x));
            let centre: Vec2 = light().map(|(at, light)| at * light).sum();
            assert!(centre.length() < 1e-2, "{centre}");
            light().map(|(at, light)| at.length() * light).sum::<f32>() / edge as f32
        });
        assert!((spreads[0] / spreads[1] - 1.0).abs() < 0.05, "{spreads:?}");
    }
}
