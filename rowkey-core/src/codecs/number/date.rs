//! The pattern of `date`: where its digits go.

use crate::definition::{FieldOptions, Period};
use crate::digits::{self, Radix, Style};
use crate::error::Cause;

macro_rules! parts {
    ($($index:literal: $part:literal $digits:literal),*) => {
        /// Each part, and what to say where another stands in its place.
        const PARTS: [(&str, &str); 7] = [$(($part, concat!("write `", $part, "` as the next part: ", rule!()))),*];

        impl DatePattern {
            /// Unrolled by hand, so that each part's place and width are constants.
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn for_parts(&self, mut visit: impl FnMut(usize, core::ops::Range<usize>)) {
                $(if $index < self.parts {
                    visit($index, self.offsets[$index]..self.offsets[$index] + $digits);
                })*
            }
        }
    };
}

macro_rules! rule {
    () => {
        "a date is literals and `%Y %m %d %H %M %S %3f`, in that order from `%Y` on without gaps, so that it sorts"
    };
}

parts!(0: "%Y" 4, 1: "%m" 2, 2: "%d" 2, 3: "%H" 2, 4: "%M" 2, 5: "%S" 2, 6: "%3f" 3);

/// Only `%Y` is shorter than its digits, so after the year the text is the pattern, moved by two.
#[derive(Clone, Copy)]
pub(crate) struct DatePattern {
    pattern: &'static [u8],
    /// Where the year, the month and so on start in the text.
    offsets: [usize; 7],
    parts: usize,
}

impl DatePattern {
    pub const fn parse(pattern: &'static str) -> Result<Self, &'static str> {
        let (pattern, mut offsets, mut parts, mut at) = (pattern.as_bytes(), [0; 7], 0, 0);
        while at < pattern.len() {
            if pattern[at] == b'%' {
                if parts == PARTS.len() {
                    return Err(concat!("no part can follow `%3f`: ", rule!()));
                }
                let ((part, advice), mut matched) = (PARTS[parts], 0);
                while matched < part.len() {
                    if at + matched == pattern.len()
                        || pattern[at + matched] != part.as_bytes()[matched]
                    {
                        return Err(advice);
                    }
                    matched += 1;
                }
                offsets[parts] = if parts == 0 { at } else { at + 2 };
                parts += 1;
            }
            at += 1;
        }
        match parts {
            0 => Err(concat!("write a pattern such as \"%Y%m%d\": ", rule!())),
            _ => Ok(Self {
                pattern,
                offsets,
                parts,
            }),
        }
    }

    /// A pattern that the rules refuse counts as the year alone, so that it causes no second error.
    pub const fn of(options: &FieldOptions) -> Option<Self> {
        let Some(pattern) = options.date else {
            return None;
        };
        Some(match Self::parse(pattern) {
            Ok(parsed) => parsed,
            Err(_) => Self {
                pattern: b"%Y",
                offsets: [0; 7],
                parts: 1,
            },
        })
    }

    pub const fn precision(&self) -> Period {
        Period::ALL[PARTS.len() - self.parts]
    }

    pub const fn width(&self) -> usize {
        self.pattern.len() + 2
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn write(&self, parts: [u64; 7], desc: bool, out: &mut [u8]) {
        let year = self.offsets[0];
        out[..year].copy_from_slice(&self.pattern[..year]);
        out[year + 4..].copy_from_slice(&self.pattern[year + 2..]);
        self.for_parts(
            #[cfg_attr(not(debug_assertions), inline(always))]
            |index, at| digits::write(parts[index].into(), style(desc), &mut out[at]),
        );
    }

    /// The parts that the pattern lacks are those of the period's start.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read(&self, text: &[u8], desc: bool) -> Result<[u16; 7], Cause> {
        let (mut parts, mut are_digits) = ([0, 1, 1, 0, 0, 0, 0], true);
        let (mut literals_match, mut start) = (true, 0);
        self.for_parts(
            #[cfg_attr(not(debug_assertions), inline(always))]
            |index, at| {
                let shift = if index == 0 { 0 } else { 2 };
                literals_match &=
                    text[start..at.start] == self.pattern[start - shift..at.start - shift];
                start = at.end;
                let part = digits::read(&text[at], style(desc));
                (parts[index], are_digits) = (part.unwrap_or(0) as u16, are_digits & part.is_ok());
            },
        );
        match literals_match && text[start..] == self.pattern[start - 2..] {
            true if are_digits => Ok(parts),
            true => Err(Cause::BAD_DIGIT),
            false => Err(Cause::WRONG_LITERAL),
        }
    }
}

#[inline]
fn style(desc: bool) -> Style {
    Style {
        desc,
        wide: false,
        ..Style::plain(Radix::Decimal)
    }
}
