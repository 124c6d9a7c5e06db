//! Bloom, exposure and tone mapping, which an effect's `[post]` asks of its host, and the overdraw
//! heat map. `viewer_post.frag` has the maths.

mod offline;

use anyhow::Result;
use ash::vk;
use bytemuck::{Pod, Zeroable};
use motes::{
    effect::{Post, ToneMap},
    glam::{UVec2, Vec2},
    headless::{Attachment, Clear, Commands, Image, ImageUse},
};

pub use self::offline::Offline;
use crate::vulkan::{Blending, Layout, Owned, Program, Vulkan, spirv};

/// The heat map's sRGB colours for 1, 4, 16, 64, 256 and 1024 fragments.
pub const HEAT: [[u8; 3]; 6] =
    [[36, 32, 110], [124, 36, 140], [212, 62, 92], [248, 140, 36], [250, 222, 84], [255; 3]];

/// The glow is the mean of this many blurs, each twice as wide as the last. That falls off about
/// as 1/r², like the glare in an eye or a lens.
const OCTAVES: usize = 6;
/// The widest blur is a level of the pyramid with at least 2 to this power of rows. The blurs are
/// thus tied to the picture's height, and the glow looks alike at every resolution.
const COARSEST_ROWS_LOG2: u32 = 3;

/// The values are those of `viewer_post.frag`.
#[derive(Clone, Copy, PartialEq)]
enum Job {
    Halve = 0,
    AddCoarser = 1,
    Finish = 2,
    FinishWithGlow = 3,
    Heat = 4,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Constants {
    texel: Vec2,
    weight: f32,
    most_light: f32,
    gain: f32,
    tone_map: u32,
    heat: [[u8; 4]; HEAT.len()],
}

/// The passes that make a picture of light fit for a display.
pub struct PostProcess {
    /// `None` for the heat map.
    post: Option<Post>,
    /// The picture, and then each level of the bloom's pyramid.
    levels: Vec<(Attachment, vk::DescriptorSet)>,
    pyramid: Vec<Image>,
    pipelines: Vec<(Job, Owned<vk::Pipeline>)>,
    layout: Layout,
}

impl PostProcess {
    /// For pictures of the format `light`, and results of the format `output`.
    pub fn new(
        vulkan: &Vulkan,
        post: Option<Post>,
        light: vk::Format,
        output: vk::Format,
    ) -> Result<Self> {
        let filtering = vk::FormatFeatureFlags::SAMPLED_IMAGE_FILTER_LINEAR;
        vulkan.graphics.require("apply `[post]` to", light, filtering)?;
        let layout = Layout::new(vulkan)?;
        let jobs: &[Job] = match post {
            None => &[Job::Heat],
            Some(_) => &[Job::Halve, Job::AddCoarser, Job::Finish, Job::FinishWithGlow],
        };
        let pipeline = |&job: &Job| {
            let program = Program {
                shaders: [spirv!("cover.vert"), spirv!("viewer_post.frag")],
                variant: job as u32,
                blending: if job == Job::AddCoarser { Blending::Add } else { Blending::Replace },
                color: if let Job::Halve | Job::AddCoarser = job { light } else { output },
                depth: vk::Format::UNDEFINED,
            };
            Ok((job, layout.pipeline(&program)?))
        };
        let pipelines = jobs.iter().map(pipeline).collect::<Result<_>>()?;
        Ok(Self { post, levels: Vec::new(), pyramid: Vec::new(), pipelines, layout })
    }

    /// Takes another `[post]`, from the next [`attach`](Self::attach). A heat map stays one.
    #[cfg(feature = "viewer")]
    pub fn change(&mut self, post: Post) {
        self.post = self.post.map(|_| post);
    }

    /// Reads `picture` from now on. No frame in flight may be using these passes.
    pub fn attach(&mut self, vulkan: &Vulkan, picture: Attachment) -> Result<()> {
        let blooms = self.post.is_some_and(|post| post.bloom > 0.0);
        let coarsest = picture.size.y.ilog2().saturating_sub(COARSEST_ROWS_LOG2);
        self.pyramid.clear();
        for level in (1..=coarsest).filter(|_| blooms) {
            let size = picture.size.map(|edge| edge.div_ceil(1 << level));
            self.pyramid.push(vulkan.graphics.image("bloom", picture.format, size)?);
        }
        let images: Vec<_> =
            [picture].into_iter().chain(self.pyramid.iter().map(Image::attachment)).collect();
        let sets = self.layout.replace_sets(&images)?;
        self.levels = images.into_iter().zip(sets).collect();
        Ok(())
    }

    /// Fills `output`, which is ready to be drawn, from the picture, which has just been drawn.
    pub fn record(&self, commands: &Commands, output: Attachment) {
        let (level, last) = (|index: usize| self.levels[index].0, self.pyramid.len());
        let share = self.post.unwrap_or_default().bloom / OCTAVES as f32;
        // Each pass samples what the pass before it drew.
        commands.barrier(level(0), ImageUse::DRAWN, ImageUse::SAMPLED);
        for index in 1..=last {
            commands.barrier(level(index), ImageUse::SPENT, ImageUse::DRAWN);
            // Every blur has the same share, so the whole pyramid takes it at its top.
            let weight = if index == 1 { share } else { 1.0 };
            commands.render(level(index), None, Some(Clear::default()), || {
                self.draw(commands, Job::Halve, level(index).size, [index - 1; 2], weight);
            });
            commands.barrier(level(index), ImageUse::DRAWN, ImageUse::SAMPLED);
        }
        for index in (1..last).rev() {
            // This level is drawn over again, once the next has been made from it.
            commands.barrier(level(index), ImageUse::SAMPLED, ImageUse::DRAWN);
            let is_too_fine = index + OCTAVES <= last;
            commands.render(level(index), None, is_too_fine.then(Clear::default), || {
                self.draw(commands, Job::AddCoarser, level(index).size, [index + 1; 2], 1.0);
            });
            commands.barrier(level(index), ImageUse::DRAWN, ImageUse::SAMPLED);
        }
        let job = match self.post {
            None => Job::Heat,
            Some(_) if last == 0 => Job::Finish,
            Some(_) => Job::FinishWithGlow,
        };
        // In a small picture, the blurs that would be finer than a pixel are the picture itself.
        let unspread = 1.0 - share * last.min(OCTAVES) as f32;
        commands.render(output, None, Some(Clear::default()), || {
            self.draw(commands, job, output.size, [0, last.min(1)], unspread);
        });
    }

    /// `levels` are the shader's `finer` and `coarser`.
    fn draw(&self, commands: &Commands, job: Job, size: UVec2, levels: [usize; 2], weight: f32) {
        let [(_, finer), (filtered, coarser)] = levels.map(|index| self.levels[index]);
        let post = self.post.unwrap_or_default();
        let is_half = filtered.format == vk::Format::R16G16B16A16_SFLOAT;
        let constants = Constants {
            texel: filtered.size.as_vec2().recip(),
            weight,
            most_light: if is_half { 65_504.0 } else { 1e28 },
            gain: post.exposure.exp2(),
            tone_map: match post.tone_map {
                ToneMap::None => 0,
                ToneMap::Reinhard => 1,
                ToneMap::Aces => 2,
            },
            heat: HEAT.map(|[red, green, blue]| [red, green, blue, 0]),
        };
        commands.aim(UVec2::ZERO, size);
        for (_, pipeline) in self.pipelines.iter().filter(|(other, _)| *other == job) {
            self.layout.draw(commands, pipeline, &[finer, coarser], &constants, 3);
        }
    }
}
