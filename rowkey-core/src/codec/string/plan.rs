//! Works out, while compiling, how a string ends and which bytes it may hold.

use crate::schema::{Format, Holder, Kind, Queries, Reverse, Shape, Spec};
use crate::simd::Stop;

/// What marks the end of a string.
#[derive(Clone, Copy)]
pub(crate) enum Frame {
    /// `00` and `01` are escaped, and `00` closes it.
    Escaped,
    /// `00` is refused, and closes it.
    Terminated,
    /// As `Terminated`, but the `00` is left out if no value follows: Phoenix's ascending VARCHAR.
    Separated,
    /// The first byte of the next literal, which is refused inside.
    Until(u8),
    Fixed {
        width: usize,
        pad: Option<u8>,
    },
    /// Nothing: it takes all that the later fields leave.
    Open,
    /// Seven bits a byte, and the last has its top bit clear: `OrderedBytes`' blob.
    SevenBit,
}

#[derive(Clone, Copy)]
pub(crate) struct StringPlan {
    pub frame: Frame,
    pub header: Option<u8>,
    pub reverse: Reverse,
    pub flip: u8,
    pub utf8: bool,
    pub borrowed: bool,
    pub capacity: usize,
    pub refuses_empty: bool,
    pub ascii_only: bool,
    /// The bytes of a value that are escaped or refused.
    pub special: Stop,
    ends_key: bool,
}

impl StringPlan {
    pub const fn new(kind: &Kind, spec: &Spec) -> Self {
        let (utf8, holder) = match *kind {
            Kind::String { utf8, holder } => (utf8, holder),
            _ => (false, Holder::Owned),
        };
        let (frame, header) = match (spec.format, spec.width, spec.after.first()) {
            (Format::OrderedBytes, ..) if spec.raw => (Frame::Open, Some(0x38)),
            (Format::OrderedBytes, ..) if utf8 => (Frame::Terminated, Some(0x34)),
            (Format::OrderedBytes, ..) => (Frame::SevenBit, Some(0x37)),
            _ if spec.raw => (Frame::Open, None),
            (_, Some(width), _) => (
                Frame::Fixed {
                    width,
                    pad: spec.pad,
                },
                None,
            ),
            (Format::Binary, ..) => (Frame::Escaped, None),
            (Format::Phoenix, ..) => (
                if spec.desc {
                    Frame::Terminated
                } else {
                    Frame::Separated
                },
                None,
            ),
            (_, _, Some(delimiter)) => (Frame::Until(*delimiter), None),
            _ => (Frame::Open, None),
        };
        Self {
            frame,
            header,
            reverse: spec.reverse,
            flip: spec.flip(),
            utf8,
            borrowed: matches!(holder, Holder::Borrowed),
            capacity: if let Holder::Inline { capacity } = holder {
                capacity
            } else {
                usize::MAX
            },
            refuses_empty: matches!(spec.format, Format::Phoenix),
            ascii_only: matches!((spec.format, frame), (Format::Phoenix, Frame::Fixed { .. })),
            special: match frame {
                Frame::Escaped => Stop::under(2),
                Frame::Terminated | Frame::Separated => Stop::at(0),
                Frame::Until(delimiter) => Stop::at(delimiter),
                Frame::Fixed { pad: Some(pad), .. } => Stop::under(pad),
                Frame::Fixed { .. } | Frame::Open | Frame::SevenBit => Stop::NEVER,
            },
            ends_key: spec.last && spec.after.is_empty(),
        }
    }

    pub const fn reorders(&self) -> bool {
        !matches!(self.reverse, Reverse::No)
    }

    /// Whether a value with no special byte is stored as it is.
    pub const fn is_verbatim(&self) -> bool {
        !self.reorders() && self.flip == 0 && !matches!(self.frame, Frame::SevenBit)
    }

    pub const fn has_terminator(&self) -> bool {
        matches!(self.frame, Frame::Escaped | Frame::Terminated)
    }

    /// The bytes that are not the value's own.
    pub const fn overhead(&self) -> usize {
        self.header.is_some() as usize + self.has_terminator() as usize
    }

    pub const fn shape(&self) -> Shape {
        let least = self.refuses_empty as usize;
        let (min, max) = match self.frame {
            Frame::Fixed { width, .. } => (width, width),
            Frame::Escaped => (least, self.capacity.saturating_mul(2)),
            Frame::Separated => (least, self.capacity.saturating_add(!self.ends_key as usize)),
            Frame::SevenBit => (1, usize::MAX),
            _ => (least, self.capacity),
        };
        let open = matches!(self.frame, Frame::Open);
        Shape {
            min: min + self.overhead(),
            max: max.saturating_add(self.overhead()),
            queries: match (self.frame, self.reverse) {
                (Frame::SevenBit, _) => Queries::Nothing,
                // What follows an open string could pass for more of it.
                _ if open && !self.ends_key => Queries::Nothing,
                (_, Reverse::Value) => Queries::Suffixes,
                (_, Reverse::Domain) => Queries::Domains,
                (Frame::Until(_), _) => Queries::Prefixes,
                _ => Queries::RangesAndPrefixes,
            },
            total: false,
            open,
            terminated: self.has_terminator(),
            utf8: self.utf8 && self.flip == 0,
            ..Shape::fixed(0, self.flip != 0)
        }
    }
}
