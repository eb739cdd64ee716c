//! Turns the model into calls to core. Nothing here can fail.
//!
//! All of it lands in an anonymous constant, where `__rk` is core's `__private` module.

mod docs;
mod field_type;
mod key;
mod layout;
mod record;
mod scan;
mod spec;

use proc_macro2::{Literal, TokenStream};
use quote::quote;
use syn::DeriveInput;

pub use field_type::field_type;
pub use key::key;

use crate::attr::{StructAttrs, value};
use crate::model::Field;
use crate::types::with_lifetime;

fn in_own_scope(crate_path: &TokenStream, items: TokenStream) -> TokenStream {
    quote! {
        const _: () = {
            use #crate_path::__private as __rk;
            #items
        };
    }
}

/// The type that implements core's `Field` for `field`.
fn codec(field: &Field) -> TokenStream {
    let ty = with_lifetime(&field.syntax.ty, "static");
    match value(&field.attrs.with) {
        Some(codec) => quote::quote_spanned!(crate::types::ends(codec).0=> __rk::With<#codec, #ty>),
        None => ty,
    }
}

fn number(index: usize) -> Literal {
    Literal::usize_unsuffixed(index)
}

fn optional(value: Option<impl quote::ToTokens>) -> TokenStream {
    value.map_or_else(|| quote!(__rk::None), |value| quote!(__rk::Some(#value)))
}

/// An impl for a type that cannot be a key, which keeps its users' code from adding errors of its own.
pub fn stub_key(input: &DeriveInput, attrs: &StructAttrs) -> TokenStream {
    let name = &input.ident;
    let (generics, arguments, bounds) = input.generics.split_for_impl();
    let stub = quote! {
        impl #generics __rk::RowKey for #name #arguments #bounds {
            type Key<'__k> = Self;
            type Storage = __rk::Spill;
            type ScanStart = __rk::Scan<Self>;
            type Hasher = __rk::NoHash;
            const LAYOUT: &'static __rk::Layout = ::core::unreachable!();

            fn scan() -> Self::ScanStart {
                ::core::unreachable!()
            }
            fn __visit<__V: __rk::FieldVisitor<Self>>(&self, _: &mut __V) -> __rk::Result<(), __rk::EncodeError> {
                ::core::unreachable!()
            }
            fn __build<'__k>(_: &mut __rk::Decoder<'__k, Self>) -> __rk::Result<Self::Key<'__k>, __rk::DecodeError> {
                ::core::unreachable!()
            }
        }
    };
    in_own_scope(&attrs.crate_path(), stub)
}
