//! What a scan asks a codec, and what the codec answers.

use crate::error::Cause;

/// Which end of a range a value is, in the values' own order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
    /// The low end, included.
    From,
    /// The low end, excluded.
    After,
    /// The high end, included.
    To,
    /// The high end, excluded.
    Before,
}

impl Edge {
    #[inline]
    pub(crate) fn is_low(self) -> bool {
        matches!(self, Self::From | Self::After)
    }

    /// The side of what was written that leaves all of it inside the range.
    #[inline]
    pub(crate) fn outside(self) -> Place {
        if self.is_low() {
            Place::Below
        } else {
            Place::Above
        }
    }
}

/// Where an end of a range lies against the bytes just written, in the values' own order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// Just below every value whose bytes start with them.
    Below,
    /// They are the value's own bytes.
    At,
    /// Just above every value whose bytes start with them.
    Above,
}

impl Place {
    #[inline]
    pub(crate) fn clamping(encoded: Result<(), Cause>) -> Result<Self, Cause> {
        match encoded {
            Ok(()) => Ok(Self::At),
            Err(Cause::TOO_SMALL) => Ok(Self::Below),
            Err(Cause::TOO_LARGE) => Ok(Self::Above),
            Err(other) => Err(other),
        }
    }
}

#[derive(Clone, Copy)]
pub enum Pattern<'a> {
    /// The values that start with these bytes or, in a reversed field, end with them.
    Affix(&'a [u8]),
    Domain(&'a [u8]),
    Subdomains(&'a [u8]),
}
