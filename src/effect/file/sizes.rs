//! A size of three numbers, which a file may write for a mesh: the third is its `thickness`.

use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use super::references::reference;
use crate::effect::error::Fault;

type Value<'a> = Spanned<DeValue<'a>>;

/// Moves each emitter's third numbers to their own keys. They keep their places in the file.
pub fn split<'a>(root: &mut DeTable<'a>) -> Result<(), Fault> {
    let is_three = |value: &Value| value.get_ref().as_array().is_some_and(|list| list.len() == 3);
    let parameters = root.get("parameters").and_then(|table| table.get_ref().as_table());
    let threes = parameters.into_iter().flatten().filter(|(_, default)| is_three(default));
    let threes = Vec::from_iter(threes.map(|(name, _)| name.get_ref().to_string()));
    let names_three = |size: &Value| {
        let name = size.get_ref().as_str().and_then(reference);
        name.is_some_and(|name| threes.iter().any(|it| it == name))
    };
    let Some(emitters) = root.get_mut("emitter") else { return Ok(()) };
    for emitter in items(emitters) {
        let DeValue::Table(emitter) = emitter.get_mut() else { continue };
        for (whole, part, is_curve) in
            [("size", "thickness", false), ("size_over_life", "thickness_over_life", true)]
        {
            let applies = emitter.contains_key("mesh") && !emitter.contains_key(part);
            let Some(size) = emitter.get_mut(whole).filter(|_| applies) else { continue };
            places(size, is_curve).into_iter().try_for_each(|size| check_length(size))?;
            let mut thickness = size.clone();
            let pairs = places(size, is_curve).into_iter().zip(places(&mut thickness, is_curve));
            let has_third = |(size, thickness): (&mut Value<'a>, _)| {
                take_third(size, thickness) || names_three(size)
            };
            if pairs.map(has_third).filter(|&has| has).count() > 0 {
                emitter.insert(Spanned::new(thickness.span(), part.into()), thickness);
            }
        }
    }
    Ok(())
}

fn check_length(size: &Value) -> Result<(), Fault> {
    match size.get_ref().as_array().map(|list| list.len()) {
        None | Some(2 | 3) => Ok(()),
        Some(length) => {
            let forms = "a number, `[x, y]` or `[x, y, z]`";
            Err(Fault::new(format!("expected {forms}, not a list of {length}")).at(size.span()))
        }
    }
}

/// Those of a list, for which one table may stand.
fn items<'v, 'a>(list: &'v mut Value<'a>) -> &'v mut [Value<'a>] {
    if !list.get_ref().is_array() {
        return std::slice::from_mut(list);
    }
    let DeValue::Array(items) = list.get_mut() else { unreachable!("it is a list") };
    items
}

/// Where a range or a curve has its sizes.
fn places<'v, 'a>(value: &'v mut Value<'a>, is_curve: bool) -> Vec<&'v mut Value<'a>> {
    if is_curve {
        return items(value).iter_mut().flat_map(|key| places(key, false)).collect();
    }
    if !value.get_ref().is_table() {
        return vec![value];
    }
    let DeValue::Table(table) = value.get_mut() else { unreachable!("it is a table") };
    table.iter_mut().filter(|(key, _)| key.get_ref() != "at").map(|(_, size)| size).collect()
}

/// `thickness` is a copy of `size`, and is left with its third number, or else its first.
fn take_third<'a>(size: &mut Value<'a>, thickness: &mut Value<'a>) -> bool {
    let DeValue::Array(numbers) = size.get_mut() else { return false };
    let has_third = numbers.len() == 3;
    if let Some(number) = numbers.get(if has_third { 2 } else { 0 }) {
        *thickness = number.clone();
    }
    if has_third {
        *numbers = numbers[..2].iter().cloned().collect();
    }
    has_third
}
