//! A serde struct as a row: a column for each field.

mod columns;
mod counter;
mod de;
mod de_field;
mod ser;
mod ser_field;
#[cfg(test)]
mod tests;

use std::fmt::Display;
use std::marker::PhantomData;

use columns::Columns;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::raw::{Row, Rows};
use crate::{Error, Family, Result};

/// How a table stores numbers and booleans.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Numbers {
    /// As Java's `Bytes.toBytes`: big-endian, and `true` as `FF`.
    #[default]
    Binary,
    /// As decimal text, and `true` or `false`.
    Text,
}

/// Turns values of one type into cells and back.
pub(crate) struct Codec<V> {
    columns: Columns,
    numbers: Numbers,
    value: PhantomData<fn(V) -> V>,
}

impl<V> Clone for Codec<V> {
    fn clone(&self) -> Self {
        Self {
            columns: self.columns.clone(),
            ..*self
        }
    }
}

impl<V: Serialize + DeserializeOwned> Codec<V> {
    pub fn new(numbers: Numbers, default_family: &str, families: &[Family]) -> Result<Self> {
        let columns = Columns::of::<V>(default_family, families).map_err(|e| {
            Error::Invalid(format!(
                "`{}` cannot be a row: {e}",
                std::any::type_name::<V>()
            ))
        })?;
        Ok(Self {
            columns,
            numbers,
            value: PhantomData,
        })
    }

    /// Adds the value's cells to the last row. At least one of them holds a value, so that the row exists.
    #[inline]
    pub fn encode(&self, value: &V, rows: &mut Rows) -> Result<()> {
        self.encode_put(value, rows, false)
    }

    /// The same for a put, which on some stores can share its timestamp with the cells of a `None`.
    #[inline]
    pub fn encode_put(&self, value: &V, rows: &mut Rows, beside_none_cells: bool) -> Result<()> {
        let mut row = ser::RowSerializer::new(&self.columns, self.numbers, rows);
        row.marks_empty_some = beside_none_cells;
        value
            .serialize(row)
            .map_err(|e| Error::Invalid(format!("cannot store the row: {e}")))
    }

    #[inline]
    pub fn decode(&self, row: Row<'_>) -> Result<V, CodecError> {
        V::deserialize(de::RowDeserializer::new(
            &self.columns,
            self.numbers,
            row.packed,
        ))
    }

    /// The column of a field that holds an 8-byte counter.
    pub fn counter(&self, field: &str) -> Result<&[u8]> {
        let fields = self.columns.fields;
        let why = match fields.iter().position(|own| *own == field) {
            None => format!("the value's columns are {}", fields.join(", ")),
            Some(_) if self.numbers == Numbers::Text => {
                "the table stores numbers as text".to_owned()
            }
            Some(_) if !counter::is_one::<V>(field) => "it is no `i64` or `u64`".to_owned(),
            Some(_)
                if fields
                    .iter()
                    .any(|other| counter::are_aliases::<V>(field, other)) =>
            {
                "it has an alias, so its count can be in either column; use `update`".to_owned()
            }
            Some(index) => return Ok(&self.columns.names[index]),
        };
        Err(Error::Invalid(format!("cannot increment `{field}`: {why}")))
    }

    /// How many puts of such a value the table keeps whole.
    pub fn versions(&self) -> u32 {
        self.columns.versions
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct CodecError(Box<str>);

impl CodecError {
    #[cold]
    fn new(message: impl Display) -> Self {
        Self(message.to_string().into())
    }

    #[cold]
    fn in_column(self, column: &[u8]) -> Self {
        Self::new(format_args!(
            "column `{}`: {self}",
            String::from_utf8_lossy(column)
        ))
    }

    #[cold]
    fn not_a_struct() -> Self {
        Self::new("a row is a struct with named fields and no `flatten`, or `()`")
    }

    #[cold]
    fn nested() -> Self {
        Self::new(
            r#"this type has no plain bytes; mark the field #[serde(with = "rowkey_store::json")]"#,
        )
    }
}

impl serde::ser::Error for CodecError {
    fn custom<T: Display>(message: T) -> Self {
        Self::new(message)
    }
}

impl serde::de::Error for CodecError {
    fn custom<T: Display>(message: T) -> Self {
        Self::new(message)
    }
}

/// Defines the methods of a `Serializer` that only fail.
macro_rules! refuse {
    ($error:expr; $($method:ident $(<$t:ident>)? ($($argument:ty),*) $(-> $output:ident)?;)*) => {$(
        fn $method $(<$t: ?Sized + serde::Serialize>)? (self, $(_: $argument),*) -> Result<refuse!(@output $($output)?), CodecError> {
            Err($error)
        }
    )*};
    (@output) => { Self::Ok };
    (@output $output:ident) => { Self::$output };
}
use refuse;
