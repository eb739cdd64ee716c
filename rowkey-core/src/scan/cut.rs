//! A cut: a place between keys, given by some bytes and a side of them. Every end of a range becomes one.

use core::cmp::Ordering;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Side {
    Before,
    /// `AfterKey` in the buckets below this one, and `Before` in the others.
    AfterKeyBelow(u32),
    /// After these very bytes, and before all that extend them.
    AfterKey,
    /// After all keys that start with these bytes.
    Beyond,
}

pub(super) fn compare((a, a_side): (&[u8], Side), (b, b_side): (&[u8], Side)) -> Ordering {
    let shared = a.len().min(b.len());
    a[..shared]
        .cmp(&b[..shared])
        .then(match a.len().cmp(&b.len()) {
            Ordering::Equal => a_side.cmp(&b_side),
            Ordering::Less if a_side == Side::Beyond => Ordering::Greater,
            Ordering::Greater if b_side == Side::Beyond => Ordering::Less,
            by_length => by_length,
        })
}

pub(super) trait Buffer: Clone + AsRef<[u8]> + AsMut<[u8]> {}

impl<B: Clone + AsRef<[u8]> + AsMut<[u8]>> Buffer for B {}

/// Turns the cut in the first `len` bytes into the least bytes at or after it, if there are any.
///
/// `buffer` has a spare byte unless `len` is `max_len`, which no key extends.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn least_after<B: Buffer>(
    buffer: &mut B,
    len: usize,
    side: Side,
    salt: Option<u128>,
    max_len: usize,
) -> Option<usize> {
    let bytes = buffer.as_mut();
    match side {
        Side::Before => Some(len),
        Side::AfterKeyBelow(bucket) if salt >= Some(bucket.into()) => Some(len),
        Side::AfterKey | Side::AfterKeyBelow(_) if len < max_len => {
            *bytes.get_mut(len)? = 0;
            Some(len + 1)
        }
        _ => match bytes.get_mut(len.checked_sub(1)?)? {
            0xFF => {
                let (carried, len) = carry(buffer.clone(), len);
                *buffer = carried;
                len
            }
            last => {
                *last += 1;
                Some(len)
            }
        },
    }
}

/// Drops the `FF` bytes at the end, and raises the one before them.
#[cold]
#[inline(never)]
fn carry<B: Buffer>(mut buffer: B, len: usize) -> (B, Option<usize>) {
    let last = buffer.as_ref()[..len]
        .iter()
        .rposition(|byte| *byte != 0xFF);
    let last = last.inspect(|last| buffer.as_mut()[*last] += 1);
    (buffer, last.map(|last| last + 1))
}
