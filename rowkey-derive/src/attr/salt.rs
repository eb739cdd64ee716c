//! The options in `salt(..)`.

use proc_macro2::Span;
use syn::parse::{Parse, ParseStream};
use syn::spanned::Spanned;
use syn::{Error, Member, Path, Result, Token, parenthesized};

use super::{Item, Slot, Vocabulary};
use crate::errors::Errors;

pub(super) const SALT: Vocabulary = Vocabulary {
    place: "in `salt(..)`",
    examples: &[
        "buckets = 16",
        "by(phone, month(at))",
        "width = 2",
        "hash = murmur3",
        "reduce = abs",
        "md5_prefix = 4",
        "allow_hotspot",
    ],
};

pub enum Hash {
    Murmur3,
    Modulo,
    JavaArray,
    JavaString,
    Custom(Path),
}

/// One entry of `by(..)`.
pub struct Input {
    pub field: Member,
    /// Its name in core's `Period`.
    pub period: Option<&'static str>,
    pub span: Span,
}

#[derive(Default)]
pub struct SaltAttrs {
    pub buckets: Slot<u32>,
    pub by: Slot<Vec<Input>>,
    pub width: Slot<usize>,
    pub hash: Slot<Hash>,
    pub reduce: Slot<&'static str>,
    pub md5_prefix: Slot<usize>,
    pub allow_hotspot: Slot,
    /// Whether every option could be read.
    pub is_sound: bool,
}

impl SaltAttrs {
    pub(super) fn parse(salt: &Item, errors: &mut Errors) -> Result<Self> {
        let mut parsed = Self::default();
        let (outcome, is_sound) = errors.watch(|errors| {
            salt.list(&SALT, errors, |item, _| match item.name {
                "buckets" => item.set(&mut parsed.buckets, item.number(1..=65_536)? as u32),
                "by" => item.set(&mut parsed.by, inputs(item)?),
                "width" => item.set(&mut parsed.width, item.number(1..=16)? as usize),
                "hash" => item.set(&mut parsed.hash, hash(item)?),
                "reduce" => item.set(
                    &mut parsed.reduce,
                    item.word(&["abs", "mask", "floor_mod"])?,
                ),
                "md5_prefix" => item.set(&mut parsed.md5_prefix, item.number(1..=32)? as usize),
                _ => item.set(&mut parsed.allow_hotspot, ()),
            })
        });
        outcome.map(|()| Self { is_sound, ..parsed })
    }

    pub fn inputs(&self) -> &[Input] {
        self.by.as_ref().map_or(&[], |by| &by.value)
    }
}

/// Parses the next group on its own, so that a mistake in it leaves no stray tokens to report again.
fn in_parens<T>(item: &Item, parse: impl FnOnce(ParseStream) -> Result<T>) -> Result<T> {
    if !item.has_list() {
        return Err(item.misspelt(item.span()));
    }
    syn::parse::Parser::parse2(
        parse,
        item.meta.input.parse::<proc_macro2::Group>()?.stream(),
    )
}

fn hash(item: &Item) -> Result<Hash> {
    Ok(
        match item.word(&["murmur3", "modulo", "java_array", "java_string", "custom"])? {
            "murmur3" => Hash::Murmur3,
            "modulo" => Hash::Modulo,
            "java_array" => Hash::JavaArray,
            "java_string" => Hash::JavaString,
            _ => Hash::Custom(in_parens(item, Path::parse).map_err(|_| {
                Error::new(item.span(), "name your function: `hash = custom(my_hash)`")
            })?),
        },
    )
}

fn inputs(item: &Item) -> Result<Vec<Input>> {
    let inputs = in_parens(item, |list| list.parse_terminated(Input::parse, Token![,]))?;
    if inputs.is_empty() {
        return Err(Error::new(
            item.span(),
            "name at least one field, or remove `by()` to hash the whole key",
        ));
    }
    Ok(inputs.into_iter().collect())
}

impl Parse for Input {
    fn parse(input: ParseStream) -> Result<Self> {
        let member = |input: ParseStream| {
            input.parse::<Member>().map_err(|error| {
                Error::new(
                    error.span(),
                    "write a field's name, or a period such as `month(at)`",
                )
            })
        };
        let name = member(input)?;
        if !input.peek(syn::token::Paren) {
            return Ok(Self {
                span: name.span(),
                field: name,
                period: None,
            });
        }
        let periods = [
            ("year", "Year"),
            ("month", "Month"),
            ("day", "Day"),
            ("hour", "Hour"),
        ];
        let Some((_, period)) = periods
            .into_iter()
            .find(|(word, _)| matches!(&name, Member::Named(name) if name == word))
        else {
            return Err(Error::new(
                name.span(),
                "a salt's period must be `year`, `month`, `day` or `hour`",
            ));
        };
        let list;
        parenthesized!(list in input);
        let field = member(&list)?;
        if !list.is_empty() {
            return Err(list.error("a period takes one field, as in `month(at)`"));
        }
        Ok(Self {
            field,
            period: Some(period),
            span: name.span(),
        })
    }
}
