//! `00` becomes `01 01` and `01` becomes `01 02`, which frees `00` to close a string and keeps the order.
//!
//! Under `desc`, every byte is also XORed with `flip`.

use crate::error::Cause;
use crate::simd::{self, Stop};

/// Escapes the first `len` bytes of `buf` in place. Returns their new length, if there is room.
#[inline(never)]
pub(super) fn expand(buf: &mut [u8], len: usize, flip: u8) -> Option<usize> {
    let special = Stop::under(2).flipped(flip);
    // What is left moves to the far end of the room that it could need, and comes back run by run.
    let mut written = simd::until(&buf[..len], special).len();
    let end = buf.len().min(2 * len - written);
    let mut read = end - (len - written);
    buf.copy_within(written..len, read);
    while read < end {
        if written == read {
            return None;
        }
        let byte = buf[read] ^ flip;
        buf[written] = 1 ^ flip;
        buf[written + 1] = (byte + 1) ^ flip;
        let run = simd::until(&buf[read + 1..end], special).len();
        buf.copy_within(read + 1..read + 1 + run, written + 2);
        (read, written) = (read + 1 + run, written + 2 + run);
    }
    Some(written)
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
