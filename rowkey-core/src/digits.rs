//! Renders an unsigned number as big-endian bytes, decimal digits or hex digits, eight to a register.

use crate::error::Cause;
use crate::io::{Reader, Writer};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Radix {
    Bytes,
    Decimal,
    Hex,
}

#[derive(Clone, Copy)]
pub(crate) struct Style {
    pub radix: Radix,
    pub reverse: bool,
    pub reverse_bits: bool,
    pub desc: bool,
    /// Whether values can pass `u64::MAX`. Dividing those is slow.
    pub wide: bool,
}

impl Style {
    pub const fn plain(radix: Radix) -> Self {
        Self {
            radix,
            reverse: false,
            reverse_bits: false,
            desc: false,
            wide: true,
        }
    }
}

impl Radix {
    pub(crate) const fn base(self) -> u32 {
        match self {
            Self::Bytes => 256,
            Self::Decimal => 10,
            Self::Hex => 16,
        }
    }
}

pub(crate) const fn digits_in(value: u128, radix: Radix) -> usize {
    match radix {
        _ if value == 0 => 1,
        Radix::Decimal if value <= u64::MAX as u128 => (value as u64).ilog10() as usize + 1,
        Radix::Decimal => value.ilog10() as usize + 1,
        Radix::Hex => value.ilog2() as usize / 4 + 1,
        Radix::Bytes => value.ilog2() as usize / 8 + 1,
    }
}

const GROUP: u64 = 100_000_000;

const fn each(byte: u8) -> u64 {
    u64::from_ne_bytes([byte; 8])
}

/// A `while` of at most five turns, which cover the widest number. Left to the optimiser, it does not
/// always unroll, and then nothing in it folds.
macro_rules! for_each_group {
    ($more:expr, $turn:block) => {{
        if $more $turn
        if $more $turn
        if $more $turn
        if $more $turn
        if $more $turn
        debug_assert!(!$more, "no number has more than forty digits");
    }};
}

/// Fills `out` with the low digits of `value`.
///
/// A group is eight digits, one a byte, with the most significant in the lowest byte.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn write(mut value: u128, style: Style, out: &mut [u8]) {
    let mut left = out.len();
    for_each_group!(left > 0, {
        let count = left.min(8);
        let group;
        (value, group) = match style.radix {
            Radix::Bytes => (value >> 64, (value as u64).swap_bytes()),
            Radix::Hex => (value >> 32, hex_group(value as u32)),
            Radix::Decimal => {
                let (rest, low) = match style.wide && value > u128::from(u64::MAX) {
                    true => (
                        value / u128::from(GROUP),
                        (value % u128::from(GROUP)) as u64,
                    ),
                    false => (u128::from(value as u64 / GROUP), value as u64 % GROUP),
                };
                (rest, decimal_group(low, count))
            }
        };
        let group = spell(complement(group, style), style.radix);
        if style.reverse || style.reverse_bits {
            let at = out.len() - left;
            out[at..at + count].copy_from_slice(&mirror_bits(group, style).to_be_bytes()[..count]);
        } else {
            out[left - count..left].copy_from_slice(&group.to_le_bytes()[8 - count..]);
        }
        left -= count;
    });
    // The last turn's quotient is the digits that do not fit, which the caller has ruled out.
    let _ = value;
}

/// Undoes [`write()`]. A value that does not fit in 128 bits is an error.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn read(digits: &[u8], style: Style) -> Result<u128, Cause> {
    let (mut value, mut done) = (0_u128, 0);
    for_each_group!(done < digits.len(), {
        // The short group, if there is one, is the most significant.
        let count = (digits.len() - done - 1) % 8 + 1;
        let zero = spell(complement(0, style), style.radix);
        let mut bytes = zero.to_le_bytes();
        let group = if style.reverse || style.reverse_bits {
            let at = digits.len() - done - count;
            bytes[..count].copy_from_slice(&digits[at..at + count]);
            mirror_bits(u64::from_be_bytes(bytes), style)
        } else {
            bytes[8 - count..].copy_from_slice(&digits[done..done + count]);
            u64::from_le_bytes(bytes)
        };
        let group = complement(unspell(group, style.radix)?, style);
        value = match style.radix {
            Radix::Bytes => value << 64 | u128::from(group.swap_bytes()),
            Radix::Hex if value >> 96 != 0 => return Err(Cause::TOO_LARGE),
            Radix::Hex => value << 32 | u128::from(hex_value(group)),
            // Nineteen digits always fit in one register.
            Radix::Decimal if done + count <= 19 => {
                u128::from(value as u64 * GROUP + decimal_value(group, count))
            }
            Radix::Decimal => value
                .checked_mul(u128::from(GROUP))
                .and_then(|high| high.checked_add(u128::from(decimal_value(group, count))))
                .ok_or(Cause::TOO_LARGE)?,
        };
        done += count;
    });
    Ok(value)
}

/// As [`write()`], for a width that is no constant. It renders at a constant one, and keeps the digits that count.
pub(crate) fn write_any(value: u128, style: Style, out: &mut [u8]) {
    const WIDTH: usize = 24;
    let (mut padded, len) = ([0; WIDTH], out.len());
    if style.radix != Radix::Decimal || style.wide || len > WIDTH {
        return write(value, style, out);
    }
    write(
        value,
        Style {
            radix: Radix::Decimal,
            wide: false,
            reverse_bits: false,
            ..style
        },
        &mut padded,
    );
    let start = if style.reverse { 0 } else { WIDTH - len };
    crate::simd::copy(
        &padded[start..start + len],
        out,
        0,
        crate::simd::Stop::NEVER,
    );
}

/// Renders at the type's full `width`, which is a constant, and keeps the digits that count.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn write_unpadded(
    value: u128,
    style: Style,
    width: usize,
    out: &mut Writer<'_>,
) -> Result<(), Cause> {
    let mut padded = [0; 40];
    write(value, style, &mut padded[..width]);
    let digits = &padded[width - digits_in(value, style.radix)..width];
    crate::simd::copy(digits, out.take(digits.len())?, 0, crate::simd::Stop::NEVER);
    Ok(())
}

#[inline]
pub(crate) fn read_unpadded(input: &mut Reader<'_>, style: Style) -> Result<u128, Cause> {
    let base = style.radix.base();
    let mut value = 0_u128;
    let mut len = 0;
    for &byte in input.rest {
        let Some(digit) = char::from(byte)
            .to_digit(base)
            .filter(|_| !byte.is_ascii_uppercase())
        else {
            break;
        };
        value = match len {
            1 if value == 0 => return Err(Cause::INVALID),
            ..16 => u128::from(value as u64 * u64::from(base) + u64::from(digit)),
            _ => value
                .checked_mul(base.into())
                .and_then(|high| high.checked_add(digit.into()))
                .ok_or(Cause::TOO_LARGE)?,
        };
        len += 1;
    }
    match input.take(len.max(1))? {
        _ if len == 0 => Err(Cause::BAD_DIGIT),
        _ => Ok(value),
    }
}

#[inline]
fn complement(group: u64, style: Style) -> u64 {
    if style.desc {
        each((style.radix.base() - 1) as u8) - group
    } else {
        group
    }
}

/// Reverses the bits within each byte.
#[inline]
fn mirror_bits(group: u64, style: Style) -> u64 {
    if style.reverse_bits {
        group.reverse_bits().swap_bytes()
    } else {
        group
    }
}

/// The three digits of each number below 1,000. At 4 KiB it stays in cache, and halves the multiplications.
static THREE_DIGITS: [u32; 1024] = {
    let (mut table, mut number) = ([0; 1024], 0);
    while number < 1000 {
        table[number as usize] = (number / 100) | (number / 10 % 10) << 8 | (number % 10) << 16;
        number += 1;
    }
    table
};

/// The group of `value`, which has at most `count` digits.
#[cfg_attr(not(debug_assertions), inline(always))]
fn decimal_group(value: u64, count: usize) -> u64 {
    // `value / 10^6` in fixed point: each multiplication by 1,000 brings up the next three digits.
    const POINT: u32 = 54;
    let three = |number: u64| u64::from(THREE_DIGITS[number as usize % 1024]);
    if count <= 3 {
        return three(value) << 40;
    }
    let top = value * ((1 << POINT) / 1_000_000 + 1);
    let middle = top % (1 << POINT) * 1_000;
    let bottom = middle % (1 << POINT) * 1_000;
    three(top >> POINT) >> 8 | three(middle >> POINT) << 16 | three(bottom >> POINT) << 40
}

#[inline]
fn decimal_value(group: u64, count: usize) -> u64 {
    const FIRST_AND_THIRD: u64 = 0xFF_0000_00FF;
    let pairs = group * 10 + (group >> 8);
    if count <= 4 {
        return (pairs >> 32 & 0xFF) * 100 + (pairs >> 48 & 0xFF);
    }
    let odd = (pairs & FIRST_AND_THIRD).wrapping_mul(100 + (1_000_000 << 32));
    let even = (pairs >> 16 & FIRST_AND_THIRD).wrapping_mul(1 + (10_000 << 32));
    odd.wrapping_add(even) >> 32
}

#[inline]
fn hex_group(value: u32) -> u64 {
    let value = u64::from(value);
    let fours = (value | value << 16) & 0x0000_FFFF_0000_FFFF;
    let twos = (fours | fours << 8) & 0x00FF_00FF_00FF_00FF;
    ((twos | twos << 4) & each(0x0F)).swap_bytes()
}

#[inline]
fn hex_value(group: u64) -> u32 {
    let ones = group.swap_bytes();
    let twos = (ones | ones >> 4) & 0x00FF_00FF_00FF_00FF;
    let fours = (twos | twos >> 8) & 0x0000_FFFF_0000_FFFF;
    (fours | fours >> 16) as u32
}

#[inline]
fn spell(group: u64, radix: Radix) -> u64 {
    match radix {
        Radix::Bytes => group,
        Radix::Decimal => group | each(b'0'),
        Radix::Hex => {
            group + each(b'0') + (((group + each(6)) >> 4) & each(1)) * u64::from(b'a' - b'9' - 1)
        }
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn unspell(spelled: u64, radix: Radix) -> Result<u64, Cause> {
    let (group, valid) = match radix {
        Radix::Bytes => (spelled, true),
        Radix::Decimal => {
            let group = spelled ^ each(b'0');
            (
                group,
                (group | group.wrapping_add(each(6))) & each(0xF0) == 0,
            )
        }
        Radix::Hex => {
            let group = ((spelled & each(0x0F)) + ((spelled >> 6) & each(1)) * 9) & each(0x0F);
            (group, spell(group, radix) == spelled)
        }
    };
    if valid {
        Ok(group)
    } else {
        Err(Cause::BAD_DIGIT)
    }
}

#[cfg(test)]
mod tests {
    use alloc::{format, vec};

    use super::*;

    #[test]
    fn digits_agree_with_the_standard_formatter() {
        for value in (0..128).flat_map(|bits| {
            [
                1 << bits,
                u128::MAX >> bits,
                0x9E37_79B9_7F4A_7C15_F39C_C060_5CED_C834 >> bits,
            ]
        }) {
            for (radix, text) in [
                (Radix::Decimal, format!("{value}")),
                (Radix::Hex, format!("{value:x}")),
            ] {
                let mut out = vec![0; digits_in(value, radix)];
                write(value, Style::plain(radix), &mut out);
                assert_eq!(out, text.as_bytes());
                assert_eq!(read(&out, Style::plain(radix)), Ok(value));
            }
        }
    }

    #[test]
    fn the_fixed_point_error_never_reaches_a_digit() {
        let edges = (0..100_000).flat_map(|thousands| [thousands * 1_000, thousands * 1_000 + 999]);
        edges.for_each(|value| assert_eq!(decimal_value(decimal_group(value, 8), 8), value));
    }

    #[test]
    fn only_digits_are_read() {
        for byte in 0..=255_u8 {
            let text = [b'1', byte, b'2'];
            assert_eq!(
                read(&text, Style::plain(Radix::Decimal)).is_ok(),
                byte.is_ascii_digit()
            );
            assert_eq!(
                read(&text, Style::plain(Radix::Hex)).is_ok(),
                b"0123456789abcdef".contains(&byte)
            );
        }
    }
}
