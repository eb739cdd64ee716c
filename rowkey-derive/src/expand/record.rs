//! The key-only struct of a record with `key = ..`.

use proc_macro2::TokenStream;
use quote::quote;
use rowkey_syntax::parsed::{self, Key, ParsedField, applied, with_lifetime};
use syn::ext::IdentExt;
use syn::{Ident, Lifetime};

use super::scope::own_lifetimes;

pub struct KeyStruct<'a> {
    key: &'a Key<'a>,
    pub name: &'a Ident,
    /// Those of the record's lifetimes that a key field uses.
    lifetimes: Vec<&'a Lifetime>,
}

impl<'a> KeyStruct<'a> {
    pub fn new(key: &'a Key<'a>, name: &'a Ident) -> Self {
        let used: Vec<_> = key
            .all_fields()
            .flat_map(|field| parsed::lifetimes(&field.syntax.ty))
            .collect();
        let mut lifetimes = own_lifetimes(key.input);
        lifetimes.retain(|lifetime| used.contains(&lifetime.ident));
        Self {
            key,
            name,
            lifetimes,
        }
    }

    pub fn applied(&self) -> TokenStream {
        applied(self.name, &self.lifetimes)
    }

    pub fn generics(&self) -> TokenStream {
        let lifetimes = &self.lifetimes;
        quote!(<#(#lifetimes),*>)
    }

    pub fn definition(&self) -> TokenStream {
        let fields = self.key.all_fields().map(|field| {
            let syn::Field {
                attrs,
                vis,
                ident,
                ty,
                ..
            } = field.syntax;
            let docs = attrs.iter().filter(|attr| attr.path().is_ident("doc"));
            quote!(#(#docs)* #vis #ident: #ty)
        });
        let (vis, this) = (&self.key.input.vis, self.applied());
        let doc = format!(
            "The key fields of [`{}`], which is what its keys decode to.",
            self.key.input.ident
        );
        quote! {
            #[doc = #doc]
            #vis struct #this { #(#fields),* }
        }
    }

    /// The usual traits, each where the fields' types have it. `for<..>` defers the bound to the trait's use.
    pub fn impls(&self) -> TokenStream {
        let (generics, this, name) = (
            self.generics(),
            self.applied(),
            self.name.unraw().to_string(),
        );
        let members: Vec<_> = self.key.all_fields().map(|field| &field.member).collect();
        let names = self.key.all_fields().map(ParsedField::name);
        // Bounds on two types that differ only in a lifetime would be ambiguous, so each speaks of all lifetimes.
        let types: Vec<_> = self
            .key
            .all_fields()
            .map(|field| with_lifetime(&field.syntax.ty, "__never"))
            .collect();
        let derive = |path: TokenStream, items: TokenStream| {
            quote! {
                #[automatically_derived]
                impl #generics ::core::#path for #this where #(for<'__never> #types: ::core::#path),* { #items }
            }
        };
        let impls = [
            derive(
                quote!(clone::Clone),
                quote! {
                    fn clone(&self) -> Self {
                        Self { #(#members: ::core::clone::Clone::clone(&self.#members)),* }
                    }
                },
            ),
            derive(
                quote!(fmt::Debug),
                quote! {
                    fn fmt(&self, __f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                        __f.debug_struct(#name)#(.field(#names, &self.#members))*.finish()
                    }
                },
            ),
            derive(
                quote!(cmp::PartialEq),
                quote! {
                    fn eq(&self, __other: &Self) -> __std::bool {
                        #(::core::cmp::PartialEq::eq(&self.#members, &__other.#members))&&*
                    }
                },
            ),
            derive(quote!(cmp::Eq), quote!()),
            derive(
                quote!(hash::Hash),
                quote! {
                    fn hash<__H: ::core::hash::Hasher>(&self, __state: &mut __H) {
                        #(::core::hash::Hash::hash(&self.#members, __state);)*
                    }
                },
            ),
            derive(quote!(marker::Copy), quote!()),
        ];
        let record = &self.key.input.ident;
        let (record_generics, record_arguments, _) = self.key.input.generics.split_for_impl();
        let set_key = self.key.input.generics.params.is_empty().then(|| {
            quote! {
                #[automatically_derived]
                impl __rowkey::Record for #record {
                    fn set_key(&mut self, __key: Self::Key<'_>) {
                        #(self.#members = __key.#members;)*
                    }
                }
            }
        });
        quote! {
            #(#impls)*
            #set_key

            #[automatically_derived]
            impl #record_generics ::core::convert::From<&#record #record_arguments> for #this where #(for<'__never> #types: ::core::clone::Clone),* {
                fn from(__record: &#record #record_arguments) -> Self {
                    Self { #(#members: ::core::clone::Clone::clone(&__record.#members)),* }
                }
            }
        }
    }
}
