//! `motes render`: a picture of an effect.

use std::path::PathBuf;

use anyhow::Result;
use motes::headless::{Format, Renderer};

use crate::{output::Output, post, scene::SceneArgs};

#[derive(clap::Args)]
pub struct Args {
    /// A built-in effect, or the path of an effect file
    effect: String,
    /// A .png, .exr or .jpg file
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,
    /// The moment to show [default: when the effect is at its fullest]
    #[arg(long, value_name = "SECONDS")]
    time: Option<f64>,
    #[command(flatten)]
    scene: SceneArgs,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let (format, output) = (Format::of(&self.out)?, Output::create(&self.out)?);
        let effect = self.scene.load(&self.effect)?;
        let settings = self.scene.settings(self.time.unwrap_or_else(|| effect.settle_time()));
        let mut picture =
            Renderer::new(&self.scene.device.open()?, &effect, &settings)?.picture()?;
        if format != Format::Exr {
            post::apply(&effect.post, &mut picture);
        }
        output.finish(|file| Ok(picture.write(file, format)?))
    }
}
