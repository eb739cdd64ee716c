//! Token-level work on types, which needs none of syn's heavier features.

use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};

/// `tokens` with every lifetime renamed.
pub fn with_lifetime(tokens: impl ToTokens, lifetime: &str) -> TokenStream {
    let mut after_tick = false;
    let rename = |tree| {
        let is_lifetime = std::mem::replace(
            &mut after_tick,
            matches!(&tree, TokenTree::Punct(tick) if tick.as_char() == '\''),
        );
        match tree {
            TokenTree::Ident(name) if is_lifetime => Ident::new(lifetime, name.span()).into(),
            TokenTree::Group(group) => {
                let mut renamed =
                    Group::new(group.delimiter(), with_lifetime(group.stream(), lifetime));
                renamed.set_span(group.span());
                renamed.into()
            }
            other => other,
        }
    };
    tokens.into_token_stream().into_iter().map(rename).collect()
}

/// `tokens` with `name` for each `Self`, if they hold one.
pub fn with_self_named(tokens: TokenStream, name: &Ident) -> Option<TokenStream> {
    let renamed = |tree: &TokenTree| match tree {
        TokenTree::Ident(word) if word == "Self" => {
            let mut name = name.clone();
            name.set_span(word.span());
            Some(TokenTree::from(name))
        }
        TokenTree::Group(group) => {
            let mut renamed = Group::new(group.delimiter(), with_self_named(group.stream(), name)?);
            renamed.set_span(group.span());
            Some(renamed.into())
        }
        _ => None,
    };
    let trees: Vec<_> = tokens
        .into_iter()
        .map(|tree| (renamed(&tree), tree))
        .collect();
    let holds_self = trees.iter().any(|(new, _)| new.is_some());
    holds_self.then(|| {
        trees
            .into_iter()
            .map(|(new, old)| new.unwrap_or(old))
            .collect()
    })
}

/// The names of the lifetimes in `tokens`.
pub fn lifetimes(tokens: impl ToTokens) -> Vec<Ident> {
    let trees: Vec<_> = tokens.into_token_stream().into_iter().collect();
    let in_tree = |(index, tree): (usize, &TokenTree)| match (tree, trees.get(index + 1)) {
        (TokenTree::Punct(tick), Some(TokenTree::Ident(name))) if tick.as_char() == '\'' => {
            vec![name.clone()]
        }
        (TokenTree::Group(group), _) => lifetimes(group.stream()),
        _ => Vec::new(),
    };
    trees.iter().enumerate().flat_map(in_tree).collect()
}

/// `Name<'a, 'b>`.
pub fn applied(name: &Ident, lifetimes: &[&syn::Lifetime]) -> TokenStream {
    if lifetimes.is_empty() {
        quote!(#name)
    } else {
        quote!(#name<#(#lifetimes),*>)
    }
}

/// The first and last token, between which an error is underlined.
pub fn ends(tokens: impl ToTokens) -> (Span, Span) {
    let mut spans = tokens
        .into_token_stream()
        .into_iter()
        .map(|tree| tree.span());
    let first = spans.next().unwrap_or_else(Span::call_site);
    (first, spans.last().unwrap_or(first))
}
