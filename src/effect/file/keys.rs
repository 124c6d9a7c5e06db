//! Which table each key belongs to.

use serde::{
    Deserialize, Deserializer,
    de::{Error, Visitor, value},
};

use crate::effect::{Background, Effect, Emitter, Erosion, Flipbook, Lens, Light, Post, Uv};

type Keys = &'static [&'static str];

/// Says where `key` belongs, if it is a key of some table.
pub fn home_of(key: &str) -> Option<String> {
    if key == "version" || key == "instances" {
        return Some(format!("`{key}` is a top-level key, so move it above the first table"));
    }
    let homes = [
        (keys_of::<Effect>(), "the top level"),
        (keys_of::<Emitter>(), "`[[emitter]]`"),
        (keys_of::<Flipbook>(), "an emitter's `flipbook`"),
        (keys_of::<Uv>(), "an emitter's `uv`"),
        (keys_of::<Erosion>(), "an emitter's `erosion`"),
        (keys_of::<Lens>(), "`[camera]`"),
        (keys_of::<Background>(), "`[background]`"),
        (keys_of::<Post>(), "`[post]`"),
        (keys_of::<Light>(), "`[[light]]`"),
    ];
    let (_, home) = homes.into_iter().find(|(keys, _)| keys.contains(&key))?;
    Some(format!("`{key}` is a key of {home}"))
}

/// The keys of the table from which a `T` is read.
pub fn keys_of<'de, T: Deserialize<'de>>() -> Keys {
    let mut keys: Keys = &[];
    _ = T::deserialize(Probe(&mut keys));
    keys
}

/// Notes the keys that a struct asks for, and gives it nothing.
struct Probe<'a>(&'a mut Keys);

impl<'de> Deserializer<'de> for Probe<'_> {
    type Error = value::Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
        Err(Error::custom("a probe holds no value"))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        keys: Keys,
        visitor: V,
    ) -> Result<V::Value, Self::Error> {
        *self.0 = keys;
        self.deserialize_any(visitor)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}
