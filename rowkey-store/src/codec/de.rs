use serde::de::value::BorrowedStrDeserializer;
use serde::de::{DeserializeSeed, Deserializer, MapAccess, Visitor};

use super::de_field::FieldDeserializer;
use super::{CodecError, Columns, Numbers};
use crate::raw::Cell;

/// Presents the columns that hold a value and belong to a field. Other programs may add more.
pub(super) struct RowDeserializer<'a> {
    columns: &'a Columns,
    numbers: Numbers,
    packed: &'a [u8],
    next_field: usize,
    column: &'a [u8],
    value: &'a [u8],
}

impl<'a> RowDeserializer<'a> {
    #[inline]
    pub fn new(columns: &'a Columns, numbers: Numbers, packed: &'a [u8]) -> Self {
        Self {
            columns,
            numbers,
            packed,
            next_field: 0,
            column: &[],
            value: &[],
        }
    }
}

impl<'de> MapAccess<'de> for RowDeserializer<'de> {
    type Error = CodecError;

    #[inline]
    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, CodecError> {
        while !self.packed.is_empty() {
            let cell = Cell::take(&mut self.packed)
                .ok_or_else(|| CodecError::new("its bytes are not a list of cells"))?;
            if let (Some(field), Some(value)) =
                (self.columns.find(cell.column, self.next_field), cell.value)
            {
                (self.next_field, self.column, self.value) = (field + 1, cell.column, value);
                return seed
                    .deserialize(BorrowedStrDeserializer::new(self.columns.fields[field]))
                    .map(Some);
            }
        }
        Ok(None)
    }

    #[inline]
    fn next_value_seed<V: DeserializeSeed<'de>>(
        &mut self,
        seed: V,
    ) -> Result<V::Value, CodecError> {
        seed.deserialize(FieldDeserializer {
            bytes: self.value,
            numbers: self.numbers,
        })
        .map_err(|e| e.in_column(self.column))
    }
}

impl<'de> Deserializer<'de> for RowDeserializer<'de> {
    type Error = CodecError;

    #[inline]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, CodecError> {
        visitor.visit_map(self)
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, CodecError> {
        visitor.visit_unit()
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, CodecError> {
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, CodecError> {
        visitor.visit_newtype_struct(self)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option
        seq tuple tuple_struct map struct enum identifier ignored_any
    }
}
