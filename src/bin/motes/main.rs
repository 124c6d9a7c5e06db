//! The `motes` command: the library's first host. It uses only the public API.

#![warn(clippy::print_stdout, clippy::print_stderr, reason = "they panic on a closed pipe")]

mod bench;
mod capture;
mod compare;
mod compile;
mod devices;
mod effects;
mod output;
mod post;
mod render;
mod renderdoc;
mod scene;
mod sdf;
mod trial;
#[cfg(feature = "viewer")]
mod viewer;
#[cfg(not(feature = "viewer"))]
#[path = "no_viewer.rs"]
mod viewer;
mod vulkan;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

/// A GPU particle system on Vulkan: benchmark it, compare billboards, render and profile effects.
#[derive(Parser)]
#[command(version)]
enum Command {
    /// Time an effect's frames, with no window
    Bench(bench::Args),
    /// Compare what billboard modes cost
    Compare(compare::Args),
    /// Draw a picture or an animation of an effect
    Render(render::Args),
    /// Open a window for authoring and profiling an effect
    View(viewer::Args),
    /// Write a RenderDoc capture of one frame
    Capture(capture::Args),
    /// Validate effect files, with no GPU
    Check(effects::Check),
    /// Bake effects with their code, for a game that ships with no GLSL compiler
    Compile(compile::Args),
    /// Bake a glTF mesh into a signed distance field, for particles to collide with
    Sdf(sdf::Args),
    /// Name the built-in effects
    List,
    /// Write a built-in effect to a file, as a starting point
    New(effects::New),
    /// Print a JSON Schema of effect files, for editors
    Schema,
    /// List the Vulkan devices
    Devices,
    /// Print a script that has a shell complete these commands
    Completions { shell: clap_complete::Shell },
}

impl Command {
    fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Bench(args) => args.run(),
            Self::Compare(args) => args.run(),
            Self::Render(args) => args.run(),
            Self::View(args) => args.run(),
            Self::Capture(args) => args.run(),
            Self::Check(args) => args.run(),
            Self::Compile(args) => args.run(),
            Self::Sdf(args) => args.run(),
            Self::List => effects::list(),
            Self::New(args) => args.run(),
            Self::Schema => effects::schema(),
            Self::Devices => devices::run(),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "motes", &mut script);
                output::say(String::from_utf8(script)?)
            }
        }
    }
}

/// A command line that parses but makes no sense. Like one that does not parse, it has status 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Misuse(String);

fn main() -> ExitCode {
    match output::clean_up_on_interrupt().and_then(|()| Command::parse().run()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            output::remark(format_args!("error: {error:#}"));
            ExitCode::from(if error.is::<Misuse>() { 2 } else { 1 })
        }
    }
}
