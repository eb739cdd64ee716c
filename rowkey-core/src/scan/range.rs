//! One byte range of a scan.

use alloc::boxed::Box;
use core::fmt;
use core::ops::{Bound, RangeBounds};

use arrayvec::ArrayVec;

use crate::buf::INLINE_KEY;
use crate::printable::Printable;

/// The keys from a start, included, to an end, excluded. It is never empty.
#[derive(Clone)]
pub struct KeyRange {
    start: Bytes,
    end: Bytes,
    bounded: bool,
}

/// Unlike a `KeyBuf`, this leaves its unused room unwritten.
#[derive(Clone)]
struct Bytes {
    /// The bound just after a key is one byte longer than that key.
    inline: ArrayVec<u8, { INLINE_KEY + 1 }>,
    heap: Option<Box<[u8]>>,
}

impl Bytes {
    /// Copies all of `buffer` where it fits, since that length is a constant.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new(buffer: &[u8], len: usize) -> Self {
        let mut inline = ArrayVec::new();
        let heap = inline
            .try_extend_from_slice(buffer)
            .is_err()
            .then(|| buffer[..len].into());
        inline.truncate(len);
        Self { inline, heap }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn bytes(&self) -> &[u8] {
        self.heap.as_deref().unwrap_or(&self.inline)
    }
}

impl KeyRange {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn new(start: &[u8], start_len: usize, end: &[u8], end_len: Option<usize>) -> Self {
        Self {
            start: Bytes::new(start, start_len),
            end: Bytes::new(end, end_len.unwrap_or(0)),
            bounded: end_len.is_some(),
        }
    }

    /// The least key in the range. Empty bytes are the start of the table.
    #[inline]
    #[must_use]
    pub fn start(&self) -> &[u8] {
        self.start.bytes()
    }

    /// The least key after the range. `None` is the end of the table.
    #[inline]
    #[must_use]
    pub fn end(&self) -> Option<&[u8]> {
        self.bounded.then(|| self.end.bytes())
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
        // LMDB refuses an empty key, even as a bound.
        match self.start() {
            [] => Bound::Unbounded,
            start => Bound::Included(start),
        }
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
        write!(f, "{:?}..", Printable(self.start()))?;
        self.end()
            .map_or(Ok(()), |end| write!(f, "{:?}", Printable(end)))
    }
}
