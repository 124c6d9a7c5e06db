//! `--set NAME=VALUE`.

use anyhow::{Context, Result};
use motes::{Effect, effect::Value};

/// Values for an effect's parameters.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct Parameters {
    /// Give a parameter a value, as in TOML: heat=2, push=[0,1,0] or tint=#ff8000. It may repeat
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = parse)]
    pub values: Vec<(String, Value)>,
}

impl Parameters {
    /// Of two values for one name, the later holds.
    pub fn apply(&self, effect: &mut Effect) -> Result<()> {
        if self.values.is_empty() {
            return Ok(());
        }
        let values = self.values.iter().map(|(name, value)| (name.as_str(), *value));
        effect.set_parameters(values).context("cannot apply --set")
    }
}

fn parse(text: &str) -> Result<(String, Value), String> {
    let (name, value) = text.split_once('=').ok_or("give a name and a value, such as heat=2")?;
    // cmd.exe passes single quotes on, and a file writes the name after a `$`.
    let name = name.trim().trim_start_matches(['\'', '"', '$']);
    let value = value.parse().map_err(|error| {
        let is_cut = value.trim().is_empty() || value.contains('[') != value.contains(']');
        let advice =
            if is_cut { "; if it has a space or a `#`, put quotes around it all" } else { "" };
        format!("{error}{advice}")
    })?;
    Ok((name.to_owned(), value))
}
