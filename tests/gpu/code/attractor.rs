//! The built-in effect with code, which runs from its bake in every build.

use motes::{Effect, Raster};

use crate::support;

#[test]
#[ignore = "slow"]
fn it_has_its_shape_from_the_start_and_keeps_it() {
    let effect = Effect::builtin("attractor").unwrap().scaled_by(0.02);
    for raster in [Raster::Quads, Raster::Compute] {
        let mut renderer = support::renderer(&effect, &support::settings(96, 54, raster));
        let [first, later] = [0.0, 5.0].map(|seconds| {
            renderer.frame(seconds).unwrap();
            assert!(renderer.seen().visible > 19_000, "{raster}");
            renderer.picture().unwrap().pixels
        });
        assert!(first != later, "{raster}: nothing moves");
        for pixels in [first, later] {
            let lit = pixels.iter().filter(|pixel| pixel.truncate().max_element() > 0.0).count();
            assert!((900..2600).contains(&lit), "{raster}: {lit} pixels are lit");
            assert!(pixels.iter().any(|p| p.x > p.z) && pixels.iter().any(|p| p.z > p.x));
        }
    }
}
