//! How a view draws.

use crate::{
    effect::{billboard::Billboard, names::named},
    schedule::EffectId,
};

/// How a view draws. The defaults are the fastest that give the full picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ViewOptions {
    /// Which rasteriser draws the blended particles.
    pub raster: Raster,
    /// Where the quad path works out orientation.
    pub basis: Basis,
    /// How the quad path makes polygons of records.
    pub expansion: Expansion,
    /// Draws every emitter in this mode, in place of its own.
    pub billboard: Option<Billboard>,
    /// The effect whose background image and foreground filter the view draws.
    pub layers: Option<EffectId>,
    /// Has the compute rasteriser draw a quarter of the pixels, and upsample them with regard to
    /// the scene's depth. It suits large, soft sprites.
    pub half_resolution: bool,
    /// Turns the rule for small quads off, so that each has exactly its mode's four corners.
    /// It is for comparing modes, and takes the quad path.
    pub exact_corners: bool,
    /// What the quads show. All but `Normal` take the quad path.
    pub shading: Shading,
}

/// What turns quads into pixels. Both draw the same picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Raster {
    /// Whichever has been timed as the faster, on this device and for what is on screen.
    #[default]
    Auto,
    /// An indirect draw.
    Quads,
    /// Compute shaders: small additive sprites are splatted, and all else is drawn in tiles.
    Compute,
}

/// Where the quad path works out each quad's orientation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Basis {
    /// Once, in the compute pass, which stores it.
    #[default]
    Compute,
    /// For each vertex. With [`Raster::Auto`], this takes the quad path.
    Vertex,
}

/// How the quad path makes polygons of records.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Expansion {
    /// One instance of four vertices for each quad.
    Instanced,
    /// Six vertices for each quad, with no index buffer.
    SixVertex,
    /// A static index buffer, with thousands of quads in each instance.
    Indexed,
    /// The same, trimmed to what the texture covers; and one triangle each if all quads are points.
    #[default]
    Trimmed,
    /// Trimmed quads from a mesh shader. It needs [`Features::mesh_shader`](crate::Features).
    Mesh,
}

/// What the quads show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Shading {
    /// The particles.
    #[default]
    Normal,
    /// Each fragment adds 1 to red, green and blue.
    Overdraw,
    /// The edges of the quads.
    Outline,
    /// Nothing: every vertex is worked out in full and then put at its quad's centre. The draw then
    /// takes the time of its vertex stage alone.
    Collapsed,
    /// Only the particles that [distort](crate::effect::Blend::Distort), which other views leave out.
    /// Its target has four float channels and is cleared to 0. Red and green sum the pixels by which
    /// to look right and down, and alpha is the view-space depth of the farthest that does so.
    Distortion,
    /// How all particles move and how far away they are, for tools that export those. Its target has
    /// four 32-bit floats and is cleared to 0. Divided by alpha, red and green are then as for
    /// [`Output::Motion`](crate::Output::Motion), and blue is the view-space depth. Each is a mean of
    /// what shows at the pixel. Strips count as still.
    Motion,
}

named!(Raster, "rasteriser", { Auto => "auto", Quads => "quads", Compute => "compute" });
named!(Basis, "basis", { Compute => "compute", Vertex => "vertex" });
named!(Expansion, "expansion", {
    Instanced => "instanced",
    SixVertex => "six-vertex",
    Indexed => "indexed",
    Trimmed => "trimmed",
    Mesh => "mesh",
});
