use std::any::type_name;
use std::str::FromStr;

use serde::de::value::{BorrowedStrDeserializer, SeqDeserializer};
use serde::de::{Deserializer, IntoDeserializer, Visitor};

use super::{CodecError, Numbers};

/// Reads one cell. Its bytes do not tell their type, so the field's type must.
pub(super) struct FieldDeserializer<'a> {
    pub bytes: &'a [u8],
    pub numbers: Numbers,
}

impl<'a> FieldDeserializer<'a> {
    #[inline]
    fn text(&self) -> Result<&'a str, CodecError> {
        std::str::from_utf8(self.bytes).map_err(|_| self.is_not("UTF-8 text"))
    }

    #[inline]
    fn number<T: FromStr, const N: usize>(
        &self,
        from_bytes: fn([u8; N]) -> T,
    ) -> Result<T, CodecError> {
        match self.numbers {
            Numbers::Binary => {
                self.bytes.try_into().map(from_bytes).map_err(|_| {
                    self.is_not(&format!("a binary {} of {N} bytes", type_name::<T>()))
                })
            }
            Numbers::Text => self
                .text()?
                .parse()
                .map_err(|_| self.is_not(&format!("a {} as text", type_name::<T>()))),
        }
    }

    #[cold]
    fn is_not(&self, expected: &str) -> CodecError {
        let (len, head) = (self.bytes.len(), &self.bytes[..self.bytes.len().min(40)]);
        CodecError::new(format_args!(
            "expected {expected}, found {len} bytes: \"{}\"",
            head.escape_ascii()
        ))
    }
}

macro_rules! numbers {
    ($($method:ident $visit:ident $type:ty;)*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, CodecError> {
            visitor.$visit(self.number(<$type>::from_be_bytes)?)
        }
    )*};
}

macro_rules! visits {
    (|$this:ident, $visitor:ident| $($method:ident($($argument:ty),*) => $body:expr;)*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>($this, $(_: $argument,)* $visitor: V) -> Result<V::Value, CodecError> {
            $body
        }
    )*};
}

impl<'de> Deserializer<'de> for FieldDeserializer<'de> {
    type Error = CodecError;

    numbers! {
        deserialize_i8 visit_i8 i8; deserialize_i16 visit_i16 i16; deserialize_i32 visit_i32 i32;
        deserialize_u8 visit_u8 u8; deserialize_u16 visit_u16 u16; deserialize_u32 visit_u32 u32;
        deserialize_i64 visit_i64 i64; deserialize_i128 visit_i128 i128; deserialize_f32 visit_f32 f32;
        deserialize_u64 visit_u64 u64; deserialize_u128 visit_u128 u128; deserialize_f64 visit_f64 f64;
    }

    visits! { |self, visitor|
        deserialize_bool() => visitor.visit_bool(self.number(|[byte]| byte != 0)?);
        deserialize_str() => visitor.visit_borrowed_str(self.text()?);
        deserialize_string() => self.deserialize_str(visitor);
        deserialize_char() => self.deserialize_str(visitor);
        deserialize_identifier() => self.deserialize_str(visitor);
        deserialize_enum(&str, &[&str]) => visitor.visit_enum(BorrowedStrDeserializer::new(self.text()?));
        deserialize_bytes() => visitor.visit_borrowed_bytes(self.bytes);
        deserialize_byte_buf() => self.deserialize_bytes(visitor);
        deserialize_seq() => SeqDeserializer::new(self.bytes.iter().map(|&byte| OneByte(byte))).deserialize_any(visitor);
        deserialize_tuple(usize) => self.deserialize_seq(visitor);
        deserialize_option() => visitor.visit_some(self);
        deserialize_newtype_struct(&str) => visitor.visit_newtype_struct(self);
        deserialize_unit() => visitor.visit_unit();
        deserialize_unit_struct(&str) => visitor.visit_unit();
        deserialize_ignored_any() => visitor.visit_unit();
    }

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, CodecError> {
        Err(CodecError::nested())
    }

    serde::forward_to_deserialize_any! { tuple_struct map struct }
}

/// An element of a list. Serde's own would also fill a `Vec<u64>` with a cell's single bytes.
struct OneByte(u8);

impl<'de> Deserializer<'de> for OneByte {
    type Error = CodecError;

    visits! { |self, visitor| deserialize_u8() => visitor.visit_u8(self.0); }

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, CodecError> {
        Err(CodecError::nested())
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

impl IntoDeserializer<'_, CodecError> for OneByte {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
