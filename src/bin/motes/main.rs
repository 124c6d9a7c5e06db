//! The `motes` command: the library's first host. It uses only the public API.

mod output;
mod post;
mod render;
mod scene;

use std::process::ExitCode;

use clap::Parser;

/// A GPU particle system on Vulkan: benchmark it, compare billboards, render and profile effects.
#[derive(Parser)]
#[command(version)]
enum Command {
    /// Draw a picture or an animation of an effect
    Render(render::Args),
}

impl Command {
    fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Render(args) => args.run(),
        }
    }
}

fn main() -> ExitCode {
    match output::clean_up_on_interrupt().and_then(|()| Command::parse().run()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            output::remark(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}
