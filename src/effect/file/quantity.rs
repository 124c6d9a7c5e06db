//! How numbers, sizes, vectors and colours are written: alone, in a range and in a curve.

use std::{fmt, marker::PhantomData};

use glam::{Vec2, Vec3, Vec4};
use serde::{
    Deserialize, Deserializer,
    de::{
        Error, MapAccess, SeqAccess, Unexpected, Visitor,
        value::{MapAccessDeserializer, SeqAccessDeserializer},
    },
};

use super::references::reference;
use crate::effect::{Curve, Range, Value, srgb};

/// A value that a file writes as a number, a list of numbers or text.
pub trait Quantity: Copy + Default {
    /// Completes "expected …".
    const FORMS: &str;

    fn from_number(_: f32) -> Option<Self> {
        None
    }

    fn from_bool(_: bool) -> Option<Self> {
        None
    }

    fn from_list(_: &[f32]) -> Option<Self> {
        None
    }

    fn from_text(_: &str) -> Option<Self> {
        None
    }
}

impl Quantity for f32 {
    const FORMS: &str = "a number";

    fn from_number(number: f32) -> Option<Self> {
        Some(number)
    }
}

impl Quantity for Vec2 {
    const FORMS: &str = "a number or `[width, height]`";

    fn from_number(edge: f32) -> Option<Self> {
        Some(Self::splat(edge))
    }

    fn from_list(list: &[f32]) -> Option<Self> {
        list.try_into().ok().map(Self::from_array)
    }
}

impl Quantity for Vec3 {
    const FORMS: &str = "`[x, y, z]`";

    fn from_list(list: &[f32]) -> Option<Self> {
        list.try_into().ok().map(Self::from_array)
    }
}

impl Quantity for Vec4 {
    const FORMS: &str = r##"`[r, g, b]`, `[r, g, b, a]`, "#rrggbb" or "#rrggbbaa""##;

    fn from_list(list: &[f32]) -> Option<Self> {
        let opaque = Vec3::from_list(list).map(|light| light.extend(1.0));
        opaque.or_else(|| list.try_into().ok().map(Self::from_array))
    }

    fn from_text(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('#').filter(|d| d.bytes().all(|b| b.is_ascii_hexdigit()))?;
        let code = u32::from_str_radix(digits, 16).ok()?;
        let rgba = match digits.len() {
            6 => code << 8 | 0xff,
            8 => code,
            _ => return None,
        };
        let [r, g, b, a] = rgba.to_be_bytes().map(|byte| f32::from(byte) / 255.0);
        Some(Vec3::new(r, g, b).map(srgb::decode).extend(a))
    }
}

impl Quantity for Value {
    const FORMS: &str = r##"a number, a list of 2 to 4 numbers, or a colour such as "#ff8000""##;

    fn from_number(number: f32) -> Option<Self> {
        Some(Self::Number(number))
    }

    fn from_bool(is_on: bool) -> Option<Self> {
        Some(is_on.into())
    }

    fn from_list(list: &[f32]) -> Option<Self> {
        let vectors =
            Vec2::from_list(list).map(Self::Vec2).or(Vec3::from_list(list).map(Self::Vec3));
        vectors.or(Vec4::from_list(list).map(Self::Vec4))
    }

    fn from_text(text: &str) -> Option<Self> {
        Vec4::from_text(text).map(Self::Vec4)
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Ok(Plain::deserialize(input)?.0)
    }
}

/// A table that may stand where a quantity does.
trait Table {
    /// Continues [`Quantity::FORMS`].
    const FORM: &str;
    const ALLOWED: bool = true;
}

impl Table for () {
    const FORM: &str = "";
    const ALLOWED: bool = false;
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound = "T: Quantity")]
struct Ends<T> {
    min: Plain<T>,
    max: Plain<T>,
}

impl<T> Table for Ends<T> {
    const FORM: &str = ", or a range `{ min = …, max = … }`";
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound = "T: Quantity")]
struct Key<T> {
    at: f32,
    value: Plain<T>,
}

impl<T> Table for Key<T> {
    const FORM: &str = ", or a key `{ at = …, value = … }`";
}

/// A quantity `Q`, or a table `T` in its place.
enum Written<Q, T> {
    Quantity(Q),
    Table(T),
}

impl<'de, Q: Quantity, T: Table + Deserialize<'de>> Deserialize<'de> for Written<Q, T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(Forms(PhantomData))
    }
}

struct Forms<Q, T>(PhantomData<(Q, T)>);

impl<'de, Q: Quantity, T: Table + Deserialize<'de>> Forms<Q, T> {
    fn accept<E: Error>(self, value: Option<Q>, found: &str) -> Result<Written<Q, T>, E> {
        value.map(Written::Quantity).ok_or_else(|| E::invalid_type(Unexpected::Other(found), &self))
    }
}

impl<'de, Q: Quantity, T: Table + Deserialize<'de>> Visitor<'de> for Forms<Q, T> {
    type Value = Written<Q, T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", Q::FORMS, T::FORM)
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Self::Value, E> {
        self.accept(Q::from_number(number as f32), "a number")
    }

    fn visit_bool<E: Error>(self, is_on: bool) -> Result<Self::Value, E> {
        self.accept(Q::from_bool(is_on), &format!("`{is_on}`"))
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Self::Value, E> {
        self.visit_f64(number as f64)
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Self::Value, E> {
        self.visit_f64(number as f64)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Self::Value, E> {
        let value = reference(text).map(|_| Q::default()).or_else(|| Q::from_text(text.trim()));
        let is_number = text.trim().parse::<f64>().is_ok();
        self.accept(value, if is_number { "a number in quotes" } else { "this text" })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
        let list = Vec::deserialize(SeqAccessDeserializer::new(items))?;
        self.accept(Q::from_list(&list), &format!("a list of {}", list.len()))
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<Self::Value, A::Error> {
        if !T::ALLOWED {
            return self.accept(None, "a table");
        }
        T::deserialize(MapAccessDeserializer::new(entries)).map(Written::Table)
    }
}

/// A quantity for which no table may stand.
pub struct Plain<Q>(pub Q);

impl<'de, Q: Quantity> Deserialize<'de> for Plain<Q> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        match Written::deserialize(input)? {
            Written::Quantity(value) => Ok(Self(value)),
            Written::Table(()) => unreachable!("`()` is never allowed"),
        }
    }
}

pub fn color<'de, D: Deserializer<'de>>(input: D) -> Result<Vec4, D::Error> {
    Ok(Plain::deserialize(input)?.0)
}

pub fn some_color<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Vec4>, D::Error> {
    color(input).map(Some)
}

/// One number for both, or each.
pub fn pair<'de, D: Deserializer<'de>>(input: D) -> Result<Vec2, D::Error> {
    Ok(Plain::deserialize(input)?.0)
}

impl<'de, Q: Quantity> Deserialize<'de> for Range<Q> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Ok(match Written::<Q, Ends<Q>>::deserialize(input)? {
            Written::Quantity(value) => value.into(),
            Written::Table(Ends { min, max }) => Self { min: min.0, max: max.0 },
        })
    }
}

impl<'de, Q: Quantity> Deserialize<'de> for Curve<Q> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let items = Vec::<Written<Q, Key<Q>>>::deserialize(input)?;
        let plain = items.iter().filter(|item| matches!(item, Written::Quantity(_))).count();
        if plain != 0 && plain != items.len() {
            return Err(Error::custom("give `at` for every key of a curve, or for none"));
        }
        let keys = items.iter().enumerate().map(|(index, item)| match item {
            Written::Quantity(value) => (Self::even_share(index, plain), *value),
            Written::Table(key) => (key.at, key.value.0),
        });
        Ok(Self { keys: keys.collect() })
    }
}
