//! Turns the model into calls to core. Nothing here can fail.
//!
//! All of it lands in an anonymous constant, where `__rk` is core's `__private` module.

pub mod docs;
mod field_type;
mod key;
mod layout;
mod record;
mod scan;
mod spec;
pub mod stub;

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

pub use field_type::field_type;
pub use key::key;

use crate::attr::value;
use crate::errors::Errors;
use crate::model::Field;
use crate::types::{ends, with_lifetime};

fn in_own_scope(crate_path: &TokenStream, errors: Errors, items: TokenStream) -> TokenStream {
    let errors = errors.into_items();
    quote! {
        const _: () = {
            use #crate_path::__private as __rk;
            #errors
            #items
        };
    }
}

/// The type that implements core's `Field` for `field`.
fn codec(field: &Field) -> TokenStream {
    field.alias.to_token_stream()
}

/// Defines the name that [`codec`] gives.
fn codec_alias(field: &Field, crate_path: &TokenStream) -> TokenStream {
    let ty = with_lifetime(&field.syntax.ty, "static");
    match value(&field.attrs.with) {
        Some(codec) => alias(
            field,
            quote!(__rk::With<#codec, #ty>),
            quote!(<#codec as #crate_path::Codec<#ty>>::FORM),
        ),
        None if field.is_sound && field.common.is_some() => {
            let alias = &field.alias;
            quote!(type #alias = #ty;)
        }
        None => alias(field, &ty, quote!(<#ty as __rk::Field>::KIND)),
    }
}

/// Names `ty`, by way of an array whose length needs `proof`. If that fails to compile, rustc reports it
/// once and takes the name for a mistake, where it would otherwise report each use of the type.
fn alias(field: &Field, ty: impl ToTokens, proof: TokenStream) -> TokenStream {
    let alias = &field.alias;
    if !field.is_sound {
        return quote!(type #alias = __Mistake;);
    }
    quote!(type #alias = <[#ty; { let _ = &#proof; 0 }] as ::core::iter::IntoIterator>::Item;)
}

/// A free constant fails under `cargo check` too, and its error underlines `tokens`.
fn check(tokens: impl ToTokens, problem: TokenStream) -> TokenStream {
    let (first, last) = ends(tokens);
    let arguments = quote_spanned!(last=> (#problem));
    quote_spanned!(first=> const _: () = __rk::refuse #arguments;)
}

/// As [`check`], for one token.
fn check_at(span: proc_macro2::Span, problem: TokenStream) -> TokenStream {
    check(quote_spanned!(span=> _), problem)
}

fn number(index: usize) -> Literal {
    Literal::usize_unsuffixed(index)
}

fn optional(value: Option<impl quote::ToTokens>) -> TokenStream {
    value.map_or_else(|| quote!(__rk::None), |value| quote!(__rk::Some(#value)))
}
