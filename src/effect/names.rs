//! Names as people type them: in any case, and with or without `-` and `_`.

use super::{Blend, Mapping, Space, ToneMap, error::Fault};
use crate::billboard::Billboard;

/// A name that is not one of those allowed. Its message offers the nearest.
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
        let wanted = spelling(&given);
        let nearest = (valid.iter().map(|name| (spelling(name), name)))
            .map(|(other, name)| (strsim::jaro_winkler(&wanted, &other), other, name))
            // Jaro-Winkler is blind to a slip in a very short name.
            .filter(|(likeness, other, _)| {
                *likeness > 0.7 || strsim::osa_distance(&wanted, other) == 1
            })
            .max_by(|a, b| a.0.total_cmp(&b.0));
        let list = valid.join(", ");
        let advice = match nearest {
            Some((.., name)) if valid.len() > LISTED => format!("did you mean `{name}`?"),
            Some((.., name)) => format!("did you mean `{name}`? The choices are: {list}"),
            None if valid.is_empty() => "there are none to choose from".into(),
            None => format!("the choices are: {list}"),
        };
        Self { kind, given, advice }
    }
}

impl From<UnknownName> for Fault {
    fn from(UnknownName { kind, given, advice }: UnknownName) -> Self {
        Self::new(format!("unknown {kind} `{given}`")).help(advice)
    }
}

/// What all the ways of writing a name have in common.
fn spelling(name: &str) -> String {
    name.chars().filter(|c| !matches!(c, '-' | '_' | ' ')).flat_map(char::to_lowercase).collect()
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

named!(Billboard, "billboard mode", {
    ViewPlane => "view-plane",
    ViewSpace => "view-space",
    ViewUniform => "view-uniform",
    ScreenAligned => "screen-aligned",
    WorldAligned => "world-aligned",
    Spherical => "spherical",
    Axial => "axial",
    Cross => "cross",
    Velocity => "velocity",
    Fixed => "fixed",
});
named!(Blend, "blend mode", { Alpha => "alpha", Add => "add", Cutout => "cutout" });
named!(Space, "space", { World => "world", Local => "local" });
named!(Mapping, "mapping", { Wrap => "wrap", Panorama => "panorama" });
named!(ToneMap, "tone map", { None => "none", Reinhard => "reinhard", Aces => "aces" });

#[cfg(test)]
mod tests {
    use super::*;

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
            "unknown blend mode `additive`; did you mean `add`? The choices are: alpha, add, cutout"
        );
        assert_eq!(
            "".parse::<Space>().unwrap_err().to_string(),
            "unknown space ``; the choices are: world, local"
        );
    }
}
