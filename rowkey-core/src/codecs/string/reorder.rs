//! `reverse` and `reverse_domain`. Each undoes itself.

use crate::definition::Reverse;
use crate::simd::{self, Stop};

/// Copies `source` in its new order, XORed with `flip`, to a `target` of the same length.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn copy(source: &[u8], target: &mut [u8], reverse: Reverse, utf8: bool, flip: u8) {
    match reverse {
        Reverse::Domain => labels(source, target, flip),
        _ if utf8 && simd::contains(source, Stop::HIGH) => characters(source, target, flip),
        _ => bytes(source, target, flip),
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn bytes(source: &[u8], target: &mut [u8], flip: u8) {
    let Some(last) = source.len().checked_sub(8) else {
        return target
            .iter_mut()
            .zip(source.iter().rev())
            .for_each(|(target, byte)| *target = byte ^ flip);
    };
    // The last word may overlap the one before it.
    for index in 0..source.len().div_ceil(8) {
        let at = (index * 8).min(last);
        let word = u64::from_le_bytes(simd::chunk(source, at)) ^ u64::from_ne_bytes([flip; 8]);
        target[last - at..last - at + 8].copy_from_slice(&word.to_be_bytes());
    }
}

fn characters(source: &[u8], target: &mut [u8], flip: u8) {
    let mut end = target.len();
    for character in source.chunk_by(|_, next| next & 0xC0 == 0x80) {
        end -= character.len();
        target[end..]
            .iter_mut()
            .zip(character)
            .for_each(|(target, byte)| *target = byte ^ flip);
    }
}

#[inline]
fn labels(mut source: &[u8], target: &mut [u8], flip: u8) {
    loop {
        let label = simd::until(source, Stop::at(b'.'));
        let start = source.len() - label.len();
        simd::copy(label, &mut target[start..], flip, Stop::NEVER);
        if start == 0 {
            return;
        }
        target[start - 1] = b'.' ^ flip;
        source = &source[label.len() + 1..];
    }
}
