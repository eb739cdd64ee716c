//! `00` becomes `01 01` and `01` becomes `01 02`, which frees `00` to close a string and keeps the order.
//!
//! Under `desc`, every byte is also XORed with `flip`.

use crate::error::Cause;
use crate::simd::{self, Stop};

const BLOCK: usize = 32;

/// Writes `source` escaped. Returns the length, if there is room.
#[inline(never)]
pub(super) fn expand(mut source: &[u8], target: &mut [u8], flip: u8) -> Option<usize> {
    let mut len = 0;
    // Each turn copies a whole block, and keeps it up to the first byte that needs an escape.
    while let (Some(block), Some(room)) = (
        source.first_chunk::<BLOCK>(),
        target[len..].first_chunk_mut::<{ BLOCK + 1 }>(),
    ) {
        simd::copy(block, room, flip, Stop::NEVER);
        let run = simd::until(block, Stop::under(2)).len();
        if let Some(byte) = block.get(run) {
            room[run..run + 2].copy_from_slice(&[1 ^ flip, (byte + 1) ^ flip]);
            (source, len) = (&source[run + 1..], len + run + 2);
        } else {
            (source, len) = (&source[BLOCK..], len + BLOCK);
        }
    }
    if !simd::copy(
        source,
        target[len..].get_mut(..source.len())?,
        flip,
        Stop::under(2),
    ) {
        return Some(len + source.len());
    }
    // No branch on the byte: the escape is always written, and overwritten if it was not needed.
    for byte in source {
        let escaped = *byte < 2;
        *target.get_mut(len)? = 1 ^ flip;
        len += usize::from(escaped);
        *target.get_mut(len)? = (byte + u8::from(escaped)) ^ flip;
        len += 1;
    }
    Some(len)
}

/// Escapes the first `len` bytes of `buf`, which are already XORed with `flip`.
#[cold]
pub(super) fn expand_in_place(buf: &mut [u8], len: usize, flip: u8) -> Option<usize> {
    // The bytes move to the far end of the room that they could need, and come back piece by piece.
    let end = buf.len().min(2 * len);
    buf.copy_within(..len, end - len);
    (end - len..end)
        .step_by(BLOCK)
        .try_fold(0, |written, start| {
            let piece = start..end.min(start + BLOCK);
            let mut bare = [0; BLOCK];
            simd::copy(&buf[piece.clone()], &mut bare, flip, Stop::NEVER);
            Some(written + expand(&bare[..piece.len()], &mut buf[written..piece.end], flip)?)
        })
}

/// Undoes [`expand`] into `target`, which is as long as `stored`.
#[inline]
pub(super) fn restore<'t>(
    mut stored: &[u8],
    target: &'t mut [u8],
    flip: u8,
) -> Result<&'t [u8], Cause> {
    let mut len = 0;
    loop {
        let run = simd::until(stored, Stop::at(1 ^ flip));
        simd::copy(run, &mut target[len..], flip, Stop::NEVER);
        len += run.len();
        match &stored[run.len()..] {
            [] => return Ok(&target[..len]),
            [_, code, rest @ ..] if matches!(code ^ flip, 1 | 2) => {
                target[len] = (code ^ flip) - 1;
                (len, stored) = (len + 1, rest);
            }
            _ => return Err(Cause::BAD_ESCAPE),
        }
    }
}
