//! Writes strings, and the bounds of scans over them.

use super::plan::Frame;
use super::{Strings, escape, reorder, seven_bit};
use crate::codec::field::{Field, Pattern};
use crate::codec::{Edge, Place, Writer};
use crate::error::Cause;
use crate::schema::Attrs;
use crate::simd;

impl<T: Field, A: Attrs> Strings<T, A> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn least_len(len: usize) -> usize {
        match Self::PLAN.frame {
            Frame::Fixed { width, .. } => width,
            _ => len + Self::PLAN.overhead(),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn encode(value: &[u8], out: &mut Writer<'_>) -> Result<(), Cause> {
        Self::check_content(value)?;
        Self::check_len(value.len())?;
        let start = Self::write_start(value, !Self::PLAN.borrowed, out)?;
        Self::close(start, value.len(), out)
    }

    /// Frames what `write` writes, where it lies, so that a user's codec needs no scratch.
    #[inline]
    pub fn encode_with(
        out: &mut Writer<'_>,
        write: impl FnOnce(&mut Writer<'_>) -> Result<(), Cause>,
    ) -> Result<(), Cause> {
        let start = out.position();
        if let Err(cause) = write(out) {
            let overran = if cause == Cause::NO_ROOM {
                out.onward(start).len() + 1
            } else {
                0
            };
            return Self::check_fit(overran).and(Err(cause));
        }
        let bare = out.since(start);
        let (len, has_special) = (bare.len(), simd::contains(bare, Self::PLAN.special));
        Self::check_len(len)?;
        bare.iter_mut().for_each(|byte| *byte ^= Self::PLAN.flip);
        if has_special {
            Self::escape(start, true, out, |buf| {
                escape::expand_in_place(buf, len, Self::PLAN.flip)
            })?;
        }
        Self::close(start, len, out)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn close(start: usize, len: usize, out: &mut Writer<'_>) -> Result<(), Cause> {
        if Self::ends_in_pad(start, out) {
            return Err(Cause::ENDS_IN_PAD);
        }
        Self::write_end(len, out)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn check_len(len: usize) -> Result<(), Cause> {
        match Self::PLAN.frame {
            Frame::Fixed { width, pad: None } if len != width => Err(Cause::WRONG_LENGTH),
            _ => Self::check_fit(len),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn check_fit(len: usize) -> Result<(), Cause> {
        match Self::PLAN.frame {
            Frame::Fixed { width, .. } if len > width => Err(Cause::WRONG_LENGTH),
            _ if len > Self::PLAN.capacity => Err(Cause::OVER_CAPACITY),
            _ => Ok(()),
        }
    }

    /// Writes the header and the value's bytes, and returns where those start.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_start(value: &[u8], may_escape: bool, out: &mut Writer<'_>) -> Result<usize, Cause> {
        let plan = &Self::PLAN;
        if let Some(header) = plan.header {
            out.write(&[header ^ plan.flip])?;
        }
        let start = out.position();
        if let Frame::SevenBit = plan.frame {
            return Self::write_seven_bit(value, out).map(|()| start);
        }
        let target = out.take(value.len())?;
        let has_special = if plan.reorders() {
            reorder::copy(value, target, plan.reverse, plan.utf8, plan.flip);
            simd::contains(value, plan.special)
        } else {
            simd::copy(value, target, plan.flip, plan.special)
        };
        if has_special {
            Self::escape(start, may_escape, out, move |buf| {
                match Self::PLAN.reorders() {
                    true => escape::expand_in_place(buf, value.len(), Self::PLAN.flip),
                    false => escape::expand(value, buf, Self::PLAN.flip),
                }
            })?;
        }
        Ok(start)
    }

    /// Deals with a value at `start` that holds a special byte: escapes it with `expand`, or refuses it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn escape(
        start: usize,
        may_escape: bool,
        out: &mut Writer<'_>,
        expand: impl FnOnce(&mut [u8]) -> Option<usize>,
    ) -> Result<(), Cause> {
        match Self::PLAN.frame {
            Frame::Escaped if may_escape => {
                let len = expand(out.onward(start)).ok_or(Cause::NO_ROOM)?;
                out.rewind(start + len);
                Ok(())
            }
            Frame::Escaped => Err(Cause::NEEDS_ESCAPE),
            Frame::Fixed { .. } => Err(Cause::BELOW_PAD),
            _ => Err(Cause::HOLDS_DELIMITER),
        }
    }

    #[inline]
    fn write_seven_bit(value: &[u8], out: &mut Writer<'_>) -> Result<(), Cause> {
        let target = out.take(seven_bit::packed_len(value.len()))?;
        match Self::PLAN.reorders() {
            true => seven_bit::pack(value.iter().rev(), target, Self::PLAN.flip),
            false => seven_bit::pack(value.iter(), target, Self::PLAN.flip),
        }
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn ends_in_pad(start: usize, out: &mut Writer<'_>) -> bool {
        matches!(Self::PLAN.frame, Frame::Fixed { pad: Some(pad), .. } if out.since(start).last() == Some(&(pad ^ Self::PLAN.flip)))
    }

    /// Closes a value of `len` bytes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_end(len: usize, out: &mut Writer<'_>) -> Result<(), Cause> {
        let plan = &Self::PLAN;
        match plan.frame {
            Frame::Escaped | Frame::Terminated => out.write(&[plan.flip])?,
            Frame::Separated => out.owed_zeros += 1,
            Frame::Fixed {
                width,
                pad: Some(pad),
            } => out.take(width - len)?.fill(pad ^ plan.flip),
            Frame::Fixed { .. } | Frame::Until(_) | Frame::Open | Frame::SevenBit => {}
        }
        Ok(())
    }

    /// A bound that cannot be stored lies just above the longest start of it that can.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn locate(bound: &[u8], out: &mut Writer<'_>) -> Result<Place, Cause> {
        let plan = &Self::PLAN;
        let kept = match plan.frame {
            Frame::Escaped => bound,
            Frame::Fixed { width, .. } => {
                simd::until(&bound[..bound.len().min(width)], plan.special)
            }
            _ => simd::until(bound, plan.special),
        };
        let start = Self::write_start(kept, true, out)?;
        let is_whole = kept.len() == bound.len() && !Self::ends_in_pad(start, out);
        Self::write_end(kept.len(), out)?;
        Ok(match plan.frame {
            Frame::Fixed { width, pad: None } if kept.len() < width => Place::Below,
            // These are the bytes of Phoenix's null, which lies below the empty string.
            Frame::Separated if kept.is_empty() => Place::Above,
            _ if is_whole => Place::At,
            _ => Place::Above,
        })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn locate_pattern(
        pattern: Pattern<'_>,
        edge: Edge,
        out: &mut Writer<'_>,
    ) -> Result<Place, Cause> {
        let plan = &Self::PLAN;
        let (text, dot): (_, &[u8]) = match pattern {
            Pattern::Affix(text) => (text, b""),
            Pattern::Subdomains(domain) => (domain, &[b'.' ^ plan.flip]),
            Pattern::Domain(domain) => {
                Self::encode(domain, out)?;
                return match plan.frame {
                    Frame::Until(delimiter) => out.write(&[delimiter]).map(|()| edge.outside()),
                    _ => Ok(Place::At),
                };
            }
        };
        if plan.reorders() && plan.utf8 && core::str::from_utf8(text).is_err() {
            return Err(Cause::BAD_UTF8);
        }
        Self::check_fit(text.len() + dot.len())?;
        let start = Self::write_start(text, !plan.borrowed, out)?;
        out.write(dot)?;
        if edge.is_low() && Self::ends_in_pad(start, out) {
            // Padding makes a shorter value look like a match.
            return Self::write_end(text.len(), out).map(|()| Place::Above);
        }
        Ok(edge.outside())
    }
}
