//! The type that `scan()` returns, with its methods for each field.
//!
//! A method exists at every stage, behind a bound, so that calling it out of turn gives advice. Only
//! one whose name is also another's is confined to its own stage.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::Member;

use super::spec::format_of;
use super::{codec, number};
use crate::attr::{Format, Reverse};
use crate::model::{Common, Field, Key};

/// What a stage reaches through `Deref` or the prelude.
const TAKEN: &[&str] = &[
    "ranges",
    "contains",
    "backwards",
    "is_backwards",
    "resume_after",
    "buckets",
    "key",
    "merge",
    "try_merge",
    "merger",
    "clone",
    "into",
];

pub fn stage_name(key: &Key) -> Ident {
    format_ident!("{}ScanStage", key.input.ident, span = Span::call_site())
}

/// The name of the field's equality method, and the stem of its others.
pub fn stem(field: &Field) -> String {
    match field.member {
        Member::Named(_) => field.name(),
        Member::Unnamed(_) => format!("field_{}", field.name()),
    }
}

struct Method {
    name: String,
    field: usize,
    /// From the generic parameters to the return type.
    signature: TokenStream,
    bound: TokenStream,
    body: TokenStream,
}

fn methods(key: &Key, index: usize) -> Vec<Method> {
    let (field, stage) = (&key.fields[index], stage_name(key));
    let (at, next, state, codec, can) = (
        number(index),
        number(index + 1),
        state(key, index + 1),
        codec(field),
        format_ident!("__Can{index}"),
    );
    let common = common(key, index);
    let (lifetime, arg) = match field.common {
        Some(Common::Scalar) => (quote!(), codec.clone()),
        Some(Common::String) => (quote!(<'__q>), quote!(&'__q __rk::str)),
        None => (quote!(<'__q>), quote!(<#codec as __rk::Field>::Arg<'__q>)),
    };
    let method = |suffix: &str, signature, bound, body| Method {
        name: stem(field) + suffix,
        field: index,
        signature,
        bound,
        body,
    };
    let pin = |suffix, argument: TokenStream, call: TokenStream| {
        let signature = quote!(#lifetime(self, __value: #argument) -> #stage<__K, #next, #state>);
        method(
            suffix,
            signature,
            quote!(),
            quote!(#stage(__rk::Stage::#call::<#at, #codec, #state>(self.0, __value))),
        )
    };
    let finish = |suffix,
                  query: TokenStream,
                  parameters: TokenStream,
                  call: TokenStream,
                  argument: TokenStream| {
        let bound = if common.is_some() {
            quote!()
        } else {
            quote!(for<'__never> #can: __rk::#query + __rk::IsScan)
        };
        method(
            suffix,
            quote!(#parameters -> __rk::Scan<__K>),
            bound,
            quote!(__rk::Stage::#call::<#at, #codec>(self.0, #argument)),
        )
    };
    let affix = |suffix, query| {
        let parameters = quote!((self, __affix: impl ::core::convert::AsRef<[__rk::u8]>));
        finish(suffix, query, parameters, quote!(__affix), quote!(__affix))
    };
    let mut methods = vec![
        pin("", quote!(impl __rk::Argument<#arg>), quote!(__equals)),
        pin(
            "_any_of",
            quote!(impl ::core::iter::IntoIterator<Item: __rk::Argument<#arg>>),
            quote!(__any_of),
        ),
        finish(
            "_in",
            quote!(Ordered),
            quote!(#lifetime(self, __range: impl ::core::ops::RangeBounds<#arg>)),
            quote!(__in),
            quote!(__range),
        ),
    ];
    if field.common != Some(Common::Scalar) {
        methods.push(affix("_starts_with", quote!(Prefixes)));
    }
    if field.attrs.reverses(Reverse::Value) {
        methods.push(affix("_ends_with", quote!(Suffixes)));
    }
    if field.attrs.reverses(Reverse::Domain) {
        methods.push(finish(
            "_under",
            quote!(Domains),
            quote!((self, __domain: &__rk::str)),
            quote!(__under),
            quote!(__domain),
        ));
    }
    methods
}

/// Only an MD5 prefix or a `java_bytes` string can leave a stage unfinished, so only those ask the layout.
fn can_be_unfinished(key: &Key) -> bool {
    let is_java = |field: &Field| format_of(&field.attrs, key.attrs.format()) == Format::JavaBytes;
    key.salt().is_some_and(|salt| salt.md5_prefix.is_some()) || key.fields.iter().any(is_java)
}

/// A field whose scan methods need no bound.
fn common(key: &Key, index: usize) -> Option<Common> {
    key.plain(&key.fields[index])
        .filter(|_| !can_be_unfinished(key))
}

pub fn state(key: &Key, pinned: usize) -> TokenStream {
    if can_be_unfinished(key) {
        return quote!({ __LAYOUT.state(#pinned) });
    }
    // As literals, `state::KEY` and `state::SCAN` cost the compiler nothing to evaluate.
    if pinned == key.fields.len() {
        quote!(2)
    } else {
        quote!(1)
    }
}

fn method_ident(name: &str) -> Ident {
    // No keyword has an underscore, and parsing is slow.
    let is_keyword = !name.contains('_')
        && (name == "gen"
            || syn::parse2::<Ident>(Ident::new(name, Span::call_site()).into_token_stream())
                .is_err());
    if is_keyword {
        Ident::new_raw(name, Span::call_site())
    } else {
        Ident::new(name, Span::call_site())
    }
}

pub fn stages(key: &Key) -> TokenStream {
    let (vis, stage) = (&key.input.vis, stage_name(key));
    let all: Vec<_> = (0..key.fields.len())
        .flat_map(|index| methods(key, index))
        .collect();
    let (mut anywhere, mut confined) = (TokenStream::new(), TokenStream::new());
    for Method {
        name,
        field,
        signature,
        bound,
        body,
    } in &all
    {
        let (ident, at) = (method_ident(name), number(*field));
        let method = |in_turn| {
            quote! {
                #[inline(always)]
                pub fn #ident #signature where #in_turn #bound { #body }
            }
        };
        if TAKEN.contains(&name.as_str())
            || all
                .iter()
                .any(|other| other.name == *name && other.field != *field)
        {
            let method = method(quote!());
            confined.extend(quote!(impl<__K: __rk::RowKey, const __S: __rk::u8> #stage<__K, #at, __S> { #method }));
        } else {
            anywhere.extend(method(quote!(__K: __rk::state::InTurn<__I, #at>,)));
        }
    }
    let abilities = (0..key.fields.len())
        .filter(|index| common(key, *index).is_none())
        .map(|index| {
            let can = format_ident!("__Can{index}");
            quote!(type #can = __rk::Can<{ __LAYOUT.ability(#index) }>;)
        });
    let generics = quote!(<__K: __rk::RowKey, const __I: __rk::usize, const __S: __rk::u8>);
    let this = quote!(#stage<__K, __I, __S>);
    quote! {
        #(#abilities)*

        #[must_use = "a scan reads nothing by itself; hand its ranges to a store"]
        #vis struct #stage #generics(__rk::Stage<__K, __S>);

        impl #generics #this {
            #anywhere
        }

        #confined

        impl #generics ::core::ops::Deref for #this {
            type Target = __rk::Stage<__K, __S>;

            #[inline(always)]
            fn deref(&self) -> &Self::Target {
                &self.0
            }
        }

        #[automatically_derived]
        impl #generics ::core::clone::Clone for #this {
            #[inline]
            fn clone(&self) -> Self {
                Self(::core::clone::Clone::clone(&self.0))
            }
        }

        impl #generics ::core::convert::From<#this> for __rk::Scan<__K>
        where
            __rk::Stage<__K, __S>: __rk::IsScan,
        {
            #[inline(always)]
            fn from(__stage: #this) -> Self {
                __rk::Stage::__into_scan(__stage.0)
            }
        }
    }
}
