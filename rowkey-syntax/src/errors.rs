//! Collects mistakes, so that one compilation reports them all.

use std::fmt::Display;

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};

#[derive(Default)]
pub struct Errors(Vec<syn::Error>);

impl Errors {
    pub fn push(&mut self, error: syn::Error) {
        self.0.push(error);
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn at(&mut self, span: Span, message: impl Display) {
        self.push(syn::Error::new(span, message));
    }

    pub fn on(&mut self, tokens: impl ToTokens, message: impl Display) {
        self.push(syn::Error::new_spanned(tokens, message));
    }

    /// Reports `message` if the attribute is there.
    pub fn refuse(&mut self, attribute: Option<Span>, message: impl Display) {
        if let Some(span) = attribute {
            self.at(span, message);
        }
    }

    /// Runs `check`, and also returns whether it found no mistake.
    pub fn watch<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> (T, bool) {
        let before = self.0.len();
        (check(self), self.0.len() == before)
    }

    /// `value` is missing only where a mistake was reported.
    #[cfg(feature = "layouts")]
    pub(crate) fn into_result<T>(self, value: Option<T>) -> syn::Result<T> {
        let combined = self.0.into_iter().reduce(|mut all, next| {
            all.combine(next);
            all
        });
        combined.map_or_else(
            || Ok(value.expect("a type that is refused has an error")),
            Err,
        )
    }

    /// The errors as items. The first also defines `__Mistake`, a type about which rustc says nothing more.
    pub fn into_items(self) -> TokenStream {
        let mut errors = self
            .0
            .into_iter()
            .flatten()
            .map(syn::Error::into_compile_error);
        let first = errors.next().into_iter();
        quote!(#(type __Mistake = <[(); #first] as ::core::iter::IntoIterator>::Item;)* #(#errors)*)
    }
}
