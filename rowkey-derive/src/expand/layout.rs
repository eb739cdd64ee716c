//! A key's definition and layout, as associated constants, and the checks that ask core about its types.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};
use rowkey_core::layout::{Format, Hash, Rendering, SaltInput};
use rowkey_syntax::parsed::{Key, ParsedField};

use super::common::Common;
use super::data::{self, optional, variant};
use super::scope::{check, check_at, codec};

/// The layout, wherever in the scope it is asked for.
pub fn path() -> TokenStream {
    quote!(<__Key as __rowkey::RowKey>::LAYOUT)
}

/// The items of `RowKey` that hold the layout, for the type that `decode` returns.
pub fn constants(key: &Key) -> TokenStream {
    let fields = key.fields.iter().enumerate().map(|(index, field)| {
        match (Common::plain(key, field), field_constant(index)) {
            (Some(_), _) => data::field(field),
            (None, constant) => quote!(Self::#constant),
        }
    });
    let definition = &key.definition;
    let (name, format, max_len) = (
        definition.name,
        variant(definition.format),
        definition.max_len,
    );
    let [prefix, suffix] = [definition.prefix, definition.suffix].map(Literal::byte_string);
    let (separator, count) = (
        optional(definition.separator.map(Literal::byte_string)),
        key.fields.len(),
    );
    let salt = optional(definition.salt.map(|salt| {
        let (hash, width) = (data::hash(salt.hash), optional(salt.width));
        let stored = key
            .bucket
            .as_ref()
            .map(codec)
            .map(|ty| quote!(<#ty as __rk::BucketField>::COUNT));
        let buckets = optional(stored.or(salt.buckets.map(|buckets| quote!(#buckets))));
        quote!(__data::Salt { hash: #hash, buckets: #buckets, width: #width })
    }));
    quote! {
        const __DEFINITION: &'static __data::KeyDefinition = &__data::KeyDefinition {
            name: #name,
            format: __data::Format::#format,
            prefix: #prefix,
            separator: #separator,
            suffix: #suffix,
            salt: #salt,
            fields: &[#(#fields),*],
            max_len: #max_len,
        };
        const LAYOUT: &'static __data::Layout =
            &__rk::layout_of::<Self>(&__data::FieldLayout::all::<#count>(<Self as __rowkey::RowKey>::__DEFINITION));
    }
}

/// A field that needs checks has a constant of its own, so that a mistake in one does not hide those in the others.
pub fn field_constants(key: &Key) -> TokenStream {
    let checked = key
        .fields
        .iter()
        .enumerate()
        .filter(|(_, field)| Common::plain(key, field).is_none());
    TokenStream::from_iter(checked.map(|(index, field)| {
        let (name, field) = (field_constant(index), data::field(field));
        quote!(const #name: __data::Field = #field;)
    }))
}

fn field_constant(index: usize) -> Ident {
    format_ident!("__FIELD{index}")
}

/// Whether only the key's end could delimit the field.
pub fn may_be_open(key: &Key, field: &ParsedField) -> bool {
    let rendering = field.attrs.options.rendering;
    rendering.map_or(key.definition.format == Format::JavaBytes, |own| {
        own == Rendering::JavaBytes
    })
}

/// Every constant costs compile time, so each is left out where it could find nothing.
pub fn checks(key: &Key) -> TokenStream {
    let (mut checks, layout, definition) = (TokenStream::new(), path(), &key.definition);
    if !key.is_sound {
        return checks;
    }
    let hash = definition
        .salt
        .map(|salt| salt.hash)
        .filter(|_| key.salt_is_sound);
    for (index, field) in key
        .fields
        .iter()
        .enumerate()
        .filter(|(_, field)| field.is_sound)
    {
        let ty = &field.syntax.ty;
        if Common::plain(key, field).is_none() {
            checks.extend(field_checks(key, index));
        }
        if may_be_open(key, field) || matches!(hash, Some(Hash::JavaString(_))) {
            checks.extend(check(ty, quote!(#layout.place_problem(#index))));
        }
        let is_particular = |input| {
            hash.is_some()
                && (input != SaltInput::Value || matches!(hash, Some(Hash::Modulo { .. })))
        };
        if let Some(entry) = key
            .by_entry(field)
            .filter(|entry| is_particular(entry.input))
        {
            checks.extend(check_at(entry.span, quote!(#layout.input_problem(#index))));
        }
    }
    if let (Some(bucket), true) = (&key.bucket, key.salt_is_sound) {
        let problem = quote!(#layout.definition().salt_problem());
        checks.extend(match bucket.attrs.given.span("width") {
            Some(width) => check_at(width, problem),
            None => check(&bucket.syntax.ty, problem),
        });
    }
    let literals = (0..=key.fields.len()).map(|index| 255 + definition.literal_before(index).len());
    let surely_fits = key
        .fields
        .iter()
        .all(|field| Common::plain(key, field).is_some())
        && definition.prefix.len() + literals.sum::<usize>() <= definition.max_len;
    if key.salt_is_sound && !surely_fits {
        let budget = key
            .attrs
            .given
            .span("max_len")
            .unwrap_or(key.input.ident.span());
        checks.extend(check_at(budget, quote!(#layout.length_problem())));
    }
    checks
}

fn field_checks(key: &Key, index: usize) -> TokenStream {
    let (field, constant, definition) =
        (&key.fields[index], field_constant(index), &key.definition);
    let (format, is_last) = (variant(definition.format), index + 1 == key.fields.len());
    let [separator, after] = [
        definition.separator.unwrap_or_default(),
        definition.literal_before(index + 1),
    ]
    .map(Literal::byte_string);
    let site = format_ident!("__SITE{}", index);
    let problem =
        |attribute| quote!(#site.problem(&__Key::#constant.kind, __rk::Attribute::#attribute));
    let of_type = check(&field.syntax.ty, problem(quote!(Type)));
    let of_attributes = field
        .attrs
        .encodings()
        .map(|(attribute, span)| check_at(span, problem(variant(attribute))));
    quote! {
        const #site: __rk::Site = __rk::Site::new(__Key::#constant.options, __data::Format::#format, #separator, #after, #is_last);
        #of_type
        #(#of_attributes)*
    }
}
