use serde::ser::{Impossible, Serialize, SerializeStruct, Serializer};

use super::ser_field::FieldSerializer;
use super::{CodecError, Columns, Numbers, refuse};
use crate::raw::{Cell, Rows};

/// Writes every column of the struct. Those that it gives no value are cleared, or an old one would show through.
pub(super) struct RowSerializer<'a> {
    columns: &'a Columns,
    numbers: Numbers,
    rows: &'a mut Rows,
    next_field: usize,
    has_value: bool,
    pub marks_empty_some: bool,
}

impl<'a> RowSerializer<'a> {
    #[inline]
    pub fn new(columns: &'a Columns, numbers: Numbers, rows: &'a mut Rows) -> Self {
        Self {
            columns,
            numbers,
            rows,
            next_field: 0,
            has_value: false,
            marks_empty_some: false,
        }
    }

    #[inline]
    fn clear_until(&mut self, field: usize) {
        for column in &self.columns.names[self.next_field..field] {
            self.rows.push_cell(Cell {
                column,
                value: None,
            });
        }
    }
}

impl SerializeStruct for RowSerializer<'_> {
    type Ok = ();
    type Error = CodecError;

    #[inline]
    fn serialize_field<T: ?Sized + Serialize>(
        &mut self,
        name: &'static str,
        value: &T,
    ) -> Result<(), CodecError> {
        let Some(ahead) = self.columns.fields[self.next_field..]
            .iter()
            .position(|field| *field == name)
        else {
            return Err(CodecError::new(format_args!(
                "the field `{name}` is serialized, but not deserialized in that place"
            )));
        };
        let field = self.next_field + ahead;
        self.clear_until(field);
        self.next_field = field + 1;
        let column = &self.columns.names[field];
        let serializer = FieldSerializer {
            column,
            numbers: self.numbers,
            rows: self.rows,
            inside_some: false,
            marks_empty_some: self.marks_empty_some,
        };
        self.has_value |= value
            .serialize(serializer)
            .map_err(|e| e.in_column(column))?;
        Ok(())
    }

    #[inline]
    fn end(mut self) -> Result<(), CodecError> {
        self.clear_until(self.columns.names.len());
        if !self.has_value {
            self.rows.push_cell(Cell {
                column: &self.columns.marker,
                value: Some(&[]),
            });
        }
        Ok(())
    }
}

impl Serializer for RowSerializer<'_> {
    type Ok = ();
    type Error = CodecError;
    type SerializeStruct = Self;
    type SerializeSeq = Impossible<(), CodecError>;
    type SerializeTuple = Impossible<(), CodecError>;
    type SerializeTupleStruct = Impossible<(), CodecError>;
    type SerializeTupleVariant = Impossible<(), CodecError>;
    type SerializeMap = Impossible<(), CodecError>;
    type SerializeStructVariant = Impossible<(), CodecError>;

    #[inline]
    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Self, CodecError> {
        Ok(self)
    }

    fn serialize_unit(self) -> Result<(), CodecError> {
        self.end()
    }

    fn serialize_unit_struct(self, _: &'static str) -> Result<(), CodecError> {
        self.end()
    }

    fn serialize_newtype_struct<T: ?Sized + Serialize>(
        self,
        _: &'static str,
        value: &T,
    ) -> Result<(), CodecError> {
        value.serialize(self)
    }

    refuse! {
        CodecError::not_a_struct();
        serialize_bool(bool); serialize_char(char); serialize_str(&str); serialize_bytes(&[u8]);
        serialize_i8(i8); serialize_i16(i16); serialize_i32(i32); serialize_i64(i64); serialize_f32(f32);
        serialize_u8(u8); serialize_u16(u16); serialize_u32(u32); serialize_u64(u64); serialize_f64(f64);
        serialize_none(); serialize_some<T>(&T);
        serialize_unit_variant(&str, u32, &str);
        serialize_newtype_variant<T>(&str, u32, &str, &T);
        serialize_seq(Option<usize>) -> SerializeSeq;
        serialize_tuple(usize) -> SerializeTuple;
        serialize_tuple_struct(&str, usize) -> SerializeTupleStruct;
        serialize_tuple_variant(&str, u32, &str, usize) -> SerializeTupleVariant;
        serialize_map(Option<usize>) -> SerializeMap;
        serialize_struct_variant(&str, u32, &str, usize) -> SerializeStructVariant;
    }
}
