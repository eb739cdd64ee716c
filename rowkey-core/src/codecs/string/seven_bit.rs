//! `OrderedBytes`' variable blob: seven bits a byte, with the top bit set on all but the last.

use crate::error::Cause;

pub(super) fn packed_len(len: usize) -> usize {
    (len + len.div_ceil(7)).max(1)
}

pub(super) fn pack<'a>(mut bytes: impl Iterator<Item = &'a u8>, target: &mut [u8], flip: u8) {
    let (mut bits, mut count) = (0_u32, 0);
    for packed in target.iter_mut() {
        if count < 7 {
            (bits, count) = (
                bits << 8 | u32::from(*bytes.next().unwrap_or(&0)),
                count + 8,
            );
        }
        count -= 7;
        *packed = ((bits >> count) as u8 | 0x80) ^ flip;
    }
    if let Some(last) = target.last_mut() {
        *last ^= 0x80;
    }
}

pub(super) fn unpack<'t>(packed: &[u8], target: &'t mut [u8], flip: u8) -> Result<&'t [u8], Cause> {
    let (mut bits, mut count, mut len) = (0_u32, 0, 0);
    for byte in packed {
        (bits, count) = (bits << 7 | u32::from((byte ^ flip) & 0x7F), count + 7);
        if count >= 8 {
            count -= 8;
            target[len] = (bits >> count) as u8;
            len += 1;
        }
    }
    let is_shortest = packed_len(len) == packed.len() && bits & ((1 << count) - 1) == 0;
    if is_shortest {
        Ok(&target[..len])
    } else {
        Err(Cause::INVALID)
    }
}
