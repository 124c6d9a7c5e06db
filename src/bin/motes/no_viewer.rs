//! `motes view` in a build that leaves the viewer out.

#[derive(clap::Args)]
pub struct Args {
    #[arg(allow_hyphen_values = true, hide = true)]
    _ignored: Vec<std::ffi::OsString>,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        anyhow::bail!(
            "this build has no viewer: use `cargo run --release -- view`, or `cargo install --path .`"
        )
    }
}
