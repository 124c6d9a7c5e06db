//! The checks on lights, and on how an emitter takes them.

use super::bounds::*;
use crate::effect::{EffectError, Emitter, Light, Lighting, SixWay, SixWayChannel, limits};

impl Light {
    /// Checks some that may lie up to `extent` metres from the origin. Only a failure allocates.
    pub(crate) fn validate_all(lights: &[Self], extent: f64) -> Result<(), EffectError> {
        Ok(self::lights(lights, extent)?)
    }
}

pub fn lights(lights: &[Light], extent: f64) -> Check {
    list("light", lights, limits::LIGHTS, |light| {
        let is_one_kind = light.direction.is_none() || light.position.is_none();
        let remedy = "keep `direction` for a sun, or `position` for a lamp that shines every way";
        require("direction", is_one_kind, "cannot go with `position`", remedy)?;
        light.direction.map_or(Ok(()), |way| direction("direction", way))?;
        within("position", light.position, -extent..=extent)?;
        color("color", light.color)?;
        within("intensity", light.intensity, LIGHT)?;
        product("intensity", "`color` × `intensity`", light.peak().max_element(), limits::LIGHT)?;
        within("radius", light.radius, DIVISOR)?;
        within("range", light.range, DIVISOR)
    })
}

pub fn emitter(e: &Emitter) -> Check {
    color("emission", e.emission)?;
    curve("emission_over_life", &e.emission_over_life, color)?;
    let brightest = e.emission.truncate().max_element()
        * e.emission_over_life.peak(|factor| factor.truncate().max_element());
    product("emission_over_life", "`emission` × `emission_over_life`", brightest, limits::LIGHT)?;
    let Some(Lighting::SixWay(maps)) = &e.lighting else { return Ok(()) };
    six_way(maps).map_err(|fault| fault.under("six_way").under("lighting"))
}

fn six_way(maps: &SixWay) -> Check {
    use SixWayChannel::*;
    let remedy = "name each of right, left, top, bottom, front and back once, and `alpha` and \
                  `emissive` at most once; `none` skips a channel";
    let count = |wanted| maps.channels.as_flattened().iter().filter(|&&it| it == wanted).count();
    let is_whole = [Right, Left, Top, Bottom, Front, Back].map(count) == [1; 6];
    let is_plain = is_whole && count(Alpha).max(count(Emissive)) <= 1;
    require("channels", is_plain, "lacks a side, or repeats a name", remedy)
}
