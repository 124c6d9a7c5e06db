//! Views, and how they draw.

use std::mem::MaybeUninit;

use motes::{Basis, Billboard, Expansion, Raster, Result, Shading, ViewOptions};

use crate::{
    arguments::{choice, choices, given},
    handles::{MotesEffect, MotesSystem, MotesView},
    result::MotesResult,
    table::optional_key,
    targets::MotesTarget,
};

/// What turns quads into pixels. Both draw the same picture.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum MotesRaster {
    /// Whichever has been timed as the faster, on this device and for what is on screen.
    Auto = 0,
    /// An indirect draw.
    Quads,
    /// Compute shaders.
    Compute,
}

choices!(MotesRaster => Raster { Auto, Quads, Compute });

/// Where the quad path works out each quad's orientation.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum MotesBasis {
    /// Once, in a compute pass.
    Compute = 0,
    /// For each vertex.
    Vertex,
}

choices!(MotesBasis => Basis { Compute, Vertex });

/// How the quad path makes polygons.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum MotesExpansion {
    /// Indexed, and trimmed to what the texture covers.
    Trimmed = 0,
    /// One instance of four vertices for each quad.
    Instanced,
    /// Six vertices for each quad.
    SixVertex,
    /// A static index buffer.
    Indexed,
    /// A mesh shader, which needs that feature.
    Mesh,
}

choices!(MotesExpansion => Expansion { Trimmed, Instanced, SixVertex, Indexed, Mesh });

/// How quads turn toward the viewer. docs/billboards.md compares them.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum MotesBillboard {
    /// As each emitter says.
    Own = 0,
    /// Parallel to the screen, with the axes read out of the view matrix.
    ViewPlane,
    /// The same, with the corners offset in view space.
    ViewSpace,
    /// The same, with the inverse rotation from the CPU.
    ViewUniform,
    /// The same, by two shortest-arc turns.
    ScreenAligned,
    /// The same, but upright in the world.
    WorldAligned,
    /// Toward the eye itself.
    Spherical,
    /// About the emitter's `axis` alone.
    Axial,
    /// Two fixed quads at right angles.
    Cross,
    /// About the particle's velocity.
    Velocity,
    /// Along the emitter's `normal`.
    Fixed,
}

choices!(MotesBillboard => Option<Billboard> {
    Own => None,
    ViewPlane => Some(Billboard::ViewPlane),
    ViewSpace => Some(Billboard::ViewSpace),
    ViewUniform => Some(Billboard::ViewUniform),
    ScreenAligned => Some(Billboard::ScreenAligned),
    WorldAligned => Some(Billboard::WorldAligned),
    Spherical => Some(Billboard::Spherical),
    Axial => Some(Billboard::Axial),
    Cross => Some(Billboard::Cross),
    Velocity => Some(Billboard::Velocity),
    Fixed => Some(Billboard::Fixed),
});

/// What a view shows.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum MotesShading {
    /// The particles.
    Normal = 0,
    /// Each fragment adds 1 to red, green and blue.
    Overdraw,
    /// The edges of the quads.
    Outline,
    /// Nothing, in the time of the vertex stage alone.
    Collapsed,
    /// The offsets of particles that distort, into four float channels that were cleared to 0.
    Distortion,
}

choices!(MotesShading => Shading { Normal, Overdraw, Outline, Collapsed, Distortion });

/// How a view draws. The defaults are the fastest that give the full picture.
#[repr(C)]
pub struct MotesViewOptions {
    /// Which rasteriser draws the blended particles.
    pub raster: MaybeUninit<MotesRaster>,
    /// Where the quad path works out orientation.
    pub basis: MaybeUninit<MotesBasis>,
    /// How the quad path makes polygons.
    pub expansion: MaybeUninit<MotesExpansion>,
    /// Draws every emitter in this mode.
    pub billboard: MaybeUninit<MotesBillboard>,
    /// What it shows.
    pub shading: MaybeUninit<MotesShading>,
    /// The effect whose background and foreground it draws, if any.
    pub layers: MotesEffect,
    /// Has the compute rasteriser draw a quarter of the pixels. It suits large, soft sprites.
    pub half_resolution: bool,
    /// Turns the rule for small quads off, to compare billboard modes.
    pub exact_corners: bool,
}

impl MotesViewOptions {
    fn read(&self) -> Result<ViewOptions> {
        Ok(ViewOptions {
            raster: choice(&self.raster)?,
            basis: choice(&self.basis)?,
            expansion: choice(&self.expansion)?,
            billboard: choice(&self.billboard)?,
            shading: choice(&self.shading)?,
            layers: optional_key(self.layers.id),
            half_resolution: self.half_resolution,
            exact_corners: self.exact_corners,
        })
    }
}

fn options_or_default(options: Option<&MotesViewOptions>) -> Result<ViewOptions> {
    Ok(options.map(MotesViewOptions::read).transpose()?.unwrap_or_default())
}

/// Adds a view. `options` may be null. A resize needs only a new camera, and no new view.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_add_view(
    system: MotesSystem,
    target: Option<&MotesTarget>,
    options: Option<&MotesViewOptions>,
    out: Option<&mut MaybeUninit<MotesView>>,
) -> MotesResult {
    // SAFETY: the host's promise is the same.
    unsafe { motes_add_view_with_passes(system, target, target, options, out) }
}

/// Adds a view whose `motes_draw_opaque` goes into attachments like `target`, such as a G-buffer, and
/// whose `motes_draw` goes into attachments like `blended`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_add_view_with_passes(
    system: MotesSystem,
    target: Option<&MotesTarget>,
    blended: Option<&MotesTarget>,
    options: Option<&MotesViewOptions>,
    out: Option<&mut MaybeUninit<MotesView>>,
) -> MotesResult {
    // SAFETY: the host vouches for the attachments and the render passes.
    system.answer(out, |motes| unsafe {
        let (opaque, blended) =
            (given("target", target)?.read()?, given("blended", blended)?.read()?);
        Ok(motes.add_view_with_passes(opaque, blended, options_or_default(options)?)?.into())
    })
}

/// Changes a view's options, from its next `motes_begin_view`. Null restores the defaults.
#[unsafe(no_mangle)]
pub extern "C" fn motes_set_view_options(
    system: MotesSystem,
    view: MotesView,
    options: Option<&MotesViewOptions>,
) -> MotesResult {
    system.call(|motes| motes.set_view_options(view.key()?, options_or_default(options)?))
}

/// Removes a view. Its memory is freed when its last frame has finished.
#[unsafe(no_mangle)]
pub extern "C" fn motes_remove_view(system: MotesSystem, view: MotesView) -> MotesResult {
    system.call(|motes| motes.remove_view(view.key()?))
}
