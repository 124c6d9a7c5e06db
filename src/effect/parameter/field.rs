//! Sets and scales the numbers of a description by their keys, with no allocation.

use std::collections::BTreeMap;

use glam::{DVec3, Vec2, Vec3, Vec4};

use super::{Value, key::Part};
use crate::effect::{Curve, Range};

/// Why a value cannot go to a key.
#[derive(Clone, Copy, Debug)]
pub enum Misfit {
    /// No number, vector or colour is there.
    NoKey,
    /// Completes "it takes …".
    Takes(&'static str),
}

/// A parameter's value on its way to a key.
#[derive(Clone, Copy)]
pub struct Scaled {
    pub value: Value,
    pub factor: f64,
}

impl Scaled {
    fn number(self) -> Result<f64, Misfit> {
        match self.value {
            Value::Number(number) => Ok(widen(number) * self.factor),
            _ => Err(Misfit::Takes("a number")),
        }
    }
}

/// The `f64` that was typed to get `number`. The nearest one to 0.1 in single precision is a little
/// more, and a burst at that time would come a step late.
fn widen(number: f32) -> f64 {
    let exact = f64::from(number);
    let unit = 10f64.powi(6 - exact.abs().log10().floor().max(-30.0) as i32);
    let short = if unit < 1.0 { exact } else { (exact * unit).round() / unit };
    if short as f32 == number { short } else { exact }
}

/// A number, or anything that holds numbers.
pub trait Field {
    /// Puts `value` at `key`, which is the rest of the way from here.
    fn set(&mut self, key: &[Part], value: Scaled) -> Result<(), Misfit>;

    /// Makes it what it would be in a world `factor` times as large, if its unit holds the metre to
    /// the power `metres`. In a table each key has a unit of its own.
    fn scale(&mut self, _factor: f32, _metres: i32) {}

    /// The power of the metre in the unit at `key`, if that is `own` here.
    fn metres(&mut self, _key: &[Part], own: i32) -> i32 {
        own
    }
}

/// What a [`Table`] shows of each key: its name, its value, and the power of the metre in its unit.
pub type Visit<'a> = &'a mut dyn FnMut(&str, &mut dyn Field, i32);

/// Something with named keys.
pub trait Table {
    fn keys(&mut self, visit: Visit);
}

impl<T: Table> Field for T {
    fn set(&mut self, key: &[Part], value: Scaled) -> Result<(), Misfit> {
        enter(self, key, |field, rest, _| field.set(rest, value)).unwrap_or(Err(Misfit::NoKey))
    }

    fn scale(&mut self, factor: f32, _: i32) {
        self.keys(&mut |_, field, metres| field.scale(factor, metres));
    }

    fn metres(&mut self, key: &[Part], _: i32) -> i32 {
        enter(self, key, |field, rest, metres| field.metres(rest, metres)).unwrap_or(0)
    }
}

/// Takes the first step of `key`.
fn enter<R>(
    table: &mut impl Table,
    key: &[Part],
    mut then: impl FnMut(&mut dyn Field, &[Part], i32) -> R,
) -> Option<R> {
    let [Part::Name(wanted), rest @ ..] = key else { return None };
    let mut outcome = None;
    table.keys(&mut |name, field, metres| {
        if name == &**wanted {
            outcome = Some(then(field, rest, metres));
        }
    });
    outcome
}

impl Field for f64 {
    fn set(&mut self, key: &[Part], value: Scaled) -> Result<(), Misfit> {
        *self = if key.is_empty() { value.number()? } else { return Err(Misfit::NoKey) };
        Ok(())
    }

    fn scale(&mut self, factor: f32, metres: i32) {
        *self *= f64::from(factor).powi(metres);
    }
}

impl Field for f32 {
    fn set(&mut self, key: &[Part], value: Scaled) -> Result<(), Misfit> {
        let mut wide = 0.0f64;
        wide.set(key, value).map(|()| *self = wide as f32)
    }

    fn scale(&mut self, factor: f32, metres: i32) {
        *self *= factor.powi(metres);
    }
}

/// A count is rounded, so that it can follow a slider or an animation.
impl Field for u32 {
    fn set(&mut self, key: &[Part], value: Scaled) -> Result<(), Misfit> {
        let mut exact = 0.0f64;
        exact.set(key, value)?;
        if !(0.0..=f64::from(u32::MAX)).contains(&exact) {
            return Err(Misfit::Takes("a count, from 0 to 4294967295"));
        }
        *self = exact.round() as u32;
        Ok(())
    }
}

/// Any number but 0 is true.
impl Field for bool {
    fn set(&mut self, key: &[Part], value: Scaled) -> Result<(), Misfit> {
        let mut number = 0.0f64;
        number.set(key, value).map(|()| *self = number != 0.0)
    }
}

macro_rules! vector {
    ($type:ty, $takes:literal, $($whole:pat => $numbers:expr),+) => {
        impl Field for $type {
            fn set(&mut self, key: &[Part], value: Scaled) -> Result<(), Misfit> {
                if let [Part::Index(index), rest @ ..] = key {
                    return self.as_mut().get_mut(*index).ok_or(Misfit::NoKey)?.set(rest, value);
                }
                let numbers = match value.value {
                    _ if !key.is_empty() => return Err(Misfit::NoKey),
                    $($whole => $numbers.to_array(),)+
                    _ => return Err(Misfit::Takes($takes)),
                };
                (self.as_mut().iter_mut().zip(numbers)).try_for_each(|(component, number)| {
                    component.set(&[], Scaled { value: number.into(), ..value })
                })
            }

            fn scale(&mut self, factor: f32, metres: i32) {
                self.as_mut().iter_mut().for_each(|component| component.scale(factor, metres));
            }
        }
    };
}

vector!(Vec2, "a number or a list of 2", Value::Vec2(v) => v, Value::Number(n) => Vec2::splat(n));
vector!(Vec3, "a list of 3 numbers", Value::Vec3(v) => v);
vector!(DVec3, "a list of 3 numbers", Value::Vec3(v) => v);
vector!(Vec4, "a colour", Value::Vec4(v) => v, Value::Vec3(v) => v.extend(1.0));

/// An attribute that names a parameter takes its type too.
impl Field for Value {
    fn set(&mut self, key: &[Part], value: Scaled) -> Result<(), Misfit> {
        match key {
            [] => *self = value.value,
            [Part::Index(index), rest @ ..] => {
                self.numbers_mut().get_mut(*index).ok_or(Misfit::NoKey)?.set(rest, value)?;
            }
            _ => return Err(Misfit::NoKey),
        }
        Ok(())
    }
}

impl Table for BTreeMap<String, Value> {
    fn keys(&mut self, visit: Visit) {
        self.iter_mut().for_each(|(name, value)| visit(name, value, 0));
    }
}

/// Only a key that is stated can name a parameter.
impl<T: Field> Field for Option<T> {
    fn set(&mut self, key: &[Part], value: Scaled) -> Result<(), Misfit> {
        self.as_mut().ok_or(Misfit::NoKey)?.set(key, value)
    }

    fn scale(&mut self, factor: f32, metres: i32) {
        self.iter_mut().for_each(|field| field.scale(factor, metres));
    }

    fn metres(&mut self, key: &[Part], own: i32) -> i32 {
        self.as_mut().map_or(own, |field| field.metres(key, own))
    }
}

impl<T: Field> Field for Vec<T> {
    fn set(&mut self, key: &[Part], value: Scaled) -> Result<(), Misfit> {
        let (item, rest) = item(self, key).ok_or(Misfit::NoKey)?;
        item.set(rest, value)
    }

    fn scale(&mut self, factor: f32, metres: i32) {
        self.iter_mut().for_each(|item| item.scale(factor, metres));
    }

    fn metres(&mut self, key: &[Part], own: i32) -> i32 {
        item(self, key).map_or(own, |(item, rest)| item.metres(rest, own))
    }
}

fn item<'a, 'k, T>(items: &'a mut [T], key: &'k [Part]) -> Option<(&'a mut T, &'k [Part])> {
    let [Part::Index(index), rest @ ..] = key else { return None };
    Some((items.get_mut(*index)?, rest))
}

impl<T: Field> Field for Range<T> {
    fn set(&mut self, key: &[Part], value: Scaled) -> Result<(), Misfit> {
        match key.first().and_then(Part::name) {
            Some("min") => self.min.set(&key[1..], value),
            Some("max") => self.max.set(&key[1..], value),
            _ => self.min.set(key, value).and_then(|()| self.max.set(key, value)),
        }
    }

    fn scale(&mut self, factor: f32, metres: i32) {
        self.min.scale(factor, metres);
        self.max.scale(factor, metres);
    }
}

/// A curve multiplies something else, so it has no unit.
impl<T: Field> Field for Curve<T> {
    fn set(&mut self, key: &[Part], value: Scaled) -> Result<(), Misfit> {
        let ((at, level), rest) = item(&mut self.keys, key).ok_or(Misfit::NoKey)?;
        match rest.first().and_then(Part::name) {
            Some("at") => at.set(&rest[1..], value),
            Some("value") => level.set(&rest[1..], value),
            _ => level.set(rest, value),
        }
    }
}
