use serde::de::{DeserializeOwned, Deserializer, Visitor};

use super::CodecError;
use crate::Family;
use crate::raw::history::{NONE_SUFFIX, ROW_MARKER};

/// Where a struct's fields are stored. A field named `family:qualifier` says so itself.
#[derive(Clone)]
pub(super) struct Columns {
    /// As serde names them, in the order of the struct.
    pub fields: &'static [&'static str],
    /// Each field's column.
    pub names: Vec<Vec<u8>>,
    /// Indices of `names`, ordered by name.
    sorted: Vec<usize>,
    pub marker: Vec<u8>,
    pub versions: u32,
}

impl Columns {
    pub fn of<V: DeserializeOwned>(
        default_family: &str,
        families: &[Family],
    ) -> Result<Self, CodecError> {
        let mut fields = None;
        let _ = V::deserialize(FieldProbe(&mut fields));
        let fields = fields.ok_or_else(CodecError::not_a_struct)?;

        let places: Vec<_> = fields
            .iter()
            .map(|field| field.split_once(':').unwrap_or((default_family, field)))
            .collect();
        // The marker shares the first field's family, so that it lives exactly as long as that field would.
        let marker = (
            places.first().map_or(default_family, |place| place.0),
            ROW_MARKER,
        );
        let mut versions = u32::MAX;
        for (name, _) in places.iter().chain([&marker]) {
            let family = families.iter().find(|family| family.name == *name);
            let family = family.ok_or_else(|| {
                CodecError::new(format!("the table has no column family `{name}`"))
            })?;
            versions = versions.min(family.versions);
        }

        let join =
            |(family, qualifier): &(&str, &str)| format!("{family}:{qualifier}").into_bytes();
        let (names, marker): (Vec<_>, _) = (places.iter().map(join).collect(), join(&marker));
        let mut sorted: Vec<usize> = (0..names.len()).collect();
        sorted.sort_by_key(|&index| &names[index]);
        if let Some(pair) = sorted
            .windows(2)
            .find(|pair| names[pair[0]] == names[pair[1]])
        {
            return Err(CodecError::new("two fields share it").in_column(&names[pair[0]]));
        }
        if let Some(name) = names
            .iter()
            .find(|name| **name == marker || name.ends_with(&[NONE_SUFFIX]))
        {
            return Err(CodecError::new("that name is reserved").in_column(name));
        }
        Ok(Self {
            fields,
            names,
            sorted,
            marker,
            versions,
        })
    }

    /// The field that a column holds, trying `guess` first.
    #[inline]
    pub fn find(&self, column: &[u8], guess: usize) -> Option<usize> {
        if self.names.get(guess).is_some_and(|name| name == column) {
            return Some(guess);
        }
        let at = self
            .sorted
            .binary_search_by(|&index| self.names[index][..].cmp(column))
            .ok()?;
        Some(self.sorted[at])
    }
}

/// Learns a struct's fields from the request that its `Deserialize` makes.
struct FieldProbe<'a>(&'a mut Option<&'static [&'static str]>);

impl<'de> Deserializer<'de> for FieldProbe<'_> {
    type Error = CodecError;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, CodecError> {
        Err(CodecError::not_a_struct())
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, CodecError> {
        *self.0 = Some(fields);
        self.deserialize_any(visitor)
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, CodecError> {
        self.deserialize_struct("", &[], visitor)
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, CodecError> {
        self.deserialize_unit(visitor)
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
        seq tuple tuple_struct map enum identifier ignored_any
    }
}
