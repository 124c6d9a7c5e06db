//! `motes bench` on the benchmark scenes, and `motes compare` on the two best-known modes.

mod command;

fn main() {
    command::motes(["bench", "dust", "embers", "haze", "fog", "churn", "swarm"]);
    command::motes(["compare", "view-space", "spherical"]);
}
