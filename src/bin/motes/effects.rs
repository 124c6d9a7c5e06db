//! The commands about effect files, which need no GPU: `check`, `list`, `new` and `schema`.

use std::{
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use motes::Effect;

use crate::{
    output::{Output, remark, say},
    scene,
};

#[derive(clap::Args)]
pub struct Check {
    /// Effect files
    #[arg(required = true, value_name = "FILE")]
    files: Vec<String>,
}

impl Check {
    pub fn run(self) -> Result<()> {
        let report = |file: &String| {
            let (effect, warnings) = scene::load_with_warnings(file)?;
            let verdict = match warnings.len() {
                0 => "ok".into(),
                1 => "1 warning".into(),
                many => format!("{many} warnings"),
            };
            let (emitters, particles) = (effect.emitters.len(), effect.live_count());
            say(format_args!(
                "{file}: {verdict} (emitters: {emitters}, live particles: {particles})"
            ))
        };
        if let [file] = &self.files[..] {
            return report(file);
        }
        let faults = self.files.iter().filter_map(|file| report(file).err());
        let faults = faults.inspect(|fault| remark(format_args!("error: {fault:#}\n"))).count();
        ensure!(faults == 0, "{faults} of {} files cannot be used", self.files.len());
        Ok(())
    }
}

#[derive(clap::Args)]
pub struct New {
    /// The built-in effect to start from; see `motes list`
    effect: String,
    /// The file to write, which must not exist [default: EFFECT.toml]
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl New {
    pub fn run(self) -> Result<()> {
        let source = Effect::builtin_source(&self.effect)?;
        let path = self.out.unwrap_or_else(|| format!("{}.toml", self.effect).into());
        write_copy(&self.effect, source, &path)
    }
}

/// Writes `text`, which began as the built-in effect `name`, to a new file, and its code beside it.
pub fn write_copy(name: &str, text: &str, path: &Path) -> Result<()> {
    let mut files = vec![(Output::create_new(path)?, path.to_owned(), text.as_bytes())];
    let mut others = Effect::builtin_files(name, path)?;
    // What exists by now is a stream, and nothing can lie beside that.
    if path.exists() && !others.is_empty() {
        remark("The effect's code is left out: name a file with --out to get that too.");
        others.clear();
    }
    // Copies of an effect in one folder share its code.
    others.retain(|(other, bytes)| !std::fs::read(other).is_ok_and(|old| old == *bytes));
    for (other, bytes) in others {
        let name = other.display();
        ensure!(!other.exists(), "{name} exists already: name another folder with --out");
        files.push((Output::create_new(&other)?, other, bytes));
    }
    for (output, path, bytes) in files {
        output.finish(|file| Ok(file.write_all(bytes)?))?;
        remark(format_args!("Wrote {}.", path.display()));
    }
    Ok(())
}

pub fn list() -> Result<()> {
    let width = Effect::builtins().map(|(name, _)| name.len()).max().unwrap_or(0);
    Effect::builtins().try_for_each(|(name, about)| say(format_args!("{name:width$}  {about}")))
}

pub fn schema() -> Result<()> {
    say(serde_json::to_string_pretty(&Effect::schema())?)
}
