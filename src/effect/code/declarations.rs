//! The names that an effect file gives to its code: parameters and attributes.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Hook, limits};
use crate::effect::{Emitter, Value, error::Fault, parameter};

/// The fields that `Particle` and `Pixel` have in `shaders/code/prelude.glsl`.
const FIELDS: [&str; 7] = ["position", "velocity", "age", "lifetime", "seed", "dies", "uv"];

/// All of an effect file that goes into the SPIR-V of one emitter's code.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Declarations {
    /// Each name with how many floats it has, in the order of their rows.
    pub(super) parameters: Vec<(String, usize)>,
    /// Each name with what its floats start as, in the order in which they are stored.
    pub(super) attributes: Vec<(String, Vec<Initial>)>,
}

/// What one float of an attribute is at birth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum Initial {
    Bits(u32),
    /// Its key names a parameter, which an instance can change.
    Parameter {
        row: usize,
        part: usize,
    },
}

impl Declarations {
    pub(super) fn new(
        parameters: &BTreeMap<String, Value>,
        emitter: &Emitter,
    ) -> Result<Self, Fault> {
        let parameter = |(name, value): (&String, &Value)| {
            check_name(name).map_err(|why| misnamed_parameter(name, why))?;
            Ok((name.clone(), value.numbers().len()))
        };
        let attribute = |(name, value): (&String, &Value)| {
            check_attribute(name, value)?;
            Ok((name.clone(), initial(name, value, parameters, emitter)))
        };
        let all = Self {
            parameters: parameters.iter().map(parameter).collect::<Result<_, Fault>>()?,
            attributes: emitter.attributes.iter().map(attribute).collect::<Result<_, Fault>>()?,
        };
        let (floats, most) = (all.attribute_floats(), limits::ATTRIBUTE_FLOATS);
        if floats > most {
            let message = format!("these attributes take {floats} floats, and the limit is {most}");
            let remedy = "what never changes needs none: get it from `random(p.seed, n)` each time";
            return Err(Fault::new(message).help(remedy).under("attributes"));
        }
        Ok(all)
    }

    pub fn attribute_floats(&self) -> usize {
        self.attributes.iter().map(|(_, default)| default.len()).sum()
    }
}

fn initial(
    name: &str,
    value: &Value,
    parameters: &BTreeMap<String, Value>,
    emitter: &Emitter,
) -> Vec<Initial> {
    let row_for = |key: String| {
        let binding = emitter.bindings.iter().rfind(|binding| binding.key() == key)?;
        parameters.keys().position(|name| name == binding.parameter())
    };
    let whole = row_for(format!("attributes.{name}"));
    let float = |(part, number): (usize, &f32)| match (
        row_for(format!("attributes.{name}[{part}]")),
        whole,
    ) {
        (Some(row), _) => Initial::Parameter { row, part: 0 },
        (None, Some(row)) => Initial::Parameter { row, part },
        (None, None) => Initial::Bits(number.to_bits()),
    };
    value.numbers().iter().enumerate().map(float).collect()
}

fn check_attribute(name: &str, value: &Value) -> Result<(), Fault> {
    check_name(name).map_err(|why| misnamed_attribute(name, why))?;
    if FIELDS.contains(&name) {
        return Err(misnamed_attribute(name, "`Particle` or `Pixel` has that field already"));
    }
    if !value.numbers().iter().all(|number| number.is_finite()) {
        return Err(Fault::new(format!("`{name}` must be finite, not {value}")).under("attributes"));
    }
    Ok(())
}

/// What can be told without a compiler. That finds the keywords.
fn check_name(name: &str) -> Result<(), &'static str> {
    if !parameter::is_word(name) {
        return Err("a name starts with a letter, and goes on with letters, digits and `_`");
    }
    if ["gl_", "GL_", "motes_", "MOTES_"].iter().any(|start| name.starts_with(start)) {
        return Err("names that start with `gl_` or `motes_` are reserved");
    }
    if name == "main" || Hook::ALL.map(Hook::name).contains(&name) {
        return Err("a function has that name");
    }
    Ok(())
}

pub(super) fn misnamed_parameter(name: &str, why: &str) -> Fault {
    misnamed("a parameter", name, why).of_parameter(name)
}

pub(super) fn misnamed_attribute(name: &str, why: &str) -> Fault {
    misnamed("an attribute", name, why).under("attributes")
}

fn misnamed(kind: &str, name: &str, why: &str) -> Fault {
    let message = format!("code cannot have {kind} called `{}`: {why}", name.escape_debug());
    Fault::new(message).help("rename it")
}
