//! Leaves emitters out of the picture.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use motes::{Effect, glam::Vec2};

use crate::Misuse;

/// The index of the emitter that has this name, or else this number, counted from 1.
pub fn find_emitter(effect: &Effect, name: &str) -> Result<usize> {
    let names = effect.emitters.iter().map(|emitter| emitter.name.as_deref());
    let numbered = name.parse().ok().filter(|number| (1..=names.len()).contains(number));
    let found = names.clone().position(|it| it == Some(name)).or(numbered.map(|number| number - 1));
    found.with_context(|| {
        let known = String::from_iter(names.clone().flatten().map(|it| format!("`{it}`, ")));
        Misuse(format!(
            "there is no emitter `{name}`: give {known}{}a number up to {}",
            if known.is_empty() { "" } else { "or " },
            names.len()
        ))
    })
}

/// Switches emitters off. One on which others that show depend runs on, with no size.
pub fn mute(effect: &mut Effect, hidden: &BTreeSet<usize>) {
    let shown =
        (0..effect.emitters.len()).filter(|index| !hidden.is_empty() && !hidden.contains(index));
    let needed =
        shown.flat_map(|index| std::iter::successors(Some(index), |&it| effect.parent_of(it)));
    let needed = BTreeSet::from_iter(needed);
    for (index, emitter) in
        effect.emitters.iter_mut().enumerate().filter(|(i, _)| hidden.contains(i))
    {
        ["size", "thickness"].into_iter().for_each(|key| emitter.unbind(key));
        (emitter.size, emitter.thickness, emitter.stretch) = (Vec2::ZERO.into(), None, 0.0);
        if !needed.contains(&index) {
            emitter.unbind("enabled");
            emitter.enabled = false;
        }
    }
}
