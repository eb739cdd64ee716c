//! Impls for a type that cannot be a key or a field, which keep its users' code from adding errors of its own.

use proc_macro2::TokenStream;
use quote::quote;
use syn::DeriveInput;

use super::in_own_scope;
use crate::errors::Errors;

pub fn key(input: &DeriveInput, crate_path: &TokenStream, errors: Errors) -> TokenStream {
    let name = &input.ident;
    let (generics, arguments, bounds) = input.generics.split_for_impl();
    let stub = quote! {
        impl #generics __rk::RowKey for #name #arguments #bounds {
            type Key<'__k> = __Mistake;
            type Storage = __Mistake;
            type ScanStart = __Mistake;
            type Hasher = __Mistake;
            const LAYOUT: &'static __rk::Layout = __Mistake::LAYOUT;

            fn scan() -> __Mistake {}
            fn __visit<__V: __rk::FieldVisitor<Self>>(&self, _: &mut __V) -> __Mistake {}
            fn __build<'__k>(_: &mut __rk::Decoder<'__k, Self>) -> __Mistake {}
        }
    };
    in_own_scope(crate_path, errors, stub)
}

pub fn field_type(input: &DeriveInput, crate_path: &TokenStream, errors: Errors) -> TokenStream {
    let name = &input.ident;
    let (generics, arguments, bounds) = input.generics.split_for_impl();
    let bounds = bounds.into_iter().flat_map(|bounds| &bounds.predicates);
    let stub = quote! {
        impl #generics __rk::Composite for #name #arguments where Self: 'static, #(#bounds),* {
            const KIND: __rk::Kind = __Mistake::KIND;
            type Value<'__v> = __Mistake;

            fn shorten<'__r, '__v: '__r>(_: __Mistake) -> __Mistake {}
            fn visit<__V: __rk::PartVisitor>(_: __Mistake, _: &mut __V) -> __Mistake {}
            fn build<'__k, __A: __rk::Attrs>(_: __rk::usize, _: &mut __rk::Parts<'_, '__k, Self, __A>) -> __Mistake {}
            fn skip<__A: __rk::Attrs>(_: __rk::usize, _: &mut __rk::Parts<'_, '_, Self, __A>) -> __Mistake {}
        }
    };
    in_own_scope(crate_path, errors, stub)
}
