//! The checks from which validation is built. Each names the key that it checks.

use glam::{DVec3, Vec2, Vec3, Vec4};

use crate::effect::{Curve, Range, error::Fault, limits};

pub type Check = Result<(), Fault>;
pub type Bounds = std::ops::RangeInclusive<f64>;

pub const SHARE: Bounds = 0.0..=1.0;
pub const SIGNED: Bounds = -limits::MAGNITUDE..=limits::MAGNITUDE;
pub const UNSIGNED: Bounds = 0.0..=limits::MAGNITUDE;
pub const DIVISOR: Bounds = limits::SMALLEST..=limits::MAGNITUDE;
pub const POSITION: Bounds = -limits::POSITION..=limits::POSITION;
pub const MOMENT: Bounds = 0.0..=limits::TIME;
pub const INTERVAL: Bounds = limits::SMALLEST..=limits::TIME;
pub const LIGHT: Bounds = 0.0..=limits::LIGHT;

/// A value made of numbers.
pub trait Numbers: Copy {
    fn numbers(self) -> impl Iterator<Item = f64>;
}

macro_rules! numbers {
    ($($type:ty),* => |$value:ident| $parts:expr) => {$(
        impl Numbers for $type {
            fn numbers(self) -> impl Iterator<Item = f64> {
                let $value = self;
                $parts.into_iter().map(f64::from)
            }
        }
    )*};
}

numbers!(u32, f32, f64 => |scalar| [scalar]);
numbers!(Vec2, Vec3, DVec3 => |vector| vector.to_array());

impl<T: Numbers> Numbers for Option<T> {
    fn numbers(self) -> impl Iterator<Item = f64> {
        self.into_iter().flat_map(T::numbers)
    }
}

/// A number as a person would type it, with every digit that sets it apart from its neighbours.
pub fn typed(number: f64) -> String {
    let is_count = number.fract() == 0.0 && number.abs() <= u32::MAX.into();
    let (plain, scientific) = match number as f32 {
        single if f64::from(single) == number && !is_count => {
            (single.to_string(), format!("{single:e}"))
        }
        _ => (number.to_string(), format!("{number:e}")),
    };
    if plain.len() <= scientific.len().max(6) { plain } else { scientific }
}

pub fn require(key: &'static str, holds: bool, problem: &str, remedy: &str) -> Check {
    if holds {
        Ok(())
    } else {
        Err(Fault::new(format!("`{key}` {problem}")).help(remedy).under(key))
    }
}

fn bounded(what: &str, value: impl Numbers, bounds: &Bounds) -> Check {
    let Some(wrong) = value.numbers().find(|number| !bounds.contains(number)) else {
        return Ok(());
    };
    let [least, most, wrong] = [*bounds.start(), *bounds.end(), wrong].map(typed);
    Err(Fault::new(format!("`{what}` must be from {least} to {most}, not {wrong}")))
}

pub fn within(key: &'static str, value: impl Numbers, bounds: Bounds) -> Check {
    bounded(key, value, &bounds).map_err(|fault| fault.under(key))
}

pub fn direction(key: &'static str, vector: impl Numbers) -> Check {
    within(key, vector, POSITION)?;
    let has_length = vector.numbers().any(|number| number.abs() >= 1e-6);
    require(key, has_length, "has no direction", "give it a length, as in [0, 1, 0]")
}

pub fn color(key: &'static str, color: Vec4) -> Check {
    within(key, color.truncate(), LIGHT)?;
    let remedy = r##"channels run from 0 to 1; write 8-bit values as "#rrggbbaa""##;
    require(key, (0.0..=1.0).contains(&color.w), "needs an alpha from 0 to 1", remedy)
}

pub fn range<T: Numbers>(key: &'static str, range: Range<T>, bounds: Bounds) -> Check {
    within(key, range.min, bounds.clone())?;
    within(key, range.max, bounds)?;
    ordered(key, range.min.numbers().zip(range.max.numbers()).all(|(min, max)| min <= max))
}

pub fn ordered(key: &'static str, holds: bool) -> Check {
    require(key, holds, "has a `min` above its `max`", "swap them")
}

/// Checks the length of the list at `key`, then each item.
pub fn list<T>(key: &'static str, items: &[T], most: usize, check: impl Fn(&T) -> Check) -> Check {
    if items.len() > most {
        let message = format!("`{key}` has {} entries, and the limit is {most}", items.len());
        return Err(Fault::new(message).under_item(key, most));
    }
    let mut items = items.iter().enumerate();
    items.try_for_each(|(index, item)| check(item).map_err(|fault| fault.under_item(key, index)))
}

pub fn curve<T: Copy>(
    key: &'static str,
    curve: &Curve<T>,
    check: impl Fn(&'static str, T) -> Check,
) -> Check {
    list(key, &curve.keys, limits::CURVE_KEYS, |&(at, value)| {
        within("at", at, SHARE)?;
        // The message names the curve, since a plain list has no `value`. The way there still does.
        check(key, value).map_err(|mut fault| {
            fault.path.clear();
            fault.under("value")
        })
    })?;
    let rises = curve.keys.is_sorted_by_key(|&(at, _)| at);
    require(key, rises, "has its keys out of order", "list them by rising `at`")
}

pub fn product(key: &'static str, what: &str, value: f32, most: f64) -> Check {
    if f64::from(value) > most {
        let message = format!("{what} reaches {}, and the limit is {most}", typed(value.into()));
        return Err(Fault::new(message).under(key));
    }
    Ok(())
}
