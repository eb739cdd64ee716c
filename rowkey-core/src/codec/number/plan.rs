//! Works out, while compiling, which values a numeric field stores and how.

use super::calendar::{Clock, FIRST_SECOND, LAST_SECOND};
use super::digits::{Style, digits_in};
use super::times::Scale;
use crate::schema::{
    DateFormat, Format, Integer, Kind, Meaning, Queries, Radix, Reverse, Shape, Spec, TimeKind,
};

#[derive(Clone, Copy)]
pub(crate) struct NumberPlan {
    pub scale: Scale,
    /// Whether ticks compare as `u128` and not as `i128`.
    pub unsigned_128: bool,
    /// The range of stored ticks.
    pub min: u128,
    pub max: u128,
    /// A value above `max` may still floor into the range.
    pub max_unfloored: u128,
    pub flooring: Option<Clock>,
    pub date: Option<(DateFormat, Clock)>,
    /// What `reverse_timestamp` subtracts from.
    pub base: Option<u64>,
    /// What one tick is stored as: 1, except for Java's `true`.
    pub step: u128,
    pub sign_flip: u128,
    pub sign_extends: bool,
    pub header: Option<u8>,
    pub style: Style,
    pub width: usize,
    pub total: bool,
    pub lossy: bool,
    unpadded: bool,
}

/// The ticks that a type holds, and the integer that holds them.
struct Source {
    bytes: usize,
    signed: bool,
    min: i128,
    max: u128,
}

impl Source {
    const fn of(kind: &Kind, scale: Scale) -> Self {
        match *kind {
            Kind::Integer(Integer {
                bytes,
                signed,
                meaning,
            }) => {
                let max = match meaning {
                    Meaning::Bool => 1,
                    _ => largest(8 * bytes - signed as usize),
                };
                Self {
                    bytes,
                    signed,
                    min: if signed { !max as i128 } else { 0 },
                    max,
                }
            }
            Kind::Time(TimeKind::Date { min, max }) => Self {
                bytes: 4,
                signed: true,
                min: min as i128,
                max: max as u128,
            },
            Kind::Time(TimeKind::Instant { min, max, .. }) => {
                Self::seconds(min as i128, max as i128, true, scale)
            }
            _ => Self::seconds(0, u64::MAX as i128, false, scale),
        }
    }

    const fn seconds(min: i128, max: i128, signed: bool, scale: Scale) -> Self {
        let bytes = if matches!(scale, Scale::Packed { .. }) {
            12
        } else {
            8
        };
        Self {
            bytes,
            signed,
            min: min * scale.per_second(),
            max: ((max + 1) * scale.per_second() - 1) as u128,
        }
    }
}

const fn largest(bits: usize) -> u128 {
    if bits >= 128 {
        u128::MAX
    } else {
        (1 << bits) - 1
    }
}

const fn largest_of_width(radix: Radix, width: usize) -> u128 {
    match radix {
        Radix::Bytes => largest(width.saturating_mul(8)),
        Radix::Hex => largest(width.saturating_mul(4)),
        Radix::Decimal if width >= 39 => u128::MAX,
        Radix::Decimal => 10_u128.pow(width as u32) - 1,
    }
}

const fn lower(a: u128, b: u128) -> u128 {
    if a < b { a } else { b }
}

const fn higher(a: i128, b: i128) -> i128 {
    if a > b { a } else { b }
}

impl NumberPlan {
    pub const fn new(kind: &Kind, spec: &Spec) -> Self {
        let scale = Scale::of(kind, spec);
        let source = Source::of(kind, scale);
        let clock = Clock::of(kind, spec);
        let is_bool = matches!(
            kind,
            Kind::Integer(Integer {
                meaning: Meaning::Bool,
                ..
            })
        );
        let radix = match (spec.is_text(), spec.radix) {
            (false, _) => Radix::Bytes,
            (true, Radix::Hex) => Radix::Hex,
            (true, _) => Radix::Decimal,
        };
        let base = match spec.reverse {
            Reverse::Timestamp { base } => Some(base),
            _ => None,
        };
        let bytes = if base.is_some() { 8 } else { source.bytes };
        let width = match (spec.date, spec.width) {
            (Some(format), _) => format.template.len(),
            (_, Some(width)) => width,
            _ if is_bool => 1,
            _ if matches!(radix, Radix::Bytes) => bytes,
            _ => digits_in(
                largest(8 * bytes - (source.signed || base.is_some()) as usize),
                radix,
            ),
        };

        // `reverse_timestamp` is plain, except where the format has a signed type of its own for it.
        let typed = matches!(spec.format, Format::OrderedBytes | Format::Phoenix);
        let signed = source.signed
            && matches!(radix, Radix::Bytes)
            && spec.date.is_none()
            && (base.is_none() || typed);
        let twos_complement = signed && matches!(spec.format, Format::JavaBytes);
        let top_bit = signed || matches!(spec.format, Format::Phoenix);
        let capacity = largest_of_width(radix, width) >> top_bit as u32;

        let (min, max_unfloored, max) = match (spec.date, clock, base) {
            (Some(_), Some(clock), _) => {
                let max = lower(
                    source.max,
                    (clock.first_tick_of(LAST_SECOND + 1) - 1) as u128,
                );
                (
                    higher(source.min, clock.first_tick_of(FIRST_SECOND)),
                    max,
                    max,
                )
            }
            (_, _, Some(base)) => (0, source.max, lower(source.max, base as u128)),
            _ => (
                higher(source.min, if signed { !capacity as i128 } else { 0 }),
                source.max,
                lower(source.max, capacity),
            ),
        };
        let flooring = match clock {
            Some(clock) if clock.floors() => Some(clock),
            _ => None,
        };
        let counts_time = flooring.is_some() || spec.date.is_some();
        let limit = if counts_time {
            i128::MAX as u128
        } else {
            u128::MAX
        };
        let (max, max_unfloored) = (lower(max, limit), lower(max_unfloored, limit));
        let strays = matches!(kind, Kind::Time(TimeKind::Instant { strays: true, .. }));

        Self {
            scale,
            unsigned_128: source.max > i128::MAX as u128 && !counts_time,
            min: min as u128,
            max,
            max_unfloored,
            flooring,
            date: match (spec.date, clock) {
                (Some(format), Some(clock)) => Some((format, clock)),
                _ => None,
            },
            base,
            step: if is_bool && matches!(spec.format, Format::JavaBytes) {
                0xFF
            } else {
                1
            },
            sign_flip: if signed && !twos_complement {
                capacity + 1
            } else {
                0
            },
            sign_extends: signed && base.is_none(),
            header: match spec.format {
                Format::OrderedBytes => Some(0x29 + bytes.ilog2() as u8),
                _ => None,
            },
            style: Style {
                radix,
                reverse: matches!(spec.reverse, Reverse::Value),
                reverse_bits: matches!(spec.reverse, Reverse::Bits),
                desc: spec.desc,
                wide: bytes > 8,
            },
            width,
            total: min == source.min
                && max == source.max
                && !strays
                && !matches!(flooring, Some(clock) if !clock.keeps(min)),
            lossy: flooring.is_some() || scale.drops_digits(),
            unpadded: spec.unpadded,
        }
    }

    /// Whether the field is wide enough for all that `reverse_timestamp` can give.
    pub const fn holds(&self, base: u64) -> bool {
        base as u128 <= largest_of_width(self.style.radix, self.width)
    }

    pub const fn shape(&self) -> Shape {
        let is_text = !matches!(self.style.radix, Radix::Bytes) || self.date.is_some();
        let reordered = self.style.reverse || self.style.reverse_bits;
        let len = self.width + self.header.is_some() as usize;
        Shape {
            min: if self.unpadded { 1 } else { len },
            queries: match self.style.reverse && is_text {
                true => Queries::Suffixes,
                false => Queries::ranges_if(!reordered && !self.unpadded),
            },
            total: self.total,
            lossy: self.lossy,
            utf8: is_text,
            seam: if self.sign_extends && self.sign_flip == 0 {
                Some(0x80)
            } else {
                None
            },
            ..Shape::fixed(len, self.style.desc != self.base.is_some())
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn less(&self, a: u128, b: u128) -> bool {
        if self.unsigned_128 {
            a < b
        } else {
            (a as i128) < (b as i128)
        }
    }

    /// Drops the upper half where it is not stored, which lets the optimiser use one register.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn narrow(&self, stored: u128) -> u128 {
        if self.style.wide {
            stored
        } else {
            u128::from(stored as u64)
        }
    }
}
