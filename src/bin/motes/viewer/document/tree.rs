//! A file's values with none of its layout. They are JSON's, as the schema's defaults are.

pub use serde_json::Value as Tree;
use toml_edit::{Item, TableLike, Value};

use super::form::rank;

pub type Table = serde_json::Map<String, Tree>;

/// The top-level lists. A file may write `[emitter]` for a list of one.
pub const LISTS: [&str; 2] = ["emitter", "light"];

pub fn of_root(root: &toml_edit::Table) -> Tree {
    let mut tree = of_table(root);
    for key in LISTS {
        if let Some(one) = tree.get_mut(key).filter(|it| it.is_object()) {
            *one = vec![one.take()].into();
        }
    }
    tree
}

pub fn of_table(table: &dyn TableLike) -> Tree {
    Tree::from_iter(table.iter().map(|(key, item)| (key, of_item(item))))
}

pub fn of_item(item: &Item) -> Tree {
    match item {
        Item::None => Tree::Null,
        Item::Value(value) => of_value(value),
        Item::Table(table) => of_table(table),
        Item::ArrayOfTables(tables) => tables.iter().map(|table| of_table(table)).collect(),
    }
}

/// Every number is a float, so that 1 and 1.0 are equal.
pub fn of_value(value: &Value) -> Tree {
    match value {
        Value::String(text) => text.value().as_str().into(),
        Value::Integer(number) => (*number.value() as f64).into(),
        Value::Float(number) => (*number.value()).into(),
        Value::Boolean(is_on) => (*is_on.value()).into(),
        Value::Datetime(time) => time.value().to_string().into(),
        Value::Array(items) => items.iter().map(of_value).collect(),
        Value::InlineTable(table) => of_table(table),
    }
}

/// As a person would write it on one line.
pub fn literal(tree: &Tree) -> String {
    match tree {
        Tree::Null => "nan".into(),
        Tree::Bool(is_on) => is_on.to_string(),
        Tree::Number(number) => match number.as_f64().unwrap_or_default() {
            0.0 => "0".into(),
            number if (1e-6..1e15).contains(&number.abs()) => number.to_string(),
            number => format!("{number:e}"),
        },
        Tree::String(text) => Value::from(text).to_string(),
        Tree::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(literal)).join(", ")),
        Tree::Object(table) if table.is_empty() => "{}".into(),
        Tree::Object(table) => format!("{{ {} }}", statements(table).join(", ")),
    }
}

pub fn key(name: &str) -> String {
    toml_edit::Key::new(name).to_string()
}

/// `key = value` for each entry, in the manual's order.
pub fn statements<'a>(table: impl IntoIterator<Item = (&'a String, &'a Tree)>) -> Vec<String> {
    let mut entries = Vec::from_iter(table);
    entries.sort_by_key(|(name, _)| rank(name));
    entries.iter().map(|(name, value)| format!("{} = {}", key(name), literal(value))).collect()
}

pub fn name_of(item: &Tree) -> Option<&str> {
    item["name"].as_str()
}

/// The items of a list. What is not stated has none, and one table stands for a list of one.
pub fn items(list: &Tree) -> &[Tree] {
    match list {
        Tree::Array(items) => items,
        Tree::Object(_) => std::slice::from_ref(list),
        _ => &[],
    }
}

/// States a key of `table`, or with null removes it.
pub fn put(table: &mut Tree, key: &str, value: Tree) {
    if !table.is_object() {
        *table = Table::new().into();
    }
    if value.is_null() {
        table.as_object_mut().map(|table| table.remove(key));
    } else {
        table[key] = value;
    }
}

/// The name of the parameter for which `value` stands, if it does.
pub fn reference(value: &Tree) -> Option<&str> {
    value.as_str()?.trim().strip_prefix('$')
}

/// Calls `visit` for all within `tree` that is neither a list nor a table.
pub fn for_each_leaf(tree: &mut Tree, visit: &mut impl FnMut(&mut Tree)) {
    match tree {
        Tree::Array(items) => items.iter_mut().for_each(|item| for_each_leaf(item, visit)),
        Tree::Object(table) => table.values_mut().for_each(|value| for_each_leaf(value, visit)),
        leaf => visit(leaf),
    }
}

/// Stops each number of `new` at 0 or 1, the commonest limits, where it has passed one since `old`.
pub fn stop_at_limits(old: &Tree, new: &mut Tree) {
    match new {
        Tree::Array(items) => {
            items
                .iter_mut()
                .enumerate()
                .for_each(|(index, item)| stop_at_limits(&old[index], item));
        }
        Tree::Object(table) => table.iter_mut().for_each(|(key, it)| stop_at_limits(&old[key], it)),
        _ => match (old.as_f64(), new.as_f64()) {
            (Some(0.0..), Some(..0.0)) => *new = 0.0.into(),
            (Some(..=1.0), Some(1.0..)) => *new = 1.0.into(),
            _ => {}
        },
    }
}

/// `value`, or the default in `root` of the parameter that it names.
pub fn resolve<'a>(root: &'a Tree, value: &'a Tree) -> &'a Tree {
    reference(value).map_or(value, |name| &root["parameters"][name])
}
