//! How long a field's bytes are, and which promises they keep.

use super::Kind;
use crate::codec::number::NumberPlan;
use crate::codec::string::StringPlan;
use crate::codec::{array, composite, custom, float, option};
use crate::schema::Spec;

#[derive(Clone, Copy)]
pub struct Shape {
    pub min: usize,
    /// `usize::MAX` where there is no limit.
    pub max: usize,
    pub queries: Queries,
    /// Whether larger values come first.
    pub descending: bool,
    /// Whether every value encodes.
    pub total: bool,
    /// Whether several values share one encoding.
    pub lossy: bool,
    /// Whether nothing but the end of the key shows where the field ends.
    pub open: bool,
    /// Whether the last byte is a terminator, which salts leave out.
    pub terminated: bool,
    /// Whether the bytes are always UTF-8.
    pub utf8: bool,
    /// Where the lowest values are stored at the wrong end: the first byte of the later half.
    pub seam: Option<u8>,
}

/// Which scans a field's bytes can answer, besides equality.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Queries {
    Nothing,
    Ranges,
    RangesAndPrefixes,
    Prefixes,
    Suffixes,
    Domains,
}

impl Shape {
    /// `len` bytes in the values' order, for every value.
    pub const fn fixed(len: usize, descending: bool) -> Self {
        Self {
            min: len,
            max: len,
            queries: Queries::Ranges,
            descending,
            total: true,
            lossy: false,
            open: false,
            terminated: false,
            utf8: false,
            seam: None,
        }
    }

    /// Never panics, even for a pair that [`Kind::problem`] refuses, so that one mistake is one error.
    pub const fn of(kind: &Kind, spec: &Spec) -> Self {
        match kind {
            Kind::Integer(_) | Kind::Time(_) => NumberPlan::new(kind, spec).shape(),
            Kind::Float { bytes } => float::shape(*bytes, spec),
            Kind::Array { len, uuid } => array::shape(*len, *uuid, spec),
            Kind::String { .. } => StringPlan::new(kind, spec).shape(),
            Kind::Option(inner) => option::shape(Self::of(inner, spec), spec),
            Kind::Struct(_) | Kind::Enum(_) => composite::shape(kind, spec),
            Kind::Custom(form) => custom::shape(form, spec),
        }
    }

    pub const fn fixed_len(&self) -> Option<usize> {
        if self.min == self.max {
            Some(self.min)
        } else {
            None
        }
    }

    pub const fn is_ordered(&self) -> bool {
        matches!(self.queries, Queries::Ranges | Queries::RangesAndPrefixes)
    }
}

impl Queries {
    pub const fn ranges_if(ordered: bool) -> Self {
        if ordered { Self::Ranges } else { Self::Nothing }
    }
}
