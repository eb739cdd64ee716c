//! The constant `__LAYOUT`, and the checks that ask it about the fields' types.

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{quote, quote_spanned};

use super::spec::{format, spec, variant};
use super::{codec, number, optional};
use crate::attr::{Format, Hash, span, value};
use crate::model::Key;
use crate::types::ends;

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
        let (name, index, codec) = (field.name(), number(index), codec(field));
        quote!(__rk::FieldLayout::new::<__rk::At<#key_type, #index>, #codec>(#name, #spec, __rk::Input::#input))
    });
    let (name, format, salt) = (
        name.to_string(),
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
        const __LAYOUT: &__rk::Layout = &__rk::Outline {
            name: #name,
            format: #format,
            prefix: #prefix,
            salt: #salt,
            lead: #lead,
            fields: &[#(#fields),*],
            max_len: #max_len,
            verify: __rk::verify::<#key_type>,
        }
        .layout();
        #checks
    }
}

fn salt(key: &Key) -> Option<TokenStream> {
    let text = key.attrs.format() == Format::Text;
    if let Some(bucket) = &key.bucket {
        let (name, ty, width) = (
            bucket.name(),
            &bucket.syntax.ty,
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

/// A free constant fails under `cargo check` too, and its error underlines the tokens between these spans.
fn check((first, last): (Span, Span), question: TokenStream) -> TokenStream {
    let arguments = quote_spanned!(last=> (__LAYOUT.#question));
    quote_spanned!(first=> const _: () = __rk::refuse #arguments;)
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
        let index = number(index);
        checks.extend(check(
            ends(&field.syntax.ty),
            quote!(field_problem(#index, __rk::Attr::Type)),
        ));
        for (attr, span) in field.attrs.encodings() {
            let attr = variant(attr);
            checks.extend(check(
                (span, span),
                quote!(field_problem(#index, __rk::Attr::#attr)),
            ));
        }
        if let Some(input) = key.input(field).filter(|input| {
            key.salt_is_sound && (input.period.is_some() || matches!(hash(key), Hash::Modulo))
        }) {
            checks.extend(check(
                (input.span, input.span),
                quote!(input_problem(#index)),
            ));
        }
    }
    let salt_width = key
        .salt()
        .and_then(|salt| span(&salt.width))
        .map(|span| (span, span));
    if let Some(tokens) = key
        .bucket
        .as_ref()
        .map(|bucket| ends(&bucket.syntax.ty))
        .or(salt_width)
    {
        checks.extend(check(tokens, quote!(salt_problem())));
    }
    let budget = span(&key.attrs.max_len).unwrap_or_else(|| key.input.ident.span());
    checks.extend(check((budget, budget), quote!(length_problem())));
    checks
}
