//! Feeds parsed TOML to serde. Unlike `toml`'s own deserializer, it takes `1e6` for a count and
//! any spelling of a variant, refuses surplus items, and words its errors for a file's author.

use std::{fmt::Display, iter, ops::Range};

use serde::de::{
    self, DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor,
    value::{SeqDeserializer, StrDeserializer},
};
use toml::{
    Spanned,
    de::{DeString, DeValue},
};

use super::references::reference;
use crate::effect::{
    UnknownName,
    error::{Fault, Step},
    hints, names,
};

impl de::Error for Fault {
    fn custom<T: Display>(message: T) -> Self {
        Self::new(message)
    }

    fn invalid_type(found: de::Unexpected, expected: &dyn de::Expected) -> Self {
        Self::new(format!("expected {expected}, not {found}"))
    }

    fn unknown_field(key: &str, valid: &'static [&'static str]) -> Self {
        UnknownName::new("key", key, valid).into()
    }

    fn missing_field(key: &'static str) -> Self {
        Self::new(format!("`{key}` is missing"))
    }
}

/// A value in the file.
#[derive(Clone, Copy)]
pub(super) struct Node<'a>(pub &'a Spanned<DeValue<'a>>);

impl<'a> Node<'a> {
    fn get(self, key: &str) -> Option<Self> {
        self.0.get_ref().get(key).map(Node)
    }

    /// The bytes of the value at `path`, or of the last one on the way there that the file states.
    pub fn locate(self, path: &[Step]) -> Range<usize> {
        let Some((&step, rest)) = path.split_first() else { return self.0.span() };
        // Paths leave out the tags of shapes, forces and the like.
        let next = self.child(step).or_else(|| self.tagged()?.1.child(step));
        next.map_or(self.0.span(), |next| next.locate(rest))
    }

    /// Places `fault` at the default of the parameter `name`.
    pub fn at_parameter(self, name: &str, fault: Fault) -> Fault {
        let parameter = self.get("parameters").and_then(|table| table.get(name));
        fault.at(parameter.unwrap_or(self).0.span())
    }

    /// Whether the file states the value at `path`.
    pub fn states(self, path: &[Step]) -> bool {
        path.iter().try_fold(self, |node, &step| node.child(step)).is_some()
    }

    fn child(self, step: Step) -> Option<Self> {
        match step {
            Step::Key(key) => self.get(key),
            Step::Index(_) if self.0.get_ref().is_table() => Some(self),
            Step::Index(index) => self.0.get_ref().get(index).map(Node),
        }
    }

    /// The key and value of a table that has no other.
    pub fn tagged(self) -> Option<(&'a Spanned<DeString<'a>>, Self)> {
        let table = self.0.get_ref().as_table().filter(|table| table.len() == 1)?;
        table.iter().next().map(|(tag, value)| (tag, Node(value)))
    }

    fn read<'de, S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Fault> {
        seed.deserialize(self).map_err(|fault| fault.at(self.0.span()))
    }

    fn names_parameter(self) -> bool {
        self.0.get_ref().as_str().and_then(reference).is_some()
    }

    fn expected(self, what: impl Display) -> Fault {
        let found = match self.0.get_ref() {
            DeValue::String(_) => "text in quotes".into(),
            DeValue::Integer(_) | DeValue::Float(_) => "a number".into(),
            DeValue::Boolean(value) => format!("`{value}`"),
            DeValue::Datetime(_) => "a date or time".into(),
            DeValue::Array(items) => format!("a list of {}", items.len()),
            DeValue::Table(_) => "a table".into(),
        };
        let fault = Fault::new(format!("expected {what}, not {found}")).at(self.0.span());
        match self.names_parameter() {
            true => fault.help("only a number, vector or colour can name a parameter"),
            false => fault,
        }
    }

    fn number(self) -> Result<f64, Fault> {
        let number = match self.0.get_ref() {
            DeValue::Integer(n) => i128::from_str_radix(n.as_str(), n.radix()).ok().map(|n| n as _),
            DeValue::Float(n) => n.as_str().parse().ok(),
            _ if self.names_parameter() => Some(0.0),
            DeValue::String(text) => {
                return Err(self.expected("a number").help(hints::for_number(text)));
            }
            _ => return Err(self.expected("a number")),
        };
        number.ok_or_else(|| Fault::new("this number is too large"))
    }
}

impl<'de> Deserializer<'de> for Node<'_> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.0.get_ref() {
            DeValue::String(text) => visitor.visit_str(text),
            DeValue::Integer(_) | DeValue::Float(_) => visitor.visit_f64(self.number()?),
            DeValue::Boolean(value) => visitor.visit_bool(*value),
            DeValue::Datetime(_) => Err(self.expected(&visitor as &dyn de::Expected)),
            DeValue::Array(items) => visitor.visit_seq(Items(items.iter())),
            DeValue::Table(table) => visitor.visit_map(Entries { rest: table.iter(), value: self }),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let value = self.0.get_ref().as_bool().or(self.names_parameter().then_some(false));
        visitor.visit_bool(value.ok_or_else(|| self.expected("`true` or `false`"))?)
    }

    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let number = self.number()?;
        if f64::from(number as u32) != number {
            return Err(Fault::new(format!("expected a whole number from 0 to {}", u32::MAX)));
        }
        visitor.visit_u32(number as u32)
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_f64(visitor)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_f64(self.number()?)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.0.get_ref().as_str() {
            Some(text) => visitor.visit_str(text),
            None if self.get("file").is_some() => Err(self
                .expected("a path in quotes")
                .help("write the path alone, with no `{ file = … }` around it")),
            None => Err(self.expected("text in quotes")),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_some(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.0.get_ref() {
            DeValue::Array(_) => self.deserialize_any(visitor),
            // `[emitter]` can only mean `[[emitter]]`.
            DeValue::Table(_) => visitor.visit_seq(Items(std::slice::from_ref(self.0).iter())),
            _ => Err(self.expected("a list")),
        }
    }

    /// The only tuples in an effect are vectors.
    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match self.0.get_ref() {
            DeValue::Array(items) if items.len() == length => self.deserialize_any(visitor),
            _ if self.names_parameter() => {
                visitor.visit_seq(SeqDeserializer::new(iter::repeat_n(0.0, length)))
            }
            _ => Err(self.expected(format!("a list of {length} numbers"))),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        keys: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match self.0.get_ref() {
            DeValue::Table(_) => self.deserialize_any(visitor),
            DeValue::String(_) if keys.contains(&"file") && !self.names_parameter() => {
                Err(self.expected("a table").help("put the path in one, as `{ file = \"…\" }`"))
            }
            _ => Err(self.expected(format!("a table such as `{{ {} = … }}`", keys[0]))),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        tags: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        // A kind that is given text in place of its list is the variant `KIND.path`.
        let kinds = Vec::from_iter(tags.iter().copied().filter(|tag| !tag.ends_with(".path")));
        let (tag, span, content) = match (self.0.get_ref(), self.tagged()) {
            (DeValue::String(tag), _) => (tag, self.0.span(), None),
            (_, Some((tag, content))) => (tag.get_ref(), tag.span(), Some(content)),
            (DeValue::Table(_), _) => {
                let message = format!("expected a table with just one of: {}", kinds.join(", "));
                return Err(Fault::new(message).help("write it as `{ kind = { key = … } }`"));
            }
            _ => {
                let fault = self.expected(format!("a kind ({})", kinds.join(", ")));
                return Err(fault.help(hints::for_kind(&kinds)));
            }
        };
        let index = names::find("kind", tag, &kinds).map_err(|name| Fault::from(name).at(span))?;
        let is_text = |it: Node| it.0.get_ref().is_str() && !it.names_parameter();
        let is_path = content.is_some_and(|it| is_text(it) || it.get("file").is_some());
        let as_path =
            tags.iter().find(|it| is_path && it.strip_suffix(".path") == Some(kinds[index]));
        visitor.visit_enum(Variant { tag: as_path.unwrap_or(&kinds[index]), content })
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 u64 char str bytes byte_buf unit unit_struct newtype_struct tuple map
        identifier ignored_any
    }
}

struct Items<'a>(std::slice::Iter<'a, Spanned<DeValue<'a>>>);

impl<'de> SeqAccess<'de> for Items<'_> {
    type Error = Fault;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        self.0.next().map(|item| Node(item).read(seed)).transpose()
    }
}

struct Entries<'a> {
    rest: toml::map::Iter<'a, Spanned<DeString<'a>>, Spanned<DeValue<'a>>>,
    /// The value of the latest key.
    value: Node<'a>,
}

impl<'de> MapAccess<'de> for Entries<'_> {
    type Error = Fault;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        let Some((key, value)) = self.rest.next() else { return Ok(None) };
        self.value = Node(value);
        let name = StrDeserializer::<Fault>::new(key.get_ref());
        seed.deserialize(name).map(Some).map_err(|fault| fault.at(key.span()))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Fault> {
        self.value.read(seed)
    }
}

/// `{ ball = { radius = 2 } }`, or just `"ball"` for one with every default.
struct Variant<'a> {
    tag: &'static str,
    content: Option<Node<'a>>,
}

impl<'de> EnumAccess<'de> for Variant<'_> {
    type Error = Fault;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Fault> {
        Ok((seed.deserialize(StrDeserializer::<Fault>::new(self.tag))?, self))
    }
}

impl<'de> VariantAccess<'de> for Variant<'_> {
    type Error = Fault;

    fn unit_variant(self) -> Result<(), Fault> {
        match self.content.map(|content| content.0.get_ref()) {
            None => Ok(()),
            Some(DeValue::Table(table)) if table.is_empty() => Ok(()),
            Some(_) => Err(Fault::new(format!("`{}` has no keys", self.tag))),
        }
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Fault> {
        let missing = || Fault::new(format!("expected `{{ {} = … }}`", self.tag));
        self.content.ok_or_else(missing)?.read(seed)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Fault> {
        let content = self.content.ok_or_else(|| <Fault as de::Error>::missing_field(self.tag))?;
        content.deserialize_tuple_struct(self.tag, length, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        keys: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match self.content {
            Some(content) => content.deserialize_struct(self.tag, keys, visitor),
            None => visitor.visit_seq(Items([].iter())),
        }
    }
}
