//! Finds each `"$name"` in a file. The reader puts a zero in its place, and the key is bound later.

use toml::de::DeValue;

use super::reader::Node;
use crate::effect::{
    Effect,
    error::Fault,
    parameter::{self, Key, Part},
};

/// The keys whose values are text, in which a `$` means nothing.
const TEXT: &[&str] =
    &["events", "file", "mesh", "lighting", "name", "spawn_on", "texture", "image", "code"];
/// The keys whose values are lists, for which one table may stand.
const LISTS: &[&str] = &[
    "emitter",
    "light",
    "emission_over_life",
    "bursts",
    "forces",
    "colliders",
    "keys",
    "rate_over_time",
    "forces_over_life",
    "spin_over_life",
    "size_over_life",
    "thickness_over_life",
    "color_over_life",
    "alpha_over_life",
];
/// The keys whose values, or whose items, are written as `{ kind = { … } }`.
const TAGGED: [&str; 4] = ["shape", "motion", "forces", "colliders"];

/// The name of the parameter, if `text` refers to one.
pub fn reference(text: &str) -> Option<&str> {
    text.trim().strip_prefix('$')
}

/// Binds each key of `effect` that names a parameter in `root`, from which it was read.
pub fn bind(effect: &mut Effect, root: Node) -> Result<(), Fault> {
    for (name, &value) in &effect.parameters {
        parameter::check(name, value).map_err(|fault| root.at_parameter(name, fault))?;
    }
    Walk { effect, key: Key::default() }.value(root)
}

struct Walk<'a> {
    effect: &'a mut Effect,
    key: Key,
}

impl Walk<'_> {
    fn value(&mut self, node: Node) -> Result<(), Fault> {
        // An attribute may have any name, even that of a key.
        let is_free = self.key.name(2) == "attributes" || self.key.name(0) == "parameters";
        let latest = self.key.0.iter().rev().find_map(Part::name).filter(|_| !is_free);
        let is_among = |keys: &[&str]| latest.is_some_and(|name| keys.contains(&name));
        let is_item = matches!(self.key.0.last(), Some(Part::Index(_)));
        match (node.0.get_ref(), node.tagged()) {
            _ if is_among(TEXT) => Ok(()),
            (DeValue::String(text), _) => reference(text).map_or(Ok(()), |name| {
                self.effect.bind_key(self.key.clone(), name).map_err(|f| f.at(node.0.span()))
            }),
            (DeValue::Array(items), _) => (items.iter().enumerate())
                .try_for_each(|(index, item)| self.within(Part::Index(index), Node(item))),
            (DeValue::Table(_), _) if is_among(LISTS) && !is_item => {
                self.within(Part::Index(0), node)
            }
            (_, Some((_, content))) if is_among(&TAGGED) => match content.0.get_ref() {
                DeValue::Array(_) => self.within(Part::Name("points".into()), content),
                _ => self.entries(content),
            },
            _ => self.entries(node),
        }
    }

    fn entries(&mut self, node: Node) -> Result<(), Fault> {
        node.0.get_ref().as_table().into_iter().flatten().try_for_each(|(name, value)| {
            self.within(Part::Name(name.get_ref().as_ref().into()), Node(value))
        })
    }

    fn within(&mut self, part: Part, node: Node) -> Result<(), Fault> {
        self.key.0.push(part);
        self.value(node)?;
        self.key.0.pop();
        Ok(())
    }
}
