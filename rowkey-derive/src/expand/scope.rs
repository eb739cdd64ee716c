//! The anonymous constant that all generated items land in, and the names that it gives them.

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use rowkey_syntax::parsed::{Errors, ParsedField, ends, with_lifetime};
use syn::{DeriveInput, Lifetime};

use super::common::Common;

pub fn in_own_scope(crate_path: &TokenStream, errors: Errors, items: TokenStream) -> TokenStream {
    let errors = errors.into_items();
    quote! {
        const _: () = {
            use ::core::{option::Option as __Option, primitive as __std, result::Result as __Result};
            use #crate_path as __rowkey;
            use __rowkey::{__private as __rk, layout as __data};
            #errors
            #items
        };
    }
}

/// The name of the type that implements core's `KeyField` for `field`.
pub fn codec(field: &ParsedField) -> Ident {
    format_ident!("__Field{}x{}", field.declared_at.0, field.declared_at.1)
}

/// Defines the name that [`codec`] gives.
pub fn codec_alias(field: &ParsedField) -> TokenStream {
    let (name, ty) = (codec(field), with_lifetime(&field.syntax.ty, "static"));
    match &field.attrs.with {
        Some(codec) => alias(
            field,
            quote!(__rk::With<#codec, #ty>),
            quote!(<#codec as __rowkey::Codec<#ty>>::FORM),
        ),
        None if Common::of(field).is_some() => quote!(type #name = #ty;),
        None => alias(field, &ty, quote!(<#ty as __rk::KeyField>::KIND)),
    }
}

/// Names `ty`, by way of an array whose length needs `proof`. If that fails to compile, rustc reports it
/// once and takes the name for a mistake, where it would otherwise report each use of the type.
pub fn alias(field: &ParsedField, ty: impl ToTokens, proof: TokenStream) -> TokenStream {
    let name = codec(field);
    match field.is_sound {
        true => {
            quote!(type #name = <[#ty; { let _ = &#proof; 0 }] as ::core::iter::IntoIterator>::Item;)
        }
        false => quote!(type #name = __Mistake;),
    }
}

/// A free constant fails under `cargo check` too, and its error underlines `tokens`.
pub fn check(tokens: impl ToTokens, problem: TokenStream) -> TokenStream {
    let (first, last) = ends(tokens);
    let arguments = quote_spanned!(last=> (#problem));
    quote_spanned!(first=> const _: () = __rk::refuse #arguments;)
}

/// As [`check`], for one token.
pub fn check_at(span: Span, problem: TokenStream) -> TokenStream {
    check(quote_spanned!(span=> _), problem)
}

pub fn number(index: usize) -> Literal {
    Literal::usize_unsuffixed(index)
}

pub fn own_lifetimes(input: &DeriveInput) -> Vec<&Lifetime> {
    (input.generics.lifetimes())
        .map(|parameter| &parameter.lifetime)
        .collect()
}
