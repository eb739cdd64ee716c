//! What the codecs need to know of a field's type.

use super::Spec;
use crate::codec::Form;

#[derive(Clone, Copy)]
pub enum Kind {
    Integer(Integer),
    Time(TimeKind),
    Float { bytes: usize },
    Array { len: usize, uuid: bool },
    String { utf8: bool, holder: Holder },
    Option(&'static Kind),
    Struct(&'static [Part]),
    Enum(&'static [Variant]),
    Custom(Form),
}

#[derive(Clone, Copy)]
pub struct Integer {
    pub(crate) bytes: usize,
    pub(crate) signed: bool,
    pub(crate) meaning: Meaning,
}

/// What an integer stands for.
#[derive(Clone, Copy)]
pub enum Meaning {
    Number,
    NonZero,
    Bool,
    Char,
    Address,
}

/// Each with the first and last second, or day, that the type holds.
#[derive(Clone, Copy)]
pub enum TimeKind {
    /// `strays` if the type has values beside that range: leap seconds, or times that an offset pushes out.
    Instant {
        min: i64,
        max: i64,
        strays: bool,
    },
    Date {
        min: i32,
        max: i32,
    },
    Duration,
}

#[derive(Clone, Copy)]
pub enum Holder {
    Borrowed,
    Owned,
    Inline { capacity: usize },
}

/// A field of a user's struct or variant.
pub struct Part {
    pub name: &'static str,
    pub kind: Kind,
    pub spec: Spec,
}

pub struct Variant {
    pub ident: &'static str,
    pub tag: Option<u8>,
    pub name: Option<&'static str>,
    pub parts: &'static [Part],
}

impl Kind {
    /// The kind that attributes act on: an `Option` passes them to its content.
    pub(crate) const fn content(&self) -> &Self {
        match self {
            Self::Option(inner) => inner.content(),
            _ => self,
        }
    }

    pub(crate) const fn parts(&self, variant: usize) -> &'static [Part] {
        match self {
            Self::Struct(parts) => parts,
            Self::Enum(variants) => variants[variant].parts,
            _ => &[],
        }
    }

    /// A struct counts as one variant.
    pub(crate) const fn variant_count(&self) -> usize {
        match self {
            Self::Struct(_) => 1,
            Self::Enum(variants) => variants.len(),
            _ => 0,
        }
    }

    pub(crate) const fn variants(&self) -> &'static [Variant] {
        match self {
            Self::Enum(variants) => variants,
            _ => &[],
        }
    }
}
