//! Scans: from logical conditions to exact byte ranges, and from those ranges' rows back to one order.

mod buckets;
mod merge;
mod plan;
mod range;
mod rows;
mod span;
mod spans;
pub(crate) mod stage;

use core::fmt;

pub use self::merge::{Merge, Need, Step};
pub use self::range::{KeyRange, Ranges};
pub use self::rows::Row;
use self::span::Side;
use self::spans::Spans;
use crate::buf::KeyBuf;
use crate::error::{Cause, EncodeError};
use crate::key::{Head, RowKey};

/// The keys of `K` that match some conditions. [`RowKey::scan`] starts one.
///
/// A scan that is still open to more fields dereferences to this type, and converts to it with `.into()`.
#[must_use = "a scan reads nothing by itself; hand its ranges to a store"]
pub struct Scan<K: RowKey> {
    spans: Spans<K>,
    backwards: bool,
    /// How many leading bytes the merge need not compare.
    shared: usize,
    /// Whether each span is one whole key, or why a value was refused.
    whole_keys: Result<bool, EncodeError>,
}

impl<K: RowKey> Scan<K> {
    /// Every key of `K`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn all() -> Self {
        Self {
            spans: Spans::all(),
            backwards: false,
            shared: Head::<K>::LEN,
            whole_keys: Ok(false),
        }
    }

    /// The byte ranges to read: ascending, disjoint, and none empty. A scan that matches nothing has none.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn ranges(&self) -> Ranges<K> {
        Ranges::new(self.spans.clone())
    }

    /// Whether `key` lies in one of the ranges.
    #[must_use]
    pub fn contains(&self, key: &[u8]) -> bool {
        self.ranges().any(|range| range.contains(key))
    }

    /// The same rows in the opposite order. The ranges still ascend; a merge reads each from its end.
    pub fn backwards(&self) -> Self {
        Self {
            backwards: !self.backwards,
            ..self.clone()
        }
    }

    /// Whether rows come in the reverse of key order.
    #[must_use]
    pub fn is_backwards(&self) -> bool {
        self.backwards
    }

    /// The rows that a merge of this scan gives after the one at `last_key`: the next page.
    ///
    /// Call [`backwards`](Self::backwards) first, not after. Whatever the bytes, the scan never widens.
    pub fn resume_after(&self, last_key: &[u8]) -> Self {
        // Only a stored salt lets rows of two buckets tie.
        let side = match K::LAYOUT
            .bucket_of(last_key)
            .filter(|_| K::LAYOUT.has_stored_bucket())
        {
            Some(bucket) => Side::AfterKeyBelow(bucket + u32::from(!self.backwards)),
            None if self.backwards => Side::Before,
            None => Side::AfterKey,
        };
        let mut scan = Self {
            whole_keys: self.whole_keys.map(|_| false),
            ..self.clone()
        };
        let spans = scan.spans.take();
        scan.spans.put(spans.map(|mut span| {
            span.resume(last_key, side, self.backwards);
            span
        }));
        scan
    }

    /// Only the rows in these buckets, so that workers can share a scan. A key with no salt is all in bucket 0.
    ///
    /// An MD5 prefix of more than 256 values has no buckets, and then this does not build.
    pub fn buckets(&self, buckets: impl IntoIterator<Item = u32>) -> Self {
        const {
            assert!(
                !K::LAYOUT.is_salted() || K::LAYOUT.buckets().is_some(),
                "an MD5 prefix of more than 256 values has no buckets to choose from; share the scan by its `ranges()`"
            );
        };
        let count = K::LAYOUT.buckets().unwrap_or(1);
        let is_allowed = |bucket: &u32| {
            *bucket < count
                && self
                    .spans
                    .chosen()
                    .is_none_or(|chosen| chosen.contains(*bucket))
        };
        let mut scan = self.clone();
        scan.spans
            .choose(buckets::windows(buckets.into_iter().filter(is_allowed)));
        scan
    }

    /// The one key of a scan with every field pinned: the bytes that `encode` would give.
    ///
    /// # Errors
    ///
    /// If a pinned value cannot be stored, or [`Cause::NOT_ONE_KEY`] if the scan has no key or several.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn key(&self) -> Result<KeyBuf<K::Storage>, EncodeError> {
        let key = if self.whole_keys? {
            self.spans.key()
        } else {
            None
        };
        key.ok_or(EncodeError {
            field: Head::<K>::LAST_NAME,
            cause: Cause::NOT_ONE_KEY,
        })
    }
}

impl<K: RowKey> Clone for Scan<K> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn clone(&self) -> Self {
        Self {
            spans: self.spans.clone(),
            ..*self
        }
    }
}

impl<K: RowKey> From<&Self> for Scan<K> {
    fn from(scan: &Self) -> Self {
        scan.clone()
    }
}

impl<K: RowKey> fmt::Debug for Scan<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Scan<{}> {}",
            K::LAYOUT.name(),
            if self.backwards { "backwards " } else { "" }
        )?;
        f.debug_list().entries(self.ranges()).finish()
    }
}
