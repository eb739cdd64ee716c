//! One interval of keys, the same in each bucket that it covers.
//!
//! Its ends are cuts: places between keys, given by some bytes and a [`Side`] of them. The salt in those
//! bytes is blank until a range is made.

use core::cmp::Ordering;

use super::buckets::Buckets;
use super::range::KeyRange;
use crate::buf::KeyBuf;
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

pub(super) type Bytes<K> = KeyBuf<<K as RowKey>::Storage>;

pub(super) struct Span<K: RowKey> {
    pub low: Bytes<K>,
    pub low_side: Side,
    /// `None` while it has the same bytes as `low`, as it does for pinned fields.
    pub high: Option<Bytes<K>>,
    pub high_side: Side,
    /// Phoenix's terminators that follow `low` unless the key ends there.
    pub owed_zeros: usize,
    pub hasher: K::Hasher,
    pub buckets: Buckets,
}

impl<K: RowKey> Clone for Span<K> {
    #[inline(always)]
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
#[inline(always)]
pub(super) fn append<K: RowKey, R>(
    bytes: &mut Bytes<K>,
    mut write: impl FnMut(&mut Writer<'_>) -> Result<R, Cause>,
) -> Result<(R, bool), Cause> {
    let len = bytes.len();
    if let Some(room) = bytes.room() {
        let limit = room.len().min(K::MAX_LEN);
        let mut out = Writer::new(&mut room[len..limit]);
        match write(&mut out) {
            Ok(result) => {
                let end = len + out.position();
                bytes.set_len(end);
                return Ok((result, true));
            }
            Err(Cause::NO_ROOM) => {}
            Err(cause) => return Err(cause),
        }
    }
    append_long::<K, R>(bytes, write)
}

#[cold]
fn append_long<K: RowKey, R>(
    bytes: &mut Bytes<K>,
    write: impl FnMut(&mut Writer<'_>) -> Result<R, Cause>,
) -> Result<(R, bool), Cause> {
    with_written(write, |written, result| {
        Ok((result, extend::<K>(bytes, written)))
    })
}

fn extend<K: RowKey>(bytes: &mut Bytes<K>, more: &[u8]) -> bool {
    let room = K::MAX_LEN - bytes.len();
    bytes.extend(&more[..more.len().min(room)]);
    more.len() <= room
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

impl<K: RowKey> Span<K> {
    #[inline(always)]
    pub fn all() -> Self {
        let mut low = KeyBuf::new();
        append::<K, ()>(&mut low, write_head::<K>).expect("no key is shorter than its head");
        if const { K::LAYOUT.hides_order(0) } {
            low.set_len(Head::<K>::PREFIX.len());
        }
        let buckets = if Head::<K>::SALT.is_some() {
            Buckets::All
        } else {
            Buckets::One(0)
        };
        Self {
            low,
            low_side: Side::Before,
            high: None,
            high_side: Side::Beyond,
            owed_zeros: 0,
            hasher: K::Hasher::new(),
            buckets,
        }
    }

    /// Whether this is the whole table under a salt too wide to visit bucket by bucket.
    #[inline(always)]
    pub fn is_unbucketed(&self) -> bool {
        (const { K::LAYOUT.hides_order(0) }) && matches!(self.buckets, Buckets::All)
    }

    /// Puts back the blank salt that the whole table's span goes without.
    #[inline(always)]
    pub fn restore_head(&mut self) {
        self.low.extend(&[0; 32][..Head::<K>::SLOT.len()]);
        self.low.extend(Head::<K>::LEAD);
    }

    #[inline(always)]
    fn high(&self) -> &Bytes<K> {
        self.high.as_ref().unwrap_or(&self.low)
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
        let mut cursor = KeyBuf::new();
        cursor.extend(&self.low[..head]);
        let side = if extend::<K>(&mut cursor, last_key.get(head..).unwrap_or_default()) {
            side
        } else {
            Side::Beyond
        };
        if backwards && compare((&cursor, side), (self.high(), self.high_side)).is_lt() {
            (self.high, self.high_side) = (Some(cursor), side);
        } else if !backwards && compare((&cursor, side), (&self.low, self.low_side)).is_gt() {
            self.high = Some(self.high().clone());
            (self.low, self.low_side) = (cursor, side);
        }
    }

    #[inline(always)]
    pub fn key(&self, salt: u128) -> Bytes<K> {
        let mut key = self.low.clone();
        self.write_salt(salt, key.as_mut_bytes());
        key
    }

    #[inline(always)]
    fn write_salt(&self, value: u128, key: &mut [u8]) {
        if let Some(salt) = Head::<K>::SALT.filter(|_| !self.is_unbucketed()) {
            salt.write(value, &mut key[Head::<K>::SLOT]);
        }
    }

    /// The span's range in one bucket, unless that is empty.
    #[inline(always)]
    pub fn range(&self, salt: u128) -> Option<KeyRange> {
        let mut range = KeyRange {
            start: self.low.to_spill(),
            end: self.high().to_spill(),
            bounded: true,
        };
        let has_start = self.settle(&mut range.start, self.low_side, salt);
        range.bounded = self.settle(&mut range.end, self.high_side, salt);
        let is_plain = self.high.is_none() && self.low_side == Side::Before;
        (has_start && (is_plain || !range.bounded || range.start < range.end)).then_some(range)
    }

    /// Turns a cut into the least bytes at or after it. Returns false if no key is.
    #[inline(always)]
    fn settle(&self, bytes: &mut KeyBuf, side: Side, salt: u128) -> bool {
        self.write_salt(salt, bytes.as_mut_bytes());
        match side {
            Side::Before => true,
            Side::AfterKeyBelow(bucket) if salt >= bucket.into() => true,
            Side::AfterKey | Side::AfterKeyBelow(_) if bytes.len() < K::MAX_LEN => {
                bytes.extend(&[0]);
                true
            }
            _ => {
                let Some(last) = bytes.iter().rposition(|byte| *byte != 0xFF) else {
                    return false;
                };
                bytes.as_mut_bytes()[last] += 1;
                bytes.set_len(last + 1);
                true
            }
        }
    }
}
