//! The `RowKey` impl, and the struct's own `to_array` and `read_<field>`.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};

use super::layout::{hash, hasher, layout};
use super::{alias, codec, codec_alias, docs, in_own_scope, number, record, scan};
use crate::attr::{Hash, value};
use crate::errors::Errors;
use crate::model::{Common, Key, lifetimes};
use crate::types::{applied, ends, with_lifetime};

pub fn key(key: &Key, errors: Errors) -> TokenStream {
    let own_name = &key.input.ident;
    let record = value(&key.attrs.key).map(|name| record::KeyStruct::new(key, name));
    let own_type = applied(own_name, &lifetimes(key.input));
    let (key_name, key_type) = record
        .as_ref()
        .map_or((own_name, own_type.clone()), |record| {
            (record.name, record.applied())
        });
    let layout = layout(key, key_name, &with_lifetime(&key_type, "static"));
    let stages = scan::stages(key);
    let (generics, _, bounds) = key.input.generics.split_for_impl();
    let own_impls = impls(
        key,
        &quote!(#generics),
        &quote!(#own_type #bounds),
        &key_type,
    );
    let key_impls = record.as_ref().map(|record| {
        let (impls, companions) = (
            impls(key, &record.generics(), &key_type, &key_type),
            record.impls(),
        );
        quote!(#impls #companions)
    });
    let bucket_alias = key.bucket.as_ref().map(|bucket| {
        let ty = &bucket.syntax.ty;
        alias(bucket, ty, quote!(<#ty as __rk::BucketField>::COUNT))
    });
    let crate_path = key.attrs.crate_path();
    let aliases = key
        .fields
        .iter()
        .map(|field| codec_alias(field, &crate_path))
        .chain(bucket_alias);
    let scope = in_own_scope(
        &crate_path,
        errors,
        quote!(#(#aliases)* #layout #stages #own_impls #key_impls),
    );
    let definition = record.map(|record| record.definition());
    quote!(#definition #scope)
}

fn impls(
    key: &Key,
    generics: &TokenStream,
    target: &TokenStream,
    key_type: &TokenStream,
) -> TokenStream {
    let decoded = with_lifetime(key_type, "__k");
    let constructor = value(&key.attrs.key).unwrap_or(&key.input.ident);
    let indices: Vec<_> = (0..key.fields.len()).map(number).collect();
    let members: Vec<_> = key.fields.iter().map(|field| &field.member).collect();
    let codecs: Vec<_> = key.fields.iter().map(codec).collect();
    let bucket: Vec<_> = key.bucket.iter().map(|bucket| &bucket.member).collect();
    let bucket_type: Vec<_> = key.bucket.iter().map(codec).collect();
    let (stage, hasher, custom) = (scan::stage_name(key), hasher(key), custom_hash(key));
    let state = scan::state(key, 0);
    let storage = match is_unbounded(key) {
        true => quote!(__rk::Spill),
        false => quote!(
            <__rk::Room<{ __LAYOUT.max_len() }, { __LAYOUT.is_inline() }> as __rk::Choose>::Storage
        ),
    };
    let (layout_doc, scan_doc, own_methods) =
        (docs::layout(key), docs::scan(key), own_methods(key));
    quote! {
        #[automatically_derived]
        impl #generics __rk::RowKey for #target {
            type Key<'__k> = #decoded;
            type Storage = #storage;
            type ScanStart = #stage<Self, 0, #state>;
            type Hasher = #hasher;
            const LAYOUT: &'static __rk::Layout = __LAYOUT;

            #[doc = #scan_doc]
            #[inline(always)]
            fn scan() -> Self::ScanStart {
                #stage(__rk::Stage::__start())
            }

            #[inline(always)]
            fn __visit<__V: __rk::FieldVisitor<Self>>(&self, __visitor: &mut __V) -> __rk::bool {
                #(__V::field::<#indices, #codecs>(__visitor, &self.#members))&&*
            }

            #[inline(always)]
            fn __build<'__k>(__fields: &mut __rk::Decoder<'__k, Self>) -> __rk::Option<#decoded> {
                __rk::Some(#constructor { #(#bucket: __fields.bucket::<#bucket_type>(),)* #(#members: __rk::Decoder::field::<#indices, #codecs>(__fields)?),* })
            }

            #(
                #[inline(always)]
                fn __bucket(&self) -> __rk::u32 {
                    <#bucket_type as __rk::BucketField>::number(&self.#bucket)
                }
            )*

            #custom
        }

        #[doc = #layout_doc]
        impl #generics #target {
            #own_methods
        }
    }
}

/// Whether spelling alone shows that keys can be of any length, which saves asking the layout.
fn is_unbounded(key: &Key) -> bool {
    key.attrs.max_len.is_none()
        && key
            .fields
            .iter()
            .any(|field| key.plain(field) == Some(Common::String))
}

fn own_methods(key: &Key) -> TokenStream {
    let (len, is_infallible) = match is_unbounded(key) {
        true => (quote!(0), quote!(false)),
        false => (
            quote!(__LAYOUT.min_len()),
            quote!({ __LAYOUT.is_infallible() }),
        ),
    };
    let calls = key.fields.iter().enumerate().map(|(index, field)| {
        let (index, codec) = (number(index), codec(field));
        quote!(read_field::<Self, #index, #codec>)
    });
    let calls = key
        .bucket
        .iter()
        .map(codec)
        .map(|bucket| quote!(read_bucket::<Self, #bucket>))
        .chain(calls);
    let readers = key.all_fields().zip(calls).map(|(field, call)| {
        let (name, ty) = (format_ident!("read_{}", field.name()), with_lifetime(&field.syntax.ty, "__k"));
        let doc = format!("Reads `{}` from an encoded key, without decoding the other fields or checking the salt.", field.name());
        quote! {
            #[doc = #doc]
            #[inline]
            pub fn #name<'__k>(__key: &'__k [__rk::u8]) -> __rk::Result<#ty, __rk::DecodeError> {
                __rk::#call(__key)
            }
        }
    });
    quote! {
        #(#readers)*

        /// The key as an array. It can be called only if the width is fixed and every value encodes.
        #[inline]
        #[must_use]
        pub fn to_array(&self) -> [__rk::u8; #len]
        where
            for<'__never> __rk::Flag<#is_infallible>: __rk::Infallible,
        {
            __rk::to_array(self)
        }
    }
}

/// Nests one closure for each input, since each may live only as long as its closure runs.
fn custom_hash(key: &Key) -> Option<TokenStream> {
    let (Hash::Custom(path), true) = (hash(key), key.salt_is_sound) else {
        return None;
    };
    let inputs: Vec<_> = key
        .fields
        .iter()
        .enumerate()
        .filter_map(|(index, field)| Some((index, field, key.input(field)?)))
        .collect();
    let span = ends(path).0;
    let names: Vec<_> = inputs
        .iter()
        .map(|(index, ..)| format_ident!("__input{index}", span = span))
        .collect();
    let whole = inputs
        .is_empty()
        .then(|| quote!(__rk::whole_input::<Self>(__key)));
    let (result, ok) = (quote!(__rk::u32), quote!(__rk::Ok));
    let call = quote_spanned!(span=> {
        let __hash: #result = #path(#(#names),* #whole);
        #ok(__hash)
    });
    let body = inputs.iter().zip(&names).rev().fold(call, |inner, ((index, field, input), name)| {
        let (index, codec, member) = (number(*index), codec(field), &field.member);
        match input.period {
            Some(_) => quote!({
                let #name = __rk::period_input::<Self, #index, #codec>(__key, __period)?;
                #inner
            }),
            None => quote!({
                let __known = __value.map(|__value| <#codec as __rk::Field>::view(&__value.#member));
                __rk::lend_input::<Self, #index, #codec>(__known, __key, |#name| #inner)
            }),
        }
    });
    Some(quote! {
        #[inline]
        fn __custom(__value: __rk::Option<&Self>, __key: &[__rk::u8], __period: __rk::Option<__rk::u64>) -> __rk::Result<__rk::u32, __rk::Cause> {
            #body
        }
    })
}
