//! Names as people type them: in any case, and with or without `-` and `_`.

use super::{error::Fault, file::home_of, hints};

/// A name that is not one of those allowed. Its message says which was meant, where that is clear.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown {kind} `{given}`; {advice}")]
pub struct UnknownName {
    kind: &'static str,
    given: String,
    advice: String,
}

impl UnknownName {
    pub(super) fn new(kind: &'static str, given: &str, valid: &[&str]) -> Self {
        /// A longer list would bury the suggestion.
        const LISTED: usize = 24;

        // Both may come from a file, so they can be of any length and hold anything.
        let shown = |name: &str| name.chars().take(80).flat_map(char::escape_debug).collect();
        let given: String = shown(given);
        let valid: Vec<String> = valid.iter().map(|name| shown(name)).collect();
        let valid: Vec<&str> = valid.iter().map(String::as_str).collect();
        let guess = |meant: &str| format!("did you mean `{meant}`?");
        let hint = (hints::translation(&given, &valid).as_deref().map(guess))
            .or_else(|| home_of(&given).filter(|_| kind == "key").map(|home| home + "."))
            .or_else(|| hints::correction(&given, &valid).map(guess));
        let list = valid.join(", ");
        let advice = match hint {
            Some(hint) if valid.len() > LISTED => hint,
            Some(hint) => format!("{hint} The choices are: {list}"),
            None if valid.is_empty() => "there are none to choose from".into(),
            None => format!("the choices are: {list}"),
        };
        Self { kind, given, advice }
    }

    /// Its message where a file could have been named instead.
    pub(super) fn or_file(self) -> String {
        let Self { kind, given, advice } = self;
        format!("unknown {kind} `{given}` (a file needs its extension); {advice}")
    }
}

impl From<UnknownName> for Fault {
    fn from(UnknownName { kind, given, advice }: UnknownName) -> Self {
        Self::new(format!("unknown {kind} `{given}`")).help(advice)
    }
}

/// What all the ways of writing a name have in common.
pub(super) fn spelling(name: &str) -> String {
    let is_gap = |c: &char| c.is_whitespace() || matches!(c, '-' | '_' | '‐'..='―' | '−');
    name.chars().filter(|c| !is_gap(c)).flat_map(char::to_lowercase).collect()
}

/// The index in `valid` of the name that `given` spells.
pub(crate) fn find(kind: &'static str, given: &str, valid: &[&str]) -> Result<usize, UnknownName> {
    let wanted = spelling(given);
    let index = valid.iter().position(|name| spelling(name) == wanted);
    index.ok_or_else(|| UnknownName::new(kind, given, valid))
}

/// Gives an enum its names in files, on the command line and in the schema.
macro_rules! named {
    ($type:ident, $kind:literal, { $($variant:ident => $name:literal),* $(,)? }) => {
        impl $type {
            /// Every name.
            pub const NAMES: &[&str] = &[$($name),*];

            /// What files and the command line call it.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name),*
                }
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::effect::UnknownName;

            fn from_str(name: &str) -> Result<Self, Self::Err> {
                Ok([$(Self::$variant),*][$crate::effect::names::find($kind, name, Self::NAMES)?])
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                <String as serde::Deserialize>::deserialize(input)?.parse().map_err(serde::de::Error::custom)
            }
        }

        /// For the schema's defaults.
        #[cfg(feature = "schema")]
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
                output.serialize_str(self.name())
            }
        }

        #[cfg(feature = "schema")]
        impl schemars::JsonSchema for $type {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!({ "type": "string", "enum": Self::NAMES })
            }
        }
    };
}

pub(crate) use named;

#[cfg(test)]
mod tests {
    use crate::effect::{Blend, Space, billboard::Billboard};

    #[test]
    fn every_mode_is_read_from_each_of_its_spellings() {
        for mode in Billboard::ALL {
            let name = mode.to_string();
            for written in [name.replace('-', "_"), name.to_uppercase(), format!("{mode:?}"), name]
            {
                assert_eq!(written.parse(), Ok(mode));
            }
        }
    }

    #[test]
    fn a_wrong_name_gets_the_nearest_and_the_list() {
        assert_eq!(
            "additive".parse::<Blend>().unwrap_err().to_string(),
            "unknown blend mode `additive`; did you mean `add`? The choices are: alpha, add, cutout, distort"
        );
        assert_eq!(
            "".parse::<Space>().unwrap_err().to_string(),
            "unknown space ``; the choices are: world, local"
        );
    }
}
