//! Named values that keys and code can use, and that an instance can change while it plays.

mod binding;
mod field;
mod key;
mod tables;
#[cfg(test)]
mod tests;
mod value;

use std::{collections::BTreeMap, mem};

use self::field::Field;
pub(super) use self::key::{Key, Part};
pub use self::{
    binding::{Binding, Reach},
    value::Value,
};
use super::{Effect, EffectError, Emitter, UnknownName, error::Fault};

/// `value` as the kind of value that the parameter `name` is. Only a failure allocates.
pub(crate) fn accept(
    parameters: &BTreeMap<String, Value>,
    name: &str,
    value: Value,
) -> Result<Value, EffectError> {
    let default = find(parameters, name)?;
    let Some(value) = value.like(default) else {
        let kind = default.kind();
        return Err(Fault::new(format!("`{name}` is {kind}, so it cannot be {value}")).into());
    };
    check(name, value)?;
    Ok(value)
}

fn find(parameters: &BTreeMap<String, Value>, name: &str) -> Result<Value, Fault> {
    parameters.get(name).copied().ok_or_else(|| {
        let names: Vec<_> = parameters.keys().map(String::as_str).collect();
        let fault = Fault::from(UnknownName::new("parameter", name, &names));
        let remedy = "the effect has none; give each a default under `[parameters]`";
        if names.is_empty() { fault.help(remedy) } else { fault }
    })
}

/// Gives `value` to each key of `table` that names the parameter `name`.
fn apply(
    bindings: &[Binding],
    table: &mut impl Field,
    name: &str,
    value: Value,
) -> Result<(), Fault> {
    let mut own = bindings.iter().filter(|binding| binding.parameter == name);
    own.try_for_each(|binding| binding.apply(table, value))
}

/// Whether GLSL can spell `name`.
pub(super) fn is_word(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_')
}

/// Code uses a parameter by its name, so that must be one that GLSL can spell.
pub(super) fn check(name: &str, value: Value) -> Result<(), Fault> {
    if !is_word(name) {
        let fault = Fault::new(format!("`{}` cannot be a parameter's name", name.escape_debug()));
        return Err(fault.help("start with a letter, and go on with letters, digits and `_`"));
    }
    if !value.numbers().iter().all(|number| number.is_finite()) {
        return Err(Fault::new(format!("`{name}` must be finite, not {value}")));
    }
    Ok(())
}

impl Effect {
    /// Changes a parameter's default, and every key that names it. If the effect would not be valid,
    /// it stays as it was.
    ///
    /// ```
    /// let text = "parameters.heat = 1\n[[emitter]]\nintensity = '$heat'";
    /// let mut effect = motes::Effect::from_toml(text, ".")?;
    /// effect.set_parameter("heat", 4.0)?;
    /// assert_eq!(effect.emitters[0].intensity.max, 4.0);
    /// assert!(effect.set_parameter("heat", -1.0).is_err());
    /// # Ok::<(), motes::effect::EffectError>(())
    /// ```
    pub fn set_parameter(
        &mut self,
        name: &str,
        value: impl Into<Value>,
    ) -> Result<(), EffectError> {
        self.set_parameters([(name, value.into())])
    }

    /// The same for several, which need only be valid together, as both ends of a range may.
    pub fn set_parameters<'a>(
        &mut self,
        values: impl IntoIterator<Item = (&'a str, Value)>,
    ) -> Result<(), EffectError> {
        let mut changed = self.clone();
        for (name, value) in values {
            let value = accept(&self.parameters, name, value)?;
            changed.parameters.insert(name.into(), value);
            for emitter in &mut changed.emitters {
                emitter.apply(name, value)?;
            }
            changed.apply_outside_emitters(name, value)?;
        }
        changed.check()?;
        *self = changed;
        Ok(())
    }

    /// Gives `value` to each key outside the emitters that names the parameter `name`.
    pub(crate) fn apply_outside_emitters(
        &mut self,
        name: &str,
        value: Value,
    ) -> Result<(), EffectError> {
        let bindings = mem::take(&mut self.bindings);
        let outcome = apply(&bindings, self, name, value);
        self.bindings = bindings;
        Ok(outcome?)
    }

    /// Makes a key name a parameter, as `"$name"` does in a file, and gives it that one's default.
    ///
    /// `key` is written as in a [`Warning`](super::Warning). An optional one must be `Some`.
    ///
    /// ```
    /// let mut effect = motes::Effect::builtin("fire")?;
    /// effect.parameters.insert("lift".into(), 2.0.into());
    /// effect.bind("emitter[0].gravity[1]", "lift")?;
    /// assert_eq!(effect.emitters[0].gravity.y, 2.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn bind(&mut self, key: &str, parameter: &str) -> Result<(), EffectError> {
        Ok(self.bind_key(Key::parse(key), parameter)?)
    }

    pub(super) fn bind_key(&mut self, key: Key, parameter: &str) -> Result<(), Fault> {
        let value = find(&self.parameters, parameter)?;
        let binding = |key, reach| Binding {
            key,
            parameter: parameter.into(),
            reach,
            factor: 1.0,
            is_of_mesh: false,
        };
        let emitter = match &key.0[..] {
            [_, Part::Index(index), rest @ ..] if key.name(0) == "emitter" => {
                self.emitters.get_mut(*index).map(|emitter| (emitter, Key(rest.into())))
            }
            _ => None,
        };
        let (binding, bindings) = if let Some((emitter, key)) = emitter {
            let reach = Reach::of(&key, emitter);
            let binding = Binding { is_of_mesh: emitter.mesh.is_some(), ..binding(key, reach) };
            binding.apply(emitter, value)?;
            (binding, &mut emitter.bindings)
        } else {
            let reach = if key.name(0) == "light" { Reach::Living } else { Reach::Load };
            let binding = binding(key, reach);
            binding.apply(self, value)?;
            (binding, &mut self.bindings)
        };
        bindings.push(binding);
        Ok(())
    }

    /// The keys that name the parameter `name`, in the emitters and outside them.
    pub fn bindings_of(&self, name: &str) -> impl Iterator<Item = &Binding> {
        let all = self.emitters.iter().flat_map(|emitter| &emitter.bindings).chain(&self.bindings);
        all.filter(move |binding| binding.parameter == name)
    }

    /// The most that a change of the parameter `name` reaches. Code sees a change at once.
    pub fn reach_of(&self, name: &str) -> Reach {
        self.bindings_of(name).map(Binding::reach).max().unwrap_or(Reach::Living)
    }

    /// Finds what a host has broken by changing the effect after its keys were bound.
    pub(super) fn check_parameters(&self) -> Result<(), Fault> {
        for (name, &value) in &self.parameters {
            check(name, value).map_err(|fault| fault.under("parameters"))?;
        }
        for (index, emitter) in self.emitters.iter().enumerate() {
            emitter.check_bindings(&self.parameters).map_err(|f| f.under_item("emitter", index))?;
        }
        self.bindings.iter().try_for_each(|b| find(&self.parameters, &b.parameter).map(drop))
    }
}

impl Emitter {
    /// Whether the top-level `key`, or anything within it, names a parameter.
    pub fn is_bound(&self, key: &str) -> bool {
        self.bindings.iter().any(|binding| binding.is_under(key))
    }

    /// Frees the top-level `key`, and all within it, from parameters. It keeps its value.
    pub fn unbind(&mut self, key: &str) {
        self.bindings.retain(|binding| !binding.is_under(key));
    }

    /// Makes it `factor` times as large, with the same timing: every length, speed, acceleration
    /// and force, and whatever parameters later give them. It leaves `shape` and `soft` alone, and
    /// allocates nothing.
    pub fn scale(&mut self, factor: f32) {
        Field::scale(self, factor, 0);
        self.with_bindings(|emitter, bindings| {
            for binding in bindings {
                binding.factor *= f64::from(factor).powi(emitter.metres(&binding.key.0, 0));
            }
        });
    }

    /// Multiplies whatever parameters later give to its counts of births and its capacity.
    pub(super) fn scale_bound_births(&mut self, factor: f64) {
        for binding in &mut self.bindings {
            let key = &binding.key;
            if matches!(key.name(0), "burst" | "rate" | "capacity") || key.name(2) == "count" {
                binding.factor *= factor;
            }
        }
    }

    /// Gives `value` to each key that names the parameter `name`. Only a failure allocates.
    ///
    /// The emitter may be left invalid. Applying the earlier value undoes this, even after a failure.
    pub(crate) fn apply(&mut self, name: &str, value: Value) -> Result<(), EffectError> {
        self.with_bindings(|emitter, bindings| Ok(apply(bindings, emitter, name, value)?))
    }

    fn with_bindings<R>(&mut self, change: impl FnOnce(&mut Self, &mut [Binding]) -> R) -> R {
        let mut bindings = mem::take(&mut self.bindings);
        let outcome = change(self, &mut bindings);
        self.bindings = bindings;
        outcome
    }

    fn check_bindings(&self, parameters: &BTreeMap<String, Value>) -> Result<(), Fault> {
        let mut copy = None;
        self.bindings.iter().try_for_each(|binding| {
            let value = find(parameters, &binding.parameter)?;
            binding.apply(copy.get_or_insert_with(|| self.clone()), value)?;
            if binding.reach != Reach::of(&binding.key, self) {
                let message = format!("`{}` was bound before `spawn_on` changed", binding.key);
                return Err(Fault::new(message).help("unbind it, and bind it again"));
            }
            Ok(())
        })
    }
}
