//! The benchmarks run the `motes` command, so that there is one way of measuring.

use std::{ffi::OsStr, process::Command};

/// Runs `motes` with these arguments and then those after `cargo bench --`. Exits if it fails.
pub fn motes(args: impl IntoIterator<Item = impl AsRef<OsStr>>) {
    let further = std::env::args_os().skip(1).filter(|arg| arg != "--bench");
    let status = Command::new(env!("CARGO_BIN_EXE_motes")).args(args).args(further).status();
    let status = status.expect("cargo has built the command");
    if !status.success() {
        std::process::exit(status.code().unwrap_or(1));
    }
    println!();
}
