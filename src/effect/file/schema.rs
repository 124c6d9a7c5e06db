//! A JSON Schema of effect files, for editors. Its descriptions are the fields' own docs.

use std::borrow::Cow;

use glam::{Vec2, Vec3, Vec4};
use schemars::{
    JsonSchema, Schema, SchemaGenerator,
    generate::SchemaSettings,
    json_schema,
    transform::{RecursiveTransform, Transform},
};
use serde::{Serialize, Serializer, ser::Error};

use super::{Plain, VERSION, keys::keys_of};
use crate::effect::{
    Curve, Effect, Emitter, FieldSource, ImageFile, Model, Range, Solid, Texture, Value,
};

impl Effect {
    /// A JSON Schema of effect files, with each name in its usual spelling.
    pub fn schema() -> Schema {
        // Draft 7 is the one that TOML editors support.
        let mut schema = SchemaSettings::draft07().into_generator().into_root_schema_for::<Self>();
        RecursiveTransform(allow_parameter).transform(&mut schema);
        let version = json_schema!({
            "description": "The version of the file format.",
            "type": "integer",
            "minimum": 1,
            "maximum": VERSION,
            "default": 1,
        });
        if let Some(keys) = schema.get_mut("properties") {
            keys["version"] = version.into();
            let parameters = &mut keys["parameters"];
            parameters["propertyNames"] = json_schema!({ "pattern": format!("^{NAME}$") }).into();
            parameters["additionalProperties"] =
                json_schema!({ "anyOf": [{ "type": ["number", "boolean"] }, numbers(2, 4), hex_color()] })
                    .into();
        }
        if let Some(emitter) = schema.pointer_mut("/definitions/Emitter") {
            // JSON's keys have no order, and a form needs one.
            emitter["x-order"] = keys_of::<Emitter>().into();
        }
        for name in ["Shape", "Force", "Collider", "Motion"] {
            let kinds = schema.pointer_mut(&format!("/definitions/{name}/oneOf"));
            let Some(kinds) = kinds.and_then(|kinds| kinds.as_array_mut()) else { continue };
            // A kind whose keys all have defaults may be written as its name alone.
            let alone: Vec<_> = (kinds.iter().filter_map(|kind| kind["properties"].as_object()))
                .flatten()
                .filter(|(_, content)| content["type"] == "object" && content["required"].is_null())
                .map(|(tag, _)| tag)
                .collect();
            kinds.push(json_schema!({ "enum": alone }).into());
        }
        schema
    }
}

/// The pattern of a parameter's name.
const NAME: &str = "[A-Za-z][A-Za-z0-9_]*";

/// Lets `"$name"` stand for a number or a vector. A schema's other rules do not apply to text.
fn allow_parameter(schema: &mut Schema) {
    let Some(types) = schema.get("type") else { return };
    let mut types = types.as_array().cloned().unwrap_or_else(|| vec![types.clone()]);
    let is_numeric = types.iter().any(|name| name == "number" || name == "integer");
    if is_numeric || schema.get("maxItems").is_some() {
        types.push("string".into());
        schema.insert("type".into(), types.into());
        schema.insert("pattern".into(), format!("^\\${NAME}$").into());
    }
}

fn hex_color() -> Schema {
    json_schema!({ "type": "string", "pattern": "^#([0-9a-fA-F]{2}){3,4}$" })
}

fn numbers(least: usize, most: usize) -> Schema {
    json_schema!({
        "type": "array", "items": { "type": "number" }, "minItems": least, "maxItems": most,
    })
}

/// A table with exactly these two keys.
fn pair([(a, first), (b, second)]: [(&str, &Schema); 2]) -> Schema {
    json_schema!({
        "type": "object",
        "properties": { a: first, b: second },
        "required": [a, b],
        "additionalProperties": false,
    })
}

// The schema gives a key's default only if it can be written, as these three are in a file.

impl<Q: Serialize + PartialEq> Serialize for Range<Q> {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        if self.min == self.max {
            return self.min.serialize(output);
        }
        output.collect_map([("min", &self.min), ("max", &self.max)])
    }
}

impl<Q: Serialize> Serialize for Curve<Q> {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Key<Q> {
            at: f32,
            value: Q,
        }
        output.collect_seq(self.keys.iter().map(|(at, value)| Key { at: *at, value }))
    }
}

impl Serialize for Texture {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        let name = Self::named().find(|(_, texture)| texture == self).map(|(name, _)| name);
        output.serialize_str(name.ok_or_else(|| S::Error::custom("the texture has no name"))?)
    }
}

macro_rules! schema {
    ($type:ty $(where $quantity:ident)?, $name:expr, |$generator:pat_param| $schema:expr) => {
        impl$(<$quantity>)? JsonSchema for $type $(where Plain<$quantity>: JsonSchema)? {
            fn schema_name() -> Cow<'static, str> {
                $name.into()
            }

            fn json_schema($generator: &mut SchemaGenerator) -> Schema {
                $schema
            }
        }
    };
}

schema!(Plain<f32>, "Number", |_| json_schema!({ "type": "number" }));
schema!(Plain<Vec2>, "Size", |_| json_schema!({ "anyOf": [{ "type": "number" }, numbers(2, 2)] }));
schema!(Plain<Vec3>, "Vector", |_| numbers(3, 3));
schema!(Plain<Vec4>, "Color", |_| json_schema!({ "anyOf": [numbers(3, 4), hex_color()] }));

schema!(Value, "Value", |generator| json_schema!({
    "anyOf": [generator.subschema_for::<Plain<Vec2>>(), generator.subschema_for::<Plain<Vec4>>()],
}));

schema!(Range<Q> where Q, Plain::<Q>::schema_name() + "Range", |generator| {
    let value = generator.subschema_for::<Plain<Q>>();
    json_schema!({ "anyOf": [value, pair([("min", &value), ("max", &value)])] })
});

schema!(Curve<Q> where Q, Plain::<Q>::schema_name() + "Curve", |generator| {
    let value = generator.subschema_for::<Plain<Q>>();
    let share = json_schema!({ "type": "number", "minimum": 0, "maximum": 1 });
    let key = pair([("at", &share), ("value", &value)]);
    json_schema!({
        "anyOf": [{ "type": "array", "items": value }, { "type": "array", "items": key }],
    })
});

schema!(Texture, "Texture", |generator| json_schema!({
    "anyOf": [
        { "enum": Texture::names() },
        { "type": "string", "pattern": "[./\\\\]" },
        generator.subschema_for::<ImageFile>(),
    ],
}));

schema!(Model, "Model", |_| json_schema!({
    "anyOf": [{ "enum": Solid::NAMES }, { "type": "string", "pattern": "[./\\\\]" }],
}));

schema!(FieldSource, "FieldFile", |_| json_schema!({ "type": "string" }));
