//! What each force and collider adds to simulating `dust`, beside the device's copy bandwidth.

mod command;

use std::{ffi::OsString, path::Path};

use motes::Effect;

/// A wall through the middle of the cloud, which leaves a depth buffer.
const WALL: &str = r#"
[[emitter]]
burst = 1
lifetime = 1000
size = 20
texture = "square"
blend = "cutout"
"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let cases = [
        ("gravity and drag", "", ""),
        ("wind", "wind = [1, 0, 0]", ""),
        ("curl noise", r#"forces = ["curl_noise"]"#, ""),
        ("attractor", r#"forces = ["attractor"]"#, ""),
        ("vortex", r#"forces = ["vortex"]"#, ""),
        ("plane", "colliders = [{ plane = { position = [0, -5, 0] } }]", ""),
        ("sphere", "colliders = [{ sphere = { radius = 5 } }]", ""),
        ("box", "colliders = [{ box = { size = [8, 8, 8] } }]", ""),
        ("depth", r#"colliders = ["depth"]"#, WALL),
    ];
    let dust = Effect::builtin_source("dust")?;
    // Only the simulation matters here, so the drawing is kept small.
    let flags = ["bench", "--raster", "compute", "--resolution", "960x540", "--bandwidth"];
    let mut args: Vec<OsString> = flags.map(Into::into).into();
    for (name, keys, scene) in cases {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name).with_extension("toml");
        std::fs::write(&path, format!("{dust}{keys}\n{scene}"))?;
        args.push(path.into());
    }
    command::motes(args);
    Ok(())
}
