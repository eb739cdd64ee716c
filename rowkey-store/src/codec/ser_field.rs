use serde::ser::{Impossible, Serialize, SerializeSeq, SerializeTuple, Serializer};

use super::{CodecError, Numbers, refuse};
use crate::raw::history::NONE_SUFFIX;
use crate::raw::{Cell, Rows};

/// Writes one cell, and tells whether it holds a value.
pub(super) struct FieldSerializer<'a> {
    pub column: &'a [u8],
    pub numbers: Numbers,
    pub rows: &'a mut Rows,
    pub inside_some: bool,
    pub marks_empty_some: bool,
}

impl FieldSerializer<'_> {
    #[inline]
    fn store(self, value: Option<&[u8]>) -> Result<bool, CodecError> {
        self.rows.push_cell(Cell {
            column: self.column,
            value,
        });
        if self.inside_some && self.marks_empty_some && value.is_some_and(<[u8]>::is_empty) {
            self.rows.push_cell(Cell {
                column: &[self.column, &[NONE_SUFFIX]].concat(),
                value: Some(&[1]),
            });
        }
        Ok(value.is_some())
    }
}

macro_rules! numbers {
    ($value:ident => $text:expr; $($method:ident($type:ty))*) => {$(
        #[inline]
        fn $method(self, $value: $type) -> Result<bool, CodecError> {
            match self.numbers {
                Numbers::Binary => self.serialize_bytes(&$value.to_be_bytes()),
                Numbers::Text => self.serialize_str($text),
            }
        }
    )*};
}

impl<'a> Serializer for FieldSerializer<'a> {
    type Ok = bool;
    type Error = CodecError;
    type SerializeSeq = ByteList<'a>;
    type SerializeTuple = ByteList<'a>;
    type SerializeStruct = Impossible<bool, CodecError>;
    type SerializeTupleStruct = Impossible<bool, CodecError>;
    type SerializeTupleVariant = Impossible<bool, CodecError>;
    type SerializeMap = Impossible<bool, CodecError>;
    type SerializeStructVariant = Impossible<bool, CodecError>;

    numbers! {
        value => itoa::Buffer::new().format(value);
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64) serialize_i128(i128)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64) serialize_u128(u128)
    }
    numbers! {
        // Java does not parse Rust's "inf".
        value => &format!("{value:?}").replace("inf", "Infinity");
        serialize_f32(f32) serialize_f64(f64)
    }

    fn serialize_bool(self, value: bool) -> Result<bool, CodecError> {
        match self.numbers {
            Numbers::Binary => self.serialize_bytes(&[if value { 0xFF } else { 0 }]),
            Numbers::Text => self.serialize_str(if value { "true" } else { "false" }),
        }
    }

    fn serialize_char(self, value: char) -> Result<bool, CodecError> {
        self.serialize_str(value.encode_utf8(&mut [0; 4]))
    }

    #[inline]
    fn serialize_str(self, value: &str) -> Result<bool, CodecError> {
        self.serialize_bytes(value.as_bytes())
    }

    #[inline]
    fn serialize_bytes(self, value: &[u8]) -> Result<bool, CodecError> {
        self.store(Some(value))
    }

    fn serialize_none(self) -> Result<bool, CodecError> {
        if self.inside_some {
            return Err(CodecError::new("`Some(None)` would be read back as `None`"));
        }
        self.store(None)
    }

    fn serialize_some<T: ?Sized + Serialize>(self, value: &T) -> Result<bool, CodecError> {
        value.serialize(Self {
            inside_some: true,
            ..self
        })
    }

    fn serialize_unit(self) -> Result<bool, CodecError> {
        self.serialize_bytes(&[])
    }

    fn serialize_unit_struct(self, _: &'static str) -> Result<bool, CodecError> {
        self.serialize_unit()
    }

    fn serialize_unit_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
    ) -> Result<bool, CodecError> {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<T: ?Sized + Serialize>(
        self,
        _: &'static str,
        value: &T,
    ) -> Result<bool, CodecError> {
        value.serialize(self)
    }

    fn serialize_seq(self, len: Option<usize>) -> Result<ByteList<'a>, CodecError> {
        Ok(ByteList {
            field: self,
            bytes: Vec::with_capacity(len.unwrap_or(0)),
        })
    }

    fn serialize_tuple(self, len: usize) -> Result<ByteList<'a>, CodecError> {
        self.serialize_seq(Some(len))
    }

    refuse! {
        CodecError::nested();
        serialize_newtype_variant<T>(&str, u32, &str, &T);
        serialize_struct(&str, usize) -> SerializeStruct;
        serialize_tuple_struct(&str, usize) -> SerializeTupleStruct;
        serialize_tuple_variant(&str, u32, &str, usize) -> SerializeTupleVariant;
        serialize_map(Option<usize>) -> SerializeMap;
        serialize_struct_variant(&str, u32, &str, usize) -> SerializeStructVariant;
    }
}

/// Serde presents `Vec<u8>` and `[u8; N]` as lists, and they are stored as their bytes.
pub(super) struct ByteList<'a> {
    field: FieldSerializer<'a>,
    bytes: Vec<u8>,
}

impl SerializeSeq for ByteList<'_> {
    type Ok = bool;
    type Error = CodecError;

    #[inline]
    fn serialize_element<T: ?Sized + Serialize>(&mut self, element: &T) -> Result<(), CodecError> {
        self.bytes.push(element.serialize(OneByte)?);
        Ok(())
    }

    fn end(self) -> Result<bool, CodecError> {
        self.field.serialize_bytes(&self.bytes)
    }
}

impl SerializeTuple for ByteList<'_> {
    type Ok = bool;
    type Error = CodecError;

    #[inline]
    fn serialize_element<T: ?Sized + Serialize>(&mut self, element: &T) -> Result<(), CodecError> {
        SerializeSeq::serialize_element(self, element)
    }

    fn end(self) -> Result<bool, CodecError> {
        SerializeSeq::end(self)
    }
}

struct OneByte;

impl Serializer for OneByte {
    type Ok = u8;
    type Error = CodecError;
    type SerializeSeq = Impossible<u8, CodecError>;
    type SerializeTuple = Impossible<u8, CodecError>;
    type SerializeStruct = Impossible<u8, CodecError>;
    type SerializeTupleStruct = Impossible<u8, CodecError>;
    type SerializeTupleVariant = Impossible<u8, CodecError>;
    type SerializeMap = Impossible<u8, CodecError>;
    type SerializeStructVariant = Impossible<u8, CodecError>;

    #[inline]
    fn serialize_u8(self, byte: u8) -> Result<u8, CodecError> {
        Ok(byte)
    }

    refuse! {
        CodecError::nested();
        serialize_bool(bool); serialize_char(char); serialize_str(&str); serialize_bytes(&[u8]);
        serialize_i8(i8); serialize_i16(i16); serialize_i32(i32); serialize_i64(i64); serialize_f32(f32);
        serialize_u16(u16); serialize_u32(u32); serialize_u64(u64); serialize_f64(f64);
        serialize_none(); serialize_some<T>(&T); serialize_unit(); serialize_unit_struct(&str);
        serialize_unit_variant(&str, u32, &str);
        serialize_newtype_struct<T>(&str, &T);
        serialize_newtype_variant<T>(&str, u32, &str, &T);
        serialize_seq(Option<usize>) -> SerializeSeq;
        serialize_tuple(usize) -> SerializeTuple;
        serialize_struct(&str, usize) -> SerializeStruct;
        serialize_tuple_struct(&str, usize) -> SerializeTupleStruct;
        serialize_tuple_variant(&str, u32, &str, usize) -> SerializeTupleVariant;
        serialize_map(Option<usize>) -> SerializeMap;
        serialize_struct_variant(&str, u32, &str, usize) -> SerializeStructVariant;
    }
}
