//! The derive macros behind `rowkey`. Depend on that crate.
//!
//! Attributes become a model, the model is validated, and expansion emits calls into `rowkey-core`.
//! The macros see only spelling, so every question about a type is left to a bound or a constant.

mod attr;
mod errors;
mod expand;
mod model;
mod types;
mod valid;

use proc_macro::TokenStream;
use syn::{DeriveInput, parse_macro_input};

use crate::errors::Errors;

/// Makes a struct a row key, with `encode`, `decode`, scans and split points.
#[proc_macro_derive(RowKey, attributes(rowkey))]
pub fn derive_row_key(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    let mut errors = Errors::default();
    let attrs = attr::StructAttrs::parse(&input.attrs, &mut errors);
    // Even wrong input gets an impl, so that one mistake is one error.
    let expansion = match model::Key::new(&input, &attrs, &mut errors) {
        Some(mut key) => {
            valid::key(&mut key, &mut errors);
            expand::key(&key)
        }
        None => expand::stub_key(&input, &attrs),
    };
    errors.ahead_of(expansion).into()
}

/// Makes a newtype, a struct or an enum usable as a field of a row key.
#[proc_macro_derive(KeyField, attributes(rowkey))]
pub fn derive_key_field(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    let mut errors = Errors::default();
    let expansion = model::FieldType::new(&input, &mut errors).map(|mut field_type| {
        valid::field_type(&mut field_type, &mut errors);
        expand::field_type(&field_type)
    });
    errors.ahead_of(expansion.unwrap_or_default()).into()
}
