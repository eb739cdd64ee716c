//! The attributes on a struct, on a `KeyField` type and on its variants.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use rowkey_core::layout::{Format, KeyDefinition, Variant};
use syn::{Attribute, Ident, LitStr, Path};

use super::item::Given;
use super::salt::SaltAttrs;
use super::vocabulary::{FIELD_TYPE, STRUCT, VARIANT};
use crate::errors::Errors;
use crate::keep;

#[derive(Default)]
pub struct StructAttrs {
    /// Without its name, salt and fields.
    pub definition: KeyDefinition,
    pub salt: Option<SaltAttrs>,
    pub key: Option<Ident>,
    pub crate_path: TokenStream,
    pub given: Given,
    /// Whether all but the salt could be read. If not, even the format is in doubt.
    pub is_sound: bool,
}

impl StructAttrs {
    pub fn parse(attrs: &[Attribute], errors: &mut Errors) -> Self {
        let (mut parsed, before, mut in_salt) = (
            Self {
                crate_path: quote!(::rowkey),
                ..Self::default()
            },
            errors.count(),
            0,
        );
        let key = &mut parsed.definition;
        parsed.given = STRUCT.read(attrs, errors, |item| {
            match item.name {
                "separator" => key.separator = Some(item.bytes()?),
                "prefix" => key.prefix = item.bytes()?,
                "suffix" => key.suffix = item.bytes()?,
                "max_len" => key.max_len = item.number(Some(0))?,
                "key" => parsed.key = Some(item.value()?),
                "crate" => parsed.crate_path = item.value::<Path>()?.into_token_stream(),
                "salt" => in_salt = parsed.salt.insert(SaltAttrs::parse(item)?).errors,
                word => {
                    key.format = *Format::ALL
                        .iter()
                        .find(|format| format.word() == word)
                        .unwrap_or(&Format::Binary)
                }
            }
            Ok(())
        });
        parsed.is_sound = errors.count() == before + in_salt;
        parsed
    }
}

/// The path to `rowkey`, which is all that a `KeyField` type can set.
pub fn crate_path_only(attrs: &[Attribute], errors: &mut Errors) -> TokenStream {
    let mut path = quote!(::rowkey);
    FIELD_TYPE.read(attrs, errors, |item| {
        item.value::<Path>()
            .map(|own| path = own.into_token_stream())
    });
    path
}

pub fn variant_attrs(attrs: &[Attribute], variant: &mut Variant, errors: &mut Errors) -> Given {
    VARIANT.read(attrs, errors, |item| match item.name {
        "tag" => item.number(None).map(|tag| variant.tag = Some(tag)),
        _ => item
            .value::<LitStr>()
            .map(|name| variant.name = Some(keep(name.value()))),
    })
}
