//! A field's attributes as core's `Spec`.

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::quote;

use super::number;
use crate::attr::{FieldAttrs, Format, Rendering, Reverse, value};

/// The variant of one of core's enums, from a word such as `floor_mod`.
pub fn variant(word: &str) -> Ident {
    let camel: String = word
        .split('_')
        .map(|part| part[..1].to_uppercase() + &part[1..])
        .collect();
    Ident::new(&camel, Span::call_site())
}

pub fn format(format: Format) -> TokenStream {
    let format = variant(&format!("{format:?}"));
    quote!(__rk::Format::#format)
}

pub fn format_of(attrs: &FieldAttrs, inherited: Format) -> Format {
    match value(&attrs.rendering) {
        None => inherited,
        Some(Rendering::Decimal | Rendering::Hex) => Format::Text,
        Some(Rendering::Binary) => Format::Binary,
        Some(Rendering::JavaBytes) => Format::JavaBytes,
    }
}

/// `place` holds the entries that the field's place in the key gives. Defaults are left out.
pub fn spec(attrs: &FieldAttrs, inherited: Format, place: TokenStream) -> TokenStream {
    let own_format = format_of(attrs, inherited);
    let entries = [
        (own_format != Format::Binary)
            .then(|| format(own_format))
            .map(|format| quote!(format: #format)),
        attrs.rendering.as_ref().map(|_| quote!(own_format: true)),
        value(&attrs.rendering).and_then(|rendering| match rendering {
            Rendering::Decimal => Some(quote!(radix: __rk::Radix::Decimal)),
            Rendering::Hex => Some(quote!(radix: __rk::Radix::Hex)),
            Rendering::Binary | Rendering::JavaBytes => None,
        }),
        attrs.desc.as_ref().map(|_| quote!(desc: true)),
        value(&attrs.reverse).map(|reverse| match reverse {
            Reverse::Value => quote!(reverse: __rk::Reverse::Value),
            Reverse::Bits => quote!(reverse: __rk::Reverse::Bits),
            Reverse::Domain => quote!(reverse: __rk::Reverse::Domain),
            Reverse::Timestamp(base) => quote!(reverse: __rk::Reverse::Timestamp { base: #base }),
        }),
        value(&attrs.width).map(|width| quote!(width: __rk::Some(#width))),
        value(&attrs.pad).map(|pad| quote!(pad: __rk::Some(#pad))),
        attrs.unpadded.as_ref().map(|_| quote!(unpadded: true)),
        attrs.raw.as_ref().map(|_| quote!(raw: true)),
        value(&attrs.unit)
            .map(|unit| variant(unit))
            .map(|unit| quote!(unit: __rk::Some(__rk::Unit::#unit))),
        value(&attrs.floor)
            .map(|floor| variant(floor))
            .map(|floor| quote!(floor: __rk::Some(__rk::Period::#floor))),
        value(&attrs.utc_offset).map(|seconds| quote!(utc_offset: __rk::Some(#seconds))),
        value(&attrs.date).map(|date| {
            let (pattern, template) = (
                &date.pattern,
                Literal::byte_string(date.template.as_bytes()),
            );
            let (offsets, precision) = (
                date.offsets.iter().copied().map(number),
                variant(date.precision),
            );
            quote! {
                date: __rk::Some(__rk::DateFormat {
                    pattern: #pattern,
                    template: #template,
                    offsets: &[#(#offsets),*],
                    precision: __rk::Period::#precision,
                })
            }
        }),
    ];
    let entries = entries.into_iter().flatten();
    quote!(__rk::Spec { #(#entries,)* #place ..__rk::Spec::PLAIN })
}
