//! The derive macros behind `rowkey`. Depend on that crate.
//!
//! Attributes become a model, the model is validated, and expansion emits calls into `rowkey-core`.
//! The macros see only spelling, so every question about a type is left to a bound or a constant.

mod attr;
mod errors;
mod expand;
mod model;
#[cfg(test)]
mod tests;
mod types;
mod valid;

use proc_macro2::{Span, TokenStream};
use syn::{DeriveInput, Result};

use crate::errors::Errors;

/// Makes a struct a row key, with `encode`, `decode`, scans and split points.
#[proc_macro_derive(RowKey, attributes(rowkey))]
pub fn derive_row_key(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    derive(input.into(), row_key).into()
}

/// Makes a newtype, a struct or an enum usable as a field of a row key.
#[proc_macro_derive(KeyField, attributes(rowkey))]
pub fn derive_key_field(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    derive(input.into(), key_field).into()
}

fn derive(input: TokenStream, expand: fn(&DeriveInput) -> TokenStream) -> TokenStream {
    parse(input).map_or_else(syn::Error::into_compile_error, |input| expand(&input))
}

fn parse(tokens: TokenStream) -> Result<DeriveInput> {
    let mut input: DeriveInput = syn::parse2(tokens.clone())?;
    // Much of the expansion lies outside any impl, where `Self` means nothing.
    if let Some(renamed) = types::with_self_named(tokens, &input.ident) {
        input = syn::parse2(renamed)?;
    }
    // With the user's span, lints would offer to elide these from the generated impls.
    for parameter in input.generics.lifetimes_mut() {
        parameter.lifetime.set_span(Span::call_site());
    }
    Ok(input)
}

// Even wrong input gets an impl, so that one mistake is one error.
fn row_key(input: &DeriveInput) -> TokenStream {
    let mut errors = Errors::default();
    let attrs = attr::StructAttrs::parse(&input.attrs, &mut errors);
    let Some(mut key) = model::Key::new(input, &attrs, &mut errors) else {
        return expand::stub::key(input, &attrs.crate_path(), errors);
    };
    valid::key(&mut key, &mut errors);
    expand::key(&key, errors)
}

fn key_field(input: &DeriveInput) -> TokenStream {
    let mut errors = Errors::default();
    let crate_path = attr::crate_path_only(&input.attrs, &mut errors);
    let Some(mut field_type) = model::FieldType::new(input, &mut errors) else {
        return expand::stub::field_type(input, &crate_path, errors);
    };
    valid::field_type(&mut field_type, &mut errors);
    expand::field_type(&field_type, &crate_path, errors)
}
