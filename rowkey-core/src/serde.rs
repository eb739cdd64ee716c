//! Carries a key through serde: `#[serde(with = "rowkey::serde")]`.
//!
//! Binary formats get the key's bytes. Readable ones, such as JSON, get the text that HBase prints.
//! [`KeyBuf`] and [`Splits`] travel the same way with no attribute, so a page cursor can be either.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use serde::de::{self, Deserialize, Deserializer, SeqAccess, Visitor};
use serde::ser::{self, Serialize, SerializeStruct, Serializer};

use crate::buf::{KeyBuf, Storage};
use crate::key::RowKey;
use crate::layout::Layout;
use crate::printable::Printable;
use crate::salt::Bucket;
use crate::splits::Splits;

/// Writes `key` as its bytes or its text.
///
/// # Errors
///
/// If it does not encode.
pub fn serialize<K: RowKey, S: Serializer>(key: &K, serializer: S) -> Result<S::Ok, S::Error> {
    key.encode()
        .map_err(ser::Error::custom)?
        .serialize(serializer)
}

/// Reads a key that borrows nothing.
///
/// # Errors
///
/// If the bytes do not decode.
pub fn deserialize<'de, K, D>(deserializer: D) -> Result<K, D::Error>
where
    K: for<'k> RowKey<Key<'k> = K>,
    D: Deserializer<'de>,
{
    K::decode(&<KeyBuf>::deserialize(deserializer)?).map_err(de::Error::custom)
}

impl Serialize for Printable<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(self)
        } else {
            serializer.serialize_bytes(self.0)
        }
    }
}

impl<B: Storage> Serialize for KeyBuf<B> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Printable(self).serialize(serializer)
    }
}

struct KeyVisitor;

impl<'de> Visitor<'de> for KeyVisitor {
    type Value = KeyBuf;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a row key, as bytes or as text with \\xHH escapes")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<KeyBuf, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<KeyBuf, E> {
        Ok(bytes.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, bytes: A) -> Result<KeyBuf, A::Error> {
        Vec::<u8>::deserialize(de::value::SeqAccessDeserializer::new(bytes)).map(KeyBuf::from)
    }
}

impl<'de, B: Storage> Deserialize<'de> for KeyBuf<B> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let key = match deserializer.is_human_readable() {
            true => deserializer.deserialize_str(KeyVisitor),
            false => deserializer.deserialize_byte_buf(KeyVisitor),
        };
        Self::try_from_slice(&key?).map_err(de::Error::custom)
    }
}

impl Serialize for Splits {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.points().map(Printable))
    }
}

impl<'de> Deserialize<'de> for Splits {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_points(Vec::<KeyBuf>::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

impl<const N: u32> Serialize for Bucket<N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u32(self.get())
    }
}

impl<'de, const N: u32> Deserialize<'de> for Bucket<N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u32::deserialize(deserializer)? {
            number if number < N => Ok(Self::new(number)),
            number => Err(de::Error::custom(format_args!(
                "bucket {number} is not below {N}"
            ))),
        }
    }
}

/// The fingerprint is 16 hex digits, since JSON readers round large numbers.
impl Serialize for Layout {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let fingerprint: String = alloc::format!("{:016x}", self.fingerprint());
        let fields: Vec<_> = (0..self.fields().len())
            .map(|index| FieldAt(self, index))
            .collect();
        let mut layout = serializer.serialize_struct("Layout", 10)?;
        layout.serialize_field("name", self.name())?;
        layout.serialize_field("format", self.format())?;
        layout.serialize_field("fingerprint", &fingerprint)?;
        layout.serialize_field("min_len", &self.min_len())?;
        layout.serialize_field("max_len", &self.max_len())?;
        layout.serialize_field("prefix", &Printable(self.prefix()))?;
        layout.serialize_field("salt", &self.salt())?;
        layout.serialize_field("buckets", &self.buckets())?;
        layout.serialize_field("before_fields", &Printable(self.outline.lead))?;
        layout.serialize_field("fields", &fields)?;
        layout.end()
    }
}

struct FieldAt<'a>(&'a Layout, usize);

impl Serialize for FieldAt<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let layout = &self.0.fields()[self.1];
        let mut field = serializer.serialize_struct("Field", 6)?;
        field.serialize_field("name", layout.name())?;
        field.serialize_field("offset", &self.0.offset(self.1))?;
        field.serialize_field("width", &layout.width())?;
        field.serialize_field("encoding", &layout.encoding())?;
        field.serialize_field("direction", layout.direction().name())?;
        field.serialize_field("after", &Printable(layout.spec.after))?;
        field.end()
    }
}
