//! Flipbook sheets, with the maps that light them and that blend their frames.

mod fit;
mod layout;
mod maps;

use std::{
    fmt::Write,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use motes::{
    Effect,
    effect::Lens,
    glam::{UVec2, Vec2, Vec3},
    headless::{Exr, Format, Picture, Renderer, Settings},
};

use self::{fit::Framing, layout::Layout};
use super::{Args, Film, Reel, report};
use crate::{
    Misuse,
    output::{Output, remark, say},
    trial::Trial,
};

/// One part in so many of a loop fades in from what follows its end.
const OVERLAP: u32 = 3;
/// What `--trim` alone stands for, in per cent.
const TRIM: f64 = 5.0;
/// It is suggested where it would make the effect this many times as large.
const WORTH_TRIMMING: f64 = 1.5;

#[derive(clap::Args)]
#[command(next_help_heading = "Sheets")]
pub struct SheetArgs {
    /// The seconds that the sheet spans [default: the effect's life, or one cycle]
    #[arg(long, value_name = "SECONDS", value_parser = parse_duration, requires = "sheet", conflicts_with = "fps")]
    duration: Option<f64>,
    /// Use the file's [camera] and bloom, which may clip, in place of a view that fits the effect
    #[arg(long, requires = "sheet")]
    keep_camera: bool,
    /// Frame the effect without its outermost PERCENT, which fades out at a cell's edges [alone: 5]
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent, require_equals = true, requires = "sheet", conflicts_with = "keep_camera")]
    trim: Option<Option<f64>>,
    /// Clear pixels within each edge of a cell [default: 2, or 0 with --keep-camera]
    #[arg(long, value_name = "N", requires = "sheet")]
    padding: Option<u16>,
    /// Fade the end into the start, so that the sheet loops with no seam
    #[arg(long = "loop", requires = "sheet")]
    loops: bool,
    /// Also write six-way light maps, as NAME_a and NAME_b
    #[arg(long, requires = "sheet")]
    six_way: bool,
    /// Also write a map of motion vectors, as NAME_motion
    #[arg(long, requires = "sheet")]
    motion_vectors: bool,
}

impl SheetArgs {
    pub fn padding(&self) -> u32 {
        self.padding.unwrap_or(if self.keep_camera { 0 } else { 2 }).into()
    }

    /// Of the maps that go with the sheet at `path`: its motion vectors, and then its six-way maps.
    pub fn map_paths(&self, path: &Path) -> Vec<PathBuf> {
        let maps =
            [(self.motion_vectors, "_motion."), (self.six_way, "_a."), (self.six_way, "_b.")];
        let named = |(_, mark)| {
            let mut name = path.file_stem().unwrap_or_default().to_owned();
            name.push(mark);
            name.push(path.extension().unwrap_or_default());
            path.with_file_name(name)
        };
        maps.into_iter().filter(|map| map.0).map(named).collect()
    }
}

fn parse_duration(text: &str) -> Result<f64, String> {
    let most = Renderer::MAX_SECONDS;
    let seconds = text.trim().parse().ok().filter(|seconds| (0.01..=most).contains(seconds));
    seconds.ok_or(format!("give from 0.01 to {most} seconds"))
}

fn parse_percent(text: &str) -> Result<f64, &'static str> {
    let percent = text.trim().trim_end_matches('%').parse().ok();
    percent.filter(|percent| (0.0..=50.0).contains(percent)).ok_or("give from 0 to 50 per cent")
}

pub struct Sheet<'a> {
    args: &'a Args,
    /// For pictures that fill a cell within its padding.
    trial: Trial<'a>,
    format: Format,
    layout: Layout,
    /// With the frames that a loop fades in.
    reel: Reel,
}

impl<'a> Sheet<'a> {
    /// Chooses the moments, unless the flags gave `reel` its own, and aims the effect's camera.
    pub fn plan(
        args: &'a Args,
        trial: &Trial<'a>,
        effect: &mut Effect,
        (grid, format): (UVec2, Format),
        mut reel: Reel,
    ) -> Result<Self> {
        let (own, frames) = (&args.flipbook, reel.frames.clone());
        let overlap = if own.loops { (frames.len() as u32).div_ceil(OVERLAP) } else { 0 };
        let (cell, padding) = (args.scene.resolution, own.padding());
        let mut layout =
            Layout { grid, cell, padding, frames: frames.clone(), overlap, is_trimmed: false };
        let trial =
            Trial { settings: Settings { size: layout.inner(), ..trial.settings }, ..*trial };

        if args.fps.is_none() {
            let showing = effect.showing();
            reel.start = args.time.unwrap_or(showing.start);
            let left = showing.start + showing.seconds - reel.start;
            let is_life = !showing.is_steady && left > 0.0;
            let seconds = match own.duration {
                Some(seconds) => seconds,
                None if is_life => {
                    let life = reel.start..reel.start + check_span(left)?;
                    let seen = fit::time_in_sight(&trial, effect, life)?;
                    reel.start = args.time.unwrap_or(seen.start);
                    seen.end - reel.start
                }
                None => check_span(showing.seconds)?,
            };
            reel.fps = (f64::from(frames.end) / seconds).min(super::MAX_FPS);
        }
        reel.frames.end += overlap;
        if !own.keep_camera {
            // A glow has no edge. An engine adds its own.
            effect.post.bloom = 0.0;
            let share = own.trim.flatten().unwrap_or(TRIM) / 100.0;
            if let Some(framing) = Framing::of(&trial, effect, &reel, share)? {
                let gain = framing.gain();
                layout.is_trimmed = own.trim.is_some() && gain > 1.0;
                effect.camera = if layout.is_trimmed { framing.trimmed } else { framing.whole };
                if own.trim.is_none() && gain >= WORTH_TRIMMING {
                    remark(format_args!(
                        "note: faint outskirts take much of each cell; --trim draws the rest {gain:.1} times as large"
                    ));
                }
            }
        }
        Ok(Self { args, trial, format, layout, reel })
    }

    /// Writes the sheet and its maps, and prints an effect that plays them.
    pub fn write(
        &self,
        effect: &Effect,
        path: &Path,
        output: Output,
        maps: Vec<Output>,
    ) -> Result<Film> {
        let Self { args: Args { flipbook: own, .. }, trial, layout, reel, .. } = self;
        let mut film = Film::new(trial, effect, reel.clone(), own.motion_vectors)?;
        let (mut color, mut motion) = (layout.blank(), own.motion_vectors.then(|| layout.blank()));
        film.develop(Ok, |shot| {
            layout.add(&mut color, shot.frame, &shot.picture);
            motion
                .iter_mut()
                .zip(&shot.motion)
                .for_each(|(sheet, it)| layout.add(sheet, shot.frame, it));
            Ok(())
        })?;
        let motion = motion.map(|sums| maps::motion(sums, layout.cell));
        let six_way =
            own.six_way.then(|| maps::six_way(trial, effect, reel, layout)).transpose()?;

        self.save(&color, output, layout::bled)?;
        let seconds = layout.frames.len() as f64 / reel.fps;
        let frames = match layout.frames.len() {
            1 => "1 frame".into(),
            count => format!("{count} frames"),
        };
        let span = format!("{frames} over {seconds:.3} s from {:.3} s", reel.first_time());
        report(path, color.size, &span);
        let pictures = motion.iter().map(|it| &it.0).chain(six_way.iter().flat_map(|it| &it.maps));
        let paths = own.map_paths(path);
        for ((picture, output), path) in pictures.zip(maps).zip(&paths) {
            self.save(picture, output, maps::bytes)?;
            report(path, picture.size, "linear");
        }

        let mut text = self.emitter(effect)?;
        let mut names = paths.iter().map(|path| quoted(path));
        let mut name = || names.next().unwrap_or_default();
        if let Some((_, strength)) = motion {
            writeln!(text, "motion_vectors = {{ map = {}, strength = {strength:.6} }}", name())?;
        }
        match six_way {
            Some(maps::SixWay { color, emission, .. }) => {
                writeln!(text, "lighting.six_way.textures = [{}, {}]", name(), name())?;
                writeln!(text, "color = {color:.4}\nemission = {emission:.4}")?;
                write!(text, "\n[[light]]\ndirection = {}", Vec3::new(1.0, -1.0, -1.0))?;
            }
            None => write!(text, "texture = {}", quoted(path))?,
        }
        let Lens { eye, target, up, .. } = effect.camera;
        let height = fit::height(&effect.camera);
        write!(text, "\n\n[camera]\neye = {eye:.4}\ntarget = {target:.4}\nup = {up:.4}")?;
        say(format_args!("{text}\northo_height = {height:.4}"))?;
        Ok(film)
    }

    /// `bytes` are what it is in a format that has no floats.
    fn save(
        &self,
        picture: &Picture,
        output: Output,
        bytes: fn(&Picture) -> Vec<[u8; 4]>,
    ) -> Result<()> {
        let exr = Exr { half: self.args.half_float, fps: Some(self.reel.fps), channels: &[] };
        output.finish(|file| match self.format {
            Format::Exr => Ok(picture.write_exr(file, &exr)?),
            format => Ok(format.write_bytes(file, picture.size, &bytes(picture))?),
        })
    }

    /// One quad that stands for the effect, but for its textures.
    fn emitter(&self, effect: &Effect) -> Result<String> {
        let Layout { grid, cell, frames, .. } = &self.layout;
        let mut text = String::from("[[emitter]]\nburst = 1\n");
        let height = fit::height(&effect.camera) as f32;
        let size: Vec2 = cell.as_vec2() * height / self.layout.inner().y as f32;
        writeln!(text, "position = {:.4}\nsize = {size:.4}", effect.camera.target)?;
        let (count, fps) = (frames.len(), self.reel.fps);
        let (lifetime, rate) = match self.args.flipbook.loops {
            true => (Renderer::MAX_SECONDS, format!(", fps = {fps:.4}")),
            false => (count as f64 / fps, String::new()),
        };
        let UVec2 { x, y } = grid;
        writeln!(text, "lifetime = {lifetime:.4}")?;
        writeln!(
            text,
            "flipbook = {{ columns = {x}, rows = {y}, frames = {count}{rate}, blend = true }}"
        )?;
        Ok(text)
    }
}

fn check_span(seconds: f64) -> Result<f64> {
    let refusal = format!("the effect lasts {seconds} s: choose a part with --time and --duration");
    ensure!(seconds <= Renderer::MAX_SECONDS, Misuse(refusal));
    Ok(seconds)
}

/// As an effect file beside it names it.
fn quoted(path: &Path) -> String {
    toml::Value::from(&*path.file_name().unwrap_or_default().to_string_lossy()).to_string()
}
