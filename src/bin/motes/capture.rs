//! `motes capture`: one frame for RenderDoc, with no window.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use motes::headless::{Precision, Settings};

use crate::{
    Misuse,
    output::{self, Claims, Kind},
    renderdoc::{self, RenderDoc},
    scene::{self, SceneArgs},
    trial::{Counts, Purpose, STEP, Trial},
};

#[derive(clap::Args)]
#[command(mut_arg("raster", |raster| raster.default_value("quads")))]
pub struct Args {
    /// A built-in effect, or the path of an effect file
    #[arg(default_value = "dust")]
    effect: String,
    /// The capture to write
    #[arg(long, short, value_name = "FILE.rdc")]
    out: PathBuf,
    /// Capture the frame that follows this moment [default: the one that `bench` times]
    #[arg(long, value_name = "SECONDS", value_parser = scene::parse_time, allow_negative_numbers = true)]
    time: Option<f64>,
    #[command(flatten)]
    scene: SceneArgs,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let name = self.out.display();
        ensure!(
            self.out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("rdc")),
            Misuse(format!("cannot write {name}: end a capture's name with .rdc"))
        );
        renderdoc::relaunch()?;
        let mut effect = self.scene.load(&self.effect)?;
        let mut claims = Claims::default();
        claims.read_effect(&self.effect, &effect);
        let output = claims.write(&self.out, Kind::CAPTURE)?;
        let gpu = self.scene.device.open()?;
        let mut render_doc = RenderDoc::attached()?;

        let settings = Settings { precision: Precision::Half, ..self.scene.settings() };
        let trial = Trial { gpu: &gpu, settings };
        let time = self.scene.stage(&trial, &mut effect, Purpose::Timing, self.time)?;
        let scenery = trial.scenery(&effect, time + STEP)?;
        let mut renderer = trial.renderer(&effect, time)?;
        // Each pass then does only its own work, and overlaps no other.
        renderer.motes.set_profiling(true);
        // A first frame takes the uploads, so that the captured one is like any other.
        renderer.frame(0.0)?;
        render_doc.capture(output, || Ok(renderer.frame(STEP).map(drop)?))?;
        let alive = Counts::of(&renderer, scenery).alive;
        output::remark(format_args!("Wrote {name}, of {alive} particles. Open it in qrenderdoc."));
        Ok(())
    }
}
