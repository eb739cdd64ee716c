//! A scan's byte ranges.

use alloc::vec::{self, Vec};
use core::fmt;
use core::iter::FusedIterator;
use core::ops::{Bound, RangeBounds};

use super::Scan;
use super::buckets::BucketCursor;
use super::span::Span;
use crate::buf::KeyBuf;
use crate::key::RowKey;

/// The keys from a start, included, to an end, excluded. It is never empty.
#[derive(Clone)]
pub struct KeyRange {
    pub(super) start: KeyBuf,
    pub(super) end: KeyBuf,
    pub(super) bounded: bool,
}

impl KeyRange {
    /// The least key in the range. Empty bytes are the start of the table.
    #[inline]
    #[must_use]
    pub fn start(&self) -> &[u8] {
        &self.start
    }

    /// The least key after the range. `None` is the end of the table.
    #[inline]
    #[must_use]
    pub fn end(&self) -> Option<&[u8]> {
        self.bounded.then(|| self.end.as_bytes())
    }

    /// Whether `key` lies in the range.
    #[inline]
    #[must_use]
    pub fn contains(&self, key: &[u8]) -> bool {
        self.start() <= key && self.end().is_none_or(|end| key < end)
    }

    /// The range as a pair, which stores such as redb and fjall take.
    #[inline]
    #[must_use]
    pub fn bounds(&self) -> (Bound<&[u8]>, Bound<&[u8]>) {
        (self.start_bound(), self.end_bound())
    }
}

impl RangeBounds<[u8]> for KeyRange {
    #[inline]
    fn start_bound(&self) -> Bound<&[u8]> {
        Bound::Included(self.start())
    }

    #[inline]
    fn end_bound(&self) -> Bound<&[u8]> {
        self.end().map_or(Bound::Unbounded, Bound::Excluded)
    }
}

impl PartialEq for KeyRange {
    fn eq(&self, other: &Self) -> bool {
        self.bounds() == other.bounds()
    }
}

impl Eq for KeyRange {}

impl fmt::Debug for KeyRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}..", self.start)?;
        if self.bounded {
            write!(f, "{:?}", self.end)
        } else {
            Ok(())
        }
    }
}

/// The iterator of [`Scan::ranges`].
#[must_use = "iterators are lazy"]
pub struct Ranges<K: RowKey> {
    scan: Scan<K>,
    salts: BucketCursor,
    /// With several spans: each salt and span that has a range, in order.
    listed: vec::IntoIter<(u128, usize)>,
}

impl<K: RowKey> Ranges<K> {
    #[inline(always)]
    pub(super) fn new(mut scan: Scan<K>) -> Self {
        let mut listed = Vec::new();
        if !scan.more.is_empty() {
            (scan, listed) = list(scan);
        }
        Self {
            scan,
            salts: BucketCursor::new(),
            listed: listed.into_iter(),
        }
    }
}

#[cold]
fn list<K: RowKey>(mut scan: Scan<K>) -> (Scan<K>, Vec<(u128, usize)>) {
    scan.more.extend(scan.first.take());
    scan.more.sort_by(Span::compare_starts);
    let mut listed = Vec::new();
    for (index, span) in scan.more.iter().enumerate() {
        let mut salts = BucketCursor::new();
        listed.extend(
            core::iter::from_fn(|| salts.next(span, scan.only.as_ref())).map(|salt| (salt, index)),
        );
    }
    listed.sort_unstable();
    (scan, listed)
}

impl<K: RowKey> Iterator for Ranges<K> {
    type Item = KeyRange;

    #[inline(always)]
    fn next(&mut self) -> Option<KeyRange> {
        let Some(span) = &self.scan.first else {
            return next_listed(&mut self.listed, &self.scan.more);
        };
        loop {
            if let Some(range) = span.range(self.salts.next(span, self.scan.only.as_ref())?) {
                return Some(range);
            }
        }
    }
}

#[inline]
fn next_listed<K: RowKey>(
    listed: &mut vec::IntoIter<(u128, usize)>,
    spans: &[Span<K>],
) -> Option<KeyRange> {
    listed.find_map(|(salt, index)| spans[index].range(salt))
}

impl<K: RowKey> FusedIterator for Ranges<K> {}

impl<K: RowKey> Clone for Ranges<K> {
    fn clone(&self) -> Self {
        Self {
            scan: self.scan.clone(),
            salts: self.salts.clone(),
            listed: self.listed.clone(),
        }
    }
}
