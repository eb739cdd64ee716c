//! The attributes on a struct, on a `KeyField` type and on its variants.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Attribute, Error, Ident, LitStr, Path};

use super::{SaltAttrs, Slot, Vocabulary, value};
use crate::errors::Errors;

pub(super) const STRUCT: Vocabulary = Vocabulary {
    place: "on a `RowKey` struct",
    examples: &[
        "text",
        "separator = \"_\"",
        "java_bytes",
        "ordered_bytes",
        "phoenix",
        "salt(buckets = 16)",
        "prefix = \"u\"",
        "suffix = b\"\\x01\"",
        "key = CallKey",
        "max_len = 16",
        "crate = path::to::rowkey",
    ],
};

const FIELD_TYPE: Vocabulary = Vocabulary {
    place: "on a `KeyField` type",
    examples: &["crate = path::to::rowkey"],
};

pub(super) const VARIANT: Vocabulary = Vocabulary {
    place: "on a variant",
    examples: &["tag = 1", "name = \"pressure\""],
};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Format {
    Binary,
    Text,
    JavaBytes,
    OrderedBytes,
    Phoenix,
}

#[derive(Default)]
pub struct StructAttrs {
    pub format: Slot<Format>,
    pub separator: Slot<Vec<u8>>,
    pub salt: Slot<SaltAttrs>,
    pub prefix: Slot<Vec<u8>>,
    pub suffix: Slot<Vec<u8>>,
    pub key: Slot<Ident>,
    pub max_len: Slot<u64>,
    krate: Slot<Path>,
    /// Whether all but the salt could be read. If not, even the format is in doubt.
    pub is_sound: bool,
}

impl StructAttrs {
    pub fn parse(attrs: &[Attribute], errors: &mut Errors) -> Self {
        let mut parsed = Self::default();
        let mut salt_errors = Errors::default();
        ((), parsed.is_sound) = errors.watch(|errors| {
            STRUCT.read(attrs, errors, |item, _| {
                let mut format = |format| {
                    item.set_one_of(
                        &mut parsed.format,
                        format,
                        "a key has one format; remove this one or the other",
                    )
                };
                match item.name {
                    "text" => format(Format::Text),
                    "java_bytes" => format(Format::JavaBytes),
                    "ordered_bytes" => format(Format::OrderedBytes),
                    "phoenix" => format(Format::Phoenix),
                    "separator" => item.set(&mut parsed.separator, item.bytes()?),
                    "salt" => item.set(&mut parsed.salt, SaltAttrs::parse(item, &mut salt_errors)?),
                    "prefix" => item.set(&mut parsed.prefix, item.bytes()?),
                    "suffix" => item.set(&mut parsed.suffix, item.bytes()?),
                    "key" => item.set(&mut parsed.key, item.value()?),
                    "max_len" => item.set(&mut parsed.max_len, item.number(1..=i32::MAX as u64)?),
                    _ => item.set(&mut parsed.krate, item.value()?),
                }
            });
        });
        errors.append(salt_errors);
        parsed
    }

    pub fn format(&self) -> Format {
        value(&self.format).copied().unwrap_or(Format::Binary)
    }

    pub fn crate_path(&self) -> TokenStream {
        path_or_default(&self.krate)
    }
}

fn path_or_default(path: &Slot<Path>) -> TokenStream {
    value(path).map_or_else(|| quote!(::rowkey), ToTokens::to_token_stream)
}

/// The path to `rowkey`, which is all that a `KeyField` type can set.
pub fn crate_path_only(attrs: &[Attribute], errors: &mut Errors) -> TokenStream {
    let mut path = None;
    FIELD_TYPE.read(attrs, errors, |item, _| item.set(&mut path, item.value()?));
    path_or_default(&path)
}

#[derive(Default)]
pub struct VariantAttrs {
    pub tag: Slot<u8>,
    pub name: Slot<String>,
}

impl VariantAttrs {
    pub fn parse(attrs: &[Attribute], errors: &mut Errors) -> Self {
        let mut parsed = Self::default();
        VARIANT.read(attrs, errors, |item, _| match item.name {
            "tag" => item.set(&mut parsed.tag, item.number(0..=255)? as u8),
            _ => match item.value::<LitStr>()? {
                name if name.value().is_empty() => {
                    Err(Error::new(name.span(), "a variant's name cannot be empty"))
                }
                name => item.set(&mut parsed.name, name.value()),
            },
        });
        parsed
    }
}
