//! One interval of keys, the same in each bucket that it covers.
//!
//! Its ends are cuts: places between keys, given by some bytes and a [`Side`] of them. The salt in those
//! bytes is blank until a range is made.

use core::cmp::Ordering;

use super::buckets::{BucketCursor, BucketSet, Buckets};
use super::range::KeyRange;
use crate::buf::{INLINE_KEY, KeyBuf, Storage};
use crate::codec::Writer;
use crate::encode::write_head;
use crate::error::Cause;
use crate::key::{Head, RowKey};
use crate::salt::Hasher;
use crate::scratch::with_written;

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

pub(super) struct Span<K: RowKey, S: Storage = <K as RowKey>::Storage> {
    pub low: KeyBuf<S>,
    pub low_side: Side,
    pub high: KeyBuf<S>,
    pub high_side: Side,
    /// Whether the ends are known to be apart, which spares comparing them.
    pub is_open: bool,
    /// Phoenix's terminators that follow `low` unless the key ends there.
    pub owed_zeros: usize,
    pub hasher: K::Hasher,
    pub buckets: Buckets,
}

impl<K: RowKey, S: Storage> Clone for Span<K, S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn clone(&self) -> Self {
        Self {
            low: self.low.clone(),
            high: self.high.clone(),
            hasher: self.hasher.clone(),
            ..*self
        }
    }
}

/// Appends what `write` writes, but stops at the longest key. Also returns whether all of it fitted.
///
/// If `S` is too small for keys this long, it fails with `NO_ROOM` and changes nothing.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn append<K: RowKey, S: Storage, R>(
    bytes: &mut KeyBuf<S>,
    known_len: Option<usize>,
    mut write: impl FnMut(&mut Writer<'_>) -> Result<R, Cause>,
) -> Result<(R, bool), Cause> {
    if let Some((mut array, len)) = bytes.to_array() {
        // A constant offset lets the array live in registers.
        let len = known_len.unwrap_or(len);
        let mut out = Writer::new(&mut array.as_mut()[len..S::CAPACITY.min(K::MAX_LEN)]);
        match write(&mut out) {
            Ok(result) => {
                let end = len + out.position();
                bytes.set_array(array, end);
                return Ok((result, true));
            }
            Err(Cause::NO_ROOM) if const { !S::SPILLS && S::CAPACITY < K::MAX_LEN } => {
                return Err(Cause::NO_ROOM);
            }
            // Under a fixed width all fits, and saying so here keeps the slow path out of the caller.
            Err(Cause::NO_ROOM) if const { Head::<K>::MIN_LEN != K::MAX_LEN || S::SPILLS } => {}
            Err(cause) => return Err(cause),
        }
    }
    let (result, (longer, fitted)) = append_long::<K, S, R>(bytes.clone(), write)?;
    *bytes = longer;
    Ok((result, fitted))
}

#[cold]
#[inline(never)]
fn append_long<K: RowKey, S: Storage, R>(
    bytes: KeyBuf<S>,
    write: impl FnMut(&mut Writer<'_>) -> Result<R, Cause>,
) -> Result<(R, (KeyBuf<S>, bool)), Cause> {
    with_written(write, |written, result| {
        Ok((result, joined::<K, S>(&bytes, written)))
    })
}

/// Stops at the longest key. Also returns whether all of `tail` fitted.
fn joined<K: RowKey, S: Storage>(head: &[u8], tail: &[u8]) -> (KeyBuf<S>, bool) {
    let room = K::MAX_LEN - head.len();
    (
        KeyBuf::joined(head, &tail[..tail.len().min(room)]),
        tail.len() <= room,
    )
}

fn compare((a, a_side): (&[u8], Side), (b, b_side): (&[u8], Side)) -> Ordering {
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

impl<K: RowKey, S: Storage> Span<K, S> {
    /// All the keys that start with `low`, which is no more than the head.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn at(low: KeyBuf<S>) -> Self {
        let buckets = if Head::<K>::SALT.is_some() {
            Buckets::All
        } else {
            Buckets::One(0)
        };
        Self {
            high: low.clone(),
            low,
            low_side: Side::Before,
            high_side: Side::Beyond,
            is_open: true,
            owed_zeros: 0,
            hasher: K::Hasher::new(),
            buckets,
        }
    }

    /// The same span in other storage, if it fits there.
    #[inline]
    pub fn moved<T: Storage<Array = S::Array>>(&self) -> Option<Span<K, T>> {
        let Self {
            is_open,
            low_side,
            high_side,
            owed_zeros,
            buckets,
            ..
        } = *self;
        Some(Span {
            low: self.low.moved()?,
            high: self.high.moved()?,
            hasher: self.hasher.clone(),
            is_open,
            low_side,
            high_side,
            owed_zeros,
            buckets,
        })
    }

    /// Whether this is the whole table under a salt too wide to visit bucket by bucket.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn is_unbucketed(&self) -> bool {
        (const { K::LAYOUT.hides_order(0) }) && matches!(self.buckets, Buckets::All)
    }

    /// The bytes ahead of the first field, with a blank salt, or only the prefix.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn head(only_prefix: bool) -> Result<KeyBuf<S>, Cause> {
        let mut head = KeyBuf::from_array(S::BLANK, 0);
        append::<K, S, ()>(
            &mut head,
            Some(0),
            #[cfg_attr(not(debug_assertions), inline(always))]
            |out| {
                if only_prefix {
                    out.write(Head::<K>::PREFIX)
                } else {
                    write_head::<K>(out)
                }
            },
        )?;
        Ok(head)
    }

    pub fn compare_starts(&self, other: &Self) -> Ordering {
        compare((&self.low, self.low_side), (&other.low, other.low_side))
    }

    /// Moves the start up to the cursor or, backwards, the end down to it.
    pub fn resume(&mut self, last_key: &[u8], side: Side, backwards: bool) {
        let head = if self.is_unbucketed() {
            Head::<K>::PREFIX.len()
        } else {
            Head::<K>::LEN
        };
        let (cursor, fitted) =
            joined::<K, S>(&self.low[..head], last_key.get(head..).unwrap_or_default());
        let side = if fitted { side } else { Side::Beyond };
        self.is_open = false;
        if backwards && compare((&cursor, side), (&self.high, self.high_side)).is_lt() {
            (self.high, self.high_side) = (cursor, side);
        } else if !backwards && compare((&cursor, side), (&self.low, self.low_side)).is_gt() {
            (self.low, self.low_side) = (cursor, side);
        }
    }

    /// The start, if it lies in just one bucket.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn key(&self, chosen: Option<BucketSet<'_>>) -> Option<KeyBuf<S>> {
        let mut salts = BucketCursor::new();
        let salt = salts
            .next(self, chosen)
            .filter(|_| salts.next(self, chosen).is_none())?;
        let mut key = self.low.clone();
        key.edit(
            #[cfg_attr(not(debug_assertions), inline(always))]
            |key| write_salt::<K>(Some(salt), key),
        );
        Some(key)
    }

    /// The span's range in one bucket, unless that is empty.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn range(&self, salt: u128) -> Option<KeyRange> {
        let salt = Some(salt).filter(|_| !self.is_unbucketed());
        let (low, high) = (self.low.to_array(), self.high.to_array());
        let has_room = |(_, len): &(_, usize)| K::MAX_LEN <= S::CAPACITY || *len < S::CAPACITY;
        match (low.filter(has_room), high.filter(has_room)) {
            (Some(low), Some(high)) => self.settle(salt, low, high),
            _ => self.clone().long_range(salt),
        }
    }

    /// Gives each end a spare byte, in an array that a key of `INLINE_KEY` bytes still fits.
    #[cold]
    #[inline(never)]
    fn long_range(self, salt: Option<u128>) -> Option<KeyRange> {
        if self.low.len().max(self.high.len()) > INLINE_KEY {
            let spare = |bytes: &[u8]| ([bytes, &[0]].concat(), bytes.len());
            return self.settle(salt, spare(&self.low), spare(&self.high));
        }
        let spare = |bytes: &[u8]| {
            let mut array = [0; INLINE_KEY + 1];
            array[..bytes.len()].copy_from_slice(bytes);
            (array, bytes.len())
        };
        self.settle(salt, spare(&self.low), spare(&self.high))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn settle<B: Buffer>(
        &self,
        salt: Option<u128>,
        (mut start, start_len): (B, usize),
        (mut end, end_len): (B, usize),
    ) -> Option<KeyRange> {
        let start_len = least_after::<K, B>(&mut start, start_len, self.low_side, salt)?;
        let end_len = least_after::<K, B>(&mut end, end_len, self.high_side, salt);
        if !self.is_open
            && end_len.is_some_and(|end_len| {
                start.clone().as_ref()[..start_len] >= end.clone().as_ref()[..end_len]
            })
        {
            return None;
        }
        Some(KeyRange::new(
            start.as_ref(),
            start_len,
            end.as_ref(),
            end_len,
        ))
    }
}

trait Buffer: Clone + AsRef<[u8]> + AsMut<[u8]> {}

impl<B: Clone + AsRef<[u8]> + AsMut<[u8]>> Buffer for B {}

#[cfg_attr(not(debug_assertions), inline(always))]
fn write_salt<K: RowKey>(value: Option<u128>, key: &mut [u8]) {
    if let (Some(salt), Some(value)) = (Head::<K>::SALT, value) {
        salt.write(value, &mut key[Head::<K>::SLOT]);
    }
}

/// Turns the cut in the first `len` bytes into the least bytes at or after it, if there are any.
#[cfg_attr(not(debug_assertions), inline(always))]
fn least_after<K: RowKey, B: Buffer>(
    buffer: &mut B,
    len: usize,
    side: Side,
    salt: Option<u128>,
) -> Option<usize> {
    let bytes = buffer.as_mut();
    write_salt::<K>(salt, bytes);
    match side {
        Side::Before => Some(len),
        Side::AfterKeyBelow(bucket) if salt >= Some(bucket.into()) => Some(len),
        Side::AfterKey | Side::AfterKeyBelow(_) if len < K::MAX_LEN => {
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
