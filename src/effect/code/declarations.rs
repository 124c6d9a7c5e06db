//! The names that an effect file gives to its code: parameters and attributes.

use serde::{Deserialize, Serialize};

use super::limits;
use crate::effect::{Effect, error::Fault};

/// The fields that `Particle` and `Pixel` have in `shaders/code/prelude.glsl`.
const FIELDS: [&str; 7] = ["position", "velocity", "age", "lifetime", "seed", "dies", "uv"];

/// All of an effect file that goes into the SPIR-V of one emitter's code.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Declarations {
    /// Each name with how many floats it has, in the order of their rows.
    pub(super) parameters: Vec<(String, usize)>,
    /// Each name with the bits of its default, in the order in which they are stored.
    pub(super) attributes: Vec<(String, Vec<u32>)>,
}

impl Declarations {
    /// Those of an emitter, if it has code.
    pub(super) fn of(effect: &Effect, index: usize) -> Result<Option<Self>, Fault> {
        let emitter = &effect.emitters[index];
        let in_attributes = |fault: Fault| fault.under("attributes").under_item("emitter", index);
        if emitter.code.is_none() {
            let fault = Fault::new("only code can use `attributes`, and this emitter has none");
            let fault = in_attributes(fault.help("name a GLSL file in `code`, or remove them"));
            return if emitter.attributes.is_empty() { Ok(None) } else { Err(fault) };
        }
        let bits = |numbers: &[f32]| numbers.iter().map(|number| number.to_bits()).collect();
        let (parameters, attributes) = (effect.parameters.iter(), emitter.attributes.iter());
        let all = Self {
            parameters: parameters.map(|(name, v)| (name.clone(), v.numbers().len())).collect(),
            attributes: attributes.map(|(name, v)| (name.clone(), bits(v.numbers()))).collect(),
        };
        for (name, _) in &all.parameters {
            check_name("a parameter", name).map_err(|fault| fault.under("parameters"))?;
        }
        all.check_attributes().map_err(in_attributes)?;
        Ok(Some(all))
    }

    pub fn attribute_floats(&self) -> usize {
        self.attributes.iter().map(|(_, default)| default.len()).sum()
    }

    fn check_attributes(&self) -> Result<(), Fault> {
        for (name, default) in &self.attributes {
            check_name("an attribute", name)?;
            if FIELDS.contains(&name.as_str()) {
                return Err(misnamed(
                    "an attribute",
                    name,
                    "code has a field of that name already",
                ));
            }
            if !default.iter().all(|&bits| f32::from_bits(bits).is_finite()) {
                return Err(Fault::new(format!("the attribute `{name}` must be finite")));
            }
        }
        let (floats, most) = (self.attribute_floats(), limits::ATTRIBUTE_FLOATS);
        if floats > most {
            let message = format!("these attributes take {floats} floats, and the limit is {most}");
            let remedy = "what never changes needs none: get it from `random(p.seed, n)` each time";
            return Err(Fault::new(message).help(remedy));
        }
        Ok(())
    }
}

/// What can be told without a compiler. That finds the keywords.
fn check_name(kind: &str, name: &str) -> Result<(), Fault> {
    let is_identifier = name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if !is_identifier {
        let why = "a name in GLSL has only letters, digits and `_`, and starts with no digit";
        return Err(misnamed(kind, name, why));
    }
    match ["gl_", "GL_", "motes_", "MOTES_"].into_iter().find(|start| name.starts_with(start)) {
        Some(start) => Err(misnamed(kind, name, &format!("names in `{start}` are reserved"))),
        None => Ok(()),
    }
}

pub(super) fn misnamed(kind: &str, name: &str, why: &str) -> Fault {
    let message = format!("code cannot have {kind} called `{}`: {why}", name.escape_debug());
    Fault::new(message).help("rename it")
}
