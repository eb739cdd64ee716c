//! `#[derive(KeyField)]`: a newtype forwards to its field, and anything else is a composite.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::ext::IdentExt;

use super::spec::{spec, variant};
use super::{check_at, codec, codec_alias, in_own_scope, number, optional};
use crate::attr::{Format, value};
use crate::errors::Errors;
use crate::model::{Field, FieldType, Variant, lifetimes};
use crate::types::{applied, with_lifetime};

pub fn field_type(field_type: &FieldType, crate_path: &TokenStream, errors: Errors) -> TokenStream {
    let this = applied(&field_type.input.ident, &lifetimes(field_type.input));
    let items = match field_type.transparent() {
        Some(field) => newtype(field_type, &this, field),
        None => composite(field_type, &this),
    };
    let fields = || {
        field_type
            .variants
            .iter()
            .flat_map(|variant| &variant.fields)
    };
    let (aliases, checks) = (
        fields().map(|field| codec_alias(field, crate_path)),
        fields().flat_map(checks),
    );
    in_own_scope(crate_path, errors, quote!(#(#aliases)* #(#checks)* #items))
}

/// Refuses the attributes that would be wrong in any key. The rest wait for a key, which gives the format.
fn checks(field: &Field) -> impl Iterator<Item = TokenStream> {
    field.attrs.encodings().map(|(attr, span)| {
        let (part, attr) = (part(field), variant(attr));
        check_at(span, quote!(#part.problem(__rk::Attr::#attr)))
    })
}

fn newtype(field_type: &FieldType, this: &TokenStream, field: &Field) -> TokenStream {
    let [target, value, view] =
        ["static", "__v", "__r"].map(|lifetime| with_lifetime(this, lifetime));
    let (name, member, codec) = (&field_type.input.ident, &field.member, codec(field));
    let inner = quote!(<#codec as __rk::Field>);
    let inner_view = quote!(#inner::view(&__view.#member));
    quote! {
        #[automatically_derived]
        impl __rk::Field for #target {
            const KIND: __rk::Kind = #inner::KIND;
            type Value<'__v> = #value;
            type Arg<'__v> = #value;
            type View<'__r> = &'__r #view;

            #[inline(always)]
            fn view<'__r, '__v: '__r>(__value: &'__r Self::Value<'__v>) -> Self::View<'__r> {
                __value
            }
            #[inline(always)]
            fn view_arg<'__r, '__v: '__r>(__value: &'__r Self::Arg<'__v>) -> Self::View<'__r> {
                __value
            }
            #[inline(always)]
            fn encode<__A: __rk::Attrs>(__view: Self::View<'_>, __out: &mut __rk::Writer<'_>) -> __rk::Result<(), __rk::Cause> {
                #inner::encode::<__A>(#inner_view, __out)
            }
            #[inline(always)]
            fn decode<'__k, __A: __rk::Attrs>(__input: &mut __rk::Reader<'__k>) -> __rk::Result<Self::Value<'__k>, __rk::Cause> {
                __rk::Ok(#name { #member: #inner::decode::<__A>(__input)? })
            }
            #[inline(always)]
            fn locate<__A: __rk::Attrs>(__view: Self::View<'_>, __edge: __rk::Edge, __out: &mut __rk::Writer<'_>) -> __rk::Result<__rk::Place, __rk::Cause> {
                #inner::locate::<__A>(#inner_view, __edge, __out)
            }
            #[inline(always)]
            fn locate_pattern<__A: __rk::Attrs>(__pattern: __rk::Pattern<'_>, __edge: __rk::Edge, __out: &mut __rk::Writer<'_>) -> __rk::Result<__rk::Place, __rk::Cause> {
                #inner::locate_pattern::<__A>(__pattern, __edge, __out)
            }
            fn show(__view: Self::View<'_>, __out: &mut __rk::String) -> ::core::fmt::Result {
                #inner::show(#inner_view, __out)
            }
            #[inline(always)]
            fn logical(__view: Self::View<'_>) -> __rk::Logical<'_> {
                #inner::logical(#inner_view)
            }
            #[inline(always)]
            fn least_len<__A: __rk::Attrs>(__view: Self::View<'_>) -> __rk::usize {
                #inner::least_len::<__A>(#inner_view)
            }
            #[inline]
            fn skip<__A: __rk::Attrs>(__input: &mut __rk::Reader<'_>) -> __rk::Result<(), __rk::Cause> {
                #inner::skip::<__A>(__input)
            }
        }
    }
}

fn part(field: &Field) -> TokenStream {
    let (name, codec) = (field.name(), codec(field));
    let spec = spec(&field.attrs, Format::Binary, quote!());
    quote!(__rk::Part { name: #name, kind: <#codec as __rk::Field>::KIND, spec: #spec })
}

fn parts(variant: &Variant) -> TokenStream {
    let parts = variant.fields.iter().map(part);
    quote!(&[#(#parts),*])
}

fn kind(field_type: &FieldType) -> TokenStream {
    if let [only @ Variant { ident: None, .. }] = &field_type.variants[..] {
        let parts = parts(only);
        return quote!(__rk::Kind::Struct(#parts));
    }
    let variants = field_type.variants.iter().map(|variant| {
        let (ident, parts, name) = (
            variant.ident.map(|ident| ident.unraw().to_string()),
            parts(variant),
            optional(value(&variant.attrs.name)),
        );
        // A missing tag that was already reported is filled in, so that no key reports it again.
        let only_names = field_type
            .variants
            .iter()
            .all(|variant| variant.attrs.tag.is_none() && variant.attrs.name.is_some());
        let tag = optional(value(&variant.attrs.tag).or((!only_names).then_some(&0)));
        quote!(__rk::Variant { ident: #ident, tag: #tag, name: #name, parts: #parts })
    });
    quote!(__rk::Kind::Enum(&[#(#variants),*]))
}

fn composite(field_type: &FieldType, this: &TokenStream) -> TokenStream {
    let [target, value] = ["static", "__v"].map(|lifetime| with_lifetime(this, lifetime));
    let (name, kind) = (&field_type.input.ident, kind(field_type));
    let [mut visits, mut builds, mut skips] = [(); 3].map(|()| TokenStream::new());
    for (index, variant) in field_type.variants.iter().enumerate() {
        let (at, ident) = (number(index), variant.ident.into_iter());
        let path = quote!(#name #(::#ident)*);
        let indices: Vec<_> = (0..variant.fields.len()).map(number).collect();
        let bindings: Vec<_> = (0..variant.fields.len())
            .map(|index| format_ident!("__part{index}"))
            .collect();
        let members: Vec<_> = variant.fields.iter().map(|field| &field.member).collect();
        let codecs: Vec<_> = variant.fields.iter().map(codec).collect();
        visits.extend(quote! {
            #path { #(#members: #bindings),* } => {
                __rk::PartVisitor::variant(__visitor, #at)?;
                #(__rk::PartVisitor::part::<#at, #indices, #codecs>(__visitor, <#codecs as __rk::Field>::view(#bindings))?;)*
            }
        });
        let pattern = if index + 1 == field_type.variants.len() {
            quote!(_)
        } else {
            quote!(#at)
        };
        skips.extend(quote!(#pattern => { #(__parts.skip::<#at, #indices, #codecs>()?;)* }));
        builds.extend(
            quote!(#pattern => #path { #(#members: __parts.part::<#at, #indices, #codecs>()?),* },),
        );
    }
    quote! {
        #[automatically_derived]
        impl __rk::Composite for #target {
            const KIND: __rk::Kind = #kind;
            type Value<'__v> = #value;

            #[inline(always)]
            fn shorten<'__r, '__v: '__r>(__value: &'__r Self::Value<'__v>) -> &'__r Self::Value<'__r> {
                __value
            }
            #[inline(always)]
            fn visit<__V: __rk::PartVisitor>(__value: &Self::Value<'_>, __visitor: &mut __V) -> __rk::Result<(), __V::Stop> {
                match __value { #visits }
                __rk::Ok(())
            }
            #[inline(always)]
            fn build<'__k, __A: __rk::Attrs>(__variant: __rk::usize, __parts: &mut __rk::Parts<'_, '__k, Self, __A>) -> __rk::Result<Self::Value<'__k>, __rk::Cause> {
                __rk::Ok(match __variant { #builds })
            }
            #[inline]
            fn skip<__A: __rk::Attrs>(__variant: __rk::usize, __parts: &mut __rk::Parts<'_, '_, Self, __A>) -> __rk::Result<(), __rk::Cause> {
                match __variant { #skips }
                __rk::Ok(())
            }
        }
    }
}
