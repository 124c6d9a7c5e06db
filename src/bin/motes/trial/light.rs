//! The light that quads lose in a 16-bit target, which rounds after every blend.

use anyhow::Result;
use motes::{Error, Raster, ViewOptions, headless::Renderer};

/// The rasterisers differ by up to this share for other reasons.
const NOTICEABLE: f64 = 0.02;

/// The share of the present moment's light that quads lose, or below 0 gain, beside the compute
/// rasteriser, which rounds once. `None` if that cannot draw it, or there is no light.
pub fn lost_by_quads(renderer: &mut Renderer) -> Result<Option<f64>> {
    let view = renderer.views[0].0;
    let options = ViewOptions { half_resolution: false, ..renderer.motes.view_options(view)? };
    let mut light = |raster| -> Result<_> {
        renderer.motes.set_view_options(view, ViewOptions { raster, ..options })?;
        match renderer.frame(0.0) {
            Err(Error::Allocation(_)) => return Ok(None),
            drawn => drawn?,
        };
        let light = renderer.picture()?.total_light().element_sum();
        Ok((renderer.seen().raster == raster).then_some(light))
    };
    let both = light(Raster::Quads)?.zip(light(Raster::Compute)?);
    Ok(both.filter(|&(_, all)| all > 0.0).map(|(kept, all)| 1.0 - kept / all))
}

/// What to say of such a share, if anything.
pub fn caveat(lost: f64) -> Option<String> {
    let (verb, percent) = (if lost > 0.0 { "lost" } else { "gained" }, 100.0 * lost.abs());
    (lost.abs() > NOTICEABLE).then(|| {
        format!(
            "{percent:.0}% of the light is {verb}, since the 16-bit target rounds after each \
             quad; the compute rasteriser keeps it"
        )
    })
}
