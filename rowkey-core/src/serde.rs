//! Carries a key through serde: `#[serde(with = "rowkey::serde")]`.
//!
//! Binary formats get the key's bytes. Readable ones, such as JSON, get the text that HBase prints.
//! [`KeyBuf`] and [`Splits`] travel the same way with no attribute, so a page cursor can be either.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use serde::de::{self, Deserialize, Deserializer, SeqAccess, Visitor};
use serde::ser::{self, Serialize, Serializer};

use crate::buf::{KeyBuf, Storage};
use crate::definition::KeyDefinition;
use crate::derived::RowKey;
use crate::plan::{Layout, Splits};
use crate::printable::Printable;
use crate::salt::Bucket;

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

/// A layout as it travels. Only `definition` and `fingerprint` are read back; the rest is for other readers.
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(rename = "Layout")]
struct Described {
    name: String,
    format: String,
    /// 16 hex digits, since JSON readers round large numbers.
    fingerprint: String,
    min_len: usize,
    max_len: usize,
    prefix: KeyBuf,
    salt: Option<String>,
    buckets: Option<u32>,
    before_fields: KeyBuf,
    fields: Vec<DescribedField>,
    definition: KeyDefinition,
}

#[derive(serde::Serialize, serde::Deserialize)]
#[serde(rename = "Field")]
struct DescribedField {
    name: String,
    offset: Option<usize>,
    width: Option<usize>,
    encoding: String,
    direction: String,
    after: KeyBuf,
}

impl Serialize for Layout {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let fields = self.fields().iter().map(|field| DescribedField {
            name: field.name().into(),
            offset: field.offset(),
            width: field.width(),
            encoding: field.encoding(),
            direction: field.direction().name().into(),
            after: field.site.after.into(),
        });
        let described = Described {
            name: self.name().into(),
            format: self.format().into(),
            fingerprint: format!("{:016x}", self.fingerprint()),
            min_len: self.min_len(),
            max_len: self.max_len(),
            prefix: self.prefix().into(),
            salt: self.salt(),
            buckets: self.buckets(),
            before_fields: self.key.lead.into(),
            fields: fields.collect(),
            definition: *self.definition(),
        };
        described.serialize(serializer)
    }
}

/// The definition goes through every rule, and must give the fingerprint that came with it.
#[cfg(feature = "std")]
impl<'de> Deserialize<'de> for &'static Layout {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Described {
            fingerprint,
            definition,
            ..
        } = Described::deserialize(deserializer)?;
        let layout = definition.build().map_err(de::Error::custom)?;
        match format!("{:016x}", layout.fingerprint()) {
            own if own == fingerprint => Ok(layout),
            own => Err(de::Error::custom(format_args!(
                "the layout's definition has the fingerprint {own}, not {fingerprint}; it was edited or damaged"
            ))),
        }
    }
}
