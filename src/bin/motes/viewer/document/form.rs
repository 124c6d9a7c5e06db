//! What each key of an effect can hold, as the JSON Schema tells it.

use std::sync::LazyLock;

use motes::Effect;
use serde_json::json;

use super::tree::{self, Table, Tree};

#[derive(Debug)]
pub enum Form {
    Flag,
    Number {
        is_whole: bool,
    },
    Vector(usize),
    /// One number for every edge, or each.
    Size,
    Color,
    /// A number, a vector or a colour, as a parameter is.
    Value,
    Text,
    Choice(Vec<String>),
    Asset(Asset),
    Range(Box<Form>),
    Curve(Box<Form>),
    Table(Vec<Key>),
    /// Its keys are the user's own names.
    Map(Box<Form>),
    Kinds(Vec<Kind>),
    List(Box<Form>),
    Tuple(usize, Box<Form>),
    Either(Vec<Form>),
    /// None of the above, so it is typed in as TOML.
    Unknown,
}

/// A file, or one of those that are built in.
#[derive(Debug, Default)]
pub struct Asset {
    pub names: Vec<String>,
    /// Those of a table that can stand for a file, beside its `file`.
    pub keys: Vec<Key>,
    pub is_picture: bool,
}

#[derive(Debug)]
pub struct Key {
    pub name: String,
    pub about: String,
    pub form: Form,
    /// What it means to leave it out. With null, that is that there is none.
    pub default: Tree,
    pub is_required: bool,
}

/// One kind of shape, force or the like: `{ kind = content }`, or just its name.
#[derive(Debug)]
pub struct Kind {
    pub name: String,
    pub about: String,
    pub content: Option<Form>,
}

static SCHEMA: LazyLock<Tree> = LazyLock::new(|| Effect::schema().to_value());

/// The keys of the top level.
pub static ROOT: LazyLock<Vec<Key>> = LazyLock::new(|| keys(&SCHEMA));

/// Those of a top-level table, or of each in a list.
pub fn keys_under(name: &str) -> &'static [Key] {
    let form = ROOT.iter().find(|key| key.name == name).map(|key| &key.form);
    match form.map(|form| if let Form::List(item) = form { item } else { form }) {
        Some(Form::Table(keys)) => keys,
        _ => &[],
    }
}

/// Where a key comes among its neighbours. An emitter's are in the order of its fields.
pub fn rank(key: &str) -> usize {
    const FIRST: [&str; 13] = [
        "name", "file", "at", "value", "min", "max", "from", "to", "time", "eye", "target",
        "columns", "rows",
    ];
    let fields =
        tree::items(&SCHEMA["definitions"]["Emitter"]["x-order"]).iter().filter_map(Tree::as_str);
    FIRST.into_iter().chain(fields).position(|it| it == key).unwrap_or(usize::MAX)
}

/// A name in any case, with or without its gaps, is one name.
pub fn is_name(written: &str, name: &str) -> bool {
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    letters(written) == letters(name)
}

fn about(schema: &Tree) -> String {
    schema["description"].as_str().unwrap_or_default().replace('\n', " ")
}

fn has_type(schema: &Tree, name: &str) -> bool {
    schema["type"] == name || tree::items(&schema["type"]).iter().any(|it| it == name)
}

fn names(schema: &Tree) -> Vec<String> {
    let all = tree::items(&schema["enum"]).iter().chain(schema.get("const"));
    all.filter_map(|name| Some(name.as_str()?.to_owned())).collect()
}

fn keys(schema: &Tree) -> Vec<Key> {
    let key = |(name, own): (&String, &Tree)| {
        let form = match Form::of(own) {
            Form::Text if name == "file" => Form::Asset(Asset::default()),
            form => form,
        };
        let is_required = tree::items(&schema["required"]).iter().any(|it| it == name);
        let is_optional =
            tree::items(&own["anyOf"]).iter().chain([own]).any(|it| has_type(it, "null"));
        let mut default = match (own.get("default"), &form) {
            (Some(default), _) => default.clone(),
            _ if is_optional => Tree::Null,
            (None, Form::List(_)) => json!([]),
            (None, Form::Table(_) | Form::Map(_) | Form::Kinds(_)) => form.seed(),
            _ => Tree::Null,
        };
        // They were written from single precision.
        tree::for_each_leaf(&mut default, &mut |leaf| {
            let typed = leaf.as_f64().and_then(|it| (it as f32).to_string().parse::<f64>().ok());
            typed.into_iter().for_each(|number| *leaf = number.into());
        });
        Key { name: name.clone(), about: about(own), form, default, is_required }
    };
    let mut keys = Vec::from_iter(schema["properties"].as_object().into_iter().flatten().map(key));
    keys.sort_by_key(|key| rank(&key.name));
    keys
}

fn kinds(choices: &[Tree]) -> Vec<Kind> {
    let mut kinds = Vec::<Kind>::new();
    for choice in choices {
        let tagged = choice["properties"].as_object().into_iter().flatten();
        let tagged = tagged.map(|(name, content)| (name.clone(), Some(Form::of(content))));
        for (name, content) in tagged.chain(names(choice).into_iter().map(|name| (name, None))) {
            if kinds.iter().all(|kind| kind.name != name) {
                kinds.push(Kind { name, about: about(choice), content });
            }
        }
    }
    kinds
}

impl Form {
    fn of(schema: &Tree) -> Self {
        let inner = |schema| Box::new(Self::of(schema));
        if let Some(name) = schema["$ref"].as_str().and_then(|it| it.strip_prefix("#/definitions/"))
        {
            return Self::named(name);
        }
        let choices = ["allOf", "anyOf"].into_iter().flat_map(|key| tree::items(&schema[key]));
        let choices = Vec::from_iter(choices.filter(|choice| choice["type"] != "null"));
        let length =
            schema["maxItems"].as_u64().filter(|_| schema["minItems"] == schema["maxItems"]);
        match (&choices[..], length.map(|length| length as usize)) {
            ([one], _) => Self::of(one),
            ([_, ..], _) => Self::either(&choices),
            _ if schema["oneOf"].is_array() => Self::Kinds(kinds(tree::items(&schema["oneOf"]))),
            _ if schema["enum"].is_array() => Self::Choice(names(schema)),
            _ if has_type(schema, "boolean") => Self::Flag,
            _ if has_type(schema, "integer") => Self::Number { is_whole: true },
            _ if has_type(schema, "number") => Self::Number { is_whole: false },
            (_, Some(length @ ..=4)) if has_type(&schema["items"], "number") => {
                Self::Vector(length)
            }
            (_, Some(length)) => Self::Tuple(length, inner(&schema["items"])),
            _ if has_type(schema, "array") => Self::List(inner(&schema["items"])),
            _ if schema["propertyNames"].is_object() => Self::Map(Self::Value.into()),
            _ if schema["additionalProperties"].is_object() => {
                Self::Map(inner(&schema["additionalProperties"]))
            }
            _ if has_type(schema, "object") => Self::Table(keys(schema)),
            _ if has_type(schema, "string") => Self::Text,
            _ => Self::Unknown,
        }
    }

    /// The quantities are known by their names, as each can be written in several ways.
    fn named(name: &str) -> Self {
        let quantity = |suffix| {
            let name = name.strip_suffix(suffix)?;
            ["Number", "Size", "Vector", "Color"]
                .contains(&name)
                .then(|| Box::new(Self::named(name)))
        };
        let written = || Self::of(&SCHEMA["definitions"][name]);
        match name {
            "Size" => Self::Size,
            "Color" => Self::Color,
            "Value" => Self::Value,
            "Code" => Self::Asset(Asset::default()),
            "Texture" if let Self::Asset(asset) = written() => {
                Self::Asset(Asset { is_picture: true, ..asset })
            }
            _ => {
                (quantity("Range").map(Self::Range).or_else(|| quantity("Curve").map(Self::Curve)))
                    .unwrap_or_else(written)
            }
        }
    }

    /// Beside other forms, text is a path.
    fn either(choices: &[&Tree]) -> Self {
        let (mut asset, mut has_path, mut others) = (Asset::default(), false, Vec::new());
        let forms = Vec::from_iter(choices.iter().map(|choice| Self::of(choice)));
        let takes_path = forms.iter().any(|form| matches!(form, Self::Text));
        for form in forms {
            match form {
                Self::Text => has_path = true,
                Self::Choice(names) if takes_path => asset.names.extend(names),
                Self::Table(keys) if takes_path && keys.iter().any(|key| key.name == "file") => {
                    asset.keys.extend(keys.into_iter().filter(|key| key.name != "file"));
                }
                other => others.push(other),
            }
        }
        others.extend(has_path.then_some(Self::Asset(asset)));
        if others.len() == 1 { others.remove(0) } else { Self::Either(others) }
    }

    /// What a value starts as when it is added.
    pub fn seed(&self) -> Tree {
        match self {
            Self::Flag => true.into(),
            Self::Number { .. } | Self::Size | Self::Value | Self::Unknown => 1.0.into(),
            Self::Vector(length) => (0..*length).map(|axis| f64::from(axis == 1)).collect(),
            Self::Color => json!([1.0, 1.0, 1.0]),
            Self::Text => "".into(),
            Self::Choice(names) | Self::Asset(Asset { names, .. }) => {
                names.first().map_or("", String::as_str).into()
            }
            Self::Range(quantity) => quantity.seed(),
            Self::Curve(quantity) => vec![quantity.seed(); 2].into(),
            Self::Table(keys) => {
                let required = keys.iter().filter(|key| key.is_required);
                required.map(|key| (&key.name, key.form.seed())).collect()
            }
            Self::Map(_) => Table::new().into(),
            Self::Kinds(kinds) => kinds.first().map_or(Tree::Null, Kind::seed),
            Self::List(item) => vec![item.seed()].into(),
            Self::Tuple(length, item) => vec![item.seed(); *length].into(),
            Self::Either(forms) => forms.first().map_or(Tree::Null, Self::seed),
        }
    }

    /// Whether `value` looks like one of this form. It picks among those of an `Either`.
    pub fn fits(&self, value: &Tree) -> bool {
        match (self, value) {
            (Self::Table(keys), Tree::Object(table)) => {
                table.keys().all(|name| keys.iter().any(|it| it.name == *name))
            }
            (Self::Kinds(kinds), _) => Kind::of(kinds, value).is_some(),
            (Self::Choice(names), Tree::String(name)) => names.iter().any(|it| is_name(name, it)),
            (Self::Asset(_), Tree::Object(table)) => table.contains_key("file"),
            (Self::Range(_), Tree::Object(table)) => table.contains_key("min"),
            (Self::Size, Tree::Array(_)) | (Self::Color, Tree::String(_)) => true,
            _ => std::mem::discriminant(&self.seed()) == std::mem::discriminant(value),
        }
    }
}

impl Kind {
    /// The kind that `value` is, and its content.
    pub fn of<'k>(kinds: &'k [Self], value: &Tree) -> Option<(&'k Self, Tree)> {
        let (name, content) = match value {
            Tree::String(name) => (name, Table::new().into()),
            _ => value.as_object()?.iter().next().map(|(name, content)| (name, content.clone()))?,
        };
        Some((kinds.iter().find(|kind| is_name(name, &kind.name))?, content))
    }

    /// Puts `content` in `value`, which is of this kind, and keeps the name as it is spelled.
    pub fn fill(&self, value: &mut Tree, content: Tree) {
        match value.as_object_mut().and_then(|table| table.values_mut().next()) {
            Some(old) => *old = content,
            None => *value = json!({ &self.name: content }),
        }
    }

    pub fn seed(&self) -> Tree {
        self.content
            .as_ref()
            .map_or(self.name.as_str().into(), |it| json!({ &self.name: it.seed() }))
    }

    pub fn keys(&self) -> &[Key] {
        if let Some(Form::Table(keys)) = &self.content { keys } else { &[] }
    }
}
