//! Writes core's plain data as the expressions that build it. Defaults are left out, to keep them short.

use std::fmt::Debug;

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{ToTokens, quote};
use rowkey_core::layout::{FieldOptions, Hash, Reverse, SaltInput};
use rowkey_syntax::parsed::ParsedField;

use super::scope::codec;

/// A variant as `Debug` prints it, which is as Rust spells it if it holds only literals.
pub fn variant(value: impl Debug) -> TokenStream {
    let text = format!("{value:?}");
    // Parsing is a slow call into the compiler.
    match text.contains([' ', '(']) {
        true => text.parse().expect("a variant prints as Rust"),
        false => Ident::new(&text, Span::call_site()).into_token_stream(),
    }
}

pub fn optional(value: Option<impl ToTokens>) -> TokenStream {
    value.map_or_else(
        || quote!(__Option::None),
        |value| quote!(__Option::Some(#value)),
    )
}

pub fn field(field: &ParsedField) -> TokenStream {
    let (name, codec, options) = (field.name(), codec(field), options(&field.attrs.options));
    quote!(__data::Field { name: #name, kind: <#codec as __rk::KeyField>::KIND, options: #options })
}

fn options(options: &FieldOptions) -> TokenStream {
    let mut entries = Vec::new();
    macro_rules! entries {
        ($($flag:ident),*; $($value:ident),*; $($word:ident: $type:ident),*) => {
            $(entries.extend(options.$flag.then(|| quote!($flag: true)));)*
            $(entries.extend(options.$value.map(|value| quote!($value: __Option::Some(#value))));)*
            $(entries.extend(options.$word.map(variant).map(|word| quote!($word: __Option::Some(__data::$type::#word))));)*
        };
    }
    entries!(desc, unpadded, raw; width, pad, date, utc_offset; rendering: Rendering, unit: Unit, floor: Period);
    entries.extend(
        (options.before.map(Literal::byte_string))
            .map(|before| quote!(before: __Option::Some(#before))),
    );
    let reverse = Some(options.reverse).filter(|reverse| *reverse != Reverse::No);
    entries.extend(
        reverse
            .map(variant)
            .map(|reverse| quote!(reverse: __data::Reverse::#reverse)),
    );
    entries.extend(match options.salt {
        SaltInput::No => None,
        SaltInput::Value => Some(quote!(salt: __data::SaltInput::Value)),
        SaltInput::Period(period) => Some(variant(period))
            .map(|period| quote!(salt: __data::SaltInput::Period(__data::Period::#period))),
    });
    match entries.is_empty() {
        true => quote!(__data::FieldOptions::PLAIN),
        false => quote!(__data::FieldOptions { #(#entries,)* ..__data::FieldOptions::PLAIN }),
    }
}

pub fn hash(hash: Hash) -> TokenStream {
    let (name, reduce) = match hash {
        Hash::JavaArray(reduce) => (quote!(JavaArray), Some(variant(reduce))),
        Hash::JavaString(reduce) => (quote!(JavaString), Some(variant(reduce))),
        plain => (variant(plain), None),
    };
    let reduce = reduce.into_iter();
    quote!(__data::Hash::#name #((__data::Reduce::#reduce))*)
}
