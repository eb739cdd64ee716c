//! Whether a field can be a counter, learnt from what its struct's `Deserialize` does with a made-up row.

use std::cell::Cell;

use serde::de::value::MapDeserializer;
use serde::de::{DeserializeOwned, Deserializer, IntoDeserializer, Visitor};

use super::CodecError;

pub(super) fn is_one<V: DeserializeOwned>(field: &str) -> bool {
    probe::<V>(&[field]) == (true, true)
}

/// Whether two names are those of one field, given that the first is a counter's. Serde refuses the second
/// without asking for its value.
pub(super) fn are_aliases<V: DeserializeOwned>(counter: &str, other: &str) -> bool {
    counter != other && !probe::<V>(&[counter, other]).1
}

/// Whether an 8-byte integer was asked for, and whether every field's value was.
fn probe<V: DeserializeOwned>(fields: &[&str]) -> (bool, bool) {
    let (integer, asked) = (&Cell::new(false), &Cell::new(0));
    let _ = V::deserialize(Probe {
        fields,
        integer,
        asked,
    });
    (integer.get(), asked.get() == fields.len())
}

/// Presents a row of `fields`, or else one field's value.
#[derive(Clone, Copy)]
struct Probe<'a> {
    fields: &'a [&'a str],
    integer: &'a Cell<bool>,
    asked: &'a Cell<usize>,
}

impl<'de> Deserializer<'de> for Probe<'_> {
    type Error = CodecError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, CodecError> {
        if self.fields.is_empty() {
            return Err(CodecError::nested());
        }
        let value = Self {
            fields: &[],
            ..self
        };
        visitor.visit_map(MapDeserializer::new(
            self.fields.iter().map(|field| (*field, value)),
        ))
    }

    fn deserialize_i64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, CodecError> {
        self.integer.set(true);
        visitor.visit_i64(0)
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, CodecError> {
        self.deserialize_i64(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, CodecError> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, CodecError> {
        visitor.visit_newtype_struct(self)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i128 u8 u16 u32 u128 f32 f64 char str string bytes byte_buf unit unit_struct
        seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

impl IntoDeserializer<'_, CodecError> for Probe<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self.asked.set(self.asked.get() + 1);
        self
    }
}
