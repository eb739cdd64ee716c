//! The constant `__LAYOUT`, and the checks that ask it about the fields' types.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};
use syn::ext::IdentExt;

use super::spec::{format, format_of, spec, variant};
use super::{check, check_at, codec, number, optional};
use crate::attr::{Format, Hash, span, value};
use crate::model::Key;

/// `key_type` is the type that `decode` returns, with `'static` lifetimes.
pub fn layout(key: &Key, name: &Ident, key_type: &TokenStream) -> TokenStream {
    let fields = key.fields.iter().enumerate().map(|(index, field)| {
        let after = Some(key.literal_before(index + 1)).filter(|after| !after.is_empty()).map(Literal::byte_string).into_iter();
        let separator = Some(key.separator()).filter(|separator| !separator.is_empty()).map(Literal::byte_string).into_iter();
        let last = (index + 1 == key.fields.len()).then(|| quote!(last: true,));
        let spec = spec(&field.attrs, key.attrs.format(), quote!(#(after: #after,)* #(separator: #separator,)* #last));
        let input = match key.input(field).map(|input| input.period.map(variant)) {
            None => quote!(No),
            Some(None) => quote!(Value),
            Some(Some(period)) => quote!(Period(__rk::Period::#period)),
        };
        let (constant, name, index, codec) = (field_constant(index), field.name(), number(index), codec(field));
        let value = quote!(__rk::FieldLayout::new::<__rk::At<#key_type, #index>, #codec>(#name, #spec, __rk::Input::#input));
        match key.plain(field) {
            Some(_) => (quote!(), value),
            None => (quote!(const #constant: __rk::FieldLayout = #value;), quote!(#constant)),
        }
    });
    let (fields, constants): (Vec<_>, Vec<_>) = fields.unzip();
    let (name, format, salt) = (
        name.unraw().to_string(),
        format(key.attrs.format()),
        optional(salt(key)),
    );
    let (prefix, lead) = (
        Literal::byte_string(&key.prefix()),
        Literal::byte_string(key.literal_before(0)),
    );
    let max_len = number(value(&key.attrs.max_len).map_or(32_767, |max_len| *max_len as usize));
    let checks = checks(key);
    quote! {
        #(#fields)*
        const __LAYOUT: &__rk::Layout = &__rk::Outline {
            name: #name,
            format: #format,
            prefix: #prefix,
            salt: #salt,
            lead: #lead,
            fields: &[#(#constants),*],
            max_len: #max_len,
            verify: __rk::verify::<#key_type>,
        }
        .layout();
        #checks
    }
}

/// Each field has a constant of its own, so that a mistake in one does not hide those in the others.
fn field_constant(index: usize) -> Ident {
    format_ident!("__FIELD{index}")
}

fn salt(key: &Key) -> Option<TokenStream> {
    let text = key.attrs.format() == Format::Text;
    if let Some(bucket) = &key.bucket {
        let (name, ty, width) = (
            bucket.name(),
            codec(bucket),
            optional(value(&bucket.attrs.width)),
        );
        return Some(
            quote!(__rk::Salt::new(__rk::Hash::Stored(#name), <#ty as __rk::BucketField>::COUNT, #text, #width)),
        );
    }
    let salt = key.salt()?;
    if let Some(digits) = value(&salt.md5_prefix) {
        return Some(quote!(__rk::Salt::md5(#digits, #text)));
    }
    let reduce = variant(value(&salt.reduce).unwrap_or(&"abs"));
    let allow_hotspot = salt.allow_hotspot.is_some();
    let hash = match hash(key) {
        Hash::Murmur3 => quote!(Murmur3),
        Hash::Modulo => quote!(Modulo { allow_hotspot: #allow_hotspot }),
        Hash::JavaArray => quote!(JavaArray(__rk::Reduce::#reduce)),
        Hash::JavaString => quote!(JavaString(__rk::Reduce::#reduce)),
        Hash::Custom(path) => {
            let name = path.segments.last().map(|last| last.ident.to_string());
            quote!(Custom(#name))
        }
    };
    let (buckets, width) = (
        value(&salt.buckets).unwrap_or(&1),
        optional(value(&salt.width)),
    );
    Some(quote!(__rk::Salt::new(__rk::Hash::#hash, #buckets, #text, #width)))
}

pub fn hash<'a>(key: &Key<'a>) -> &'a Hash {
    let default = if key.attrs.format() == Format::Phoenix {
        &Hash::JavaArray
    } else {
        &Hash::Murmur3
    };
    key.salt()
        .and_then(|salt| value(&salt.hash))
        .unwrap_or(default)
}

/// The type that implements core's `Hasher` for the key.
pub fn hasher(key: &Key) -> TokenStream {
    match (key.salt(), hash(key)) {
        (Some(salt), _) if salt.md5_prefix.is_some() => quote!(__rk::Md5),
        (None, _) | (_, Hash::Custom(_)) => quote!(__rk::NoHash),
        (_, Hash::Murmur3) => quote!(__rk::Murmur3),
        (_, Hash::Modulo) => quote!(__rk::Modulo),
        (_, Hash::JavaArray) => quote!(__rk::JavaArray),
        (_, Hash::JavaString) => quote!(__rk::JavaString),
    }
}

fn checks(key: &Key) -> TokenStream {
    let mut checks = TokenStream::new();
    if !key.is_sound {
        return checks;
    }
    for (index, field) in key
        .fields
        .iter()
        .enumerate()
        .filter(|(_, field)| field.is_sound)
    {
        let (constant, index, ty) = (field_constant(index), number(index), &field.syntax.ty);
        if key.plain(field).is_none() {
            checks.extend(check(ty, quote!(#constant.problem(__rk::Attr::Type))));
            for (attr, span) in field.attrs.encodings() {
                let attr = variant(attr);
                checks.extend(check_at(span, quote!(#constant.problem(__rk::Attr::#attr))));
            }
        }
        // Every constant costs compile time, and only these can clash with the rest of the key.
        if format_of(&field.attrs, key.attrs.format()) == Format::JavaBytes
            || matches!(hash(key), Hash::JavaString)
        {
            checks.extend(check(ty, quote!(__LAYOUT.place_problem(#index))));
        }
        if let Some(input) = key.input(field).filter(|input| {
            key.salt_is_sound && (input.period.is_some() || matches!(hash(key), Hash::Modulo))
        }) {
            checks.extend(check_at(input.span, quote!(__LAYOUT.input_problem(#index))));
        }
    }
    let salt_problem = quote!(__LAYOUT.salt_problem());
    let bucket_width = key
        .bucket
        .as_ref()
        .and_then(|bucket| span(&bucket.attrs.width));
    checks.extend(
        match (
            bucket_width.or(key.salt().and_then(|salt| span(&salt.width))),
            &key.bucket,
        ) {
            (Some(width), _) => Some(check_at(width, salt_problem)),
            (None, bucket) => bucket
                .as_ref()
                .map(|bucket| check(&bucket.syntax.ty, salt_problem)),
        },
    );
    let budget = span(&key.attrs.max_len).unwrap_or_else(|| key.input.ident.span());
    checks.extend(check_at(budget, quote!(__LAYOUT.length_problem())));
    checks
}
