//! Reads `#[rowkey(..)]`, one attribute at a time. Rules that involve several are in `valid`.

mod container;
mod date;
mod field;
mod salt;

use proc_macro2::{Span, TokenTree};
use syn::meta::ParseNestedMeta;
use syn::parse::Parse;
use syn::spanned::Spanned as _;
use syn::{Attribute, Error, Ident, Lit, Result, Token};

pub use container::{Format, StructAttrs, VariantAttrs, crate_path_only};
pub use field::{FieldAttrs, Rendering, Reverse};
pub use salt::{Hash, Input, SaltAttrs};

use crate::errors::Errors;

/// An attribute's value, and the token that a mistake in it is reported on.
#[derive(Clone)]
pub struct Given<T> {
    pub value: T,
    pub span: Span,
}

pub type Slot<T = ()> = Option<Given<T>>;

pub fn span<T>(slot: &Slot<T>) -> Option<Span> {
    slot.as_ref().map(|given| given.span)
}

pub fn value<T>(slot: &Slot<T>) -> Option<&T> {
    slot.as_ref().map(|given| &given.value)
}

/// The attributes of one place, each as an example of its use.
struct Vocabulary {
    place: &'static str,
    examples: &'static [&'static str],
}

fn name_of(example: &str) -> &str {
    example.split([' ', '(']).next().unwrap_or(example)
}

impl Vocabulary {
    fn example(&self, name: &str) -> Option<&'static str> {
        self.examples
            .iter()
            .copied()
            .find(|example| name_of(example) == name)
    }

    fn unknown(&self, name: &str) -> String {
        let names: Vec<_> = self
            .examples
            .iter()
            .map(|example| name_of(example))
            .collect();
        let closest = |edits| {
            let distances = names.iter().map(|known| (distance(name, known), known));
            distances
                .min()
                .filter(|(distance, _)| *distance <= edits)
                .map(|(_, known)| known)
        };
        let alike = || {
            let shares_start = |known: &&&str| name.starts_with(*known) || known.starts_with(name);
            closest(2.min(name.len() / 2))
                .or(names.iter().find(shares_start).filter(|_| name.len() > 2))
        };
        let home = [
            &container::STRUCT,
            &field::FIELD,
            &salt::SALT,
            &container::VARIANT,
        ]
        .into_iter()
        .find(|other| other.example(name).is_some());
        let advice = match (closest(1).or_else(|| alike().filter(|_| home.is_none())), home) {
            _ if name == "skip" => "; to leave fields out of the key, add `key = SomeKey` to the struct, and `order` to the key's own fields".into(),
            (Some(known), _) => format!("; did you mean `{known}`?"),
            (None, Some(home)) => format!("; it belongs {}", home.place),
            (None, None) => String::new(),
        };
        let valid = if names.len() == 1 {
            "the only valid one is"
        } else {
            "the valid ones are"
        };
        format!(
            "`{name}` is not an attribute {}{advice}\n{valid} {}",
            self.place,
            quoted(&names, "and")
        )
    }

    /// Hands one attribute to `read`. After a mistake, it steps to the next.
    fn visit(
        &self,
        meta: &ParseNestedMeta,
        errors: &mut Errors,
        read: &mut impl FnMut(&Item, &mut Errors) -> Result<()>,
    ) -> Result<()> {
        let name = meta
            .path
            .segments
            .iter()
            .map(|segment| segment.ident.to_string())
            .collect::<Vec<_>>()
            .join("::");
        let is_at_end = || meta.input.is_empty() || meta.input.peek(Token![,]);
        let outcome = match self.example(&name) {
            None => Err(meta.error(self.unknown(&name))),
            Some(example) => {
                let item = Item {
                    meta,
                    name: &name,
                    example,
                };
                read(&item, errors).and_then(|()| {
                    if is_at_end() {
                        Ok(())
                    } else if meta.input.peek(Ident) {
                        Err(meta.input.error("put a comma between two attributes"))
                    } else {
                        Err(item.misspelt(meta.input.span()))
                    }
                })
            }
        };
        if let Err(error) = outcome {
            errors.push(error);
            while !is_at_end() {
                meta.input.parse::<TokenTree>()?;
            }
        }
        Ok(())
    }

    fn read(
        &self,
        attrs: &[Attribute],
        errors: &mut Errors,
        mut read: impl FnMut(&Item, &mut Errors) -> Result<()>,
    ) {
        for attr in attrs.iter().filter(|attr| attr.path().is_ident("rowkey")) {
            if let Err(error) = attr.parse_nested_meta(|meta| self.visit(&meta, errors, &mut read))
            {
                errors.at(
                    error.span(),
                    format!(
                        "expected a list of attributes, such as `#[rowkey({})]`",
                        self.examples[0]
                    ),
                );
            }
        }
    }
}

fn quoted(names: &[&str], last_joint: &str) -> String {
    match names {
        [rest @ .., last] if !rest.is_empty() => {
            format!("`{}` {last_joint} `{last}`", rest.join("`, `"))
        }
        _ => format!("`{}`", names.concat()),
    }
}

/// The edits that turn one name into the other.
fn distance(a: &str, b: &str) -> usize {
    let mut row: Vec<usize> = (0..=b.len()).collect();
    for (i, a) in a.bytes().enumerate() {
        let mut diagonal = std::mem::replace(&mut row[0], i + 1);
        for (j, b) in b.bytes().enumerate() {
            let best = (diagonal + usize::from(a != b))
                .min(row[j] + 1)
                .min(row[j + 1] + 1);
            diagonal = std::mem::replace(&mut row[j + 1], best);
        }
    }
    row[b.len()]
}

/// One known attribute, with its value still to be read.
struct Item<'a> {
    meta: &'a ParseNestedMeta<'a>,
    name: &'a str,
    example: &'static str,
}

impl Item<'_> {
    fn span(&self) -> Span {
        self.meta.path.span()
    }

    fn misspelt(&self, span: Span) -> Error {
        Error::new(span, format!("write this attribute as `{}`", self.example))
    }

    fn set<T>(&self, slot: &mut Slot<T>, value: T) -> Result<()> {
        self.set_one_of(
            slot,
            value,
            &format!("`{}` is given twice; remove one", self.name),
        )
    }

    fn set_one_of<T>(&self, slot: &mut Slot<T>, value: T, clash: &str) -> Result<()> {
        if slot.is_some() {
            return Err(Error::new(self.span(), clash));
        }
        *slot = Some(Given {
            value,
            span: self.span(),
        });
        Ok(())
    }

    fn value<T: Parse>(&self) -> Result<T> {
        let input = self.meta.value().map_err(|_| self.misspelt(self.span()))?;
        let span = if input.is_empty() {
            self.span()
        } else {
            input.span()
        };
        input.parse().map_err(|_| self.misspelt(span))
    }

    fn number(&self, range: std::ops::RangeInclusive<u64>) -> Result<u64> {
        match self.value()? {
            Lit::Int(number) => number
                .base10_parse()
                .ok()
                .filter(|number| range.contains(number))
                .ok_or_else(|| {
                    Error::new(
                        number.span(),
                        format!(
                            "`{}` must be a number from {} to {}",
                            self.name,
                            range.start(),
                            range.end()
                        ),
                    )
                }),
            other => Err(self.misspelt(other.span())),
        }
    }

    fn bytes(&self) -> Result<Vec<u8>> {
        match self.value()? {
            Lit::Str(text) => Ok(text.value().into_bytes()),
            Lit::ByteStr(bytes) => Ok(bytes.value()),
            other => Err(self.misspelt(other.span())),
        }
    }

    /// One of `words`, written bare.
    fn word(&self, words: &[&'static str]) -> Result<&'static str> {
        let word: Ident = self.value()?;
        let known = words.iter().copied().find(|known| word == known);
        known.ok_or_else(|| {
            Error::new(
                word.span(),
                format!("`{}` must be {}", self.name, quoted(words, "or")),
            )
        })
    }

    fn has_list(&self) -> bool {
        self.meta.input.peek(syn::token::Paren)
    }

    fn list(
        &self,
        vocabulary: &Vocabulary,
        errors: &mut Errors,
        mut read: impl FnMut(&Item, &mut Errors) -> Result<()>,
    ) -> Result<()> {
        self.meta
            .parse_nested_meta(|meta| vocabulary.visit(&meta, errors, &mut read))
            .map_err(|_| self.misspelt(self.span()))
    }
}
