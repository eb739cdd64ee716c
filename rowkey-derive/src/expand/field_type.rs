//! `#[derive(KeyField)]`: a newtype forwards to its field, and anything else is a composite.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use rowkey_syntax::parsed::{
    Errors, FieldType, ParsedField, ParsedVariant, applied, with_lifetime,
};

use super::data::{self, optional, variant};
use super::scope::{check_at, codec, codec_alias, in_own_scope, number, own_lifetimes};

pub fn field_type(field_type: &FieldType, crate_path: &TokenStream, errors: Errors) -> TokenStream {
    let this = applied(&field_type.input.ident, &own_lifetimes(field_type.input));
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
    let (aliases, checks) = (fields().map(codec_alias), fields().flat_map(checks));
    in_own_scope(crate_path, errors, quote!(#(#aliases)* #(#checks)* #items))
}

/// Refuses the attributes that would be wrong in any key. The rest wait for a key, which gives the format.
fn checks(field: &ParsedField) -> impl Iterator<Item = TokenStream> {
    field.attrs.encodings().map(|(attr, span)| {
        let (part, attr) = (data::field(field), variant(attr));
        check_at(span, quote!(#part.problem(__rk::Attribute::#attr)))
    })
}

fn newtype(field_type: &FieldType, this: &TokenStream, field: &ParsedField) -> TokenStream {
    let [target, value, view] =
        ["static", "__v", "__r"].map(|lifetime| with_lifetime(this, lifetime));
    let (name, member, codec) = (&field_type.input.ident, &field.member, codec(field));
    let inner = quote!(<#codec as __rk::KeyField>);
    let inner_view = quote!(#inner::view(&__view.#member));
    quote! {
        #[automatically_derived]
        impl __rk::KeyField for #target {
            const KIND: __data::Kind = #inner::KIND;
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
            fn encode<__A: __rk::Sited>(__view: Self::View<'_>, __out: &mut __rowkey::codec::Writer<'_>) -> __Result<(), __rowkey::Cause> {
                #inner::encode::<__A>(#inner_view, __out)
            }
            #[inline(always)]
            fn decode<'__k, __A: __rk::Sited>(__input: &mut __rowkey::codec::Reader<'__k>) -> __Result<Self::Value<'__k>, __rowkey::Cause> {
                __Result::Ok(#name { #member: #inner::decode::<__A>(__input)? })
            }
            #[inline(always)]
            fn locate<__A: __rk::Sited>(__view: Self::View<'_>, __edge: __rowkey::codec::Edge, __out: &mut __rowkey::codec::Writer<'_>) -> __Result<__rowkey::codec::Place, __rowkey::Cause> {
                #inner::locate::<__A>(#inner_view, __edge, __out)
            }
            #[inline(always)]
            fn locate_pattern<__A: __rk::Sited>(__pattern: __rk::Pattern<'_>, __edge: __rowkey::codec::Edge, __out: &mut __rowkey::codec::Writer<'_>) -> __Result<__rowkey::codec::Place, __rowkey::Cause> {
                #inner::locate_pattern::<__A>(__pattern, __edge, __out)
            }
            #[inline(always)]
            fn logical(__view: Self::View<'_>) -> __rk::Logical<'_> {
                #inner::logical(#inner_view)
            }
            #[inline(always)]
            fn least_len<__A: __rk::Sited>(__view: Self::View<'_>) -> __std::usize {
                #inner::least_len::<__A>(#inner_view)
            }
            #[inline]
            fn skip<__A: __rk::Sited>(__input: &mut __rowkey::codec::Reader<'_>) -> __Result<(), __rowkey::Cause> {
                #inner::skip::<__A>(__input)
            }
        }
    }
}

fn parts(variant: &ParsedVariant) -> TokenStream {
    let parts = variant.fields.iter().map(data::field);
    quote!(&[#(#parts),*])
}

fn kind(FieldType { variants, .. }: &FieldType) -> TokenStream {
    if let [only @ ParsedVariant { ident: None, .. }] = &variants[..] {
        let parts = parts(only);
        return quote!(__data::Kind::Struct(#parts));
    }
    // A missing tag that was already reported is filled in, so that no key reports it again.
    let only_names =
        (variants.iter()).all(|variant| variant.data.tag.is_none() && variant.data.name.is_some());
    let variants = variants.iter().map(|variant| {
        let (ident, fields, name) = (
            variant.data.ident,
            parts(variant),
            optional(variant.data.name),
        );
        let tag = optional(variant.data.tag.or((!only_names).then_some(0)));
        quote!(__data::Variant { ident: #ident, tag: #tag, name: #name, fields: #fields })
    });
    quote!(__data::Kind::Enum(&[#(#variants),*]))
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
                __parts.label(#at)?;
                #(__parts.part::<#at, #indices, #codecs>(#bindings)?;)*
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
            const KIND: __data::Kind = #kind;
            type Value<'__v> = #value;

            #[inline(always)]
            fn shorten<'__r, '__v: '__r>(__value: &'__r Self::Value<'__v>) -> &'__r Self::Value<'__r> {
                __value
            }
            #[inline(always)]
            fn write<__A: __rk::Sited>(__value: &Self::Value<'_>, __parts: &mut __rk::PartWriter<'_, '_, Self, __A>) -> __Option<()> {
                match __value { #visits }
                __Option::Some(())
            }
            #[inline(always)]
            fn build<'__k, __A: __rk::Sited>(__variant: __std::usize, __parts: &mut __rk::PartReader<'_, '__k, Self, __A>) -> __Result<Self::Value<'__k>, __rowkey::Cause> {
                __Result::Ok(match __variant { #builds })
            }
            #[inline]
            fn skip<__A: __rk::Sited>(__variant: __std::usize, __parts: &mut __rk::PartReader<'_, '_, Self, __A>) -> __Result<(), __rowkey::Cause> {
                match __variant { #skips }
                __Result::Ok(())
            }
        }
    }
}
