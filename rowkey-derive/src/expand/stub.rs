//! Impls for a type that cannot be a key or a field, which keep its users' code from adding errors of its own.

use proc_macro2::TokenStream;
use quote::quote;
use rowkey_syntax::parsed::Errors;
use syn::DeriveInput;

use super::scope::in_own_scope;

pub fn key(input: &DeriveInput, crate_path: &TokenStream, errors: Errors) -> TokenStream {
    let name = &input.ident;
    let (generics, arguments, bounds) = input.generics.split_for_impl();
    let stub = quote! {
        impl #generics __rowkey::RowKey for #name #arguments #bounds {
            type Key<'__k> = __Mistake;
            type Storage = __Mistake;
            type ScanStart = __Mistake;
            type __Hasher = __Mistake;
            type __Ended = __Mistake;
            const __DEFINITION: &'static __data::KeyDefinition = __Mistake::DEFINITION;
            const LAYOUT: &'static __rowkey::Layout = __Mistake::LAYOUT;

            fn scan() -> __Mistake {}
            fn __visit<__V: __rk::FieldVisitor<Self>>(&self, _: &mut __V) -> __Mistake {}
            fn __build<'__k>(_: &mut __rk::Decoder<'__k, __rk::Derived<Self>>) -> __Mistake {}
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
            const KIND: __data::Kind = __Mistake::KIND;
            type Value<'__v> = __Mistake;

            fn shorten<'__r, '__v: '__r>(_: __Mistake) -> __Mistake {}
            fn write<__A: __rk::Sited>(_: __Mistake, _: &mut __rk::PartWriter<'_, '_, Self, __A>) -> __Mistake {}
            fn build<'__k, __A: __rk::Sited>(_: __std::usize, _: &mut __rk::PartReader<'_, '__k, Self, __A>) -> __Mistake {}
            fn skip<__A: __rk::Sited>(_: __std::usize, _: &mut __rk::PartReader<'_, '_, Self, __A>) -> __Mistake {}
        }
    };
    in_own_scope(crate_path, errors, stub)
}
