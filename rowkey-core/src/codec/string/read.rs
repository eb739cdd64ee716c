//! Reads strings: in place where the stored bytes are the value's own, and through scratch otherwise.

use alloc::string::String;
use core::fmt::{self, Write};

use super::plan::Frame;
use super::{Strings, escape, reorder, seven_bit};
use crate::codec::Reader;
use crate::codec::field::Field;
use crate::error::Cause;
use crate::printable::Printable;
use crate::schema::Attrs;
use crate::scratch::with_scratch;
use crate::simd::{self, Stop};

/// `str` or `[u8]`.
pub(crate) trait Content: AsRef<[u8]> + 'static {
    const UTF8: bool;

    fn checked(bytes: &[u8]) -> Result<&Self, Cause>;

    /// All of `bytes`, if one quick pass shows that they are valid and hold no stop.
    fn whole(bytes: &[u8], stop: Stop) -> Option<&Self>;

    /// The start of `bytes` that one quick pass shows to be valid and to hold no stop.
    fn prefix(bytes: &[u8], stop: Stop) -> &Self;

    /// Without the ASCII `pad` bytes at its end.
    fn unpadded(&self, pad: u8) -> &Self;

    fn show(&self, out: &mut String) -> fmt::Result;
}

impl Content for str {
    const UTF8: bool = true;

    #[inline]
    fn checked(bytes: &[u8]) -> Result<&Self, Cause> {
        match Self::whole(bytes, Stop::NEVER) {
            Some(ascii) => Ok(ascii),
            None => simdutf8::basic::from_utf8(bytes).map_err(|_| Cause::BAD_UTF8),
        }
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn whole(bytes: &[u8], stop: Stop) -> Option<&Self> {
        stop.or_non_ascii().whole(bytes)
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn prefix(bytes: &[u8], stop: Stop) -> &Self {
        stop.or_non_ascii().prefix(bytes)
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn unpadded(&self, pad: u8) -> &Self {
        &self[..self.as_bytes().unpadded(pad).len()]
    }
    fn show(&self, out: &mut String) -> fmt::Result {
        write!(out, "{self:?}")
    }
}

impl Content for [u8] {
    const UTF8: bool = false;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn checked(bytes: &[u8]) -> Result<&Self, Cause> {
        Ok(bytes)
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn whole(bytes: &[u8], stop: Stop) -> Option<&Self> {
        (!simd::contains(bytes, stop)).then_some(bytes)
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn prefix(bytes: &[u8], stop: Stop) -> &Self {
        simd::until(bytes, stop)
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn unpadded(&self, pad: u8) -> &Self {
        &self[..self
            .iter()
            .rposition(|byte| *byte != pad)
            .map_or(0, |last| last + 1)]
    }
    fn show(&self, out: &mut String) -> fmt::Result {
        write!(out, "{:?}", Printable(self))
    }
}

pub(crate) enum Found<'k, 's, C: ?Sized> {
    InKey(&'k C),
    Restored(&'s C),
}

impl<C: ?Sized> Found<'_, '_, C> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn get(&self) -> &C {
        match self {
            Self::InKey(content) => content,
            Self::Restored(content) => content,
        }
    }
}

impl<T: Field, A: Attrs> Strings<T, A> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn read<'k, C: Content + ?Sized, R>(
        input: &mut Reader<'k>,
        hold: impl FnOnce(Found<'k, '_, C>) -> Result<R, Cause>,
    ) -> Result<R, Cause> {
        let plan = &Self::PLAN;
        if let Some(header) = plan.header {
            input.literal(&[header ^ plan.flip])?;
        }
        let value;
        (value, input.rest) = match Self::read_plain::<C>(*input) {
            Some((content, rest)) => (hold(Found::InKey(content))?, rest),
            None => Self::read_any(input.rest, input.tail, hold)?,
        };
        Ok(value)
    }

    /// The usual case: one pass finds the end and shows that there is nothing to restore or validate.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_plain<C: Content + ?Sized>(input: Reader<'_>) -> Option<(&C, &[u8])> {
        let plan = &Self::PLAN;
        if !plan.is_verbatim() {
            return None;
        }
        let content = match Self::expected_len(input.rest, input.tail) {
            Some(len) => C::whole(input.rest.get(..len)?, plan.special)?,
            None => C::prefix(input.rest, plan.special),
        };
        let rest = Self::read_end(&input.rest[content.as_ref().len()..]).ok()?;
        Some((Self::trimmed(content).ok()?, rest))
    }

    /// The stored length, where the layout gives it without a search. It wraps if the key is cut short.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn expected_len(rest: &[u8], tail: Option<usize>) -> Option<usize> {
        let end = match Self::PLAN.frame {
            Frame::Fixed { width, .. } => return Some(width),
            Frame::Open => return Some(rest.len().wrapping_sub(tail.unwrap_or(0))),
            Frame::Separated => usize::from(!A::SPEC.last),
            _ => usize::from(Self::PLAN.has_terminator()),
        };
        tail.map(|tail| rest.len().wrapping_sub(tail + end))
    }

    /// Checks what follows the value's bytes, and steps over a terminator.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_end(rest: &[u8]) -> Result<&[u8], Cause> {
        match (Self::PLAN.frame, rest) {
            (Frame::Escaped | Frame::Terminated, [end, after @ ..]) if *end == Self::PLAN.flip => {
                Ok(after)
            }
            (Frame::Until(delimiter), [next, ..]) if *next == delimiter => Ok(rest),
            (Frame::Separated, [0]) => Err(Cause::TRAILING_BYTES),
            (Frame::Separated, [0, after @ ..]) => Ok(after),
            (Frame::Separated, []) | (Frame::Fixed { .. } | Frame::Open | Frame::SevenBit, _) => {
                Ok(rest)
            }
            _ => Err(Cause::TRUNCATED),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn trimmed<C: Content + ?Sized>(content: &C) -> Result<&C, Cause> {
        let content = match Self::PLAN.frame {
            Frame::Fixed { pad: Some(pad), .. } => content.unpadded(pad),
            _ => content,
        };
        Self::check_content(content.as_ref()).map(|()| content)
    }

    /// Takes the reader apart and stays out of line, so that the usual case keeps it in registers.
    #[inline(never)]
    fn read_any<'k, C: Content + ?Sized, R>(
        bytes: &'k [u8],
        tail: Option<usize>,
        hold: impl FnOnce(Found<'k, '_, C>) -> Result<R, Cause>,
    ) -> Result<(R, &'k [u8]), Cause> {
        let plan = &Self::PLAN;
        let special = plan.special.flipped(plan.flip);
        let (len, has_special) = match plan.frame {
            Frame::Fixed { .. } | Frame::Open => {
                let len = Self::expected_len(bytes, tail).unwrap_or(0);
                (
                    len,
                    bytes
                        .get(..len)
                        .is_some_and(|stored| simd::contains(stored, special)),
                )
            }
            Frame::SevenBit => (
                simd::until(bytes, Stop::HIGH.flipped(!plan.flip & 0x80)).len() + 1,
                false,
            ),
            _ => {
                let plain = simd::until(bytes, special).len();
                match matches!(plan.frame, Frame::Escaped) && bytes.get(plain) != Some(&plan.flip) {
                    true => (
                        plain + simd::until(&bytes[plain..], Stop::at(plan.flip)).len(),
                        true,
                    ),
                    false => (plain, false),
                }
            }
        };
        let (stored, rest) = bytes.split_at_checked(len).ok_or(Cause::TRUNCATED)?;
        let rest = Self::read_end(rest)?;
        let value = match plan.frame {
            Frame::Fixed { .. } if has_special => Err(Cause::BELOW_PAD),
            _ if !has_special && plan.is_verbatim() => {
                hold(Found::InKey(Self::trimmed(C::checked(stored)?)?))
            }
            _ if plan.borrowed => Err(Cause::NEEDS_ESCAPE),
            _ => Self::restore(stored, has_special, |content| {
                hold(Found::Restored(content))
            }),
        };
        Ok((value?, rest))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn restore<C: Content + ?Sized, R>(
        stored: &[u8],
        escaped: bool,
        hold: impl FnOnce(&C) -> Result<R, Cause>,
    ) -> Result<R, Cause> {
        let plan = &Self::PLAN;
        with_scratch(stored.len() << u8::from(plan.reorders()), |scratch| {
            let (unpacked, reordered) = scratch.split_at_mut(stored.len());
            let unpacked = match plan.frame {
                Frame::SevenBit => seven_bit::unpack(stored, unpacked, plan.flip)?,
                _ if escaped => escape::restore(stored, unpacked, plan.flip)?,
                _ if plan.flip == 0 => stored,
                _ => {
                    simd::copy(stored, unpacked, plan.flip, Stop::NEVER);
                    unpacked
                }
            };
            let content = Self::trimmed(C::checked(unpacked)?)?;
            if !plan.reorders() {
                return hold(content);
            }
            let reordered = &mut reordered[..content.as_ref().len()];
            reorder::copy(content.as_ref(), reordered, plan.reverse, plan.utf8, 0);
            hold(C::checked(reordered)?)
        })
    }
}
