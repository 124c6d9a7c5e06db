//! One value on its own, as on a command line.

use std::str::FromStr;

use serde::Deserialize;
use toml::de::DeValue;

use super::{quantity::Quantity, reader::Node, references::reference};
use crate::effect::{EffectError, Value, error::Fault};

/// As in a file, or as a shell leaves that: a colour may have lost its quotes, and a list its
/// brackets.
///
/// ```
/// use motes::effect::Value;
///
/// assert_eq!("[0, 1, 0]".parse::<Value>()?, "0,1,0".parse()?);
/// assert_eq!("#ff0000".parse::<Value>()?, [1.0, 0.0, 0.0, 1.0].into());
/// # Ok::<(), motes::effect::EffectError>(())
/// ```
impl FromStr for Value {
    type Err = EffectError;

    fn from_str(text: &str) -> Result<Self, EffectError> {
        let bare = text.trim().trim_matches(['"', '\'', '\\']).trim();
        let toml = match bare {
            _ if bare.starts_with('#') => format!("'{bare}'"),
            _ if bare.contains(',') && !bare.contains(['[', ']']) => format!("[{bare}]"),
            _ => bare.to_owned(),
        };
        let names_parameter = toml.split(['"', '\'']).any(|piece| reference(piece).is_some());
        let parsed = DeValue::parse(&toml).ok().filter(|_| !names_parameter);
        let value = parsed.and_then(|parsed| Self::deserialize(Node(&parsed)).ok());
        // TOML has no `.5`, which is plain enough here.
        let value = value.or_else(|| bare.parse().ok().map(Self::Number));
        value.ok_or_else(|| Fault::new(format!("expected {}", Self::FORMS)).into())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::effect::seeded;

    #[test]
    fn what_shells_make_of_a_value_is_understood() {
        let red = Value::from([1.0, 0.0, 0.0, 1.0]);
        for text in [r##""#ff0000""##, "'#ff0000'", "#FF0000", r##"\"#ff0000\""##, "1, 0,0,1"] {
            assert_eq!(text.parse::<Value>().unwrap(), red, "{text}");
        }
        for text in ["0.5", ".5", "5e-1", " '0.5' ", "+0.5"] {
            assert_eq!(text.parse::<Value>().unwrap(), 0.5.into(), "{text}");
        }
    }

    #[test]
    fn anything_else_is_refused() {
        for text in ["", "red", "#f00", "[0,", "[1]", "1,2,3,4,5", "$a", "['$a', 1]", "1 2", "yes"]
        {
            assert!(text.parse::<Value>().unwrap_err().to_string().contains("a colour"), "{text}");
        }
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn a_value_is_read_as_it_is_shown(numbers in prop::array::uniform4(prop::num::f32::NORMAL)) {
            let [x, y, z, _] = numbers;
            for value in [x.into(), [x, y].into(), [x, y, z].into(), Value::from(numbers)] {
                prop_assert_eq!(value.to_string().parse::<Value>().unwrap(), value);
            }
        }
    }
}
