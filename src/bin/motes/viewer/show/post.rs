//! From a picture of light to the window: `crate::post` on the GPU, or the overdraw heat map.

use anyhow::Result;
use ash::vk;
use bytemuck::{Pod, Zeroable};
use motes::{
    effect::{Post, ToneMap},
    glam::{UVec2, Vec2, Vec4},
};

use crate::{
    post::bloom_weights,
    viewer::vulkan::{Attachment, Commands, Image, Layout, Owned, Program, Use, Vulkan},
};

/// The heat map's sRGB colours for 1, 4, 16, 64, 256 and 1024 fragments.
pub const HEAT: [[u8; 3]; 6] =
    [[36, 32, 110], [124, 36, 140], [212, 62, 92], [248, 140, 36], [250, 222, 84], [255; 3]];

/// The values are those of `viewer_post.frag`.
#[derive(Clone, Copy, PartialEq)]
enum Job {
    Halve = 0,
    AddCoarser = 1,
    Develop = 2,
    DevelopWithGlow = 3,
    Heat = 4,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Constants {
    texel: Vec2,
    finer_weight: f32,
    coarser_weight: f32,
    gain: f32,
    tone_map: u32,
    heat: [[u8; 4]; HEAT.len()],
}

/// Holds the light of a frame, and develops it.
pub struct Film {
    /// `None` for the heat map.
    post: Option<Post>,
    /// The picture, and then each level of the bloom's pyramid.
    levels: Vec<Image>,
    sets: Vec<vk::DescriptorSet>,
    weights: Vec<f32>,
    pipelines: Vec<(Job, Owned<vk::Pipeline>)>,
}

impl Film {
    pub fn new(layout: &Layout, post: Option<Post>, window: vk::Format) -> Result<Self> {
        let jobs: &[Job] = match post {
            None => &[Job::Heat],
            Some(post) if post.bloom == 0.0 => &[Job::Develop],
            Some(_) => &[Job::Halve, Job::AddCoarser, Job::Develop, Job::DevelopWithGlow],
        };
        let pipeline = |&job: &Job| {
            let program = Program {
                shaders: [spirv!("viewer_cover.vert"), spirv!("viewer_post.frag")],
                variant: job as u32,
                blends: job == Job::AddCoarser,
                color: if let Job::Halve | Job::AddCoarser = job { Image::LIGHT } else { window },
                depth: vk::Format::UNDEFINED,
            };
            Ok((job, layout.pipeline(&program)?))
        };
        let pipelines = jobs.iter().map(pipeline).collect::<Result<_>>()?;
        Ok(Self { post, levels: Vec::new(), sets: Vec::new(), weights: Vec::new(), pipelines })
    }

    /// Replaces its images, which no frame in flight may be using.
    pub fn resize(&mut self, vulkan: &Vulkan, layout: &Layout, size: UVec2) -> Result<()> {
        self.weights = match self.post {
            Some(post) if post.bloom > 0.0 => bloom_weights(post.bloom, size.y),
            _ => vec![1.0],
        };
        self.levels.clear();
        for level in 0..self.weights.len() {
            let size = size.map(|edge| edge.div_ceil(1 << level));
            self.levels.push(Image::new(vulkan, Image::LIGHT, size)?);
        }
        let images: Vec<_> = self.levels.iter().map(Image::attachment).collect();
        self.sets = layout.replace_sets(&images)?;
        Ok(())
    }

    /// Where the light is drawn.
    pub fn picture(&self) -> Attachment {
        self.levels[0].attachment()
    }

    /// Fills `window` from the picture, which has just been drawn.
    pub fn develop(&self, commands: &Commands, layout: &Layout, window: Attachment) -> Result<()> {
        let level = |index: usize| self.levels[index].attachment();
        let last = self.levels.len() - 1;
        let post = self.post.unwrap_or_default();
        // `filtered` is the level that the job samples between texels, and `finer` any other.
        let run = |job, target: Attachment, finer: usize, filtered: usize| {
            let constants = Constants {
                texel: level(filtered).size.as_vec2().recip(),
                finer_weight: self.weights[filtered.saturating_sub(1)],
                coarser_weight: if filtered == last { self.weights[last] } else { 1.0 },
                gain: post.exposure.exp2(),
                tone_map: match post.tone_map {
                    ToneMap::None => 0,
                    ToneMap::Reinhard => 1,
                    ToneMap::Aces => 2,
                },
                heat: HEAT.map(|[red, green, blue]| [red, green, blue, 0]),
            };
            let clear = (job != Job::AddCoarser).then_some(Vec4::ZERO);
            commands.render(target, None, clear, || {
                commands.aim(UVec2::ZERO, target.size);
                let sets = [self.sets[finer], self.sets[filtered]];
                for (_, pipeline) in self.pipelines.iter().filter(|(other, _)| *other == job) {
                    layout.draw(commands, pipeline, &sets, &constants, 3);
                }
                Ok(())
            })
        };

        // Each pass samples what the pass before it drew.
        commands.barrier(level(0), Use::DRAWN, Use::SAMPLED);
        for index in 1..=last {
            commands.barrier(level(index), Use::SPENT, Use::DRAWN);
            run(Job::Halve, level(index), index - 1, index - 1)?;
            commands.barrier(level(index), Use::DRAWN, Use::SAMPLED);
        }
        for index in (1..last).rev() {
            // This level is drawn over again, once the next has been made from it.
            commands.barrier(level(index), Use::SAMPLED, Use::DRAWN);
            run(Job::AddCoarser, level(index), index + 1, index + 1)?;
            commands.barrier(level(index), Use::DRAWN, Use::SAMPLED);
        }
        match self.post {
            None => run(Job::Heat, window, 0, 0),
            Some(_) if last == 0 => run(Job::Develop, window, 0, 0),
            Some(_) => run(Job::DevelopWithGlow, window, 0, 1),
        }
    }
}
