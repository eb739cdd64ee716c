//! A field's attributes, as the derive writes them down.

use super::Part;

/// Carries a [`Spec`] in a type, so that each codec is compiled for just its field.
pub trait Attrs {
    const SPEC: Spec;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Binary,
    Text,
    JavaBytes,
    OrderedBytes,
    Phoenix,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Radix {
    Bytes,
    Decimal,
    Hex,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reverse {
    No,
    Value,
    Bits,
    Domain,
    Timestamp { base: u64 },
}

#[derive(Clone, Copy)]
pub enum Unit {
    Seconds,
    Millis,
    Micros,
    Nanos,
}

/// From finest to coarsest.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Period {
    Millisecond,
    Second,
    Minute,
    Hour,
    Day,
    Month,
    Year,
}

#[derive(Clone, Copy)]
pub struct DateFormat {
    pub pattern: &'static str,
    /// The pattern with a `0` in the place of each digit.
    pub template: &'static [u8],
    /// Where the year, the month and so on start in the template.
    pub offsets: &'static [usize],
    pub precision: Period,
}

#[derive(Clone, Copy)]
pub struct Spec {
    pub format: Format,
    /// Whether the field names its own format, which it then keeps inside any struct.
    pub own_format: bool,
    /// `Bytes` unless the field says `decimal` or `hex`.
    pub radix: Radix,
    pub desc: bool,
    pub reverse: Reverse,
    pub width: Option<usize>,
    pub pad: Option<u8>,
    pub unpadded: bool,
    pub raw: bool,
    pub unit: Option<Unit>,
    pub floor: Option<Period>,
    pub date: Option<DateFormat>,
    /// In seconds.
    pub utc_offset: Option<i32>,
    /// The struct's separator, for the parts of a composite.
    pub separator: &'static [u8],
    /// The literal that follows the field.
    pub after: &'static [u8],
    pub last: bool,
}

impl Spec {
    pub const PLAIN: Self = Self {
        format: Format::Binary,
        own_format: false,
        radix: Radix::Bytes,
        desc: false,
        reverse: Reverse::No,
        width: None,
        pad: None,
        unpadded: false,
        raw: false,
        unit: None,
        floor: None,
        date: None,
        utc_offset: None,
        separator: b"",
        after: b"",
        last: false,
    };

    /// What `desc` XORs each byte with.
    pub(crate) const fn flip(&self) -> u8 {
        if self.desc { 0xFF } else { 0 }
    }

    pub(crate) const fn is_text(&self) -> bool {
        matches!(self.format, Format::Text)
    }

    /// The spec of one part of a composite that has this spec.
    pub(crate) const fn for_part(&self, parts: &[Part], index: usize) -> Self {
        let own = parts[index].spec;
        let is_last = index + 1 == parts.len();
        let separator = if self.is_text() { self.separator } else { b"" };
        Self {
            format: if own.own_format {
                own.format
            } else {
                self.format
            },
            desc: own.desc != self.desc,
            separator,
            after: if is_last { self.after } else { separator },
            last: is_last && self.last,
            ..own
        }
    }
}

impl Unit {
    pub(crate) const fn per_second(self) -> i128 {
        match self {
            Self::Seconds => 1,
            Self::Millis => 1_000,
            Self::Micros => 1_000_000,
            Self::Nanos => 1_000_000_000,
        }
    }
}

impl Period {
    /// `None` for periods shorter than a second, and for those whose length varies.
    pub(crate) const fn seconds(self) -> Option<i128> {
        match self {
            Self::Second => Some(1),
            Self::Minute => Some(60),
            Self::Hour => Some(3_600),
            Self::Day => Some(86_400),
            Self::Millisecond | Self::Month | Self::Year => None,
        }
    }

    pub(crate) const fn coarser(self, other: Option<Self>) -> Self {
        match other {
            Some(other) if other as u8 > self as u8 => other,
            _ => self,
        }
    }

    /// The digits of `yyyyMMddHH` that name a period of an hour or more.
    pub(crate) const fn digits(self) -> usize {
        4 + 2 * (Self::Year as usize - self as usize)
    }
}
