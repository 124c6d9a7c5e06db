//! `motes sdf`: bakes a mesh's distance field. It needs no GPU.

use std::path::PathBuf;

use anyhow::Result;
use motes::{
    effect::{Grid, Interior, Model},
    glam::UVec3,
};

use crate::output::{Claims, Kind, remark};

#[derive(clap::Args)]
pub struct Args {
    /// A .glb or .gltf file
    mesh: PathBuf,
    /// Where to write the field [default: MESH with the extension .vf]
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Cells along the longest edge
    #[arg(long, default_value_t = 64, value_name = "N", value_parser = clap::value_parser!(u32).range(8..=4096))]
    resolution: u32,
    /// Leave air in all that the mesh encloses, as in a building
    #[arg(long)]
    hollow: bool,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let mesh = Model::File(self.mesh.clone()).load()?;
        let mut claims = Claims::default();
        let model = Model::Read(self.mesh.clone(), mesh.clone());
        model.files().for_each(|file| claims.read(file, "the mesh"));
        let path = self.out.unwrap_or_else(|| self.mesh.with_extension("vf"));
        let output = claims.write(&path, Kind::FIELD)?;

        let interior = if self.hollow { Interior::Hollow } else { Interior::Solid };
        let grid = Grid::distances_to(&mesh, self.resolution, interior)?;
        output.finish(|file| Ok(grid.write_vf(file)?))?;
        let UVec3 { x, y, z } = grid.resolution();
        let cell = grid.size().x / x as f32;
        remark(format_args!("Wrote {}: {x}×{y}×{z} cells of {cell:.4} m.", path.display()));
        Ok(())
    }
}
