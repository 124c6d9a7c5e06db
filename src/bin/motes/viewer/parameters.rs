//! Takes the panel's parameters to the effect that is playing.

use anyhow::Result;
use motes::effect::{Reach, Value};

use super::{controls::Controls, show::Show};

/// Carries out one edit, in which `None` is the default. One that is refused changes nothing.
pub fn edit(
    show: &mut Show,
    controls: &mut Controls,
    name: &str,
    value: Option<Value>,
) -> Result<()> {
    let Some(wanted) = value.or(controls.defaults.get(name).copied()) else { return Ok(()) };
    let effect = show.player.effect();
    if effect.reach_of(name) == Reach::Load {
        // The loading thread finds it in the order.
        effect.clone().set_parameter(name, wanted)?;
    } else {
        show.set_parameters(&[(name, wanted)], controls.clock.is_paused)?;
        controls.follow(show.player.effect());
    }
    match value {
        Some(value) => controls.order.values.insert(name.into(), value),
        None => controls.order.values.remove(name),
    };
    Ok(())
}

/// Gives an effect that has just arrived the edits that were made while it was loading.
pub fn catch_up(show: &mut Show, controls: &Controls) -> Result<()> {
    let effect = show.player.effect();
    let missed = controls.defaults.iter().filter_map(|(name, &default)| {
        let wanted = controls.order.values.get(name).unwrap_or(&default).like(default)?;
        let is_missed = effect.parameters[name] != wanted && effect.reach_of(name) != Reach::Load;
        is_missed.then_some((name.as_str(), wanted))
    });
    let missed: Vec<_> = missed.collect();
    if missed.is_empty() { Ok(()) } else { show.set_parameters(&missed, controls.clock.is_paused) }
}
