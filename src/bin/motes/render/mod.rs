//! `motes render`: a picture, an animation or a flipbook sheet of an effect.

mod film;
mod motion;
mod product;
mod sheet;
mod writers;

use std::{
    io::Write,
    ops::Range,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use clap::builder::ArgPredicate;
use motes::{
    Effect,
    effect::{Background, Post, limits},
    glam::{UVec2, Vec4},
    headless::{Format, Renderer, Settings},
};

use self::{
    film::{Film, Reel},
    product::Product,
    sheet::Sheet,
};
use crate::{
    Misuse,
    output::{Claims, Kind, Output, remark},
    scene::{self, SceneArgs},
    trial::{Counts, Purpose, Trial},
};

const DEFAULT_FPS: f64 = 30.0;
const MAX_FPS: f64 = 10_000.0;
const DEFAULT_FRAMES: Range<u32> = 0..60;
/// Frames are numbered below this.
const MAX_FRAMES: u32 = 1_000_000;

#[derive(clap::Args)]
#[command(mut_arg("resolution", |arg| arg.default_value_if("sheet", ArgPredicate::IsPresent, "256x256")))]
pub struct Args {
    /// A built-in effect, or the path of an effect file
    effect: String,
    /// A .png, .exr, .tga, .jpg, .gif or .apng file, or numbered files such as frame_####.png [default: EFFECT.png, unless it exists]
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The moment of a picture [default: when much is visible], or of frame 0 [default: 0]
    #[arg(long, value_name = "SECONDS", value_parser = scene::parse_time, allow_negative_numbers = true)]
    time: Option<f64>,
    /// The rate at which time is fed in [default for animations: 30]
    #[arg(long, value_name = "N", value_parser = parse_fps)]
    fps: Option<f64>,
    /// Animate: a number of frames, or a range such as 20-39 [default for animations: 60]
    #[arg(long, value_name = "N|FIRST-LAST", value_parser = parse_frames)]
    frames: Option<Frames>,
    /// The number of the file that shows --time, such as 1001 [default: 0]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..i64::from(MAX_FRAMES)))]
    first_frame: Option<u32>,
    /// Lay the frames out as a transparent flipbook, with cells of --resolution [default: 256x256]
    #[arg(long, value_name = "COLUMNSxROWS", value_parser = parse_grid)]
    sheet: Option<UVec2>,
    /// Leave the background out
    #[arg(long)]
    transparent: bool,
    /// Leave an emitter out, by its name or its number from 1. Its sub-emitters stay. It may repeat
    #[arg(long, value_name = "EMITTER")]
    mute: Vec<String>,
    /// Store an EXR's colours in 16 bits
    #[arg(long)]
    half_float: bool,
    /// Give an EXR the channel Z, in metres
    #[arg(long, conflicts_with = "sheet")]
    depth: bool,
    /// Give an EXR the channels forward.u and forward.v, in pixels a frame
    #[arg(long, conflicts_with = "sheet")]
    velocity: bool,
    /// Write the last frame's particle counts as JSON
    #[arg(long, value_name = "FILE")]
    stats: Option<PathBuf>,
    #[command(flatten)]
    scene: SceneArgs,
    #[command(flatten)]
    flipbook: sheet::SheetArgs,
}

#[derive(Clone)]
enum Frames {
    Count(u32),
    Numbered(Range<u32>),
}

impl Args {
    pub fn run(self) -> Result<()> {
        let default_name = || {
            let mut name = Path::new(&self.effect).file_stem().unwrap_or_default().to_owned();
            name.push(".png");
            name.into()
        };
        let path = self.out.clone().unwrap_or_else(default_name);
        let product = Product::of(&path, self.frames.is_some(), self.sheet)?;
        let fps = self.fps.unwrap_or(DEFAULT_FPS);
        let frames = self.frames(&product)?;
        product.check(&self, &frames, fps)?;
        let mut effect = self.scene.load(&self.effect)?;
        let (output, maps, stats) = self.claim(&path, &product, &frames, &effect)?;
        let muted = self.mute.iter().map(|name| scene::find_emitter(&effect, name));
        let muted = muted.collect::<Result<_>>()?;
        scene::mute(&mut effect, &muted);

        let settings = Settings {
            frame_rate: self.fps,
            count_births: self.stats.is_some(),
            ..self.scene.settings()
        };
        let trial = Trial { gpu: &self.scene.device.open()?, settings };
        let is_still = matches!(product, Product::Still(_));
        let time = self.time.or((!is_still).then_some(0.0));
        let start = self.scene.stage(&trial, &mut effect, Purpose::Picture, time)?;
        let mut effect = self.pared(effect, &product);
        let reel = Reel { start, fps, frames };
        let film = if let Product::Sheet(grid, format) = product {
            let sheet = Sheet::plan(&self, &trial, &mut effect, (grid, format), reel)?;
            sheet.write(&effect, &path, output, maps)?
        } else {
            let mut film = Film::new(&trial, &effect, reel, self.depth || self.velocity)?;
            writers::write(&mut film, &product, &self, output)?;
            let Reel { frames, .. } = &film.reel;
            let [first, last] = [frames.start, frames.end - 1].map(|frame| self.number(frame));
            let span = match is_still {
                true => format!("at {start:.3} s"),
                false => format!("frames {first} to {last} at {fps} a second"),
            };
            report(&path, self.scene.resolution, &span);
            film
        };

        if let Some(stats) = stats {
            let last = film.reel.time(film.reel.frames.end - 1);
            write_stats(film.renderer(), trial.scenery(&effect, last)?, stats)?;
        }
        if film.is_empty {
            remark("note: no particle was in view; try another --time, or check the [camera]");
        }
        Ok(())
    }

    /// Counted from the one at `--time`.
    fn frames(&self, product: &Product) -> Result<Range<u32>> {
        let first = self.number(0);
        Ok(match self.frames.clone() {
            None => product.default_frames(),
            Some(Frames::Count(count)) => 0..count,
            Some(Frames::Numbered(Range { start, end })) => {
                ensure!(start >= first, Misuse(format!("frame {start} is before --first-frame")));
                start - first..end - first
            }
        })
    }

    /// What a frame's file is called.
    fn number(&self, frame: u32) -> u32 {
        self.first_frame.unwrap_or(0) + frame
    }

    /// The outputs for the product or its first frame, for a sheet's maps, and for the counts.
    fn claim(
        &self,
        path: &Path,
        product: &Product,
        frames: &Range<u32>,
        effect: &Effect,
    ) -> Result<(Output, Vec<Output>, Option<Output>)> {
        let mut claims = Claims::default();
        claims.read_effect(&self.effect, effect);
        let stats = self.stats.as_deref().map(|path| claims.write(path, Kind::JSON)).transpose()?;
        if let Product::Sequence(pattern, _) = product {
            let path = |frame| pattern.path(self.number(frame));
            claims.write_frames(frames.clone().map(path), product.kind())?;
            return Ok((Output::create(&path(frames.start))?, Vec::new(), stats));
        }
        let mut claim = |path: &Path| -> Result<Output> {
            let new = self.out.is_none().then(|| Output::create_new(path)).transpose()?;
            Ok(new.unwrap_or(claims.write(path, product.kind())?))
        };
        let output = claim(path)?;
        let maps =
            self.flipbook.map_paths(path).iter().map(|it| claim(it)).collect::<Result<_>>()?;
        Ok((output, maps, stats))
    }

    /// The effect, without what the product leaves out.
    fn pared(&self, mut effect: Effect, product: &Product) -> Effect {
        if self.sheet.is_some() {
            effect = effect.without_scenery();
        }
        if self.transparent || self.sheet.is_some() {
            effect.background = Background { color: Vec4::ZERO, ..Background::default() };
        }
        if product.format() == Some(Format::Exr) {
            effect.post = Post::default();
        }
        effect
    }
}

fn report(path: &Path, UVec2 { x, y }: UVec2, span: &str) {
    remark(format_args!("Wrote {}: {x}x{y}, {span}.", path.display()));
}

fn write_stats(renderer: &Renderer, scenery: Counts, output: Output) -> Result<()> {
    let Counts { alive, visible, spawned, dropped } = Counts::of(renderer, scenery);
    let stats = serde_json::json!({
        "alive": alive,
        "visible": visible,
        "spawned": spawned,
        "dropped": dropped,
        "raster": renderer.seen().raster.name(),
    });
    output.finish(|file| Ok(writeln!(file, "{stats:#}")?))
}

fn parse_fps(text: &str) -> Result<f64, &'static str> {
    let fps = text.trim().parse().ok().filter(|fps| (0.01..=MAX_FPS).contains(fps));
    fps.ok_or("give from 0.01 to 10000 frames a second")
}

fn parse_frames(text: &str) -> Result<Frames, String> {
    let number = |text: &str| text.trim().parse::<u32>().ok();
    let frames = match text.split_once('-') {
        Some((first, last)) => number(first).zip(number(last).and_then(|last| last.checked_add(1))),
        None => number(text).map(|count| (0, count)),
    };
    let frames = frames.map(|(start, end)| start..end);
    frames
        .filter(|frames| !frames.is_empty() && frames.end <= MAX_FRAMES)
        .map(
            |frames| {
                if text.contains('-') {
                    Frames::Numbered(frames)
                } else {
                    Frames::Count(frames.end)
                }
            },
        )
        .ok_or(format!("give from 1 to {MAX_FRAMES} frames, or a range within those such as 20-39"))
}

fn parse_grid(text: &str) -> Result<UVec2, String> {
    let most = limits::FLIPBOOK_CELLS;
    let grid = scene::parse_resolution(text).ok().filter(|grid| grid.element_product() <= most);
    grid.ok_or(format!("give columns and rows, such as 8x8, for at most {most} cells"))
}
