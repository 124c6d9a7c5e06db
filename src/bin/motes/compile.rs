//! `motes compile`: bakes effects for builds with no GLSL compiler. It needs no GPU.

use std::{io::Write, path::PathBuf};

use anyhow::{Result, ensure};
use motes::Effect;

use crate::{
    Misuse,
    output::{Claims, Kind, remark},
};

#[derive(clap::Args)]
pub struct Args {
    /// Effect files
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Where to write one effect's bake [default: FILE with the extension .bake]
    #[arg(long, short, value_name = "BAKE")]
    out: Option<PathBuf>,
}

impl Args {
    pub fn run(self) -> Result<()> {
        ensure!(
            self.out.is_none() || self.files.len() == 1,
            Misuse("--out names one bake, so give one effect file or leave it out".into())
        );
        // Nothing is written until every effect has compiled.
        let (mut claims, mut bakes) = (Claims::default(), Vec::new());
        for file in &self.files {
            let baked = Effect::bake(file)?;
            baked.warnings.iter().for_each(|warning| remark(format_args!("warning: {warning}\n")));
            claims.read_effect(&file.to_string_lossy(), &baked.effect);
            bakes.push((self.out.clone().unwrap_or(baked.path), baked.bytes));
        }
        let outputs = bakes.iter().map(|(path, _)| claims.write(path, Kind::BAKE));
        for (output, (path, bytes)) in outputs.collect::<Result<Vec<_>>>()?.into_iter().zip(&bakes)
        {
            output.finish(|file| Ok(file.write_all(bytes)?))?;
            remark(format_args!("Wrote {}.", path.display()));
        }
        Ok(())
    }
}
